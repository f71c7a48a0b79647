import ast
import pickle
import re
import shutil
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock, patch

import numpy as np
import pytest
from AnyQt.QtCore import QPointF, QRectF, Qt
from AnyQt.QtTest import QTest
from numpy.testing import assert_allclose
from Orange.data import Domain, StringVariable
from Orange.widgets.utils.annotated_data import create_groups_table
from orangecontrib.text.preprocess import LowercaseTransformer, PorterStemmer, RegexpTokenizer
from orangecontrib.text.vectorization import BowVectorizer
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import similarity, umap_map
from orangecontrib.bagofwords.runners import pair_search, similar_documents
from orangecontrib.bagofwords.runners.document_projection import runner as projection_runner
from orangecontrib.bagofwords.widgets.owdocumentprojection import OWDocumentProjection
from orangecontrib.bagofwords.widgets.owimportpapers import OWImportPapers
from orangecontrib.bagofwords.widgets.owsimilardocuments import OWSimilarDocuments
from orangecontrib.bagofwords.widgets.owtermexplorer import OWTermExplorer
from scripts.canvas import EXAMPLES
from tests.corpora import PETS, bag, make_corpus, make_table, names, preprocess, word_table
from tests.support import dense
from tests.widgets import base
from tests.widgets.base import cells_of

STEMMING = LowercaseTransformer(), RegexpTokenizer(), PorterStemmer()
ODD_CORPORA = [[], [""], ["one"], ["a b", "a b"], ["a b", "b c"], ["a b", "", "b c", "a b"]]


def survive_odd_corpora(test):
    """Each gives a result or a message in the user's words, never another error."""
    for texts in ODD_CORPORA:
        for corpus in (make_corpus(texts), make_table(texts), bag(make_corpus(texts), df="idf")):
            with test.assertNoLogs(level="ERROR"):
                test.send("Corpus", corpus)
            assert (test.widget.shown is None) == test.widget.Error.failed.is_shown()
            test.report()
    test.send("Corpus", None)
    assert not test.widget.Error.active and test.widget.shown is None


def with_notes():
    """The wordiest column pairs the first two documents; the notes pair the first and the last."""
    notes = ["red ripe apple", "green pear", "blue plum", "red ripe apple"]
    return make_table().add_column(StringVariable("Notes"), notes, to_metas=True)


def with_addresses():
    return make_table(["owl http://t.co/a1", "owl barn www.t.co/b2", "barn ann@t.co", "mouse owl"])


def saved(widget):
    return ast.literal_eval(repr(widget.settingsHandler.pack_data(widget)))


def marked_words(view):
    return re.findall(r"<span [^>]+>(.+?)</span>", view.html)


def click_cell(plot, row, column):
    plot.resize(600, 500)
    plot.show()
    QTest.qWait(50)
    position = plot.mapFromScene(plot.view.mapViewToScene(QPointF(column + 0.5, row + 0.5)))
    QTest.mouseClick(plot.viewport(), Qt.LeftButton, pos=position)


class TestOWImportPapers(base.BackgroundWidgetTest):
    widget_class = OWImportPapers

    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(TemporaryDirectory())) / "papers"
        shutil.copytree(EXAMPLES / "papers", self.folder)

    def test_the_corpus_has_titles_files_pages_and_folders(self):
        (self.folder / "&lt;loose.txt").write_text("A note.")
        (self.folder / "T cells" / "bad.pdf").write_text("no PDF")
        self.widget.set_folder(str(self.folder))
        corpus = self.output()
        assert [str(v) for v in corpus[1].list[:4]] == [
            *(
                "Inflammasome",
                "Assembly of the NLRP3 inflammasome",
                "Inflammasome/paper-05.pdf",
                "3.0",
            )
        ]
        assert corpus.domain.class_var.values == ("Inflammasome", "Microbiome", "T cells")
        assert (corpus.titles[0], corpus.documents[0], np.isnan(corpus.Y[0])) == (
            "&lt;loose",
            "A note.",
            1,
        )
        assert "T cells/bad.pdf was skipped: it is damaged" in str(self.widget.Warning.result)
        assert "margin stamp" in self.output("Removed Text").get_column("Reason")
        assert "13 papers, 36 pages" in self.report() and "&amp;lt;loose" in self.report()
        self.widget.controls.drop_margins.click()
        assert "Downloaded for personal use" in self.output().documents[1]

    def test_files_that_are_doubtful_or_not_read_are_counted_and_listed(self):
        for name in ("&lt;a.doc", "b.doc", ".hidden", *(f"{n}.pdf" for n in range(12))):
            (self.folder / name).write_text("no paper")
        (self.folder / "odd.txt").write_text("Ðóêîâîäñòâî", encoding="utf-8")
        self.widget.set_folder(str(self.folder))
        assert len(self.output()) == 13
        assert "Doubt" not in self.output().domain
        assert "Doubtful: 1 paper\nNot read: 15 files" in self.widget.summary.text()
        assert self.widget.unread.model().rowCount() == 15
        warning = self.widget.Warning.result.formatted
        assert "name 3 more" in warning and "2 files of other types (.doc)" in warning
        assert "&amp;lt;a.doc" in self.report() and self.report().count("garbled") == 1
        assert self.report().index("odd.txt") < self.report().index("paper-01.pdf")

    @pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
    def test_names_that_are_not_unicode_survive_to_an_export(self):
        folder = self.folder / "top\udce9"
        (folder / "\udce9t\udce9").mkdir(parents=True)
        (folder / "\udce9t\udce9" / "caf\udce9.txt").write_text("A note.")
        self.widget.set_folder(str(folder))
        for name in ("saved.csv", "saved.xlsx"):
            self.output().save(str(self.folder / name))
        saved = (self.folder / "saved.csv").read_text()
        assert "%E9t%E9/caf%E9.txt" in saved and "top%E9" in self.report()

    def test_a_folder_that_is_missing_or_has_no_papers(self):
        (self.folder / "none").mkdir()
        for name, message in (("absent", "does not exist"), ("none", "no documents (.pdf, .docx")):
            self.widget.set_folder(str(self.folder / name))
            assert self.output() is None
            assert message in str(self.widget.Error.failed)


class TestOWTermExplorer(base.BackgroundWidgetTest):
    widget_class = OWTermExplorer

    def test_top_terms_by_count_and_by_weight(self):
        self.send("Corpus", bag(make_corpus(), df="idf"))
        assert self.widget.by_count.labels[:3] == ["the", "cat", "and"]
        assert self.widget.by_count.values[:3].tolist() == [6, 3, 2]
        assert self.widget.by_weight.labels[0] == "cat"
        assert self.widget.by_weight.values[0] == pytest.approx(3 * np.log(2) / 4)
        terms = self.output("Terms")
        cat = terms[terms.metas[:, 0].tolist().index("cat")]
        assert [cat[name] for name in ("Documents", "In group", "In the rest")] == [2, 3, 0]

    def test_stop_words_and_numbers_are_hidden_from_the_top_but_can_be_searched(self):
        texts = ["der Hund und die Katze und der Hund 12 12 12", "die Maus und der Hund"]
        self.send("Corpus", bag(make_corpus(texts), language="de"))
        assert self.widget.by_count.labels == ["hund", "katze", "maus"]
        assert self.widget.heatmap.values.shape == (2, 3)
        assert len(self.output("Terms")) == 7
        self.widget.search.setText("die")
        assert self.widget.table.model().rowCount() == 1
        self.widget.controls.hides_stop_words.click()
        self.finish()
        assert self.widget.by_count.labels[:4] == ["12", "der", "hund", "und"]

    def test_pieces_of_addresses_are_terms_only_if_a_bag_has_counted_them(self):
        self.send("Corpus", with_addresses())
        assert sorted(self.widget.shown.matrix.terms) == ["barn", "mouse", "owl"]
        self.send("Corpus", bag(with_addresses()))
        assert {"http", "t", "co"} < set(self.widget.shown.matrix.terms)

    def test_the_report_gives_the_share_of_documents_with_each_distinctive_term(self):
        texts = ["cat pet"] * 15 + ["pet"] * 5 + ["dog pet"] * 20
        self.send("Corpus", make_corpus(texts, [0] * 20 + [1] * 20))
        cells = re.findall(r">([^<]+)</td>", self.report().replace("\xa0", " "))
        assert cells == ["cat", "15 (75 %)", "0 (0 %)", "dog", "0 (0 %)", "20 (100 %)"]

    def test_it_uses_orange3_texts_columns_or_makes_a_bag_and_says_which(self):
        self.send("Corpus", BowVectorizer(wglobal="IDF").transform(make_corpus()))
        assert "the corpus's term columns for “Text” (Count, IDF)" in self.widget.summary.text()
        assert (self.widget.by_count.labels[:2], self.widget.by_count.values[0]) == (
            ["the", "."],
            6,
        )
        self.send("Corpus", make_table())
        assert "the rarer weigh more (TF-IDF)" in self.widget.summary.text()

    def test_a_selected_stem_is_shown_in_context_sent_and_saved(self):
        corpus = bag(preprocess(make_corpus([*PETS, "<i>" + "x " * 400 + "barking!"]), *STEMMING))
        self.send("Corpus", corpus)
        self.widget.search.setText("BARK")
        self.widget.table.selectRow(0)
        words = self.output("Selected Words")
        assert (words.metas.tolist(), words.domain["Words"].attributes) == (
            [["bark"]],
            {"type": "words"},
        )
        assert self.output("Matching Documents").ids.tolist() == corpus.ids[2:].tolist()
        examples = self.widget.shown.examples
        assert [e.text[e.start : e.end] for e in examples] == ["barks", "bark", "barking"]
        assert "In context: bark" in self.report() and self.report().count("<img") == 2
        stored = ast.literal_eval(repr(self.widget.settingsHandler.pack_data(self.widget)))
        restored = self.create_widget(OWTermExplorer, stored)
        self.send("Corpus", corpus, restored)
        assert len(self.output("Matching Documents", restored)) == 3

    def test_the_heatmap_shows_presence_and_a_click_selects_the_term(self):
        self.send("Corpus", bag(make_corpus(["b c", "a a b", "c"], [1, 0, 1]), df="idf"))
        shown = self.widget.shown
        assert shown.matrix.terms[shown.heatmap.terms].tolist() == ["a", "b", "c"]
        assert self.widget.heatmap.values.tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 1]]
        self.widget.tab = 2
        self.widget.show()
        click_cell(self.widget.heatmap, 0, 2)
        assert self.output("Selected Words").metas.tolist() == [["c"]]

    def test_distinctive_terms_follow_the_group_and_the_fdr(self):
        texts = ["cat " * 20 + "the " * 9, "dog " * 20 + "the " * 9 + "rare", "cat " * 99]
        self.send("Corpus", make_corpus(texts * 5, [0, 1, np.nan] * 5))
        assert self.widget.by_measure.labels == ["cat", "rare", "dog"]
        self.widget.groups.setCurrentText("Kind: canine")
        self.widget.controls.measure.setCurrentText("Log ratio")
        self.finish()
        assert self.widget.by_measure.labels == ["dog", "rare", "cat"]
        assert self.widget.by_measure.values[0] == pytest.approx(np.log2(20 / 30 / (0.5 / 145)))
        self.widget.controls.most_fdr.setValue(1)
        self.finish()
        assert self.widget.distinctive.model().rowCount() == 4
        assert "may be due to chance" in self.widget.verdict.text()

    def test_weights_without_their_text_are_counted_once_with_a_warning(self):
        data = bag(make_corpus(), norm="l2")
        self.send("Corpus", data.transform(Domain(data.domain.attributes)))
        assert self.widget.by_count.values[0] == 4
        assert "counts once in each document" in str(self.widget.Warning.result)

    def test_odd_corpora(self):
        survive_odd_corpora(self)


class TestOWSimilarDocuments(base.BackgroundWidgetTest):
    widget_class = OWSimilarDocuments

    def setUp(self):
        super().setUp()
        self.corpus = bag(preprocess(make_corpus([*PETS, "An owl", PETS[1]]), *STEMMING), df="idf")
        self.cosines = cosine_similarity(self.corpus.X)
        self.send("Corpus", self.corpus)

    def search(self, text):
        self.widget.controls.view.setCurrentIndex(2)
        self.widget.controls.typed.setText(text)
        self.widget.controls.typed.editingFinished.emit()
        return self.output("Pairs")

    def test_the_closest_pair_is_selected_first_and_a_threshold_leaves_duplicates(self):
        assert self.output("Selected Documents").ids.tolist() == self.corpus.ids[[1, 5]].tolist()
        upper = self.cosines[np.triu_indices(6, 1)]
        assert_allclose(self.output("Pairs").X[:, 0], np.sort(upper[upper > 0])[::-1])
        assert_allclose(self.output("Distances"), 1 - self.cosines, atol=1e-12)
        assert self.widget.list.selected_rows().tolist() == [0]
        self.widget.controls.least_cosine.setValue(1)
        assert self.output("Pairs").metas.tolist() == [[PETS[1], PETS[1], 2, 6]]
        assert "<img" in self.report() and "mous" in self.report()

    def test_a_click_on_a_cell_shows_terms_whose_products_sum_to_the_cosine(self):
        row, column = np.argsort(self.widget.shown.clustering.order)[[3, 2]]
        self.widget.show()
        click_cell(self.widget.map, row, column)
        shared = self.output("Shared Terms")
        assert shared.metas[:, 0].tolist() == ["dog", "bark", "the"]
        assert shared.get_column("Product").sum() == pytest.approx(self.cosines[3, 2])
        assert len(self.widget.list.selected_rows()) == 1

    def test_addresses_are_read_since_they_tell_documents_apart(self):
        self.send("Corpus", make_table(["see http://a.org/owl", "see http://b.net/barn"]))
        assert {"owl", "barn"} < set(self.widget.shown.matrix.terms)

    def test_neighbours_can_be_looked_up_by_title(self):
        self.widget.controls.view.setCurrentIndex(1)
        self.widget.controls.k.setValue(1)
        self.finish()
        self.widget.title_filter.setText("postman")
        assert cells_of(self.widget.list.model())[1:] == [
            [PETS[2], PETS[3], f"{self.cosines[2, 3]:.3f}", "3", "4"]
        ]

    def test_a_typed_query_is_prepared_as_the_documents_were(self):
        query = make_table(["Barking DOGS"]).transform(self.corpus.domain).X
        hits = self.search("Barking DOGS")
        assert hits.metas[:, 1].tolist() == [PETS[3], PETS[2]]
        assert_allclose(hits.X[:, 0], cosine_similarity(query, self.corpus.X)[0, [3, 2]])
        assert self.output("Selected Documents").documents == PETS[3:]
        assert len(self.search("zebra")) == 0
        assert "no term that has a weight" in str(self.widget.Warning.result)

    def test_bm25_for_the_queries_input(self):
        self.send("Corpus", make_corpus(["a a b", "b", "c c"]))
        self.widget.controls.scoring.setCurrentText("BM25")
        self.send("Queries", word_table("a", "c"))
        # f = 2, L = 3, mean L = 2, N = 3, d = 1
        expected = 2 * 2.5 / (2 + 1.5 * (0.25 + 0.75 * 1.5)) * np.log(4 / 1.5)
        pairs = self.output("Pairs")
        assert pairs.metas.tolist() == [["a", "a a b", 1], ["c", "c c", 3]]
        assert pairs.X[0, 0] == self.output("Shared Terms").X[0, -1] == pytest.approx(expected)

    def test_both_texts_are_shown_and_reported_with_their_shared_terms_marked(self):
        texts = ["<b>Dogs</b> barked at noon", "A dog barks & runs", "An owl"]
        self.send("Corpus", bag(preprocess(make_corpus(texts), *STEMMING)))
        assert [view.toPlainText() for view in self.widget.texts] == texts[:2]
        assert [*map(marked_words, self.widget.texts)] == [["Dogs", "barked"], ["dog", "barks"]]
        assert all(view.html in self.report() for view in self.widget.texts)
        assert "<b>Dogs" not in self.report()
        self.search("owls hoot")
        assert [*map(marked_words, self.widget.texts)] == [["owls"], ["owl"]]
        self.send("Corpus", None)
        assert [view.toPlainText() for view in self.widget.texts] == ["", ""]

    def test_the_number_of_results_is_set_beside_the_search(self):
        assert len(self.search("cat")) == 3
        assert self.widget.controls.n_results.parent() is self.widget.controls.typed.parent()
        self.widget.controls.n_results.setValue(2)
        assert len(self.output("Pairs")) == 2

    def test_it_fits_a_small_screen(self):
        self.widget.show()
        least = self.widget.minimumSizeHint()
        assert least.width() < 800 and least.height() < 600

    def test_a_saved_pair_stays_on_its_documents(self):
        self.widget.choose(self.widget.shown.selection([2], [3]))
        self.widget = self.create_widget(OWSimilarDocuments, saved(self.widget))
        self.send("Corpus", make_corpus(["An owl", "An owl", *PETS[::-1]]))
        assert self.output("Selected Documents").documents == [PETS[3], PETS[2]]
        assert len(self.widget.list.selected_rows()) == 1
        self.send("Corpus", make_corpus(["An owl", "An owl", PETS[2]]))
        assert self.output("Selected Documents").documents == ["An owl", "An owl"]

    def test_an_older_workflow_keeps_its_pair_and_its_number_of_results(self):
        stored = {"__version__": 1, "chosen": [(0, 2)], "k": 3}
        self.widget = self.create_widget(OWSimilarDocuments, stored)
        for texts in (PETS, PETS[::-1]):
            self.send("Corpus", make_corpus(texts))
            assert set(self.output("Selected Documents").documents) == {PETS[0], PETS[2]}
        assert self.widget.n_results == 3

    def test_another_column_can_be_chosen_as_the_text(self):
        choice = self.widget.controls.text_columns
        assert not choice.isEnabled()
        self.send("Corpus", with_notes())
        assert choice.currentText() == "Text"
        choice.choose(["Notes"])
        assert self.output("Pairs").metas.tolist() == [["red ripe apple", "red ripe apple", 1, 4]]
        assert marked_words(self.widget.texts[1]) == ["red", "ripe", "apple"]
        assert "“Notes”" in self.report()

    @contextmanager
    def held_after_the_first_neighbours(self):
        """Of the first two documents. Yields a list with an item for each time the work began."""
        gate, begun = threading.Event(), []

        def held(unit, k):
            begun.append(k)
            for step in similarity.neighbours(unit, k):
                yield step
                while not gate.wait(0.001):
                    yield step

        with (
            patch.object(similarity, "TILE", 2),
            patch.object(pair_search, "EARLY_SECONDS", 0),
            patch.object(similar_documents, "neighbours", held),
        ):
            self.widget.controls.view.setCurrentIndex(1)
            self.process_events(lambda: "Still looking" in self.widget.extent.text())
            try:
                yield begun
            finally:
                gate.set()
                self.finish()

    def test_an_unfinished_list_says_so_and_can_be_read_but_is_not_sent(self):
        with self.held_after_the_first_neighbours() as begun:
            early = self.widget.shown.ranking.pairs
            assert set(early.first) == {0, 1}
            self.widget.list.selectRow(1)
            self.process_events(lambda: self.widget.shown.chosen == [(0, early.second[1])])
            assert "not finished" in str(self.widget.Warning.result)
            assert "not finished" in self.report()
            sent = self.widget.signalManager.outputs  # `get_output` would wait for the end
            for name in ("Pairs", "Selected Documents", "Shared Terms"):
                assert sent[self.widget, name] is None
        assert len(self.output("Pairs")) == np.count_nonzero(self.cosines) - len(self.corpus)
        assert self.widget.list.selected_rows().tolist() == [1] and len(begun) == 1
        assert not self.widget.Warning.active and "Still" not in self.report()

    def test_an_unfinished_list_that_comes_late_is_not_shown(self):
        with self.held_after_the_first_neighbours():
            early = self.widget.shown
            self.send("Corpus", None)
            self.widget.found_early.emit(early)
            assert self.widget.shown is None

    def test_work_that_has_failed_begins_again(self):
        with patch.object(similarity, "Products", side_effect=MemoryError):
            self.widget.controls.view.setCurrentIndex(1)
            assert self.output("Pairs") is None
        self.widget.ask()
        assert len(self.output("Pairs")) == np.count_nonzero(self.cosines) - len(self.corpus)

    def test_a_list_says_whether_it_has_all_the_near_duplicates(self):
        self.enterContext(patch.multiple(similar_documents, MOST_PAIRS=2, MOST_CLOSE_PAIRS=7))
        self.send("Corpus", make_corpus(["a cat"] * 4 + ["a dog"]))
        assert self.widget.extent.text().startswith("The 2 closest pairs. They are all copies")
        self.widget.controls.least_cosine.setValue(0.9)
        assert len(self.output("Pairs")) == 6 and not self.widget.Warning.active
        assert "All pairs with a cosine of at least 0.9: 6." in self.report()
        self.send("Corpus", make_corpus(["a cat"] * 5))
        assert "the list stops at 7" in str(self.widget.Warning.result)

    def test_past_the_limit_only_the_map_and_distances_are_left_out(self):
        with patch.object(similar_documents, "MOST_MAPPED", 5):
            self.send("Corpus", self.corpus.copy())
            assert (self.output("Distances"), len(self.output("Selected Documents"))) == (None, 2)
            assert self.widget.Information.no_map.is_shown()
            assert len(self.search("owl")) == 1

    def test_odd_corpora(self):
        survive_odd_corpora(self)


class TestOWDocumentProjection(base.BackgroundWidgetTest):
    widget_class = OWDocumentProjection

    def setUp(self):
        super().setUp()
        self.corpus = bag(make_corpus(), df="smooth_idf", norm="l2")
        self.send("Corpus", self.corpus)
        self.pca = PCA(3).fit(dense(self.corpus.X))

    def test_a_category_colours_a_spreadsheet_and_its_legend_stands_beside_the_points(self):
        pets = make_corpus()
        self.send("Corpus", pets.transform(Domain(pets.domain.class_vars, None, pets.domain.metas)))
        graph = self.widget.graph
        graph.plot_widget.grab()  # which lays it out
        assert graph.color_legend.isVisible()
        assert graph.color_legend.sceneBoundingRect().left() > graph.view_box.geometry().right()

    def test_the_map_its_axes_and_the_loadings_are_scikit_learns(self):
        self.widget.controls.y_component.setValue(3)
        places = self.pca.transform(dense(self.corpus.X))
        assert_allclose(
            np.transpose(self.widget.graph.get_coordinates()), places[:, [0, 2]], atol=1e-9
        )
        label = self.widget.graph.plot_widget.getAxis("left").labelText
        share = self.pca.explained_variance_ratio_[2]
        assert label == f"PC3 ({100 * share:.1f}\xa0% of the variance)"
        loadings = self.output("Loadings")
        assert loadings.metas[:, 0].tolist() == names(self.corpus)
        assert_allclose(loadings.X, self.pca.components_.T, atol=1e-9)
        assert (
            self.widget.charts[0].labels[0] == names(self.corpus)[self.pca.components_[0].argmax()]
        )
        assert self.report().count("<img") == 2

    def test_pieces_of_addresses_do_not_make_the_axes(self):
        self.send("Corpus", with_addresses())
        assert sorted(self.output("Loadings").get_column("Term")) == ["barn", "mouse", "owl"]

    def test_the_output_columns_place_new_documents(self):
        domain, new = pickle.loads(pickle.dumps(self.output().domain)), make_table(["A cat barks"])
        expected = self.pca.transform(dense(new.transform(self.corpus.domain).X))
        placed = new.transform(Domain([domain[f"PC{n}"] for n in (1, 2, 3)]))
        assert_allclose(placed.X, expected, atol=1e-9)
        assert domain == self.output().domain

    def test_a_selection_keeps_the_terms(self):
        self.widget.graph.select_by_rectangle(QRectF(0, -9, 9, 18))
        selected = self.output("Selected Documents")
        assert (len(selected), names(selected)) == (2, names(self.corpus))
        assert (selected.get_column("PC1") > 0).all()

    def test_groups_are_labelled_as_in_oranges_plots(self):
        for corpus in (
            self.corpus,
            bag(make_corpus().transform(Domain([], metas=self.corpus.domain.metas))),
        ):
            self.send("Corpus", corpus)
            for groups in ([0, 0, 0, 0], [0, 1, 1, 0], [2, 0, 1, 2]):
                self.widget.graph.selection = groups = np.array(groups, np.uint8)
                self.widget.selection_changed()
                oranges = {
                    "Corpus": self.widget._get_annotated_data(corpus, groups * 1.0, groups)
                    if groups.max() < 2
                    else create_groups_table(corpus, groups),
                    "Selected Documents": create_groups_table(corpus, groups, False, "Group")
                    if groups.any()
                    else None,
                }
                for channel, expected in oranges.items():
                    found = self.output(channel)
                    if expected is None:
                        assert found is None
                        continue
                    name = "Selected" if channel == "Corpus" else "Group"
                    assert found.domain[name].values == expected.domain[name].values
                    assert found.domain.class_var.name == expected.domain.class_var.name
                    assert found.get_column(name).tolist() == expected.get_column(name).tolist()
                    assert found.ids.tolist() == expected.ids.tolist()

    def test_terms_keep_their_names_beside_the_new_columns(self):
        self.send("Corpus", bag(make_corpus(["PC1 a", "Selected", "a b", "b"]), lowercase=False))
        added = [variable.name for variable in self.output().domain.metas[1:]]
        assert added == ["PC1 (1)", "PC2 (1)", "PC3 (1)", "Selected (1)"]

    def test_an_area_selects_the_documents_that_are_not_drawn_too(self):
        self.widget.graph.sample_size = 2
        self.send("Corpus", self.corpus)
        assert len(self.widget.graph.scatterplot_item.data) == 2
        assert "2 are drawn" in self.widget.summary.text()
        self.widget.graph.select_by_rectangle(QRectF(-9, -9, 18, 18))
        assert len(self.output("Selected Documents")) == 4

    def test_the_same_documents_stay_selected_when_umap_leaves_an_empty_one_out(self):
        corpus = make_corpus(["", *PETS])
        self.send("Corpus", corpus)
        self.widget.graph.select_by_indices(np.array([0, 2]))
        places = np.vstack([[np.nan, np.nan], np.arange(8.0).reshape(4, 2)])
        with patch.object(projection_runner, "umap_places", lambda *_: places):
            for method, rows in (("UMAP", [2]), ("PCA", [0, 2])):
                self.widget.controls.method.setCurrentText(method)
                assert self.output("Selected Documents").ids.tolist() == corpus.ids[rows].tolist()

    def test_a_missing_umap_is_offered_and_used_once_it_is_installed(self):
        found, button = Mock(return_value=None), self.widget.install_button
        install = Mock(side_effect=BagError("There is no connection."))
        self.enterContext(patch.multiple(umap_map, find_spec=found, install=install))
        assert button.isHidden()
        self.widget.controls.method.setCurrentText("UMAP")
        assert self.output() is None
        assert "Install UMAP" in str(self.widget.Error.failed) and not button.isHidden()
        button.click()
        self.finish()
        assert str(self.widget.Error.failed) == "There is no connection."
        install.side_effect = lambda *_: found.configure_mock(return_value="a module")
        with patch.object(
            projection_runner, "umap_places", lambda *_: np.arange(8.0).reshape(4, 2)
        ):
            button.click()
            self.process_events(lambda: self.widget.shown)
        assert self.output().get_column("UMAP-y").tolist() == [1, 3, 5, 7]
        assert button.isHidden()

    def test_long_labels_are_shortened(self):
        self.send("Corpus", make_corpus(["owl " * 20, "a cat", "a dog"]))
        self.widget.attr_label = self.widget.data.domain.metas[0]
        assert self.widget.graph.get_labels().tolist() == ["owl " * 6 + "owl…", "a cat", "a dog"]

    def test_saved_groups_stay_on_their_documents(self):
        self.widget.graph.selection = np.array([0, 2, 1, 0], np.uint8)
        self.widget.selection_changed()
        stored = self.widget.settingsHandler.pack_data(self.widget)
        assert "selection" not in stored
        assert ast.literal_eval(repr(stored["selected"])).keys() == {1, 2}
        self.widget = self.create_widget(OWDocumentProjection, stored_settings=stored)
        for texts in (["An owl", *PETS[::-1]], PETS[1:]):
            self.send("Corpus", make_corpus(texts))
            groups = {str(row["Text"]): row["Group"] for row in self.output("Selected Documents")}
            assert groups == {PETS[1]: "G2", PETS[2]: "G1"}

    def test_an_older_workflows_rows_become_documents(self):
        stored = {"__version__": 1, "selection": [(1, 1)]}
        self.widget = self.create_widget(OWDocumentProjection, stored_settings=stored)
        for texts in (PETS, PETS[::-1]):
            self.send("Corpus", make_corpus(texts))
            assert self.output("Selected Documents").documents == [PETS[1]]

    def test_another_column_can_be_chosen_as_the_text_and_the_selection_stays(self):
        self.send("Corpus", with_notes())
        self.widget.graph.select_by_indices(np.array([1]))
        self.widget.controls.text_columns.choose(["Notes"])
        terms = ["apple", "blue", "green", "pear", "plum", "red", "ripe"]
        assert self.output("Loadings").metas[:, 0].tolist() == terms
        assert self.output("Selected Documents").get_column("Notes").tolist() == ["green pear"]
        assert "“Notes”" in self.widget.summary.text()

    def test_a_sweep_shows_a_map_for_each_value_and_reuses_the_chosen_one(self):
        self.send("Corpus", make_corpus([*PETS * 2, ""]))
        asked = []

        def fake_umap(matrix, *parameters):
            asked.append(parameters)
            return np.vstack([np.arange(16.0).reshape(8, 2), [np.nan, np.nan]])

        with patch.object(projection_runner, "umap_places", fake_umap):
            self.widget.controls.method.setCurrentText("UMAP")
            self.widget.controls.sweep.setCurrentText("Neighbours")
            assert self.output("Loadings") is None
        assert asked == [(5, 0.1), (2, 0.1), (7, 0.1)]
        titles = [plot.titleLabel.text for plot in self.widget.sweep_figure.ci.items]
        assert titles == ["Neighbours = 2", "Neighbours = 5", "Neighbours = 7"]
        assert np.isnan(self.output().get_column("UMAP-x")).tolist() == [False] * 8 + [True]
        assert (self.widget.graph_name, self.report().count("<img")) == ("sweep_figure.ci", 2)

    def test_odd_corpora(self):
        for method in ("PCA", "LSA"):
            self.widget.controls.method.setCurrentText(method)
            survive_odd_corpora(self)
