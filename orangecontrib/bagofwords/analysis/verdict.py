"""How good a model is, in sentences, from its predictions for documents that it had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from orangecontrib.bagofwords.analysis.intervals import Z, mean_and_margin, wilson
from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.core.wording import percent, quoted

#: A class is too rare if it has fewer different texts than this and most of them are missed.
_RARE = 50
_TOO_FEW = "There are too few different documents to tell how good the model is."
_NO_BETTER = "So the model is no better than guessing, as far as these documents show."
#: A number is suspect if it is off by this many times the root mean square error.
_FAR_OFF = 2


@dataclass(frozen=True)
class Verdict:
    sentences: list[str]
    #: Those of them that should keep the user from trusting the model.
    doubts: list[str]
    #: For each class: the share of its documents that is found, and of those so named that are it.
    found: np.ndarray
    precise: np.ndarray
    #: The examples whose prediction disagrees with their target, from the firmest down.
    suspects: np.ndarray

    @classmethod
    def unknown(cls, why: str, n_classes: int) -> "Verdict":
        nothing = np.full(n_classes, np.nan)
        return cls([why], [], nothing, nothing, np.empty(0, int))


def judge_classes(examples: Examples, probabilities: np.ndarray, names: Sequence[str]) -> Verdict:
    """A document without probabilities is its class's only text, which no model could get right."""
    classes, weights, n_classes = examples.targets, examples.weights, len(names)
    is_tested = ~np.isnan(probabilities[:, 0])
    if not is_tested.any():
        return Verdict.unknown(_TOO_FEW, n_classes)
    predicted = np.where(is_tested, probabilities.argmax(axis=1), n_classes)
    is_right, sizes = predicted == classes, np.bincount(classes, weights)
    hits = np.bincount(classes, weights * is_right)
    named = np.bincount(predicted, weights, n_classes + 1)[:-1]
    found, precise = hits / sizes, hits / np.where(named > 0, named, np.nan)
    accuracy, baseline = hits.sum() / sizes.sum(), sizes.max() / sizes.sum()
    low, high = map(float, wilson(accuracy, _n_independent(examples)))
    commonest, decimals = names[int(sizes.argmax())], int(high - low < 0.03)
    sentences = [
        f"On documents that it had not seen, the model is right {percent(accuracy, decimals)} "
        f"of the time (probably between {percent(low, decimals)} and {percent(high, decimals)}).",
        f"Always guessing “{commonest}” would be right {percent(baseline)} of the time.",
    ]
    # As one number for each pair: sorting the pairs themselves would hold Python's lock.
    n_texts = np.bincount(np.unique(examples.texts * n_classes + classes) % n_classes)
    # A model can be useful without beating that, if it finds the rare classes.
    smoothed = (found * n_texts + 1) / (n_texts + 2)
    margin = Z * np.sqrt((smoothed * (1 - smoothed) / n_texts).sum())
    doubts = []
    if low <= baseline and found.sum() - margin <= 1:
        doubts.append(_NO_BETTER)
    elif low <= baseline:
        sentences.append("The model is right no more often, but it also finds other classes.")
    is_rare = (n_texts < _RARE) & (found < 0.5) & (sizes < sizes.max() / 2)
    if is_rare.any():
        rare = quoted(compress(names, is_rare))
        doubts.append(f"Too rare to learn, so that most are missed: {rare}. Label more of them.")
    if not doubts and (missed := list(compress(names, found < 0.5))):
        sentences.append(f"It misses most documents of {quoted(missed)}.")
    wrong = np.flatnonzero(is_tested & ~is_right)
    suspects = wrong[np.argsort(probabilities[wrong, classes[wrong]], kind="stable")]
    return Verdict(sentences + doubts, doubts, found, precise, suspects)


def judge_numbers(examples: Examples, predicted: np.ndarray, name: str) -> Verdict:
    if np.isnan(predicted).any():
        return Verdict.unknown(_TOO_FEW, 0)
    values, weights, n = examples.targets, examples.weights, _n_independent(examples)
    mean = np.average(values, weights=weights)
    errors, spreads = np.abs(predicted - values), np.abs(values - mean)
    error, margin = mean_and_margin(errors, weights, n)
    gain, gain_margin = mean_and_margin(spreads**2 - errors**2, weights, n)
    baseline = np.average(spreads, weights=weights)
    decimals = max(2 - int(np.floor(np.log10(baseline) + 0.3)), 0)

    def written(number: float) -> str:
        return f"{number:,.{decimals}f}"

    sentences = [
        f"On documents that it had not seen, the model's “{name}” is off by {written(error)} on "
        f"average (probably between {written(max(error - margin, 0))} and "
        f"{written(error + margin)}).",
        f"Always guessing the mean, {written(mean)}, would be off by {written(baseline)}.",
    ]
    doubts = [_NO_BETTER] if gain <= gain_margin else []
    if not doubts:
        explained = gain / np.average(spreads**2, weights=weights)
        sentences.append(f"The text explains {percent(explained)} of the differences (R²).")
    far = np.flatnonzero(errors > _FAR_OFF * np.sqrt(np.average(errors**2, weights=weights)))
    suspects = far[np.argsort(-errors[far], kind="stable")]
    return Verdict(sentences + doubts, doubts, np.empty(0), np.empty(0), suspects)


def _n_independent(examples: Examples) -> float:
    """Copies of a text count as one heavy document (Kish's effective sample size)."""
    weights = np.bincount(examples.texts, examples.weights)
    return float(weights.sum() ** 2 / (weights**2).sum())
