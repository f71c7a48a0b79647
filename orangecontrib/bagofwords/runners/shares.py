"""The Shares that Themes, Codebook and Label Documents show and send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, StringVariable, Table

from orangecontrib.bagofwords.analysis.shares import (
    GroupShares,
    count_shares,
    membership,
    percentages,
)
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.wording import counted, percent
from orangecontrib.bagofwords.tables.groupings import Groups, groups_of

ALL = "All documents"
MOST_ROWS = 200_000
#: The headings of the numbers, with their decimals.
DECIMALS = {"Documents": 0, "Out of": 0, "Share (%)": 1, "From (%)": 1, "To (%)": 1}
_DIFFERENCES = np.array(["", "higher", "lower"], object)


@dataclass(frozen=True)
class Shares:
    names: Sequence[str]
    groups: Groups | None
    figures: GroupShares
    warnings: list[str]
    #: Whether a model stands in for the documents that nobody has read.
    is_estimated: bool
    #: Whether the last name is no code, but stands for the documents that have none.
    has_rest: bool = False

    @property
    def largest(self) -> np.ndarray:
        """The numbers of the codes, from the commonest down."""
        return np.argsort(-self.figures.shares[0, : len(self.names) - self.has_rest], kind="stable")

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        """A row for each code in all documents, and then for each code in each group."""
        figures, groups = self.figures, [ALL, *(self.groups.names if self.groups else ())]
        rows, codes = np.indices(figures.shares.shape).reshape(2, -1)
        order = np.lexsort((rows, codes, rows > 0))
        rows, codes = cells = rows[order], codes[order]
        numbers = (
            figures.counts[cells],
            figures.sizes[rows].astype(float),
            *(
                percentages(values[cells])
                for values in (figures.shares, figures.lows, figures.highs)
            ),
        )
        return {
            "Code": np.array(self.names, object)[codes],
            **({"Group": np.array(groups, object)[rows]} if self.groups else {}),
            **dict(zip(DECIMALS, numbers, strict=True)),
            **({"Difference": _DIFFERENCES[figures.marks[cells]]} if self.groups else {}),
        }

    @cached_property
    def table(self) -> Table:
        """All its columns are metas, since Save Data would put features before the names."""
        columns = self.columns
        variables = [
            ContinuousVariable(name, DECIMALS[name]) if name in DECIMALS else StringVariable(name)
            for name in columns
        ]
        metas = np.column_stack([values.astype(object) for values in columns.values()])
        table = Table.from_numpy(
            Domain([], metas=variables), np.empty((len(metas), 0)), None, metas
        )
        table.name = f"Shares by {self.groups.title}" if self.groups else "Shares"
        return table

    def finding(self) -> str:
        """The commonest codes, in a sentence."""
        shares, about = self.figures.shares[0], "about " if self.is_estimated else ""
        first, *others = [code for code in self.largest[:3] if shares[code]] or [None]
        if first is None:
            return ""
        then = " and ".join(f"“{self.names[c]}” ({percent(shares[c])})" for c in others)
        return (
            f"“{self.names[first]}” is the commonest, in {about}{percent(shares[first])} of the "
            f"{counted(self.figures.sizes[0], 'document')}{then and f', followed by {then}'}."
        )

    def legend(self, has_lines: bool) -> str:
        sentences = []
        if self.is_estimated:
            sentences.append("The shares are a model's, corrected by the answers drawn at random.")
        if has_lines:
            sentences.append(f"Each thin line is a 95 % interval: {self.meaning_of_interval}.")
        else:
            sentences.append("Each cell is a percentage of its column's documents.")
        if self.groups:
            sentences.append(
                "▲ and ▼ mark a share that is higher or lower than in the other documents by more "
                "than chance explains."
                if self.figures.marks.any()
                else "Chance can explain every difference between the groups."
            )
        return " ".join(sentences)

    @property
    def meaning_of_interval(self) -> str:
        if self.is_estimated:
            return "where the share would very likely be if all the documents were read"
        return "where the true share very likely is, if the documents are a random sample"


def shares_of(
    table: Table, names: Sequence[str], members: np.ndarray | sp.spmatrix, by: str
) -> Shares:
    """`members` is not 0 where a document has a code. `by` is one of the table's `groupings`."""
    return shares_by(table, names, partial(count_shares, members), by, is_estimated=False)


def shares_by(
    table: Table,
    names: Sequence[str],
    work_out: Callable[[sp.csr_matrix], GroupShares],
    by: str,
    is_estimated: bool,
) -> Shares:
    """`work_out` gets the groups' `membership`."""
    warnings = []
    try:
        groups = groups_of(table, by) if len(table) else None
        if groups and len(groups.names) * len(names) > MOST_ROWS:
            raise BagError(
                f"{len(names):,} codes in {len(groups.names):,} groups are more than the "
                f"{MOST_ROWS:,} shares allowed. Choose fewer groups."
            )
    except BagError as error:
        groups, warnings = None, [str(error)]
    figures = work_out(membership(groups.numbers if groups else None, len(table)))
    return Shares(names, groups, figures, warnings, is_estimated)
