"""The themes as the user sees them, and as tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from orangecontrib.bagofwords.analysis.shares import percentages
from orangecontrib.bagofwords.analysis.themes.profiles import NO_THEME, Subjects
from orangecontrib.bagofwords.analysis.themes.steps import NO_THEME_NAME, Assignment, places_among
from orangecontrib.bagofwords.analysis.themes.summaries import has_first_term, key_terms, typicality
from orangecontrib.bagofwords.core.wording import shortened

N_KEY_WORDS, N_EXAMPLES = 8, 3
NAME, SIZE, SHARE, KEY_WORDS, EXAMPLE = (
    "Theme",
    "Documents",
    "Share (%)",
    "Key words",
    "Typical answer",
)
_EXAMPLE_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Theme:
    number: int
    name: str
    #: Its documents, the most typical first.
    rows: np.ndarray
    key_words: list[str]
    #: The keys of the terms that are marked in its documents.
    marked: frozenset[str]
    examples: list[str]


@dataclass(frozen=True, eq=False)
class Overview:
    #: From the largest down, and then "No theme".
    themes: list[Theme]
    #: For each document: the place of its theme in that list, and whether the user put it there.
    places: np.ndarray
    is_moved: np.ndarray
    #: How many of the documents without a theme have no text.
    n_blank: int

    @classmethod
    def of(cls, assignment: Assignment, subjects: Subjects, texts: Sequence[str]) -> Overview:
        labels, names = assignment.labels, {**assignment.names, NO_THEME: NO_THEME_NAME}
        numbers = sorted(names, key=lambda n: (n == NO_THEME, -np.count_nonzero(labels == n)))
        places, k = places_among(labels, numbers), len(numbers)
        terms = key_terms(subjects, places, k)
        is_blank = np.array([not text or text.isspace() for text in texts], bool)
        # An example without the word that names its theme would look like a mistake.
        is_apart = ~has_first_term(subjects, places, terms)
        order = np.lexsort((-typicality(subjects, places, k), is_apart, is_blank, places))
        groups = np.split(order, np.bincount(places, minlength=k).cumsum()[:-1])
        themes = [
            Theme(
                number,
                names[number],
                rows,
                key_words=found.listed(N_KEY_WORDS),
                marked=frozenset([*found.keys, *assignment.own_keys.get(number, ())]),
                examples=_examples(texts, rows),
            )
            for number, rows, found in zip(numbers, groups, terms, strict=True)
        ]
        # Without any text, the terms are those of a table of counts.
        n_blank = 0 if is_blank.all() else int(is_blank[groups[-1]].sum())
        return cls(themes, places, assignment.is_moved, n_blank)

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        sizes = np.array([len(theme.rows) for theme in self.themes])
        examples = np.array(
            [[*t.examples, *[""] * N_EXAMPLES][:N_EXAMPLES] for t in self.themes], object
        )
        return {
            NAME: np.array([theme.name for theme in self.themes], object),
            SIZE: sizes,
            SHARE: percentages(sizes / len(self.places)),
            KEY_WORDS: np.array([", ".join(theme.key_words) for theme in self.themes], object),
            **{f"{EXAMPLE} {n}": values for n, values in enumerate(examples.T, 1)},
        }

    def members(self) -> sp.csr_matrix:
        n = len(self.places)
        return sp.csr_matrix((np.ones(n), self.places, np.arange(n + 1)), (n, len(self.themes)))


def one_line(text: str) -> str:
    return shortened(" ".join(text[: 2 * _EXAMPLE_CHARACTERS].split()), _EXAMPLE_CHARACTERS)


def _examples(texts: Sequence[str], rows: np.ndarray) -> list[str]:
    distinct: dict[str, str] = {}
    for line in filter(None, (one_line(texts[row]) for row in rows[:100])):
        distinct.setdefault(line.casefold(), line)
    return list(distinct.values())[:N_EXAMPLES]
