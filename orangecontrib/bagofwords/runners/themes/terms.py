"""The terms that themes are made of: from a bag that is made here, or from the user's."""

from __future__ import annotations

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow.compute as pc
from Orange.data import Table

from orangecontrib.bagofwords.analysis.locating import Span, locate
from orangecontrib.bagofwords.analysis.themes.general_words import are_general, merged_forms
from orangecontrib.bagofwords.analysis.themes.profiles import Subjects, frequent_columns
from orangecontrib.bagofwords.bridge.sources import Source, TextSource
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.themes import BagReader, ColumnReader, Reader, TextReader
from orangecontrib.bagofwords.core.counts import BatchCounter, Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.phrase_finding import find_phrases
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.recipe import Prepare, Recipe, as_tokens
from orangecontrib.bagofwords.core.sequences import is_in, strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.core.words import WordRules
from orangecontrib.bagofwords.tables.texts import text_variables

#: Phrases that are common enough to name a theme show in this much text.
_PHRASE_CHARACTERS, _MOST_PHRASES = 500_000, 300
_SEPARATORS = re.compile(r"[,;\n、，،]")
_LETTERS = re.compile(r"[!-\u1fff]( [!-\u1fff])*")
_TAG = re.compile(r"_[A-Z$]+\b")


@dataclass(frozen=True, eq=False)
class ThemeTerms:
    reader: Reader
    #: By key, which is the same for a term in any documents.
    counts: Counts
    names: np.ndarray
    language: str | None
    #: Where the terms are from, in the user's words.
    origin: str
    note: str | None = None

    @classmethod
    def of_text(
        cls, corpus: Table, language: str | None, phrases: Sequence[str], progress: Progress
    ) -> ThemeTerms:
        source, rules = _source_and_rules(corpus, language)
        documents = source.documents(corpus, part_of(progress, 0, 0.2))
        reader = TextReader(
            source, replace(rules, phrase_list=tuple(phrases)), merged_forms(language)
        )
        written = BatchCounter(documents, reader.rules).run(part_of(progress, 0.3, 0.9))
        origin = quoted(variable.name for variable in source.variables)
        return cls(reader, *reader.keyed(written), language, origin)

    @classmethod
    def of_bag(cls, corpus: Table, language: str | None, progress: Progress) -> ThemeTerms:
        matrix = TermMatrix.of(corpus, progress, drop_urls=True)
        reader: Reader
        if matrix.parts and matrix.counts is not None:
            reader, keys = BagReader(tuple(part.bag for part in matrix.parts)), matrix.terms.copy()
            for part in matrix.parts:
                keys[part.places] = to_numpy(part.bag.fitted.vocabulary.keys)[part.columns]
            counts = Counts(matrix.counts, strings(keys))
        else:
            reader = ColumnReader(tuple(matrix.variables))
            counts = reader.counts(corpus)
        origin = "the text" if matrix.note else "the terms of Bag of Words"
        return cls(reader, counts, matrix.terms, language, origin, matrix.note)

    @property
    def phrases(self) -> list[str]:
        return list(self.reader.rules.phrase_list) if isinstance(self.reader, TextReader) else []

    def subjects(self, without_general: bool, ignored: str) -> Subjects:
        columns = frequent_columns(self.counts)
        names = [_TAG.sub("", name) for name in self.names[columns]]
        # A lone letter is the rest of a word. A lone Chinese character is a word.
        is_left_out = np.array([bool(_LETTERS.fullmatch(name)) for name in names], bool)
        if without_general:
            is_left_out |= are_general(names, self.language)
        if unwanted := {key for entry in _entries(ignored) for key in self._keys_in(entry)}:
            is_left_out |= is_in(self.counts.terms.take(columns), unwanted)
            for place, name in enumerate(names):
                if " " in name and unwanted.intersection(self._keys_of(name.split())):
                    is_left_out[place] = True
        columns = columns[~is_left_out]
        return Subjects.of(self.counts.take(columns), self.names[columns])

    def entries(self, typed: str) -> dict[str, list[str]]:
        """For each word or phrase between the commas: the keys that a document must have."""
        return {entry: self._keys_in(entry) for entry in _entries(typed)}

    def spans(self, text: str, keys: Collection[str]) -> list[Span]:
        """Where the text has these terms."""
        located = locate(text, *self._reading)
        found = self._keys_of([term for term, _ in located.terms])
        words = (
            n for (_, ns), key in zip(located.terms, found, strict=True) if key in keys for n in ns
        )
        return sorted({span for number in words if (span := located.spans[number])})

    @cached_property
    def _reading(self) -> tuple[TermRules, Prepare]:
        """How a text becomes terms; by the usual rules, if that cannot be repeated."""
        source: Source | None = None
        if isinstance(reader := self.reader, TextReader):
            source, rules = reader.source, replace(reader.rules, phrase_list=())
        elif isinstance(reader, BagReader):
            source, rules = reader.bags[0].source, reader.bags[0].fitted.recipe.terms
        if isinstance(source, TextSource) and source.preprocessing.repeatable:
            return rules, source.preprocessing.apply
        return TermRules(), list

    def _keys_in(self, entry: str) -> list[str]:
        rules, prepare = self._reading
        return list(
            dict.fromkeys(self._keys_of(rules.wanted_words(prepare([entry])).to_lists()[0]))
        )

    def _keys_of(self, terms: list[str]) -> list[str]:
        if isinstance(self.reader, TextReader):
            return self.reader.keys(strings(terms)).to_pylist()
        if isinstance(self.reader, ColumnReader):
            return terms
        vocabulary = self.reader.bags[0].fitted.vocabulary
        columns = vocabulary.columns(strings(terms))
        keys = vocabulary.keys.take(np.maximum(columns, 0))
        return pc.if_else(columns == NO_COLUMN, strings(terms), keys).to_pylist()


def _entries(typed: str) -> list[str]:
    return list(filter(None, map(str.strip, _SEPARATORS.split(typed))))


def phrases_of(corpus: Table, language: str | None) -> list[str]:
    """The commonest, in a sample that does not depend on the order of the documents."""
    source, rules = _source_and_rules(corpus, language)
    starts = [document[:2000] for document in source.documents(corpus)]
    numbers = [zlib.crc32(ascii(start[:200]).encode()) for start in starts]
    order = np.argsort(numbers, kind="stable")
    sizes = np.array([len(s) * (1 if isinstance(s, str) else 6) for s in starts])[order]
    found = find_phrases([starts[i] for i in order[sizes.cumsum() <= _PHRASE_CHARACTERS]], rules)
    ranked = zip((-found.counts).tolist(), found.phrases, strict=True)
    kept = sorted(compress(ranked, ~are_general(found.phrases, language)))[:_MOST_PHRASES]
    return sorted(phrase for _, phrase in kept)


def _source_and_rules(corpus: Table, language: str | None) -> tuple[TextSource, TermRules]:
    if not text_variables(corpus):
        raise BagError("The data has neither text nor the columns of a Bag of Words.")
    source = TextSource.of(corpus)
    steps = source.preprocessing
    rules = TermRules(
        WordRules(language=language, html=True, drop_urls=True),
        drop_numbers=True,
        stop_language=language if language in STOP_LISTS else None,
        tagged=steps.tagged,
    )
    return source, Recipe(rules).resolved(as_tokens if steps.makes_tokens else list).terms
