from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.bagofwords import BagOfWords
from orangecontrib.bagofwords.core import words as words_module
from orangecontrib.bagofwords.core.words import WordRules
from tests.support import bag_rows, cases

TERMS = cases("terms")
TRICKY = "abIİiΣς19 \n\t.,'-_@:/’´‑\u00ad\u200b\u200d\u0301\u0307ﬁ™猫カーแมว่👍🏽👩🔬🇸🇮\ud83d\0"
texts = st.one_of(
    st.text(),
    st.lists(st.sampled_from([*TRICKY, "www.", "http://", "a@b.org"]), max_size=25).map("".join),
)
all_rules = st.builds(WordRules, st.booleans(), st.booleans(), st.booleans(), st.booleans())


def words(text, **options):
    return WordRules(**options).words([text]).to_lists()[0]


@pytest.mark.parametrize("case", TERMS["cases"], ids=lambda case: case["rule"])
def test_text_gives_the_specified_terms(case):
    assert words(case["text"]) == case["terms"]
    assert bag_rows(BagOfWords(), [case["text"]]) == [Counter(case["terms"])]


@pytest.mark.parametrize("case", TERMS["unspaced"], ids=lambda case: case["script"])
def test_similar_sentences_without_spaces_share_some_terms(case):
    first, second = (set(words(text)) for text in case["texts"])
    assert first & second
    assert first - second
    assert second - first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Orange™ © 2020", ["orange", "2020"]),
        ("don´t", ["don't"]),
        ("snake_case #tag @name", ["snake", "case", "tag", "name"]),
        ("❤️ ❤ 👍🏽 🇸🇮🇩🇪", ["❤", "❤", "👍🏽", "🇸🇮", "🇩🇪"]),
        ("cut \ud83d off", ["cut", "off"]),
        ("שָׁלוֹם שלום", ["שלום", "שלום"]),
        ("می\u200cروم", ["میروم"]),
        ("コーヒーを飲むOK", ["コーヒー", "を", "飲", "む", "ok"]),
        ("고양이를 좋아해요", ["고양이를", "좋아해요"]),
        ("แมว", ["แม", "มว"]),
    ],
)
def test_other_scripts_and_symbols(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"lowercase": False}, "The Owl, the ÖL", ["The", "Owl", "the", "ÖL"]),
        ({"split_hyphens": True}, "T-cell PD\u20111 don't", ["t", "cell", "pd", "1", "don't"]),
        ({"strip_accents": True}, "Café naïve ČAJ", ["cafe", "naive", "caj"]),
        ({"strip_accents": True}, "हिन्दी 한국 が", ["हिन्दी", "한국", "が"]),
        ({"drop_urls": True}, "see (https://a.org/x?y=1), WWW.b.com", ["see"]),
        ({"drop_urls": True}, "ask josé.a+b@mail.example.org @home", ["ask", "home"]),
        ({"drop_urls": True}, "看http://a.cn/x猫 awww.cute", ["看", "猫", "awww", "cute"]),
    ],
)
def test_word_options(options, text, expected):
    assert words(text, **options) == expected


@given(st.lists(texts, max_size=4), all_rules)
def test_the_shortcuts_give_what_the_rules_give_on_the_whole_text(documents, rules):
    valid = [text.encode("utf-8", "replace").decode() for text in documents]
    expected = [[word for word in rules.apply(text).split(" ") if word.strip()] for text in valid]
    assert rules.words(documents).to_lists() == expected


@given(texts, all_rules)
def test_a_word_is_its_own_only_word(text, rules):
    found = rules.words([text]).to_lists()[0]
    assert rules.words(found).to_lists() == [[word] for word in found]


#: Letters that some rule changes, that compose or that lower by their place; and their neighbours.
LETTERS = "aIıİiéÉßẞſǅĳªʼˆΣσςάёЁйşيكאַ\u0301\u0640٣²"
chunks = st.lists(st.sampled_from([*LETTERS, *"lth19'-.,&+#@ ", "www."]), max_size=6).map("".join)


@given(
    st.lists(chunks, min_size=20, max_size=40),
    st.sampled_from([None, "en", "fr", "tr", "ga", "ru", "fa"]),
    st.tuples(*[st.booleans()] * 5),
)
def test_words_that_skip_the_rules_are_what_the_rules_make(documents, language, flags):
    rules = WordRules(*flags[:4], language=language, hashtags=flags[4])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words_module, "_FEW_CHUNKS", 0)
        assert rules.words(documents).to_lists() == [rules.apply(t).split() for t in documents]


@pytest.mark.parametrize("language", [None, "tr", "ro"])
def test_each_letter_of_the_alphabets_is_spelled_as_the_rules_say(language):
    rules = WordRules(language=language)
    documents = [f"{letter}{letter}-a{letter}," for letter in map(chr, range(0x80, 0x800))]
    assert rules.words(documents).to_lists() == [rules.apply(text).split() for text in documents]
