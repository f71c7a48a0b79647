"""Linear models seen alike, ours and Orange's: rows of weights, one weight for each feature."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import combinations

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Domain, Table
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.svm import SVC, NuSVC

from orangecontrib.bagofwords.analysis.regressor import Regressor
from orangecontrib.bagofwords.bridge.fast.conversion import convert
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.tracing import BagColumns, trace
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.sequences import to_numpy
from orangecontrib.bagofwords.runners.word_evidence.word_shares import WordSplitter, rows_of_entries
from orangecontrib.bagofwords.tables.variables import is_term

#: Not every model with coefficients: PLS, for one, centres its features first.
_REGRESSIONS = LinearRegression, Ridge, Lasso, ElasticNet


class LinearModel(ABC):
    #: Whether a document without any known feature gets the class priors, or the mean.
    falls_back = False
    #: Whether two fits on the same rows give different probabilities.
    is_random = False
    #: To which a predicted number is held.
    limits = -np.inf, np.inf
    #: A row for each class, for each pair of classes, or for the numeric target.
    _weights: np.ndarray | sp.csr_matrix
    _intercepts: np.ndarray
    #: If the rows are for pairs: the class that each speaks for, and the one that it is against.
    _pairs: list[tuple[int, int]] | None = None

    def __init__(self, model: Model) -> None:
        self.model, self.class_var = model, model.domain.class_var
        self.is_numeric: bool = self.class_var.is_continuous
        #: The classes that it was trained on, as indices of the class variable's values.
        self.classes: list[int] = [] if self.is_numeric else model.used_vals[0].tolist()

    @staticmethod
    def of(model: Model, like: Table | None = None) -> LinearModel:
        """`like` tells the text columns of a bag that does not record them."""
        if isinstance(model, TextModel):
            return _Ours(model, like)
        inner = getattr(model, "skl_model", None)
        is_classifier = hasattr(inner, "coef_") and model.domain.has_discrete_class
        if not (is_classifier or (type(inner) in _REGRESSIONS and model.domain.class_var)):
            raise BagError(
                f"“{model.name}” cannot be explained word by word. Word Evidence explains "
                "Text Classifier, Logistic Regression, Linear Regression, and, for classes, "
                "SVM with the linear kernel."
            )
        return _Oranges(model)

    @abstractmethod
    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray | None]:
        """The documents' features, their predictions, and any classes' probabilities."""

    @abstractmethod
    def _trace(self) -> list[BagColumns]:
        """The bags behind the features."""

    @abstractmethod
    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's name, and whether it is a term."""

    def contributions(
        self, matrix: sp.csr_matrix, firsts: np.ndarray, seconds: np.ndarray
    ) -> tuple[sp.csr_matrix, np.ndarray]:
        """Those of each document's features, and its intercept, for one class against another."""
        owners, baselines = rows_of_entries(matrix), self._baselines(matrix)
        weights, intercepts = np.zeros(len(owners)), np.zeros(len(firsts))
        for rows, signs in self._contrast(firsts, seconds):
            intercepts += signs * baselines[np.arange(len(rows)), rows]
            if len(owners):  # of no entries, SciPy gives a sparse matrix
                weights += signs[owners] * np.ravel(self._weights[rows[owners], matrix.indices])
        weighted = weights * matrix.data, matrix.indices, matrix.indptr
        return sp.csr_matrix(weighted, matrix.shape), intercepts

    def next_best(self, matrix: sp.csr_matrix, firsts: np.ndarray) -> np.ndarray:
        """For each document: the other class against which the first has the lowest score."""
        products = matrix @ self._weights.T
        scores = self._baselines(matrix) + (
            products.toarray() if sp.issparse(products) else products
        )
        every, classes = np.arange(len(firsts))[:, None], np.array(self.classes)
        contrast = self._contrast(*np.broadcast_arrays(firsts[:, None], classes))
        margins = sum(signs * scores[every, rows] for rows, signs in contrast)
        return classes[np.where(firsts[:, None] == classes, np.inf, margins).argmin(axis=1)]

    def _contrast(
        self, firsts: np.ndarray, seconds: np.ndarray
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Rows of weights, with signs, whose sum speaks for `firsts` against `seconds`."""
        ones = np.ones(firsts.shape)
        if self.is_numeric:
            return [(np.zeros(firsts.shape, int), ones)]
        if self._pairs is None:
            first, second = (np.searchsorted(self.classes, each) for each in (firsts, seconds))
            return [(first, ones), (second, -ones)]
        # Counted from 1, so that the opposite pair can have the negative number.
        numbers = np.zeros((len(self.class_var.values),) * 2, int)
        numbers[tuple(np.transpose(self._pairs))] = np.arange(len(self._pairs)) + 1
        signed = (numbers - numbers.T)[firsts, seconds]
        return [(abs(signed) - 1, np.sign(signed))]

    def _baselines(self, matrix: sp.csr_matrix) -> np.ndarray:
        """For each document and each row of weights: the score before any feature counts."""
        return np.tile(self._intercepts, (matrix.shape[0], 1))

    @cached_property
    def splitter(self) -> WordSplitter | None:
        """If the model has added pairs or pieces to the words."""
        features = self.model.features if isinstance(self.model, TextModel) else None
        if features is None or features.bag is None or features.extra is None:
            return None
        return WordSplitter(features.bag, features.extra)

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
        self._weights = model.classifier.coefficients.T
        self._intercepts = model.classifier.intercepts
        if isinstance(model.classifier, Regressor):
            self.limits = model.classifier.lowest, model.classifier.highest

    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray | None]:
        matrix = self.model.features.matrix(table)
        return matrix, *self.model.predict_features(matrix)

    def _baselines(self, matrix: sp.csr_matrix) -> np.ndarray:
        inner = self._classifier
        fallback = inner.mean if isinstance(inner, Regressor) else np.log(inner.priors)
        return np.where(inner.knows(matrix)[:, None], self._intercepts, fallback)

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
        weights = inner.coef_
        self._weights = weights.tocsr() if sp.issparse(weights) else np.atleast_2d(weights)
        # Without an intercept, scikit-learn has a single 0 for all the rows.
        self._intercepts = np.zeros(self._weights.shape[0]) + inner.intercept_
        is_pairwise = isinstance(inner, SVC | NuSVC)
        # LIBSVM calibrates on folds that Orange draws without a seed.
        self.is_random = is_pairwise and inner.probability and inner.random_state is None
        self._pairs = list(combinations(self.classes, 2)) if is_pairwise else None
        if len(self.classes) == 2:  # one row of weights, which speaks for the second class
            self._pairs = [(self.classes[1], self.classes[0])]

    def predict(self, table: Table) -> tuple[sp.csr_matrix, np.ndarray, np.ndarray | None]:
        matrix = convert(self._features, table)
        if self.is_numeric:
            return sp.csr_matrix(matrix), self.model(matrix), None
        return sp.csr_matrix(matrix), *self.model(matrix, Model.ValueProbs)

    def _columns(self) -> tuple[np.ndarray, np.ndarray]:
        names = np.array([feature.name for feature in self._features], object)
        return names, np.array([*map(is_term, self._features)])

    def _trace(self) -> list[BagColumns]:
        return trace(self._features, Table.from_domain(self.model.original_domain))
