"""Formats for Orange's Save Data. Defining a FileFormat registers it.

Workflows name a format by its description and extension, so those must not change.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, TimeVariable, Variable
from Orange.data.io import FileFormat
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.sources import count_variables
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.files import export
from orangecontrib.bagofwords.files.excel import Cell
from orangecontrib.bagofwords.files.export import DocumentTerms
from orangecontrib.bagofwords.tables.results import unique_names
from orangecontrib.bagofwords.tables.variables import is_term

#: Term columns that have lost their mark would otherwise be spelled out, zeros and all.
MOST_SPARSE_CELLS = 50_000_000
#: Not "007", whose zeros a number would lose.
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class _Writer:
    SUPPORT_SPARSE_DATA = True
    SUPPORT_COMPRESSED = False
    PRIORITY = 20_000  # the lowest wins, so .csv and .xlsx go on meaning Orange's own formats

    @classmethod
    def write_file(cls, filename: str, data: Table) -> None:
        try:
            cls.write_table(Path(filename), data)
        except (BagError, UnicodeError) as error:
            raise OSError(str(error)) from error  # the one kind of error that Save Data shows

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        raise NotImplementedError


class DocumentsExcel(_Writer, FileFormat):
    EXTENSIONS = (".xlsx",)
    DESCRIPTION = "Documents: Excel"

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        export.write_documents_excel(path, document_columns(table))


class DocumentsCSV(_Writer, FileFormat):
    EXTENSIONS = (".csv",)
    DESCRIPTION = "Documents: CSV"

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        export.write_documents_csv(path, document_columns(table))


class _MatrixWriter(_Writer):
    has_text = False
    save: Callable[[Path, DocumentTerms], None]

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        cls.save(path, document_terms(table, cls.has_text))


class WideCSV(_MatrixWriter, FileFormat):
    EXTENSIONS = (".csv",)
    DESCRIPTION = "Bag of words: wide CSV"
    save = staticmethod(export.write_wide_csv)


class LongCSV(_MatrixWriter, FileFormat):
    EXTENSIONS = (".csv",)
    DESCRIPTION = "Bag of words: long CSV"
    save = staticmethod(export.write_long_csv)


class WideExcel(_MatrixWriter, FileFormat):
    EXTENSIONS = (".xlsx",)
    DESCRIPTION = "Bag of words: Excel"
    save = staticmethod(export.write_excel)


class MatrixMarket(_MatrixWriter, FileFormat):
    EXTENSIONS = (".mtx",)
    DESCRIPTION = "Bag of words: Matrix Market"
    save = staticmethod(export.write_matrix_market)


class SVMlight(_MatrixWriter, FileFormat):
    EXTENSIONS = (".svmlight",)
    DESCRIPTION = "Bag of words: SVMlight"

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        if len(table.domain.class_vars) > 1:
            raise BagError("SVMlight files hold one target variable. Use Select Columns.")
        labels = table.Y if table.domain.class_var else np.zeros(len(table))
        if table.domain.has_discrete_class:
            labels = np.nan_to_num(labels + 1)  # 0 is SVMlight's mark for an unlabelled document
        export.write_svmlight(path, document_terms(table, cls.has_text), labels)


# Save Data has no place for a format's options, so each choice is a file type.
class WideCSVWithText(WideCSV):
    DESCRIPTION = "Bag of words with text: wide CSV"
    has_text = True


class LongCSVWithText(LongCSV):
    DESCRIPTION = "Bag of words with text: long CSV"
    has_text = True
    save = staticmethod(partial(export.write_long_csv, lists_documents=True))


class WideExcelWithText(WideExcel):
    DESCRIPTION = "Bag of words with text: Excel"
    has_text = True


class MatrixMarketWithText(MatrixMarket):
    DESCRIPTION = "Bag of words with text: Matrix Market"
    has_text = True


class SVMlightWithText(SVMlight):
    DESCRIPTION = "Bag of words with text: SVMlight"
    has_text = True


def document_columns(table: Table) -> dict[str, list[Cell]]:
    """All but the terms. Classes follow the text, and so stand beside what a model has added."""
    domain = table.domain
    features = _columns(domain.attributes, table.X, is_term)
    metas = _columns(domain.metas, table.metas, is_term)
    classes = _columns(domain.class_vars, table.Y, is_term)
    strings = [v.name for v in domain.metas if v.is_string]
    n_before = list(metas).index(strings[-1]) + 1 if strings else 0
    before = dict(list(metas.items())[:n_before])
    if not (columns := features | before | classes | metas):
        raise BagError("The data has only terms. Choose a file type that starts “Bag of words”.")
    return columns


def document_terms(table: Table, has_text: bool) -> DocumentTerms:
    """The term columns, or all numeric features if there are none, and the other columns."""
    domain = table.domain
    terms = [variable.name for variable in count_variables(table) if variable.is_continuous]
    if not terms or not len(table):
        raise BagError("There is nothing to save: no documents, or no columns of terms.")
    is_corpus, in_matrix = isinstance(table, Corpus), set(terms)
    columns = [i for i, variable in enumerate(domain.attributes) if variable.name in in_matrix]
    matrix = sp.csr_matrix(table.X[:, columns], dtype=float)
    matrix.eliminate_zeros()
    matrix.sort_indices()
    texts = {variable.name for variable in table.text_features} if is_corpus else set()

    def is_left_out(variable: Variable) -> bool:
        if variable.name in texts:
            return not has_text
        return variable.name in in_matrix or (is_corpus and bool(variable.attributes.get("title")))

    numbered = (f"Document {number + 1}" for number in range(len(table)))
    titles = _told_apart(table.titles.tolist() if is_corpus else list(numbered))
    about = {unique_names(domain, ["Document"])[0]: titles}
    about |= _columns(domain.class_vars, table.Y, is_left_out)
    about |= _columns(domain.metas, table.metas, is_left_out)
    about |= _columns(domain.attributes, table.X, is_left_out)
    return DocumentTerms(matrix, terms, about)


def _told_apart(titles: list[str]) -> list[Cell]:
    """A corpus numbers equal titles when it is made, but not when its rows are repeated."""
    taken, uses = set(map(export.csv_cell, titles)), Counter[str]()
    result: list[Cell] = []
    for title in titles:
        written, name = export.csv_cell(title), title
        uses[written] += 1
        if uses[written] > 1:
            while export.csv_cell(name := f"{title} ({uses[written]})") in taken:
                uses[written] += 1
            taken.add(export.csv_cell(name))
        result.append(name)
    return result


def _columns(
    variables: Iterable[Variable],
    values: np.ndarray | sp.spmatrix,
    is_left_out: Callable[[Variable], bool],
) -> dict[str, list[Cell]]:
    """From one of a table's three arrays, since a look-up in the domain would hash every term."""
    kept = {i: variable for i, variable in enumerate(variables) if not is_left_out(variable)}
    if not kept:
        return {}
    values = (values[:, None] if values.ndim == 1 else values)[:, list(kept)]
    if isinstance(values, np.ndarray):
        columns = iter(values.T)
    elif values.shape[0] * len(kept) <= MOST_SPARSE_CELLS:
        columns = (column.toarray().ravel() for column in values.T.tocsr())
    else:
        raise BagError(
            f"{len(kept):,} sparse columns that are not terms are too many to write out. "
            "Remove them with Select Columns."
        )
    return {v.name: _cells(v, column) for v, column in zip(kept.values(), columns, strict=True)}


def _cells(variable: Variable, values: np.ndarray) -> list[Cell]:
    if variable.is_string:
        return ["" if value is None or value != value else str(value) for value in values.tolist()]
    numbers = values.astype(float)
    if variable.is_discrete:
        # File loads a column of few numbers, such as a rating, as categories.
        are_numbers = all(map(_WHOLE_NUMBER.fullmatch, variable.values))
        labels = [*map(float if are_numbers else str, variable.values), ""]
        return np.array(labels, object)[np.nan_to_num(numbers, nan=-1).astype(int)].tolist()
    if variable.is_time and (variable.have_date or variable.have_time):
        moments = [_moment(variable, seconds) for seconds in numbers.tolist()]
        # Orange's readers give plain dates a time too.
        if all(m.time() == time.min and not m.tzinfo for m in moments if isinstance(m, datetime)):
            return [m.date() if isinstance(m, datetime) else m for m in moments]
        return moments
    return numbers.tolist()


def _moment(variable: TimeVariable, seconds: float) -> Cell:
    """As Orange shows it: in the column's time zone."""
    try:
        moment = (_EPOCH + timedelta(seconds=seconds)).astimezone(variable.timezone)
    except (ValueError, OverflowError):  # missing, or past the year 9999
        return seconds
    if not variable.have_time:
        return moment.date()
    if not variable.have_date:
        return moment.time()
    return moment if moment.utcoffset() else moment.replace(tzinfo=None)
