"""What comes out of a PDF's pages. The expected text is the one that was typeset."""

import json
import re
import shutil
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.papers import compare
from orangecontrib.bagofwords import read_papers
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.files.pdf import read_pdf
from scripts.typeset import Text, body, write_pdf

CASES = Path(__file__).parents[1] / "cases" / "papers"
WORDS = json.loads((CASES / "expected.json").read_text("utf-8"))["files"]
PRINTED = json.loads((CASES / "browser.json").read_text("utf-8"))["texts"]
MANUSCRIPT = [
    "In the spring of that year we measured the temper-",
    "ature of 3 ponds at dawn, at noon and at dusk, and",
    "we counted all the frogs and toads that were sitting",
    "on the bank or in the shallow water near the reeds.",
]


@pytest.fixture(scope="module")
def cases():
    return {paper.path.name: paper for paper in read_papers(CASES, lambda *_: None)}


@pytest.fixture
def read(tmp_path):
    def paper_with(*pages, **cleaning):
        write_pdf(tmp_path / "paper.pdf", pages)
        return next(read_papers(tmp_path, lambda *_: None, **cleaning))

    return paper_with


def typed(text, column=0, rise=0, size=10):
    """In Courier of 10 points, a column is 6 points wide."""
    return Text(text, 40 + 6 * column, 200 - rise, size, font="Courier")


@pytest.mark.parametrize("name", WORDS)
def test_each_case_gives_its_words(cases, name):
    assert set(WORDS[name]) <= set(re.split(r"[\s,.]+", cases[name].text))


def test_a_cut_title_and_leading_control_glyphs_are_read(cases):
    assert read_pdf(CASES / "cut-title.pdf", no_progress)[0] == "Owl "
    assert cases["control-glyphs.pdf"].text.split() == ["Owls", "hunt"]


@pytest.mark.parametrize("name", PRINTED)
def test_text_printed_from_a_browser_reads_as_it_was_written(cases, name):
    written = unicodedata.normalize("NFC", " ".join(PRINTED[name]["paragraphs"]))
    assert cases[f"browser-{name}.pdf"].text.split() == written.split()


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ([typed("Universit"), typed("¨", 9), typed("at", 9)], "Universität"),
        ([typed("garc"), typed("¸", 3), typed("on", 4)], "garçon"),
        ([typed("tr"), typed("`", 2), typed("es bien", 2)], "très bien"),
        ([typed("an der"), typed("¨", 7.1, rise=2.5), typed("Ubung teil", 7)], "an der Übung teil"),
        ([typed("ecole de la ville"), typed("´", 0.1)], "école de la ville"),
        ([typed("it´s `a` x^n ~user")], "it´s `a` x^n ~user"),
    ],
)
def test_an_accent_joins_only_a_letter_that_it_stands_on(read, drawn, expected):
    assert read(drawn).text == expected


@pytest.mark.parametrize(
    ("word", "number", "rise", "expected"),
    [
        ("memory", "12", 4, "memory 12"),
        ("memory", "3,4", 4, "memory 3,4"),
        ("memory.", "5-7", 4, "memory. 5-7"),
        ("CD4", "12", 4, "CD4 12"),
        ("CO", "2", -2, "CO2"),
        ("m", "2", 4, "m2"),
        ("km", "2", 4, "km2"),
        ("Ca", "2+", 4, "Ca2+"),
        ("BRCA", "1", 0, "BRCA1"),
    ],
)
def test_citations_leave_their_word_but_powers_and_subscripts_stay(
    read, word, number, rise, expected
):
    drawn = [typed(f"of {word}"), typed(number, 3 + len(word), rise, size=7)]
    assert " ".join(read(drawn).text.split()) == f"of {expected}"


def test_the_mark_of_an_affiliation_leaves_its_word(read):
    drawn = [typed("1", 0, rise=4, size=7), typed("Department of Owls", 0.7)]
    assert read(drawn).text.split() == ["1", "Department", "of", "Owls"]


@pytest.mark.parametrize("x", [15, 250], ids=["left", "right"])
@pytest.mark.parametrize("is_block", [False, True], ids=["with each line", "as a block"])
@pytest.mark.parametrize("step", [1, 5])
def test_line_numbers_are_listed_as_removed(read, x, is_block, step):
    lines = body(MANUSCRIPT * 4)
    numbers = [Text(str(n), x, line.y, 7) for n, line in enumerate(lines, 1) if n % step == 0]
    drawn = numbers + lines if is_block else sorted(numbers + lines, key=lambda t: (t.y, t.x))
    paper = read(drawn)
    sentence = " ".join(MANUSCRIPT).replace("temper- ature", "temperature")
    assert paper.text.split() == sentence.split() * 4
    assert paper.removed == ((1, "line numbers", " ".join(number.text for number in numbers)),)
    assert read(drawn, drop_margins=False).text == f"{paper.text}\n{paper.removed[0].text}"


def test_a_second_column_loses_its_line_numbers_too(read):
    drawn = []
    for n in range(1, 21):
        x, y = (15, 60 + 13 * n) if n <= 10 else (155, 13 * n - 70)
        drawn += [Text(str(n), x, y, 6), Text("owls hunt for mice at night", x + 18, y)]
    assert read(drawn).text.split("\n") == ["owls hunt for mice at night"] * 20


def test_the_page_numbers_of_a_table_of_contents_stay(read):
    titles = body(MANUSCRIPT[1:] * 3)
    numbers = [Text(n, 250, line.y) for n, line in zip("112344569", titles, strict=True)]
    assert not read(sorted(titles + numbers, key=lambda t: (t.y, t.x))).removed


def test_the_numbers_of_a_list_or_a_table_stay(read):
    items = ["1 barn owl", "2 snowy owl", "3 little owl", "4 eagle owl"]
    assert read(body(items)).text.split("\n") == items
    rows = [Text(str(n), y=60 + 13 * n) for n in range(1, 5)]
    rows += [replace(row, text="owl", x=90) for row in rows]
    assert not read([Text("Rank and name"), *sorted(rows, key=lambda t: t.y)]).removed


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("wir \x1bnden sie häu\x1bg", "wir finden sie häufig"),
        ("wir \x1cnden es o\x1ben, P\x1danze", "wir finden es offen, Pflanze"),
        ("the \x1frst \x1eower is \x1fne", "the first flower is fine"),
        ("we \x02nd a \x03ower, de\x02ned", "we find a flower, defined"),
        ("wir \x1bnden Zwi\x1cakel", "wir finden Zwi\ufffdakel"),
        ("say \x10at\x11 or \x10owl\x11", "say at or owl"),
    ],
)
def test_a_code_is_the_ligature_that_its_words_show(read, drawn, expected):
    assert read([typed(drawn)]).text.split() == expected.split()


def test_each_font_has_its_own_codes(read):
    drawn = [Text("a di\x1berent e\x1bect"), Text("the \x1brst \x1bgure", y=80, font="Helvetica")]
    assert read(drawn).text == "a different effect\nthe first figure"


def test_a_symbol_from_another_font_is_no_ligature(read):
    drawn = [typed("slope "), replace(typed("\x0c", 6), font="Helvetica"), typed("x", 6.8)]
    assert read(drawn).text.split() == ["slope", "x"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_the_benchmark_counts_what_is_neither_read_nor_listed():
    n_words, strictly, leniently = compare(CASES / "plain.pdf", "Owls hu nt", removed="night")
    assert (n_words, set(strictly), set(leniently)) == (4, {"hunt", "mice", "at"}, {"mice", "at"})
