"""From the labels so far to the next questions, the model, and what can be said of it."""

from __future__ import annotations

from contextvars import Context
from dataclasses import dataclass
from functools import partial

import numpy as np
from Orange.data import Table

from orangecontrib.bagofwords.analysis.labelling.asking import RANDOM_EVERY, useful_order
from orangecontrib.bagofwords.analysis.labelling.estimates import estimate_accuracy
from orangecontrib.bagofwords.analysis.labelling.model import Taught, teach
from orangecontrib.bagofwords.analysis.labelling.progress import LEAST_SAMPLE, Curve, earlier_sizes
from orangecontrib.bagofwords.bridge.learner import TextModel
from orangecontrib.bagofwords.core.progress import Progress, no_progress, part_of
from orangecontrib.bagofwords.core.stages import StageCache
from orangecontrib.bagofwords.core.wording import counted, sureness
from orangecontrib.bagofwords.runners.label_documents.labels import Labels
from orangecontrib.bagofwords.runners.label_documents.outputs import Coding
from orangecontrib.bagofwords.runners.label_documents.pool import BLANK, Pool
from orangecontrib.bagofwords.runners.label_documents.sheet import Sheet
from orangecontrib.bagofwords.runners.shares import Shares

#: Up to so many labels, training is short and is not stopped. Or a quick user would stop each one.
_MOST_UNSTOPPED = 1000
#: A label is doubted if a model without it gives it less than this, and knows its code this well.
_UNLIKELY, _LEAST_OF_A_CODE = 0.15, 4
#: Until each suggested code has so many labels, Themes or Codebook know it better than the model.
_SEEDS_LAST = 3
_N_WORDS = 5


@dataclass(frozen=True)
class LabelDocumentsRequest:
    labels: Labels
    text_columns: list[str]
    is_several: bool = False
    uses_seeds: bool = True
    uses_given: bool = True
    #: The key of the text on the screen, which is asked before all others.
    current: str = ""
    shares_by: str = ""
    model_code: str = ""


@dataclass(frozen=True, eq=False)
class Advice:
    """What the latest model says. The user may have labelled more since."""

    sheet: Sheet
    taught: Taught | None
    #: The open texts, from the most useful down.
    useful: np.ndarray

    def suggestion(self, text: int) -> tuple[list[str], str]:
        """Codes, and why."""
        sheet, taught, pool = self.sheet, self.taught, self.sheet.pool
        seeded = sheet.seeds[text]
        if seeded.any() and (not taught or sheet.codes[:, seeded].sum(axis=0).min() < _SEEDS_LAST):
            return sheet.names_of(seeded), "from Themes or Codebook"
        if taught is None:
            return [], ""
        row = pool.space.matrix[text][:, : len(pool.term_names)]
        codes = np.flatnonzero(taught.predicted[text])
        scores = np.zeros(row.nnz)
        for code in codes:
            if model := taught.models[code if taught.is_several else 0]:
                column = 1 if taught.is_several else np.searchsorted(model.used, code)
                scores = np.maximum(scores, row.data * model.coefficients(row.indices)[:, column])
        best = np.argsort(-scores, kind="stable")[:_N_WORDS]
        words = pool.term_names[row.indices[best[scores[best] > scores.max(initial=0) / 5]]]
        why = f", because of: {', '.join(words)}" if len(words) else ""
        how_sure = sureness(taught.confidences[text])
        return sheet.names_of(taught.predicted[text]), f"{how_sure} sure{why}"

    def doubted(self) -> np.ndarray:
        """The labelled texts that the model disagrees with, from the firmest down.

        Never those drawn at random: changed to suit the model, they would flatter it.
        """
        sheet, taught = self.sheet, self.taught
        if taught is None:
            return np.empty(0, int)
        texts = sheet.labelled[~sheet.is_drawn[sheet.labelled]]
        codes, found = sheet.codes[texts], taught.probabilities[texts]
        is_judged = (sheet.codes.sum(axis=0) >= _LEAST_OF_A_CODE) & (codes | taught.is_several)
        chances = np.where(is_judged, np.where(codes, found, 1 - found), 1).min(axis=1)
        is_firm = taught.is_several | (found.max(axis=1) > 0.5)
        order = np.argsort(chances, kind="stable")
        return texts[order[((chances < _UNLIKELY) & is_firm)[order]]]


@dataclass(frozen=True, eq=False)
class LabelDocumentsResult:
    advice: Advice
    doubted: np.ndarray
    curve: Curve | None
    verdict: str
    documents: Table
    queue: Table
    model: TextModel | None
    shares: Shares | None
    warnings: list[str]

    def method(self) -> str:
        """What was done and how well, for a reader who did not do it."""
        sheet = self.advice.sheet
        n_texts = counted(len(sheet.pool.rows), "different text")
        done = f"{len(sheet.labelled):,} of {n_texts} were coded by hand"
        if sheet.is_labelled.all():
            return f"{done}."
        if self.curve is None:
            return f"{done}. {self.verdict}"
        several = " A document can have several codes." if sheet.is_several else ""
        accuracy = self.curve.accuracy("the person")
        return f"{done}, and a model that learned from those coded the rest.{several} {accuracy}"


class LabelDocumentsRunner:
    """Serves the requests about one table, from one thread at a time."""

    def __init__(self, table: Table) -> None:
        self._table, self._stages = table, StageCache()
        #: Also from a request that was stopped after its training.
        self.advice: Advice | None = None

    def run(
        self, request: LabelDocumentsRequest, progress: Progress = no_progress
    ) -> LabelDocumentsResult:
        advice = self.advise(request, progress)
        sheet, pool = advice.sheet, advice.sheet.pool
        progress(0.7)
        curve = self._curve(sheet, advice.taught)
        progress(0.9)
        coding = Coding.of(sheet, advice.taught)
        documents, shares = coding.documents(), coding.shares(request.shares_by)
        queue = documents[_waiting_rows(advice, request.current)]
        queue.name = "Queue"
        warnings = [*pool.given.warnings, *(shares.warnings if shares else ())]
        if n_skipped := int((sheet.is_skipped & sheet.is_drawn).sum()):
            warnings.append(
                f"You skipped {counted(n_skipped, 'random question')}. Documents like that "
                "count as having no code, so the shares add up to less."
            )
        if sheet.n_absent:
            warnings.append(
                f"Kept, but not used: {counted(sheet.n_absent, 'label')} of texts that are not in "
                "this data."
            )
        return LabelDocumentsResult(
            advice,
            advice.doubted(),
            curve,
            verdict=curve.verdict(None if sheet.is_several else _commonest(shares))
            if curve
            else _why_no_curve(sheet),
            documents=documents,
            queue=queue,
            model=coding.model(request.model_code),
            shares=shares,
            warnings=warnings,
        )

    def advise(self, request: LabelDocumentsRequest, progress: Progress = no_progress) -> Advice:
        key = request.text_columns, request.uses_given
        pool = self._stages.get(
            "pool", key, partial(Pool.of, self._table, *key, part_of(progress, 0, 0.6))
        )
        sheet = Sheet.of(pool, request.labels, request.uses_seeds, request.is_several)
        advise = partial(self._advise, sheet)
        # An empty context knows of no way to be stopped.
        self.advice = Context().run(advise) if len(sheet.labelled) <= _MOST_UNSTOPPED else advise()
        return self.advice

    def _advise(self, sheet: Sheet) -> Advice:
        pool, texts = sheet.pool, sheet.labelled
        taught = self._stages.get(
            "model",
            _model_key(sheet, texts),
            partial(teach, pool.space, texts, sheet.codes[texts], sheet.is_several),
        )
        n_labels = sheet.codes.sum(axis=0)
        useful = useful_order(
            pool.neighbourhoods, taught, n_labels, sheet.is_open, sheet.is_labelled, sheet.seeds
        )
        return Advice(sheet, taught, useful)

    def _curve(self, sheet: Sheet, taught: Taught | None) -> Curve | None:
        drawn, n_labels = sheet.sample, len(sheet.labelled)
        sample, weights = drawn.take(sheet.is_labelled[drawn.texts])
        if taught is None or len(sample) < LEAST_SAMPLE or sheet.is_labelled.all():
            return None

        def verdicts_after(texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            if earlier := teach(sheet.pool.space, texts, sheet.codes[texts], sheet.is_several):
                return earlier.predicted, earlier.confidences
            return sheet.codes[texts[[0] * len(sheet.codes)]], np.ones(len(sheet.codes))

        sizes, verdicts = earlier_sizes(n_labels), []
        for size in sizes:
            texts = sheet.labelled[:size]
            key, make = _model_key(sheet, texts), partial(verdicts_after, texts)
            verdicts.append(self._stages.get(f"after {size}", key, make))
        text_of = sheet.pool.text_of
        rest = text_of[(text_of != BLANK) & ~sheet.is_labelled[text_of]]
        accuracies = [
            estimate_accuracy(
                (codes == sheet.codes)[sample].all(axis=1), sure[sample], weights, sure[rest]
            )
            for codes, sure in (*verdicts, (taught.predicted, taught.confidences))
        ]
        return Curve(np.array([*sizes, n_labels]), np.array(accuracies), len(sample), weights.sum())


def _why_no_curve(sheet: Sheet) -> str:
    n_drawn = sheet.n_drawn
    if sheet.is_labelled.all():
        return "All documents are labelled, so nothing is left for a model."
    if n_drawn > len(sheet.sample.texts) and n_drawn >= LEAST_SAMPLE:
        return (
            "The data has new texts, which the random sample must include. The next questions "
            "are those; once they are answered, the accuracy and the shares are back."
        )
    if n_drawn >= LEAST_SAMPLE:
        return "There is no model yet, since all labels are alike."
    return (
        "It is too early to tell how good the model is, or the shares. One question in "
        f"{RANDOM_EVERY} is drawn at random, and it takes {LEAST_SAMPLE} of those."
    )


def _commonest(shares: Shares | None) -> tuple[str, float] | None:
    """The code, and its share of the documents that have one."""
    if shares is None or not shares.figures.shares[0].any():
        return None
    overall = shares.figures.shares[0]
    return shares.names[int(overall.argmax())], float(overall.max() / overall.sum())


def _model_key(sheet: Sheet, texts: np.ndarray) -> tuple[object, ...]:
    """Equal if the model of these texts would be."""
    return sheet.pool, texts.tobytes(), sheet.codes[texts].tobytes(), sheet.is_several


def _waiting_rows(advice: Advice, current: str) -> np.ndarray:
    """The unlabelled rows as they would be asked, copies together, and the skipped ones last."""
    sheet, pool = advice.sheet, advice.sheet.pool
    order = [text for text, _ in sheet.turns(advice.useful)]
    order += np.flatnonzero(sheet.is_skipped).tolist()
    places = np.full(len(pool.rows), np.inf)
    places[order] = np.arange(len(order))
    if (first := pool.by_key.get(current)) is not None and sheet.is_open[first]:
        places[first] = -1
    rows = np.flatnonzero((pool.text_of != BLANK) & ~sheet.is_labelled[pool.text_of])
    return rows[np.argsort(places[pool.text_of[rows]], kind="stable")]
