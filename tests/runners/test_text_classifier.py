import numpy as np
import pytest
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table
from orangecontrib.text import Corpus
from scipy.stats import binomtest

from orangecontrib.bagofwords import BagError, TextLearner
from orangecontrib.bagofwords.analysis.methods import Examples
from orangecontrib.bagofwords.analysis.verdict import judge_classes, judge_numbers
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.runners.text_classifier import TextClassifierRequest, train
from orangecontrib.bagofwords.tables.labels import separator_among
from tests.corpora import bag, make_corpus


def result_for(data, **options):
    return train(TextClassifierRequest(TextLearner(**options), data), no_progress)


def noise(n, seed=0):
    random = np.random.RandomState(seed)
    return [" ".join(f"w{k}" for k in random.randint(1500, size=30)) for _ in range(n)]


def labelled(texts, labels):
    names, classes = np.unique(labels, return_inverse=True)
    domain = Domain([], DiscreteVariable("Topic", names), [StringVariable("Text")])
    return Table.from_list(domain, list(zip(classes.tolist(), texts, strict=True)))


def test_the_sentences_give_accuracy_with_wilsons_interval_against_the_commonest_class():
    classes = np.repeat([0, 1], [70, 30])
    predicted = np.repeat([0, 1, 0, 1], [65, 5, 10, 20])
    verdict = judge_classes(Examples(None, classes, np.ones(100)), np.eye(2)[predicted], "ab")
    low, high = binomtest(85, 100).proportion_ci(method="wilson")
    assert " ".join(verdict.sentences).replace("\xa0", " ") == (
        "On documents that it had not seen, the model is right 85 % of the time (probably between "
        f"{100 * low:.0f} % and {100 * high:.0f} %). Always guessing “a” would be right 70 % of "
        "the time."
    )
    assert verdict.found.tolist() == [65 / 70, 20 / 30]
    assert verdict.precise.tolist() == [65 / 75, 20 / 25]


def test_a_number_is_judged_against_the_mean():
    values = np.tile([1.0, 5.0], 50)
    verdict = judge_numbers(Examples(None, values, np.ones(100)), np.tile([2, 4], 50), "Stars")
    said = " ".join(verdict.sentences)
    for expected in ("“Stars” is off by 1.00", "the mean, 3.00, would be off by 2.00", "75\xa0%"):
        assert expected in said


@pytest.mark.parametrize("options", [{}, {"max_features": 40, "rank_by": "class"}])
def test_noise_is_called_no_better_than_guessing_even_if_the_classes_chose_the_terms(options):
    result = result_for(bag(make_corpus(noise(200), [0, 1] * 100), **options))
    assert "no better than guessing" in result.warnings[0]


def test_terms_that_rank_chose_get_no_verdict():
    data = bag(make_corpus(noise(60), [0, 1] * 30))
    few = data.transform(Domain(data.domain.attributes[:30], "Kind", ["Text"], source=data.domain))
    result = result_for(few)
    assert "cannot be told" in result.verdict.sentences[0]
    assert result.suspects is None


def test_a_class_that_is_too_rare_is_named_and_each_class_has_its_words():
    labels = ["owl"] * 60 + ["bat"] * 60 + ["yak"] * 3
    marks = ["hoot"] * 60 + ["squeak"] * 60 + [""] * 3
    result = result_for(labelled(list(map(" ".join, zip(noise(123), marks, strict=True))), labels))
    assert result.warnings == [
        "Too rare to learn, so that most are missed: “yak”. Label more of them."
    ]
    words = result.classes["Words that speak for it"]
    assert [listed.split(",")[0] for listed in words[:2]] == ["squeak", "hoot"]
    assert result.classes["Found"] == ["100\xa0%", "100\xa0%", "0\xa0%"]


def test_the_first_suspects_are_the_flipped_labels():
    data = Corpus.from_file("reuters-r8-train")[::3].copy()
    random = np.random.RandomState(0)
    flipped = random.choice(len(data), len(data) // 50, replace=False)
    true = data.Y.copy()
    with data.unlocked():
        data.Y[flipped] = (data.Y[flipped] + random.randint(1, 8, len(flipped))) % 8
    suspects = result_for(bag(data)).suspects
    assert np.isin(data.ids[flipped], suspects.ids[: len(data) // 25]).mean() >= 0.8
    suggested = suspects.get_column(f"Suggested {data.domain.class_var.name}")
    assert suggested[0] == true[data.ids == suspects.ids[0]]
    assert isinstance(suspects, Corpus) and not suspects.domain.attributes


def test_a_rating_is_predicted_and_a_wrong_one_suspected():
    words = ["awful", "poor", "fine", "good", "superb"]
    stars = np.tile(np.arange(1.0, 6), 40)
    texts = [f"{words[int(s) - 1]} {t[:20]}" for s, t in zip(stars, noise(200), strict=True)]
    stars[4] = 1
    domain = Domain([], ContinuousVariable("Stars"), [StringVariable("Text")])
    result = result_for(Table.from_list(domain, list(zip(stars, texts, strict=True))))
    new = make_corpus([f"{w} {t[:20]}" for w, t in zip(words, noise(5, 1), strict=True)])
    assert result.model(new[:, "Text"]).round().tolist() == [1, 2, 3, 4, 5]
    assert result.suspects.metas[0, 0] == texts[4]
    assert [w.split(",")[0] for w in result.classes["Words that speak for it"]] == words[::-4]
    assert result.warnings == []


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["grain", "wheat", "grain; wheat"], ";"),
        (["Price", "staff", "price,Staff", "staff, food"], ","),
        (["Smith, Ann", "Smith, Bo", "Lee, Ann"], None),
        (["good", "good, but late", "bad"], None),
        (["I/O", "CPU", "N/A"], None),
    ],
)
def test_several_labels_in_a_cell_are_told_from_one_with_punctuation(cells, separator):
    assert separator_among(cells) == separator


def test_a_few_combinations_of_labels_get_a_warning_and_many_are_refused():
    topics = [f"t{number}" for number in range(8)]
    pairs = [f"{a}; {b}" for a in topics for b in topics if a < b]
    few, many = (labelled(labels, labels) for labels in (topics + pairs[:2], topics + pairs))
    assert "such as “t0; t1”" in result_for(few).warnings[0]
    with pytest.raises(BagError, match=r"combination \(28\). Label Documents"):
        result_for(many)
