"""The codebooks that a widget keeps in its workflow, and the user's changes to them.

A file or the input becomes another codebook beside the others, so nothing typed is ever replaced.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import count

from orangecontrib.bagofwords.analysis.codebook.entries import Codebook, split_entries
from orangecontrib.bagofwords.files.codebook_rows import MOST_CATEGORIES

#: Each category's name, and its entries as they were typed. Treated as read-only.
Typed = dict[str, str]
#: By name. The categories are pairs, since Orange sorts a dictionary when it saves a workflow.
Shelf = dict[str, list[tuple[str, str]]]

OWN, FIRST_CATEGORY = "My codebook", "Category 1"

#: A key press changes one category of perhaps hundreds.
_split = lru_cache(MOST_CATEGORIES)(split_entries)


def new_shelf() -> Shelf:
    return {OWN: [(FIRST_CATEGORY, "")]}


def as_typed(categories: Mapping[str, Sequence[str]]) -> Typed:
    return {name: "\n".join(split_entries("\n".join(cells))) for name, cells in categories.items()}


def as_codebook(typed: Typed) -> Codebook:
    return tuple((name, _split(text)) for name, text in typed.items())


def free_name(wanted: str, taken: Collection[str]) -> str:
    """Capitals make no difference, as in a file that is read."""
    used, wanted = {name.casefold() for name in taken}, " ".join(wanted.split())
    names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.casefold() not in used)


def next_category(typed: Typed) -> str:
    names = (f"Category {number}" for number in count(len(typed) + 1))
    return next(name for name in names if name == free_name(name, typed))


def is_unnamed(name: str) -> bool:
    return name.removeprefix("Category ").isdecimal() and name.startswith("Category ")


def renamed(typed: Typed, old: str, new: str) -> Typed:
    return {new if name == old else name: text for name, text in typed.items()}


def inserted(typed: Typed, position: int, name: str, text: str) -> Typed:
    items = list(typed.items())
    return dict([*items[:position], (name, text), *items[position:]])
