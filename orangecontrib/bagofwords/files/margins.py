"""Finding what is printed around the body of a paper: headers, footers, numbers, stamps.

Body text can repeat too, so no line goes for its words alone. It must also stand in a band of the
page that holds little else on any page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from orangecontrib.bagofwords.files.pdf import Line, Page

#: Shares of the page: where headers and footers can be, and where sideways stamps are.
_EDGE, _SIDE = 0.22, 0.09
#: Lines whose heights on the page differ by fewer points than this are in one row.
_SAME_ROW = 3
_MOST_ROWS = 3

_NUMBER = re.compile(r"\d{1,6}")
_WORD = re.compile(r"[^\W\d_]{2,}")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:page|p\.)\s*)?(\d{1,6})(?:\s*(?:of|/)\s*\d+)?\W*")
_NUMBER_AT_AN_END = re.compile(r"^\W*(\d{1,6})(?=[\s|]|$)|(?:^|[\s|])(\d{1,6})[\s|)\]–—-]*$")

Row = list[Line]


def margin_lines(pages: list[Page]) -> Iterator[tuple[Line, str]]:
    """Each line that is not body text, with the reason."""
    yield from ((n, "line numbers") for page in pages for n in page.lines if n.is_numbering)
    pages = [replace(page, lines=[n for n in page.lines if not n.is_numbering]) for page in pages]
    yield from ((line, "margin stamp") for line in _stamps(pages))
    opening = _words(pages[0].lines[:8])
    for reason, is_top in (("running header", True), ("running footer", False)):
        edges = [_edge_rows(page, is_top) for page in pages]
        for depth in range(_MOST_ROWS):
            rows = _running([rows[0] for rows in edges if rows], len(pages), depth, is_top)
            if is_top and len(pages) <= 3 and not depth:  # too few pages for anything to repeat
                rows += [
                    e[0] for e in edges[1:] if e and e[0] not in rows and _echoes(e[0], opening)
                ]
            for row in rows:
                edges[row[0].page - 1].pop(0)
                for line in row:
                    yield line, "page number" if _PAGE_NUMBER.fullmatch(line.text) else reason


def _stamps(pages: list[Page]) -> Iterator[Line]:
    slanted = Counter(line.text for page in pages for line in page.lines if line.angle % 90)
    for page in pages:
        turned = [line for line in page.lines if line.angle]
        # A landscape table is turned too, but then so is most of its page.
        is_landscape = len(turned) > max(len(page.lines) / 2, 3)
        for line in turned:
            if line.angle % 90:  # a watermark, unless it is a label in one figure
                if slanted[line.text] >= max(2, len(pages) * 0.8):
                    yield line
            elif not is_landscape and not _SIDE < line.x / page.width < 1 - _SIDE:
                yield line


def _edge_rows(page: Page, is_top: bool) -> list[Row]:
    """The rows near the top or the bottom of the page, from the edge inwards."""
    distance = (lambda line: line.y) if is_top else (lambda line: page.height - line.y)
    near = [line for line in page.lines if not line.angle and distance(line) < _EDGE * page.height]
    rows: list[Row] = []
    for line in sorted(near, key=distance):
        if rows and abs(line.y - rows[-1][0].y) < _SAME_ROW:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.x) for row in rows]


def _running(rows: list[Row], n_pages: int, depth: int, is_top: bool) -> list[Row]:
    """Those of the pages' outermost remaining rows that run through the document."""
    bands: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row[0].y):
        if bands and row[0].y - bands[-1][0][0].y < 2 * _SAME_ROW:
            bands[-1].append(row)
        else:
            bands.append([row])
    running = []
    for band in bands:
        sure = _recurring(band, exactly=depth > 0)
        # Further in, body text is likelier, such as the heading of a table that goes on.
        if len(sure) >= max(0.6 * len(band), (0.6 if depth else 0.25) * n_pages, 2):
            known = _words([line for row in sure for line in row])
            # The first page often has a footer of its own, but its top row may be the title.
            others = [r for r in band if r not in sure and not (is_top and r[0].page == 1)]
            running += sure + [
                r for r in others if 2 * len(_words(r) & known) >= len(_words(r)) > 0
            ]
    if not depth:  # a number by itself, such as the first page's, in a place of its own
        running += [row for row in rows if row not in running and _is_own_page_number(row, rows)]
    return running


def _recurring(band: list[Row], exactly: bool) -> list[Row]:
    """The rows that have the same words as another, or a number that counts the pages."""
    texts = [_text(row) for row in band]
    keys = texts if exactly else [_NUMBER.sub("", text).strip() for text in texts]
    offsets = [
        {int(a or b) - row[0].page for a, b in _NUMBER_AT_AN_END.findall(text)}
        if not text.endswith(".") and (not exactly or _PAGE_NUMBER.fullmatch(text))
        else set()
        for row, text in zip(band, texts, strict=True)
    ]
    counted = Counter(offset for of_row in offsets for offset in of_row)
    usual = {offset for offset, n in counted.most_common(1) if n >= 2}
    # Rows alike but for their numbers recur only if those stay the same or count the pages.
    numbers: dict[str, Counter[tuple[int, int, bool]]] = defaultdict(Counter)
    marks = []
    for row, text, key in zip(band, texts, keys, strict=True):
        found = list(enumerate(map(int, _NUMBER.findall(text))))
        marks.append([((i, n, False), (i, n - row[0].page, True)) for i, n in found])
        numbers[key].update(mark for pair in marks[-1] for mark in pair)
    repeats = Counter(keys)
    return [
        row
        for row, key, of_row, pairs in zip(band, keys, offsets, marks, strict=True)
        if of_row & usual
        or (
            repeats[key] >= 2
            and (_WORD.search(key) or _PAGE_NUMBER.fullmatch(_text(row)))
            and all(max(map(numbers[key].__getitem__, pair)) >= 2 for pair in pairs)
        )
    ]


def _is_own_page_number(row: Row, rows: list[Row]) -> bool:
    number = _PAGE_NUMBER.fullmatch(_text(row))
    is_clear = all(abs(other[0].y - row[0].y) > _SAME_ROW for other in rows if other is not row)
    return bool(number and int(number[1]) == row[0].page == 1 and is_clear)


def _echoes(row: Row, opening: set[str]) -> bool:
    """Whether the row is its page's number, with nothing but words from the title or authors."""
    numbers = {int(a or b) for a, b in _NUMBER_AT_AN_END.findall(_text(row))}
    return row[0].page in numbers and _words(row) <= opening


def _text(row: Row) -> str:
    return " ".join(line.text for line in row)


def _words(lines: list[Line]) -> set[str]:
    return set(_WORD.findall(_text(lines).lower()))
