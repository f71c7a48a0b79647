"""Each document as a list of the names of its term columns."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, compress

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.bagofwords.bridge.columns import TableBag, bags_of, term_value
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.counts import batches
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.sequences import Sequences, strings
from orangecontrib.bagofwords.tables.variables import is_term


def text_bag(table: Table) -> TableBag | None:
    """The bag behind the term columns, if there is just one and it reads text."""
    bags = bags_of(table.domain.attributes)
    return bags[0] if len(bags) == 1 and isinstance(bags[0].source, TextSource) else None


def term_lists(table: Table, bag: TableBag) -> Iterator[list[str]]:
    """The terms that the bag finds in the text and gives a value, in reading order."""
    assert isinstance(bag.source, TextSource)
    documents = bag.source.documents(table)
    fitted, names = bag.fitted, _column_names(table, bag)

    def named(terms: Sequences) -> list[list[str]]:
        found = names[fitted.vocabulary.columns(terms.items)]
        return terms.keep(found != "").to_lists(found[found != ""])

    rules = fitted.recipe.terms
    return (
        list(chain(*of_each_size))
        for batch in batches(documents, rules)
        for of_each_size in zip(*map(named, rules.terms(batch)), strict=True)
    )


def term_totals(table: Table, bag: TableBag) -> np.ndarray:
    """How often each distinct term of `term_lists` occurs, from the counts that the bag recalls."""
    counts = bag.fitted.vocabulary.project(bag.counts(table)).matrix
    totals = np.asarray(counts.sum(axis=0)).ravel()
    return totals[(totals > 0) & (_column_names(table, bag)[:-1] != "")]


def topic_columns(table: Table) -> np.ndarray:
    """Which features Topic Modelling uses: the terms with a positive sum."""
    are_terms = np.array([is_term(variable) for variable in table.domain.attributes], bool)
    return are_terms & (np.asarray(table.X.sum(axis=0)).ravel() > 0)


def topic_terms(table: Table) -> list[list[str]]:
    """Lists that hold just the names of those columns. Coherence needs them in reading order,
    which they are unless the text is gone or no longer matches the values.
    """
    features, wanted = table.domain.attributes, topic_columns(table)
    if bag := text_bag(table):
        with suppress(BagError):  # no text, or tokens that cannot be made again
            lists = list(term_lists(table, bag))
            if set(chain.from_iterable(lists)) == {v.name for v in compress(features, wanted)}:
                return lists
    return terms_with_values(table, wanted)


def terms_with_values(table: Table, wanted: np.ndarray) -> list[list[str]]:
    """For each row, the names of those wanted features in which it has a positive value."""
    present = sp.csr_matrix(table.X > 0)
    names = strings(variable.name for variable in table.domain.attributes)
    return Sequences(names, present.indices, present.indptr).keep(wanted).to_lists()


def _column_names(table: Table, bag: TableBag) -> np.ndarray:
    """For each of the bag's columns, and last for NO_COLUMN. Empty if removed, or weighted by 0."""
    names = np.full(len(bag.fitted.vocabulary) + 1, "", object)
    for variable in table.domain.attributes:
        if (value := term_value(variable)) and bag.fitted.weights.term_weights[value.column]:
            names[value.column] = variable.name
    return names
