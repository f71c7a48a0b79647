"""Words that the user may want to add to a codebook."""

from collections.abc import Collection
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa

from orangecontrib.bagofwords.analysis.codebook.entries import word_rules
from orangecontrib.bagofwords.analysis.keyness import Keyness
from orangecontrib.bagofwords.analysis.themes.general_words import are_general, merged_forms
from orangecontrib.bagofwords.core.sequences import Sequences, is_in, strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, stop_words_of
from orangecontrib.bagofwords.core.terms import TermRules

#: Words, each with its number of documents.
Suggestions = list[tuple[str, int]]

N_SUGGESTIONS = 40
#: So many of the commonest words are searched for those that name a subject.
_CANDIDATES = 200
#: A word goes with a category from so many documents, and this log-likelihood (p < 0.01).
_LEAST_DOCUMENTS, _LEAST_KEYNESS = 3, 6.63
#: Links stay in the text, since an entry may name a site, but these parts of them say nothing.
_OF_LINKS = ("http", "https", "www", "com", "co", "org", "html")


class Suggester:
    """Never offers a stop word, a number or a single character."""

    def __init__(self, words: Sequences, language: str | None) -> None:
        rules = TermRules(drop_numbers=True, min_length=2, stop_list=_OF_LINKS)
        is_wanted = rules.is_wanted(words.items)
        if language in STOP_LISTS:
            stop_words = stop_words_of(language, capitals=False)
            is_wanted &= ~is_in(words.items, map(word_rules(language).normalise, stop_words))
        self._language, self._items = language, words.items.filter(is_wanted)
        self._words = to_numpy(self._items)
        self._presence = words.count()[:, np.flatnonzero(is_wanted)]
        self._presence.data[:] = 1
        self._totals = np.diff(self._presence.indptr)

    def commonest(self, is_inside: np.ndarray) -> Suggestions:
        """Those that name a subject come before "not", "very" and "good"."""
        inside = self._documents(is_inside)
        common = np.argsort(-inside, kind="stable")[: min(np.count_nonzero(inside), _CANDIDATES)]
        is_general = are_general(self._words[common].tolist(), self._language)
        return self._best(common, np.where(is_general, 0, 1), inside)

    def other_forms(self, is_inside: np.ndarray, words: Collection[str]) -> Suggestions:
        """The forms of these words that would bring more documents, with how many."""
        if not words:
            return []
        outside = self._totals - self._documents(is_inside)
        wanted = merged_forms(self._language).keys(strings(words)).to_pylist()
        forms = np.flatnonzero(is_in(self._base_forms, wanted) & (outside > 0))
        return self._best(forms, outside[forms], outside, words)

    @cached_property
    def _base_forms(self) -> pa.Array:
        return merged_forms(self._language).keys(self._items)

    def going_with(self, is_inside: np.ndarray, known: Collection[str]) -> Suggestions:
        """The words that these documents have more often than the others do."""
        inside = self._documents(is_inside)
        outside = self._totals - inside
        if not (inside.any() and outside.any()):
            return []
        # Most words are too rare to be offered: they are one last term in the comparison.
        is_common = inside >= _LEAST_DOCUMENTS
        sides = (np.append(side[is_common], side[~is_common].sum()) for side in (inside, outside))
        strength = Keyness.of(*sides).strength("log_likelihood")[:-1]
        is_key = strength >= _LEAST_KEYNESS
        return self._best(np.flatnonzero(is_common)[is_key], strength[is_key], inside, known)

    def _documents(self, is_inside: np.ndarray) -> np.ndarray:
        return self._presence.T @ is_inside.astype(self._presence.dtype)

    def _best(
        self,
        numbers: np.ndarray,
        scores: np.ndarray,
        counts: np.ndarray,
        known: Collection[str] = (),
    ) -> Suggestions:
        ranked = numbers[np.argsort(-scores, kind="stable")]
        new = (number for number in ranked if self._words[number] not in known)
        return [(self._words[n], int(counts[n])) for n in islice(new, N_SUGGESTIONS)]
