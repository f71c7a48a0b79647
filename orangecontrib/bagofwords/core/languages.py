"""What each language needs. To add one, add a row here and a file in data/stop_words."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Language:
    #: ISO 639-1.
    code: str
    name: str
    #: Its names in PyStemmer and in simplemma, if they have it.
    stemmer: str | None
    lemmatizer: str | None
    _: KW_ONLY
    #: Shortened words that an apostrophe ties to the next, and those of them that negate.
    elisions: str = ""
    negating: str = ""
    #: A pattern for the prefixes or endings that grammar adds with a hyphen or an apostrophe.
    dropped: str = ""
    #: Whether I is the capital of ı, and İ that of i.
    has_dotless_i: bool = False
    capitalises_nouns: bool = False
    #: Letters that keyboards write with another code, and the ones that they stand for.
    letters: tuple[str, str] = ("", "")
    #: If it has no spaces between words: a pattern for the letters that tell it from others.
    script: str = ""


_ITALIAN = "c d l m s t v un gl all agl coll dall dagl dell degl nell negl sull sugl quest quell"

_ROWS = (
    Language("af", "Afrikaans", None, None),
    Language("sq", "Albanian", None, "sq"),
    Language("ar", "Arabic", "arabic", "ar"),
    Language("hy", "Armenian", "armenian", "hy"),
    Language("az", "Azerbaijani", None, None, has_dotless_i=True),
    Language("eu", "Basque", "basque", None),
    Language("bn", "Bengali", None, None),
    Language("br", "Breton", None, None),
    Language("bg", "Bulgarian", None, "bg"),
    Language("my", "Burmese", None, None, script=r"\p{Myanmar}"),
    Language("ca", "Catalan", "catalan", "ca", elisions="d l m n s t"),
    Language("zh", "Chinese", None, None, script=r"\p{Han}"),
    Language("hr", "Croatian", "serbian", "hbs"),
    Language("cs", "Czech", "czech", "cs"),
    Language("da", "Danish", "danish", "da"),
    Language("nl", "Dutch", "dutch", "nl"),
    Language("en", "English", "english", "en"),
    Language("eo", "Esperanto", "esperanto", "eo"),
    Language("et", "Estonian", "estonian", "et"),
    Language("fi", "Finnish", "finnish", "fi"),
    Language(
        "fr",
        "French",
        "french",
        "fr",
        elisions="c d j l m n s t qu jusqu lorsqu puisqu quoiqu",
        negating="n",
    ),
    Language("gl", "Galician", None, "gl"),
    Language("ka", "Georgian", None, "ka"),
    Language("de", "German", "german", "de", capitalises_nouns=True),
    Language("el", "Greek", "greek", "el"),
    Language("gu", "Gujarati", None, None),
    Language("ha", "Hausa", None, None),
    Language("he", "Hebrew", None, "he"),
    Language("hi", "Hindi", "hindi", "hi"),
    Language("hu", "Hungarian", "hungarian", "hu"),
    Language("is", "Icelandic", None, "is"),
    Language("id", "Indonesian", "indonesian", "id"),
    Language("ga", "Irish", "irish", "ga", elisions="b d m", dropped=r"(?<!\S)[hnt]-"),
    Language("it", "Italian", "italian", "it", elisions=_ITALIAN),
    Language("ja", "Japanese", None, None, script=r"[\p{Hiragana}\p{Katakana}]"),
    Language("km", "Khmer", None, None, script=r"\p{Khmer}"),
    Language("ko", "Korean", None, None),
    Language("ku", "Kurdish", None, None),
    Language("lo", "Lao", None, None, script=r"\p{Lao}"),
    Language("la", "Latin", None, "la"),
    Language("lv", "Latvian", None, "lv"),
    Language("lt", "Lithuanian", "lithuanian", "lt"),
    Language("mk", "Macedonian", None, "mk"),
    Language("ms", "Malay", None, "ms"),
    Language("mr", "Marathi", None, None),
    Language("ne", "Nepali", "nepali", None),
    Language("no", "Norwegian", "norwegian", "nb"),
    Language("fa", "Persian", "persian", "fa", letters=("يىك", "ییک")),
    Language("pl", "Polish", "polish", "pl"),
    Language("pt", "Portuguese", "portuguese", "pt"),
    Language("ro", "Romanian", "romanian", "ro", letters=("şţŞŢ", "șțȘȚ")),
    Language("ru", "Russian", "russian", "ru", letters=("ёЁ", "еЕ")),
    Language("sr", "Serbian", "serbian", "hbs"),
    Language("sk", "Slovak", None, "sk"),
    Language("sl", "Slovenian", None, "sl"),
    Language("so", "Somali", None, None),
    Language("st", "Sotho", "sesotho", None),
    Language("es", "Spanish", "spanish", "es"),
    Language("sw", "Swahili", None, "sw"),
    Language("sv", "Swedish", "swedish", "sv"),
    Language("tl", "Tagalog", None, "tl"),
    Language("ta", "Tamil", "tamil", None),
    Language("th", "Thai", None, None, script=r"\p{Thai}"),
    Language("tr", "Turkish", "turkish", "tr", has_dotless_i=True, dropped=r"(?<=\w)'\w+"),
    Language("uk", "Ukrainian", None, "uk"),
    Language("ur", "Urdu", None, None, letters=("يك", "یک")),
    Language("vi", "Vietnamese", None, None),
    Language("cy", "Welsh", None, "cy"),
    Language("yo", "Yoruba", None, None),
    Language("zu", "Zulu", None, None),
)
LANGUAGES = {language.code: language for language in _ROWS}
