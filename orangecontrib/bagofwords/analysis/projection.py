"""Placing documents in a few dimensions: PCA and LSA, without a dense matrix."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, no_progress

#: Up to this many documents or terms, their matrix of dot products is decomposed whole.
MOST_FOR_DIRECT = 600


@dataclass(frozen=True, eq=False)
class Components:
    #: A row of length 1 for each component, with its largest loading positive.
    loadings: np.ndarray
    #: What is taken from each document first: the columns' means for PCA, zeros for LSA.
    centre: np.ndarray
    #: Each component's share of the columns' total variance.
    explained: np.ndarray

    @classmethod
    def fit(
        cls, matrix: sp.csr_matrix, k: int, centred: bool, progress: Progress = no_progress
    ) -> Components:
        """The first k, or as many as the documents have."""
        n_documents = matrix.shape[0]
        means = np.ones(n_documents) @ matrix / n_documents
        sum_of_squares = matrix.data @ matrix.data
        variance = sum_of_squares / n_documents - means @ means
        if variance <= 1e-12 * sum_of_squares / n_documents:
            raise BagError("A projection needs at least two documents that differ.")
        centre = means * centred
        values, loadings = _right_singular_vectors(matrix, centre, k, progress)
        loadings = loadings[values > 1e-11 * sum_of_squares]
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
        largest = loadings[np.arange(len(loadings)), np.abs(loadings).argmax(axis=1)]
        loadings *= np.sign(largest)[:, None]
        return cls(loadings, centre, (matrix @ loadings.T).var(axis=0) / variance)

    def transform(self, matrix: sp.csr_matrix) -> np.ndarray:
        return matrix @ self.loadings.T - self.centre @ self.loadings.T


def _right_singular_vectors(
    matrix: sp.csr_matrix, centre: np.ndarray, k: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Of the matrix less the centre: its largest squared singular values, and unscaled vectors."""
    n_documents, n_terms = matrix.shape
    size, transposed = min(matrix.shape), matrix.T.tocsr()
    by_documents = n_documents <= n_terms
    calls = count()

    def forward(vectors: np.ndarray) -> np.ndarray:
        return matrix @ vectors - centre @ vectors

    def backward(vectors: np.ndarray) -> np.ndarray:
        return transposed @ vectors - np.multiply.outer(centre, vectors.sum(axis=0))

    def squared(vector: np.ndarray) -> np.ndarray:
        progress(1 - 0.98 ** next(calls))
        return forward(backward(vector)) if by_documents else backward(forward(vector))

    if size > MOST_FOR_DIRECT:
        start = np.random.RandomState(0).uniform(-1, 1, size)
        values, vectors = eigsh(LinearOperator((size, size), squared, dtype=float), k, v0=start)
    elif by_documents:
        shifts = matrix @ centre
        products = (matrix @ transposed).toarray() - np.add.outer(shifts, shifts) + centre @ centre
        values, vectors = eigh(products)
    else:
        values, vectors = eigh(
            (transposed @ matrix).toarray() - n_documents * np.outer(centre, centre)
        )
    largest = np.argsort(-values)[:k]
    vectors = vectors[:, largest]
    return values[largest], (backward(vectors) if by_documents else vectors).T
