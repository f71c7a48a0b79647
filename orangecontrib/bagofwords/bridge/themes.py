"""The Theme column, which places new documents too, and the three ways in which it reads them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from Orange.data import Instance, Table, Variable

from orangecontrib.bagofwords.analysis.themes.steps import Assignment, Step, places_among
from orangecontrib.bagofwords.bridge.columns import TableBag, key_of
from orangecontrib.bagofwords.bridge.fast.conversion import rows_of
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.forms import FormRules
from orangecontrib.bagofwords.core.phrases import as_written
from orangecontrib.bagofwords.core.sequences import Sequences, strings, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.vocabulary import gathered


@dataclass(frozen=True, eq=False)
class TextReader:
    """Counts words by their stems, and phrases beside their words. It has no vocabulary."""

    source: TextSource
    rules: TermRules
    forms: FormRules

    def counts(self, table: Table) -> Counts:
        return self.keyed(self.source.count(table, self.rules))[0]

    def keyed(self, written: Counts) -> tuple[Counts, np.ndarray]:
        """The counts by key, and each key's commonest form."""
        written = self._with_words_of_phrases(written)
        encoded = self.keys(written.terms).dictionary_encode()
        groups, keys = encoded.indices.to_numpy(), encoded.dictionary
        table = pa.table({"total": -written.totals, "term": written.terms})
        order = to_numpy(pc.sort_indices(table, [("total", "ascending"), ("term", "ascending")]))
        commonest = order[np.unique(groups[order], return_index=True)[1]]
        merged = Counts(gathered(written, groups, len(keys)), keys)
        return merged, to_numpy(written.terms.take(commonest))

    def keys(self, terms: pa.Array) -> pa.Array:
        """One for "set up", "set-up" and "setup"."""
        return pc.replace_substring_regex(self.forms.keys(terms), "[- ]", "")

    def identity(self) -> str:
        return repr((self.source.identity(), self.rules, self.forms))

    def _with_words_of_phrases(self, written: Counts) -> Counts:
        """Or "battery life" would have nothing in common with "battery"."""
        if not (phrases := self.rules.phrase_list):
            return written
        places = pc.index_in(strings(map(as_written, phrases)), written.terms)
        words = Sequences.split(strings(phrases).filter(places.is_valid()))
        words = words.keep(self.rules.is_wanted(words.items))
        inner = written.matrix[:, to_numpy(places.drop_null())] @ words.count()
        terms = pa.concat_arrays([written.terms, words.items]).dictionary_encode()
        both = Counts(sp.hstack([written.matrix, inner], "csc"), terms)
        joined = gathered(both, terms.indices.to_numpy(), len(terms.dictionary))
        return Counts(joined, terms.dictionary)


@dataclass(frozen=True, eq=False)
class BagReader:
    """Counts the terms of the bags that the user made."""

    bags: tuple[TableBag, ...]

    def counts(self, table: Table) -> Counts:
        vocabularies = [bag.fitted.vocabulary for bag in self.bags]
        blocks = [bag.fitted.vocabulary.project(bag.counts(table)).matrix for bag in self.bags]
        return Counts(sp.hstack(blocks, "csc"), pa.concat_arrays([v.keys for v in vocabularies]))

    def identity(self) -> str:
        return repr([bag.key for bag in self.bags])


@dataclass(frozen=True, eq=False)
class ColumnReader:
    """For term columns that cannot be traced to a text: a term counts once where it has a value."""

    variables: tuple[Variable, ...]

    def counts(self, table: Table) -> Counts:
        presence = (rows_of(self.variables, table) != 0).astype(int).tocsc()
        return Counts(presence, strings(variable.name for variable in self.variables))

    def identity(self) -> str:
        return repr([variable.name for variable in self.variables])


Reader = TextReader | BagReader | ColumnReader


class ThemeValue:
    """Takes the steps on any documents. `themes` has the number of each of the column's values."""

    def __init__(self, reader: Reader, steps: Sequence[Step], themes: Sequence[int]) -> None:
        self.reader, self.themes = reader, tuple(themes)
        # A move is about one document, and says nothing of new ones.
        self.steps = [step for step in steps if step["do"] != "move"]
        described = json.dumps([reader.identity(), self.steps, self.themes], sort_keys=True)
        self.key = key_of(described.encode())

    def __call__(self, data: Table | Instance) -> np.ndarray:
        if isinstance(data, Instance):
            return self(Table.from_list(data.domain, [data]))[0]
        labels = Assignment(self.reader.counts(data), self.steps).labels
        return places_among(labels, self.themes).astype(float)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ThemeValue) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)
