"""The codes that documents come with: in the target, or from Label Documents' own output."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from orangecontrib.bagofwords.tables.labels import separator_among, split_labels
from orangecontrib.bagofwords.tables.roles import wordy_columns
from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.tables.variables import is_term

CODE, CONFIDENCE, CODED_BY = "Code", "Confidence", "Coded by"
#: Its cells name the columns of text that were coded, with JOINT between them.
CODED_COLUMN, JOINT = "Coded column", " + "
BY_USER, AT_RANDOM, BY_MODEL = "You", "You, at random", "Model"
#: In a cell, where a document can have several codes.
SEPARATOR, NO_CODE = ";", "(none)"
MOST_CODES = 300
#: A category with no more values than this is no open question.
_FEW = 30


@dataclass(frozen=True)
class GivenCodes:
    #: The name of the column that has codes, even if they are not used; or "".
    source: str
    #: The different cells, each as its codes; and for each row its cell's number, or −1.
    cells: list[tuple[str, ...]]
    numbers: np.ndarray
    is_drawn: np.ndarray
    #: The columns that an earlier Label Documents added, which the new ones replace.
    own_columns: list[Variable]
    #: The rows that a model coded.
    n_guesses: int
    warnings: list[str]

    @classmethod
    def of(cls, table: Table, text_columns: list[str], are_used: bool) -> GivenCodes:
        texts, is_drawn = np.full(len(table), "", object), np.zeros(len(table), bool)
        earlier, target, source, n_guesses = earlier_codings(table), _target(table), "", 0
        own = next((coding for coding in earlier if coding.is_about(text_columns)), None)
        warnings: list[str] = []
        if target and not any(target is coding.columns[0] for coding in earlier):
            (texts, warnings), source = _labels_in(table, target), target.name
        if own:  # the model's guesses must never pass for labels
            cells, source = (
                np.array(read_column(table, own.columns[0]), object),
                own.columns[0].name,
            )
            is_drawn, n_guesses = own.by == AT_RANDOM.casefold(), int(own.is_guess.sum())
            texts = np.where(own.is_guess | (cells == ""), texts, cells)
        if not are_used:
            return cls(source, [], np.full(len(table), -1), np.zeros_like(is_drawn), [], 0, [])
        numbers, distinct = pd.factorize(pd.Series(texts, dtype=object).mask(texts == ""))
        codes = _same_spelling([_codes_in(cell) for cell in distinct])
        replaced = [*own.columns, *_yes_or_no_columns(table, codes)] if own else []
        return cls(source, codes, numbers, is_drawn, replaced, n_guesses, warnings)


@dataclass(frozen=True)
class EarlierCoding:
    #: Code first.
    columns: list[Variable]
    #: Who coded each row, in lower case.
    by: np.ndarray
    #: The columns of text that were read; none if the table had no others.
    about: list[str]

    @property
    def is_guess(self) -> np.ndarray:
        return self.by == BY_MODEL.casefold()

    def is_about(self, text_columns: list[str]) -> bool:
        return set(self.about) <= set(text_columns)


def earlier_codings(table: Table) -> list[EarlierCoding]:
    """Orange numbers a coding's columns alike if the data had one of their names."""
    columns, found = {v.name: v for v in table.domain if not is_term(v)}, []
    for name in filter(_numbered(CODED_BY).fullmatch, columns):
        code, who, sure, about = (
            columns.get(start + name.removeprefix(CODED_BY))
            for start in (CODE, CODED_BY, CONFIDENCE, CODED_COLUMN)
        )
        by = np.array([cell.strip().casefold() for cell in read_column(table, who)], object)
        is_ours = set(by) & {coder.casefold() for coder in (BY_USER, AT_RANDOM, BY_MODEL)}
        if code and (is_ours or (sure and not any(by))):
            read = next(filter(None, read_column(table, about)), "") if about else ""
            own = list(filter(None, [code, who, sure, about]))
            found.append(EarlierCoding(own, by, split_labels(read, JOINT)))
    return found


def guessed_targets(table: Table) -> np.ndarray:
    """Whether each row's target is a guess of Label Documents' model."""
    target = table.domain.class_var
    for coding in earlier_codings(table) if _numbered(CODE).fullmatch(target.name) else ():
        if coding.columns[0] is target:
            return coding.is_guess
    return np.zeros(len(table), bool)


def has_other_texts(table: Table, text_columns: list[str]) -> bool:
    """Then a coding must say which it is about: a survey may have two open questions."""
    others = (v for v in wordy_columns(table) if v.name not in text_columns)
    return any(
        not _numbered(CODE).fullmatch(v.name) and (v.is_string or len(v.values) > _FEW)
        for v in others
    )


def _numbered(name: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(name)}( \(\d+\))?")


def _target(table: Table) -> Variable | None:
    """Data Table and its like make "Selected" the target of data that has none."""
    target = table.domain.class_var
    return (
        None
        if not target or target.is_time or _numbered("Selected").fullmatch(target.name)
        else target
    )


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
    if target.name == CODE and any(v.name == CONFIDENCE for v in table.domain):
        return cells, [
            f"All of “{CODE}” counts as your labels. If a model made some, put back the column "
            f"“{CODED_BY}”, which tells them apart."
        ]
    return cells, []


def _codes_in(cell: str) -> tuple[str, ...]:
    return () if cell == NO_CODE else tuple(split_labels(cell, SEPARATOR))


def _same_spelling(cells: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Codes that differ only in letter case are one, spelled as it first was."""
    first: dict[str, str] = {}
    return [tuple(first.setdefault(code.casefold(), code) for code in cell) for cell in cells]


def _yes_or_no_columns(table: Table, cells: list[tuple[str, ...]]) -> list[Variable]:
    codes = {code for cell in cells for code in cell}
    return [
        variable
        for variable in table.domain
        if variable.is_discrete and set(variable.values) <= {"no", "yes"}
        if {variable.name, re.sub(r" \(\d+\)$", "", variable.name)} & codes
    ]
