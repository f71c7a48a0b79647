"""The built-in English dictionary: SCOWL's words with their inflections, in lower case."""

import gzip
from bisect import bisect_left
from functools import cache
from importlib.resources import files

import numpy as np
import pyarrow as pa

from orangecontrib.bagofwords.core.sequences import offsets_of


@cache
def english_words() -> pa.Array:
    """In alphabetical order. Read on first use."""
    lines = gzip.decompress((files(__package__) / "data" / "english.txt.gz").read_bytes())
    ends = np.flatnonzero(np.frombuffer(lines + b"\n", np.uint8) == ord("\n"))
    offsets = offsets_of(np.diff(ends, prepend=-1) - 1)
    buffers = pa.py_buffer(offsets), pa.py_buffer(lines.replace(b"\n", b""))
    return pa.LargeStringArray.from_buffers(len(ends), *buffers)


def english_position(word: str) -> int | None:
    words = english_words()
    position = bisect_left(words, word, key=lambda entry: entry.as_py())
    return position if position < len(words) and words[position].as_py() == word else None
