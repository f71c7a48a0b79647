"""What each term contributes to a model's score, worked out for many documents at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from Orange.data import Table, Variable

from orangecontrib.bagofwords.bridge.learner import INTERCEPT
from orangecontrib.bagofwords.core.sequences import offsets_of
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN
from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.predictions import Predictions
from orangecontrib.bagofwords.runners.word_evidence.word_shares import WordShares, rows_of_entries
from orangecontrib.bagofwords.tables.results import make_table

HELD = "(held to the training range)"
UNPLACED = "(words that the tested text had)"

#: The classes to explain for and against. None is the predicted one, and the true or next best.
ClassPair = tuple[int | None, int | None]


@dataclass(frozen=True)
class Evidence:
    """The intercept plus the contributions is the score for one class against another, or the
    predicted number.
    """

    #: Both are 0 for a numeric target.
    in_favour: int
    against: int
    #: If Text Classifier knows nothing of the document: the score that it falls back on.
    intercept: float
    #: What holding a predicted number to the training range has added to the score.
    held: float
    #: The document's terms and other columns, from the strongest contribution down.
    names: np.ndarray
    contributions: np.ndarray
    #: Their numbers in the model; NO_COLUMN for a word that stands for its pairs and pieces too.
    features: np.ndarray

    @property
    def score(self) -> float:
        return float(self.intercept + self.contributions.sum())


def evidence_of(
    linear: LinearModel,
    matrix: sp.csr_matrix,
    documents: Predictions,
    rows: np.ndarray,
    choice: ClassPair,
) -> tuple[list[Evidence], WordShares | None]:
    """`matrix` is what the model saw of these rows. A model with pairs or pieces gives shares."""
    firsts, seconds = _compared(linear, matrix, documents, rows, choice)
    weighted, intercepts = linear.contributions(matrix, firsts, seconds)
    scores = intercepts + weighted @ np.ones(weighted.shape[1])
    held = scores.clip(*linear.limits) - scores
    owners, features, values = rows_of_entries(weighted), weighted.indices, weighted.data
    blocks, shares = [], None
    if splitter := linear.splitter:
        shares = splitter.split(weighted, [documents.texts[row] for row in rows])
        unplaced = np.arange(len(rows)), np.full(len(rows), UNPLACED, object), shares.unplaced
        for block in (shares.totals(), unplaced):
            blocks.append((*block, np.full(len(block[0]), NO_COLUMN)))
        is_other = features >= splitter.n_features
        owners, features, values = owners[is_other], features[is_other], values[is_other]
    if len(features) or not blocks:  # naming a million pairs and pieces would delay a click
        blocks.append((owners, linear.names[features], values, features))
    owners, names, values, features = map(np.concatenate, zip(*blocks, strict=True))
    order = np.lexsort((-abs(values), owners))
    order = order[values[order] != 0]
    cuts = offsets_of(np.bincount(owners[order], minlength=len(rows)))[1:-1]
    lists = zip(*(np.split(each[order], cuts) for each in (names, values, features)), strict=True)
    return [
        Evidence(int(firsts[n]), int(seconds[n]), float(intercepts[n]), float(held[n]), *listed)
        for n, listed in enumerate(lists)
    ], shares


def _compared(
    linear: LinearModel,
    matrix: sp.csr_matrix,
    documents: Predictions,
    rows: np.ndarray,
    choice: ClassPair,
) -> tuple[np.ndarray, np.ndarray]:
    """For each row: the class to explain, and the one to compare it with."""
    if linear.is_numeric:
        return np.zeros(len(rows), int), np.zeros(len(rows), int)
    predicted = documents.predicted[rows]
    firsts = np.full(len(rows), choice[0]) if choice[0] in linear.classes else predicted
    seconds = linear.next_best(matrix, firsts)
    chosen = np.full(len(rows), -1 if choice[1] is None else choice[1])
    for rivals in (documents.true[rows], predicted, chosen):  # each overrides those before it
        seconds = np.where(np.isin(rivals, linear.classes) & (rivals != firsts), rivals, seconds)
    return firsts, seconds


def evidence_table(each: Sequence[Evidence], titles: np.ndarray, target: Variable) -> Table:
    """A document's rows add up to its score or, for a numeric target, to its prediction."""
    names, values = [], []
    for one in each:
        last = {HELD: one.held} if one.held else {}
        last[INTERCEPT] = one.intercept
        names.append(np.concatenate([one.names, np.array([*last], object)]))
        values.append(np.concatenate([one.contributions, [*last.values()]]))
    sizes = [*map(len, names)]
    columns = {"Document": titles.astype(object).repeat(sizes), "Term": np.concatenate(names)}
    if target.is_discrete:
        classes = np.array(target.values, object)
        columns["For"] = classes[[one.in_favour for one in each]].repeat(sizes)
        columns["Against"] = classes[[one.against for one in each]].repeat(sizes)
    return make_table("Evidence", {**columns, "Contribution": np.concatenate(values)})
