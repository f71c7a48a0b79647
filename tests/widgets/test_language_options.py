"""The Language, stop words, word forms and phrases, through the widgets."""

import numpy as np
from AnyQt.QtCore import Qt

from orangecontrib.bagofwords.bridge.learner import TextLearner
from orangecontrib.bagofwords.bridge.term_matrix import TermMatrix
from orangecontrib.bagofwords.core.progress import no_progress
from orangecontrib.bagofwords.runners.term_explorer.contexts import examples_of
from orangecontrib.bagofwords.runners.word_evidence.runner import WordEvidenceRunner
from orangecontrib.bagofwords.widgets.owbagofwords import OWBagOfWords
from orangecontrib.bagofwords.widgets.owtermexplorer import OWTermExplorer
from tests.corpora import bag, build, make_corpus, make_table, names, rows
from tests.support import among_noise
from tests.widgets import base

FRENCH = [
    "L'usine est fermée et nous ne sommes pas dans la rue.",
    "C'est une usine pour les voitures.",
]


class TestLanguages(base.BackgroundWidgetTest):
    widget_class = OWBagOfWords

    def rows_of(self, view):
        model = view.model
        return {model.index(r, 0).data(): r for r in range(model.rowCount())}

    def cell(self, view, term, column=0):
        return view.model.index(self.rows_of(view)[term], column)

    def tick(self, view, term, state):
        view.model.setData(self.cell(view, term), state, Qt.CheckStateRole)
        self.finish()

    def test_the_language_is_found_shown_and_kept_by_the_bag(self):
        self.send("Corpus", make_table(FRENCH))
        assert self.widget.controls.language.currentText() == "Automatic: French"
        assert "in French" in self.widget.origin.text() and "in French" in self.report()
        assert rows(make_table(["d'usine"]).transform(self.output().domain)) == [{"usine": 1}]
        self.send("Corpus", make_table(["l'usine"]))
        assert self.widget.controls.language.currentText() == "Automatic: Any (general rules)"
        self.widget.controls.stop_language.click()
        assert names(self.output()) == ["l'usine"]
        assert "until you choose the Language" in str(self.widget.Warning.result)
        corpus = make_corpus(["l'usine"])
        corpus.attributes["language"] = "fr"
        self.send("Corpus", corpus)
        assert names(self.output()) == ["usine"]

    def test_a_workflow_without_a_language_keeps_the_general_rules_and_its_list(self):
        stored = {"__version__": 1, "stop_language": "fr"}
        self.widget = self.create_widget(OWBagOfWords, stored_settings=stored)
        self.send("Corpus", make_table([*FRENCH, "a &amp; b"]))
        assert {"l'usine", "usine", "amp", "pas"} <= set(names(self.output())) - {"les"}
        assert "les" not in names(self.output())
        assert self.widget.controls.stop_language.text() == "Stop words (French)"
        OWBagOfWords.migrate_settings(defaults := {"tf": "log"}, 1)
        assert defaults == {"tf": "log"}

    def test_the_other_widgets_own_bags_follow_the_language(self):
        self.widget = self.create_widget(OWTermExplorer)
        self.send("Corpus", make_table(FRENCH))
        terms = self.output("Terms")
        assert terms.get_column("Total count")[terms.metas[:, 0] == "usine"] == [2]

    def test_a_stop_word_can_be_kept_and_a_widespread_word_dropped(self):
        self.widget.controls.stop_language.click()
        self.send("Corpus", make_table(FRENCH))
        view = self.widget.stop_view
        assert self.cell(view, "usine", 2).data() == "Widespread"
        assert self.cell(view, "nous").data(Qt.CheckStateRole) == Qt.Unchecked
        self.tick(view, "nous", Qt.Checked)
        self.tick(view, "usine", Qt.Unchecked)
        assert {"nous", "usine"} & set(names(self.output())) == {"nous"}
        assert (self.widget.keep_words, self.widget.controls.stop_words.text()) == (
            ["nous"],
            "usine",
        )
        self.tick(view, "nous", Qt.Unchecked)
        self.tick(view, "usine", Qt.Checked)
        assert {"nous", "usine"} & set(names(self.output())) == {"usine"}
        assert (self.widget.keep_words, self.widget.stop_words) == ([], "")

    def test_forms_are_listed_and_synonyms_are_merged_and_parted(self):
        stored = {"language": "en", "word_forms": "stems", "__version__": 2}
        self.widget = widget = self.create_widget(OWBagOfWords, stored_settings=stored)
        self.send("Corpus", make_table(["quality qualities quality price prices cost"]))
        assert self.cell(widget.view, "quality", 5).data() == "quality, qualities"
        widget.view.table.select_rows([0, 1])  # cost and price
        widget.controls.synonyms.merge_button.click()
        assert rows(self.output()) == [{"price": 3, "quality": 3}]
        assert "price = cost" in self.report()
        widget.view.table.select_rows([0])
        widget.controls.synonyms.part_button.click()
        assert rows(self.output()) == [{"cost": 1, "price": 2, "quality": 3}]

    def test_phrases_are_listed_and_can_be_rejected(self):
        self.send("Corpus", make_table(among_noise("New York", "fast delivery")))
        self.widget.controls.phrases.click()
        self.finish()
        view = self.widget.phrase_view
        assert [self.cell(view, "new york", column).data() for column in (1, 2)] == ["6", "1.0000"]
        self.tick(view, "new york", Qt.Unchecked)
        assert {"new", "new york", "fast delivery"} & set(names(self.output())) == {
            "new",
            "fast delivery",
        }
        assert "new york" in self.rows_of(view)


def test_phrases_are_found_again_in_each_fold():
    texts = among_noise("new york", "fast delivery")
    result = build(make_corpus(texts, [0, 1] * 6), phrases=True)
    fold = result.corpus[:8]  # with two of the second phrase
    for found in (TextLearner()(fold).features.names, names(result.preprocessor()(fold))):
        assert {"new york", "fast delivery", "fast"} & set(found) == {"new york", "fast"}


def test_evidence_contexts_and_search_lead_back_to_the_text():
    texts = among_noise("<b>New</b> York, l&#39;usine", "deliveries #rain")
    options = {"language": "fr", "word_forms": "stems", "phrases": True, "hashtags": True}
    corpus = bag(
        make_corpus([*texts, "usines"], [0] * 6 + [1] * 6 + [0]),
        rejected_phrases=["deliveries #rain"],
        **options,
    )
    matrix = TermMatrix.of(corpus, no_progress)

    def contexts(term):
        examples = examples_of(matrix, matrix.counts, np.flatnonzero(matrix.terms == term))
        return {example.text[example.start : example.end] for example in examples}

    assert contexts("new york") == {"New</b> York"}
    assert contexts("usine") == {"usine", "usines"}
    assert contexts("#rain") == {"#rain"}
    assert matrix.terms[matrix.weights_of(["NEW YORK usines"]).indices].tolist() in (
        ["new york", "usine"],
        ["usine", "new york"],
    )
    runner = WordEvidenceRunner(TextLearner()(corpus), corpus)
    shown = runner.explain(runner.documents, 0, (0, 1))
    shares = {shown.text[start:end]: share for (start, end), share in shown.shares.items()}
    assert shares["New</b> York"] > 0 and shares["usine"] > 0
