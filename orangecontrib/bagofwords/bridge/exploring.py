"""What Term Explorer shows about the terms of a corpus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from Orange.data import Table
from orangecontrib.text.widgets.utils.words import WORDS_COLUMN_NAME

from orangecontrib.bagofwords.analysis.keyness import Keyness, false_discovery_rates
from orangecontrib.bagofwords.bridge.contexts import Example, examples_of
from orangecontrib.bagofwords.bridge.stages import Stages
from orangecontrib.bagofwords.bridge.tables import Columns, make_table
from orangecontrib.bagofwords.bridge.term_matrix import USUAL, TermMatrix
from orangecontrib.bagofwords.bridge.texts import categorical_variables, read_column
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, stop_point
from orangecontrib.bagofwords.core.sequences import is_in, strings
from orangecontrib.bagofwords.core.weights import Weighting

MEASURES = {
    "log_likelihood": "Log-likelihood",
    "chi_squared": "Chi-squared",
    "log_ratio": "Log ratio",
}
MOST_HEATMAP_DOCUMENTS, MOST_HEATMAP_TERMS = 2000, 10_000


@dataclass(frozen=True)
class Question:
    n_heatmap_terms: int
    #: The name of a categorical variable and one of its values.
    group: tuple[str, str] | None
    measure: str
    most_fdr: float
    selected: tuple[str, ...]


@dataclass(frozen=True)
class Figures:
    columns: Columns
    #: The terms' numbers from the highest total count, and from the highest mean weight, down.
    by_count: np.ndarray
    by_weight: np.ndarray
    terms: pa.Array
    searchable: pa.Array


@dataclass(frozen=True)
class Heatmap:
    documents: np.ndarray
    terms: np.ndarray
    is_present: np.ndarray


@dataclass(frozen=True)
class Distinctive:
    #: For every term; and the numbers of those under the FDR, from most typical to least.
    columns: Columns
    ranked: np.ndarray
    #: The chosen measure, negative where the group uses the term less than the rest.
    strength: np.ndarray


@dataclass(frozen=True)
class Exploration:
    question: Question
    matrix: TermMatrix
    figures: Figures
    heatmap: Heatmap
    distinctive: Distinctive | None
    terms: Table
    selected: np.ndarray
    examples: list[Example]
    words: Table | None
    documents: Table | None
    warnings: list[str]


class Explorer:
    """Serves the questions about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._keep = corpus, Stages()

    def explore(self, question: Question, progress: Progress) -> Exploration:
        # IDF shows best what weighting does, but leaves nothing of one or two documents.
        weighting = Weighting("relative", "idf", "l2") if len(self.corpus) > 2 else USUAL
        matrix = self._keep("matrix", None, lambda: TermMatrix.of(self.corpus, progress, weighting))
        warnings = list(matrix.warnings())
        if (counts := matrix.counts) is None:
            counts = self._keep("presence", None, lambda: (matrix.weights != 0).astype(int).tocsc())
            warnings.append("Without the text, a term counts once in each document that has it.")
        figures = self._keep("figures", None, lambda: _figures(matrix, counts))
        n_terms = question.n_heatmap_terms
        heatmap = self._keep("heatmap", n_terms, lambda: _heatmap(matrix, counts, figures, n_terms))
        asked, distinctive = (question.group, question.measure, question.most_fdr), None
        try:
            distinctive = self._keep("keyness", asked, lambda: self._distinctive(counts, question))
        except BagError as error:
            warnings.append(str(error))
        columns = {**figures.columns, **(distinctive.columns if distinctive else {})}
        terms = self._keep("terms", asked, lambda: make_table("Terms", columns, words="Term"))
        progress(0.9)
        selected = np.flatnonzero(is_in(figures.terms, question.selected))
        words, documents, examples = None, None, []
        if len(selected):
            listed = {WORDS_COLUMN_NAME: matrix.terms[selected]}
            words = make_table("Words", listed, words=WORDS_COLUMN_NAME)
            rows = np.flatnonzero(counts[:, selected].getnnz(axis=1))
            documents = self.corpus[rows] if len(rows) else None
            examples = examples_of(matrix, counts, selected)
        return Exploration(
            *(question, matrix, figures, heatmap, distinctive, terms),
            *(selected, examples, words, documents, warnings),
        )

    def _distinctive(self, counts: sp.csc_matrix, question: Question) -> Distinctive | None:
        if question.group is None:
            return None
        by_name = {variable.name: variable for variable in categorical_variables(self.corpus)}
        labels = np.array(read_column(self.corpus, by_name[question.group[0]]), object)
        is_inside = labels == question.group[1]
        inside, outside = is_inside * 1 @ counts, (~is_inside & (labels != "")) * 1 @ counts
        keyness = Keyness.of(inside, outside)
        stop_point()
        test = keyness.chi_squared if question.measure == "chi_squared" else keyness.log_likelihood
        rates = false_discovery_rates(test, inside + outside > 0)
        measures = {label: getattr(keyness, name) for name, label in MEASURES.items()}
        strength = abs(measures[MEASURES[question.measure]]) * keyness.direction
        stop_point()
        ranked = np.argsort(-strength, kind="stable")
        columns = {"In group": inside, "In the rest": outside, **measures, "FDR": rates}
        return Distinctive(columns, ranked[rates[ranked] <= question.most_fdr], strength)


def _figures(matrix: TermMatrix, counts: sp.csc_matrix) -> Figures:
    ones = np.ones(counts.shape[0])
    totals, means = ones @ counts, ones @ matrix.weights / len(ones)
    columns = {
        "Term": matrix.terms,
        "Total count": totals,
        "Documents": np.diff(counts.indptr),
        "Mean weight": means,
    }
    by_count, by_weight = (np.argsort(-values, kind="stable") for values in (totals, means))
    terms = strings(matrix.terms)
    return Figures(columns, by_count, by_weight, terms, pc.utf8_lower(terms))


def _heatmap(matrix: TermMatrix, counts: sp.csc_matrix, figures: Figures, n_terms: int) -> Heatmap:
    """Documents by class, and the weightiest terms by where their documents are: blocks show."""
    corpus = matrix.corpus
    documents = np.arange(len(corpus))
    if corpus.domain.has_discrete_class:
        documents = np.argsort(corpus.Y, kind="stable")
    documents = documents[:: -(-len(documents) // MOST_HEATMAP_DOCUMENTS)]
    terms = figures.by_weight[:n_terms]
    is_present = counts[:, terms][documents].astype(bool).toarray()
    rows, columns = np.nonzero(is_present)
    places = np.bincount(columns, rows, len(terms)) / np.maximum(is_present.sum(axis=0), 1)
    order = np.argsort(places, kind="stable")
    return Heatmap(documents, terms[order], is_present[:, order])
