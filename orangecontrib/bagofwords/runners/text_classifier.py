"""What Text Classifier shows and sends once it has data."""

from dataclasses import dataclass

from Orange.data import Table

from orangecontrib.bagofwords.bridge.coefficients import Coefficients
from orangecontrib.bagofwords.bridge.features import possible_columns
from orangecontrib.bagofwords.bridge.learner import TextLearner, TextModel
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.tables.texts import text_variables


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
    return TextClassifierResult(model, Coefficients.of(model).table(), list(model.warnings()))


def columns_on_offer(data: Table) -> tuple[list[str], list[str]]:
    """The names of those that could be used beside the text, and of the features among them."""
    texts, metas = text_variables(data), data.domain.metas
    columns = [variable for variable in possible_columns(data) if variable not in texts]
    return [v.name for v in columns], [v.name for v in columns if v not in metas]
