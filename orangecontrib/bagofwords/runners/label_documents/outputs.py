"""Every document's codes, as tables and as a model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from orangecontrib.bagofwords.analysis.labelling.estimates import Evidence, estimate_shares
from orangecontrib.bagofwords.analysis.labelling.model import OPTIONS, Taught
from orangecontrib.bagofwords.analysis.labelling.progress import LEAST_SAMPLE
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.runners.label_documents.pool import BLANK
from orangecontrib.bagofwords.runners.label_documents.sheet import Sheet
from orangecontrib.bagofwords.runners.shares import Shares, shares_by, shares_of
from orangecontrib.bagofwords.tables.documents import documents_with
from orangecontrib.bagofwords.tables.given_codes import (
    AT_RANDOM,
    BY_MODEL,
    BY_USER,
    CODE,
    CODED_BY,
    CODED_COLUMN,
    CONFIDENCE,
    JOINT,
    NO_CODE,
    SEPARATOR,
)

_YES_OR_NO = "no", "yes"
_CODERS = BY_USER, AT_RANDOM, BY_MODEL


@dataclass(frozen=True, eq=False)
class Coding:
    sheet: Sheet
    taught: Taught | None
    #: For each row: whether the user gave its codes, and those. The others' are empty.
    is_users: np.ndarray
    labels: np.ndarray

    @classmethod
    def of(cls, sheet: Sheet, taught: Taught | None) -> Coding:
        texts, numbers = sheet.pool.text_of, sheet.pool.given.numbers
        has_text = texts != BLANK
        # A row keeps the label that it came with, even if a copy of it came with another.
        keeps_own = (numbers >= 0) & ~(has_text & sheet.is_answered[texts])
        labels = sheet.codes[texts] & has_text[:, None]
        labels[keeps_own] = sheet.cells[numbers[keeps_own]]
        is_users = keeps_own | (has_text & sheet.is_labelled[texts])
        return cls(sheet, taught, is_users, labels)

    def documents(self) -> Table:
        sheet, texts = self.sheet, self.sheet.pool.text_of
        codes, confidences = self.labels.copy(), np.where(self.is_users, 1, np.nan)
        is_drawn = sheet.is_drawn[texts] & (texts != BLANK)
        by = np.where(is_drawn, _CODERS.index(AT_RANDOM), _CODERS.index(BY_USER)).astype(float)
        by[~self.is_users] = np.nan
        if self.taught:
            rest = np.flatnonzero(~self.is_users & (texts != BLANK))
            codes[rest] = self.taught.predicted[texts[rest]]
            confidences[rest] = self.taught.confidences[texts[rest]].clip(max=0.999)
            by[rest] = _CODERS.index(BY_MODEL)
        unless_missing = np.where(np.isnan(by), np.nan, 1)
        added = {}
        if sheet.is_several:
            added[StringVariable(CODE)] = np.where(np.isnan(by), "", _cells(sheet, codes))
        else:
            added[DiscreteVariable(CODE, sheet.names)] = (
                codes @ np.arange(len(sheet.names)) * unless_missing
            )
        added[ContinuousVariable(CONFIDENCE, 3)] = confidences
        added[DiscreteVariable(CODED_BY, _CODERS)] = by
        if sheet.pool.has_other_texts:
            about = DiscreteVariable(CODED_COLUMN, [JOINT.join(sheet.pool.columns)])
            added[about] = np.zeros(len(by))
        table = documents_with(sheet.pool.table, added, sheet.pool.given.own_columns)
        if not (sheet.is_several and sheet.names):
            return table
        # Apart, so that a code with a column's name does not get the three above numbered too.
        each = {
            DiscreteVariable(name, _YES_OR_NO): has_it * unless_missing
            for name, has_it in zip(sheet.names, codes.T, strict=True)
        }
        return documents_with(table, each)

    def shares(self, by: str) -> Shares | None:
        """None until the random sample can correct the model, or nothing is left to estimate."""
        sheet, pool = self.sheet, self.sheet.pool
        is_known = self.is_users | (pool.text_of == BLANK) | sheet.is_skipped[pool.text_of]
        sample, weights = sheet.sample
        if not (self.is_users.any() and sheet.names):
            return None
        if is_known.all():
            return shares_of(pool.table, sheet.names, self.labels, by)
        if len(sample) < LEAST_SAMPLE:
            return None
        if self.taught is None:  # all labels are alike
            probabilities = np.broadcast_to(self.labels[self.is_users][:1], self.labels.shape)
        else:
            probabilities = self.taught.probabilities[pool.text_of]
        evidence = Evidence(is_known, self.labels, probabilities * 1.0, pool.rows[sample], weights)
        return shares_by(
            pool.table, sheet.names, partial(estimate_shares, evidence), by, is_estimated=True
        )

    def model(self, code: str) -> TextModel | None:
        """With several codes for a document: the model of this one, or else of the first."""
        sheet, names = self.sheet, self.sheet.names
        number = names.index(code) if sheet.is_several and code in names else 0
        if not self.taught or (taught := self.taught.models[number]) is None:
            return None
        codes = sheet.codes[sheet.labelled]
        if sheet.is_several:
            target = DiscreteVariable(names[number], _YES_OR_NO)
            sizes = np.bincount(codes[:, number])
        else:
            target, sizes = DiscreteVariable(CODE, names), codes.sum(axis=0)[taught.used]
        features = sheet.pool.features
        if features.bag:  # Orange refuses two columns of one name
            name = get_unique_names([v.name for v in features.bag.source.variables], target.name)
            target = DiscreteVariable(name, target.values)
        model = TextModel(Domain([], target), features, taught.classifier(), OPTIONS, taught.used)
        model.name, model.class_sizes, model.n_left_out = target.name, sizes, 0
        return model


def _cells(sheet: Sheet, codes: np.ndarray) -> np.ndarray:
    """Each row's codes, as they stand in a spreadsheet."""

    @cache
    def cell(has_them: bytes) -> str:
        return f"{SEPARATOR} ".join(sheet.names_of(np.frombuffer(has_them, bool))) or NO_CODE

    return np.array([cell(row.tobytes()) for row in codes], object)
