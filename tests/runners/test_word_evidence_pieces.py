"""Word Evidence gives Text Classifier's pairs and pieces back to the words."""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from Orange.evaluation import CrossValidation
from orangecontrib.text.preprocess import HtmlTransformer

from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.runners.word_evidence import runner as runner_module
from orangecontrib.bagofwords.runners.word_evidence.runner import WordEvidenceRunner
from tests.corpora import bag, make_corpus, preprocess

TEXTS = [
    "A very good camera, really wonderful. 我喜欢 отлично",
    "Very good and not bad: wonderful pictures. 我喜欢 отлично แมวดี",
    "Not bad at all, a good camera, bananas. แมวดี",
    "Not good, a disappointing camera. 不喜欢 ужасно",
    "Very bad and not good: disappointing pictures. 不喜欢 ужасно",
    "Very bad indeed, disappointed, bananas.",
]
FOR_SECOND = 1, 0


@cache
def trained(strips_html=False):
    corpus = make_corpus(TEXTS)
    model = TextLearner()(bag(preprocess(corpus, HtmlTransformer()) if strips_html else corpus))
    assert len(model.features.extra.bags) == 2
    return model


def explained(text, model=None):
    runner = WordEvidenceRunner(model or trained(), None)
    return runner.explain(runner.typed(text), 0, FOR_SECOND)


def log_odds(model, texts):
    probabilities = model(make_corpus(texts), model.Probs)
    return np.log(probabilities[:, 1] / probabilities[:, 0])


def shares_by_hand(model, words):
    """For each of the words in turn, from the model's own matrix and coefficients."""
    features, coefficients = model.features, model.classifier.coefficients
    values = features.matrix(make_corpus([" ".join(words)])).toarray()[0]
    contributions = iter(values * (coefficients[:, 1] - coefficients[:, 0]))
    padded = [f" {word} " for word in words]
    kinds = (
        [(word, [place]) for place, word in enumerate(words)],
        [(" ".join(pair), [place, place + 1]) for place, pair in enumerate(pairwise(words))],
        [(w[i : i + 4], [n]) for n, w in enumerate(padded) for i in range(max(len(w) - 3, 1))],
    )
    shares = np.zeros(len(words))
    for fitted, found in zip([features.bag.fitted, *features.extra.bags], kinds, strict=True):
        known = {term: next(contributions) for term in fitted.vocabulary.names.to_pylist()}
        counts = Counter(term for term, _ in found)
        for term, places in found:
            shares[places] += known.get(term, 0) / counts[term] / len(places)
    return shares


def test_a_piece_goes_to_its_occurrences_and_a_pair_to_both_its_words():
    text = "not good but very good good a bananas anananas disappointed dissapointing"
    words = text.split()
    expected, explanation = shares_by_hand(trained(), words), explained(" ".join(words))
    assert [share or 0 for share in explanation.shares.values()] == pytest.approx(expected)
    totals = {word: expected[np.array(words) == word].sum() for word in set(words) - {"but"}}
    evidence = explanation.evidence
    assert dict(zip(evidence.names, evidence.contributions, strict=True)) == pytest.approx(totals)


def test_a_word_that_was_never_seen_is_named_if_its_pieces_are_known():
    explanation = explained("Dissapointing xyzzy camera")
    assert explanation.names[0] == "dissapointing" and explanation.shares[0, 13] > 0
    assert (explanation.guessed, explanation.shares[14, 19]) == ({(0, 13)}, None)


_PARTS = st.sampled_from([*" ".join(TEXTS).split(), " ", " ", "not good", "<b>", "</b>", "&amp;"])
_TEXT = st.lists(_PARTS | st.text(max_size=4), max_size=20).map("".join)


@pytest.mark.filterwarnings("ignore:::bs4", "ignore:.*Beautiful Soup")
@given(st.lists(_TEXT, min_size=1, max_size=4), st.booleans())
@example(["", "xyzzy", "not", "good", ""], False)
@example(['<a title="very bad">not</a> <b>good</b>', "我喜欢แมวดี отличный"], True)
def test_the_words_of_any_texts_add_up_to_the_log_odds(texts, strips_html):
    model = trained(strips_html)
    runner = WordEvidenceRunner(model, make_corpus(texts))
    table = runner.evidence_table(runner.documents, range(len(texts)), FOR_SECOND)
    ends = np.flatnonzero(table.metas[:, 1] == "(intercept)")
    sums = np.add.reduceat(table.X[:, 0], np.r_[0, ends[:-1] + 1])
    assert sums == pytest.approx(log_odds(model, texts), abs=1e-6)
    assert not any(" " in term for term in table.metas[:, 1])


def test_a_text_with_nothing_known_has_the_odds_of_the_classes_sizes():
    model = TextLearner()(make_corpus(TEXTS, [0, 0, 1, 1, 1, 1]))
    assert explained("xyzzy", model).evidence.score == pytest.approx(log_odds(model, ["xyzzy"])[0])


def test_words_are_shaded_between_tags():
    explanation = explained('<a title="very bad">Not</a> <b>good</b>', trained(strips_html=True))
    assert [explanation.text[a:b] for a, b in explanation.shares] == ["Not", "good"]
    expected = shares_by_hand(trained(strips_html=True), ["not", "good"])
    assert [*explanation.shares.values()] == pytest.approx(expected)


def test_the_shaded_start_of_a_long_text_has_only_its_own_shares(monkeypatch):
    monkeypatch.setattr(runner_module, "MOST_SHOWN_CHARACTERS", len("very good wond"))
    words = ["very", "good", "wonderful", "not", "good", "disappointing"]
    explanation, expected = explained(" ".join(words)), shares_by_hand(trained(), words)
    assert [*explanation.shares.values()] == pytest.approx(expected[:2])
    assert explanation.evidence.contributions.sum() == pytest.approx(expected.sum())


def test_documents_keep_their_order_and_their_folds_across_batches(monkeypatch):
    monkeypatch.setattr(runner_module, "_BATCH_CHARACTERS", 100)
    data = make_corpus([f"{text} {word}" for text in TEXTS for word in ("good", "bad", "so")])
    results = CrossValidation(k=3, store_data=True)(data, [TextLearner()])
    edited = data.copy()
    edited.ids = data.ids
    with edited.unlocked():
        edited.metas[0, 0] = "Shortened"
    runner, rows = WordEvidenceRunner(TextLearner()(data), edited, results), np.arange(18)[::-1]
    table = runner.evidence_table(runner.documents, rows, FOR_SECOND)
    ends = np.flatnonzero(table.metas[:, 1] == "(intercept)")
    probabilities = results.probabilities[0, np.argsort(results.row_indices)[rows]]
    assert np.add.reduceat(table.X[:, 0], np.r_[0, ends[:-1] + 1]) == pytest.approx(
        np.log(probabilities[:, 1] / probabilities[:, 0]), abs=1e-5
    )
    assert [term for term in table.metas[:, 1] if " " in term] == [
        "(words that the tested text had)"
    ]
