"""Turning counts into weights."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import check_between, check_choice
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.schemes import (
    DOCUMENT_FREQUENCY,
    NORM,
    SYMBOLS,
    TERM_FREQUENCY,
    InCorpus,
    InDocument,
    Rows,
)

#: Formulas run on this many values at a time, so that their temporaries fit the processor's cache.
BLOCK_VALUES = 1 << 16


@dataclass(frozen=True)
class Weighting:
    tf: str = "count"
    df: str = "none"
    norm: str = "none"
    k1: float = 1.5
    b: float = 0.75
    slope: float = 0.25

    def __post_init__(self) -> None:
        check_choice("tf", self.tf, TERM_FREQUENCY)
        check_choice("df", self.df, DOCUMENT_FREQUENCY)
        check_choice("norm", self.norm, NORM)
        check_between("k1", self.k1, 0, 1000)
        check_between("b", self.b, 0, 1)
        check_between("slope", self.slope, 0, 1)

    @property
    def is_count(self) -> bool:
        return (self.tf, self.df, self.norm) == ("count", "none", "none")

    def label(self) -> str:
        schemes = TERM_FREQUENCY[self.tf], DOCUMENT_FREQUENCY[self.df], NORM[self.norm]
        return ", ".join(scheme.label for scheme in schemes if scheme.id != "none")

    def formula(self) -> str:
        factors = [TERM_FREQUENCY[self.tf].formula, DOCUMENT_FREQUENCY[self.df].formula]
        factors = [factor for factor in factors if factor != "1"] or ["1"]
        if len(factors) > 1:
            factors = list(map(_bracketed, factors))
        text = "w = " + " × ".join(factors)
        return text if self.norm == "none" else f"{text}, then divided by {NORM[self.norm].formula}"

    def legend(self) -> str:
        """What the letters in the formula stand for."""
        meanings = SYMBOLS | {name: f"{getattr(self, name):g}" for name in ("k1", "b", "slope")}
        used = set(re.findall(r"[A-Za-z]\w*", self.formula().removeprefix("w = "), re.ASCII))
        return "; ".join(f"{name} = {text}" for name, text in meanings.items() if name in used)


#: For a corpus that comes without term columns, and for a classifier that is given plain counts.
TF_IDF = Weighting("sublinear", "smooth_idf", "l2")


@dataclass(frozen=True, eq=False)
class Weights:
    """A weighting with what it learned from the documents that it was fitted on."""

    weighting: Weighting
    term_weights: np.ndarray
    mean_length: float
    pivot: float = 1.0

    @classmethod
    def fit(cls, weighting: Weighting, counts: Counts) -> Weights:
        with np.errstate(all="ignore"):
            term_weights = DOCUMENT_FREQUENCY[weighting.df].function(InCorpus(counts))
        # A fixed vocabulary can hold terms that no document has.
        term_weights[~np.isfinite(term_weights)] = 0
        weights = cls(weighting, term_weights, _mean(counts.totals.sum(), counts.n_documents))
        if weighting.norm != "pivoted":
            return weights
        undivided = replace(weights, weighting=replace(weighting, norm="none"))
        blocks = _blocks(undivided.apply(counts.matrix.tocsr()))
        total = sum(rows.euclidean().sum() for _, rows in blocks)
        return replace(weights, pivot=_mean(total, counts.n_documents))

    def apply(self, matrix: sp.csr_matrix) -> sp.csr_matrix:
        """Turn a matrix of counts into weights, in place."""
        options = self.weighting
        matrix.data = matrix.data.astype(np.float64)
        for terms, rows in _blocks(matrix):
            given = InDocument(rows, self.mean_length, options.k1, options.b)
            rows.values[:] = TERM_FREQUENCY[options.tf].function(given)
            rows.values[:] *= self.term_weights.take(terms)
            lengths = NORM[options.norm].function(rows)
            if options.norm == "pivoted":
                lengths = (1 - options.slope) * self.pivot + options.slope * lengths
            rows.values[:] /= rows.spread(np.where(lengths > 0, lengths, 1))
        if not self.term_weights.all():
            matrix.eliminate_zeros()
        return matrix


def _blocks(matrix: sp.csr_matrix) -> Iterator[tuple[np.ndarray, Rows]]:
    """Runs of whole rows: their columns, and a view of their values."""
    cuts = np.searchsorted(matrix.indptr, np.arange(BLOCK_VALUES, matrix.nnz, BLOCK_VALUES))
    for first, last in pairwise([0, *cuts, matrix.shape[0]]):
        stop_point()
        ends = matrix.indptr[first : last + 1]
        stored = slice(ends[0], ends[-1])
        yield matrix.indices[stored], Rows(matrix.data[stored], np.diff(ends))


def _mean(total: float, n_documents: int) -> float:
    """A mean length that can be divided by, even if all documents were empty."""
    return float(total / n_documents) if total else 1.0


def _bracketed(formula: str) -> str:
    outermost = formula
    while (shorter := re.sub(r"\([^()]*\)", "", outermost)) != outermost:
        outermost = shorter
    return f"({formula})" if "+" in outermost or "/" in outermost else formula
