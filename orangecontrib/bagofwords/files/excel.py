"""Writing a sheet in which Excel shows each value as it is."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import count
from pathlib import Path

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from orangecontrib.bagofwords.core.errors import BagError

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
#: Excel has no dates before 1900, and takes that for a leap year.
_FIRST_DAY = date(1900, 3, 1).toordinal()
#: Excel shows a number with an exponent from the first of these, and drops digits from the second.
_LONG_NUMBER, _TOO_LONG_NUMBER = 1e8, 1e15
_DATE_FORMATS = {date: "yyyy-mm-dd", time: "hh:mm:ss", datetime: "yyyy-mm-dd hh:mm:ss"}
_WIDTH, _MOST_WIDTH = 11, 70

#: NaN is a missing number or date.
Cell = str | float | date | time


def check_size(headings: Sequence[str], n_rows: int, advice: str) -> None:
    for size, most, what in (
        (len(headings), MOST_COLUMNS, "columns"),
        (n_rows + 1, MOST_ROWS, "rows"),
    ):
        if size > most:
            raise BagError(f"Excel holds {most:,} {what}, and this needs {size:,}. {advice}")
    if long := next(filter(_is_too_long, headings), None):
        raise BagError(f"“{long[:40]}…” is longer than an Excel cell can be. Save as CSV.")


def with_long_texts_continued(columns: dict[str, list[Cell]]) -> dict[str, list[Cell]]:
    """A text that is too long for a cell goes on in further columns, beside its own."""
    result: dict[str, list[Cell]] = {}
    for heading, cells in columns.items():
        long = {row: list(_parts(str(c))) for row, c in enumerate(cells) if _is_too_long(c)}
        result[heading] = [long[row][0] if row in long else c for row, c in enumerate(cells)]
        names = (f"{heading} (part {number})" for number in count(2))
        for part in range(1, max(map(len, long.values()), default=1)):
            continued: list[Cell] = [""] * len(cells)
            for row, parts in long.items():
                continued[row] = parts[part] if part < len(parts) else ""
            result[next(name for name in names if name not in columns)] = continued
    return result


def _is_too_long(cell: Cell) -> bool:
    # Excel counts in UTF-16, where an emoji is two characters.
    return (
        isinstance(cell, str)
        and len(cell) > MOST_CHARACTERS // 2
        and len(cell.encode("utf-16-le")) > 2 * MOST_CHARACTERS
    )


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        encoded = text[start : start + MOST_CHARACTERS].encode("utf-16-le")
        part = encoded[: 2 * MOST_CHARACTERS].decode("utf-16-le", "ignore")  # not half an emoji
        start += len(part)
        yield part


def write_sheet(
    path: Path, name: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> None:
    """The headings and cells must be within Excel's limits."""
    options = {
        "constant_memory": True,
        "tmpdir": path.parent,
        "remove_timezone": True,
        "use_zip64": True,
    }
    try:
        with path.open("wb") as stream, xlsxwriter.Workbook(stream, options) as book:
            sheet = _Sheet(book, name, headings)
            for number, cells in enumerate(rows, 1):
                sheet.write_row(number, cells)
            sheet.finish()
    except FileCreateError as error:  # XlsxWriter's wrapping of a full disk
        raise OSError(str(error)) from error


class _Sheet:
    def __init__(self, book: xlsxwriter.Workbook, name: str, headings: Sequence[str]) -> None:
        self._sheet = book.add_worksheet(name)
        self._dates = {k: book.add_format({"num_format": f}) for k, f in _DATE_FORMATS.items()}
        self._all_digits = book.add_format({"num_format": "0"})
        self._widths = [_WIDTH] * len(headings)
        self.write_row(0, headings)

    def write_row(self, row: int, cells: Sequence[Cell]) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._write_text(row, column, cell)
            elif isinstance(cell, date | time):
                self._write_date(row, column, cell)
            elif abs(cell) < _LONG_NUMBER or cell % 1 > 0:
                self._sheet.write_number(row, column, cell)
            elif abs(cell) < _TOO_LONG_NUMBER:
                self._sheet.write_number(row, column, cell, self._all_digits)
                self._widen(column, len(str(cell)))
            elif cell == cell:
                self._write_text(row, column, repr(cell).removesuffix(".0"))

    def finish(self) -> None:
        self._sheet.freeze_panes(1, 1)
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, width + 1)

    def _write_text(self, row: int, column: int, text: str) -> None:
        """Never as a formula or a link, which XlsxWriter's `write` would make of some texts."""
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter can take this for its own markup, and put it into the file unescaped.
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(row, column, text)
        self._widen(column, len(text))

    def _write_date(self, row: int, column: int, value: date | time) -> None:
        if isinstance(value, date) and value.toordinal() < _FIRST_DAY:
            self._write_text(row, column, str(value))
        else:
            self._sheet.write_datetime(row, column, value, self._dates[type(value)])
            self._widen(column, len(_DATE_FORMATS[type(value)]))  # or Excel shows ####

    def _widen(self, column: int, width: int) -> None:
        if width > self._widths[column]:
            self._widths[column] = min(width, _MOST_WIDTH)
