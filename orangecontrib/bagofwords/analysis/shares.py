"""How many documents have each code, in each group, and which differences chance can explain."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.stats import false_discovery_control, hypergeom

from orangecontrib.bagofwords.analysis.intervals import wilson

#: Of the differences that get a mark, this share may be chance.
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class GroupShares:
    """A row for all documents and then one for each group; a column for each code."""

    sizes: np.ndarray
    shares: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    #: 1 or −1 where the group has more or fewer than the other documents, beyond chance; else 0.
    marks: np.ndarray

    @property
    def counts(self) -> np.ndarray:
        return np.rint(self.shares * self.sizes[:, None])


def percentages(shares: np.ndarray) -> np.ndarray:
    """With one decimal. A half goes up, as in Excel: 85 of 2,000 are 4.3 %, not NumPy's 4.2."""
    return np.floor(1000 * shares + 0.5 + 1e-9) / 10


def membership(groups: np.ndarray | None, n_documents: int) -> sp.csr_matrix:
    """A row that has all documents, and then one for each group. Groups are numbered from 0."""
    everyone = sp.csr_matrix(np.ones((1, n_documents)))
    if groups is None:
        return everyone
    each = sp.csr_matrix((np.ones(n_documents), (groups, np.arange(n_documents))))
    return sp.vstack([everyone, each], "csr")


def count_shares(members: np.ndarray | sp.spmatrix, within: sp.csr_matrix) -> GroupShares:
    """`members` is not 0 where a document has a code. `within` is a `membership`."""
    counts = (within @ (sp.csr_matrix(members) != 0).astype(float)).toarray()
    sizes = np.diff(within.indptr)
    n = sizes[:, None]
    shares = counts / np.maximum(n, 1)
    # Fisher's exact test of each group against the rest, by doubling the smaller tail.
    drawn = sizes[0], counts[0], n[1:]
    tails = hypergeom.cdf(counts[1:], *drawn), hypergeom.sf(counts[1:] - 1, *drawn)
    marks = marks_of(2 * np.minimum(*tails), shares)
    return GroupShares(sizes, shares, *wilson(shares, n), marks)


def marks_of(p_values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """`p_values` has a row for each group. All are corrected together (Benjamini and Hochberg)."""
    marks = np.zeros(shares.shape, int)
    is_tested = np.broadcast_to((shares[0] > 0) & (shares[0] < 1), p_values.shape)
    if is_tested.any():
        adjusted = np.ones(p_values.shape)
        adjusted[is_tested] = false_discovery_control(p_values[is_tested].clip(0, 1))
        marks[1:] = np.sign(shares[1:] - shares[0]) * (adjusted <= FALSE_DISCOVERIES)
    return marks
