"""Writes small PDF papers with the defects of real ones, for the tests and the example."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 300, 400
#: Where old TeX fonts have their ligatures.
LIGATURES = {"ffi": "\x1e", "ffl": "\x1f", "ff": "\x1b", "fi": "\x1c", "fl": "\x1d"}

_COLUMNS, _LINES = 54, 10
_FONT = (
    b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/ToUnicode 4 0 R/Encoding"
    b"<</BaseEncoding/WinAnsiEncoding/Differences[27/f/fi/fl/fi/fl]>>>>"
)
#: Two more fonts, in which any control code is a glyph.
_OTHER_FONTS = b"".join(
    b"/%s<</Type/Font/Subtype/Type1/BaseFont/%s/ToUnicode 4 0 R/Encoding"
    b"<</BaseEncoding/WinAnsiEncoding/Differences[1%s]>>>>" % (name, name, b"/fi" * 31)
    for name in (b"Helvetica", b"Courier")
)
_CODES_AS_THEY_ARE = (
    b"/CIDInit/ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00><FF> "
    b"endcodespacerange 1 beginbfrange <%02X><1F><%04X> endbfrange endcmap end end"
)


@dataclass(frozen=True)
class Text:
    text: str
    #: Points from the left and from the top.
    x: float = 40
    y: float = 60
    size: float = 9
    sideways: bool = False
    #: "F" is Times; the others are "Helvetica" and "Courier", whose letters are 0.6 em wide.
    font: str = "F"


def write_pdf(path: Path, pages: Sequence[Sequence[Text]], title: str = "") -> None:
    def stream(content: bytes) -> bytes:
        return b"<</Length %d>>stream\n%s\nendstream" % (len(content), content)

    def string(text: str) -> bytes:
        return b"<%s>" % text.encode("cp1252").hex().encode()

    def shown(text: Text) -> bytes:
        turn = b"0 1 -1 0" if text.sideways else b"1 0 0 1"
        font = b"/%s %g Tf" % (text.font.encode(), text.size)
        return b"BT %s %s %g %g Tm %s Tj ET" % (
            font,
            turn,
            text.x,
            HEIGHT - text.y,
            string(text.text),
        )

    fonts = _OTHER_FONTS if any(text.font != "F" for page in pages for text in page) else b""
    kids = b" ".join(b"%d 0 R" % (6 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
        _FONT,
        stream(_CODES_AS_THEY_ARE % ((1, 1) if fonts else (27, 27))),
        b"<</Title%s>>" % string(title),
    ]
    for page in pages:
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %d %d]/Resources<</Font<</F 3 0 R%s>>>>"
            b"/Contents %d 0 R>>" % (WIDTH, HEIGHT, fonts, len(objects) + 2)
        )
        objects.append(stream(b"\n".join(map(shown, page))))
    content, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"trailer<</Size %d/Root 1 0 R/Info 5 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (
        size,
        len(content),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content + b"xref\n0 %d\n" % size + index + end)


def body(lines: Sequence[str], top: float = 60) -> list[Text]:
    return [Text(line, y=top + 13 * number) for number, line in enumerate(lines)]


def typeset(path: Path, title: str, text: str, journal: str) -> None:
    """With ligatures, broken words, running headers, page numbers, a footer and a stamp."""
    lines = [line for paragraph in text.strip().split("\n") for line in _broken(paragraph)]
    lines = [re.sub("|".join(LIGATURES), lambda found: LIGATURES[found[0]], line) for line in lines]
    pages = [[Text(title, y=62, size=12), *body(lines[: _LINES - 3], top=99)]]
    pages += [body(lines[start:][:_LINES]) for start in range(_LINES - 3, len(lines), _LINES)]
    for number, page in enumerate(pages, 1):
        if number > 1:
            page.insert(0, Text(f"{journal}, volume 12, page {100 + number}", y=30, size=7))
        page.append(Text(f"Example Press | https://example.org/papers | {number}", y=380, size=7))
        page.append(Text("Downloaded for personal use only", x=15, y=260, size=7, sideways=True))
    write_pdf(path, pages)


def _broken(paragraph: str) -> Iterator[str]:
    """Lines filled by breaking a word at its hyphen, or else before its second syllable."""
    line = ""
    for word in paragraph.split():
        if len(line) + len(word) > _COLUMNS:
            halves = re.fullmatch(
                r"(\w+)-(\w.*)|([a-z]{2,}?[aeiou])([^aeiouy][aeiou][a-z]{2,}\W*)", word
            )
            head, word = filter(None, halves.groups()) if halves else ("", word)
            yield f"{line}{head}-" if head else line.rstrip()
            line = ""
        line += f"{word} "
    yield line.rstrip()
