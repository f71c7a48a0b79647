"""Text Classifier's model, helped by the documents that have no label.

Beside its terms, each text gets its place among the LSA components of all texts. So a label also
teaches words that only go with the labelled text's words. The places are linear in the terms, so
their coefficients are added to the terms', and the result is an ordinary classifier.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from orangecontrib.bagofwords.analysis.classifier import Classifier, Options, train_and_test
from orangecontrib.bagofwords.analysis.clustering import lsa
from orangecontrib.bagofwords.analysis.fitting import columns_with_values
from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.analysis.validation import all_folds
from orangecontrib.bagofwords.core.progress import stop_point

#: The labels are chosen for being hard, which would mislead a search for C.
OPTIONS = Options("svm", regularization=1.0)
N_COMPONENTS = 100
#: The root mean square length of a text's place, where that of its terms is 1.
_WEIGHT = 1.5
#: Ten folds hold out so few that their models are nearly the final one. Many labels need only five.
_MOST_FOR_TEN_FOLDS = 400


def some_rows(n_rows: int) -> np.ndarray:
    """Enough to find a corpus's components and clusters."""
    return np.sort(np.random.RandomState(0).permutation(n_rows)[:20_000])


@dataclass(frozen=True, eq=False)
class Space:
    #: A row for each different text.
    matrix: sp.csr_matrix
    #: The columns that the components are made of, and their loadings: a row for each.
    columns: np.ndarray
    loadings: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, matrix: sp.csr_matrix) -> Space:
        columns = np.flatnonzero(np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1)
        shared = matrix[:, columns].astype(np.float32)
        stop_point()
        if not shared.nnz:
            return cls(matrix, columns, np.empty((0, 0)), np.empty((matrix.shape[0], 0)))
        # With as many components as texts, a place would be nothing but the text's own words.
        some = shared[some_rows(matrix.shape[0])]
        places = lsa(some, min(N_COMPONENTS, max(matrix.shape[0] // 10, 2)))
        loadings = some.T @ (places / (places**2).sum(axis=0))
        stop_point()
        places = shared @ loadings
        scale = _WEIGHT * np.sqrt(matrix.data @ matrix.data / (places**2).sum())
        return cls(matrix, columns, loadings * np.float32(scale), places * np.float32(scale))


@dataclass(frozen=True, eq=False)
class Taught:
    #: A row for each text, a column for each code. A labelled text's is from a model without it.
    probabilities: np.ndarray
    is_several: bool
    #: With one code for each text, one model; with several, one for each code or None.
    models: list[Model | None]

    @cached_property
    def predicted(self) -> np.ndarray:
        """Whether each text has each code."""
        if self.is_several:
            return self.probabilities > 0.5
        return self.probabilities.argmax(axis=1)[:, None] == np.arange(self.probabilities.shape[1])

    @cached_property
    def confidences(self) -> np.ndarray:
        """That all of a text's codes are right."""
        if self.is_several:
            return np.maximum(self.probabilities, 1 - self.probabilities).prod(axis=1)
        return self.probabilities.max(axis=1)


@dataclass(frozen=True, eq=False)
class Model:
    space: Space
    #: Of the labelled texts' own columns and then the components.
    small: Classifier
    own_columns: np.ndarray
    #: The classes that had texts.
    used: np.ndarray
    #: For each labelled text: the probabilities of those classes, from a model without it.
    held_out: np.ndarray

    def coefficients(self, columns: np.ndarray) -> np.ndarray:
        """A row for each of these columns of the space's terms."""
        of_terms, of_places = np.split(self.small.coefficients, [len(self.own_columns)])
        found = np.zeros((len(columns), len(self.used)))
        _, wanted, rows = np.intersect1d(columns, self.space.columns, True, return_indices=True)
        found[wanted] = self.space.loadings[rows] @ np.float32(of_places)
        _, wanted, rows = np.intersect1d(columns, self.own_columns, True, return_indices=True)
        found[wanted] += of_terms[rows]
        return found

    def classifier(self) -> Classifier:
        """Of all the space's terms."""
        seen = np.zeros(self.space.matrix.shape[1], bool)
        seen[self.space.columns] = seen[self.own_columns] = True
        return replace(self.small, coefficients=self.coefficients(np.arange(len(seen))), seen=seen)


def teach(space: Space, texts: np.ndarray, codes: np.ndarray, is_several: bool) -> Taught | None:
    """`codes` has a row for each of these texts. None while all of them have the same codes."""
    if not len(texts) or (codes == codes[0]).all():
        return None
    own = np.flatnonzero(columns_with_values(space.matrix[texts]))
    terms = space.matrix[:, own]
    matrix = sp.hstack([terms[texts], sp.csr_matrix(space.places[texts])], "csr")
    n_folds = 5 if is_several or len(texts) > _MOST_FOR_TEN_FOLDS else 10

    def fit(labels: np.ndarray) -> Model | None:
        stop_point()
        used, classes = np.unique(labels, return_inverse=True)
        if len(used) < 2:
            return None
        examples = Examples(matrix, classes, np.ones(len(texts)))
        folds = all_folds(classes, examples.texts, n_folds)
        small, held_out = train_and_test(examples, OPTIONS, True, folds)
        # Without its only text, a model would not know that class.
        others = (classes[:, None] != np.arange(len(used))) / (len(used) - 1)
        return Model(space, small, own, used, np.where(np.isnan(held_out), others, held_out))

    models = [*map(fit, codes.T.astype(int) if is_several else [codes.argmax(axis=1)])]
    fitted = {number: model for number, model in enumerate(models) if model}
    # A code without a model is that of all the labelled texts, or of none.
    probabilities = np.tile(codes.all(axis=0).astype(float), (terms.shape[0], 1))
    each = _probabilities(terms, space.places, list(fitted.values()))
    for (number, model), found in zip(fitted.items(), each, strict=True):
        found[texts] = model.held_out
        if is_several:
            probabilities[:, number] = found[:, 1]
        else:
            probabilities[:, model.used] = found
    return Taught(probabilities, is_several, models)


def _probabilities(
    terms: sp.csr_matrix, places: np.ndarray, models: list[Model]
) -> Iterator[np.ndarray]:
    """Each model's, for all texts. One pass through the texts serves all the models."""
    coefficients = np.hstack([model.small.coefficients for model in models])
    of_terms, of_places = np.split(coefficients, [terms.shape[1]])
    scores = terms @ of_terms + places @ np.float32(of_places)
    is_known = (np.diff(terms.indptr) > 0) | places.any(axis=1)
    ends = np.cumsum([len(model.used) for model in models])
    for model, own in zip(models, np.split(scores, ends[:-1], axis=1), strict=True):
        stop_point()
        # In columns: NumPy is slow along rows of two numbers.
        found = softmax(np.asfortranarray(own) + model.small.intercepts, axis=1)
        found[~is_known] = model.small.priors
        yield found
