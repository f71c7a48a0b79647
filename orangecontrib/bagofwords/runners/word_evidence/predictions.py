"""Each document's prediction, and which model made it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table

from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.word_evidence.folds import Folds
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.shown_predictions import (
    ShownPredictions,
    target_values,
)
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND
from orangecontrib.bagofwords.tables.texts import read_labels
from orangecontrib.bagofwords.tables.variables import is_term

_LINK = "Link Test and Score's Evaluation Results to Word Evidence"


@dataclass(frozen=True)
class Predictions:
    table: Table
    titles: np.ndarray
    texts: list[str]
    #: The names of the columns that they were read from.
    columns: list[str]
    matrix: sp.csr_matrix
    #: Indices of the model's class values; -1 where the true class is not one of them.
    #: For a numeric target: numbers, with NaN where the true one is missing, and no probabilities.
    true: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None
    #: For each document: its test in the Evaluation Results, and that test's fold; or NOT_FOUND.
    #: A tested document has the verdict of its fold's model, and its row of the matrix is not used.
    tests: np.ndarray
    folds: np.ndarray
    notes: list[str]


def predictions_of(
    corpus: Table, linear: LinearModel, folds: Folds | None, has_results: bool
) -> Predictions:
    """Test and Score's for the documents that it tested, and the model's own for the others."""
    documents, model = predict(corpus, linear), linear.model
    if linear.is_numeric:
        expected = (_as_tested(documents, model, folds, None) if folds else documents).predicted
        shown = ShownPredictions.of_numbers(corpus, model.name, expected)
    else:
        shown = ShownPredictions.of_classes(corpus, linear.class_var, model.name)
    if folds:
        documents = _as_tested(documents, model, folds, shown)
    if shown is None:
        return documents
    _check(documents, model, shown, has_folds=bool(folds))
    training = getattr(model, "original_data", None)
    # Equal classes, unlike equal numbers, do not show that the model is the same.
    is_sure = has_results or linear.is_numeric or shown.probabilities is not None
    if not is_sure and training is not None and np.isin(corpus.ids, training.ids).any():
        note = (
            "This model was trained on these documents, so cross-validation had other models. "
            f"{_LINK} to see those."
        )
        return replace(documents, notes=[*documents.notes, note])
    return documents


def predict(table: Table, linear: LinearModel, titles: np.ndarray | None = None) -> Predictions:
    class_var, parts, is_typed = linear.class_var, linear.parts, titles is not None
    texts, columns, notes = [""] * len(table), [], []
    if parts and isinstance(source := parts[0].bag.source, TextSource):
        with suppress(BagError):  # a model of term columns needs no text
            texts = source.texts(table)
            columns = [variable.name for variable in source.columns_in(table)]
            notes = list(source.notes_on(table))
    matrix, predicted, probabilities = linear.predict(table)
    stop_point()
    true = np.full(len(table), np.nan if linear.is_numeric else -1)
    domain = table.domain
    # Text Classifier can predict a feature. A term may have the target's name by chance.
    features = () if domain.class_vars else domain.attributes
    for variable in (*features, *domain.class_vars, *domain.metas):
        if variable.name == class_var.name and not is_term(variable):
            true = target_values(table, variable, class_var)
    titles = read_labels(table, columns) if titles is None else titles
    return Predictions(
        table,
        titles,
        texts,
        columns=[] if is_typed else columns,
        matrix=matrix,
        true=true,
        predicted=predicted if linear.is_numeric else predicted.astype(int),
        probabilities=probabilities,
        tests=np.full(len(table), NOT_FOUND),
        folds=np.full(len(table), NOT_FOUND),
        notes=notes,
    )


def _as_tested(
    documents: Predictions, model: Model, folds: Folds, shown: ShownPredictions | None
) -> Predictions:
    tests, name = folds.tests_of(documents.table), model.name
    if shown:
        by_class = folds.tests_of(documents.table, shown.values)
        is_others = name != shown.learner_name and name in folds.learner_names
        if is_others or ((by_class == NOT_FOUND) & (tests != NOT_FOUND)).any():
            other = ", or choose this learner in Confusion Matrix" if shown.are_classes else ""
            raise BagError(
                f"These documents come with the predictions of “{shown.learner_name}”, which "
                f"the connected model, “{name}”, did not make in Test and Score.\n"
                f"Connect that learner's Model{other}."
            )
        tests = by_class
    is_tested, notes = tests != NOT_FOUND, list(documents.notes)
    predicted, probabilities = documents.predicted.copy(), documents.probabilities
    predicted[is_tested] = folds.predicted(tests[is_tested])
    if probabilities is not None:
        probabilities = probabilities.copy()
        probabilities[is_tested] = folds.probabilities(tests[is_tested])
    if n_untested := int((~is_tested).sum()):
        notes.append(
            f"The connected model explains {counted(n_untested, 'document')} that "
            "Test and Score did not test."
        )
    return replace(
        documents,
        predicted=predicted,
        probabilities=probabilities,
        tests=tests,
        folds=np.where(is_tested, folds.fold_of[tests], NOT_FOUND),
        notes=notes,
    )


def _check(documents: Predictions, model: Model, shown: ShownPredictions, has_folds: bool) -> None:
    """Refuses to put this model's verdict on a prediction that another model made."""
    is_untested, name = documents.tests == NOT_FOUND, model.name
    differs = shown.differ_from(documents.predicted, documents.probabilities) & is_untested
    if differs.any():
        made = f"The connected model did not make the predictions of “{shown.learner_name}”"
        if has_folds:
            source = "Confusion Matrix gets" if shown.are_classes else "they came with"
            raise BagError(
                f"{made} that these documents come with, nor are they in the Evaluation "
                f"Results. Link the results that {source}."
            )
        if shown.learner_name != name or shown.is_from_predictions:
            raise BagError(
                f"{made} that these documents come with. Connect that learner's Model. "
                f"Do they come from Test and Score? {_LINK} too."
            )
        raise BagError(
            f"{_LINK}, to explain these predictions with the models that made them.\n"
            f"The connected model gives another verdict on "
            f"{counted(int(differs.sum()), 'document')}."
        )
