"""Sparse matrices made without SciPy's checks, which take ten times as long as a column's use."""

from typing import Any

import numpy as np


def recast(matrix: Any, kind: type) -> Any:
    """A matrix of this class, on the same arrays."""
    made: Any = object.__new__(kind)
    vars(made).update(vars(matrix))
    return made


def filled(no_values: Any, indices: np.ndarray, values: np.ndarray) -> Any:
    """A row or a column like this empty one, with these values."""
    made = recast(no_values, type(no_values))
    made.indices, made.data = indices, values
    made.indptr = np.array((0, len(values)), indices.dtype)
    return made
