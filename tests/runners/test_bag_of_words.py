import itertools
import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from Orange.classification import SVMLearner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from Orange.preprocess.transformation import Transformation
from orangecontrib.text import Corpus
from orangecontrib.text.preprocess import (
    FrequencyFilter,
    LowercaseTransformer,
    NGrams,
    PorterStemmer,
    RegexpTokenizer,
)
from orangecontrib.text.vectorization import BowVectorizer
from orangecontrib.text.widgets.utils.words import create_words_table
from sklearn.feature_extraction.text import TfidfTransformer

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.bridge.columns import TableBag
from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.core.recipe import Recipe
from orangecontrib.bagofwords.core.terms import TermRules
from orangecontrib.bagofwords.runners.bag_of_words import description, runner
from orangecontrib.bagofwords.runners.bag_of_words.options import OPTIONS
from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner
from tests.corpora import (
    SuffixTagger,
    bag,
    build,
    make_corpus,
    make_table,
    names,
    preprocess,
    rows,
    word_table,
)
from tests.support import dense

STEMMING = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer()


def test_the_output_keeps_oranges_contract():
    out = bag(make_corpus())
    assert isinstance(out, Corpus)
    assert (type(out.X), out.X.dtype, out.X.indices.dtype) == (sp.csr_matrix, np.float64, np.int32)
    assert names(out) == sorted(names(out))
    for variable in out.domain.attributes:
        assert (type(variable), variable.sparse) == (ContinuousVariable, True)
        assert variable.attributes == dict.fromkeys(
            ["bow-feature", "skip-normalization", "hidden"], True
        )


@pytest.mark.parametrize(
    ("tf", "df", "norm"),
    itertools.product(
        {"count": "Count", "binary": "Binary", "sublinear": "Sublinear"}.items(),
        {"none": "(None)", "idf": "IDF", "log_idf": "Smooth IDF"}.items(),
        {"none": "(None)", "l1": BowVectorizer.L1, "l2": BowVectorizer.L2}.items(),
    ),
)
def test_from_the_same_tokens_the_numbers_are_orange3_texts(tf, df, norm):
    corpus = preprocess(Corpus.from_file("deerwester"), *STEMMING, NGrams((1, 2)))
    theirs = BowVectorizer(norm[1], tf[1], df[1]).transform(corpus)
    ours = bag(corpus, tf=tf[0], df=df[0], norm=norm[0])
    assert names(ours) == names(theirs)
    assert_allclose(dense(ours.X), dense(theirs.X))


@pytest.mark.parametrize("make", [make_corpus, make_table])
def test_the_input_is_not_changed(make):
    data = make()
    before = pickle.dumps(data)
    out = bag(data, df="idf")
    assert pickle.dumps(data) == before
    assert out.documents == make_corpus().documents


def test_weights_thresholds_and_exclusions_never_recount(monkeypatch):
    counted = []
    terms = TermRules.terms
    monkeypatch.setattr(TermRules, "terms", lambda *args: counted.append(1) or terms(*args))
    corpus = make_corpus()
    making = BagOfWordsRunner(corpus)
    for options in (
        {},
        {"tf": "bm25", "df": "entropy", "norm": "l2"},
        {"min_df": 2, "max_df": "80%", "min_count": 2, "max_features": 1},
        {"exclude": ["cat"], "order": "frequency", "dense": True},
        {"n_features": 8, "hidden": False},
    ):
        making.run(BagOfWordsRequest(corpus, {"stop_words": "a", **options}))
    assert len(counted) == 1
    making.run(BagOfWordsRequest(corpus, {"stop_words": "the"}))
    assert len(counted) == 2


def test_terms_has_each_terms_figures_and_is_a_list_of_words():
    terms = build(make_corpus(["a a b", "a c", "a c"]), df="idf", exclude=["b"]).terms
    assert terms.metas[:, 0].tolist() == ["a", "c"]
    assert terms.domain.metas[0].attributes["type"] == "words"
    assert_allclose(terms.X, [[4, 3, 0, 0], [2, 2, np.log(1.5), 2 / 3 * np.log(1.5)]])


def test_rules_about_words_apply_to_tokens_too():
    corpus = preprocess(make_corpus(["Because 12 running dogs of X"]), *STEMMING, SuffixTagger())
    out = bag(corpus, stop_language="en", stop_words="Running", drop_numbers=True, min_length=2)
    assert names(out) == ["dog_NN"]


def test_dense_output_has_the_same_values_also_for_new_documents():
    sparse, full = (bag(make_corpus(), df="idf", dense=flag) for flag in (False, True))
    assert_array_equal(full.X, dense(sparse.X))
    assert_array_equal(make_corpus().transform(full.domain).X, full.X)


@pytest.mark.parametrize(
    ("limit", "options"), [("MOST_DENSE_CELLS", {"dense": True}), ("MOST_COLUMNS", {})]
)
def test_too_large_an_output_is_refused_but_its_terms_are_listed(limit, options, monkeypatch):
    monkeypatch.setattr(runner, limit, 2)
    result = build(make_corpus(["a b c"]), **options)
    assert (result.corpus, len(result.terms)) == (None, 3)
    assert "Prune the vocabulary" in result.refusal
    assert names(bag(make_corpus(["a b c"]), max_features=2, **options)) == ["a", "b"]


@pytest.mark.parametrize(
    "options",
    [
        {"ngram_range": (1, 2), "min_df": 2, "df": "idf"},
        {"analyzer": "char_wb", "ngram_range": (2, 3), "max_features": 9},
        {"n_features": 5},
    ],
    ids=str,
)
def test_a_documents_terms_are_the_columns_in_which_it_has_a_value(options):
    out = bag(make_corpus(), **options)
    without_text = out.transform(Domain(out.domain.attributes[1:]))
    for data in (out, out[1:3], out[:, 1:], without_text):
        assert [set(terms) for terms in data.ngrams_iterator()] == [set(row) for row in rows(data)]


@pytest.mark.parametrize("options", [{"min_df": 3}, {"df": "idf"}, {"n_features": 4}])
def test_other_widgets_still_see_every_token(options):
    corpus = preprocess(make_corpus(), *STEMMING)
    out = bag(corpus, **options)
    for data in (out, out.extend_attributes(np.ones((4, 1)), ["Word count"])):
        assert list(data.ngrams) == list(corpus.ngrams)


def test_word_cloud_can_find_the_documents_of_any_word_or_phrase():
    out = bag(make_corpus(["don't go", "go"]), ngram_range=(1, 2))
    assert [{"don't", "don't go"} <= set(t) for t in out.ngrams_iterator()] == [True, False]


def test_a_plain_tables_text_is_its_wordiest_column_even_if_categorical():
    titles = make_table(["a long text"]).add_column(StringVariable("Title"), ["short"])
    assert names(bag(titles[:, ["Title", "Text"]])) == ["a", "long", "text"]
    answers = Table.from_list(Domain([DiscreteVariable("Answer", ["so so"])]), [["so so"]])
    assert rows(bag(answers)) == [{"so": 2}]


def test_the_pieces_of_a_contraction_are_stop_words_but_not_those_of_a_phrase():
    corpus = preprocess(make_corpus(["I'd mind, we're"]), *STEMMING[:2])
    assert names(bag(corpus, stop_language="en")) == ["mind"]
    result = build(make_corpus(["中心"]), stop_words="中国", language=None)
    assert names(result.corpus) == ["中", "心"]
    assert "ignored, since each is several words: 中国." in next(description.warnings(result))


def test_a_word_list_on_the_corpus_input_is_pointed_out():
    assert "Vocabulary input?" in next(description.warnings(build(create_words_table(["a"]))))


def test_preprocessing_after_the_bag_shows_its_own_tokens():
    again = preprocess(bag(make_corpus(["Cats, dogs"]), exclude=["cats"]), *STEMMING)
    assert list(again.ngrams) == [["cat", "dog"]]


class TestVocabulary:
    def test_it_fixes_the_columns_and_their_order(self):
        words = word_table("Dog", "", "the CAT", "zebra", "dog")
        result = build(make_corpus(["the cat saw a dog", "cat"]), vocabulary=words, min_df=2)
        assert names(result.corpus) == ["dog", "the cat", "zebra"]
        assert dense(result.corpus.X).tolist() == [[1, 1, 0], [0, 0, 0]]
        assert result.share_outside == pytest.approx(2 / 6)

    def test_entries_are_preprocessed_as_the_text_was(self):
        corpus = preprocess(make_corpus(), *STEMMING, FrequencyFilter(2))
        out = bag(corpus, vocabulary=word_table("Barking", "Dogs barking", "rare dogs"))
        assert names(out) == ["bark", "dog bark", "rare dog"]
        assert dense(out.X).sum(axis=0).tolist() == [2, 2, 0]

    @pytest.mark.parametrize(
        ("steps", "options"),
        [
            (STEMMING, {"ngram_range": (1, 2)}),
            ((*STEMMING, SuffixTagger()), {}),
            ((), {"analyzer": "char_wb", "ngram_range": (2, 3)}),
            ((), {"ngram_range": (1, 3), "order": "frequency"}),
        ],
    )
    def test_terms_as_vocabulary_gives_the_same_bag(self, steps, options):
        corpus = preprocess(make_corpus(["Universities agreed", "ฉันชอบแมว 猫 don't"]), *steps)
        first = build(corpus, **options)
        second = bag(corpus, vocabulary=first.terms, **options)
        assert (names(second), rows(second)) == (names(first.corpus), rows(first.corpus))

    def test_a_word_is_stemmed_but_a_stem_is_not_stemmed_again(self):
        corpus = preprocess(make_corpus(["experiments", "experimental houses"]), *STEMMING)
        out = bag(corpus, vocabulary=word_table("experiment", "hous"))
        assert rows(out) == [{"experi": 1}, {"hous": 1}]
        other = preprocess(make_corpus(["other"]), *STEMMING, FrequencyFilter(1))
        assert names(bag(other, vocabulary=build(corpus).terms)) == ["experi", "experiment", "hous"]

    def test_entries_that_become_one_term_are_pointed_out(self):
        result = build(make_corpus(), vocabulary=word_table("cat!", "Dog", "dog", "(cat)"))
        assert list(description.warnings(result)) == [
            "Vocabulary entries share a column: “cat!” and “(cat)” are both “cat”."
        ]

    def test_character_entries_are_lowered_with_the_text(self):
        options = {"analyzer": "char", "ngram_range": (3, 3)}
        assert rows(bag(make_corpus(["Cat"]), vocabulary=word_table("CAT"), **options)) == [
            {"cat": 1}
        ]

    def test_the_column_marked_as_words_is_taken_as_extract_keywords_sends_it(self):
        words = create_words_table(["mouse", "cat"]).add_column(ContinuousVariable("TF-IDF"), 1)
        words = words.add_column(StringVariable("Terms"), ["dog", "dog"])
        assert names(bag(make_corpus(), vocabulary=words)) == ["mouse", "cat"]

    def test_a_categorical_column_serves_and_its_first_word_is_not_lost_as_a_heading(self):
        column = DiscreteVariable("mouse", ("cat", "dog"))
        words = Table.from_list(Domain([column]), [["dog"], [None], ["cat"]])
        result = build(make_corpus(), vocabulary=words)
        assert names(result.corpus) == ["mouse", "dog", "cat"]
        assert "“mouse” is taken as the first entry" in next(description.warnings(result))

    @pytest.mark.parametrize(
        ("table", "message"),
        [
            (Table.from_numpy(None, np.ones((2, 2))), "no column of words"),
            (word_table("", " "), "“Words” of the Vocabulary table is empty"),
            (Corpus.from_file("andersen"), "could be in “Title” or “Content”"),
        ],
    )
    def test_a_table_that_is_no_word_list_is_refused(self, table, message):
        with pytest.raises(BagError, match=message):
            build(make_corpus(), vocabulary=table)


class TestReference:
    def test_the_corpus_gets_its_words_columns_and_weights_whatever_the_options(self):
        trained = bag(preprocess(make_corpus(), *STEMMING), df="idf", stop_words="the")
        result = build(make_table(["The CATS zoom", "barking"]), trained, tf="binary", min_df=2)
        assert result.corpus.domain.attributes == trained.domain.attributes
        assert rows(result.corpus) == [{"cat": np.log(2)}, {"bark": np.log(2)}]
        assert result.share_outside == pytest.approx(1 / 3)

    def test_a_model_then_converts_nothing_column_by_column(self, monkeypatch):
        trained = bag(make_corpus(["Kind cat", "Kind dog"]), lowercase=False)
        model = pickle.loads(pickle.dumps(SVMLearner()(trained)))
        new = bag(word_table("dog", "cat", name="Text"), reference=trained)
        for owner, method in ((Transformation, "__call__"), (TableBag, "matrix")):
            monkeypatch.setattr(owner, method, lambda *_: pytest.fail("computed again"))
        assert model(new).tolist() == [1, 0]

    @pytest.mark.parametrize("other", [make_corpus(), BowVectorizer().transform(make_corpus())])
    def test_it_must_come_from_our_widget(self, other):
        with pytest.raises(BagError, match="output of one Bag of Words of this add-on"):
            build(make_corpus(), reference=other)


def count_table(counts, terms="abc", with_names=False):
    metas = np.array([[f"d{i}"] for i in range(len(counts))], object)[:, : int(with_names)]
    domain = Domain([*map(ContinuousVariable, terms)], metas=[StringVariable("Name")][:with_names])
    return Table.from_numpy(domain, np.array(counts, float), metas=metas)


class TestCounts:
    COUNTS = ((2, 0, 1), (1, 3, 0), (0, 0, 4))

    def test_they_are_weighted_as_scikit_learn_weighs_them_now_and_for_new_rows(self):
        theirs = TfidfTransformer().fit(self.COUNTS)
        out = bag(count_table(self.COUNTS), df="smooth_idf", norm="l2")
        assert names(out) == ["a", "b", "c"]
        assert_allclose(dense(out.X), dense(theirs.transform(self.COUNTS)))
        new = count_table([[5, 9, 1]], terms="cza").transform(out.domain)
        assert_allclose(dense(new.X), dense(theirs.transform([[1, 0, 5]])))
        assert list(out.ngrams_iterator()) == [["a", "c"], ["a", "b"], ["c"]]

    def test_columns_that_file_loads_as_categorical_are_counts_too(self, tmp_path):
        (tmp_path / "counts.csv").write_text("a,b,c\n1,2,3\n0,1,5\n1,1,4\n")
        table = Table(str(tmp_path / "counts.csv"))
        assert [v.is_discrete for v in table.domain.attributes] == [True, True, False]
        for data in (table, table.to_sparse()):
            assert dense(bag(data).X).tolist() == [[1, 2, 3], [0, 1, 5], [1, 1, 4]]

    def test_a_column_of_ids_is_the_text_only_on_request(self):
        table = count_table(self.COUNTS, with_names=True)
        assert names(bag(table, min_df=2)) == ["a", "c"]
        assert names(bag(table, source="text")) == ["a", "b", "c", "d0", "d1", "d2"]

    def test_a_bags_counts_can_be_weighted_later_and_still_follow_the_text(self):
        direct = bag(make_corpus(), df="idf")
        later = bag(bag(make_corpus()), source="counts", df="idf")
        assert rows(later) == rows(direct) == rows(make_corpus().transform(later.domain))

    @pytest.mark.parametrize(
        ("value", "message"),
        [(-1, "negative"), (0.5, "already weighted"), (np.nan, "missing"), (1e19, "above")],
    )
    def test_what_is_no_count_is_refused(self, value, message):
        with pytest.raises(BagError, match=f"“b” is not a column of counts: .*{message}"):
            build(count_table([[1, 0, 1], [0, value, 2]]))

    def test_whole_numbers_that_we_weighted_are_refused(self):
        with pytest.raises(BagError, match="already weighted"):
            build(bag(make_corpus(), tf="binary"), source="counts")


def test_each_option_reaches_a_field_and_starts_at_its_default():
    general = BagOfWordsRequest(None, {"language": None, "html": False})
    recipe = Recipe.from_options(general.recipe_options())
    assert (recipe, BagOfWordsRequest(None, {}).layout) == (Recipe(), Layout())
    stages = (
        recipe.terms,
        recipe.terms.words,
        recipe.forms,
        recipe.columns,
        recipe.weighting,
        Layout(),
    )
    assert OPTIONS.keys() - {name for stage in stages for name in vars(stage)} == {
        "source",
        "text_columns",
        "one_of_each",
    }
