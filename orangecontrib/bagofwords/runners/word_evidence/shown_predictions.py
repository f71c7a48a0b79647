"""The predictions that documents bring along from Confusion Matrix, Test and Score and the like."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
from Orange.data import Table, Variable

from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.tables.variables import column_at

#: Of the largest value. A file keeps fewer digits of a prediction than the model gives.
_TOLERANCE = 1e-5


@dataclass(frozen=True)
class ShownPredictions:
    learner_name: str
    #: Indices of the class variable's values; -1 for any other. Or the predicted numbers.
    values: np.ndarray
    #: A column for each value, if the table has them.
    probabilities: np.ndarray | None
    are_classes: bool = True
    #: Whether the Predictions widget made them, so that no folds are behind them.
    is_from_predictions: bool = False

    @classmethod
    def of_numbers(
        cls, table: Table, model_name: str, expected: np.ndarray
    ) -> ShownPredictions | None:
        """Orange numbers the columns of models with one name. The closest one is this model's."""
        metas, pattern = table.domain.metas, re.compile(rf"{re.escape(model_name)}(?: \(\d+\))?")
        named = [v for v in metas if v.is_continuous and pattern.fullmatch(v.name)]
        if not named:
            return None
        columns = (_numbers(table, variable) for variable in named)
        values = min(columns, key=lambda column: np.nansum(abs(column - expected)))
        has_folds = any(variable.name == "Fold" for variable in metas)
        return cls(model_name, values, None, are_classes=False, is_from_predictions=not has_folds)

    @classmethod
    def of_classes(
        cls, table: Table, class_var: Variable, model_name: str
    ) -> ShownPredictions | None:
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
            return cls(name, target_values(table, variable, class_var), probabilities)
        return None

    def differ_from(self, values: np.ndarray, probabilities: np.ndarray | None) -> np.ndarray:
        """For each document."""
        if not self.are_classes:
            return abs(self.values - values) > _TOLERANCE * abs(values).max()
        differs = self.values != values
        if self.probabilities is not None and probabilities is not None:
            differs |= (abs(self.probabilities - probabilities) > 1e-4).any(axis=1)
        return differs & (self.values >= 0)


def target_values(table: Table, column: Variable, target: Variable) -> np.ndarray:
    """The column's labels as indices of the target's values, -1 for any other; or its numbers."""
    if target.is_continuous:
        return _numbers(table, column)
    number = {value: index for index, value in enumerate(target.values)}
    return np.array([number.get(label, -1) for label in read_column(table, column)], int)


def _numbers(table: Table, column: Variable) -> np.ndarray:
    if column.is_continuous:
        # By position: a look-up by name would make the domain hash every term column.
        domain = table.domain
        if column in domain.metas:
            return column_at(table, -1 - domain.metas.index(column)).astype(float)
        position = next(i for i, variable in enumerate(domain.variables) if variable is column)
        return column_at(table, position).astype(float)
    # File loads ratings from 1 to 2, say, as categories.
    return np.array([*map(_number, read_column(table, column))], float)


def _number(label: str) -> float:
    try:
        return float(label)
    except ValueError:
        return np.nan
