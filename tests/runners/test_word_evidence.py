import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.classification import KNNLearner, LogisticRegressionLearner, SVMLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import (
    HtmlTransformer,
    LowercaseTransformer,
    NGrams,
    PorterStemmer,
    RegexpFilter,
    RegexpTokenizer,
)
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis.locating import locate
from orangecontrib.bagofwords.analysis.methods import METHODS
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.runners.word_evidence.runner import WordEvidenceRunner
from tests.corpora import PETS, SuffixTagger, bag, make_corpus, preprocess

STEMMING = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer()
DEFAULT = None, None


def animals(n_classes):
    texts = [*PETS, "An owl hoots at the mouse.", "The owls hoot and sleep."][: 2 * n_classes]
    kind = DiscreteVariable("Kind", ["unused", "feline", "canine", "avian"])
    listed = [[1 + row // 2, text] for row, text in enumerate(texts)]
    return Corpus.from_list(Domain([], kind, [StringVariable("Text")]), listed)


def explained(model, text, choice=DEFAULT):
    explainer = WordEvidenceRunner(model, None)
    return explainer.explain(explainer.typed(text), 0, choice)


def word_shares(explanation):
    return [(explanation.text[a:b], share) for (a, b), share in explanation.shares.items()]


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "learner", [*map(TextLearner, METHODS), LogisticRegressionLearner()], ids=repr
)
def test_contributions_and_intercept_make_the_log_odds(learner, n_classes):
    corpus = animals(n_classes).add_column(ContinuousVariable("Age"), np.arange(2 * n_classes))
    model = learner(bag(corpus, df="smooth_idf", norm="l2"))
    explainer, probabilities = WordEvidenceRunner(model, corpus), model(corpus, model.Probs)
    for row in range(len(corpus)):
        for first, second in ((1, 2), (n_classes, 1)):
            evidence = explainer.evidence(explainer.documents, row, (first, second))
            expected = np.log(probabilities[row, first] / probabilities[row, second])
            assert evidence.intercept + evidence.contributions.sum() == pytest.approx(expected)


@pytest.mark.parametrize("is_dense", [False, True])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_for_oranges_svm_they_make_the_decision_value_of_that_pair(n_classes, is_dense):
    corpus = animals(n_classes)
    model = SVMLearner(kernel="linear")(bag(corpus, df="idf", dense=is_dense))
    model.skl_model.decision_function_shape = "ovo"
    decisions = model.skl_model.decision_function(corpus.transform(model.domain).X)
    # scikit-learn's sign speaks for the second of two classes, but for the first of a pair of more.
    expected = -decisions if n_classes == 2 else decisions[:, 1]
    explainer = WordEvidenceRunner(model, corpus)
    for choice, sign in (((1, n_classes), 1), ((n_classes, 1), -1)):
        scores = [
            explainer.evidence(explainer.documents, r, choice).score for r in range(len(corpus))
        ]
        assert scores == pytest.approx(sign * expected)


def test_the_default_is_predicted_against_true_or_else_against_the_next_best():
    corpus = animals(3)
    model, new = TextLearner()(corpus), corpus[[0, 0]].copy()
    with new.unlocked():
        new.metas[:, 0], new.Y[:] = "cat cat purrs owl", [2, 1]
    explainer = WordEvidenceRunner(model, new)
    found = [explainer.evidence(explainer.documents, row, DEFAULT) for row in (0, 1)]
    assert [(evidence.in_favour, evidence.against) for evidence in found] == [(1, 2), (1, 3)]


@pytest.mark.parametrize(
    "make_bag",
    [
        lambda corpus: bag(preprocess(corpus, *STEMMING), ngram_range=(1, 3)),
        lambda corpus: bag(preprocess(corpus, *STEMMING, SuffixTagger(), NGrams())),
        lambda corpus: bag(preprocess(corpus, *STEMMING), n_features=4096, df="idf"),
        lambda corpus: BowVectorizer().transform(preprocess(corpus, *STEMMING, NGrams())),
    ],
)
@pytest.mark.parametrize("learner", [TextLearner(), LogisticRegressionLearner()], ids=str)
def test_stems_and_ngrams_go_back_to_the_words_that_made_them(make_bag, learner):
    explanation = explained(
        learner(make_bag(make_corpus())), "“Cats” CHASING; dogs/barking", (0, 1)
    )
    words, shares = zip(*word_shares(explanation), strict=True)
    assert words == ("Cats", "CHASING", "dogs", "barking")
    assert np.sign(shares).tolist() == [1, 1, -1, -1]
    assert sum(shares) == pytest.approx(explanation.evidence.contributions.sum())
    assert not any(name.startswith("#") for name in explanation.names)


@pytest.mark.parametrize("analyzer", ["char", "char_wb"])
def test_character_ngrams_go_back_to_their_words(analyzer):
    model = TextLearner()(bag(make_corpus(), analyzer=analyzer, ngram_range=(3, 4)))
    explanation = explained(model, "Purring xyz barked", (0, 1))
    (_, purring), unknown, (_, barked) = word_shares(explanation)
    assert (purring > 0 > barked, unknown) == (True, ("xyz", None))
    assert purring + barked == pytest.approx(explanation.evidence.contributions.sum())


def test_unknown_words_are_marked_but_stop_words_are_not():
    explanation = explained(TextLearner()(bag(make_corpus(), stop_words="the")), "The zebra")
    assert (word_shares(explanation), explanation.has_known_words) == ([("zebra", None)], False)


def test_words_are_found_when_preprocessing_removes_some_of_the_text():
    steps = HtmlTransformer(), *STEMMING, RegexpFilter("the")
    model = TextLearner()(bag(preprocess(make_corpus(), *steps)))
    explanation = explained(model, '<a title="the best" href=x>The cats</a> <b>purr</b>')
    assert [word for word, _ in word_shares(explanation)] == ["cats", "purr"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(Inﬂammation), cafe\u0301 don’t", ["Inﬂammation", "cafe\u0301", "don’t"]),
        ("co\u00adoperate,İzmir", ["co\u00adoperate", "İzmir"]),
        ("我喜欢猫OK👍", ["我", "喜", "欢", "猫", "OK", "👍"]),
        ("แมว a.a", ["แม", "มว", "a", "a"]),
    ],
)
def test_words_of_any_script_are_found_as_they_were_written(text, words):
    assert [text[a:b] for a, b in locate(text, TermRules(), list).spans] == words


@given(st.text())
def test_every_word_of_any_text_has_a_place_in_it(text):
    located = locate(text, TermRules(), list)
    assert [term for term, _ in located.terms] == TermRules().all_words([text]).to_lists()[0]
    assert all(0 <= start < end <= len(text) for start, end in filter(None, located.spans))


@pytest.mark.parametrize(
    ("learner", "data", "message"),
    [
        (SVMLearner(kernel="rbf"), bag(make_corpus()), "“svm” cannot be explained word by word"),
        (KNNLearner(2), bag(make_corpus()), "cannot be explained word by word"),
        (LogisticRegressionLearner(), Table("zoo"), "not trained on the columns of a Bag of Words"),
    ],
    ids=["rbf", "knn", "zoo"],
)
def test_other_models_are_refused_plainly(learner, data, message):
    with pytest.raises(BagError, match=message):
        explained(learner(data), "cat")
