"""All the options of a bag of words, in one immutable value."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.forms import FormRules
from orangecontrib.bagofwords.core.pruning import ColumnRules
from orangecontrib.bagofwords.core.sequences import strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import stop_words_of
from orangecontrib.bagofwords.core.terms import LONGEST_NGRAM, Document, TermRules
from orangecontrib.bagofwords.core.vocabulary import is_wildcard
from orangecontrib.bagofwords.core.weights import Weighting
from orangecontrib.bagofwords.core.wording import quoted
from orangecontrib.bagofwords.core.words import UNSPACED_RUN, WordRules

#: Makes of the entries of a word list what was made of the documents: text, or lists of tokens.
Prepare = Callable[[list[str]], Sequence[Document]]

_CONTRACTION = re.compile(r"\w+(['’]\w+)+")
_FOR_STAR = "qzxq"
#: Symbols that make another word of the one that they are on: C++, #rain, 5%, .NET.
_SYMBOL = re.compile(r"(?<!\S)(?:[#@$€£.](?=\w)|-(?=\d))|(?<=\w)(?:[+#%$€£]|-(?!\S))")


@dataclass(frozen=True)
class Recipe:
    terms: TermRules = field(default_factory=TermRules)
    columns: ColumnRules = field(default_factory=ColumnRules)
    weighting: Weighting = field(default_factory=Weighting)
    #: What the user should know about how the word lists were read.
    notes: tuple[str, ...] = ()
    forms: FormRules = FormRules()  # noqa: RUF009 - it never changes, and format 1 has no such field

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Recipe:
        """From one flat mapping with the names of the stages' fields; others keep defaults."""

        def share_of(stage: type) -> dict[str, Any]:
            return {item.name: options[item.name] for item in fields(stage) if item.name in options}

        is_of_words = options.get("analyzer", "word") == "word"
        if not is_of_words and (
            options.get("phrases") or options.get("word_forms", "kept") != "kept"
        ):
            raise BagError("Word forms and phrases are for words, not characters.", "analyzer")
        return cls(
            TermRules(WordRules(**share_of(WordRules)), **share_of(TermRules)),
            ColumnRules(**share_of(ColumnRules)),
            Weighting(**share_of(Weighting)),
            forms=FormRules(**share_of(FormRules)),
        )

    def resolved(self, prepare: Prepare, prepare_vocabulary: Prepare | None = None) -> Recipe:
        """With the stop words and the vocabulary spelled as the documents' words are.

        A fitted bag keeps this form, so that it never depends on a later stop list.
        """
        terms, notes = _with_stop_list(self.terms, prepare)
        columns, forms = self.columns, self.forms
        if (forms.synonyms or terms.rejected_phrases) and isinstance(prepare(["a"])[0], str):
            forms = forms.spelled(terms.words.normalise)
            rejected = tuple(map(terms.words.normalise, terms.rejected_phrases))
            terms = replace(terms, rejected_phrases=rejected)
        elif forms.synonyms:
            forms = forms.spelled(str)
        if (entries := columns.vocabulary) is not None:
            prepare = prepare_vocabulary or prepare
            if terms.analyzer == "word":
                terms, spelled, more_notes = _with_entries(terms, entries, prepare)
                notes += more_notes
                if self.forms.merges:  # any form of its words can make a phrase
                    terms = replace(terms, phrase_words=None)
            else:
                is_lowered = terms.words.lowercase and isinstance(prepare(["a"])[0], str)
                spelled = [entry.lower() if is_lowered else entry for entry in entries]
            first: dict[str, str] = {}
            keys = forms.keys(strings(spelled)).to_pylist()
            spelled = [first.setdefault(key, term) for key, term in zip(keys, spelled, strict=True)]
            notes += _merged(entries, spelled)
            columns = replace(columns, vocabulary=tuple(dict.fromkeys(filter(None, spelled))))
        return replace(self, terms=terms, columns=columns, forms=forms, notes=tuple(notes))

    def unfitted(self) -> Recipe:
        """Without the phrases that were found in some documents."""
        return replace(self, terms=replace(self.terms, phrase_list=()))


def as_tokens(entries: list[str]) -> list[list[str]]:
    """Takes the words of each entry as they are."""
    return [entry.split(" ") for entry in entries]


def _with_stop_list(rules: TermRules, prepare: Prepare) -> tuple[TermRules, list[str]]:
    listed: set[str] = set()
    if rules.stop_language:
        is_text = isinstance(prepare(["a"])[0], str)
        listed = stop_words_of(rules.stop_language, not (is_text and rules.words.lowercase))
    if not (entries := sorted({*rules.stop_words, *listed, *rules.keep_words})):
        return rules, []
    notes, prepared = [], prepare(entries)
    words = rules.all_words(prepared)
    pieces = dict(zip(entries, words.to_lists(to_numpy(rules.untagged(words.items))), strict=True))
    if isinstance(prepared[0], str):
        # An elided word, or a piece of a Japanese one, is cut otherwise when it stands alone.
        whole = (
            e for e in entries if e.endswith("'") or (e in listed and UNSPACED_RUN.fullmatch(e))
        )
        if rules.words.language:
            pieces |= {entry: [rules.words.normalise(entry)] for entry in whole}
        elif torn := listed.intersection(whole):
            listed -= torn
            if not all(entry.endswith("'") for entry in torn):
                notes.append(
                    "These stop words would tear words apart. Choose the Language as well."
                )
    # The pieces of "don't" are stop words; those of a phrase need not be.
    phrases = {e for e in entries if len(pieces[e]) > 1 and not _CONTRACTION.fullmatch(e)}
    if own := ", ".join(entry for entry in rules.stop_words if entry in phrases):
        notes.append(f"These stop words are ignored, since each is several words: {own}.")
    stop_list = _distinct(pieces[entry] for entry in {*rules.stop_words, *listed} - phrases)
    keep_words = _distinct(pieces[entry] for entry in rules.keep_words)
    return replace(rules, stop_list=stop_list, keep_words=keep_words), notes


def _with_entries(
    rules: TermRules, entries: Sequence[str], prepare: Prepare
) -> tuple[TermRules, list[str], list[str]]:
    """The rules that find a vocabulary's entries, the entries as terms, and notes on them."""
    rules = replace(rules, phrases=False)  # the entries are the phrases
    phrases = rules.all_words(prepare(list(entries))).to_lists()
    spelled, lost = [], []
    for number, entry in enumerate(entries):
        written = rules.words.normalise(entry).split()
        if is_wildcard(entry):
            phrases[number] = _wildcard_words(entry, rules, prepare) or written
        elif _loses_something(entry, phrases[number]):
            lost.append(entry)
            phrases[number] = []
        if len(phrases[number]) > LONGEST_NGRAM:
            raise BagError(
                f"The vocabulary entry “{entry[:40]}…” has {len(phrases[number]):,} words; "
                f"a phrase can have {LONGEST_NGRAM} at most.",
                "vocabulary",
            )
        spelled.append(" ".join(phrases[number] or written))
    longer = [words for words in phrases if len(words) > 1]
    inside = strings(_distinct(phrases))  # "Bank of England" and "WHO" need their stop words
    needed = rules.untagged(inside.filter(~rules.is_wanted(inside))).to_pylist()
    rules = replace(
        rules,
        ngram_range=(1, max([1, *map(len, phrases)])),
        phrase_words=None if any(map(is_wildcard, _distinct(longer))) else _distinct(longer),
        keep_words=_distinct([list(rules.keep_words), needed]),
    )
    note = (
        f"These entries cannot be found, since a part of each is dropped from the text: "
        f"{quoted(lost)}. Check the Language, Keep # and @, and the filters of Preprocess Text."
    )
    return rules, spelled, [note] if lost else []


def _wildcard_words(entry: str, rules: TermRules, prepare: Prepare) -> list[str] | None:
    """Cut as raw text is. None where letters in place of the stars would be cut otherwise."""
    if UNSPACED_RUN.search(entry) or not isinstance(prepare(["a"])[0], str):
        return None
    (words,) = rules.words.words([entry.replace("*", _FOR_STAR)]).to_lists()
    return None if _loses_something(entry, words) else [w.replace(_FOR_STAR, "*") for w in words]


def _loses_something(entry: str, words: list[str]) -> bool:
    n_written = sum(any(map(str.isalnum, piece)) for piece in entry.split())
    return len(words) < n_written or any(s not in "".join(words) for s in _SYMBOL.findall(entry))


def _merged(entries: Sequence[str], spelled: list[str]) -> list[str]:
    first: dict[str, str] = {}
    merged = [
        f"“{first[term]}” and “{entry}” are both “{term}”"
        for entry, term in zip(entries, spelled, strict=True)
        if first.setdefault(term, entry).lower().strip() != entry.lower().strip()
    ]
    more = f", and {len(merged) - 3:,} more" if merged[3:] else ""
    return [f"Vocabulary entries share a column: {'; '.join(merged[:3])}{more}."] if merged else []


def _distinct(lists: Iterable[list[str]]) -> tuple[str, ...]:
    return tuple(sorted({word for words in lists for word in words}))
