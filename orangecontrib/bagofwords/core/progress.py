"""How long work tells how far it is, and where it can be stopped."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_THREADS = 4

#: Is told the share of work done. To cancel the work, it raises an exception.
Progress = Callable[[float], None]

#: Whoever runs work on a thread sets this there, to a function that tells whether to give it up.
is_stopped: ContextVar[Callable[[], bool]] = ContextVar("is_stopped", default=lambda: False)


class Stopped(BaseException):
    """Ends the work. It is no Exception, so that no handler on its way takes it for a failure."""


def stop_point() -> None:
    """Belongs between steps that take long on a large corpus, where all state is consistent."""
    if is_stopped.get()():
        raise Stopped


def no_progress(_share: float) -> None:
    stop_point()


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Like `map`, for work that lets go of Python's lock. Stopping the caller stops it too."""
    n_threads = min(len(items), os.cpu_count() or 1, _MOST_THREADS)
    if n_threads < 2:
        yield from map(work, items)
        return
    pool, context = ThreadPoolExecutor(n_threads), copy_context()
    try:
        yield from pool.map(lambda item: context.copy().run(work, item), items)
    finally:
        pool.shutdown(cancel_futures=True)
