"""Finding a codebook in the rows of a spreadsheet, however it is laid out."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.wording import quoted, shortened

MOST_CATEGORIES, MOST_ENTRIES = 1000, 100_000

_CATEGORY = re.compile(
    r"([ck]at[eé]g[oó]ri\w*|category|[ck]odes?|c[oó]digos?|codice|th[eè]mes?|them(a|en)|temas?"
    r"|topics?|labels?|concepts?|категори[яиї]|тема|类别|分类|カテゴリー?)([ _]?name)?"
)
_WORDS = re.compile(
    r"((key ?|search |dic)?(words?|terms?|phrases?|patterns?)( (and|or|&) phrases)?|entry|entries"
    r"|(stich|schlag|such)?(wort|w[öo]rter|begriffe?)|mots?([ -]cl[eé]s?)?|termes?"
    r"|pala[bv]ras?([ -]c\w+)?|t[eé]rminos?|parol[ae]( chiave)?|(tref)?woord(en)?|ord"
    r"|s[lł]o[vw][ao]|(ключевые )?слов[ао]|关键词|词语?|単語|キーワード)([ _]?\(?\d+\)?)?"
)
_SEVERAL = re.compile(r"[*,;、，\n]")
#: Excel takes "-virtual card" for a formula, and a CSV file then has only its complaint.
_EXCEL_ERROR = re.compile(r"#[^\W\d][\w/ ]*[?!]|#¿\w+\?|#N/A|Err:\d+")
#: What keeps a spreadsheet from doing that, and what it makes of the cell otherwise.
_GUARD = re.compile(r"^'(?=[=+@-])|^=(?=-)")
_MARKS = {"x", "1"}
#: The headings are looked for in so many rows.
_TOP = 10

#: Its number in the file, and its cells.
Row = tuple[int, list[str]]


@dataclass
class ReadCodebook:
    #: Each category's cells. A cell may hold several entries.
    categories: dict[str, list[str]] = field(default_factory=dict)
    #: What could not be read, with its place.
    problems: list[str] = field(default_factory=list)
    _names: dict[str, str] = field(default_factory=dict)
    _n_entries: int = 0

    def add(self, name: str, cell: str = "") -> None:
        """Names that differ only in capitals, spaces or a final mark are one category."""
        name = " ".join(name.split())
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".:")
        cells = self.categories.setdefault(self._names.setdefault(key, name), [])
        if cell:
            cells.append(cell)
            self._n_entries += 1
        check_size(len(self.categories), self._n_entries)

    def add_cell(self, name: str, cell: str, place: str) -> None:
        if _EXCEL_ERROR.fullmatch(cell):
            self.skip(place, cell, "is Excel's error: type an apostrophe before a minus sign")
        elif name:
            self.add(name, cell)
        elif cell:
            self.skip(place, cell, "has no category")

    def skip(self, place: str, text: str, reason: str) -> None:
        self.problems.append(f"{place} (“{shortened(' '.join(text.split()), 40)}”) {reason}.")

    def checked(self) -> ReadCodebook:
        if not self._n_entries:
            raise BagError(" ".join(["The codebook has no entries.", *self.problems[:1]]))
        return self


def check_size(n_categories: int, n_entries: int) -> None:
    for size, most, what in (
        (n_categories, MOST_CATEGORIES, "categories"),
        (n_entries, MOST_ENTRIES, "entries"),
    ):
        if size > most:
            raise BagError(f"The codebook has more than {most:,} {what}, which is the limit.")


def names_columns(cells: Sequence[str]) -> bool:
    """Whether these are the headings of a Category and a Words column."""
    return bool(_headed(cells, _CATEGORY) and _headed(cells, _WORDS))


def from_rows(numbered: Sequence[Row], unit: str = "Row") -> ReadCodebook:
    """From a Category and a Words column, a column for each category, or a grid of marks."""
    book, rows = ReadCodebook(), _tidied(numbered)
    if not rows:
        return book.checked()
    (_, headings), *body = rows
    names, words = _headed(headings, _CATEGORY), _headed(headings, _WORDS)
    if names and (words or len(headings) == 2):
        unheaded = [column for column, heading in enumerate(headings) if not heading]
        columns = sorted(words + unheaded) if words else [1 - names[0]]
        _read_pairs(book, body, names[0], columns, unit)
    elif names and headings[names[0]].casefold() == "category":
        raise BagError(
            f"The codebook has the columns {quoted(headings)}. "
            "Give the one with the entries the heading “Words”."
        )
    elif len(words) == 1 and (marks := _marks(body, words[0])):
        for name in headings[: words[0]] + headings[words[0] + 1 :]:
            book.add_cell(name, "", "A heading")
        for number, cell, column in marks:
            book.add_cell(headings[column], cell, f"{unit} {number}")
    elif (side := _column_of_names(rows)) is not None:
        is_repeated = any(cells[side] == headings[side] for _, cells in body)
        is_entry = is_repeated or _SEVERAL.search(headings[1 - side])
        if not is_entry and not words:
            book.skip("The first row", ", ".join(headings), "is taken for the headings")
        _read_pairs(book, rows if is_entry else body, side, [1 - side], unit)
    else:
        if len(headings) == 1 and not words:
            book.skip("The first row", headings[0], "is taken for the category's name")
        for column, name in enumerate(headings):
            book.add_cell(name, "", "A heading")
            for number, cells in body:
                book.add_cell(name, cells[column], f"{unit} {number}")
    return book.checked()


def _tidied(numbered: Sequence[Row]) -> list[Row]:
    """Rows of one length from the headings on, without empty rows and columns."""
    rows = [(n, [_GUARD.sub("", cell.strip()) for cell in cells]) for n, cells in numbered]
    rows = [row for row in rows if any(row[1])]
    widths = [sum(map(bool, cells)) for _, cells in rows[:_TOP]]
    named = (place for place, (_, cells) in enumerate(rows[:_TOP]) if names_columns(cells))
    below_titles = (place for place, width in enumerate(widths) if width > 1)
    rows = rows[next(named, next(below_titles, 0)) :]
    # A heading that is repeated, as on each printed page, is no entry.
    rows[1:] = [row for row in rows[1:] if row[1] != rows[0][1] or not names_columns(row[1])]
    used = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    check_size(len(used) - 1, 0)
    return [(n, [cells[c] if c < len(cells) else "" for c in used]) for n, cells in rows]


def _headed(headings: Sequence[str], kind: re.Pattern[str]) -> list[int]:
    return [n for n, text in enumerate(headings) if kind.fullmatch(text.strip(" :").casefold())]


def _read_pairs(
    book: ReadCodebook, rows: Sequence[Row], names: int, words: Sequence[int], unit: str
) -> None:
    name = ""
    for number, cells in rows:
        name = cells[names] or name  # people name a category once, or merge its cells
        for column in words:
            book.add_cell(name, cells[column], f"{unit} {number}")


def _marks(body: Sequence[Row], words: int) -> list[tuple[int, str, int]]:
    """The row, word and column of each X, if there is nothing else beside the words."""
    filled = [
        (number, cells, column)
        for number, cells in body
        for column, cell in enumerate(cells)
        if column != words and cell not in ("", "0")
    ]
    if any(cells[column].lower() not in _MARKS for _, cells, column in filled):
        return []
    return [(number, cells[words], column) for number, cells, column in filled]


def _column_of_names(rows: Sequence[Row]) -> int | None:
    """Of two columns with unknown headings: one that repeats itself, or stands beside lists."""
    if len(rows[0][1]) != 2:
        return None
    for column in (0, 1):
        names = [cells[column] for _, cells in rows if cells[column]]
        lists = [cells[1 - column] for _, cells in rows if "," in cells[1 - column]]
        is_repeated = len(set(names)) <= 0.75 * len(names)
        if (is_repeated or len(lists) > len(rows) / 2) and not any("*" in name for name in names):
            return column
    return None
