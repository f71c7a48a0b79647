"""The lines of a PDF file, each with its place on the page."""

import ctypes
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.files.accents import attach_accents
from orangecontrib.bagofwords.files.characters import Characters, Span
from orangecontrib.bagofwords.files.complex_scripts import ComplexScript, has_complex_script
from orangecontrib.bagofwords.files.font_codes import FontCodes
from orangecontrib.bagofwords.files.line_numbers import line_numbers
from orangecontrib.bagofwords.files.superscripts import detach_superscripts

MOST_PAGES = 5000

# PDFium is not thread-safe, not even for different files.
PDFIUM_LOCK = threading.Lock()
# PDFium puts U+FFFE where it takes a hyphen and a line end away. A lone \r is a ligature.
_LINE = re.compile("(?=[^ ])(?:[^\r\n\ufffe]+|\r(?!\n))+\ufffe?")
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
    #: Whether it holds the numbers that count the page's lines in the margin.
    is_numbering: bool = False


@dataclass
class Page:
    lines: list[Line]
    width: float = 0
    height: float = 0


def read_pdf(
    path: Path, progress: Progress, *, find_ligatures: bool = True
) -> tuple[str, list[Page]]:
    """The title that the file states, and its pages.

    With `find_ligatures`, the fonts' own codes for ligatures become Unicode's.
    """
    try:
        with (
            PDFIUM_LOCK,
            path.open("rb") as stream,
            closing(pdfium.PdfDocument(stream)) as document,
        ):
            if len(document) > MOST_PAGES:
                raise BagError(f"it has {len(document):,} pages; the limit is {MOST_PAGES:,}")
            pages, codes = [], FontCodes()
            for number in range(len(document)):
                progress(number / len(document))
                with closing(document[number]) as page:
                    pages.append(_read_page(page, number + 1, codes if find_ligatures else None))
            title = _stated_title(document)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = "it is encrypted and needs a password" if locked else "it is damaged, or not a PDF"
        raise BagError(cause) from error
    lines = [line for page in pages for line in page.lines]
    for line, text in zip(lines, codes.resolved([line.text for line in lines]), strict=True):
        line.text = text
    return title, _upright(pages)


def _stated_title(document: pdfium.PdfDocument) -> str:
    # Not get_metadata_value, which fails on a title that was cut inside a surrogate pair.
    size = raw.FPDF_GetMetaText(document, b"Title\0", None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDF_GetMetaText(document, b"Title\0", buffer, size)
    return buffer.raw[:-2].decode("utf-16-le", "ignore")


def _read_page(page: pdfium.PdfPage, number: int, codes: FontCodes | None) -> Page:
    left, bottom, right, top = page.get_bbox()
    characters = Characters(page)
    text = characters.text
    attach_accents(characters)
    detach_superscripts(characters)
    if codes:
        codes.mark(characters)

    def line_at(position: int) -> Line:
        (x, y), box = characters.origin(position), characters.box(position)
        angle = characters.angle(position)
        size = box.right - box.left if angle % 180 else box.top - box.bottom
        return Line("", number, x - left, top - y, size, angle)

    def pieces(start: int, end: int) -> Iterator[tuple[Line, Span]]:
        """PDFium can run a header on into a figure's labels: cut where the text jumps."""
        line = line_at(start)
        last = max(text.rfind(" ", start, end - 1) + 1, start)
        if abs(top - characters.origin(last)[1] - line.y) > 2 * line.size:
            for word in _WORD.finditer(text, start, end):
                at = line_at(word.start())
                jump = abs(at.x - line.x) if line.angle % 180 == 90 else abs(at.y - line.y)
                if at.angle != line.angle or (jump > 2 * line.size and not line.angle % 90):
                    yield line, (start, word.start())
                    line, start = at, word.start()
        yield line, (start, end)

    spans = [found.span() for found in _LINE.finditer(text)]
    numbers = line_numbers(characters, spans)
    if numbers:
        spans = [found.span() for found in _LINE.finditer(_blanked(text, numbers))]
    placed = [piece for span in spans for piece in pieces(*span)]
    for line, span in placed:
        line.text = characters.corrected(*span).strip(" ")
    lines = _in_reading_order(characters, placed)
    if numbers:
        # As one line at the end, so that broken words meet even if the numbers are kept.
        lines.append(line_at(numbers[0][0]))
        lines[-1].text = " ".join(text[start:end] for start, end in numbers)
        lines[-1].is_numbering = True
    return Page([line for line in lines if line.text], right - left, top - bottom)


def _blanked(text: str, spans: list[Span]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\n" * (end - start)
    return "".join(letters)


def _in_reading_order(characters: Characters, placed: list[tuple[Line, Span]]) -> list[Line]:
    """The lines, with those in scripts that PDFium garbles put together again from their glyphs."""
    if not has_complex_script(characters.text):
        return [line for line, _ in placed]
    script, lines = ComplexScript(characters), list[Line]()
    for is_turned, group in groupby(placed, lambda piece: bool(piece[0].angle)):
        its_lines, spans = zip(*group, strict=True)
        if is_turned:
            lines += its_lines
            continue
        for first, text in script.lines(spans):
            if text is not None:
                its_lines[first].text = text
            lines.append(its_lines[first])
    return lines


def _upright(pages: list[Page]) -> list[Page]:
    """Turns the pages of a document that is stored sideways."""
    angles = Counter(line.angle for page in pages for line in page.lines if not line.angle % 90)
    for _ in range(max(angles, key=angles.__getitem__, default=0) // 90):
        for page in pages:
            for line in page.lines:
                line.x, line.y, line.angle = line.y, page.width - line.x, (line.angle - 90) % 360
            page.width, page.height = page.height, page.width
    return pages
