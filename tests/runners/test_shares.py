from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    StringVariable,
    Table,
    TimeVariable,
)
from scipy.stats import binomtest, fisher_exact

from orangecontrib.bagofwords.analysis.shares import count_shares, membership
from orangecontrib.bagofwords.runners.shares import shares_of
from orangecontrib.bagofwords.tables.groupings import groupings, groups_of


def with_column(variable, values):
    texts = [f"an answer with the number {n}" for n in range(len(values))]
    domain = Domain([], metas=[variable, StringVariable("Answer")])
    return Table.from_list(domain, [list(row) for row in zip(values, texts, strict=True)])


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=1, max_size=60))
def test_counts_and_intervals_are_scipys(documents):
    groups, members = np.array(documents).T
    groups = np.unique(groups, return_inverse=True)[1]
    found = count_shares(sp.csr_matrix(members[:, None]), membership(groups, len(groups)))
    for row, rows in enumerate([groups >= 0, *(groups == g for g in range(groups.max() + 1))]):
        test = binomtest(int((members[rows] > 0).sum()), int(rows.sum()))
        assert (found.counts[row, 0], found.sizes[row]) == (test.k, test.n)
        interval = found.lows[row, 0], found.highs[row, 0]
        assert_allclose(interval, test.proportion_ci(method="wilson"), atol=1e-6)


@pytest.mark.parametrize("n_first", range(24, 36))
def test_between_two_equal_groups_the_mark_is_fishers_test(n_first):
    members = np.r_[np.arange(50) < n_first, np.arange(50) < 20][:, None]
    marks = count_shares(members, membership(np.repeat([0, 1], 50), 100)).marks[:, 0]
    differs = fisher_exact([[n_first, 50 - n_first], [20, 30]]).pvalue <= 0.05
    assert marks.tolist() == ([0, 1, -1] if differs else [0, 0, 0])


def test_among_many_random_differences_hardly_a_table_gets_a_mark():
    random = np.random.RandomState(0)
    within = membership(random.randint(12, size=600), 600)
    tables = [count_shares(random.rand(600, 8) < 0.2, within) for _ in range(40)]
    assert sum(table.marks.any() for table in tables) <= 4


def test_the_output_has_each_code_overall_and_then_in_each_group():
    table = with_column(DiscreteVariable("Shop", ["b", "unused", "a"]), ["a", "b", "b", None])
    shares = shares_of(table, ["x", "y"], np.array([[1, 0], [2, 0], [0, 0], [0, 1]]), "Shop")
    assert shares.table.metas[:5, :5].tolist() == [
        ["x", "All documents", 2, 4, 50],
        ["y", "All documents", 1, 4, 25],
        ["x", "b", 1, 2, 50],
        ["x", "a", 1, 1, 100],
        ["x", "(missing)", 0, 1, 0],
    ]
    assert shares_of(table, ["x"], np.ones((4, 1)), "Gone").table.metas[:, 0].tolist() == ["x"]


def test_ratings_and_repeated_texts_are_on_offer_but_no_id_nor_the_answers():
    table = with_column(StringVariable("Town"), ["Bonn", " Ulm", "", "Bonn"] * 5)
    table = table.add_column(ContinuousVariable("Stars"), [1, 5] * 10)
    table = table.add_column(ContinuousVariable("id"), range(20))
    assert list(groupings(table)) == ["Stars", "Town"]
    assert groups_of(table, "Stars").names == ["1", "5"]
    assert groups_of(table, "Town").names == ["Bonn", "Ulm", "(missing)"]


@pytest.mark.parametrize(
    "dates",
    [
        ["2025-04-03", "2024-12-31 23:30"],
        ["3/4/2025", "31/12/2024"],
        ["4/3/25 9:00", "12/31/24 23:30"],
        ["03.04.2025", "01.12.2024"],
        ["3 April 2025", "Dec 31, 2024"],
        ["Thu, 3 Apr 2025 00:10:00 +0200", "Tue, 31 Dec 2024 23:30:00 -0500"],
        ["Thu Apr 03 00:10:00 CEST 2025", "Tue Dec 31 23:30:00 EST 2024"],
        ["April 3, 2025 9:00 AM UTC", "Tue Dec 31 2024 23:30:00 GMT-0500"],
    ],
)
def test_dates_that_file_left_as_text_are_read_as_they_are_meant(dates):
    table = with_column(StringVariable("When"), [*dates, ""])
    for unit, names in (("month", ["2024-12", "2025-04"]), ("quarter", ["2024 Q4", "2025 Q2"])):
        groups = groups_of(table, f"When\t{unit}")
        assert (groups.names, groups.numbers.tolist()) == ([*names, "(missing)"], [1, 0, 2])


def test_dates_that_could_be_either_get_a_message_but_have_years():
    table = with_column(StringVariable("When"), ["3/4/2025", "1/12/2024"])
    shares = shares_of(table, ["x"], np.ones((2, 1)), "When\tmonth")
    assert (shares.groups, "cannot be told from the month" in shares.warnings[0]) == (None, True)
    assert groups_of(table, "When\tyear").names == ["2024", "2025"]


def test_a_time_falls_into_the_month_of_its_own_zone():
    when = TimeVariable("When", have_date=1, have_time=1)
    when.timezone = timezone(timedelta(hours=9))
    table = with_column(when, [1_735_686_000.0])  # 2024-12-31 23:00 UTC
    assert groups_of(table, "When\tmonth").names == ["2025-01"]


@pytest.mark.parametrize(
    "cell",
    ["3 March", "May", "today", "n/a", "31.03.202", "0001-01-01", "9999-12-31", "0000-00-00"],
)
def test_a_cell_that_names_no_real_year_is_missing(cell):
    table = with_column(StringVariable("When"), [*["03.04.2025"] * 9, cell])
    assert groups_of(table, "When\tmonth").names == ["2025-04", "(missing)"]


@given(st.lists(st.datetimes(datetime(1000, 1, 1), datetime(2999, 12, 31)), min_size=1, max_size=5))
def test_dates_of_any_century_fall_into_their_month_however_they_are_stored(moments):
    epoch, expected = datetime(1970, 1, 1), [f"{moment:%Y-%m}" for moment in moments]
    columns = [
        (StringVariable("When"), [moment.strftime(pattern) for moment in moments])
        for pattern in ("%Y-%m-%d %H:%M", "%d.%m.%Y", "%d %B %Y")
    ]
    seconds = [(moment - epoch) // timedelta(seconds=1) + 0.5 for moment in moments]
    for variable, values in (*columns, (TimeVariable("When", have_date=1), seconds)):
        groups = groups_of(with_column(variable, values), "When\tmonth")
        assert [groups.names[number] for number in groups.numbers] == expected


def test_times_that_stand_for_no_date_are_missing():
    never = [datetime(year, 1, 2, tzinfo=UTC).timestamp() for year in (1, 9999)]
    table = with_column(TimeVariable("When", have_date=1), [0.0, *never, 1e18, np.nan])
    assert groups_of(table, "When\tyear").names == ["1970", "(missing)"]
