"""Lists of stop words by language. They come with their packages and need no network."""

import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from orangecontrib.bagofwords.core.errors import check_choice

#: ISO 639-1 codes.
LANGUAGES = tuple(sorted(stopwordsiso.langs()))

#: On scikit-learn's list, though they say what a text is about.
_CONTENT_WORDS = frozenset(
    {"amount", "bill", "cry", "detail", "fire", "interest", "mill", "name", "system", "thin"}
)


def stop_words_of(language: str) -> frozenset[str]:
    """The list for an ISO 639-1 code; "english" is exactly scikit-learn's."""
    check_choice("The language of stop_words", language, ("english", *LANGUAGES))
    if language == "english":
        return ENGLISH_STOP_WORDS
    words = stopwordsiso.stopwords(language)
    if language == "en":
        # The long English list would take "world", "research" and "good". Only its contractions
        # are wanted: scikit-learn has none, because it cuts words at apostrophes.
        contractions = {word for word in words if "'" in word.strip("'")}
        return (ENGLISH_STOP_WORDS - _CONTENT_WORDS) | contractions | {"did", "does", "doing"}
    return frozenset(words)
