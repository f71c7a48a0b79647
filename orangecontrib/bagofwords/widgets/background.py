"""The one way in which our widgets do long work."""

import logging
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from orangecontrib.bagofwords.core.counts import Progress
from orangecontrib.bagofwords.core.errors import BagError


class Cancelled(BaseException):
    """Ends a task. It is no Exception, so that no handler on its way takes it for a failure."""


class BackgroundMixin(ConcurrentWidgetMixin):
    """Runs one task at a time off the GUI thread, and reports to `on_done` or `on_failed`.

    For a widget with another of Orange's classes as its base: it goes before that one, and the
    widget declares the messages that BackgroundWidget has.
    """

    def run_in_background(self, work: Callable[[Progress], Any]) -> None:
        def task(state: TaskState) -> Any:
            def progress(share: float) -> None:
                if state.is_interruption_requested():
                    raise Cancelled
                state.set_progress_value(100 * share)

            return work(progress)

        self.start(task)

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
        self.shutdown()
        super().onDeleteWidget()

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


class BackgroundWidget(BackgroundMixin, OWWidget, openclass=True):  # type: ignore[call-arg]
    class Error(OWWidget.Error):
        failed = Msg("{}")

    class Warning(OWWidget.Warning):
        result = Msg("{}")

    def __init__(self) -> None:
        OWWidget.__init__(self)
        BackgroundMixin.__init__(self)
