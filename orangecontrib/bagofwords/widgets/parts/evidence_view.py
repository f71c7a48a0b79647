"""One document's evidence: the verdict, the shaded text, and a chart of the strongest terms."""

from html import escape

import numpy as np
from AnyQt.QtCore import Qt
from AnyQt.QtWidgets import QLabel, QVBoxLayout, QWidget

from orangecontrib.bagofwords.core.wording import sureness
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
_GUESSED = "text-decoration: underline"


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
        evidence, target = explanation.evidence, model.class_var
        if model.is_numeric:
            verdict, total = _number_verdict(explanation, model), _number_sum(explanation)
            blue, orange = f"raises {target.name}", f"lowers {target.name}"
            axis = f"← lowers   |   raises {target.name} →"
        else:
            in_favour, against = target.values[evidence.in_favour], target.values[evidence.against]
            verdict = _class_verdict(explanation, model)
            total = (
                f"The baseline (intercept) {evidence.intercept:+.2f} and contributions "
                f"{evidence.contributions.sum():+.2f} make the score {evidence.score:+.2f}; "
                f"above 0 is for {escape(in_favour)}."
            )
            blue, orange = f"for {in_favour}", f"for {against}"
            axis = f"← {against}   |   {in_favour} →"
        self.verdict.setText(f"{verdict}. {escape(explanation.origin)}")
        keys = [
            styled(f" {blue} ", shade(BLUE, 0.7)),
            styled(f" {orange} ", shade(ORANGE, 0.7)),
            styled("unknown to the model", UNKNOWN),
        ]
        if explanation.guessed:
            keys.append(styled("underlined", _GUESSED) + ": a new word, judged by its parts")
        self.legend.setText(f"{' &nbsp; '.join(keys)}<br>{total}")
        html = marked(explanation.text, _marks(explanation))
        if len(explanation.text) < len(explanation.documents.texts[explanation.row]):
            html += "<p><i>… The text goes on; the chart covers all of it.</i></p>"
        self.text.show_html(html)
        strongest = evidence.contributions[:N_BARS]
        order = np.argsort(-strongest, kind="stable")
        names = [explanation.names[position] for position in order]
        self.chart.set_bars(names, strongest[order], axis)


def decimals_for(largest: float) -> int:
    """Two, or as many as give three digits of a small number."""
    return max(2, 2 - int(np.floor(np.log10(largest)))) if 0 < largest < 0.1 else 2


def _style(explanation: Explanation) -> str:
    evidence = explanation.evidence
    return f",.{decimals_for(max(abs(evidence.intercept), abs(evidence.score)))}f"


def _number_verdict(explanation: Explanation, model: LinearModel) -> str:
    documents, row, style = explanation.documents, explanation.row, _style(explanation)
    predicted, true = documents.predicted[row], documents.true[row]
    verdict = f"Predicted {escape(model.class_var.name)}: <b>{predicted:{style}}</b>"
    if not np.isnan(true):
        verdict += f". The true value is <b>{true:{style}}</b>"
    if not explanation.has_known_words:
        basis = "mean of the training documents" if model.falls_back else "baseline"
        verdict += f". The model knows none of the words, so it predicts the {basis}"
    return verdict


def _number_sum(explanation: Explanation) -> str:
    if not explanation.has_known_words:
        return ""
    evidence, style = explanation.evidence, _style(explanation)
    total = (
        f"The baseline (intercept) {evidence.intercept:{style}} and contributions "
        f"{evidence.contributions.sum():+{style}} make {evidence.score:{style}}."
    )
    if evidence.held:
        end, limit = "highest" if evidence.held < 0 else "lowest", evidence.score + evidence.held
        total += f" The prediction is held to {limit:{style}}, the {end} value in training."
    return total


def _class_verdict(explanation: Explanation, model: LinearModel) -> str:
    documents, row, classes = explanation.documents, explanation.row, model.class_var.values
    assert documents.probabilities is not None
    predicted, true = documents.predicted[row], documents.true[row]
    verdict = f"Predicted <b>{escape(classes[predicted])}</b>"
    verdict += f" ({sureness(documents.probabilities[row, predicted])})"
    if true >= 0:
        verdict += ", rightly" if true == predicted else f", but is <b>{escape(classes[true])}</b>"
    if not explanation.has_known_words:
        basis = "share of the training documents" if model.falls_back else "intercept"
        verdict += f". The model knows none of the words, so this is only the class's {basis}"
    return verdict


def _marks(explanation: Explanation) -> list[Mark]:
    strongest = max((abs(share) for share in explanation.shares.values() if share), default=1)
    marks = []
    for span, share in explanation.shares.items():
        if share is None:
            marks.append((*span, UNKNOWN))
            continue
        styles = [_GUESSED] if span in explanation.guessed else []
        if (strength := abs(share) / strongest) > _FAINTEST:
            styles.append(shade(BLUE if share > 0 else ORANGE, strength**0.7))
        if styles:
            marks.append((*span, "; ".join(styles)))
    return marks
