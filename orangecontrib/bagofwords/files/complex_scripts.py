"""Lines in Arabic, Hebrew and the Indic scripts, put together from where their glyphs are.

A browser draws such text glyph by glyph from the left, and notes the letters of each cluster as its
ActualText. PDFium reverses only some of the words, and sees spaces inside the clusters.
"""

import ctypes
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import pypdfium2.raw as raw

from orangecontrib.bagofwords.files.characters import Characters, Span

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_COMPLEX = re.compile(f"[{_RIGHT_TO_LEFT}\u0900-\u0dff]")
#: Runs that go from left to right in any line: Latin words with what is between them, and numbers.
_FORWARD = re.compile("L(?:[^R]*[LD])?|D(?:S?D)*")
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S"}
#: Lam with alef, and "Allah". PDFium spells these out correctly if they have a code of their own.
_SPELLED_OUT = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627?\u0644\u0644\u0647")
_REVERSED = re.compile("[\u0622\u0623\u0625\u0627\u0647](?=\u0644)")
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
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_mark(self) -> bool:
        return unicodedata.category(self.text[0]) == "Mn" and len(self.text) <= 2


def has_complex_script(text: str) -> bool:
    return bool(_COMPLEX.search(text))


class ComplexScript:
    def __init__(self, characters: Characters) -> None:
        self._characters = characters
        #: By the address of a cluster's first object: its letters, and its right end.
        self._stated: dict[int | None, tuple[str, float]] = {}
        #: PDFium skips a space, or Persian's half space, that is drawn by itself.
        self._blanks: list[tuple[float, float, str]] = []
        self._read_objects()
        #: The fonts whose ligatures arrive backwards, as those two show.
        self._reversed = {
            characters.font(found.start())
            for found in _REVERSED.finditer(characters.text)
            if characters.box(found.start()) == characters.box(found.end())
        }
        kinds = [_kind(character) for character in characters.text]
        self._is_page_backward = kinds.count("R") > kinds.count("L")

    def lines(self, spans: Sequence[Span]) -> Iterator[tuple[int, str | None]]:
        """The first span of each line, with the line's text, or None if the span needs none."""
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
        last_mark, first = None, None
        for index in range(raw.FPDFPage_CountObjects(page)):
            drawn = raw.FPDFPage_GetObject(page, index)
            if raw.FPDFPageObj_GetType(drawn) != raw.FPDF_PAGEOBJ_TEXT:
                continue
            raw.FPDFPageObj_GetBounds(drawn, *bounds)
            left, bottom, right, _ = (bound.value for bound in bounds)
            mark, text = _actual_text(drawn)
            if right - left < 0.01:
                if text in ("", " ", "\u200c"):
                    self._blanks.append((left, bottom, text or " "))
            elif text:
                if mark != last_mark:
                    last_mark, first = mark, ctypes.addressof(drawn.contents)
                self._stated[first] = (text, max(right, self._stated.get(first, ("", right))[1]))

    def _clusters(self, span: Span) -> list[_Cluster]:
        characters, clusters, seen = self._characters, list[_Cluster](), set()
        drawn = (p for p in range(*span) if not (characters.is_guessed(p) or self._is_stray(p)))
        for box, of_glyph in groupby(drawn, characters.box):
            positions = list(of_glyph)
            first, source = positions[0], characters.drawn_by(positions[0])
            (left, y), right = characters.origin(first), box.right
            if source in seen:
                continue
            if source in self._stated:
                seen.add(source)
                text, right = self._stated[source]
            elif not (text := self._letters(positions)):
                continue
            clusters.append(_Cluster(text, left, right, y, characters.em(first)))
            if not self._stated and characters.text[first - 1] == " ":
                self._keep_space(clusters[-2:])
            if clusters[-1].is_mark:
                clusters[-1].left, clusters[-1].right = characters.ink(first)[:2]
        return clusters

    def _keep_space(self, pair: list[_Cluster]) -> None:
        """Without clusters PDFium judges gaps better, since it knows the widths of the glyphs."""
        if len(pair) == 2 and not any(cluster.is_mark for cluster in pair):
            left, right = sorted(pair, key=lambda cluster: cluster.left)
            if right.left - left.right < left.em:
                self._blanks.append(((left.middle + right.middle) / 2, left.y, " "))

    def _is_stray(self, position: int) -> bool:
        """Whether it is a space that PDFium has given the place of another glyph."""
        characters = self._characters
        if characters.text[position] != " ":
            return False
        box, origin = characters.box(position), characters.origin(position)
        beside = [p for p in (position - 1, position + 1) if 0 <= p < len(characters.text)]
        return box.left == box.right or origin in map(characters.origin, beside)

    def _letters(self, positions: list[int]) -> str:
        """Those of one glyph. Where PDFium reverses a word, it reverses them too."""
        characters, first = self._characters, positions[0]
        text = "".join(characters.corrected(position, position + 1) for position in positions)
        if len(text) < 2 or set(map(_kind, text)) != {"R"} or _SPELLED_OUT.fullmatch(text):
            return text
        if characters.font(first) not in self._reversed:
            return text
        has_neighbour = first > 0 and _kind(characters.text[first - 1]) == "R"
        is_as_drawn = (
            has_neighbour and characters.origin(first - 1)[0] < characters.origin(first)[0]
        )
        return text if is_as_drawn else text[::-1]

    def _text(self, line: list[_Cluster]) -> str:
        kinds = [_kind(cluster.text) for cluster in line]
        n_backward, n_forward = kinds.count("R"), kinds.count("L")
        if n_backward:
            line = sorted(_with_marks(line), key=lambda cluster: cluster.middle)
        y, em = line[0].y, max(cluster.em for cluster in line)
        blanks = [
            (x, text) for x, height, text in self._blanks if abs(height - y) < _SAME_LINE * em
        ]
        parts, reached = [line[0].text], line[0].right
        for before, cluster in pairwise(line):
            start, end = before.middle, cluster.middle
            is_wide = cluster.left - reached > _SPACE * em * (2 if blanks and self._stated else 1)
            if not cluster.is_mark:
                drawn = [text for x, text in blanks if start < x < end]
                parts += drawn or ([" "] if is_wide else [])
            parts.append(cluster.text)
            reached = max(reached, cluster.right)
        if n_backward:
            parts = _logical(parts, self._is_page_backward or n_backward > n_forward)
        text = "".join(parts).replace("\u0640", "")  # a tatweel only stretches its word
        # Unicode's presentation forms are the shapes of letters, not other letters.
        text = _COMPLEX.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        return re.sub(" +", " ", unicodedata.normalize("NFC", text)).strip(" ")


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
        x = mark.middle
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
