"""Ways in which a bag of words can go silently wrong."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from Orange.classification import LogisticRegressionLearner, NaiveBayesLearner
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    Instance,
    StringVariable,
    Table,
)
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import (
    FrequencyFilter,
    LowercaseTransformer,
    MostFrequentTokensFilter,
    NGrams,
    PorterStemmer,
    RegexpFilter,
    RegexpTokenizer,
    SnowballStemmer,
    WhitespaceTokenizer,
    WordPunctTokenizer,
)
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.bridge.corpus import BagCorpus
from orangecontrib.bagofwords.runners.bag_of_words import description
from tests.corpora import (
    PETS,
    SuffixTagger,
    bag,
    build,
    make_corpus,
    make_table,
    names,
    preprocess,
    rows,
)
from tests.support import cases, dense


def tokenized(corpus, *steps):
    return preprocess(corpus, LowercaseTransformer(), RegexpTokenizer(), *steps)


def applied(trained, data):
    """The rows of the data in the trained columns: the same by Orange's conversion and by ours."""
    by_orange = rows(data.transform(trained.domain))
    assert rows(BagCorpus.from_table(trained.domain, data)) == by_orange
    return by_orange


def two_texts(first, second, active):
    variables = [StringVariable("Text"), StringVariable("Note")]
    return Corpus.from_numpy(
        Domain([], metas=variables),
        np.empty((len(first), 0)),
        metas=np.array([first, second], object).T,
        text_features=[variables[index] for index in active],
    )


@pytest.mark.parametrize(
    "make_filter", [lambda: FrequencyFilter(2), lambda: MostFrequentTokensFilter(4)]
)
def test_a_frequency_filter_is_not_refitted_on_new_documents(make_filter):
    step = make_filter()
    trained = bag(tokenized(make_corpus(), step, NGrams((1, 2))))
    before = set(step._lexicon)
    document = "the quick cat, the dog"
    expected = dict.fromkeys(["cat", "dog", "the cat", "cat the", "the dog"], 1) | {"the": 2}
    assert applied(trained, make_corpus([document])) == [expected]
    in_batch = applied(trained, make_corpus([document, *["quick fox runs"] * 5000, document]))
    assert in_batch[0] == in_batch[-1] == expected
    assert step._lexicon == before == {"the", "cat", "dog", "and"}
    step(make_corpus(["other words", "other words"]))  # as another widget might
    assert applied(trained, make_corpus([document])) == [expected]


def test_ngrams_from_preprocess_text_are_counted_once():
    corpus = tokenized(make_corpus(["a b c", "b c"]), NGrams((1, 2)))
    out = bag(corpus, ngram_range=(1, 3))
    assert rows(out)[0] == dict.fromkeys(["a", "b", "c", "a b", "b c"], 1)
    assert list(out.ngrams_iterator()) == [["a", "b", "c", "a b", "b c"], ["b", "c", "b c"]]
    assert (out.tokens.tolist(), out.ngram_range) == ([["a", "b", "c"], ["b", "c"]], (1, 2))


def test_all_that_the_input_had_is_kept():
    corpus = tokenized(Corpus.from_file("grimm-tales-selected")[5:9])
    corpus = corpus.add_column(ContinuousVariable("Year"), [1812, np.nan, 0, 1857])
    corpus.set_title_variable("Title")
    corpus.name, corpus.attributes["origin"] = "Tales", {"shelf": 3}
    with corpus.unlocked_reference():
        corpus.W = np.array([1.0, 2, 3, 4])
    out = bag(corpus)
    for part in ("ids", "W", "Y", "metas", "titles", "tokens"):
        assert getattr(out, part).tolist() == getattr(corpus, part).tolist(), part
    assert (out.name, out.language, out.attributes) == ("Tales", "en", corpus.attributes)
    assert (out.text_features, out.domain.metas) == (corpus.text_features, corpus.domain.metas)
    assert out.used_preprocessor.preprocessors == corpus.used_preprocessor.preprocessors
    assert out.domain.attributes[0] is corpus.domain["Year"]
    assert_array_equal(out.get_column("Year"), [1812, np.nan, 0, 1857])


def test_a_term_gives_way_to_a_column_of_its_name():
    texts = ["Kind Text", "Kind Kind", "other", "other"]
    corpus = preprocess(make_corpus(texts), WhitespaceTokenizer())
    out = bag(corpus)
    assert names(out) == ["Kind (term)", "Text (term)", "other"]
    assert out.domain.class_var is corpus.domain.class_var
    assert LogisticRegressionLearner()(out)(make_corpus(texts)).tolist() == [0, 0, 1, 1]
    assert list(out.ngrams_iterator())[:2] == [["Kind (term)", "Text (term)"], ["Kind (term)"] * 2]


def test_two_class_variables():
    targets = [DiscreteVariable("A", "xy"), ContinuousVariable("B")]
    domain = Domain([], targets, [StringVariable("Text")])
    out = bag(Corpus.from_list(domain, [["x", 1.5, "a b"], ["y", 2, "b"]]))
    assert out.domain.class_vars == tuple(targets)
    assert (out.Y.tolist(), rows(out)) == ([[0, 1.5], [1, 2]], [{"a": 1, "b": 1}, {"b": 1}])


def test_a_tag_is_added_once():
    trained = bag(tokenized(make_corpus(["dog barks", "dog"]), SuffixTagger(), NGrams((1, 2))))
    assert names(trained) == ["barks_VB", "dog_NN", "dog_NN barks_VB"]
    assert applied(trained, make_corpus(["Dog barks"])) == rows(trained)[:1]
    assert names(bag(trained)) == names(trained)
    assert set(next(trained.ngrams_iterator())) == set(names(trained))


@pytest.mark.parametrize("learner", [LogisticRegressionLearner(), NaiveBayesLearner()], ids=str)
def test_a_model_takes_a_plain_table_and_a_single_row(learner):
    corpus = tokenized(make_corpus(), PorterStemmer())
    trained = bag(corpus)
    model = learner(trained)
    assert model(make_table(["Cats purring", "barking dogs"])).tolist() == [0, 1]
    for data in (corpus, make_corpus(), make_table(), trained):
        assert [model(data[0]), model(data[3])] == [0, 1]


def test_an_instance_and_a_single_column_convert():
    trained, new = bag(make_corpus(["a b", "c"])), make_table(["b b", "C"])
    terms = Domain(trained.domain.attributes)
    assert [Instance(terms, row).x.tolist() for row in new] == [[0, 2, 0], [0, 0, 1]]
    assert new.get_column(trained.domain["b"]).tolist() == [2, 0]


@pytest.mark.parametrize("prepare", [lambda corpus: corpus, tokenized])
def test_new_data_is_read_from_the_column_that_was_fitted_on(prepare):
    trained = bag(prepare(make_corpus(["cat", "dog"])))
    assert applied(trained, prepare(two_texts(["cat"], ["dog"], active=[1]))) == [{"cat": 1}]
    assert applied(trained, make_corpus(["cat"], text_name="Body")) == [{"cat": 1}]
    two = make_table(["cat"], text_name="Body").add_column(StringVariable("Title"), ["dog"])
    with pytest.raises(BagError, match=r"no column “Text”.*right one of “Body”, “Title”"):
        two.transform(trained.domain)


def test_a_text_column_that_was_renamed_upstream_is_found_by_either_name():
    original = make_corpus(["cat", "dog"])
    trained = bag(original.transform(Domain([], metas=[original.domain["Text"].renamed("Body")])))
    for name in ("Text", "Body"):
        assert applied(trained, make_corpus(["dog"], text_name=name)) == [{"dog": 1}]


def test_new_data_gets_the_training_preprocessing_whatever_its_own():
    trained = bag(tokenized(make_corpus(), SnowballStemmer()))
    new = make_corpus(["Cats CHASING"])
    for data in (new, preprocess(new, WhitespaceTokenizer(), NGrams((2, 2))), bag(new, tf="sqrt")):
        assert applied(trained, data) == [{"cat": 1, "chase": 1}]
    raw = bag(make_corpus())
    assert applied(raw, tokenized(make_corpus(["chases"]), PorterStemmer())) == [{"chases": 1}]


@pytest.mark.parametrize(
    "steps",
    [
        [PorterStemmer()],
        [LowercaseTransformer(), RegexpFilter(), PorterStemmer()],
        [PorterStemmer(), WordPunctTokenizer()],
        [NGrams((1, 2)), LowercaseTransformer()],
        [LowercaseTransformer()],
    ],
    ids=lambda steps: ", ".join(map(str, steps)),
)
def test_the_training_text_gives_the_training_vectors(steps):
    trained = bag(preprocess(make_corpus(), *steps), df="idf", lowercase=False)
    assert applied(trained, make_table()) == rows(trained)
    assert applied(pickle.loads(pickle.dumps(trained)), make_table()) == rows(trained)


def test_tokens_of_unknown_origin_are_used_but_never_guessed():
    corpus = make_corpus(["one", "two"])
    corpus.store_tokens([["1"], ["2"]])
    result = build(corpus)
    assert applied(result.corpus, corpus) == rows(result.corpus) == [{"1": 1}, {"2": 1}]
    assert "new documents cannot be prepared" in next(description.warnings(result))
    with pytest.raises(BagError, match="new documents cannot be prepared"):
        make_corpus(["one"]).transform(result.corpus.domain)


@pytest.mark.parametrize("steps", [[], [WordPunctTokenizer()], [WhitespaceTokenizer(), NGrams()]])
def test_missing_text_is_an_empty_document(steps):
    texts = ["owl", "", None, np.nan, "?", " "]
    result = build(preprocess(make_corpus(texts), *steps))
    expected = [{"owl": 1}, {}, {}, {}, {}, {}]
    assert rows(result.corpus) == applied(result.corpus, make_table(texts)) == expected
    assert description.sizes(result) == "6 documents, 1 term, 5 empty documents"


def test_one_of_two_text_features_missing():
    corpus = preprocess(two_texts(["a", "why?"], ["", "b"], active=[0, 1]), WordPunctTokenizer())
    assert rows(bag(corpus)) == [{"a": 1}, {"why": 1, "?": 1, "b": 1}]


@pytest.mark.parametrize("tags", [None, [["NN", "NN"], ["NN"]]])
def test_an_empty_token_gets_no_column(tags):
    corpus = make_corpus(["a", "b"])
    corpus.store_tokens([["", "a"], [""]])
    corpus.pos_tags = tags
    assert names(pickle.loads(pickle.dumps(bag(corpus)))) == ["a_NN" if tags else "a"]


@pytest.mark.parametrize(
    "first",
    [
        lambda corpus: bag(corpus, df="idf", min_df=2),
        lambda corpus: bag(corpus, min_df=2).extend_attributes(np.ones((4, 1)), ["Topic 1"]),
        lambda corpus: BowVectorizer().transform(corpus),
    ],
    ids=["ours", "ours, then Topic Modelling", "Orange3-Text's"],
)
@pytest.mark.parametrize(
    "prepare", [lambda c: c, lambda c: tokenized(c, SuffixTagger(), NGrams((1, 2)))]
)
def test_a_second_bag_replaces_the_first(first, prepare):
    corpus = prepare(make_corpus())
    once, twice = bag(corpus), bag(first(corpus))
    n_terms = once.X.shape[1]
    assert names(twice)[:-n_terms] in ([], ["Topic 1"])
    assert twice.domain.attributes[-n_terms:] == once.domain.attributes
    assert_array_equal(dense(twice.X)[:, -n_terms:], dense(once.X))


def test_domains_are_equal_just_when_their_values_are():
    def domain(texts=PETS, steps=lambda: [PorterStemmer(), FrequencyFilter(1)], **options):
        return bag(tokenized(make_corpus(texts), *steps()), **{"df": "idf", **options}).domain

    first = domain()
    unused = domain(k1=9, b=0.1, slope=0.9, min_count=1)
    same = [
        domain(),
        domain(hidden=False),
        unused,
        pickle.loads(pickle.dumps(first)),
        copy.deepcopy(first),
    ]
    assert all(other == first and hash(other) == hash(first) for other in same)
    for other in (
        domain(tf="binary"),
        domain(norm="l2"),
        domain(drop_numbers=True),
        domain(texts=[*PETS, PETS[0]]),
        domain(steps=lambda: [PorterStemmer(), RegexpFilter("zebra")]),
        domain(stop_words="zebra"),
    ):
        assert [v.name for v in other] == [v.name for v in first]
        assert other.attributes[0] != first.attributes[0]


@pytest.mark.parametrize("prepare", [lambda corpus: corpus, tokenized])
def test_no_rows_in_no_rows_out(prepare):
    corpus = prepare(make_corpus())
    assert bag(corpus[:0], df="idf", norm="l2").X.shape == (0, 0)
    trained = bag(corpus, df="idf")
    for empty in (corpus[:0], make_table([]), trained[:0], bag(corpus[:0])):
        assert empty.transform(trained.domain).X.shape == (0, trained.X.shape[1])


def test_text_in_a_categorical_column():
    answer = DiscreteVariable("Answer", ("very good", "bad"))
    table = np.array([[0], [1], [np.nan]])
    out = bag(Corpus.from_numpy(Domain([answer]), table, text_features=[answer]))
    assert names(out) == ["bad", "good", "very"]
    assert_array_equal(dense(out.X), [[0, 1, 1], [1, 0, 0], [0, 0, 0]])
    assert out[1:].copy().documents[0] == "bad"
    new = Table.from_list(Domain([DiscreteVariable("Text", ["a cat"])]), [["a cat"]])
    assert applied(bag(make_corpus()), new) == [{"a": 1, "cat": 1}]


def test_any_script_gives_the_specified_columns():
    examples = cases("terms")["cases"]
    out = bag(make_corpus([example["text"] for example in examples]))
    assert list(out.ngrams_iterator()) == [example["terms"] for example in examples]
    assert [sum(row.values()) for row in rows(out)] == [len(e["terms"]) for e in examples]
