"""The columns of a bag: which column, if any, a term belongs to."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from sklearn.feature_extraction import FeatureHasher

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.sequences import is_in, offsets_of, strings, to_numpy

NO_COLUMN = -1
#: Terms are few if a vocabulary has this many times as many.
_FEW_TERMS = 8


class Vocabulary(ABC):
    names: pa.Array

    def __len__(self) -> int:
        return len(self.names)

    @property
    def keys(self) -> pa.Array:
        """What stands for each column in any bag with the same rules."""
        return self.names

    @abstractmethod
    def columns(self, terms: pa.Array) -> np.ndarray:
        """The column of each term, or NO_COLUMN."""

    def project(self, counts: Counts) -> Counts:
        """The counts in these columns."""
        return Counts(gathered(counts, self.columns(counts.terms), len(self)), self.names)


def gathered(counts: Counts, columns: np.ndarray, n_columns: int) -> sp.csc_matrix:
    """Each term's counts, added to the column that is given for it."""
    known = columns != NO_COLUMN
    sources = np.full(n_columns, NO_COLUMN)
    sources[columns[known]] = np.flatnonzero(known)
    is_filled = sources != NO_COLUMN
    if is_filled.sum() == known.sum():  # nothing to add up, and copying takes a quarter of the time
        taken, sizes = counts.matrix[:, sources[is_filled]], np.zeros(n_columns, int)
        sizes[is_filled] = np.diff(taken.indptr)
        shape = counts.n_documents, n_columns
        return sp.csc_matrix((taken.data, taken.indices, offsets_of(sizes)), shape)
    placement = sp.csr_matrix(
        (np.ones(known.sum(), counts.matrix.dtype), columns[known], offsets_of(known)),
        shape=(len(columns), n_columns),
    )
    return counts.matrix @ placement.tocsc()


class Listed(Vocabulary):
    """One column for each of the terms."""

    def __init__(self, terms: pa.Array) -> None:
        self.names = terms

    def columns(self, terms: pa.Array) -> np.ndarray:
        if len(terms) * _FEW_TERMS >= len(self.names):
            return to_numpy(pc.index_in(terms, self.names).fill_null(NO_COLUMN))
        # Arrow makes a hash table of the second array at each call, so that is the short one.
        present = np.flatnonzero(to_numpy(pc.is_in(self.names, terms))).astype(np.int32)
        places = pc.index_in(terms, self.names.take(present)).fill_null(NO_COLUMN)
        return np.append(present, np.int32(NO_COLUMN))[to_numpy(places)]

    # Stored as plain strings, so that a saved model does not depend on pyarrow's pickle format.
    def __getstate__(self) -> dict[str, Any]:
        return {"terms": self.names.to_pylist()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.names = strings(state["terms"])


class Hashed(Vocabulary):
    """Columns shared between terms, chosen as in scikit-learn's HashingVectorizer."""

    def __init__(self, n_columns: int, excluded: tuple[str, ...]) -> None:
        digits = pa.array(np.arange(n_columns)).cast(pa.large_string())
        digits = pc.utf8_lpad(digits, len(str(n_columns - 1)), "0")
        self.names = pc.binary_replace_slice(digits, 0, 0, "#")
        self._excluded = excluded

    def columns(self, terms: pa.Array) -> np.ndarray:
        if not len(terms):
            return np.empty(0, np.int32)
        hasher = FeatureHasher(len(self), input_type="string", alternate_sign=False)
        columns = hasher.transform(zip(terms.to_pylist())).indices
        return np.where(is_in(terms, self._excluded), NO_COLUMN, columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Hashed, (len(self), self._excluded)


def is_wildcard(entry: str) -> bool:
    return "*" in entry and any(map(str.isalnum, entry))


class WithWildcards(Vocabulary):
    """Some columns are patterns such as "deliver*". A term counts in each that it matches."""

    def __init__(self, exact: Vocabulary) -> None:
        self._exact = exact

    @property
    def names(self) -> pa.Array:
        return self._exact.names

    def columns(self, terms: pa.Array) -> np.ndarray:
        """Its own column, or else the first that it matches."""
        columns = self._exact.columns(terms).copy()
        for column, rows in self._matches(terms):
            columns[rows[columns[rows] == NO_COLUMN]] = column
        return columns

    def project(self, counts: Counts) -> Counts:
        own = self._exact.columns(counts.terms)
        pairs = [(own[own != NO_COLUMN], np.flatnonzero(own != NO_COLUMN))]
        for column, rows in self._matches(counts.terms):
            others = rows[own[rows] != column]
            pairs.append((np.full(len(others), column), others))
        columns, rows = map(np.concatenate, zip(*pairs, strict=True))
        ones = np.ones(len(rows), counts.matrix.dtype)
        placement = sp.csc_matrix((ones, (rows, columns)), (len(own), len(self)))
        return Counts(counts.matrix @ placement, self.names)

    def _matches(self, terms: pa.Array) -> Iterator[tuple[int, np.ndarray]]:
        order = to_numpy(pc.array_sort_indices(terms)).astype(np.intp)
        ordered = terms.take(order).to_pylist()
        for column, entry in enumerate(self.names.to_pylist()):
            if is_wildcard(entry):
                stop_point()
                # Only the terms that start as the entry does need the pattern.
                start = entry.partition("*")[0]
                rows = order[
                    bisect_left(ordered, start) : bisect_left(ordered, f"{start}\U0010ffff")
                ]
                pattern = r"\S*".join(
                    re.sub(r"[!-/:-@[-`{-~]", r"\\\g<0>", piece) for piece in entry.split("*")
                )
                yield (
                    column,
                    rows[to_numpy(pc.match_substring_regex(terms.take(rows), f"^{pattern}$"))],
                )
