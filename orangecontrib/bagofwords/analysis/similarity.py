"""Cosine similarity between documents: the closest pairs, each one's neighbours, and a map."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.linalg.blas import dgemm
from scipy.spatial.distance import squareform

from orangecontrib.bagofwords.core.progress import Progress, no_progress

#: Similarities are computed for this many pairs at a time, and only the best are kept.
BLOCK_PAIRS = 2_000_000
_MOST_DENSE_TERMS, _MOST_DENSE_CELLS = 400, 20_000_000
#: The order of leaves that keeps the most similar neighbours together takes cubic time.
_MOST_OPTIMALLY_ORDERED = 300


@dataclass(frozen=True)
class Pairs:
    """Pairs of rows with a score above zero."""

    first: np.ndarray
    second: np.ndarray
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, which: np.ndarray | slice) -> Pairs:
        return Pairs(self.first[which], self.second[which], self.scores[which])

    def best(self, most: int) -> Pairs:
        return self.take(np.lexsort((self.second, self.first, -self.scores))[:most])

    @staticmethod
    def join(parts: list[Pairs]) -> Pairs:
        none = Pairs(np.empty(0, int), np.empty(0, int), np.empty(0))
        return Pairs(
            *map(np.concatenate, zip(*(vars(p).values() for p in [none, *parts]), strict=True))
        )


def _score_blocks(
    queries: sp.csr_matrix, documents: sp.csr_matrix, progress: Progress, from_own: bool = False
) -> Iterator[tuple[int, np.ndarray]]:
    """Dot products, some queries at a time, with the number of each block's first query.

    With `from_own`, the queries are the documents, and a block skips those before its first.
    """
    # A few common terms cause nearly all the work of a sparse product. BLAS does theirs faster.
    n_documents, n_terms = documents.shape
    uses = np.bincount(documents.indices, minlength=n_terms)
    common = np.argsort(-uses)[: min(_MOST_DENSE_TERMS, _MOST_DENSE_CELLS // n_documents)]
    common = common[uses[common] > n_documents / 40]
    rare = np.delete(np.arange(n_terms), common)
    dense, sparse = documents[:, common].toarray(), documents[:, rare].T.tocsr()
    start, first, n_queries = 0, 0, queries.shape[0]
    while start < n_queries:
        progress(1 - (1 - start / n_queries) ** (1 + from_own))
        if from_own:
            sparse, first = sparse[:, start - first :], start
        block = queries[start : start + max(BLOCK_PAIRS // (n_documents - first), 1)]
        scores = (block[:, rare] @ sparse).toarray()
        if len(common):  # added in place; BLAS sees these arrays transposed
            factors = dense[first:].T, block[:, common].toarray().T
            scores = dgemm(1, *factors, 1, scores.T, trans_a=True, overwrite_c=True).T
        yield start, scores
        start += len(scores)


class _Nearest:
    """For each row, the k columns with the highest scores so far."""

    def __init__(self, n_rows: int, k: int) -> None:
        self._scores, self._columns = np.zeros((n_rows, k)), np.zeros((n_rows, k), int)

    def offer(self, scores: np.ndarray, first_row: int, first_column: int) -> None:
        (n_rows, n_columns), k = scores.shape, self._scores.shape[1]
        floors = self._scores[first_row : first_row + n_rows].min(axis=1)
        if not floors.all() or n_columns > 4 * n_rows:  # else few scores pass as it is
            # Of the maxima of any k or more groups of columns, the k-th is a floor too.
            n_groups = min(8 * k, n_columns)
            groups = scores[:, : n_columns // n_groups * n_groups].reshape(n_rows, -1, n_groups)
            if n_groups >= k:
                kth = np.partition(groups.max(axis=1), -k, axis=1)[:, -k]
                floors = np.maximum(floors, np.nextafter(kth, 0))
        passing = scores > floors[:, None]
        if passing.flags.c_contiguous:
            rows, columns = np.divmod(np.flatnonzero(passing), n_columns)
        else:
            columns, rows = np.divmod(np.flatnonzero(passing.T), n_rows)
        changed = np.unique(rows) + first_row
        all_rows = np.r_[np.repeat(changed, k), rows + first_row]
        all_scores = np.r_[self._scores[changed].ravel(), scores[rows, columns]]
        all_columns = np.r_[self._columns[changed].ravel(), columns + first_column]
        order = np.lexsort((-all_scores, all_rows))
        best = order[np.searchsorted(all_rows[order], changed)[:, None] + np.arange(k)]
        self._scores[changed], self._columns[changed] = all_scores[best], all_columns[best]

    def pairs(self) -> Pairs:
        """By row, and in each from the highest score down."""
        rows, places = np.nonzero(self._scores > 0)
        found = Pairs(rows, self._columns[rows, places], self._scores[rows, places])
        return found.take(np.lexsort((found.second, -found.scores, found.first)))


def search(queries: sp.csr_matrix, documents: sp.csr_matrix, k: int, progress: Progress) -> Pairs:
    nearest = _Nearest(queries.shape[0], k)
    for start, scores in _score_blocks(queries, documents, progress):
        nearest.offer(scores, start, 0)
    return nearest.pairs()


def neighbours_and_pairs(
    unit: sp.csr_matrix, k: int, n_pairs: int, progress: Progress = no_progress
) -> tuple[Pairs, Pairs]:
    """Of rows of length 1: each one's k nearest others, and the n closest pairs of all."""
    nearest, pairs = _Nearest(unit.shape[0], k), Pairs.join([])
    for start, scores in _score_blocks(unit, unit, progress, from_own=True):
        scores[np.tril_indices(len(scores))] = 0  # each pair once, and none with itself
        nearest.offer(scores, start, start)
        nearest.offer(scores.T, start, start)
        floor = pairs.scores[-1] if len(pairs) == n_pairs else 0
        if np.count_nonzero(scores > floor) > n_pairs:
            floor = np.nextafter(np.partition(scores.ravel(), -n_pairs)[-n_pairs], 0)
        rows, columns = np.divmod(np.flatnonzero(scores > floor), scores.shape[1])
        found = Pairs(rows + start, columns + start, scores[rows, columns])
        pairs = Pairs.join([pairs, found]).best(n_pairs)
    return nearest.pairs(), pairs


@dataclass(frozen=True)
class Clustering:
    #: 1 − cosine. An empty document is at distance 1 from every other.
    distances: np.ndarray
    #: SciPy's linkage matrix, for average linkage, and its order of the documents.
    tree: np.ndarray
    order: np.ndarray

    @classmethod
    def of(cls, unit: sp.csr_matrix, progress: Progress = no_progress) -> Clustering:
        cosines = np.vstack([scores for _, scores in _score_blocks(unit, unit, progress)])
        condensed = np.clip(1 - squareform(cosines, checks=False), 0, 2)
        tree = linkage(
            condensed, "average", optimal_ordering=len(cosines) <= _MOST_OPTIMALLY_ORDERED
        )
        return cls(squareform(condensed), tree, leaves_list(tree))

    def branches(self) -> tuple[np.ndarray, np.ndarray]:
        """The dendrogram as heights and places along the order: four points for each fork."""
        n = len(self.order)
        places, heights = np.empty(2 * n - 1), np.r_[np.zeros(n), self.tree[:, 2]]
        places[self.order] = np.arange(n)
        children = self.tree[:, :2].astype(int)
        for fork, pair in enumerate(children, n):
            places[fork] = places[pair].mean()
        left, right = children.T
        corners = np.c_[heights[left], heights[n:], heights[n:], heights[right]]
        return corners, places[np.c_[left, left, right, right]]
