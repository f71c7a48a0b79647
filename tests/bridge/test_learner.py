import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from Orange.classification import CalibratedLearner, LogisticRegressionLearner
from Orange.data import (
    ContinuousVariable,
    DiscreteVariable,
    Domain,
    Instance,
    StringVariable,
    Table,
)
from Orange.evaluation import CA, R2, CrossValidation
from Orange.preprocess import Scale
from Orange.preprocess.transformation import Transformation
from orangecontrib.text.preprocess import LowercaseTransformer, PorterStemmer, RegexpTokenizer
from orangecontrib.text.vectorization import BowVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis.methods import METHODS
from orangecontrib.bagofwords.bridge import extra_terms
from orangecontrib.bagofwords.bridge.coefficients import Coefficients
from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.core.terms import TermRules
from tests.corpora import (
    PETS,
    bag,
    build,
    make_corpus,
    make_table,
    names,
    preprocess,
    rows,
    word_table,
)
from tests.support import WORDS

STEMMING = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer()
texts = st.lists(
    st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), min_size=8, max_size=12
)
recipes = st.sampled_from(
    [
        {},
        {"df": "idf", "norm": "l2", "min_df": 2},
        {"tf": "bm25", "df": "entropy", "norm": "pivoted", "max_df": "70%", "order": "frequency"},
        {"ngram_range": (1, 2), "max_features": 9, "exclude": ["cat"], "dense": True},
        {"n_features": 8, "df": "smooth_idf"},
    ]
)


def described(model):
    return dict(model.describe())


@settings(max_examples=30)
@given(texts, recipes, st.sampled_from(list(METHODS)))
def test_a_model_of_a_fold_is_the_model_of_those_documents_alone(documents, options, method):
    labels, fold = np.arange(len(documents)) % 2, [5, 0, 1, 2, 3, 6]
    alone = build(make_corpus([documents[row] for row in fold], labels[fold]), **options)
    whole = bag(make_corpus(documents, labels), **options)
    assume(alone.vectors.matrix.nnz and whole.X.shape[1])
    in_fold, by_itself = (TextLearner(method)(data) for data in (whole[fold], alone.corpus))
    assert_array_equal(in_fold.features.names, by_itself.features.names)
    assert_array_equal(in_fold.classifier.coefficients, by_itself.classifier.coefficients)
    new = make_table(documents)
    assert_allclose(in_fold(whole, in_fold.Probs), by_itself(new, by_itself.Probs), rtol=1e-12)


@given(texts, recipes)
def test_the_preprocessor_fits_the_bag_on_the_fold_alone(documents, options):
    alone, whole = (
        bag(make_corpus(documents[:5]), **options),
        build(make_corpus(documents), **options),
    )
    assume(any(rows(alone)))
    refitted = whole.preprocessor()(whole.corpus[:5])
    assert (refitted.domain.attributes, rows(refitted)) == (alone.domain.attributes, rows(alone))
    held_out = make_table(documents[5:]).transform(alone.domain)
    assert rows(whole.corpus[5:].transform(refitted.domain)) == rows(held_out)


def test_with_a_reference_the_preprocessor_keeps_its_vocabulary():
    result = build(make_corpus(), reference=bag(make_corpus(["cat zebra"])))
    assert names(result.preprocessor()(result.corpus[:2])) == ["cat", "zebra"]


def test_no_fold_tokenizes_or_converts_column_by_column(monkeypatch):
    corpus = make_corpus(PETS * 3, [0, 0, 1, 1] * 3)
    result = build(preprocess(corpus, *STEMMING), df="idf", min_df=2)
    LogisticRegressionLearner()(result.corpus)  # a shortcut's first use tries the slow way too
    for owner, name in ((TermRules, "terms"), (Transformation, "__call__")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("done again, or slowly"))
    folds = CrossValidation(k=3)
    ours = folds(result.corpus, [TextLearner()], suppresses_exceptions=False)
    learners, refit = [LogisticRegressionLearner()], result.preprocessor()
    theirs = folds(result.corpus, learners, refit, suppresses_exceptions=False)
    assert CA(ours) == CA(theirs) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_model_takes_any_table_with_the_text_and_survives_saving(method):
    trained = bag(preprocess(make_corpus(), *STEMMING))
    stored = pickle.dumps(TextLearner(method)(trained))
    assert b"postman." not in stored  # no document, only terms
    model, new = pickle.loads(stored), ["PURRING cats", "barking dogs"]
    categorical = Table.from_list(Domain([DiscreteVariable("Text", new)]), [[0], [1]])
    for data in (make_corpus(new), make_table(new), bag(make_corpus(new)), categorical):
        assert (
            model(data).tolist()
            == [model(data[0]), model(Instance(data.domain, data[1]))]
            == [0, 1]
        )
    value, probabilities = model(trained[3], model.ValueProbs)
    assert (value, probabilities.tolist()) == (1, model(trained, model.Probs)[3].tolist())
    assert len(model(make_table([]))) == 0
    with pytest.warns(UserWarning, match="“Body” was read in place of “Text”"):
        assert model(make_table(new, text_name="Body")).tolist() == [0, 1]


@pytest.mark.parametrize("options", [{}, {"n_features": 4096}])
def test_a_text_with_no_known_word_gets_the_class_priors(options):
    model = TextLearner()(bag(make_corpus(PETS, [0, 1, 1, 1]), **options))
    assert_allclose(model(make_table(["zebra", "", "?!"]), model.Probs), [[0.25, 0.75]] * 3)


def test_the_users_weighting_is_respected_and_plain_counts_get_the_models():
    chosen, plain = (
        TextLearner("nb_svm", pairs_and_pieces=False)(bag(make_corpus(), **o))
        for o in ({"tf": "sqrt"}, {})
    )
    assert chosen.features.matrix(make_table(["cat " * 9])).data.tolist() == [3]
    assert described(chosen)["Weights"] == "Square root (as in Bag of Words)"
    assert plain.features.matrix(make_table(["cat " * 9])).data.tolist() == [1]
    assert described(plain)["Weights"] == "Binary, L2 (Euclidean) (chosen to suit the model)"


@pytest.mark.parametrize("steps", [(), STEMMING])
def test_orange3_texts_columns_are_refitted_with_their_weighting(steps):
    theirs = BowVectorizer(BowVectorizer.L1, BowVectorizer.SUBLINEAR, BowVectorizer.SMOOTH)
    corpus = preprocess(make_corpus([*PETS, "A zebra!"], [0, 0, 1, 1, 0]), *steps)
    model, alone = TextLearner()(theirs.transform(corpus)[:4]), theirs.transform(corpus[:4])
    assert model.features.names.tolist() == names(alone)
    assert_allclose(model.features.matrix(make_table()).toarray(), alone.X.toarray())


@pytest.mark.parametrize("make", [make_corpus, make_table])
def test_a_corpus_without_a_bag_gets_one(make):
    model = TextLearner()(make())
    assert model(make_table(["cat", "dog"])).tolist() == [0, 1]
    assert described(model)["Source"] == "Raw text of “Text”"


def test_columns_that_were_removed_stay_removed():
    data = bag(make_corpus(), df="idf", norm="l2")
    few = data.transform(Domain(["dog", "cat"], "Kind", ["Text"], source=data.domain))
    model = TextLearner()(few)
    assert model.features.names.tolist() == ["cat", "dog"]
    assert_allclose(model.features.matrix(make_table()).toarray(), few.X.toarray()[:, ::-1])


def test_a_removed_word_stays_out_of_every_fold():
    result = build(make_corpus(), max_features=5)
    without = result.corpus[:, [*(n for n in names(result.corpus) if n != "cat"), "Kind", "Text"]]
    expected = [name for name in names(bag(make_corpus(PETS[:3]), max_features=5)) if name != "cat"]
    model = TextLearner()(without[:3])
    assert names(result.preprocessor()(without[:3])) == model.features.names.tolist() == expected
    assert len(model(without[3:])) == 1


@pytest.mark.parametrize("df", ["none", "idf"])
def test_the_columns_of_a_reference_are_not_refitted(df):
    data = bag(make_corpus(), reference=bag(make_corpus(["cat", "dog", "zebra"]), df=df))
    model = TextLearner()(data)
    assert model.features.names.tolist() == ["cat", "dog", "zebra"]
    assert df == "none" or model.features.matrix(make_table(["dog"])).data == [np.log(3)]


def test_a_table_of_plain_counts_gets_the_models_weighting():
    domain = Domain([*map(ContinuousVariable, "ab")], DiscreteVariable("Kind", "xy"))
    table = Table.from_numpy(domain, np.array([[3, 0], [4, 1], [0, 5], [1, 3]]), [0, 0, 1, 1])
    model = TextLearner()(bag(table))
    assert (model(table).tolist(), model.features.from_counts) == ([0, 0, 1, 1], True)


def test_a_feature_counts_whatever_type_it_was_loaded_as():
    corpus = make_corpus(["same"] * 6).add_column(ContinuousVariable("Stars"), [1, 1, 2, 4, 5, 5])
    model = TextLearner(other_columns=["Stars"])(bag(corpus))
    new = make_table(["same"] * 2).add_column(DiscreteVariable("Stars", ["5", "1"]), [0, 1])
    assert model(new).tolist() == [1, 0]
    unrated = make_table(["zebra"]).add_column(ContinuousVariable("Stars"), [np.nan])
    assert model(unrated, model.Probs).tolist() == [[0.5, 0.5]]
    with pytest.raises(BagError, match="“Stars” was a number in training, but is “many”"):
        model(make_table(["same"]).add_column(StringVariable("Stars"), ["many"]))


def test_documents_without_a_word_in_common_give_no_certainty():
    model = TextLearner()(make_corpus([*(f"w{i} v{i}" for i in range(9)), "of"]))
    assert 0.5 < model(make_table(["of"]), model.Probs)[0, 1] < 0.99


def test_a_saved_model_holds_no_document_of_a_categorical_column():
    domain = Domain([DiscreteVariable("Text", PETS)], DiscreteVariable("Kind", "xy"))
    table = Table.from_numpy(domain, np.arange(4)[:, None], [0, 0, 1, 1])
    assert b"postman." not in pickle.dumps(TextLearner()(bag(table)))


def test_a_text_that_is_renamed_after_the_bag_is_still_refitted():
    data = bag(make_corpus())
    metas = [data.domain["Text"].renamed("Body")]
    renamed = data.transform(Domain(data.domain.attributes, data.domain.class_vars, metas))
    assert "postman" not in TextLearner()(renamed[[0, 1, 3]]).features.names


def test_columns_that_cannot_be_refitted_are_used_as_they_are_with_a_warning():
    data = bag(make_corpus(), df="idf")
    without_text = data.transform(Domain(data.domain.attributes, data.domain.class_vars))
    for given_data in (without_text, Scale(Scale.NoCentering, Scale.Span)(data)):
        model = TextLearner()(given_data)
        assert_array_equal(model.features.matrix(make_table()).toarray(), given_data.X.toarray())
        assert "have seen the test folds" in next(model.warnings())


@pytest.mark.parametrize("method", ["svm", "multinomial_nb"])
def test_ordinary_features_are_used_beside_the_terms(method):
    corpus = make_corpus(["same words"] * 8).add_column(
        ContinuousVariable("Size"), [-900, -800, np.nan, -700, 50, 60, 70, 80]
    )
    corpus = corpus.add_column(DiscreteVariable("Shop", "abc"), [0, 0, 1, 0, 2, 2, 2, np.nan])
    model = TextLearner(method, other_columns=["Size", "Shop"])(bag(corpus))
    expected = ["same", "words", "same words", "Size", "Shop=a", "Shop=b", "Shop=c"]
    assert Coefficients.of(model).names.tolist() == expected
    assert model(corpus).tolist() == [0] * 4 + [1] * 4
    assert described(model)["Other columns"] == "“Size”, “Shop”"
    with pytest.raises(BagError, match="no column “Size”, which the model uses"):
        model(make_table(["same"]))


def test_documents_without_a_class_or_a_weight_are_left_out_and_counted():
    corpus = make_corpus([*PETS, "zebra", "yak"], [0, 0, 1, 1, np.nan, 0])
    with corpus.unlocked_reference():
        corpus.W = np.array([1, 1, 1, 1, 1, 0.0])
    model, expected = TextLearner()(bag(corpus)), TextLearner()(bag(make_corpus()))
    assert_array_equal(model.classifier.coefficients, expected.classifier.coefficients)
    assert model.n_left_out == 2


def test_instance_weights_decide_between_documents_that_disagree():
    corpus = make_corpus(["cat", "cat", "dog", "dog"] * 3, [0, 1, 0, 1] * 3)
    for weights, expected in (([9, 1, 1, 9.0], [0, 1]), ([1, 9, 9, 1.0], [1, 0])):
        with corpus.unlocked_reference():
            corpus.W = np.array(weights * 3)
        assert TextLearner()(bag(corpus))(make_table(["cat", "dog"])).tolist() == expected


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n_documents", [2, 3])
def test_classes_with_one_document_or_none(method, n_documents):
    kind = DiscreteVariable("Kind", ["feline", "unused", "canine"])
    domain = Domain([], kind, make_corpus().domain.metas)
    listed = [["feline", "cat"], ["canine", "dog"], ["canine", "dog barks"]]
    model = TextLearner(method)(Table.from_list(domain, listed[:n_documents]))
    values, probabilities = model(Table.from_list(domain, listed[:2]), model.ValueProbs)
    assert (values.tolist(), probabilities[:, 1].tolist()) == ([0, 2], [0, 0])
    assert "classes with one document: feline" in next(model.warnings())


def with_target(*class_vars):
    corpus = make_corpus()
    return corpus.transform(Domain([], class_vars, corpus.domain.metas))


def with_weight(weight):
    corpus = make_corpus()
    with corpus.unlocked_reference():
        corpus.W = np.full(4, weight)
    return corpus


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (make_corpus(labels=[1, 1, 1, np.nan]), "two classes or more, but has only “canine”"),
        (make_corpus([]), "two classes or more, but has none"),
        (with_target(), "one target variable, but has none"),
        (with_target(*map(ContinuousVariable, "ab")), "but has several"),
        (with_target(ContinuousVariable("Stars")), "different values of “Stars”, but has none"),
        (with_weight(-1.0), "weights are negative or missing"),
        (make_corpus(["", "..."]), "There are no terms"),
        (Table("iris"), "neither text nor the columns of a Bag of Words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_learned_from_gets_a_message(data, message):
    with pytest.raises(BagError, match=message):
        TextLearner()(data)


def test_oranges_calibrated_learner_can_wrap_it():
    data = bag(make_corpus(PETS * 3, [0, 0, 1, 1] * 3))
    assert CalibratedLearner(TextLearner())(data)(make_table()).tolist() == [0, 0, 1, 1]


def test_the_coefficients_give_the_probabilities():
    model = TextLearner()(bag(make_corpus(), tf="binary"))
    table = Coefficients.of(model).table()
    weights = dict(zip(table.metas[:, 0], table.X, strict=True))
    odds = np.exp(weights["(intercept)"] + weights["cat"] + weights["barks"])
    assert_allclose(model(make_table(["cat barks"]), model.Probs)[0], odds / odds.sum())
    assert names(table) == ["feline", "canine"]
    assert weights["cat"][0] > 0 > weights["cat"][1]


def test_copies_of_texts_bring_no_confidence():
    generator = np.random.RandomState(0)
    texts = [" ".join(f"w{n}" for n in generator.randint(200, size=8)) for _ in range(160)]

    def confidence(times):
        model = TextLearner()(make_corpus(texts[:60] * times, [0, 1] * 30 * times))
        return model(make_table(texts[60:]), model.Probs).max(axis=1).mean()

    assert confidence(1) < 0.62  # the classes are noise
    assert confidence(4) < 0.62


def test_a_learner_with_the_preprocessor_takes_half_filled_labels():
    result = build(make_corpus([*PETS, "zebra"], [0, 0, 1, 1, np.nan]))
    model = LogisticRegressionLearner(preprocessors=[result.preprocessor()])(result.corpus)
    assert "zebra" not in names(model)


def test_a_reference_that_chose_by_these_documents_classes_cannot_be_tested_on_them():
    chosen = bag(make_corpus(), max_features=4, rank_by="class")
    same = bag(make_corpus(), reference=chosen)
    with pytest.raises(BagError, match="test documents in view"):
        TextLearner()(same[1:3])(same)
    other = bag(make_corpus(["cat", "my cat", "dog", "my dog"]), reference=chosen)
    assert TextLearner()(other[1:3])(other).tolist() == [0, 0, 1, 1]


def test_a_column_with_no_known_word_does_not_stand_in_for_the_text():
    model = TextLearner()(make_corpus())
    with pytest.raises(BagError, match=r"“Country” was read .* knows none of its words"):
        model(make_table(["France", "Peru"], text_name="Country"))
    new = make_table(["dog"], text_name="TEXT").add_column(StringVariable("Name"), ["Cat Smith"])
    with pytest.warns(UserWarning, match="“TEXT” was read"):
        assert model(new).tolist() == [1]


@given(texts)
def test_words_pairs_and_pieces_are_three_of_scikit_learns_vectorizers(documents):
    documents = [f"{text} a same start" for text in documents]
    model = TextLearner()(bag(make_corpus(documents[1:]), language=None))
    blocks = [
        TfidfVectorizer(sublinear_tf=True, lowercase=False, **options).fit(documents[1:])
        for options in (
            {"token_pattern": r"\S+"},
            {"token_pattern": r"\S+", "ngram_range": (2, 2), "min_df": 2},
            {"analyzer": "char_wb", "ngram_range": (4, 4), "min_df": 2},
        )
    ]
    ours, start = model.features.matrix(make_table(documents)).toarray(), 0
    for block in blocks:
        end = start + len(block.vocabulary_)
        order = [block.vocabulary_[name] for name in model.features.names[start:end]]
        assert_allclose(ours[:, start:end], block.transform(documents).toarray()[:, order])
        start = end
    assert start == ours.shape[1]


def test_pairs_tell_a_negation_and_pieces_a_misspelling():
    texts = ["good, not bad", "excellent", "bad, not good", "terrible"] * 3
    corpus = make_corpus([f"{text} {n}" for n, text in enumerate(texts)], [0, 0, 1, 1] * 3)
    new = make_table(["not bad", "excelent", "not good", "terible"])
    assert TextLearner()(corpus)(new).tolist() == [0, 0, 1, 1]
    assert TextLearner(pairs_and_pieces=False)(corpus)(new).tolist() != [0, 0, 1, 1]


@pytest.mark.parametrize(
    "options",
    [
        {"min_df": 2},
        {"exclude": ["cat"]},
        {"df": "idf"},
        {"stop_language": "en"},
        {"ngram_range": (1, 2)},
        {"language": "en", "word_forms": "stems"},
        {"vocabulary": word_table("cat", "dog")},
    ],
    ids=lambda options: [*options][-1],
)
def test_terms_that_the_user_shaped_get_nothing_added(options):
    data = bag(make_corpus(), **options)
    assert TextLearner()(data).features.names.tolist() == names(data)


def test_a_corpus_over_the_budget_goes_without_pieces_and_says_so(monkeypatch):
    monkeypatch.setattr(extra_terms, "MOST_WORDS_FOR_PIECES", 10)
    model = TextLearner()(make_corpus())
    expected = "2 word pairs; the corpus is too large for character pieces"
    assert described(model)["Added to the words"] == expected
    assert model(make_table()).tolist() == [0, 0, 1, 1]


def test_a_words_coefficient_is_the_score_of_that_word_alone():
    model = TextLearner()(make_corpus())
    table = Coefficients.of(model).table()
    weights = dict(zip(table.metas[:, 0], table.X, strict=True))
    assert set(weights) == {"(intercept)", *names(bag(make_corpus())), "and the", "the dog"}
    odds = np.exp(weights["(intercept)"] + weights["barks"])
    assert_allclose(model(make_table(["barks"]), model.Probs)[0], odds / odds.sum())


def test_an_array_is_refused():
    data = bag(make_corpus())
    for array in (data.X, data.X.toarray(), data.X.toarray()[0]):
        with pytest.raises(BagError, match="the table itself"):
            TextLearner()(data)(array)


def test_a_number_is_cross_validated_saved_and_predicted_for_one_row():
    domain = Domain([], ContinuousVariable("Stars"), [StringVariable("Text")])
    listed = [[stars, f"{word} {n}"] for n in range(10) for stars, word in ((1, "bad"), (5, "top"))]
    data = bag(Table.from_list(domain, listed))
    assert R2(CrossValidation(k=4)(data, [TextLearner()], suppresses_exceptions=False)) > 0.9
    model = pickle.loads(pickle.dumps(TextLearner("multinomial_nb")(data)))
    assert [round(model(data[0])), round(model(data[1]))] == [1, 5]
    assert described(model)["Model"].startswith("Ridge regression")
