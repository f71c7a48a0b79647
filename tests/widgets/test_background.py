import gc
import threading
import weakref

from orangecontrib.bagofwords.core.progress import Stopped, stop_point
from orangecontrib.bagofwords.widgets.owbagofwords import OWBagOfWords
from tests.corpora import make_corpus
from tests.widgets import base


class TestBackgroundWork(base.BackgroundWidgetTest):
    widget_class = OWBagOfWords

    def test_an_earlier_result_is_freed_at_once(self):
        self.send("Corpus", make_corpus())
        self.addCleanup(gc.enable)
        gc.disable()
        result = weakref.ref(self.widget.shown)
        self.widget.commit.now()
        self.finish()
        assert self.widget.shown is not None
        assert result() is None

    def test_deleting_does_not_wait_and_the_work_ends_at_its_next_stop_point(self):
        has_begun, may_go_on = threading.Event(), threading.Event()

        def work(_progress):
            has_begun.set()
            may_go_on.wait(30)
            stop_point()

        self.widget.run_in_background(work, print)
        future = self.widget.task.future
        has_begun.wait(30)
        self.widget.onDeleteWidget()
        assert not future.done()
        may_go_on.set()
        assert isinstance(future.exception(30), Stopped)
