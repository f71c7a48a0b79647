"""What Text Classifier shows and sends once it has data."""

from dataclasses import dataclass, replace

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Table

from orangecontrib.bagofwords.analysis.classifier import held_out_probabilities
from orangecontrib.bagofwords.analysis.regressor import held_out_values
from orangecontrib.bagofwords.analysis.validation import all_folds
from orangecontrib.bagofwords.analysis.verdict import Verdict, judge_classes, judge_numbers
from orangecontrib.bagofwords.bridge.coefficients import Coefficients
from orangecontrib.bagofwords.bridge.features import possible_columns
from orangecontrib.bagofwords.bridge.learner import TextLearner, TextModel, Training
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.wording import percent
from orangecontrib.bagofwords.tables.documents import documents_with
from orangecontrib.bagofwords.tables.texts import text_variables

_N_WORDS = 8
_WORDS = "Words that speak for it"


@dataclass(frozen=True)
class TextClassifierRequest:
    learner: TextLearner
    data: Table


@dataclass(frozen=True)
class TextClassifierResult:
    model: TextModel
    coefficients: Table
    verdict: Verdict
    #: Texts by heading: a row for each class, or for a higher and a lower number.
    classes: dict[str, list[str]]
    suspects: Table | None
    warnings: list[str]


def train(request: TextClassifierRequest, progress: Progress) -> TextClassifierResult:
    learner = request.learner
    training = learner.prepare(request.data, part_of(progress, 0, 0.2))
    model = learner.train(training, part_of(progress, 0.2, 0.45))
    examples, coefficients = training.examples, Coefficients.of(model)
    try:
        held_out = _held_out(learner, training, model, part_of(progress, 0.45, 1))
    except BagError as error:
        why = f"How good the model is cannot be told. {error}"
        verdict, suspects = Verdict.unknown(why, len(model.class_names)), None
    else:
        if model.is_numeric:
            verdict = judge_numbers(examples, held_out, model.class_names[0])
        else:
            verdict = judge_classes(examples, held_out, model.class_names)
        suspects = _suspects(training, held_out, verdict.suspects)
    return TextClassifierResult(
        model,
        coefficients.table(),
        verdict,
        classes=_classes(training, coefficients, verdict),
        suspects=suspects,
        warnings=[*model.warnings(), *verdict.doubts],
    )


def _held_out(
    learner: TextLearner, training: Training, model: TextModel, progress: Progress
) -> np.ndarray:
    """Each example's value or probabilities, from five-fold cross-validation."""
    features, examples = training.features, training.examples
    value = model.classifier.regularization
    if features.were_selected:
        raise BagError("Its terms were chosen with all documents in view, as by Rank.")
    if model.is_numeric:
        return held_out_values(examples, value, features.from_counts, progress)
    if not (features.bag and features.bag.fitted.recipe.columns.uses_classes):
        options = replace(model.options, regularization=value)
        return held_out_probabilities(examples, options, features.from_counts, progress)
    # The terms were chosen by their classes, so each fold must choose its own.
    probabilities = np.full((len(training.rows), examples.n_classes), np.nan)
    folds = all_folds(examples.targets, examples.texts)
    for number, fold in enumerate(folds):
        share = part_of(progress, number / len(folds), (number + 1) / len(folds))
        of_fold = learner(training.data[np.delete(training.rows, fold)], share)
        found = of_fold(training.data[training.rows[fold]], of_fold.Probs)
        probabilities[fold] = found[:, training.used]
    return probabilities


def _suspects(training: Training, held_out: np.ndarray, suspects: np.ndarray) -> Table:
    target, predicted = training.data.domain.class_var, held_out[suspects]
    name = f"Suggested {target.name}"
    if training.used is None:
        added = {
            target.copy(name=name): predicted,
            ContinuousVariable("Difference"): predicted - training.examples.targets[suspects],
        }
    else:
        added = {
            DiscreteVariable(name, target.values): training.used[predicted.argmax(axis=1)] * 1.0,
            ContinuousVariable("Confidence", 3): predicted.max(axis=1),
        }
    table = documents_with(training.data[training.rows[suspects]], added)
    table.name = "Suspect Labels"
    return table


def _classes(
    training: Training, coefficients: Coefficients, verdict: Verdict
) -> dict[str, list[str]]:
    model, matrix = coefficients.model, training.examples.matrix
    documents = np.bincount(matrix.indices, minlength=matrix.shape[1])[coefficients.columns]
    # A rare word can have a large coefficient, but says little about the class.
    reach = np.log1p(documents)

    def words(values: np.ndarray) -> str:
        scores = values * reach
        best = np.argpartition(-scores, min(_N_WORDS, len(scores)) - 1)[:_N_WORDS]
        best = best[np.argsort(-scores[best], kind="stable")]
        return ", ".join(coefficients.names[best[scores[best] > 0]])

    def written(shares: np.ndarray) -> list[str]:
        return ["" if np.isnan(share) else percent(share) for share in shares]

    if model.is_numeric:
        values = coefficients.values[:, 0]
        return {"Prediction": ["Higher", "Lower"], _WORDS: [words(values), words(-values)]}
    return {
        "Class": model.class_names,
        "Documents": [f"{size:,}" for size in model.class_sizes],
        "Found": written(verdict.found),
        "Right when chosen": written(verdict.precise),
        _WORDS: list(map(words, coefficients.values.T)),
    }


def columns_on_offer(data: Table) -> tuple[list[str], list[str]]:
    """The names of those that could be used beside the text, and of the features among them."""
    texts, metas = text_variables(data), data.domain.metas
    columns = [variable for variable in possible_columns(data) if variable not in texts]
    return [v.name for v in columns], [v.name for v in columns if v not in metas]
