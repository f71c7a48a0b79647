from collections import Counter
from fractions import Fraction
from itertools import chain

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.metrics import mutual_info_score

from orangecontrib.bagofwords import BagError, BagOfWords
from orangecontrib.bagofwords.core.bag import Vectors
from orangecontrib.bagofwords.core.counts import BatchCounter
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.sequences import strings
from orangecontrib.bagofwords.core.vocabulary import Listed
from tests.support import WORDS, bag_rows, token_lists

TEXTS = ["the owl sees the mouse", "a mouse sees the barn", "the barn"]
thresholds = st.one_of(st.integers(1, 5), st.sampled_from([0.0, 0.1, 0.3, 0.5, 0.7, 1.0]))


def terms(documents=TEXTS, **options):
    return BagOfWords(**options).fit(documents).get_feature_names_out().tolist()


@given(token_lists, thresholds, thresholds)
def test_document_thresholds_are_scikit_learns(documents, min_df, max_df):
    assume(any(documents))
    theirs = CountVectorizer(analyzer=list, min_df=min_df, max_df=max_df)
    ours = BagOfWords(min_df=min_df, max_df=max_df)
    try:
        expected = theirs.fit_transform(documents)
    except ValueError:
        with pytest.raises(BagError, match=r"(Least|Most) documents"):
            ours.fit(documents)
    else:
        assert_array_equal(ours.fit_transform(documents).toarray(), expected.toarray())
        assert ours.vocabulary_ == theirs.vocabulary_


@given(token_lists, st.integers(1, 8), st.integers(1, 3))
def test_top_terms_break_ties_alphabetically_in_any_order_of_documents(documents, k, min_count):
    totals = Counter(chain(*documents))
    ranked = sorted((t for t in totals if totals[t] >= min_count), key=lambda t: (-totals[t], t))
    assume(ranked)
    for given_order in (documents, documents[::-1]):
        found = terms(given_order, max_features=k, min_count=min_count, order="frequency")
        assert found == ranked[:k]


@given(token_lists)
def test_appearance_order_is_that_of_reading(documents):
    expected = list(dict.fromkeys(chain(*documents)))
    assert terms([", ".join(tokens) for tokens in documents], order="appearance") == expected


def test_a_fraction_is_an_exact_share():
    documents = ["rare common"] * 7 + ["common"] * 93
    assert terms(documents, min_df=Fraction(7, 100)) == ["common", "rare"]


def test_each_rule_reports_what_it_removed_of_what_was_left():
    options = {"exclude": ("owl", "absent"), "min_df": 2, "max_df": 2, "max_features": 1}
    recipe = Recipe.from_options(options)
    vectors = Vectors.fit(recipe, BatchCounter(TEXTS, recipe.terms).run())
    assert vectors.removed == {"exclude": 1, "min_df": 1, "max_df": 1, "max_features": 2}
    assert vectors.bag.vocabulary.names.to_pylist() == ["barn"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_df": 3, "max_df": 2}, r"Least documents \(3 documents\) is above Most documents"),
        ({"min_df": 0.9, "max_df": 0.5}, r"\(90 % of the documents\) is above"),
        ({"min_count": 9}, "No terms are left: the rule “Least total count”"),
        ({"min_df": 3, "exclude": ["the"]}, "No terms are left: the rule “Least documents”"),
        ({"n_features": 8, "min_df": 2}, "Hashing keeps no list of terms"),
    ],
)
def test_rules_that_cannot_work_are_named(options, message):
    with pytest.raises(BagError, match=message):
        terms(**options)


def test_pruned_terms_count_for_nothing_in_a_documents_length():
    assert bag_rows(BagOfWords("relative", min_df=2), ["a b rare", "a b b b"]) == [
        {"a": 0.5, "b": 0.5},
        {"a": 0.25, "b": 0.75},
    ]


phrases = st.lists(st.sampled_from(WORDS[:4]), min_size=1, max_size=3).map(" ".join)


@given(token_lists, st.lists(phrases, min_size=1, max_size=8, unique=True), st.booleans())
def test_a_fixed_vocabulary_is_scikit_learns(documents, vocabulary, as_mapping):
    if as_mapping:
        vocabulary = {term: len(vocabulary) - 1 - i for i, term in enumerate(vocabulary)}
    texts = [" ".join(tokens) for tokens in documents]
    options = {"vocabulary": vocabulary, "ngram_range": (1, 3), "min_df": 4}
    theirs, ours = CountVectorizer(token_pattern=r"\S+", **options), BagOfWords(**options)
    expected = theirs.fit_transform(texts).toarray()
    assert_array_equal(ours.fit_transform(texts).toarray(), expected)
    assert_array_equal(ours.fit_transform(documents).toarray(), expected)
    assert ours.vocabulary_ == theirs.vocabulary_


def test_entries_are_spelled_as_the_text_is_and_may_be_phrases():
    entries = ["Bank of  England", "CAFÉ", "café!", "", "the", "T‑cell"]
    bag = BagOfWords(vocabulary=entries, stop_words="en")
    assert bag_rows(bag, ["The Bank of England's café; bank of England, T-cell"]) == [
        {"bank of england": 1, "café": 1, "the": 1, "t-cell": 1}
    ]
    assert bag.get_feature_names_out().tolist() == ["bank of england", "café", "the", "t-cell"]


def test_a_whole_text_as_an_entry_is_refused():
    with pytest.raises(BagError, match="has 30 words; a phrase can have 20 at most"):
        terms(vocabulary=["word " * 30])


@given(token_lists, token_lists, st.integers(1, 40), st.lists(st.sampled_from(WORDS), max_size=2))
def test_hashing_is_scikit_learns(train, test, n_features, exclude):
    theirs = HashingVectorizer(
        analyzer=lambda tokens: [token for token in tokens if token not in exclude],
        n_features=n_features,
        alternate_sign=False,
        norm=None,
    )
    ours = BagOfWords(n_features=n_features, exclude=exclude)
    assert_array_equal(ours.fit_transform(train).toarray(), theirs.transform(train).toarray())
    assert_array_equal(ours.transform(test).toarray(), theirs.transform(test).toarray())


def test_hashed_columns_are_numbered_so_that_they_sort():
    assert terms(n_features=11)[::5] == ["#00", "#05", "#10"]


@given(token_lists, st.integers(1, 5))
def test_top_terms_by_class_have_the_most_mutual_information(documents, k):
    documents = [*documents, ["ant"], ["bee"]]
    classes = [*"xyz" * 4][: len(documents)]
    terms = sorted({term for document in documents for term in document})
    scores = {
        t: mutual_info_score(classes, [t in document for document in documents]) for t in terms
    }
    chosen = BagOfWords(max_features=k, rank_by="class").fit(documents, classes)
    found = sorted(scores[term] for term in chosen.get_feature_names_out())
    assert found == pytest.approx(sorted(scores.values())[-k:])


@given(st.lists(st.integers(0, 300), unique=True), st.lists(st.integers(0, 300), max_size=4))
def test_a_few_terms_get_their_places_in_a_long_list(listed, asked):
    listed = [*range(301, 340), *listed]
    columns = Listed(strings(map(str, listed))).columns(strings(map(str, [*asked, 339, 339])))
    assert columns.tolist() == [listed.index(t) if t in listed else -1 for t in [*asked, 339, 339]]
