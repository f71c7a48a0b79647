"""The transformer on iterators, and in parallel."""

import os
import weakref

import joblib
import pyarrow as pa
import pytest
from distributed import Client
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from orangecontrib.bagofwords import BagError, BagOfWords
from orangecontrib.bagofwords.core import counts, transformer

TEXTS = [f"w{n % 7} w{n % 11} all w{n % 3}" if n > 40 else "" for n in range(300)]


@pytest.fixture(autouse=True, scope="module")
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        for module in (counts, transformer):
            patch.setattr(module, "BATCH_CHARACTERS", 500)
        yield


def check(texts, **options):
    peer = CountVectorizer(ngram_range=(1, 2))
    expected = peer.fit_transform(texts).toarray().tolist()
    bag = BagOfWords(ngram_range=(1, 2), **options)
    assert bag.fit_transform(iter(texts)).toarray().tolist() == expected
    assert bag.get_feature_names_out().tolist() == peer.get_feature_names_out().tolist()
    assert bag.transform(iter(texts)).toarray().tolist() == expected


@given(st.lists(st.sampled_from(["", "aa", "bb aa", "cc " * 90]), max_size=100))
def test_an_iterator_gives_scikit_learns_matrix(texts):
    check([*texts, "aa bb"])


def test_text_is_let_go_once_it_is_counted():
    class Text(str):
        __hash__ = object.__hash__

    alive, most = weakref.WeakSet(), []

    def texts():
        for _ in range(2000):
            alive.add(text := Text("some words of a text"))
            most.append(len(alive))
            yield text

    assert BagOfWords().fit_transform(texts()).shape == (2000, 5)
    assert max(most) < 200


def test_a_bad_document_is_named_by_its_number():
    with pytest.raises(BagError, match="Document 300 is of type int"):
        BagOfWords().fit(iter([*TEXTS, 7]))


def test_processes_give_the_same():
    check(TEXTS, n_jobs=2)


@pytest.mark.skipif(joblib.__version__ < "1.3", reason="it is older than today's Dask")
def test_a_dask_cluster_gives_the_same():
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "n_workers": 1,
        "threads_per_worker": 2,
    }
    with Client(**local) as client, joblib.parallel_config(backend="dask"):
        check(TEXTS, n_jobs=-1)
        assert client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1] > 0


@pytest.mark.parametrize("n_cores", [1, 4])
def test_any_number_of_threads_gives_the_same(monkeypatch, n_cores):
    monkeypatch.setattr(os, "cpu_count", lambda: n_cores)
    check(TEXTS)


def test_counts_and_rows_past_the_smallest_types_stay_whole(monkeypatch):
    monkeypatch.setattr(counts, "BATCH_CHARACTERS", 600_000)
    texts = ["aa " * 70_000, "bb " * 256, *[""] * 70_000, "aa", *["cc"] * 300, "bb " * 70_000]
    expected = CountVectorizer().fit_transform(texts)
    assert (BagOfWords().fit_transform(texts) != expected).nnz == 0


@pytest.mark.parametrize("analyzer", ["word", "char", "char_wb"])
def test_the_order_of_first_appearance_does_not_depend_on_the_batches(monkeypatch, analyzer):
    bag = BagOfWords(analyzer=analyzer, ngram_range=(4, 5), order="appearance")
    texts = [f"{text} longer{n % 50}" for n, text in enumerate(TEXTS)] + ["a", "b c"]
    in_batches = bag.fit(texts).get_feature_names_out().tolist()
    monkeypatch.setattr(counts, "BATCH_CHARACTERS", 1_000_000)
    assert in_batches == bag.fit(texts).get_feature_names_out().tolist()


def test_arrow_gets_its_allocator_back_even_after_an_error():
    before = pa.default_memory_pool().backend_name
    with pytest.raises(BagError):
        BagOfWords().fit(["text", 7])
    assert pa.default_memory_pool().backend_name == before
