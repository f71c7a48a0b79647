"""Fitting a bag's recipe again, on the training rows alone."""

from __future__ import annotations

from typing import Any

from Orange.data import Table
from Orange.preprocess import Preprocess

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.finding import BagPlan, columns_left, origin_of
from orangecontrib.bagofwords.bridge.layout import Layout


class RefitBag(Preprocess):
    """Replaces a table's term columns with ones fitted on its own rows.

    Test and Score calls it on each training fold, and converts the test fold to the result.
    """

    name = "Bag of Words"

    def __init__(self, bag: TableBag, layout: Layout, is_fixed: bool = False) -> None:
        self.bag, self.layout, self.is_fixed = bag, layout, is_fixed

    def __call__(self, data: Table) -> BagCorpus:
        if self.is_fixed:  # by a Reference, which is the same for every fold
            bag, matrix = self.bag, self.bag.matrix(data)
        else:
            bag, matrix = BagPlan.of(self.bag).fit(data)
        origins = [origin_of(v, through_any_step=True) for v in data.domain.attributes]
        own = [origin for origin in origins if origin and origin.compute_shared == self.bag]
        return self.layout.corpus(data, bag, matrix, columns=columns_left(own, bag))

    def __deepcopy__(self, _memo: Any) -> RefitBag:
        return self  # Test and Score copies its learners; this never changes, and is large

    def __repr__(self) -> str:
        return "RefitBag()"
