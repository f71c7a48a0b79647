"""The month, quarter or year of each cell in a column of dates, whatever type File gave it.

Months are counted from the year 0. pandas' own dates would end at 1677 or not, by its version.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from Orange.data import TimeVariable, Variable

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.variables import as_texts

#: Others are slips, or a database's way to say "no date". Thai and Islamic years lie within.
_FIRST_YEAR, _LAST_YEAR = 1000, 2999
_CLOCK = r"\d\d?:\d\d(:[\d.]+)?(?i: ?[ap]m)?( ?(GMT|UTC)?[+-]\d\d:?\d\d| [A-Z]{1,3}[TC]\b)?"
_NUMERIC_DATE = r"^\s*(\d{1,4})([-/.]) ?(\d{1,2})[-/.] ?(\d{1,4})"


@dataclass(frozen=True)
class Period:
    n_months: int
    #: Of its name, from the year and its number within the year.
    pattern: str

    def name(self, number: float) -> str:
        year, within = divmod(int(number), 12 // self.n_months)
        return self.pattern.format(year, within + 1)


PERIODS = {"month": Period(1, "{}-{:02}"), "quarter": Period(3, "{} Q{}"), "year": Period(12, "{}")}


def period_numbers(variable: Variable, values: np.ndarray, period: Period) -> np.ndarray:
    """As the user's clock showed the dates. What is no date gets NaN."""
    if variable.is_time:
        months = _months_of_times(variable, values.astype(float))
    else:
        numbers, distinct = pd.factorize(np.array(as_texts(variable, values), object))
        texts = pd.Series(distinct, dtype=object)
        months = _months_of_texts(variable.name, texts, period.n_months < 12)[numbers]
    is_date = (months >= 12 * _FIRST_YEAR) & (months < 12 * (_LAST_YEAR + 1))
    return np.where(is_date, np.floor(months / period.n_months), np.nan)


def _months_of_times(variable: TimeVariable, seconds: np.ndarray) -> np.ndarray:
    seconds = np.where(np.abs(seconds) < 5e10, np.floor(seconds), np.nan)  # years 385 to 3554
    moments = pd.DatetimeIndex(seconds.astype("datetime64[s]"), tz="UTC")
    moments = moments.tz_convert(variable.timezone)
    return np.asarray(12 * moments.year + moments.month - 1, float)


def _months_of_texts(column: str, texts: pd.Series, needs_month: bool) -> np.ndarray:
    parts = texts.str.extract(_NUMERIC_DATE)
    first, second = pd.to_numeric(parts[0]), pd.to_numeric(parts[2])
    starts_with_year = (first > 31) | parts[0].str.len().gt(2)
    is_doubtful = first.notna() & ~starts_with_year
    day_first, month_first = (first[is_doubtful] > 12).any(), (second[is_doubtful] > 12).any()
    if not (day_first or month_first):  # no country writes the month first with full stops
        day_first = (parts[1][is_doubtful] == ".").all()
    if day_first == month_first and needs_month:
        raise BagError(
            f"In “{column}”, the day cannot be told from the month: "
            f"“{texts[is_doubtful].iloc[0]}”. Write the dates as 2025-03-31, or as dates in Excel."
        )
    digits = parts[0].where(starts_with_year, parts[3])
    year = pd.to_numeric(digits)
    year = year.where(digits.str.len().gt(2), year + np.where(year > 68, 1900, 2000))
    month = second.where(starts_with_year | day_first, first) if needs_month else 1
    months = np.where((month >= 1) & (month <= 12), 12.0 * year + month - 1, np.nan)
    days = texts[first.isna()].str.replace(_CLOCK, "", regex=True)
    months[first.isna()] = days.map({day: _month_in_words(day) for day in set(days)})
    return months


def _month_in_words(text: str) -> float:
    if not any(map(str.isdigit, text)):  # pandas would read "today"
        return np.nan
    try:
        moment = pd.Timestamp(text)
    except (ValueError, OverflowError):
        return np.nan
    return 12 * moment.year + moment.month - 1
