"""A text model's coefficients as people can read them: of words and pairs, never of pieces."""

from dataclasses import dataclass

import numpy as np
from Orange.data import Table
from Orange.data.util import get_unique_names

from orangecontrib.bagofwords.bridge.learner import INTERCEPT, TextModel
from orangecontrib.bagofwords.tables.results import make_table


@dataclass(frozen=True)
class Coefficients:
    model: TextModel
    names: np.ndarray
    #: A row for each name, a column for each class.
    values: np.ndarray
    #: For each name, its column among the model's features.
    columns: np.ndarray

    @classmethod
    def of(cls, model: TextModel) -> "Coefficients":
        """A word's includes its pieces', so it is the score of a text that is just that word."""
        features, every = model.features, model.classifier.coefficients
        columns, extra = np.arange(len(every)), features.extra
        if not (features.bag and extra and extra.pieces):
            return cls(model, features.names, every, columns)
        end = len(every) - features.n_others
        pieces = slice(end - len(extra.pieces.vocabulary), end)
        columns = np.delete(columns, pieces)
        values = every[columns]
        in_words = extra.pieces_of(features.bag.fitted.vocabulary.names)
        values[: features.n_terms] += in_words @ every[pieces]
        return cls(model, features.names[columns], values, columns)

    def table(self) -> Table:
        classes = self.model.class_names
        values = np.vstack([self.model.classifier.intercepts, self.values])
        terms = np.concatenate([[INTERCEPT], self.names], dtype=object)
        columns = dict(zip(classes, values.T, strict=True))
        return make_table("Coefficients", {get_unique_names(classes, "Term"): terms, **columns})
