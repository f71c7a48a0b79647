"""A codebook's categories as Orange variables, which count themselves in new documents."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from Orange.data import ContinuousVariable, Domain, Instance, Table

from orangecontrib.bagofwords.analysis.codebook.entries import Codebook
from orangecontrib.bagofwords.analysis.codebook.index import WordIndex
from orangecontrib.bagofwords.analysis.codebook.matching import Matcher
from orangecontrib.bagofwords.bridge.columns import ResultColumn, key_of
from orangecontrib.bagofwords.bridge.sources import TextSource
from orangecontrib.bagofwords.tables.results import unique_names


@dataclass(frozen=True, eq=False)
class TableCodebook:
    """The one computation behind the columns of all categories. It holds no documents."""

    source: TextSource
    codebook: Codebook
    language: str | None
    word_forms: str
    measure: str

    def __call__(self, table: Table) -> np.ndarray:
        matcher = Matcher(WordIndex(self.source.texts(table), self.language), self.word_forms)
        return matcher.columns(matcher.match(self.codebook), self.measure)

    def variables(self, beside: Domain) -> list[ContinuousVariable]:
        """A category whose name is taken gets a number."""
        names = unique_names(beside, [name for name, _ in self.codebook])
        decimals = 2 if self.measure == "rate" else 0
        return [
            ContinuousVariable(name, decimals, CategoryValue(self, column))
            for column, name in enumerate(names)
        ]

    @cached_property
    def key(self) -> int:
        parts = self.source.identity(), self.codebook, self.language, self.word_forms, self.measure
        return key_of(ascii(parts).encode())

    def __getstate__(self) -> dict[str, Any]:
        # The key is worked out anew, so that it equals that of a fresh run in a later release.
        return {name: value for name, value in vars(self).items() if name != "key"}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TableCodebook) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class CategoryValue(ResultColumn):
    InheritEq = True

    def __call__(self, data: Table | Instance, shared_data: np.ndarray | None = None) -> Any:
        if isinstance(data, Instance):
            return self(Table.from_list(data.domain, [data]))[0]
        return super().__call__(data, shared_data)
