from unittest.mock import patch

from AnyQt.QtCore import Qt

from orangecontrib.bagofwords.runners import similar_documents
from orangecontrib.bagofwords.runners.similar_documents import COPIES, PAIRS
from orangecontrib.bagofwords.tables.texts import read_column
from orangecontrib.bagofwords.widgets.owsimilardocuments import OWSimilarDocuments
from tests.corpora import make_corpus
from tests.widgets import base
from tests.widgets.base import cells_of

TEXTS = ["<b> late parcel", "none", "", "None ", "parcel late <b>", "an owl", "", "NONE", "none!"]


class TestCopies(base.BackgroundWidgetTest):
    widget_class = OWSimilarDocuments

    def setUp(self):
        self.widget = self.create_widget(OWSimilarDocuments, {"view": COPIES, "__version__": 2})
        self.send("Corpus", make_corpus(TEXTS))

    def test_each_document_is_marked_and_has_its_groups_number(self):
        marked = self.output("Copies")
        kinds, groups = (read_column(marked, variable) for variable in marked.domain.metas[-2:])
        assert kinds == ["no", "no", "no", "exact", "near", "no", "no", "exact", "near"]
        assert groups == ["2", "1", "", "1", "2", "", "", "1", "1"]
        assert self.output("Pairs").get_column("Copies").tolist() == [3, 1]
        assert "4 of 9 documents (44\u00a0%), in 2 groups. Exact: 2. Near: 2." in self.report()
        assert "<b> late" not in self.report()

    def test_a_row_of_the_list_selects_its_whole_group(self):
        assert self.output("Selected Documents").documents == ["none", "None ", "NONE", "none!"]
        self.widget.list.selectRow(1)
        assert self.output("Selected Documents").documents == [TEXTS[0], TEXTS[4]]

    def test_pairs_name_their_rows(self):
        self.widget.controls.view.setCurrentIndex(PAIRS)
        assert self.output("Copies") is None
        pairs = self.output("Pairs")
        rows = zip(*map(pairs.get_column, ("Row", "Other row")), strict=True)
        assert sorted(rows) == [(1, 5), (2, 4), (2, 8), (2, 9), (4, 8), (4, 9), (8, 9)]

    def test_a_list_that_was_sorted_beforehand_goes_from_a_to_z(self):
        with patch.object(similar_documents, "_MOST_SORTED_LATER", 1):
            self.widget.controls.view.setCurrentIndex(PAIRS)
            pairs = self.output("Pairs")
        for column in (0, 1):
            self.widget.list.sortByColumn(column, Qt.AscendingOrder)
            shown = [row[column] for row in cells_of(self.widget.list.model())[1:]]
            assert shown == sorted(pairs.metas[:, column])
