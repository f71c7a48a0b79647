"""Counts that were made once and are looked up by text, so that no fold counts again."""

from __future__ import annotations

from functools import cached_property

import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.bagofwords.bridge.sources import Source, TextSource
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point
from orangecontrib.bagofwords.core.terms import TermRules


class CountMemory:
    """The unpruned counts of a corpus. Any table that has some of its texts can use them."""

    def __init__(self, texts: list[str], counts: Counts) -> None:
        self._texts, self._counts = texts, counts

    @classmethod
    def of(cls, table: Table, source: Source, counts: Counts) -> CountMemory | None:
        """None unless the counts follow from the text alone."""
        if isinstance(source, TextSource) and source.preprocessing.repeatable:
            return cls(source.texts(table), counts)
        return None

    @cached_property
    def _by_row(self) -> tuple[dict[str, int], sp.csr_matrix]:
        return {text: row for row, text in enumerate(self._texts)}, self._counts.matrix.tocsr()

    def recall(self, texts: list[str]) -> Counts | None:
        """As if only these were counted, but for the order of the terms. None if one is new."""
        if texts == self._texts:  # quick, since they are the same objects
            return self._counts
        row_of, matrix = self._by_row
        stop_point()
        if not all(map(row_of.__contains__, texts)):
            return None
        counts = Counts(matrix[[row_of[text] for text in texts]].tocsc(), self._counts.terms)
        return counts.take(counts.documents.nonzero()[0])


def recall_or_count(
    table: Table,
    source: Source,
    rules: TermRules,
    memory: CountMemory | None,
    progress: Progress = no_progress,
) -> Counts:
    """The memory, if there is one, must be of this source and these rules."""
    counts = (
        memory.recall(source.texts(table)) if memory and isinstance(source, TextSource) else None
    )
    stop_point()
    return source.count(table, rules, progress) if counts is None else counts
