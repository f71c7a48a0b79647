"""Joining the words of known phrases into one term."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from orangecontrib.bagofwords.core.sequences import Sequences, strings, to_numpy
from orangecontrib.bagofwords.core.words import UNSPACED_RUN

LONGEST_PHRASE = 4
#: A run of words is known by a hash of their numbers. Two share one with a chance of 2⁻⁶⁴.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_NO_SPACE = regex.compile(rf"(?<=') |(?<={UNSPACED_RUN.pattern}) (?={UNSPACED_RUN.pattern})")


def extended(keys: np.ndarray, next_words: np.ndarray) -> np.ndarray:
    """The keys of runs that are one word longer. That of no words is 0."""
    return (keys + next_words.astype(np.uint64) + np.uint64(1)) * _MULTIPLIER


def as_written(phrase: str) -> str:
    """From its words with spaces between them: none after an elision, or in Chinese."""
    return _NO_SPACE.sub("", phrase)


def join_phrases(words: Sequences, phrases: tuple[str, ...]) -> tuple[Sequences, np.ndarray]:
    """The rows with one item for each phrase, and where each occurrence starts among the words."""
    known_words, names, keys = _index(phrases)
    ids, is_inner = words.ids.copy(), np.zeros(len(words.ids), bool)
    numbers = to_numpy(pc.index_in(words.items, known_words).fill_null(-1)).take(words.ids)
    for size, starts, which in matches(numbers, words.offsets, keys):
        ids[starts] = len(words.items) + which
        is_inner[starts[:, None] + np.arange(1, size)] = True
    joined = Sequences(pa.concat_arrays([words.items, names]), ids, words.offsets)
    joined = joined.drop(np.flatnonzero(is_inner))
    # Encoded again, to have only the items that occur, in their order of first appearance.
    used = Sequences.encode(pa.array(joined.ids), joined.offsets)
    items = joined.items.take(used.items)
    return Sequences(items, used.ids, used.offsets), np.flatnonzero(~is_inner)


def matches(
    numbers: np.ndarray, offsets: np.ndarray, keys: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each size: where phrases start, and which they are. A word in none has the number -1.

    Of two that overlap the longer wins, and then the earlier.
    """
    can_go_on = np.append(numbers >= 0, False)
    can_go_on[offsets] = False
    starts = np.flatnonzero(numbers >= 0)
    runs, found = extended(np.zeros(len(starts), np.uint64), numbers[starts]), []
    for size in range(2, LONGEST_PHRASE + 1):
        fits = can_go_on[size - 1 :].take(starts)
        starts = starts[fits]
        runs = extended(runs[fits], numbers[size - 1 :].take(starts))
        which = to_numpy(pc.index_in(pa.array(runs), pa.array(keys)).fill_null(-1))
        found.append((size, starts[which >= 0], which[which >= 0]))
    is_taken = np.zeros(len(numbers), bool)
    for size, starts, which in reversed(found):
        is_free = ~is_taken[starts[:, None] + np.arange(size)].any(axis=1)
        starts, which = starts[is_free], which[is_free]
        wins = _earlier_wins(starts, size)
        is_taken[starts[wins][:, None] + np.arange(size)] = True
        yield size, starts[wins], which[wins]


def _earlier_wins(starts: np.ndarray, size: int) -> np.ndarray:
    wins, end = np.ones(len(starts), bool), 0
    for position in (np.flatnonzero(np.diff(starts) < size) + 1).tolist():
        if wins[position - 1]:
            end = starts[position - 1] + size
        wins[position] = starts[position] >= end
    return wins


@lru_cache(maxsize=2)
def _index(phrases: Sequence[str]) -> tuple[pa.Array, pa.Array, np.ndarray]:
    """Their distinct words, their names, and their keys by the numbers of those words."""
    words = Sequences.split(strings(phrases))
    keys = np.zeros(len(phrases), np.uint64)
    for place in range(LONGEST_PHRASE):
        going_on = words.lengths > place
        keys[going_on] = extended(keys[going_on], words.ids[words.offsets[:-1][going_on] + place])
    return words.items, strings(map(as_written, phrases)), keys
