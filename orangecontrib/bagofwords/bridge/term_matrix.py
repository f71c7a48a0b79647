"""The one way in which an analysis gets a bag of words from a corpus."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from orangecontrib.bagofwords.bridge.conversion import rows_of
from orangecontrib.bagofwords.bridge.description import counted
from orangecontrib.bagofwords.bridge.finding import origin_of, own_plan, plan_of
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.reading import Reading, reading_of
from orangecontrib.bagofwords.bridge.texts import is_term, read_titles
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, stop_point
from orangecontrib.bagofwords.core.weights import Weighting

#: For a corpus that comes without term columns.
USUAL = Weighting("sublinear", "smooth_idf", "l2")


@dataclass(frozen=True, eq=False)
class TermMatrix:
    corpus: Table
    variables: list[Variable]
    weights: sp.csr_matrix
    #: Where the weights are from, in the user's words.
    origin: str

    @classmethod
    def of(cls, corpus: Table, progress: Progress, weighting: Weighting = USUAL) -> TermMatrix:
        """Its term columns as they are, or else a bag with this weighting."""
        if not len(corpus):
            raise BagError("The corpus has no documents.")
        table, variables = corpus, list(filter(is_term, corpus.domain.attributes))
        if variables:
            plan = plan_of(list(map(origin_of, variables)), corpus)
            origin = "the corpus's term columns" + (
                f" ({plan.recipe.weighting.label()})" if plan else ""
            )
        else:
            table = Layout().corpus(corpus, *own_plan(corpus, weighting).fit(corpus, progress))
            variables = list(filter(is_term, table.domain.attributes))
            origin = f"a bag of words made here ({weighting.label()})"
        stop_point()
        weights = rows_of(variables, table)
        if not np.isfinite(weights.data).all():
            raise BagError("Some term columns have missing values. Use a new Bag of Words.")
        weights.eliminate_zeros()
        return cls(corpus, variables, weights, origin)

    @cached_property
    def terms(self) -> np.ndarray:
        return np.array([variable.name for variable in self.variables], object)

    @cached_property
    def titles(self) -> np.ndarray:
        return read_titles(self.corpus).astype(object)

    @cached_property
    def reading(self) -> Reading | None:
        """None unless texts can be turned into these columns."""
        reading = reading_of(self.variables, self.corpus)
        return reading if reading and reading.source.preprocessing.repeatable else None

    @cached_property
    def counts(self) -> sp.csc_matrix | None:
        """From the text, or the columns themselves if they are whole numbers."""
        if self.reading and self.reading.source.is_in(self.corpus):
            return self.reading.counts(self.corpus, len(self.variables))
        values = self.weights.data
        return self.weights.tocsc() if ((values > 0) & (values % 1 == 0)).all() else None

    @cached_property
    def is_empty(self) -> np.ndarray:
        return np.diff(self.weights.indptr) == 0

    def describe(self) -> str:
        n_documents, n_terms = self.weights.shape
        return (
            f"{counted(n_documents, 'document')} and {counted(n_terms, 'term')}, from {self.origin}"
        )

    def warnings(self) -> Iterator[str]:
        if n_empty := int(self.is_empty.sum()):
            yield f"No term has a weight in {counted(n_empty, 'document')}."
