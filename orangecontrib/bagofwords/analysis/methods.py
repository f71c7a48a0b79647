"""The linear models. Each gives, for some classes, a weight per column and an intercept."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from orangecontrib.bagofwords.analysis.solver import (
    Linear,
    Loss,
    TermRows,
    log_loss,
    minimise,
    squared_hinge,
)
from orangecontrib.bagofwords.core.weights import TF_IDF, Weighting


@dataclass(frozen=True)
class Examples:
    matrix: sp.csr_matrix
    #: Classes, numbered from 0 so that each number occurs; or the values of a numeric target.
    targets: np.ndarray
    weights: np.ndarray
    #: A number for each row, which copies of a text share. None if all differ.
    copies: np.ndarray | None = None

    @property
    def n_classes(self) -> int:
        return int(self.targets.max()) + 1

    @property
    def texts(self) -> np.ndarray:
        return np.arange(len(self.targets)) if self.copies is None else self.copies

    @cached_property
    def terms(self) -> TermRows:
        return TermRows(self.matrix)


def copies_among(matrix: sp.csr_matrix) -> np.ndarray:
    """For each row, the first row that is equal to it. Empty rows are no copies of each other."""
    sums = matrix @ np.random.RandomState(0).uniform(1, 2, matrix.shape[1])
    _, firsts, numbers = np.unique(sums, return_index=True, return_inverse=True)
    return np.where(np.diff(matrix.indptr) > 0, firsts[numbers], np.arange(len(sums)))


@dataclass(frozen=True)
class Fit:
    """One piece of training."""

    examples: Examples
    #: In place of the examples' own; 0 for a document that is held out.
    weights: np.ndarray
    regularization: float
    #: The classes to give a column for.
    labels: np.ndarray
    #: An answer to a similar question, which saves steps. It must not have seen the held-out.
    start: Linear | None = None


Train = Callable[[Fit], Linear]
#: From terms' log-count ratios to how freely their coefficients may grow, as variances.
Emphasis = Callable[[np.ndarray], np.ndarray]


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

    @property
    def is_one_against_rest(self) -> bool:
        """Such a model takes many passes, and its classes can be trained apart."""
        return self.parameter == "C"

    def trainer(self, from_counts: bool) -> Train:
        return (from_counts and self.train_on_counts) or self.train

    def describe_weights(self) -> str:
        emphasis = ", with more weight on terms that tell the classes apart"
        return self.weighting.label() + (emphasis if self.train_on_counts else "")


def telling(ratios: np.ndarray) -> np.ndarray:
    return 0.25 + np.abs(ratios)


def penalties(
    terms: TermRows, weights: np.ndarray, members: np.ndarray, emphasis: Emphasis | None
) -> np.ndarray:
    """For each term, and each column of `members`, which marks the documents of a class."""
    weights = weights.astype(np.float32)
    if emphasis is None:
        variances = np.ones((terms.values.shape[0], members.shape[1]), np.float32)
    else:
        inside = terms.presence @ (members * weights[:, None])
        outside = np.maximum((terms.presence @ weights)[:, None] - inside, 0)
        variances = emphasis(log_count_ratios(inside, outside)) + np.float32(1e-8)
    # Rows get a mean square length of 1, so that C means the same for any weighting.
    shares = (weights > 0) / np.float32(np.count_nonzero(weights))
    lengths = np.einsum("i,ij->j", terms.squares @ shares, variances)
    return np.where(lengths > 0, lengths, 1) / variances


def log_count_ratios(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """How much likelier each term is in a class than outside it (Wang and Manning, 2012)."""
    inside, outside = inside + 1, outside + 1
    return np.log(inside / outside * (outside.sum(axis=0) / inside.sum(axis=0)))


def _against_the_rest(loss: Loss, emphasis: Emphasis | None, fit: Fit) -> Linear:
    terms, members = fit.examples.terms, fit.examples.targets[:, None] == fit.labels
    costs = fit.regularization * fit.weights[:, None]
    held = penalties(terms, fit.weights, members, emphasis)
    return minimise(terms, loss, np.where(members, 1, -1), costs, held, fit.start)


def _bayes(estimator: Any, fit: Fit) -> Linear:
    examples = fit.examples
    model = estimator(alpha=fit.regularization).fit(examples.matrix, examples.targets, fit.weights)
    # Complement naive Bayes leaves out the class priors.
    priors = model.class_log_prior_ * (estimator is MultinomialNB)
    return Linear(model.feature_log_prob_.T, priors)


METHODS = {
    method.id: method
    for method in (
        Method(
            "svm",
            "Linear SVM",
            "Usually the most accurate.",
            partial(_against_the_rest, squared_hinge, None),
            parameter="C",
            usual=1.0,
            step=3.0,
            weighting=TF_IDF,
            train_on_counts=partial(_against_the_rest, squared_hinge, telling),
        ),
        Method(
            "logistic",
            "Logistic regression",
            "Close to the SVM in accuracy.",
            partial(_against_the_rest, log_loss, None),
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
            partial(_against_the_rest, squared_hinge, np.square),
            parameter="C",
            usual=1.0,
            step=3.0,
            weighting=Weighting("binary", "none", "l2"),
        ),
    )
}
