import itertools

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.matutils import corpus2dense
from gensim.models import LogEntropyModel, TfidfModel
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import TfidfVectorizer

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core import weights
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY
from orangecontrib.bagofwords.core.weights import Weighting
from tests.support import WORDS, bag_rows, cases, named_rows, token_lists

WEIGHTS = cases("weights")
weightings = st.fixed_dictionaries(
    {
        "tf": st.sampled_from(list(TERM_FREQUENCY)),
        "df": st.sampled_from(list(DOCUMENT_FREQUENCY)),
        "norm": st.sampled_from(list(NORM)),
    }
)


@pytest.mark.parametrize("case", WEIGHTS["cases"], ids=lambda c: f"{c['tf']}-{c['df']}-{c['norm']}")
def test_weights_are_the_specified_ones(case):
    bag = BagOfWords(case["tf"], case["df"], case["norm"])
    assert bag_rows(bag, WEIGHTS["fit_on"]) == [pytest.approx(row) for row in case["fitted"]]
    applied = named_rows(bag.transform(WEIGHTS["apply_to"]), bag.get_feature_names_out())
    assert applied == [pytest.approx(row) for row in case["applied"]]


@given(
    token_lists,
    token_lists,
    st.sampled_from(["count", "binary", "sublinear"]),
    st.sampled_from(["none", "smooth_idf", "idf_plus_one"]),
    st.sampled_from([None, "l1", "l2"]),
)
def test_same_as_scikit_learn(train, test, tf, df, norm):
    assume(any(train))
    ours = BagOfWords(tf, df, norm)
    theirs = TfidfVectorizer(
        analyzer=list,
        binary=tf == "binary",
        sublinear_tf=tf == "sublinear",
        use_idf=df != "none",
        smooth_idf=df == "smooth_idf",
        norm=norm,
    )
    assert_allclose(ours.fit_transform(train).toarray(), theirs.fit_transform(train).toarray())
    assert_allclose(ours.transform(test).toarray(), theirs.transform(test).toarray())
    assert ours.vocabulary_ == theirs.vocabulary_


def from_gensim(documents, make_model):
    dictionary = Dictionary(documents)
    counts = [dictionary.doc2bow(document) for document in documents]
    matrix = corpus2dense(make_model(counts)[counts], len(dictionary), dtype=float).T
    return matrix[:, [dictionary.token2id[term] for term in sorted(dictionary.token2id)]]


@given(token_lists)
def test_log_entropy_is_gensims(documents):
    assume(any(documents))
    expected = from_gensim(documents, lambda counts: LogEntropyModel(counts, normalize=False))
    assert_allclose(BagOfWords("log", "entropy").fit_transform(documents).toarray(), expected)


@given(token_lists)
def test_augmented_probabilistic_is_smart_apc(documents):
    assume(all(documents))
    with np.errstate(divide="ignore"):
        expected = from_gensim(documents, lambda counts: TfidfModel(counts, smartirs="apc"))
    ours = BagOfWords("augmented", "probabilistic", "l2").fit_transform(documents)
    assert_allclose(ours.toarray(), expected, atol=1e-12)


@given(token_lists, st.floats(0, 1))
def test_pivoted_normalization_is_gensims_with_the_mean_length_as_pivot(documents, slope):
    assume(all(documents))
    counts = [[document.count(word) for word in WORDS] for document in documents]
    pivot = np.linalg.norm(counts, axis=1).mean()
    expected = from_gensim(
        documents, lambda c: TfidfModel(c, wglobal=lambda d, n: 1, pivot=pivot, slope=slope)
    )
    ours = BagOfWords(norm="pivoted", slope=slope).fit_transform(documents)
    assert_allclose(ours.toarray(), expected)


def test_bm25_takes_its_parameters():
    # f = 2, L = 3, mean L = 2: 2 × 3 / (2 + 2 × (0.5 + 0.5 × 1.5))
    assert bag_rows(BagOfWords("bm25", k1=2, b=0.5), ["a a b", "c"])[0]["a"] == pytest.approx(4 / 3)


@given(token_lists, token_lists, weightings)
def test_a_document_gets_one_vector_whatever_comes_with_it(train, others, options):
    bag = BagOfWords(**options)
    fitted = bag.fit_transform(train).toarray()
    assert_array_equal(bag.transform(others + train).toarray()[len(others) :], fitted)
    assert_array_equal(bag.transform(train[-1:]).toarray(), fitted[-1:])


@pytest.mark.parametrize("train", [[], [""], ["a"], ["a b", "a", ""]])
def test_no_value_is_nan_infinite_or_a_stored_zero(train):
    for options in itertools.product(TERM_FREQUENCY, DOCUMENT_FREQUENCY, NORM):
        bag = BagOfWords(*options, vocabulary=["a", "b", "unseen"])
        for matrix in (bag.fit_transform(train), bag.transform(["a unseen b b", "", "unseen"])):
            assert np.isfinite(matrix.data).all(), options
            assert matrix.data.all(), options


@pytest.mark.parametrize("df", ["idf", "idf_plus_one", "log_idf", "probabilistic", "entropy"])
def test_a_term_in_no_document_weighs_nothing_where_its_formula_divides_by_zero(df):
    assert BagOfWords(df=df, vocabulary=["a", "unseen"]).fit(["a", "b", "c"]).idf_[1] == 0


@given(token_lists, weightings)
def test_the_size_of_a_block_does_not_matter(documents, options):
    expected = BagOfWords(**options).fit_transform(documents).toarray()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weights, "BLOCK_VALUES", 2)
        assert_allclose(BagOfWords(**options).fit_transform(documents).toarray(), expected)


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ((), "w = f"),
        (("binary",), "w = 1"),
        (("binary", "idf"), "w = ln(N / d)"),
        (("relative", "idf", "l2"), "w = (f / L) × ln(N / d), then divided by √(Σ w²)"),
        (("sublinear", "smooth_idf"), "w = (1 + ln f) × (ln((N + 1) / (d + 1)) + 1)"),
    ],
)
def test_the_formula_reads_as_it_is_computed(options, formula):
    assert Weighting(*options).formula() == formula


def test_the_legend_explains_just_the_letters_in_use():
    legend = Weighting("bm25", k1=2).legend()
    assert [part.split(" =")[0] for part in legend.split("; ")] == ["f", "L", "k1", "b"]
    assert "k1 = 2;" in legend
