"""Transformations that are equal to Orange's, but take their values from a shared computation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from Orange.data import Instance, Table, Variable
from Orange.data.util import SharedComputeValue
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Normalizer, Transformation


class SharedStep(SharedComputeValue):
    def __init__(self, step: Transformation, group: Callable[[Table], Any], column: int) -> None:
        # The base class's constructor would check the same group again for each column.
        self.step, self.compute_shared, self.column = step, group, column
        self.variable = step.variable

    def __call__(self, data: Table | Instance, shared_data: Any = None) -> Any:
        return self.step(data) if shared_data is None else shared_data.column(self.column)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.step, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_step, (self.step, self.compute_shared, self.column)

    def __repr__(self) -> str:
        return repr(self.step)

    def __eq__(self, other: object) -> bool:
        return self.step == (other.step if isinstance(other, SharedStep) else other)

    def __hash__(self) -> int:
        return hash(self.step)


#: Widgets ask what kind of transformation a column has, so each is still of Orange's class.
SHARED_KINDS = {
    kind: type(f"Shared{kind.__name__}", (SharedStep, kind), {"InheritEq": True})
    for kind in (ReplaceUnknowns, Normalizer, Discretizer)
}


def shared_step(step: Transformation, group: Callable[[Table], Any], column: int) -> SharedStep:
    """Saved models name this function."""
    return SHARED_KINDS[type(step)](step, group, column)


def unshared(variable: Variable) -> Any:
    """The variable's computation as Orange made it."""
    value = variable.compute_value
    return value.step if isinstance(value, SharedStep) else value
