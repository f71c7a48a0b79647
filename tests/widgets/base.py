import threading
from contextlib import contextmanager
from unittest.mock import patch

from AnyQt.QtCore import Qt
from Orange.widgets.tests.base import WidgetTest

from orangecontrib.bagofwords.core import counts
from orangecontrib.bagofwords.core.terms import TermRules


def cells_of(model):
    """The texts that a list shows, below its headings."""
    columns = range(model.columnCount())
    body = [[model.index(r, c).data() for c in columns] for r in range(model.rowCount())]
    return [[model.headerData(c, Qt.Horizontal, Qt.DisplayRole) for c in columns], *body]


class BackgroundWidgetTest(WidgetTest):
    widget_class = None

    def setUp(self):
        self.widget = self.create_widget(self.widget_class)

    def finish(self, widget=None):
        widget = widget or self.widget
        self.process_events(lambda: widget.task is None, timeout=30_000)

    def send(self, channel, value, widget=None):
        self.send_signal(channel, value, widget=widget or self.widget)
        self.finish(widget)

    def output(self, channel="Corpus", widget=None):
        self.finish(widget)
        return self.get_output(channel, widget=widget or self.widget)

    def report(self):
        self.widget.create_report_html()
        return self.widget.report_html

    @contextmanager
    def held_count(self):
        """Counts one document at a time, and holds the first until the block ends."""
        gate, counted = threading.Event(), []
        terms = TermRules.terms

        def held(rules, documents):
            counted.extend(documents)
            gate.wait(30)
            return terms(rules, documents)

        self.enterContext(patch.object(counts, "BATCH_CHARACTERS", 6))
        self.enterContext(patch.object(TermRules, "terms", held))
        self.release = gate.set
        try:
            yield counted
        finally:
            gate.set()
