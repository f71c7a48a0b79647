"""Themes as weighted lists of terms, which place any document in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.clustering import (
    NO_CLUSTER,
    cluster,
    lsa,
    sums_by,
    unit_rows,
)
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point
from orangecontrib.bagofwords.core.sequences import strings, to_numpy

NO_THEME = NO_CLUSTER
MOST_THEMES, MOST_CHOSEN = 100, 20
MOST_TERMS, _MOST_IN_PROFILE = 10_000, 500
#: A term belongs to a theme that has it more often than the rest by this many standard deviations.
_LEAST_Z = 1.96
#: A document needs this share of the weight of a theme's first term, from one term or several.
_LEAST_FIT = 0.4
#: Two groups with a larger cosine can be one subject.
_ALIKE = 0.2
_NEARLY_ALL = 0.8
#: Texts are short if half of them have fewer terms.
_SHORT = 40
_IDF_POWER, _PHRASE_WEIGHT, _ROUNDS = 1.5, 0.3, 3

#: Weights by the keys of terms. They are whole numbers, so that a saved theme is exact.
Profile = dict[str, int]


@dataclass(frozen=True, eq=False)
class Subjects:
    """Documents in the terms that can make a theme."""

    #: Sublinear TF-IDF in rows of length 1.
    weights: sp.csr_matrix
    keys: np.ndarray
    #: Each term as it is most often written.
    names: np.ndarray

    @classmethod
    def of(cls, counts: Counts, names: np.ndarray) -> Subjects:
        matrix = _sublinear(counts.matrix)
        # Stronger than usual: a text's commonest words say the least about its subject.
        idf = (np.log((1 + counts.n_documents) / (1 + counts.documents)) + 1) ** _IDF_POWER
        matrix.data *= idf[matrix.indices]
        return cls(unit_rows(matrix), to_numpy(counts.terms), names)

    def of_rows(self, rows: np.ndarray) -> Subjects:
        return Subjects(self.weights[rows], self.keys, self.names)

    @cached_property
    def presence(self) -> sp.csr_matrix:
        return self.weights.sign()

    @cached_property
    def documents(self) -> np.ndarray:
        return self.weights.getnnz(axis=0)

    def marked(self, labels: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """For each theme and term: how many documents have it, and if that is more than chance."""
        having = sums_by(self.presence, labels, k).astype(float)
        n = max(len(labels), 1)
        shares = np.bincount(labels[labels >= 0], minlength=k)[:, None] / n
        expected = self.documents * shares
        deviation = np.sqrt(expected * (1 - shares) * (1 - self.documents / n))
        return having, (having >= 2) & (having - expected > _LEAST_Z * deviation)


def frequent_columns(counts: Counts) -> np.ndarray:
    """The terms that documents share, in an order that does not depend on that of the documents."""
    shared = np.flatnonzero(counts.documents >= 2)
    shared = shared[to_numpy(pc.sort_indices(counts.terms.take(shared)))]
    return shared[np.argsort(-counts.documents[shared], kind="stable")[:MOST_TERMS]]


def find_profiles(
    subjects: Subjects, k: int | None, progress: Progress = no_progress
) -> list[Profile]:
    """Up to k. Without k: as many as the documents can fill, less those that repeat a subject.

    Asked for k groups, k-means packs the many small subjects of short texts together. So it makes
    twice as many. Those that are alike are joined, and the weakest of the others are left out.
    """
    weights = subjects.weights
    if not weights.nnz:
        return []
    weights.sort_indices()
    # The rows go in an order of their own, so that a sorted table has the same themes.
    order = np.argsort(weights @ np.random.default_rng(0).random(weights.shape[1]), kind="stable")
    subjects = subjects.of_rows(order[np.diff(weights.indptr)[order] > 0])
    n_documents = subjects.weights.shape[0]
    most = k or int(np.clip(np.sqrt(n_documents), 2, MOST_CHOSEN))
    # A phrase's words are counted too, so at its full weight it would count twice.
    shares = np.array([_PHRASE_WEIGHT if " " in name else 1.0 for name in subjects.names])
    points = unit_rows(subjects.weights @ sp.diags(shares))
    placed = lsa(points, 2 * most)
    progress(0.3)
    n_groups = 2 * most if np.median(np.diff(points.indptr)) < _SHORT else most
    labels = cluster(points, min(n_groups, n_documents), placed).labels
    labels = _fewer(subjects, labels, most)
    if k is None:
        labels = _distinct(subjects, labels)
    for number in range(_ROUNDS):
        progress(0.7 + 0.3 * number / _ROUNDS)
        found = _profiles(subjects, labels)
        labels = _best(subjects.weights @ found.T, subjects.presence @ found.T, found.max(axis=1))
    found *= np.log(n_documents / np.maximum(subjects.documents, 1)) + 1
    rounded = np.ceil(1000 * found / max(found.max(initial=0), 1e-9)).astype(int)
    return [
        {subjects.keys[column]: int(row[column]) for column in np.flatnonzero(row)}
        for row in rounded
    ]


def closest(counts: Counts, profiles: Sequence[Profile], must_fit: bool = True) -> np.ndarray:
    """For each document: the number of the profile whose terms it has most, or NO_THEME."""
    if not profiles:
        return np.full(counts.n_documents, NO_THEME)
    keys = sorted({key for profile in profiles for key in profile})
    place = {key: number for number, key in enumerate(keys)}
    weights = np.zeros((len(keys), len(profiles)))
    for number, profile in enumerate(profiles):
        weights[[place[key] for key in profile], number] = list(profile.values())
    scores = _sublinear(counts_of(counts, keys)) @ weights
    return _best(scores, scores, weights.max(axis=0) * must_fit)


def counts_of(counts: Counts, keys: Sequence[str]) -> sp.csc_matrix:
    """A column for each key; an empty one if no document has it."""
    columns = to_numpy(pc.index_in(strings(keys), counts.terms).fill_null(-1))
    known = np.flatnonzero(columns >= 0)
    shape = len(counts.terms), len(keys)
    return counts.matrix @ sp.csc_matrix((np.ones(len(known), int), (columns[known], known)), shape)


def _best(scores: np.ndarray, evidence: np.ndarray, strongest: np.ndarray) -> np.ndarray:
    """For each row: the column with the highest score, of those with enough evidence."""
    scores = scores * (evidence >= _LEAST_FIT * strongest)
    return np.column_stack([np.zeros(len(scores)), scores]).argmax(axis=1) + NO_THEME


def _fewer(subjects: Subjects, labels: np.ndarray, most: int) -> np.ndarray:
    """The labels of at most so many groups: alike ones are joined, and then the weakest go.

    By average linkage: a joined group's centre is near everything, and would swallow the rest.
    """
    sums = sums_by(subjects.weights, labels, labels.max() + 1)
    centres, n_parts = unit_rows(sums), np.ones(len(sums))
    cosines = centres @ centres.T
    while len(cosines) > most:
        into, gone = divmod(int(np.triu(cosines, 1).argmax()), len(cosines))
        if into != gone and cosines[into, gone] > _ALIKE:
            pair = [into, gone]
            cosines[into] = cosines[:, into] = np.average(cosines[pair], 0, n_parts[pair])
            sums[into], n_parts[into] = sums[pair].sum(axis=0), n_parts[pair].sum()
        else:
            into, gone = NO_THEME, int(np.linalg.norm(sums, axis=1).argmin())
        left = np.arange(len(cosines)) != gone
        sums, n_parts, cosines = sums[left], n_parts[left], cosines[left][:, left]
        labels = _relabelled(labels, gone, into)
    return labels


def _distinct(subjects: Subjects, labels: np.ndarray) -> np.ndarray:
    """The labels after joining the groups that are about one subject."""
    mean = np.asarray(subjects.weights.mean(axis=0))
    while (k := labels.max() + 1) > 2:
        stop_point()
        sums, sizes = sums_by(subjects.weights, labels, k), np.bincount(labels[labels >= 0])
        # Long texts all have much in common, so only what a group has more of is compared.
        marks = unit_rows(np.maximum(sums - sizes[:, None] * mean, 0))
        # A group of which nearly all have another's first term is a part of that one.
        having = sums_by(subjects.presence[:, marks.argmax(axis=1)], labels, k)
        is_part = having > _NEARLY_ALL * sizes[:, None]
        likeness = np.triu(marks @ marks.T + (is_part | is_part.T), 1)
        if likeness.max() <= _ALIKE:
            break
        into, gone = divmod(int(likeness.argmax()), k)
        labels = _relabelled(labels, gone, into)
    return labels


def _relabelled(labels: np.ndarray, gone: int, into: int) -> np.ndarray:
    return np.where(labels == gone, into, labels - (labels > gone))


def _profiles(subjects: Subjects, labels: np.ndarray) -> np.ndarray:
    """A row of length 1 for each group that has terms of its own."""
    weights, k = subjects.weights, max(labels.max() + 1, 1)
    centres = unit_rows(sums_by(weights, labels, k))
    # Towards each group's first singular vector, in which the terms of its strays fade.
    for _ in range(2):
        closeness = (weights @ centres.T)[np.arange(len(labels)), labels]
        centres = unit_rows(sums_by(weights, labels, k, closeness))
    # The root lets a theme's lesser words count beside its first.
    found = np.sqrt(centres) * subjects.marked(labels, k)[1]
    np.put_along_axis(found, np.argsort(-found, kind="stable")[:, _MOST_IN_PROFILE:], 0, 1)
    return unit_rows(found[found.any(axis=1)])


def _sublinear(counts: sp.csc_matrix) -> sp.csr_matrix:
    matrix = counts.tocsr().astype(float)
    matrix.data = 1 + np.log(matrix.data)
    return matrix
