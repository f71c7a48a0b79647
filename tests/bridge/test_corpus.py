"""A BagCorpus must answer exactly as a plain Corpus with the same matrix does."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from Orange.classification import (
    KNNLearner,
    LogisticRegressionLearner,
    NaiveBayesLearner,
    RandomForestLearner,
    SVMLearner,
)
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.filter import HasClass
from Orange.evaluation import CrossValidation
from Orange.preprocess import Continuize, Discretize, Impute, Normalize, Scale, SklImpute
from Orange.preprocess.discretize import EqualWidth
from Orange.preprocess.transformation import Normalizer, Transformation
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import NGrams, RegexpTokenizer
from orangecontrib.text.topics.topics import infer_ngrams_corpus

from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from tests.corpora import SuffixTagger, bag, make_corpus, plain, preprocess
from tests.support import WORDS, dense


@st.composite
def bags(draw):
    """With ordinary columns, missing values and classes, weights, any layout, any rows."""
    n = draw(st.integers(4, 12))

    def column(values):
        return draw(st.lists(st.sampled_from(values), min_size=n, max_size=n))

    text = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
    texts = draw(st.lists(text, min_size=n, max_size=n))
    ordinary = {
        ContinuousVariable("Age"): [0, -1.5, 2, 30, np.nan],
        ContinuousVariable("Sparse", sparse=True): [0, 0, -1, 2, np.nan],
        DiscreteVariable("Colour", ("r", "g", "b")): [0, 1, 2, np.nan],
    }
    features = draw(st.lists(st.sampled_from(list(ordinary)), unique=True))
    corpus = Corpus.from_numpy(
        Domain(features, DiscreteVariable("Kind", "xyz"), [StringVariable("Text")]),
        np.array([column(ordinary[feature]) for feature in features]).reshape(-1, n).T.copy(),
        np.array([0, 1, *column([0, 1, 1, 2, np.nan])[2:]], float),
        np.array(texts, object)[:, None],
        draw(st.sampled_from([None, np.array(column([0.1, 0.3, 1, 2.5]), float)])),
    )
    layout = draw(st.sampled_from(["csr", "csc", "dense"]))
    df, norm = draw(st.sampled_from([("none", "none"), ("idf", "l2"), ("smooth_idf", "l1")]))
    fast = bag(corpus, df=df, norm=norm, dense=layout == "dense")
    assume(fast.X.shape[1] > 1)
    if layout == "csc":
        with fast.unlocked_reference():
            fast.X = fast.X.tocsc()
    subset = st.lists(st.integers(0, n - 1), min_size=1, max_size=n).map(lambda r: [0, 1, *r])
    rows = draw(st.one_of(st.just(slice(None)), st.just(slice(n - 1)), subset))
    return fast[rows], plain(fast)[rows]


class Doubled(Transformation):
    """A step that the fast path has never heard of."""

    InheritEq = True

    def transform(self, c):
        return c * 2


def wrap_some(data):
    def wrapped(position, variable):
        if not variable.is_continuous:
            return variable
        return [
            variable,
            variable.copy(compute_value=Doubled(variable)),
            variable.renamed(variable.name + "'"),
            variable.copy(compute_value=Normalizer(variable, 0, -0.5)),
        ][position % 4]

    features = [wrapped(*each) for each in enumerate(data.domain.attributes)]
    return data.transform(Domain(features[::-1], data.domain.class_vars, data.domain.metas))


def move_one(data):
    first, *others = data.domain.attributes
    unknown = ContinuousVariable("From nowhere")
    return data.transform(Domain([*others, unknown], data.domain.class_vars, [first]))


STEPS = [
    HasClass(),
    Continuize(),
    SklImpute(),
    Impute(),
    Scale(Scale.NoCentering, Scale.Span),
    Scale(Scale.NoCentering, Scale.Std),
    Scale(Scale.Mean, Scale.Std),
    Normalize(center=False),
    Discretize(),
    Discretize(EqualWidth(3), remove_const=False),
    wrap_some,
    move_one,
]


def outcome(function, *args):
    """The result, or else the kind of error. A test must `assume` that Orange's gave a result."""
    try:
        return function(*args)
    except Exception as error:
        return type(error)


def assert_same_table(fast, slow):
    assert type(fast) is BagCorpus
    assert type(slow) is Corpus
    assert type(fast.X) is type(slow.X)
    assert_array_equal(dense(fast.X), dense(slow.X))
    assert_array_equal(fast.Y, slow.Y)
    assert_array_equal(fast.W, slow.W)
    assert repr(dense(fast.metas).tolist()) == repr(dense(slow.metas).tolist())
    assert fast.text_features == slow.text_features


@pytest.mark.filterwarnings("ignore::RuntimeWarning:(?!orangecontrib.bag)", "ignore::UserWarning")
@given(bags(), st.lists(st.sampled_from(STEPS), min_size=1, max_size=3))
def test_preprocessing_gives_the_same_tables(pair, steps):
    fast, slow = pair
    for step in steps:
        slow = outcome(step, slow)
        assume(not isinstance(slow, type))
        fast = step(fast)
        assert_same_table(fast, slow)
    expected = pair[1][1:].transform(slow.domain)  # first, before we have seen this domain
    assert_same_table(pair[0][1:].transform(slow.domain), expected)
    rows = [2, 0]
    assert_same_table(
        BagCorpus.from_table(fast.domain, pair[0], rows),
        Corpus.from_table(fast.domain, pair[1], rows),
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning:(?!orangecontrib.bag)", "ignore::UserWarning")
@pytest.mark.parametrize(
    "learner",
    [
        SVMLearner(kernel="linear", max_iter=10_000),
        LogisticRegressionLearner(),
        NaiveBayesLearner(),
        KNNLearner(n_neighbors=2),
        RandomForestLearner(n_estimators=2, random_state=0),
    ],
    ids=str,
)
@given(bags())
def test_oranges_learners_predict_the_same(learner, pair):
    def predictions(data):
        model = learner(data)
        return model(data[::-1], model.ValueProbs)

    slow = outcome(predictions, pair[1])
    assume(not isinstance(slow, type))
    fast = predictions(pair[0])
    assert_allclose(fast[1], slow[1], rtol=1e-12 if pair[0].has_weights() else 0)
    is_tie = np.isclose(*np.sort(slow[1])[:, -2:].T) & pair[0].has_weights()
    assert_array_equal(fast[0][~is_tie], slow[0][~is_tie])


@given(bags())
def test_distributions_are_the_same(pair):
    features = pair[0].domain.attributes
    for columns in (None, [features[-1], "Kind", 0, features[0].copy()]):
        fast, slow = (data._compute_distributions(columns) for data in pair)
        for ours, oranges in zip(fast, slow, strict=True):
            assert_array_equal(ours[0], oranges[0])
            assert ours[1] == oranges[1]


@given(bags(), st.booleans())
def test_contingencies_are_the_same(pair, by_feature):
    domain = Discretize()(pair[1]).domain
    assume(len(domain.attributes) > 1)
    by = domain.attributes[0] if by_feature else None
    fast, slow = (data.transform(domain)._compute_contingency(None, by) for data in pair)
    data = pair[0].transform(domain)
    one_by_one = [data._compute_contingency([column], by)[0] for column in domain.variables]
    for ours, oranges in zip(fast + one_by_one, slow * 2, strict=True):
        table, unknown_value, unknown_class, both = oranges
        expected = table, unknown_value, unknown_class[: table.shape[1]], both
        for part, expected_part in zip(ours, expected, strict=True):
            assert_allclose(part, expected_part, rtol=1e-12)


@given(bags(), st.booleans())
def test_basic_statistics_are_the_same(pair, with_metas):
    slow = outcome(pair[1]._compute_basic_stats, None, with_metas)
    assume(not isinstance(slow, type))
    assert_array_equal(pair[0]._compute_basic_stats(None, with_metas), slow)


def test_cross_validation_on_real_text_is_identical():
    fast = bag(Corpus.from_file("book-excerpts")[::4], df="idf", norm="l2", max_features=150)
    learners = [SVMLearner(kernel="linear"), LogisticRegressionLearner(), NaiveBayesLearner()]
    ours, oranges = (
        CrossValidation(k=2)(data, learners, suppresses_exceptions=False)
        for data in (fast, plain(fast))
    )
    assert_array_equal(ours.predicted, oranges.predicted)
    assert_array_equal(ours.probabilities, oranges.probabilities)


@pytest.mark.parametrize(
    "learner", [SVMLearner(), LogisticRegressionLearner(), NaiveBayesLearner()]
)
def test_no_column_goes_through_oranges_one_by_one_conversion(learner, monkeypatch):
    data = bag(make_corpus(), df="idf")
    monkeypatch.setattr(Transformation, "__call__", lambda *_: pytest.fail("the slow path"))
    assert learner(data)(data).tolist() == [0, 0, 1, 1]


def test_centring_sparse_columns_is_refused_as_orange_refuses_it():
    with pytest.raises(ValueError, match="does not work for sparse data"):
        Scale(Scale.Mean, Scale.Std)(bag(make_corpus()))


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
def test_distributions_follow_edits():
    data = bag(make_corpus(["a a b", "b", "a"]))

    def distribution():
        return data._compute_distributions([data.domain["a"]])[0][0].tolist()

    assert distribution() == [[0, 1, 2], [1, 1, 1]]
    with data.unlocked():
        data.X.data[0] = 1
        assert distribution() == [[0, 1], [1, 2]]
        data.X[1, 0] = 7
        assert distribution() == [[1, 7], [2, 1]]
        data.set_weights(2)
        assert distribution() == [[1, 7], [4, 2]]
        data.X = sp.csr_matrix((3, 2))
        assert distribution() == [[0], [6]]


def test_a_converted_table_can_be_edited_without_touching_its_source(monkeypatch):
    monkeypatch.setattr(Table, "LOCKING", True)
    for is_dense in (False, True):
        data = bag(make_corpus(), dense=is_dense)
        before = pickle.dumps(data)
        for other in (data.copy(), SklImpute()(data)):
            with other.unlocked():
                other.X[1, 0], other.Y[0], other.metas[0, 0] = 9, 1, "changed"
            other.attributes["language"] = "sl"
        assert pickle.dumps(data) == before


def test_tokens_survive_the_removal_of_rows_without_a_class():
    corpus = preprocess(make_corpus(["A b", "c", "D"], [0, np.nan, 1]), RegexpTokenizer())
    known = HasClass()(bag(corpus))
    assert [list(tokens) for tokens in known.tokens] == [["A", "b"], ["D"]]
    assert len(known.used_preprocessor.preprocessors) == 1


def test_added_features_keep_the_fast_class_and_the_row_ids():
    data = bag(make_corpus())
    extended = data.extend_attributes(np.ones((4, 1)), ["Sentiment"])
    assert type(extended) is BagCorpus
    assert_array_equal(extended.ids, data.ids)
    assert_array_equal(dense(extended.X), np.c_[dense(data.X), np.ones(4)])


def test_the_number_of_distinct_tokens_follows_the_rows():
    data = bag(preprocess(make_corpus(["a b", "c", "a"]), RegexpTokenizer()))
    assert (data.count_unique_tokens(), data[1:].count_unique_tokens()) == (3, 2)


def test_only_concatenate_takes_the_class_for_a_plain_corpus():
    assert len({BagCorpus, Corpus}) == 2
    assert isinstance(bag(make_corpus()), BagCorpus)
    assert not isinstance(make_corpus(), BagCorpus)


def test_an_added_column_holds_its_values():
    data = bag(make_corpus(["a a", "b", "a"]))
    out = data.add_column(ContinuousVariable("Score"), [0.5, np.nan, 0])
    assert_array_equal(dense(out.X), [[2, 0, 0.5], [0, 1, np.nan], [1, 0, 0]])
    assert_array_equal(out.ids, data.ids)
    assert out.add_column(ContinuousVariable("Same"), 7).get_column("Same").tolist() == [7] * 3


def topic_model_input(corpus):
    """Each document's words and values, as Topic Modelling pairs them."""
    documents, words = infer_ngrams_corpus(corpus.copy(), return_dict=True)
    return [{words[number]: value for number, value in document} for document in documents]


@pytest.mark.parametrize("cls", [BagCorpus, Corpus])
class TestTopicModelsGetTheRightWords:
    def test_of_tagged_ngrams(self, cls):
        corpus = preprocess(make_corpus(["dog barks", "dog"]), SuffixTagger(), NGrams((1, 2)))
        data = bag(corpus, exclude=["barks_VB"])
        expected = [{"dog_NN": 1, "dog_NN barks_VB": 1}, {"dog_NN": 1}]
        assert topic_model_input(cls.from_table(data.domain, data)) == expected

    def test_of_values_that_no_longer_match_the_text(self, cls):
        data = plain(bag(make_corpus(["a b b", "c"])), cls)
        with data.unlocked():
            data.X.data[0] = 0
        assert topic_model_input(data) == [{"b": 2}, {"c": 1}]

    def test_of_a_saved_bag(self, cls):
        data = pickle.loads(pickle.dumps(bag(make_corpus(["a, b b", "c"]))))
        assert topic_model_input(plain(data, cls)) == [{"a": 1, "b": 2}, {"c": 1}]

    def test_of_one_column_chosen_from_thousands(self, cls):
        data = bag(make_corpus([" ".join(f"w{number}" for number in range(3000)), "w7 w7"]))
        chosen = data.transform(Domain([data.domain["w7"]], metas=data.domain.metas))
        assert topic_model_input(plain(chosen, cls)) == [{"w7": 1}, {"w7": 2}]
