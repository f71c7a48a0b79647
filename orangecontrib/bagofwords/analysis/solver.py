"""Fitting several linear models to one sparse matrix at once, by conjugate gradients.

LIBLINEAR copies the matrix for each class, cannot be stopped or started from an earlier answer,
and shares one random generator between all threads. This draws no random numbers.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from orangecontrib.bagofwords.core.progress import stop_point

#: From scores and targets to the first and second derivatives of each document's loss.
Loss = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

_MOST_STEPS = 60
#: The fit ends when a step gains less than this share of the penalty.
_TOLERANCE = 4e-3
#: The curvature changes most in the first steps, and costs half a step to measure.
_MEASURED_AT = (0, 2, 6)
_TINY = np.float32(1e-20)


def squared_hinge(scores: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """max(0, 1 − sign × score)²"""
    curvatures = (scores * signs < 1) * np.float32(2)
    return curvatures * (scores - signs), curvatures


def log_loss(scores: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """ln(1 + exp(−sign × score))"""
    wrong = expit(-scores * signs)
    return -signs * wrong, wrong * (1 - wrong)


def squared_error(scores: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(score − target)² / 2"""
    return scores - targets, np.ones_like(scores)


class TermRows:
    """A matrix with a row for each term, in single precision. Both of its products then pass
    once through the terms in order, and jump only among the documents, which are fewer."""

    def __init__(self, matrix: sp.spmatrix) -> None:
        self.values = matrix.astype(np.float32).T.tocsr()

    @cached_property
    def squares(self) -> sp.csr_matrix:
        return self._with(self.values.data**2)

    @cached_property
    def presence(self) -> sp.csr_matrix:
        return self._with(np.ones_like(self.values.data))

    def _with(self, data: np.ndarray) -> sp.csr_matrix:
        return sp.csr_matrix((data, self.values.indices, self.values.indptr), self.values.shape)


@dataclass(frozen=True)
class Linear:
    #: A row for each term, a column for each model.
    coefficients: np.ndarray
    intercepts: np.ndarray

    def take(self, models: np.ndarray) -> Linear:
        return Linear(self.coefficients[:, models], self.intercepts[models])

    def scores(self, matrix: sp.csr_matrix) -> np.ndarray:
        single = matrix.astype(self.coefficients.dtype)  # or SciPy would convert the coefficients
        return single @ self.coefficients + self.intercepts.astype(float)


def minimise(
    terms: TermRows,
    loss: Loss,
    targets: np.ndarray,
    costs: np.ndarray,
    penalties: np.ndarray,
    start: Linear | None = None,
) -> Linear:
    """For each column of `targets`: Σ cost × loss + Σ penalty × coefficient² / 2.

    `costs` has a row for each document, and is 0 for one that is held out. `penalties` has the
    coefficients' shape. The intercepts are free.
    """
    by_term, by_document = terms.values, terms.values.T
    targets, costs = targets.astype(np.float32), costs.astype(np.float32)
    costs = np.ascontiguousarray(np.broadcast_to(costs, targets.shape))
    if start is None:
        weights, scores = np.zeros_like(penalties), np.zeros_like(targets)
        intercepts = np.zeros(targets.shape[1], np.float32)
    else:
        weights = np.array(start.coefficients, np.float32, order="C")
        intercepts = start.intercepts.astype(np.float32)
        scores = by_document @ weights + intercepts

    def derivatives(at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        slopes, curvatures = loss(at, targets)
        return slopes * costs, curvatures * costs

    direction, before, size_before = np.zeros_like(weights), np.zeros_like(weights), np.inf
    for step in range(_MOST_STEPS):
        stop_point()
        # The intercepts follow the weights. That centres the terms, and saves half of the steps.
        slopes, curvatures = derivatives(scores)
        totals = _sums(curvatures) + np.float32(1e-3)
        shifts = np.clip(_sums(slopes) / totals, -1, 1)
        intercepts -= shifts
        scores -= shifts
        slopes, curvatures = derivatives(scores)
        totals = _sums(curvatures) + np.float32(1e-3)
        if step in _MEASURED_AT:
            means = by_term @ curvatures
            spreads = np.maximum(terms.squares @ curvatures - means * (means / totals), 0)
            reach = 1 / (penalties + spreads)
        pulls = weights * penalties
        gradient = by_term @ (slopes - curvatures * (_sums(slopes) / totals))
        gradient += pulls
        steepest = gradient * reach
        size = _dot(gradient, steepest)
        if size <= _TINY:
            break
        direction *= max(0.0, (size - _dot(before, steepest)) / size_before)  # Polak and Ribière
        direction += steepest
        before, size_before = gradient, size
        stop_point()
        change = by_document @ direction
        offsets = _sums(curvatures * change) / totals
        change -= offsets
        pull, stiffness = _dot(pulls, direction), _dot(direction, direction * penalties)
        length = _step_length(derivatives, scores, change, pull, stiffness)
        weights -= length * direction
        intercepts += length * offsets
        scores -= length * change
        if length * size < _TOLERANCE * _dot(weights, pulls):
            break
    return Linear(weights, intercepts)


def _step_length(
    derivatives: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    scores: np.ndarray,
    change: np.ndarray,
    pull: float,
    stiffness: float,
) -> float:
    """Newton's method along a line, which needs no product with the matrix."""
    length, low, high, squares = 0.0, 0.0, np.inf, change**2
    for _ in range(8):
        slopes, curvatures = derivatives(scores - length * change)
        descent = pull - length * stiffness + _dot(slopes, change)
        low, high = (length, high) if descent > 0 else (low, length)
        further = descent / (stiffness + _dot(curvatures, squares) + float(_TINY))
        if abs(further) < 0.05 * length:
            return length + further
        length = length + further if low <= length + further <= high else (low + high) / 2
    return length


def _dot(first: np.ndarray, second: np.ndarray) -> float:
    """Not BLAS, whose threads would compete with ours, and whose sums depend on their number."""
    return float(np.einsum("i,i", first.ravel(), second.ravel()))


def _sums(values: np.ndarray) -> np.ndarray:
    return np.einsum("ij->j", values)
