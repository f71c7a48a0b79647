"""Training a linear classifier whose scores are calibrated log-probabilities."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, Method, Train
from orangecontrib.bagofwords.core.errors import BagError, check_between, check_choice
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of, stop_point

#: A document weighs (1 / the size of its class) to this power.
BALANCING = {"none": 0.0, "some": 0.5, "full": 1.0}
MOST_COEFFICIENTS = 250_000_000

_INNER_FOLDS = 5
#: Further inner folds are skipped once this many documents have been held out.
_ENOUGH_HELD_OUT = 1500
_MOST_STEPS = 3
#: Of more documents than this, a sample chooses the regularization.
MOST_SEARCHED = 50_000
#: How firmly calibration holds the logarithm of its slope, and each class's shift, to zero.
_SLOPE_PULL, _SHIFT_PULL = 1.0, 10.0


@dataclass(frozen=True)
class Options:
    method: str = "svm"
    #: C or α; None to choose it by inner validation.
    regularization: float | None = None
    balancing: str = "some"

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("balancing", self.balancing, BALANCING)
        if self.regularization is not None:
            check_between("regularization", self.regularization, 1e-6, 1e6)


@dataclass(frozen=True, eq=False)
class Classifier:
    #: A row for each column of the matrix, a column for each class.
    coefficients: np.ndarray
    intercepts: np.ndarray
    priors: np.ndarray
    #: The columns in which some training document has a value.
    seen: np.ndarray
    regularization: float
    #: How many documents the regularization and the probabilities were checked on.
    n_held_out: int

    def scores(self, matrix: sp.csr_matrix) -> np.ndarray:
        return matrix @ self.coefficients + self.intercepts

    def knows(self, matrix: sp.csr_matrix) -> np.ndarray:
        """Which rows have anything that the classifier has seen."""
        return abs(matrix) @ self.seen > 0

    def probabilities(self, matrix: sp.csr_matrix) -> np.ndarray:
        known = self.knows(matrix)[:, None]
        return np.where(known, softmax(self.scores(matrix), axis=1), self.priors)


def train_classifier(
    examples: Examples, options: Options, from_counts: bool, progress: Progress = no_progress
) -> Classifier:
    """`from_counts` says that the matrix has the method's own weighting, not the user's."""
    matrix, n_classes, method = examples.matrix, examples.n_classes, METHODS[options.method]
    if n_classes * matrix.shape[1] > MOST_COEFFICIENTS:
        raise BagError(
            f"{n_classes:,} classes × {matrix.shape[1]:,} terms are more than the "
            f"{MOST_COEFFICIENTS:,} coefficients allowed. Prune the vocabulary or merge classes."
        )
    if options.regularization is None and matrix.shape[0] > max(MOST_SEARCHED, n_classes):
        trial = train_classifier(_sample(examples), options, from_counts, part_of(progress, 0, 0.2))
        options = replace(options, regularization=trial.regularization)
        progress = part_of(progress, 0.2, 1)
    sizes = np.bincount(examples.classes, examples.weights)
    factors = sizes ** -BALANCING[options.balancing]
    weights = examples.weights * factors[examples.classes]
    balanced = replace(examples, weights=weights / weights.mean())
    # Full balancing asks for the probabilities of a world in which the classes are equally likely.
    judged = balanced if options.balancing == "full" else examples
    copies = np.arange(matrix.shape[0]) if examples.copies is None else examples.copies
    folds = _inner_folds(examples.classes, copies)
    fits = count()
    expected_fits = n_classes * (1 + len(folds) * (1 if options.regularization else 4))
    train: Train = (from_counts and method.train_on_counts) or method.train

    def fit(part: Examples, value: float) -> tuple[np.ndarray, np.ndarray]:
        coefficients, intercepts = np.empty((n_classes, matrix.shape[1])), np.empty(n_classes)
        for label, of_class in enumerate(train(part, value)):
            coefficients[label], intercepts[label] = of_class
            progress(min(next(fits) / expected_fits, 1))
        return np.ascontiguousarray(coefficients.T), intercepts

    @cache
    def validate(value: float) -> _Calibration:
        if not folds:
            return _Calibration(1.0, np.zeros(n_classes), 0.0)
        scores = []
        for held_out in folds:
            rest = np.delete(np.arange(matrix.shape[0]), held_out)
            coefficients, intercepts = fit(balanced.take(rest), value)
            scores.append(matrix[held_out] @ coefficients + intercepts)
        rows = np.concatenate(folds)
        n_texts = len(np.unique(copies[rows]))
        return _calibrate(np.vstack(scores), judged.classes[rows], judged.weights[rows], n_texts)

    value = options.regularization or _best(method, lambda value: validate(value).loss)
    calibration = validate(value)
    coefficients, intercepts = fit(balanced, value)
    coefficients *= calibration.slope
    intercepts = calibration.slope * intercepts + calibration.shifts
    # Adding one number to all classes changes no probability. Centred, a sign means for or against.
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    seen = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    coefficients[~seen] = 0
    priors = np.bincount(judged.classes, judged.weights) / judged.weights.sum()
    n_held_out = sum(map(len, folds))
    return Classifier(coefficients, intercepts - intercepts.mean(), priors, seen, value, n_held_out)


def _sample(examples: Examples) -> Examples:
    """With every class in it."""
    shuffled = np.random.RandomState(0).permutation(len(examples.classes))
    firsts = np.unique(examples.classes, return_index=True)[1]
    return examples.take(np.union1d(firsts, shuffled[: max(MOST_SEARCHED - len(firsts), 0)]))


def _inner_folds(classes: np.ndarray, copies: np.ndarray) -> list[np.ndarray]:
    """Stratified sets of rows to hold out. Copies go together, and no class is held out whole."""
    _, firsts, texts = np.unique(copies, return_index=True, return_inverse=True)
    labels = classes[firsts]
    shuffled = np.random.RandomState(0).permutation(len(firsts))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    order = order[np.bincount(labels)[labels[order]] > 1]
    folds, sizes = [], np.bincount(classes)
    for start in range(min(_INNER_FOLDS, len(order))):
        is_out = np.isin(texts, order[start::_INNER_FOLDS])
        # Copies can have several classes, so stratifying by the first does not ensure this.
        emptied = np.flatnonzero(np.bincount(classes[is_out], minlength=len(sizes)) == sizes)
        is_out &= ~np.isin(texts, texts[np.isin(classes, emptied)])
        if is_out.any():
            folds.append(np.flatnonzero(is_out))
    return folds[: -(-_ENOUGH_HELD_OUT // len(np.unique(texts[folds[0]])))] if folds else []


def _best(method: Method, loss: Callable[[float], float]) -> float:
    """Walks from the usual value for as long as the loss falls."""
    best = method.usual
    for factor in (1 / method.step, method.step):
        for _ in range(_MOST_STEPS):
            if loss(best * factor) >= loss(best):
                break
            best *= factor
        if best != method.usual:
            break
    return best


@dataclass(frozen=True)
class _Calibration:
    """Log-probabilities are slope × score + the class's shift, up to a constant."""

    slope: float
    shifts: np.ndarray
    loss: float


def _calibrate(
    scores: np.ndarray, classes: np.ndarray, weights: np.ndarray, n_texts: int
) -> _Calibration:
    """Fits the held-out documents' classes, but distrusts what only a few different texts say."""
    n_classes = scores.shape[1]
    scores = scores - scores.mean(axis=1, keepdims=True)
    # Documents that share no word with the rest all score about zero, which says nothing of scale.
    spread = max(scores.std(), 0.25)
    weights = (weights * n_texts / weights.sum())[:, None]
    # As in Platt scaling: a few documents that are all right must not give certainty.
    doubt = n_classes / (n_classes - 1) / (n_texts + 2)
    targets = (1 - doubt) * (classes[:, None] == np.arange(n_classes)) + doubt / n_classes

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        stop_point()
        sloped = np.exp(parameters[0]) * scores / spread
        logs = log_softmax(sloped + parameters[1:], axis=1)
        errors = weights * (np.exp(logs) - targets)
        gradient = np.r_[(errors * sloped).sum(), errors.sum(axis=0)]
        pull = parameters * np.r_[_SLOPE_PULL, np.full(n_classes, _SHIFT_PULL)]
        return (pull @ parameters) / 2 - (weights * targets * logs).sum(), gradient + pull

    bounds = [(-10, 10)] * (1 + n_classes)
    best = minimize(loss_and_gradient, np.zeros(1 + n_classes), jac=True, bounds=bounds)
    return _Calibration(float(np.exp(best.x[0]) / spread), best.x[1:], float(best.fun))
