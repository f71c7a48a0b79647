"""Each option of Bag of Words, once. A row drives its setting, control, lock and report line."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

from orangecontrib.bagofwords.core.forms import WORD_FORMS
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.pruning import ORDERS, RANKINGS, RULES, describe_threshold
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY, Scheme
from orangecontrib.bagofwords.core.terms import ANALYZERS, LONGEST_NGRAM
from orangecontrib.bagofwords.core.wording import counted, some_of

#: Orange needs about 700 bytes for each column.
MOST_COLUMNS = 2_000_000


class Lock(Enum):
    """Why an option cannot apply, if that needs saying."""

    REFERENCE = "The Reference input decides the words, the vocabulary and the weights."
    COUNTS = "The terms are the names of the columns of counts."
    TOKENS = "Preprocess Text has made the tokens: change their spelling there."
    NGRAMS = "Preprocess Text has set the n-grams."
    TAGS = "Tagged tokens are not cut into characters."
    VOCABULARY = "The Vocabulary input fixes the columns."
    PHRASES = "The phrases of the Vocabulary input are the n-grams."
    HASHING = "Hashing keeps no list of terms to prune or to order."
    CHARACTERS = "Word forms and phrases are for words, and the More tab asks for characters."
    NO_TOP = ""


class Kind:
    """What an option's values are. widgets/parts/bag_options.py has a control for each kind."""

    def parse(self, setting: Any) -> Any:
        """From the form in which a workflow stores it to the one that a Recipe takes."""
        return tuple(setting) if isinstance(setting, list) else setting

    def describe(self, value: Any) -> str | None:
        """For the report; None leaves the line out."""
        return None


class Switch(Kind):
    def describe(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True)
class OneOf(Kind):
    labels: Mapping[Any, str]

    def describe(self, value: Any) -> str | None:
        return self.labels.get(value)


@dataclass(frozen=True)
class Schemes(Kind):
    schemes: Mapping[str, Scheme[Any]]
    #: The others are behind "Other".
    n_buttons: int

    def describe(self, value: str) -> str:
        return self.schemes[value].label


@dataclass(frozen=True)
class Amount(Kind):
    least: float
    most: float
    decimals: int = 0
    unit: str = ""

    def describe(self, value: Any) -> str:
        return counted(value, self.unit) if self.unit else f"{value:g}"


@dataclass(frozen=True)
class Lengths(Kind):
    most: int

    def describe(self, value: tuple[int, int]) -> str:
        return "{} to {}".format(*value)


@dataclass(frozen=True)
class TypedWords(Kind):
    example: str

    def parse(self, setting: str) -> tuple[str, ...]:
        return tuple(setting.replace(",", " ").replace(";", " ").split())

    def describe(self, value: tuple[str, ...]) -> str | None:
        return some_of(value, 50) or None


class StopList(Kind):
    """None, AUTOMATIC for the Language's or, in workflows that had no Language, a code."""

    def describe(self, value: str) -> str:
        return f"the {LANGUAGE_NAMES[value]} list"


class Synonyms(Kind):
    """Groups of terms, which are made in the table of terms."""

    def parse(self, setting: list[list[str]]) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, setting))

    def describe(self, value: tuple[tuple[str, ...], ...]) -> str | None:
        return some_of([" = ".join(group) for group in value], 50) or None


class Language(Kind):
    """AUTOMATIC, a code, or None for the general rules. The report has it in the source."""


class TextColumns(Kind):
    """Their names. None chosen means the usual ones."""


class ListedTerms(Kind):
    """They are edited in the tables beside the options."""

    def describe(self, value: tuple[str, ...]) -> str | None:
        return some_of(value, 50) or None


@dataclass(frozen=True)
class Bound(Kind):
    """Off (None), or on with a number. A number of documents may be a share of them: "2.5%"."""

    suggestion: int | str
    of_documents: bool = False
    most: int = 10**7

    def parse(self, setting: int | str) -> int | Fraction:
        return Fraction(setting.removesuffix("%")) / 100 if isinstance(setting, str) else setting

    def describe(self, value: Any) -> str | None:
        if value is None:
            return None
        return describe_threshold(value) if self.of_documents else f"{value:,}"


@dataclass(frozen=True)
class Option:
    #: Of the setting, and of the field in a Recipe or a Layout.
    name: str
    default: Any
    label: str
    kind: Kind
    tip: str = ""
    _: KW_ONLY
    #: The first of these that holds disables it.
    locks: tuple[Lock, ...] = (Lock.REFERENCE,)
    #: Another option and its value, without which this one is hidden.
    needs: tuple[str, Any] | None = None
    #: Whether a new widget starts with the last value. Most suit one corpus, and a new widget must
    #: not inherit them, out of sight on another tab.
    is_inherited: bool = False
    #: In the report, where the label alone would not be understood.
    reported_as: str | None = None


#: The Language until the user chooses one; and the stop list that follows the Language.
AUTOMATIC = "auto"
LANGUAGE_NAMES = {None: "Any (general rules)"} | {code: row.name for code, row in LANGUAGES.items()}
SOURCES = {"auto": "Automatic", "text": "The text", "counts": "Columns of counts"}

_OF_WORDS = Lock.REFERENCE, Lock.COUNTS
_OF_SPELLING = (*_OF_WORDS, Lock.TOKENS)
_OF_FORMS = (*_OF_SPELLING, Lock.CHARACTERS)
_OF_PRUNING = Lock.REFERENCE, Lock.VOCABULARY, Lock.HASHING

#: By tab and box. Options in a box without a title have a box of their own, or are in another's.
# fmt: off
TABS: dict[str, dict[str, list[Option]]] = {
    "Weights": {"": [
        Option("tf", "count", "Term Frequency", Schemes(TERM_FREQUENCY, 4), is_inherited=True),
        Option("k1", 1.5, "k1", Amount(0, 100, 2), "How slowly repetitions level off.",
               needs=("tf", "bm25"), is_inherited=True),
        Option("b", 0.75, "b", Amount(0, 1, 2), "How much the document's length matters.",
               needs=("tf", "bm25"), is_inherited=True),
        Option("df", "none", "Document Frequency", Schemes(DOCUMENT_FREQUENCY, 3),
               is_inherited=True),
        Option("norm", "none", "Regularization", Schemes(NORM, 3), is_inherited=True),
        Option("slope", 0.25, "slope", Amount(0, 1, 2),
               "1 is the same as L2; 0 divides all rows alike.",
               needs=("norm", "pivoted"), is_inherited=True),
    ]},
    "Words": {
        "Documents": [
            Option("source", "auto", "Take from", OneOf(SOURCES),
                   "Count the words of the text, or weigh columns that already hold counts."),
            Option("text_columns", [], "Text", TextColumns(), locks=_OF_WORDS),
            Option("one_of_each", False, "Keep one of each repeated text", Switch(),
                   "A copy in the training data makes a test document too easy.",
                   locks=(Lock.COUNTS,)),
        ],
        "Language": [
            Option("language", AUTOMATIC, "Language", Language(),
                   "It decides how words are cut, and the stop words and word forms.",
                   locks=_OF_WORDS),
            Option("word_forms", "kept", "Word forms", OneOf(WORD_FORMS),
                   "Stems merge “deliveries” with “delivery”; lemmas also “mice” with “mouse”.",
                   locks=_OF_FORMS),
            Option("synonyms", [], "Synonyms", Synonyms()),
            Option("phrases", False, "Join phrases", Switch(),
                   "Words that belong together, such as “new york”, become one term.",
                   locks=(*_OF_FORMS, Lock.PHRASES)),
            Option("rejected_phrases", [], "Rejected phrases", ListedTerms(), locks=_OF_FORMS),
        ],
        "Leave out": [
            Option("stop_language", None, "Stop words", StopList(),
                   "Words such as “the” and “of”, but never “not”. See them under Stop Words.",
                   locks=_OF_WORDS),
            Option("stop_words", "", "Your own", TypedWords("said, mrs"),
                   "More words to leave out, with commas or spaces between them.",
                   locks=_OF_WORDS, reported_as="Your own stop words"),
            Option("keep_words", [], "Words that are kept", ListedTerms(), locks=_OF_WORDS),
            Option("drop_urls", False, "URLs and e-mail addresses", Switch(),
                   "Leave out what starts with http://, https://, ftp:// or www., and name@host.",
                   locks=_OF_SPELLING, reported_as="Drop URLs and e-mail addresses"),
            Option("drop_numbers", False, "Numbers", Switch(),
                   "Leave out “3.14” and “1,000”, but keep “b2”.",
                   locks=_OF_WORDS, reported_as="Drop numbers"),
            Option("html", True, "HTML", Switch(),
                   "Drop tags, and read entities as the characters that they stand for.",
                   locks=_OF_SPELLING, reported_as="Drop HTML"),
        ],
    },
    "Vocabulary": {
        "Pruning": [
            Option("exclude", [], RULES["exclude"], ListedTerms()),
            Option("min_df", None, RULES["min_df"], Bound(2, of_documents=True),
                   "Remove terms that are in fewer documents than this.", locks=_OF_PRUNING),
            Option("max_df", None, RULES["max_df"], Bound("90%", of_documents=True),
                   "Remove terms that are in more documents than this.", locks=_OF_PRUNING),
            Option("min_count", None, RULES["min_count"], Bound(5),
                   "Remove terms that occur fewer times in the whole corpus.", locks=_OF_PRUNING),
            Option("max_features", None, RULES["max_features"], Bound(1000),
                   "Keep only this many terms.", locks=_OF_PRUNING),
            Option("rank_by", "count", "Top by", OneOf(RANKINGS),
                   "Text Classifier and the Preprocessor choose again in each fold.",
                   locks=(*_OF_PRUNING, Lock.NO_TOP), reported_as="Top terms by"),
        ],
        "Output": [
            Option("hidden", True, "Hide the term columns", Switch(),
                   "Keep the terms out of the lists of variables in other widgets.",
                   locks=(), is_inherited=True),
            Option("terms_only", False, "Set the other features aside", Switch(),
                   "They become metas, so that models and distances use the terms alone.",
                   locks=()),
            Option("dense", False, "Dense output", Switch(),
                   "Store the zeros too: for Data Table and Heat Map, but not for Topic Modelling.",
                   locks=()),
        ],
    },
    "More": {
        "Spelling": [
            Option("lowercase", True, "Lower case", Switch(), "“Owl” and “owl” are one term.",
                   locks=_OF_SPELLING),
            Option("split_hyphens", False, "Split at hyphens", Switch(),
                   "“t-cell” becomes “t” and “cell”.", locks=_OF_SPELLING),
            Option("strip_accents", False, "Strip accents", Switch(),
                   "“café” and “cafe” are one term.", locks=_OF_SPELLING),
            Option("hashtags", False, "Keep # and @ on their words", Switch(),
                   "“#rain” and “rain” are two terms.", locks=_OF_SPELLING),
            Option("min_length", 1, "Shortest word", Amount(1, 99, unit="character"),
                   "Leave out words with fewer characters than this.", locks=_OF_WORDS),
        ],
        "N-grams": [
            Option("analyzer", "word", "Made of", OneOf(ANALYZERS),
                   locks=(*_OF_WORDS, Lock.NGRAMS, Lock.TAGS), reported_as="N-grams"),
            Option("ngram_range", (1, 1), "Length", Lengths(LONGEST_NGRAM),
                   "1 to 2 words gives single words and pairs of them.",
                   locks=(*_OF_WORDS, Lock.NGRAMS, Lock.PHRASES), reported_as="N-gram length"),
        ],
        "Columns": [
            Option("order", "alphabetical", "Order", OneOf(ORDERS),
                   locks=_OF_PRUNING, reported_as="Order of columns"),
            Option("n_features", None, "Hash into this many columns",
                   Bound(4096, most=MOST_COLUMNS),
                   "Terms share a fixed number of columns, which have numbers instead of names.",
                   locks=(Lock.REFERENCE, Lock.VOCABULARY), reported_as="Hashed columns"),
        ],
    },
}
# fmt: on

OPTIONS = {o.name: o for boxes in TABS.values() for options in boxes.values() for o in options}
