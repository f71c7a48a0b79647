"""Cosine similarity between documents: each one's neighbours, a query's results, and a map."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from orangecontrib.bagofwords.core.progress import Progress, in_threads, no_progress

#: Similarities are computed for this many documents with as many others, and the best are kept.
TILE = 768
_TILES_IN_A_STEP = 16
_MOST_DENSE_TERMS, _MOST_DENSE_CELLS = 256, 30_000_000
#: OpenBLAS keeps to one thread up to 32 × 32 × 256 multiplications.
_BLAS_ROWS = 32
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


@dataclass(frozen=True)
class Step:
    """Long work yields these, so that it can be shown, stopped and taken up again between them."""

    share: float
    #: Gives what is found so far.
    found: Callable[[], Pairs]
    is_last: bool = False


def finished(steps: Iterator[Step], progress: Progress = no_progress) -> Pairs:
    for step in steps:
        progress(step.share)
    return step.found()


def in_steps(tiles: range) -> Iterator[range]:
    return (tiles[at : at + _TILES_IN_A_STEP] for at in range(0, len(tiles), _TILES_IN_A_STEP))


def share_of_pairs(start: int, end: int, n: int) -> float:
    """When rows are paired with later ones, and the tile from row `start` has reached `end`."""
    return min(1 - (1 - start / n) ** 2 + 2 * TILE * (end - start) / n**2, 1)


def cells(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.nonzero`, which is several times slower with two dimensions."""
    if mask.flags.c_contiguous:
        return np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.divmod(np.flatnonzero(mask.T), len(mask))[::-1]


def dense_products(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """`first @ second.T`, for one of our threads.

    For a large product BLAS starts threads of its own, which spin while they wait for ours, and
    double the time. So this asks it for many small ones.
    """

    def in_blocks(rows: np.ndarray) -> np.ndarray:
        if n_missing := -len(rows) % _BLAS_ROWS:
            rows = np.pad(rows, ((0, n_missing), (0, 0)))
        return rows.reshape(len(rows) // _BLAS_ROWS, _BLAS_ROWS, rows.shape[1])

    left, right = in_blocks(first), in_blocks(second).transpose(0, 2, 1).copy()
    products = np.empty((len(left), _BLAS_ROWS, len(right), _BLAS_ROWS), first.dtype)
    np.matmul(left[:, None], right, out=products.transpose(0, 2, 1, 3))
    return products.reshape(len(left) * _BLAS_ROWS, -1)[: len(first), : len(second)]


class Products:
    """Dot products with the documents, a tile at a time."""

    def __init__(self, documents: sp.csr_matrix) -> None:
        # A few common terms cause nearly all the work of a sparse product. BLAS does theirs faster.
        n_documents, n_terms = documents.shape
        uses = np.bincount(documents.indices, minlength=n_terms)
        common = np.argsort(-uses)[: min(_MOST_DENSE_TERMS, _MOST_DENSE_CELLS // n_documents)]
        self._common = common[uses[common] > n_documents / 40]
        self._rare = np.delete(np.arange(n_terms), self._common)
        #: The first row of each tile.
        self.starts = range(0, n_documents, TILE)
        self._documents = documents
        self._tiles: dict[int, tuple[np.ndarray, sp.csr_matrix]] = {}

    def with_queries(self, queries: sp.csr_matrix) -> Callable[[int], np.ndarray]:
        """What gives the tile that begins at a row: documents down, and queries across."""
        query_dense, query_sparse = self._split(queries)
        index = query_sparse.T.tocsr()

        def tile(start: int) -> np.ndarray:
            if start not in self._tiles:
                self._tiles[start] = self._split(self._documents[start : start + TILE])
            dense, sparse = self._tiles[start]
            scores = (sparse @ index).toarray()
            scores += dense_products(dense, query_dense)
            return scores

        return tile

    def with_own(self, start: int) -> Callable[[int], np.ndarray]:
        return self.with_queries(self._documents[start : start + TILE])

    def _split(self, rows: sp.csr_matrix) -> tuple[np.ndarray, sp.csr_matrix]:
        return rows[:, self._common].toarray(), rows[:, self._rare]


class _Nearest:
    """For each row, the k columns with the highest scores so far. Of equals, the first stay."""

    def __init__(self, n_rows: int, k: int) -> None:
        self._scores, self._columns = np.zeros((n_rows, k)), np.zeros((n_rows, k), int)

    def contenders(self, scores: np.ndarray, first_row: int, first_column: int) -> Pairs:
        (n_rows, n_columns), k = scores.shape, self._scores.shape[1]
        floors = self._scores[first_row : first_row + n_rows, -1]
        if not floors.all() and (n_groups := min(8 * k, n_columns)) >= k:
            # Of the maxima of any k or more groups of columns, the k-th is a floor too.
            groups = scores[:, : n_columns // n_groups * n_groups].reshape(n_rows, -1, n_groups)
            kth = np.partition(groups.max(axis=1), -k, axis=1)[:, -k]
            floors = np.maximum(floors, np.nextafter(kth, 0))
        rows, columns = cells(scores > floors[:, None])
        return Pairs(rows + first_row, columns + first_column, scores[rows, columns])

    def admit(self, new: Pairs) -> None:
        changed, k = np.flatnonzero(np.bincount(new.first)), self._scores.shape[1]
        rows = np.r_[np.repeat(changed, k), new.first]
        scores = np.r_[self._scores[changed].ravel(), new.scores]
        columns = np.r_[self._columns[changed].ravel(), new.second]
        order = np.lexsort((-scores, rows))
        best = order[np.searchsorted(rows[order], changed)[:, None] + np.arange(k)]
        self._scores[changed], self._columns[changed] = scores[best], columns[best]

    def pairs(self, n_rows: int | None = None) -> Pairs:
        """Of the first rows: by row, and in each from the highest score down."""
        rows, places = np.nonzero(self._scores[:n_rows] > 0)
        return Pairs(rows, self._columns[rows, places], self._scores[rows, places])


def search(queries: sp.csr_matrix, documents: sp.csr_matrix, k: int, progress: Progress) -> Pairs:
    n_queries = queries.shape[0]
    nearest, products = _Nearest(n_queries, k), Products(documents)
    for first in range(0, n_queries, TILE):
        tile = products.with_queries(queries[first : first + TILE])
        for start in products.starts:
            progress(
                (first + min(TILE, n_queries - first) * start / documents.shape[0]) / n_queries
            )
            nearest.admit(nearest.contenders(tile(start).T, first, start))
    return nearest.pairs()


def neighbours(unit: sp.csr_matrix, k: int) -> Iterator[Step]:
    """Of rows of length 1, each one's k nearest others. A step has the rows that are finished."""
    n = unit.shape[0]
    nearest, products = _Nearest(n, k), Products(unit)

    def compare(tile: Callable[[int], np.ndarray], own: int, other: int) -> Pairs:
        """Serves both sets of rows. Threads share the own ones, so theirs are admitted later."""
        scores = tile(other)
        if other == own:
            np.fill_diagonal(scores, 0)
        else:
            nearest.admit(nearest.contenders(scores, other, own))
        return nearest.contenders(scores.T, own, other)

    for own in products.starts:
        work = partial(compare, products.with_own(own), own)
        for others in in_steps(range(own, n, TILE)):
            nearest.admit(Pairs.join([*in_threads(work, others)]))
            n_finished = own + TILE if others[-1] == products.starts[-1] else own
            yield Step(share_of_pairs(own, others[-1], n), partial(nearest.pairs, n_finished))
    yield Step(1, nearest.pairs, is_last=True)


@dataclass(frozen=True)
class Clustering:
    #: 1 − cosine. An empty document is at distance 1 from every other.
    distances: np.ndarray
    #: SciPy's linkage matrix, for average linkage, and its order of the documents.
    tree: np.ndarray
    order: np.ndarray

    @classmethod
    def of(cls, unit: sp.csr_matrix, progress: Progress = no_progress) -> Clustering:
        products, strips = Products(unit), []
        for start in products.starts:
            progress(start / unit.shape[0])
            strips.append(np.vstack([*map(products.with_own(start), products.starts)]))
        cosines = np.hstack(strips)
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
