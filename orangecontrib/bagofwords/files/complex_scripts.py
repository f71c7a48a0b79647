"""Lines in Arabic, Hebrew and the Indic scripts, put together from where their glyphs are.

A browser draws such text glyph by glyph from the left, and notes the letters of each cluster as its
ActualText. PDFium reverses only some of the words, and sees spaces inside the clusters.
"""

import ctypes
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2.raw as raw

from orangecontrib.bagofwords.files.characters import Characters, Span

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_COMPLEX = re.compile(f"[{_RIGHT_TO_LEFT}\u0900-\u0dff]")
#: Runs that go from left to right in any line: Latin words with what is between them, and numbers.
_FORWARD = re.compile("L(?:[^R]*[LD])?|D(?:S?D)*")
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S"}
#: In ems: a narrower gap is not a space, and a smaller step up or down is not a new line.
_SPACE, _SAME_LINE = 0.17, 0.7


@dataclass(slots=True)
class _Cluster:
    """Letters that are drawn as one, in the order of reading."""

    text: str
    left: float
    right: float
    y: float
    em: float

    @property
    def is_mark(self) -> bool:
        return unicodedata.category(self.text[0]) == "Mn" and len(self.text) <= 2


def has_complex_script(text: str) -> bool:
    return bool(_COMPLEX.search(text))


class ComplexScript:
    def __init__(self, characters: Characters) -> None:
        self._characters = characters
        #: By the address of a cluster's first object: its letters, and how wide all its objects are.
        self._stated: dict[int | None, tuple[str, float]] = {}
        #: PDFium skips a space that is drawn by itself.
        self._spaces: list[tuple[float, float]] = []
        self._read_objects()
        kinds = [_kind(character) for character in characters.text]
        self._is_page_backward = kinds.count("R") > kinds.count("L")

    def lines(self, spans: Sequence[Span]) -> Iterator[tuple[int, str | None]]:
        """The first span of each line, and the line's text, or None if the span is right as it is."""
        first, line = 0, list[_Cluster]()
        for number, span in enumerate(spans):
            is_complex = _COMPLEX.search(self._characters.text, *span)
            clusters = self._clusters(span) if is_complex or line else []
            if line and not _goes_on(line, clusters):
                yield first, self._text(line)
                line = []
            if line:
                line += clusters
            elif is_complex and clusters:
                first, line = number, clusters
            else:
                yield number, None
        if line:
            yield first, self._text(line)

    def _read_objects(self) -> None:
        page, bounds = self._characters.page.raw, [ctypes.c_float() for _ in range(4)]
        last_mark, first, start = None, None, 0.0
        for index in range(raw.FPDFPage_CountObjects(page)):
            drawn = raw.FPDFPage_GetObject(page, index)
            if raw.FPDFPageObj_GetType(drawn) != raw.FPDF_PAGEOBJ_TEXT:
                continue
            raw.FPDFPageObj_GetBounds(drawn, *bounds)
            left, bottom, right, _ = (bound.value for bound in bounds)
            mark, text = _actual_text(drawn)
            if right - left < 0.01:
                if not text.strip():
                    self._spaces.append((left, bottom))
            elif text:
                if mark != last_mark:
                    last_mark, first, start = mark, ctypes.addressof(drawn.contents), left
                width = max(right - start, self._stated.get(first, ("", 0))[1])
                self._stated[first] = (text, width)

    def _clusters(self, span: Span) -> list[_Cluster]:
        characters, clusters = self._characters, list[_Cluster]()
        drawn = (position for position in range(*span) if not characters.is_guessed(position))
        seen, last_box = set(), None
        for position in drawn:
            box, source = characters.box(position), characters.drawn_by(position)
            text, right = characters.corrected(position, position + 1), box.right
            (left, y), stated = characters.origin(position), self._stated.get(source)
            if stated and source not in seen:
                seen.add(source)
                text, right = stated[0], max(right, left + stated[1])
            elif stated or not text:
                continue
            elif box == last_box:  # the letters of a ligature
                clusters[-1].text += text
                continue
            clusters.append(_Cluster(text, left, right, y, characters.em(position)))
            if clusters[-1].is_mark:
                clusters[-1].left, clusters[-1].right = characters.ink(position)[:2]
            last_box = box
        return clusters

    def _text(self, line: list[_Cluster]) -> str:
        kinds = [_kind(cluster.text) for cluster in line]
        n_backward, n_forward = kinds.count("R"), kinds.count("L")
        if n_backward:
            line = sorted(_with_marks(line), key=lambda cluster: cluster.left + cluster.right)
        y, em = line[0].y, max(cluster.em for cluster in line)
        spaces = [x for x, height in self._spaces if abs(height - y) < _SAME_LINE * em]
        parts, reached = [line[0].text], line[0].right
        for before, cluster in pairwise(line):
            start, end = (before.left + before.right) / 2, (cluster.left + cluster.right) / 2
            is_wide = cluster.left - reached > _SPACE * em * (2 if spaces else 1)
            if not cluster.is_mark and (is_wide or any(start < x < end for x in spaces)):
                parts.append(" ")
            parts.append(cluster.text)
            reached = max(reached, cluster.right)
        if n_backward:
            parts = _logical(parts, self._is_page_backward or n_backward > n_forward)
        text = "".join(parts)
        # Unicode's presentation forms are the shapes of letters, not other letters.
        text = _COMPLEX.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        return re.sub(" +", " ", text).strip(" ")


def _actual_text(drawn: raw.FPDF_PAGEOBJECT) -> tuple[int | None, str]:
    """The address of the mark that states the object's letters, and those."""
    size = ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        mark = raw.FPDFPageObj_GetMark(drawn, index)
        if raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", None, 0, size):
            buffer = (ctypes.c_ubyte * size.value)()
            raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, size.value, size)
            value = bytes(buffer)
            encoding = "utf-16" if value.startswith(b"\xfe\xff") else "latin-1"
            return ctypes.addressof(mark.contents), value.decode(encoding, "ignore")
    return None, ""


def _kind(text: str) -> str:
    return _KINDS.get(unicodedata.bidirectional(text[0]), " ")


def _goes_on(line: list[_Cluster], more: list[_Cluster]) -> bool:
    """PDFium also ends a line at a vowel sign that is drawn above or below it."""
    letters = [cluster for cluster in more if not cluster.is_mark]
    last = next((cluster for cluster in reversed(line) if not cluster.is_mark), line[-1])
    return abs(letters[0].y - last.y) < _SAME_LINE * last.em if letters else bool(more)


def _with_marks(line: list[_Cluster]) -> list[_Cluster]:
    """Gives each vowel sign that is drawn by itself to the letter that it stands on."""
    letters = [cluster for cluster in line if not cluster.is_mark and cluster.text.strip()]
    if not letters:
        return line
    marks = [cluster for cluster in line if cluster.is_mark]
    rest = [cluster for cluster in line if not cluster.is_mark]
    for mark in marks:
        x = (mark.left + mark.right) / 2
        min(letters, key=lambda letter: max(letter.left - x, x - letter.right)).text += mark.text
    return rest


def _logical(parts: list[str], is_backward: bool) -> list[str]:
    """From the order on the page to that of reading, for one level of Unicode's algorithm."""
    kinds = "".join(map(_kind, parts))
    stretches = [(0, len(parts))]
    if not is_backward:
        stretches = [found.span() for found in re.finditer("R(?:[^L]*R)?", kinds)]
    parts = parts.copy()
    for start, end in stretches:
        for found in _FORWARD.finditer(kinds, start, end):
            parts[found.start() : found.end()] = parts[found.start() : found.end()][::-1]
        parts[start:end] = parts[start:end][::-1]
    return parts
