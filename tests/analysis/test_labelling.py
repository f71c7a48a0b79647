import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binomtest

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.analysis.labelling.asking import lots_of, random_sample, turns
from orangecontrib.bagofwords.analysis.labelling.estimates import Evidence, estimate_shares
from orangecontrib.bagofwords.analysis.labelling.model import Space, teach
from orangecontrib.bagofwords.analysis.labelling.progress import Curve
from orangecontrib.bagofwords.analysis.shares import membership


def test_a_text_comes_first_as_often_as_its_rows_would():
    random = np.random.default_rng(0)
    lots = (random.integers(2**64, size=3, dtype=np.uint64) for _ in range(2000))
    firsts = [lots_of(digests, np.array([1, 1, 8])).argmin() for digests in lots]
    assert_allclose(np.bincount(firsts) / 2000, [0.1, 0.1, 0.8], atol=0.03)


def test_the_sample_ends_at_the_first_text_that_nobody_was_asked_about():
    is_open, is_drawn = np.array([0, 0, 1, 0], bool), np.array([1, 0, 0, 1], bool)
    assert random_sample(np.arange(1.0, 5), np.ones(4), is_open, is_drawn).texts.tolist() == [0]


def test_stock_answers_with_many_copies_do_not_speak_for_the_other_documents():
    random, copies = np.random.default_rng(0), np.r_[np.full(8, 120), np.full(40, 8), np.ones(1000)]
    has_code, errors = (copies == 1) & (random.random(1048) < 0.5), []
    for _ in range(300):
        lots = lots_of(random.integers(2**64, size=1048, dtype=np.uint64), copies)
        is_drawn = lots < np.sort(lots)[40]
        texts, weights = random_sample(lots, copies, ~is_drawn, is_drawn)
        rest = np.average(has_code[~is_drawn], weights=copies[~is_drawn])
        errors.append(np.average(has_code[texts], weights=weights) - rest)
    assert abs(np.mean(errors)) < 0.015


@given(st.permutations(range(24)), st.lists(st.booleans(), min_size=24, max_size=24))
def test_each_open_text_is_asked_once_and_the_random_ones_leave_no_gap(useful, is_open):
    is_open, none = np.array(is_open), np.zeros(24, bool)
    asked = list(turns(np.arange(24), np.array(useful), is_open, none, 0, 0))
    assert sorted(text for text, _ in asked) == np.flatnonzero(is_open).tolist()
    assert [is_random for _, is_random in asked] == [n % 4 == 3 for n in range(len(asked))]
    for number, (text, is_random) in enumerate(asked):
        assert not is_random or text == min(later for later, _ in asked[number:])


@pytest.mark.parametrize("factor", [0.2, 1, 2.5])
def test_intervals_hold_a_rare_share_however_wrong_the_model_is(factor):
    random = np.random.RandomState(0)
    chances = random.beta(0.1, 1.15, (3000, 1))
    codes, probabilities = random.rand(3000, 1) < chances, (factor * chances).clip(0, 1)
    holds, estimates, ratios = [], [], []
    for _ in range(200):
        sample = random.choice(3000, 100, replace=False)
        is_known = np.isin(np.arange(3000), sample)
        evidence = Evidence(
            is_known, codes * is_known[:, None], probabilities, sample, np.ones(100)
        )
        found = estimate_shares(evidence, membership(None, 3000))
        low, high = binomtest(int(codes[sample].sum()), 100).proportion_ci(method="wilson")
        holds.append(found.lows[0, 0] <= codes.mean() <= found.highs[0, 0])
        estimates.append(found.shares[0, 0])
        ratios.append((found.highs - found.lows)[0, 0] / (high - low))
    assert np.mean(holds) >= 0.9
    assert np.mean(estimates) == pytest.approx(codes.mean(), abs=0.006)
    assert np.mean(ratios) <= 1


def test_groups_are_marked_only_where_they_differ():
    random = np.random.RandomState(0)
    groups = np.arange(3000) % 3
    codes = random.rand(3000, 2) < np.c_[np.where(groups == 0, 0.7, 0.2), np.full(3000, 0.3)]
    is_known = np.arange(3000) < 300
    evidence = Evidence(is_known, codes, 0.1 + 0.8 * codes, np.arange(300), np.ones(300))
    marks = estimate_shares(evidence, membership(groups, 3000)).marks
    assert marks[1:].T.tolist() == [[1, -1, -1], [0, 0, 0]]


def test_a_label_teaches_the_words_that_go_with_its_own_and_the_model_is_an_ordinary_one():
    random = np.random.RandomState(0)
    texts = [" ".join(f"{s}{n}" for n in random.randint(300, size=12)) for s in "xy" * 100]
    space, codes = Space.of(BagOfWords(norm="l2").fit_transform(texts)), np.eye(2, dtype=bool)
    taught = teach(space, np.arange(8), codes[[0, 1] * 4], False)
    known = set(" ".join(texts[:8]).split())
    strangers = np.flatnonzero([known.isdisjoint(text.split()) for text in texts])
    assert (taught.predicted[strangers] == codes[strangers % 2]).mean() > 0.8  # chance is 0.5
    ordinary = taught.models[0].classifier().probabilities(space.matrix)
    assert_allclose(ordinary[8:], taught.probabilities[8:], atol=1e-5)


def test_a_labelled_texts_probabilities_come_from_a_model_without_it():
    random = np.random.RandomState(0)
    space = Space.of(sp.random(300, 2000, 0.01, "csr", random_state=random))
    codes = np.eye(2, dtype=bool)[random.randint(2, size=200)]
    assert (teach(space, np.arange(200), codes, False).predicted[:200] == codes).mean() < 0.62


@pytest.mark.parametrize(
    ("accuracies", "n_sampled", "said"),
    [
        ([0.6, 0.7, 0.8], 50, "still pays: lately, twice the labels gave about 20 points"),
        ([0.8, 0.82, 0.8], 50, "little better"),
        ([0.6, 0.7, 0.8], 10, "so few cannot tell"),
    ],
)
def test_the_sentence_says_whether_labelling_pays(accuracies, n_sampled, said):
    assert (
        said
        in Curve(np.array([100, 141, 200]), np.array(accuracies), n_sampled, n_sampled).verdict()
    )


def test_several_codes_get_the_probabilities_that_each_would_get_alone():
    generator = np.random.default_rng(0)
    space = Space.of(sp.csr_matrix(generator.random((60, 20)) * (generator.random((60, 20)) < 0.3)))
    texts = np.arange(30)
    codes = np.c_[texts % 2 == 0, texts < 0, texts % 3 == 0, texts >= 0]
    together = teach(space, texts, codes, True).probabilities
    assert together[:, [1, 3]].tolist() == [[0, 1]] * 60
    for code in (0, 2):
        alone = teach(space, texts, codes[:, [code]], True).probabilities
        assert together[:, code] == pytest.approx(alone[:, 0], abs=1e-5)
