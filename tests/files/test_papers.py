import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter

from orangecontrib.bagofwords import BagError, read_papers
from orangecontrib.bagofwords.files import papers, pdf
from orangecontrib.bagofwords.files.ligatures import restore_ligatures
from orangecontrib.bagofwords.files.mending import addresses, join_broken_words
from scripts import example_papers
from scripts.canvas import EXAMPLES
from scripts.typeset import Text, body, write_pdf

PROSE = ["Owls hunt at night", "and sleep by day", "in barns and trees", "near open fields"]


def read(folder, pages, title="", **cleaning):
    write_pdf(folder / "paper.pdf", pages, title)
    (paper,) = read_papers(folder, **cleaning)
    return paper


def prose(number, top=60):
    """A page of body text that no other page has."""
    return body([f"{line} {'xyzuvw'[number]}{'abcd'[i]}" for i, line in enumerate(PROSE)], top)


def test_the_example_papers_read_as_they_were_written():
    found = {paper.title: paper for paper in read_papers(EXAMPLES / "papers", drop_references=True)}
    raw = " ".join(p.text for p in read_papers(EXAMPLES / "papers", mend_words=False))
    assert "in\x1dammasome" in raw and "T-\ncell" in raw and len(re.findall(r"\w-\n\w", raw)) > 10
    closing = example_papers.CLOSING.split("\nReferences")[0].replace("doi:10.5555/example.12", "")
    for (subfolder, title), text in example_papers.PAPERS.items():
        paper = found[title]
        assert paper.text.split() == f"{title} {example_papers.OPENING} {text} {closing}".split()
        assert (paper.subfolder, paper.pages) == (subfolder, 3)
        assert {item.reason for item in paper.removed} == {
            *("running header", "running footer", "margin stamp", "DOI", "reference list")
        }


def test_what_is_kept_and_what_is_removed_add_up_to_the_whole():
    nothing = dict.fromkeys(("mend_words", "drop_margins", "drop_urls"), False)
    whole = next(read_papers(EXAMPLES / "papers", **nothing))
    cleaned = next(read_papers(EXAMPLES / "papers", mend_words=False, drop_references=True))
    parts = cleaned.text + "".join(item.text for item in cleaned.removed)
    assert (sorted(re.sub(r"[ \n]", "", parts)), whole.removed) == (
        sorted(re.sub(r"[ \n]", "", whole.text)),
        (),
    )


def test_headers_that_alternate_or_name_their_section_go_with_the_page_numbers(tmp_path):
    headers = ["", "12 Owls", "Hunting 13", "14 Owls", "Nesting 15"]
    pages = [[Text(h, y=30), *prose(n), Text(f"- {n + 1} -", y=380)] for n, h in enumerate(headers)]
    paper = read(tmp_path, pages)
    assert paper.text.splitlines() == [line.text for n in range(5) for line in prose(n)]
    assert [item for item in paper.removed if item.page == 3] == [
        (3, "running header", "Hunting 13"),
        (3, "page number", "- 3 -"),
    ]


@pytest.mark.parametrize(
    "tops",
    [
        ["}", "}", "}", "}", "}"],
        ["Example 1", "Example 4", "Example 5", "Example 9", "Example 20"],
        ["return x", "one thing", "return x", "another", "a third"],
    ],
)
def test_body_text_that_happens_to_repeat_stays(tmp_path, tops):
    pages = [[Text(top, y=47), *prose(number)] for number, top in enumerate(tops)]
    assert read(tmp_path, pages).removed == ()


def test_a_title_that_is_also_the_running_header_stays_on_the_first_page(tmp_path):
    first = [Text("Owls of Europe", y=50, size=14), *prose(0, top=80)]
    paper = read(tmp_path, [first, *([Text("Owls of Europe", y=30), *prose(n)] for n in (1, 2))])
    assert (paper.title, paper.text.count("Owls of Europe")) == ("Owls of Europe", 1)


def test_sideways_text_is_a_stamp_only_in_the_margin_of_an_upright_page(tmp_path):
    figure = [
        *prose(0),
        Text("axis label", 60, 250, sideways=True),
        Text("preprint", 12, 300, sideways=True),
    ]
    table = [Text(f"table row {n}", 15 + 14 * n, 300, sideways=True) for n in range(4)]
    paper = read(tmp_path, [[*figure, *prose(1, top=270)], table])
    assert paper.removed == ((1, "margin stamp", "preprint"),)
    assert "axis label" in paper.text and "table row 0" in paper.text


def test_a_word_is_joined_across_a_page_and_its_footer(tmp_path):
    ends = [["an inflamma-"], ["some forms"], ["at last"]]
    pages = [[*body(lines), Text("Example Press", y=380)] for lines in ends]
    assert read(tmp_path, pages).text == "an inflammasome forms\nat last"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ex-\nperiment there-\nfore", "experiment therefore"),
        ("T-\ncell IL-\n6 anti-\nCD3 Newey-\nWest", "T-cell IL-6 anti-CD3 Newey-West"),
        ("data-\ndriven well-\nknown", "data-driven well-known"),
        ("co-operate co-\noperate", "co-operate co-operate"),
        (
            "homoskedastic homo-\nskedastic Wissen-\nschaft",
            "homoskedastic homoskedastic Wissenschaft",
        ),
        ("pre-\nand post-war", "pre- and post-war"),
        ("soft\u00ad\nWare", "softWare"),
        ("a dash -\nhere ---\nthere", "a dash -\nhere ---\nthere"),
    ],
)
def test_hyphens_at_line_ends(text, expected):
    assert join_broken_words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in\ufb02amed e\ufb03cient", "inflamed efficient"),
        ("\x1crst di\x1berent e\x1ecient o\x1b.", "first different efficient off."),
        ("\x0crst di\x0berent in\rame cuto\x1b", "first different inflame cutoff"),
        ("821\x15856 \x0c x \x12", "821 856   x  "),
    ],
)
def test_ligatures(text, expected):
    assert restore_ligatures(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(see https://a.org/b?c=1).", [("https://a.org/b?c=1", "URL")]),
        (
            "at http://a.org/doc/\nmanuals/x.html. Next",
            [("http://a.org/doc/\nmanuals/x.html", "URL")],
        ),
        ("at http://a.org/.\nThe next line", [("http://a.org/", "URL")]),
        ("doi:\n10.1234/ab.5, 10.5555/x1", [("doi:\n10.1234/ab.5", "DOI"), ("10.5555/x1", "DOI")]),
        ("a ratio of 10.1234/5 and awww.so", []),
    ],
)
def test_addresses(text, expected):
    assert [(text[start:end], kind) for start, end, kind in addresses(text)] == expected


@given(st.text("ab -\n\u00ad1.", max_size=30))
def test_joining_loses_no_letter_or_digit(text):
    assert re.findall(r"\w", join_broken_words(text)) == re.findall(r"\w", text)


@pytest.mark.parametrize(
    "after",
    [
        ["Appendix A", "We counted in 2020."],
        [*(f"Line {n} of the methods" for n in range(8)), "2020"],
    ],
)
def test_what_follows_the_reference_list_stays(tmp_path, after):
    listed = ["5. References", "A book on owls (1999).", "A paper on barns (2004),", "pages 1-9."]
    (tmp_path / "a.txt").write_text("\n".join(["References", *PROSE * 2, *listed, *after]))
    (paper,) = read_papers(tmp_path, drop_references=True)
    assert paper.text.splitlines() == ["References", *PROSE * 2, *after]


@pytest.mark.parametrize(
    ("stated", "expected"),
    [("Owls of EUROPE", "Owls of EUROPE"), ("draft7.docx", "Owls of Europe")],
)
def test_a_stated_title_counts_only_if_the_first_page_has_it(tmp_path, stated, expected):
    page = [Text("Owls of", y=40, size=14), Text("Europe", y=56, size=14), *prose(0, top=90)]
    assert read(tmp_path, [page], stated).title == expected


def test_each_unreadable_file_is_named_with_its_cause_and_the_others_load(tmp_path, monkeypatch):
    write_pdf(tmp_path / "good.PDF", [prose(0)])
    write_pdf(tmp_path / "scan.pdf", [[], []])
    write_pdf(tmp_path / "long.pdf", [prose(0)] * 4)
    locked = PdfWriter(clone_from=tmp_path / "good.PDF")
    locked.encrypt("secret")
    locked.write(tmp_path / "locked.pdf")
    (tmp_path / "broken.pdf").write_bytes((tmp_path / "good.PDF").read_bytes()[:200])
    for name, content in (("empty.pdf", ""), ("empty.txt", "\n"), ("large.txt", "word " * 300_000)):
        (tmp_path / name).write_text(content)
    for ignored in ("._good.pdf", "notes.xlsx"):
        (tmp_path / ignored).write_text("ignored")
    as_dingbats = b"<61><7A><2761>"  # what PDFium makes of pdfTeX's bitmap fonts
    good = (tmp_path / "good.PDF").read_bytes()
    (tmp_path / "symbols.pdf").write_bytes(good.replace(b"<1B><1F><001B>", as_dingbats))
    monkeypatch.setattr(pdf, "MOST_PAGES", 3)
    monkeypatch.setitem(papers.MOST_MEGABYTES, ".txt", 1)
    problems = {}
    found = list(read_papers(tmp_path, lambda path, cause: problems.update({path.name: cause})))
    assert [(paper.title, paper.subfolder) for paper in found] == [("good", None)]
    assert problems == {
        "broken.pdf": "it is damaged, or not a PDF",
        "empty.pdf": "it is damaged, or not a PDF",
        "empty.txt": "it is empty",
        "large.txt": "it has 2 MB; the limit is 1 MB",
        "locked.pdf": "it is encrypted and needs a password",
        "long.pdf": "it has 4 pages; the limit is 3",
        "scan.pdf": "it has no text; if it is a scan, it needs OCR",
        "symbols.pdf": "its fonts do not say which letters they show; it needs OCR, as a scan does",
    }
    with pytest.warns(UserWarning) as caught:
        list(read_papers(tmp_path))
    assert len(caught) == len(problems)
    with pytest.raises(BagError, match="does not exist"):
        list(read_papers(tmp_path / "absent"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_files_as_people_save_them(tmp_path, encoding):
    text = "Le café est fermé, déjà, à cause de la grève.\nL’été dernier, c’était très différent."
    (tmp_path / "a.txt").write_text(text, encoding=encoding, newline="\r\n")
    assert next(read_papers(tmp_path)).text == text


def test_two_threads_can_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: list(read_papers(EXAMPLES / "papers")), range(4))
    assert len(first) == 12
    assert others == [first] * 3
