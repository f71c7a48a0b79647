"""A matrix for those of Orange's loops that ask for `X[:, i]` of every column.

SciPy passes over all rows for each, and checks the matrix that it makes of the result.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.bagofwords.bridge.fast.statistics import ColumnIndex
from orangecontrib.bagofwords.bridge.unchecked import filled, recast

#: The attribute in which a table keeps its sliceable matrix.
SLICEABLE = "_sliceable"


def sliceable(table: Table, matrix: Any) -> Any:
    """The table's X, on the same arrays, with quick columns. X itself if it cannot be indexed."""
    made, indices = vars(table).get(SLICEABLE), getattr(matrix, "indices", None)
    if made is not None and made.indices is indices and made.data is matrix.data:
        return made
    if (index := ColumnIndex.of(table)) is None:
        return matrix
    kind = _ByRows if matrix.format == "csr" else _ByColumns
    made = vars(table)[SLICEABLE] = recast(matrix, kind)
    made.by_column, made.no_values = index, _Column((matrix.shape[0], 1), dtype=matrix.dtype)
    return made


class _Column(sp.csc_matrix):
    def toarray(self, *args: Any, **kwargs: Any) -> np.ndarray:
        if args or kwargs or self.shape[1] != 1:
            return super().toarray(*args, **kwargs)
        values = np.zeros(self.shape[0], self.data.dtype)
        values[self.indices] = self.data
        return values[:, None]

    def mean(self, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs or self.shape[1] != 1:
            return super().mean(*args, **kwargs)
        # As SciPy does it, to the last digit: Word Cloud's order of near ties depends on that.
        shares = self.data * (1.0 / self.shape[0])
        if len(shares) <= 2:  # as most terms have: every order of adding gives the same
            return shares.sum()
        column = recast(self, sp.csc_matrix)
        column.data = shares
        return column.sum()


class _QuickColumns:
    #: None in the matrices that SciPy derives from this one.
    by_column: ColumnIndex | None = None
    no_values: _Column
    data: np.ndarray

    def __getitem__(self, key: Any) -> Any:
        match key:
            case (slice(start=None, stop=None, step=None), int(i)) if self.by_column and i >= 0:
                rows, positions = self.by_column.stored(i)
                return filled(self.no_values, rows, self.data.take(positions))
        return super().__getitem__(key)  # type: ignore[misc]


class _QuickRows(sp.csr_matrix):
    def __iter__(self) -> Iterator[sp.csr_matrix]:
        no_values = sp.csr_matrix((1, self.shape[1]), dtype=self.dtype)
        for start, end in pairwise(self.indptr.tolist()):
            yield filled(no_values, self.indices[start:end], self.data[start:end])


class _ByRows(_QuickColumns, sp.csr_matrix):
    pass


class _ByColumns(_QuickColumns, sp.csc_matrix):
    @property
    def T(self) -> sp.csr_matrix:
        """Orange finds each column's least and greatest value by iterating over this."""
        return recast(super().T, _QuickRows)
