"""Where a bag gets its counts: from text columns, or from columns that already hold counts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Domain, StringVariable, Table, Variable
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.preprocessing import Preprocessing
from orangecontrib.bagofwords.core.counts import BatchCounter, Counts
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.terms import Document, TermRules
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.tables.roles import (
    holds_numbers,
    is_bookkeeping,
    textual_columns,
    wordy_columns,
)
from orangecontrib.bagofwords.tables.texts import is_computed, read_texts, text_variables, with_text
from orangecontrib.bagofwords.tables.variables import column_at, is_term


@dataclass(frozen=True, eq=False)
class TextSource:
    variables: tuple[Variable, ...]
    preprocessing: Preprocessing
    #: The names of the table's other texts and categories, none of which can stand in for the text.
    others: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table) -> TextSource:
        if not text_variables(table := with_text(table)):
            raise BagError("The data has no column of text.")
        # A categorical column's values are the documents, which a saved model must not hold.
        variables = tuple(
            StringVariable(v.name) if v.is_discrete and not is_computed(v) else v
            for v in table.text_features
        )
        others = (*(v for _, v in textual_columns(table)), *table.domain.class_vars)
        names = tuple(v.name for v in others if v not in table.text_features)
        return cls(variables, Preprocessing.of(table), names)

    def columns_in(self, table: Table) -> tuple[Variable, ...]:
        """Its own columns or, if the table lacks them, the only one that could be the text."""
        try:
            read_texts(table, self.variables)
        except BagError as error:
            known = {*self.others, *(variable.name for variable in self.variables)}
            candidates = [v for v in wordy_columns(table) if v.name not in known]
            name = self.variables[0].name.casefold()
            candidates = [v for v in candidates if v.name.strip().casefold() == name] or candidates
            if len(candidates) == len(self.variables) == 1:
                return (candidates[0],)
            if len(self.variables) == 1 and candidates:
                names = quoted(variable.name for variable in candidates)
                raise BagError(f"{error} Give that name to the right one of {names}.") from None
            raise
        return self.variables

    def texts(self, table: Table) -> list[str]:
        try:
            return read_texts(table, self.variables)
        except BagError:
            return read_texts(table, self.columns_in(table))

    def notes_on(self, table: Table) -> Iterator[str]:
        if (columns := self.columns_in(table)) is not self.variables:
            yield f"“{columns[0].name}” was read in place of “{self.variables[0].name}”."

    def documents(self, table: Table, progress: Progress = no_progress) -> list[Document]:
        texts = self.texts(table)
        active = table.text_features if isinstance(table, Corpus) else []
        is_active = [v.name for v in active] == [v.name for v in self.variables]
        if is_active and all(v in active for v in filter(is_computed, self.variables)):
            return self.preprocessing.documents(table, texts, progress)
        return self.preprocessing.apply(texts, progress)

    def count(self, table: Table, rules: TermRules, progress: Progress = no_progress) -> Counts:
        documents = self.documents(table, part_of(progress, 0, 0.5))
        return BatchCounter(documents, rules).run(part_of(progress, 0.5, 1))

    def identity(self) -> str:
        steps = self.preprocessing
        columns = [(v.name, getattr(v.compute_value, "expression", None)) for v in self.variables]
        return repr((columns, steps.makes_tokens, steps.fingerprint))

    def describe(self) -> str:
        columns = " and ".join(f"“{variable.name}”" for variable in self.variables)
        steps = ", ".join(map(str, self.preprocessing.steps))
        if self.preprocessing.makes_tokens:
            return f"Tokens of {columns} from Preprocess Text" + (steps and f" ({steps})")
        return f"Raw text of {columns}" + (steps and f", after {steps}")


@dataclass(frozen=True, eq=False)
class CountSource:
    variables: tuple[Variable, ...]

    @classmethod
    def of(cls, table: Table) -> CountSource:
        variables = tuple(count_variables(table))
        if not variables:
            raise BagError("The data has no numeric features to take counts from.")
        return cls(variables)

    def count(self, table: Table, rules: TermRules, progress: Progress = no_progress) -> Counts:
        """The columns with the names that were fitted on. A term without one does not occur."""
        first = self.variables[0]
        if first.compute_value is not None and first not in table.domain:
            table = Table.from_table(Domain(self.variables), table)
        names = {variable.name for variable in self.variables}
        features = enumerate(table.domain.attributes)
        found = {index: v for index, v in features if v.name in names and holds_numbers(v)}
        if not found:
            raise BagError(
                f"The data has none of the columns of counts, such as “{first.name}”, "
                "that the bag of words was made from."
            )
        matrix = _numbers(table, found)
        terms = strings(variable.name for variable in found.values())
        for wrong, what in (
            (np.isnan(matrix.data), "a missing value; Impute can replace those with 0"),
            (matrix.data < 0, "a negative value"),
            (matrix.data > 1e12, "a value above a million million"),
            (matrix.data != np.floor(matrix.data), "a fraction, so it is already weighted"),
        ):
            if wrong.any():
                column = np.searchsorted(matrix.indptr, wrong.argmax(), "right") - 1
                raise BagError(f"“{terms[column]}” is not a column of counts: it has {what}.")
        return Counts(matrix.astype(np.int64), terms)

    def identity(self) -> str:
        return "counts"

    def describe(self) -> str:
        return f"Counts in {len(self.variables):,} numeric columns"


Source = TextSource | CountSource


def count_variables(table: Table) -> list[Variable]:
    """The columns of an earlier bag of words if there are any, else the numeric features."""
    numeric = [(i, v) for i, v in enumerate(table.domain.attributes) if holds_numbers(v)]
    if terms := [variable for _, variable in numeric if is_term(variable)]:
        return terms
    # Only the first can be an id, since "no" is a word too. A trailing comma leaves an empty last.
    ends = [i for i, _ in numeric[:1] if is_bookkeeping(table, i)]
    ends += [i for i, _ in numeric[-1:] if len(table) and np.isnan(column_at(table, i)).all()]
    return [variable for i, variable in numeric if i not in ends]


def _numbers(table: Table, features: dict[int, Variable]) -> sp.csc_matrix:
    """The features at these positions, with a categorical one's labels in place of its codes."""
    values = table.X[:, list(features)]
    for column, variable in enumerate(features.values()):
        if variable.is_discrete:
            values = values.tolil() if sp.issparse(values) else values
            labels = np.array([*variable.values, "nan"], float)
            values[:, column] = labels[
                np.nan_to_num(table.get_column(variable), nan=-1).astype(int)
            ]
    matrix = sp.csc_matrix(values)
    matrix.eliminate_zeros()
    return matrix
