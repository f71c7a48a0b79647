"""The one way in which our widgets do long work."""

import logging
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, is_stopped, stop_point
from orangecontrib.bagofwords.widgets.window import WindowMixin

_USUAL_TURN, _SHORT_TURN = sys.getswitchinterval(), 0.0002
_working: set[int] = set()


@contextmanager
def _giving_way() -> Iterator[None]:
    """Drawing calls Qt hundreds of times, and after each call waits for a busy thread's turn."""
    _working.add(threading.get_ident())
    sys.setswitchinterval(_SHORT_TURN)
    try:
        yield
    finally:
        _working.remove(threading.get_ident())
        if not _working:
            sys.setswitchinterval(_USUAL_TURN)


class BackgroundMixin(ConcurrentWidgetMixin):
    """Runs one task at a time off the GUI thread, and reports to `on_result` or `on_failed`.

    For a widget with another of Orange's classes as its base: it goes before that one, and the
    widget declares the messages that BackgroundWidget has.
    """

    def run_in_background(self, work: Callable[[Progress], Any]) -> None:
        def task(state: TaskState) -> list[Any]:
            def progress(share: float) -> None:
                stop_point()
                state.set_progress_value(100 * share)

            is_stopped.set(state.is_interruption_requested)
            with _giving_way():
                # In a list that `on_done` empties: Orange's future lives on in a reference cycle.
                return [work(progress)]

        self.start(task)
        # As the widget's child, each task would be kept for as long as the widget lives.
        self.task.setParent(None)

    def on_result(self, result: Any) -> None:
        raise NotImplementedError

    def on_failed(self, message: str) -> None:
        raise NotImplementedError

    def show_messages(self, error: str | None = None, warnings: Iterable[str] = ()) -> None:
        warning = " ".join(warnings)
        self.Warning.result(warning, shown=bool(warning))
        self.Error.failed(error, shown=bool(error))

    def report_texts(self, items: Iterable[tuple[str, str]], notes: Iterable[str] = ()) -> None:
        """Orange's report takes all text for HTML."""
        self.report_items([(label, escape(text)) for label, text in items])
        for note in notes:
            self.report_paragraph(escape(note))

    def onDeleteWidget(self) -> None:
        self.cancel()  # not `shutdown`, which makes the canvas wait for the next stop point
        super().onDeleteWidget()

    def on_done(self, result: list[Any]) -> None:
        self.on_result(result.pop())

    def on_exception(self, ex: Exception) -> None:
        if isinstance(ex, BagError):
            self.on_failed(str(ex))
        elif isinstance(ex, MemoryError):
            self.on_failed("There is not enough memory for this data.")
        else:
            logging.getLogger(__name__).error("Background task failed", exc_info=ex)
            self.on_failed(f"{type(ex).__name__}: {ex}")

    def on_partial_result(self, result: Any) -> None:
        """No task sends any."""


class BackgroundWidget(BackgroundMixin, WindowMixin, OWWidget, openclass=True):  # type: ignore[call-arg]
    class Error(OWWidget.Error):
        failed = Msg("{}")

    class Warning(OWWidget.Warning):
        result = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
