from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QRadioButton,
    QTabBar,
    QTableView,
)

from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.widgets.owbagofwords import OWBagOfWords
from orangecontrib.bagofwords.widgets.owcodebook import OWCodebook
from orangecontrib.bagofwords.widgets.owcomparetexts import OWCompareTexts
from orangecontrib.bagofwords.widgets.owdocumentprojection import OWDocumentProjection
from orangecontrib.bagofwords.widgets.owimportpapers import OWImportPapers
from orangecontrib.bagofwords.widgets.owlabeldocuments import OWLabelDocuments
from orangecontrib.bagofwords.widgets.owsimilardocuments import OWSimilarDocuments
from orangecontrib.bagofwords.widgets.owtermexplorer import OWTermExplorer
from orangecontrib.bagofwords.widgets.owtextclassifier import OWTextClassifier
from orangecontrib.bagofwords.widgets.owthemes import OWThemes
from orangecontrib.bagofwords.widgets.owvectortable import OWVectorTable
from orangecontrib.bagofwords.widgets.owwordevidence import OWWordEvidence
from tests.corpora import make_corpus
from tests.widgets import base


class TestKeyboard(base.BackgroundWidgetTest):
    def setUp(self):
        """Each test opens its own widget."""

    def open(self, widget_class, corpus=None, **settings):
        self.widget = self.create_widget(widget_class, stored_settings=settings)
        if corpus is not None:
            self.send("Corpus", corpus)
        self.finish()
        self.widget.resize(1000, 600)
        self.widget.show()
        self.widget.activateWindow()
        assert QTest.qWaitForWindowActive(self.widget)
        return self.widget

    def press(self, *keys, modifier=Qt.NoModifier):
        for key in keys:
            QTest.keyClick(QApplication.focusWidget(), key, modifier)
        self.finish()

    def tab_round(self):
        self.widget.setFocus()
        stops = []
        while len(stops) == len(set(stops)):
            self.press(Qt.Key_Tab)
            stops.append(QApplication.focusWidget())
        assert stops[-1] is stops[0], "Tab is trapped"
        return stops

    def test_tab_goes_round_and_reaches_every_control_where_it_can_be_seen(self):
        for widget_class, settings in (
            (OWBagOfWords, {}),
            (OWTextClassifier, {}),
            (OWWordEvidence, {}),
            (OWImportPapers, {}),
            (OWTermExplorer, {"tab": 1}),
            (OWSimilarDocuments, {}),
            (OWDocumentProjection, {}),
            (OWVectorTable, {"tab": 3}),
            (OWCompareTexts, {}),
            (OWThemes, {}),
            (OWCodebook, {}),
            (OWLabelDocuments, {}),
            (OWLabelDocuments, {"tab": 2}),
        ):
            with self.subTest(widget_class.name):
                widget = self.open(widget_class, **settings)
                areas = list(filter(None, (widget.controlArea, widget.mainArea)))
                kinds = QAbstractButton, QAbstractSpinBox, QComboBox, QTabBar, QTableView
                controls = {
                    control
                    for area in areas
                    for control in area.findChildren(kinds)
                    if control.isVisible() and control.isEnabled()
                    if control.focusPolicy() != Qt.NoFocus and not isinstance(control, QRadioButton)
                }
                stops = self.tab_round()
                assert controls <= set(stops)
                assert any(area.isAncestorOf(stops[0]) for area in areas)

    def test_a_control_that_gets_the_focus_scrolls_into_view(self):
        widget = self.open(OWDocumentProjection)
        widget.resize(900, 400)
        for _ in self.tab_round():
            self.press(Qt.Key_Backtab)
            assert not QApplication.focusWidget().visibleRegion().isEmpty()

    def test_tab_goes_from_the_top_down(self):
        widget = self.open(OWWordEvidence, make_corpus())
        self.send("Model", TextLearner()(make_corpus()))
        expected = [widget.documents, *widget.choices.values(), widget.view.text]
        assert self.tab_round()[1:5] == expected

    def test_a_student_fills_in_the_grid_and_has_it_checked(self):
        widget = self.open(OWVectorTable, typed="a b\nb", practice=True)
        widget.grid.setFocus()
        widget.grid.setCurrentIndex(widget.grid.model().index(0, 0))
        self.press(*(Qt.Key_1, Qt.Key_Tab) * 2, Qt.Key_0, Qt.Key_Return, Qt.Key_1, Qt.Key_Tab)
        assert QApplication.focusWidget() is widget.check_button
        self.press(Qt.Key_Return)
        assert "4 of 4 right" in widget.working.toPlainText()

    def test_a_table_is_sorted_by_the_current_column(self):
        view = self.open(OWBagOfWords, make_corpus(["b b b a c c"])).view
        view.table.setFocus()
        view.table.setCurrentIndex(view.model.index(0, 0))
        self.press(Qt.Key_Up, modifier=Qt.AltModifier)
        assert (view.model.terms(view.model.rows), view.selected_terms()) == ([*"abc"], ["b"])
        self.press(Qt.Key_Right)
        self.press(Qt.Key_Up, modifier=Qt.AltModifier)
        assert view.model.terms(view.model.rows) == [*"acb"]
        self.press(Qt.Key_Space)
        assert self.widget.exclude == ["b"]

    def test_a_cell_of_the_map_is_chosen_and_zoomed_to(self):
        widget = self.open(OWSimilarDocuments, make_corpus())
        widget.map.setFocus()
        widget.map.mark((0, 0))
        self.press(Qt.Key_Up, Qt.Key_Plus, Qt.Key_Plus, *[Qt.Key_Right] * 9, Qt.Key_Space)
        assert widget.shown.chosen == [tuple(widget.shown.clustering.order[[0, 3]])]
        assert widget.map.view.viewRange()[0] == [3, 4]
        self.press(Qt.Key_0)
        assert widget.map.view.viewRange()[0] == [0, 4]
