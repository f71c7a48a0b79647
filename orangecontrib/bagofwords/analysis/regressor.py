"""Training a linear model that predicts a number, such as a rating: ridge regression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.fitting import FitQueue, SeenColumns, columns_with_values
from orangecontrib.bagofwords.analysis.methods import Examples, penalties, telling
from orangecontrib.bagofwords.analysis.solver import Linear, minimise, squared_error
from orangecontrib.bagofwords.analysis.validation import all_folds, enough_folds, least, without
from orangecontrib.bagofwords.core.progress import Progress, no_progress

USUAL_ALPHA, _STEP = 1.0, 2.5


@dataclass(frozen=True, eq=False)
class Regressor(SeenColumns):
    #: A row for each column of the matrix, and one column, as a classifier has one for each class.
    coefficients: np.ndarray
    intercepts: np.ndarray
    #: Of the training documents' values.
    mean: float
    lowest: float
    highest: float
    seen: np.ndarray
    regularization: float
    n_held_out: int

    def values(self, matrix: sp.csr_matrix) -> np.ndarray:
        """Never outside the range of the training documents: no rating is 5.4 of 5."""
        scores = (matrix @ self.coefficients + self.intercepts)[:, 0]
        return np.where(self.knows(matrix), scores.clip(self.lowest, self.highest), self.mean)


def train_regressor(
    examples: Examples, alpha: float | None, from_counts: bool, progress: Progress = no_progress
) -> Regressor:
    """Without `alpha`, inner validation chooses it."""
    folds = [] if alpha else enough_folds(_no_classes(examples), examples.texts)
    trainer = _Trainer(examples, from_counts, progress, 4 * len(folds) + 1)
    latest: list[Linear] = []

    @cache
    def loss(value: float) -> float:
        latest[:] = trainer.fit(folds, value, latest)
        rows = np.concatenate(folds)
        errors = trainer.predictions(folds, latest) - examples.targets[rows]
        return float(examples.weights[rows] @ errors**2)

    value = least(loss, USUAL_ALPHA, [_STEP, 1 / _STEP]) if folds else alpha or USUAL_ALPHA
    (linear,) = trainer.fit([np.empty(0, int)], value, latest[:1])
    return Regressor(
        trainer.spread * linear.coefficients.astype(float),
        trainer.spread * linear.intercepts.astype(float) + trainer.mean,
        trainer.mean,
        lowest=float(examples.targets.min()),
        highest=float(examples.targets.max()),
        seen=columns_with_values(examples.matrix),
        regularization=value,
        n_held_out=sum(map(len, folds)),
    )


def held_out_values(
    examples: Examples, alpha: float, from_counts: bool, progress: Progress = no_progress
) -> np.ndarray:
    """Each document's, from a model that has not seen it; NaN if all have the same text."""
    values = np.full(len(examples.targets), np.nan)
    if folds := all_folds(_no_classes(examples), examples.texts):
        trainer = _Trainer(examples, from_counts, progress, len(folds))
        values[np.concatenate(folds)] = trainer.predictions(folds, trainer.fit(folds, alpha))
    return values


def _no_classes(examples: Examples) -> np.ndarray:
    return np.zeros(len(examples.targets), int)


class _Trainer:
    """Works on standardised values, which single precision can hold."""

    def __init__(
        self, examples: Examples, from_counts: bool, progress: Progress, n_expected_fits: int
    ) -> None:
        self._examples, self._emphasis = examples, telling if from_counts else None
        self._queue = FitQueue(examples, progress, n_expected_fits)
        self.mean = float(np.average(examples.targets, weights=examples.weights))
        self.spread = float(examples.targets.std()) or 1.0

    def fit(
        self, folds: Sequence[np.ndarray], alpha: float, starts: Sequence[Linear] = ()
    ) -> list[Linear]:
        examples, terms = self._examples, self._examples.terms
        targets = ((examples.targets - self.mean) / self.spread)[:, None]

        def fit_one(fold: int) -> Linear:
            weights = without(examples.weights / examples.weights.mean(), folds[fold])
            is_high = targets > np.average(targets[:, 0], weights=weights)
            held = penalties(terms, weights, is_high, self._emphasis)
            start = starts[fold] if starts else None
            return minimise(terms, squared_error, targets, weights[:, None] / alpha, held, start)

        return list(self._queue.run(fit_one, range(len(folds))))

    def predictions(self, folds: Sequence[np.ndarray], models: Sequence[Linear]) -> np.ndarray:
        """Of the held-out rows, fold after fold."""
        matrix, targets = self._examples.matrix, self._examples.targets
        scores = [model.scores(matrix[rows]) for rows, model in zip(folds, models, strict=True)]
        values = self.spread * np.vstack(scores)[:, 0] + self.mean
        return values.clip(targets.min(), targets.max())
