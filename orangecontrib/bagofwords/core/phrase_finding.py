"""Finding the expressions of two to four words that occur together more often than by chance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from orangecontrib.bagofwords.core.counts import batches
from orangecontrib.bagofwords.core.detection import likeliest_language
from orangecontrib.bagofwords.core.phrases import LONGEST_PHRASE, as_written, extended, matches
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.sequences import Sequences, is_in, offsets_of, strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, stop_words_of
from orangecontrib.bagofwords.core.terms import Document, TermRules
from orangecontrib.bagofwords.core.words import BREAKS

#: Normalized pointwise mutual information: 0 is chance, and 1 is words that never occur apart.
LEAST_SCORE = 0.45
#: The log-likelihood ratio that chance gives once in a hundred times.
_LEAST_EVIDENCE = 6.63


@dataclass(frozen=True)
class Phrases:
    #: Each one's words, with spaces between them.
    phrases: list[str]
    counts: np.ndarray
    scores: np.ndarray

    def used_by(self, rules: TermRules) -> TermRules:
        """The rules that join these, but for those that the user has rejected."""
        rejected = set(rules.rejected_phrases)
        kept = (p for p in self.phrases if not rejected or as_written(p) not in rejected)
        return replace(rules, phrase_list=tuple(sorted(kept)))


def find_phrases(
    documents: Sequence[Document], rules: TermRules, progress: Progress = no_progress
) -> Phrases:
    rules = replace(rules, phrase_list=(), words=replace(rules.words, marks_breaks=True))
    words = _all_words(documents, rules, part_of(progress, 0, 0.4))
    is_break = is_in(words.items, BREAKS) | to_numpy(pc.match_substring(words.items, " "))
    can_end = rules.is_wanted(words.items) & ~is_in(words.items, _function_words(documents, rules))
    can_end &= to_numpy(pc.match_substring_regex(words.items, r"[\pL\pN]"))
    numbers = np.where(is_break.take(words.ids), -1, words.ids)
    # Among millions of words, some rare ones meet three times by accident.
    least = 3 if len(numbers) < 500_000 else 5
    found = list(_candidates(numbers, words.offsets, can_end, least, part_of(progress, 0.4, 0.9)))
    keys, firsts, sizes, scores = map(np.concatenate, zip(*found, strict=True))
    # What is nearly always a part of a longer phrase is none itself.
    counts = np.zeros(len(keys), int)
    for _, _, which in matches(numbers, words.offsets, keys):
        counts += np.bincount(which, minlength=len(keys))
    kept, items = np.flatnonzero(counts >= least), to_numpy(words.items)
    phrases = [" ".join(items[numbers[firsts[i] : firsts[i] + sizes[i]]]) for i in kept]
    is_worded = np.array([any(map(str.isalpha, phrase)) for phrase in phrases], bool)
    return Phrases(
        list(compress(phrases, is_worded)), counts[kept][is_worded], scores[kept][is_worded]
    )


def _all_words(documents: Sequence[Document], rules: TermRules, progress: Progress) -> Sequences:
    parts, n_done = [Sequences(strings([]), np.empty(0, np.int32), np.zeros(1, int))], 0
    for batch in batches(documents, rules):
        progress(n_done / len(documents))
        parts.append(rules.all_words(batch))
        n_done += len(batch)
    items = pa.concat_arrays([part.items for part in parts]).dictionary_encode()
    new_ids = np.split(items.indices.to_numpy(), np.cumsum([len(part.items) for part in parts]))
    ids = np.concatenate([new.take(part.ids) for new, part in zip(new_ids, parts, strict=False)])
    return Sequences(items.dictionary, ids, offsets_of(np.concatenate([p.lengths for p in parts])))


def _function_words(documents: Sequence[Document], rules: TermRules) -> list[str]:
    """No phrase starts or ends with one, whether or not stop words are removed."""
    code = rules.words.language
    if code is None:
        some = documents[:: len(documents) // 300 + 1]
        code, _ = likeliest_language([d if isinstance(d, str) else " ".join(d) for d in some])
    if code not in STOP_LISTS:
        return []
    listed = stop_words_of(code, capitals=True) - set(rules.keep_words)
    return [*listed, *map(rules.words.normalise, listed)]


def _candidates(
    numbers: np.ndarray, offsets: np.ndarray, can_end: np.ndarray, least: int, progress: Progress
) -> Iterator[tuple[np.ndarray, ...]]:
    """For each size: the keys, a place of each, the size, and the scores."""
    is_word, n_words = numbers >= 0, max(int((numbers >= 0).sum()), 1)
    # For each size, and each place: how often the run that starts there occurs.
    frequency = {
        1: np.bincount(numbers[is_word], minlength=1).astype(np.int32)[numbers * is_word] * is_word
    }
    is_first = np.zeros(len(numbers) + 1, bool)
    is_first[offsets] = True
    starts = np.flatnonzero(frequency[1] >= least)
    keys = extended(np.zeros(len(starts), np.uint64), numbers[starts])
    for size in range(2, LONGEST_PHRASE + 1):
        progress((size - 2) / (LONGEST_PHRASE - 1))
        # A run is frequent only if the shorter ones at its start and at its end are.
        fits = ~is_first[size - 1 :].take(starts)
        fits[fits] = frequency[size - 1].take(starts[fits] + 1) >= least
        starts = starts[fits]
        keys = extended(keys[fits], numbers[size - 1 :].take(starts))
        runs = pa.array(keys).dictionary_encode()
        which = runs.indices.to_numpy()
        counts, places = np.bincount(which), np.empty(len(runs.dictionary), int)
        places[which] = starts
        frequency[size] = np.zeros(len(numbers), np.int32)
        frequency[size][starts] = counts[which]

        wanted = (counts >= least) & can_end[numbers[places]] & can_end[numbers[places + size - 1]]
        places, observed = places[wanted], counts[wanted].astype(float)
        # Against chance for the two parts that explain it best.
        products = [
            frequency[n][places] * frequency[size - n][places + n].astype(float)
            for n in range(1, size)
        ]
        expected = np.max(products, axis=0) / n_words
        information = np.log(observed / expected)
        scores = information / np.maximum(-np.log(observed / n_words), 1e-9)
        evidence = 2 * (observed * information - observed + expected)
        passes = (scores >= LEAST_SCORE) & (evidence >= _LEAST_EVIDENCE)
        yield (
            to_numpy(runs.dictionary)[wanted][passes],
            places[passes],
            np.full(passes.sum(), size),
            scores[passes],
        )

        is_frequent = counts[which] >= least
        starts, keys = starts[is_frequent], keys[is_frequent]
