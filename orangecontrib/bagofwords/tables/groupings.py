"""The ways to divide a table's documents: by a category, or by the month, quarter or year."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from Orange.data import Table, Variable

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.roles import Sample
from orangecontrib.bagofwords.tables.texts import text_variables
from orangecontrib.bagofwords.tables.variables import as_texts, column_at, is_term

PERIODS = {"month": "M", "quarter": "Q", "year": "Y"}
MISSING = "(missing)"
#: A column with more different values than this is an id or a measurement, and no category.
_MOST_VALUES, _MOST_NUMBERS = 300, 15
_MOST_COLUMNS = 200
_CLOCK = r"(?i)\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?( ?[+-]\d\d:?\d\d)?"
_NUMERIC_DATE = r"^\s*(\d{1,4})([-/.]) ?(\d{1,2})[-/.] ?(\d{1,4})"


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
        periods = _moments(variable, values, unit).to_period(PERIODS[unit])
        numbers, distinct = pd.factorize(periods, sort=True)
        names = [str(period).replace("Q", " Q") for period in distinct]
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


def _moments(variable: Variable, values: np.ndarray, unit: str) -> pd.DatetimeIndex:
    """As the user's clock showed them. What is no date is missing."""
    if variable.is_time:
        moments = pd.to_datetime(values.astype(float), unit="s", utc=True, errors="coerce")
        return moments.tz_convert(variable.timezone).tz_localize(None)
    numbers, distinct = pd.factorize(np.array(as_texts(variable, values), object))
    texts = pd.Series(distinct, dtype=object)
    parts = texts.str.extract(_NUMERIC_DATE)
    first, second, third = (pd.to_numeric(parts[place]) for place in (0, 2, 3))
    starts_with_year = first > 31
    is_doubtful = first.notna() & ~starts_with_year
    day_first, month_first = (first[is_doubtful] > 12).any(), (second[is_doubtful] > 12).any()
    if not (day_first or month_first):  # no country writes the month first with full stops
        day_first = (parts[1][is_doubtful] == ".").all()
    if day_first == month_first and unit != "year":
        raise BagError(
            f"In “{variable.name}”, the day cannot be told from the month: "
            f"“{texts[is_doubtful].iloc[0]}”. Write the dates as 2025-03-31, or as dates in Excel."
        )
    year = first.where(starts_with_year, third)
    year = year.where(year > 99, year + np.where(year > 68, 1900, 2000))
    month = second.where(starts_with_year | day_first, first) if unit != "year" else 1
    moments = pd.to_datetime(
        pd.DataFrame({"year": year, "month": month, "day": 1}), errors="coerce"
    )
    in_words = texts[first.isna()].str.replace(_CLOCK, "", regex=True)
    spelled = pd.to_datetime(in_words, format="mixed", errors="coerce", utc=True)
    return pd.DatetimeIndex(moments.fillna(spelled.dt.tz_localize(None)))[numbers]
