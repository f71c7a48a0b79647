"""The predictions that documents bring along from Confusion Matrix or Test and Score."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from orangecontrib.bagofwords.tables.texts import read_column


@dataclass(frozen=True)
class ShownPredictions:
    learner_name: str
    #: Indices of the class variable's values; -1 for any other.
    classes: np.ndarray
    #: A column for each value, if the table has them.
    probabilities: np.ndarray | None

    @classmethod
    def of(cls, table: Table, class_var: Variable, model_name: str) -> ShownPredictions | None:
        metas = table.domain.metas
        pattern = re.compile(rf"{re.escape(class_var.name)}\((.+?)\)(?: \(\d+\))?")
        has_folds = any(variable.name == "Fold" for variable in metas)
        for variable in reversed([variable for variable in metas if variable.is_discrete]):
            if match := pattern.fullmatch(variable.name):  # Confusion Matrix's names
                name, headings = match[1], [f"p({value})" for value in class_var.values]
            elif has_folds and variable.name == model_name:  # Test and Score's
                name, headings = model_name, [f"{model_name} ({v})" for v in class_var.values]
            else:
                continue
            numeric = {v.name: index for index, v in enumerate(metas) if v.is_continuous}
            probabilities = None
            if all(heading in numeric for heading in headings):
                probabilities = table.metas[:, [numeric[h] for h in headings]].astype(float)
            return cls(name, class_numbers(table, variable, class_var), probabilities)
        return None

    def differ_from(self, classes: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """For each document."""
        differs = self.classes != classes
        if self.probabilities is not None:
            differs |= (abs(self.probabilities - probabilities) > 1e-4).any(axis=1)
        return differs & (self.classes >= 0)


def class_numbers(table: Table, column: Variable, class_var: Variable) -> np.ndarray:
    """The column's labels as indices of the class variable's values; -1 for any other."""
    number = {value: index for index, value in enumerate(class_var.values)}
    return np.array([number.get(label, -1) for label in read_column(table, column)], int)
