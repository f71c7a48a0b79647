import ast

import numpy as np
from AnyQt.QtCore import Qt
from Orange.data import ContinuousVariable, Domain, Table

from orangecontrib.bagofwords.widgets.owtextclassifier import OWTextClassifier
from tests.corpora import PETS, bag, make_corpus, make_table
from tests.widgets import base


class TestOWTextClassifier(base.BackgroundWidgetTest):
    widget_class = OWTextClassifier

    def test_a_learner_is_sent_without_data_and_a_model_with_it(self):
        learner = self.output("Learner")
        assert (learner.method, learner.regularization, self.output("Model")) == ("svm", None, None)
        self.send("Data", bag(make_corpus()))
        assert self.output("Model")(make_table(["cat", "dog"])).tolist() == [0, 1]
        assert "cat" in self.output("Coefficients").metas
        assert self.output("Learner") is learner
        assert "Sublinear, Smooth IDF, L2" in self.widget.summary.toPlainText()
        self.send("Data", None)
        assert (self.output("Model"), self.output("Coefficients")) == (None, None)

    def test_options_reach_the_learner_the_report_and_a_saved_workflow(self):
        self.send("Data", bag(make_corpus(), df="idf"))
        controls = self.widget.controls
        controls.method.buttons[3].click()
        controls.is_automatic.click()
        controls.regularization.setValue(0.25)
        controls.balancing.setCurrentIndex(2)
        controls.learner_name.setText("<Pets>")
        controls.learner_name.editingFinished.emit()
        assert self.output("Model").name == "<Pets>"
        report = self.report().replace("</b>", "")
        for expected in (
            "Name: &lt;Pets&gt;",
            "Model: Complement naive Bayes",
            "Rare classes: As much as common ones",
            "Regularization: α = 0.25<",
            "Weights: Count, IDF (as in Bag of Words)",
            "Trained on: 4 documents, 2 classes, 15 terms",
        ):
            assert expected in report
        stored = ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))
        restored = self.output("Learner", self.create_widget(OWTextClassifier, stored))
        assert vars(restored) == vars(self.output("Learner"))

    def test_errors_and_warnings_come_and_go_with_the_data(self):
        self.send("Data", make_corpus(labels=[0] * 4))
        assert "only “feline”" in str(self.widget.Error.failed)
        assert self.output("Model") is None
        self.send("Data", make_corpus([*PETS, "owl"], [0, 0, 1, 1, np.nan]))
        assert not self.widget.Error.active
        assert "from 4 documents, and left out 1 without a label." in self.report()
        assert "Left out" not in str(self.widget.Warning.result)
        self.send("Data", make_corpus(["owl", "bat"]))
        assert "classes with one document" in str(self.widget.Warning.result)
        self.send("Data", make_corpus([f"{'cat' if n < 10 else 'dog'} {n}" for n in range(20)]))
        assert not self.widget.Warning.active

    def test_new_data_cancels_the_training(self):
        with self.held_count() as counted:
            self.send_signal("Data", make_corpus(), widget=self.widget)
            self.process_events(lambda: counted)
            self.send_signal("Data", make_corpus(["owl", "bat"]), widget=self.widget)
        assert self.output("Model").features.names.tolist() == ["bat", "owl"]
        assert set(counted) == {PETS[0], "owl", "bat"}

    def test_the_widget_and_the_report_open_with_the_verdict_and_keep_text_as_text(self):
        texts = [f"{'cat' if n < 10 else 'dog'} {n}" for n in range(20)]
        corpus = make_corpus(texts)
        kind = corpus.domain.class_var.copy(values=["<i>feline", "canine"])
        self.send("Data", Table.from_numpy(Domain([], kind, corpus.domain.metas), *arrays(corpus)))
        shown = self.widget.summary.toPlainText()
        assert shown.startswith("On documents that it had not seen, the model is right 100")
        assert "guessing “<i>feline”" in shown
        assert "character pieces" in shown
        report = self.report()
        assert report.index("the model is right 100") < report.index("Regularization")
        assert "<i>" not in report

    def test_a_numeric_target_switches_off_what_is_for_classes(self):
        corpus = make_corpus()
        domain = Domain([], ContinuousVariable("Stars"), corpus.domain.metas)
        self.send("Data", Table.from_numpy(domain, *arrays(corpus)))
        assert not self.widget.controls.method.isEnabled()
        assert "Ridge regression" in self.report()
        assert "Rare classes" not in self.report()
        assert "Difference" in self.output("Suspect Labels").domain

    def test_without_a_target_the_chosen_column_is_predicted_and_never_learnt_from(self):
        corpus = make_corpus([*PETS, "a cat"], [0, 0, 1, 1, np.nan])
        kind, texts = corpus.domain.class_var, corpus.domain.metas
        sheet = Table.from_numpy(Domain([kind], metas=texts), corpus.Y[:, None], None, corpus.metas)
        self.send("Data", corpus)
        expected = self.output("Coefficients").X
        assert not self.widget.targets.isEnabled()
        for data in (sheet, bag(sheet)):
            self.widget.target = ""
            self.send("Data", data)
            assert self.widget.summary.toPlainText().startswith("Under “Predict”, choose")
            self.widget.controls.other_columns.item(0).setCheckState(Qt.Checked)
            self.widget.targets.setCurrentText(kind.name)
            assert self.output("Model")(sheet).tolist() == [0, 0, 1, 1, 0]
            np.testing.assert_allclose(self.output("Coefficients").X, expected)
            assert not data.domain.class_vars


def arrays(table):
    return table.X, table.Y, table.metas
