"""Whatever a user has done to a widget, it ends with the outputs that a fresh one gives."""

import copy
import random
import sys

import numpy as np
from AnyQt.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QRadioButton,
    QTabWidget,
)
from Orange.data import Table
from Orange.evaluation import CrossValidation
from Orange.misc import DistMatrix
from Orange.widgets.tests.base import WidgetTest
from orangecanvas.scheme.readwrite import literal_dumps

from orangecontrib.bagofwords.bridge.coefficients import Coefficients
from orangecontrib.bagofwords.bridge.learner import TextLearner, TextModel
from orangecontrib.bagofwords.bridge.refit import RefitBag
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
from scripts.canvas import EXAMPLES
from tests.corpora import PETS, bag, make_corpus, make_table, word_table
from tests.support import dense

N_WALKS, N_STEPS = 6, 15


def signals():
    usual = [make_corpus(PETS * 2), make_table(), bag(make_corpus(), df="idf", norm="l2")]
    unlabelled = make_corpus(["a b", "", "猫 b", "?"], [0, np.nan, 1, np.nan])
    odd = [
        make_corpus([]),
        make_corpus([""]),
        make_corpus(["one"]),
        unlabelled,
        Table("iris")[::30],
    ]
    tables = [*usual * 3, *odd, None]
    return {
        "Corpus": tables,
        "Data": tables,
        "Data Subset": [None, usual[0][:2]],
        "Queries": [None, None, *tables],
        "Reference": [None] * 4 + usual[1:],
        "Vocabulary": [None] * 4 + [word_table("cat", "the dog"), word_table()],
        "Codebook": [None, None, word_table("cat"), word_table(), make_table()],
        "Evaluation Results": [
            None,
            CrossValidation(k=2, store_data=True)(usual[0], [TextLearner()]),
        ],
        "Model": [None, *[TextLearner()(usual[0])] * 3],
    }


def edit(widget, rng):
    kinds = QCheckBox, QRadioButton, QComboBox, QDoubleSpinBox, QTabWidget
    controls = [control for kind in kinds for control in widget.findChildren(kind)]
    if isinstance(widget, OWLabelDocuments):
        controls += [*widget.page.buttons.buttons[: len(widget.desk.names)], widget.page.skip]
    control = rng.choice([control for control in controls if control.isEnabled()])
    if isinstance(control, QDoubleSpinBox):
        control.stepBy(rng.choice([-1, 1, 2]))
    elif isinstance(control, QTabWidget):
        control.setCurrentIndex(rng.choice([*filter(control.isTabEnabled, range(control.count()))]))
    elif isinstance(control, QComboBox):
        # UMAP takes a minute to start, and an item without text is a separator.
        if choices := [
            i
            for i in range(control.count())
            if control.itemText(i) not in ("UMAP", "", "Several columns…")
        ]:
            control.setCurrentIndex(index := rng.choice(choices))
            control.activated.emit(index)
    elif control.text():  # the one without a label switches off automatic sending
        control.click()


def contents(value):
    if isinstance(value, TextModel):
        return value.name, list(value.describe()), contents(Coefficients.of(value).table())
    if isinstance(value, TextLearner):
        return vars(value)
    if isinstance(value, RefitBag):
        return value.bag.key, value.bag.fitted.recipe, value.layout, value.is_fixed
    if isinstance(value, DistMatrix):
        return np.asarray(value).round(6).tolist()
    if value is None:
        return None
    names = [variable.name for variable in value.domain]
    metas = [[round(x, 6) + 0 if isinstance(x, float) else x for x in row] for row in value.metas]
    return names, repr((dense(value.X).round(6) + 0).tolist()), repr(metas)


class TestRandomWalks(WidgetTest):
    def outputs(self, widget):
        self.process_events(lambda: widget.task is None, timeout=30_000)
        channels = [output.name for output in widget.get_signals("outputs")]
        return {name: contents(self.get_output(name, widget)) for name in channels}

    def walk(self, widget_class, **settings):
        choices, uncaught = signals(), []
        self.addCleanup(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda _kind, error, _traceback: uncaught.append(error)
        for seed in range(N_WALKS):
            with self.subTest(seed=seed), self.assertNoLogs(level="ERROR"):
                rng, widget = random.Random(seed), self.create_widget(widget_class, dict(settings))
                sent = dict.fromkeys(channel.name for channel in widget.get_signals("inputs"))
                for _ in range(N_STEPS):
                    if sent and rng.random() < 0.4:
                        channel = rng.choice(list(sent))
                        sent[channel] = rng.choice(choices[channel])
                        self.send_signal(channel, sent[channel], widget=widget)
                    else:
                        edit(widget, rng)
                    if rng.random() < 0.4:  # otherwise the next step comes during the run
                        self.outputs(widget)
                found = self.outputs(widget)
                widget.create_report_html()
                stored = copy.deepcopy(widget.settingsHandler.pack_data(widget))
                if widget_class is not OWDocumentProjection:  # which has Orange's contexts too
                    literal_dumps(stored)  # or saving would pickle them
                fresh = self.create_widget(widget_class, stored)
                if given := [(channel, v) for channel, v in sent.items() if v is not None]:
                    self.send_signals(given, widget=fresh)
                assert found == self.outputs(fresh)
                edit(widget, rng)
                widget.onDeleteWidget()
                self.widgets.remove(widget)
                QApplication.processEvents()
                if uncaught:
                    raise uncaught.pop()

    def test_bag_of_words(self):
        self.walk(OWBagOfWords)

    def test_text_classifier(self):
        self.walk(OWTextClassifier)

    def test_word_evidence(self):
        self.walk(OWWordEvidence)

    def test_import_papers(self):
        self.walk(OWImportPapers, folder=str(EXAMPLES / "papers" / "T cells"))

    def test_term_explorer(self):
        self.walk(OWTermExplorer)

    def test_similar_documents(self):
        self.walk(OWSimilarDocuments)

    def test_document_projection(self):
        self.walk(OWDocumentProjection)

    def test_vector_table(self):
        self.walk(OWVectorTable)

    def test_compare_texts(self):
        self.walk(OWCompareTexts)

    def test_themes(self):
        self.walk(OWThemes)

    def test_codebook(self):
        categories = [("Cats", "cat*\n-the cat sleeps"), ("Dogs", "dog")]
        self.walk(OWCodebook, codebooks={"My codebook": categories})

    def test_label_documents(self):
        self.walk(OWLabelDocuments, labels={"codes": ["a", "b"]})
