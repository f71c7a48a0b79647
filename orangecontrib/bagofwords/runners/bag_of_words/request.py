"""What the widget asks for, and which of its options cannot apply to its inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from Orange.data import Table
from orangecontrib.text import Corpus

from orangecontrib.bagofwords.bridge.layout import Layout
from orangecontrib.bagofwords.bridge.preprocessing import has_own_ngrams, is_tokenized
from orangecontrib.bagofwords.bridge.sources import count_variables
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.runners.bag_of_words.options import OPTIONS, Lock
from orangecontrib.bagofwords.tables.roles import looks_like_counts, textual_columns, wordy_columns
from orangecontrib.bagofwords.tables.texts import chosen_texts, text_variables


@dataclass(frozen=True)
class BagOfWordsRequest:
    data: Table | None
    #: Some or all of the widget's settings, by the names in OPTIONS.
    options: Mapping[str, Any]
    reference: Table | None = None
    vocabulary: Table | None = None

    def setting(self, name: str) -> Any:
        return self.options.get(name, OPTIONS[name].default)

    @property
    def layout(self) -> Layout:
        return Layout(**{field.name: self.setting(field.name) for field in fields(Layout)})

    def has_inputs_of(self, other: "BagOfWordsRequest") -> bool:
        inputs = ("data", "reference", "vocabulary")
        return all(getattr(self, name) is getattr(other, name) for name in inputs)

    def uses_counts(self) -> bool:
        choice = self.setting("source")
        if choice != "auto" or self.data is None:
            return choice == "counts"
        if isinstance(self.data, Corpus):
            return not text_variables(self.data) and bool(count_variables(self.data))
        return (
            not self._names_a_text()
            and not wordy_columns(self.data)
            and len(count_variables(self.data)) > 1  # one is a rating, beside an empty text
        )

    def check_source(self) -> None:
        """A table of counts often has a column of names, which would pass for its text."""
        data = self.data
        if (
            data is None
            or self.setting("source") != "auto"
            or isinstance(data, Corpus)
            or self._names_a_text()
        ):
            return
        if (texts := wordy_columns(data)) and looks_like_counts(data, texts[0]):
            raise BagError(
                f"This looks like a table of counts, but “{texts[0].name}” could be a text. "
                "On the Words tab, choose which of them to take the terms from."
            )

    def _names_a_text(self) -> bool:
        names = self.setting("text_columns")
        return bool(names) and any(v.name in names for _, v in textual_columns(self.data))

    def locks(self) -> dict[str, Lock]:
        """The options that cannot apply, each with the reason."""
        data, uses_counts = self.data, self.uses_counts()
        has_vocabulary = self.vocabulary is not None
        has_tokens = (
            data is not None
            and not uses_counts
            and is_tokenized(data)
            and chosen_texts(data, self.setting("text_columns")) == data.text_features
        )
        has_ngrams = has_tokens and has_own_ngrams(data)
        has_tags = has_tokens and getattr(data, "pos_tags", None) is not None
        holds = {
            Lock.REFERENCE: self.reference is not None,
            Lock.COUNTS: uses_counts,
            Lock.TOKENS: has_tokens,
            Lock.NGRAMS: has_ngrams,
            Lock.TAGS: has_tags,
            Lock.VOCABULARY: has_vocabulary,
            Lock.PHRASES: has_vocabulary and (has_tags or self.setting("analyzer") == "word"),
            Lock.HASHING: bool(self.setting("n_features")),
            Lock.CHARACTERS: self.setting("analyzer") != "word",
            Lock.NO_TOP: not self.setting("max_features"),
        }
        firsts = {name: next(filter(holds.get, o.locks), None) for name, o in OPTIONS.items()}
        return {name: lock for name, lock in firsts.items() if lock}

    def recipe_options(self) -> dict[str, Any]:
        """The options that apply, in the forms that a Recipe takes."""
        locked = self.locks()
        settings = {name: self.setting(name) for name in OPTIONS if name not in locked}
        return {
            n: OPTIONS[n].kind.parse(value) for n, value in settings.items() if value is not None
        }
