"""What Similar Documents shows: ranked pairs, neighbours, search results and shared terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

import numpy as np
import scipy.sparse as sp
from Orange.data import Table
from Orange.misc import DistMatrix
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis.close_pairs import closest_pairs
from orangecontrib.bagofwords.analysis.similarity import Clustering, Pairs, neighbours, search
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.weights import Weighting, Weights
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.pair_search import PairSearch
from orangecontrib.bagofwords.runners.pair_texts import PairText
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys, Selection
from orangecontrib.bagofwords.tables.results import Columns, make_table
from orangecontrib.bagofwords.tables.texts import read_texts, text_variables

PAIRS, NEIGHBOURS, SEARCH = range(3)
SCORINGS = {"cosine": "Cosine", "bm25": "BM25"}
#: The map and Distances hold a number for every pair; neighbours compute one.
MOST_MAPPED, MOST_PAIRED = 3000, 200_000
#: How many pairs are listed without a least cosine, and with one.
MOST_PAIRS, MOST_CLOSE_PAIRS = 10_000, 1_000_000
NEAR_DUPLICATE = 0.9


@dataclass(frozen=True)
class SimilarDocumentsRequest:
    view: int
    least_cosine: float
    k: int
    typed: str
    scoring: str
    #: The pairs' first documents, or queries, and their second ones. None is the top of the list.
    chosen: tuple[Selection, Selection] | None
    queries: Table | None = None
    text_columns: tuple[str, ...] = ()

    @property
    def most_pairs(self) -> int:
        return MOST_CLOSE_PAIRS if self.least_cosine else MOST_PAIRS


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
    #: What the list has, in the user's words.
    extent: str = ""
    is_finished: bool = True


@dataclass(frozen=True)
class SimilarDocumentsResult:
    request: SimilarDocumentsRequest
    matrix: TermMatrix
    clustering: Clustering | None
    distances: DistMatrix | None
    #: In the clustering's order.
    cosines: np.ndarray
    #: Of two different documents. The diagonal is all ones, and would leave the other cells pale.
    highest_cosine: float
    ranking: Ranking
    #: Of the pairs' first documents, or queries, and of their second ones.
    keys: tuple[DocumentKeys, DocumentKeys]
    #: Pairs of rows.
    chosen: list[tuple[int, int]]
    #: Where in the ranking they are.
    chosen_rows: np.ndarray
    #: Of the first chosen pair.
    shared: Columns
    shared_table: Table | None
    texts: list[PairText]
    documents: Table | None
    warnings: list[str]

    def selection(
        self, firsts: Sequence[int] | np.ndarray, seconds: Sequence[int] | np.ndarray
    ) -> tuple[str, str]:
        return self.keys[0].selection(firsts), self.keys[1].selection(seconds)


class SimilarDocumentsRunner:
    """Serves the requests about one corpus, from one thread at a time."""

    def __init__(self, corpus: Table) -> None:
        self.corpus, self._cache = corpus, StageCache()
        self._text_columns: tuple[str, ...] = ()

    def run(
        self,
        request: SimilarDocumentsRequest,
        progress: Progress,
        show_early: Callable[[SimilarDocumentsResult], None] | None = None,
    ) -> SimilarDocumentsResult:
        """If the list takes long, `show_early` first gets a result with what there is of it."""
        if request.text_columns != self._text_columns:  # which every stage depends on
            self._text_columns, self._cache = request.text_columns, StageCache()
        result = self._result(request, progress, may_be_early=show_early is not None)
        if show_early is None or result.ranking.is_finished:
            return result
        show_early(result)
        return self._result(request, progress, may_be_early=False)

    def _result(
        self, request: SimilarDocumentsRequest, progress: Progress, may_be_early: bool
    ) -> SimilarDocumentsResult:
        start, cache, waiting_since = part_of(progress, 0, 0.1), self._cache, monotonic()
        matrix = cache.get(
            "matrix", None, lambda: TermMatrix.of(self.corpus, start, request.text_columns)
        )
        unit = cache.get("unit", None, lambda: normalize(matrix.weights))
        warnings, clustering, distances = list(matrix.warnings()), None, None
        cosines, highest = np.empty((0, 0)), 0.0
        if len(self.corpus) > MOST_MAPPED:
            warnings.append(f"The map and Distances are left out above {MOST_MAPPED:,} documents.")
        elif len(self.corpus) > 1:
            mapping = part_of(progress, 0.1, 0.3)
            clustering = cache.get("map", None, lambda: Clustering.of(unit, mapping))
            distances = cache.get(
                "distances", None, lambda: DistMatrix(clustering.distances, self.corpus)
            )
            cells = np.ix_(clustering.order, clustering.order)
            cosines = cache.get("cosines", None, lambda: 1 - clustering.distances[cells])
            highest = cache.get("highest", None, lambda: float(np.triu(cosines, 1).max()))
        rest = part_of(progress, 0.3 if clustering else 0.1, 1)
        keys = first_keys = cache.get("keys", None, lambda: DocumentKeys.of(self.corpus))
        if request.view == SEARCH:
            texts = [request.typed] if request.typed.strip() else _texts_of(request.queries)
            first_keys = cache.get("query keys", texts, lambda: DocumentKeys.of_texts(texts))
            key: tuple[object, ...] = texts, request.k, request.scoring
            ranking = cache.get(
                "list", key, lambda: self._search(matrix, unit, texts, request, rest)
            )
        else:
            pairs, early = Pairs.join([]), None
            if 2 <= len(self.corpus) <= MOST_PAIRED:
                pair_search = self._pair_search(unit, request)
                early = pair_search.early(rest, waiting_since) if may_be_early else None
                pairs = early or pair_search.all(rest)
            key = request.view, request.k, request.least_cosine, early is None
            ranking = cache.get(
                "list", key, lambda: _among_documents(pairs, matrix, unit, request, early is None)
            )

        chosen = _chosen_pairs(request.chosen, (first_keys, keys), ranking.pairs)
        shared: Columns = {}
        pair_texts = []
        if chosen:
            first, second = chosen[0]
            shared, products = _shared_terms(ranking, matrix.terms, first, second)
            documents, parts = cache.get("texts", None, lambda: _texts_and_bags(matrix))
            first_text = texts[first] if request.view == SEARCH else documents[first]
            first_title = "Query" if request.view == SEARCH else ranking.names[first]
            pair_texts = [
                PairText.of(first_title, first_text, parts, products),
                PairText.of(matrix.titles[second], documents[second], parts, products),
            ]
        rows = np.unique([pair[1:] if request.view == SEARCH else pair for pair in chosen])
        either_way = chosen + [pair[::-1] for pair in chosen if request.view == PAIRS]
        codes = ranking.pairs.first * len(self.corpus) + ranking.pairs.second
        listed = np.flatnonzero(np.isin(codes, [a * len(self.corpus) + b for a, b in either_way]))
        return SimilarDocumentsResult(
            request,
            matrix,
            clustering=clustering,
            distances=distances,
            cosines=cosines,
            highest_cosine=highest,
            ranking=ranking,
            keys=(first_keys, keys),
            chosen=chosen,
            chosen_rows=listed,
            shared=shared,
            shared_table=make_table("Shared Terms", shared, words="Term") if chosen else None,
            texts=pair_texts,
            documents=self.corpus[rows] if chosen else None,
            warnings=ranking.notes + warnings,
        )

    def _pair_search(self, unit: sp.csr_matrix, request: SimilarDocumentsRequest) -> PairSearch:
        if request.view == NEIGHBOURS:
            steps = partial(neighbours, unit, request.k)
            return self._cache.get("neighbours", request.k, lambda: PairSearch(steps))
        steps = partial(closest_pairs, unit, request.least_cosine, request.most_pairs)
        return self._cache.get("pairs", request.least_cosine, lambda: PairSearch(steps))

    def _search(
        self,
        matrix: TermMatrix,
        unit: sp.csr_matrix,
        texts: list[str],
        request: SimilarDocumentsRequest,
        progress: Progress,
    ) -> Ranking:
        notes = []
        queries, documents = sp.csr_matrix((0, unit.shape[1])), unit
        if not matrix.reads_text:
            notes.append(
                "Search needs term columns that follow from the corpus's text, and these do not."
            )
        elif texts and request.scoring == "bm25":
            counts = Counts(matrix.counts, strings([]))
            documents = self._cache.get("bm25", None, lambda: _bm25(counts))
            queries = matrix.counts_of(texts).astype(float)
        elif texts:
            queries = normalize(matrix.weights_of(texts))
        if n_unknown := int((queries.getnnz(axis=1) == 0).sum()):
            notes.append(f"Queries with no term that has a weight in this corpus: {n_unknown:,}.")
        names = np.array([" ".join(text[:200].split()) for text in texts], object)
        headings = "Query", "Document", SCORINGS[request.scoring]
        pairs = search(queries, documents, request.k, progress)
        return _ranking(pairs, headings, names, matrix, (queries, documents), notes)


def _among_documents(
    pairs: Pairs,
    matrix: TermMatrix,
    unit: sp.csr_matrix,
    request: SimilarDocumentsRequest,
    is_finished: bool,
) -> Ranking:
    notes, listed = [], counted(len(pairs), "pair")
    if not 2 <= unit.shape[0] <= MOST_PAIRED:
        extent = ""
        notes.append(f"Pairs need from 2 to {MOST_PAIRED:,} documents. Search still works.")
    elif not is_finished:
        extent = f"Still looking… {listed} so far."
        notes.append("The list is not finished. The outputs are sent when it is.")
    elif request.view == NEIGHBOURS:
        extent = f"Up to {counted(request.k, 'neighbour')} of each document."
    elif len(pairs) == request.most_pairs:
        extent = f"The {len(pairs):,} closest pairs."
        if request.least_cosine:
            notes.append(f"More pairs may be this close; the list stops at {len(pairs):,}.")
        elif pairs.scores[-1] >= NEAR_DUPLICATE:
            notes.append(
                f"There may be more near-duplicates than these {listed}. "
                f"To list them, set “Cosine of at least” to {NEAR_DUPLICATE}."
            )
    elif request.least_cosine:
        extent = f"All pairs with a cosine of at least {request.least_cosine:g}: {len(pairs):,}."
    else:
        extent = f"All pairs with a cosine above 0: {len(pairs):,}."
    headings = "Document", "Neighbour" if request.view == NEIGHBOURS else "Other document", "Cosine"
    ranking = _ranking(pairs, headings, matrix.titles, matrix, (unit, unit), notes)
    return replace(ranking, extent=extent, is_finished=is_finished)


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
        pairs,
        columns,
        table=make_table("Pairs", columns),
        names=names,
        firsts=vectors[0],
        seconds=vectors[1],
        score_name=headings[2],
        notes=notes,
    )


def _bm25(counts: Counts) -> sp.csr_matrix:
    return Weights.fit(Weighting("bm25", "bm25"), counts).apply(counts.matrix.tocsr())


def _texts_of(queries: Table | None) -> list[str]:
    if queries is None:
        return []
    if not (variables := text_variables(queries)):
        raise BagError("The Queries table has no text.")
    return read_texts(queries, variables)


def _chosen_pairs(
    chosen: tuple[Selection, Selection] | None,
    keys: tuple[DocumentKeys, DocumentKeys],
    pairs: Pairs,
) -> list[tuple[int, int]]:
    """The top of the list stands in while none of the chosen pairs is there."""
    if chosen is not None:
        rows = np.column_stack([each.rows(side) for each, side in zip(keys, chosen, strict=True)])
        found = rows[(rows != NOT_FOUND).all(axis=1)]
        if len(found) or not len(rows):
            return [(first, second) for first, second in found.tolist()]
    return list(zip(pairs.first[:1].tolist(), pairs.second[:1].tolist(), strict=True))


def _texts_and_bags(matrix: TermMatrix) -> tuple[list[str], list[BagColumns]]:
    """The text that the first bag read, and the bags that can find their terms in it."""
    corpus = matrix.corpus
    for part in matrix.parts:
        if isinstance(source := part.bag.source, TextSource):
            alike = [p for p in matrix.parts if p.bag.source.variables == source.variables]
            return source.texts(corpus), [part for part in alike if part.has_text]
    variables = text_variables(corpus)
    return read_texts(corpus, variables) if variables else [""] * len(corpus), []


def _shared_terms(
    ranking: Ranking, terms: np.ndarray, first: int, second: int
) -> tuple[Columns, dict[int, float]]:
    """Their table, and their products by column, which sum to the pair's score."""
    one, other = ranking.firsts[first], ranking.seconds[second]
    columns, i, j = np.intersect1d(one.indices, other.indices, return_indices=True)
    products = one.data[i] * other.data[j]
    order = np.argsort(-products, kind="stable")
    values = terms[columns], one.data[i], other.data[j], products
    headings = "Term", "In the first", "In the second", "Product"
    table = {heading: column[order] for heading, column in zip(headings, values, strict=True)}
    return table, dict(zip(columns.tolist(), products.tolist(), strict=True))
