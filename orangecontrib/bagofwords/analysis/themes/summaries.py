"""What to say about a group of documents: its key words, a name, and which ones are typical."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from orangecontrib.bagofwords.analysis.clustering import sums_by, unit_rows
from orangecontrib.bagofwords.analysis.themes.profiles import Subjects

_MOST_KEY_TERMS = 40
#: A document with fewer terms, such as "Delivery!", is a poor example.
_TELLING_TERMS = 4


@dataclass(frozen=True)
class KeyTerms:
    """The terms that set a group apart, the most telling first."""

    keys: list[str]
    names: list[str]
    #: How many of the group's documents have each.
    documents: list[int]

    def listed(self, most: int) -> list[str]:
        """Without the words that mostly stand in one of the phrases."""
        return list(dict.fromkeys(map(self._in_full, range(len(self.names)))))[:most]

    def proposed_name(self) -> str:
        """The first term, and up to two more that are about as common; or their phrase."""
        chosen: list[str] = []
        for place in range(min(len(self.names), 5)):
            term = self._in_full(place)
            is_new = not any(set(term.split()) & set(other.split()) for other in chosen)
            if is_new and self.documents[place] >= self.documents[0] * (0.4 + 0.15 * len(chosen)):
                chosen.append(term)
        both = sorted(chosen[:2])
        phrases = (name for name in self.names[:8] if sorted(name.split()) == both)
        name = next(phrases, ", ".join(chosen[:3]) or "Theme")
        return name[0].upper() + name[1:]

    def _in_full(self, place: int) -> str:
        word, least = self.names[place], 0.6 * self.documents[place]
        phrases = (
            name
            for name, n in zip(self.names, self.documents, strict=True)
            if n >= least and name != word and f" {word} " in f" {name} "
        )
        return next(phrases, word)


def key_terms(subjects: Subjects, labels: np.ndarray, k: int) -> list[KeyTerms]:
    having, is_marked = subjects.marked(labels, k)
    is_marked |= (having > 0) & ~is_marked.any(axis=1, keepdims=True)
    # Common in the group, and seldom outside it.
    strengths = is_marked * having**1.7 / np.maximum(subjects.documents, 1) ** 0.7
    found = []
    for strength, documents in zip(strengths, having.astype(int), strict=True):
        best = np.argsort(-strength, kind="stable")[:_MOST_KEY_TERMS]
        best = best[strength[best] > 0]
        lists = (values[best].tolist() for values in (subjects.keys, subjects.names, documents))
        found.append(KeyTerms(*lists))
    return found


def has_first_term(subjects: Subjects, labels: np.ndarray, terms: list[KeyTerms]) -> np.ndarray:
    """For each document: whether it has the most telling of its group's `key_terms`."""
    found = np.zeros(len(labels), bool)
    for label, its in enumerate(terms):
        if its.keys:
            rows = np.flatnonzero(labels == label)
            found[rows] = subjects.weights[rows][:, subjects.keys == its.keys[0]].getnnz(axis=1)
    return found


def typicality(subjects: Subjects, labels: np.ndarray, k: int) -> np.ndarray:
    """How close each document is to the centre of its group; 0 for one without a group."""
    weights = subjects.weights
    centres = unit_rows(sums_by(weights, labels, k + 1))  # the last is empty, for the label -1
    sizes = np.diff(weights.indptr)
    rows = np.arange(len(labels)).repeat(sizes)
    products = weights.data * centres[labels[rows], weights.indices]
    cosines = np.bincount(rows, products, len(labels))
    return (cosines * np.sqrt(np.minimum(sizes / _TELLING_TERMS, 1))).round(5)
