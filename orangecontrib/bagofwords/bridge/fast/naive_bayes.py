"""Orange's Naive Bayes predicts a Corpus cell by cell, but a plain Table column by column.

On dense columns it adds the same numbers in the same order, so the results are identical.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.classification import NaiveBayesLearner
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import Table

from orangecontrib.bagofwords.bridge.fast.shortcuts import Shortcut, trial_corpus
from orangecontrib.bagofwords.core.progress import stop_point


class _DenseColumns:
    """All that the model asks of a dense matrix, with one column in memory at a time."""

    def __init__(self, matrix: Any) -> None:
        self._matrix = sp.csc_matrix(matrix)
        self.shape = matrix.shape

    @property
    def T(self) -> Iterator[np.ndarray]:
        for start in range(0, self.shape[1], 256):
            stop_point()
            yield from self._matrix[:, start : start + 256].T.toarray()


def for_prediction(model: Any, table: Table) -> Table:
    """What the model should get in place of this table, which is in its domain."""
    return _stand_in(table) if type(model) is NaiveBayesModel and predict.is_sound else table


def _stand_in(table: Table) -> Table:
    plain = Table()
    plain._X = _DenseColumns(table.X)  # the setter takes only real matrices
    return plain


def _trials() -> Iterator[tuple[NaiveBayesModel, Table]]:
    for sparse in (True, False):
        source = trial_corpus(sparse)
        model = NaiveBayesLearner()(source[:4])
        yield model, source.transform(model.domain)


predict = Shortcut(
    lambda model, table: model.predict_storage(_stand_in(table)),
    lambda model, table: model.predict_storage(table),
    _trials,
)
