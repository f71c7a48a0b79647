"""Similar Documents' copies, in a group for each original."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Table

from orangecontrib.bagofwords.analysis.similarity import Pairs
from orangecontrib.bagofwords.core.wording import counted, percent
from orangecontrib.bagofwords.tables.documents import documents_with

KINDS = "no", "exact", "near"
_NO, _EXACT, _NEAR = range(3)


@dataclass(frozen=True, eq=False)
class CopyGroups:
    #: For each group, from the largest down: its original with the copy that is least like it.
    pairs: Pairs
    n_copies: np.ndarray
    #: For each document: its group's number from 1, or NaN; and its place among the KINDS.
    numbers: np.ndarray
    kinds: np.ndarray

    @classmethod
    def of(cls, copies: Pairs, texts: Sequence[str]) -> CopyGroups:
        copies = copies.take(np.lexsort((copies.second, copies.scores, copies.first)))
        _, starts, sizes = np.unique(copies.first, return_index=True, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        pairs, numbers = copies.take(starts[order]), np.full(len(texts), np.nan)
        numbers[pairs.first] = np.arange(len(pairs)) + 1
        numbers[copies.second] = numbers[copies.first]
        kinds, seen = np.full(len(texts), _NO), {_spelling(texts, row, row) for row in pairs.first}
        for row, original, cosine in zip(copies.second, copies.first, copies.scores, strict=True):
            # The cosine alone would not do: it is 1 for the same words in any order.
            spelling = _spelling(texts, row, original if cosine == 1 else row)
            kinds[row] = _EXACT if spelling in seen else _NEAR
            seen.add(spelling)
        return cls(pairs, sizes[order], numbers, kinds)

    def describe(self) -> str:
        n_all, n_copies = len(self.kinds), int(self.n_copies.sum())
        if not n_copies:
            return "No document repeats another."
        n_exact = np.count_nonzero(self.kinds == _EXACT)
        return (
            f"Copies: {n_copies:,} of {counted(n_all, 'document')} ({percent(n_copies / n_all)}), "
            f"in {counted(len(self.pairs), 'group')}. Exact: {n_exact:,}. "
            f"Near: {n_copies - n_exact:,}."
        )

    def with_their_groups(self, rows: np.ndarray) -> np.ndarray:
        return np.union1d(rows, np.flatnonzero(np.isin(self.numbers, self.numbers[rows])))

    def documents(self, corpus: Table) -> Table:
        added = {
            DiscreteVariable("Copy", KINDS): self.kinds.astype(float),
            ContinuousVariable("Group of copies", 0): self.numbers,
        }
        return documents_with(corpus, added)


def _spelling(texts: Sequence[str], row: int, stand_in: int) -> int:
    """Equal for texts that differ only in capitals and spaces. A table of counts has no texts."""
    return hash(tuple(texts[row].casefold().split()) or stand_in)
