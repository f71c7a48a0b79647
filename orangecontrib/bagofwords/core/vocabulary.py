"""The columns of a bag: which column, if any, a term belongs to."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from sklearn.feature_extraction import FeatureHasher

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.sequences import is_in, offsets_of, strings, to_numpy

NO_COLUMN = -1


class Vocabulary(ABC):
    names: pa.Array

    def __len__(self) -> int:
        return len(self.names)

    @abstractmethod
    def columns(self, terms: pa.Array) -> np.ndarray:
        """The column of each term, or NO_COLUMN."""

    def project(self, counts: Counts) -> Counts:
        """The counts in these columns."""
        return Counts(gathered(counts, self.columns(counts.terms), len(self)), self.names)


def gathered(counts: Counts, columns: np.ndarray, n_columns: int) -> sp.csc_matrix:
    """Each term's counts, added to the column that is given for it."""
    known = columns != NO_COLUMN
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
        return to_numpy(pc.index_in(terms, self.names).fill_null(NO_COLUMN))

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
