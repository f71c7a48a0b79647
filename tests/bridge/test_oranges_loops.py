"""Where Orange goes column by column, the shortcuts give exactly what a plain Corpus gives."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from Orange.classification import (
    LogisticRegressionLearner,
    NaiveBayesLearner,
    SVMLearner,
    TreeLearner,
)
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import ContinuousVariable, Domain, Instance, Table
from Orange.preprocess import Discretize, Scale, SklImpute
from Orange.preprocess.discretize import Discretizer
from Orange.preprocess.score import ANOVA, Chi2, GainRatio, Gini
from Orange.preprocess.transformation import Transformation
from Orange.regression import TreeLearner as RegressionTreeLearner
from Orange.statistics.util import nanmax, nanmean, nanmin
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.fast import sharing
from orangecontrib.bagofwords.bridge.fast.slicing import sliceable
from tests.bridge.test_corpus import STEPS, bags, outcome
from tests.corpora import bag, make_corpus, plain
from tests.support import WORDS, dense

pytestmark = pytest.mark.filterwarnings(
    "ignore::RuntimeWarning:(?!orangecontrib.bag)", "ignore::UserWarning"
)
LEARNERS = [LogisticRegressionLearner(), NaiveBayesLearner(), SVMLearner(kernel="linear")]
NEW = ["the cat purrs", "dogs bark and bark", "zebra"]


@pytest.fixture(scope="module")
def books():
    return bag(Corpus.from_file("book-excerpts")[::4], df="idf", norm="l2", max_features=100)


class TestRawDocuments:
    @given(
        bags(),
        st.lists(st.sampled_from(STEPS), min_size=1, max_size=3),
        st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join), min_size=1, max_size=4),
    )
    def test_get_the_same_values(self, pair, steps, texts):
        fast, slow = pair
        for step in steps:
            slow = outcome(step, slow)
            assume(not isinstance(slow, type))
            fast = step(fast)
        new = make_corpus(texts)
        expected = outcome(new.transform, Domain(slow.domain.attributes))
        assume(not isinstance(expected, type))
        for features in (fast.domain.attributes, copy.deepcopy(fast.domain.attributes)):
            found = new.transform(Domain(features))
            assert type(found.X) is type(expected.X)
            assert_array_equal(dense(found.X), dense(expected.X))

    @pytest.mark.parametrize("learner", LEARNERS, ids=str)
    def test_are_not_converted_column_by_column_by_a_saved_model(self, learner, books, monkeypatch):
        model = pickle.loads(pickle.dumps(learner(books)))
        new, calls, old = Corpus.from_file("book-excerpts")[1::20], [], Transformation.__call__
        expected = learner(plain(books))(new, model.Probs)
        model(new)  # the shortcuts have their trials
        monkeypatch.setattr(Transformation, "__call__", lambda *a: calls.append(1) or old(*a))
        assert_array_equal(model(new, model.Probs), expected)
        assert len(calls) <= 2

    def test_get_the_same_predictions_in_a_new_process(self, books):
        new = Corpus.from_file("book-excerpts")[1::20]
        program = (
            "import nltk, pickle, sys; nltk.download = lambda *a, **k: True\n"
            "models, new = pickle.load(sys.stdin.buffer)\n"
            "pickle.dump([model(new, model.Probs) for model in models], sys.stdout.buffer)"
        )
        saved = pickle.dumps(([learner(books) for learner in LEARNERS], new))
        done = subprocess.run(
            [sys.executable, "-c", program], input=saved, capture_output=True, check=True
        )
        for learner, found in zip(LEARNERS, pickle.loads(done.stdout), strict=True):
            assert_array_equal(found, learner(plain(books))(new, NaiveBayesModel.Probs))

    def test_one_column_or_one_instance_does_not_compute_all(self, monkeypatch):
        data, scale = bag(make_corpus()), Scale(Scale.NoCentering, Scale.Span)
        tables = (scale(SklImpute()(each)) for each in (data, plain(data)))
        fast, slow = (Domain(table.domain.attributes) for table in tables)
        monkeypatch.setattr(sharing, "run_steps", lambda *_: pytest.fail("all columns"))
        new = make_corpus(NEW)
        assert_array_equal(
            *([dense(value) for value in Instance(d, new[0]).x] for d in (fast, slow))
        )
        assert_array_equal(*(dense(new.transform(Domain([d["cat"]])).X) for d in (fast, slow)))


def test_a_few_term_columns_without_their_text_can_still_be_converted():
    data = bag(make_corpus(["a a b c d", "b c c"]))
    few = Table.from_table(Domain(data.domain.attributes[:3]), data)
    wanted = Domain(SklImpute()(data).domain.attributes[:3])
    assert dense(few.transform(wanted).X).tolist() == [[2, 1, 1], [0, 1, 2]]


def test_shared_columns_are_equal_to_oranges_and_look_like_them():
    data = bag(make_corpus())
    fast, slow = (Discretize()(each).domain for each in (data, plain(data)))
    assert (fast, slow, hash(fast)) == (slow, fast, hash(slow))
    ours, oranges = fast[0].compute_value, slow[0].compute_value
    assert type(ours) is not type(oranges)
    assert isinstance(ours, Discretizer)
    assert (ours.points, ours.variable) == (oranges.points, oranges.variable)
    assert ours != slow[1].compute_value
    assert slow[1].compute_value != ours


class TestColumns:
    @given(bags())
    def test_are_scipys(self, pair):
        assume(sp.issparse(expected := pair[1].X))
        matrix = sliceable(pair[0], pair[0].X)
        for i in range(-1, matrix.shape[1]):
            assert_array_equal(matrix[:, i].toarray(), expected[:, i].toarray())
            assert_array_equal(matrix[:, i].mean(), expected[:, i].mean())
            assert_array_equal(nanmean(matrix[:, i]), nanmean(expected[:, i]))
        assert_array_equal(matrix[1:][:, 0].toarray(), expected[1:, 0].toarray())
        assert_array_equal((matrix * 2)[:, 0].toarray(), expected[:, 0].toarray() * 2)
        for extreme in (nanmin, nanmax):
            assert_array_equal(extreme(matrix, axis=0), extreme(expected, axis=0))

    @pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
    def test_follow_edits(self):
        data = bag(make_corpus(["a a b", "b", "a"]))

        def first():
            return dense(sliceable(data, data.X)[:, 0]).ravel().tolist()

        assert first() == [2, 0, 1]
        with data.unlocked():
            data.X.data[0] = 5
            assert first() == [5, 0, 1]
            data.X[1, 0] = 7
            assert first() == [5, 7, 1]
            data.X = np.ones((3, 2))
            assert first() == [1, 1, 1]

    def test_give_the_same_trees(self, books):
        fast, slow = (TreeLearner()(data) for data in (books, plain(books)))
        assert fast.node_count() > 3
        assert fast.print_tree() == slow.print_tree()
        assert type(fast.instances.X) is sp.csr_matrix
        assert b"slicing" not in pickle.dumps(fast)

    def test_give_the_same_regression_trees(self, books):
        domain = Domain(books.domain.attributes, ContinuousVariable("Length"), books.domain.metas)
        lengths = np.array([len(text) for text in books.documents], float)
        data = BagCorpus.from_numpy(domain, books.X, lengths, books.metas)
        fast, slow = (RegressionTreeLearner(max_depth=3)(each) for each in (data, plain(data)))
        assert fast.node_count() > 3
        assert fast.print_tree() == slow.print_tree()


class TestScorers:
    @given(bags(), st.sampled_from([GainRatio(), Gini(), Chi2(), ANOVA()]))
    def test_give_the_same_scores(self, pair, scorer):
        assume(not pair[0].has_weights())
        expected = outcome(scorer, pair[1])
        assume(not isinstance(expected, type))
        assert_array_equal(scorer(pair[0]), expected)
