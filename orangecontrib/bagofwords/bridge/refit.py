"""Fitting a bag's recipe again, on the training rows alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import scipy.sparse as sp
from Orange.data import Table
from Orange.preprocess import Preprocess

from orangecontrib.bagofwords.bridge.columns import TableBag, check_unweighted
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.memory import CountMemory, recall_or_count
from orangecontrib.bagofwords.bridge.sources import CountSource, Source
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import Progress, no_progress
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.recipe import Recipe


@dataclass(frozen=True)
class BagPlan:
    """All that it takes to fit a bag, and nothing that was learned from documents."""

    source: Source
    recipe: Recipe
    memory: CountMemory | None = None

    @classmethod
    def of(cls, bag: TableBag) -> BagPlan:
        return cls(bag.source, bag.fitted.recipe, bag.memory)

    def fit(self, table: Table, progress: Progress = no_progress) -> tuple[TableBag, sp.csr_matrix]:
        if isinstance(self.source, CountSource):
            check_unweighted(table)
        counts = recall_or_count(table, self.source, self.recipe.terms, self.memory, progress)
        vectors = Vectors.fit(self.recipe, counts)
        if cause := vectors.why_all_zero():
            raise BagError(cause)
        return TableBag(self.source, vectors.bag, self.memory), vectors.matrix


class RefitBag(Preprocess):
    """Replaces a table's term columns with ones fitted on its own rows.

    Test and Score calls it on each training fold, and converts the test fold to the result.
    """

    name = "Bag of Words"

    def __init__(self, bag: TableBag, layout: Layout, is_fixed: bool = False) -> None:
        self.bag, self.layout, self.is_fixed = bag, layout, is_fixed

    def __call__(self, data: Table) -> BagCorpus:
        if self.is_fixed:  # by a Reference, which is the same for every fold
            return self.layout.corpus(data, self.bag, self.bag.matrix(data))
        return self.layout.corpus(data, *BagPlan.of(self.bag).fit(data))

    def __deepcopy__(self, _memo: Any) -> RefitBag:
        return self  # Test and Score copies its learners; this never changes, and is large

    def __repr__(self) -> str:
        return "RefitBag()"
