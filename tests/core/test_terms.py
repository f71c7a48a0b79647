import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer

from orangecontrib.bagofwords import BagError, BagOfWords
from orangecontrib.bagofwords.core import counts
from orangecontrib.bagofwords.core.counts import BatchCounter
from orangecontrib.bagofwords.core.terms import TermRules
from tests.support import WORDS, bag_rows, named_rows, token_lists

ranges = st.lists(st.integers(1, 6), min_size=2, max_size=2).map(sorted).map(tuple)


def assert_same_as_scikit_learn(train, test, **options):
    train, test = ([" ".join(tokens) for tokens in documents] for documents in (train, test))
    theirs = CountVectorizer(token_pattern=r"\S+", **options)
    assume(any(map(theirs.build_analyzer(), train)))
    ours = BagOfWords(**options)
    assert_array_equal(ours.fit_transform(train).toarray(), theirs.fit_transform(train).toarray())
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())
    assert_array_equal(ours.transform(test).toarray(), theirs.transform(test).toarray())


@given(
    token_lists,
    token_lists,
    ranges,
    st.one_of(st.none(), st.just("english"), st.lists(st.sampled_from(WORDS), max_size=3)),
    st.sampled_from([None, "unicode"]),
)
def test_word_ngrams_are_scikit_learns(train, test, ngram_range, stop_words, strip_accents):
    assume(not (strip_accents and "über" in (stop_words or "")))  # we would strip that one too
    assert_same_as_scikit_learn(
        train, test, ngram_range=ngram_range, stop_words=stop_words, strip_accents=strip_accents
    )


@pytest.mark.filterwarnings("ignore:The parameter 'token_pattern'")
@given(token_lists, token_lists, ranges, st.sampled_from(["char", "char_wb"]))
def test_character_ngrams_are_scikit_learns(train, test, ngram_range, analyzer):
    assert_same_as_scikit_learn(train, test, ngram_range=ngram_range, analyzer=analyzer)


@given(st.lists(st.lists(st.text("ab \0é", max_size=3), max_size=5), min_size=1), ranges)
def test_tokens_are_used_as_they_are(documents, ngram_range):
    theirs = CountVectorizer(
        tokenizer=lambda tokens: [token for token in tokens if token],
        preprocessor=list,
        token_pattern=None,
        ngram_range=ngram_range,
    )
    assume(any(map(theirs.build_analyzer(), documents)))
    expected = named_rows(theirs.fit_transform(documents), theirs.get_feature_names_out())
    assert bag_rows(BagOfWords(ngram_range=ngram_range), documents) == expected


@given(token_lists, st.sampled_from(["word", "char", "char_wb"]), st.randoms())
def test_batches_and_the_form_of_a_document_do_not_matter(documents, analyzer, random):
    bag = BagOfWords(ngram_range=(1, 3), analyzer=analyzer)
    expected = bag_rows(bag, documents)
    mixed = [random.choice([tokens, " ".join(tokens)]) for tokens in documents]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "BATCH_CHARACTERS", 60)
        assert bag_rows(bag, mixed) == expected


def test_an_interrupted_count_goes_on_where_it_stopped(monkeypatch):
    monkeypatch.setattr(counts, "BATCH_CHARACTERS", 1)
    counting, seen = BatchCounter(["a", "b a", "c", "a"], TermRules()), []

    def stop_halfway(share):
        if share == 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        counting.run(stop_halfway)
    result = counting.run(seen.append)
    assert seen == [0.5, 0.75, 1]
    assert named_rows(result.matrix, result.terms.to_pylist()) == [
        {"a": 1},
        {"a": 1, "b": 1},
        {"c": 1},
        {"a": 1},
    ]


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"drop_numbers": True}, "3.14 1,000 2-1 ٣ b2 pd-1 👍", ["b2", "pd-1", "👍"]),
        ({"min_length": 3}, "a to the čaj", ["the", "čaj"]),
        (
            {"stop_words": "en"},
            "I don’t love the solar system",
            ["don't", "love", "solar", "system"],
        ),
        ({"stop_words": "en", "lowercase": False}, "The US and IT", ["IT", "US"]),
        ({"stop_words": "de", "strip_accents": True}, "Über für Häuser", ["hauser"]),
        ({"stop_words": "sl"}, "mačka in pes", ["mačka", "pes"]),
        ({"stop_words": ["OWL", "Café"]}, "owl cafe\u0301 barn", ["barn"]),
        ({"stop_words": ["of"], "ngram_range": (2, 2)}, "bank of england", ["bank england"]),
    ],
)
def test_rules_about_words(options, text, expected):
    assert BagOfWords(**options).fit([text]).get_feature_names_out().tolist() == expected


def test_rules_about_words_look_past_a_tag():
    rules = TermRules(tagged=True, stop_list=("the",), min_length=2, drop_numbers=True)
    tokens = ["the_DT", "a_DT", "12_CD", "big_dog_NN"]
    assert rules.wanted_words([tokens]).to_lists() == [["big_dog_NN"]]


@pytest.mark.parametrize("token", [3, None, b"bytes", "\ud83d"])
def test_a_token_that_is_no_string_is_refused(token):
    with pytest.raises(BagError, match="Every token must be a valid string"):
        BagOfWords().fit([["fine", token]])
