from scripts.canvas import Workflow
from tests.workflows.support import add_file

ANSWERS = [
    ["id", "date", "comment"],
    [1, "2025-01-03", "Die Lieferung kam zu spät, und der Preis ist hoch."],
    [2, "2025-01-20", "Schnell geliefert!"],
    [3, "2025-02-11", ""],
    [4, "2025-02-12", "Zu teuer, aber das Preisschild ist schön."],
]
WIDE = [["Lieferung", "Preis"], ["*liefer*", "preis*"], ["zu spät", "teuer"], ["", "-preisschild"]]
LONG = [["Category", "Words"], *([WIDE[0][n], row[n]] for n in (0, 1) for row in WIDE[1:])]


def counts(table):
    return [table.get_column(name).tolist() for name in WIDE[0]]


def test_a_codebook_from_file_codes_this_months_answers_and_the_next(tmp_path):
    with Workflow() as flow:
        add_file(flow, tmp_path, ANSWERS)
        add_file(flow, tmp_path, WIDE, "Codes")
        add_file(flow, tmp_path, [ANSWERS[0], [5, "2025-03-01", "Der Preis, teuer!"]], "Next")
        widget = flow.add("Codebook")
        flow.add("Apply Domain")
        flow.link("File", "Codebook")
        flow.link("Codes", "Codebook:Codebook")
        flow.link("Next", "Apply Domain:Data")
        flow.link("Codebook", "Apply Domain:Template Data")
        flow.run()
        assert counts(flow.output("Codebook", "Documents")) == [[2, 1, 0, 0], [1, 0, 0, 1]]
        assert counts(flow.output("Apply Domain", "Transformed Data")) == [[0], [2]]
        assert flow.messages() == {}
        widget.copy_button.click()
        for title in ("Codes", "File", "Next"):  # their settings are pickled, and ours must not be
            flow.scheme.remove_node(flow.node(title))
        widget.add_category("Anderes", "schön")
        flow.run()
        flow.save(tmp_path / "saved.ows")
    with Workflow(tmp_path / "saved.ows") as flow:
        add_file(flow, tmp_path, ANSWERS)
        flow.link("File", "Codebook")
        flow.run()
        assert counts(flow.output("Codebook", "Documents")) == [[2, 1, 0, 0], [1, 0, 0, 1]]
        assert list(flow["Codebook"].typed) == ["Lieferung", "Preis", "Anderes"]
        add_file(flow, tmp_path, LONG[:3] + LONG[4:5], "Long")
        flow.link("Long", "Codebook:Codebook")
        flow.run()
        assert counts(flow.output("Codebook", "Documents")) == [[2, 1, 0, 0], [1, 0, 0, 1]]
        assert flow["Codebook"].typed == {"Lieferung": "*liefer*\nzu spät", "Preis": "preis*"}
