"""Each document as a list of the names of its term columns."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Orange.data import Table

from orangecontrib.bagofwords.bridge.columns import TableBag, term_value
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.core.counts import batches
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.sequences import Sequences, strings
from orangecontrib.bagofwords.tables.variables import is_term


def term_lists(table: Table, bag: TableBag) -> Iterator[list[str]]:
    """The terms that have a value in the table: in reading order, if it still has its text."""
    if not isinstance(bag.source, TextSource):
        return _from_values(table)
    try:
        documents = bag.source.documents(table)
    except BagError:
        return _from_values(table)
    fitted = bag.fitted
    names = np.full(len(fitted.vocabulary) + 1, "", object)  # the last is for NO_COLUMN
    for variable in table.domain.attributes:
        if (value := term_value(variable)) and fitted.weights.term_weights[value.column]:
            names[value.column] = variable.name

    def named(terms: Sequences) -> list[list[str]]:
        found = names[fitted.vocabulary.columns(terms.items)]
        return terms.keep(found != "").to_lists(found[found != ""])

    rules = fitted.recipe.terms
    return (
        list(chain(*of_each_size))
        for batch in batches(documents, rules)
        for of_each_size in zip(*map(named, rules.terms(batch)), strict=True)
    )


def _from_values(table: Table) -> Iterator[list[str]]:
    features = table.domain.attributes
    present = sp.csr_matrix(table.X > 0)
    rows = Sequences(strings(v.name for v in features), present.indices, present.indptr)
    return iter(rows.keep(np.array([is_term(v) for v in features])).to_lists())
