"""Long work for Similar Documents' list, which can be shown early, stopped and taken up again."""

from collections.abc import Callable, Iterator
from time import monotonic

from orangecontrib.bagofwords.analysis.similarity import Pairs, Step
from orangecontrib.bagofwords.core.progress import Progress

#: A user who has waited this long is shown what is found so far.
EARLY_SECONDS = 2.0


class PairSearch:
    """Each click in the widget stops its task. This keeps the work for the next one."""

    def __init__(self, steps: Callable[[], Iterator[Step]]) -> None:
        self._begin, self._steps = steps, steps()
        self._early: Pairs | None = None
        self._all: Pairs | None = None

    def early(self, progress: Progress, waiting_since: float) -> Pairs | None:
        """The first pairs, the same each time; None once the work is finished."""
        while self._all is None and not self._early:
            step = self._advance(progress)
            if not step.is_last and monotonic() >= waiting_since + EARLY_SECONDS:
                self._early = step.found()
        return self._early if self._all is None else None

    def all(self, progress: Progress) -> Pairs:
        while self._all is None:
            self._advance(progress)
        return self._all

    def _advance(self, progress: Progress) -> Step:
        try:
            step = next(self._steps)
        except BaseException:
            self._steps = self._begin()  # a generator that has raised is over
            raise
        if step.is_last:
            self._steps = self._begin()  # which frees its memory, and lets `found` fail again
            self._all = step.found()
        progress(step.share)
        return step
