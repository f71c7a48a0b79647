"""Where the user is among the documents, and the way back."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from orangecontrib.bagofwords.core.wording import counted
from orangecontrib.bagofwords.runners.label_documents.labels import Labels
from orangecontrib.bagofwords.runners.label_documents.pool import BLANK
from orangecontrib.bagofwords.runners.label_documents.runner import Advice
from orangecontrib.bagofwords.runners.label_documents.sheet import Sheet
from orangecontrib.bagofwords.tables.given_codes import BY_USER, CODED_BY

_MOST_UNDONE = 200


class Question(NamedTuple):
    key: str = ""
    is_drawn: bool = False


class Desk:
    """Without documents it still holds the labels, and can change the codes."""

    def __init__(self, labels: Labels, question: Question) -> None:
        self.labels, self.question = labels, question
        self.advice: Advice | None = None
        self.sheet: Sheet | None = None
        #: Texts to ask before any other, as from a search.
        self.wanted = np.empty(0, int)
        self._uses_seeds, self._wants_several = True, False
        self._before: deque[tuple[Labels, Question]] = deque(maxlen=_MOST_UNDONE)
        self._behind: list[Question] = []
        self._ahead: list[Question] = []

    @property
    def text(self) -> int | None:
        return self.sheet.pool.by_key.get(self.question.key) if self.sheet else None

    @property
    def names(self) -> list[str]:
        return self.sheet.names if self.sheet else list(self.labels.codes)

    @property
    def is_several(self) -> bool:
        return self.sheet.is_several if self.sheet else self._wants_several

    @property
    def can_undo(self) -> bool:
        return bool(self._before)

    @property
    def can_go_back(self) -> bool:
        return bool(self._behind)

    def take(self, advice: Advice | None, uses_seeds: bool, wants_several: bool = False) -> None:
        """The document on the screen stays, if it is among these."""
        if not (advice and self.advice and advice.sheet.pool is self.advice.sheet.pool):
            self._behind, self._ahead, self.wanted = [], [], np.empty(0, int)
        self.advice, self._uses_seeds, self._wants_several = advice, uses_seeds, wants_several
        self._set(self.labels)
        if self.sheet and self.text is None:
            self.question = self._next()

    def change(self, labels: Labels) -> None:
        self._before.append((self.labels, self.question))
        self._set(labels)

    def with_all_codes(self) -> Labels:
        return self.labels.with_codes(self.names)

    def answer(self, codes: Sequence[str] | None) -> None:
        """None skips the text. One that has a label keeps it then."""
        if self.sheet is None or (text := self.text) is None:
            return
        key, is_drawn = self.question
        if codes is not None or self.sheet.is_open[text]:
            first, *others = self.sheet.pool.columns
            self.change(
                self.with_all_codes().answered(key, codes, is_drawn, "" if others else first)
            )
        self._behind.append(self.question)
        self.question = self._ahead.pop() if self._ahead else self._next()

    def go_back(self) -> None:
        if self._behind:
            if self.text is not None:
                self._ahead.append(self.question)
            self.question = self._behind.pop()

    def go_to(self, text: int) -> None:
        if self.sheet and text != self.text:
            if self.text is not None:
                self._behind.append(self.question)
            self.question, self._ahead = Question(self.sheet.pool.keys[text]), []

    def undo(self) -> None:
        if self._before:
            labels, self.question = self._before.pop()
            self._behind = [question for question in self._behind if question != self.question]
            self._ahead = []
            self._set(labels)
            if self.sheet and self.text is None:
                self.question = self._next()

    def is_in_use(self, code: str) -> bool:
        """Also by a label whose document is absent."""
        in_data = self.sheet and self.sheet.cells[:, self.names.index(code)].any()
        return bool(in_data) or any(code in codes for codes in self.labels.given)

    def counts(self) -> list[int]:
        """For each code: the different texts that have it as a label."""
        if self.sheet:
            return self.sheet.codes.sum(axis=0).tolist()
        answers = self.labels.given
        return [sum(name in codes for codes in answers) for name in self.names]

    def summary(self) -> str:
        if self.sheet is None:
            n_labels = len(self.labels.given)
            return f"The workflow keeps your {counted(n_labels, 'label')}."
        sheet, pool = self.sheet, self.sheet.pool
        n_blank = int((pool.text_of == BLANK).sum())
        given = pool.given
        n_given = len(sheet.labelled) - int(sheet.is_answered.sum())
        sentences = {
            f"{len(sheet.labelled):,} of {counted(len(pool.rows), 'different text')} labelled, "
            f"{sheet.n_drawn:,} of them drawn at random.": True,
            f"From “{given.source}”: {n_given:,}.": n_given,
            f"Set aside: {counted(given.n_guesses, 'row')} that a model coded. If you corrected "
            f"one, write “{BY_USER}” under “{CODED_BY}”.": given.n_guesses,
            f"Blank documents, which get no code: {n_blank:,}.": n_blank,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)

    def why_none(self, is_reading: bool) -> str:
        if self.sheet is None:
            return "Reading the documents…" if is_reading else "Connect your documents."
        if n_skipped := int(self.sheet.is_skipped.sum()):
            return f"All are labelled but {n_skipped:,} that you skipped, which the list below has."
        return "All documents are labelled."

    def hint(self, suggested: Sequence[str], why: str) -> str:
        """What stands under the document."""
        if self.sheet is None or (text := self.text) is None:
            return ""
        if not self.names:
            return "What is this about? Type a code for it, such as “Price”, and press Enter."
        if self.question.is_drawn or self.sheet.is_drawn[text]:
            return "Drawn at random to check the model, so there is no suggestion."
        if suggested:
            return f"Suggested: {'; '.join(suggested)} ({why})"
        return (
            "Press its codes, and then Enter."
            if self.is_several
            else "Press its code, or type a new one."
        )

    def _set(self, labels: Labels) -> None:
        self.labels = labels
        pool = self.advice.sheet.pool if self.advice else None
        self.sheet = Sheet.of(pool, labels, self._uses_seeds, self._wants_several) if pool else None

    def _next(self) -> Question:
        assert self.sheet and self.advice
        keys = self.sheet.pool.keys
        self.wanted = self.wanted[self.wanted != self.text]
        if len(self.wanted):
            return Question(keys[self.wanted[0]])
        text, is_drawn = next(self.sheet.turns(self.advice.useful), (None, False))
        return Question() if text is None else Question(keys[text], is_drawn)
