"""What a benchmark is. A case prepares the work for our side or the peer's; only that is timed."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from orangecontrib.text import Corpus

from orangecontrib.bagofwords.runners.bag_of_words.request import BagOfWordsRequest
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner

#: May return a Timing, if it knows its time better than a clock around it.
Work = Callable[[], Any]

NEWS, BOOKS = "20newsgroups-train", "book-excerpts"

corpus = cache(Corpus.from_file)


@dataclass(frozen=True)
class Timing:
    seconds: float
    #: More cells for the table of results, by heading.
    more: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    group: str
    peer: str
    name: str
    prepare: Callable[[bool], Work]
    repeats: int = 1
    patience: int = 900


def bagged(data: Corpus, **options: Any) -> Corpus:
    """As the widget sends it."""
    return BagOfWordsRunner(data).run(BagOfWordsRequest(data, options)).corpus


def megabytes(field: str) -> float:
    """Of this process's resident memory. Only Linux tells."""
    with suppress(OSError):
        status = Path("/proc/self/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024
    return float("nan")
