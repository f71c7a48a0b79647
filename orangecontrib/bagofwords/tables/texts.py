"""Reading the text of documents from an Orange table."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Orange.data import DiscreteVariable, Domain, StringVariable, Table, Variable
from Orange.preprocess.transformation import Identity
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.variables import computation_of, is_term


def text_variables(table: Table) -> list[Variable]:
    """A corpus's text features. Of a plain table, the marked columns or the one with most text."""
    if isinstance(table, Corpus):
        return list(table.text_features)
    domain = table.domain
    strings = [variable for variable in domain.metas if variable.is_string]
    if marked := [v for v in strings if v.attributes.get("include") in (True, "True")]:
        return marked
    # File loads texts that repeat, such as short answers, as a categorical column.
    categorical = [v for v in (*domain.attributes, *domain.metas) if v.is_discrete]
    candidates = strings or [v for v in categorical if any(" " in value for value in v.values)]
    return sorted(candidates, key=lambda v: -sum(map(len, read_column(table, v))))[:1]


def read_texts(table: Table, variables: Sequence[Variable]) -> list[str]:
    """The text of each row. A missing value is no text, where Orange3-Text would write "?"."""
    columns = [read_column(table, variable) for variable in variables]
    if len(columns) == 1:
        return columns[0]
    return [" ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def read_column(table: Table, wanted: Variable) -> list[str]:
    """The column of that name, whatever type it was loaded as, or else its computed values."""
    index, found = _find(table, wanted)
    # Formula can clean a text under its old name. A raw text of that name is then its input.
    is_raw = found is not None and is_computed(wanted) and not _is_renamed(found, wanted)
    if (found is None or is_raw) and (inputs := _inputs_of(wanted, table)) is not None:
        return _as_texts(wanted, inputs.get_column(wanted))
    if found is None:
        raise BagError(
            f"The data has no column “{wanted.name}”, which the bag of words was made from."
        )
    return _as_texts(found, _column_at(table, index))


def is_computed(variable: Variable) -> bool:
    """Whether its values come from a formula or a change of type, and not just from a renaming."""
    value, is_changed = computation_of(variable)
    return is_changed or value is not None


def _find(table: Table, wanted: Variable) -> tuple[int, Variable | None]:
    # By position: a look-up by name would make the domain hash every term column.
    domain = table.domain
    metas = zip(range(-1, -len(domain.metas) - 1, -1), domain.metas, strict=True)
    for index, variable in chain(metas, enumerate(domain.variables)):
        if not is_term(variable) and (
            variable.name == wanted.name or _is_renamed(variable, wanted)
        ):
            return index, variable
    return 0, None


def _is_renamed(variable: Variable, wanted: Variable) -> bool:
    """Whether it is the wanted one, under any name."""
    while variable != wanted and type(variable.compute_value) is Identity:
        variable = variable.compute_value.variable
    return variable == wanted


def _inputs_of(wanted: Variable, table: Table) -> Table | None:
    """A table from which the variable can be computed; None if this one lacks what that takes."""
    if (value := wanted.compute_value) is None:
        return None
    # A transformation has one input, and a Formula has several with their names.
    inputs = [value.variable] if getattr(value, "variable", None) else []
    inputs += [variable for _, variable in getattr(value, "args", ())]
    if not (inputs and all(variable.is_string for variable in inputs)):
        return table if all(variable in table.domain for variable in inputs) else None
    try:
        columns = [read_column(table, variable) for variable in inputs]
    except BagError:
        return None
    metas = np.array(columns, object).T.copy()
    return Table.from_numpy(Domain([], metas=inputs), np.empty((len(table), 0)), metas=metas)


def _as_texts(variable: Variable, values: np.ndarray) -> list[str]:
    if variable.is_discrete:
        codes = np.nan_to_num(values.astype(float), nan=-1).astype(int)
        texts = np.array([*variable.values, ""], object)[codes].tolist()
    else:
        texts = [v if type(v) is str else variable.str_val(v) for v in values.tolist()]
    return ["" if text == "?" else text for text in texts] if "?" in texts else texts


def _column_at(table: Table, index: int) -> np.ndarray:
    """Orange's `get_column` would look the position up in the domain, and so hash every term."""
    n_features = table.X.shape[1]
    if index < 0:
        values = table.metas[:, -1 - index]
    elif index < n_features:
        values = table.X[:, index]
    else:
        values = table.Y if table.Y.ndim == 1 else table.Y[:, index - n_features]
    return values.toarray().ravel() if sp.issparse(values) else values


def categorical_variables(table: Table) -> list[Variable]:
    """The classes first."""
    domain = table.domain
    every = chain(domain.class_vars, domain.metas, domain.attributes)
    return [variable for variable in every if type(variable) is DiscreteVariable]


def read_titles(table: Table) -> np.ndarray:
    if isinstance(table, Corpus):
        return table.titles
    return np.array([f"Document {number + 1}" for number in range(len(table))])


def corpus_of(texts: Sequence[str], names: Sequence[str] = ("Text",)) -> Corpus:
    """With the texts in the first of these text features."""
    variables = [StringVariable(name) for name in names]
    metas = np.full((len(texts), len(variables)), "", object)
    metas[:, 0] = texts
    domain, no_features = Domain([], metas=variables), np.empty((len(texts), 0))
    return Corpus.from_numpy(domain, no_features, metas=metas, text_features=variables)
