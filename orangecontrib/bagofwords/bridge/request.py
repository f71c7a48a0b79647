"""What the widget asks for, and which of its options cannot apply to its inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from Orange.data import Table
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.preprocessing import has_own_ngrams, is_tokenized
from orangecontrib.bagofwords.bridge.sources import count_variables
from orangecontrib.bagofwords.bridge.texts import text_variables
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.words import WordRules

SOURCES = {"auto": "Automatic", "text": "The text", "counts": "Columns of counts"}

_SPLITTING = tuple(field.name for field in fields(WordRules))
_NGRAMS = ("analyzer", "ngram_range")
_WORDS = (*_SPLITTING, "drop_numbers", "min_length", "stop_language", "stop_words", *_NGRAMS)
_PRUNING = ("min_df", "max_df", "min_count", "max_features", "order")
_OUTPUT = ("hidden", "dense")


@dataclass(frozen=True)
class Request:
    data: Table | None
    #: The widget's settings: plain values, named as the fields of a Recipe are.
    options: Mapping[str, Any]
    reference: Table | None = None
    vocabulary: Table | None = None

    @property
    def layout(self) -> Layout:
        return Layout(**{name: self.options[name] for name in _OUTPUT if name in self.options})

    def has_inputs_of(self, other: "Request") -> bool:
        inputs = ("data", "reference", "vocabulary")
        return all(getattr(self, name) is getattr(other, name) for name in inputs)

    def uses_counts(self) -> bool:
        choice = self.options.get("source", "auto")
        if choice != "auto" or self.data is None:
            return choice == "counts"
        return not text_variables(self.data) and bool(count_variables(self.data))

    def check_source(self) -> None:
        """A table of counts often has a column of names, and a table of texts some numbers."""
        data = self.data
        if self.options.get("source", "auto") != "auto" or isinstance(data, Corpus):
            return
        if (texts := text_variables(data)) and count_variables(data):
            raise BagError(
                f"This table has both text (“{texts[0].name}”) and numeric columns. "
                "On the Words tab, choose which of them to take the terms from."
            )

    def locks(self) -> dict[str, str]:
        """The options that cannot apply, each with the reason."""
        data, options = self.data, self.options
        if self.reference is not None:
            reason = "The Reference input decides the words, the vocabulary and the weights."
            return {name: reason for name in options if name not in _OUTPUT}
        locked: dict[str, str] = {}

        def lock(names: tuple[str, ...], reason: str) -> None:
            locked.update({name: reason for name in names if name not in locked})

        if self.uses_counts():
            lock(_WORDS, "The terms are the names of the columns of counts.")
        elif is_tokenized(data):
            lock(_SPLITTING, "Preprocess Text has made the tokens: change their spelling there.")
            if has_own_ngrams(data):
                lock(_NGRAMS, "Preprocess Text has set the n-grams.")
            elif data is not None and data.pos_tags is not None:
                lock(("analyzer",), "Tagged tokens are not cut into characters.")
        if self.vocabulary is not None:
            lock((*_PRUNING, "n_features"), "The Vocabulary input fixes the columns.")
            if "analyzer" in locked or options.get("analyzer", "word") == "word":
                lock(("ngram_range",), "The phrases of the Vocabulary input are the n-grams.")
        elif options.get("n_features"):
            lock(_PRUNING, "Hashing keeps no list of terms to prune or to order.")
        return locked

    def recipe_options(self) -> dict[str, Any]:
        """The options that apply, in the forms that a Recipe takes."""
        locked = self.locks()
        options = {k: v for k, v in self.options.items() if v is not None and k not in locked}
        for name, value in options.items():
            if name == "stop_words":
                options[name] = tuple(value.replace(",", " ").replace(";", " ").split())
            elif isinstance(value, list):
                options[name] = tuple(value)
            elif name in ("min_df", "max_df") and isinstance(value, str):
                options[name] = Fraction(value.removesuffix("%")) / 100
        return options
