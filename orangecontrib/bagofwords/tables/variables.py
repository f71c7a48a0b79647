"""What a variable is, and what it is computed from."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Transformation

Result = TypeVar("Result")


def per_domain(work: Callable[[Domain], Result]) -> Callable[[Domain], Result]:
    """Remembers the result while the domain lives: all folds and selections of a table share it.

    By identity, since hashing a domain is as slow as the work. The result must not hold the domain.
    """
    results: dict[int, Result] = {}

    @wraps(work)
    def remembered(domain: Domain) -> Result:
        if id(domain) not in results:
            results[id(domain)] = work(domain)
            weakref.finalize(domain, results.pop, id(domain), None)
        return results[id(domain)]

    return remembered


def is_term(variable: Variable) -> bool:
    """Whether a Bag of Words, ours or Orange3-Text's, made this column."""
    # Our computation tells it sooner than our key, whose look-ups bridge/topics.py watches.
    is_ours = hasattr(variable.compute_value, "is_term")
    return is_ours or bool(variable.attributes.get("bow-feature"))


def computation_of(variable: Variable) -> tuple[Any, bool]:
    """The computation behind all of a variable's transformations, and if one changes its values."""
    value, is_rescaled = variable.compute_value, False
    while isinstance(value, Transformation):
        is_rescaled |= not isinstance(value, Identity | ReplaceUnknowns)
        value = value.variable.compute_value
    return value, is_rescaled


def without_terms(table: Table) -> Table:
    """A plain, dense table with the same rows and all other columns."""
    domain = table.domain
    others = [i for i, variable in enumerate(domain.attributes) if not is_term(variable)]
    values = table.X[:, others]
    return Table.from_numpy(
        Domain([domain.attributes[i] for i in others], domain.class_vars, domain.metas),
        values.toarray() if sp.issparse(values) else values,
        table.Y.copy(),
        table.metas.copy(),
        ids=table.ids,
    )


def as_texts(variable: Variable, values: np.ndarray) -> list[str]:
    if variable.is_discrete:
        codes = np.nan_to_num(values.astype(float), nan=-1).astype(int)
        texts = np.array([*variable.values, ""], object)[codes].tolist()
    else:
        texts = [v if type(v) is str else variable.str_val(v) for v in values.tolist()]
    return ["" if text == "?" else text for text in texts] if "?" in texts else texts


def column_at(table: Table, index: int) -> np.ndarray:
    """Orange's `get_column` would look the position up in the domain, and so hash every term."""
    n_features = table.X.shape[1]
    if index < 0:
        values = table.metas[:, -1 - index]
    elif index < n_features:
        values = table.X[:, index]
    else:
        values = table.Y if table.Y.ndim == 1 else table.Y[:, index - n_features]
    return values.toarray().ravel() if sp.issparse(values) else values


def classes_of(table: Table) -> np.ndarray | None:
    return table.Y if table.domain.has_discrete_class else None
