"""Formats for Orange's Save Data. Defining a FileFormat registers it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable
from Orange.data.io import FileFormat
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.sources import count_variables
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.files import export
from orangecontrib.bagofwords.files.export import Cell, DocumentTerms
from orangecontrib.bagofwords.tables.results import unique_names
from orangecontrib.bagofwords.tables.texts import read_column, read_titles


class _Writer:
    SUPPORT_SPARSE_DATA = True
    SUPPORT_COMPRESSED = False
    PRIORITY = 20_000  # the lowest wins, so .csv and .xlsx go on meaning Orange's own formats
    save: Callable[[Path, DocumentTerms], None]

    @classmethod
    def write_file(cls, filename: str, data: Table) -> None:
        try:
            cls.write_table(Path(filename), data)
        except (BagError, UnicodeError) as error:
            raise OSError(str(error)) from error  # the one kind of error that Save Data shows

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        cls.save(path, document_terms(table))


class WideCSV(_Writer, FileFormat):
    EXTENSIONS = (".csv",)
    DESCRIPTION = "Bag of words: wide CSV"
    save = staticmethod(export.write_wide_csv)


class LongCSV(_Writer, FileFormat):
    EXTENSIONS = (".csv",)
    DESCRIPTION = "Bag of words: long CSV"
    save = staticmethod(export.write_long_csv)


class WideExcel(_Writer, FileFormat):
    EXTENSIONS = (".xlsx",)
    DESCRIPTION = "Bag of words: Excel"
    save = staticmethod(export.write_excel)


class MatrixMarket(_Writer, FileFormat):
    EXTENSIONS = (".mtx",)
    DESCRIPTION = "Bag of words: Matrix Market"
    save = staticmethod(export.write_matrix_market)


class SVMlight(_Writer, FileFormat):
    EXTENSIONS = (".svmlight",)
    DESCRIPTION = "Bag of words: SVMlight"

    @classmethod
    def write_table(cls, path: Path, table: Table) -> None:
        if len(table.domain.class_vars) > 1:
            raise BagError("SVMlight files hold one target variable. Use Select Columns.")
        labels = table.Y if table.domain.class_var else np.zeros(len(table))
        if table.domain.has_discrete_class:
            labels = np.nan_to_num(labels + 1)  # 0 is SVMlight's mark for an unlabelled document
        export.write_svmlight(path, document_terms(table), labels)


def document_terms(table: Table) -> DocumentTerms:
    """The term columns, or all numeric features if there are none, and all else but the text."""
    domain = table.domain
    terms = [variable.name for variable in count_variables(table) if variable.is_continuous]
    if not terms or not len(table):
        raise BagError("There is nothing to save: no documents, or no columns of terms.")
    is_corpus, in_matrix = isinstance(table, Corpus), set(terms)
    columns = [i for i, variable in enumerate(domain.attributes) if variable.name in in_matrix]
    matrix = sp.csr_matrix(table.X[:, columns], dtype=float)
    matrix.eliminate_zeros()
    matrix.sort_indices()

    titles = read_titles(table).tolist()
    about = {unique_names(domain, ["Document"])[0]: titles}
    for variable in (*domain.class_vars, *domain.metas, *domain.attributes):
        if variable.name in in_matrix or (is_corpus and variable.attributes.get("title")):
            continue
        if not (is_corpus and variable in table.text_features):
            about[variable.name] = _cells(table, variable)
    return DocumentTerms(matrix, terms, about)


def _cells(table: Table, variable: Variable) -> list[Cell]:
    if variable.is_continuous and not variable.is_time:
        return table.get_column(variable).tolist()
    return list(read_column(table, variable))
