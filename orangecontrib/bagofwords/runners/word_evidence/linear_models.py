"""Linear models seen alike, ours and Orange's: a weight for each feature, class against class."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import combinations

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Domain, Table
from sklearn.svm import SVC, NuSVC

from orangecontrib.bagofwords.bridge.fast.conversion import convert
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.tracing import BagColumns, trace
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.sequences import to_numpy
from orangecontrib.bagofwords.tables.variables import is_term


class LinearModel(ABC):
    #: Whether a document without any known feature gets the class priors.
    falls_back = False
    #: Whether two fits on the same rows give different probabilities.
    is_random = False

    def __init__(self, model: Model) -> None:
        self.model, self.class_var = model, model.domain.class_var
        #: The classes that it was trained on, as indices of the class variable's values.
        self.classes: list[int] = model.used_vals[0].tolist()

    @staticmethod
    def of(model: Model, like: Table | None = None) -> LinearModel:
        """`like` tells the text columns of a bag that does not record them."""
        if isinstance(model, TextModel):
            return _Ours(model, like)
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
    def _trace(self) -> list[BagColumns]:
        """The bags behind the features."""

    @abstractmethod
    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's name, and whether it is a term."""

    @cached_property
    def _bags(self) -> list[BagColumns]:
        return self._trace()

    @cached_property
    def parts(self) -> list[BagColumns]:
        """The bags of the text that is shown, which is the first bag's."""
        parts = [part for part in self._bags if isinstance(part.bag.source, TextSource)]
        return [p for p in parts if p.bag.source.variables == parts[0].bag.source.variables]

    @cached_property
    def names(self) -> np.ndarray:
        """In a table a term gives way to a column of its name. Here the column does."""
        names, are_terms = self._columns()
        for part in self._bags:
            names[part.places] = to_numpy(part.bag.fitted.vocabulary.names)[part.columns]
        if not are_terms.all():
            terms = set(names[are_terms])
            names[~are_terms] = [f"{n} (column)" if n in terms else n for n in names[~are_terms]]
        return names

    def table_of(self, text: str) -> Table:
        """A document of which nothing but the text is known."""
        if not self.parts:
            raise BagError("This model was trained on columns that it cannot make from a text.")
        return self.parts[0].corpus_of([text])

    def knows(self, row: sp.csr_matrix) -> bool:
        return bool(row.count_nonzero())


class _Ours(LinearModel):
    falls_back = True

    def __init__(self, model: TextModel, like: Table | None) -> None:
        super().__init__(model)
        self._classifier, self._like = model.classifier, like

    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray]:
        matrix = self.model.features.matrix(table)
        return matrix, *self.model.predict_features(matrix)

    def contrast(self, first: int, second: int, features: np.ndarray) -> tuple[np.ndarray, float]:
        return _difference(
            self._classifier.coefficients[features].T,
            self._classifier.intercepts,
            *map(self.classes.index, (first, second)),
        )

    def knows(self, row: sp.csr_matrix) -> bool:
        return bool(self._classifier.knows(row)[0])

    def table_of(self, text: str) -> Table:
        corpus = super().table_of(text)
        if not (others := self.model.features.others):
            return corpus
        texts = corpus.domain.metas
        missing = np.full((1, len(others.originals)), np.nan)
        return type(corpus).from_numpy(
            Domain(others.originals, metas=texts), missing, metas=corpus.metas, text_features=texts
        )

    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        names = self.model.features.names
        return names, np.arange(len(names)) < len(names) - self.model.features.n_others

    def _trace(self) -> list[BagColumns]:
        bag, wanted = self.model.features.bag, self.model.features.columns
        if bag is None:
            return trace(self.model.features.given, self._like)
        columns = np.arange(len(bag.fitted.vocabulary)) if wanted is None else wanted
        seen = np.flatnonzero(self._classifier.seen[: len(columns)])
        return [BagColumns(bag, columns[seen], seen, len(self._classifier.coefficients))]


class _Oranges(LinearModel):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._features, inner = model.domain.attributes, model.skl_model
        if not any(map(is_term, self._features)):
            raise BagError(f"“{model.name}” was not trained on the columns of a Bag of Words.")
        self._weights, self._intercepts = sp.csr_matrix(inner.coef_), inner.intercept_
        is_pairwise = isinstance(inner, SVC | NuSVC)
        # LIBSVM calibrates on folds that Orange draws without a seed.
        self.is_random = is_pairwise and inner.probability and inner.random_state is None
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

    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        names = np.array([feature.name for feature in self._features], object)
        return names, np.array([*map(is_term, self._features)])

    def _trace(self) -> list[BagColumns]:
        return trace(self._features, Table.from_domain(self.model.original_domain))


def _difference(
    weights: np.ndarray, intercepts: np.ndarray, first: int, second: int
) -> tuple[np.ndarray, float]:
    return weights[first] - weights[second], intercepts[first] - intercepts[second]
