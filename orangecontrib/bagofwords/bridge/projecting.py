"""Document Projection's output columns, which place new documents too."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from Orange.data import Table, Variable

from orangecontrib.bagofwords.analysis.projection import Components
from orangecontrib.bagofwords.bridge.columns import ResultColumn, key_of
from orangecontrib.bagofwords.bridge.fast.conversion import rows_of


class Placing:
    """Places any documents that these term columns can be computed for."""

    def __init__(self, variables: Sequence[Variable], components: Components) -> None:
        self.variables, self.components = tuple(variables), components
        self.key = key_of(components.loadings.tobytes() + components.centre.tobytes())

    def __call__(self, table: Table) -> np.ndarray:
        return self.components.transform(rows_of(self.variables, table))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Placing):
            return False
        return self.key == other.key and self.variables == other.variables

    def __hash__(self) -> int:
        return hash(self.key)


class ComponentValue(ResultColumn):
    InheritEq = True
