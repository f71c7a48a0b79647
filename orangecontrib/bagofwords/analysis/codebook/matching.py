"""Counting a codebook's categories.

A match that lies inside one of its category's exclusions is dropped. Of those that overlap, the
longest counts, and of equally long ones the first: the rule of quanteda's `tokens_lookup`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow.compute as pc

from orangecontrib.bagofwords.analysis.codebook.entries import (
    Codebook,
    has_wildcard,
    is_exclusion,
    patterns_of,
    word_rules,
)
from orangecontrib.bagofwords.analysis.codebook.index import Found, WordIndex
from orangecontrib.bagofwords.core.forms import FormRules
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of, stop_point
from orangecontrib.bagofwords.core.sequences import offsets_of, strings, to_numpy

#: Each makes a category's column from its counts and the documents' numbers of words.
MEASURES: dict[str, tuple[str, Callable[[np.ndarray, np.ndarray], np.ndarray]]] = {
    "count": ("Count", lambda counts, _words: counts),
    "presence": ("Presence (0 or 1)", lambda counts, _words: counts > 0),
    "rate": ("Per 100 words", lambda counts, words: 100 * counts / np.where(words, words, np.nan)),
}


@dataclass(frozen=True)
class CategoryMatches:
    #: What each entry matches outside the exclusions, whether or not another entry matches it too.
    #: For an exclusion: where it keeps something from being counted.
    entries: dict[str, Found]
    #: The entries that can never match, with the reason.
    problems: dict[str, str]
    #: The places of the matches that count, by their length.
    counted: dict[int, np.ndarray]
    #: For each document.
    counts: np.ndarray


class Matcher:
    """Remembers the last codebook's matches, so that an edit searches only for what is new."""

    def __init__(self, index: WordIndex, word_forms: str = "kept") -> None:
        self.index, self._forms = index, FormRules(word_forms, index.language)
        self._found: dict[str, Found] = {}
        self._problems: dict[str, str] = {}
        self._categories: dict[tuple[str, ...], CategoryMatches] = {}
        if self._forms.merges:
            keys = self._forms.keys(index.units).dictionary_encode()
            groups = keys.indices.to_numpy()
            self._keys, self._members = keys.dictionary, np.argsort(groups, kind="stable")
            # A last group without members is for the words that have no form in the documents.
            self._borders = offsets_of(np.bincount(groups, minlength=len(self._keys) + 1))

    def match(self, codebook: Codebook, progress: Progress = no_progress) -> list[CategoryMatches]:
        wanted = [entries for _, entries in codebook]
        changed = [entries for entries in wanted if entries not in self._categories]
        new = dict.fromkeys(e for e in chain.from_iterable(changed) if e not in self._found)
        self._search(list(new), part_of(progress, 0, 0.5))
        for number, entries in enumerate(changed):
            progress(0.5 + number / len(changed) / 2)
            self._categories[entries] = self._category(entries)
        self._categories = {entries: self._categories[entries] for entries in wanted}
        for entry in self._found.keys() - chain.from_iterable(wanted):
            del self._found[entry]
            self._problems.pop(entry, None)
        return [self._categories[entries] for entries in wanted]

    def columns(self, categories: Sequence[CategoryMatches], measure: str) -> np.ndarray:
        """Documents × categories."""
        values = np.empty((len(categories), len(self.index)))
        for row, category in zip(values, categories, strict=True):
            row[:] = MEASURES[measure][1](category.counts, self.index.n_words)
        return values.T

    def _search(self, entries: list[str], progress: Progress) -> None:
        if not entries:
            return
        patterns = patterns_of(entries, word_rules(self.index.language))
        numbers = self._all_forms({unit for pattern in patterns for unit in pattern.units})
        for done, (entry, pattern) in enumerate(zip(entries, patterns, strict=True)):
            if done % 50 == 0:
                progress(done / len(entries))
            for unit in pattern.units:
                if unit not in numbers:
                    numbers[unit] = self.index.numbers(unit)
            if pattern.problem:
                self._problems[entry] = pattern.problem
            self._found[entry] = self.index.find([numbers[unit] for unit in pattern.units])

    def _all_forms(self, units: Iterable[str]) -> dict[str, np.ndarray]:
        """The numbers of each word's forms, if those are asked for. A wildcard has none."""
        if not self._forms.merges:
            return {}
        words = [unit for unit in units if not has_wildcard(unit)]
        groups = pc.index_in(self._forms.keys(strings(words)), self._keys)
        return {
            word: self._members[self._borders[group] : self._borders[group + 1]]
            for word, group in zip(words, to_numpy(groups.fill_null(len(self._keys))), strict=True)
        }

    def _category(self, entries: tuple[str, ...]) -> CategoryMatches:
        found = {entry: self._found[entry] for entry in entries}
        exclusions = set(filter(is_exclusion, entries))
        by_length = defaultdict(list)
        for entry, its in found.items():
            if its.words and entry not in exclusions:
                by_length[its.length].append(entry)
        is_used = {entry: np.zeros(len(found[entry].starts), bool) for entry in exclusions}
        taken: list[np.ndarray] = []
        counted = {}
        counts = np.zeros(len(self.index), np.int32)
        for length, group in sorted(by_length.items(), reverse=True):
            stop_point()
            starts = [found[entry].starts for entry in group]
            every = np.concatenate(starts, dtype=np.intp)
            is_start = np.zeros(self.index.size, bool)
            is_start[every] = True
            banned = []
            for entry in exclusions:
                its = found[entry]
                inside = its.starts[:, None] + np.arange(its.length - length + 1)
                is_hit = is_start[inside]
                is_used[entry] |= is_hit.any(axis=1)
                banned.append(inside[is_hit])
            if any(map(len, banned)):
                is_start[np.concatenate(banned)] = False
                ends, dropped = np.cumsum(list(map(len, starts))), ~is_start.take(every)
                for hit in np.unique(ends.searchsorted(np.flatnonzero(dropped), "right")):
                    found[group[hit]] = self.index.at(starts[hit][is_start[starts[hit]]], length)
            counted[length] = _take(is_start, length, taken)
            counts += np.diff(counted[length].searchsorted(self.index.offsets))
        for entry, mask in is_used.items():
            if not mask.all():
                found[entry] = self.index.at(found[entry].starts[mask], found[entry].length)
        problems = {entry: self._problems[entry] for entry in entries if entry in self._problems}
        return CategoryMatches(found, problems, counted, counts)


def _take(is_start: np.ndarray, length: int, taken: list[np.ndarray]) -> np.ndarray:
    """The matches that overlap neither a longer one nor one before them.

    `taken` has the places that the longer ones cover, and gets those of these matches.
    """
    for places in taken:
        is_start[np.maximum(places[:, None] - np.arange(length), 0)] = False
    starts = np.flatnonzero(is_start)
    if length == 1:  # these cannot overlap, and nothing comes after them
        return starts
    is_kept, end = np.ones(len(starts), bool), 0
    for later in (np.flatnonzero(np.diff(starts) < length) + 1).tolist():
        if is_kept[later - 1]:
            end = starts[later - 1] + length
        is_kept[later] = starts[later] >= end
    taken.append((starts[is_kept, None] + np.arange(length)).ravel())
    return starts[is_kept]
