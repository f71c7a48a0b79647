"""Why a linear model gives a document its class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table
from Orange.evaluation import Results

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.bridge.learner import INTERCEPT
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed
from orangecontrib.bagofwords.core.wording import counted, quoted
from orangecontrib.bagofwords.runners.word_evidence.folds import Folds
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.shown_predictions import (
    ShownPredictions,
    class_numbers,
)
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys, Selection
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import read_labels

#: Of a longer text only the start is shaded. The chart and the output cover all of it.
MOST_SHOWN_CHARACTERS = 30_000
#: The Evidence output has a row for each term of each of these documents.
MOST_IN_EVIDENCE = 20_000
#: It takes a model for each of their folds.
MOST_FOLDS_IN_EVIDENCE = 100

_LINK = "Link Test and Score's Evaluation Results to Word Evidence"

#: The classes to explain for and against. None is the predicted one, and the true or next best.
ClassPair = tuple[int | None, int | None]


@dataclass(frozen=True)
class WordEvidenceRequest:
    #: None is the first document.
    selection: Selection | None
    #: The text to explain in place of the first selected document.
    typed: str | None
    choice: ClassPair


@dataclass(frozen=True)
class Predictions:
    table: Table
    titles: np.ndarray
    texts: list[str]
    #: The names of the columns that they were read from.
    columns: list[str]
    matrix: sp.csr_matrix
    #: Indices of the model's class values; -1 where the true class is not one of them.
    true: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray
    #: For each document: its test in the Evaluation Results, and that test's fold; or NOT_FOUND.
    #: A tested document has the verdict of its fold's model, and its row of the matrix is not used.
    tests: np.ndarray
    folds: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class Evidence:
    """The score for one class against another is the intercept plus the contributions."""

    in_favour: int
    against: int
    intercept: float
    #: The document's features, from the strongest contribution down.
    features: np.ndarray
    contributions: np.ndarray
    #: Of those features.
    names: np.ndarray

    @property
    def score(self) -> float:
        return float(self.intercept + self.contributions.sum())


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
        documents = self._predict(self.corpus)
        shown = ShownPredictions.of(self.corpus, self.linear.class_var, self._model.name)
        if self.folds:
            documents = self._as_tested(documents, self.folds, shown)
        return self._checked(documents, shown) if shown else documents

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
        return self._predict(self.linear.table_of(text), titles=np.array(["Typed text"]))

    def _as_tested(
        self, documents: Predictions, folds: Folds, shown: ShownPredictions | None
    ) -> Predictions:
        tests, name = folds.tests_of(documents.table), self._model.name
        if shown:
            by_class = folds.tests_of(documents.table, shown.classes)
            is_others = name != shown.learner_name and name in folds.learner_names
            if is_others or ((by_class == NOT_FOUND) & (tests != NOT_FOUND)).any():
                raise BagError(
                    f"These documents come with the predictions of “{shown.learner_name}”, which "
                    f"the connected model, “{name}”, did not make in Test and Score.\n"
                    "Connect that learner's Model, or choose this learner in Confusion Matrix."
                )
            tests = by_class
        is_tested, notes = tests != NOT_FOUND, list(documents.notes)
        predicted, probabilities = documents.predicted.copy(), documents.probabilities.copy()
        predicted[is_tested], probabilities[is_tested] = folds.verdicts(tests[is_tested])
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

    def _checked(self, documents: Predictions, shown: ShownPredictions) -> Predictions:
        """Refuses to put this model's verdict on a prediction that another model made."""
        is_untested, name = documents.tests == NOT_FOUND, self._model.name
        differs = shown.differ_from(documents.predicted, documents.probabilities) & is_untested
        if differs.any():
            made = f"The connected model did not make the predictions of “{shown.learner_name}”"
            if self.folds:
                raise BagError(
                    f"{made} that these documents come with, nor are they in the Evaluation "
                    "Results. Link the results that Confusion Matrix gets."
                )
            if shown.learner_name != name:
                raise BagError(
                    f"{made} that these documents come with. Connect that learner's Model. "
                    f"Do they come from Test and Score? {_LINK} too."
                )
            raise BagError(
                f"{_LINK}, to explain these predictions with the models that made them.\n"
                f"The connected model gives another verdict on "
                f"{counted(int(differs.sum()), 'document')}."
            )
        training = getattr(self._model, "original_data", None)
        if self._results is not None or training is None:
            return documents
        if shown.probabilities is None and np.isin(documents.table.ids, training.ids).any():
            note = (
                "This model was trained on these documents, so cross-validation had other models. "
                f"{_LINK} to see those."
            )
            return replace(documents, notes=[*documents.notes, note])
        return documents

    def _features(self, documents: Predictions, row: int) -> tuple[LinearModel, sp.csr_matrix]:
        """The model that gave the document its class, and what that saw of it."""
        if self.folds and documents.tests[row] != NOT_FOUND:
            return self.folds.features(documents.tests[row])
        return self.linear, documents.matrix[row]

    def evidence(self, documents: Predictions, row: int, choice: ClassPair) -> Evidence:
        linear, values = self._features(documents, row)
        classes = linear.classes
        first = choice[0] if choice[0] in classes else int(documents.predicted[row])
        assert first is not None
        others = [other for other in classes if other != first]
        rivals = [
            c for c in (choice[1], documents.predicted[row], documents.true[row]) if c in others
        ]

        def against(second: int) -> Evidence:
            weights, intercept = linear.contrast(first, second, values.indices)
            contributions = weights * values.data
            order = np.argsort(-abs(contributions), kind="stable")
            order = order[contributions[order] != 0]
            features = values.indices[order]
            return Evidence(
                first,
                second,
                intercept,
                features,
                contributions[order],
                names=linear.names[features],
            )

        return min(map(against, map(int, rivals[:1] or others)), key=lambda found: found.score)

    def explain(self, documents: Predictions, row: int, choice: ClassPair) -> Explanation:
        evidence = self.evidence(documents, row, choice)
        linear, values = self._features(documents, row)
        names = dict(zip(evidence.features.tolist(), evidence.names, strict=True))
        text = documents.texts[row][:MOST_SHOWN_CHARACTERS]
        shares: dict[Span, float | None] = {}
        for part in filter(lambda part: part.has_text, linear.parts):
            terms = _add_shares(shares, text, part, evidence)
            if not isinstance(part.bag.fitted.vocabulary, Listed):
                names |= {f: " / ".join(terms[f]) for f in names if f in terms}
        return Explanation(
            documents,
            row,
            evidence,
            names=[*names.values()],
            text=text,
            shares=shares,
            has_known_words=linear.knows(values),
            origin=self._origin(documents, row),
        )

    def _origin(self, documents: Predictions, row: int) -> str:
        model, fold = "the connected model", documents.folds[row]
        if self.folds and fold != NOT_FOUND:
            model = "the model that Test and Score tested"
            if len(self.folds) > 1:
                model = f"the model of fold {fold + 1} of {len(self.folds)}, fitted again"
            if len(self.folds) > 1 and self.linear.is_random:
                model += " (checked by its classes only: an SVM's probabilities are random)"
        read = f", from the text in {quoted(documents.columns)}" if documents.columns else ""
        return f"By {model}{read}."

    def evidence_table(
        self,
        documents: Predictions,
        rows: Sequence[int],
        choice: ClassPair,
        progress: Progress = no_progress,
    ) -> Table:
        found = {}
        for done, row in enumerate(sorted(rows, key=documents.folds.__getitem__)):
            progress(done / len(rows))
            found[row] = self.evidence(documents, row, choice)
        each = [found[row] for row in rows]
        classes = np.array(self.linear.class_var.values, object)
        sizes = [len(evidence.features) + 1 for evidence in each]
        columns = {
            "Document": documents.titles[list(rows)].astype(object).repeat(sizes),
            "Term": np.concatenate([np.append(one.names, INTERCEPT) for one in each]),
            "For": classes[[one.in_favour for one in each]].repeat(sizes),
            "Against": classes[[one.against for one in each]].repeat(sizes),
            "Contribution": np.concatenate([np.append(e.contributions, e.intercept) for e in each]),
        }
        return make_table("Evidence", columns)

    def _predict(self, table: Table, titles: np.ndarray | None = None) -> Predictions:
        class_var, parts, is_typed = self.linear.class_var, self.linear.parts, titles is not None
        texts, columns, notes = [""] * len(table), [], []
        if parts and isinstance(source := parts[0].bag.source, TextSource):
            with suppress(BagError):  # a model of term columns needs no text
                texts = source.texts(table)
                columns = [variable.name for variable in source.columns_in(table)]
                notes = list(source.notes_on(table))
        matrix, predicted, probabilities = self.linear.predict(table)
        stop_point()
        true = np.full(len(table), -1)
        for variable in (*table.domain.class_vars, *table.domain.metas):
            if variable.name == class_var.name:
                true = class_numbers(table, variable, class_var)
        titles = read_labels(table, columns) if titles is None else titles
        return Predictions(
            table,
            titles,
            texts,
            columns=[] if is_typed else columns,
            matrix=matrix,
            true=true,
            predicted=predicted.astype(int),
            probabilities=probabilities,
            tests=np.full(len(table), NOT_FOUND),
            folds=np.full(len(table), NOT_FOUND),
            notes=notes,
        )


def _add_shares(
    shares: dict[Span, float | None], text: str, part: BagColumns, evidence: Evidence
) -> dict[int, list[str]]:
    """A term's contribution is split evenly between its occurrences, and between their words.

    Returns the terms in the text that belong to each feature.
    """
    located = part.locate(text)
    features = part.places_of([term for term, _ in located.terms]).tolist()
    contribution = dict(zip(evidence.features.tolist(), evidence.contributions, strict=True))
    occurrences = Counter(features)
    for span in filter(None, located.spans):
        shares.setdefault(span, None)
    terms: dict[int, list[str]] = defaultdict(list)
    for (term, words), feature in zip(located.terms, features, strict=True):
        if feature == NO_COLUMN:
            continue
        if term not in terms[feature]:
            terms[feature].append(term)
        share = contribution.get(feature, 0) / occurrences[feature] / len(words)
        for span in filter(None, located.spans[words.start : words.stop]):
            shares[span] = (shares[span] or 0) + share
    return terms
