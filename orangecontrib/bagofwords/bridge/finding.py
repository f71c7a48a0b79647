"""The one way to find out how a table's term columns were made, or to choose a way for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow.compute as pc
import scipy.sparse as sp
from Orange.data import Table, Variable
from Orange.data.util import SharedComputeValue
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Transformation
from orangecontrib.text.vectorization import BowVectorizer as Theirs
from orangecontrib.text.vectorization.base import VectorizationComputeValue

from orangecontrib.bagofwords.bridge.columns import TableBag, TermValue, check_unweighted
from orangecontrib.bagofwords.bridge.memory import CountMemory, recall_or_count
from orangecontrib.bagofwords.bridge.preprocessing import Preprocessing
from orangecontrib.bagofwords.bridge.sources import CountSource, Source, TextSource
from orangecontrib.bagofwords.bridge.texts import is_term, text_variables
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.sequences import is_in, strings, to_numpy
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.core.weights import Weighting

_THEIR_TF = {Theirs.COUNT: "count", Theirs.BINARY: "binary", Theirs.SUBLINEAR: "sublinear"}
_THEIR_DF = {Theirs.NONE: "none", Theirs.IDF: "idf", Theirs.SMOOTH: "log_idf"}
_THEIR_NORM = {Theirs.NONE: "none", Theirs.L1: "l1", Theirs.L2: "l2"}

#: A TermValue, or Orange3-Text's VectorizationComputeValue.
Origin: TypeAlias = SharedComputeValue


def origin_of(variable: Variable, through_any_step: bool = False) -> Origin | None:
    """The column of a bag, ours or Orange3-Text's, whose values this variable has."""
    value = variable.compute_value if is_term(variable) else None
    while isinstance(value, Transformation if through_any_step else (Identity, ReplaceUnknowns)):
        value = value.variable.compute_value
    return value if isinstance(value, (TermValue, VectorizationComputeValue)) else None


@dataclass(frozen=True)
class BagPlan:
    """All that it takes to fit a bag, and nothing that was learned from documents."""

    source: Source
    recipe: Recipe
    memory: CountMemory | None = None

    @classmethod
    def of(cls, bag: TableBag) -> BagPlan:
        return cls(bag.source, bag.fitted.recipe, bag.memory)

    def changed(self, **stages: Any) -> BagPlan:
        return replace(self, recipe=replace(self.recipe, **stages))

    def fit(self, table: Table, progress: Progress = no_progress) -> tuple[TableBag, sp.csr_matrix]:
        if isinstance(self.source, CountSource):
            check_unweighted(table)
        counts = recall_or_count(table, self.source, self.recipe.terms, self.memory, progress)
        vectors = Vectors.fit(self.recipe, counts)
        if cause := vectors.why_all_zero():
            raise BagError(cause)
        return TableBag(self.source, vectors.bag, self.memory), vectors.matrix


def columns_left(origins: Sequence[Origin], refitted: TableBag) -> np.ndarray | None:
    """If Rank or Select Columns has left only these of a bag's columns: the refitted bag's."""
    if not origins:
        return None
    shared = origins[0].compute_shared
    if isinstance(shared, TableBag):
        every = shared.fitted.vocabulary.names
        if len(origins) == len(every):
            return None
        is_left = np.isin(np.arange(len(every)), [origin.column for origin in origins])
    else:
        every = strings(shared.kwargs["source_dict"].token2id)
        is_left = is_in(every, [origin.name for origin in origins])
    if is_left.all():
        return None
    # A term that only the refitted bag has goes with the majority.
    chosen = is_left.mean() < 0.5
    listed = pc.is_in(refitted.fitted.vocabulary.names, every.filter(is_left == chosen))
    return np.flatnonzero(to_numpy(listed) == chosen)


def plan_of(origins: Sequence[Origin | None], table: Table) -> BagPlan | None:
    """How these columns were made, if by one bag, from text that the table has."""
    if not origins or not all(origins):
        return None
    if len({id(origin.compute_shared) for origin in origins if origin}) > 1:
        return None
    first = origins[0]
    if isinstance(first, TermValue):
        plan = BagPlan.of(first.compute_shared)
        if isinstance(plan.source, CountSource):  # whose counts are there unless they were weighted
            return plan if plan.recipe.weighting.is_count else None
        return plan if plan.source.is_in(table) else None
    if first is None or not (variables := text_variables(table)):
        return None
    theirs = first.compute_shared.vectorizer
    weighting = Weighting(
        _THEIR_TF[theirs.wlocal], _THEIR_DF[theirs.wglobal], _THEIR_NORM[theirs.norm]
    )
    steps = Preprocessing.from_steps(first.compute_shared.preprocessor.preprocessors)
    return _plan(TextSource(tuple(variables), steps), weighting)


def own_plan(table: Table, weighting: Weighting) -> BagPlan:
    """For a table without term columns: its tokens if it has any, else the words of its text."""
    if not text_variables(table):
        raise BagError("The data has neither text nor the columns of a Bag of Words.")
    return _plan(TextSource.of(table), weighting)


def _plan(source: TextSource, weighting: Weighting) -> BagPlan:
    steps = source.preprocessing
    rules = TermRules(ngram_range=steps.ngram_range, tagged=steps.tagged)
    return BagPlan(source, Recipe(rules, weighting=weighting))
