"""Putting a bag's columns into a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable

from orangecontrib.bagofwords.bridge.columns import FIXED, TableBag
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.sources import CountSource, Source
from orangecontrib.bagofwords.bridge.topics import TERM_ATTRIBUTES
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.tables.roles import is_bookkeeping
from orangecontrib.bagofwords.tables.variables import column_at, is_term


@dataclass(frozen=True)
class Layout:
    hidden: bool = True
    dense: bool = False
    #: Whether all other features become metas. Ids, dates and the text itself always do.
    terms_only: bool = False

    def corpus(
        self,
        data: Table,
        bag: TableBag,
        matrix: sp.csr_matrix,
        progress: Progress = no_progress,
        like: Table | None = None,
        columns: np.ndarray | None = None,
        is_fixed: bool = False,
        set_aside: Sequence[int] = (),
    ) -> BagCorpus:
        """The data with these columns for any earlier terms. `like` is their Reference, and
        `set_aside` are the positions of the features that become metas.
        """
        domain = data.domain
        kept = [index for index in other_features(data, bag.source) if index not in set_aside]
        features = [domain.attributes[index] for index in kept]
        tables = [data] if like is None else [data, like]
        taken = {v.name for table in tables for v in _other_columns(table, bag.source)}
        attributes = TERM_ATTRIBUTES | {"hidden": self.hidden} | ({FIXED: True} if is_fixed else {})
        terms = bag.variables(taken, attributes, not self.dense, progress)
        if columns is not None:
            terms, matrix = [terms[column] for column in columns], matrix[:, columns]
        if kept:
            matrix = sp.hstack([sp.csr_matrix(data.X[:, kept]), matrix], "csr", dtype=float)
        metas = [*domain.metas, *(domain.attributes[index] for index in set_aside)]
        corpus = BagCorpus.copy_of(
            data,
            Domain([*features, *terms], domain.class_vars, metas),
            matrix.toarray() if self.dense else matrix,
        )
        if set_aside:
            indices = [*range(-1, -len(domain.metas) - 1, -1), *set_aside]
            values = [column_at(data, index).astype(object) for index in indices]
            with corpus.unlocked_reference():
                corpus.metas = np.column_stack(values)
        return corpus

    def to_set_aside(self, data: Table, source: Source) -> list[int]:
        """The features that would swamp the terms in a distance, or give the class away."""
        texts, features = {variable.name for variable in source.variables}, data.domain.attributes
        return [
            index
            for index in other_features(data, source)
            if self.terms_only or features[index].name in texts or is_bookkeeping(data, index)
        ]


def other_features(table: Table, source: Source) -> list[int]:
    """The positions of the features that are neither terms nor the source's counts."""
    counted = {v.name for v in source.variables} if isinstance(source, CountSource) else ()
    features = table.domain.attributes
    return [i for i, v in enumerate(features) if not is_term(v) and v.name not in counted]


def _other_columns(table: Table, source: Source) -> list[Variable]:
    domain = table.domain
    features = [domain.attributes[index] for index in other_features(table, source)]
    return [*features, *domain.class_vars, *domain.metas]
