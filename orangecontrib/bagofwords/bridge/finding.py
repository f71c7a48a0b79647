"""The one way to find out how a table's term columns were made, or to choose a way for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from Orange.data import Table, Variable
from Orange.data.util import SharedComputeValue
from Orange.preprocess.impute import ReplaceUnknowns
from Orange.preprocess.transformation import Identity, Transformation
from orangecontrib.text.vectorization import BowVectorizer as Theirs
from orangecontrib.text.vectorization.base import VectorizationComputeValue

from orangecontrib.bagofwords.bridge.columns import TermValue
from orangecontrib.bagofwords.bridge.preprocessing import Preprocessing
from orangecontrib.bagofwords.bridge.refit import BagPlan
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.bridge.texts import is_term, text_variables
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.recipe import Recipe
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
    while isinstance(value, Transformation if through_any_step else Identity | ReplaceUnknowns):
        value = value.variable.compute_value
    return value if isinstance(value, TermValue | VectorizationComputeValue) else None


def term_names(origins: Sequence[Origin]) -> list[str]:
    """The terms of these columns of one bag, which the columns' names need not be."""
    if isinstance(first := origins[0], TermValue):
        names = first.compute_shared.fitted.vocabulary.names
        return names.take([origin.column for origin in origins]).to_pylist()
    return [origin.name for origin in origins]


def n_columns(origin: Origin) -> int:
    """How many columns the bag of this one has."""
    shared = origin.compute_shared
    if isinstance(origin, TermValue):
        return len(shared.fitted.vocabulary)
    return len(shared.kwargs["source_dict"])


def plan_of(origins: Sequence[Origin | None], table: Table) -> BagPlan | None:
    """How these columns were made, if by one bag, from text that the table has."""
    if not origins or not all(origins):
        return None
    if len({id(origin.compute_shared) for origin in origins if origin}) > 1:
        return None
    first = origins[0]
    if isinstance(first, TermValue):
        plan = BagPlan.of(first.compute_shared)
        return plan if isinstance(plan.source, TextSource) and plan.source.is_in(table) else None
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


def with_weighting(plan: BagPlan, weighting: Weighting) -> BagPlan:
    return replace(plan, recipe=replace(plan.recipe, weighting=weighting))


def _plan(source: TextSource, weighting: Weighting) -> BagPlan:
    steps = source.preprocessing
    rules = TermRules(ngram_range=steps.ngram_range, tagged=steps.tagged)
    return BagPlan(source, Recipe(rules, weighting=weighting))
