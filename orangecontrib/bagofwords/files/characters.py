"""The characters of a PDF page, and what PDFium knows about each."""

import ctypes
import math
import re
from bisect import bisect_left
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

#: Stands where PDFium counts a character that the text does not have.
FILLER = "\uffff"
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")

#: Where something starts and ends in the text.
Span = tuple[int, int]


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Characters:
    """A position in `text` is also PDFium's index of that character.

    Each question about a character is a call into PDFium, so callers search the text first and ask
    only about what they find. They note corrections with `replace`, which moves no position.
    """

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        self._matrix = raw.FS_MATRIX()
        self.text = self._aligned_text()
        self._corrected: list[str] = []

    def replace(self, position: int, text: str) -> None:
        self._corrected = self._corrected or list(self.text)
        self._corrected[position] = text

    def corrected(self, start: int, end: int) -> str:
        text = "".join(self._corrected[start:end]) if self._corrected else self.text[start:end]
        return text.replace(FILLER, "").replace("\ufffe", "-")

    def origin(self, position: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, position, self._x, self._y)
        return self._x.value, self._y.value

    def box(self, position: int) -> Box:
        """The room that the character takes in its line, which is more than its ink."""
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._handle, position, box)
        return Box(box.left, box.right, box.bottom, box.top)

    def ink(self, position: int) -> Box:
        left, bottom, right, top = self._textpage.get_charbox(position)
        return Box(left, right, bottom, top)

    def angle(self, position: int) -> int:
        # Rounded, since the slant of italics can arrive as a small angle.
        return round(math.degrees(raw.FPDFText_GetCharAngle(self._handle, position)) / 45) % 8 * 45

    def em(self, position: int) -> float:
        """The size of the font, in points."""
        raw.FPDFText_GetMatrix(self._handle, position, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        size = abs(raw.FPDFText_GetFontSize(self._handle, position)) * scale
        # Bitmap fonts have their scale in their glyphs.
        box = self.box(position)
        return size if size > 0.3 * (box.top - box.bottom) else 1.5 * (box.top - box.bottom)

    def font(self, position: int) -> bytes:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, position, name, len(name), None)
        return name.value

    def is_guessed(self, position: int) -> bool:
        """Whether it is a space or line end that PDFium added."""
        return raw.FPDFText_IsGenerated(self._handle, position) == 1

    def drawn_by(self, position: int) -> int | None:
        """The address of the page's object that holds the character."""
        drawn = raw.FPDFText_GetTextObject(self._handle, position)
        return ctypes.addressof(drawn.contents) if drawn else None

    def at(self, x: float, y: float, tolerance: float) -> int | None:
        position = raw.FPDFText_GetCharIndexAtPos(self._handle, x, y, tolerance, tolerance)
        return position if position >= 0 else None

    def _aligned_text(self) -> str:
        # Not get_text_range, which recurses once for each control glyph at the page's start.
        count = max(raw.FPDFText_CountChars(self._handle), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        n_units = max(raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1, 0)
        text = ctypes.string_at(buffer, 2 * n_units).decode("utf-16-le", "replace")
        if len(text) < n_units:
            text = _TWO_UNITS.sub(rf"\g<0>{FILLER}", text)
        if len(text) < count:
            text = self._with_omitted(text, count)
        if len(text) != count:
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(
                chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else FILLER
                for code in codes
            )
        return text

    def _with_omitted(self, text: str, count: int) -> str:
        """PDFium leaves out some control codes, though 2 and 3 are often "fi" and "fl"."""

        def n_omitted(position: int) -> int:
            if position == len(text):
                return count - len(text)
            return raw.FPDFText_GetCharIndexFromTextIndex(self._handle, position) - position

        parts, done, found = [], 0, 0
        while found < count - len(text):
            position = bisect_left(range(len(text)), found + 1, lo=done, key=n_omitted)
            parts.append(text[done:position])
            for index in range(position + found, position + n_omitted(position)):
                code = raw.FPDFText_GetUnicode(self._handle, index)
                parts.append(chr(code) if code in (2, 3) else FILLER)
            done, found = position, n_omitted(position)
        return "".join([*parts, text[done:]])
