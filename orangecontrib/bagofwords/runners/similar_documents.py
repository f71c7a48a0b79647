"""What Similar Documents shows: ranked pairs, neighbours, search results and copies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from time import monotonic

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table
from Orange.misc import DistMatrix
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis.close_pairs import closest_pairs
from orangecontrib.bagofwords.analysis.copies import copies
from orangecontrib.bagofwords.analysis.similarity import Clustering, Pairs, neighbours, search
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, part_of
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.weights import Weighting, Weights
from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.copy_groups import CopyGroups
from orangecontrib.bagofwords.runners.pair_search import PairSearch
from orangecontrib.bagofwords.runners.pair_texts import PairText, shared_terms, texts_and_bags
from orangecontrib.bagofwords.tables.document_keys import NOT_FOUND, DocumentKeys, Selection
from orangecontrib.bagofwords.tables.results import Columns, make_table
from orangecontrib.bagofwords.tables.texts import read_texts, text_variables

PAIRS, NEIGHBOURS, SEARCH, COPIES = range(4)
SCORINGS = {"cosine": "Cosine", "bm25": "BM25"}
#: The map and Distances hold a number for every pair; neighbours compute one.
MOST_MAPPED, MOST_PAIRED = 3000, 200_000
#: How many pairs are listed without a least cosine, and with one.
MOST_PAIRS, MOST_CLOSE_PAIRS = 10_000, 1_000_000
NEAR_DUPLICATE = 0.9
#: To sort more titles than this at a click would freeze the window.
_MOST_SORTED_LATER = 100_000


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
    least_for_copies: float = NEAR_DUPLICATE

    @property
    def most_pairs(self) -> int:
        return MOST_CLOSE_PAIRS if self.least_cosine else MOST_PAIRS


@dataclass(frozen=True)
class Ranking:
    """A list of pairs, and the two sets of vectors whose dot products are its scores."""

    pairs: Pairs
    columns: Columns
    table: Table
    firsts: sp.csr_matrix
    seconds: sp.csr_matrix
    score_name: str
    notes: list[str]
    #: What the list has, in the user's words.
    extent: str = ""
    is_finished: bool = True
    groups: CopyGroups | None = None
    #: For the titles of a long list: its rows from A to Z.
    orders: Columns = field(default_factory=dict)


@dataclass(frozen=True)
class CosineMap:
    clustering: Clustering
    distances: DistMatrix
    #: In the clustering's order.
    cosines: np.ndarray
    #: Of two different documents. The diagonal is all ones, and would leave the other cells pale.
    highest: float

    @classmethod
    def of(cls, unit: sp.csr_matrix, corpus: Table, progress: Progress) -> CosineMap:
        clustering = Clustering.of(unit, progress)
        cosines = 1 - clustering.distances[np.ix_(clustering.order, clustering.order)]
        distances = DistMatrix(clustering.distances, corpus)
        return cls(clustering, distances, cosines, float(np.triu(cosines, 1).max()))


@dataclass(frozen=True)
class SimilarDocumentsResult:
    request: SimilarDocumentsRequest
    matrix: TermMatrix
    map: CosineMap | None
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
    #: All documents with their copies marked, if those are listed.
    copies: Table | None
    warnings: list[str]

    @property
    def clustering(self) -> Clustering | None:
        return self.map.clustering if self.map else None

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
        cosine_map = None
        if 1 < len(self.corpus) <= MOST_MAPPED:
            mapping = part_of(progress, 0.1, 0.3)
            cosine_map = cache.get("map", None, lambda: CosineMap.of(unit, self.corpus, mapping))
        rest = part_of(progress, 0.3 if cosine_map else 0.1, 1)
        keys = first_keys = cache.get("keys", None, lambda: DocumentKeys.of(self.corpus))
        queries = None
        if request.view == SEARCH:
            texts = queries = (
                [request.typed] if request.typed.strip() else _texts_of(request.queries)
            )
            first_keys = cache.get("query keys", texts, lambda: DocumentKeys.of_texts(texts))
            key = texts, request.k, request.scoring
            ranking = cache.get(
                "list", key, lambda: self._search(matrix, unit, texts, request, rest)
            )
        else:
            ranking = self._compare(
                matrix, unit, request, rest, waiting_since if may_be_early else None
            )
        chosen = _chosen_pairs(request.chosen, (first_keys, keys), ranking.pairs)
        shared, pair_texts = (
            self._pair(matrix, ranking, *chosen[0], queries) if chosen else ({}, [])
        )
        rows = np.unique([pair[1:] if request.view == SEARCH else pair for pair in chosen])
        marked = None
        if groups := ranking.groups:
            marked = cache.get("marked", groups, lambda: groups.documents(self.corpus))
            rows = groups.with_their_groups(rows.astype(int))
        either_way = chosen + [pair[::-1] for pair in chosen if request.view == PAIRS]
        codes = ranking.pairs.first * len(self.corpus) + ranking.pairs.second
        listed = np.flatnonzero(np.isin(codes, [a * len(self.corpus) + b for a, b in either_way]))
        return SimilarDocumentsResult(
            request,
            matrix,
            map=cosine_map,
            ranking=ranking,
            keys=(first_keys, keys),
            chosen=chosen,
            chosen_rows=listed,
            shared=shared,
            shared_table=make_table("Shared Terms", shared, words="Term") if chosen else None,
            texts=pair_texts,
            documents=self.corpus[rows] if chosen else None,
            copies=marked,
            warnings=[*ranking.notes, *matrix.warnings()],
        )

    def _texts(self, matrix: TermMatrix) -> tuple[list[str], list[BagColumns]]:
        return self._cache.get("texts", None, lambda: texts_and_bags(matrix))

    def _pair(
        self,
        matrix: TermMatrix,
        ranking: Ranking,
        first: int,
        second: int,
        queries: list[str] | None,
    ) -> tuple[Columns, list[PairText]]:
        """The terms that the two share, and their texts."""
        shared, products = shared_terms(
            ranking.firsts[first], ranking.seconds[second], matrix.terms
        )
        documents, parts = self._texts(matrix)
        sides = [
            ("Query", queries[first]) if queries else (matrix.titles[first], documents[first]),
            (matrix.titles[second], documents[second]),
        ]
        return shared, [PairText.of(title, text, parts, products) for title, text in sides]

    def _compare(
        self,
        matrix: TermMatrix,
        unit: sp.csr_matrix,
        request: SimilarDocumentsRequest,
        progress: Progress,
        waiting_since: float | None,
    ) -> Ranking:
        """With `waiting_since`, the list may be one that is not finished."""
        pairs, early = Pairs.join([]), None
        is_paired = 2 <= len(self.corpus) <= MOST_PAIRED
        if is_paired:
            pair_search = self._pair_search(unit, request)
            early = None if waiting_since is None else pair_search.early(progress, waiting_since)
            pairs = early or pair_search.all(progress)

        def listed() -> Ranking:
            if request.view == COPIES and is_paired:
                ranking = _copy_ranking(CopyGroups.of(pairs, self._texts(matrix)[0]), matrix, unit)
            else:
                ranking = _pair_ranking(pairs, matrix, unit, request)
            if early is None:
                return ranking
            note = "The list is not finished. The outputs are sent when it is."
            extent = f"Still looking… {len(ranking.pairs):,} so far."
            return replace(ranking, extent=extent, notes=[note], is_finished=False)

        options = request.k, request.least_cosine, request.least_for_copies
        return self._cache.get("list", (request.view, options, early is None), listed)

    def _pair_search(self, unit: sp.csr_matrix, request: SimilarDocumentsRequest) -> PairSearch:
        if request.view == NEIGHBOURS:
            steps = partial(neighbours, unit, request.k)
            return self._cache.get("neighbours", request.k, lambda: PairSearch(steps))
        if request.view == COPIES:
            steps = partial(copies, unit, request.least_for_copies, MOST_CLOSE_PAIRS)
            return self._cache.get("copies", request.least_for_copies, lambda: PairSearch(steps))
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
        pairs = search(queries, documents, request.k, progress)
        score_name = SCORINGS[request.scoring]
        columns = {
            "Query": names[pairs.first],
            "Document": matrix.titles[pairs.second],
            score_name: pairs.scores,
            "Row": pairs.second + 1,
        }
        extent = f"Up to {counted(request.k, 'result')} for each query." if texts else ""
        table = _table(columns)
        return Ranking(pairs, columns, table, queries, documents, score_name, notes, extent)


def _pair_ranking(
    pairs: Pairs, matrix: TermMatrix, unit: sp.csr_matrix, request: SimilarDocumentsRequest
) -> Ranking:
    notes = []
    if not 2 <= unit.shape[0] <= MOST_PAIRED:
        extent = ""
        notes.append(f"Pairs need from 2 to {MOST_PAIRED:,} documents. Search still works.")
    elif request.view == NEIGHBOURS:
        extent = f"Up to {counted(request.k, 'neighbour')} of each document."
    elif len(pairs) == request.most_pairs:
        extent = f"The {len(pairs):,} closest pairs."
        if request.least_cosine:
            notes.append(f"More pairs may be this close; the list stops at {len(pairs):,}.")
        elif pairs.scores[-1] >= NEAR_DUPLICATE:
            extent += " They are all copies, and there may be more: see Copies."
    elif request.least_cosine:
        extent = f"All pairs with a cosine of at least {request.least_cosine:g}: {len(pairs):,}."
    else:
        extent = f"All pairs with a cosine above 0: {len(pairs):,}."
    other = "Neighbour" if request.view == NEIGHBOURS else "Other document"
    columns = {
        "Document": matrix.titles[pairs.first],
        other: matrix.titles[pairs.second],
        "Cosine": pairs.scores,
        "Row": pairs.first + 1,
        "Other row": pairs.second + 1,
    }
    orders = {}
    if len(pairs) > _MOST_SORTED_LATER:
        ranks = np.unique(matrix.titles, return_inverse=True)[1]
        for heading, rows in zip(columns, (pairs.first, pairs.second), strict=False):
            orders[heading] = np.argsort(ranks[rows], kind="stable")
    table = _table(columns)
    return Ranking(pairs, columns, table, unit, unit, "Cosine", notes, extent, orders=orders)


def _copy_ranking(groups: CopyGroups, matrix: TermMatrix, unit: sp.csr_matrix) -> Ranking:
    pairs = groups.pairs
    columns = {
        "Original": matrix.titles[pairs.first],
        "Least alike copy": matrix.titles[pairs.second],
        "Cosine": pairs.scores,
        "Row": pairs.first + 1,
        "Copies": groups.n_copies,
    }
    table = _table(columns)
    return Ranking(
        pairs, columns, table, unit, unit, "Cosine", [], groups.describe(), groups=groups
    )


def _table(columns: Columns) -> Table:
    """Row numbers only name documents, so they are no features."""
    table = make_table("Pairs", columns)
    rows = [v for v in table.domain.attributes if v.name in ("Row", "Other row")]
    figures = [v for v in table.domain.attributes if v not in rows]
    return table.transform(Domain(figures, metas=[*table.domain.metas, *rows]))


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
