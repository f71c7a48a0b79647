import ast
import pickle
import threading
from unittest.mock import patch

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QGroupBox, QLabel, QRadioButton
from Orange.classification import LogisticRegressionLearner
from orangecontrib.text.preprocess import NGrams, RegexpTokenizer, WhitespaceTokenizer

from orangecontrib.bagofwords.core.progress import Stopped
from orangecontrib.bagofwords.runners.bag_of_words.runner import BagOfWordsRunner
from orangecontrib.bagofwords.widgets.owbagofwords import OWBagOfWords
from tests.corpora import PETS, bag, make_corpus, make_table, names, preprocess, rows, word_table
from tests.support import cases
from tests.widgets import base

#: Every option away from its default, but for those that exclude the others.
ALL_OPTIONS = {
    "tf": "bm25",
    "df": "entropy",
    "norm": "pivoted",
    "k1": 1.2,
    "b": 0.5,
    "slope": 0.4,
    "hidden": False,
    "dense": True,
    "source": "text",
    "lowercase": False,
    "split_hyphens": True,
    "strip_accents": True,
    "drop_urls": True,
    "drop_numbers": True,
    "min_length": 2,
    "stop_language": "de",
    "stop_words": "purrs, postman",
    "analyzer": "char_wb",
    "ngram_range": (2, 3),
    "exclude": ["at"],
    "min_df": 2,
    "max_df": "87.5%",
    "min_count": 3,
    "max_features": 7,
    "order": "frequency",
    "text_columns": ["Text"],
    "one_of_each": True,
    "terms_only": True,
    "language": "fr",
    "html": False,
    "hashtags": True,
    "synonyms": [["he", "th"]],
    "rejected_phrases": ["the cat"],
}


class Base(base.BackgroundWidgetTest):
    __test__ = False
    widget_class = OWBagOfWords

    def __init_subclass__(cls):
        cls.__test__ = True

    def box(self, title):
        return next(b for b in self.widget.findChildren(QGroupBox) if b.title() == title)

    def click(self, title, label):
        next(b for b in self.box(title).findChildren(QRadioButton) if b.text() == label).click()

    def set_options(self, **options):
        """Through the controls, as a user would."""
        for name, value in options.items():
            control = getattr(self.widget.controls, name)
            control.show_value(value)
            control.edited.emit()
        self.finish()

    def shown(self, column=0):
        model = self.widget.view.model
        return [model.index(row, column).data() for row in range(model.rowCount())]

    def disabled(self):
        controls = self.widget.options.controls  # "Top by" waits for Top terms to be ticked
        return {name for name, c in controls.items() if not c.isEnabled()} - {"rank_by"}

    def notes(self):
        return " ".join(label.text() for label in self.widget.options.findChildren(QLabel))


class TestOptions(Base):
    def test_the_three_groups_come_first_with_their_labels(self):
        boxes = self.widget.options.widget(0).findChildren(QGroupBox)
        assert {b.title(): [r.text() for r in b.findChildren(QRadioButton)] for b in boxes} == {
            "Term Frequency": ["Count", "Binary", "Sublinear", "Relative", "Other"],
            "Document Frequency": ["(None)", "IDF", "Smooth IDF", "Other"],
            "Regularization": ["(None)", "L1 (Sum of elements)", "L2 (Euclidean)", "Other"],
        }

    def test_it_fits_a_small_screen(self):
        self.set_options(tf="bm25", norm="pivoted")
        self.send("Reference", bag(make_corpus()))
        assert self.widget.options.sizeHint().height() + 70 <= 700
        assert self.widget.sizeHint().width() <= 1366

    def test_the_default_is_plain_counts_and_no_input_is_no_output(self):
        self.send("Corpus", make_corpus(["The owl, the mouse", ""]))
        assert rows(self.output()) == [{"mouse": 1, "owl": 1, "the": 2}, {}]
        assert self.widget.summary.text() == "2 documents, 3 terms, 1 empty document"
        self.send("Corpus", None)
        assert (self.output(), self.output("Terms"), self.shown()) == (None, None, [])

    def test_the_buttons_give_the_specified_weights(self):
        weights = cases("weights")
        expected = {(c["tf"], c["df"], c["norm"]): c["fitted"] for c in weights["cases"]}

        def assert_output(*key):
            for row, specified in zip(rows(self.output()), expected[key], strict=True):
                assert {term: round(value, 9) for term, value in row.items()} == specified

        self.send("Corpus", make_corpus(weights["fit_on"]))
        self.click("Term Frequency", "Relative")
        self.click("Document Frequency", "IDF")
        self.click("Regularization", "L2 (Euclidean)")
        assert_output("relative", "idf", "l2")
        assert self.widget.formula.text().endswith(
            "w = (f / L) × ln(N / d), then divided by √(Σ w²)"
        )
        self.click("Term Frequency", "Other")
        self.box("Document Frequency").other.setCurrentText("Entropy")
        assert_output("log", "entropy", "l2")

    def test_every_option_survives_a_saved_workflow_and_a_saved_model(self):
        for options in (ALL_OPTIONS, {"n_features": 16}):
            self.widget = self.create_widget(OWBagOfWords)
            self.send("Corpus", make_corpus())
            self.set_options(**options)
            stored = ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))
            assert options.items() <= stored.items()
            restored = self.create_widget(OWBagOfWords, stored_settings=stored)
            assert all(getattr(restored.controls, k).read_value() == v for k, v in options.items())
            self.send("Corpus", make_corpus(), restored)
            assert self.output(widget=restored).domain == self.output().domain
            model = pickle.loads(pickle.dumps(LogisticRegressionLearner()(self.output())))
            assert rows(make_table().transform(model.original_domain)) == rows(self.output())
        assert {
            *ALL_OPTIONS,
            "n_features",
            "rank_by",
            "word_forms",
            "phrases",
            "keep_words",
        } == self.widget.request().options.keys()

    def test_a_new_widget_inherits_the_weights_but_no_pruning(self):
        self.set_options(tf="binary", min_df=2, exclude=["cat"], stop_language="en")
        with patch.object(self.widget.settingsHandler, "write_defaults"):
            self.widget.saveSettings()
        new = type(self.widget)()
        assert (new.tf, new.min_df, new.exclude, new.stop_language) == ("binary", None, [], None)

    def test_a_threshold_is_a_number_or_a_percentage_and_shows_its_effect(self):
        self.send("Corpus", make_corpus(["a b c", "a b", "a", "a"]))
        least = self.widget.controls.min_df
        least.check.click()
        assert (names(self.output()), least.effect.text()) == (["a", "b"], "removed 1")
        least.unit.setCurrentText("% of documents")
        assert (names(self.output()), least.effect.text()) == (["a", "b", "c"], "removed 0")
        least.number.setValue(75)
        assert (names(self.output()), self.widget.min_df) == (["a"], "75%")
        least.check.click()
        assert (len(names(self.output())), least.effect.text()) == (3, "")

    def test_one_end_of_the_ngram_range_takes_the_other_along(self):
        self.widget.controls.ngram_range.low.setValue(3)
        assert self.widget.ngram_range == (3, 3)
        self.widget.controls.ngram_range.high.setValue(2)
        assert self.widget.ngram_range == (2, 2)

    def test_controls_that_cannot_apply_are_disabled_and_say_why(self):
        spelling = {"lowercase", "split_hyphens", "strip_accents", "drop_urls", "html", "hashtags"}
        spelling |= {"word_forms", "phrases"}
        pruning = {"min_df", "max_df", "min_count", "max_features", "order"}
        self.send("Corpus", preprocess(make_corpus(), RegexpTokenizer()))
        assert (self.disabled(), "Preprocess Text has made" in self.notes()) == (spelling, True)
        assert "The" in names(self.output())
        self.send("Corpus", preprocess(make_corpus(), RegexpTokenizer(), NGrams()))
        assert self.disabled() == spelling | {"analyzer", "ngram_range"}
        self.send("Corpus", make_corpus())
        assert (self.disabled(), "Preprocess Text" in self.notes()) == (set(), False)
        self.set_options(min_df=2, n_features=8)
        assert (self.disabled(), len(names(self.output()))) == (pruning, 8)
        self.send("Vocabulary", word_table("mouse"))
        assert self.disabled() == pruning | {"n_features", "ngram_range", "phrases"}
        assert "95.8\xa0% of the words are outside" in self.widget.summary.text()  # 23 of 24
        self.send("Reference", bag(make_corpus(["dog"]), tf="binary"))
        assert self.widget.options.controls.keys() - self.disabled() == {
            "hidden",
            "dense",
            "terms_only",
            "one_of_each",
            "rank_by",
        }
        assert names(self.output()) == ["dog"] and self.widget.formula.text().endswith("w = 1")
        assert "Vocabulary input is ignored" in str(self.widget.Warning.result)


class TestVocabularyTable(Base):
    def setUp(self):
        super().setUp()
        self.send("Corpus", make_corpus(["owl Barn barn barn", "owl bat", "owl barn"]))
        self.view = self.widget.view

    def test_it_shows_the_terms_output_with_the_most_frequent_first(self):
        assert [self.shown(column) for column in range(5)] == [
            ["barn", "owl", "bat"],
            ["4", "3", "1"],
            ["2", "3", "1"],
            ["1.0000"] * 3,
            ["1.3333", "1.0000", "0.3333"],
        ]
        terms = self.output("Terms")
        assert terms.metas[:, 0].tolist() == ["barn", "bat", "owl"]
        assert terms.get_column("Total count").tolist() == [4, 1, 3]

    def test_sorting_and_search_outlast_a_change_of_weights(self):
        self.view.table.sortByColumn(2, Qt.AscendingOrder)
        assert self.shown() == ["bat", "barn", "owl"]
        self.view.table.sortByColumn(0, Qt.DescendingOrder)
        self.view.search.setText("BA")
        self.set_options(df="idf")
        assert (self.shown(), self.shown(3)) == (["bat", "barn"], ["1.0986", "0.4055"])

    def test_a_term_is_excluded_and_brought_back_by_its_tick(self):
        model = self.view.model
        model.setData(model.index(0, 0), Qt.Unchecked, Qt.CheckStateRole)
        assert (names(self.output()), len(self.output("Terms"))) == (["bat", "owl"], 2)
        assert (self.shown()[0], self.shown(1)[0], self.shown(4)[0]) == ("barn", "4", "")
        assert model.index(0, 0).data(Qt.CheckStateRole) == Qt.Unchecked
        self.view.table.setCurrentIndex(model.index(0, 0))
        QTest.keyClick(self.view.table, Qt.Key_Space)
        assert names(self.output()) == ["barn", "bat", "owl"]

    def test_a_selection_is_copied_excluded_and_brought_back(self):
        self.view.search.setText("ba")
        self.view.table.selectAll()
        QTest.keyClick(self.view.table, Qt.Key_C, Qt.ControlModifier)
        assert QApplication.clipboard().text() == "barn\nbat"
        QTest.keyClick(self.view.table, Qt.Key_Delete)
        assert names(self.output()) == ["owl"]
        assert self.view.restore_button.text() == "Bring Back 2 Terms"
        self.view.restore_button.click()
        assert names(self.output()) == ["barn", "bat", "owl"]

    def test_the_spaces_of_character_ngrams_are_visible(self):
        self.set_options(analyzer="char_wb", ngram_range=(3, 3), min_df=3)
        assert self.shown() == ["␣ba", "␣ow", "owl", "wl␣"]


class TestMessagesAndReport(Base):
    def test_no_terms_or_only_zeros_is_a_warning_that_names_the_cause(self):
        for texts, options, cause in (
            (["...", ""], {}, "empty or hold only punctuation"),
            (["the", "of"], {"stop_language": "en"}, "none that pass “Stop words”"),
            (["a", "b"], {"ngram_range": (2, 2)}, "none that pass the n-gram range"),
            (["a", "b"], {"min_df": 2}, "the rule “Least documents” removed"),
            (["a b", "b a"], {"df": "idf"}, "All weights are zero: the chosen Document Frequency"),
        ):
            self.widget = self.create_widget(OWBagOfWords)
            self.set_options(**options)
            self.send("Corpus", make_corpus(texts))
            assert cause in str(self.widget.Warning.result)
            assert self.widget.Warning.result.is_shown()
            assert rows(self.output()) == [{}, {}]
            self.send("Corpus", make_corpus(["owl barn", "owl mouse"]))
            assert not self.widget.Warning.result.is_shown()

    def test_least_above_most_is_an_error_until_it_is_mended(self):
        self.send("Corpus", make_corpus())
        self.set_options(min_df=3, max_df="50%")
        assert str(self.widget.Error.failed) == (
            "Least documents (3 documents) is above Most documents (50 % of the documents) "
            "in a corpus of 4 documents."
        )
        assert self.output() is None
        self.set_options(min_df=2)
        assert not self.widget.Error.active
        assert names(self.output()) == ["and", "cat", "dog"]

    def test_the_report_names_every_option(self):
        self.send("Corpus", make_corpus())
        self.set_options(**ALL_OPTIONS)
        report = self.report().replace("</b>", "")
        for expected in (
            "Term Frequency: BM25",
            "Document Frequency: Entropy",
            "Regularization: Pivoted",
            "k1 = 1.2; b = 0.5; slope = 0.4",
            "Source: Raw text of “Text”",
            "Lower case: no",
            "Split at hyphens: yes",
            "Strip accents: yes",
            "Drop URLs and e-mail addresses: yes",
            "Drop numbers: yes",
            "Shortest word: 2 characters",
            "Stop words: the German list",
            "Your own stop words: purrs, postman",
            "N-grams: Characters within words",
            "N-gram length: 2 to 3",
            "Excluded: at (removed 1 term)",
            "Least documents: 2 documents (removed",
            "Most documents: 87.5 % of the documents (removed",
            "Least total count: 3 (removed",
            "Top terms: 7 (removed",
            "Order of columns: Most frequent first",
            "Hide the term columns: no",
            "Dense output: yes",
        ):
            assert expected in report

    def test_the_report_opens_with_the_sizes_and_leaves_out_untouched_options(self):
        self.send("Corpus", make_corpus([" ".join(f"w{n}" for n in range(30)), "w7"]))
        report = self.report()
        assert report.index("30 terms.") < report.index(">w7<") < report.index("Count<")
        assert "the first 20 of 30" in report and "hyphens" not in report

    def test_the_report_says_where_the_tokens_came_from_and_keeps_markup_as_text(self):
        corpus = make_corpus(["<b>x</b> <img>"], text_name="<i>")
        self.send("Corpus", preprocess(corpus, WhitespaceTokenizer()))
        report = self.report()
        assert "Tokens of “&lt;i&gt;” from Preprocess Text (Whitespace)" in report
        assert ">&lt;b&gt;x&lt;/b&gt;</td>" in report
        assert "<img>" not in report

    def test_what_was_sent_or_received_is_never_changed(self):
        corpus = make_corpus()
        before = pickle.dumps(corpus)
        self.send("Corpus", corpus)
        first = self.output()
        sent = pickle.dumps(first)
        self.set_options(hidden=False, norm="l2")
        assert not any(v.attributes["hidden"] for v in self.output().domain.attributes)
        assert (pickle.dumps(first), pickle.dumps(corpus)) == (sent, before)


class TestBackground(Base):
    def start(self, corpus, counted):
        self.send_signal("Corpus", corpus, widget=self.widget)
        self.process_events(lambda: counted)

    def test_without_auto_commit_all_shows_what_was_applied(self):
        self.widget.controls.autocommit.click()
        with self.held_count() as counted:
            self.start(make_corpus(["a a"]), counted)
            self.click("Term Frequency", "Binary")
        assert rows(self.output()) == [{"a": 2}]
        assert "Frequency:</b> Count" in self.report()
        assert self.widget.formula.text().endswith(": w = f")
        assert self.widget.Information.not_applied.is_shown()
        self.widget.commit.now()
        assert rows(self.output()) == [{"a": 1}]
        assert "Frequency:</b> Binary" in self.report()
        assert not self.widget.Information.not_applied.is_shown()

    def test_a_change_of_weight_during_the_count_counts_no_document_twice(self):
        with self.held_count() as counted:
            self.start(make_corpus(), counted)
            self.click("Term Frequency", "Binary")
        assert (self.output().X.max(), counted) == (1, PETS)

    def test_new_input_cancels_the_run(self):
        with self.held_count() as counted:
            self.start(make_corpus(), counted)
            self.send_signal("Corpus", make_corpus(["owl"]), widget=self.widget)
        assert (names(self.output()), counted) == (["owl"], [PETS[0], "owl"])

    def test_deleting_the_widget_cancels_the_run(self):
        with self.held_count() as counted:
            self.start(make_corpus(), counted)
            task = self.widget.task
            self.widget.onDeleteWidget()
        assert (type(task.future.exception(30)), counted) == (Stopped, PETS[:1])

    def test_an_error_in_the_background_becomes_a_message(self):
        self.send("Corpus", make_corpus())
        with patch.object(BagOfWordsRunner, "run", side_effect=KeyError("x")), self.assertLogs():
            self.set_options(tf="binary")
        assert (str(self.widget.Error.failed), self.output()) == ("KeyError: 'x'", None)

    def test_stop_withdraws_the_old_inputs_output_and_resume_finishes(self):
        self.send("Corpus", make_corpus(["owl"]))
        with self.held_count() as counted:
            self.start(make_corpus(), counted)
            self.widget.stop_button.click()
        assert (self.output(), self.widget.stop_button.text()) == (None, "Resume")
        self.widget.stop_button.click()
        assert (len(self.output()), counted) == (4, PETS)
        assert self.widget.stop_button.isHidden()

    def test_work_is_off_the_gui_thread_and_shows_progress(self):
        threads, shares, build = [], [], BagOfWordsRunner.run
        self.widget.progressBarValueChanged.connect(shares.append)

        def spy(*args):
            threads.append(threading.current_thread())
            return build(*args)

        with patch.object(BagOfWordsRunner, "run", spy), self.held_count():
            self.release()
            self.send("Corpus", make_corpus())
        assert threads != [threading.main_thread()] and len(threads) == 1
        assert len(set(shares)) > 4
        assert (np.diff([share for share in shares if share]) >= 0).all()
