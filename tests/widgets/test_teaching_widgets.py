import ast
import tempfile
from pathlib import Path
from unittest.mock import patch

from AnyQt.QtCore import Qt
from AnyQt.QtPrintSupport import QPrinter
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from orangecontrib.text.preprocess import LowercaseTransformer, PorterStemmer, RegexpTokenizer
from pypdf import PdfReader
from scipy.sparse import issparse

from orangecontrib.bagofwords.runners import compare_texts, vector_table
from orangecontrib.bagofwords.widgets.owcomparetexts import OWCompareTexts
from orangecontrib.bagofwords.widgets.owvectortable import ALL, GRID, VECTOR, OWVectorTable
from tests.corpora import make_corpus, names, preprocess, word_table
from tests.support import dense
from tests.widgets import base

OWL_WORDS = ["the", "owl", "sees", "a", "mouse", "barn"]
OWL_ROWS = [[1, 1, 1, 1, 1, 0], [2, 1, 1, 1, 1, 1]]


def reopened(test):
    stored = ast.literal_eval(repr(test.widget.settingsHandler.pack_data(test.widget)))
    widget = test.create_widget(test.widget_class, stored)
    test.finish(widget)
    return widget


class TestOWVectorTable(base.BackgroundWidgetTest):
    widget_class = OWVectorTable

    def setUp(self):
        super().setUp()
        self.finish()
        self.model = self.widget.grid.model()

    def test_it_opens_on_the_textbooks_example(self):
        table, corpus = self.output("Table"), self.output()
        assert (names(table), table.X.tolist()) == (OWL_WORDS, OWL_ROWS)
        assert (names(corpus), dense(corpus.X).tolist()) == (OWL_WORDS, OWL_ROWS)
        assert [self.model.index(0, c).data() for c in range(6)] == list("111110")
        assert "6 distinct words" in self.widget.together.toPlainText()

    def test_it_follows_the_typing_and_markup_stays_text(self):
        self.widget.editor.clear()
        assert self.output("Table") is None and "Type some" in str(self.widget.Error.failed)
        QTest.keyClicks(self.widget.editor, "<u>Document")
        self.widget.controls.lowercase.click()
        assert names(self.output("Table")) == ["u", "Document"]
        assert "<u>Document" in self.widget.together.toPlainText()
        assert "&lt;u&gt;Document" in self.report() and "<u>" not in self.report()

    def test_a_vector_is_built_word_by_word(self):
        self.widget.tabs.setCurrentIndex(VECTOR)
        self.widget.document.setValue(2)
        for _ in range(4):
            self.widget.next_button.click()
        text = self.widget.vector.toPlainText()
        assert "“the” is word 1 of the dictionary: 0 + 1 = 1" in text
        assert text.split()[-6:] == list("101110")

    def test_the_vector_of_a_long_document_counts_all_of_it(self):
        self.send("Corpus", make_corpus(["a " * 300 + "b"]))
        assert "Count 300 1" in " ".join(self.widget.together.toPlainText().split())

    def test_a_cell_marks_its_word_even_as_a_stem(self):
        steps = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer()
        self.send("Corpus", preprocess(make_corpus(["Dogs bark", "barking dog"]), *steps))
        self.widget.tabs.setCurrentIndex(GRID)
        self.widget.grid.setCurrentIndex(self.model.index(1, 1))
        assert ">barking</span> dog" in self.widget.working.html
        assert not self.widget.controls.lowercase.isEnabled()
        self.send("Corpus", None)
        assert names(self.output("Table")) == OWL_WORDS

    def test_practice_is_checked_stored_and_gives_nothing_away(self):
        self.widget.controls.practice.click()
        assert not self.widget.tabs.isTabEnabled(ALL) and self.model.index(0, 0).data() == ""
        self.widget.grid.setCurrentIndex(self.model.index(1, 0))
        assert "2 times" not in self.widget.working.toPlainText()
        for column, answer in enumerate(["1", "7", "x", " "]):
            self.model.setData(self.model.index(0, column), answer)
        self.widget.check_button.click()
        assert "1 of 12 right. 2 wrong, 9 to do." in self.widget.working.toPlainText()
        assert reopened(self).grid.model().index(0, 1).data() == "7"
        self.widget.editor.setPlainText("other words")
        self.finish()
        assert self.model.index(0, 1).data() == ""
        self.widget.editor.setPlainText("the owl sees a mouse\na mouse sees the barn the owl")
        self.finish()
        assert self.model.index(0, 1).data() == "7"

    def test_answers_are_typed_as_in_a_spreadsheet_and_a_visit_keeps_their_marks(self):
        self.widget.controls.practice.click()
        self.widget.show()
        grid = self.widget.grid
        grid.setCurrentIndex(self.model.index(0, 4))
        for key in (Qt.Key_1, Qt.Key_Return, Qt.Key_0, Qt.Key_Right, Qt.Key_1, Qt.Key_2):
            QTest.keyClick(grid.indexWidget(grid.currentIndex()), key)
        assert self.model.answers == {(0, 4): "1", (0, 5): "0", (1, 0): "12"}
        self.widget.check_button.click()
        for column in (4, 5, 3):
            grid.setCurrentIndex(self.model.index(0, column))
        assert "2 of 12 right. 1 wrong" in self.widget.working.toPlainText()

    def printed(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "exercise.pdf")
        printer = QPrinter()
        printer.setOutputFileName(str(path))
        self.widget.print_exercise(printer)
        return PdfReader(path).pages

    def test_the_exercise_and_its_answer_print_on_pages_of_their_own(self):
        exercise, answer = ("".join(page.extract_text().split()) for page in self.printed())
        assert "Theowlsees" in exercise and "211111" not in exercise and "211111" in answer

    def test_no_printed_line_is_too_faint_to_see(self):
        operations = self.printed()[0].get_contents().operations
        assert max(max(colour) for colour, operator in operations if operator == b"scn") < 0.7

    def test_the_grid_is_copied_as_a_table(self):
        QTest.keyClick(self.widget.grid, Qt.Key_C, Qt.ControlModifier)
        content = QApplication.clipboard().mimeData()
        assert content.text().splitlines()[2] == "Document 2\t2\t1\t1\t1\t1\t1"
        assert content.html().count("<td") == 12
        QApplication.clipboard().clear()

    def test_a_large_corpus_stays_sparse_and_table_gives_way(self):
        with patch.object(vector_table, "MOST_TABLE_CELLS", 100):
            self.send("Corpus", make_corpus([f"w{n} x{n} y{n} all" for n in range(40)]))
        assert self.output("Table") is None and issparse(self.output().X)
        assert "no Table output" in str(self.widget.Warning.result)
        assert self.model.index(39, 120).data() == "1"
        assert "first 10 of 40 documents" in self.report()

    def test_odd_corpora_on_every_tab_and_stage(self):
        self.widget.controls.stage.show_value("normalized")
        for texts in ([], [""], ["a"], ["a", "", "?!"], ["a " * 300]):
            self.send("Corpus", make_corpus(texts))
            assert self.widget.Error.failed.is_shown() == (texts in ([], [""]))
            for tab in range(5):
                self.widget.tabs.setCurrentIndex(tab)
                self.widget.grid.setCurrentIndex(self.model.index(len(texts), 0))
                self.widget.draw_page()
            self.report()


class TestOWCompareTexts(base.BackgroundWidgetTest):
    widget_class = OWCompareTexts

    def page(self, *texts):
        for editor, text in zip(self.widget.editors, texts, strict=False):
            editor.setPlainText(text)
        self.finish()
        return self.widget.page.toPlainText()

    def test_the_examples(self):
        assert "66.7 %" in self.page() and "490,402 words" in self.widget.size_label.text()
        for button, expected in zip(self.widget.examples, ["100.0", "66.7", "0.0"], strict=True):
            button.click()
            assert f"Similarity: {expected} %" in self.page()
        self.widget.examples[0].click()
        self.widget.controls.word_pairs.click()
        assert "Cosine = 5 / (√7 × √7) = 0.714" in self.page()

    def test_case_punctuation_and_unknown_words_do_not_matter(self):
        self.widget.dictionary = "english"
        assert "100.0 %" in self.page("Red-hot CAFÉ, qqzx!", "red hot cafe")
        assert 'line-through">qqzx<' in self.widget.page.html
        assert "Similarity: 0.0 %" in self.page("John's cat", "it’s dog")
        assert "no similarity to compute" in self.page("qqzx", "cat")

    def test_texts_that_are_not_english_lose_no_word(self):
        page = self.page("Die Katze schläft im Garten", "Die Rechnung kommt morgen")
        assert "Cosine = 1 / (√5 × √4) = 0.224" in page
        self.page("i love cats", "i love dogs qqzx")
        assert 'line-through">qqzx<' in self.widget.page.html

    def test_markup_stays_text(self):
        self.page("<u>cat", "cat")
        assert "&lt;u&gt;cat" in self.report() and "<u>" not in self.report()

    def test_a_corpus_fills_the_fields_but_is_not_stored(self):
        self.page("my own", "texts")
        self.send("Corpus", make_corpus(["owl owl cat", "owl", "third"]))
        self.widget.controls.counts.click()
        assert "89.4 %" in self.page()
        assert reopened(self).editors[0].toPlainText() == "my own"
        with patch.object(compare_texts, "MOST_CHARACTERS", 5):
            self.send("Corpus", make_corpus(["too long"]))
        self.send("Vocabulary", word_table("owl"))
        assert "limit is 5" in str(self.widget.Error.corpus) and self.widget.Error.corpus.is_shown()
        self.send("Corpus", None)
        assert self.widget.shown.request.texts == ("my own", "texts")
        assert not self.widget.Error.active

    def test_the_vocabulary_input_and_a_file(self):
        self.send("Vocabulary", word_table(["Love", "cats", "owls"]))
        assert "70.7 %" in self.page() and "3 words" in self.widget.size_label.text()
        assert self.output("Comparison").get_column("Position").tolist() == [1, 2]
        self.send("Vocabulary", None)
        assert "66.7 %" in self.page()
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "mine.txt")
        path.write_text("i\nlove")
        self.widget.set_file(str(path))
        assert "100.0 %" in self.page()
        assert reopened(self).size_label.text() == "mine.txt: 2 words"
