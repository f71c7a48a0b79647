"""The tabs of options in Bag of Words."""

from collections.abc import Callable, Mapping
from typing import Any

from AnyQt.QtWidgets import QFormLayout, QGroupBox, QLabel, QTabWidget, QVBoxLayout, QWidget
from Orange.widgets.widget import OWWidget

from orangecontrib.bagofwords.bridge.builder import MOST_COLUMNS
from orangecontrib.bagofwords.bridge.description import SWITCHES, stop_languages
from orangecontrib.bagofwords.bridge.request import SOURCES
from orangecontrib.bagofwords.core.pruning import ORDERS, RULES
from orangecontrib.bagofwords.core.schemes import DOCUMENT_FREQUENCY, NORM, TERM_FREQUENCY
from orangecontrib.bagofwords.core.terms import ANALYZERS, LONGEST_NGRAM
from orangecontrib.bagofwords.widgets.controls import (
    Check,
    Choice,
    Limit,
    Number,
    Range,
    SchemeBox,
    Text,
    bind,
)
from orangecontrib.bagofwords.widgets.layouts import add_form, plain_label, row

_SWITCH_TIPS = {
    "lowercase": "“Owl” and “owl” are one term.",
    "split_hyphens": "“t-cell” becomes “t” and “cell”.",
    "strip_accents": "“café” and “cafe” are one term.",
    "drop_urls": "Leave out what starts with http://, https://, ftp:// or www., and name@host.",
    "drop_numbers": "Leave out “3.14” and “1,000”, but keep “b2”.",
}


class BagOptions(QTabWidget):
    def __init__(self, widget: OWWidget, on_edit: Callable[[], None]) -> None:
        super().__init__(usesScrollButtons=False)
        self._widget, self._on_edit = widget, on_edit
        self.controls: dict[str, Any] = {}
        self._notes: list[QLabel] = []
        for title, fill in (
            ("Weights", self._add_weights),
            ("Words", self._add_words),
            ("Vocabulary", self._add_vocabulary),
        ):
            page = QWidget()
            layout = QVBoxLayout(page, spacing=4)
            layout.setContentsMargins(6, 6, 6, 6)
            self._notes.append(plain_label())
            layout.addWidget(self._notes[-1])
            fill(layout)
            layout.addStretch()
            self.addTab(page, title)

    def refresh(self, locks: Mapping[str, str]) -> None:
        """Disable what cannot apply and say why; show the parameters of the chosen schemes."""
        for name, control in self.controls.items():
            control.setEnabled(name not in locks)
        for note in self._notes:
            page = note.parentWidget()
            own = [name for name, control in self.controls.items() if page.isAncestorOf(control)]
            note.setText("\n".join(dict.fromkeys(locks[name] for name in own if name in locks)))
            note.setVisible(bool(note.text()))
        self._bm25.setVisible(self._widget.tf == "bm25")
        self._pivoted.setVisible(self._widget.norm == "pivoted")

    def show_removed(self, removed: Mapping[str, int]) -> None:
        for rule in RULES.keys() & self.controls.keys():
            text = f"removed {removed[rule]:,}" if rule in removed else ""
            self.controls[rule].effect.setText(text)

    def _bound(self, name: str, control: Any) -> Any:
        self.controls[name] = bind(self._widget, name, control, self._on_edit)
        return control

    def _add_weights(self, page: QVBoxLayout) -> None:
        for name, title, schemes, n_buttons in (
            ("tf", "Term Frequency", TERM_FREQUENCY, 4),
            ("df", "Document Frequency", DOCUMENT_FREQUENCY, 3),
            ("norm", "Regularization", NORM, 3),
        ):
            page.addWidget(self._bound(name, SchemeBox(title, schemes, n_buttons)))
        self._bm25 = self._parameters(
            "tf",
            k1=Number(0, 100, 2, "How slowly repetitions level off."),
            b=Number(0, 1, 2, "How much the document's length matters."),
        )
        self._pivoted = self._parameters(
            "norm", slope=Number(0, 1, 2, "1 is the same as L2; 0 divides all rows alike.")
        )

    def _parameters(self, scheme: str, **numbers: Number) -> QWidget:
        line = QWidget()
        layout = row(parent=line)
        for name, number in numbers.items():
            layout.addWidget(QLabel(f"{name}:"))
            layout.addWidget(self._bound(name, number), 1)
        self.controls[scheme].layout().addRow(line)
        return line

    def _add_words(self, page: QVBoxLayout) -> None:
        form = _box(page, "Words")
        tip = "Count the words of the text, or weigh numeric columns that already hold counts."
        form.addRow("Take from:", self._bound("source", Choice(SOURCES, tip)))
        for name, label in SWITCHES.items():
            form.addRow(self._bound(name, Check(label, _SWITCH_TIPS[name])))
        shortest = Number(1, 99, tip="Leave out words with fewer characters than this.")
        form.addRow("Shortest word:", self._bound("min_length", shortest))

        form = _box(page, "Stop words")
        form.addRow("Language:", self._bound("stop_language", Choice(stop_languages())))
        own = Text("e.g. said, mrs", "More words to leave out, with commas or spaces between them.")
        form.addRow("Your own:", self._bound("stop_words", own))

        form = _box(page, "N-grams")
        form.addRow("Made of:", self._bound("analyzer", Choice(ANALYZERS)))
        lengths = Range(1, LONGEST_NGRAM, "1 to 2 words gives single words and pairs of them.")
        form.addRow("Length:", self._bound("ngram_range", lengths))

    def _add_vocabulary(self, page: QVBoxLayout) -> None:
        form = _box(page, "Pruning")
        for rule, suggestion, tip, unit in (
            ("min_df", 2, "Remove terms that are in fewer documents than this.", "documents"),
            ("max_df", "90%", "Remove terms that are in more documents than this.", "documents"),
            ("min_count", 5, "Remove terms that occur fewer times in the whole corpus.", ""),
            ("max_features", 1000, "Keep the terms with the highest total counts.", ""),
        ):
            form.addRow(self._bound(rule, Limit(RULES[rule], suggestion, tip, unit)))

        form = _box(page, "Columns")
        form.addRow("Order:", self._bound("order", Choice(ORDERS)))
        tip = "Terms share a fixed number of columns, which then have numbers instead of names."
        hashing = Limit("Hash into this many columns", 4096, tip, most=MOST_COLUMNS)
        form.addRow(self._bound("n_features", hashing))
        tip = "Keep the terms out of the lists of variables in other widgets."
        form.addRow(self._bound("hidden", Check("Hide the term columns", tip)))
        tip = "Store the zeros too: for Data Table and Heat Map, but not for Topic Modelling."
        form.addRow(self._bound("dense", Check("Dense output", tip)))


def _box(page: QVBoxLayout, title: str) -> QFormLayout:
    box = QGroupBox(title)
    page.addWidget(box)
    return add_form(box)
