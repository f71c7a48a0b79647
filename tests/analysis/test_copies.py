import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis.copies import copies
from orangecontrib.bagofwords.analysis.similarity import finished
from orangecontrib.bagofwords.core.errors import BagError


def originals(counts, least, most=10_000):
    found = finished(copies(normalize(sp.csr_matrix(np.array(counts, float))), least, most))
    return dict(zip(found.second.tolist(), found.first.tolist(), strict=True))


@pytest.mark.parametrize("least", [0.62, 0.91, 1])
def test_a_copy_goes_to_the_closest_earlier_document_that_is_none(least):
    generator = np.random.default_rng(0)
    different = generator.random((60, 6)) * (generator.random((60, 6)) < 0.4)
    counts = different[generator.integers(60, size=150)]
    cosines, expected, firsts = cosine_similarity(counts).round(12), {}, {}
    for row in range(len(counts)):
        first = firsts.setdefault(counts[row].tobytes(), row)  # equal rows stay together
        close = [r for r in range(first + (row > first)) if r not in expected]
        close = [r for r in close if cosines[row, r] >= least]
        if close:
            expected[row] = max(close, key=lambda r: (cosines[row, r], -r))
    assert len(expected) > 60
    assert originals(counts, least) == expected


def test_a_chain_of_small_changes_does_not_join_its_ends():
    assert originals([[1, 0], [1, 1], [0, 1]], 0.7) == {1: 0}


def test_equal_documents_do_not_count_towards_the_limit_and_empty_ones_are_no_copies():
    assert originals([[0, 0], [0, 0], *[[1, 2]] * 50], 0.9, 1) == dict.fromkeys(range(3, 52), 2)
    with pytest.raises(BagError, match="Raise the cosine"):
        originals([[9, 1], [9, 2], [9, 3]], 0.9, 2)
