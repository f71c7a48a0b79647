import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.bagofwords.core.wording import percent, sureness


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
        (0.999999, 0, "over 99.99"),
        (1 / 1_000_000, 1, "under 0.01"),
        (1 - 2e-16, 1, "100.0"),
    ],
)
def test_a_percentage_is_rounded_as_at_school_but_never_to_none_or_all(share, decimals, expected):
    assert percent(share, decimals) == f"{expected}\u00a0%"


@given(st.integers(2, 10**8), st.integers(0, 2))
def test_one_document_and_all_but_one_never_read_as_none_or_all(n_documents, decimals):
    for n_some in (1, n_documents - 1):
        assert 0 < float(percent(n_some / n_documents, decimals).split()[-2]) < 100


def test_a_model_is_never_said_to_be_certain():
    said = [sureness(probability).split()[:-1] for probability in (0.625, 0.99, 0.9996, 1.0)]
    assert said == [["63"], ["99"], ["over", "99"], ["over", "99"]]
