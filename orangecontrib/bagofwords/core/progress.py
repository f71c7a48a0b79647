"""How long work tells how far it is, and where it can be stopped."""

from collections.abc import Callable
from contextvars import ContextVar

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
