"""Which documents repeat an earlier one, exactly or nearly."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.close_pairs import closest_pairs
from orangecontrib.bagofwords.analysis.similarity import Pairs, Step
from orangecontrib.bagofwords.core.errors import BagError


def copies(unit: sp.csr_matrix, least: float, most: int) -> Iterator[Step]:
    """Of rows of length 1: each copy as the second of a pair, whose first is its original.

    That is the closest of the earlier rows that are no copies themselves, so a chain of small
    changes cannot join two unlike documents. `most` limits the close pairs of different rows.
    """
    twins = _first_equals(unit)
    distinct = np.flatnonzero((twins == np.arange(len(twins))) & (np.diff(unit.indptr) > 0))

    def found(close_pairs: Callable[[], Pairs]) -> Pairs:
        if len(close := close_pairs()) > most:
            raise BagError(
                f"More than {most:,} pairs of different documents are this close. Raise the cosine."
            )
        close = Pairs(distinct[close.first], distinct[close.second], close.scores)
        originals, cosines = _originals(close, len(twins))
        rows = np.flatnonzero(originals[twins] != np.arange(len(twins)))
        return Pairs(originals[twins[rows]], rows, cosines[twins[rows]])

    # A thousand times "none" would be half a million pairs, so equal rows are compared once.
    if len(distinct) < 2:
        yield Step(1, partial(found, lambda: Pairs.join([])), is_last=True)
        return
    for step in closest_pairs(unit[distinct], least, most + 1):
        yield Step(step.share, partial(found, step.found), step.is_last)


def _first_equals(unit: sp.csr_matrix) -> np.ndarray:
    """For each row: the first that equals it, told by two random sums. Empty ones stay apart."""
    sums = unit @ np.random.default_rng(0).random((unit.shape[1], 2))
    _, firsts, kinds = np.unique(sums[:, 0] + 1j * sums[:, 1], True, return_inverse=True)
    return np.where(np.diff(unit.indptr) > 0, firsts[kinds], np.arange(len(kinds)))


def _originals(close: Pairs, n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row: its original or itself, and their cosine."""
    originals, cosines = list(range(n_rows)), np.ones(n_rows)
    close = close.take(np.lexsort((close.first, -close.scores, close.second)))
    for place, (first, second) in enumerate(
        zip(close.first.tolist(), close.second.tolist(), strict=True)
    ):
        if originals[first] == first and originals[second] == second:
            originals[second], cosines[second] = first, close.scores[place]
    return np.array(originals), cosines
