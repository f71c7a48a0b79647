"""What is known of the documents before anybody labels one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from orangecontrib.bagofwords.analysis.labelling.asking import Neighbourhoods, lots_of
from orangecontrib.bagofwords.analysis.labelling.model import Space
from orangecontrib.bagofwords.analysis.themes.steps import NO_THEME_NAME
from orangecontrib.bagofwords.bridge.codebook import CategoryValue
from orangecontrib.bagofwords.bridge.features import Features
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of, stop_point
from orangecontrib.bagofwords.core.weights import TF_IDF
from orangecontrib.bagofwords.runners.themes.overview import NAME as THEME
from orangecontrib.bagofwords.tables.document_keys import text_digests
from orangecontrib.bagofwords.tables.given_codes import (
    MOST_CODES,
    SEPARATOR,
    GivenCodes,
    has_other_texts,
)
from orangecontrib.bagofwords.tables.texts import (
    read_column,
    read_texts,
    text_variables,
    with_text,
)
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

MOST_DOCUMENTS = 500_000
BLANK = -1
#: Pairs and pieces help with short answers. For more text, they would slow each training.
_SHORT_ANSWER, _MOST_CHARACTERS = 400, 3_000_000
_MOST_DETAILS = 12
#: Python holds its lock while it splits a text, so a huge one is split in parts of this size.
_PART = re.compile(r".{1,200000}\S*", re.S)


@dataclass(frozen=True, eq=False)
class Pool:
    """A *text* is a number for all the rows that differ only in letter case and spacing."""

    table: Table
    #: For each row: what it says, and its text or BLANK.
    documents: list[str]
    text_of: np.ndarray
    #: For each text: its first row, its plain spelling, and the key under which labels are stored.
    rows: np.ndarray
    spellings: np.ndarray
    keys: list[str]
    by_key: dict[str, int]
    #: With several columns: the texts by one column's name and key, so that its labels stay.
    by_part: dict[tuple[str, str], list[int]]
    copies: np.ndarray
    lots: np.ndarray
    at_random: np.ndarray
    given: GivenCodes
    #: The codes that Themes or Codebook upstream suggest, each with whether it does for each text.
    seeds: dict[str, np.ndarray]
    features: Features
    term_names: np.ndarray
    space: Space
    neighbourhoods: Neighbourhoods

    @classmethod
    def of(
        cls, table: Table, text_columns: list[str], uses_given: bool, progress: Progress
    ) -> Pool:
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
        columns = [[*map(_plain, read_column(table, variable))] for variable in variables]
        # With its place, since "nothing" means the opposite under Likes and under Dislikes.
        joined = ["\n".join(parts) if any(parts) else None for parts in zip(*columns, strict=True)]
        text_of, spellings = pd.factorize(np.array(joined, object))
        if not len(spellings):
            raise BagError("There is nothing to label: the documents are empty.")
        texts, rows, copies = np.unique(text_of, return_index=True, return_counts=True)
        rows, copies = rows[texts != BLANK], copies[texts != BLANK]
        digests = text_digests(list(spellings))
        keys = _keys(digests)
        by_part: dict[tuple[str, str], list[int]] = {}
        for variable, parts in zip(variables, columns, strict=True) if columns[1:] else ():
            for text, key in enumerate(_keys(text_digests([parts[row] for row in rows]))):
                by_part.setdefault((variable.name, key), []).append(text)
        lots = lots_of(digests, copies)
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
            spellings=spellings,
            keys=keys,
            by_key={key: text for text, key in enumerate(keys)},
            by_part=by_part,
            copies=copies,
            lots=lots,
            at_random=np.argsort(lots, kind="stable"),
            given=GivenCodes.of(table, [variable.name for variable in variables], uses_given),
            seeds={name: has_it[rows] for name, has_it in _seeds(table).items()},
            features=features,
            term_names=features.names[: features.n_terms],
            space=space,
            neighbourhoods=Neighbourhoods.of(space),
        )

    @cached_property
    def columns(self) -> list[str]:
        return [variable.name for variable in text_variables(self.table)]

    @cached_property
    def has_other_texts(self) -> bool:
        return has_other_texts(self.table, self.columns)

    def matches(self, search: str) -> np.ndarray:
        """The texts that hold all of these words, or pieces of words."""
        found = np.arange(len(self.rows))
        for word in _plain(search).split():
            found = found[[word in spelling for spelling in self.spellings[found]]]
        return found

    def details(self, text: int) -> dict[str, str]:
        """Its other columns, but for those that would give away a suggestion."""
        table, row, domain = self.table, self.rows[text], self.table.domain
        hidden = [*self.columns, *(variable.name for variable in self.given.own_columns)]
        features = enumerate(domain.attributes[:_MOST_DETAILS])
        columns = [*features, *((-1 - i, v) for i, v in enumerate(domain.metas[:_MOST_DETAILS]))]
        cells = {
            variable.name: as_texts(variable, column_at(table, index)[[row]])[0]
            for index, variable in columns
            if not (is_term(variable) or variable.name in hidden or _is_seed(variable))
        }
        return {name: cell.removesuffix(" 00:00:00") for name, cell in cells.items() if cell}


def _plain(text: str) -> str:
    """Workflows store digests of this, so it must not change."""
    return " ".join(filter(None, map(_plain_part, _PART.findall(text))))


def _plain_part(text: str) -> str:
    stop_point()
    folded = text.casefold()
    if folded.isprintable() and "  " not in folded:  # as most are, and this takes half the time
        return folded.strip()
    return " ".join(folded.split()).encode("utf-8", "replace").decode()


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
