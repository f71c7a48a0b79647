"""What Similar Documents shows: ranked pairs, neighbours, search results and shared terms."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Table
from Orange.misc import DistMatrix
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis.similarity import (
    Clustering,
    Pairs,
    neighbours_and_pairs,
    search,
)
from orangecontrib.bagofwords.bridge.conversion import rows_of
from orangecontrib.bagofwords.bridge.stages import Stages
from orangecontrib.bagofwords.bridge.tables import Columns, make_table
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.texts import read_texts, text_variables
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.weights import Weighting, Weights

PAIRS, NEIGHBOURS, SEARCH = range(3)
SCORINGS = {"cosine": "Cosine", "bm25": "BM25"}
#: The map and Distances hold a number for every pair; pairs and neighbours compute one.
MOST_MAPPED, MOST_PAIRED = 3000, 200_000
MOST_PAIRS = 10_000


@dataclass(frozen=True)
class Question:
    view: int
    least_cosine: float
    k: int
    typed: str
    scoring: str
    #: Pairs of rows, the first a query's in a search. None is the top of the list.
    chosen: tuple[tuple[int, int], ...] | None


@dataclass(frozen=True)
class Ranking:
    """A list of pairs, and the two sets of vectors whose dot products are its scores."""

    pairs: Pairs
    columns: Columns
    table: Table
    names: np.ndarray
    firsts: sp.csr_matrix
    seconds: sp.csr_matrix
    score_name: str
    notes: list[str]


@dataclass(frozen=True)
class Comparison:
    question: Question
    matrix: TermMatrix
    clustering: Clustering | None
    distances: DistMatrix | None
    #: In the clustering's order.
    cosines: np.ndarray
    ranking: Ranking
    chosen: list[tuple[int, int]]
    #: Where in the ranking they are.
    chosen_rows: np.ndarray
    #: Of the first chosen pair.
    shared: Columns
    shared_table: Table | None
    documents: Table | None
    warnings: list[str]


class Comparer:
    """Serves the questions about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._keep = corpus, Stages()

    def compare(self, question: Question, queries: Table | None, progress: Progress) -> Comparison:
        start, keep = part_of(progress, 0, 0.1), self._keep
        matrix = keep("matrix", None, lambda: TermMatrix.of(self.corpus, start))
        unit = keep("unit", None, lambda: normalize(matrix.weights))
        warnings, clustering, distances = list(matrix.warnings()), None, None
        cosines = np.empty((0, 0))
        if len(self.corpus) > MOST_MAPPED:
            warnings.append(f"The map and Distances are left out above {MOST_MAPPED:,} documents.")
        elif len(self.corpus) > 1:
            clustering = keep("map", None, lambda: Clustering.of(unit, part_of(progress, 0.1, 0.3)))
            distances = keep(
                "distances", None, lambda: DistMatrix(clustering.distances, self.corpus)
            )
            cells = np.ix_(clustering.order, clustering.order)
            cosines = keep("cosines", None, lambda: 1 - clustering.distances[cells])
        rest = part_of(progress, 0.3, 1)
        if question.view == SEARCH:
            texts = [question.typed] * bool(question.typed.strip()) or _texts_of(queries)
            key: tuple[object, ...] = texts, question.k, question.scoring
            ranking = keep("list", key, lambda: self._search(matrix, unit, texts, question, rest))
        else:
            key = question.view, question.k, question.least_cosine
            ranking = keep("list", key, lambda: self._among_documents(matrix, unit, question, rest))

        top = zip(ranking.pairs.first[:1].tolist(), ranking.pairs.second[:1].tolist(), strict=True)
        limits = ranking.firsts.shape[0], len(self.corpus)
        wanted = top if question.chosen is None else question.chosen
        chosen = [pair for pair in wanted if np.less(pair, limits).all()]
        shared = _shared_terms(ranking, matrix.terms, *chosen[0]) if chosen else {}
        rows = np.unique([pair[1:] if question.view == SEARCH else pair for pair in chosen])
        either_way = chosen + [pair[::-1] for pair in chosen if question.view == PAIRS]
        codes = ranking.pairs.first * len(self.corpus) + ranking.pairs.second
        listed = np.flatnonzero(np.isin(codes, [a * len(self.corpus) + b for a, b in either_way]))
        return Comparison(
            *(question, matrix, clustering, distances, cosines, ranking, chosen, listed, shared),
            make_table("Shared Terms", shared, words="Term") if chosen else None,
            self.corpus[rows] if chosen else None,
            warnings + ranking.notes,
        )

    def _among_documents(
        self, matrix: TermMatrix, unit: sp.csr_matrix, question: Question, progress: Progress
    ) -> Ranking:
        pairs, notes = Pairs.join([]), []
        if not 2 <= len(self.corpus) <= MOST_PAIRED:
            notes.append(f"Pairs need from 2 to {MOST_PAIRED:,} documents. Search still works.")
        else:
            neighbours, pairs = self._keep(
                "pairs",
                question.k,
                lambda: neighbours_and_pairs(unit, question.k, MOST_PAIRS, progress),
            )
            pairs = neighbours if question.view == NEIGHBOURS else pairs
        if question.view == PAIRS:
            pairs = pairs.take(pairs.scores >= question.least_cosine - 1e-9)  # a copy's is 1 − ε
            if question.least_cosine and len(pairs) == MOST_PAIRS:
                notes.append(f"More pairs may be this close; the list stops at {MOST_PAIRS:,}.")
        headings = ("Document", "Neighbour" if question.view == NEIGHBOURS else "Other document")
        return _ranking(pairs, (*headings, "Cosine"), matrix.titles, matrix, (unit, unit), notes)

    def _search(
        self,
        matrix: TermMatrix,
        unit: sp.csr_matrix,
        texts: list[str],
        question: Question,
        progress: Progress,
    ) -> Ranking:
        reading, notes = matrix.reading, []
        queries, documents = sp.csr_matrix((0, unit.shape[1])), unit
        if reading is None or (question.scoring == "bm25" and matrix.counts is None):
            notes.append("Search needs term columns that were made from the corpus's text.")
        elif texts and question.scoring == "bm25":
            counts = Counts(matrix.counts, strings([]))
            documents = self._keep("bm25", None, lambda: _bm25(counts))
            queries = reading.counts(reading.corpus_of(texts), unit.shape[1]).tocsr().astype(float)
        elif texts:
            queries = normalize(rows_of(matrix.variables, reading.corpus_of(texts)))
        if n_unknown := int((queries.getnnz(axis=1) == 0).sum()):
            notes.append(f"Queries with no term that has a weight in this corpus: {n_unknown:,}.")
        names = np.array([" ".join(text[:200].split()) for text in texts], object)
        headings = "Query", "Document", SCORINGS[question.scoring]
        pairs = search(queries, documents, question.k, progress)
        return _ranking(pairs, headings, names, matrix, (queries, documents), notes)


def _ranking(
    pairs: Pairs,
    headings: tuple[str, ...],
    names: np.ndarray,
    matrix: TermMatrix,
    vectors: tuple[sp.csr_matrix, sp.csr_matrix],
    notes: list[str],
) -> Ranking:
    values = names[pairs.first], matrix.titles[pairs.second], pairs.scores
    columns = dict(zip(headings, values, strict=True))
    return Ranking(
        pairs, columns, make_table("Pairs", columns), names, *vectors, headings[2], notes
    )


def _bm25(counts: Counts) -> sp.csr_matrix:
    return Weights.fit(Weighting("bm25", "bm25"), counts).apply(counts.matrix.tocsr())


def _texts_of(queries: Table | None) -> list[str]:
    if queries is None:
        return []
    if not (variables := text_variables(queries)):
        raise BagError("The Queries table has no text.")
    return read_texts(queries, variables)


def _shared_terms(ranking: Ranking, terms: np.ndarray, first: int, second: int) -> Columns:
    """Their products sum to the pair's score."""
    one, other = ranking.firsts[first], ranking.seconds[second]
    columns, i, j = np.intersect1d(one.indices, other.indices, return_indices=True)
    products = one.data[i] * other.data[j]
    order = np.argsort(-products, kind="stable")
    values = terms[columns], one.data[i], other.data[j], products
    headings = "Term", "In the first", "In the second", "Product"
    return {heading: column[order] for heading, column in zip(headings, values, strict=True)}
