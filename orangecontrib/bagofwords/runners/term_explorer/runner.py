"""What Term Explorer shows about the terms of a corpus."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp
from Orange.data import Table
from orangecontrib.text.widgets.utils.words import WORDS_COLUMN_NAME

from orangecontrib.bagofwords.analysis.keyness import Keyness, PresenceTest
from orangecontrib.bagofwords.analysis.term_figures import (
    DOCUMENTS,
    MEAN,
    TOTAL,
    TermFigures,
    column_means,
)
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, stop_point
from orangecontrib.bagofwords.core.sequences import is_in, strings, to_numpy
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, stop_words_of
from orangecontrib.bagofwords.core.wording import counted, percent
from orangecontrib.bagofwords.runners.term_explorer.contexts import Example, examples_of
from orangecontrib.bagofwords.tables.results import Columns, make_table
from orangecontrib.bagofwords.tables.texts import categorical_variables, language_of, read_column

MEASURES = {
    "log_likelihood": "Log-likelihood",
    "chi_squared": "Chi-squared",
    "log_ratio": "Log ratio",
}
DOCUMENTS_INSIDE, DOCUMENTS_OUTSIDE = "Documents in group", "Documents in the rest"
MOST_HEATMAP_DOCUMENTS, MOST_HEATMAP_TERMS = 2000, 10_000


@dataclass(frozen=True)
class TermExplorerRequest:
    n_heatmap_terms: int
    #: The name of a categorical variable and one of its values.
    group: tuple[str, str] | None
    measure: str
    most_fdr: float
    selected: tuple[str, ...]
    text_columns: tuple[str, ...] = ()
    hides_stop_words: bool = False


@dataclass(frozen=True)
class Heatmap:
    documents: np.ndarray
    titles: np.ndarray
    terms: np.ndarray
    is_present: np.ndarray


@dataclass(frozen=True)
class Distinctive:
    #: For every term; and the numbers of those under the FDR, from most typical to least.
    columns: Columns
    ranked: np.ndarray
    #: The chosen measure, negative where the group uses the term less than the rest.
    strength: np.ndarray
    n_inside: int
    n_outside: int
    most_fdr: float

    def describe(self) -> str:
        if self.most_fdr >= 1:
            return "At an FDR of 1 no term is tested, so the differences may be due to chance."
        found = counted(len(self.ranked), "term") if len(self.ranked) else "No term"
        verb = "set" if len(self.ranked) > 1 else "sets"
        verdict = (
            f"{found} {verb} the group's {counted(self.n_inside, 'document')} apart from the other "
            f"{self.n_outside:,} more clearly than chance would."
        )
        if not len(self.ranked):
            return f"{verdict} Raise the FDR to 1 to see the ranking without this test."
        return f"{verdict} Up to about {percent(self.most_fdr)} of such terms are flukes."

    def ends(self, n: int) -> tuple[np.ndarray, np.ndarray]:
        """The n terms that are most typical of the group, and of the rest, from the most down."""
        strength = self.strength[self.ranked]
        return self.ranked[strength > 0][:n], self.ranked[strength < 0][::-1][:n]


@dataclass(frozen=True)
class TermExplorerResult:
    request: TermExplorerRequest
    matrix: TermMatrix
    figures: TermFigures
    #: A mask of the terms that can be among the top ones.
    is_shown: np.ndarray
    heatmap: Heatmap
    distinctive: Distinctive | None
    terms: Table
    selected: np.ndarray
    examples: list[Example]
    words: Table | None
    documents: Table | None
    warnings: list[str]

    def top(self, heading: str, n: int) -> np.ndarray:
        return _top(self.figures, heading, self.is_shown, n)


class TermExplorerRunner:
    """Serves the requests about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._cache = corpus, StageCache()

    def run(self, request: TermExplorerRequest, progress: Progress) -> TermExplorerResult:
        text = request.text_columns
        matrix = self._cache.get(
            "matrix", text, lambda: TermMatrix.of(self.corpus, progress, text, drop_urls=True)
        )
        warnings = list(matrix.warnings())
        if (counts := matrix.counts) is None:
            counts = self._cache.get(
                "presence", text, lambda: (matrix.weights != 0).astype(int).tocsc()
            )
            warnings.append(
                "The term columns cannot be traced to the text, so a term counts once in each "
                "document that has it."
            )
        figures = self._cache.get("figures", text, lambda: _figures(matrix, counts))
        n_terms, hides = request.n_heatmap_terms, request.hides_stop_words
        is_shown = self._cache.get("shown", (text, hides), lambda: _shown(matrix, figures, hides))
        heatmap = self._cache.get(
            "heatmap",
            (text, hides, n_terms),
            lambda: _heatmap(matrix, counts, _top(figures, MEAN, is_shown, n_terms)),
        )
        asked, distinctive = (text, request.group, request.measure, request.most_fdr), None
        try:
            distinctive = self._cache.get(
                "keyness", asked, lambda: self._distinctive(counts, request)
            )
        except BagError as error:
            warnings.append(str(error))
        columns = {**figures.columns(), **(distinctive.columns if distinctive else {})}
        terms = self._cache.get("terms", asked, lambda: make_table("Terms", columns, words="Term"))
        progress(0.9)
        selected = np.flatnonzero(is_in(figures.terms, request.selected))
        words, documents, examples = None, None, []
        if len(selected):
            listed = {WORDS_COLUMN_NAME: matrix.terms[selected]}
            words = make_table("Words", listed, words=WORDS_COLUMN_NAME)
            rows = np.flatnonzero(counts[:, selected].getnnz(axis=1))
            documents = self.corpus[rows] if len(rows) else None
            examples = examples_of(matrix, counts, selected)
        return TermExplorerResult(
            request,
            matrix,
            figures=figures,
            is_shown=is_shown,
            heatmap=heatmap,
            distinctive=distinctive,
            terms=terms,
            selected=selected,
            examples=examples,
            words=words,
            documents=documents,
            warnings=warnings,
        )

    def _distinctive(
        self, counts: sp.csc_matrix, request: TermExplorerRequest
    ) -> Distinctive | None:
        if request.group is None:
            return None
        by_name = {variable.name: variable for variable in categorical_variables(self.corpus)}
        labels = np.array(read_column(self.corpus, by_name[request.group[0]]), object)
        is_inside = labels == request.group[1]
        sides = is_inside, ~is_inside & (labels != "")
        inside, outside = (side * 1 @ counts for side in sides)
        keyness = Keyness.of(inside, outside)
        stop_point()
        presence = counts.astype(bool)
        having_inside, having_outside = (side * 1 @ presence for side in sides)
        n_inside, n_outside = (int(side.sum()) for side in sides)
        test = PresenceTest.of(having_inside, having_outside, n_inside, n_outside)
        strength = keyness.strength(request.measure)
        # Long documents have more of all terms, even of those that they use at a lower rate.
        is_contradicted = strength * test.direction < 0
        is_listed = (test.false_discovery_rates <= request.most_fdr) & ~is_contradicted
        stop_point()
        ranked = np.argsort(-strength, kind="stable")
        columns = {
            "In group": inside,
            "In the rest": outside,
            **{label: getattr(keyness, name) for name, label in MEASURES.items()},
            "FDR": test.false_discovery_rates,
            DOCUMENTS_INSIDE: having_inside,
            DOCUMENTS_OUTSIDE: having_outside,
        }
        listed = ranked[is_listed[ranked]]
        return Distinctive(columns, listed, strength, n_inside, n_outside, request.most_fdr)


def _figures(matrix: TermMatrix, counts: sp.csc_matrix) -> TermFigures:
    figures = {
        TOTAL: np.ones(counts.shape[0]) @ counts,
        DOCUMENTS: np.diff(counts.indptr),
        MEAN: column_means(matrix.weights),
    }
    return TermFigures.of(strings(matrix.terms), figures)


def _shown(matrix: TermMatrix, figures: TermFigures, hides_stop_words: bool) -> np.ndarray:
    """All terms stay if all are stop words or numbers."""
    every = np.ones(len(figures.terms), bool)
    if not hides_stop_words:
        return every
    bags_languages = (part.bag.fitted.recipe.terms.words.language for part in matrix.parts)
    language = next(filter(None, bags_languages), None) or language_of(matrix.corpus)
    is_hidden = to_numpy(pc.match_substring_regex(figures.terms, r"^\pN[\pN.,]*$"))
    if language in STOP_LISTS:
        is_hidden = is_hidden | is_in(figures.terms, stop_words_of(language, capitals=True))
    return every if is_hidden.all() else ~is_hidden


def _top(figures: TermFigures, heading: str, is_shown: np.ndarray, n: int) -> np.ndarray:
    order = figures.orders[heading]
    return order[is_shown[order]][:n]


def _heatmap(matrix: TermMatrix, counts: sp.csc_matrix, terms: np.ndarray) -> Heatmap:
    """Documents by class, and the weightiest terms by where their documents are: blocks show."""
    corpus = matrix.corpus
    documents = np.arange(len(corpus))
    if corpus.domain.has_discrete_class:
        documents = np.argsort(corpus.Y, kind="stable")
    documents = documents[:: -(-len(documents) // MOST_HEATMAP_DOCUMENTS)]
    is_present = counts[:, terms][documents].astype(bool).toarray()
    rows, columns = np.nonzero(is_present)
    places = np.bincount(columns, rows, len(terms)) / np.maximum(is_present.sum(axis=0), 1)
    order = np.argsort(places, kind="stable")
    return Heatmap(documents, matrix.titles[documents], terms[order], is_present[:, order])
