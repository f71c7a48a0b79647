import pytest

from scripts import demo
from scripts.canvas import EXAMPLES, Workflow
from tests.corpora import names


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ows")), ids=lambda path: path.name)
def test_no_example_needs_to_be_trusted(path):
    assert 'format="pickle"' not in path.read_text(encoding="utf-8")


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
