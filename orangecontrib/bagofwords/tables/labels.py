"""Cells that hold several labels, such as "grain; wheat"."""

from collections.abc import Sequence

_SEPARATORS = ";|,+/"


def separator_among(cells: Sequence[str]) -> str | None:
    """What parts several labels, if these distinct cells have any.

    "Smith, Ann" and "I/O" are one label each, since their parts are no cells of their own.
    """
    alone = {cell.strip().casefold() for cell in cells}
    for separator in _SEPARATORS:
        lists = [parts for cell in cells if len(parts := split_labels(cell, separator)) > 1]
        known = [sum(part.casefold() in alone for part in parts) for parts in lists]
        # "good" beside "good, but late" is no list; one list needs two labels that stand alone.
        if max(known, default=0) > 1 and 2 * sum(map(bool, known)) > len(lists):
            return separator
    return None


def split_labels(cell: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split(separator))))
