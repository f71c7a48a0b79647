import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from orangecontrib.bagofwords.analysis.codebook.entries import split_entries
from orangecontrib.bagofwords.analysis.codebook.index import WordIndex
from orangecontrib.bagofwords.analysis.codebook.matching import Matcher
from orangecontrib.bagofwords.analysis.codebook.suggestions import Suggester
from orangecontrib.bagofwords.core import counts
from tests.support import TESTS, cases

WORDS = ["ab", "Ab", "abc", "b", "bc", "ébc"]
PATTERNS = ["ab", "AB", "abc", "b", "bc", "a*", "*c", "*b*", "?b", "?b*", "é*c", "zz"]
words = st.tuples(st.sampled_from(WORDS), st.sampled_from([" "] * 6 + ["  ", "-", ", ", ". "]))
texts = st.lists(st.lists(words.map("".join), max_size=14).map("".join), min_size=1, max_size=4)
phrases = st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=3).map(" ".join)
entries = st.lists(st.one_of(phrases, phrases, phrases.map("-{}".format)), max_size=6, unique=True)


def match(documents, entries, language="en", word_forms="kept"):
    return Matcher(WordIndex(documents, language), word_forms).match((("c", tuple(entries)),))[0]


def spans(entry, text):
    """Of all matches, those that overlap included."""
    pattern = entry.lstrip("-").replace("*", r"\w*").replace("?", r"\w").replace(" ", "[ -]+")
    return [found.span(1) for found in re.finditer(rf"(?=\b({pattern})\b)", text, re.I)]


def allowed(entry, entries, text):
    banned = [span for other in entries if other[0] == "-" for span in spans(other, text)]
    return [(a, b) for a, b in spans(entry, text) if not any(x <= a and b <= y for x, y in banned)]


def by_regular_expressions(entries, text):
    wanted = [entry for entry in entries if entry[0] != "-"]
    found = [(-len(e.split()), *span) for e in wanted for span in allowed(e, entries, text)]
    taken = []
    for _, start, end in sorted(found):
        if all(end <= a or b <= start for a, b in taken):
            taken.append((start, end))
    return len(taken)


@given(texts, entries, st.sampled_from(["en", None]))
def test_counts_and_matched_words_are_those_of_regular_expressions(documents, entries, language):
    found = match(documents, entries, language)
    assert found.counts.tolist() == [by_regular_expressions(entries, text) for text in documents]
    for entry in (entry for entry in entries if entry[0] != "-"):
        matched = (
            text[a:b].lower() for text in documents for a, b in allowed(entry, entries, text)
        )
        expected = Counter(re.sub("[ -]+", " ", words) for words in matched)
        its = found.entries[entry]
        assert dict(zip(its.words, its.counts, strict=True)) == expected
        assert its.counts == sorted(its.counts, reverse=True)


@given(texts, st.lists(st.tuples(entries, entries), min_size=2, max_size=4))
def test_earlier_edits_leave_no_trace(documents, edits):
    matcher = Matcher(WordIndex(documents, "en"))
    for pair in edits:
        found = matcher.match(tuple(zip("ab", map(tuple, pair), strict=True)))
        for its, listed in zip(found, pair, strict=True):
            assert its.counts.tolist() == [by_regular_expressions(listed, t) for t in documents]


def test_counts_are_quantedas():
    listed = cases("quanteda")["cases"]
    found = [match([case["text"]], case["entries"]).counts[0] for case in listed]
    assert found == [case["count"] for case in listed]


@pytest.mark.parametrize(
    ("language", "text", "typed", "expected"),
    [
        ("en", "My card, a virtual card, the Virtual Card reader", "card, -virtual card", 1),
        ("en", "a virtual card reader", "card reader, – virtual card", 1),
        ("en", "deliverance by delivery", "deliver*; -deliverance", 1),
        ("en", "It is not what it is", "it is, not", 3),
        ("en", "set-up, set up, setup, battery-life", "set-up, battery", 3),
        ("en", "<p>Not <b>work</b>ing</p><p>not</p><p>works</p> R&amp;D", "not work*, R&D, p", 2),
        ("en", "I don’t like C++ or C", "don't, c++", 2),
        ("en", "Mr. Smith and mr smith", '"Mr. Smith"', 1),
        ("en", "great 👍👍 fine", "👍*", 2),
        ("fr", "L'hôtel et l’HÔTEL, des hôtels", "hôtel", 2),
        ("fr", "tre\u0300s\u00a0bon", "très\u00a0bon", 1),
        ("de", "Die Akkulaufzeit, der Ersatzakku", "*akku*", 2),
        ("tr", "KARGO HIZLI, İstanbul'da", "hızlı, istanbul", 2),
        ("ru", "Всё хорошо, все плохо", "всё", 2),
        ("ar", "التوصيل سريع والتَوصيل", "*توصيل", 2),
        ("hi", "डिलीवरी देर से आई", "डिली*, देर से", 2),
        ("ko", "배송이 빨라요 배송은", "배송*", 2),
        ("zh", "这个不好用，电池组不好。不，好", "不好，电池*", 3),
        ("ja", "京都と東京都でクレジットカード", "京都、-東京都、カード", 2),
        (None, "这个不好用 クレジットカード", "不好, カード", 2),
        ("th", "ส่งของเร็วมาก เขามาแล้ว", "มา, เร็*", 2),
    ],
)
def test_entries_match_as_a_reader_expects(language, text, typed, expected):
    assert match([text], split_entries(typed), language).counts.tolist() == [expected]


def test_no_phrase_runs_into_the_next_document_or_batch(monkeypatch):
    monkeypatch.setattr(counts, "BATCH_CHARACTERS", 50)
    documents = ["a line that is long enough not to end in a break: not", "working", "", "not work"]
    assert match(documents * 3, ["not work*", "not *"]).counts.tolist() == [1, 0, 0, 1] * 3


@pytest.mark.parametrize(
    ("word_forms", "expected"),
    [
        ("kept", [[], [], ["deliver"]]),
        ("stems", [["batteries died"], [], ["deliver", "delivered"]]),
        ("lemmas", [["batteries died"], ["went"], ["deliver", "delivered"]]),
    ],
)
def test_all_forms_of_a_word_match_if_asked_for(word_forms, expected):
    text = "The batteries died, so I went there. They deliver; it was delivered."
    found = match([text], ["battery die", "go", "deliver", "*ed it", "xylophone"], "en", word_forms)
    assert [its.words for its in found.entries.values()] == [*expected, [], []]


def test_an_entry_whose_signs_would_be_lost_matches_nothing_and_says_why():
    found = match(["100 d 3 c like"], ["100%", ":D", "<3", "*", "...", "(to) like", "a " * 31])
    assert found.counts.tolist() == [0]
    assert list(found.problems) == list(found.entries)
    assert "%" in found.problems["100%"]


def test_an_exclusion_lists_only_what_it_has_kept_out():
    found = match(["virtual card, virtual cart, red cart"], ["card", "-virtual car*", "-red cart"])
    assert [its.words for its in found.entries.values()] == [[], ["virtual card"], []]


def test_a_column_has_counts_presence_or_a_rate():
    matcher = Matcher(WordIndex(["Late, late; so late!", "fine", ""], "en"))
    found = matcher.match((("c", ("late",)),))
    expected = {"count": [3, 0, 0], "presence": [1, 0, 0], "rate": [75, 0, np.nan]}
    for measure, values in expected.items():
        np.testing.assert_equal(matcher.columns(found, measure).ravel(), values)


def test_suggested_words_set_the_documents_apart_and_are_no_stop_words():
    documents = ["the battery drains, phone 42 https://t.co"] * 12 + [
        "the screen screen of a phone"
    ] * 11
    suggester = Suggester(WordIndex([*documents, "phone"], "en").words, "en")
    is_inside = np.arange(24) < 12
    assert suggester.going_with(is_inside, {"battery"}) == [("drains", 12)]
    assert suggester.commonest(~is_inside) == [("phone", 12), ("screen", 11)]
    assert suggester.going_with(np.ones(24, bool), ()) == []


def test_the_manuals_examples_hold():
    page = (TESTS.parent / "doc/widgets/codebook.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(.+)` \| (.+) \| (.+) \|$", page, re.M)
    assert len(examples) == 7
    for typed, wanted, unwanted in examples:
        found = match([wanted, unwanted], split_entries(typed))
        assert found.counts.tolist() == [len(wanted.split(",")), 0]
