"""What the classifier and the regressor share."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.analysis.solver import Linear
from orangecontrib.bagofwords.core.progress import Progress, in_threads

Job = TypeVar("Job")

#: With fewer values than this in the matrix, a second thread costs more than it saves.
LEAST_THREADED = 200_000


class SeenColumns:
    #: The columns in which some training document has a value.
    seen: np.ndarray

    def knows(self, matrix: sp.csr_matrix) -> np.ndarray:
        """Which rows have anything that the model has seen."""
        return abs(matrix) @ self.seen > 0


def columns_with_values(matrix: sp.csr_matrix) -> np.ndarray:
    seen = np.zeros(matrix.shape[1], bool)
    seen[matrix.indices] = True
    return seen


def is_large(examples: Examples) -> bool:
    return bool(examples.matrix.nnz >= LEAST_THREADED)


class FitQueue:
    """Runs the fits of one training, in threads if it is large, and reports each as progress."""

    def __init__(self, examples: Examples, progress: Progress, n_expected: int) -> None:
        self._examples, self._progress = examples, progress
        self._n_done, self._n_expected = 0, n_expected

    def run(self, fit: Callable[[Job], Linear], jobs: Sequence[Job]) -> Iterator[Linear]:
        if is_threaded := is_large(self._examples):
            _ = self._examples.terms  # made once, before the threads need it
        for linear in in_threads(fit, jobs) if is_threaded else map(fit, jobs):
            yield linear
            self._n_done += 1
            self._progress(min(self._n_done / self._n_expected, 1))
