"""Matches among the words around them."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from orangecontrib.bagofwords.analysis.codebook.entries import BY_CHARACTER, units_of
from orangecontrib.bagofwords.analysis.codebook.index import WordIndex
from orangecontrib.bagofwords.analysis.locating import Span, locate
from orangecontrib.bagofwords.core.markup import without_html
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.sequences import offsets_of
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.wording import shortened
from orangecontrib.bagofwords.core.words import WordRules
from orangecontrib.bagofwords.runners.term_explorer.contexts import N_EXAMPLES, Example, excerpt_of

#: Two ways to cut a text between words, so that the parts add up to it.
_PASSAGE = re.compile(r".{1,300}\S*", re.S)
_PIECE = regex.compile(rf"\s*+(?:[{BY_CHARACTER}][\p{{M}}ﾞﾟ]*|[^\s{BY_CHARACTER}]+)|\s+")
_ONE_WORD = regex.compile(
    rf"[\s\p{{P}}]*([\p{{Latin}}\p{{Cyrillic}}\d]+|[{BY_CHARACTER}])[\s\p{{P}}]*"
)
_START = 200


class _Place(NamedTuple):
    """A unit by its number in a part of a document, and where that part starts."""

    text: str
    unit: int
    start: int = 0


def matches_in_context(
    index: WordIndex, texts: Sequence[str], matches: Iterable[tuple[np.ndarray, int]]
) -> list[Example]:
    """Some of the matches, which are given as places with their length, spread over all.

    The index has no positions in the text. Counting is quick and locating slow, so units are
    counted off by passages, and then by pieces between spaces.
    """
    chosen = _spread(index, matches)
    rules = WordRules(split_hyphens=True, language=index.language)
    shown = {row: without_html(texts[row]) for row, _, _ in chosen}
    places = [_Place(shown[row], unit) for row, *ends in chosen for unit in ends]
    for cut in (_PASSAGE.findall, _PIECE.findall):
        stop_point()
        places = _narrowed(places, cut, rules)
    spans = {place: _span(place, rules) for place in set(places)}
    return [
        Example(str(row + 1), *excerpt_of(shown[row], spans[first][0], spans[last][1]))
        for (row, _, _), first, last in zip(chosen, places[::2], places[1::2], strict=True)
    ]


def _narrowed(
    places: list[_Place], cut: Callable[[str], list[str]], rules: WordRules
) -> list[_Place]:
    parts = {text: cut(text) for text in {place.text for place in places}}
    sizes = units_of(rules.words(list(chain.from_iterable(parts.values())))).lengths
    borders = np.cumsum(list(map(len, parts.values())), dtype=int)
    firsts = dict(zip(parts, map(offsets_of, np.split(sizes, borders)), strict=False))
    narrowed = []
    for text, unit, start in places:
        number = int(firsts[text][:-1].searchsorted(unit, "right")) - 1
        before = sum(map(len, parts[text][:number]))
        narrowed.append(_Place(parts[text][number], unit - firsts[text][number], start + before))
    return narrowed


def _span(place: _Place, rules: WordRules) -> Span:
    piece, unit, start = place
    if word := _ONE_WORD.fullmatch(piece):
        found = word.span(1)
    else:
        spans = locate(piece, TermRules(rules), list).spans[unit:]
        found = (spans[0] if spans else None) or (len(piece) - len(piece.lstrip()), len(piece))
    return start + found[0], start + found[1]


def beginnings(texts: Sequence[str], rows: np.ndarray) -> list[Example]:
    """Of some of these documents, spread over all."""
    some = rows[_evenly(len(rows))].tolist()
    starts = (" ".join(without_html(texts[row][: 10 * _START]).split()) for row in some)
    return [
        Example(str(row + 1), shortened(start, _START), 0, 0)
        for row, start in zip(some, starts, strict=True)
    ]


def _spread(
    index: WordIndex, matches: Iterable[tuple[np.ndarray, int]]
) -> list[tuple[int, int, int]]:
    """Each one's document, and the numbers of its first and last word there."""
    some = sorted(
        {
            (place, length)
            for places, length in matches
            for place in places[_evenly(len(places))].tolist()
        }
    )
    return [
        (index.document_at(place), index.words_before(place), index.words_before(place + size - 1))
        for place, size in map(some.__getitem__, _evenly(len(some)))
    ]


def _evenly(number: int) -> np.ndarray:
    return np.linspace(0, number - 1, min(number, N_EXAMPLES)).round().astype(int)
