"""Word Evidence's models of the folds, against the models that Orange's validation trained."""

from string import ascii_lowercase

import numpy as np
import pytest
from Orange.classification import LogisticRegressionLearner
from Orange.data import DiscreteVariable
from Orange.evaluation import CrossValidation, CrossValidationFeature, LeaveOneOut, ShuffleSplit
from Orange.evaluation import TestOnTrainingData as OnTrainingData
from Orange.modelling import SVMLearner

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.bridge.refit import RefitBag
from orangecontrib.bagofwords.bridge.tracing import trace
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.runners.word_evidence.runner import (
    WordEvidenceRequest,
    WordEvidenceRunner,
)
from tests.corpora import bag, make_corpus

SITE = DiscreteVariable("Site", ["a", "b", "c"])
FIRST = WordEvidenceRequest(None, None, (None, None))


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(1)
    texts = [
        " ".join("w" + ascii_lowercase[w] for w in rng.integers(0, 20, 6) + n // 15 * 5)
        for n in range(30)
    ]
    sites = np.resize([0, 1, 2, 2, np.nan], 30)
    corpus = make_corpus(texts).add_column(SITE, sites, to_metas=True)
    return bag(corpus, df="smooth_idf", norm="l2", min_df=2)


def evaluated(sampler, data, learners, preprocessor=None):
    """The results as Test and Score sends them, and the models that it drops."""
    sampler.store_data = sampler.store_models = True
    results = sampler(data, learners, preprocessor)
    models, results.models = results.models, None
    return results, models


def refit(data):
    return RefitBag(trace(data.domain.attributes, None)[0].bag, Layout())


def log_odds(runner):
    documents = runner.documents
    return [runner.evidence(documents, row, (1, 0)).score for row in range(len(documents.true))]


@pytest.mark.parametrize("learner", [TextLearner(), LogisticRegressionLearner(C=5)], ids=str)
@pytest.mark.parametrize(
    "sampler",
    [
        CrossValidation(k=3),
        CrossValidationFeature(feature=SITE),
        LeaveOneOut(),
        ShuffleSplit(
            n_resamples=3, train_size=0.6, test_size=None, stratified=True, random_state=42
        ),
        ShuffleSplit(
            n_resamples=3, train_size=0.6, test_size=None, stratified=False, random_state=42
        ),
    ],
    ids=["k-fold", "by feature", "leave one out", "stratified samples", "samples"],
)
def test_each_test_is_explained_by_its_own_model(data, sampler, learner):
    results, _ = evaluated(sampler, data, [learner], refit(data))
    runner = WordEvidenceRunner(learner(data), data[results.row_indices], results)
    expected = np.log(results.probabilities[0, :, 1] / results.probabilities[0, :, 0])
    assert log_odds(runner) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("has_link", [False, True])
def test_oranges_svm_has_the_decision_values_of_the_model_that_was_tested(data, has_link):
    learner = SVMLearner(kernel="linear", probability=True)
    results, models = evaluated(
        CrossValidation(k=2), data, [learner], refit(data) if has_link else None
    )
    tested = data[results.row_indices]
    expected = [
        model.skl_model.decision_function(tested[fold].transform(model.domain).X)
        for fold, (model,) in zip(results.folds, models, strict=True)
    ]
    runner = WordEvidenceRunner(learner(data), tested, results)
    assert log_odds(runner) == pytest.approx(np.concatenate(expected))


def test_of_learners_with_one_name_the_connected_one_is_found(data):
    learners = [TextLearner("multinomial_nb"), TextLearner("logistic")]
    results, _ = evaluated(CrossValidation(k=3), data, learners)
    results.learner_names = ["Text Classifier"] * 2
    runner = WordEvidenceRunner(learners[1](data), data[results.row_indices], results)
    assert runner.documents.probabilities.tolist() == results.probabilities[1].tolist()


def test_a_model_that_test_and_score_has_kept_is_used(data):
    results = OnTrainingData(store_data=True, store_models=True)(data[::2], [TextLearner()])
    runner = WordEvidenceRunner(TextLearner()(data), None, results)
    expected = np.log(results.probabilities[0, :, 1] / results.probabilities[0, :, 0])
    assert log_odds(runner) == pytest.approx(expected)


def test_a_document_that_was_not_tested_is_explained_by_the_connected_model(data):
    results, _ = evaluated(CrossValidationFeature(feature=SITE), data, [TextLearner()])
    model = TextLearner()(data)
    result = WordEvidenceRunner(model, data[4:6], results).run(FIRST, no_progress)
    assert result.documents.folds.tolist() == [-1, 0]
    assert result.documents.probabilities[0] == pytest.approx(model(data[4:5], model.Probs)[0])
    assert "1 document that Test and Score did not test" in result.warnings[0]


@pytest.mark.parametrize(
    ("name", "message"),
    [("logistic regression", "with other settings"), ("Strict", "are those of “Strict”")],
)
def test_a_model_with_other_probabilities_is_refused(data, name, message):
    results, _ = evaluated(CrossValidation(k=3), data, [LogisticRegressionLearner(C=0.9)])
    results.learner_names = [name]
    with pytest.raises(BagError, match=message):
        WordEvidenceRunner(LogisticRegressionLearner()(data), data, results).run(FIRST, no_progress)
