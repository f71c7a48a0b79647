"""Training a linear classifier whose scores are calibrated log-probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.sparse as sp
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from orangecontrib.bagofwords.analysis.fitting import (
    FitQueue,
    SeenColumns,
    columns_with_values,
    is_large,
)
from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, Fit
from orangecontrib.bagofwords.analysis.solver import Linear
from orangecontrib.bagofwords.analysis.validation import all_folds, enough_folds, least, without
from orangecontrib.bagofwords.core.errors import BagError, check_between, check_choice
from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point

#: A document weighs (1 / the size of its class) to this power.
BALANCING = {"none": 0.0, "some": 0.5, "full": 1.0}
MOST_COEFFICIENTS = 250_000_000

#: Only noisy classes gain from a search for C: not those with this share of held-out right.
_CLEAN = 0.9
#: The most classes, and coefficients, that one thread trains at a time.
_GROUP_CLASSES, _GROUP_COEFFICIENTS = 32, 10_000_000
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
class Classifier(SeenColumns):
    #: A row for each column of the matrix, a column for each class.
    coefficients: np.ndarray
    intercepts: np.ndarray
    priors: np.ndarray
    seen: np.ndarray
    regularization: float
    #: How many documents the regularization and the probabilities were checked on.
    n_held_out: int

    def scores(self, matrix: sp.csr_matrix) -> np.ndarray:
        return matrix @ self.coefficients + self.intercepts

    def probabilities(self, matrix: sp.csr_matrix) -> np.ndarray:
        known = self.knows(matrix)[:, None]
        return np.where(known, softmax(self.scores(matrix), axis=1), self.priors)


def train_classifier(
    examples: Examples, options: Options, from_counts: bool, progress: Progress = no_progress
) -> Classifier:
    """`from_counts` says that the matrix has the method's own weighting, not the user's."""
    folds = enough_folds(examples.targets, examples.texts)
    return train_and_test(examples, options, from_counts, folds, progress)[0]


def train_and_test(
    examples: Examples,
    options: Options,
    from_counts: bool,
    folds: Sequence[np.ndarray],
    progress: Progress = no_progress,
) -> tuple[Classifier, np.ndarray]:
    """Also each document's probabilities while it was held out; NaN if it is in no fold."""
    matrix, method = examples.matrix, METHODS[options.method]
    trainer = _Trainer(examples, options, from_counts, progress, 2 * len(folds) + 1)
    latest: list[Linear] = []

    @cache
    def validate(value: float) -> _Calibration:
        latest[:] = trainer.fit(folds, value, latest)
        return trainer.calibrated(folds, latest)

    value = options.regularization or method.usual
    is_clean = validate(value).accuracy >= _CLEAN and method.is_one_against_rest
    if options.regularization is None and folds and not is_clean:
        # A larger C takes the longest to train, and gained nothing on any corpus.
        factors = [1 / method.step] + ([] if method.is_one_against_rest else [method.step])
        value = least(lambda value: validate(value).loss, method.usual, factors)
    calibration = validate(value)
    (linear,) = trainer.fit([np.empty(0, int)], value, latest[:1])
    coefficients = np.multiply(linear.coefficients, calibration.slope, dtype=float, order="C")
    intercepts = calibration.slope * linear.intercepts.astype(float) + calibration.shifts
    # Adding one number to all classes changes no probability. Centred, a sign means for or against.
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    seen = columns_with_values(matrix)
    coefficients[~seen] = 0
    priors = np.bincount(examples.targets, trainer.judged) / trainer.judged.sum()
    n_held_out = sum(map(len, folds))
    intercepts -= intercepts.mean()
    classifier = Classifier(coefficients, intercepts, priors, seen, value, n_held_out)
    return classifier, calibration.probabilities(folds, len(examples.targets))


def held_out_probabilities(
    examples: Examples, options: Options, from_counts: bool, progress: Progress = no_progress
) -> np.ndarray:
    """Each document's, from a model that has not seen it; NaN for the only text of a class."""
    folds = all_folds(examples.targets, examples.texts)
    trainer = _Trainer(examples, options, from_counts, progress, len(folds))
    models = trainer.fit(folds, options.regularization or METHODS[options.method].usual)
    return trainer.calibrated(folds, models).probabilities(folds, len(examples.targets))


class _Trainer:
    def __init__(
        self,
        examples: Examples,
        options: Options,
        from_counts: bool,
        progress: Progress,
        n_expected_fits: int,
    ) -> None:
        n_classes, n_terms = examples.n_classes, examples.matrix.shape[1]
        if n_classes * n_terms > MOST_COEFFICIENTS:
            raise BagError(
                f"{n_classes:,} classes × {n_terms:,} terms are more than the "
                f"{MOST_COEFFICIENTS:,} coefficients allowed. "
                "Prune the vocabulary or merge classes."
            )
        self._examples = examples
        method = METHODS[options.method]
        self._train = method.trainer(from_counts)
        sizes = np.bincount(examples.targets, examples.weights)
        weights = examples.weights * (sizes ** -BALANCING[options.balancing])[examples.targets]
        self._weights = weights / weights.mean()
        #: Full balancing asks for the probabilities of a world with equally likely classes.
        self.judged = self._weights if options.balancing == "full" else examples.weights
        # The groups depend on the data alone, so that any computer gives the same model.
        self._groups = [np.arange(n_classes)]
        if method.is_one_against_rest and n_classes == 2:
            self._groups = [np.array([0])]
        elif method.is_one_against_rest and is_large(examples):
            size = min(_GROUP_CLASSES, max(_GROUP_COEFFICIENTS // n_terms, 1))
            self._groups = np.array_split(self._groups[0], 2 * -(-n_classes // (2 * size)))
            self._groups = [labels for labels in self._groups if len(labels)]
        self._queue = FitQueue(examples, progress, n_expected_fits * len(self._groups))

    def fit(
        self, folds: Sequence[np.ndarray], value: float, starts: Sequence[Linear] = ()
    ) -> list[Linear]:
        """A model for each set of held-out rows."""
        examples, n_classes = self._examples, self._examples.n_classes

        def fit_group(job: tuple[int, np.ndarray]) -> Linear:
            fold, labels = job
            start = starts[fold].take(labels) if starts else None
            weights = without(self._weights, folds[fold])
            return self._train(Fit(examples, weights, value, labels, start))

        shape = examples.matrix.shape[1], n_classes
        models = [Linear(np.zeros(shape, np.float32), np.zeros(n_classes)) for _ in folds]
        jobs = [(fold, labels) for fold in range(len(folds)) for labels in self._groups]
        for (fold, labels), linear in zip(jobs, self._queue.run(fit_group, jobs), strict=True):
            models[fold].coefficients[:, labels[0] : labels[-1] + 1] = linear.coefficients
            models[fold].intercepts[labels] = linear.intercepts
        return models

    def calibrated(self, folds: Sequence[np.ndarray], models: Sequence[Linear]) -> _Calibration:
        examples, n = self._examples, self._examples.n_classes
        if not folds:
            return _Calibration(1.0, np.zeros(n), 0.0, 0.0, np.empty((0, n)))
        scores = np.vstack(
            [model.scores(examples.matrix[rows]) for rows, model in zip(folds, models, strict=True)]
        )
        rows = np.concatenate(folds)
        n_texts = len(np.unique(examples.texts[rows]))
        return _calibrate(scores, examples.targets[rows], self.judged[rows], n_texts)


@dataclass(frozen=True)
class _Calibration:
    """Log-probabilities are slope × score + the class's shift, up to a constant."""

    slope: float
    shifts: np.ndarray
    loss: float
    accuracy: float
    #: Of the held-out rows, fold after fold.
    scores: np.ndarray

    def probabilities(self, folds: Sequence[np.ndarray], n_rows: int) -> np.ndarray:
        found = np.full((n_rows, len(self.shifts)), np.nan)
        if folds:
            found[np.concatenate(folds)] = softmax(self.slope * self.scores + self.shifts, axis=1)
        return found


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
        sloped = np.exp(min(parameters[0], 10)) * scores / spread
        logs = log_softmax(sloped + parameters[1:], axis=1)
        errors = weights * (np.exp(logs) - targets)
        gradient = np.r_[(errors * sloped).sum(), errors.sum(axis=0)]
        pull = parameters * np.r_[_SLOPE_PULL, np.full(n_classes, _SHIFT_PULL)]
        loss = (pull @ parameters) / 2 - (weights * targets * logs).sum()
        return loss / n_texts, (gradient + pull) / n_texts

    # Not L-BFGS-B, which takes ten times as long when its BLAS threads have to share the cores.
    start = np.zeros(1 + n_classes)
    best = minimize(loss_and_gradient, start, jac=True, method="BFGS", tol=1e-4)
    accuracy = float(np.mean(scores.argmax(axis=1) == classes))
    slope = float(np.exp(best.x[0]) / spread)
    return _Calibration(slope, best.x[1:], float(best.fun), accuracy, scores)
