"""The one account of where a table's term columns came from, checked against their values.

Variables keep saying that they are a bag's columns after Randomize has shuffled their values, or
Concatenate has left gaps in them. So each bag weighs the table's text again, to compare.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable

from orangecontrib.bagofwords.bridge.columns import FIXED, TableBag
from orangecontrib.bagofwords.bridge.sources import CountSource, TextSource
from orangecontrib.bagofwords.bridge.tracing import BagColumns, plain_recipe, trace
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.core.words import WordRules
from orangecontrib.bagofwords.tables.texts import language_of, text_variables, with_text
from orangecontrib.bagofwords.tables.variables import is_term, per_domain

SELECTED = (
    "The terms were chosen with the test documents in view, as by Rank, so the scores would be too "
    "good. Use Top terms by association with the class, in the Bag of Words that goes straight to "
    "Test and Score; or give it a Vocabulary that you wrote yourself."
)


class Origin(Enum):
    ABSENT = auto()
    #: One bag's columns, untouched.
    WHOLE = auto()
    #: Some of one bag's columns.
    PART = auto()
    #: All or some of the columns that a Reference fixed. They must not be fitted again.
    FIXED = auto()
    SEVERAL = auto()
    #: Not what any bag makes of the table's text.
    CHANGED = auto()


@dataclass(frozen=True, eq=False)
class TermColumns:
    origin: Origin
    variables: list[Variable]
    values: sp.csr_matrix
    #: The bags that the variables name.
    named: list[BagColumns]
    #: Those whose columns follow from the table's text, if perhaps rescaled; with its counts.
    confirmed: dict[BagColumns, Counts]
    #: Why they cannot be fitted again, if that is so: the rest of "The term columns…".
    obstacle: str | None = None

    @classmethod
    def of(cls, table: Table, progress: Progress = no_progress) -> TermColumns:
        variables, places, named = _terms_of(table.domain)
        if not variables:
            return cls(Origin.ABSENT, [], sp.csr_matrix((len(table), 0)), [], {})
        values = _columns(sp.csr_matrix(table.X, dtype=float, copy=True), places)
        if sum(len(part.places) for part in named) < len(variables):
            named = trace(variables, table)  # Orange3-Text's bags need the table
        confirmed, obstacles = {}, []
        for part in named:
            try:
                confirmed[part] = _confirmed_counts(part, table, values, progress)
            except BagError as error:
                obstacles.append(str(error))
        if sum(len(part.places) for part in named) < len(variables):
            obstacles.append("do not all tell how they were made")
        if any(part.is_rescaled for part in named):
            obstacles.append("were rescaled after Bag of Words")
        if obstacles:
            return cls(Origin.CHANGED, variables, values, named, confirmed, obstacles[0])
        if len(named) > 1:
            obstacle = "come from several Bags of Words"
            return cls(Origin.SEVERAL, variables, values, named, confirmed, obstacle)
        if variables[0].attributes.get(FIXED):
            origin = Origin.FIXED
        else:
            origin = Origin.PART if named[0].n_removed else Origin.WHOLE
        return cls(origin, variables, values, named, confirmed)

    @property
    def only(self) -> BagColumns:
        """The one bag, where there is no obstacle."""
        (part,) = self.confirmed
        return part

    def saw_classes(self, table: Table) -> bool:
        """Whether the choice of terms may have seen the table's classes, and cannot be repeated."""
        if any(part.were_selected for part in self.named):
            return True
        if not any(part.bag.fitted.recipe.columns.uses_classes for part in self.named):
            return False
        if self.origin is not Origin.FIXED:
            return self.obstacle is not None
        # A Reference is honest if it was made of other documents.
        bag = self.only.bag
        return bool(
            bag.memory
            and isinstance(bag.source, TextSource)
            and bag.memory.recall(bag.source.texts(table))
        )

    def refit(self, recipe: Recipe, table: Table) -> tuple[TableBag, sp.csr_matrix]:
        """The one bag, fitted on the table's own rows with a recipe that counts as its own does."""
        return self.only.bag.refitted(recipe, table, self.confirmed[self.only])


@per_domain
def _terms_of(domain: Domain) -> tuple[list[Variable], np.ndarray, list[BagColumns]]:
    """Its term columns, their places among its features, and our bags among them."""
    places = np.flatnonzero([*map(is_term, domain.attributes)])
    variables = [domain.attributes[place] for place in places.tolist()]
    return variables, places, trace(variables, None)


def own_bag(
    table: Table,
    weighting: Weighting,
    progress: Progress,
    text_columns: Sequence[str] = (),
    drop_urls: bool = False,
) -> tuple[TableBag, sp.csr_matrix, Counts]:
    """For a table without term columns: of its tokens if it has any, else of its text."""
    if not text_variables(table := with_text(table, text_columns)):
        raise BagError("The data has neither text nor the columns of a Bag of Words.")
    source = TextSource.of(table)
    recipe = plain_recipe(source, weighting)
    if not source.preprocessing.makes_tokens:  # as a new Bag of Words would read it
        words = WordRules(language=language_of(table), html=True, drop_urls=drop_urls)
        recipe = replace(recipe, terms=replace(recipe.terms, words=words))
    counts = source.count(table, recipe.terms, progress)
    return *TableBag.fit(source, recipe, counts), counts


def _confirmed_counts(
    part: BagColumns, table: Table, values: sp.csr_matrix, progress: Progress
) -> Counts:
    """Raises a BagError with the obstacle unless the part's values are what its bag gives."""
    bag = part.bag
    if isinstance(bag.source, CountSource) and not bag.fitted.recipe.weighting.is_count:
        raise BagError("are already weighted, and the table of counts behind them is not here")
    try:
        counts = bag.counts(table, progress)
    except BagError as error:
        raise BagError(f"cannot be made again from the text ({str(error).rstrip('.')})") from error
    expected = _columns(bag.fitted.apply(counts).matrix, part.columns)
    found = _columns(values, part.places)
    if part.is_rescaled:  # all that can be asked is that no term is where the text lacks it
        expected, found = abs(found.sign()).multiply(expected.sign()), abs(found.sign())
    # Other programs may keep only single precision.
    if not (abs((found - expected).data) <= 1e-6 * max(expected.data.max(initial=0), 1)).all():
        raise BagError("were changed after Bag of Words, and no longer follow the text")
    return counts


def _columns(matrix: sp.csr_matrix, wanted: np.ndarray) -> sp.csr_matrix:
    return matrix if np.array_equal(wanted, np.arange(matrix.shape[1])) else matrix[:, wanted]
