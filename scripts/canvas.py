"""Runs workflows on Orange's real scheme without a window. `offline.prepare()` must come first."""

import sys
import time
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from AnyQt.QtCore import QEventLoop, QTimer
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas import config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import SchemeNode
from orangecanvas.scheme.link import compatible_channels
from orangecanvas.scheme.readwrite import PickleFallback
from orangecanvas.utils import name_lookup
from orangewidget.tests.base import WidgetTest
from orangewidget.utils.signals import LazyValue

import orangecontrib.bagofwords.tutorials

EXAMPLES = Path(orangecontrib.bagofwords.tutorials.__file__).parent
_application = QApplication.instance() or QApplication(["Orange"])


@cache
def registry() -> WidgetRegistry:
    """The toolbox, found through entry points as the canvas finds it."""
    settings, found = Config(), WidgetRegistry()
    config.set_default(settings)
    settings.widget_discovery(found).run(settings.widgets_entry_points())
    return found


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Workflow:
    """Widgets are known by their titles. Use it in a `with` block, which deletes them."""

    def __init__(self, path: Path | None = None) -> None:
        self.scheme = Config.workflow_constructor()
        self.uncaught: list[BaseException] = []
        self._excepthook = sys.excepthook
        sys.excepthook = lambda _kind, error, _traceback: self.uncaught.append(error)
        if path:
            self.scheme.set_runtime_env("basedir", str(path.parent))
            with path.open("rb") as stream:
                self.scheme.load_from(
                    stream, registry=registry(), pickle_fallback=PickleFallback.RESTRICTED
                )
            for node in self.scheme.nodes:
                self.scheme.widget_for_node(node)

    def __enter__(self) -> "Workflow":
        return self

    def __exit__(self, *_error: object) -> None:
        for node in self.scheme.nodes:  # or the next workflow's widgets would inherit these
            self.scheme.widget_for_node(node).saveSettings = lambda: None
        self.scheme.clear()
        pause(1)
        sys.excepthook = self._excepthook

    def __getitem__(self, title: str) -> Any:
        return self.scheme.widget_for_node(self.node(title))

    def node(self, title: str) -> SchemeNode:
        return next(node for node in self.scheme.nodes if node.title == title)

    def add(
        self, title: str, widget: str = "", at: tuple[int, int] = (0, 0), **settings: Any
    ) -> Any:
        """Add the widget with this toolbox or class name; ours, if two share the name."""
        wanted = widget or title
        matches = [w for w in registry().widgets() if wanted in (w.name, w.qualified_name)]
        chosen = max(matches, key=lambda match: ".bagofwords." in match.qualified_name)
        widget_class = name_lookup(chosen.qualified_name)
        WidgetTest.reset_default_settings(widget_class)  # Orange keeps the last values in memory
        properties = {"__version__": widget_class.settings_version, **settings}
        self.scheme.add_node(SchemeNode(chosen, title, at, properties))
        return self[title]

    def link(self, source: str, sink: str) -> None:
        """Each end is "Title" for the default channel, or "Title:Channel"."""
        (start, _, output), (end, _, input_) = source.partition(":"), sink.partition(":")
        first, second = self.node(start), self.node(end)
        out, into = next(
            (out, into)
            for out in sorted(first.output_channels(), key=lambda channel: not channel.default)
            for into in sorted(second.input_channels(), key=lambda channel: not channel.default)
            if output in ("", out.name) and input_ in ("", into.name)
            if compatible_channels(out, into)
        )
        self.scheme.new_link(first, out, second, into)

    def chain(self, *titles: str) -> None:
        for source, sink in pairwise(titles):
            self.link(source, sink)

    def output(self, title: str, channel: str) -> Any:
        """What the widget has sent."""
        node = self.node(title)
        link = SimpleNamespace(source_node=node, source_channel=node.output_channel(channel))
        value = next(iter(self.scheme.signal_manager.link_contents(link).values()), None)
        return value.get_value() if LazyValue.is_lazy(value) else value

    def run(self, timeout: float = 120) -> float:
        """Wait until no widget has work left; raise what one raised. Returns the seconds taken."""
        start = finished = time.perf_counter()
        signals = self.scheme.signal_manager
        while time.perf_counter() - finished < 0.25:
            before = time.perf_counter()
            was_busy = signals.has_pending() or any(map(self._is_busy, self.scheme.nodes))
            pause(10)
            if was_busy or time.perf_counter() - before > 0.1:
                finished = time.perf_counter()
            if finished - start > timeout:
                raise TimeoutError(f"The workflow still runs after {timeout} s")
        if self.uncaught:
            raise self.uncaught[0]
        return finished - start

    def messages(self) -> dict[str, list[str]]:
        """The warnings and errors of the widgets that have any."""
        found = {
            node.title: [m.contents for m in node.state_messages() if m.contents and m.severity > 1]
            for node in self.scheme.nodes
        }
        return {title: messages for title, messages in found.items() if messages}

    def save(self, path: Path) -> None:
        self.scheme.sync_node_properties()
        with path.open("wb") as stream:
            self.scheme.save_to(stream, pickle_fallback=True)

    def screenshot(self, title: str, path: Path, size: tuple[int, int] | None = None) -> None:
        widget = self[title]
        widget.UserAdviceMessages = []
        widget.show()
        if size:
            widget.resize(*size)
        pause(700)
        widget.grab().save(str(path))
        widget.hide()

    def _is_busy(self, node: SchemeNode) -> bool:
        signals, widget = self.scheme.signal_manager, self.scheme.widget_for_node(node)
        return signals.is_active(node) or signals.is_invalidated(node) or widget.processingState
