import codecs

import pypdfium2 as pdfium
import pytest

from orangecontrib.bagofwords import read_papers
from orangecontrib.bagofwords.files.plausibility import why_garbled
from scripts.typeset import body, write_pdf

ENGLISH = (
    "The barn owl hunts at night over open fields, where it listens for voles and mice. Its "
    "feathers make almost no sound, so that prey seldom notices anything before the talons close. "
    "Farmers welcome these birds and often build boxes for them under their roofs, because one "
    "family catches several thousand rodents during each summer while raising hungry chicks. "
)
RUSSIAN = "Руководство для тех, кто хочет наблюдать за совами в лесу и не мешать им. " * 4
ARABIC = "يزرع الفلاح القمح في الحقل من الصباح إلى المساء ثم يعود إلى بيته مع ابنه على الحمار " * 3
FRENCH = "L'été dernier, la chouette a chassé près de la forêt où elle était née. " * 4
CHINESE = "我们发现猫头鹰在夜间捕食田鼠，农民因此很欢迎它们在屋顶下面做窝。" * 3


def shifted(text, by):
    return "".join(chr(ord(letter) + by) if letter.isalpha() else letter for letter in text)


@pytest.mark.parametrize(
    "text",
    [
        *(ENGLISH, RUSSIAN, ARABIC, FRENCH, CHINESE, "", "Þú ert ágæt", "1.5 (2.0%) -3 " * 99),
        "Mae'r dylluan wen yn hela llygod dros gaeau agored gyda'r nos ac yn cysgu drwy'r dydd. "
        * 9,
        "for (i = 0; i < n; i++) { total += weights[i] * values[i]; }\n" * 30,
        ENGLISH * 40 + shifted(ENGLISH, 3),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_prose_tables_and_listings_are_plausible(text):
    assert why_garbled(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RUSSIAN.encode("cp1251").decode("latin-1"), "Western letters"),
        (RUSSIAN.encode("koi8-r").decode("latin-1"), "Western letters"),
        (RUSSIAN.encode().decode("latin-1"), "UTF-8"),
        (FRENCH.encode().decode("cp1252"), "UTF-8"),
        (ENGLISH.encode()[:300].decode("utf-16-le"), "rare Chinese"),
        (ARABIC[::-1], "backwards"),
        (" ".join(ENGLISH), "fall apart"),
        (ENGLISH.replace(" ", ""), "lacks the spaces"),
        (shifted(ENGLISH, -29), "no words of any language"),
        (shifted(ENGLISH, 1), "no words of any language"),
        (codecs.encode(ENGLISH, "rot13"), "no words of any language"),
        (shifted(ENGLISH, 0xF000), "do not say which letters"),
        (ENGLISH * 30 + shifted(ENGLISH, 3) * 20, "part of its text"),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_garbled_text_is_named_with_its_cause(text, cause):
    assert cause in why_garbled(text)


def test_a_paper_in_a_wrongly_encoded_font_loads_with_a_warning(tmp_path):
    write_pdf(tmp_path / "a.pdf", [body(["Ðóêîâîäñòâî ïîëüçîâàòåëÿ", "for Debian"])])
    with pytest.warns(UserWarning, match="a.pdf: its text looks garbled .“ïîëüçîâàòåëÿ”"):
        (paper,) = read_papers(tmp_path)
    assert paper.text.endswith("for Debian")


def test_a_scanned_page_is_named_and_a_blank_one_is_not(tmp_path):
    write_pdf(tmp_path / "source.bin", [body(["Owls hunt"]), [], []])
    with pdfium.PdfDocument(tmp_path / "source.bin") as document:
        image, page = pdfium.PdfImage.new(document), document[2]
        image.set_bitmap(document[0].render())
        image.set_matrix(pdfium.PdfMatrix().scale(300, 400))
        page.insert_obj(image)
        page.gen_content()
        document.save(tmp_path / "a.pdf")
    (paper,) = read_papers(tmp_path, lambda _, cause: pytest.fail(cause))
    assert paper.doubts == ("page 3 has a picture but no text; if it is a scan, it needs OCR",)
