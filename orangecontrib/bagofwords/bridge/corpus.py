"""The corpus that Bag of Words sends: Orange3-Text's, with quick answers about many columns."""

from __future__ import annotations

import copy
import operator
from abc import ABCMeta
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Storage, Table, Variable
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.callers import (
    COLUMN_READERS,
    CONCATENATE,
    CORPUS_VIEWER,
    WORD_CLOUD,
    called_from,
    callers_variable,
)
from orangecontrib.bagofwords.bridge.fast import statistics
from orangecontrib.bagofwords.bridge.fast.conversion import convert, identical
from orangecontrib.bagofwords.bridge.fast.sharing import share_steps
from orangecontrib.bagofwords.bridge.fast.shortcuts import Shortcut, trial_corpus
from orangecontrib.bagofwords.bridge.fast.slicing import SLICEABLE, sliceable
from orangecontrib.bagofwords.bridge.term_lists import (
    term_lists,
    term_totals,
    terms_with_values,
    text_bag,
    topic_columns,
    topic_terms,
)
from orangecontrib.bagofwords.bridge.topics import store_terms, watch_stored_columns
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.texts import text_variables
from orangecontrib.bagofwords.tables.variables import is_term

MOST_GROUPED_CELLS = 50_000_000
_CACHES = (statistics.INDEX, SLICEABLE, "_counted_types", "_X_density", "_term_totals")


class _CorpusToConcatenate(ABCMeta):
    """Concatenate refuses its inputs unless the set of their classes has one member. To it, and
    to nothing else, a class of this kind is equal to Corpus.
    """

    def __eq__(cls, other: object) -> bool:
        return cls is other or (other is Corpus and called_from(CONCATENATE))

    def __hash__(cls) -> int:
        return hash(Corpus)


class BagCorpus(Corpus, metaclass=_CorpusToConcatenate):
    """Gives the results of a plain Corpus. Orange keeps a table's class through conversions and
    row selections, so the overrides reach every learner and widget downstream.
    """

    #: Some tokens and the number of distinct ones, which the canvas asks for on the GUI thread.
    _counted_types: tuple[np.ndarray, int] | None = None

    @classmethod
    def with_features(cls, table: Table, features: Sequence[Variable], matrix: Any) -> BagCorpus:
        """A copy of the table with other features. Corpus's own constructors would renumber
        the rows, or write on variables that they share with the table.
        """
        domain = table.domain
        return cls.copy_of(table, Domain(features, domain.class_vars, domain.metas), matrix)

    @classmethod
    def copy_of(cls, table: Table, domain: Domain, matrix: Any) -> BagCorpus:
        """With this domain and X, and all else as in the table."""
        corpus = cls()
        like = table if isinstance(table, Corpus) else Corpus.from_table(Domain([]), table)
        state = vars(like).items()
        corpus.__dict__.update({k: v for k, v in state if k not in (*_CACHES, "_unlocked")})
        with corpus.unlocked_reference():
            corpus.X = matrix
            corpus.Y, corpus.metas, corpus.W = table.Y.copy(), table.metas.copy(), table.W.copy()
        corpus.domain, corpus.ids = domain, table.ids.copy()
        corpus.attributes = copy.deepcopy(like.attributes)
        corpus.text_features = text_variables(table)
        corpus.used_preprocessor = like.used_preprocessor  # the setter copies the list
        if like is not table:
            corpus._set_unique_titles()
        return corpus

    def mark_as_bagged(self, n_types: int | None) -> None:
        """Note how many of the present tokens differ."""
        self._counted_types = None if n_types is None else (self._tokens, n_types)

    @property
    def X(self) -> Any:
        return sliceable(self, self._X) if called_from(*COLUMN_READERS) else self._X

    @X.setter
    def X(self, matrix: Any) -> None:
        Corpus.X.fset(self, matrix)

    # Conversions

    @classmethod
    def from_table(cls, domain: Domain, source: Table, *args: Any, **kwargs: Any) -> BagCorpus:
        return _from_table(domain, source, *args, **kwargs)

    @classmethod
    def from_table_rows(cls, source: Table, row_indices: Any, **kwargs: Any) -> BagCorpus:
        if not isinstance(source, Corpus):
            return super().from_table_rows(source, row_indices, **kwargs)
        # Corpus would lose the tokens, and work out new titles only to replace them with the old.
        corpus = super(Corpus, cls).from_table_rows(source, row_indices, **kwargs)
        corpus._set_unique_titles = corpus._infer_text_features = lambda: None
        corpus._setup_corpus()
        del corpus._set_unique_titles, corpus._infer_text_features
        Corpus.retain_preprocessing(source, corpus, np.arange(len(source))[row_indices])
        return corpus

    def extend_attributes(self, X: Any, feature_names: Any, *args: Any, **kwargs: Any) -> BagCorpus:
        extended = super().extend_attributes(X, feature_names, *args, **kwargs)
        corpus = self.copy_of(extended, extended.domain, extended.X)
        corpus.ids = self.ids.copy()
        # Topic Modelling adds its topics, then looks for their terms in the tokens.
        if "Topic 1" in feature_names and self._has_terms():
            store_terms(corpus, topic_terms(self))
        return corpus

    def add_column(self, variable: Variable, data: Any, to_metas: bool | None = None) -> BagCorpus:
        if to_metas or not variable.is_primitive() or not sp.issparse(self.X):
            return super().add_column(variable, data, to_metas)
        # Orange would write the values into a copy of the sparse column, and leave it missing.
        column = sp.csr_matrix(np.full(len(self), data, float)[:, None])
        features = [*self.domain.attributes, variable]
        return self.with_features(self, features, sp.hstack([self.X, column], "csr"))

    def groupby(self, columns: list[Variable]) -> Any:
        if not sp.issparse(self.X):
            return super().groupby(columns)
        # Orange groups in a data frame, which it can make only of dense columns.
        if (n_cells := len(self) * self.X.shape[1]) > MOST_GROUPED_CELLS:
            raise BagError(
                f"The bag of words has {n_cells:,} cells, and at most {MOST_GROUPED_CELLS:,} can "
                "be grouped. Keep fewer terms, or put Group By before Bag of Words."
            )
        return self.copy_of(self, self.domain, self.X.toarray()).groupby(columns)

    def _find_identical_feature(self, feature: Variable) -> Variable | None:
        # The text is nearly always a meta, which Corpus reaches after comparing every term.
        found = [meta for meta in self.domain.metas if meta == feature]
        return found[0] if found else super()._find_identical_feature(feature)

    # Statistics

    def _compute_basic_stats(self, *args: Any, **kwargs: Any) -> Any:
        return statistics.basic_stats(self, *args, **kwargs)

    def _compute_distributions(self, *args: Any, **kwargs: Any) -> Any:
        return statistics.distributions(self, *args, **kwargs)

    def _compute_contingency(self, *args: Any, **kwargs: Any) -> Any:
        return statistics.contingencies(self, *args, **kwargs)

    def X_density(self) -> int:
        # Data Table leaves out the numbers of a matrix that it is told has only ones.
        return Storage.SPARSE if sp.issparse(self.X) else Storage.DENSE

    # Tokens

    def ngrams_iterator(
        self, join_with: str | None = Corpus.NGRAMS_SEPARATOR, include_postags: bool = False
    ) -> Iterator[list[Any]]:
        """As Topic Modelling calls it: the terms that have a value, to pair with the columns."""
        if called_from(CORPUS_VIEWER) and self._shows_terms() and (bag := text_bag(self)):
            return term_lists(self, bag)
        if join_with == self.NGRAMS_SEPARATOR and not include_postags and self._has_terms():
            return iter(topic_terms(self))
        return super().ngrams_iterator(join_with, include_postags)

    @property
    def ngrams(self) -> Iterator[list[str]]:
        """The corpus's own n-grams, pruned or not. Word Cloud shows the bag's terms and looks here
        for their documents, so it gets those. A topic's words may be either.
        """
        if not (called_from(WORD_CLOUD) and (shown := topic_columns(self)).any()):
            return super().ngrams_iterator()
        terms = terms_with_values(self, shown)
        if getattr(callers_variable(WORD_CLOUD, "self"), "topic", None) is None:
            return iter(terms)
        return map(operator.add, super().ngrams_iterator(), terms)

    def has_tokens(self) -> bool:
        # Only to Corpus Viewer: the canvas would count them at every link, and Preprocess Text
        # would skip its tokenizer.
        return super().has_tokens() or (called_from(CORPUS_VIEWER) and self._shows_terms())

    def count_tokens(self) -> int:
        if called_from(CORPUS_VIEWER) and self._shows_terms():
            return int(self._term_totals.sum())
        return super().count_tokens()

    def count_unique_tokens(self) -> int:
        if called_from(CORPUS_VIEWER) and self._shows_terms():
            return len(self._term_totals)
        if self._counted_types and self._counted_types[0] is self._tokens:
            return self._counted_types[1]
        return super().count_unique_tokens()

    def _has_terms(self) -> bool:
        return any(map(is_term, self.domain.attributes))

    def _shows_terms(self) -> bool:
        """Whether Corpus Viewer gets the bag's terms, for want of tokens."""
        return self._tokens is None and len(self._term_totals) > 0

    @cached_property
    def _term_totals(self) -> np.ndarray:
        """Empty if the terms cannot be found in the text. Corpus Viewer asks at every search."""
        if bag := text_bag(self):
            with suppress(BagError):
                return term_totals(self, bag)
        return np.empty(0)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in super().__getstate__().items() if k not in _CACHES}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        watch_stored_columns(self.domain.attributes)


def _oranges_from_table(*args: Any, **kwargs: Any) -> BagCorpus:
    return super(BagCorpus, BagCorpus).from_table(*args, **kwargs)


def _quick_from_table(domain: Domain, source: Table, row_indices: Any = ...) -> BagCorpus:
    # A transformation asks for its one column, and relies on the caches in Orange's code.
    if len(domain.attributes) < 2:
        return _oranges_from_table(domain, source, row_indices)
    if row_indices is not ...:
        source = source[list(row_indices) if type(row_indices) is tuple else row_indices]
    frame, old = source, source.domain
    is_same_frame = identical(domain.class_vars, old.class_vars) and identical(
        domain.metas, old.metas
    )
    if not (is_same_frame and isinstance(source, Corpus)):
        frame = _oranges_from_table(Domain([], domain.class_vars, domain.metas), source)
    corpus = BagCorpus.copy_of(frame, domain, convert(domain.attributes, source))
    Corpus.retain_preprocessing(source, corpus)
    share_steps(domain.attributes)
    return corpus


def _trials() -> Iterator[tuple[Any, ...]]:
    source = trial_corpus(weighted=True)
    *features, last = (domain := source.domain).attributes
    yield Domain(features[::-1], domain.class_vars, domain.metas), source
    yield Domain(features, last, [*domain.metas, domain.class_var]), source, [4, 0, 1]


_from_table = Shortcut(_quick_from_table, _oranges_from_table, _trials)
