"""The closest pairs of documents, exactly, without working out the cosine of every pair.

Two bounds rule pairs out, both by the Cauchy-Schwarz inequality. `_Prefixes` never looks at two
documents that share no rare term. Where common terms weigh too much for that, as in plain counts,
`_Scan` bounds each cosine by short dense products.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize

from orangecontrib.bagofwords.analysis import similarity
from orangecontrib.bagofwords.analysis.similarity import (
    Pairs,
    Products,
    Step,
    cells,
    dense_products,
    in_steps,
    share_of_pairs,
)
from orangecontrib.bagofwords.core.progress import in_threads

#: Tried in turn until enough pairs are that close. The higher, the quicker.
_THRESHOLDS = 0.99, 0.9, 0.7, 0.5
#: Prefixes are quicker than a scan while they multiply fewer weights than this, for each pair.
_MOST_PRODUCTS_FOR_A_PAIR = 1 / 8
#: Checking a pair goes through its weights. This many take as long as one of those products.
_WEIGHTS_FOR_A_PRODUCT = 3
_ROWS_IN_A_PART, _PRODUCTS_IN_A_BLOCK, _WEIGHTS_IN_A_BATCH = 5000, 500_000, 500_000
#: Rough sketches are multiplied for all pairs, and fine ones for those that pass.
_SKETCH_SIZES = 80, 512
#: If more of a tile's pairs than this pass the bound, the whole tile is quicker than they are.
_MOST_PASSING = 1 / 50
#: Added to each bound, for rounding in single precision.
_SLACK = 1e-3


def closest_pairs(unit: sp.csr_matrix, least: float, most: int) -> Iterator[Step]:
    """Of rows of length 1: the pairs with a cosine of at least `least`, or the `most` closest."""
    budget, best = _MOST_PRODUCTS_FOR_A_PAIR * unit.shape[0] ** 2 / 2, _Best(least, most)
    thresholds = sorted({max(threshold, least) for threshold in _THRESHOLDS}, reverse=True)
    wants_all = least == thresholds[-1] and most > unit.shape[0]
    rarest_first, n_stages, done = _RarestFirst(unit), len(thresholds), 0.0
    for number, threshold in enumerate(thresholds):
        yield Step(done, best.pairs)
        prefixes = _Prefixes(rarest_first, threshold)
        # The first is begun even if it is dear: it is copies that make it so, and fill the list.
        is_dear = prefixes.n_products > budget
        if number and is_dear:
            break
        if wants_all and threshold > least and not is_dear:
            continue  # nothing else is likely to fill so long a list, so this pass would be wasted
        earlier, best = best, _Best(threshold, most)
        for share in prefixes.fill(best, 2 * budget):
            # A pass takes some four times as long as the one before, and a scan may follow.
            done = max(done, share / 4 ** (n_stages - number - (threshold == least)))
            yield Step(done, max(best, earlier, key=len).pairs)
        if best.is_unbeatable or (
            prefixes.is_finished and (len(best) >= most or threshold == least)
        ):
            yield Step(1, best.pairs, is_last=True)
            return
        if not prefixes.is_finished:
            break
    del rarest_first, prefixes  # the scan needs as much memory again
    earlier, best = best, _Best(best.floor if len(best) >= most else least, most)
    for share in _Scan(unit).fill(best):
        yield Step(done + share * (1 - done), max(best, earlier, key=len).pairs)
    yield Step(1, best.pairs, is_last=True)


class _Best:
    """The closest pairs so far, and the cosine that another needs to be among them."""

    def __init__(self, least: float, most: int) -> None:
        self.floor, self.most = least, most
        self._parts: list[Pairs] = []
        self._n_pairs = 0

    def __len__(self) -> int:
        return min(self._n_pairs, self.most)

    @property
    def is_unbeatable(self) -> bool:
        return self.floor == 1 and len(self) == self.most

    def add(self, parts: list[Pairs]) -> None:
        self._parts += parts
        self._n_pairs += sum(map(len, parts))
        if self._n_pairs >= 1.2 * self.most:  # sorting after each few would take too long
            found = Pairs.join(self._parts)
            self.floor = np.partition(found.scores, -self.most)[-self.most]
            above = np.flatnonzero(found.scores > self.floor)
            level = np.flatnonzero(found.scores == self.floor)[: self.most - len(above)]
            self._parts, self._n_pairs = [found.take(np.r_[above, level])], self.most

    def pairs(self) -> Pairs:
        return Pairs.join(self._parts).best(self.most)


def _reaching(floor: float, first: np.ndarray, second: np.ndarray, cosines: np.ndarray) -> Pairs:
    """Rounded, so that a copy's cosine is 1, in whichever order its products were added."""
    found = Pairs(first, second, cosines.round(12))
    return found.take((found.scores >= floor) & (found.scores > 0) & (first < second))


def _batches(unit: sp.csr_matrix, pairs: np.ndarray) -> list[np.ndarray]:
    """Of pairs, which are given as an array of first rows above one of second rows."""
    edges = _edges((unit.indptr[pairs + 1] - unit.indptr[pairs]).sum(axis=0), _WEIGHTS_IN_A_BATCH)
    return [pairs[:, start:end] for start, end in pairwise(edges)]


def _checked(unit: sp.csr_matrix, floor: float, pairs: np.ndarray) -> Pairs:
    """Those of these pairs that do reach the floor."""
    first, second = pairs
    products = unit[first].multiply(unit[second])
    return _reaching(floor, first, second, np.ravel(products.sum(axis=1)))


def _edges(sizes: np.ndarray, about: int) -> np.ndarray:
    """Where to cut, so that the sizes in each part add up to about so much."""
    parts = np.cumsum(sizes) // about
    return np.r_[np.flatnonzero(np.diff(parts, prepend=-1)), len(sizes)]


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values, kind="stable"))


class _RarestFirst:
    """The documents, with their terms from the rarest to the commonest."""

    def __init__(self, unit: sp.csr_matrix) -> None:
        ranks = _ranks(np.bincount(unit.indices, minlength=unit.shape[1])).astype(np.int32)

        def reordered(start: int) -> sp.csr_matrix:
            rows = unit[start : start + _ROWS_IN_A_PART]
            parts = rows.data, ranks[rows.indices], rows.indptr
            return sp.csr_matrix(parts, rows.shape).sorted_indices()

        starts = range(0, unit.shape[0], _ROWS_IN_A_PART)
        self.unit = sp.vstack([*in_threads(reordered, starts)], "csr")
        #: For each stored weight, the sum of the squares of all that are stored before it.
        self.squares = np.zeros(self.unit.nnz + 1)
        np.cumsum(self.unit.data**2, out=self.squares[1:])


class _Prefixes:
    """Each document's rarest terms: so many that the rest of it is shorter than the threshold.

    Up to where the earlier of two prefixes ends, their product is that of the whole documents.
    What follows adds at most the length of that one's rest. So close documents' prefixes overlap.
    """

    def __init__(self, documents: _RarestFirst, threshold: float) -> None:
        unit, squares, self._unit = documents.unit, documents.squares, documents.unit
        # Longer prefixes than are needed let far fewer pairs through.
        longest_rest = threshold - np.clip(0.6 * (1 - threshold), 0.01, 0.1)
        starts, ends = unit.indptr[:-1], unit.indptr[1:]
        cuts = np.searchsorted(squares, squares[ends] - longest_rest**2).clip(starts, ends)
        self._rests = np.sqrt(squares[ends] - squares[cuts])
        indptr = np.r_[0, np.cumsum(cuts - starts)]
        kept = np.arange(indptr[-1]) + np.repeat(starts - indptr[:-1], cuts - starts)
        self._prefixes = sp.csr_matrix((unit.data[kept], unit.indices[kept], indptr), unit.shape)
        uses = np.bincount(self._prefixes.indices)
        self._products = np.diff(np.r_[0, np.cumsum(uses[self._prefixes.indices] - 1)][indptr])
        self.n_products, self.is_finished = self._products.sum(), False

    def fill(self, best: _Best, budget: float) -> Iterator[float]:
        """Yields the share that is done, and gives up once it has spent the budget."""
        n_rows, spent = len(self._rests), 0.0
        for rows, pairs in self._candidates(best):
            spent += self._products[rows].sum()
            batches = _batches(self._unit, pairs)
            for some in in_steps(range(len(batches))):
                work = partial(_checked, self._unit, best.floor)
                best.add([*in_threads(work, batches[some.start : some.stop])])
                spent += len(some) * _WEIGHTS_IN_A_BATCH / _WEIGHTS_FOR_A_PRODUCT
                if best.is_unbeatable or spent > budget:
                    return
                yield rows.start / n_rows
            if spent > budget:
                return
            yield rows.stop / n_rows
        self.is_finished = True

    def _candidates(self, best: _Best) -> Iterator[tuple[slice, np.ndarray]]:
        """Some rows at a time, and their pairs with later rows that pass the bound."""
        edges = _edges(self._products, _PRODUCTS_IN_A_BLOCK)
        index, first_indexed = self._prefixes.T.tocsr(), 0

        def of_block(block: int) -> np.ndarray:
            shared = (self._prefixes[edges[block] : edges[block + 1]] @ index).tocoo()
            first, second = shared.row + edges[block], shared.col + first_indexed
            bounds = shared.data + np.maximum(self._rests[first], self._rests[second])
            may_reach = (first < second) & (bounds >= best.floor - _SLACK)
            return np.array([first[may_reach], second[may_reach]])

        for blocks in in_steps(range(len(edges) - 1)):
            rows = slice(edges[blocks.start], edges[blocks.stop])
            if (n_passed := rows.start - first_indexed) > index.shape[1] / 8:
                index, first_indexed = index[:, n_passed:], rows.start
            yield rows, np.hstack([*in_threads(of_block, blocks)])


def _sketches(unit: sp.csr_matrix, size: int) -> np.ndarray:
    """The length of each document in each group of terms. The heaviest terms are groups of one."""
    n_terms, n_alone = unit.shape[1], size // 4
    ranks = _ranks(-np.bincount(unit.indices, unit.data**2, n_terms))
    groups = np.where(ranks < n_alone, ranks, n_alone + ranks % (size - n_alone)).astype(np.int32)
    squares = np.square(unit.data, dtype=np.float32), groups[unit.indices], unit.indptr
    sums = sp.csr_matrix(squares, (unit.shape[0], size)).toarray()  # which adds up a group's
    return np.sqrt(sums, out=sums)


class _Scan:
    """Goes through all pairs by their sketches, whose product is at least the cosine."""

    def __init__(self, unit: sp.csr_matrix) -> None:
        # Close documents make about the same angle with the mean one. In that order, close pairs
        # gather in a few tiles, and tiles that are far apart have none.
        mean = normalize(np.ones((1, unit.shape[0])) @ unit).ravel()
        angles = np.arccos((unit @ mean).clip(-1, 1))
        self._order = np.argsort(angles, kind="stable")
        self._angles, self._unit = angles[self._order], unit[self._order]
        self._products = Products(self._unit)
        self._rough, self._fine = in_threads(partial(_sketches, self._unit), _SKETCH_SIZES)

    def fill(self, best: _Best) -> Iterator[float]:
        """Yields the share that is done."""
        n, size = len(self._rough), similarity.TILE
        for own in range(0, n, size):
            tile = cache(partial(self._products.with_own, own))
            widest = self._angles[own : own + size][-1] + np.arccos(best.floor - _SLACK)
            for others in in_steps(range(own, np.searchsorted(self._angles, widest), size)):
                found = in_threads(partial(self._pairs, tile, best, own), others)
                best.add([*map(self._in_given_order, found)])
                if best.is_unbeatable:
                    return
                yield share_of_pairs(own, others[-1], n)

    def _in_given_order(self, pairs: Pairs) -> Pairs:
        first, second = self._order[pairs.first], self._order[pairs.second]
        return Pairs(np.minimum(first, second), np.maximum(first, second), pairs.scores)

    def _pairs(
        self, tile: Callable[[], Callable[[int], np.ndarray]], best: _Best, own: int, other: int
    ) -> Pairs:
        size, floor = similarity.TILE, best.floor
        bounds = dense_products(*(self._rough[start : start + size] for start in (other, own)))
        may_reach = bounds >= np.float32(floor - _SLACK)
        if np.count_nonzero(may_reach) <= _MOST_PASSING * may_reach.size:
            second, first = cells(may_reach)
            pairs = np.array([first + own, second + other])
            bounds = np.einsum("ij,ij->i", *self._fine[pairs])
            batches = _batches(self._unit, pairs[:, bounds >= floor - _SLACK])
            return Pairs.join([_checked(self._unit, floor, batch) for batch in batches])
        cosines = tile()(other)
        if other == own:
            cosines = np.tril(cosines, -1)
        if np.count_nonzero(cosines > floor) > best.most:
            floor = np.partition(cosines.ravel(), -best.most)[-best.most].round(12)
        second, first = cells(cosines > max(floor - _SLACK, 0))
        return _reaching(floor, first + own, second + other, cosines[second, first])
