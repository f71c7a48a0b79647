"""The lists of stop words: short ones of function words, which come with the package."""

import unicodedata
from functools import cache
from importlib.resources import files

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from orangecontrib.bagofwords.core.errors import check_choice
from orangecontrib.bagofwords.core.languages import LANGUAGES

_FOLDER = files(__package__) / "data" / "stop_words"
#: The codes of the languages that have one.
STOP_LISTS = tuple(code for code in LANGUAGES if (_FOLDER / f"{code}.txt").is_file())


@cache
def listed_words(code: str) -> frozenset[str]:
    """As the language's file has them, with its elided words."""
    language = LANGUAGES[code]
    lines = (_FOLDER / f"{code}.txt").read_text(encoding="utf-8").splitlines()
    words = {word for line in lines if not line.startswith("#") for word in line.split()}
    elided = set(language.elisions.split()) - set(language.negating.split())
    return frozenset(words | {f"{word}'" for word in elided})


def stop_words_of(code: str, capitals: bool) -> set[str]:
    """In each way that text spells them. "english" is exactly scikit-learn's list."""
    check_choice("The language of stop_words", code, ("english", *STOP_LISTS))
    if code == "english":
        return set(ENGLISH_STOP_WORDS)
    language, words = LANGUAGES[code], set(listed_words(code))
    if other_codes := str.maketrans(*language.letters[::-1]):
        words |= {word.translate(other_codes) for word in words}
    if code == "el":  # Greek in capitals has no accents
        words |= {unicodedata.normalize("NFD", word).replace("\u0301", "") for word in words}
    if capitals:  # where case is kept, "The" is still a stop word
        dotted = {ord("i"): "İ"} if language.has_dotless_i else {}
        words |= {word[0].translate(dotted).upper() + word[1:] for word in words}
    return words
