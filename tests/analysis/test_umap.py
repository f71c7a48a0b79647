import contextvars
import os
import time

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import umap_map
from orangecontrib.bagofwords.analysis.umap_map import WORKER, umap_places
from orangecontrib.bagofwords.core.progress import Stopped, is_stopped

MATRIX = sp.random(20, 30, 0.4, "csr", random_state=0)


@pytest.fixture(autouse=True)
def _own_process():
    yield
    WORKER.end()


def by_umap_learn():
    from umap import UMAP

    return UMAP(5, metric="cosine", min_dist=0.1, random_state=0, n_jobs=1).fit_transform(MATRIX)


def test_umap_is_umap_learns_with_a_seed_and_leaves_empty_documents_out():
    found = umap_places(sp.vstack([sp.csr_matrix((1, 30)), MATRIX], "csr"), 5, 0.1)
    expected = WORKER.submit(by_umap_learn).result(120)  # there, UMAP is compiled already
    assert_array_equal(found, np.vstack([[np.nan, np.nan], expected]))
    assert np.isfinite(umap_places(MATRIX[:4], 15, 0)).all()
    with pytest.raises(BagError, match="at least 4 documents"):
        umap_places(MATRIX[:3], 5, 0.1)


@pytest.mark.parametrize(("most_left_running", "is_ended"), [(19, True), (20, False)])
def test_stopping_ends_the_process_of_a_large_run(monkeypatch, most_left_running, is_ended):
    monkeypatch.setattr(umap_map, "MOST_LEFT_RUNNING", most_left_running)
    monkeypatch.setattr(umap_map, "_fit", take_a_second)
    before, context = WORKER.submit(os.getpid).result(60), contextvars.copy_context()
    context.run(is_stopped.set, lambda: True)
    with pytest.raises(Stopped):
        context.run(umap_places, MATRIX, 5, 0.1)
    assert (WORKER.submit(os.getpid).result(60) != before) == is_ended


def take_a_second(*_):
    time.sleep(1)


def test_a_failure_is_told_with_its_own_cause(monkeypatch):
    monkeypatch.setattr(umap_map, "_fit", divmod)
    with pytest.raises(BagError, match="UMAP failed: TypeError: divmod expected 2 arguments"):
        umap_places(MATRIX, 5, 0.1)
