"""Terms with their figures, ready to be sorted and searched."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from orangecontrib.bagofwords.core.sequences import STRING, to_numpy

TERM, TOTAL, DOCUMENTS, MEAN = "Term", "Total count", "Documents", "Mean weight"


@dataclass(frozen=True)
class TermFigures:
    terms: pa.Array
    #: A number for each term, by heading.
    figures: Mapping[str, np.ndarray]
    #: For each heading, the terms from A to Z or from the largest figure down. Made in the
    #: background with the rest, so that sorting a million terms keeps nobody waiting.
    orders: Mapping[str, np.ndarray]
    #: A text for each term, by heading.
    remarks: Mapping[str, pa.Array]
    _in_lower_case: pa.Array

    @classmethod
    def of(
        cls,
        terms: pa.Array,
        figures: Mapping[str, np.ndarray],
        remarks: Mapping[str, pa.Array] | None = None,
    ) -> TermFigures:
        a_to_z = to_numpy(pc.array_sort_indices(terms)).astype(np.int32)
        orders = {TERM: a_to_z}
        for heading, values in figures.items():
            orders[heading] = a_to_z[np.argsort(-values[a_to_z], kind="stable")]
        searched = terms
        for heading, texts in (remarks := remarks or {}).items():
            orders[heading] = a_to_z[to_numpy(pc.array_sort_indices(texts.take(a_to_z)))]
            searched = pc.binary_join_element_wise(searched, texts, pa.scalar("\n", STRING))
        return cls(terms, figures, orders, remarks, pc.utf8_lower(searched))

    def columns(self, n_terms: int | None = None) -> dict[str, np.ndarray]:
        """The first terms and their figures, by heading."""
        figures = {heading: values[:n_terms] for heading, values in self.figures.items()}
        remarks = {heading: to_numpy(texts[:n_terms]) for heading, texts in self.remarks.items()}
        return {TERM: to_numpy(self.terms[:n_terms]), **figures, **remarks}

    def matching(self, text: str) -> np.ndarray:
        """A mask of the terms that hold the text, or whose remarks do, in any case."""
        return to_numpy(pc.match_substring(self._in_lower_case, pc.utf8_lower(text).as_py()))


def column_means(matrix: sp.csr_matrix) -> np.ndarray:
    return np.ones(matrix.shape[0]) @ matrix / max(matrix.shape[0], 1)
