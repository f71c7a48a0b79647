"""Counting terms, a batch of documents at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
from joblib import Parallel, delayed, effective_n_jobs

from orangecontrib.bagofwords.core.progress import Progress, in_threads, no_progress, stop_point
from orangecontrib.bagofwords.core.sequences import SYSTEM_MEMORY, Sequences, offsets_of, strings
from orangecontrib.bagofwords.core.terms import Document, TermRules

#: A batch of single words holds at most this many characters; one of n-grams fewer.
BATCH_CHARACTERS = 3_000_000
_TOKEN_CHARACTERS = 6
#: A smaller corpus has smaller batches, so that threads share it evenly and memory stays in
#: proportion to it. But each batch pays for its distinct words again, hence a least size.
_FEWEST_BATCHES = 16
_LEAST_CHARACTERS = 500_000


@dataclass(frozen=True)
class Counts:
    """How often each document (a row) holds each term (a column)."""

    matrix: sp.csc_matrix
    terms: pa.Array

    @property
    def n_documents(self) -> int:
        return self.matrix.shape[0]

    @property
    def documents(self) -> np.ndarray:
        """For each term, the number of documents that hold it."""
        return np.diff(self.matrix.indptr)

    @cached_property
    def totals(self) -> np.ndarray:
        return self.matrix.T @ np.ones(self.n_documents, self.matrix.dtype)

    def take(self, columns: np.ndarray) -> Counts:
        return Counts(self.matrix[:, columns], self.terms.take(columns))


class BatchCounter:
    """A count that can be interrupted, and goes on where it stopped when it is run again."""

    def __init__(self, documents: Sequence[Document], rules: TermRules) -> None:
        self._rules = rules
        self._batches = deque(batches(documents, rules))
        self._n_documents = len(documents)
        self._counted: list[_CountedBatch] = []
        self._counts: Counts | None = None

    def run(self, progress: Progress = no_progress) -> Counts:
        if self._counts is None:
            with SYSTEM_MEMORY:
                self._count_the_rest(progress)
                self._counts, self._counted = _merged(self._counted), []
        return self._counts

    def _count_the_rest(self, progress: Progress) -> None:
        n_done = sum(batch.n_documents for batch in self._counted)
        count = partial(_count_batch, rules=self._rules)
        # The count stops only between rounds, so that no thread's work is lost.
        n_in_round = max(BATCH_CHARACTERS // _LEAST_CHARACTERS, 1)
        while self._batches:
            progress(n_done / self._n_documents)
            for counted in in_threads(count, list(islice(self._batches, n_in_round))):
                self._counted.append(counted)
                n_done += len(self._batches.popleft())
        progress(1)


def count_parts(
    parts: Iterable[Sequence[Document]], rules: TermRules, n_jobs: int | None
) -> Counts:
    """Of documents that come some at a time, and are let go once they are counted."""
    counted = list(_count_batches(parts, rules, n_jobs))
    counts, n_batches = _merged(counted), len(counted)
    del counted
    _release_memory(n_batches)
    return counts


def _count_batches(
    parts: Iterable[Sequence[Document]], rules: TermRules, n_jobs: int | None
) -> Iterator[_CountedBatch]:
    count, n_at_once = partial(_count_batch, rules=rules), effective_n_jobs(n_jobs)
    if n_at_once == 1:  # pyarrow and NumPy do most of the work without Python's lock
        for part in parts:
            yield from in_threads(count, list(batches(part, rules)))
        return
    tasks = (delayed(count)(batch) for part in parts for batch in batches(part, rules))
    # A few batches at a time, since the joblib of Orange's installers returns only whole lists.
    with Parallel(n_jobs) as parallel:
        while counted := parallel(islice(tasks, n_at_once)):
            yield from counted


def _count_batch(batch: list[Document], rules: TermRules) -> _CountedBatch:
    return _CountedBatch(len(batch), list(map(_Piece.of, rules.terms(batch))))


def batches(documents: Sequence[Document], rules: TermRules) -> Iterator[list[Document]]:
    """The documents in runs of limited size that are all text or all tokens."""
    most = BATCH_CHARACTERS // min(rules.ngram_range[1] + 2 * (rules.analyzer != "word"), 6)
    for is_text, group in groupby(documents, str.__instancecheck__):
        run = list(group)
        sizes = np.fromiter(map(len, run), np.int64, len(run)) + 1
        ends = np.cumsum(sizes * (1 if is_text else _TOKEN_CHARACTERS))
        numbers = ends // min(most, max(ends[-1] // _FEWEST_BATCHES + 1, _LEAST_CHARACTERS))
        cuts = [0, *(np.flatnonzero(np.diff(numbers)) + 1), len(run)]
        yield from map(run.__getitem__, map(slice, cuts, cuts[1:]))


class _Piece(NamedTuple):
    """The sparse columns of one batch and one size of n-gram, in the smallest types that fit."""

    terms: pa.Array
    sizes: np.ndarray
    rows: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, terms: Sequences) -> _Piece:
        matrix = terms.count()
        arrays = np.diff(matrix.indptr), matrix.indices, matrix.data
        return cls(terms.items, *(a.astype(np.min_scalar_type(a.max(initial=0))) for a in arrays))


class _CountedBatch(NamedTuple):
    n_documents: int
    pieces: list[_Piece]


def _merged(counted: list[_CountedBatch]) -> Counts:
    """The batches one below the other, with a column for each distinct term."""
    first_rows = offsets_of(np.array([batch.n_documents for batch in counted], int))
    # Shorter n-grams first, so that the order of the terms does not depend on the batches.
    pieces = [
        (batch.pieces[-from_end], first_row)
        for from_end in range(max((len(batch.pieces) for batch in counted), default=0), 0, -1)
        for batch, first_row in zip(counted, first_rows, strict=False)
        if from_end <= len(batch.pieces)
    ]
    if not pieces:
        return Counts(sp.csc_matrix((first_rows[-1], 0), dtype=np.intc), strings([]))
    _release_memory(len(counted))
    terms, borders, starts = _layout([piece for piece, _ in pieces])
    _release_memory(len(counted))
    counts, rows = np.empty(borders[-1], np.intc), np.empty(borders[-1], np.intc)

    def place(number: int) -> None:
        piece, first_row = pieces[number]
        places = (starts[number] - offsets_of(piece.sizes)[:-1]).repeat(piece.sizes)
        places += np.arange(len(places))
        counts[places] = piece.counts.astype(np.intc)
        rows[places] = np.add(piece.rows, first_row, dtype=np.intc, casting="unsafe")

    for _ in in_threads(place, range(len(pieces))):
        stop_point()
    matrix = sp.csc_matrix((counts, rows, borders), (first_rows[-1], len(terms)))
    matrix.sum_duplicates()  # tokens that hold spaces can spell one n-gram in two ways
    return Counts(matrix, terms)


def _release_memory(n_batches: int) -> None:
    """The allocator keeps what was freed in small blocks or by other threads, out of our reach."""
    if n_batches > 1:
        pa.default_memory_pool().release_unused()


def _layout(pieces: list[_Piece]) -> tuple[pa.Array, np.ndarray, list[np.ndarray]]:
    """The distinct terms; their columns' borders; and where each piece's columns go in these."""
    sizes = np.concatenate([piece.sizes for piece in pieces], dtype=np.intc)
    terms = pa.concat_arrays([piece.terms for piece in pieces])
    numbered = Sequences.encode(terms, np.arange(len(terms) + 1))
    by_term = numbered.count()  # a quick stable sort
    ends = offsets_of(sizes.take(by_term.indices))
    starts = np.empty(len(sizes), np.int64)
    starts[by_term.indices] = ends[:-1]
    cuts = np.cumsum([len(piece.terms) for piece in pieces[:-1]], dtype=int)
    return numbered.items, ends[by_term.indptr], np.split(starts, cuts)
