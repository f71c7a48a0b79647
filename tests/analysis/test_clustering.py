import numpy as np
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score

from orangecontrib.bagofwords.analysis.clustering import NO_CLUSTER, cluster, lsa, unit_rows

matrices = arrays(
    float, st.tuples(st.integers(1, 12), st.integers(1, 8)), elements=st.integers(0, 3)
)


@settings(max_examples=40)
@given(matrices)
def test_lsa_has_the_singular_values_that_numpy_finds(values):
    expected = np.linalg.svd(values, compute_uv=False)[:3]
    found = np.linalg.norm(lsa(sp.csr_matrix(values), 3), axis=0)
    np.testing.assert_allclose(np.r_[found, 0, 0, 0][: len(expected)], expected, atol=0.05)


@settings(max_examples=40)
@given(matrices, st.integers(1, 15))
def test_each_centre_is_the_direction_of_its_rows_and_empty_rows_have_none(values, k):
    rows = unit_rows(sp.csr_matrix(values))
    labels, centres = cluster(rows, k)
    assert ((labels == NO_CLUSTER) == ~values.any(axis=1)).all()
    assert len(centres) == len(set(labels) - {NO_CLUSTER}) <= k
    for number, centre in enumerate(centres):
        total = rows.toarray()[labels == number].sum(axis=0)
        np.testing.assert_allclose(centre, total / np.linalg.norm(total), atol=1e-5)


def test_planted_groups_are_found_among_noise():
    generator, groups = np.random.default_rng(0), np.arange(300) % 5
    chances = np.where(np.arange(200) % 5 == groups[:, None], 0.25, 0.01)
    rows = unit_rows(sp.csr_matrix(generator.random(chances.shape) < chances))
    assert adjusted_rand_score(groups, cluster(rows, 5).labels) > 0.95
