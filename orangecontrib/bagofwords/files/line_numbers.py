"""Finding the numbers that count a manuscript's lines in its margin."""

import re
from collections import Counter
from itertools import pairwise

from orangecontrib.bagofwords.files.characters import Characters, Span

_FIRST = re.compile("([0-9]{1,5})(?: |$)")
_LAST = re.compile("(?<![^ \n\ufffe])([0-9]{1,5}) *$")
#: Every line has its number, or every fifth, and so on.
_STEPS = (1, 2, 5, 10)
_FEWEST = 3
#: Of the page's lines. In two columns, each margin counts half; formulas have no number.
_COUNTED_SHARE = 0.35
#: In ems: the least room between the numbers and the text. The numbers of a list are closer.
_GAP = 0.7


def line_numbers(characters: Characters, lines: list[Span]) -> list[Span]:
    """Where they are in the text: at the start or the end of `lines`, or as lines of their own."""
    text = characters.text
    firsts = [_FIRST.match(text, a, b) for a, b in lines if text[a].isdigit()]
    lasts = [_LAST.search(text, max(a, b - 7), b) for a, b in lines if text[b - 1] in "0123456789 "]
    found: set[Span] = set()
    for matches, is_left in ((firsts, True), (lasts, False)):
        numbers = [match.span(1) for match in matches if match]
        # Lines of text start and end with numbers too, until their place has ruled those out.
        if _count_lines(text, numbers, len(lines), share=0.5):
            outside = _in_margin(characters, numbers, lines, is_left)
            if _count_lines(text, outside, len(lines), share=0.8):
                found.update(outside)
                # A second column has its numbers in the gutter.
                others = [span for span in numbers if span not in found]
                if _count_lines(text, others, len(lines), share=0.9):
                    found.update(others)
    return sorted(found)


def _count_lines(text: str, numbers: list[Span], n_lines: int, share: float) -> bool:
    """Whether this share of them go up evenly, as those of a table of contents do not."""
    if len(numbers) < _FEWEST:
        return False
    values = sorted({int(text[start:end]) for start, end in numbers})
    steps = Counter(b - a for a, b in pairwise(values) if a % (b - a) == 0)
    return any(
        steps[step] + 1 >= max(_FEWEST, share * len(numbers))
        and _COUNTED_SHARE * n_lines <= (steps[step] + 1) * step <= 2 * n_lines
        for step in _STEPS
    )


def _in_margin(
    characters: Characters, numbers: list[Span], lines: list[Span], is_left: bool
) -> list[Span]:
    """The numbers that are further out than the text beside, above and below them."""

    def outer(span: Span) -> float:
        return characters.box(span[0]).left if is_left else -characters.box(span[1] - 1).right

    def inner(span: Span) -> float:
        return characters.box(span[1] - 1).right if is_left else -characters.box(span[0]).left

    text, starts, ends = characters.text, dict(numbers), {end: start for start, end in numbers}
    edges = []
    for start, end in lines:
        end = start + len(text[start:end].rstrip(" "))
        rest = text[starts.get(start, start) : ends.get(end, end)]
        if rest.strip(" ") and not characters.angle(start):
            start = starts.get(start, start) + len(rest) - len(rest.lstrip(" "))
            edges.append(outer((start, start + len(rest.strip(" ")))))
    if not edges:
        return []
    # A header or a stamp may reach into the margin.
    edge = sorted(edges)[len(edges) // 12]
    return [span for span in numbers if inner(span) < edge - _GAP * characters.em(span[0])]
