"""Orange's statistics of sparse columns, without a pass over X for each."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.statistics.util import nanmean, stats
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.fast.shortcuts import Shortcut, Trials, trial_corpus

#: The attribute in which a table keeps its ColumnIndex.
INDEX = "_index"

#: Weights by class and value; of unknown values by class; of unknown classes by value; of both.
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
        self._borders = by_column.indptr

    @classmethod
    def of(cls, table: Table) -> ColumnIndex | None:
        """The one that the table keeps. None if its X cannot be indexed."""
        matrix, index = table.X, vars(table).get(INDEX)
        domain, indices = index._made_for if index else (None, None)
        if table.domain is not domain or getattr(matrix, "indices", None) is not indices:
            index = vars(table)[INDEX] = cls(table) if _is_canonical(matrix) else None
        return index

    @cached_property
    def _column_of(self) -> dict[int, int]:
        return {id(feature): i for i, feature in enumerate(self._made_for[0].attributes)}

    def column(self, variable: Variable) -> int | None:
        """None unless it is the very object that the domain has among its features."""
        return self._column_of.get(id(variable))

    def stored(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of a column's stored cells, and their positions in the matrix's data."""
        cells = slice(self._borders[column], self._borders[column + 1])
        return self._rows[cells], self._positions[cells]

    def cells(self, table: Table, columns: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, the places in this list, and the values of the columns' stored cells."""
        starts = self._borders[columns]
        sizes = self._borders[1:][columns] - starts
        places = np.arange(len(columns)).repeat(sizes)
        stored = np.arange(len(places)) + (starts - sizes.cumsum() + sizes)[places]
        return self._rows[stored], places, table.X.data[self._positions[stored]]

    def distribution(self, table: Table, variable: Variable) -> np.ndarray | None:
        """The values of a numeric feature in order, above their weights.

        None for any other column, and for one with unknown values.
        """
        if (column := self.column(variable)) is None or not variable.is_continuous:
            return None
        rows, positions = self.stored(column)
        stored, weights = table.X.data.take(positions), table.W
        n_zeros = len(weights) - len(stored)
        if weights.size:
            # Added up in Orange's order: rounding decides where a discretization cuts.
            order = np.argsort(stored)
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


def _is_canonical(matrix: Any) -> bool:
    # scikit-learn sorts indices in place, which would move the values of an unsorted matrix.
    is_compressed = isinstance(matrix, sp.csr_matrix | sp.csc_matrix)
    return is_compressed and all(matrix.shape) and matrix.has_canonical_format


def _variables(table: Table, columns: Any) -> list[Variable]:
    wanted = table.domain.variables if columns is None else columns
    return [column if isinstance(column, Variable) else table.domain[column] for column in wanted]


def _distributions(table: Table, columns: Any = None) -> list[Any]:
    if (index := ColumnIndex.of(table)) is None:
        return Corpus._compute_distributions(table, columns)
    variables = _variables(table, columns)
    found = [index.distribution(table, variable) for variable in variables]
    rest = [variable for variable, values in zip(variables, found, strict=True) if values is None]
    oranges = iter(Corpus._compute_distributions(table, rest) if rest else ())
    return [next(oranges) if values is None else (values, 0.0) for values in found]


def _contingencies(table: Table, col_vars: Any = None, row_var: Any = None) -> list[Any]:
    by = table.domain.class_var if row_var is None else table.domain[row_var]
    if by is None or not by.is_discrete or (index := ColumnIndex.of(table)) is None:
        return Corpus._compute_contingency(table, col_vars, row_var)
    variables = _variables(table, col_vars)
    columns = [index.column(variable) if variable.is_discrete else None for variable in variables]
    rest = [variable for variable, column in zip(variables, columns, strict=True) if column is None]
    oranges = iter(Corpus._compute_contingency(table, rest, row_var) if rest else ())
    ours = _tallied(table, index, [column for column in columns if column is not None], by)
    return [next(oranges if column is None else ours) for column in columns]


def _tallied(
    table: Table, index: ColumnIndex, columns: list[int], by: Variable
) -> Iterator[Contingency]:
    # One wide table. Unknown is an extra class, and an extra value of each column.
    features, n_classes = table.domain.attributes, len(by.values)
    classes = table.Y if by is table.domain.class_var else table.get_column(by)
    classes = np.where(np.isnan(classes), n_classes, classes).astype(int)
    n_values = np.array([len(features[column].values) for column in columns])
    starts = np.concatenate(([0], np.cumsum(n_values + 1)))
    rows, places, values = index.cells(table, columns)
    values = np.where(np.isnan(values), n_values[places], values).astype(int)
    cells = classes[rows] * starts[-1] + starts[places] + values

    def tally(weights: np.ndarray | None) -> np.ndarray:
        of_cells = None if weights is None else weights[rows]
        flat = np.bincount(cells, of_cells, (n_classes + 1) * starts[-1])
        sums = flat.reshape(n_classes + 1, -1).astype(float, copy=False)
        of_class = np.bincount(classes, weights, n_classes + 1)[:, None]
        sums[:, starts[:-1]] += of_class - np.add.reduceat(sums, starts[:-1], axis=1)
        return sums

    sums = tally(None)
    if table.has_weights():  # the subtraction must leave no rounding error in an empty cell
        sums = np.where(sums > 0, tally(table.W), 0)
    for first, last in zip(starts[:-1].tolist(), (starts[1:] - 1).tolist(), strict=True):
        yield sums[:-1, first:last], sums[:-1, last], sums[-1, first:last], sums[-1, last]


def _basic_stats(
    table: Table, columns: Any = None, include_metas: bool = False, compute_variance: bool = False
) -> Any:
    """For each column: least, greatest, mean, variance, and the unknown and known values."""
    matrix, domain = table.X, table.domain
    is_usual = not (columns or compute_variance or table.has_weights())
    if not (is_usual and _is_canonical(matrix)) or np.isnan(matrix.data).any():
        return Corpus._compute_basic_stats(table, columns, include_metas, compute_variance)
    matrix = matrix.tocsc()
    of_features = np.zeros((matrix.shape[1], 6))
    of_features[:, :2] = sp.vstack([matrix.min(axis=0), matrix.max(axis=0)]).toarray().T
    of_features[:, 2], of_features[:, 5] = nanmean(matrix, 0), len(table)
    others = [table.Y] if domain.class_vars else []
    if include_metas and domain.metas:
        others.append(table.metas)
    return np.vstack([of_features, *map(stats, others)])


def _shortcut(quick: Any, hook: str, trials: Trials) -> Shortcut:
    return Shortcut(quick, lambda *args, **kwargs: getattr(Corpus, hook)(*args, **kwargs), trials)


def _trials(columns: str) -> list[tuple[Any, ...]]:
    return [(trial_corpus(weighted=weighted), [*columns]) for weighted in (False, True)]


def _trials_without_unknowns() -> list[tuple[Any, ...]]:
    table = trial_corpus()[[0, 1, 4, 5]]
    return [(table,), (table, None, True)]


basic_stats = _shortcut(_basic_stats, "_compute_basic_stats", _trials_without_unknowns)
distributions = _shortcut(_distributions, "_compute_distributions", lambda: _trials("abcd"))
contingencies = _shortcut(_contingencies, "_compute_contingency", lambda: _trials("d"))
