import contextvars
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import umap_map
from orangecontrib.bagofwords.analysis.umap_map import umap_places
from orangecontrib.bagofwords.core.progress import Stopped, is_stopped

MATRIX = sp.random(20, 30, 0.4, "csr", random_state=0)


@pytest.fixture(autouse=True)
def _own_process():
    yield
    umap_map.end_process()


def test_umap_is_umap_learns_with_a_seed_and_leaves_empty_documents_out():
    with ThreadPoolExecutor() as pool:  # so that both compile at once
        found = pool.submit(umap_places, sp.vstack([sp.csr_matrix((1, 30)), MATRIX], "csr"), 5, 0.1)
        from umap import UMAP

        mapper = UMAP(5, metric="cosine", min_dist=0.1, random_state=0, n_jobs=1)
        expected = mapper.fit_transform(MATRIX)
    assert_array_equal(found.result(), np.vstack([[np.nan, np.nan], expected]))
    assert np.isfinite(umap_places(MATRIX[:4], 15, 0)).all()
    with pytest.raises(BagError, match="at least 4 documents"):
        umap_places(MATRIX[:3], 5, 0.1)


@pytest.mark.parametrize(("most_left_running", "is_ended"), [(19, True), (20, False)])
def test_stopping_ends_the_process_of_a_large_run(monkeypatch, most_left_running, is_ended):
    monkeypatch.setattr(umap_map, "MOST_LEFT_RUNNING", most_left_running)
    before, context = umap_map._process(), contextvars.copy_context()
    context.run(is_stopped.set, lambda: True)
    with pytest.raises(Stopped):
        context.run(umap_places, MATRIX, 5, 0.1)
    assert (umap_map._process() is not before) == is_ended


def test_a_process_that_dies_gives_a_message_and_is_replaced(monkeypatch):
    monkeypatch.setattr(umap_map, "_fit", lambda *_: os._exit(1))
    with pytest.raises(BagError, match="UMAP ended early"):
        umap_places(MATRIX, 5, 0.1)
    monkeypatch.setattr(umap_map, "_fit", lambda *_: 7)
    assert (umap_places(MATRIX, 5, 0.1) == 7).all()
