import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core.phrase_finding import find_phrases
from orangecontrib.bagofwords.core.terms import TermRules
from tests.support import among_noise, bag_rows


def phrases_in(texts, **options):
    names = BagOfWords(phrases=True, **options).fit(texts).get_feature_names_out()
    return {name for name in names if " " in name}


@pytest.mark.parametrize(
    "options", [{}, {"language": "en"}, {"language": "en", "stop_words": "en"}]
)
def test_phrases_are_as_written_and_neither_start_nor_end_with_a_stop_word(options):
    texts = among_noise(
        "in New York", "the Bank of England is", "it was easy to set up", "not work"
    )
    assert phrases_in(texts, **options) == {
        "new york",
        "bank of england",
        "easy to set up",
        "not work",
    }


@pytest.mark.parametrize(
    "between", [". ", ", ", "! (", "\n\n", "\r", "\n", " - ", "\r\n\r\n", "。", "… ", "<p>"]
)
def test_no_phrase_crosses_a_break(between):
    texts = among_noise("fast delivery", f"fine{between}thanks")
    assert phrases_in(texts, html=True) == {"fast delivery"}
    bag = BagOfWords(phrases=True, html=True).fit([*texts, "fast", "delivery"])
    assert (
        "fast delivery" not in bag.inverse_transform(bag.transform([f"fast{between}delivery"]))[0]
    )


def test_words_that_meet_by_chance_are_no_phrase():
    generator = random.Random(1)
    words = [f"w{letter}" for letter in "bcdfghjklm"]
    assert phrases_in([" ".join(generator.choices(words, k=30)) for _ in range(200)]) == set()


def test_a_phrase_takes_the_place_of_its_words_unless_it_is_rejected():
    texts = [*among_noise("new york"), "new car in New York"]
    assert bag_rows(BagOfWords(phrases=True), texts)[-1] == {
        "new": 1,
        "car": 1,
        "in": 1,
        "new york": 1,
    }
    assert (
        bag_rows(BagOfWords(phrases=True, rejected_phrases=["new york"]), iter(texts))[-1]["new"]
        == 2
    )


def test_an_elision_stays_as_written():
    assert phrases_in(among_noise("les droits de l'homme"), language="fr") == {"droits de l'homme"}


def test_the_score_is_normalized_pointwise_mutual_information():
    found = find_phrases([*among_noise("new york"), "new", "new"], TermRules())
    n_words = 6 * 10 + 2
    expected = math.log(6 * n_words / (8 * 6)) / -math.log(6 / n_words)
    assert (found.phrases, found.counts.tolist()) == (["new york"], [6])
    assert found.scores[0] == pytest.approx(expected)


words = st.lists(st.sampled_from("abc"), max_size=12)


@given(
    st.lists(words, min_size=1, max_size=4),
    st.sets(words.filter(lambda w: 2 <= len(w) <= 4).map(" ".join), min_size=1),
)
def test_the_longer_phrase_is_joined_first_and_then_the_earlier(documents, phrases):
    def joined(items):
        for size in (4, 3, 2):
            for start in range(len(items)):
                run = items[start : start + size]
                if len(run) == size and {*map(len, run)} == {1} and " ".join(run) in phrases:
                    items = [*items[:start], " ".join(run), *items[start + size :]]
        return items

    rules = TermRules(phrase_list=tuple(phrases))
    assert rules.wanted_words(documents).to_lists() == list(map(joined, documents))
