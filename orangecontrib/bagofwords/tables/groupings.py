"""The ways to divide a table's documents: by a category, or by the month, quarter or year."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from orangecontrib.bagofwords.tables.dates import PERIODS, period_numbers
from orangecontrib.bagofwords.tables.roles import Sample
from orangecontrib.bagofwords.tables.texts import text_variables
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

MISSING = "(missing)"
#: A column with more different values than this is an id or a measurement, and no category.
_MOST_VALUES, _MOST_NUMBERS = 300, 15
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Groups:
    #: Such as "region", or "date (month)".
    title: str
    names: list[str]
    #: For each document, its place among the names.
    numbers: np.ndarray
    is_time: bool


def groupings(table: Table) -> dict[str, str]:
    """The labels of those on offer, by the ids that a workflow stores."""
    found: dict[str, str] = {}
    texts = text_variables(table)
    for index, variable in _columns(table):
        if variable in texts:
            continue
        if _has_dates(table, index, variable):
            found |= {f"{variable.name}\t{unit}": f"{variable.name} ({unit})" for unit in PERIODS}
        elif _is_category(table, index, variable):
            found[variable.name] = variable.name
    return found


def groups_of(table: Table, grouping: str) -> Groups | None:
    """None if the table does not have this grouping."""
    if not grouping or (title := groupings(table).get(grouping)) is None:
        return None
    name, _, unit = grouping.rpartition("\t") if title != grouping else (grouping, "", "")
    index, variable = next(column for column in _columns(table) if column[1].name == name)
    values = column_at(table, index)
    if unit:
        period = PERIODS[unit]
        numbers, distinct = pd.factorize(period_numbers(variable, values, period), sort=True)
        names = list(map(period.name, distinct))
    elif variable.is_string:
        texts = pd.Series(as_texts(variable, values), dtype=object).str.strip()
        numbers, distinct = pd.factorize(texts.mask(texts == ""), sort=True)
        names = list(distinct)
    else:
        numbers, distinct = pd.factorize(values.astype(float), sort=True)
        names = [variable.values[int(v)] if variable.is_discrete else f"{v:g}" for v in distinct]
    if (numbers < 0).any():
        numbers, names = np.where(numbers < 0, len(names), numbers), [*names, MISSING]
    return Groups(title, names, numbers, is_time=bool(unit))


def _columns(table: Table) -> Iterator[tuple[int, Variable]]:
    domain = table.domain
    yield from enumerate(domain.class_vars, len(domain.attributes))
    features = [(i, v) for i, v in enumerate(domain.attributes) if not is_term(v)]
    yield from features[:_MOST_COLUMNS]
    yield from ((-1 - i, variable) for i, variable in enumerate(domain.metas))


def _has_dates(table: Table, index: int, variable: Variable) -> bool:
    if variable.is_continuous:
        return bool(variable.is_time and variable.have_date)
    return Sample.of(table, index, variable).is_dates()


def _is_category(table: Table, index: int, variable: Variable) -> bool:
    if variable.is_discrete:
        return 0 < len(variable.values) <= _MOST_VALUES
    values = column_at(table, index)
    if variable.is_string:
        return 1 < len(pd.unique(values)) <= min(_MOST_VALUES, len(values) / 2)
    values = pd.unique(values.astype(float))
    values = values[~np.isnan(values)]
    return not variable.is_time and 1 < len(values) <= _MOST_NUMBERS and not (values % 1).any()
