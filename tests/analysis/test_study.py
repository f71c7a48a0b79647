"""Keyness, similarity and projection, against dense NumPy, SciPy and scikit-learn."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import cophenet, dendrogram, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import chi2_contingency, fisher_exact
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import projection, similarity
from orangecontrib.bagofwords.analysis.keyness import Keyness, PresenceTest
from orangecontrib.bagofwords.analysis.projection import Components
from orangecontrib.bagofwords.analysis.similarity import Clustering, neighbours_and_pairs, search
from orangecontrib.bagofwords.core.progress import no_progress

#: Small whole numbers give empty documents, duplicates and ties.
matrices = st.tuples(st.integers(1, 12), st.integers(1, 8), st.integers(0, 999)).map(
    lambda given: np.random.RandomState(given[2]).choice([0.0, 0, 0, 1, 2], given[:2])
)


def random_matrix(n_documents, n_terms):
    return sp.random(n_documents, n_terms, 0.3, "csr", random_state=0)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=2, max_size=6))
def test_keyness_is_the_test_of_each_terms_two_by_two_table(counts):
    inside, outside = np.array(counts).T
    assume(inside.sum() and outside.sum())
    found = Keyness.of(inside, outside)
    for term, (a, b) in enumerate(counts):
        table = [[a, b], [inside.sum() - a, outside.sum() - b]]
        for ours, kind in (
            (found.log_likelihood, "log-likelihood"),
            (found.chi_squared, "pearson"),
        ):
            is_testable = np.sum(table, axis=1).all()
            expected = chi2_contingency(table, False, kind)[0] if is_testable else 0
            assert ours[term] == pytest.approx(expected, abs=1e-9)


def test_log_ratio_and_direction():
    found = Keyness.of(np.array([8, 0, 2, 0]), np.array([4, 10, 6, 0]))
    assert_allclose(found.log_ratio, [2, np.log2(0.05 / 0.5), np.log2(0.2 / 0.3), 0])
    assert found.direction.tolist() == [1, -1, -1, 0]
    with pytest.raises(BagError, match="both must have some terms"):
        Keyness.of(np.array([1, 2]), np.array([0, 0]))


def assert_is_fishers(inside, outside, n_inside, n_outside, found, rtol):
    tables = ([[a, n_inside - a], [b, n_outside - b]] for a, b in zip(inside, outside, strict=True))
    assert_allclose(found, [fisher_exact(table).pvalue for table in tables], rtol, atol=1e-290)


@pytest.mark.parametrize("sizes", [(1, 1), (1, 9), (4, 8), (10, 10), (17, 6)])
def test_presence_is_tested_as_by_scipy_in_every_small_table(sizes):
    inside, outside = np.indices(np.add(sizes, 1)).reshape(2, -1)
    found = PresenceTest.of(inside, outside, *sizes)
    assert_is_fishers(inside, outside, *sizes, found.p_values, 1e-10)
    assert found.direction.tolist() == np.sign(inside / sizes[0] - outside / sizes[1]).tolist()


@pytest.mark.parametrize("sizes", [(100_000, 100_000), (300, 500_000)])
def test_presence_is_tested_as_by_scipy_among_a_million_terms(sizes):
    random = np.random.RandomState(0)
    shares = 0.9 / np.arange(1, 1_000_001)
    inside, outside = random.binomial(sizes[0], shares), random.binomial(sizes[1], shares * 0.98)
    found = PresenceTest.of(inside, outside, *sizes).p_values
    some = np.unique(np.geomspace(1, 1_000_000, 60).astype(int)) - 1
    assert_is_fishers(inside[some], outside[some], *sizes, found[some], 1e-7)


def test_false_discovery_rates_are_among_the_terms_that_occur():
    # Fisher's lady tasting tea: 2 of the 70 ways are as extreme as 4 to 0, and 34 as 3 to 1.
    found = PresenceTest.of(np.array([4, 3, 0]), np.array([0, 1, 0]), 4, 4)
    assert_allclose(found.false_discovery_rates, [2 / 70 * 2 / 1, 34 / 70 * 2 / 2, 1])


@given(
    matrices,
    st.integers(1, 4),
    st.integers(1, 9),
    st.sampled_from([1, 25, 1000]),
    st.integers(0, 3),
)
def test_neighbours_pairs_and_search_are_those_of_all_the_cosines(
    values, k, n_pairs, block, n_dense
):
    unit, cosines = normalize(sp.csr_matrix(values)), cosine_similarity(values)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "BLOCK_PAIRS", block)
        patch.setattr(similarity, "_MOST_DENSE_TERMS", n_dense)
        neighbours, pairs = neighbours_and_pairs(unit, k, n_pairs)
        hits = search(unit[::2], unit, k, no_progress)

    def best(scores, n):
        return np.sort(scores[scores > 1e-12])[::-1][:n]

    for found, scores in ((neighbours, cosines), (pairs, cosines), (hits, cosines[::2])):
        assert_allclose(found.scores, scores[found.first, found.second])
        assert len({*zip(found.first, found.second, strict=True)}) == len(found)
    assert_allclose(pairs.scores, best(np.triu(cosines, 1), n_pairs))
    assert (pairs.first < pairs.second).all() and (neighbours.first != neighbours.second).all()
    for row, scores in enumerate(cosines):
        assert_allclose(neighbours.scores[neighbours.first == row], best(np.delete(scores, row), k))
    for row, scores in enumerate(cosines[::2]):
        assert_allclose(hits.scores[hits.first == row], best(scores, k))


def test_the_map_is_scipys_average_linkage_on_cosine_distances():
    matrix = random_matrix(15, 30)
    found, distances = Clustering.of(normalize(matrix)), pdist(matrix.toarray(), "cosine")
    assert_allclose(found.distances, squareform(distances), atol=1e-12)
    assert_allclose(cophenet(found.tree), cophenet(linkage(distances, "average")))
    drawn = dendrogram(found.tree, no_plot=True)
    heights, places = found.branches()
    assert found.order.tolist() == drawn["leaves"]
    assert_allclose(sorted(heights.tolist()), sorted(drawn["dcoord"]))
    assert_allclose(sorted((places * 10 + 5).tolist()), sorted(drawn["icoord"]))


@pytest.mark.parametrize("most_for_direct", [600, 5])
@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
@pytest.mark.parametrize(
    "theirs", [PCA(4, svd_solver="full"), TruncatedSVD(4, algorithm="arpack")], ids=["PCA", "LSA"]
)
def test_components_are_scikit_learns(theirs, shape, most_for_direct, monkeypatch):
    monkeypatch.setattr(projection, "MOST_FOR_DIRECT", most_for_direct)
    matrix, new = random_matrix(*shape), random_matrix(3, shape[1])
    ours = Components.fit(matrix, 4, centred=isinstance(theirs, PCA))
    theirs.fit(matrix.toarray())
    assert_allclose(ours.loadings, theirs.components_, atol=1e-9)
    assert_allclose(ours.explained, theirs.explained_variance_ratio_)
    assert_allclose(ours.transform(new), theirs.transform(new.toarray()), atol=1e-9)


@given(matrices)
def test_there_are_as_many_components_as_the_documents_have(values):
    rank = np.linalg.matrix_rank(values - values.mean(axis=0), tol=1e-9)
    if not rank:
        with pytest.raises(BagError, match="at least two documents that differ"):
            Components.fit(sp.csr_matrix(values), 20, centred=True)
        return
    found = Components.fit(sp.csr_matrix(values), 20, centred=True)
    assert (len(found.loadings), found.explained.sum()) == (rank, pytest.approx(1))
    assert_allclose(pdist(found.transform(sp.csr_matrix(values))), pdist(values), atol=1e-7)
