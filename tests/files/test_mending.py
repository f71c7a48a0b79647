import pytest

from orangecontrib.bagofwords.core.words import WordRules
from orangecontrib.bagofwords.files.mending import addresses, join_broken_words

PROSE = {
    "de": "Das Haus hat eine Tür, und sie ist nicht auf der Seite, wo wir mit dem Hund sind. ",
    "fr": "Il est dans la main de celui qui était tenant, et nous avons les mots pour elle. ",
    "nl": "Het is een huis dat niet van ons is, maar wij zijn er ook voor de kinderen. ",
    "ru": "Он был в лесу, и они не знали, что это за дом, но уже все было так, как при нас. ",
}


@pytest.mark.parametrize(
    ("language", "broken", "expected"),
    [
        (
            "de",
            "Haus-\ntür Ein-\nund Ausgabe Nord-\nAmerika",
            "Haustür Ein- und Ausgabe Nord-Amerika",
        ),
        (
            "fr",
            "main-\ntenant celui-\nci mer-\nci est-\nelle",
            "maintenant celui-ci merci est-elle",
        ),
        ("nl", "in-\nen uitvoer", "in- en uitvoer"),
        ("ru", "кто-\nто мес-\nто при-\nнес", "кто-то место принес"),
    ],
)
def test_hyphens_at_line_ends_in_other_languages(language, broken, expected):
    assert join_broken_words(PROSE[language] + broken) == PROSE[language] + expected


@pytest.mark.parametrize(
    ("before", "address", "after"),
    [
        ("（", "https://example.com/a", "）。我们发现"),
        ("见", "https://example.com/a", "我们发现"),
        ("", "www.example.com", ",which"),
        ("", "www.example.com", ".The end"),
        ("", "www.example.com", ":see"),
        ("", "www.example.com", "(accessed today)"),
        ("", "www.example.com", "(online)"),
        ("(", "https://example.com/a", ")and"),
        ("«", "https://example.com/а", "»—это"),
        ("", "https://example.com/a", "،ثم"),
        ("", "https://example.com/a", "[12]"),
        ("", "https://example.com:80/@1.5,2.5;v=a,b,c=d?q[]=x", ";so"),
        ("(", "https://example.com/wiki/Help:Owl_(bird)", ")"),
        ("", "https://example.com/wiki/Сова", "!"),
        ("", "10.1016/S0140-6736(20)30183-5", ",and"),
    ],
)
def test_only_the_address_is_removed(before, address, after):
    ((start, end, _),) = addresses(before + address + after)
    assert (start, end) == (len(before), len(before + address))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("www.example.com,which (http://a.org/b)and", ["which", "and"]),
        ("http://a.org:80/@1.5,2.5;v=a,b=c?d=e so", ["so"]),
    ],
)
def test_a_bag_keeps_the_word_after_an_address_if_it_has_a_language(text, expected):
    assert WordRules(drop_urls=True, language="en").words([text]).to_lists() == [expected]


def test_a_bag_without_a_language_gives_the_terms_that_saved_ones_have():
    assert WordRules(drop_urls=True).words(["www.example.com,which is"]).to_lists() == [["is"]]
