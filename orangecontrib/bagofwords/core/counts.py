"""Counting terms, a batch of documents at a time."""

from __future__ import annotations

import os
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice

import numpy as np
import pyarrow as pa
import scipy.sparse as sp
from joblib import Parallel, delayed, effective_n_jobs

from orangecontrib.bagofwords.core.progress import Progress, no_progress, stop_point
from orangecontrib.bagofwords.core.sequences import offsets_of, strings
from orangecontrib.bagofwords.core.terms import Document, TermRules

#: A batch of single words holds this many characters, a tenth of a second's work; n-grams fewer.
BATCH_CHARACTERS = 6_000_000
_TOKEN_CHARACTERS = 6
_LEAST_HALVED = 1_000_000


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
        self._found: _Columns | Counts = _Columns()

    def run(self, progress: Progress = no_progress) -> Counts:
        if isinstance(self._found, _Columns):
            while self._batches:
                progress(self._found.n_documents / self._n_documents)
                for half in _count_in_halves(self._batches[0], self._rules):
                    self._found.add(half)
                self._batches.popleft()
            progress(1)
            self._found = self._found.merged()
        return self._found


def count_parts(
    parts: Iterable[Sequence[Document]], rules: TermRules, n_jobs: int | None
) -> Counts:
    """Of documents that come some at a time, and are let go once they are counted."""
    tasks = (
        delayed(_count_in_halves)(batch, rules) for part in parts for batch in batches(part, rules)
    )
    found = _Columns()
    # A few batches at a time, since the joblib of Orange's installers returns only whole lists.
    with Parallel(n_jobs) as parallel:
        n_at_once = effective_n_jobs(n_jobs)
        while counted := parallel(islice(tasks, n_at_once)):
            for of_each_size in chain.from_iterable(counted):
                found.add(of_each_size)
    return found.merged()


def _count_in_halves(batch: list[Document], rules: TermRules) -> list[list[Counts]]:
    """On two threads, since pyarrow and NumPy do most of the work without Python's lock."""
    ends = np.fromiter(map(len, batch), np.int64, len(batch)).cumsum()
    middle = int(np.searchsorted(ends, ends[-1] / 2))
    if ends[-1] < _LEAST_HALVED or not middle or (os.cpu_count() or 1) < 2:
        return [_count_batch(batch, rules)]
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(_count_batch, batch[middle:], rules)
        return [_count_batch(batch[:middle], rules), second.result()]


def _count_batch(batch: list[Document], rules: TermRules) -> list[Counts]:
    """For each size of n-gram. There is at least one, to tell the number of documents."""
    of_each_size = [Counts(terms.count(), terms.items) for terms in rules.terms(batch)]
    return of_each_size or [Counts(sp.csc_matrix((len(batch), 0), dtype=np.intc), strings([]))]


def batches(documents: Sequence[Document], rules: TermRules) -> Iterator[list[Document]]:
    """The documents in runs of limited size that are all text or all tokens."""
    budget = BATCH_CHARACTERS // min(rules.ngram_range[1] + 2 * (rules.analyzer != "word"), 6)
    for is_text, group in groupby(documents, str.__instancecheck__):
        run = list(group)
        sizes = np.fromiter(map(len, run), np.int64, len(run)) + 1
        numbers = np.cumsum(sizes * (1 if is_text else _TOKEN_CHARACTERS)) // budget
        cuts = [0, *(np.flatnonzero(np.diff(numbers)) + 1), len(run)]
        yield from map(run.__getitem__, map(slice, cuts, cuts[1:]))


class _Columns:
    """Sparse columns side by side, in buffers that grow in place. A term may have several."""

    def __init__(self) -> None:
        self._counts, self._rows, self._sizes = array("i"), array("i"), array("i")
        self._terms = [strings([])]
        self.n_documents = 0

    def add(self, of_each_size: list[Counts]) -> None:
        """The counts of the next documents."""
        for counts in of_each_size:
            for buffer, values in (
                (self._counts, counts.matrix.data),
                (self._rows, counts.matrix.indices + self.n_documents),
                (self._sizes, counts.documents),
            ):
                buffer.frombytes(values.astype(np.intc, copy=False).view(np.uint8).data)
            self._terms.append(counts.terms)
        self.n_documents += of_each_size[0].n_documents

    def merged(self) -> Counts:
        n_documents = self.n_documents
        encoded = pa.concat_arrays(self._terms).dictionary_encode()
        columns, terms = encoded.indices.to_numpy(), encoded.dictionary
        pa.default_memory_pool().release_unused()
        counts, rows, sizes = map(np.asarray, (self._counts, self._rows, self._sizes))
        apart = sp.csc_matrix((counts, rows, offsets_of(sizes)), (n_documents, len(columns)))
        stop_point()
        # Bring the columns of one term together, then forget the borders between them.
        grouped = apart[:, np.argsort(columns, kind="stable")]
        borders = grouped.indptr[offsets_of(np.bincount(columns))]
        matrix = sp.csc_matrix((grouped.data, grouped.indices, borders), (n_documents, len(terms)))
        matrix.sum_duplicates()  # tokens that hold spaces can spell one n-gram in two ways
        return Counts(matrix, terms)
