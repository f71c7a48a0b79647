import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis import solver
from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.analysis.regressor import held_out_values, train_regressor

LOSSES = {
    solver.squared_hinge: lambda scores, signs: np.maximum(0, 1 - signs * scores) ** 2,
    solver.log_loss: lambda scores, signs: np.logaddexp(0, -signs * scores),
    solver.squared_error: lambda scores, targets: (scores - targets) ** 2 / 2,
}


@settings(max_examples=30)
@given(st.sampled_from(list(LOSSES)), st.integers(0, 999), st.sampled_from([0.01, 1, 30]))
def test_the_objective_comes_as_low_as_with_scipys_optimiser(loss, seed, c):
    random = np.random.RandomState(seed)
    matrix = normalize(sp.random(40, 25, 0.2, "csr", random_state=random))
    signs = np.where(random.rand(40, 1) < random.uniform(0.1, 0.9), 1, -1)
    signs[:2, 0] = 1, -1
    costs, penalties = c * random.randint(3, size=(40, 1)), random.uniform(0.3, 3, (25, 1))
    costs[:2] = c

    def objective(values):
        scores = matrix @ values[1:, None] + values[0]
        return (costs * LOSSES[loss](scores, signs)).sum() + penalties[:, 0] @ values[1:] ** 2 / 2

    found = solver.minimise(solver.TermRows(matrix), loss, signs, costs, np.float32(penalties))
    ours = objective(np.r_[found.intercepts, found.coefficients[:, 0]])
    assert ours <= 1.03 * minimize(objective, np.zeros(26)).fun


def rated(n, seed=0, scale=1.0, shift=0.0):
    random = np.random.RandomState(seed)
    matrix = normalize(sp.random(n, 60, 0.15, "csr", random_state=random))
    values = matrix @ np.random.RandomState(5).normal(size=60) + random.normal(0, 0.5, n)
    return Examples(matrix, scale * values + shift, random.uniform(0.5, 1.5, n))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e4, 1.7e9)])
def test_the_regressor_is_scikit_learns_ridge_on_any_scale(scale, shift):
    examples = rated(300, scale=scale, shift=shift)
    ours = train_regressor(examples, 2.0, from_counts=False)
    weights = examples.weights / examples.weights.mean()
    theirs = Ridge(2.0).fit(examples.matrix.toarray(), examples.targets, weights)
    assert_allclose(ours.coefficients[:, 0], theirs.coef_, atol=0.03 * scale)
    assert_allclose(ours.intercepts[0] - shift, theirs.intercept_ - shift, atol=0.03 * scale)


def test_predictions_stay_in_the_range_and_an_unknown_text_gets_the_mean():
    examples = rated(100)
    model = train_regressor(examples, None, True)
    extreme = sp.csr_matrix(100 * np.outer([1, -1, 0], model.coefficients[:, 0]))
    mean = np.average(examples.targets, weights=examples.weights)
    assert_allclose(model.values(extreme), [examples.targets.max(), examples.targets.min(), mean])


def test_held_out_values_know_nothing_of_their_own_documents():
    random = np.random.RandomState(0)
    noise = sp.random(400, 3000, 0.01, "csr", random_state=random)
    examples = Examples(noise, random.normal(size=400), np.ones(400))
    assert np.corrcoef(held_out_values(examples, 1, True), examples.targets)[0, 1] < 0.12
