"""Fitting a bag's recipe again, on the training rows alone."""

from __future__ import annotations

from typing import Any

import numpy as np
from Orange.data import Table
from Orange.preprocess import Preprocess

from orangecontrib.bagofwords.bridge.columns import TableBag, check_unweighted
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.origins import SELECTED, Origin, TermColumns
from orangecontrib.bagofwords.bridge.sources import CountSource
from orangecontrib.bagofwords.bridge.tracing import trace
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.variables import computation_of


class RefitBag(Preprocess):
    """Replaces a table's term columns with ones fitted on its own rows.

    Test and Score calls it on each training fold, and converts the test fold to the result.
    """

    name = "Bag of Words"

    def __init__(self, bag: TableBag, layout: Layout, is_fixed: bool = False) -> None:
        self.bag, self.layout, self.is_fixed = bag, layout, is_fixed

    def __call__(self, data: Table) -> Table:
        if data.domain.class_var and np.isnan(data.Y).any():
            # On a learner's own input, this takes the place of the step that drops these rows.
            data = data[np.flatnonzero(~np.isnan(data.Y))]
        found = TermColumns.of(data)
        if found.origin is Origin.ABSENT and isinstance(data, BagCorpus) and data.domain.attributes:
            if self.bag.fitted.recipe.columns.uses_classes or _projects_a_selection(data):
                raise BagError(SELECTED)
            return data  # PCA or Select Columns has left other features in place of the terms
        if found.obstacle:
            raise BagError(
                f"The term columns {found.obstacle}, so the Preprocessor of Bag of Words cannot "
                "fit them again in each fold."
            )
        if found.saw_classes(data):
            raise BagError(SELECTED)
        own, recipe = self.bag, self.bag.fitted.recipe
        is_own = (
            bool(found.confirmed) and found.only.bag.fitted.recipe.unfitted() == recipe.unfitted()
        )
        if self.is_fixed:  # by a Reference, which is the same for every fold
            bag, matrix = own, own.matrix(data)
        elif is_own and found.only.bag.source.identity() == own.source.identity():
            bag, matrix = found.refit(recipe, data)
        else:
            if isinstance(own.source, CountSource):
                check_unweighted(data)
            bag, matrix = own.refitted(recipe, data)
        columns = found.only.left_in(bag) if is_own else None
        # After a bag, the features are those that it and the user have left.
        aside = self.layout.to_set_aside(data, bag.source) if found.origin is Origin.ABSENT else []
        return self.layout.corpus(
            data, bag, matrix, columns=columns, is_fixed=self.is_fixed, set_aside=aside
        )

    def __deepcopy__(self, _memo: Any) -> RefitBag:
        return self  # Test and Score copies its learners; this never changes, and is large

    def __repr__(self) -> str:
        return "RefitBag()"


def _projects_a_selection(data: Table) -> bool:
    """Orange's projections keep the columns that they were fitted on."""
    value, _ = computation_of(data.domain.attributes[0])
    projection = getattr(getattr(value, "compute_shared", None), "projection", None)
    inputs = getattr(getattr(projection, "pre_domain", None), "attributes", ())
    return any(part.were_selected for part in trace(inputs, data))
