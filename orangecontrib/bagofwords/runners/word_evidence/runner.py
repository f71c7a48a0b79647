"""Why a linear model gives a document its class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.base import Model
from Orange.data import Table

from orangecontrib.bagofwords.analysis.locating import Span
from orangecontrib.bagofwords.bridge.learner import INTERCEPT
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.tables.results import make_table
from orangecontrib.bagofwords.tables.texts import read_column, read_texts, read_titles

#: Of a longer text only the start is shaded. The chart and the output cover all of it.
MOST_SHOWN_CHARACTERS = 30_000
#: The Evidence output has a row for each term of each of these documents.
MOST_IN_EVIDENCE = 20_000

_OTHER_MODEL = (
    "This model gives another class than Confusion Matrix showed to {}.\n"
    "Those predictions are another learner's, or cross-validation's, whose models had not seen "
    "them. To explain mistakes, train on one part of the data and predict the other."
)

#: The classes to explain for and against. None is the predicted one, and the true or next best.
ClassPair = tuple[int | None, int | None]


@dataclass(frozen=True)
class WordEvidenceRequest:
    rows: list[int]
    #: The text to explain in place of the first of the rows.
    typed: str | None
    choice: ClassPair


@dataclass(frozen=True)
class Predictions:
    table: Table
    titles: np.ndarray
    texts: list[str]
    matrix: sp.csr_matrix
    #: Indices of the model's class values; -1 where the true class is not one of them.
    true: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray


@dataclass(frozen=True)
class Evidence:
    """The score for one class against another is the intercept plus the contributions."""

    in_favour: int
    against: int
    intercept: float
    #: The document's features, from the strongest contribution down.
    features: np.ndarray
    contributions: np.ndarray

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


@dataclass(frozen=True)
class WordEvidenceResult:
    documents: Predictions | None
    rows: list[int]
    explanation: Explanation | None
    selected: Table | None
    evidence: Table | None
    warnings: list[str]


class WordEvidenceRunner:
    """Serves the requests about one model and one corpus, from one thread at a time."""

    def __init__(self, model: Model, corpus: Table | None) -> None:
        self._model, self.corpus = model, corpus

    @cached_property
    def linear(self) -> LinearModel:
        return LinearModel.of(self._model)

    @cached_property
    def parts(self) -> list[BagColumns]:
        """The model's bags of the text that is shown, which is its first bag's."""
        parts = [p for p in self.linear.parts(self.corpus) if isinstance(p.bag.source, TextSource)]
        return [p for p in parts if p.bag.source.variables == parts[0].bag.source.variables]

    @cached_property
    def documents(self) -> Predictions | None:
        return self._predict(self.corpus) if self.corpus is not None and len(self.corpus) else None

    def run(self, request: WordEvidenceRequest, progress: Progress) -> WordEvidenceResult:
        rows, typed, choice = request.rows, request.typed, request.choice
        _ = self.linear  # says so if the model cannot be explained, even without documents
        corpus, documents = self.corpus, self.documents if typed is None else None
        rows = [number for number in rows if corpus is not None and number < len(corpus)]
        selected = corpus[sorted(rows)] if corpus is not None and rows else None
        subject, shown = (documents, rows) if typed is None else (self.typed(typed), [0])
        explanation, table, warnings = None, None, []
        if subject and shown and typed != "":
            explanation = self.explain(subject, shown[0], choice)
            if len(shown) <= MOST_IN_EVIDENCE:
                table = self.evidence_table(subject, shown, choice, progress)
            else:
                warnings.append(
                    f"For the Evidence output, select up to {MOST_IN_EVIDENCE:,} documents."
                )
        if documents and (n_otherwise := self.n_predicted_otherwise()):
            warnings.append(_OTHER_MODEL.format(counted(n_otherwise, "document")))
        return WordEvidenceResult(
            documents, rows, explanation, selected=selected, evidence=table, warnings=warnings
        )

    def typed(self, text: str) -> Predictions:
        if not self.parts:
            raise BagError("This model was trained on columns that it cannot make from a text.")
        return self._predict(self.parts[0].corpus_of([text]), titles=np.array(["Typed text"]))

    def n_predicted_otherwise(self) -> int:
        """How many documents came from Confusion Matrix with another prediction than ours."""
        documents, class_var = self.documents, self.linear.class_var
        for variable in documents.table.domain.metas if documents else ():
            if (
                documents
                and variable.is_discrete
                and variable.name.startswith(f"{class_var.name}(")
            ):
                theirs = np.array(read_column(documents.table, variable))
                return int((theirs != np.array(class_var.values)[documents.predicted]).sum())
        return 0

    def evidence(self, documents: Predictions, row: int, choice: ClassPair) -> Evidence:
        values, classes = documents.matrix[row], self.linear.classes
        first = choice[0] if choice[0] in classes else int(documents.predicted[row])
        assert first is not None
        others = [other for other in classes if other != first]
        rivals = [
            c for c in (choice[1], documents.predicted[row], documents.true[row]) if c in others
        ]

        def against(second: int) -> Evidence:
            weights, intercept = self.linear.contrast(first, second, values.indices)
            contributions = weights * values.data
            order = np.argsort(-abs(contributions), kind="stable")
            order = order[contributions[order] != 0]
            return Evidence(first, second, intercept, values.indices[order], contributions[order])

        return min(map(against, map(int, rivals[:1] or others)), key=lambda found: found.score)

    def explain(self, documents: Predictions, row: int, choice: ClassPair) -> Explanation:
        evidence = self.evidence(documents, row, choice)
        names = dict(
            zip(evidence.features.tolist(), self.linear.names[evidence.features], strict=True)
        )
        text = documents.texts[row][:MOST_SHOWN_CHARACTERS]
        shares: dict[Span, float | None] = {}
        for part in filter(lambda part: part.has_text, self.parts):
            terms = _add_shares(shares, text, part, evidence)
            if not isinstance(part.bag.fitted.vocabulary, Listed):
                names |= {f: " / ".join(terms[f]) for f in names if f in terms}
        has_known = self.linear.knows(documents.matrix[row])
        return Explanation(
            documents,
            row,
            evidence,
            names=[*names.values()],
            text=text,
            shares=shares,
            has_known_words=has_known,
        )

    def evidence_table(
        self,
        documents: Predictions,
        rows: Sequence[int],
        choice: ClassPair,
        progress: Progress = no_progress,
    ) -> Table:
        each = []
        for done, row in enumerate(rows):
            progress(done / len(rows))
            each.append(self.evidence(documents, row, choice))
        names = self.linear.names
        classes = np.array(self.linear.class_var.values, object)
        sizes = [len(evidence.features) + 1 for evidence in each]
        columns = {
            "Document": documents.titles[list(rows)].astype(object).repeat(sizes),
            "Term": np.concatenate([np.append(names[one.features], INTERCEPT) for one in each]),
            "For": classes[[one.in_favour for one in each]].repeat(sizes),
            "Against": classes[[one.against for one in each]].repeat(sizes),
            "Contribution": np.concatenate([np.append(e.contributions, e.intercept) for e in each]),
        }
        return make_table("Evidence", columns)

    def _predict(self, table: Table, titles: np.ndarray | None = None) -> Predictions:
        class_var, texts = self.linear.class_var, [""] * len(table)
        with suppress(BagError):  # a model of term columns needs no text
            texts = read_texts(table, self.parts[0].bag.source.variables) if self.parts else texts
        matrix, predicted, probabilities = self.linear.predict(table)
        stop_point()
        true = np.full(len(table), -1)
        for variable in (*table.domain.class_vars, *table.domain.metas):
            if variable.name == class_var.name:
                number = {value: index for index, value in enumerate(class_var.values)}
                true = np.array([number.get(label, -1) for label in read_column(table, variable)])
        titles = read_titles(table) if titles is None else titles
        return Predictions(
            table,
            titles,
            texts,
            matrix,
            true=true,
            predicted=predicted.astype(int),
            probabilities=probabilities,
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
