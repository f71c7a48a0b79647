"""The one way in which an analysis gets a bag of words from a corpus."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.fast.conversion import rows_of
from orangecontrib.bagofwords.bridge.origins import Origin, TermColumns, own_bag
from orangecontrib.bagofwords.bridge.topics import TERM_ATTRIBUTES
from orangecontrib.bagofwords.bridge.tracing import BagColumns
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.sequences import to_numpy
from orangecontrib.bagofwords.core.weights import TF_IDF
from orangecontrib.bagofwords.core.wording import counted, quoted
from orangecontrib.bagofwords.tables.texts import read_labels, text_variables


@dataclass(frozen=True, eq=False)
class TermMatrix:
    corpus: Table
    weights: sp.csr_matrix
    terms: np.ndarray
    #: How often each term is in each text; None if that cannot be told.
    counts: sp.csc_matrix | None
    #: The bags that turn a text into these columns; none unless they make all of them.
    parts: list[BagColumns]
    #: The corpus's own columns; None if the bag was made here.
    given: list[Variable] | None
    #: Where the weights are from, in the user's words.
    origin: str
    note: str | None = None

    @classmethod
    def of(
        cls,
        corpus: Table,
        progress: Progress,
        text_columns: Sequence[str] = (),
        drop_urls: bool = False,
    ) -> TermMatrix:
        """Its term columns as they are, or else a bag that is made here, of the chosen text.

        An address tells two documents apart, but not what they are about: without `drop_urls`,
        "http", "t" and "co" are among the top terms of any tweets.
        """
        if not len(corpus):
            raise BagError("The corpus has no documents.")
        found = TermColumns.of(corpus, progress)
        if found.origin is Origin.ABSENT:
            return cls._made_here(corpus, progress, text_columns, drop_urls)
        has_gaps = not np.isfinite(found.values.data).all()
        is_partly_traced = 0 < sum(len(part.places) for part in found.named) < len(found.variables)
        if (has_gaps or is_partly_traced) and text_variables(corpus):
            note = "The term columns are pieced together from several bags, so they are not used."
            return replace(cls._made_here(corpus, progress, (), drop_urls), note=note)
        if has_gaps:
            raise BagError("Some term columns have missing values. Use a new Bag of Words.")
        found.values.eliminate_zeros()
        return cls._given(corpus, found)

    @classmethod
    def _made_here(
        cls, corpus: Table, progress: Progress, text_columns: Sequence[str], drop_urls: bool
    ) -> TermMatrix:
        bag, weights, counts = own_bag(corpus, TF_IDF, progress, text_columns, drop_urls)
        vocabulary = bag.fitted.vocabulary
        every = np.arange(len(vocabulary))
        return cls(
            corpus,
            weights,
            terms=to_numpy(vocabulary.names),
            counts=vocabulary.project(counts).matrix,
            parts=[BagColumns(bag, every, every, len(every))],
            given=None,
            origin=f"the words of {_names(bag)}, of which the rarer weigh more (TF-IDF)",
        )

    @classmethod
    def _given(cls, corpus: Table, found: TermColumns) -> TermMatrix:
        variables, weights, parts = found.variables, found.values, list(found.confirmed)
        names = np.array([variable.name for variable in variables], object)
        terms, origin = names.copy(), "the corpus's term columns"
        for part in found.named:  # a column's name may have had to give way to another's
            terms[part.places] = to_numpy(part.bag.fitted.vocabulary.names)[part.columns]
        if not found.obstacle:
            bag = found.only.bag
            text = f" for {_names(bag)}" if found.only.has_text else ""
            origin += f"{text} ({bag.fitted.recipe.weighting.label()})"
        if sum(len(part.places) for part in parts) == len(variables):
            each = (
                p.placed(p.bag.fitted.vocabulary.project(c).matrix)
                for p, c in found.confirmed.items()
            )
            counts = reduce(operator.add, each).tocsc()
        else:
            is_whole = ((weights.data > 0) & (weights.data % 1 == 0)).all()
            counts, parts = weights.tocsc() if is_whole else None, []
        matrix = cls(corpus, weights, terms, counts, parts, variables, origin)
        return matrix._each_term_once(names) if len(found.named) > 1 else matrix

    def _each_term_once(self, names: np.ndarray) -> TermMatrix:
        """Two bags can have counted one term alike. If they counted it otherwise, both stay."""
        assert self.given is not None
        totals = np.ones(len(self.corpus)) @ (self.weights if self.counts is None else self.counts)
        first: dict[tuple[str, float], int] = {}
        for place, key in enumerate(zip(self.terms, totals.tolist(), strict=True)):
            first.setdefault(key, place)
        kept = np.array(list(first.values()))
        uses = Counter(self.terms[kept])
        parts = []
        for part in self.parts:
            stays = np.isin(part.places, kept)
            places = np.searchsorted(kept, part.places[stays])
            parts.append(
                replace(part, columns=part.columns[stays], places=places, n_features=len(kept))
            )
        return replace(
            self,
            weights=self.weights[:, kept],
            terms=np.where(
                [uses[term] > 1 for term in self.terms[kept]], names[kept], self.terms[kept]
            ),
            counts=None if self.counts is None else self.counts[:, kept],
            parts=parts,
            given=[self.given[place] for place in kept],
        )

    @cached_property
    def variables(self) -> list[Variable]:
        return self.given or self.parts[0].bag.variables((), TERM_ATTRIBUTES, sparse=True)

    @cached_property
    def titles(self) -> np.ndarray:
        names = [v.name for part in self.parts[:1] for v in part.bag.source.variables]
        return read_labels(self.corpus, names)

    @cached_property
    def is_empty(self) -> np.ndarray:
        return np.diff(self.weights.indptr) == 0

    @property
    def reads_text(self) -> bool:
        return bool(self.parts) and all(part.has_text for part in self.parts)

    def counts_of(self, texts: list[str]) -> sp.csr_matrix:
        return reduce(operator.add, (p.counts(p.corpus_of(texts)) for p in self.parts)).tocsr()

    def weights_of(self, texts: list[str]) -> sp.csr_matrix:
        if any(part.is_rescaled for part in self.parts):
            return rows_of(self.variables, self.parts[0].corpus_of(texts))
        return reduce(
            operator.add, (p.placed(p.bag.matrix(p.corpus_of(texts))) for p in self.parts)
        )

    def describe(self) -> str:
        n_documents, n_terms = self.weights.shape
        return (
            f"{counted(n_documents, 'document')} and {counted(n_terms, 'term')}, from {self.origin}"
        )

    def warnings(self) -> Iterator[str]:
        if self.note:
            yield self.note
        if n_empty := int(self.is_empty.sum()):
            yield f"Empty, or without a term that counts: {counted(n_empty, 'document')}."


def _names(bag: TableBag) -> str:
    return quoted(variable.name for variable in bag.source.variables)
