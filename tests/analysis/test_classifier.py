from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import classifier
from orangecontrib.bagofwords.analysis.classifier import Options, train_classifier
from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, log_count_ratios


def documents(n, priors=(0.5, 0.5), seed=0, length=12):
    """Examples drawn from known word distributions, and the true class probabilities."""
    words = np.random.RandomState(7).dirichlet(np.full(40, 4.0), len(priors))
    random = np.random.RandomState(seed)
    classes = random.choice(len(priors), n, p=priors)
    counts = np.array([random.multinomial(length, words[label]) for label in classes])
    truth = softmax(counts @ np.log(words).T + np.log(priors), axis=1)
    return Examples(normalize(sp.csr_matrix(counts, dtype=float)), classes, np.ones(n)), truth


@pytest.mark.parametrize(
    ("method", "estimator"),
    [
        ("svm", LinearSVC(C=0.5)),
        ("logistic", LogisticRegression(C=0.5, solver="liblinear")),
        ("multinomial_nb", MultinomialNB(alpha=0.5)),
        ("complement_nb", ComplementNB(alpha=0.5)),
    ],
)
def test_the_weights_are_scikit_learns_but_for_a_factor(method, estimator):
    examples, _ = documents(400)
    ours = train_classifier(examples, Options(method, 0.5, "none"), from_counts=False).coefficients
    estimator.fit(examples.matrix, examples.classes)
    theirs = np.diff(estimator.feature_log_prob_, axis=0) if "nb" in method else estimator.coef_
    assert_allclose(normalize([ours[:, 1] - ours[:, 0]]), normalize(theirs), atol=0.01)


def test_nb_svm_is_an_svm_on_columns_scaled_by_log_count_ratios():
    assert_allclose(log_count_ratios(np.array([3, 0]), np.array([1, 1])), np.log([1.6, 0.4]))
    examples, _ = documents(400)
    present = examples.matrix.toarray() > 0
    p, q = (1 + present[examples.classes == label].sum(axis=0) for label in (1, 0))
    ratios = np.log(p / p.sum() / (q / q.sum()))
    scaled = examples.matrix.toarray() * ratios
    svm = LinearSVC().fit(scaled / np.sqrt((scaled**2).sum(axis=1).mean()), examples.classes)
    ours = train_classifier(examples, Options("nb_svm", 1, "none"), from_counts=False).coefficients
    assert_allclose(normalize([ours[:, 1]]), normalize(svm.coef_ * ratios), atol=0.01)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("priors", [(0.85, 0.15), (0.5, 0.3, 0.2)])
def test_probabilities_are_close_to_the_true_ones(method, priors):
    (train, _), (test, truth) = documents(3000, priors), documents(1000, priors, seed=1)
    found = train_classifier(train, Options(method), True).probabilities(test.matrix)
    assert np.abs(found - truth).mean() < 0.06
    assert_allclose(found.mean(axis=0), priors, atol=0.03)


def test_full_balancing_finds_more_of_a_rare_class():
    (train, _), (test, _) = (documents(2000, (0.95, 0.05), seed, length=6) for seed in (0, 1))

    def recall(balancing):
        model = train_classifier(train, Options(balancing=balancing), True)
        return model.probabilities(test.matrix[test.classes == 1]).argmax(axis=1).mean()

    assert recall("none") < 0.3 < 0.55 < recall("full")


@pytest.mark.parametrize(("best", "found"), [(0.3, 0.25), (1.2, 1), (4, 4), (1000, 8)])
def test_the_search_walks_to_the_least_loss_but_only_so_far(best, found):
    assert classifier._best(METHODS["svm"], lambda c: np.log(c / best) ** 2) == found


def test_inner_validation_predicts_noisy_data_better_than_weak_regularization():
    (train, _), (test, truth) = documents(150), documents(2000, seed=1)

    def error(regularization):
        model = train_classifier(train, Options(regularization=regularization), False)
        return np.abs(model.probabilities(test.matrix) - truth).mean()

    assert error(None) < error(100)


def test_a_few_documents_that_are_all_right_give_no_certainty():
    examples = Examples(sp.csr_matrix(np.eye(2)[[0, 0, 1, 1]]), np.array([0, 0, 1, 1]), np.ones(4))
    model = train_classifier(examples, Options(), True)
    assert 0.6 < model.probabilities(examples.matrix)[0, 0] < 0.97


def test_training_is_repeatable_beside_other_training():
    examples, _ = documents(1500, (0.4, 0.3, 0.3))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: train_classifier(examples, Options(), True), "12")
    assert_array_equal(first.coefficients, second.coefficients)


def test_too_many_coefficients_are_refused(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_COEFFICIENTS", 79)
    with pytest.raises(BagError, match="2 classes × 40 terms"):
        train_classifier(documents(10)[0], Options(), True)


def test_a_sample_chooses_the_regularization_of_many_documents(monkeypatch):
    examples, _ = documents(600, priors=(0.6, 0.39, 0.01))
    monkeypatch.setattr(classifier, "MOST_SEARCHED", 60)
    sample = classifier._sample(examples)
    assert (len(sample.classes) <= 60, set(sample.classes)) == (True, {0, 1, 2})
    value = train_classifier(sample, Options(), False).regularization
    found, on_all = (train_classifier(examples, Options("svm", c), False) for c in (None, value))
    assert_array_equal(found.coefficients, on_all.coefficients)
