"""Choosing the terms that get a column, and their order."""

from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy.special import xlogy

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import (
    BagError,
    check_between,
    check_choice,
    check_whole,
)
from orangecontrib.bagofwords.core.sequences import is_in, strings, to_numpy
from orangecontrib.bagofwords.core.vocabulary import Hashed, Listed, Vocabulary
from orangecontrib.bagofwords.core.wording import counted

#: An integer is a number of documents; anything else is a share of them. A Fraction is exact,
#: where the float 0.07 of 100 documents is a little over 7, as it is in scikit-learn.
Threshold = int | float | Fraction

#: The pruning rules in the order in which they apply, with the names that users know them by.
RULES = {
    "exclude": "Excluded",
    "min_df": "Least documents",
    "max_df": "Most documents",
    "min_count": "Least total count",
    "max_features": "Top terms",
}
ORDERS = {
    "alphabetical": "Alphabetical",
    "frequency": "Most frequent first",
    "appearance": "First appearance",
}
RANKINGS = {"count": "Total count", "class": "Association with the class"}
MOST_HASHED_COLUMNS = 1 << 24


class Selection(NamedTuple):
    vocabulary: Vocabulary
    counts: Counts
    #: For each rule in force, how many terms it removed of those that earlier rules left.
    removed: dict[str, int]


@dataclass(frozen=True)
class ColumnRules:
    exclude: tuple[str, ...] = ()
    min_df: Threshold = 1
    max_df: Threshold = 1.0
    min_count: int = 1
    max_features: int | None = None
    order: str = "alphabetical"
    #: Fixed columns. As in scikit-learn, the thresholds and the order are then ignored.
    vocabulary: tuple[str, ...] | None = None
    #: The number of columns to hash into.
    n_features: int | None = None
    #: What `max_features` keeps the top of.
    rank_by: str = "count"

    def __post_init__(self) -> None:
        for name in ("min_df", "max_df"):
            value = getattr(self, name)
            if isinstance(value, Integral):
                check_whole(name, value, 0)
            else:
                check_between(f"As a share of the documents, {name}", value, 0, 1)
        check_whole("min_count", self.min_count, 1)
        check_choice("order", self.order, ORDERS)
        check_choice("rank_by", self.rank_by, RANKINGS)
        if self.max_features is not None:
            check_whole("max_features", self.max_features, 1)
        if self.n_features is not None:
            check_whole("n_features", self.n_features, 1)
            check_between("n_features", self.n_features, 1, MOST_HASHED_COLUMNS)
            if self.vocabulary is not None or self.thresholds():
                raise BagError(
                    "Hashing keeps no list of terms, so it cannot prune them or follow one.",
                    ", ".join(["n_features", *(self.thresholds() or ["vocabulary"])]),
                )

    def thresholds(self) -> list[str]:
        """The rules about frequency that are in force."""
        in_force = {
            "min_df": self.min_df > (1 if isinstance(self.min_df, Integral) else 0),
            "max_df": isinstance(self.max_df, Integral) or self.max_df < 1,
            "min_count": self.min_count > 1,
            "max_features": self.max_features is not None,
        }
        return [rule for rule, applies in in_force.items() if applies]

    def in_force(self) -> list[str]:
        return (["exclude"] if self.exclude else []) + self.thresholds()

    @property
    def uses_classes(self) -> bool:
        return self.rank_by == "class" and self.max_features is not None and self.vocabulary is None

    def select(self, counts: Counts, classes: np.ndarray | None = None) -> Selection:
        """`classes` has a number from 0 for each document, or NaN."""
        vocabulary: Vocabulary
        if self.vocabulary is not None:
            terms = strings(self.vocabulary)
            vocabulary = Listed(terms.filter(~is_in(terms, self.exclude)))
            n_excluded = len(terms) - len(vocabulary)
        elif self.n_features is not None:
            vocabulary = Hashed(self.n_features, self.exclude)
            n_excluded = int(is_in(counts.terms, self.exclude).sum())
        else:
            return self._prune(counts, classes)
        removed = {"exclude": n_excluded} if self.exclude else {}
        return Selection(vocabulary, vocabulary.project(counts), removed)

    def _prune(self, counts: Counts, classes: np.ndarray | None) -> Selection:
        least, most = (_documents(limit, counts) for limit in (self.min_df, self.max_df))
        if least > most and counts.n_documents:
            raise BagError(
                f"{RULES['min_df']} ({describe_threshold(self.min_df)}) is above "
                f"{RULES['max_df']} ({describe_threshold(self.max_df)}) "
                f"in a corpus of {describe_threshold(counts.n_documents)}.",
                "min_df, max_df",
            )
        scores = _association(counts, classes) if self.uses_classes else counts.totals
        passes = {
            "exclude": lambda left: ~is_in(counts.terms, self.exclude)[left],
            "min_df": lambda left: counts.documents[left] >= least,
            "max_df": lambda left: counts.documents[left] <= most,
            "min_count": lambda left: counts.totals[left] >= self.min_count,
            "max_features": lambda left: _among_top(
                counts, left, scores[left], self.max_features or 0
            ),
        }
        left, removed = np.flatnonzero(counts.documents), {}
        for rule in self.in_force():
            passed = passes[rule](left)
            left, removed[rule] = left[passed], int((~passed).sum())
        if self.order != "appearance":
            left = left[_ranking(counts, left, by_frequency=self.order == "frequency")]
        kept = counts.take(left)
        return Selection(Listed(kept.terms), kept, removed)


def describe_threshold(threshold: Threshold) -> str:
    if isinstance(threshold, Integral):
        return counted(int(threshold), "document")
    return f"{float(threshold * 100):g} % of the documents"


def _documents(threshold: Threshold, counts: Counts) -> float:
    return float(threshold if isinstance(threshold, Integral) else threshold * counts.n_documents)


def _ranking(counts: Counts, columns: np.ndarray, by_frequency: bool) -> np.ndarray:
    """Positions in `columns`: in alphabetical order, or by total count and then alphabetical."""
    order = to_numpy(pc.array_sort_indices(counts.terms.take(columns))).astype(np.intp)
    if by_frequency:
        order = order[np.argsort(-counts.totals[columns[order]], kind="stable")]
    return order


def _association(counts: Counts, classes: np.ndarray | None) -> np.ndarray:
    """The mutual information between holding a term and the class, times a constant."""
    if classes is None or len(np.unique(classes[~np.isnan(classes)])) < 2:
        raise BagError(
            "To choose Top terms by the class, the documents need a categorical target "
            "with two or more values.",
            "rank_by",
        )
    present, known = counts.matrix.astype(bool).tocsr(), ~np.isnan(classes)

    def entropy(rows: np.ndarray) -> np.ndarray:
        size, holding = rows.sum(), present[rows].getnnz(axis=0)
        return -xlogy(holding, holding / size) - xlogy(size - holding, 1 - holding / size)

    within = sum(entropy(classes == label) for label in np.unique(classes[known]))
    return (entropy(known) - within).round(9)  # so that equal tables tie


def _among_top(counts: Counts, columns: np.ndarray, scores: np.ndarray, k: int) -> np.ndarray:
    if k >= len(columns):
        return np.ones(len(columns), bool)
    border = np.partition(scores, -k)[-k]
    top = scores > border
    tied = np.flatnonzero(scores == border)
    top[tied[_ranking(counts, columns[tied], by_frequency=False)[: k - top.sum()]]] = True
    return top
