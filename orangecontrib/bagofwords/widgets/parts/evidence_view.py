"""One document's evidence: the verdict, the shaded text, and a chart of the strongest terms."""

from html import escape

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel, QVBoxLayout, QWidget

from orangecontrib.bagofwords.runners.word_evidence.linear_models import LinearModel
from orangecontrib.bagofwords.runners.word_evidence.runner import Explanation
from orangecontrib.bagofwords.widgets.common.bar_chart import BarChart
from orangecontrib.bagofwords.widgets.common.figure import Figure
from orangecontrib.bagofwords.widgets.common.highlighting import (
    BLUE,
    ORANGE,
    UNKNOWN,
    Mark,
    MarkedText,
    marked,
    shade,
    styled,
)
from orangecontrib.bagofwords.widgets.common.layouts import split

N_BARS = 16
#: A word whose share is below this part of the strongest word's stays unshaded.
_FAINTEST = 0.04


class EvidenceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.legend = (
            QLabel(textFormat=Qt.RichText, wordWrap=True) for _ in range(2)
        )
        self.text, self.chart = MarkedText(), BarChart()
        self.figure = Figure(self.chart)
        splitter = split(self.text, self.figure, [3, 2])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.verdict)
        layout.addWidget(self.legend)
        layout.addWidget(splitter, 1)

    def clear(self, hint: str = "") -> None:
        self.verdict.setText(escape(hint))
        self.legend.clear()
        self.text.show_html("")
        self.chart.set_bars([], [], "")

    def explain(self, explanation: Explanation, model: LinearModel) -> None:
        evidence, classes = explanation.evidence, model.class_var.values
        in_favour, against = classes[evidence.in_favour], classes[evidence.against]
        self.verdict.setText(_verdict(explanation, model))
        keys = (
            styled(f" for {in_favour} ", shade(BLUE, 0.7)),
            styled(f" for {against} ", shade(ORANGE, 0.7)),
            styled("unknown to the model", UNKNOWN),
        )
        self.legend.setText(
            f"{' &nbsp; '.join(keys)} &nbsp; Contributions {evidence.contributions.sum():+.2f}"
            f" and intercept {evidence.intercept:+.2f} make the score {evidence.score:+.2f}."
        )
        html = marked(explanation.text, _marks(explanation))
        if len(explanation.text) < len(explanation.documents.texts[explanation.row]):
            html += "<p><i>… The text goes on; the chart covers all of it.</i></p>"
        self.text.show_html(html)
        strongest = evidence.contributions[:N_BARS]
        order = np.argsort(-strongest, kind="stable")
        names = [explanation.names[position] for position in order]
        self.chart.set_bars(names, strongest[order], f"← {against}   |   {in_favour} →")


def _verdict(explanation: Explanation, model: LinearModel) -> str:
    documents, row, classes = explanation.documents, explanation.row, model.class_var.values
    predicted, true = documents.predicted[row], documents.true[row]
    verdict = f"Predicted <b>{escape(classes[predicted])}</b>"
    verdict += f" ({documents.probabilities[row, predicted]:.0%})"
    if true >= 0:
        verdict += ", rightly" if true == predicted else f", but is <b>{escape(classes[true])}</b>"
    if not explanation.has_known_words:
        basis = "share of the training documents" if model.falls_back else "intercept"
        verdict += f". The model knows none of the words, so this is only the class's {basis}"
    return f"{verdict}. {escape(explanation.origin)}"


def _marks(explanation: Explanation) -> list[Mark]:
    strongest = max((abs(share) for share in explanation.shares.values() if share), default=1)
    marks = []
    for span, share in explanation.shares.items():
        if share is None:
            marks.append((*span, UNKNOWN))
        elif (strength := abs(share) / strongest) > _FAINTEST:
            marks.append((*span, shade(BLUE if share > 0 else ORANGE, strength**0.7)))
    return marks
