"""Which terms a group of documents uses more, or less, than the rest."""

from dataclasses import dataclass

import numpy as np
from scipy.special import erfc, xlogy
from scipy.stats import false_discovery_control

from orangecontrib.bagofwords.core.errors import BagError


@dataclass(frozen=True)
class Keyness:
    """Each test is of a 2 × 2 table: this term or another, in the group or outside it."""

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


def false_discovery_rates(statistic: np.ndarray, is_tested: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's, for statistics with one degree of freedom."""
    rates = np.ones(len(statistic))
    # The chi-squared distribution's tail, which SciPy's general form takes seconds for.
    rates[is_tested] = false_discovery_control(erfc(np.sqrt(statistic[is_tested] / 2)))
    return rates
