"""The vocabulary with its figures: what the widget shows and sends as Terms."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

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

    def matching(self, text: str) -> np.ndarray:
        """A mask of the terms that hold the text, in any case."""
        return to_numpy(pc.match_substring(self.searchable, pc.utf8_lower(text).as_py()))

    def table(self, spelling: str | None) -> Table:
        term = StringVariable(HEADINGS[0])
        term.attributes["type"] = "words"  # how Orange3-Text's widgets know a list of words
        if spelling:
            term.attributes[SPELLING] = spelling
        figures = [
            ContinuousVariable(name, 0 if position < N_COUNTS else None)
            for position, name in enumerate(HEADINGS[1:])
        ]
        table = Table.from_numpy(
            Domain(figures, metas=[term]),
            self.figures[: self.n_columns].copy(),
            metas=to_numpy(self.terms[: self.n_columns])[:, None].copy(),
        )
        table.name = "Terms"
        return table
