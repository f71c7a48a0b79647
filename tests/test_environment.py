"""What newer releases of Orange's libraries break in Orange itself must work where we run."""

import numpy as np
from Orange.classification import LogisticRegressionLearner
from Orange.data import Table
from Orange.projection import MDS


def test_logistic_regression_obeys_l1():
    model = LogisticRegressionLearner(penalty="l1", C=0.01)(Table("iris")[50:])
    assert (model.coefficients == 0).any()


def test_mds_runs():
    assert np.isfinite(MDS(n_init=1, max_iter=5)(Table("iris")[::10]).embedding_).all()
