from concurrent.futures import ThreadPoolExecutor
from threading import current_thread, main_thread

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
from orangecontrib.bagofwords.analysis import classifier, fitting
from orangecontrib.bagofwords.analysis.classifier import (
    Options,
    held_out_probabilities,
    train_classifier,
)
from orangecontrib.bagofwords.analysis.methods import METHODS, Examples, log_count_ratios
from orangecontrib.bagofwords.analysis.validation import least
from orangecontrib.bagofwords.core.progress import Stopped, is_stopped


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
    estimator.fit(examples.matrix, examples.targets)
    theirs = np.diff(estimator.feature_log_prob_, axis=0) if "nb" in method else estimator.coef_
    assert_allclose(normalize([ours[:, 1] - ours[:, 0]]), normalize(theirs), atol=0.01)


def test_nb_svm_is_an_svm_on_columns_scaled_by_log_count_ratios():
    assert_allclose(log_count_ratios(np.array([3, 0]), np.array([1, 1])), np.log([1.6, 0.4]))
    examples, _ = documents(400)
    present = examples.matrix.toarray() > 0
    p, q = (1 + present[examples.targets == label].sum(axis=0) for label in (1, 0))
    ratios = np.log(p / p.sum() / (q / q.sum()))
    scaled = examples.matrix.toarray() * ratios
    svm = LinearSVC().fit(scaled / np.sqrt((scaled**2).sum(axis=1).mean()), examples.targets)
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
        return model.probabilities(test.matrix[test.targets == 1]).argmax(axis=1).mean()

    assert recall("none") < 0.3 < 0.55 < recall("full")


@pytest.mark.parametrize(("best", "found"), [(0.3, 0.25), (1.2, 1), (4, 4), (1000, 8)])
def test_the_search_walks_to_the_least_loss_but_only_so_far(best, found):
    assert least(lambda c: np.log(c / best) ** 2, 1, [0.5, 2]) == found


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


def test_threads_and_groups_of_classes_change_nothing_but_rounding(monkeypatch):
    examples, _ = documents(900, (0.3, 0.2, 0.2, 0.2, 0.1))

    def probabilities():
        return train_classifier(examples, Options("svm", 0.3), True).probabilities(examples.matrix)

    together = probabilities()
    monkeypatch.setattr(fitting, "LEAST_THREADED", 0)
    threaded = probabilities()
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert_array_equal(threaded, probabilities())
    assert_allclose(threaded, together, atol=0.02)


def test_stopping_reaches_the_threads(monkeypatch):
    monkeypatch.setattr(fitting, "LEAST_THREADED", 0)
    token = is_stopped.set(lambda: current_thread() is not main_thread())
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    try:
        with pytest.raises(Stopped):
            train_classifier(documents(100)[0], Options(), True)
    finally:
        is_stopped.reset(token)


def test_held_out_probabilities_know_nothing_of_their_own_documents():
    random = np.random.RandomState(0)
    noise = sp.random(400, 3000, 0.01, "csr", random_state=random)
    examples = Examples(noise, random.randint(2, size=400), np.ones(400))
    fitted = train_classifier(examples, Options("svm", 1), True).probabilities(noise)
    held_out = held_out_probabilities(examples, Options("svm", 1), True)
    assert (fitted.argmax(axis=1) == examples.targets).mean() > 0.9
    assert (held_out.argmax(axis=1) == examples.targets).mean() < 0.58
