"""The lines of a PDF file, each with its place on the page."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress

MOST_PAGES = 5000

# PDFium is not thread-safe, not even for different files.
_PDFIUM = threading.Lock()
# PDFium puts U+FFFE where it takes a hyphen and a line end away. A lone \r is a ligature.
_LINE = re.compile("(?:[^\r\n\ufffe]+|\r(?!\n))+\ufffe?")
_WORD = re.compile("[^ ]+")


@dataclass(slots=True)
class Line:
    text: str
    page: int
    #: Points from the page's left and top edges to where the line starts.
    x: float = 0
    y: float = 0
    size: float = 0
    #: Degrees away from the way in which most of the document is written.
    angle: int = 0


@dataclass
class Page:
    lines: list[Line]
    width: float = 0
    height: float = 0


def read_pdf(path: Path, progress: Progress) -> tuple[str, list[Page]]:
    """The title that the file states, and its pages."""
    try:
        with _PDFIUM, path.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as document:
            if len(document) > MOST_PAGES:
                raise BagError(f"it has {len(document):,} pages; the limit is {MOST_PAGES:,}")
            pages = []
            for number in range(len(document)):
                progress(number / len(document))
                with closing(document[number]) as page:
                    pages.append(_read_page(page, number + 1))
            return document.get_metadata_value("Title"), _upright(pages)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = "it is encrypted and needs a password" if locked else "it is damaged, or not a PDF"
        raise BagError(cause) from error


def _read_page(page: pdfium.PdfPage, number: int) -> Page:
    left, bottom, right, top = page.get_bbox()
    textpage = page.get_textpage()
    text, handle = textpage.get_text_range(), textpage.raw
    is_aligned = len(text) == textpage.count_chars()
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()

    def index_of(position: int) -> int:
        if is_aligned:
            return position
        units = len(text[:position].encode("utf-16-le")) // 2
        return raw.FPDFText_GetCharIndexFromTextIndex(handle, units)

    def line_at(position: int) -> Line:
        index = index_of(position)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        # Rounded, since the slant of italics can arrive as a small angle.
        angle = round(math.degrees(raw.FPDFText_GetCharAngle(handle, index)) / 45) % 8 * 45
        size = box.right - box.left if angle % 180 else box.top - box.bottom
        return Line("", number, x.value - left, top - y.value, size, angle)

    def pieces(start: int, end: int) -> Iterator[Line]:
        """PDFium can run a header on into a figure's labels: cut where the text jumps."""
        line = line_at(start)
        last = max(text.rfind(" ", start, end - 1) + 1, start)
        raw.FPDFText_GetCharOrigin(handle, index_of(last), x, y)
        if abs(top - y.value - line.y) > 2 * line.size:
            for word in _WORD.finditer(text, start, end):
                at = line_at(word.start())
                jump = abs(at.x - line.x) if line.angle % 180 == 90 else abs(at.y - line.y)
                if at.angle != line.angle or (jump > 2 * line.size and not line.angle % 90):
                    line.text = text[start : word.start()].strip(" ")
                    yield line
                    line, start = at, word.start()
        line.text = text[start:end].strip(" ").replace("\ufffe", "-")
        yield line

    lines: list[Line] = []
    for found in _LINE.finditer(text):
        if content := found[0].lstrip(" "):
            lines += pieces(found.end() - len(content), found.end())
    return Page(lines, right - left, top - bottom)


def _upright(pages: list[Page]) -> list[Page]:
    """Turns the pages of a document that is stored sideways."""
    angles = Counter(line.angle for page in pages for line in page.lines if not line.angle % 90)
    for _ in range(max(angles, key=angles.__getitem__, default=0) // 90):
        for page in pages:
            for line in page.lines:
                line.x, line.y, line.angle = line.y, page.width - line.x, (line.angle - 90) % 360
            page.width, page.height = page.height, page.width
    return pages
