"""The codes that documents come with: in the target, or from Label Documents' own output."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from orangecontrib.bagofwords.tables.labels import separator_among, split_labels
from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.tables.variables import is_term

CODE, CONFIDENCE, CODED_BY = "Code", "Confidence", "Coded by"
BY_USER, AT_RANDOM, BY_MODEL = "You", "You, at random", "Model"
#: In a cell, where a document can have several codes.
SEPARATOR, NO_CODE = ";", "(none)"
MOST_CODES = 300


@dataclass(frozen=True)
class GivenCodes:
    #: The different cells, each as its codes; and for each row its cell's number, or −1.
    cells: list[tuple[str, ...]]
    numbers: np.ndarray
    is_drawn: np.ndarray
    #: The columns that an earlier Label Documents added, which the new ones replace.
    own_columns: list[Variable]
    warnings: list[str]

    @classmethod
    def of(cls, table: Table) -> GivenCodes:
        columns = {v.name: v for v in table.domain if not is_term(v)}
        texts, is_drawn = np.full(len(table), "", object), np.zeros(len(table), bool)
        own = _own_columns(columns)
        warnings: list[str] = []
        if (target := table.domain.class_var) is not None and target not in own:
            texts, warnings = _labels_in(table, target)
        if own:  # the model's guesses must never pass for labels
            code, who = (read_column(table, variable) for variable in own[:2])
            by = pd.Series(who, dtype=object).str.strip().str.casefold().to_numpy()
            is_drawn = by == AT_RANDOM.casefold()
            texts = np.where(is_drawn | (by == BY_USER.casefold()), np.array(code, object), texts)
        numbers, distinct = pd.factorize(pd.Series(texts, dtype=object).mask(texts == ""))
        cells = _same_spelling([_codes_in(cell) for cell in distinct])
        if own:
            codes = {code for cell in cells for code in cell}
            own += [v for name, v in columns.items() if name in codes and _is_yes_or_no(v)]
        return cls(cells, numbers, is_drawn, own, warnings)


def _own_columns(columns: dict[str, Variable]) -> list[Variable]:
    """Code, Coded by and Confidence. Orange numbers all alike if the data had one of the names."""
    for name in columns:
        if (found := re.fullmatch(rf"{CODED_BY}( \(\d+\))?", name)) and (
            code := columns.get(CODE + (number := found[1] or ""))
        ):
            return list(filter(None, [code, columns[name], columns.get(CONFIDENCE + number)]))
    return []


def _labels_in(table: Table, target: Variable) -> tuple[np.ndarray, list[str]]:
    cells = np.array([cell.strip() for cell in read_column(table, target)], object)
    distinct = list(filter(None, pd.unique(cells)))
    if (separator := separator_among(distinct)) not in (None, SEPARATOR):
        cells = np.array([cell.replace(separator, SEPARATOR) for cell in cells], object)
    n_codes = len({code.casefold() for cell in set(cells) for code in _codes_in(cell)})
    if n_codes > MOST_CODES or (target.is_continuous and (np.nan_to_num(table.Y) % 1).any()):
        warning = (
            f"The target “{target.name}” is not read as labels, since it has fractions or over "
            f"{MOST_CODES} different values."
        )
        return np.full(len(table), "", object), [warning]
    return cells, []


def _codes_in(cell: str) -> tuple[str, ...]:
    return () if cell == NO_CODE else tuple(split_labels(cell, SEPARATOR))


def _same_spelling(cells: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Codes that differ only in letter case are one, spelled as it first was."""
    first: dict[str, str] = {}
    return [tuple(first.setdefault(code.casefold(), code) for code in cell) for cell in cells]


def _is_yes_or_no(variable: Variable) -> bool:
    return variable.is_discrete and set(variable.values) <= {"no", "yes"}
