"""The matrix that Text Classifier learns from: terms, extra terms, and any other features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, Table, Variable
from Orange.preprocess import DomainContinuizer

from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.extra_terms import ExtraTerms, has_plain_words
from orangecontrib.bagofwords.bridge.fast.conversion import convert, rows_of
from orangecontrib.bagofwords.bridge.origins import Origin, TermColumns, own_bag
from orangecontrib.bagofwords.core.bag import FittedBag
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress
from orangecontrib.bagofwords.core.sequences import to_numpy
from orangecontrib.bagofwords.core.weights import Weighting, Weights
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.tables.variables import is_term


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

    def matrix(self, table: Table, has_terms: np.ndarray) -> sp.csr_matrix:
        values = _dense(self.variables, self._originals_of(table))
        is_known = np.isfinite(values)
        values = (np.where(is_known, values, self.means) - self.lows) / self.spans
        # Of a row with nothing at all, the classifier must see nothing.
        return sp.csr_matrix(values * (has_terms | is_known.any(axis=1))[:, None])

    def _originals_of(self, table: Table) -> Table:
        values = _dense(self.originals, table)
        kinds = {
            variable.name: type(variable) for variable in table.domain if not is_term(variable)
        }
        for column, variable in enumerate(self.originals):
            if variable.name not in kinds and np.isnan(values[:, column]).all() and len(table):
                raise BagError(f"The data has no column “{variable.name}”, which the model uses.")
            # File may load a column as numeric for training and as categorical for new data.
            if kinds.get(variable.name, type(variable)) is not type(variable):
                labels = read_column(table, variable)
                values[:, column] = [_value(variable, label) for label in labels]
        return Table.from_numpy(Domain(self.originals), values)


def _value(variable: Variable, label: str) -> float:
    if variable.is_discrete:
        return variable.values.index(label) if label in variable.values else np.nan
    try:
        return variable.parse(label) if variable.is_time else variable.to_val(label)
    except ValueError:
        raise BagError(f"“{variable.name}” was a number in training, but is “{label}”.") from None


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
    #: Whether the data had no term columns.
    is_own_bag: bool = False
    #: Whether the terms were chosen earlier, as by Rank, in a way that may have seen the classes.
    were_selected: bool = False
    #: Without a bag: why there is none, as the rest of "The term columns…".
    obstacle: str | None = "cannot be fitted again"
    extra: ExtraTerms | None = None

    @classmethod
    def fit(
        cls,
        table: Table,
        suited: Weighting,
        progress: Progress,
        text_columns: Sequence[str] = (),
        other_columns: Sequence[str] | None = (),
        extra_for: int | None = None,
    ) -> tuple[Features, sp.csr_matrix]:
        """`extra_for` allows pairs and pieces, for a model with so many classes."""
        found = TermColumns.of(table, progress)
        bag, columns, from_counts = None, None, False
        if found.origin is Origin.ABSENT:
            bag, matrix, words = own_bag(table, suited, progress, text_columns)
            from_counts = True
        elif not found.obstacle:
            from_counts = found.only.bag.fitted.recipe.weighting.is_count
            bag, matrix = _refitted(found, table, suited if from_counts else None)
            columns, words = found.only.left_in(bag), found.confirmed[found.only]
        extra = None
        more: list[sp.csr_matrix] = []
        is_unshaped = from_counts and found.origin in (Origin.ABSENT, Origin.WHOLE)
        if bag and extra_for and len(table) > 1 and is_unshaped and has_plain_words(bag):
            extra, more = ExtraTerms.fit(bag, words, table, extra_for)
        rest = _named_columns(table, other_columns, bag)
        others = OtherFeatures.fit(rest, table) if rest else None
        features = cls(
            bag,
            columns,
            given=() if bag else tuple(found.variables),
            others=others,
            from_counts=from_counts,
            is_own_bag=found.origin is Origin.ABSENT,
            were_selected=found.saw_classes(table),
            obstacle=found.obstacle,
            extra=extra,
        )
        if bag is None:
            return features, features.matrix(table)
        return features, features._completed(table, matrix, more)

    @property
    def names(self) -> np.ndarray:
        if self.bag is None:
            terms = np.array([variable.name for variable in self.given], object)
        else:
            terms = to_numpy(self.bag.fitted.vocabulary.names)[self._wanted]
        extra = [to_numpy(bag.vocabulary.names) for bag in self.extra.bags] if self.extra else []
        others = [variable.name for variable in self.others.variables] if self.others else []
        return np.concatenate([terms, *extra, np.array(others, object)])

    @property
    def n_terms(self) -> int:
        """Without the extra ones."""
        if self.bag is None:
            return len(self.given)
        return len(self.bag.fitted.vocabulary if self.columns is None else self.columns)

    @property
    def n_others(self) -> int:
        return len(self.others.variables) if self.others else 0

    @property
    def _wanted(self) -> np.ndarray | slice:
        return slice(None) if self.columns is None else self.columns

    def matrix(self, table: Table) -> sp.csr_matrix:
        if self.bag is not None:
            words = self.bag.counts(table)
            more = self.extra.matrices(self.bag, words, table) if self.extra else []
            return self._completed(table, self.bag.fitted.apply(words).matrix, more)
        terms = rows_of(self.given, table)
        terms.data[~np.isfinite(terms.data)] = 0
        terms.eliminate_zeros()
        return self._completed(table, terms, [])

    def _completed(
        self, table: Table, terms: sp.csr_matrix, extra: list[sp.csr_matrix]
    ) -> sp.csr_matrix:
        blocks = [terms if self.columns is None else terms[:, self.columns], *extra]
        if self.others is not None:
            has_terms = np.any([np.diff(block.indptr) for block in blocks], axis=0)
            blocks.append(self.others.matrix(table, has_terms))
        return sp.hstack(blocks, "csr") if len(blocks) > 1 else blocks[0]


def possible_columns(table: Table) -> list[Variable]:
    """Those that a model could use beside the text: the features first."""
    every = chain(table.domain.attributes, table.domain.metas)
    return [variable for variable in every if variable.is_primitive() and not is_term(variable)]


def _named_columns(
    table: Table, names: Sequence[str] | None, bag: TableBag | None
) -> list[Variable]:
    if names is None:
        texts = {variable.name for variable in bag.source.variables} if bag else ()
        return [v for v in table.domain.attributes if not is_term(v) and v.name not in texts]
    by_name = {variable.name: variable for variable in possible_columns(table)} if names else {}
    if missing := [name for name in names if name not in by_name]:
        raise BagError(f"The data has no numeric or categorical column {quoted(missing)}.")
    return [by_name[name] for name in names]


def _refitted(
    found: TermColumns, table: Table, suited: Weighting | None
) -> tuple[TableBag, sp.csr_matrix]:
    """With the suited weighting in place of its own, if there is one."""
    bag = found.only.bag
    recipe, rules = bag.fitted.recipe, bag.fitted.recipe.columns
    if found.origin is Origin.FIXED:
        fitted, counts = bag.fitted, found.confirmed[found.only]
        if suited is not None:
            weights = Weights.fit(suited, fitted.vocabulary.project(counts))
            fitted = FittedBag(replace(recipe, weighting=suited), fitted.vocabulary, weights)
        return TableBag(bag.source, fitted, bag.memory), fitted.apply(counts).matrix
    if rules.order == "appearance":  # remembered counts have lost that order
        rules = replace(rules, order="alphabetical")
    return found.refit(replace(recipe, columns=rules, weighting=suited or recipe.weighting), table)


def _dense(variables: tuple[Variable, ...], table: Table) -> np.ndarray:
    if not variables:
        return np.empty((len(table), 0))
    values = convert(variables, table)
    return values.toarray() if sp.issparse(values) else values
