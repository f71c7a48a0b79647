import doctest
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from orangecontrib.bagofwords import BagError, BagOfWords
from orangecontrib.bagofwords.core import bag as bag_module
from orangecontrib.bagofwords.core import transformer
from tests.support import bag_rows

TEXTS = ["The owl sees a mouse.", "A mouse sees the barn, the owl."]


def test_the_example_in_the_docstring_holds():
    result = doctest.testmod(transformer)
    assert (result.failed, result.attempted) == (0, 3)


def test_importing_loads_neither_orange_nor_qt():
    code = "import sys, orangecontrib.bagofwords; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "orangecontrib.bagofwords.core.transformer" in modules
    unwanted = ("Orange", "orangecontrib.text", "orangewidget", "AnyQt", "PyQt")
    assert [name for name in modules if name.startswith(unwanted)] == []


@pytest.mark.parametrize("options", [{}, {"n_features": 4}, {"vocabulary": ["owl", "a"]}])
def test_the_matrix_is_what_orange_and_scikit_learn_expect(options):
    bag = BagOfWords(**options)
    for matrix in (bag.fit_transform(TEXTS), bag.transform(TEXTS)):
        assert type(matrix) is sp.csr_matrix
        assert (matrix.dtype, matrix.indices.dtype) == (np.float64, np.int32)
        assert all((np.diff(row.indices) > 0).all() for row in matrix)


def test_a_grid_search_finds_the_option_that_separates_the_classes():
    texts, labels = ["dog bites man", "man bites dog"] * 4, [0, 1] * 4
    grid = {"bagofwords__ngram_range": [(1, 1), (1, 2)], "bagofwords__df": ["smooth_idf"]}
    search = GridSearchCV(make_pipeline(BagOfWords(), MultinomialNB()), grid, cv=2)
    search.fit(texts, labels)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1.0]
    assert search.predict(["a man bites"]).tolist() == [1]


def test_it_takes_a_column_of_a_data_frame():
    frame = pd.DataFrame({"text": ["b a", None, "a"]}, dtype="string")
    columns = ColumnTransformer([("bag", BagOfWords(), "text")], sparse_threshold=0)
    assert columns.fit_transform(frame).tolist() == [[1, 1], [0, 0], [1, 0]]
    assert columns.get_feature_names_out().tolist() == ["bag__a", "bag__b"]


@pytest.mark.parametrize("options", [{"min_df": 2}, {"n_features": 5, "exclude": ["owl"]}])
def test_clones_and_pickles_give_the_same_matrix(options):
    bag = BagOfWords("bm25", "idf_plus_one", "pivoted", stop_words="en", **options)
    expected = bag.fit_transform(TEXTS).toarray()
    assert_array_equal(clone(bag).fit_transform(TEXTS).toarray(), expected)
    stored = pickle.dumps(bag)
    assert_array_equal(pickle.loads(stored).transform(TEXTS).toarray(), expected)
    assert b"pyarrow" not in stored


def test_a_pickle_from_a_later_release_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(bag_module, "FORMAT_VERSION", bag_module.FORMAT_VERSION + 1)
        stored = pickle.dumps(BagOfWords().fit(TEXTS))
    with pytest.raises(BagError, match="newer Orange3-BagOfWords"):
        pickle.loads(stored)


def test_documents_can_come_in_any_iterable_and_be_missing():
    documents = iter([np.str_("a"), None, float("nan"), np.array(["A", "A"]), ("a",)])
    assert bag_rows(BagOfWords(), documents) == [{"a": 1}, {}, {}, {"A": 2}, {"a": 1}]


def test_no_documents_give_no_rows():
    assert BagOfWords(df="idf", norm="l2").fit_transform([]).shape == (0, 0)
    assert BagOfWords().fit(TEXTS).transform([]).shape == (0, 6)


def test_transform_before_fit_is_an_error():
    with pytest.raises(NotFittedError):
        BagOfWords().transform(TEXTS)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ("one text", "not one string"),
        (pd.DataFrame({"text": TEXTS}), "not a table"),
        (np.array([TEXTS]).T, "not a table"),
        (["fine", 3], "Document 1 is of type int"),
        ([b"bytes"], "Document 0 is of type bytes"),
    ],
)
def test_what_is_no_list_of_documents_is_refused(documents, message):
    with pytest.raises(BagError, match=message):
        BagOfWords().fit(documents)


@pytest.mark.parametrize(
    "options",
    [
        {"tf": "Count"},
        {"df": None},
        {"norm": "l3"},
        {"k1": -1},
        {"b": 2},
        {"slope": float("nan")},
        {"analyzer": str.split},
        {"strip_accents": "ascii"},
        {"stop_words": "klingon"},
        {"ngram_range": 2},
        {"ngram_range": (0, 1)},
        {"ngram_range": (3, 2)},
        {"ngram_range": (1, 21)},
        {"min_df": 1.5},
        {"max_df": -1},
        {"max_features": 0},
        {"n_features": 10**9},
        {"vocabulary": "owl"},
        {"vocabulary": {"owl": 1}},
        {"exclude": [1]},
        {"order": "random"},
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(options):
    with pytest.raises(BagError, match=next(iter(options))):
        BagOfWords(**options).fit(TEXTS)
