"""Putting a bag's columns into a corpus."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from orangecontrib.bagofwords.bridge.columns import FIXED, TableBag
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.sources import CountSource, Source
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.tables.variables import is_term


@dataclass(frozen=True)
class Layout:
    hidden: bool = True
    dense: bool = False

    def corpus(
        self,
        data: Table,
        bag: TableBag,
        matrix: sp.csr_matrix,
        progress: Progress = no_progress,
        like: Table | None = None,
        columns: np.ndarray | None = None,
        is_fixed: bool = False,
    ) -> BagCorpus:
        """The data with these columns for any earlier terms. `like` is their Reference."""
        kept = other_features(data, bag.source)
        features = [data.domain.attributes[index] for index in kept]
        tables = [data] if like is None else [data, like]
        taken = {v.name for table in tables for v in _other_columns(table, bag.source)}
        labels = {"hidden": self.hidden} | ({FIXED: True} if is_fixed else {})
        terms = bag.variables(taken, labels, not self.dense, progress)
        if columns is not None:
            terms, matrix = [terms[column] for column in columns], matrix[:, columns]
        features += terms
        if kept:
            matrix = sp.hstack([sp.csr_matrix(data.X[:, kept]), matrix], "csr", dtype=float)
        return BagCorpus.with_features(data, features, matrix.toarray() if self.dense else matrix)


def other_features(table: Table, source: Source) -> list[int]:
    """The positions of the features that are neither terms nor the source's counts."""
    counted = {v.name for v in source.variables} if isinstance(source, CountSource) else ()
    features = table.domain.attributes
    return [i for i, v in enumerate(features) if not is_term(v) and v.name not in counted]


def _other_columns(table: Table, source: Source) -> list[Variable]:
    domain = table.domain
    features = [domain.attributes[index] for index in other_features(table, source)]
    return [*features, *domain.class_vars, *domain.metas]
