import pytest

from orangecontrib.bagofwords.tables.texts import read_column
from scripts.canvas import Workflow
from tests.widgets.test_owlabeldocuments import answers, truth
from tests.workflows.support import add_file


def cells(table, *names):
    return list(zip(*(read_column(table, table.domain[name]) for name in names), strict=True))


@pytest.mark.parametrize(
    ("suffix", "is_several", "target"),
    [("xlsx", False, None), ("csv", True, None), ("xlsx", True, "Code"), ("csv", False, "Code")],
)
def test_labels_come_back_from_a_file_and_the_models_guesses_do_not(
    tmp_path, suffix, is_several, target
):
    rows = [("id", "Text"), *enumerate(answers(60))]
    with Workflow() as flow:
        add_file(flow, tmp_path, rows)
        settings = {"labels": {"codes": ["price", "staff"]}, "is_several": is_several}
        widget = flow.add("Label Documents", **settings)
        flow.link("File", "Label Documents")
        flow.run()
        for number in range(24):
            pool = widget.desk.sheet.pool
            codes = truth(pool.documents[pool.rows[widget.desk.text]])
            codes = {0: [], 1: ["price", "staff"]}.get(number, codes) if is_several else codes
            widget.act(widget.desk.answer, codes)
        flow.run()
        sent = flow.output("Label Documents", "Documents")
        sent.save(str(path := tmp_path / f"coded.{suffix}"))
        add_file(flow, tmp_path, path, title="Again", target=target)
        again = flow.add("Second", "Label Documents")
        flow.link("Again", "Second")
        flow.run()
        back = flow.output("Second", "Documents")
        assert flow.messages() == {}
        assert sorted(v.name for v in back.domain) == sorted(v.name for v in sent.domain)
        assert cells(back, "Text", "Coded by") == cells(sent, "Text", "Coded by")
        ours, theirs = (
            [row for row in cells(table, "Code", "Coded by") if row[1] != "Model"]
            for table in (back, sent)
        )
        assert (ours, len(ours), len(again.desk.sheet.sample.texts)) == (theirs, 24, 6)


def test_a_saved_workflow_keeps_the_labels_while_their_file_is_missing(tmp_path):
    with Workflow() as flow:
        widget = flow.add("Label Documents", is_several=True)
        add_file(flow, tmp_path, [("id", "Text"), *enumerate(answers(9))])
        flow.link("File", "Label Documents")
        flow.run()
        for _ in range(3):
            widget.page.accept.click()
        flow.scheme.remove_node(flow.node("File"))
        flow.run()
        flow.save(tmp_path / "first.ows")
    assert "pickle" not in (tmp_path / "first.ows").read_text(encoding="utf-8")
    with Workflow(tmp_path / "first.ows") as flow:
        assert "keeps your 3 labels" in flow["Label Documents"].counts.text()
        add_file(flow, tmp_path, [("id", "Text"), *enumerate(answers(12)[::-1])])
        flow.link("File", "Label Documents")
        flow.run()
        assert (
            cells(flow.output("Label Documents", "Documents"), "Code", "Coded by").count(
                ("(none)", "You")
            )
            == 3
        )
