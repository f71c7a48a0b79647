"""Linear models seen alike, ours and Orange's: a weight for each feature, class against class."""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import combinations

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table
from sklearn.svm import SVC, NuSVC

from orangecontrib.bagofwords.bridge.fast.conversion import convert
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.bridge.tracing import BagColumns, trace
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.variables import is_term


class LinearModel(ABC):
    names: np.ndarray
    #: Whether a document without any known feature gets the class priors.
    falls_back = False

    def __init__(self, model: Model) -> None:
        self.model, self.class_var = model, model.domain.class_var
        #: The classes that it was trained on, as indices of the class variable's values.
        self.classes: list[int] = model.used_vals[0].tolist()

    @staticmethod
    def of(model: Model) -> LinearModel:
        if isinstance(model, TextModel):
            return _Ours(model)
        inner = getattr(model, "skl_model", None)
        if not (hasattr(inner, "coef_") and model.domain.has_discrete_class):
            raise BagError(
                f"“{model.name}” cannot be explained word by word. Word Evidence explains "
                "Text Classifier, Logistic Regression, and SVM with the linear kernel."
            )
        return _Oranges(model)

    @abstractmethod
    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray]:
        """The documents' features, their predicted classes, and all classes' probabilities."""

    @abstractmethod
    def contrast(self, first: int, second: int, features: np.ndarray) -> tuple[np.ndarray, float]:
        """These features' weights, and the intercept, for the first class against the second."""

    @abstractmethod
    def parts(self, table: Table | None) -> list[BagColumns]:
        """The bags behind the features."""

    def knows(self, row: sp.csr_matrix) -> bool:
        return bool(row.count_nonzero())


class _Ours(LinearModel):
    falls_back = True

    def __init__(self, model: TextModel) -> None:
        super().__init__(model)
        self.names, self._classifier = model.features.names, model.classifier

    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray]:
        matrix = self.model.features.matrix(table)
        return matrix, *self.model.predict(matrix)

    def contrast(self, first: int, second: int, features: np.ndarray) -> tuple[np.ndarray, float]:
        return _difference(
            self._classifier.coefficients[features].T,
            self._classifier.intercepts,
            *map(self.classes.index, (first, second)),
        )

    def knows(self, row: sp.csr_matrix) -> bool:
        return bool(self._classifier.knows(row)[0])

    def parts(self, table: Table | None) -> list[BagColumns]:
        bag, wanted = self.model.features.bag, self.model.features.columns
        if bag is None:
            return trace(self.model.features.given, table)
        columns = np.arange(len(bag.fitted.vocabulary)) if wanted is None else wanted
        seen = np.flatnonzero(self._classifier.seen[: len(columns)])
        return [BagColumns(bag, columns[seen], seen, len(self.names))]


class _Oranges(LinearModel):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._features, inner = model.domain.attributes, model.skl_model
        if not any(map(is_term, self._features)):
            raise BagError(f"“{model.name}” was not trained on the columns of a Bag of Words.")
        self.names = np.array([feature.name for feature in self._features], object)
        self._weights, self._intercepts = sp.csr_matrix(inner.coef_), inner.intercept_
        is_pairwise = isinstance(inner, SVC | NuSVC)
        self._pairs = list(combinations(self.classes, 2)) if is_pairwise else None
        if len(self.classes) == 2:  # one row of weights, which speaks for the second class
            self._pairs = [(self.classes[1], self.classes[0])]

    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray]:
        matrix = convert(self._features, table)
        return sp.csr_matrix(matrix), *self.model(matrix, Model.ValueProbs)

    def contrast(self, first: int, second: int, features: np.ndarray) -> tuple[np.ndarray, float]:
        if self._pairs is None:
            weights = self._weights[:, features].toarray()
            return _difference(weights, self._intercepts, *map(self.classes.index, (first, second)))
        sign = 1 if (first, second) in self._pairs else -1
        row = self._pairs.index((first, second) if sign > 0 else (second, first))
        return sign * self._weights[row].toarray()[0, features], sign * self._intercepts[row]

    def parts(self, table: Table | None) -> list[BagColumns]:
        return trace(self._features, Table.from_domain(self.model.original_domain))


def _difference(
    weights: np.ndarray, intercepts: np.ndarray, first: int, second: int
) -> tuple[np.ndarray, float]:
    return weights[first] - weights[second], intercepts[first] - intercepts[second]
