"""A fitted bag as Orange variables, which know how to compute themselves for new documents."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Instance, Table, Variable
from Orange.data.util import SharedComputeValue

from orangecontrib.bagofwords.bridge.memory import CountMemory, recall_or_count
from orangecontrib.bagofwords.bridge.sources import Source, TextSource
from orangecontrib.bagofwords.bridge.unchecked import filled
from orangecontrib.bagofwords.core.bag import FittedBag, Vectors
from orangecontrib.bagofwords.core.counts import BatchCounter, Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.interpreter import NO_GARBAGE_COLLECTION
from orangecontrib.bagofwords.core.phrase_finding import find_phrases
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.sequences import is_in
from orangecontrib.bagofwords.tables.variables import classes_of, computation_of

#: An attribute of term columns that a Reference fixed: they must not be fitted again.
FIXED = "bow-reference"
_GIVING_WAY = " (term)"


def key_of(description: bytes) -> int:
    """Orange hashes and compares a computation once for each column, so both must be trivial."""
    return int.from_bytes(hashlib.sha256(description).digest()[:16])


class TableBag:
    """A fitted bag with its source of counts: the one computation behind all its columns."""

    _last_row: tuple[object, np.ndarray] | None = None
    memory: CountMemory | None = None

    def __init__(self, source: Source, fitted: FittedBag, memory: CountMemory | None) -> None:
        self.source = source
        self.fitted = fitted
        self.memory = memory
        self.key = key_of(fitted.digest() + source.identity().encode())

    @classmethod
    def fit(
        cls,
        source: Source,
        recipe: Recipe,
        counts: Counts,
        memory: CountMemory | None = None,
        classes: np.ndarray | None = None,
    ) -> tuple[TableBag, sp.csr_matrix]:
        """The bag of the documents that have these counts, and their values."""
        vectors = Vectors.fit(recipe, counts, classes)
        if cause := vectors.why_all_zero():
            raise BagError(cause)
        return cls(source, vectors.bag, memory), vectors.matrix

    def refitted(
        self, recipe: Recipe, table: Table, counts: Counts | None = None
    ) -> tuple[TableBag, sp.csr_matrix]:
        """A bag of the table's own rows, by a recipe that finds words as this bag's does.

        `counts` are what `self.counts(table)` gives, if that is at hand.
        """
        source, memory = self.source, self.memory
        if recipe.terms.phrases and isinstance(source, TextSource):  # other rows, other phrases
            documents = source.documents(table)
            terms = find_phrases(documents, recipe.terms).used_by(recipe.terms)
            recipe, memory = replace(recipe, terms=terms), None
            counts = BatchCounter(documents, terms).run()
        counts = self.counts(table) if counts is None else counts
        return TableBag.fit(source, recipe, counts, memory, classes_of(table))

    def counts(self, table: Table, progress: Progress = no_progress) -> Counts:
        """Of all terms, whether or not they have a column."""
        return recall_or_count(table, self.source, self.fitted.recipe.terms, self.memory, progress)

    def matrix(self, table: Table) -> sp.csr_matrix:
        return self.fitted.apply(self.counts(table)).matrix

    def row(self, instance: Instance) -> np.ndarray:
        """Orange converts an instance by asking each column in turn, so the last one is kept."""
        values = (id(instance.domain), instance.x.tobytes(), repr(instance.metas.tolist()))
        last = self._last_row
        if last is None or last[0] != values:
            table = Table.from_list(instance.domain, [instance])
            last = self._last_row = values, self.matrix(table).toarray()[0]
        return last[1]

    def __getstate__(self) -> dict[str, Any]:
        # Not the caches: they hold users' documents, which a saved model must not.
        return {"source": self.source, "fitted": self.fitted}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # The key is worked out anew, so that it equals that of a fresh run in this release.
        TableBag.__init__(self, state["source"], state["fitted"], None)

    def __call__(self, table: Table) -> ColumnCutter:
        return ColumnCutter(self.matrix(table).tocsc())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableBag) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def variables(
        self,
        taken: Collection[str],
        attributes: dict[str, bool],
        sparse: bool,
        progress: Progress = no_progress,
    ) -> list[ContinuousVariable]:
        """One for each column. A term whose name is `taken` gives way."""
        names = _unique(self.fitted.vocabulary.names, taken)
        variables = []
        with NO_GARBAGE_COLLECTION:
            for column, name in enumerate(names):
                if column % 10_000 == 0:
                    progress(column / len(names))
                variable = ContinuousVariable(name, None, TermValue(self, column), sparse=sparse)
                variable.attributes = attributes.copy()
                variables.append(variable)
        return variables


class ColumnCutter:
    """Hands out the columns of a matrix ten times as fast as SciPy's checked slicing."""

    def __init__(self, matrix: sp.csc_matrix) -> None:
        self._matrix = matrix
        self._borders = matrix.indptr.tolist()
        self._empty = sp.csc_matrix((matrix.shape[0], 1))

    def column(self, index: int) -> sp.csc_matrix:
        start, end = self._borders[index : index + 2]
        return filled(self._empty, self._matrix.indices[start:end], self._matrix.data[start:end])


class TermValue(SharedComputeValue):
    """The value of one column of a bag."""

    variable = None
    is_term = True

    def __init__(self, bag: TableBag, column: int) -> None:
        # The base class's constructor would check the same bag again for each column.
        self.compute_shared = bag
        self.column = column

    def __call__(self, data: Table | Instance, shared_data: ColumnCutter | None = None) -> Any:
        if shared_data is not None:
            return shared_data.column(self.column)
        if isinstance(data, Instance):
            return self.compute_shared.row(data)[self.column]
        return self.compute_shared.matrix(data)[:, self.column].toarray().ravel()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, TermValue)
            and self.column == other.column
            and self.compute_shared.key == other.compute_shared.key
        )

    def __hash__(self) -> int:
        return hash((self.compute_shared.key, self.column))


class ResultColumn(SharedComputeValue):
    """One column of the dense array that a shared computation gives."""

    def __init__(self, computation: Callable[[Table], np.ndarray], column: int) -> None:
        super().__init__(computation)
        self.column = column

    def compute(self, data: Table, shared_data: np.ndarray) -> np.ndarray:
        return shared_data[:, self.column]

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and self.column == getattr(other, "column", None)

    def __hash__(self) -> int:
        return hash((self.compute_shared, self.column))


def term_value(variable: Variable) -> TermValue | None:
    """The column of one of our bags that this variable is, or is a scaled or renamed form of."""
    value, _ = computation_of(variable)
    return value if isinstance(value, TermValue) else None


def bags_of(variables: Iterable[Variable]) -> list[TableBag]:
    values = filter(None, map(term_value, variables))
    return list({value.compute_shared.key: value.compute_shared for value in values}.values())


def check_unweighted(table: Table) -> None:
    for bag in bags_of(table.domain.attributes):
        if not (weighting := bag.fitted.recipe.weighting).is_count:
            raise BagError(
                f"The columns are already weighted ({weighting.formula()}). "
                "Connect the original table of counts instead."
            )


def _unique(terms: pa.Array, taken: Collection[str]) -> list[str]:
    names, used = terms.to_pylist(), set(taken)
    if not len(clashing := np.flatnonzero(is_in(terms, used))):
        return names
    used.update(terms.filter(pc.ends_with(terms, _GIVING_WAY)).to_pylist())
    for column in sorted(clashing, key=names.__getitem__):
        while names[column] in used:
            names[column] += _GIVING_WAY
        used.add(names[column])
    return names
