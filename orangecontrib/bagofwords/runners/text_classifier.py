"""What Text Classifier shows and sends once it has data."""

from dataclasses import dataclass

from Orange.data import Table

from orangecontrib.bagofwords.bridge.learner import TextLearner, TextModel
from orangecontrib.bagofwords.core.progress import Progress


@dataclass(frozen=True)
class TextClassifierRequest:
    learner: TextLearner
    data: Table


@dataclass(frozen=True)
class TextClassifierResult:
    model: TextModel
    coefficients: Table
    warnings: list[str]


def train(request: TextClassifierRequest, progress: Progress) -> TextClassifierResult:
    model = request.learner(request.data, progress)
    return TextClassifierResult(model, model.coefficient_table(), list(model.warnings()))
