"""UMAP, in a process of its own: its compiled code cannot be stopped, and halts other threads."""

import threading
from concurrent.futures import wait
from importlib.util import find_spec

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.installing import install
from orangecontrib.bagofwords.analysis.worker import Worker, WorkerError
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, Stopped, stop_point

LEAST_DOCUMENTS = 4
#: A stopped run on this few is left to end: a new process would have to compile UMAP again.
MOST_LEFT_RUNNING = 1000
WORKER = Worker(idle_seconds=1800)
#: Ending the process for one widget must not end another's run.
_TURN = threading.Lock()


def has_umap() -> bool:
    return find_spec("umap") is not None


def install_umap(progress: Progress) -> None:
    install("umap-learn>=0.5.5", "umap.umap_", progress)
    if not has_umap():  # pip has made the user's own folder of packages, which is read at the start
        raise BagError("UMAP is installed. Restart Orange to use it.")


def umap_places(matrix: sp.csr_matrix, n_neighbours: int, min_distance: float) -> np.ndarray:
    """By cosine distance, and the same on every run. An empty document gets no place: NaN."""
    if not has_umap():
        raise BagError("UMAP is not installed yet. Press “Install UMAP”, or use PCA or LSA.")
    filled = np.flatnonzero(np.diff(matrix.indptr))
    if len(filled) < LEAST_DOCUMENTS:
        raise BagError(f"UMAP needs at least {LEAST_DOCUMENTS} documents with terms. Use PCA.")
    places = np.full((matrix.shape[0], 2), np.nan)
    while not _TURN.acquire(timeout=0.1):
        stop_point()
    try:
        run = WORKER.submit(_fit, matrix[filled], min(n_neighbours, len(filled) - 1), min_distance)
        while not wait([run], timeout=0.1).done:
            stop_point()
        places[filled] = run.result()
    except Stopped:
        if not run.cancel() and len(filled) > MOST_LEFT_RUNNING:
            WORKER.end()
        raise
    except WorkerError as error:
        raise BagError(f"UMAP failed: {error}. PCA and LSA still work.") from error
    finally:
        _TURN.release()
    return places


def _fit(matrix: sp.csr_matrix, n_neighbours: int, min_distance: float) -> np.ndarray:
    from umap import UMAP  # takes seconds, and only that process needs it

    mapper = UMAP(n_neighbours, metric="cosine", min_dist=min_distance, random_state=0, n_jobs=1)
    return mapper.fit_transform(matrix)
