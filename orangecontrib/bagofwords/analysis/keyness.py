"""Which terms a group of documents uses more, or less, than the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, xlogy
from scipy.stats import false_discovery_control

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point


@dataclass(frozen=True)
class Keyness:
    """Measures of a 2 × 2 table of words: this term or another, in the group or outside it.

    They rank terms, but are no tests: a document's words are not independent observations.
    """

    log_likelihood: np.ndarray
    chi_squared: np.ndarray
    #: The base-2 logarithm of the ratio of the term's shares. A count of 0 is taken as 0.5.
    log_ratio: np.ndarray
    #: 1 for a term that the group uses more than the rest do, -1 for less.
    direction: np.ndarray

    @classmethod
    def of(cls, inside: np.ndarray, outside: np.ndarray) -> "Keyness":
        """From each term's total count in the group and in the other documents."""
        counts = np.array([inside, outside], float)
        sizes = counts.sum(axis=1, keepdims=True)
        if not sizes.all():
            raise BagError("To compare a group with the rest, both must have some terms.")
        observed = np.array([counts, sizes - counts])
        expected = observed.sum(axis=1, keepdims=True) * sizes / sizes.sum()
        divisor = np.where(expected > 0, expected, 1)
        shares = np.maximum(counts, 0.5) / sizes
        return cls(
            np.maximum(2 * xlogy(observed, observed / divisor).sum(axis=(0, 1)), 0),
            ((observed - expected) ** 2 / divisor).sum(axis=(0, 1)),
            np.log2(shares[0] / shares[1]) * counts.any(axis=0),
            np.sign(observed[0, 0] - expected[0, 0]),
        )

    def strength(self, measure: str) -> np.ndarray:
        """The measure of that name, negative where the group uses the term less than the rest."""
        return self.log_ratio if measure == "log_ratio" else getattr(self, measure) * self.direction


@dataclass(frozen=True)
class PresenceTest:
    """Fisher's exact test on a table of documents: with the term or not, in the group or not."""

    #: Two-sided.
    p_values: np.ndarray
    #: Benjamini and Hochberg's, among the terms that occur.
    false_discovery_rates: np.ndarray
    #: 1 for a term that a larger share of the group's documents have, -1 for a smaller share.
    direction: np.ndarray

    @classmethod
    def of(
        cls, inside: np.ndarray, outside: np.ndarray, n_inside: int, n_outside: int
    ) -> "PresenceTest":
        """From how many documents have each term, and how many there are, on either side."""
        inside, outside = inside.astype(np.int64), outside.astype(np.int64)
        totals = inside + outside
        log_factorials = gammaln(np.arange(n_inside + n_outside + 1) + 1)
        p_values, rates = np.ones(len(totals)), np.ones(len(totals))
        # Terms in equally many documents share a distribution, and a million terms have only
        # some thousands of different totals.
        order = np.argsort(totals, kind="stable")
        distinct, starts = np.unique(totals[order], return_index=True)
        for total, terms in zip(distinct.tolist(), np.split(order, starts)[1:], strict=True):
            stop_point()
            possible = np.arange(max(0, total - n_outside), min(total, n_inside) + 1)
            cells = possible, n_inside - possible, total - possible, n_outside - total + possible
            log_chances = -np.sum([log_factorials[cell] for cell in cells], axis=0)
            p_values[terms] = _two_sided(log_chances)[inside[terms] - possible[0]]
        rates[totals > 0] = false_discovery_control(p_values[totals > 0])
        return cls(p_values, rates, np.sign(inside * n_outside - outside * n_inside))


def _two_sided(log_chances: np.ndarray) -> np.ndarray:
    """For each outcome, the chance of one that is no likelier. The chances need not sum to 1."""
    rising = np.sort(log_chances)
    sums = np.cumsum(np.exp(rising - rising[-1]))
    # Without the margin, rounding would decide between outcomes that are equally likely.
    return sums[np.searchsorted(rising, log_chances + 1e-7, "right") - 1] / sums[-1]
