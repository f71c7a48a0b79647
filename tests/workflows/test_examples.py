import openpyxl
import pandas as pd
import pytest

from scripts import demo
from scripts.canvas import EXAMPLES, Workflow
from tests.corpora import names

SPREADSHEET = EXAMPLES / "05-label-a-spreadsheet.ows"
COMMENTS = EXAMPLES / "made-up-hotel-comments.csv"
ANSWERS = pd.read_csv(
    EXAMPLES / "made-up-survey-answers.csv", parse_dates=["date"], na_filter=False
)
#: Rows without a label, and what their comments are about.
TOPICS = {
    "Comfortable bed and plenty of pillows.": "Room",
    "Hair in the bathroom and dirty sheets on the bed.": "Room",
    "The fish soup at lunch was delicious.": "Food",
    "No fruit or juice left at breakfast.": "Food",
    "The manager was rude when we complained.": "Staff",
    "Helpful staff who answered all our questions.": "Staff",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ows")), ids=lambda path: path.name)
def test_no_example_needs_to_be_trusted(path):
    assert 'format="pickle"' not in path.read_text(encoding="utf-8")


def comments():
    return pd.read_csv(COMMENTS, parse_dates=["date"])


def assert_saves_labelled_comments(flow, path):
    flow.run()
    given, saved = comments(), saved_by(flow, "Save Data", path)
    assert flow.messages() == {}
    assert "from 36 documents, and left out 36" in flow["Text Classifier"].summary.toPlainText()
    pd.testing.assert_frame_equal(saved.iloc[:, :5], given, check_dtype=False, check_like=True)
    others = set(saved) - set(given) - {"Selected"}
    assert all(name.startswith("Predicted label") for name in others)
    assert saved["Predicted label"].notna().all()
    assert saved.set_index("comment")["Predicted label"][list(TOPICS)].to_dict() == TOPICS
    day = openpyxl.load_workbook(path).active.cell(2, list(saved).index("date") + 1)
    assert (day.is_date, day.number_format) == (True, "yyyy-mm-dd")


def test_the_first_example_labels_its_spreadsheet(tmp_path):
    assert min(EXAMPLES.glob("*.ows")) == SPREADSHEET
    with Workflow(SPREADSHEET) as flow:
        assert_saves_labelled_comments(flow, tmp_path / "labelled.xlsx")


def test_the_first_example_takes_ones_own_excel_file_as_the_manual_says(tmp_path):
    comments().to_excel(tmp_path / "mine.xlsx", index=False)
    with Workflow(SPREADSHEET) as flow:
        flow.run()
        widget = flow["Your spreadsheet"]
        widget.add_path(str(tmp_path / "mine.xlsx"))
        widget.load_data()
        for link in flow.scheme.find_links(source_node=flow.node("Made-up comments")):
            flow.scheme.remove_link(link)
        for title in ("Text Classifier", "Predictions"):
            flow.link("Your spreadsheet", title)
        assert_saves_labelled_comments(flow, tmp_path / "labelled.xlsx")


def test_the_example_papers_have_distinctive_terms():
    with Workflow(EXAMPLES / "50-study-papers.ows") as flow:
        flow.run()
        assert "inflammasome" in flow["Term Explorer"].by_measure.labels


def test_the_counts_are_those_of_deerwester_and_others():
    with Workflow(EXAMPLES / "10-count-words.ows") as flow:
        flow.run()
        assert flow.messages() == {}
        table = flow["Counts"].input.table
    assert len(names(table)) == 12  # table 2 of "Indexing by latent semantic analysis", 1990
    assert table.get_column("system").tolist() == [0, 1, 1, 2, 0, 0, 0, 0, 0]
    assert table.get_column("trees").tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 0]


@pytest.mark.web_view
def test_the_demo_prints_the_scores_and_saves_the_report(tmp_path, capsys):
    demo.run_headless(tmp_path / "report.html")
    printed = dict(
        line.split(": ", 1) for line in capsys.readouterr().out.splitlines() if ": " in line
    )
    assert float(printed["CA"]) > 0.9
    assert int(printed["Misclassified, in Corpus Viewer"]) == round(
        140 * (1 - float(printed["CA"]))
    )
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "from Preprocess Text (Lowercase, Regexp)" in report
    assert "Confusion matrix for SVM" in report


def saved_by(flow, title, path):
    saver = flow[title]
    saver.get_save_filename = lambda: (str(path), saver.default_valid_filter())
    saver.save_file()
    return pd.read_excel(path)


def test_open_answers_become_shares_in_excel(tmp_path):
    with Workflow(EXAMPLES / "06-code-open-answers.ows") as flow:
        flow.run()
        assert flow.messages() == {}
        themes = saved_by(flow, "Save the themes' shares", tmp_path / "themes.xlsx")
        categories = saved_by(flow, "Save the categories' shares", tmp_path / "categories.xlsx")
    assert themes.groupby("Group")["Documents"].sum()["All documents"] == len(ANSWERS)
    assert list(categories)[:4] == ["Code", "Group", "Documents", "Out of"]
    quarters = ANSWERS["date"].dt.quarter
    returns = ANSWERS["answer"].str.contains(r"(?i)\b(?:return|refund)")
    found = categories[categories["Code"] == "Returns"]["Documents"].tolist()
    assert found == [returns.sum(), *returns.groupby(quarters).sum()]


def test_answers_that_are_coded_by_hand_reach_excel(tmp_path):
    with Workflow(EXAMPLES / "07-label-by-hand.ows") as flow:
        flow.run()
        widget = flow["Label Documents"]
        for _ in range(24):
            is_delivery = "deliver" in widget.page.document.toPlainText().lower()
            widget.page.buttons.buttons[0 if is_delivery else 7].click()
        flow.run()
        assert flow.messages() == {}
        coded = saved_by(flow, "Save the coded answers", tmp_path / "coded.xlsx")
        shares = saved_by(flow, "Save the shares", tmp_path / "shares.xlsx")
    assert coded["id"].tolist() == ANSWERS["id"].tolist()
    assert coded["Code"].isna().tolist() == (ANSWERS["answer"] == "").tolist()
    share = 100 * ANSWERS["answer"].str.contains("(?i)deliver").mean()
    assert shares["From (%)"][0] < share < shares["To (%)"][0]
