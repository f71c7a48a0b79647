"""Writing documents, and their document-term matrix, for other programs."""

import csv
import io
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, time
from itertools import pairwise
from pathlib import Path
from uuid import uuid4

import numpy as np
import scipy.io
import scipy.sparse as sp
from sklearn.datasets import dump_svmlight_file

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.files import excel
from orangecontrib.bagofwords.files.excel import Cell

#: A wide file spells out every zero. Past these sizes it is too slow to write and to open.
MOST_EXCEL_CELLS, MOST_CSV_CELLS = 5_000_000, 250_000_000
_ADVICE = "Prune the vocabulary in Bag of Words, or save as long CSV or Matrix Market."


@dataclass(frozen=True)
class DocumentTerms:
    matrix: sp.csr_matrix
    terms: list[str]
    #: Columns about the documents, by heading. The first holds their titles, no two alike.
    about: dict[str, list[Cell]]

    def rows(self) -> Iterator[tuple[tuple[Cell, ...], list[int], list[float]]]:
        """For each document: what is known about it, its terms' columns, and their values."""
        borders = pairwise(self.matrix.indptr.tolist())
        for about, (start, end) in zip(
            zip(*self.about.values(), strict=True), borders, strict=True
        ):
            yield (
                about,
                self.matrix.indices[start:end].tolist(),
                self.matrix.data[start:end].tolist(),
            )


def write_documents_csv(path: Path, columns: dict[str, list[Cell]]) -> None:
    rows = (map(csv_cell, row) for row in zip(*columns.values(), strict=True))
    with _replacing(path) as new:
        _write_csv(new, list(columns), rows)


def write_documents_excel(
    path: Path, columns: dict[str, list[Cell]], sheet: str = "Documents"
) -> None:
    columns = excel.with_long_texts_continued(columns)
    excel.check_size(list(columns), len(next(iter(columns.values()))), "Save as CSV.")
    with _replacing(path) as new:
        excel.write_sheet(new, sheet, list(columns), zip(*columns.values(), strict=True))


def write_wide_csv(path: Path, data: DocumentTerms) -> None:
    _check_cells(data, MOST_CSV_CELLS, "wide CSV")
    with _replacing(path) as new, new.open("w", encoding="utf-8-sig", newline="") as stream:
        stream.write(_csv_line([*data.about, *data.terms]) + "\r\n")
        # Numbers need no quoting, and joining them is ten times as fast as the csv module.
        for about, columns, values in data.rows():
            cells = ["0"] * len(data.terms)
            for column, value in zip(columns, values, strict=True):
                cells[column] = csv_cell(value)
            stream.write(f"{_csv_line(about)},{','.join(cells)}\r\n")


def write_long_csv(path: Path, data: DocumentTerms, lists_documents: bool = False) -> None:
    terms = list(map(csv_cell, data.terms))
    lines = (
        (title, terms[column], csv_cell(value))
        for about, columns, values in data.rows()
        for title in [csv_cell(about[0])]
        for column, value in zip(columns, values, strict=True)
    )
    with _replacing(path) as new:
        _write_csv(new, ("document", "term", "value"), lines)
        if lists_documents:
            _write_documents(new, data)


def write_excel(path: Path, data: DocumentTerms) -> None:
    data = replace(data, about=excel.with_long_texts_continued(data.about))
    headings = [*data.about, *data.terms]
    excel.check_size(headings, data.matrix.shape[0], _ADVICE)
    _check_cells(data, MOST_EXCEL_CELLS, "Excel")

    def rows() -> Iterator[tuple[Cell, ...]]:
        for about, columns, values in data.rows():
            numbers = np.zeros(len(data.terms))
            numbers[columns] = values
            yield (*about, *numbers.tolist())

    with _replacing(path) as new:
        excel.write_sheet(new, "Bag of words", headings, rows())


def write_matrix_market(path: Path, data: DocumentTerms) -> None:
    with _replacing(path) as new:
        with new.open("wb") as stream:
            scipy.io.mmwrite(stream, data.matrix, symmetry="general", precision=17)
        _write_lists(new, data)


def write_svmlight(path: Path, data: DocumentTerms, labels: np.ndarray) -> None:
    if np.isnan(labels).any() or np.isnan(data.matrix.data).any():
        raise BagError("SVMlight files cannot hold missing values.")
    with _replacing(path) as new:
        dump_svmlight_file(data.matrix, labels, str(new), zero_based=False)
        _write_lists(new, data)


def _write_lists(beside: Path, data: DocumentTerms) -> None:
    """The names of the columns and rows, which the numbers-only formats have no place for."""
    lines = "".join(f"{' '.join(term.splitlines())}\n" for term in data.terms)
    Path(f"{beside}.terms.txt").write_text(lines, encoding="utf-8")
    _write_documents(beside, data)


def _write_documents(beside: Path, data: DocumentTerms) -> None:
    documents = (map(csv_cell, about) for about, _, _ in data.rows())
    _write_csv(Path(f"{beside}.documents.csv"), list(data.about), documents)


def _write_csv(path: Path, headings: Sequence[str], rows: Iterable[Iterable[str]]) -> None:
    # Excel needs the byte order mark to read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(map(csv_cell, headings))
        writer.writerows(rows)


def _csv_line(cells: Iterable[Cell]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(csv_cell, cells))
    return line.getvalue().removesuffix("\r\n")


def csv_cell(cell: Cell) -> str:
    if isinstance(cell, date | time):
        return str(cell)
    if not isinstance(cell, str):
        return repr(cell).removesuffix(".0") if cell == cell else ""
    # A spreadsheet would run it as a formula; after an apostrophe it is text.
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def _check_cells(data: DocumentTerms, most: int, kind: str) -> None:
    n_documents, n_terms = data.matrix.shape
    if n_documents * n_terms > most:
        raise BagError(
            f"{n_documents:,} × {n_terms:,} cells are more than the {most:,} allowed for {kind}. "
            + _ADVICE
        )


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A path to write to instead. It, and files made beside it, move only if all goes well."""
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise BagError(f"{path.name} is read-only.")
    # Not `mkdtemp`: on Windows, a file from its folder would stay closed to all but its owner.
    folder = path.with_name(f".saving-{uuid4().hex[:8]}")
    folder.mkdir()
    try:
        yield folder / path.name
        # The main file first: if another program holds it, its lists must stay as they are.
        for new in sorted(folder.iterdir()):
            if path.exists():
                shutil.copymode(path, new)
            new.replace(path.with_name(new.name))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
