import pytest

from orangecontrib.bagofwords.core.wording import percent


@pytest.mark.parametrize(
    ("share", "decimals", "expected"),
    [
        (1 / 40, 0, "3"),
        (29 / 200, 0, "15"),
        (85 / 2000, 1, "4.3"),
        (0.0249, 0, "2"),
        (0, 0, "0"),
        (1, 1, "100.0"),
        (0.001, 0, "0.1"),
        (0.9996, 0, "99.96"),
    ],
)
def test_a_percentage_is_rounded_as_at_school_but_never_to_none_or_all(share, decimals, expected):
    assert percent(share, decimals) == f"{expected}\u00a0%"
