import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from AnyQt.QtCore import Qt
from AnyQt.QtGui import QTextCursor
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QFileDialog
from Orange.data import DiscreteVariable, Domain, StringVariable, Table

from orangecontrib.bagofwords.widgets.owcodebook import OWCodebook
from orangecontrib.bagofwords.widgets.parts.codebook_entries import remark_on
from tests.corpora import make_table, names
from tests.widgets import base
from tests.widgets.base import cells_of


def table_of(headings, *rows):
    return Table.from_list(Domain([], metas=[*map(StringVariable, headings)]), list(rows))


class TestCodebook(base.BackgroundWidgetTest):
    widget_class = OWCodebook

    def setUp(self):
        super().setUp()
        self.page, self.folder = self.widget.page, Path(self.enterContext(TemporaryDirectory()))
        self.send("Corpus", make_table())

    def write(self, name, entries):
        self.page.name.selectAll()
        QTest.keyClicks(self.page.name, name)
        QTest.keyClick(self.page.name, Qt.Key_Return)
        self.page.entries.insertPlainText(entries)
        self.finish()

    def columns(self, widget=None):
        documents = self.output("Documents", widget)
        return dict(zip(names(documents), documents.X.T.tolist(), strict=True))

    def open(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        with patch.object(QFileDialog, "getOpenFileName", return_value=(self.folder / name, "")):
            self.widget.browse()
        self.process_events(lambda: self.widget.opening is None)
        self.finish()

    def click(self, offer, word):
        index = offer.model().index(offer.words.index(word), 0)
        QTest.mouseClick(offer.viewport(), Qt.LeftButton, pos=offer.visualRect(index).center())
        self.finish()

    def test_the_counts_follow_each_key(self):
        assert self.columns() == {}
        QTest.keyClicks(self.page.entries, "dog")
        assert self.columns() == {"Category 1": [0, 0, 1, 1]}
        QTest.keyClicks(self.page.entries, "*")
        assert self.columns() == {"Category 1": [0, 0, 1, 2]}
        assert cells_of(self.page.categories.model())[1] == ["Category 1", "2", "50.0"]
        assert "matches dog 2, dogs 1." in self.page.examples.toPlainText()
        assert "2 of 4" in self.page.coverage.text()

    def test_each_line_has_its_matches_and_idle_entries_are_marked(self):
        self.write("Pets", "dog*\ncat, wolf\n-the cat\n-a bird\n5%")
        category = self.widget.shown.coding.categories["Pets"]
        lines = self.page.entries.read_value().splitlines()
        assert [remark_on(line, category) for line in lines[:4]] == [
            ("3: dog 2, dogs 1", False),
            ("wolf: no match, cat: 1", True),
            ("excludes 2", False),
            ("excludes nothing", True),
        ]
        assert "“5%” in Pets" in str(self.widget.Warning.result)
        self.widget.grab()

    def test_the_cursor_chooses_the_contexts_and_sends_nothing(self):
        self.write("Pets", "mouse\npostman")
        documents = self.output("Documents")
        self.page.entries.moveCursor(QTextCursor.Start)
        assert self.output("Documents") is documents
        shown = self.page.examples.toPlainText()
        assert "chases the mouse" in shown
        assert "postman" not in shown

    def test_one_click_adds_a_word_or_starts_a_category(self):
        self.click(self.page.uncovered, "cat")
        self.click(self.page.uncovered, "postman")
        assert self.columns() == {"Cat": [2, 1, 1, 0]}
        self.page.entries.undo()
        self.page.categories.selectRow(1)
        assert len(self.output("Selected Documents")) == 2
        self.click(self.page.uncovered, "dog")
        assert self.columns() == {"Cat": [2, 1, 0, 0], "Dog": [0, 0, 1, 1]}

    def test_a_removed_category_comes_back_in_its_place_and_later_work_stays(self):
        self.write("Cats", "cat")
        self.page.add_button.click()
        self.write("cats", "dog")
        self.page.categories.selectRow(0)
        self.page.remove_button.click()
        self.page.entries.add_line("mouse")
        self.widget.undo_button.click()
        assert list(self.columns().items()) == [("Cats", [2, 1, 0, 0]), ("cats (2)", [0, 1, 1, 1])]

    def test_what_was_typed_outlasts_the_input_and_files(self):
        self.write("Cats", "cat")
        self.send("Codebook", table_of(["Words", "Category"], ["dog*, mouse", "Others"]))
        assert self.columns() == {"Others": [0, 1, 1, 2]}
        assert self.page.entries.isReadOnly()
        self.send("Codebook", None)
        assert self.columns() == {"Cats": [2, 1, 0, 0]}
        self.open("My codebook.csv", "Category,Words\nMice,mouse\nMice,#NAME?")
        assert self.columns() == {"Mice": [0, 1, 0, 0]}
        assert "Line 3" in str(self.widget.Warning.unread)
        self.widget.discard_button.click()
        assert self.columns() == {"Cats": [2, 1, 0, 0]}
        assert not self.widget.Warning.unread.is_shown()
        self.widget.undo_button.click()
        assert list(self.columns()) == ["Mice"]

    def test_a_copy_of_the_input_is_edited_and_saved_with_the_workflow(self):
        given = table_of(["Cats", "Dogs"], ["cat", "dog"], ["", "dogs"])
        self.send("Codebook", given)
        self.widget.copy_button.click()
        self.page.entries.add_line("mouse")
        again = self.create_widget(OWCodebook, self.widget.settingsHandler.pack_data(self.widget))
        self.send_signals([("Corpus", make_table()), ("Codebook", given)], widget=again)
        assert self.columns(again) == {"Cats": [2, 2, 0, 0], "Dogs": [0, 0, 1, 2]}

    def test_a_bad_file_changes_nothing_and_a_bad_input_sends_nothing(self):
        self.write("Cats", "cat")
        self.open("spelling.dic", "1\ncat")
        assert "spelling.dic was not opened" in str(self.widget.Error.file)
        assert list(self.columns()) == ["Cats"]
        self.send("Codebook", table_of(["Category", "Words"]))
        assert "no entries" in str(self.widget.Error.failed)
        assert self.output("Documents") is None

    def test_saving_adds_the_chosen_suffix(self):
        self.write("Cats", "cat, mouse")
        chosen = str(self.folder / "v1.2"), "CSV (*.csv)"
        with patch.object(QFileDialog, "getSaveFileName", return_value=chosen):
            self.widget.browse_to_save()
        saved = (self.folder / "v1.2.csv").read_text(encoding="utf-8-sig")
        assert saved.split() == ["Category,Words", "Cats,cat", "Cats,mouse"]

    def test_users_text_is_never_markup(self):
        self.write("<i>Cats", "cat\n<u>x")
        assert "<i>Cats" not in (report := self.report())
        assert "&lt;u&gt;x" in report
        self.widget.refresh()
        self.finish()
        assert "<i>Cats is counted 3 times, in 2 documents" in self.page.examples.toPlainText()

    def test_the_report_begins_with_the_commonest_and_lists_differences_beyond_chance(self):
        books = {"My codebook": [("Owls", "owl"), ("Cats", "cat")]}
        self.widget = self.create_widget(OWCodebook, {"codebooks": books, "shares_by": "Shop"})
        table = make_table(["cat"] * 18 + ["owl"] * 4 + ["dog"] * 18)
        self.send("Corpus", table.add_column(DiscreteVariable("Shop", "ab"), [0] * 20 + [1] * 20))
        report = " ".join(re.sub("<[^>]+>", " ", self.report()).split())
        assert "“Cats” is the commonest, in 45 % of the 40 documents, followed by “Owls”" in report
        assert "(%) Cats a 90.0 45.0 Cats b 0.0 45.0" in report
