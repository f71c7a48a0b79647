"""What is known of the documents before anybody labels one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from Orange.data import Table, Variable

from orangecontrib.bagofwords.analysis.labelling.asking import Neighbourhoods, random_order
from orangecontrib.bagofwords.analysis.labelling.model import Space
from orangecontrib.bagofwords.analysis.themes.steps import NO_THEME_NAME
from orangecontrib.bagofwords.bridge.codebook import CategoryValue
from orangecontrib.bagofwords.bridge.features import Features
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.sequences import strings, to_numpy
from orangecontrib.bagofwords.core.weights import TF_IDF
from orangecontrib.bagofwords.tables.document_keys import text_digests
from orangecontrib.bagofwords.tables.given_codes import MOST_CODES, SEPARATOR, GivenCodes
from orangecontrib.bagofwords.tables.texts import (
    read_column,
    read_texts,
    text_variables,
    with_text,
)
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

MOST_DOCUMENTS = 500_000
BLANK = -1
THEME = "Theme"
#: Pairs and pieces help with short answers. For more text, they would slow each training.
_SHORT_ANSWER, _MOST_CHARACTERS = 400, 3_000_000
_MOST_DETAILS = 12


@dataclass(frozen=True, eq=False)
class Pool:
    """A *text* is a number for all the rows that differ only in letter case and spacing."""

    table: Table
    #: For each row: what it says, and its text or BLANK.
    documents: list[str]
    text_of: np.ndarray
    #: For each text: its first row, its plain spelling, and the key under which labels are stored.
    rows: np.ndarray
    spellings: pa.Array
    keys: list[str]
    #: The texts of each key. With several columns, a label that was given for one of them fits too.
    texts_by_key: dict[str, list[int]]
    at_random: np.ndarray
    given: GivenCodes
    #: The codes that Themes or Codebook upstream suggest, each with whether it does for each text.
    seeds: dict[str, np.ndarray]
    features: Features
    term_names: np.ndarray
    space: Space
    neighbourhoods: Neighbourhoods

    @classmethod
    def of(cls, table: Table, text_columns: list[str], progress: Progress) -> Pool:
        if len(table) > MOST_DOCUMENTS:
            raise BagError(
                f"{len(table):,} documents are more than the {MOST_DOCUMENTS:,} that can be "
                "labelled. Label a part from Data Sampler, and give the Model to Predictions."
            )
        if not any(map(is_term, table.domain.attributes)):
            table = with_text(table, text_columns)
        if not (variables := text_variables(table)):
            raise BagError("The data has no column of text.")
        documents = read_texts(table, variables)
        text_of, spellings = pd.factorize(np.array([_plain(d) or None for d in documents], object))
        if not len(spellings):
            raise BagError("There is nothing to label: the documents are empty.")
        texts, rows, copies = np.unique(text_of, return_index=True, return_counts=True)
        rows, copies = rows[texts != BLANK], copies[texts != BLANK]
        digests = text_digests(list(spellings))
        keys = _keys(digests)
        texts_by_key: dict[str, list[int]] = {}
        for variable in variables if variables[1:] else ():
            parts = np.array(read_column(table, variable), object)[rows]
            for text, key in enumerate(_keys(text_digests([*map(_plain, parts)]))):
                texts_by_key.setdefault(key, []).append(text)
        texts_by_key.update((key, [text]) for text, key in enumerate(keys))
        is_short = sum(map(len, documents)) <= min(_SHORT_ANSWER * len(table), _MOST_CHARACTERS)
        features, matrix = Features.fit(
            table, TF_IDF, part_of(progress, 0, 0.4), text_columns, extra_for=int(is_short) or None
        )
        progress(0.5)
        space = Space.of(matrix[rows])
        progress(0.8)
        return cls(
            table,
            documents,
            text_of,
            rows=rows,
            spellings=strings(spellings),
            keys=keys,
            texts_by_key=texts_by_key,
            at_random=random_order(digests, copies),
            given=GivenCodes.of(table),
            seeds={name: has_it[rows] for name, has_it in _seeds(table).items()},
            features=features,
            term_names=features.names[: features.n_terms],
            space=space,
            neighbourhoods=Neighbourhoods.of(space),
        )

    def text_with(self, key: str) -> int | None:
        text = self.texts_by_key.get(key, [None])[0]
        return text if text is not None and self.keys[text] == key else None

    def matches(self, search: str) -> np.ndarray:
        """Whether each text holds all of these words, or pieces of words."""
        found = np.ones(len(self.rows), bool)
        for word in _plain(search).split():
            found &= to_numpy(pc.match_substring(self.spellings, word))
        return found

    def details(self, text: int) -> dict[str, str]:
        """Its other columns, but for those that would give away a suggestion."""
        table, row, domain = self.table, self.rows[text], self.table.domain
        hidden = [*text_variables(table), *self.given.own_columns]
        features = enumerate(domain.attributes[:_MOST_DETAILS])
        columns = [*features, *((-1 - i, v) for i, v in enumerate(domain.metas[:_MOST_DETAILS]))]
        cells = {
            variable.name: as_texts(variable, column_at(table, index)[[row]])[0]
            for index, variable in columns
            if not (is_term(variable) or variable in hidden or _is_seed(variable))
        }
        return {name: cell.removesuffix(" 00:00:00") for name, cell in cells.items() if cell}


def _plain(text: str) -> str:
    """Workflows store digests of this, so it must not change."""
    return " ".join(text.casefold().split()).encode("utf-8", "replace").decode()


def _keys(digests: np.ndarray) -> list[str]:
    return [f"{digest:016x}" for digest in digests.tolist()]


def _is_seed(variable: Variable) -> bool:
    is_theme = variable.is_discrete and variable.name == THEME
    return is_theme or isinstance(variable.compute_value, CategoryValue)


def _seeds(table: Table) -> dict[str, np.ndarray]:
    found = {}
    for variable in filter(_is_seed, table.domain):
        values = table.get_column(variable)
        if variable.name != THEME:
            found[variable.name] = values > 0
        else:
            found |= {
                name: values == n for n, name in enumerate(variable.values) if name != NO_THEME_NAME
            }
    return {name.replace(SEPARATOR, ","): found[name] for name in list(found)[:MOST_CODES]}
