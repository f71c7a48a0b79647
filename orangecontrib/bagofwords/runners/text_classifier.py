"""What Text Classifier shows and sends once it has data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable

from orangecontrib.bagofwords.analysis.classifier import held_out_probabilities
from orangecontrib.bagofwords.analysis.regressor import held_out_values
from orangecontrib.bagofwords.analysis.validation import all_folds
from orangecontrib.bagofwords.analysis.verdict import Verdict, judge_classes, judge_numbers
from orangecontrib.bagofwords.bridge.coefficients import Coefficients
from orangecontrib.bagofwords.bridge.features import possible_columns
from orangecontrib.bagofwords.bridge.learner import TextLearner, TextModel, Training
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.wording import counted, percent, quoted
from orangecontrib.bagofwords.tables.documents import documents_with
from orangecontrib.bagofwords.tables.texts import chosen_texts

_N_WORDS = 8
_WORDS = "Words that speak for it"
DOCUMENTS, FOUND, PRECISE = "Documents", "Found", "Right when chosen"


@dataclass(frozen=True)
class TextClassifierRequest:
    learner: TextLearner
    data: Table
    #: For data without a target: the name of the column to predict.
    target: str = ""


@dataclass(frozen=True)
class TextClassifierResult:
    model: TextModel
    coefficients: Table
    #: What the model predicts, and from what, in sentences.
    subject: str
    verdict: Verdict
    #: Texts by heading: a row for each class, or for a higher and a lower number.
    classes: dict[str, list[str]]
    suspects: Table | None
    warnings: list[str]


def train(request: TextClassifierRequest, progress: Progress) -> TextClassifierResult:
    learner, data = request.learner, _with_target(request.data, request.target)
    training = learner.prepare(data, part_of(progress, 0, 0.2))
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
        subject=_subject(model),
        verdict=verdict,
        classes=_classes(training, coefficients, verdict),
        suspects=suspects,
        warnings=[*model.warnings(), *verdict.doubts],
    )


def _with_target(data: Table, name: str) -> Table:
    domain = data.domain
    if domain.class_vars:
        return data
    if (target := next((v for v in possible_columns(data) if v.name == name), None)) is None:
        if not targets_on_offer(columns_on_offer(data)):
            raise BagError(
                "The data has no column of labels or numbers to predict. "
                "In File, set the type of your labels to “categorical”."
            )
        raise BagError("Under “Predict”, choose the column with your labels or ratings.")
    parts = domain.attributes, domain.metas
    features, metas = ([v for v in part if v is not target] for part in parts)
    return data.transform(Domain(features, target, metas))


def _subject(model: TextModel) -> str:
    features, target = model.features, model.domain.class_var
    read = features.bag.source.variables if features.bag else ()
    is_text = features.bag is not None and isinstance(features.bag.source, TextSource)
    source = f"the text in {quoted(v.name for v in read)}" if is_text else "the term columns"
    if features.others:
        source += f", and from {quoted(v.name for v in features.others.originals)}"
    documents = counted(int(model.class_sizes.sum()), "document")
    if model.n_left_out:
        lack = "a label or a weight" if model.original_data.has_weights() else "a label"
        documents += f", and left out {model.n_left_out:,} without {lack}"
    return f"The model predicts “{target.name}” from {source}. It learnt from {documents}."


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
        DOCUMENTS: [f"{size:,}" for size in model.class_sizes],
        FOUND: written(verdict.found),
        PRECISE: written(verdict.precise),
        _WORDS: list(map(words, coefficients.values.T)),
    }


def columns_on_offer(data: Table, text_columns: Sequence[str] = ()) -> list[Variable]:
    """Those that could be used beside the text: the features first."""
    texts = chosen_texts(data, text_columns)
    return [variable for variable in possible_columns(data) if variable not in texts]


def targets_on_offer(columns: list[Variable]) -> list[str]:
    """The names of the columns that could be predicted: the categories first."""
    return [v.name for v in sorted(columns, key=lambda v: v.is_continuous) if not v.is_time]
