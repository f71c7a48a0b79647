"""Why a linear model gives a document its class or its number."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.runners.word_evidence.evidence import (
    ClassPair,
    Evidence,
    evidence_of,
    evidence_table,
)
from orangecontrib.bagofwords.runners.word_evidence.folds import Folds
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.predictions import (
    Predictions,
    predict,
    predictions_of,
)
from orangecontrib.bagofwords.runners.word_evidence.shading import (
    shading_of_terms,
    shading_of_words,
)
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys, Selection

#: Of a longer text only the start is shaded. The chart and the output cover all of it.
MOST_SHOWN_CHARACTERS = 30_000
#: The Evidence output has a row for each term of each of these documents.
MOST_IN_EVIDENCE = 20_000
#: It takes a model for each of their folds.
MOST_FOLDS_IN_EVIDENCE = 100
#: Documents are explained in batches of so many characters, between which the work can stop.
_BATCH_CHARACTERS = 1_500_000


@dataclass(frozen=True)
class WordEvidenceRequest:
    #: None is the first document.
    selection: Selection | None
    #: The text to explain in place of the first selected document.
    typed: str | None
    choice: ClassPair


@dataclass(frozen=True)
class Explanation:
    documents: Predictions
    row: int
    evidence: Evidence
    #: Of the evidence's features. A hashed column is named by the terms that fell into it.
    names: list[str]
    text: str
    #: Each word's share of the contributions; None if the model knows no term that has it.
    shares: dict[Span, float | None]
    #: The words that the model never saw, but some of whose pieces it knows.
    guessed: set[Span]
    has_known_words: bool
    #: Which model is explained and which column it read, as a sentence.
    origin: str


@dataclass(frozen=True)
class WordEvidenceResult:
    documents: Predictions | None
    keys: DocumentKeys | None
    rows: list[int]
    explanation: Explanation | None
    selected: Table | None
    evidence: Table | None
    warnings: list[str]


class WordEvidenceRunner:
    """Serves the requests about one model and one corpus, from one thread at a time."""

    def __init__(self, model: Model, corpus: Table | None, results: Results | None = None) -> None:
        self._model, self._corpus, self._results = model, corpus, results

    @cached_property
    def linear(self) -> LinearModel:
        return LinearModel.of(self._model, self._corpus)

    @cached_property
    def folds(self) -> Folds | None:
        results = self._results
        if results is None:
            return None
        # Predictions sends results too, which the connected model itself has made.
        if results.models is not None and any(m is self._model for m in np.ravel(results.models)):
            return None
        return Folds(results, self.linear)

    @cached_property
    def corpus(self) -> Table | None:
        if self._corpus is not None or self._results is None:
            return self._corpus
        return self.folds.documents() if self.folds else self._results.data

    @cached_property
    def keys(self) -> DocumentKeys | None:
        return None if self.corpus is None else DocumentKeys.of(self.corpus)

    @cached_property
    def documents(self) -> Predictions | None:
        if self.corpus is None or not len(self.corpus):
            return None
        return predictions_of(self.corpus, self.linear, self.folds, self._results is not None)

    def run(self, request: WordEvidenceRequest, progress: Progress) -> WordEvidenceResult:
        typed, choice = request.typed, request.choice
        _ = self.linear  # says so if the model cannot be explained, even without documents
        corpus, documents = self.corpus, self.documents if typed is None else None
        rows = self._rows(request.selection)
        selected = corpus[sorted(rows)] if corpus is not None and rows else None
        subject, shown = (documents, rows) if typed is None else (self.typed(typed), [0])
        explanation, table, warnings = None, None, list(documents.notes) if documents else []
        if subject and shown and typed != "":
            explanation = self.explain(subject, shown[0], choice)
            if len(shown) > MOST_IN_EVIDENCE:
                warnings.append(
                    f"For the Evidence output, select up to {MOST_IN_EVIDENCE:,} documents."
                )
            elif len(np.unique(subject.folds[shown])) > MOST_FOLDS_IN_EVIDENCE:
                warnings.append(
                    "For the Evidence output, select documents from up to "
                    f"{MOST_FOLDS_IN_EVIDENCE} folds: a model is fitted for each."
                )
            else:
                table = self.evidence_table(subject, shown, choice, progress)
        return WordEvidenceResult(
            documents,
            self.keys,
            rows,
            explanation=explanation,
            selected=selected,
            evidence=table,
            warnings=warnings,
        )

    def _rows(self, selection: Selection | None) -> list[int]:
        """The first document stands in while none of the selected ones is there."""
        if self.keys is None or not self.corpus or selection in ("", []):
            return []
        rows = self.keys.rows(selection or [0])
        return list(dict.fromkeys(rows[rows != NOT_FOUND].tolist())) or [0]

    def typed(self, text: str) -> Predictions:
        return predict(self.linear.table_of(text), self.linear, titles=np.array(["Typed text"]))

    def _features(
        self, documents: Predictions, rows: np.ndarray
    ) -> tuple[LinearModel, sp.csr_matrix]:
        """The one model that made these documents' predictions, and what it saw of them."""
        if self.folds and documents.tests[rows[0]] != NOT_FOUND:
            return self.folds.features(documents.tests[rows])
        return self.linear, documents.matrix[rows]

    def evidence(self, documents: Predictions, row: int, choice: ClassPair) -> Evidence:
        rows = np.array([row])
        (evidence,), _ = evidence_of(*self._features(documents, rows), documents, rows, choice)
        return evidence

    def explain(self, documents: Predictions, row: int, choice: ClassPair) -> Explanation:
        rows, text = np.array([row]), documents.texts[row][:MOST_SHOWN_CHARACTERS]
        linear, matrix = self._features(documents, rows)
        (evidence,), shares = evidence_of(linear, matrix, documents, rows, choice)
        if shares is None:
            shading = shading_of_terms(text, linear, evidence)
        else:
            shading = shading_of_words(text, linear.parts[0], evidence, shares)
        return Explanation(
            documents,
            row,
            evidence,
            names=shading.names,
            text=text,
            shares=shading.shares,
            guessed=shading.guessed,
            has_known_words=linear.knows(matrix),
            origin=self._origin(documents, row),
        )

    def _origin(self, documents: Predictions, row: int) -> str:
        model, fold = "the connected model", documents.folds[row]
        is_learnt = fold == NOT_FOUND and _was_trained_on(self._model, documents.table.ids[row])
        if self.folds and fold != NOT_FOUND:
            model = "the model that Test and Score tested"
            if len(self.folds) > 1:
                model = f"the model of fold {fold + 1} of {len(self.folds)}, fitted again"
            if len(self.folds) > 1 and self.linear.is_random:
                model += " (checked by its classes only: an SVM's probabilities are random)"
        read = f", from the text in {quoted(documents.columns)}" if documents.columns else ""
        caution = " It learnt from this document, so it is surer than of a new one."
        return f"By {model}{read}.{caution if is_learnt else ''}"

    def evidence_table(
        self,
        documents: Predictions,
        rows: Sequence[int],
        choice: ClassPair,
        progress: Progress = no_progress,
    ) -> Table:
        found: dict[int, Evidence] = {}
        for batch in _batches(documents, np.array(rows)):
            progress(len(found) / len(rows))
            each, _ = evidence_of(*self._features(documents, batch), documents, batch, choice)
            found.update(zip(batch.tolist(), each, strict=True))
        titles = documents.titles[list(rows)]
        return evidence_table([found[row] for row in rows], titles, self.linear.class_var)


def _was_trained_on(model: Model, row_id: int) -> bool:
    """As far as can be told: a saved model has forgotten its documents."""
    training = getattr(model, "original_data", None)
    if not isinstance(training, Table) or training.Y.ndim != 1:
        return False
    return bool(np.isfinite(training.Y[training.ids == row_id]).any())


def _batches(documents: Predictions, rows: np.ndarray) -> Iterator[np.ndarray]:
    """The rows of a batch have one model."""
    for fold in np.unique(documents.folds[rows]):
        of_fold = rows[documents.folds[rows] == fold]
        numbers = np.cumsum([len(documents.texts[row]) for row in of_fold]) // _BATCH_CHARACTERS
        yield from np.split(of_fold, np.flatnonzero(np.diff(numbers)) + 1)
