"""The matrix that Text Classifier learns from: terms, and then any other features."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import DomainContinuizer

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.conversion import convert
from orangecontrib.bagofwords.bridge.finding import (
    n_columns,
    origin_of,
    own_plan,
    plan_of,
    term_names,
    with_weighting,
)
from orangecontrib.bagofwords.bridge.texts import is_term
from orangecontrib.bagofwords.core.counts import Progress
from orangecontrib.bagofwords.core.sequences import is_in, to_numpy
from orangecontrib.bagofwords.core.weights import Weighting


@dataclass(frozen=True, eq=False)
class OtherFeatures:
    """Ordinary features: categories as 0 and 1, numbers from 0 to 1, the mean where missing."""

    originals: tuple[Variable, ...]
    variables: tuple[Variable, ...]
    lows: np.ndarray
    spans: np.ndarray
    means: np.ndarray

    @classmethod
    def fit(cls, features: list[Variable], table: Table) -> OtherFeatures:
        variables = DomainContinuizer()(Domain(features)).attributes
        values = np.ma.masked_invalid(_dense(variables, table))
        lows, highs = values.min(axis=0).filled(0), values.max(axis=0).filled(0)
        spans = np.where(highs > lows, highs - lows, np.inf)  # a constant column becomes zeros
        return cls(tuple(features), variables, lows, spans, values.mean(axis=0).filled(0))

    def matrix(self, table: Table) -> sp.csr_matrix:
        values = _dense(self.variables, table)
        values = np.where(np.isfinite(values), values, self.means)
        return sp.csr_matrix((values - self.lows) / self.spans)


@dataclass(frozen=True, eq=False)
class Features:
    #: The bag that was fitted on the training rows, and which of its columns are wanted.
    bag: TableBag | None
    columns: np.ndarray | None
    #: Without a bag: the term columns, which are read as they are.
    given: tuple[Variable, ...]
    others: OtherFeatures | None
    #: Whether the terms have the model's own weighting.
    from_counts: bool

    @classmethod
    def fit(
        cls, table: Table, suited: Weighting, progress: Progress
    ) -> tuple[Features, sp.csr_matrix]:
        terms = tuple(filter(is_term, table.domain.attributes))
        origins = list(map(origin_of, terms))
        plan = plan_of(origins, table) if terms else own_plan(table, Weighting())
        texts = {variable.name for variable in plan.source.variables} if plan else ()
        rest = [v for v in table.domain.attributes if not is_term(v) and v.name not in texts]
        others = OtherFeatures.fit(rest, table) if rest else None
        if plan is None:
            features = cls(None, None, terms, others, from_counts=False)
            return features, features.matrix(table)
        from_counts = plan.recipe.weighting.is_count
        if plan.recipe.columns.order == "appearance":  # remembered counts have lost that order
            columns = replace(plan.recipe.columns, order="alphabetical")
            plan = replace(plan, recipe=replace(plan.recipe, columns=columns))
        bag, matrix = (with_weighting(plan, suited) if from_counts else plan).fit(table, progress)
        wanted = None
        if (found := list(filter(None, origins))) and len(found) < n_columns(found[0]):
            # Rank or Select Columns has removed some.
            wanted = np.flatnonzero(is_in(bag.fitted.vocabulary.names, term_names(found)))
        features = cls(bag, wanted, (), others, from_counts)
        return features, features._completed(matrix, table)

    @property
    def names(self) -> np.ndarray:
        if self.bag is None:
            terms = np.array([variable.name for variable in self.given], object)
        else:
            terms = to_numpy(self.bag.fitted.vocabulary.names)[self._wanted]
        others = [variable.name for variable in self.others.variables] if self.others else []
        return np.concatenate([terms, np.array(others, object)])

    @property
    def n_others(self) -> int:
        return len(self.others.variables) if self.others else 0

    @property
    def _wanted(self) -> np.ndarray | slice:
        return slice(None) if self.columns is None else self.columns

    def matrix(self, table: Table) -> sp.csr_matrix:
        if self.bag is not None:
            return self._completed(self.bag.matrix(table), table)
        terms = sp.csr_matrix(convert(self.given, table))
        terms.data[np.isnan(terms.data)] = 0
        terms.eliminate_zeros()
        return self._completed(terms, table)

    def _completed(self, terms: sp.csr_matrix, table: Table) -> sp.csr_matrix:
        if self.columns is not None:
            terms = terms[:, self.columns]
        return sp.hstack([terms, self.others.matrix(table)], "csr") if self.others else terms


def _dense(variables: tuple[Variable, ...], table: Table) -> np.ndarray:
    if not variables:
        return np.empty((len(table), 0))
    values = convert(variables, table)
    return values.toarray() if sp.issparse(values) else values
