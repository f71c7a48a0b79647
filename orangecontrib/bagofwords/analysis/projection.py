"""Placing documents in a few dimensions: PCA and LSA without a dense matrix, and UMAP."""

from __future__ import annotations

import threading
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator, eigsh

from orangecontrib.bagofwords.core.counts import Progress, no_progress
from orangecontrib.bagofwords.core.errors import BagError

#: Up to this many documents or terms, their matrix of dot products is decomposed whole.
MOST_FOR_DIRECT = 600
LEAST_FOR_UMAP = 4

_NUMBA = threading.Lock()  # its default thread pool ends the process if two threads enter it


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
    calls = iter(range(1 << 62))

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


def umap_places(matrix: sp.csr_matrix, n_neighbours: int, min_distance: float) -> np.ndarray:
    """By cosine distance, and the same on every run. An empty document gets no place: NaN."""
    filled = np.flatnonzero(np.diff(matrix.indptr))
    if len(filled) < LEAST_FOR_UMAP:
        raise BagError(f"UMAP needs at least {LEAST_FOR_UMAP} documents with terms. Use PCA.")
    places = np.full((matrix.shape[0], 2), np.nan)
    with _NUMBA:
        from umap import UMAP  # takes seconds, so not before it is wanted

        neighbours = min(n_neighbours, len(filled) - 1)
        mapper = UMAP(neighbours, metric="cosine", min_dist=min_distance, random_state=0, n_jobs=1)
        places[filled] = mapper.fit_transform(matrix[filled])
    return places
