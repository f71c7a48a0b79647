"""Orange's distributions and contingencies of sparse columns, without a pass over X for each."""

from bisect import bisect_left
from itertools import repeat

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable

Contingency = tuple[np.ndarray, np.ndarray, np.ndarray, float]


class ColumnIndex:
    """Where in a table's sparse X each column's values are.

    It keeps positions only and reads the values anew each time, so edits cannot make it stale.
    """

    def __init__(self, table: Table) -> None:
        matrix = table.X
        self._made_for: tuple[Domain, np.ndarray] = table.domain, matrix.indices
        positions = np.arange(matrix.nnz), matrix.indices, matrix.indptr
        by_column = type(matrix)(positions, matrix.shape).tocsc()
        self._positions, self._rows = by_column.data, by_column.indices
        self._borders = by_column.indptr.tolist()
        features = enumerate(table.domain.attributes)
        self._column_of = {id(feature): i for i, feature in features if feature.is_continuous}

    @staticmethod
    def suits(matrix: object) -> bool:
        # scikit-learn sorts indices in place, which would move the values of an unsorted matrix.
        return isinstance(matrix, sp.csr_matrix | sp.csc_matrix) and matrix.has_canonical_format

    def fits(self, table: Table) -> bool:
        domain, indices = self._made_for
        return table.domain is domain and getattr(table.X, "indices", None) is indices

    def distribution(self, table: Table, variable: Variable) -> np.ndarray | None:
        """The values of a numeric feature in order, above their weights.

        None for any other column, and for one with unknown values.
        """
        if (column := self._column_of.get(id(variable))) is None:
            return None
        start, end = self._borders[column], self._borders[column + 1]
        stored, weights = table.X.data.take(self._positions[start:end]), table.W
        n_zeros = len(weights) - len(stored)
        if weights.size:
            # Added up in Orange's order: rounding decides where a discretization cuts.
            order, rows = np.argsort(stored), self._rows[start:end]
            pairs = zip(stored[order].tolist(), weights[rows[order]].tolist(), strict=True)
            zero_weight = np.delete(weights, rows).sum()
        else:
            pairs, zero_weight = zip(sorted(stored.tolist()), repeat(1.0)), n_zeros
        values: list[float] = []
        amounts: list[float] = []
        for value, weight in pairs:  # most columns have one or two: NumPy would be slower
            if values and value == values[-1]:
                amounts[-1] += weight
            elif value != value:
                return None
            else:
                values.append(value)
                amounts.append(weight)
        if n_zeros:
            place = bisect_left(values, 0)
            values.insert(place, 0.0)
            amounts.insert(place, zero_weight)
        return np.array((values, amounts), float)


def contingencies(
    matrix: sp.spmatrix,
    n_values: np.ndarray,
    classes: np.ndarray,
    n_classes: int,
    weights: np.ndarray | None,
) -> list[Contingency]:
    """For each categorical column: weights by class and value, and those of the unknowns."""
    # One wide table. Unknown is an extra class, and an extra value of each column.
    classes = np.where(np.isnan(classes), n_classes, classes).astype(int)
    starts = np.concatenate(([0], np.cumsum(n_values + 1)))
    stored = matrix.tocoo()
    values = np.where(np.isnan(stored.data), n_values[stored.col], stored.data).astype(int)
    cells = classes[stored.row] * starts[-1] + starts[stored.col] + values

    def tally(row_weights: np.ndarray) -> np.ndarray:
        table = np.bincount(cells, row_weights[stored.row], (n_classes + 1) * starts[-1])
        table = table.reshape(n_classes + 1, -1).astype(float, copy=False)
        of_class = np.bincount(classes, row_weights, n_classes + 1)[:, None]
        table[:, starts[:-1]] += of_class - np.add.reduceat(table, starts[:-1], axis=1)
        return table

    table = tally(np.ones(len(classes)))
    if weights is not None:  # the subtraction must leave no rounding error in an empty cell
        table = np.where(table > 0, tally(weights), 0)
    return [
        (table[:-1, first:last], table[:-1, last], table[-1, first:last], table[-1, last])
        for first, last in zip(starts[:-1].tolist(), (starts[1:] - 1).tolist(), strict=True)
    ]
