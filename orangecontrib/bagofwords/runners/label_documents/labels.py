"""The user's work. It knows documents only by a digest of their text, and so outlasts any data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from Orange.data.variable import MISSING_VALUES

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.tables.given_codes import MOST_CODES, NO_CODE, SEPARATOR


class Answer(NamedTuple):
    #: None if the text was skipped.
    codes: tuple[str, ...] | None
    is_drawn: bool
    #: The name of the column that was read; "" if there were several.
    column: str


@dataclass(frozen=True)
class Labels:
    """Never changed, so undo is going back to an earlier one."""

    codes: tuple[str, ...] = ()
    #: By the text's key, in the order in which they were first given.
    answers: Mapping[str, Answer] = field(default_factory=dict)
    #: What the data's own codes, in lower case, are now called; "" for one that was removed.
    renamed: Mapping[str, str] = field(default_factory=dict)

    def stored(self) -> dict[str, Any]:
        """As new lists: Orange sorts a dictionary, and pickles settings that hold a tuple twice."""
        answers = [
            [key, None if codes is None else list(codes), *rest]
            for key, (codes, *rest) in self.answers.items()
        ]
        return {"codes": list(self.codes), "answers": answers, "renamed": dict(self.renamed)}

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> Labels:
        answers = {
            key: Answer(None if codes is None else tuple(codes), *rest)
            for key, codes, *rest in stored.get("answers", ())
        }
        return cls(tuple(stored.get("codes", ())), answers, stored.get("renamed", {}))

    @property
    def given(self) -> list[tuple[str, ...]]:
        """The codes of each text that was not skipped."""
        return [answer.codes for answer in self.answers.values() if answer.codes is not None]

    def as_now(self, given: Iterable[str]) -> list[str]:
        """What these codes of the data are called now."""
        spelled = {code.casefold(): code for code in self.codes}
        names = (self.renamed.get(name.casefold(), name) for name in given)
        return list(dict.fromkeys(spelled.get(name.casefold(), name) for name in names if name))

    def with_codes(self, codes: Sequence[str]) -> Labels:
        """Once they are stored, the codes keep their keys whatever the data does."""
        return replace(self, codes=tuple(codes))

    def answered(
        self, key: str, codes: Sequence[str] | None, is_drawn: bool, column: str
    ) -> Labels:
        was_drawn = key in self.answers and self.answers[key].is_drawn
        answer = Answer(None if codes is None else tuple(codes), is_drawn or was_drawn, column)
        return replace(self, answers={**self.answers, key: answer})

    def added(self, name: str) -> Labels:
        name = self.spelling(name)
        if len(self.codes) >= MOST_CODES and name not in self.codes:
            raise BagError(f"There can be {MOST_CODES} codes at most. Merge some.")
        renamed = {old: new for old, new in self.renamed.items() if new or old != name.casefold()}
        return replace(self, codes=tuple(dict.fromkeys([*self.codes, name])), renamed=renamed)

    def renaming(self, old: str, new: str) -> Labels:
        """To another code's name it merges the two. To "" it removes a code that no text has."""
        if new:
            new = replace(self, codes=tuple(c for c in self.codes if c != old)).spelling(new)

        def changed(codes: Iterable[str]) -> tuple[str, ...]:
            return tuple(filter(None, dict.fromkeys(new if c == old else c for c in codes)))

        answers = {
            key: answer._replace(codes=answer.codes and changed(answer.codes))
            for key, answer in self.answers.items()
        }
        renamed = {old.casefold(): old, **self.renamed}
        renamed = {given: new if now == old else now for given, now in renamed.items()}
        is_merged = new in self.codes and new != old
        codes = changed(code for code in self.codes if not (is_merged and code == old))
        return Labels(codes, answers, renamed)

    def spelling(self, name: str) -> str:
        """As the code is stored, if there is one of that name. It must survive a spreadsheet."""
        name = " ".join(name.replace(SEPARATOR, ",").split())
        if name in MISSING_VALUES or name == NO_CODE:
            raise BagError(f"Orange would read “{name}” as a missing value. Choose another name.")
        for code in self.codes:
            if code.casefold() == name.casefold():
                return code
            if _number(code) == _number(name):
                raise BagError(f"In a spreadsheet “{name}” would be “{code}”. Add a word to it.")
        return name


def _number(name: str) -> float:
    try:
        return float(name)
    except ValueError:
        return float("nan")
