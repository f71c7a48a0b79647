"""The linear classifiers. Each gives, for every class, a weight per column and an intercept."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from orangecontrib.bagofwords.core.weights import TF_IDF, Weighting

# LIBLINEAR has one random generator for the whole process. Two fits at once, as when a widget
# trains beside Test and Score, would draw from each other's sequence and not be repeatable.
_LIBLINEAR = threading.Lock()
#: LIBLINEAR's own default for its dual solvers. scikit-learn's 0.0001 only takes longer.
_TOLERANCE = 0.1


@dataclass(frozen=True)
class Examples:
    matrix: sp.csr_matrix
    #: Numbered from 0, and each number occurs.
    classes: np.ndarray
    weights: np.ndarray
    #: A number for each row, which copies of a text share. None if all differ.
    copies: np.ndarray | None = None

    @property
    def n_classes(self) -> int:
        return int(self.classes.max()) + 1

    def take(self, rows: np.ndarray) -> Examples:
        copies = None if self.copies is None else self.copies[rows]
        return Examples(self.matrix[rows], self.classes[rows], self.weights[rows], copies)


def copies_among(matrix: sp.csr_matrix) -> np.ndarray:
    """For each row, the first row that is equal to it. Empty rows are no copies of each other."""
    sums = matrix @ np.random.RandomState(0).uniform(1, 2, matrix.shape[1])
    _, firsts, numbers = np.unique(sums, return_index=True, return_inverse=True)
    return np.where(np.diff(matrix.indptr) > 0, firsts[numbers], np.arange(len(sums)))


#: Yields the weights and the intercept of each class in turn, which lets the caller cancel.
Train = Callable[[Examples, float], Iterator[tuple[np.ndarray, float]]]


@dataclass(frozen=True)
class Method:
    id: str
    label: str
    purpose: str
    train: Train
    #: The regularization parameter, its usual value, and the factor between values worth trying.
    parameter: str
    usual: float
    step: float
    #: What plain counts are turned into, and how the model is trained on that if it differs.
    weighting: Weighting
    train_on_counts: Train | None = None

    def describe_weights(self) -> str:
        emphasis = ", with more weight on terms that tell the classes apart"
        return self.weighting.label() + (emphasis if self.train_on_counts else "")


def _svm(c: float) -> Any:
    return LinearSVC(C=c, dual=True, tol=_TOLERANCE, random_state=0)


def _logistic(c: float) -> Any:
    return LogisticRegression(C=c, solver="liblinear", dual=True, tol=_TOLERANCE, random_state=0)


def _against_the_rest(
    estimator: Callable[[float], Any],
    emphasis: Callable[[np.ndarray], np.ndarray] | None,
    examples: Examples,
    c: float,
) -> Iterator[tuple[np.ndarray, float]]:
    """One model for each class. `emphasis` scales the columns by their log-count ratios."""
    matrix, weights = examples.matrix, examples.weights
    mean_squares = np.bincount(matrix.indices, matrix.data**2, matrix.shape[1]) / len(weights)
    present = sp.csr_matrix((np.ones(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
    in_all, scaled, indices = weights @ present, matrix.copy(), matrix.indices.astype(np.intp)
    for label in range(1 if examples.n_classes == 2 else examples.n_classes):
        member = examples.classes == label
        scale = np.ones(matrix.shape[1])
        if emphasis:
            inside = weights[member] @ present[member]
            scale = emphasis(log_count_ratios(inside, in_all - inside))
        # Rows get a mean square length of 1, so that C means the same for any weighting.
        scale /= np.sqrt(mean_squares @ scale**2) or 1
        np.multiply(matrix.data, scale[indices], out=scaled.data)
        with _LIBLINEAR, config_context(assume_finite=True, skip_parameter_validation=True):
            model = estimator(c).fit(scaled, member, weights)
        yield model.coef_[0] * scale, model.intercept_[0]
    if examples.n_classes == 2:
        yield np.zeros(matrix.shape[1]), 0.0


def log_count_ratios(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """How much likelier each term is in a class than outside it (Wang and Manning, 2012)."""
    inside, outside = inside + 1, outside + 1
    return np.log(inside / outside * (outside.sum() / inside.sum()))


def _bayes(estimator: Any, examples: Examples, alpha: float) -> Iterator[tuple[np.ndarray, float]]:
    model = estimator(alpha=alpha).fit(examples.matrix, examples.classes, examples.weights)
    # Complement naive Bayes leaves out the class priors.
    priors = model.class_log_prior_ * (estimator is MultinomialNB)
    return zip(model.feature_log_prob_, priors, strict=True)


METHODS = {
    method.id: method
    for method in (
        Method(
            "svm",
            "Linear SVM",
            "Usually the most accurate.",
            partial(_against_the_rest, _svm, None),
            parameter="C",
            usual=1.0,
            step=2.0,
            weighting=TF_IDF,
            train_on_counts=partial(
                _against_the_rest, _svm, lambda ratios: np.sqrt(0.5 + np.abs(ratios))
            ),
        ),
        Method(
            "logistic",
            "Logistic regression",
            "Close to the SVM in accuracy.",
            partial(_against_the_rest, _logistic, None),
            parameter="C",
            usual=30.0,
            step=3.0,
            weighting=TF_IDF,
        ),
        Method(
            "multinomial_nb",
            "Multinomial naive Bayes",
            "The quickest; good with few or short documents.",
            partial(_bayes, MultinomialNB),
            parameter="α",
            usual=0.1,
            step=3.0,
            weighting=TF_IDF,
        ),
        Method(
            "complement_nb",
            "Complement naive Bayes",
            "Naive Bayes for classes of unequal size.",
            partial(_bayes, ComplementNB),
            parameter="α",
            usual=0.3,
            step=3.0,
            weighting=TF_IDF,
        ),
        Method(
            "nb_svm",
            "NB-SVM",
            "An SVM on naive Bayes's log-count ratios; made for sentiment, with word pairs.",
            partial(_against_the_rest, _svm, lambda ratios: ratios),
            parameter="C",
            usual=1.0,
            step=2.0,
            weighting=Weighting("binary", "none", "l2"),
        ),
    )
}
