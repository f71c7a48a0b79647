"""Reading and saving codebooks: Excel, CSV, and LIWC's .dic."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.files.codebook_rows import (
    ReadCodebook,
    Row,
    check_size,
    from_rows,
    names_columns,
)
from orangecontrib.bagofwords.files.excel import Cell
from orangecontrib.bagofwords.files.export import write_documents_csv, write_documents_excel
from orangecontrib.bagofwords.files.text_files import (
    MOST_LIST_MEGABYTES,
    read_lines,
    why_unreadable,
)

_LEGEND_LINE = re.compile(r"(\d+)\s+(\S.*)")
#: Tabs come first, since a phrase may end in a number: "catch 22".
_ENTRY_LINES = re.compile(r"([^\t]+)\t([\d\s,]+)"), re.compile(r"([^\t]+?) ([\d\s]+)")
_CONDITION = re.compile(r"\(.+\)|<\w+>")


def read_codebook(path: Path) -> ReadCodebook:
    try:
        if (megabytes := path.stat().st_size / 1e6) > MOST_LIST_MEGABYTES:
            raise BagError(f"it has {megabytes:,.0f} MB; the limit is {MOST_LIST_MEGABYTES} MB")
        if path.suffix.lower() in (".xlsx", ".xlsm", ".xls"):
            return _read_excel(path)
        # A codebook that is copied from a web page may bring the lines around its block along.
        lines = ["" if line.startswith("```") else line for line in read_lines(path)]
        if path.suffix.lower() == ".dic" or [line.strip() for line in lines].count("%") == 2:
            return _read_dic(lines)
        return _read_csv(lines)
    except (OSError, BagError) as error:
        cause = why_unreadable(error) if isinstance(error, OSError) else str(error)
        cause = cause[0].lower() + cause[1:].removesuffix(".")
        raise BagError(f"{path.name} was not opened: {cause}.") from error


def write_codebook(path: Path, categories: Mapping[str, Sequence[str]]) -> None:
    """A row for each entry, as CSV if the name says so, and else for Excel."""
    pairs = [(name, entry) for name, entries in categories.items() for entry in entries or [""]]
    columns: dict[str, list[Cell]] = {
        "Category": [name for name, _ in pairs],
        "Words": [entry for _, entry in pairs],
    }
    try:
        if path.suffix.lower() == ".csv":
            write_documents_csv(path, columns)
        else:
            write_documents_excel(path, columns, sheet="Codebook")
    except OSError as error:
        cause = f"{error.strerror or error}. If it is open in Excel, close it"
        raise BagError(f"{path.name} was not saved: {cause}.") from error


def _read_csv(lines: list[str]) -> ReadCodebook:
    if lines and (stated := re.fullmatch(r'"?sep=(.?)"?', lines[0])):
        separator, lines = stated[1] or "\t", ["", *lines[1:]]
    else:
        separator = _separator([line for line in lines if line][:10])
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows: list[Row] = []
    unread: list[int] = []
    while (number := reader.line_num + 1) <= len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > number:  # it has swallowed the lines below
                raise BagError(
                    f"line {number} opens a quotation mark that is not closed"
                ) from error
            unread.append(number)
        else:
            is_comment = len(cells) == 1 and cells[0].startswith("# ")
            if not is_comment:
                rows.append((number, cells))
    book = from_rows(rows, "Line")
    for number in unread:
        book.skip(f"Line {number}", lines[number - 1], "has a misplaced quotation mark")
    return book


def _separator(lines: list[str]) -> str:
    """The headings decide, since a title or a cell of entries may have any number of commas."""
    for line in lines:
        for separator in "\t;,|":
            if names_columns([cell.strip('" ') for cell in line.split(separator)]):
                return separator
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    return max("\t;,", key=lambda separator: sum(separator in line for line in unquoted))


def _read_excel(path: Path) -> ReadCodebook:
    try:
        sheets = dict(_old_sheets(path) if path.suffix.lower() == ".xls" else _sheets(path))
    except (OSError, BagError, MemoryError):
        raise
    except Exception as error:  # the libraries have no one error for a damaged file
        raise BagError("it is damaged, locked with a password, or no Excel file") from error
    filled = [name for name, rows in sheets.items() if rows]
    headed = [name for name in filled if any(names_columns(row[1]) for row in sheets[name][:10])]
    if not filled:
        return from_rows([])
    book = from_rows(sheets[chosen := (headed or filled)[0]])
    if others := [name for name in filled if name != chosen]:
        book.problems.append(f"Only the sheet “{chosen}” was read, and not {quoted(others)}.")
    return book


def _sheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    from openpyxl import load_workbook  # Orange's own reader, and slow to load

    with (
        closing(load_workbook(path, read_only=True, data_only=True)) as values,
        closing(load_workbook(path, read_only=True)) as formulas,
    ):
        for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs state a wrong size
                typed.reset_dimensions()
                rows = zip(sheet.values, typed.values, strict=True)
                yield sheet.title, _numbered(map(_as_meant, *row) for row in rows)


def _as_meant(value: object, typed: object) -> object:
    """Excel makes a formula, which fails, of an exclusion that is typed into a cell."""
    return typed if str(typed).startswith("=-") else value


def _old_sheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    # Its log would go to sys.stdout, which Orange on Windows does not have.
    with xlrd.open_workbook(str(path), logfile=io.StringIO()) as book:
        for sheet in book.sheets():
            if not sheet.visibility:
                yield sheet.name, _numbered(map(value, row) for row in sheet.get_rows())


def _numbered(rows: Iterable[Iterable[object]]) -> list[Row]:
    def text(value: object) -> str:
        if isinstance(value, float):
            return str(value).removesuffix(".0")
        return "" if value is None else str(value)

    filled: list[Row] = []
    for number, row in enumerate(rows, 1):
        stop_point()
        if any(cells := list(map(text, row))):
            filled.append((number, cells))
            check_size(0, len(filled) - 1)
    return filled


def _read_dic(lines: list[str]) -> ReadCodebook:
    """Between two % lines, each category's number and name; then each entry and its numbers."""
    lines = [line.strip() for line in lines]
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise BagError("it lacks the two lines with % that enclose a LIWC dictionary's categories")
    book = ReadCodebook()
    names: dict[int, str] = {}
    for number, line in enumerate(lines, 1):
        place = f"Line {number}"
        if not line or number <= marks[0] + 1 or number == marks[1] + 1:
            continue
        if number <= marks[1]:
            if not (legend := _LEGEND_LINE.fullmatch(line)):
                book.skip(place, line, "is not a number and a category's name")
            elif int(legend[1]) in names:
                book.skip(place, line, "repeats the number of another category")
            else:
                names[int(legend[1])] = legend[2]
                book.add(legend[2])
        elif _CONDITION.search(line):
            book.skip(place, line, "has a condition on the words around it, which is not supported")
        elif entry := _ENTRY_LINES[0].fullmatch(line) or _ENTRY_LINES[1].fullmatch(line):
            for category in map(int, re.findall(r"\d+", entry[2])):
                if category in names:
                    book.add(names[category], entry[1].strip())
                else:
                    book.skip(place, line, f"names category {category}, which is not listed")
        else:
            book.skip(place, line, "is not an entry with the numbers of its categories")
    return book.checked()
