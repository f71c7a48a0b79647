from orangecanvas.scheme.readwrite import literal_dumps, literal_loads

from scripts.canvas import Workflow
from tests.runners.test_themes import REVIEWS, names
from tests.workflows.support import add_file


def test_renamed_themes_are_saved_and_apply_to_next_months_file(tmp_path):
    with Workflow() as flow:
        add_file(flow, tmp_path, [("id", "comment"), *enumerate(REVIEWS)])
        later = [
            ("id", "comment"),
            (1, "Both deliveries came late"),
            (2, "Dead battery"),
            (3, "Hi"),
        ]
        add_file(flow, tmp_path, later, "Next month")
        widget = flow.add("Themes")
        flow.link("File", "Themes")
        flow.run()
        battery = next(t.number for t in widget.shown.overview.themes if t.name == "Battery")
        widget.change({"do": "rename", "theme": battery, "name": "Power"})
        flow.run()
        saved = literal_dumps(widget.settingsHandler.pack_data(widget))
        flow.add("Reopened", "Themes", **literal_loads(saved))
        flow.add("Apply Domain")
        flow.link("File", "Reopened")
        flow.link("Reopened", "Apply Domain:Template Data")
        flow.link("Next month", "Apply Domain:Data")
        flow.run()
        assert not flow.messages()
        applied = flow.output("Apply Domain", "Transformed Data")
        assert names(applied) == ["Delivery", "Power", "No theme"]
