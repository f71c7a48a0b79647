import pytest

from orangecontrib.bagofwords import read_papers
from orangecontrib.bagofwords.files import office
from tests.files.documents import WORD, paragraph, write_archive, write_docx, write_odt


def read(folder, **cleaning):
    (paper,) = read_papers(folder, lambda _, cause: pytest.fail(cause), **cleaning)
    return paper


def problems_in(folder):
    problems = {}
    assert not list(read_papers(folder, lambda path, cause: problems.update({path.name: cause})))
    return problems


@pytest.mark.parametrize("namespace", [WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
def test_a_word_file_gives_each_word_that_it_shows_once(tmp_path, namespace):
    box = f"<w:txbxContent>{paragraph('boxed')}</w:txbxContent>"
    body = (
        paragraph("Owls h", "unt &amp; méw")
        + "<w:p><w:r><w:t>T</w:t><w:noBreakHyphen/><w:t>cell</w:t></w:r>"
        "<w:del><w:r><w:delText>deleted</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom></w:p>"
        f"<w:p><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent><w:r><w:t>beside</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('one')}</w:tc><w:tc>{paragraph('two')}</w:tc></w:tr></w:tbl>"
    )
    others = {"footnotes": paragraph("A note"), "header1": paragraph("Draft")}
    write_docx(tmp_path / "a.docx", body, "On Owls", namespace, **others)
    paper = read(tmp_path)
    assert paper.text == "Owls hunt & méw\nT-cell\nboxed\nbeside\none\ntwo\nA note"
    assert (paper.title, paper.pages) == ("On Owls", None)
    assert paper.removed == ((1, "header or footer", "Draft"),)
    assert read(tmp_path, drop_margins=False).text.endswith("\nDraft")


def test_an_opendocument_file_gives_its_text_without_comments_or_deletions(tmp_path):
    body = (
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>deleted</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes>"
        "<text:h>Owls</text:h><text:p>h<text:span>unt</text:span><text:s/>méw<text:line-break/>fly"
        "<office:annotation><text:p>a comment</text:p></office:annotation>"
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>A note</text:p></text:note-body></text:note></text:p>"
    )
    write_odt(tmp_path / "a.odt", body, "On Owls", "<text:p>Draft</text:p>")
    paper = read(tmp_path)
    assert (paper.title, paper.text) == ("On Owls", "Owls\nhunt méw\nfly\nA note")
    assert paper.removed == ((1, "header or footer", "Draft"),)


def test_archives_that_cannot_be_read_are_named_with_their_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MOST_XML_MEGABYTES", 1)
    monkeypatch.setattr(office, "MOST_UNPACKED_MEGABYTES", 2)
    write_docx(tmp_path / "long.docx", paragraph("owl " * 500_000))
    write_archive(tmp_path / "large.odt", {"Pictures/a.bmp": bytes(3_000_000)})
    write_archive(tmp_path / "sheet.docx", {"xl/workbook.xml": "<a/>"})
    write_docx(tmp_path / "blank.docx", "<w:p/>")
    write_odt(tmp_path / "cut.odt", "<text:p>half")
    write_odt(tmp_path / "locked.odt", "", in_manifest="<manifest:encryption-data/>")
    (tmp_path / "locked.docx").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1"))
    assert problems_in(tmp_path) == {
        "long.docx": "its text unpacks to 2 MB; the limit is 1 MB",
        "large.odt": "it unpacks to 3 MB; the limit is 2 MB",
        "sheet.docx": "it is damaged, or not a Word document",
        "blank.docx": "it has no text",
        "cut.odt": "it is damaged, or not an OpenDocument text",
        "locked.odt": "it is encrypted and needs a password",
        "locked.docx": "it is encrypted, or in Word's old format; save it as a plain .docx",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r", "utf-16"])
def test_a_web_page_gives_what_a_browser_shows(tmp_path, encoding):
    page = (
        f"<!DOCTYPE html><head><meta charset={encoding}><title>Совы\n2</title><style>p{{}}</style>"
        "<body><script>a<b</script><!-- no --><p>O<b>wl</b>s\n hunt &lt;b&gt;<br>мы&shy;ши"
        "<table><td>one<td>two</table><p hidden>no</p>" + "<div>" * 3000 + "deep"
    )
    (tmp_path / "a.HTM").write_text(page, encoding=encoding)
    paper = read(tmp_path)
    assert (paper.title, paper.text) == ("Совы 2", "Owls hunt <b>\nмыши\none\ntwo\ndeep")


@pytest.mark.parametrize(
    ("source", "title", "text"),
    [
        ("# *On* Owls\n\n- **hunt** _mice_ a_b_c", "On Owls", "On Owls\nhunt mice a_b_c"),
        ("On Owls\n=====\n> 2 * 3 * 4", "On Owls", "On Owls\n2 * 3 * 4"),
        ('---\ntitle: "Owls"\ntags: x\n---\nThey hunt', "Owls", "They hunt"),
        ("[![an owl](a.png)](b_(c).html) [x][1]\n\n[1]: c.html", "a", "an owl x"),
        ("`<b>*x*</b>` <b>y</b>\n```c\n# a[i](x)\n```", "a", "<b>*x*</b> y\n# a[i](x)"),
    ],
)
def test_markdown_loses_its_marks_and_keeps_its_words(tmp_path, source, title, text):
    (tmp_path / "a.md").write_text(source)
    assert (read(tmp_path).title, read(tmp_path).text) == (title, text)


@pytest.mark.parametrize(("content", "text"), [("12 3.5", "12 3.5"), ("https://a.org/b", "")])
def test_a_text_file_of_only_numbers_or_a_url_loads(tmp_path, content, text):
    (tmp_path / "a.txt").write_text(content)
    assert read(tmp_path).text == text
    assert read(tmp_path, drop_urls=False).text == content
