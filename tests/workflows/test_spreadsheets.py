"""Files as users bring them, through Orange's File, with every default."""

import random

import numpy as np
import pytest
from Orange.evaluation import CA

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.variables import is_term
from tests.corpora import names, rows
from tests.workflows.support import accuracy, add_file

ANSWERS = ["price", "staff", "delivery"] * 10
COMMENTS = [f"the {answer} was fine, {'x' * (n + 1)}" for n, answer in enumerate(ANSWERS)]
NUMBERS = range(30)
AGES = [20 + n * 7 % 13 for n in NUMBERS]


def bag_of(flow, folder, columns, target=None, **options):
    add_file(flow, folder, [list(columns), *zip(*columns.values(), strict=True)], target=target)
    widget = flow.add("Bag of Words", **options)
    flow.chain("File", "Bag of Words")
    flow.run()
    return widget


def features(flow):
    return [
        v.name for v in flow.output("Bag of Words", "Corpus").domain.attributes if not is_term(v)
    ]


@pytest.mark.parametrize(
    "columns",
    [
        {"id": [f"R{n}" for n in NUMBERS], "answer": ANSWERS},
        {
            "url": [f"https://example.org/a-long/path-to/the-page-{n}" for n in NUMBERS],
            "answer": COMMENTS,
        },
        {"id": NUMBERS, "age": AGES, "answer": ANSWERS},
        {"id": NUMBERS, "answer": COMMENTS},
        {"at": [f"Mon Apr 06 22:{n + 10}:45 PDT 2009" for n in NUMBERS], "answer": ANSWERS},
        {"phone": [f"+44 20 7946 09{n}" for n in NUMBERS], "answer": ANSWERS},
        {"who": ["Ann", "Bo"] * 750, "answer": ["", "it was a fine day"] * 750},
        {"group": "abc" * 10, "answer": [f"p{n} il6 cd4" for n in NUMBERS]},
        {"answer": COMMENTS, "": [""] * 30},
        {"day": [f"{n % 9 + 1} Jul 2018" for n in NUMBERS], "sex": "fm" * 15, "answer": ANSWERS},
        {"q1": [n % 5 + 1 for n in NUMBERS], "q2": [n % 3 for n in NUMBERS], "answer": COMMENTS},
        {"name": ["Ann Lee", "Bo Kim"] * 15, "answer": ["送货很快但是包装盒已经损坏了"] * 30},
    ],
    ids=",".join,
)
def test_the_column_with_the_words_is_read_and_named(flow, tmp_path, columns):
    widget = bag_of(flow, tmp_path, columns)
    assert flow.messages() == {}
    assert widget.origin.text().startswith("Raw text of “answer”")
    assert widget.controls.text_columns.currentText() == "answer"


def test_the_target_is_never_the_text_and_others_can_be_chosen(flow, tmp_path):
    columns = {
        "kind": ["a very good day", "a very bad day"] * 15,
        "answer": ANSWERS,
        "shop": ["north", "south"] * 15,
    }
    widget = bag_of(flow, tmp_path, columns, target="kind")
    choice = widget.controls.text_columns
    assert [choice.itemText(i) for i in range(choice.count())] == [
        "answer",
        "shop",
        "Several columns…",
    ]
    choice.choose(["answer", "shop"])
    flow.run()
    assert rows(flow.output("Bag of Words", "Corpus"))[:2] == [
        {"price": 1, "north": 1},
        {"staff": 1, "south": 1},
    ]


def test_a_table_that_looks_like_counts_is_asked_about(flow, tmp_path):
    bag_of(
        flow,
        tmp_path,
        {"title": ["Owl tale", "Elk tale", "Yak tale"], "owl": [3, 0, 0], "elk": [0, 4, 7]},
    )
    assert "looks like a table of counts" in flow.messages()["Bag of Words"][0]


def test_ids_are_known_in_any_language_by_never_repeating(flow, tmp_path):
    draw = random.Random(0)
    columns = {
        "oznaka": draw.sample(range(4000), 400),
        "Št.": [draw.randrange(10**4) for _ in range(400)],
        "cena": [draw.randrange(4000) for _ in range(400)],
        "answer": ["dober dan", "slab dan"] * 200,
    }
    bag_of(flow, tmp_path, columns)
    assert features(flow) == ["cena"]


def test_ids_and_dates_become_metas_and_one_tick_moves_the_rest(flow, tmp_path):
    shuffled = random.Random(0).sample(NUMBERS, 30)
    columns = {
        "n": shuffled,
        "CustomerID": [n // 2 for n in NUMBERS],
        "ticket": [700_000 + 977 * n for n in shuffled],
        "sent": [f"2024-03-{n + 1:02}" for n in NUMBERS],
        "day": [f"{n % 3 + 1}-Jul-18" for n in NUMBERS],
        "stamp": [1_700_000_000 + n // 2 * 60 for n in NUMBERS],
        "date": [20230101 + n % 9 for n in NUMBERS],
        "userid": [10_000 + 131 * (n // 2) for n in shuffled],
        "serial": [1000 + 2 * max(n, 1) for n in NUMBERS],
        "age": AGES,
        "paid": [10 + n * n * 37 % 1009 for n in NUMBERS],
        "answer": ANSWERS,
    }
    widget = bag_of(flow, tmp_path, columns)
    assert features(flow) == ["age", "paid"]
    assert flow.output("Bag of Words", "Corpus").get_column("n").tolist() == shuffled
    widget.create_report_html()
    assert "“age”, “paid”" in widget.origin.text() and "“age”, “paid”" in widget.report_html
    widget.controls.terms_only.click()
    flow.run()
    assert features(flow) == []
    assert flow.output("Bag of Words", "Corpus").get_column("age").tolist() == AGES


def test_repeated_texts_are_counted_and_a_labelled_one_of_each_can_be_kept(flow, tmp_path):
    columns = {
        "id": range(6),
        "answer": ["so so", "so so ", "fine", "", "", "so so"],
        "kind": ["", "a", "b", "a", "b", "a"],
    }
    widget = bag_of(flow, tmp_path, columns, target="kind")
    assert "Repeated texts: 2" in widget.origin.text()
    widget.controls.one_of_each.click()
    flow.run()
    assert flow.output("Bag of Words", "Corpus").get_column("id").tolist() == [1, 2, 3, 4]


def test_the_first_word_of_a_vocabulary_file_is_kept(flow, tmp_path):
    bag_of(flow, tmp_path, {"answer": ANSWERS})
    add_file(flow, tmp_path, [["price"], ["staff"]], "Words")
    flow.link("Words", "Bag of Words:Vocabulary")
    flow.run()
    assert names(flow.output("Bag of Words", "Corpus")) == ["price", "staff"]


def add_classifier(flow, source, **settings):
    flow.add("Text Classifier", **settings)
    flow.add("Test and Score")
    flow.link(source, "Test and Score:Data")
    flow.link("Text Classifier:Learner", "Test and Score")
    flow.run()


@pytest.mark.parametrize(
    ("settings", "uses_rating"),
    [
        ({}, False),
        ({"other_columns": ["rating"]}, True),
        ({"__version__": 1, "learner_name": ""}, True),
    ],
    ids=["new", "ticked", "saved earlier"],
)
def test_other_columns_are_used_only_if_ticked(flow, tmp_path, settings, uses_rating):
    kinds = ["sad"] * 15 + ["glad"] * 15
    columns = {
        "id": NUMBERS,
        "rating": [1.5] * 15 + [4.5] * 15,
        "answer": [f"the same {c}" for c in "abc" * 10],
        "kind": kinds,
    }
    bag_of(flow, tmp_path, columns, target="kind")
    add_classifier(flow, "Bag of Words", **settings)
    assert accuracy(flow) == 1 if uses_rating else accuracy(flow) < 0.65


def test_a_model_reads_the_only_new_text_column_and_says_so(flow, tmp_path):
    columns = {"answer": COMMENTS, "shop": ["Far North", "Deep South"] * 15, "kind": ANSWERS}
    bag_of(flow, tmp_path, columns, target="kind")
    add_file(flow, tmp_path, [["id", "shop", "Comment"], ["R1", "Far North", "rude staff"]], "New")
    classifier, _ = flow.add("Text Classifier"), flow.add("Predictions")
    flow.chain("Bag of Words", "Text Classifier")
    flow.link("Text Classifier:Model", "Predictions")
    flow.link("New", "Predictions:Data")
    flow.run()
    assert str(flow.output("Predictions", "Predictions")[0]["Text Classifier"]) == "staff"
    assert "“Comment” was read in place of “answer”" in str(classifier.Information.new_documents)
    with pytest.raises(BagError, match="no column “answer”"):
        flow.output("Text Classifier", "Model")(flow.output("New", "Data")[:, ["id", "shop"]])


def noise():
    generator = np.random.RandomState(0)
    words = ["".join(generator.choice([*"abcdefgh"], 6)) for _ in range(1500)]
    return {"text": [" ".join(generator.choice(words, 60)) for _ in range(120)], "kind": "ab" * 60}


@pytest.mark.parametrize("by_preprocessor", [False, True])
def test_terms_that_rank_chose_are_refused_in_test_and_score(flow, tmp_path, by_preprocessor):
    bag_of(flow, tmp_path, noise(), target="kind")
    flow.add("Rank", nSelected=50)
    flow.chain("Bag of Words", "Rank")
    add_classifier(flow, "Rank:Reduced Data")
    if by_preprocessor:
        flow.link("Bag of Words:Preprocessor", "Test and Score")
        flow.run()
    assert "with the test documents in view" in flow.messages()["Test and Score"][0]


def test_top_terms_by_class_score_at_chance_on_noise(flow, tmp_path):
    bag_of(flow, tmp_path, noise(), target="kind", max_features=50, rank_by="class")
    add_classifier(flow, "Bag of Words")
    assert accuracy(flow) < 0.62
    flow.add("Logistic Regression")
    flow.link("Logistic Regression:Learner", "Test and Score")
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    flow.run()
    assert CA(flow.output("Test and Score", "Evaluation Results")).max() < 0.62


@pytest.mark.parametrize("by_rank", [False, True])
def test_components_of_terms_that_were_chosen_by_class_are_refused(flow, tmp_path, by_rank):
    options = {} if by_rank else {"max_features": 50, "rank_by": "class"}
    bag_of(flow, tmp_path, noise(), target="kind", **options)
    for title in ("Rank", "PCA", "Logistic Regression", "Test and Score"):
        flow.add(title)
    flow.chain("Bag of Words", *(["Rank"] if by_rank else []), "PCA")
    flow.link("PCA:Transformed Data", "Test and Score:Data")
    flow.link("Bag of Words:Preprocessor", "Test and Score")
    flow.link("Logistic Regression:Learner", "Test and Score")
    flow.run()
    assert "with the test documents in view" in flow.messages()["Test and Score"][0]


READERS = [
    *("Bag of Words", "Themes", "Codebook", "Label Documents", "Text Classifier", "Term Explorer"),
    *("Similar Documents", "Document Projection", "Vector Table", "Compare Texts"),
]


@pytest.mark.parametrize(
    ("comments", "saved_in", "example"),
    [
        (["Номер был чистый", "Ужин отличный", "Ночью было шумно"], "cp1251", "another script"),
        (["Très bon séjour", "Personnel à côté", "Dîner décevant"], "utf-8", "TrÃ¨s"),
    ],
)
def test_text_in_a_wrong_encoding_is_named_in_every_widget(
    flow, tmp_path, comments, saved_in, example
):
    rows = [["label", "comment", "garbled"]]
    for number in range(30):
        text = f"{comments[number % 3]} {number}"
        rows.append(["abc"[number % 3], text, text.encode(saved_in).decode("cp1252")])
    add_file(flow, tmp_path, rows, target="label")
    for title in READERS:
        flow.add(title, text_columns=["garbled"])
        flow.link("File", title)
    flow.run()
    for title in READERS:
        (warning,) = flow.messages()[title]
        assert "“garbled”; its text looks garbled" in warning and example in warning, title
        flow[title].controls.text_columns.choose(["comment"])
    flow.run()
    assert "garbled" not in str(flow.messages())
