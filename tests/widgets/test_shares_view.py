import numpy as np
from AnyQt.QtWidgets import QApplication
from Orange.data import DiscreteVariable
from Orange.widgets.tests.base import GuiTest

from orangecontrib.bagofwords.runners.shares import shares_of
from orangecontrib.bagofwords.widgets.common.shares_view import SharesView
from tests.corpora import make_table
from tests.widgets.base import cells_of


class TestSharesView(GuiTest):
    def setUp(self):
        self.view = SharesView()
        self.table = make_table(["some words"] * 40).add_column(
            DiscreteVariable("Age", ["1-2", "<b>3"]), [0] * 20 + [1] * 20
        )
        self.members = (np.arange(40) < 18)[:, None]

    def test_the_chart_writes_each_share_with_its_mark(self):
        self.view.show_shares(shares_of(self.table, ["x"], self.members, "Age"))
        assert self.view.chart.numbers == ["45\xa0%", "90\xa0% ▲", "0\xa0% ▼"]
        self.view.show_shares(shares_of(self.table, [], self.members[:, :0], "Age"))
        assert (self.view.chart.numbers, self.view.copy_button.isEnabled()) == ([], False)

    def test_the_copy_has_numbers_as_numbers_and_names_as_text(self):
        self.view.show_shares(shares_of(self.table, ["=1+1"], self.members, "Age"))
        self.view.copy_button.click()
        content = QApplication.clipboard().mimeData()
        assert content.text().splitlines()[2].startswith("'=1+1\t1-2\t18\t20\t90")
        assert "pre'>1-2</th>" in content.html()
        assert "&lt;b&gt;3" in content.html()
        QApplication.clipboard().clear()

    def test_the_chosen_grouping_comes_back_with_its_column(self):
        self.view.by.show_value("Age")
        for table, shown in ((self.table, "Age"), (make_table(), "Nothing"), (self.table, "Age")):
            self.view.by.set_table(table)
            assert self.view.by.currentText() == shown

    def test_many_codes_in_many_groups_are_cells_with_their_percentages(self):
        table = make_table(["some words"] * 50).add_column(
            DiscreteVariable("Shop", "abcde"), np.arange(50) // 10
        )
        members = np.arange(50)[:, None] % 10 < np.arange(1, 10)
        self.view.show_shares(shares_of(table, list("ABCDEFGHI"), members, "Shop"))
        assert self.view.chart.numbers == [str(n) for n in range(10, 100, 10)] * 5
        assert "Each cell is a percentage" in self.view.legend.text()

    def test_half_a_tenth_is_rounded_up_as_in_excel(self):
        members = np.arange(2000)[:, None] < [85, 61]
        self.view.show_shares(shares_of(make_table(["a"] * 2000), ["x", "y"], members, ""))
        assert [row[3] for row in cells_of(self.view.table.model())[1:]] == ["4.3", "3.1"]
        assert self.view.shares.table.get_column("Share (%)").tolist() == [4.3, 3.1]

    def test_bars_become_cells_while_the_window_is_too_narrow_for_them(self):
        self.view.show_shares(shares_of(self.table, ["x"], self.members, "Age"))
        self.view.show()
        self.addCleanup(self.view.hide)
        self.view.resize(420, 400)
        assert self.view.chart.numbers == ["90 ▲", "0 ▼"]
        assert "Each cell is a percentage" in self.view.legend.text()
        self.view.resize(700, 400)
        assert self.view.chart.numbers == ["45\xa0%", "90\xa0% ▲", "0\xa0% ▼"]
