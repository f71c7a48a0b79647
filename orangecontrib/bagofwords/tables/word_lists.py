"""Reading a list of words from a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from Orange.data import Table

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.files.text_files import heads_words
from orangecontrib.bagofwords.tables.texts import read_column

STEPS_DIGEST, BY_CLASS = "preprocessing", "chosen by class"


@dataclass(frozen=True)
class WordList:
    entries: tuple[str, ...]
    column: str
    heading_is_entry: bool
    #: For our Terms: the preprocessing that its entries have already been through.
    steps_digest: str | None
    is_by_class: bool = False

    @classmethod
    def of(cls, table: Table) -> "WordList":
        # File loads a short list, or one with repeats, as a categorical column.
        textual = [v for v in table.domain if v.is_string]
        textual = textual or [v for v in table.domain if v.is_discrete]
        marked = [v for v in textual if v.attributes.get("type") == "words"]
        named = [v for v in textual if heads_words(v.name)]
        candidates = marked or named or textual
        if not candidates:
            raise BagError("The Vocabulary table has no column of words.")
        if len(candidates) > 1:
            names = " or ".join(f"“{variable.name}”" for variable in candidates[:3])
            raise BagError(
                f"The words of the Vocabulary table could be in {names}. "
                "Name the right column “Words”, or remove the others with Select Columns."
            )
        entries = tuple(filter(str.strip, read_column(table, candidates[0])))
        if not entries:
            raise BagError(f"The column “{candidates[0].name}” of the Vocabulary table is empty.")
        column = candidates[0]
        # File takes the first line of a bare list for its headings, or else makes some up.
        headed = [v for v in table.domain if not re.fullmatch(r"Feature \d+|[\d.,-]+", v.name)]
        is_bare = not (marked or named) and headed == [column]
        entries = (column.name, *entries) if is_bare else entries
        return cls(
            entries,
            column.name,
            is_bare,
            column.attributes.get(STEPS_DIGEST),
            BY_CLASS in column.attributes,
        )

    def notes(self) -> Iterator[str]:
        if self.is_by_class:
            yield "The Vocabulary was chosen by class. Test it on other documents only."
        if self.heading_is_entry:
            yield (
                f"“{self.column}” is taken as the first entry of the Vocabulary. "
                "If it is a heading, change it to “Words”."
            )
