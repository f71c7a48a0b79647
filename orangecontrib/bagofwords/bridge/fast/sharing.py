"""One computation for all the columns that a learner has imputed, scaled or discretized.

New documents come in a plain Corpus, so Orange converts them, and builds a whole corpus for each
such column. But it computes a `SharedComputeValue`'s common part only once. So each transformation
of a term column is exchanged for an equal one of that kind, which the model then keeps.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import scipy.sparse as sp
from Orange.data import Table, Variable
from Orange.preprocess.transformation import Transformation

from orangecontrib.bagofwords.bridge.columns import ColumnCutter, term_value
from orangecontrib.bagofwords.bridge.fast.conversion import can_run, convert, run_steps
from orangecontrib.bagofwords.bridge.fast.shared_steps import SHARED_KINDS, shared_step
from orangecontrib.bagofwords.core.errors import BagError


def share_steps(features: Sequence[Variable]) -> None:
    """In place, since Orange tells variables by identity. They stay equal to what they were."""
    groups = defaultdict(list)
    for feature in features:
        step = feature.compute_value
        if type(step) in SHARED_KINDS and can_run(step) and (term := term_value(feature)):
            groups[type(step), step.variable.sparse, term.compute_shared.key].append(feature)
    for group in groups.values():
        steps = StepGroup([feature.compute_value for feature in group])
        for column, feature in enumerate(group):
            feature._compute_value = shared_step(feature.compute_value, steps, column)


class StepGroup:
    """Orange's transformations of one kind, of the columns of one bag."""

    def __init__(self, steps: list[Transformation]) -> None:
        self.steps = steps

    def __call__(self, table: Table) -> _StepResults:
        return _StepResults(self.steps, table)


class _StepResults:
    def __init__(self, steps: list[Transformation], table: Table) -> None:
        self._steps, self._table = steps, table
        self._is_first = True

    def column(self, index: int) -> Any:
        # Orange often converts a single column, which must not cost as much as all of them.
        is_first, self._is_first = self._is_first, False
        if is_first or self._all is None:
            return self._steps[index](self._table)
        return self._all.column(index)

    @cached_property
    def _all(self) -> ColumnCutter | None:
        # A table without text may still have the few term columns that are wanted.
        with suppress(BagError):
            if convert.is_sound:
                return ColumnCutter(sp.csc_matrix(run_steps(self._steps, self._table)))
        return None
