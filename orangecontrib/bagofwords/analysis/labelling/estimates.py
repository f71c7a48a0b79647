"""Shares and accuracy, from a model and from the texts that were drawn at random.

The model's probabilities are added up over the unlabelled documents. The random sample tells by
how much they are off, and that is added: the difference estimator of survey sampling, also known
as prediction-powered inference (Angelopoulos and others, 2023).
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.special import ndtr

from orangecontrib.bagofwords.analysis.intervals import wilson
from orangecontrib.bagofwords.analysis.shares import GroupShares, marks_of

#: A small sample can miss all of the model's mistakes. So it gets so many documents more, which
#: hold so much squared error (as in Agresti and Min's interval for paired shares).
_MORE_DOCUMENTS, _MORE_ERROR = 2, 0.5


@dataclass(frozen=True)
class Evidence:
    """Each has a row for each document."""

    #: Whether its codes are known, as they are for a blank one; and those codes.
    is_known: np.ndarray
    codes: np.ndarray
    #: For a document of the sample, from a model that has not seen it.
    probabilities: np.ndarray
    #: The sample's rows, and their weights.
    sample: np.ndarray
    weights: np.ndarray


def estimate_accuracy(
    is_right: np.ndarray, of_sample: np.ndarray, weights: np.ndarray, of_rest: np.ndarray
) -> float:
    """From the sample's verdicts, and the model's confidences in the sample and in the rest.

    The rest is easier than the sample, since its hardest documents have been asked about.
    """
    ease = of_rest.mean() - np.average(of_sample, weights=weights) if len(of_rest) else 0
    margin = 0.5 / max(weights.sum(), 1)  # no sample shows that a model is always right
    return float(np.clip(np.average(is_right, weights=weights) + ease, margin, 1 - margin))


def estimate_shares(evidence: Evidence, within: sp.csr_matrix) -> GroupShares:
    """`within` is a `membership`. The intervals are for these documents, and no others."""
    sizes = np.diff(within.indptr)
    n = np.maximum(sizes, 1)[:, None]
    known = within @ (evidence.codes * evidence.is_known[:, None]).astype(float)
    n_unknown = (within @ (~evidence.is_known).astype(float))[:, None]
    expected = within @ (evidence.probabilities * ~evidence.is_known[:, None])
    sampled = within[:, evidence.sample] @ sp.diags(evidence.weights)
    n_sampled = sampled @ np.ones((len(evidence.sample), 1))
    errors = (evidence.codes - evidence.probabilities)[evidence.sample]
    sums, squares = sampled @ errors, sampled @ errors**2
    # A small group leans on the correction of all documents.
    overall = sums[0] / max(n_sampled[0, 0], 1)
    corrections = (sums + _MORE_DOCUMENTS * overall) / (n_sampled + _MORE_DOCUMENTS)
    rest = (expected / np.maximum(n_unknown, 1) + corrections).clip(0, 1)
    spreads = (squares - sums**2 / np.maximum(n_sampled, 1) + _MORE_ERROR) / (
        n_sampled + _MORE_DOCUMENTS
    )
    # How large a plain sample would be as precise. It is never less than the one that we have.
    smoothed = (n_sampled * rest + 1) / (n_sampled + 2)
    worth = n_sampled * np.maximum(smoothed * (1 - smoothed) / spreads, 1)
    # The sample's own noise, and that of the few documents that it may speak for.
    worth = worth * n_unknown / np.maximum(n_unknown + worth, 1)
    shares, lows, highs = ((known + n_unknown * s) / n for s in (rest, *wilson(rest, worth)))
    return GroupShares(sizes, shares, lows, highs, _marks(sizes, shares, lows, highs))


def _marks(
    sizes: np.ndarray, shares: np.ndarray, lows: np.ndarray, highs: np.ndarray
) -> np.ndarray:
    """Chance has two parts: which documents there are, and which of them were drawn."""
    weights = sizes[1:, None]
    others = np.maximum(sizes[0] - weights, 1)
    variances = ((highs - lows)[1:] / 4) ** 2 + shares[0] * (1 - shares[0]) / weights
    rest_shares = ((weights * shares[1:]).sum(axis=0) - weights * shares[1:]) / others
    rest_variances = ((weights**2 * variances).sum(axis=0) - weights**2 * variances) / others**2
    distances = np.abs(shares[1:] - rest_shares) / np.sqrt(variances + rest_variances + 1e-12)
    return marks_of(np.where(weights < sizes[0], 2 * ndtr(-distances), 1), shares)
