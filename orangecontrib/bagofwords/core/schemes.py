"""The weighting formulas. These tables drive the engine, the controls, the report and the docs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from orangecontrib.bagofwords.core.counts import Counts

Given = TypeVar("Given")


@dataclass(frozen=True)
class Scheme(Generic[Given]):
    id: str
    label: str
    formula: str
    function: Callable[[Given], Any]
    purpose: str


@dataclass(frozen=True)
class Rows:
    """The non-zero values of some documents, and how many of them each document has."""

    values: np.ndarray
    sizes: np.ndarray

    def reduce(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        """One number for each document; zero for an empty one."""
        result = np.zeros(len(self.sizes))
        filled = self.sizes > 0
        result[filled] = operation.reduceat(values, (np.cumsum(self.sizes) - self.sizes)[filled])
        return result

    def spread(self, per_document: np.ndarray) -> np.ndarray:
        return np.repeat(per_document, self.sizes)

    def total(self) -> np.ndarray:
        return self.reduce(np.add, self.values)

    def euclidean(self) -> np.ndarray:
        return np.sqrt(self.reduce(np.add, np.square(self.values)))


@dataclass(frozen=True)
class InDocument:
    """What a term frequency is made from, with one entry for each non-zero count."""

    rows: Rows
    mean_length: float
    k1: float
    b: float

    @property
    def f(self) -> np.ndarray:
        return self.rows.values

    @property
    def length(self) -> np.ndarray:
        return self.rows.spread(self.rows.total())

    @property
    def largest(self) -> np.ndarray:
        return self.rows.spread(self.rows.reduce(np.maximum, self.f))

    @property
    def mean(self) -> np.ndarray:
        return self.length / self.rows.spread(self.rows.sizes)


@dataclass(frozen=True)
class InCorpus:
    """What a document frequency weight is made from, with one entry for each term."""

    counts: Counts

    @property
    def n(self) -> int:
        return self.counts.n_documents

    @property
    def d(self) -> np.ndarray:
        return self.counts.documents

    @property
    def sum_p_ln_p(self) -> np.ndarray:
        f, total = self.counts.matrix.data, self.counts.totals
        columns = Rows(f, self.d)
        return columns.reduce(np.add, f * np.log(f / columns.spread(total))) / total


def _table(*schemes: Scheme[Given]) -> dict[str, Scheme[Given]]:
    return {scheme.id: scheme for scheme in schemes}


# fmt: off
TERM_FREQUENCY: dict[str, Scheme[InDocument]] = _table(
    Scheme("count", "Count", "f",
           lambda t: t.f,
           "How often the term occurs in the document."),
    Scheme("binary", "Binary", "1",
           lambda t: 1,
           "Only whether the term occurs."),
    Scheme("sublinear", "Sublinear", "1 + ln f",
           lambda t: 1 + np.log(t.f),
           "Each repetition adds less than the one before."),
    Scheme("relative", "Relative", "f / L",
           lambda t: t.f / t.length,
           "The term's share of the document."),
    Scheme("log", "Logarithmic", "ln(1 + f)",
           lambda t: np.log1p(t.f),
           "Dampens repetitions; the usual partner of Entropy."),
    Scheme("sqrt", "Square root", "√f",
           lambda t: np.sqrt(t.f),
           "Dampens repetitions less than a logarithm."),
    Scheme("augmented", "Augmented", "0.5 + 0.5 f / largest f",
           lambda t: 0.5 + 0.5 * t.f / t.largest,
           "Compares with the document's most frequent term."),
    Scheme("log_average", "Log average", "(1 + ln f) / (1 + ln mean f)",
           lambda t: (1 + np.log(t.f)) / (1 + np.log(t.mean)),
           "Compares with the document's average term."),
    Scheme("bm25", "BM25", "f (k1 + 1) / (f + k1 (1 − b + b L / mean L))",
           lambda t: t.f * (t.k1 + 1) / (t.f + t.k1 * (1 - t.b + t.b * t.length / t.mean_length)),
           "Levels off, and allows for document length, as search engines do."),
)

DOCUMENT_FREQUENCY: dict[str, Scheme[InCorpus]] = _table(
    Scheme("none", "(None)", "1",
           lambda t: np.ones(len(t.d)),
           "All terms weigh the same."),
    Scheme("idf", "IDF", "ln(N / d)",
           lambda t: np.log(t.n / t.d),
           "The textbook's and Orange3-Text's IDF. A term in every document weighs nothing."),
    Scheme("smooth_idf", "Smooth IDF", "ln((N + 1) / (d + 1)) + 1",
           lambda t: np.log((t.n + 1) / (t.d + 1)) + 1,
           "The default of scikit-learn. Every term keeps some weight."),
    Scheme("idf_plus_one", "IDF + 1", "ln(N / d) + 1",
           lambda t: np.log(t.n / t.d) + 1,
           "The IDF of scikit-learn without smoothing."),
    Scheme("log_idf", "Log IDF", "ln(1 + N / d)",
           lambda t: np.log1p(t.n / t.d),
           "What Orange3-Text calls Smooth IDF."),
    Scheme("probabilistic", "Probabilistic", "max(0, ln((N − d) / d))",
           lambda t: np.maximum(0, np.log((t.n - t.d) / t.d)),
           "A term in half of the documents or more weighs nothing."),
    Scheme("bm25", "BM25 IDF", "ln((N + 1) / (d + 0.5))",
           lambda t: np.log((t.n + 1) / (t.d + 0.5)),
           "The IDF of Lucene; the partner of BM25."),
    Scheme("entropy", "Entropy", "1 + Σ p ln p / ln(N + 1)",
           lambda t: 1 + t.sum_p_ln_p / np.log(t.n + 1),
           "As in gensim. A term that is spread evenly weighs little."),
)

#: Each function gives the lengths by which the rows are divided.
NORM: dict[str, Scheme[Rows]] = _table(
    Scheme("none", "(None)", "1",
           lambda rows: np.ones(len(rows.sizes)),
           "Long documents keep larger values."),
    Scheme("l1", "L1 (Sum of elements)", "Σ w",
           Rows.total,
           "Each document's values sum to 1."),
    Scheme("l2", "L2 (Euclidean)", "√(Σ w²)",
           Rows.euclidean,
           "Each document has length 1, so that dot products are cosines."),
    Scheme("pivoted", "Pivoted", "(1 − slope) pivot + slope √(Σ w²)",
           Rows.euclidean,
           "As L2, but long documents keep part of their advantage."),
)
# fmt: on

#: What the letters in the formulas stand for.
SYMBOLS = {
    "f": "the term's count in the document",
    "L": "the sum of the document's counts",
    "N": "the number of documents",
    "d": "the documents that hold the term",
    "p": "f / the term's total count",
    "w": "the document's weights before that",
    "pivot": "the mean of √(Σ w²)",
}
