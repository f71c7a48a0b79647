"""The documents as one run of units, with the places of each: a search reads only its matches."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.codebook.entries import units_of, word_rules, written
from orangecontrib.bagofwords.core.counts import batches
from orangecontrib.bagofwords.core.progress import Progress, in_threads, no_progress, stop_point
from orangecontrib.bagofwords.core.sequences import Sequences, is_in, offsets_of, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.words import BREAKS

_BEFORE_WILDCARD = re.compile(r"[^*?]*")
_AS_IN_SQL = str.maketrans("*?", "%_")
_NOWHERE = np.empty(0, np.int32)


def read_words(texts: Sequence[str], language: str | None, progress: Progress) -> Sequences:
    """The words and breaks of all texts."""
    rules = TermRules(word_rules(language))
    runs, parts = list(batches(texts, rules)) or [[]], []
    for part in in_threads(rules.all_words, runs):
        parts.append(part)
        progress(len(parts) / len(runs))
    encoded = pa.concat_arrays([part.items for part in parts]).dictionary_encode()
    ends = np.cumsum([len(part.items) for part in parts])
    numbers = np.split(encoded.indices.to_numpy(), ends[:-1])
    ids = np.concatenate([new.take(part.ids) for new, part in zip(numbers, parts, strict=True)])
    lengths = np.concatenate([part.lengths for part in parts])
    return Sequences(encoded.dictionary, ids, offsets_of(lengths))


@dataclass(frozen=True)
class Found:
    """Where an entry matches."""

    starts: np.ndarray
    #: In units.
    length: int
    #: What it matches there and how often, from the commonest down.
    words: list[str]
    counts: list[int]


class WordIndex:
    def __init__(
        self, texts: Sequence[str], language: str | None, progress: Progress = no_progress
    ) -> None:
        self.language = language
        self.words = read_words(texts, language, progress)
        breaks = np.flatnonzero(is_in(self.words.items, BREAKS).take(self.words.ids))
        #: For each document.
        self.n_words = self.words.lengths - np.diff(np.searchsorted(breaks, self.words.offsets))
        stop_point()
        units = units_of(self.words)
        # In alphabetical order, all units with one beginning are neighbours.
        order = to_numpy(pc.sort_indices(units.items))
        self.units = units.items.take(order)
        self._names: list[str] = self.units.to_pylist()
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        # Each document ends in a unit that nothing matches, so no phrase runs into the next.
        self._ids = np.insert(ranks.take(units.ids), units.offsets[1:], len(order))
        self._is_word = np.append(~is_in(self.units, BREAKS), False)
        self.offsets = units.offsets + np.arange(len(units.offsets))
        self.size = len(self._ids)
        stop_point()
        # Transposing sorts the places by their unit in one pass.
        one_in_each_row = np.ones(self.size, bool), self._ids, np.arange(self.size + 1, dtype="i")
        by_unit = sp.csr_matrix(one_in_each_row, (self.size, len(order) + 1)).tocsc()
        self._places, self._borders = by_unit.indices, by_unit.indptr
        self._totals = np.diff(self._borders)

    def __len__(self) -> int:
        return len(self.n_words)

    def numbers(self, pattern: str) -> np.ndarray:
        """Of the units that fit, in increasing order. * is any letters or none, and ? is one."""
        start = _BEFORE_WILDCARD.findall(pattern)[0]
        first = bisect_left(self._names, start)
        if start == pattern:
            return np.array([first]) if self._names[first : first + 1] == [start] else _NOWHERE
        end = bisect_left(self._names, f"{start}\U0010ffff", first)
        if start and pattern == f"{start}*":
            return np.arange(first, end)
        fits = to_numpy(pc.match_like(self.units[first:end], pattern.translate(_AS_IN_SQL)))
        return first + np.flatnonzero(fits & self._is_word[first:end])

    def find(self, choices: Sequence[np.ndarray]) -> Found:
        """The runs that have one of the first units, then one of the second, and so on."""
        if not choices or not all(map(len, choices)):
            return Found(_NOWHERE, len(choices), [], [])
        if len(choices) == 1:
            return self._found(
                self._places_of(choices[0]), choices[0][:, None], self._totals[choices[0]]
            )
        rarest, *others = np.argsort([self._totals[numbers].sum() for numbers in choices]).tolist()
        starts = self._places_of(choices[rarest]) - rarest
        starts = starts[starts >= 0]
        for step in others:
            there, wanted = self._ids.take(starts + step, mode="clip"), choices[step]
            starts = starts[wanted.take(wanted.searchsorted(there), mode="clip") == there]
        return self.at(starts, len(choices))

    def at(self, starts: np.ndarray, length: int) -> Found:
        """With the words that are at these places."""
        runs = self._ids[starts[:, None] + np.arange(length)]
        if (runs == runs[:1]).all():
            return self._found(starts, runs[:1], np.array([len(starts)])[: len(starts)])
        kinds = np.zeros(len(starts), np.int64)
        for column in runs.T:  # ten times as fast as `np.unique` on whole rows
            _, firsts, kinds = np.unique(
                kinds * len(self._is_word) + column, return_index=True, return_inverse=True
            )
        return self._found(starts, runs[firsts], np.bincount(kinds))

    def document_at(self, place: int) -> int:
        return int(np.searchsorted(self.offsets, place, "right")) - 1

    def words_before(self, place: int) -> int:
        """How many units of its document, breaks aside, come before this place."""
        first = self.offsets[self.document_at(place)]
        return int(self._is_word[self._ids[first:place]].sum())

    def _places_of(self, numbers: np.ndarray) -> np.ndarray:
        first, last = numbers[0], numbers[-1]
        if last - first + 1 == len(numbers):
            return self._places[self._borders[first] : self._borders[last + 1]]
        sizes = self._totals[numbers]
        shifts = self._borders[numbers] - offsets_of(sizes)[:-1]
        return self._places[np.arange(sizes.sum()) + shifts.repeat(sizes)]

    def _found(self, starts: np.ndarray, runs: np.ndarray, counts: np.ndarray) -> Found:
        order = np.argsort(-counts, kind="stable")
        words = [written([self._names[number] for number in run]) for run in runs[order].tolist()]
        return Found(starts, runs.shape[1], words, counts[order].tolist())
