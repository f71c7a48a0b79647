"""Orange's domain conversion, done on whole matrices instead of column by column.

Orange's learners wrap every feature in a transformation, and each of those builds a table of
its own to read one column from. Here the wrappers that we know run on all their columns at once,
with the same results. Any other column is left to Orange.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, Table, Variable
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Normalizer, Transformation

from orangecontrib.bagofwords.bridge.columns import TableBag, TermValue
from orangecontrib.bagofwords.bridge.fast.shared_steps import unshared
from orangecontrib.bagofwords.bridge.fast.shortcuts import Shortcut, trial_corpus
from orangecontrib.bagofwords.core.progress import stop_point

#: A NumPy array or a SciPy sparse matrix.
Matrix: TypeAlias = Any
#: Takes one number for each column and lines it up with the values that a step works on.
Spread = Callable[[Sequence[float] | np.ndarray], np.ndarray]


def _impute(values: np.ndarray, steps: list[ReplaceUnknowns], spread: Spread) -> np.ndarray:
    missing = np.isnan(values)
    return np.where(missing, spread([s.value for s in steps]), values) if missing.any() else values


def _normalize(values: np.ndarray, steps: list[Normalizer], spread: Spread) -> np.ndarray:
    return (values - spread([s.offset for s in steps])) * spread([s.factor for s in steps])


def _discretize(values: np.ndarray, steps: list[Discretizer], spread: Spread) -> np.ndarray:
    sizes = np.array([len(step.points) for step in steps])
    points = np.full((len(steps), sizes.max()), np.inf)
    points[np.arange(sizes.max()) < sizes[:, None]] = [p for step in steps for p in step.points]
    bins = np.zeros(values.shape)
    for kth_points in points.T:
        bins += values >= spread(kth_points)
    # Orange keeps a dense column's unknown values, but puts a sparse one's in the last interval.
    return np.where(np.isnan(values), spread(sizes) if values.ndim == 1 else np.nan, bins)


_STEPS: dict[type, Callable[[np.ndarray, list[Transformation], Spread], np.ndarray]] = {
    Identity: lambda values, _steps, _spread: values,
    ReplaceUnknowns: _impute,
    Normalizer: _normalize,
    Discretizer: _discretize,
}


def _convert(features: Sequence[Variable], source: Table) -> Matrix:
    sparse = sum(feature.sparse for feature in features) / len(features) > 2 / 3
    if sparse and sp.issparse(source.X) and identical(features, source.domain.attributes):
        return source.X.tocsc(copy=True).astype(float, copy=False)
    converter = _Converter(source)
    matrix = converter.columns(features, sparse)
    if not sparse:
        return np.require(matrix, requirements="O")  # Orange cannot unlock a view
    return matrix.tocsr() if converter.has_computed else matrix


def _trials() -> Iterator[tuple[Sequence[Variable], Table]]:
    for sparse in (True, False):
        source = trial_corpus(sparse)
        features, offset = source.domain.attributes, 0 if sparse else 1.5
        yield features, source
        for step, parameters in (
            (Identity, {}),
            (ReplaceUnknowns, {"value": 7}),
            (Normalizer, {"offset": offset, "factor": -0.5}),
            (Discretizer, {"points": [0.5, 2]}),
        ):
            steps = [step(feature, **parameters) for feature in features[:3]]
            if unknown := vars(steps[0]).keys() - {"variable", "_target_domain", *parameters}:
                raise TypeError(f"{step.__name__} has new parameters: {unknown}")
            made = (ContinuousVariable(f"{s.variable}'", None, s, sparse=sparse) for s in steps)
            yield [*made, features[3]], source


#: The X that `Table.from_table` gives for these features of a table, in the same format.
convert = Shortcut(_convert, lambda some, source: Table.from_table(Domain(some), source).X, _trials)


def rows_of(features: Sequence[Variable], source: Table) -> sp.csr_matrix:
    """The same values, always in a new matrix of rows."""
    if identical(features, source.domain.attributes):
        return sp.csr_matrix(source.X, dtype=float, copy=True)
    return sp.csr_matrix(convert(features, source))


def run_steps(steps: list[Transformation], source: Table) -> Matrix:
    """A column for each of these, which are of one kind, and all on sparse or on dense columns."""
    return _Converter(source).run(steps)


def identical(first: Sequence[Variable], second: Sequence[Variable]) -> bool:
    return len(first) == len(second) and all(map(operator.is_, first, second))


class _Converter:
    def __init__(self, source: Table) -> None:
        self.has_computed = False
        self._source = source
        # By name: asking the domain would hash each variable with all that it is computed from.
        self._variables = list(source.domain)
        self._position = {variable.name: i for i, variable in enumerate(self._variables)}
        self._bags: dict[TableBag, sp.csc_matrix] = {}

    def columns(self, variables: Sequence[Variable], sparse: bool) -> Matrix:
        groups = defaultdict(list)
        for position, variable in enumerate(variables):
            groups[self._origin(variable)].append(position)
        blocks = [self._block(*key, [variables[i] for i in group]) for key, group in groups.items()]
        if sparse:
            matrix = sp.hstack([sp.csc_matrix(block, dtype=float) for block in blocks], "csc")
        else:
            matrix = np.hstack([b.toarray() if sp.issparse(b) else b for b in blocks], dtype=float)
        if len(blocks) == 1:
            return matrix
        return matrix[:, np.argsort(np.concatenate([*groups.values()]))]

    def _origin(self, variable: Variable) -> tuple[object, bool]:
        """The source, a bag, a kind of step, or None for Orange; and if its input is sparse."""
        value, index = unshared(variable), self._position.get(variable.name)
        if index is not None and _is_same(variable, present := self._variables[index]):
            # Orange re-codes a categorical column that is not the very same variable.
            if index < self._source.X.shape[1] and (present is variable or variable.is_continuous):
                return Table, False
        elif type(value) is TermValue:
            return value.compute_shared, True
        elif can_run(value):
            return type(value), value.variable.sparse
        return None, variable.sparse

    def _block(self, origin: Any, sparse: bool, variables: list[Variable]) -> Matrix:
        source = self._source
        stop_point()
        if origin is Table:
            matrix = source.X.tocsc() if sp.issparse(source.X) else source.X
            return matrix[:, [self._position[variable.name] for variable in variables]]
        self.has_computed = True
        if origin is None:
            return Table.from_table(Domain(variables), source).X
        values = list(map(unshared, variables))
        if isinstance(origin, TableBag):
            if origin not in self._bags:
                self._bags[origin] = origin.matrix(source).tocsc()
            return self._bags[origin][:, [value.column for value in values]]
        return self.run(values)

    def run(self, steps: list[Transformation]) -> Matrix:
        apply, sparse = _STEPS[type(steps[0])], steps[0].variable.sparse
        block = self.columns([step.variable for step in steps], sparse)
        if not sparse:
            return apply(block, steps, np.asarray)
        # A step on a sparse column sees only its stored values.
        sizes = np.diff(block.indptr)
        block.data = apply(block.data, steps, lambda each: np.repeat(each, sizes))
        return block


def _is_same(wanted: Variable, candidate: Variable) -> bool:
    if wanted is candidate:
        return True
    kinds = type(unshared(wanted)), type(unshared(candidate))
    return (kinds[0] is kinds[1] or Identity in kinds) and wanted == candidate


def can_run(step: Transformation) -> bool:
    """Only the exact classes: a subclass may compute anything."""
    if type(step) is Normalizer and step.variable.sparse and step.offset != 0:
        return False  # Orange refuses to centre a sparse column, and says so
    return type(step) in _STEPS and step.variable.is_primitive()
