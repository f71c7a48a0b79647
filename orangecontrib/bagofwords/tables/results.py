"""Results as Orange tables."""

from collections.abc import Mapping, Sequence

import numpy as np
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

#: Arrays of one length, by heading.
Columns = Mapping[str, np.ndarray]


def make_table(name: str, columns: Columns, words: str | None = None) -> Table:
    """Numbers become features and texts metas. `words` names a column that is a list of words."""
    numbers = {heading: values for heading, values in columns.items() if values.dtype.kind in "fiu"}
    texts = {heading: values for heading, values in columns.items() if heading not in numbers}
    domain = Domain([*map(ContinuousVariable, numbers)], metas=[*map(StringVariable, texts)])
    if words:
        domain[words].attributes["type"] = "words"  # how Orange3-Text's widgets know one

    def side_by_side(arrays: Columns, dtype: type) -> np.ndarray:
        matrix: np.ndarray = np.empty((min(map(len, columns.values())), len(arrays)), dtype)
        for position, values in enumerate(arrays.values()):
            matrix[:, position] = values
        return matrix

    table = Table.from_numpy(
        domain, side_by_side(numbers, float), metas=side_by_side(texts, object)
    )
    table.name = name
    return table


def unique_names(domain: Domain, proposed: Sequence[str]) -> list[str]:
    """The names, numbered if the domain has them. Orange's function gets only the similar ones,
    because it runs a regular expression on each of the domain's names for each proposed one.
    """
    starts = tuple(proposed)
    similar = [name for variable in domain if (name := variable.name).startswith(starts)]
    return get_unique_names(similar, list(proposed))
