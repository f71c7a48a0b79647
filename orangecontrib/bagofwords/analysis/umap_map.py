"""UMAP, in a process of its own: its compiled code cannot be stopped, and halts other threads."""

import threading
from concurrent.futures import BrokenExecutor, wait
from functools import cache

import numpy as np
import scipy.sparse as sp
from joblib.externals.loky import ProcessPoolExecutor

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Stopped, stop_point

LEAST_DOCUMENTS = 4
#: A stopped run on this few is left to end: a new process would have to compile UMAP again.
MOST_LEFT_RUNNING = 1000
_IDLE_SECONDS = 1800
_TURN = threading.Lock()


def umap_places(matrix: sp.csr_matrix, n_neighbours: int, min_distance: float) -> np.ndarray:
    """By cosine distance, and the same on every run. An empty document gets no place: NaN."""
    filled = np.flatnonzero(np.diff(matrix.indptr))
    if len(filled) < LEAST_DOCUMENTS:
        raise BagError(f"UMAP needs at least {LEAST_DOCUMENTS} documents with terms. Use PCA.")
    places = np.full((matrix.shape[0], 2), np.nan)
    while not _TURN.acquire(timeout=0.1):
        stop_point()
    try:
        neighbours = min(n_neighbours, len(filled) - 1)
        run = _process().submit(_fit, matrix[filled], neighbours, min_distance)
        while not wait([run], timeout=0.1).done:
            stop_point()
        places[filled] = run.result()
    except Stopped:
        if len(filled) > MOST_LEFT_RUNNING:
            end_process()
        raise
    except BrokenExecutor as error:
        end_process()
        raise BagError("UMAP ended early, probably for lack of memory. Use PCA.") from error
    finally:
        _TURN.release()
    return places


def end_process() -> None:
    _process().shutdown(kill_workers=True)
    _process.cache_clear()


@cache
def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS)


def _fit(matrix: sp.csr_matrix, n_neighbours: int, min_distance: float) -> np.ndarray:
    from umap import UMAP  # takes seconds, and only that process needs it

    mapper = UMAP(n_neighbours, metric="cosine", min_dist=min_distance, random_state=0, n_jobs=1)
    return mapper.fit_transform(matrix)
