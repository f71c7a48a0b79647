"""A setting for a file or folder that can move together with the workflow."""

import os
from contextlib import suppress
from pathlib import Path


def find_path(absolute: str, relative: str, basedir: str | None) -> str:
    """The way from the workflow's folder is tried first."""
    if not (relative and basedir):
        return absolute
    beside = Path(os.path.normpath(Path(basedir, relative)))
    return str(beside) if beside.exists() else absolute or str(beside)


def relative_path(absolute: str, basedir: str | None) -> str:
    if absolute and basedir:
        with suppress(ValueError):  # on Windows, another drive
            return Path(os.path.relpath(absolute, basedir)).as_posix()
    return ""
