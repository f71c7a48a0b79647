import pickle
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from Orange.classification import LogisticRegressionLearner
from Orange.data import Domain, Table

from orangecontrib.bagofwords.analysis.codebook import index
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.runners.codebook import runner
from orangecontrib.bagofwords.runners.codebook.runner import CodebookRequest, CodebookRunner
from tests.corpora import PETS, bag, make_corpus, make_table, names, word_table

BOOK = (("Cats", ("cat*", "-the cat sleeps")), ("Dogs", ("dog*", "wolf")))


def run(table, codebook=BOOK, **options):
    return CodebookRunner(table).run(CodebookRequest(codebook, **options))


def marked(text, entries, language):
    result = run(make_table([text]), (("c", entries),), category="c", language=language)
    return [example.text[example.start : example.end] for example in result.examples]


@pytest.mark.parametrize("table", [make_table(), make_corpus(), bag(make_corpus())])
def test_documents_keep_their_ids_and_get_dense_features_in_place_of_terms(table):
    documents = run(table).documents
    assert names(documents) == ["Cats", "Dogs"]
    assert documents.X.tolist() == [[1, 0], [1, 0], [0, 1], [0, 2]]
    assert documents.ids.tolist() == table.ids.tolist()
    assert documents.Y.tolist() == table.Y.tolist()


def test_matches_list_each_entrys_words():
    matches = run(make_table()).matches
    assert [(*row.metas, row.x[0]) for row in matches] == [
        ("Cats", "cat*", "cat", 2),
        ("Cats", "-the cat sleeps", "the cat sleeps", 1),
        ("Dogs", "dog*", "dog", 2),
        ("Dogs", "dog*", "dogs", 1),
        ("Dogs", "wolf", "", 0),
    ]


def test_documents_without_a_category_are_counted_selected_and_shown():
    result = run(make_table([*PETS, "", "A bird", "One bird sings", "?"]), language="en")
    assert result.coding.describe() == (
        "Without a category: 4 of 8 documents (50\u00a0%). Of those, without any word: 2."
    )
    assert len(result.selected) == 4
    assert [example.text for example in result.examples] == ["A bird", "One bird sings"]
    assert result.uncovered[0] == ("bird", 2)
    assert result.shares.table.get_column("Share (%)").tolist() == [25, 25]


@pytest.mark.parametrize(
    ("language", "text", "entries", "expected"),
    [
        (
            "en",
            "So. <p>Not <b>WORKING</b>!</p> a/not-works",
            ("not work*",),
            ["Not WORKING", "not-works"],
        ),
        ("en", "x - y\n" * 200 + "(Mr. Smith)", ("mr. smith",), ["Mr. Smith"]),
        ("fr", "Oui, l’Hôtel", ("hôtel",), ["Hôtel"]),
        (
            "zh",
            "我觉得iPhone电池组，不好用。",
            ("电池", "不好", "iphone"),
            ["iPhone", "电池", "不好"],
        ),
        ("th", "ส่งของเร็วมาก", ("เร็ว",), ["เร็ว"]),
    ],
    ids=range(5),
)
def test_a_match_is_marked_in_the_text_as_written(language, text, entries, expected):
    assert marked(text, entries, language) == expected


@given(
    st.lists(
        st.sampled_from(
            [" Key ", "/key,", "\n", " - ", "a.b", "猫", "é", "U.S. ", "1,5", "🙂", "' ", "x" * 200]
        )
    ),
    st.sampled_from(["en", "fr", None]),
)
def test_whatever_stands_before_a_match_the_mark_is_on_it(parts, language):
    text = "".join(parts) + " key"
    assert [word.lower() for word in marked(text, ("key",), language)] == ["key"] * min(
        text.lower().count("key"), 30
    )


def test_a_saved_model_counts_in_new_documents_once_and_holds_none_of_the_old():
    options = {"word_forms": "stems", "language": "en"}
    documents = run(
        make_table(PETS * 3), (("Cats", ("cat",)), ("Dogs", ("dog",))), **options
    ).documents
    assert b"postman" not in (saved := pickle.dumps(documents.domain))
    new = make_table(["Dogs, dogs", "cats", ""])
    assert new.transform(pickle.loads(saved)).X.tolist() == [[0, 2], [1, 0], [0, 0]]
    model = pickle.loads(pickle.dumps(LogisticRegressionLearner()(documents)))
    with patch.object(index, "read_words", wraps=index.read_words) as read:
        assert model(new)[:2].tolist() == [1, 0]
    assert read.call_count == 1
    assert model(new[0]) == 1


def test_a_column_of_repeated_answers_leaves_none_of_them_in_the_variables():
    table = Table.from_list(
        Domain([make_table().domain.class_var.copy(values=("a cat", "my secret dog"))]), [[0], [1]]
    )
    variable = run(table).documents.domain["Dogs"]
    assert b"secret" not in pickle.dumps(variable)
    assert variable.compute_value(word_table("dog dog", name="Kind")).tolist() == [2]


def test_columns_are_equal_when_they_count_the_same():
    first = run(make_table(), language="en").documents.domain["Cats"]
    again = run(make_table(["other"]), language="en").documents.domain["Cats"]
    assert first == pickle.loads(pickle.dumps(again))
    assert hash(first) == hash(again)
    for change in ({"measure": "rate"}, {"word_forms": "stems"}, {"codebook": (("Cats", ("a",)),)}):
        assert first != run(make_table(), language="en", **change).documents.domain["Cats"]


def test_a_category_named_as_a_column_gives_way():
    result = run(make_table(), (("Kind", ("cat",)),))
    assert names(result.documents) == ["Kind (1)"]
    assert "“Kind (1)”" in result.warnings[0]


def test_an_edit_does_not_read_the_text_again_and_a_click_keeps_the_outputs():
    serving = CodebookRunner(make_table())
    serving.run(CodebookRequest(BOOK[:1]))
    with patch.object(index, "read_words", side_effect=AssertionError):
        first = serving.run(CodebookRequest(BOOK, "Dogs"))
        second = serving.run(CodebookRequest(BOOK, "Dogs", ("wolf",)))
    assert (len(first.examples), len(second.examples)) == (3, 0)
    assert first.documents is second.documents


def test_refusals_name_the_cause(monkeypatch):
    for table, cause in ((make_table([]), "no documents"), (Table("iris"), "no column of text")):
        with pytest.raises(BagError, match=cause):
            run(table)
    monkeypatch.setattr(runner, "MOST_CELLS", 7)
    with pytest.raises(BagError, match="4 documents × 2 categories"):
        run(make_table())


def test_the_input_is_left_as_it_was():
    table = make_table()
    before = pickle.dumps(table)
    run(table, measure="rate")
    assert pickle.dumps(table) == before
    assert np.shape(table.X) == (4, 0)


def test_the_forms_that_a_category_misses_are_offered_and_subjects_come_before_filler():
    texts = ["battery", "batteries", "not batteries", "battery, batteries", "not ink", "not prices"]
    result = run(
        make_table(texts), (("c", ("battery", "low prices")),), category="c", language="en"
    )
    assert result.other_forms == [("batteries", 2)]
    assert (result.uncovered[0], result.uncovered[-1]) == (("batteries", 2), ("not", 3))
