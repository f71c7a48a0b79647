import ast
import random

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication, QMenu
from Orange.data import DiscreteVariable, Domain, StringVariable, Table
from Orange.widgets.utils.annotated_data import create_annotated_table
from orangecanvas.scheme.readwrite import literal_dumps

from orangecontrib.bagofwords import TextLearner
from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.widgets.owlabeldocuments import OWLabelDocuments
from tests.corpora import bag, make_table
from tests.widgets import base

WORDS = {
    "price": ["cheap", "expensive", "cost", "money", "euros"],
    "staff": ["rude", "waiter", "friendly", "manager", "helpful"],
}


def answers(n=80, start=0):
    texts = []
    for number in range(start, start + n):
        words = random.Random(number).sample(WORDS[("price", "staff")[number % 2]], 3)
        texts.append(f"{' '.join(words)} n{number}")
    return texts


def truth(text):
    return [code for code, words in WORDS.items() if any(word in text.lower() for word in words)]


def table_of(texts, labels=None):
    if labels is None:
        return Table.from_list(Domain([], metas=[StringVariable("Text")]), [[t] for t in texts])
    target = DiscreteVariable("Topic", sorted(set(filter(None, labels))))
    rows = [[label or None, text] for label, text in zip(labels, texts, strict=True)]
    return Table.from_list(Domain([], target, [StringVariable("Text")]), rows)


class TestOWLabelDocuments(base.BackgroundWidgetTest):
    widget_class = OWLabelDocuments

    def start(self, table, **settings):
        settings.setdefault("labels", {"codes": ["price", "staff"]})
        self.widget = self.create_widget(OWLabelDocuments, settings)
        self.send("Corpus", table)

    def shown(self):
        return self.widget.page.document.toPlainText().splitlines()[-1]

    def press(self, code):
        self.widget.page.buttons.buttons[self.widget.desk.names.index(code)].click()

    def label(self, n):
        for _ in range(n):
            self.press(truth(self.shown())[0])

    def column(self, name, channel="Documents"):
        table = self.output(channel)
        return read_column(table, table.domain[name])

    def users(self):
        rows = zip(*map(self.column, ("Text", "Code", "Coded by")), strict=True)
        return {text: code for text, code, by in rows if by.startswith("You")}

    def menu(self, code):
        self.widget.fill_menu(self.widget.desk.names.index(code), menu := QMenu(self.widget))
        actions = [*menu.actions(), *menu.actions()[1].menu().actions()]
        return {action.text(): action for action in actions}

    def test_a_few_labels_code_the_rest(self):
        table = table_of([*answers(), " "])
        self.start(table)
        assert (self.output("Model"), self.output("Shares")) == (None, None)
        self.label(24)
        assert self.column("Code") == [truth(text)[0] for text in answers()] + [""]
        by = self.column("Coded by")
        assert [by.count(who) for who in ("You", "You, at random", "Model", "")] == [18, 6, 56, 1]
        assert self.output("Documents").ids.tolist() == table.ids.tolist()
        assert self.output("Model")(table_of(["rude waiter", "cheap"])).tolist() == [1, 0]
        code, _, size, share, low, high = self.output("Shares").metas[0]
        assert (code, size, low < 100 * 40 / 81 < high, 40 < share < 60) == (
            "price",
            81,
            True,
            True,
        )
        assert "judged by 6 answers drawn at random" in self.report()

    def test_the_queue_is_the_order_of_the_questions_and_copies_are_asked_once(self):
        self.start(bag(table_of([*answers(12), *(f" {text.upper()}" for text in answers(12))])))
        queue = self.column("Text", "Queue")
        assert not self.output("Queue").domain.attributes
        asked = []
        for _ in range(12):  # without a pause, so without a new model
            asked.append(self.shown())
            self.label(1)
        assert asked[:2] == queue[:4:2]
        assert sorted(asked) == sorted(answers(12))
        assert (self.shown(), len(self.output("Queue"))) == ("All documents are labelled.", 0)
        assert self.output("Shares").metas[:, 1].tolist() == [12, 12]

    def test_a_hundred_answers_need_no_mouse(self):
        self.start(table_of(answers(100)), labels={})
        self.widget.show()
        self.widget.activateWindow()
        assert QTest.qWaitForWindowActive(self.widget)

        def keys(*pressed, modifier=Qt.NoModifier):
            for key in pressed:
                QTest.keyClick(QApplication.focusWidget(), key, modifier)

        first = self.shown()
        keys(Qt.Key_Right, Qt.Key_Left)
        assert self.shown() == first
        keys("+", *"x1", Qt.Key_Return)
        keys(Qt.Key_Z, Qt.Key_Z, modifier=Qt.ControlModifier)
        assert (self.shown(), self.widget.desk.names) == (first, [])
        keys("/", *"n77", Qt.Key_Return)
        assert self.shown().endswith("n77")
        for _ in range(100):
            if (code := truth(self.shown())[0]) in (names := self.widget.desk.names):
                keys(str(names.index(code) + 1))
            else:
                keys(*code, Qt.Key_Return)  # without the +, as a newcomer would
            if "skipped" in self.shown():
                self.widget.page.which.show_value("skipped")
        assert self.users() == {text: truth(text)[0] for text in answers(100)}

    def test_a_random_question_has_no_suggestion_and_another_has_its_words(self):
        self.start(table_of(answers()))
        self.label(23)
        self.finish()
        assert "Drawn at random" in self.widget.page.hint.text()
        assert not self.widget.page.accept.isEnabled()
        self.label(1)
        self.finish()
        text, hint = self.shown(), self.widget.page.hint.text()
        assert hint.startswith(f"Suggested: {truth(text)[0]}")
        assert set(hint.removesuffix(")").split("of: ")[1].split(", ")) <= set(text.split())
        self.widget.page.accept.click()
        assert self.users()[text] == truth(text)[0]

    def test_the_targets_values_are_labels_and_a_wrong_one_is_doubted(self):
        labels = [truth(text)[0] for text in answers(40)] + [""] * 40
        labels[0], labels[2] = "staff", "PRICE"
        self.start(table_of(answers(), labels), labels={})
        assert (len(self.users()), len(self.widget.desk.names)) == (40, 2)
        self.widget.page.which.show_value("doubted")
        assert self.shown() == answers()[0]
        self.press("PRICE")
        assert self.users()[answers()[0]] == "PRICE"
        assert self.column("Topic")[0] == "staff"

    def test_a_cell_with_two_labels_gives_each_code_a_column(self):
        texts = [*answers(40), "cheap cost but rude waiter", "money for a friendly manager"]
        labels = ["; ".join(truth(text)) for text in texts[:-1]] + [""]
        self.start(table_of(texts, labels), labels={})
        assert self.widget.controls.is_several.isChecked()
        assert [self.column(name)[-2] for name in ("price", "staff")] == ["yes", "yes"]
        for code in ("staff", "price", "staff", "staff"):
            self.press(code)
        self.widget.page.accept.click()
        assert self.users()[texts[-1]] == "price; staff"
        self.widget.model_choice.show_value("staff")
        assert self.output("Model")(table_of(["rude waiter", "cheap cost"])).tolist() == [1, 0]

    def test_renaming_and_merging_reach_all_labels_and_can_be_undone(self):
        self.start(table_of(answers(6), ["cost", "staff", "", "", "", ""]))
        self.label(4)
        before = self.users()
        assert not self.menu("cost")["Remove"].isEnabled()
        self.menu("cost")["price"].trigger()
        self.widget.edit_codes(type(self.widget.desk.labels).renaming, "price", "<b>; & x")
        assert self.widget.desk.names == ["<b>, & x", "staff"]
        assert list(self.users().values()) == ["<b>, & x", "staff"] * 3
        assert "<b>, &" not in self.report()
        for _ in range(2):
            self.widget.page.undo.click()
        assert self.users() == before

    def test_a_name_that_a_file_would_lose_is_refused(self):
        self.start(table_of(answers(6)))
        self.widget.page.new_code.setText("NA")
        self.widget.on_code_typed()
        assert "missing value" in str(self.widget.Error.bad_name)
        assert self.users() == {}

    def test_themes_upstream_suggest_but_never_label(self):
        theme = DiscreteVariable("Theme", ["money", "people", "No theme"])
        self.start(table_of(answers(8)).add_column(theme, [0, 1] * 4, to_metas=True), labels={})
        assert self.widget.desk.names == ["money", "people"]
        assert "from Themes or Codebook" in self.widget.page.hint.text()
        assert (self.users(), "Theme" in self.widget.page.document.toPlainText()) == ({}, False)

    def test_added_rows_get_their_part_of_the_sample_first(self):
        self.start(table_of(answers()))
        self.label(40)
        self.send("Corpus", table_of(answers(240)))
        assert "The data has new texts" in self.widget.verdict.text()
        self.label(9)
        new = [text for text in self.widget.desk.sheet.sample.texts if text >= 80]
        assert len(self.widget.desk.sheet.sample.texts) >= 10 and len(new) >= 4

    def test_a_label_stays_when_a_column_is_added_to_the_text(self):
        self.start(table_of(answers(6)).add_column(StringVariable("Title"), list("abcdef")))
        self.label(3)
        before = self.users()
        self.widget.controls.text_columns.choose(["Title", "Text"])
        assert self.users() == before
        self.widget.controls.text_columns.choose(["Title"])
        assert self.users() == {}
        assert "Kept, but not used: 3 labels" in str(self.widget.Warning.result)

    def test_a_label_for_two_columns_fits_no_document_that_shares_only_one(self):
        table = table_of(["Nothing", "cheap", ""]).add_column(
            StringVariable("Dislikes"), ["", "nothing", "nothing"]
        )
        self.start(table, text_columns=["Text", "Dislikes"])
        self.widget.act(self.widget.desk.go_to, 0)
        self.press("price")
        assert self.column("Coded by") == ["You", "", ""]
        self.send("Corpus", table[1:])
        assert self.column("Coded by") == ["", ""]

    def test_another_questions_codes_stay_beside_the_new_ones(self):
        table = table_of(answers(9)).add_column(StringVariable("Q2"), answers(9, 101))
        self.start(table, text_columns=["Text"])
        self.label(4)
        coded, first = self.output("Documents"), self.column("Code")
        self.start(coded, text_columns=["Q2"])
        assert (self.column("Code"), set(self.column("Coded by (1)"))) == (first, {""})
        self.start(self.output("Documents"), text_columns=["Text"])
        assert len(self.widget.desk.sheet.labelled) == 4

    def test_ones_own_columns_of_those_names_are_kept_and_selected_is_no_label(self):
        table = table_of(answers(4), ["a", "b", "", ""])
        code = table.domain.class_var.copy(name="Code")
        table = Table.from_numpy(
            Domain([], code, table.domain.metas), table.X, table.Y, table.metas
        )
        self.start(table.add_column(StringVariable("Coded by"), ["Ann", "Bo", "", ""]))
        assert self.column("Coded by")[:2] == ["Ann", "Bo"]
        assert self.column("Coded by (1)")[:2] == ["You", "You"]
        self.widget.controls.uses_given.click()
        assert set(self.column("Coded by (1)")) == {""}
        self.start(create_annotated_table(table_of(answers(4)), [0]))
        assert self.users() == {}

    def test_skipped_non_answers_count_as_having_no_code(self):
        self.start(table_of([*answers(100), *(f"no comment {n}" for n in range(100))]))
        for _ in range(140):
            self.label(1) if truth(self.shown()) else self.widget.page.skip.click()
        low, high = self.output("Shares").metas[0, -2:]
        assert low < 25 < high < 40
        assert "You skipped" in str(self.widget.Warning.result)

    def test_a_suggestion_that_was_pressed_away_is_not_taken(self):
        self.start(table_of(answers()), is_several=True)
        for _ in range(21):
            self.label(1)
            self.widget.page.accept.click()
        self.finish()
        text, (suggested,) = self.shown(), self.widget.suggestion()[0]
        for _ in range(2):
            self.press(suggested)
        self.widget.page.accept.click()
        assert self.users()[text] == "(none)"

    def test_text_classifier_does_not_learn_from_the_models_guesses(self):
        self.start(table_of(answers()))
        self.label(12)
        coded = self.output("Documents")
        model = TextLearner()(
            coded.transform(Domain([], "Code", ["Text", "Coded by"], coded.domain))
        )
        assert model.class_sizes.sum() == 12
        assert "68 documents that Label Documents' model coded" in next(model.warnings())

    def test_no_walk_loses_a_label(self):
        every = table_of(answers(30))
        for seed in range(4):
            rng, expected = random.Random(seed), {}
            self.start(every)
            for _ in range(25):
                step = rng.choice("lllnsdfow")
                if step in "ln" and self.widget.desk.text is not None:
                    text, several = self.shown(), self.widget.desk.is_several
                    if step == "l" or not several:
                        self.press(code := rng.choice(["price", "staff"]))
                    if several:
                        code = code if step == "l" else ""
                        (self.widget.page.accept if code else self.widget.page.none).click()
                    expected[text] = code or "(none)"
                elif step == "s":
                    self.widget.page.skip.click()
                elif step == "d":
                    self.send_signal(
                        "Corpus", rng.choice([None, make_table([])]), widget=self.widget
                    )
                elif step == "f":
                    self.send("Corpus", every[np.array(rng.sample(range(30), 20))])
                elif step == "o":
                    self.widget.controls.is_several.click()
                elif step == "w":
                    saved = literal_dumps(self.widget.settingsHandler.pack_data(self.widget))
                    assert not any(word in saved for word in WORDS["price"])
                    self.start(every[::-1], **ast.literal_eval(saved))
            self.send("Corpus", every)
            assert expected
            assert self.users() == expected

    def test_a_text_that_is_read_in_parts_has_the_same_key_in_any_spacing(self):
        self.start(table_of(["Long  text\n" * 30_000, "long text " * 30_000, "short"]))
        assert self.widget.desk.sheet.pool.spellings.tolist() == [
            " ".join(["long text"] * 30_000),
            "short",
        ]

    def test_a_codes_key_works_after_a_click_on_an_option_but_not_on_another_tab(self):
        self.start(table_of(answers(6)))
        self.widget.show()
        self.widget.activateWindow()
        assert QTest.qWaitForWindowActive(self.widget)
        first, option = self.shown(), self.widget.controls.shows_suggestion
        for tab, key in ((0, "2"), (2, "1")):
            self.widget.controls.tab.setCurrentIndex(tab)
            option.setFocus()
            QTest.keyClick(option, key)
        assert self.users() == {first: "staff"}
