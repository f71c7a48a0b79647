"""Word forms, synonyms, and a vocabulary's entries."""

import pickle
from collections import Counter
from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.stem import SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer

from orangecontrib.bagofwords import BagError, BagOfWords
from tests.support import bag_rows, named_rows

FORMS = ["quality", "qualities", "deliver", "delivered", "delivers", "run", "running", "cat"]
texts = st.lists(st.lists(st.sampled_from(FORMS), max_size=6).map(" ".join), min_size=1, max_size=6)
STEMS = {"language": "en", "word_forms": "stems"}
stem = SnowballStemmer("english").stem


@given(texts, texts, st.sampled_from([(1, 1), (1, 2)]))
def test_stems_count_as_in_scikit_learn_with_nltks_stemmer(train, test, sizes):
    assume(any(train))
    theirs = CountVectorizer(
        tokenizer=lambda t: [*map(stem, t.split())], token_pattern=None, ngram_range=sizes
    )
    theirs.fit(train)
    ours = pickle.loads(pickle.dumps(BagOfWords(ngram_range=sizes, **STEMS).fit(train)))
    stems = [" ".join(map(stem, name.split())) for name in ours.get_feature_names_out()]
    expected = named_rows(theirs.transform(train + test), theirs.get_feature_names_out())
    assert named_rows(ours.transform(train + test), stems) == expected
    written = Counter(" ".join(train).split())
    for name in filter(str.isalpha, ours.get_feature_names_out()):
        assert written[name] == max(n for form, n in written.items() if stem(form) == stem(name))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": ["qualities"]}, {"runs": 3, "cat": 1}),
        ({"min_count": 3}, {"runs": 3}),
        ({"vocabulary": ["running", "run", "dog"]}, {"running": 3}),
        ({"synonyms": [["pet", "cats"], ["run", "quality"]]}, {"run": 5, "pet": 1}),
    ],
)
def test_the_other_options_see_the_merged_columns(options, expected):
    assert bag_rows(BagOfWords(**STEMS, **options), ["runs runs run quality qualities cat"]) == [
        expected
    ]


def test_forms_share_a_hashed_column():
    assert BagOfWords(n_features=999, **STEMS).fit_transform(["run runs"]).data.tolist() == [2]


def test_a_lemma_never_drops_a_negation_and_is_in_lower_case():
    assert bag_rows(BagOfWords(language="en", word_forms="lemmas"), ["I don't, I did"]) == [
        {"do": 1, "don't": 1, "i": 2}
    ]


@given(
    texts,
    st.lists(
        st.sampled_from(["deliver*", "*ing", "q*y", "deliver", "cat run*"]), min_size=1, unique=True
    ),
)
def test_wildcards_match_as_in_file_names(documents, entries):
    def count(words, entry):
        parts = entry.split()
        runs = zip(*(words[n:] for n in range(len(parts))), strict=False)
        return sum(all(map(fnmatchcase, run, parts)) for run in runs)

    bag = pickle.loads(pickle.dumps(BagOfWords(vocabulary=entries).fit(documents)))
    assert bag.get_feature_names_out().tolist() == entries
    expected = [[count(text.split(), entry) for entry in entries] for text in documents]
    assert bag.transform(documents).toarray().tolist() == expected


def test_an_entry_is_never_turned_into_another():
    entries, text = (
        ["not work", "the who", "Vitamin D", "C++"],
        "work who vitamin c; not work, The Who, vitamin D, C++",
    )
    options = {"vocabulary": entries, "stop_words": "en", "min_length": 2}
    found = dict.fromkeys(["not work", "the who", "vitamin d"], 1)
    assert bag_rows(BagOfWords(language="en", **options), [text]) == [found | {"c++": 1}]
    assert bag_rows(general := BagOfWords(**options), [text]) == [found]
    assert general.get_feature_names_out()[-1] == "c++"
    assert "cannot be found" in general.bag_.recipe.notes[0]


def test_the_transformer_takes_strings_and_tells_a_rows_terms():
    bag, theirs = BagOfWords(), CountVectorizer()
    documents = ["owl cat owl", "", "dog"]
    expected = [sorted(row) for row in theirs.inverse_transform(theirs.fit_transform(documents))]
    matrix = bag.fit_transform(documents)
    for given_matrix in (matrix, matrix.toarray()):
        assert [row.tolist() for row in bag.inverse_transform(given_matrix)] == expected
    if hasattr(theirs, "__sklearn_tags__"):
        assert bag.__sklearn_tags__().input_tags == theirs.__sklearn_tags__().input_tags
    else:
        assert bag._get_tags()["X_types"] == theirs._get_tags()["X_types"]
    with pytest.raises(BagError, match="not a table"):
        bag.fit(np.array([["a title", "a text"]] * 2))


def test_german_nouns_and_short_names_keep_their_own_lemmas():
    german, english = (BagOfWords(language=code, word_forms="lemmas") for code in ("de", "en"))
    assert bag_rows(german, ["Bett Zimmer Buch Bücher ging"]) == [
        {"bett": 1, "zimmer": 1, "buch": 2, "gehen": 1}
    ]
    assert bag_rows(english, ["AI is US"]) == [{"ai": 1, "be": 1, "us": 1}]


def test_a_lemmas_column_is_found_again_by_its_name():
    options, texts = (
        {"language": "en", "word_forms": "lemmas"},
        ["meetings meet founded find found mice"],
    )
    bag = BagOfWords(**options)
    expected = bag_rows(bag, texts)
    assert (
        bag_rows(BagOfWords(vocabulary=bag.get_feature_names_out(), **options), texts) == expected
    )


def test_synonyms_and_wildcards_are_spelled_as_the_text_is():
    bag = BagOfWords(synonyms=[["Price", "cost"], ["Cost", "fee"]])
    assert bag_rows(bag, ["price cost fee"]) == [{"price": 3}]
    bag = BagOfWords(language="fr", split_hyphens=True, vocabulary=["L'usin*", "e-mail*", "-3"])
    assert bag.fit_transform(["l'usine, e-mails, 3"]).toarray().tolist() == [[1, 1, 0]]
