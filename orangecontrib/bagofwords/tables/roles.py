"""What the columns of a spreadsheet are: text, ids and dates, counts, or other features.

File's types do not tell. It loads a comment that repeats as a category, an id as a number or a
text, and a date as any of the three.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex
from Orange.data import DiscreteVariable, Table, Variable

from orangecontrib.bagofwords.files.plausibility import why_misread
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

#: So many rows, spread over the table, decide; of a long text, so many characters.
_ROWS, _CHARACTERS = 1000, 400
#: Letters between spaces or punctuation; not "R17", a piece of a URL, or a file's name.
_WORD = regex.compile(r"(?<!\S)[^\w\s]*\p{L}[\p{L}\p{M}'’,-]*(?![\w/@]|[.:][\w/])")
#: Scripts without spaces have a word in about every two letters.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]{2}")
_DATE = regex.compile(
    r"(\p{L}+,? )?(\d{1,4}[-/. ]+(\d{1,2}|\p{L}{3,10})[-/., ]+\d{1,4}\.?"
    r"|\p{L}{3,10}\.? \d{1,2},? \d{4})"
    r"([ T,]+\d{1,2}[:.]\d\d.{0,20})?"
)
_CLOCK, _YEAR = regex.compile(r"\d:\d\d"), regex.compile(r"\b(19|20)\d\d\b")
_ID_NAME = regex.compile(
    r"(?i:(^|[\W_])(id|uid|nr|no|num|index|idx|row|key|unnamed|номер)\.?($|:| ?#))"
    r"|^(#|№|[Nn][°º]|编号|序号|番号|번호)$|\p{Ll}I[Dd]$|^(?i:id)[\W_]"
    r"|(?i:(user|customer|client|case|order|item|product|ticket|respondent|response|review)id$)"
    r"|^(?i:ticket|respondent|participant)$"
    r"|^(?i:št|šifra|č|číslo|lp|numer|nummer|núm|n[uú]m[eé]ro|sorszám|sıra|α/α)\.?$"
)
#: From 1995 to 2040: in seconds and in milliseconds since 1970, and written as 20230115.
_DATES_AS_NUMBERS = (8e8, 2.2e9), (8e11, 2.2e12), (19_950_101, 20_401_231)


@dataclass(frozen=True)
class Sample:
    """Some of a column's texts."""

    variable: Variable
    texts: list[str]

    @classmethod
    def of(cls, table: Table, index: int, variable: Variable) -> Sample:
        values = column_at(table, index)
        if len(values) > _ROWS:  # not every n-th: a column may be filled in every second row
            values = values[np.random.RandomState(0).randint(len(values), size=_ROWS)]
        return cls(variable, [text for text in as_texts(variable, values) if text.strip()])

    def is_dates(self) -> bool:
        some = self.texts[:50]
        return sum(map(_is_date, some)) > 0.8 * len(some)

    def doubt(self) -> str | None:
        """File guesses the encoding of a CSV file, and says nothing if it guesses wrong."""
        why = why_misread(" ".join(text[:_CHARACTERS] for text in self.texts))
        advice = "Export the data again as an Excel file, or as CSV in UTF-8."
        return why and f"Check the column “{self.variable.name}”; {why}. {advice}"

    def wordiness(self) -> tuple[float, int]:
        """About how many words it has, and how many different ones."""
        if self.is_dates():
            return 0, 0
        total, different = 0.0, set()
        for text, times in Counter(self.texts).items():
            start = text[:_CHARACTERS]
            words = _words(start)
            total += times * len(words) * len(text) / len(start)
            different.update(words)
        return total, len(different)


def _is_date(text: str) -> bool:
    has_clock = _CLOCK.search(text[:60]) and _YEAR.search(text[:60]) and len(text) < 45
    return bool(has_clock or _DATE.fullmatch(text[:60].strip()))


def _words(text: str) -> list[str]:
    # Several pieces with letters are a text whatever they are, such as codes of genes.
    pieces = [piece for piece in text.split() if piece.lower() != piece.upper()]
    return (pieces if len(pieces) > 2 else _WORD.findall(text)) + _UNSPACED.findall(text)


def textual_columns(table: Table) -> Iterator[tuple[int, Variable]]:
    """The texts and categories, with their positions. The target is never text."""
    domain = table.domain
    for position, variable in enumerate(domain.metas):
        if not variable.is_continuous:
            yield -1 - position, variable
    for position, variable in enumerate(domain.attributes):
        if type(variable) is DiscreteVariable and not is_term(variable):
            yield position, variable


def wordy_columns(table: Table) -> list[Variable]:
    """Those that have words, from the most down."""
    scores = [
        (Sample.of(table, *column).wordiness(), column[1]) for column in textual_columns(table)
    ]
    return [
        variable for score, variable in sorted(scores, key=lambda s: s[0], reverse=True) if score[0]
    ]


def has_words(table: Table, variables: list[Variable]) -> bool:
    columns = (column for column in textual_columns(table) if column[1] in variables)
    return any(_words(text[:_CHARACTERS]) for c in columns for text in Sample.of(table, *c).texts)


def is_bookkeeping(table: Table, index: int) -> bool:
    """Whether a feature is a row number, an id, a date or empty."""
    variable = table.domain.attributes[index]
    if variable.is_time:
        return True
    values = column_at(table, index)
    values = values[~np.isnan(values)]
    if not len(values):
        return bool(len(table))
    if variable.is_discrete:
        return Sample.of(table, index, variable).is_dates()
    n_different = len(np.unique(values))
    if any(((low <= values) & (values <= high)).all() for low, high in _DATES_AS_NUMBERS):
        return True
    if (values % 1).any():
        return False
    if _ID_NAME.search(variable.name):  # but a "Satisfaction index" has few values
        return bool(n_different > min(12, 0.9 * len(values)))
    if len(values) < 10 or n_different < 0.9 * len(values):
        return False
    # Whole numbers that nearly all differ: counting up, in any order or with gaps; or long ones.
    is_sorted = (np.diff(values) >= 0).all() or (np.diff(values) <= 0).all()
    same_length = values.min() >= 1e5 and values.max() < 10 * values.min()
    # Of so many measurements in this range, some would be equal: about n² / (2 × range) pairs.
    never_repeats = n_different == len(values) and len(values) ** 2 > 14 * np.ptp(values)
    return bool(is_sorted or same_length or never_repeats or np.ptp(values) < 2 * len(values))


def holds_numbers(variable: Variable) -> bool:
    # File loads a column of only 0 and 1, or only 1 and 2, as categorical.
    if variable.is_discrete:
        return all(value.removesuffix(".0").isdecimal() for value in variable.values)
    return not variable.is_time


def looks_like_counts(table: Table, text: Variable) -> bool:
    """Whether this is a table of counts whose rows have names, as far as the values tell."""
    features = enumerate(table.domain.attributes)
    numeric = [(i, v) for i, v in features if holds_numbers(v)][:200]
    columns = [Sample.of(table, i, v).texts for i, v in numeric if not is_bookkeeping(table, i)]
    cells = [cell.removesuffix(".0") for column in columns for cell in column]
    if len(columns) < 2 or not all(map(str.isdecimal, cells)):
        return False
    (names,) = (Sample.of(table, *column) for column in textual_columns(table) if column[1] is text)
    n_names = len(names.texts)
    are_names = len(set(names.texts)) > 0.4 * n_names and names.wordiness()[0] < 4 * n_names
    # Ratings have no zeros, and answers of yes or no have nothing above 1.
    return are_names and cells.count("0") > len(cells) / 5 and not set(cells) <= {"0", "1"}
