import ast
import csv
import pickle
import pprint
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from Orange.data import ContinuousVariable, Domain, Table
from orangecontrib.text.preprocess import LowercaseTransformer, RegexpTokenizer
from orangecontrib.text.vectorization import BowVectorizer

from orangecontrib.bagofwords.analysis.themes.general_words import are_general
from orangecontrib.bagofwords.analysis.themes.profiles import NO_THEME
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.runners.themes.runner import ThemesRequest, ThemesRunner
from orangecontrib.bagofwords.tables.texts import corpus_of
from scripts.canvas import EXAMPLES
from tests.corpora import bag, preprocess

with (EXAMPLES / "made-up-survey-answers.csv").open(encoding="utf-8") as stream:
    ANSWERS = [row["answer"] for row in csv.DictReader(stream)]

#: Three subjects, which praise and blame cut across.
REVIEWS = [
    f"The {subject} {opinion}."
    for subjects in (
        ("battery", "batteries", "battery and charger"),
        ("delivery", "deliveries", "delivery by courier"),
        ("setup", "set-up", "setup and its manual"),
    )
    for subject in subjects
    for opinion in ("is great, I love it", "was awful, really bad", "is very good")
]


def run(data, *changes, **options):
    """With the changes made one after the other, as the widget makes them."""
    runner = ThemesRunner(corpus_of(data) if isinstance(data, list) else data)
    result = runner.run(ThemesRequest(**options))
    for change in changes:
        result = runner.run(ThemesRequest(**options | {"steps": (*result.steps, change)}))
    return result


def names(table, variable=None):
    variable = variable or table.domain["Theme"]
    return [variable.values[int(value)] for value in table.get_column(variable)]


def applied(result, texts):
    variable = result.documents.domain["Theme"]
    return names(corpus_of(texts).transform(Domain([], metas=[variable])), variable)


def number_of(result, name):
    return next(theme.number for theme in result.overview.themes if theme.name == name)


def test_themes_are_subjects_and_blanks_and_strays_have_none():
    found = names(run([*REVIEWS, "", "Great, I love it!", "Purple giraffes"]).documents)
    assert found == [*["Battery"] * 9, *["Delivery"] * 9, *["Setup"] * 9, *["No theme"] * 3]


@pytest.mark.parametrize(
    ("language", "subjects", "opinions"),
    [
        ("de", ["Der Akku", "Die Lieferung"], ["ist sehr gut", "war leider schlecht", "ist toll"]),
        ("fr", ["La batterie", "L'écran"], ["est très bonne", "n'est pas super", "est parfaite"]),
        ("ru", ["Батарея", "Доставка"], ["очень хорошая", "просто ужасная", "отличная"]),
        ("sl", ["Baterija", "Dostava"], ["je zelo dobra", "je res slaba", "je odlična"]),
        ("zh", ["价格", "服务"], ["非常好", "真的不错", "太差"]),
    ],
)
def test_praise_makes_no_theme_in_other_languages(language, subjects, opinions):
    texts = [f"{subject} {opinion}" for subject in subjects for opinion in opinions * 2]
    found = [name.lower() for name in names(run(texts, language=language).documents)]
    assert found == [s.lower().replace("'", " ").split()[-1] for s in subjects for _ in range(6)]


def test_general_words_spoil_phrases_but_not_words_that_only_share_a_stem():
    terms = ["loved", "excel", "great price", "set up", "up", "out of stock", "the"]
    assert are_general(terms, "en").tolist() == [True, False, True, False, True, False, True]


def test_ignored_words_make_no_theme_in_any_of_their_forms():
    result = run(REVIEWS, ignored="Batteries, charger")
    assert names(result.documents)[:9] == ["No theme"] * 9


def test_a_number_that_the_documents_cannot_fill_is_reported():
    assert len(run(ANSWERS, n_themes=5).themes) == 6
    assert "give only" in run(REVIEWS, n_themes=30).warnings[0]


def test_shuffled_rows_get_the_same_themes():
    shuffled = random.Random(0).sample(ANSWERS, len(ANSWERS))
    first, second = (
        dict(zip(t, names(run(t).documents), strict=True)) for t in (ANSWERS, shuffled)
    )
    assert first == second
    assert len(set(first.values())) > 8


def test_changes_survive_saving_and_sorted_and_added_rows():
    found = run(ANSWERS, selected=(0,))
    delivery, app, moved = number_of(found, "Delivery"), number_of(found, "App"), "Fix the app."
    edited = run(
        ANSWERS,
        {"do": "rename", "theme": delivery, "name": "Shipping"},
        {"do": "merge", "themes": [number_of(found, "Stock")], "into": delivery},
        {"do": "move", "documents": found.keys.selection([ANSWERS.index(moved)]), "into": delivery},
        {"do": "split", "theme": app},
        {"do": "start", "words": "chat bot, surveys"},
    )
    before = dict(zip(ANSWERS, names(edited.documents), strict=True))
    assert before[moved] == before["My size is always out of stock."] == "Shipping"
    assert (
        before["Fewer surveys ;)"] == before["Your chat bot goes round in circles."] == "Chat bot"
    )
    texts = sorted([*ANSWERS, *REVIEWS * 3])
    saved = tuple(ast.literal_eval(pprint.pformat(edited.steps)))
    after = dict(zip(texts, names(run(texts, steps=saved).documents), strict=True))
    assert before.items() <= after.items()
    assert after["The delivery is very good."] == "Shipping"


def test_a_split_parts_just_that_themes_documents():
    two = {"do": "merge", "themes": [number_of(run(REVIEWS), "Delivery")], "into": NO_THEME}
    left = sorted({0, 1, 2} - set(two["themes"]))
    changes = (
        two,
        {"do": "merge", "themes": left, "into": left[0]},
        {"do": "split", "theme": left[0]},
    )
    expected = [*["Battery"] * 9, *["No theme"] * 9, *["Setup"] * 9]
    assert names(run(REVIEWS, *changes).documents) == expected


def test_a_change_that_cannot_be_made_is_explained_and_dropped():
    for change, reason in (
        ({"do": "split", "theme": NO_THEME}, "cannot be split"),
        ({"do": "start", "words": "the, 42"}, "Stop words"),
    ):
        result = run(REVIEWS, change)
        assert len(result.steps) == 1
        assert reason in result.warnings[0]
    assert "“zebra”" in run(REVIEWS, {"do": "start", "words": "manual, zebra"}).warnings[0]


def test_names_stay_distinct():
    renames = ({"do": "rename", "theme": theme, "name": "No theme"} for theme in (0, 1))
    values = run(REVIEWS, *renames).documents.domain["Theme"].values
    assert {"No theme", "No theme (2)", "No theme (3)"} < set(values)


@pytest.mark.parametrize(
    "prepare",
    [
        lambda corpus: corpus,
        lambda corpus: preprocess(corpus, LowercaseTransformer(), RegexpTokenizer()),
        lambda corpus: bag(corpus, word_forms="stems", df="idf", ngram_range=(1, 2)),
        lambda corpus: BowVectorizer().transform(corpus),
    ],
    ids=["text", "tokens", "our bag", "Orange3-Text's bag"],
)
def test_the_column_gives_new_documents_what_it_gave_its_own(prepare):
    result = run(prepare(corpus_of(ANSWERS)), {"do": "start", "words": "Chat"})
    assert applied(result, ANSWERS) == names(result.documents)
    new = applied(result, ["The app, again", "", "a chat"])
    assert [name[:3] for name in new] == ["App", "No ", "Cha"]
    assert not result.documents.domain.attributes
    app = next(theme for theme in result.overview.themes if theme.name.startswith("App"))
    assert result.terms.spans("Your App, sir", app.marked) == [(5, 8)]


def test_the_users_bag_decides_the_terms():
    shaped = bag(corpus_of(REVIEWS), exclude=("battery", "batteries", "charger"))
    assert names(run(shaped).documents)[:9] == ["No theme"] * 9


def test_term_columns_without_a_text_are_enough():
    terms = [ContinuousVariable(name) for name in ("cat", "purr", "dog", "bark")]
    for term in terms:
        term.attributes["bow-feature"] = True
    table = Table.from_numpy(Domain(terms), np.repeat([[0.5, 1, 0, 0], [0, 0, 1, 0.5]], 4, axis=0))
    documents = run(table).documents
    assert names(documents) == ["Cat, purr"] * 4 + ["Bark, dog"] * 4
    assert names(table.transform(documents.domain)) == names(documents)


def test_the_column_is_saved_without_documents_and_equals_that_of_a_rerun():
    texts = [*REVIEWS, "Zebulon's battery"]
    variable = run(texts).documents.domain["Theme"]
    saved = pickle.dumps(variable)
    assert b"ebulon" not in saved
    assert pickle.loads(saved) == run(texts).documents.domain["Theme"]
    assert hash(pickle.loads(saved)) == hash(variable)
    assert variable.compute_value != run(texts[9:]).documents.domain["Theme"].compute_value
    assert variable.values[int(variable.compute_value(corpus_of(["batteries"])[0]))] == "Battery"


def test_data_without_documents_or_text_is_refused():
    with pytest.raises(BagError, match="no documents"):
        run([])
    with pytest.raises(BagError, match="neither text"):
        run(Table("iris"))


words = st.sampled_from(["ant", "bee", "cats", "cat", "the", "good", "42", "猫", "-", "ice cream"])


@settings(max_examples=40)
@given(
    st.lists(st.lists(words, max_size=5).map(" ".join), min_size=1, max_size=25),
    st.none() | st.integers(2, 6),
    st.sampled_from(["auto", "en", None]),
)
def test_every_document_has_one_theme_which_the_column_computes_again(texts, k, language):
    result = run(texts, {"do": "split", "theme": 0}, n_themes=k, language=language)
    found = names(result.documents)
    sizes = zip(*map(result.themes.get_column, ("Theme", "Documents")), strict=True)
    assert all(found.count(name) == size for name, size in sizes)
    assert applied(result, texts) == found
    assert all(name == "No theme" for text, name in zip(texts, found, strict=True) if not text)


def test_filler_is_left_out_as_written_so_a_subject_with_its_stem_stays():
    assert are_general(["vill", "nu", "villa"], "sv").tolist() == [True, True, False]


def test_documents_with_their_themes_first_key_word_are_listed_first():
    texts = ["ink cost"] * 4 + ["ink"] * 3 + ["cost smudge"] * 2 + ["ink cost smudge"] + ["app"] * 9
    step = {"do": "find", "parts": [], "language": "en", "phrases": []}
    steps = step, {"do": "start", "words": "ink, smudge"}
    theme = ThemesRunner(corpus_of(texts)).run(ThemesRequest(steps=steps)).overview.themes[0]
    assert theme.key_words[0] == "ink"
    assert sorted(theme.rows[-2:]) == [7, 8]
