import ast
from unittest.mock import patch

import numpy as np
import pytest
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from Orange.classification import KNNLearner, LogisticRegressionLearner
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.widgets.owwordevidence import OWWordEvidence
from tests.corpora import bag, make_corpus, make_table
from tests.runners.test_word_evidence_numbers import rated, reviews
from tests.widgets import base
from tests.widgets.base import cells_of

NEW = ["<b>cat</b> purrs, zebra barks", "The dog barks", "zebra"]


class TestOWWordEvidence(base.BackgroundWidgetTest):
    widget_class = OWWordEvidence

    def setUp(self):
        super().setUp()
        self.model, self.corpus = (
            TextLearner()(bag(make_corpus())),
            make_corpus(NEW, [1, 1, np.nan]),
        )
        self.send("Model", self.model)
        self.send("Corpus", self.corpus)
        self.view = self.widget.view

    def colour_of(self, word):
        cursor = self.view.text.document().find(word)
        red, _, blue, alpha = cursor.charFormat().background().color().getRgb()
        if cursor.charFormat().fontItalic():
            return "unknown"
        return None if alpha == 255 else "blue" if blue > red else "orange"

    def test_a_training_document_is_said_to_be_one_and_a_feature_can_be_its_true_class(self):
        assert "learnt from" not in self.view.verdict.text()
        corpus = make_corpus()
        domain = Domain([corpus.domain.class_var], metas=corpus.domain.metas)
        self.send("Model", TextLearner()(corpus))
        self.send("Corpus", corpus.transform(domain))
        assert "rightly" in self.view.verdict.text()
        assert "It learnt from this document" in self.view.verdict.text()

    def test_documents_are_listed_and_the_first_is_explained(self):
        probability = self.model(self.corpus, self.model.Probs)[0, 0]
        cells = cells_of(self.widget.documents.model())
        assert cells[1][1:] == ["canine", "feline", f"{100 * probability:.0f}\xa0%"]
        assert [row[1] for row in cells] == ["True class", "canine", "canine", "?"]
        assert self.view.text.toPlainText() == NEW[0]
        assert [*map(self.colour_of, ("cat", "barks", "zebra"))] == ["blue", "orange", "unknown"]
        assert (self.view.chart.labels[0], self.view.chart.labels[-1]) == ("cat", "barks")
        evidence = self.output("Evidence")
        assert evidence.X.sum() == pytest.approx(np.log(probability / (1 - probability)))
        assert evidence.metas[-1].tolist() == [NEW[0], "(intercept)", "feline", "canine"]

    def test_too_many_selected_documents_are_sent_without_their_evidence(self):
        with patch("orangecontrib.bagofwords.runners.word_evidence.runner.MOST_IN_EVIDENCE", 2):
            self.widget.documents.selectAll()
            assert (len(self.output("Selected Documents")), self.output("Evidence")) == (3, None)
        assert "select up to 2 documents" in str(self.widget.Warning.result)

    def test_another_class_to_explain_swaps_the_colours(self):
        self.widget.choices["in_favour"].setCurrentText("canine")
        self.finish()
        assert [*map(self.colour_of, ("cat", "barks"))] == ["orange", "blue"]

    def test_the_selection_is_sent_kept_when_sorting_and_saved(self):
        table = self.widget.documents
        table.selectRow(1)
        assert self.output("Selected Documents").documents == NEW[1:2]
        self.widget.show()
        header = table.horizontalHeader()
        position = header.rect().center()
        position.setX(header.sectionViewportPosition(2) + header.sectionSize(2) // 2)
        QTest.mouseClick(header.viewport(), Qt.LeftButton, pos=position)
        assert (table.model().rows[0], table.selected_rows().tolist()) == (1, [1])
        stored = ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))
        restored = self.create_widget(OWWordEvidence, stored)
        self.send("Model", self.model, restored)
        self.send("Corpus", self.corpus, restored)
        assert restored.view.text.toPlainText() == NEW[1]
        table.selectAll()
        assert set(self.output("Evidence").metas[:, 0]) == set(NEW)
        table.clearSelection()
        assert (self.output("Selected Documents"), self.output("Evidence")) == (None, None)

    def test_the_selection_stays_on_its_document_and_waits_for_it(self):
        self.widget.documents.selectRow(1)
        self.send("Corpus", make_corpus(["An owl", *NEW[::-1]]))
        assert self.widget.documents.selected_rows().tolist() == [2]
        self.send("Corpus", make_corpus(["An owl", "A cat"]))
        assert self.output("Selected Documents").documents == ["An owl"]
        self.send("Corpus", self.corpus)
        assert self.output("Selected Documents").documents == NEW[1:2]
        assert "dog" not in repr(self.widget.settingsHandler.pack_data(self.widget))

    def test_an_older_workflows_rows_become_documents(self):
        self.widget = self.create_widget(OWWordEvidence, {"__version__": 1, "selection": [2]})
        self.send("Model", self.model)
        for corpus in (self.corpus, self.corpus[::-1]):
            self.send("Corpus", corpus)
            assert self.output("Selected Documents").documents == NEW[2:]

    def test_the_column_that_is_read_is_named(self):
        assert "from the text in “Text”" in self.view.verdict.text()
        self.send("Corpus", make_table(text_name="Body"))
        assert "from the text in “Body”" in self.view.verdict.text()
        assert "“Body” was read in place of “Text”" in str(self.widget.Warning.result)
        assert self.view.text.toPlainText().startswith("The cat purrs")

    def test_a_term_keeps_its_name_beside_a_column_of_that_name(self):
        data = bag(make_corpus().add_column(ContinuousVariable("cat"), [3.5, 2, 0.5, 0.5]))
        assert "cat (term)" in data.domain
        self.send("Corpus", data)
        for learner in (LogisticRegressionLearner(), TextLearner(other_columns=["cat"])):
            self.send("Model", learner(data))
            assert {"cat", "cat (column)"} <= set(self.view.chart.labels)
            assert "cat (term)" not in self.output("Evidence").metas[:, 1]

    def test_a_typed_text_has_no_value_in_the_models_other_columns(self):
        data = make_corpus().add_column(ContinuousVariable("Age"), [1, 5, 2, 7])
        self.widget.tabs.setCurrentIndex(1)
        self.widget.editor.setPlainText("cat purrs")
        for model in (
            TextLearner(other_columns=["Age"])(data),
            LogisticRegressionLearner()(bag(data)),
        ):
            self.send("Model", model)
            new = make_corpus(["cat purrs"]).add_column(ContinuousVariable("Age"), [np.nan])
            score = self.output("Evidence").X.sum()
            assert 1 / (1 + np.exp(-score)) == pytest.approx(model(new, model.Probs).max())

    def test_a_typed_text_needs_no_corpus(self):
        self.send("Corpus", None)
        self.widget.tabs.setCurrentIndex(1)
        for keys, verdict in (
            ("zebra", "knows none of the words"),
            (" cat", "Predicted <b>feline"),
            (" dog barks, dog runs", "Predicted <b>canine"),
        ):
            QTest.keyClicks(self.widget.editor, keys)
            self.finish()
            assert verdict in self.view.verdict.text()
        assert self.output("Evidence").metas[0, 0] == "Typed text"

    def test_a_new_word_with_known_pieces_is_shaded_and_underlined(self):
        assert "its parts" not in self.view.legend.text()
        self.send("Corpus", make_corpus(["barking"]))
        assert (self.view.chart.labels, self.colour_of("barking")) == (["barking"], "blue")
        assert self.view.text.document().find("barking").charFormat().fontUnderline()
        assert "judged by its parts" in self.view.legend.text()

    def test_a_number_is_explained_without_classes(self):
        model = TextLearner()(reviews("<i>Stars"))
        corpus = rated(["lovely the dull", "superb", "xyzzy"], [3, 1, np.nan], "<i>Stars")
        self.send("Model", model)
        self.send("Corpus", corpus)
        value, listed = model(corpus)[0], self.widget.documents.model()
        assert self.widget.choosers.isHidden()
        assert [row[1:] for row in cells_of(listed)[:3]] == [
            ["True value", "Predicted", "Error"],
            ["3.00", f"{value:.2f}", f"{abs(value - 3):.2f}"],
            ["1.00", "4.00", "3.00"],
        ]
        assert [*map(self.colour_of, ("lovely", "dull"))] == ["blue", "orange"]
        assert [v.name for v in self.output("Evidence").domain.metas] == ["Document", "Term"]
        report = self.report()
        assert f"Stars: <b>{value:.2f}</b>. The true value is <b>3.00" in report
        assert "<i>Stars" not in report and "held to" not in report
        self.widget.documents.sortByColumn(3, Qt.DescendingOrder)
        assert listed.rows.tolist() == [1, 0, 2]
        self.widget.documents.selectRow(0)
        assert "(held to the training range)" in self.output("Evidence").metas[:, 1]
        assert "held to 4.00, the highest" in self.view.legend.text()
        self.widget.documents.selectRow(2)
        assert self.output("Evidence").X[:, 0] == pytest.approx([reviews().Y.mean()])
        assert "mean of the training documents" in self.view.verdict.text()
        self.send("Model", self.model)
        assert not self.widget.choosers.isHidden()

    def test_the_report_has_the_text_as_text_and_the_chart(self):
        report = self.report()
        assert "&lt;b&gt;cat&lt;" in report and "<b>cat" not in report
        assert "&lt;/" in report and "purrs" in report and "<img" in report

    def test_what_cannot_be_explained_gets_a_message(self):
        self.send("Corpus", Table("iris"))
        assert "no column “Text”" in str(self.widget.Error.failed)
        self.send("Corpus", None)
        self.send("Model", KNNLearner(2)(bag(make_corpus())))
        assert "cannot be explained word by word" in str(self.widget.Error.failed)
        assert (self.output("Evidence"), self.view.text.toPlainText()) == (None, "")
        self.send("Model", None)
        assert not self.widget.Error.active
