"""Finding the files in a folder and its subfolders."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.files.text_files import why_unreadable

#: Is told a file or folder that is not read, and why.
OnUnread = Callable[[Path, str], None]

HIDDEN = "it is hidden or temporary"
_SURROGATE = re.compile("[\ud800-\udfff]")


def printable(name: str) -> str:
    """With a code such as %E9 for what is not Unicode in a file's name, which no export takes."""

    def code(found: re.Match[str]) -> str:
        number = ord(found[0])
        # Python keeps a byte that it cannot decode as U+DC00 plus the byte.
        return f"%{number - 0xDC00 if 0xDC80 <= number <= 0xDCFF else number:X}"

    return _SURROGATE.sub(code, name)


def files_in(folder: Path, on_problem: OnUnread, on_ignored: OnUnread) -> Iterator[Path]:
    """Links are followed, and each folder is entered once."""
    top, entered = folder.resolve(), set[Path]()
    waiting = deque([folder])
    while waiting:
        stop_point()
        parent = waiting.popleft()
        try:
            real = parent.resolve()
            if real in entered or real in top.parents:
                on_ignored(parent, "it links to a folder that is read already, or to one above")
                continue
            entered.add(real)
            with os.scandir(parent) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            on_problem(parent, why_unreadable(error))
            continue
        names = {entry.name for entry in entries}
        for entry in entries:
            path = parent / entry.name
            # Such as the "._" companions that macOS leaves in archives, and Word's "~$" locks.
            if entry.name.startswith((".", "~$")):
                on_ignored(path, HIDDEN)
            elif not os.path.isdir(path):
                yield path
            elif _is_part_of_a_page(entry.name, names):
                on_ignored(path, "it holds the parts of a saved web page")
            elif path.resolve() == real / entry.name:
                waiting.appendleft(path)
            else:  # links come last, so that a folder keeps its own name as its class
                waiting.append(path)


def _is_part_of_a_page(name: str, beside: set[str]) -> bool:
    page = name.removesuffix("_files")
    return page != name and not beside.isdisjoint((f"{page}.html", f"{page}.htm"))
