"""The themes as a list of steps: those that were found, and then each of the user's changes.

Workflows and saved models store the steps, as dictionaries of plain values:

| "do"     | Other fields                                                                     |
|----------|----------------------------------------------------------------------------------|
| "find"   | "parts": a "name" and a "profile" for each theme; "language"; "phrases"          |
| "rename" | "theme", "name"                                                                  |
| "merge"  | "themes", "into"                                                                 |
| "split"  | "theme", "parts"                                                                 |
| "start"  | "words" as typed; "name"; "entries": lists of keys, of which a document has one  |
| "move"   | "documents": their saved keys; "into"                                            |

A theme is known by its number, in the order in which the steps make them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np

from orangecontrib.bagofwords.analysis.themes.profiles import NO_THEME, closest, counts_of
from orangecontrib.bagofwords.core.counts import Counts
from orangecontrib.bagofwords.core.progress import stop_point

NO_THEME_NAME = "No theme"

Step = dict[str, Any]
#: Gives the rows of the documents that have these saved keys.
RowFinder = Callable[[str], np.ndarray]


class Assignment:
    """Each document's theme after some steps."""

    def __init__(
        self, counts: Counts, steps: Sequence[Step] = (), find_rows: RowFinder | None = None
    ) -> None:
        self.labels = np.full(counts.n_documents, NO_THEME)
        self.names: dict[int, str] = {}
        #: The keys of the words that the user gave for a theme.
        self.own_keys: dict[int, list[str]] = {}
        self.is_moved = np.zeros(counts.n_documents, bool)
        #: The number that the next new theme gets.
        self.n_made = 0
        self._counts, self._find_rows = counts, find_rows
        for step in steps:
            self.take(step)

    def take(self, step: Step) -> None:
        """A step about a theme that is gone does nothing."""
        stop_point()
        about = {step.get("theme", NO_THEME), step.get("into", NO_THEME)}
        if about <= {NO_THEME, *self.names}:
            getattr(self, f"_{step['do']}")(step)

    def _find(self, step: Step) -> None:
        self._split({**step, "theme": NO_THEME})

    def _split(self, step: Step) -> None:
        """A theme's documents all go to its parts. Those without a theme may stay so."""
        theme, parts = step["theme"], step["parts"]
        self.names.pop(theme, None)
        numbers = [self._add(part["name"]) for part in parts]
        is_theme = theme != NO_THEME
        best = closest(self._counts, [part["profile"] for part in parts], must_fit=not is_theme)
        labels = np.array([*numbers, numbers[0] if is_theme else NO_THEME])[best]
        is_open = (self.labels == theme) & (is_theme | ~self.is_moved)
        self.labels = np.where(is_open, labels, self.labels)

    def _rename(self, step: Step) -> None:
        if (theme := step["theme"]) != NO_THEME:
            self.names[theme] = self._unique(step["name"], but=theme)

    def _merge(self, step: Step) -> None:
        into = step["into"]
        for theme in step["themes"]:
            if theme != into and self.names.pop(theme, None):
                self.labels[self.labels == theme] = into
                self.own_keys.setdefault(into, []).extend(self.own_keys.pop(theme, ()))

    def _start(self, step: Step) -> None:
        theme = self._add(step["name"])
        self.own_keys[theme] = [key for entry in step["entries"] for key in entry]
        for entry in step["entries"]:
            has_all = counts_of(self._counts, entry).getnnz(axis=1) == len(entry)
            self.labels[has_all & ~self.is_moved] = theme

    def _move(self, step: Step) -> None:
        if self._find_rows:
            rows = self._find_rows(step["documents"])
            self.labels[rows], self.is_moved[rows] = step["into"], True

    def _add(self, name: str) -> int:
        self.names[self.n_made] = self._unique(name)
        self.n_made += 1
        return self.n_made - 1

    def _unique(self, name: str, but: int = NO_THEME) -> str:
        taken = {NO_THEME_NAME, *(n for theme, n in self.names.items() if theme != but)}
        numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
        return next(candidate for candidate in numbered if candidate not in taken)


def places_among(labels: np.ndarray, themes: Sequence[int]) -> np.ndarray:
    """For each label: where it is in the list, which has them all."""
    order = np.argsort(themes)
    return order[np.searchsorted(np.array(themes)[order], labels)]
