"""Keyness, similarity and projection, against dense NumPy, SciPy and scikit-learn."""

from unittest.mock import patch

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
from orangecontrib.bagofwords.analysis import close_pairs, projection, similarity
from orangecontrib.bagofwords.analysis.close_pairs import closest_pairs
from orangecontrib.bagofwords.analysis.keyness import Keyness, PresenceTest
from orangecontrib.bagofwords.analysis.projection import Components
from orangecontrib.bagofwords.analysis.similarity import Clustering, finished, neighbours, search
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


def best(scores, n):
    return np.sort(scores[scores > 1e-12])[::-1][:n]


def assert_are_scored_and_distinct(found, scores):
    assert_allclose(found.scores, scores[found.first, found.second], atol=1e-11)
    assert len({*zip(found.first, found.second, strict=True)}) == len(found)


@given(matrices, st.integers(1, 4), st.sampled_from([3, 5, 1000]), st.integers(0, 3))
def test_neighbours_and_search_are_those_of_all_the_cosines(values, k, tile, n_dense):
    unit, cosines = normalize(sp.csr_matrix(values)), cosine_similarity(values)
    with patch.multiple(similarity, TILE=tile, _TILES_IN_A_STEP=2, _MOST_DENSE_TERMS=n_dense):
        steps = [step.found() for step in neighbours(unit, k)]
        hits = search(unit[::2], unit, k, no_progress)
    nearest = steps[-1]
    assert_are_scored_and_distinct(nearest, cosines)
    assert_are_scored_and_distinct(hits, cosines[::2])
    assert (nearest.first != nearest.second).all()
    for row, scores in enumerate(cosines):
        assert_allclose(nearest.scores[nearest.first == row], best(np.delete(scores, row), k))
    for row, scores in enumerate(cosines[::2]):
        assert_allclose(hits.scores[hits.first == row], best(scores, k))
    for early in steps:
        assert early.second.tolist() == nearest.second[np.isin(nearest.first, early.first)].tolist()


@st.composite
def near_copies(draw):
    """Groups of copies, some of them edited, of texts whose terms are from common to rare."""
    random = np.random.RandomState(draw(st.integers(0, 999)))
    sizes = draw(st.lists(st.sampled_from([1, 2, 4, 25]), min_size=1, max_size=5))
    rates = draw(st.sampled_from([1, 8])) / np.arange(1, 31)
    values = np.repeat(random.poisson(rates, (len(sizes), 30)), sizes, axis=0)
    values += random.poisson(draw(st.sampled_from([0, 0.02, 0.3])), values.shape)
    weights = draw(st.sampled_from([np.ones(30), np.log(np.arange(2, 32)), np.arange(30) - 9.5]))
    return random.permutation(values) * weights


@pytest.mark.parametrize(
    ("budget", "most_passing"),
    [(1e9, 0), (0, 1), (20, 0.1)],
    ids=["prefixes", "sketches", "mixed"],
)
@given(
    near_copies(), st.sampled_from([0, 0.3, 0.6, 0.8, 0.9, 0.95, 1]), st.sampled_from([1, 9, 9999])
)
def test_the_closest_pairs_are_those_of_all_the_cosines(budget, most_passing, values, least, most):
    cosines = np.triu(cosine_similarity(values), 1)
    with (
        patch.multiple(similarity, TILE=24, _TILES_IN_A_STEP=2),
        patch.multiple(
            close_pairs,
            _MOST_PRODUCTS_FOR_A_PAIR=budget,
            _MOST_PASSING=most_passing,
            _ROWS_IN_A_PART=30,
            _PRODUCTS_IN_A_BLOCK=2000,
            _WEIGHTS_IN_A_BATCH=9000,
            _SKETCH_SIZES=(4, 12),
        ),
    ):
        found = finished(closest_pairs(normalize(sp.csr_matrix(values)), least, most))
    assert_allclose(found.scores, best(cosines[cosines >= least - 1e-12], most), atol=1e-11)
    assert_are_scored_and_distinct(found, cosines)


@pytest.mark.parametrize("n_copies", [100, 20_000])
def test_copies_among_many_documents_are_found_without_comparing_the_others(n_copies):
    random, n_others = np.random.RandomState(0), 20_000
    terms = np.r_[random.randint(0, 50_000, (n_others, 8)), np.tile(np.arange(8), (n_copies, 1))]
    unit = normalize(
        sp.csr_matrix((np.ones(terms.size), terms.ravel(), np.arange(0, terms.size + 1, 8)))
    )
    with (
        patch.object(close_pairs, "_Scan", side_effect=AssertionError),
        patch.object(close_pairs, "_checked", wraps=close_pairs._checked) as checked,
    ):
        found = finished(closest_pairs(unit, 0.9, 10_000))
    assert len(found) == min(n_copies * (n_copies - 1) // 2, 10_000)
    assert (found.scores == 1).all() and (found.first >= n_others).all()
    assert sum(call.args[2].shape[1] for call in checked.call_args_list) < len(terms) ** 2 / 1000


def test_the_map_is_scipys_average_linkage_on_cosine_distances(monkeypatch):
    monkeypatch.setattr(similarity, "TILE", 4)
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
