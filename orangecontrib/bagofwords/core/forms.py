"""Giving one column to all forms of a word, and to the terms that the user calls synonyms.

Forms are counted as they are written, and their counts are added up afterwards. So a stem is
worked out once for each distinct word, and choosing another kind of form counts nothing again.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.errors import BagError, check_choice
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.core.pruning import ColumnRules, Selection
from orangecontrib.bagofwords.core.sequences import STRING, Sequences, offsets_of, strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, listed_words
from orangecontrib.bagofwords.core.vocabulary import NO_COLUMN, Listed, Vocabulary, gathered

WORD_FORMS = {"kept": "Kept apart", "stems": "Merged by stem", "lemmas": "Merged by lemma"}
_AT_ONCE = 20_000


@dataclass(frozen=True)
class FormRules:
    word_forms: str = "kept"
    language: str | None = None
    #: Groups of terms. Each is named by its first.
    synonyms: tuple[tuple[str, ...], ...] = ()

    def __post_init__(self) -> None:
        check_choice("word_forms", self.word_forms, WORD_FORMS)
        if self.word_forms == "kept":
            return
        if self.language is None:
            raise BagError("To merge word forms, choose the Language.", "word_forms, language")
        language = LANGUAGES[self.language]
        available = {"stems": language.stemmer, "lemmas": language.lemmatizer}
        if not available.pop(self.word_forms):
            advice = "".join(f" Choose {other}." for other, name in available.items() if name)
            raise BagError(
                f"There are no {self.word_forms} for {language.name}.{advice}", "word_forms"
            )

    @property
    def merges(self) -> bool:
        return self.word_forms != "kept" or bool(self.synonyms)

    def spelled(self, spell: Callable[[str], str]) -> FormRules:
        """With the synonyms spelled as terms are, and groups that share one joined."""
        groups: list[tuple[str, ...]] = []
        for given in self.synonyms:
            group = tuple(map(spell, given))
            touching = [other for other in groups if set(other) & set(group)]
            groups = [other for other in groups if other not in touching]
            groups.append(tuple(dict.fromkeys(chain(*touching, group))))
        return replace(self, synonyms=tuple(groups))

    def keys(self, terms: pa.Array) -> pa.Array:
        """Equal for the terms that share a column."""
        keys = self._base_forms(terms)
        if not self.synonyms:
            return keys
        members = self._base_forms(strings(term for group in self.synonyms for term in group))
        sizes = np.array(list(map(len, self.synonyms)))
        heads = members.take(np.repeat(sizes.cumsum() - sizes, sizes))
        return pc.coalesce(heads.take(pc.index_in(keys, members)), keys)

    def merge(self, counts: Counts) -> tuple[Counts, pa.Array, np.ndarray]:
        """The counts by group under its name; each group's key; and each term's group."""
        encoded = self.keys(counts.terms).dictionary_encode()
        keys, groups = encoded.dictionary, encoded.indices.to_numpy()
        # The commonest form names a group; of two as common, the shorter and then the first.
        table = {
            "group": groups,
            "total": -counts.totals,
            "length": pc.utf8_length(counts.terms),
            "term": counts.terms,
        }
        order = to_numpy(pc.sort_indices(pa.table(table), [(name, "ascending") for name in table]))
        names = counts.terms.take(order[offsets_of(np.bincount(groups))[:-1]])
        if self.word_forms == "lemmas":
            # A phrase stays as written. So does "founded", whose lemma would lead to "find".
            is_clear = pc.and_not(pc.equal(self.keys(keys), keys), pc.match_substring(keys, " "))
            names = pc.if_else(is_clear, keys, names)
        if heads := [group[0] for group in self.synonyms]:
            names = pc.coalesce(
                strings(heads).take(pc.index_in(keys, self.keys(strings(heads)))), names
            )
        return Counts(gathered(counts, groups, len(keys)), names), keys, groups

    def _base_forms(self, terms: pa.Array) -> pa.Array:
        if self.word_forms == "kept" or not len(terms):
            return terms
        if not pc.match_substring(terms, " ").true_count:
            return self._of_each(terms)
        lists = pc.split_pattern(terms, " ")
        words = Sequences.encode(lists.values, lists.offsets.to_numpy())
        bases = self._of_each(words.items).take(words.ids)
        return pc.binary_join(
            pa.LargeListArray.from_arrays(words.offsets, bases), pa.scalar(" ", STRING)
        )

    def _of_each(self, words: pa.Array) -> pa.Array:
        # "don't" is no form of "do", nor is a hashtag one of a word.
        is_word = pc.match_substring_regex(words, r"^[\pL\pM-]+('s)?$")
        plain, bases = to_numpy(words.filter(is_word)).tolist(), []
        for start in range(0, len(plain), _AT_ONCE):
            stop_point()
            bases += self._of_words(plain[start : start + _AT_ONCE])
        return pc.replace_with_mask(words, is_word, strings(bases))

    def _of_words(self, words: list[str]) -> list[str]:
        language = LANGUAGES[str(self.language)]
        if self.word_forms == "stems":
            stems = Stemmer.Stemmer(language.stemmer, 0).stemWords(words)
            return [stem or word for stem, word in zip(stems, words, strict=True)]
        from simplemma import lemmatize  # only lemmas are worth the time that it takes to load

        function_words = listed_words(language.code) if language.code in STOP_LISTS else frozenset()

        def lemma(word: str) -> str:
            if len(word) < 3 and word not in function_words:  # "ai" and "us" are names too
                return word
            # In lower case, German's "bett" would be taken for a form of "beten".
            is_noun = language.capitalises_nouns and word not in function_words
            found = lemmatize(word.capitalize() if is_noun else word, language.lemmatizer or "")
            return found.lower() if word.islower() else found

        return list(map(lemma, words))


class Merged(Vocabulary):
    """Columns that a term reaches by its key."""

    def __init__(self, rules: FormRules, by_key: Vocabulary, names: pa.Array) -> None:
        self.names, self._rules, self._by_key = names, rules, by_key
        self._forms, self._columns = strings([]), np.empty(0, np.int32)

    def remember(self, forms: pa.Array, columns: np.ndarray) -> None:
        """The training terms keep their columns, whatever a later stemmer makes of them."""
        self._forms, self._columns = forms, columns

    @property
    def keys(self) -> pa.Array:
        return self._by_key.names

    def columns(self, terms: pa.Array) -> np.ndarray:
        known = Listed(self._forms).columns(terms)
        columns = np.append(self._columns, np.int32(NO_COLUMN))[known]
        is_new = known == NO_COLUMN
        columns[is_new] = self._by_key.columns(self._rules.keys(terms.filter(is_new)))
        return columns

    def __getstate__(self) -> dict[str, Any]:
        used = self._columns != NO_COLUMN
        forms = self._forms.filter(used).to_pylist()
        return {
            **vars(self),
            "names": self.names.to_pylist(),
            "_forms": forms,
            "_columns": self._columns[used],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, names=strings(state["names"]), _forms=strings(state["_forms"]))


def select_merged(
    forms: FormRules, rules: ColumnRules, counts: Counts, classes: np.ndarray | None
) -> Selection:
    """As `rules.select`, for groups of forms."""
    merged, keys, groups = forms.merge(counts)
    excluded_keys = forms.keys(strings(rules.exclude))
    by_key: Vocabulary
    if rules.n_features is not None:
        keyed = replace(rules, exclude=tuple(excluded_keys.to_pylist()))
        by_key, chosen, removed = keyed.select(Counts(merged.matrix, keys))
    elif rules.vocabulary is not None:
        listed, _, removed = rules.select(merged)
        by_key = Listed(forms.keys(listed.names))
        chosen = Counts(by_key.project(Counts(merged.matrix, keys)).matrix, listed.names)
    else:
        names = merged.terms.filter(pc.is_in(keys, excluded_keys)).to_pylist()
        _, chosen, removed = replace(rules, exclude=(*rules.exclude, *names)).select(
            merged, classes
        )
        by_key = Listed(keys.take(pc.index_in(chosen.terms, merged.terms)))
    vocabulary = Merged(forms, by_key, chosen.terms)
    vocabulary.remember(counts.terms, by_key.columns(keys)[groups])
    return Selection(vocabulary, chosen, removed)
