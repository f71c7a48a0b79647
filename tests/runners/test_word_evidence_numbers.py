"""Word Evidence for a numeric target, against the predictions that Orange gets from the models."""

import numpy as np
import pytest
from Orange.data import ContinuousVariable, Domain, StringVariable
from Orange.evaluation import CrossValidation, ShuffleSplit
from Orange.regression import (
    ElasticNetLearner,
    KNNRegressionLearner,
    LassoRegressionLearner,
    LinearRegressionLearner,
    RidgeRegressionLearner,
)
from orangecontrib.text import Corpus

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.runners.word_evidence.runner import (
    WordEvidenceRequest,
    WordEvidenceRunner,
)
from tests.corpora import bag, make_corpus

DEFAULT = None, None
FIRST = WordEvidenceRequest(None, None, DEFAULT)
WORTH = {"superb": 1, "lovely": 0.6, "camera": 0, "the": 0, "dull": -0.6, "awful": -1}
LEARNERS = [
    TextLearner(),
    LinearRegressionLearner(),
    LinearRegressionLearner(fit_intercept=False),
    RidgeRegressionLearner(alpha=2),
    LassoRegressionLearner(alpha=0.01),
    ElasticNetLearner(alpha=0.01, l1_ratio=0.3),
]


def rated(texts, stars, target="Stars"):
    domain = Domain([], ContinuousVariable(target), [StringVariable("Text")])
    return Corpus.from_list(domain, list(zip(stars, texts, strict=True)))


def reviews(target="Stars"):
    rng = np.random.default_rng(0)
    words = rng.choice([*WORTH], (40, 4))
    stars = [3 + sum(map(WORTH.get, each)) + rng.normal(0, 0.2) for each in words]
    return rated([*map(" ".join, words)], np.clip(stars, 2, 4), target)


@pytest.fixture(scope="module")
def data():
    return bag(reviews())


def sums(runner):
    table = runner.evidence_table(runner.documents, range(len(runner.corpus)), DEFAULT)
    ends = np.flatnonzero(table.metas[:, 1] == "(intercept)")
    return np.add.reduceat(table.X[:, 0], np.r_[0, ends[:-1] + 1])


def validated(data, learners, sampler=None):
    sampler = sampler or CrossValidation(k=3)
    sampler.store_data = True
    results = sampler(data, learners)
    results.learner_names = [learner.name for learner in learners]
    return results, results.get_augmented_data(results.learner_names)


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
def test_the_rows_of_the_output_add_up_to_the_prediction(data, learner):
    new = rated(["superb lovely", "awful dull camera", "xyzzy", ""], [5, 1, np.nan, 3])
    model = learner(data)
    runner = WordEvidenceRunner(model, new)
    assert sums(runner) == pytest.approx(model(new))
    assert runner.documents.true == pytest.approx(new.Y, nan_ok=True)
    evidence = runner.evidence(runner.typed("superb awful"), 0, DEFAULT)
    listed = dict(zip(evidence.names, evidence.contributions, strict=True))
    assert listed.keys() == {"superb", "awful"} and listed["superb"] > listed["awful"]


def test_a_sum_outside_the_training_range_is_held_to_it(data):
    runner = WordEvidenceRunner(TextLearner()(data), rated(["superb", "awful"], [4, 2]))
    high, low = (runner.evidence(runner.documents, row, DEFAULT) for row in (0, 1))
    assert high.score > 4 and low.score < 2
    assert sums(runner) == pytest.approx([4, 2])


@pytest.mark.parametrize("learner", LEARNERS, ids=repr)
@pytest.mark.parametrize(
    "sampler",
    [
        CrossValidation(k=3),
        ShuffleSplit(n_resamples=3, train_size=0.6, test_size=None, random_state=42),
    ],
    ids=["k-fold", "samples"],
)
def test_each_test_is_explained_by_its_own_model(data, learner, sampler):
    results, predictions = validated(data, [learner], sampler)
    runner = WordEvidenceRunner(learner(data), predictions[::-1], results)
    assert sums(runner) == pytest.approx(results.predicted[0, ::-1], abs=1e-5)


def test_of_learners_with_one_name_the_connected_one_is_found(data):
    learners = [RidgeRegressionLearner(alpha=alpha) for alpha in (1, 30)]
    results, predictions = validated(data, learners)
    runner = WordEvidenceRunner(learners[1](data), predictions, results)
    assert sums(runner) == pytest.approx(results.predicted[1], abs=1e-5)


def test_another_models_predictions_are_refused(data):
    model = RidgeRegressionLearner(alpha=1.1)(data)
    results, predictions = validated(data, [RidgeRegressionLearner(alpha=1)])
    others = data.add_column(ContinuousVariable(model.name), model(data) + 0.01, to_metas=True)
    for corpus, linked, message in (
        (data, results, "does not give Test and Score's predictions"),
        (predictions, None, "Link Test and Score's Evaluation Results"),
        (others, None, "did not make the predictions"),
        (data, validated(bag(reviews("Price")), [TextLearner()])[0], "about another target"),
        (data, validated(make_corpus(["a b"] * 6), [TextLearner()])[0], "about another target"),
    ):
        with pytest.raises(BagError, match=message):
            WordEvidenceRunner(model, corpus, linked).run(FIRST, no_progress)


def test_the_models_own_predictions_are_accepted(data):
    model = TextLearner()(data)
    predictions = data.add_column(ContinuousVariable(model.name), model(data), to_metas=True)
    assert WordEvidenceRunner(model, predictions).run(FIRST, no_progress).warnings == []


def test_a_model_without_coefficients_is_refused(data):
    with pytest.raises(BagError, match="cannot be explained word by word"):
        WordEvidenceRunner(KNNRegressionLearner()(data), data).run(FIRST, no_progress)
