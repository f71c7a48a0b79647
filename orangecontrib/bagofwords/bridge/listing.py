"""The vocabulary with its figures: what the widget shows and sends as Terms."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from Orange.data import Table

from orangecontrib.bagofwords.bridge.tables import make_table
from orangecontrib.bagofwords.bridge.word_tables import SPELLING
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.sequences import strings, to_numpy
from orangecontrib.bagofwords.core.vocabulary import Listed

HEADINGS = ("Term", "Total count", "Documents", "DF weight", "Mean weight")
#: The first figures are whole numbers.
N_COUNTS = 2


@dataclass(frozen=True)
class Listing:
    """A row for each column of the bag, then one for each excluded term, without weights."""

    terms: pa.Array
    figures: np.ndarray
    n_columns: int
    #: For each heading, the rows from A to Z or from the largest figure down. Made in the
    #: background with the rest, so that sorting a million terms keeps nobody waiting.
    orders: list[np.ndarray]
    searchable: pa.Array

    @classmethod
    def of(cls, vectors: Vectors, counts: Counts, excluded: tuple[str, ...]) -> Listing:
        matrix, bag = vectors.matrix, vectors.bag
        means = np.ones(matrix.shape[0]) @ matrix / max(matrix.shape[0], 1)
        terms = bag.vocabulary.names
        figures = np.c_[vectors.totals, vectors.documents, bag.weights.term_weights, means]
        if excluded:
            left_out = Listed(strings(excluded)).project(counts)
            terms = pa.concat_arrays([terms, left_out.terms])
            no_weights = np.full((len(excluded), 2), np.nan)
            figures = np.r_[figures, np.c_[left_out.totals, left_out.documents, no_weights]]
        a_to_z = to_numpy(pc.array_sort_indices(terms)).astype(np.int32)
        by_figure = [a_to_z[np.argsort(-column[a_to_z], kind="stable")] for column in figures.T]
        return cls(terms, figures, matrix.shape[1], [a_to_z, *by_figure], pc.utf8_lower(terms))

    def table(self, spelling: str | None) -> Table:
        columns = [to_numpy(self.terms[: self.n_columns]), *self.figures[: self.n_columns].T]
        table = make_table("Terms", dict(zip(HEADINGS, columns, strict=True)), words=HEADINGS[0])
        if spelling:
            table.domain.metas[0].attributes[SPELLING] = spelling
        return table


def matching(searchable: pa.Array, text: str) -> np.ndarray:
    """A mask of the lower-case terms that hold the text, in any case."""
    return to_numpy(pc.match_substring(searchable, pc.utf8_lower(text).as_py()))
