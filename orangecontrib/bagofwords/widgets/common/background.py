"""The one way in which our widgets do long work: ask, show, clear, report."""

import logging
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
from Orange.widgets.utils.concurrent import ConcurrentWidgetMixin, TaskState
from Orange.widgets.widget import Msg, OWWidget

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.interpreter import SHORT_THREAD_TURNS
from orangecontrib.bagofwords.core.progress import Progress, is_stopped, stop_point
from orangecontrib.bagofwords.widgets.common.highlighting import html_table
from orangecontrib.bagofwords.widgets.common.tables import Column
from orangecontrib.bagofwords.widgets.common.text_choice import TextChoice
from orangecontrib.bagofwords.widgets.common.window import WindowMixin

Work = Callable[[Progress], Any]

#: In Orange's report, pictures and cells run off the page, and numbers stand on the left.
_REPORT_STYLE = """<style>
.bag-of-words img { max-width: 100%; object-fit: contain }
.bag-of-words td, .bag-of-words th { white-space: normal }
.bag-of-words [align=right] { text-align: right }
.bag-of-words p, .bag-of-words ul { margin: 0 }
.bag-of-words > div { padding: 10px }
</style>"""


class BackgroundMixin(ConcurrentWidgetMixin):
    """Runs one task at a time off the GUI thread.

    A widget calls `ask` when an input or a setting changes, and defines `work`, `show_result`,
    `clear_result` and `report_result`. For a widget with another of Orange's classes as its base,
    this goes before that one, and the widget declares the messages that BackgroundWidget has.
    """

    #: The result that is on the screen and on the outputs.
    shown: Any = None
    #: What the report says while there is none.
    nothing_shown = "No corpus."
    #: The names of the outputs that do not come from the result.
    lasting_outputs: tuple[str, ...] = ()

    def work(self) -> Work | None:
        """What gives the result for these inputs and settings; None if an input is missing."""
        raise NotImplementedError

    def show_result(self, result: Any, before: Any) -> None:
        """Draw it and send it. Parts that the result `before` has too are there already."""
        raise NotImplementedError

    def clear_result(self) -> None:
        """Empty the views."""
        raise NotImplementedError

    def report_result(self, result: Any) -> None:
        raise NotImplementedError

    def warnings_of(self, result: Any) -> Iterable[str]:
        return result.warnings

    def ask(self) -> None:
        if (work := self.work()) is None:
            self.cancel()
            self.clear_shown()
        else:
            self.run_in_background(work, self._show)

    def clear_shown(self) -> None:
        self.shown = None
        self.Warning.result.clear()
        self.Error.failed.clear()
        self.clear_result()
        for name, output in vars(self.Outputs).items():
            if name not in self.lasting_outputs:
                output.send(None)

    def fail(self, message: str) -> None:
        self.clear_shown()
        self.Error.failed(message)

    def _show(self, result: Any) -> None:
        before, self.shown = self.shown, result
        self.Error.failed.clear()
        self.show_result(result, before)  # first, since Orange's plots clear all messages
        warning = " ".join([*self._text_doubts(), *self.warnings_of(result)])
        self.Warning.result(warning, shown=bool(warning))

    def _text_doubts(self) -> list[str]:
        return [doubt for choice in self.findChildren(TextChoice) for doubt in choice.doubts]

    def report_without_result(self) -> None:
        failed = self.Error.failed
        self.report_sentences(str(failed) if failed.is_shown() else self.nothing_shown)

    def send_report(self) -> None:
        self.report_raw(f'{_REPORT_STYLE}<div class="bag-of-words">')
        if self.shown is None:
            self.report_without_result()
        else:
            self.report_sentences(*self._text_doubts())
            self.report_result(self.shown)
        self.report_raw("</div>")

    def report_texts(self, items: Iterable[tuple[str, str]], notes: Iterable[str] = ()) -> None:
        """Escapes them, since Orange's report takes all text for HTML."""
        if escaped := [(label, escape(text)) for label, text in items]:
            self.report_items(escaped)
        self.report_sentences(*notes)

    def report_sentences(self, *paragraphs: str) -> None:
        for paragraph in filter(None, paragraphs):
            self.report_paragraph(escape(paragraph))

    def report_list(
        self, title: str, columns: Sequence[Column], rows: np.ndarray, most: int = 20
    ) -> None:
        """The first of these rows as a table, which tells how many there are if it is cut."""
        texts = {column.heading: [*map(column.text, rows[:most])] for column in columns}
        numbers = [column.heading for column in columns if column.is_number]
        self.report_raw(escape(title), html_table(texts, numbers))
        if len(rows) > most:
            self.report_sentences(f"These are the first {most:,} of {len(rows):,}.")

    def run_in_background(self, work: Work, on_result: Callable[[Any], None]) -> None:
        def task(state: TaskState) -> list[Any]:
            def progress(share: float) -> None:
                stop_point()
                state.set_progress_value(100 * share)

            is_stopped.set(state.is_interruption_requested)
            with SHORT_THREAD_TURNS:
                # In a list that `on_done` empties: Orange's future lives on in a reference cycle.
                return [work(progress)]

        self._on_result = on_result
        self.start(task)
        # As the widget's child, each task would be kept for as long as the widget lives.
        self.task.setParent(None)

    def onDeleteWidget(self) -> None:
        self.cancel()  # not `shutdown`, which makes the canvas wait for the next stop point
        super().onDeleteWidget()

    def on_done(self, result: list[Any]) -> None:
        self._on_result(result.pop())

    def on_exception(self, ex: Exception) -> None:
        if isinstance(ex, BagError):
            self.fail(str(ex))
        elif isinstance(ex, MemoryError):
            self.fail("There is not enough memory for this data.")
        else:
            logging.getLogger(__name__).error("Background task failed", exc_info=ex)
            self.fail(f"{type(ex).__name__}: {ex}")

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
