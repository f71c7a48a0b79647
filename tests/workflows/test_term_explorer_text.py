from orangecontrib.bagofwords.widgets.owtermexplorer import OWTermExplorer
from scripts.canvas import Workflow
from tests.workflows.support import add_file

ROWS = [
    ["id", "title", "comment", "stay"],
    *([f"R{n}", f"lovely stay {n}", f"bed bed bed was soft {n}", "good"] for n in range(15)),
    *([f"S{n}", f"awful stay {n}", f"bed bed bed was hard {n}", "bad"] for n in range(15)),
]


def shown(flow):
    flow.run()
    widget = flow["Term Explorer"]
    assert flow.messages() == {}
    return widget.controls.text_columns.currentText(), sorted(widget.by_measure.labels)


def test_term_explorer_reads_the_wordiest_column_or_the_chosen_ones(tmp_path):
    with Workflow() as flow:
        add_file(flow, tmp_path, ROWS, target="stay")
        widget = flow.add("Term Explorer")
        flow.link("File", "Term Explorer")
        assert shown(flow) == ("comment", ["hard", "soft"])
        choice = widget.controls.text_columns
        choice.activated.emit(choice.findText("title"))
        assert shown(flow) == ("title", ["awful", "lovely"])
        assert widget.by_count.labels[0] == "stay" and "“title”" in widget.summary.text()
        choice.choose(["title", "comment"])
        assert shown(flow) == ("title and comment", ["awful", "hard", "lovely", "soft"])
        stored = OWTermExplorer.settingsHandler.pack_data(widget)
        assert stored["text_columns"] == ["title", "comment"]


def test_term_explorer_leaves_the_choice_to_bag_of_words(tmp_path):
    with Workflow() as flow:
        add_file(flow, tmp_path, ROWS, target="stay")
        flow.add("Bag of Words")
        widget = flow.add("Term Explorer", text_columns=["title"])
        flow.chain("File", "Bag of Words", "Term Explorer")
        assert shown(flow) == ("As in Bag of Words", ["hard", "soft"])
        assert not widget.controls.text_columns.isEnabled()
