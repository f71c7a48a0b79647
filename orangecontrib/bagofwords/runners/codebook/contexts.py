"""Matches among the words around them."""

from collections.abc import Iterable, Sequence
from itertools import chain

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
from orangecontrib.bagofwords.runners.term_explorer.contexts import N_EXAMPLES, Example, _excerpt

#: With the space before it, so that the pieces add up to the text.
_PIECE = regex.compile(rf"\s*+(?:[{BY_CHARACTER}][\p{{M}}ﾞﾟ]*|[^\s{BY_CHARACTER}]+)")
_ONE_WORD = regex.compile(r"[^\w]*([\w'’]*\w)[^\w]*")
_START = 200


def matches_in_context(
    index: WordIndex, texts: Sequence[str], matches: Iterable[tuple[np.ndarray, int]]
) -> list[Example]:
    """Some of the matches, which are given as places with their length, spread over all.

    The index has no positions in the text. So the documents are cut at their spaces, and the
    pieces' units are counted off.
    """
    chosen = _spread(index, matches)
    rules = WordRules(split_hyphens=True, language=index.language)
    shown = {row: without_html(texts[row]) for row, _, _ in chosen}
    pieces = {row: _PIECE.findall(text.rstrip()) for row, text in shown.items()}
    sizes = units_of(rules.words(list(chain.from_iterable(pieces.values())))).lengths
    borders = offsets_of(np.array(list(map(len, pieces.values()))))[1:]
    firsts = dict(zip(pieces, map(offsets_of, np.split(sizes, borders)), strict=False))

    def span(row: int, unit: int) -> Span:
        number = min(int(firsts[row].searchsorted(unit, "right")), len(pieces[row])) - 1
        piece, (first, end) = pieces[row][number], firsts[row][number : number + 2]
        if end - first == 1 and (word := _ONE_WORD.fullmatch(piece)):
            found = word.span(1)
        else:
            spans = locate(piece, TermRules(rules), list).spans[unit - first :]
            found = (spans and spans[0]) or (len(piece) - len(piece.lstrip()), len(piece))
        before = sum(map(len, pieces[row][:number]))
        return before + found[0], before + found[1]

    examples = []
    for row, first, last in chosen:
        stop_point()
        start, end = span(row, first)
        end = end if last == first else span(row, last)[1]
        examples.append(Example(str(row + 1), *_excerpt(shown[row], start, end)))
    return examples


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
