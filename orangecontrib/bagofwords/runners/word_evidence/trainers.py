"""The ways in which Test and Score may have trained a model like the connected one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import scipy.sparse as sp
from Orange.base import Learner, Model, SklLearner
from Orange.classification import (
    LinearSVMLearner,
    LogisticRegressionLearner,
    NuSVMLearner,
    SGDClassificationLearner,
    SVMLearner,
)
from Orange.data import Table
from Orange.regression import (
    ElasticNetLearner,
    LassoRegressionLearner,
    LinearRegressionLearner,
    RidgeRegressionLearner,
)

from orangecontrib.bagofwords.bridge.columns import FIXED
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.bridge.refit import RefitBag
from orangecontrib.bagofwords.bridge.tracing import trace
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel

_ORANGES = (
    LogisticRegressionLearner,
    SVMLearner,
    NuSVMLearner,
    LinearSVMLearner,
    SGDClassificationLearner,
    LinearRegressionLearner,
    RidgeRegressionLearner,
    LassoRegressionLearner,
    ElasticNetLearner,
)


def trainers_like(linear: LinearModel, data: Table) -> list[Callable[[Table], Model]]:
    """The results do not tell whether, or where, the Preprocessor of Bag of Words was linked."""
    model = linear.model
    learner = model.learner() if isinstance(model, TextModel) else _rebuilt(model)
    trainers: list[Callable[[Table], Model]] = [learner]
    for refit in _preprocessors(linear, data):
        trainers.append(partial(_train, refit, learner))
        if not isinstance(model, TextModel):
            # Linked to the learner's own widget, it replaces the default preprocessors.
            trainers.append(partial(_train, refit, _rebuilt(model, preprocessors=[])))
    return trainers


def _train(refit: RefitBag, learner: Learner, training: Table) -> Model:
    refitted = refit(training)
    stop_point()
    return learner(refitted)


def _rebuilt(model: Model, preprocessors: list[RefitBag] | None = None) -> SklLearner:
    for kind in _ORANGES:
        if type(model.skl_model) is kind.__wraps__:
            learner = kind(preprocessors=preprocessors)
            learner.params = model.skl_model.get_params()
            return learner
    raise BagError(
        f"“{model.name}” cannot be fitted again on Test and Score's folds. Text Classifier, "
        "Logistic Regression, Linear Regression, and SVM with the linear kernel can."
    )


def _preprocessors(linear: LinearModel, data: Table) -> list[RefitBag]:
    """Those of the data's bag and of the model's, as Bag of Words sends them."""
    found: dict[int, RefitBag] = {}
    is_dense = not sp.issparse(data.X)
    for features in (data.domain.attributes, linear.model.domain.attributes):
        for part in trace(features, None):
            is_fixed = bool(features[part.places[0]].attributes.get(FIXED))
            found.setdefault(part.bag.key, RefitBag(part.bag, Layout(dense=is_dense), is_fixed))
    return list(found.values())
