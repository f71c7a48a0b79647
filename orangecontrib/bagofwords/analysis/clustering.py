"""Grouping the rows of a sparse matrix by their direction: LSA, then spherical k-means."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.core.progress import stop_point

#: The label of a row without values.
NO_CLUSTER = -1
_ROUNDS, _STARTS, _POWER_STEPS = 20, 8, 4
#: Rows among which the first centres are sought.
_MOST_FOR_STARTS = 4000
_SMALL_PRODUCT = 2**18

Rows = TypeVar("Rows", np.ndarray, sp.csr_matrix)


class Clusters(NamedTuple):
    labels: np.ndarray
    #: A row of length 1 for each cluster. None is empty, so there can be fewer than were asked for.
    centres: np.ndarray


def unit_rows(matrix: Rows) -> Rows:
    """A copy in single precision whose rows have length 1, or are zero."""
    matrix = matrix.astype(np.float32)
    if isinstance(matrix, np.ndarray):
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    lengths = np.sqrt(matrix.power(2) @ np.ones(matrix.shape[1], np.float32))
    matrix.data /= np.maximum(lengths, 1e-12).repeat(np.diff(matrix.indptr))
    return matrix


def lsa(matrix: sp.csr_matrix, n_components: int, seed: int = 0) -> np.ndarray:
    """The rows' coordinates on the first singular vectors, or on as many as there are.

    By subspace iteration (Halko, Martinsson and Tropp), which is close enough for grouping and
    several times as quick as the exact `Components`.
    """
    matrix = matrix.astype(np.float32, copy=False)
    size = min(n_components + 10, *matrix.shape)
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], size), np.float32)
    for _ in range(_POWER_STEPS):
        stop_point()
        basis = matrix.T @ (matrix @ basis)
        values, vectors = _axes(basis)
        basis = basis @ (vectors / np.sqrt(values)).astype(np.float32)
    placed = matrix @ basis
    return placed @ _axes(placed)[1][:, :n_components].astype(np.float32)


def cluster(
    matrix: sp.csr_matrix, k: int, placed: np.ndarray | None = None, seed: int = 0
) -> Clusters:
    """Of rows of length 1. `placed` is their `lsa` if at hand; up to 2k components are used.

    Among the terms, k-means stays near its start, since two short texts seldom share one. So it
    starts from groups that were found among the components.
    """
    labels, rows = np.full(matrix.shape[0], NO_CLUSTER), np.flatnonzero(np.diff(matrix.indptr))
    if not len(rows):
        return Clusters(labels, np.empty((0, matrix.shape[1]), np.float32))
    placed = lsa(matrix, 2 * k, seed) if placed is None else placed
    points, generator = unit_rows(placed[rows, : 2 * k]), np.random.default_rng(seed)
    some = points[generator.permutation(len(points))[:_MOST_FOR_STARTS]]
    tries = [_k_means(some, _spread_out(some, k, generator))[1] for _ in range(_STARTS)]
    best = max(tries, key=lambda centres: _cosines(some, centres).max(axis=1).sum())
    first, _ = _k_means(points, best)
    filled = matrix[rows]
    labels[rows], centres = _k_means(filled, centres_of(filled, first), rounds=6)
    return Clusters(labels, centres)


def sums_by(
    matrix: sp.csr_matrix | np.ndarray,
    labels: np.ndarray,
    k: int,
    factors: np.ndarray | None = None,
) -> np.ndarray:
    """For each of k labels, the sum of its rows times their factors. Label -1 is left out."""
    is_in = labels >= 0
    ends = np.concatenate(([0], is_in.cumsum()))
    values = np.ones(ends[-1], np.float32) if factors is None else factors[is_in]
    members = sp.csc_matrix((values, labels[is_in], ends), (k, len(labels)))
    return (members.tocsr() @ matrix).toarray() if sp.issparse(matrix) else members @ matrix


def centres_of(matrix: sp.csr_matrix | np.ndarray, labels: np.ndarray) -> np.ndarray:
    return unit_rows(sums_by(matrix, labels, labels.max() + 1))


def _axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns' squared singular values that are more than rounding, and their directions."""
    precise = vectors.astype(float)
    values, axes = np.linalg.eigh(precise.T @ precise)
    kept = np.flatnonzero(values > 1e-11 * values.max(initial=0))[::-1]
    return values[kept], axes[:, kept]


def _cosines(points: sp.csr_matrix | np.ndarray, centres: np.ndarray) -> np.ndarray:
    """In blocks too small for BLAS's threads, which on a busy computer wait for each other."""
    if not isinstance(points, np.ndarray):
        return points @ centres.T
    size = max(_SMALL_PRODUCT // centres.size, 16)
    return np.vstack([points[row : row + size] @ centres.T for row in range(0, len(points), size)])


def _spread_out(points: np.ndarray, k: int, generator: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: of a few points that are far from those taken, the most useful is next."""
    taken = [generator.integers(len(points))]
    distances = np.maximum(1 - _cosines(points, points[taken])[:, 0], 0)
    while len(taken) < k and distances.max() > 1e-5:
        ends = distances.cumsum(dtype=float)
        drawn = np.searchsorted(ends, generator.random(4) * ends[-1])
        after = np.clip(1 - _cosines(points, points[drawn]).T, 0, distances)
        best = after.sum(axis=1).argmin()
        taken.append(drawn[best])
        distances = after[best]
    return points[taken]


def _k_means(
    points: sp.csr_matrix | np.ndarray, centres: np.ndarray, rounds: int = _ROUNDS
) -> tuple[np.ndarray, np.ndarray]:
    labels = np.full(points.shape[0], NO_CLUSTER)
    for _ in range(rounds):
        stop_point()
        before, labels = labels, _cosines(points, centres).argmax(axis=1)
        labels = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
        centres = centres_of(points, labels)
        if (labels != before).mean() < 0.002:
            break
    return labels, centres
