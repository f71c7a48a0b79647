import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.files.codebooks import read_codebook, write_codebook

BOOK = {"Qualité": ["très bon", "deliver*"], "Cards": ["card", "-virtual card"]}
LONG = "Category,Words\nQualité,très bon\nQualité,deliver*\nCards,card\nCards,-virtual card\n"
WIDE = "Qualité,Cards\ntrès bon,card\ndeliver*,-virtual card\n"


def read(folder, text, name="book.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return read_codebook(folder / name)


@pytest.mark.parametrize(
    "text",
    [
        *(
            change(text)
            for text in (LONG, WIDE)
            for change in (
                str,
                lambda text: text.replace(",", ";").replace("\n", "\r\n"),
                lambda text: text.replace(",", "\t"),
                lambda text: text.replace(",", " , ").replace("\n", ",,\n\n"),
                lambda text: "sep=;\n" + text.replace(",", ";"),
                lambda text: "Our codebook\n\n" + text,
                lambda text: f"```csv\n{text}```\n",
                lambda text: text.replace(",-", ",'-"),
            )
        ),
        LONG.replace("Category,Words", "KATEGORIE,Stichwörter"),
        LONG.replace("Category,Words\n", ""),
        LONG.replace("Qualité,deliver", ",deliver").replace("Cards,-", ",-"),
        LONG.replace("Qualité,deliver", "QUALITE\u0301.,deliver").replace(
            "Cards,-", "Ｃａｒｄｓ,-"
        ),
        LONG.replace("Cards,card", "Category,Words\nCards,card"),
        "Note,Word,Code\nx,très bon,Qualité\n,deliver*,Qualité\n,card,Cards\n,-virtual card,Cards",
        "Category,Word 1,Word 2\nQualité,très bon,deliver*\nCards,card,-virtual card",
        "Category,Words\nQualité,très bon,deliver*\nCards,card,-virtual card",
        "DicTerm,Qualité,Cards\ntrès bon,X,\ndeliver*,X,\ncard,,X\n-virtual card,,X",
    ],
)
def test_a_csv_file_is_read_however_it_was_typed(tmp_path, text):
    book = read(tmp_path, text)
    assert (book.categories, book.problems) == (BOOK, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_of_windows_are_read(tmp_path, encoding):
    assert read(tmp_path, LONG, encoding=encoding).categories == BOOK


def test_commas_among_the_words_do_not_part_columns(tmp_path):
    expected = {"Price": ["cheap, dear, cost*"], "Time": ["late, slow"]}
    rows = "Price;cheap, dear, cost*\nTime;late, slow"
    for text in (f"Category;Words\n{rows}", rows):
        assert read(tmp_path, text).categories == expected


def test_lines_that_cannot_be_read_are_named(tmp_path):
    book = read(tmp_path, 'Category,Words\n,stray\n\nA,#NAME?\nA,"so" good\nA,fine')
    assert book.categories == {"A": ["fine"]}
    assert [problem[:16] for problem in book.problems] == [
        "Line 2 (“stray”)",
        "Line 4 (“#NAME?”",
        'Line 5 (“A,"so" ',
    ]


def test_a_guess_about_the_first_row_is_told(tmp_path):
    assert "“battery”" in read(tmp_path, "battery\ncharger").problems[0]
    book = read(tmp_path, LONG.replace("Category,Words", "Aihe,Sanat"))
    assert (book.categories, len(book.problems)) == (BOOK, 1)


def test_a_liwc_dictionary_is_read_and_its_odd_lines_are_named(tmp_path):
    lines = [
        *("%", "01\tGood", "\t2 Time (Clock)", "oops", "3\tUnused", "%", ""),
        *("nice*\t1", "on time\t01\t\t02", "catch 22\t2", "soon 2"),
        *("like\t(2 1)1/2", "late\t2\t9", "lonely"),
    ]
    book = read(tmp_path, "\r\n".join(lines), "own.dic")
    assert book.categories == {
        "Good": ["nice*", "on time"],
        "Time (Clock)": ["on time", "catch 22", "soon", "late"],
        "Unused": [],
    }
    assert [problem.split()[1] for problem in book.problems] == ["4", "12", "13", "14"]


def test_excels_formulas_numbers_and_other_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        workbook.add_worksheet("About").write(0, 0, "Read me")
        sheet = workbook.add_worksheet("Codes")
        sheet.write_row(2, 1, ["Category", "Words"])
        sheet.merge_range(3, 1, 5, 1, "Cards")
        sheet.write_formula(3, 2, "=-virtual card", value="#NAME?")
        sheet.write_formula(4, 2, '=LOWER("CARD")', value="card")
        sheet.write_number(5, 2, 404)
    book = read_codebook(tmp_path / "book.xlsx")
    assert book.categories == {"Cards": ["-virtual card", "card", "404"]}
    assert book.problems == ["Only the sheet “Codes” was read, and not “About”."]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Category,Words\n", "no entries"),
        ("a.csv", "", "no entries"),
        ("a.csv", "Category,This,That\na,b,c", "heading “Words”"),
        ("a.csv", 'Category,Words\nA,"open\nA,b\nA,c', "line 2 opens a quotation mark"),
        ("a.csv", "a\0b", "not text"),
        ("a.csv", "\n".join(["Code,Words", *(f"c{n},a" for n in range(1001))]), "1,000 categories"),
        ("a.dic", "2\ncat/S\ndog/S", "two lines with %"),
        ("a.xlsx", LONG, "no Excel file"),
        ("a.xls", LONG, "no Excel file"),
    ],
    ids=lambda value: value[:12].replace("\0", ""),
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name, text, cause):
    with pytest.raises(BagError, match=f"{name} was not opened: .*{cause}"):
        read(tmp_path, text, name)


cells = st.text('ab é猫*"=+-@# ', min_size=1, max_size=6).filter(
    lambda text: text == " ".join(text.split()) and not text.startswith("=-")
)


@pytest.mark.parametrize("name", ["book.csv", "book.xlsx"])
@settings(max_examples=30)
@given(categories=st.dictionaries(cells, st.lists(cells, max_size=3), max_size=3))
def test_what_is_saved_is_read_back(tmp_path, name, categories):
    categories = {**categories, "# 1": ["-x"], "Words": ["Category"]}
    write_codebook(tmp_path / name, categories)
    assert read_codebook(tmp_path / name).categories == categories


def test_an_exclusion_is_saved_as_text_and_not_as_a_formula(tmp_path):
    write_codebook(tmp_path / "book.xlsx", BOOK)
    cell = openpyxl.load_workbook(tmp_path / "book.xlsx").active["B5"]
    assert (cell.value, cell.data_type) == ("-virtual card", "s")
    with pytest.raises(BagError, match="was not saved"):
        write_codebook(tmp_path / "absent" / "book.csv", BOOK)
