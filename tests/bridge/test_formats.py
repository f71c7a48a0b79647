"""Each format is read back by another library than the one that wrote it."""

import csv
import os
from datetime import datetime, time

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.sparse as sp
from gensim.corpora import MmCorpus, SvmLightCorpus
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
)
from Orange.data.io import CSVReader, ExcelReader, FileFormat
from Orange.widgets.data.owsave import OWSave
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge import formats
from orangecontrib.bagofwords.files import excel, export
from tests.corpora import bag, make_corpus, names
from tests.support import dense

ALL = [formats.WideCSV, formats.LongCSV, formats.WideExcel, formats.MatrixMarket, formats.SVMlight]
DOCUMENTS = [(formats.DocumentsCSV, pd.read_csv), (formats.DocumentsExcel, pd.read_excel)]
TITLES = ['One, "quoted"\nline', "Čaj", "Empty"]


def titled(titles, tokens, **options):
    title, text = StringVariable("Title"), StringVariable("Text")
    title.attributes["title"] = text.attributes["include"] = True
    n = len(titles)
    corpus = Corpus.from_numpy(
        Domain([ContinuousVariable("Year")], DiscreteVariable("Kind", "xy"), [title, text]),
        np.array([[1999.5], [np.nan], [0]])[:n],
        np.array([1, 0, np.nan])[:n],
        np.array([titles, ["text"] * n], object).T,
    )
    corpus.store_tokens(tokens)
    return bag(corpus, **options)


@pytest.fixture(params=[False, True], ids=["sparse", "dense"])
def data(request):
    tokens = [["a", "a", "čaj"], ["a", "1,000"], []]
    return titled(TITLES, tokens, df="smooth_idf", norm="l2", dense=request.param)


def saved(writer, data, folder):
    path = folder / f"bag{writer.EXTENSIONS[0]}"
    writer.write(str(path), data)
    return path


@pytest.mark.parametrize(
    ("writer", "read"), [(formats.WideCSV, pd.read_csv), (formats.WideExcel, pd.read_excel)]
)
def test_wide_files_hold_titles_classes_other_columns_and_terms(writer, read, data, tmp_path):
    frame = read(saved(writer, data, tmp_path))
    assert list(frame) == ["Document", "Kind", "Year", "1,000", "a", "čaj"]
    assert frame["Document"].tolist() == TITLES
    assert frame["Kind"].fillna("").tolist() == ["y", "x", ""]
    assert_allclose(frame.iloc[:, 2:].to_numpy(), dense(data.X), rtol=1e-14)


def test_long_csv_has_a_line_for_each_value(tmp_path):
    data = titled(TITLES, [["a", "a", "čaj"], ["a"], []])
    frame = pd.read_csv(saved(formats.LongCSV, data, tmp_path))
    assert list(frame) == ["document", "term", "value"]
    assert frame.values.tolist() == [[TITLES[0], "a", 2], [TITLES[0], "čaj", 1], ["Čaj", "a", 1]]


@pytest.mark.parametrize(
    ("writer", "read"), [(formats.MatrixMarket, MmCorpus), (formats.SVMlight, SvmLightCorpus)]
)
def test_matrix_files_come_with_their_terms_and_documents(writer, read, data, tmp_path):
    path = saved(writer, data, tmp_path)
    matrix = [[dict(row).get(column, 0) for column in range(3)] for row in read(str(path))]
    assert_allclose(matrix, dense(data.X)[:, 1:], rtol=1e-14)
    with open(f"{path}.terms.txt", encoding="utf-8") as stream:
        assert stream.read().splitlines() == names(data)[1:]
    assert pd.read_csv(f"{path}.documents.csv")["Document"].tolist() == TITLES
    assert len(list(tmp_path.iterdir())) == 3


def test_a_symmetric_matrix_is_written_in_full(tmp_path):
    path = saved(formats.MatrixMarket, bag(make_corpus(["a b", "a b"])), tmp_path)
    assert list(MmCorpus(str(path))) == [[(0, 1), (1, 1)]] * 2


def test_svmlight_numbers_the_classes_from_one(data, tmp_path):
    lines = saved(formats.SVMlight, data, tmp_path).read_text().splitlines()
    assert [line.split()[0] for line in lines] == ["2", "1", "0"]


def test_what_starts_like_a_formula_stays_text(tmp_path):
    data = titled(["=SUM(A1)"], [["=1+1", "@x", "{=A1}", "http://a.org"]])
    sheet = openpyxl.load_workbook(saved(formats.WideExcel, data, tmp_path)).active
    cells = [sheet["A2"], *sheet[1][3:]]
    assert [cell.value for cell in cells] == ["=SUM(A1)", "=1+1", "@x", "http://a.org", "{=A1}"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    wide = pd.read_csv(saved(formats.WideCSV, data, tmp_path))
    assert [wide["Document"][0], *list(wide)[3:5]] == ["'=SUM(A1)", "'=1+1", "'@x"]
    long = pd.read_csv(saved(formats.LongCSV, data, tmp_path))
    assert long.values[0].tolist() == ["'=SUM(A1)", "'=1+1", 1]


@given(title=st.text('a ,"\r\n;é', min_size=1), term=st.text('b ,"\r\n;é', min_size=1))
def test_any_title_and_term_survive_a_wide_csv(title, term, tmp_path_factory):
    title, term = f"t{title}", f"t{term}"
    path = saved(formats.WideCSV, titled([title], [[term]]), tmp_path_factory.mktemp("csv"))
    with path.open(encoding="utf-8-sig", newline="") as stream:
        assert list(csv.reader(stream)) == [
            ["Document", "Kind", "Year", term],
            [title, "y", "1999.5", "1"],
        ]


@pytest.mark.parametrize(
    ("writer", "tokens", "message"),
    [
        (formats.WideExcel, map(str, range(16_382)), "16,384 columns, and this needs 16,385"),
        (formats.WideExcel, ["x" * 40_000], "longer than an Excel cell"),
        (formats.LongCSV, [], "nothing to save"),
    ],
)
def test_a_refusal_names_the_limit_and_leaves_the_old_file(writer, tokens, message, tmp_path):
    path = saved(writer, bag(make_corpus()), tmp_path)
    before, tokens = path.read_bytes(), list(tokens)
    data = titled(["T"], [tokens]) if tokens else bag(make_corpus([""]))
    with pytest.raises(OSError, match=message):
        saved(writer, data, tmp_path)
    assert path.read_bytes() == before


def test_too_many_cells_are_refused(tmp_path):
    data = bag(make_corpus([f"w{number}" for number in range(16_000)]))
    for writer in (formats.WideCSV, formats.WideExcel):
        with pytest.raises(OSError, match=r"16,000 × 16,000 cells .* Prune"):
            saved(writer, data, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("writer", ALL)
def test_a_save_that_fails_halfway_leaves_the_old_files_whole(writer, data, tmp_path, monkeypatch):
    saved(writer, bag(make_corpus()), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    rows = export.DocumentTerms.rows

    def fill_the_disk(self):
        yield next(rows(self))
        raise OSError("No space left on device")

    monkeypatch.setattr(export.DocumentTerms, "rows", fill_the_disk)
    with pytest.raises(OSError, match="No space left"):
        saved(writer, data, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_saving_over_a_private_file_keeps_it_private(data, tmp_path):
    path = saved(formats.WideCSV, data, tmp_path)
    path.chmod(0o600)
    mode = path.stat().st_mode
    assert saved(formats.WideCSV, data, tmp_path).stat().st_mode == mode


def test_oranges_own_formats_keep_their_extensions():
    type(FileFormat)._ext_to_attr_if_attr2.cache_clear()
    assert (FileFormat.writers[".csv"], FileFormat.writers[".xlsx"]) == (CSVReader, ExcelReader)
    assert not set(ALL) & set(FileFormat.readers.values())


def test_a_table_without_terms_is_saved_by_its_numeric_features(tmp_path):
    iris = Table("iris")
    assert_array_equal(pd.read_csv(saved(formats.WideCSV, iris, tmp_path)).iloc[:, 2:], iris.X)


def test_a_file_is_not_written_in_an_owner_only_folder(tmp_path, monkeypatch):
    # On Windows that mode is a list of permissions, which a file keeps when it is moved out.
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(
        os, "mkdir", lambda path, mode=0o777: (modes.append(mode), mkdir(path, mode))
    )
    formats.WideCSV.write_file(str(tmp_path / "bag.csv"), bag(make_corpus()))
    assert (modes, os.listdir(tmp_path)) == ([0o777], ["bag.csv"])


def test_the_file_types_keep_the_names_that_workflows_store():
    filters = OWSave.get_filters()
    kinds = ["wide CSV (*.csv)", "long CSV (*.csv)", "Excel (*.xlsx)", "Matrix Market (*.mtx)"]
    assert [filters[f"Bag of words: {k}"] for k in (*kinds, "SVMlight (*.svmlight)")] == ALL
    assert filters["Documents: Excel (*.xlsx)"] is formats.DocumentsExcel
    assert filters["Documents: CSV (*.csv)"] is formats.DocumentsCSV


def table_of(*columns):
    """Each column is a variable with its values, and becomes a meta."""
    variables, values = zip(*columns, strict=True)
    metas = np.array(values, object).T.copy()
    return Table.from_numpy(Domain([], metas=variables), np.empty((len(metas), 0)), metas=metas)


def excel_rows(table, folder, writer=formats.DocumentsExcel):
    return list(openpyxl.load_workbook(saved(writer, table, folder)).active.values)


@pytest.mark.parametrize("kind", [Corpus, Table])
@pytest.mark.parametrize(("writer", "read"), DOCUMENTS)
def test_documents_are_saved_with_all_but_their_terms(writer, read, kind, data, tmp_path):
    guess = DiscreteVariable("Guess", ["no", "yes"])
    domain = Domain(data.domain.attributes, data.domain.class_vars, [*data.domain.metas, guess])
    metas = np.c_[data.metas, [1, 0, np.nan]]
    frame = read(saved(writer, kind.from_numpy(domain, data.X, data.Y, metas), tmp_path))
    assert list(frame) == ["Year", "Title", "Text", "Kind", "Guess"]
    assert frame.astype(object).where(frame.notna(), None).values.tolist() == [
        [1999.5, TITLES[0], "text", "y", "yes"],
        [None, TITLES[1], "text", "x", "no"],
        [0, TITLES[2], "text", None, None],
    ]


@pytest.mark.parametrize(("writer", "read"), DOCUMENTS)
def test_the_number_of_terms_does_not_limit_the_documents(writer, read, tmp_path):
    texts = [f"w{number} x{number}" for number in range(10_000)]
    assert read(saved(writer, bag(make_corpus(texts)), tmp_path))["Text"].tolist() == texts


def test_dates_are_dates(tmp_path):
    written = {
        "Day": ["2024-02-29", "1850-01-02", "?"],
        "Moment": ["1969-12-31 23:59:58", "2024-03-01 00:00:00", "?"],
        "Zoned": ["2024-03-01 00:30:00+02:00", "?", "?"],
        "Hour": ["13:45:00", "?", "?"],
    }
    variables = [TimeVariable(name) for name in written]
    table = table_of(*((v, [*map(v.parse, written[v.name])]) for v in variables))
    first = datetime(2024, 2, 29), datetime(1969, 12, 31, 23, 59, 58), datetime(2024, 3, 1, 0, 30)
    assert excel_rows(table, tmp_path)[1:] == [
        (*first, time(13, 45)),
        ("1850-01-02", datetime(2024, 3, 1), None, None),
    ]
    frame = pd.read_csv(saved(formats.DocumentsCSV, table, tmp_path)).fillna("?")
    assert frame.to_dict("list") == written


def test_ids_keep_their_digits_and_ratings_are_numbers(tmp_path):
    table = table_of(
        (ContinuousVariable("Id"), [123456789012, 1234567890123456, np.inf]),
        (DiscreteVariable("Rating", ["-1", "5"]), [0, 1, np.nan]),
        (DiscreteVariable("Code", ["007", "8"]), [0, 1, 1]),
    )
    sheet = openpyxl.load_workbook(saved(formats.DocumentsExcel, table, tmp_path)).active
    rows = [(123456789012, -1, "007"), ("1234567890123456", 5, "8"), ("inf", None, "8")]
    assert (list(sheet.values)[1:], sheet["A2"].number_format) == (rows, "0")


def test_a_documents_text_is_never_a_formula_a_link_or_markup(tmp_path):
    texts = ["=1+1", "{=A1}", "http://a.org", "-good", "<r>a & b</r>", "<r><t>x</t></r>", "12"]
    table = table_of((StringVariable("=Text"), texts))
    sheet = openpyxl.load_workbook(saved(formats.DocumentsExcel, table, tmp_path)).active
    assert [cell.value for cell in sheet["A"]] == ["=Text", *texts]
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    frame = pd.read_csv(saved(formats.DocumentsCSV, table, tmp_path))
    assert frame["'=Text"].tolist()[:4] == ["'=1+1", "{=A1}", "http://a.org", "'-good"]


@pytest.mark.parametrize("writer", [formats.DocumentsExcel, formats.WideExcelWithText])
def test_a_text_too_long_for_a_cell_goes_on_in_the_next_columns(writer, tmp_path):
    texts = ["word " * 14_000, "😀" * 20_000, "a " * 16_383 + "a", "short"]
    headings, *rows = excel_rows(bag(make_corpus(texts)), tmp_path, writer)
    first = headings.index("Text")
    assert headings[first : first + 3] == ("Text", "Text (part 2)", "Text (part 3)")
    parts = [list(filter(None, row[first : first + 3])) for row in rows]
    assert (list(map("".join, parts)), list(map(len, parts))) == (texts, [3, 2, 1, 1])
    assert max(len(part.encode("utf-16-le")) for row in parts for part in row) == 2 * 32_767


def test_documents_that_cannot_be_written_are_refused(data, tmp_path, monkeypatch):
    with pytest.raises(OSError, match="only terms"):
        saved(formats.DocumentsCSV, data.transform(Domain(data.domain.attributes[1:])), tmp_path)
    unmarked = Table.from_numpy(None, sp.eye(10_000, format="csr"))
    with pytest.raises(OSError, match="10,000 sparse columns"):
        saved(formats.DocumentsCSV, unmarked, tmp_path)
    monkeypatch.setattr(excel, "MOST_ROWS", 3)
    with pytest.raises(OSError, match=r"3 rows, and this needs 4\. Save as CSV"):
        saved(formats.DocumentsExcel, data, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("writer", "read", "suffix"),
    [
        (formats.WideCSVWithText, pd.read_csv, ""),
        (formats.WideExcelWithText, pd.read_excel, ""),
        (formats.LongCSVWithText, pd.read_csv, ".documents.csv"),
        (formats.MatrixMarketWithText, pd.read_csv, ".documents.csv"),
        (formats.SVMlightWithText, pd.read_csv, ".documents.csv"),
    ],
)
def test_each_matrix_format_can_carry_the_text(writer, read, suffix, data, tmp_path):
    frame = read(f"{saved(writer, data, tmp_path)}{suffix}")
    assert list(frame)[:4] == ["Document", "Kind", "Text", "Year"]
    assert frame[["Document", "Text"]].values.tolist() == [[title, "text"] for title in TITLES]


def test_repeated_rows_are_told_apart(tmp_path):
    data = titled(["A", "A (2)"], [["a"], ["b"]])[[0, 0, 1, 0]]
    path = saved(formats.LongCSVWithText, data, tmp_path)
    expected = ["A", "A (3)", "A (2)", "A (4)"]
    assert pd.read_csv(path)["document"].tolist() == expected
    assert pd.read_csv(f"{path}.documents.csv")["Document"].tolist() == expected
    assert pd.read_csv(saved(formats.WideCSV, data, tmp_path))["Document"].tolist() == expected
