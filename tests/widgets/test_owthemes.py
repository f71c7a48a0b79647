from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest

from orangecontrib.bagofwords.tables.texts import corpus_of
from orangecontrib.bagofwords.widgets.owthemes import OWThemes
from tests.runners.test_themes import ANSWERS, REVIEWS, names
from tests.widgets import base


class TestThemes(base.BackgroundWidgetTest):
    widget_class = OWThemes

    def setUp(self):
        super().setUp()
        self.send("Corpus", corpus_of([*REVIEWS, "<b>Hm</b> & so on"]))

    def found(self):
        return names(self.output("Documents"))

    def select(self, *wanted):
        listed = list(self.output("Themes").get_column("Theme"))
        self.widget.view.themes.select_rows([listed.index(name) for name in wanted])
        self.widget.view.themes.selected.emit()
        self.finish()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        self.finish()

    def test_a_click_lists_and_sends_a_themes_documents_with_their_words_marked(self):
        assert self.output("Selected Documents") is None
        self.select("Delivery")
        assert list(self.output("Selected Documents").metas[:, 0]) == REVIEWS[9:18]
        view = self.widget.view
        view.documents.selectRow(list(view.rows).index(12))
        assert '">deliveries</span> is great' in view.reader.html
        self.widget.grab()  # draws the marked lines

    def test_each_change_is_undone_in_turn(self):
        widget, states = self.widget, [self.found()]
        self.select("Battery")
        self.type(widget.name_field, "Power")
        states.append(self.found())
        assert states[-1][:9] == ["Power"] * 9
        self.select("Delivery", "Setup")
        widget.merge_button.click()
        states.append(self.found())
        assert len(set(states[-1][9:27])) == 1
        widget.split_button.click()
        states.append(self.found())
        assert states[-1] == states[1]
        assert len(self.output("Selected Documents")) == 18
        self.type(widget.words_field, "manuals")
        states.append(self.found())
        assert states[-1][24:27] == ["Manuals"] * 3
        widget.remove_button.click()
        assert self.found()[24:27] == ["No theme"] * 3
        assert not widget.controls.n_themes.isEnabled()
        for state in reversed(states):
            widget.undo_button.click()
            assert self.found() == state
        assert widget.controls.n_themes.isEnabled()
        assert not widget.undo_button.isEnabled()

    def test_a_moved_document_stays_moved_and_start_over_can_be_undone(self):
        self.select("No theme")
        view = self.widget.view
        view.documents.selectRow(0)
        next(action for action in view.menu.actions() if action.text() == "Battery").trigger()
        assert self.found()[-1] == "Battery"
        self.widget.reset_button.click()
        assert self.found()[-1] == "No theme"
        self.widget.undo_button.click()
        self.send("Corpus", corpus_of(["<b>Hm</b> & so on", "", *REVIEWS]))
        assert self.found()[:2] == ["Battery", "No theme"]

    def test_the_arrows_go_on_from_the_number_that_was_found(self):
        self.send("Corpus", corpus_of(ANSWERS))
        n_found = len(self.output("Themes")) - 1
        self.widget.controls.n_themes.stepBy(-1)
        assert self.widget.n_themes == len(self.output("Themes")) - 1 == n_found - 1
        self.widget.controls.n_themes.setValue(1)
        assert self.widget.n_themes is None

    def test_users_text_stays_text_in_the_report(self):
        self.select("Battery")
        self.type(self.widget.name_field, "<i>x")
        report = self.report()
        assert "&lt;i&gt;x" in report
        assert "&lt;b&gt;Hm" in report
        assert "<i>x" not in report

    def test_without_data_all_is_cleared(self):
        self.select("Battery")
        self.send("Corpus", None)
        for channel in ("Documents", "Themes", "Selected Documents", "Shares"):
            assert self.output(channel) is None
        assert not self.widget.view.documents.model().rowCount()
        assert not self.widget.split_button.isEnabled()
