import numpy as np
import pytest
from numpy.testing import assert_allclose
from Orange.data import Domain
from Orange.preprocess import Randomize, Scale
from orangecontrib.text.preprocess import (
    LowercaseTransformer,
    MostFrequentTokensFilter,
    NGrams,
    PorterStemmer,
    RegexpTokenizer,
)
from orangecontrib.text.vectorization import BowVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer

from orangecontrib.bagofwords import TextLearner
from orangecontrib.bagofwords.bridge.origins import Origin, TermColumns
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.core.progress import no_progress
from tests.corpora import bag, build, make_corpus, names, preprocess


def edited(data):
    with (data := data.copy()).unlocked():
        data.X.data[-1] += 1
    return data


def keeping(data, *wanted):
    return data.transform(Domain(wanted, "Kind", ["Text"], source=data.domain))


def with_pairs(data):
    pairs = bag(data, ngram_range=(2, 2)).domain.attributes
    return data.transform(Domain([*data.domain.attributes, *pairs], metas=data.domain.metas))


@pytest.mark.parametrize("make", [bag, BowVectorizer().transform], ids=["ours", "Orange3-Text's"])
@pytest.mark.parametrize(
    ("step", "origin"),
    [
        (lambda data: data, Origin.WHOLE),
        (lambda data: data[[3, 1]], Origin.WHOLE),
        (lambda data: keeping(data), Origin.ABSENT),
        (lambda data: keeping(data, "dog", "cat"), Origin.PART),
        (lambda data: bag(data, reference=bag(data[:2])), Origin.FIXED),
        (with_pairs, Origin.SEVERAL),
        (edited, Origin.CHANGED),
        (Randomize(Randomize.RandomizeAttributes, 0), Origin.CHANGED),
        (Scale(Scale.NoCentering, Scale.Span), Origin.CHANGED),
        (lambda data: data.transform(Domain(data.domain.attributes)), Origin.CHANGED),
    ],
)
def test_each_step_is_recognised(make, step, origin):
    assert TermColumns.of(step(make(make_corpus()))).origin is origin


def test_a_reference_stays_fixed_through_the_preprocessor():
    result = build(make_corpus(), reference=bag(make_corpus(["cat", "dog"])))
    model = TextLearner()(result.preprocessor()(result.corpus))
    assert model.features.names.tolist() == ["cat", "dog"]


@pytest.mark.parametrize("after", [[], [NGrams((1, 2))], [PorterStemmer()]], ids=len)
def test_a_frequency_filter_that_met_new_documents_gives_the_training_terms(after):
    steps = LowercaseTransformer(), RegexpTokenizer(), MostFrequentTokensFilter(4), *after
    theirs = BowVectorizer().transform(preprocess(make_corpus(), *steps))
    make_corpus(["postman mouse runs the cat"] * 3).transform(theirs.domain)  # refits the filter
    model = TextLearner()(theirs)
    assert model.features.names.tolist() == names(theirs)
    assert np.array_equal(model(theirs), [0, 0, 1, 1])


def test_few_documents_without_a_bag_get_the_stated_weights():
    texts = ["good food", "food good", "good good food"]
    expected = TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray()
    assert_allclose(TermMatrix.of(make_corpus(texts), no_progress).weights.toarray(), expected)
