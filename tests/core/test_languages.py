import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from orangecontrib.bagofwords import BagError, BagOfWords
from orangecontrib.bagofwords.core.detection import detect_language
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.markup import without_html
from orangecontrib.bagofwords.core.words import WordRules
from tests.support import bag_rows, cases


def terms(text, **options):
    return set(bag_rows(BagOfWords(**options), [text])[0])


@pytest.mark.parametrize(
    "case", cases("languages")["cases"], ids=lambda case: ascii(case["text"][:20])
)
def test_the_specified_cases(case):
    found = terms(case["text"], **case["options"])
    assert (set(case["has"]) - found, set(case["lacks"]) & found) == (set(), set())


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("it", "L'acqua dell'isola, un po' d'oro", "l' acqua dell' isola un po d' oro"),
        ("ca", "L'home d'aigua", "l' home d' aigua"),
        ("ga", "D'ól an t-athair", "d' ól an athair"),
        ("fr", "Ce n’est presqu'île qu'l'on", "ce n' est presqu'île qu' l' on"),
        ("fr", "l\x92\x9cuvre", "l' œuvre"),
        ("az", "BAKI İsti", "bakı isti"),
        ("tr", "İzmir'de ILIK", "izmir ılık"),
        ("ro", "ŞI şi și ţara", "și și și țara"),
        ("ru", "Ёлка елка", "елка елка"),
        (
            "en",
            "U.S. or U.S, e.g. R&D; g++ F# A+++ end.Next",
            "u.s. or u.s. e.g. r&d g++ f# a end next",
        ),
        ("de", "z.B. ü.ä. 3.5", "z.b. ü.ä. 3.5"),
        ("th", "แมวกินปลา", "แมว กิน ปลา"),
        ("ja", "東京の大学でiPhone", "東京 の 大学 で iphone"),
    ],
)
def test_each_languages_own_rules(language, text, expected):
    assert WordRules(language=language).words([text]).to_lists() == [expected.split()]


@given(
    st.lists(st.text("aIİcl é会计'’.,+#@&_-! \n", max_size=14), min_size=1, max_size=4),
    st.sampled_from([None, "en", "fr", "tr", "ga"]),
    st.tuples(*[st.booleans()] * 4),
)
def test_the_quick_way_gives_the_defined_words(texts, language, flags):
    lowercase, split_hyphens, hashtags, marks_breaks = flags
    rules = WordRules(
        lowercase, split_hyphens, language=language, hashtags=hashtags, marks_breaks=marks_breaks
    )
    if marks_breaks:  # the breaks of a layout are tested with the phrases
        texts = [" ".join(text.replace("•", " ").split()) for text in texts]
        texts = [text.replace("- ", "-").replace("– ", "–") for text in texts]
    assert rules.words(texts).to_lists() == [rules.apply(text).split() for text in texts]


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        ("fr", "Je n'aime pas l'eau", {"n'", "aime", "pas", "eau"}),
        ("el", "ΑΥΤΟ ΕΙΝΑΙ ΣΠΙΤΙ", {"σπιτι"}),
        ("ro", "pâine şi lapte și apă", {"pâine", "lapte", "apă"}),
    ],
)
def test_stop_lists_match_the_text_as_it_is_spelled(language, text, left):
    assert terms(text, language=language, stop_words=language) == left


def test_any_stop_word_can_be_kept_and_a_list_never_tears_a_word():
    assert terms("The IT of it", stop_words="en", keep_words=["IT"]) == {"it"}
    assert terms("和平", stop_words="zh") == {"和", "平"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 < 3 and a<b and c>d, <ann@x.org> <name>", None),
        ("R&D &notes; AT&T &copy=1", None),
        ('<p class="x" hidden>One</p><b>T</b>wo<img src=a.png>', " One Two "),
        ("<style>p {color: red}</style>a<!-- b -->c", " a c"),
        ("&amp;amp; &lt;b&gt; &#x1F44D;&#233;", "& <b> 👍é"),
        ('<a href="/">x</a><button>y&lt;br&gt;z', " x  y z"),
    ],
)
def test_only_real_html_is_taken_out(text, expected):
    assert without_html(text).replace("\n\n", " ") == (text if expected is None else expected)


ENGLISH = "The parcel was late and it is not what we had ordered, but they sent a new one to us."
GERMAN = "Das Paket kam zu spät und es ist nicht das, was wir bestellt haben, aber sie sind nett."


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        ([ENGLISH], "en"),
        ([GERMAN, "OK the best"], "de"),
        (["送货很快，但是包装盒已经损坏了"], "zh"),
        (["配達は早かったですが、箱が壊れていました"], "ja"),
        ([ENGLISH, GERMAN], None),
        (["price", "the staff", ""], None),
        ([], None),
    ],
)
def test_a_language_is_named_only_when_it_is_sure(texts, language):
    assert detect_language(texts) == language


def test_every_stemmer_and_lemmatizer_that_is_named_exists():
    assert {row.stemmer for row in LANGUAGES.values()} - {None} <= set(Stemmer.algorithms())
    assert {row.lemmatizer for row in LANGUAGES.values()} - {None} <= set(SUPPORTED_LANGUAGES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "xx"}, "language must be one of"),
        ({"word_forms": "stems"}, "choose the Language"),
        ({"word_forms": "stems", "language": "sl"}, "no stems for Slovenian. Choose lemmas"),
        ({"phrases": True, "analyzer": "char"}, "for words, not characters"),
    ],
)
def test_what_cannot_work_is_named(options, message):
    with pytest.raises(BagError, match=message):
        BagOfWords(**options).fit(["a"])
