"""Builds the distribution as pip would, and asks Orange what it finds in it."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

from scripts.building import build

ASK_ORANGE = """
import json
from scripts import offline
offline.prepare()
from importlib.resources import files
from orangecanvas.application.examples import workflows
from orangecanvas.help import HelpManager
from scripts.canvas import registry
category = registry().category("Bag of Words")
widgets = registry().widgets(category)
help_ = HelpManager()
help_.set_registry(registry())
print("found", json.dumps({
    "icons": [str(files(item.package) / item.icon) for item in (category, *widgets)],
    "help": [help_.search({"id": w.qualified_name}).toLocalFile() for w in widgets],
    "examples": [w.abspath() for w in workflows() if "bagofwords" in w.abspath()],
}))
"""


def test_a_wheel_shows_its_category_icons_examples_and_help(tmp_path):
    source, site, package = tmp_path / "source", tmp_path / "site", "orangecontrib/bagofwords"
    _, wheel = build(tmp_path)
    zipfile.ZipFile(wheel).extractall(site)
    (installed,) = distributions(path=[str(site)])
    assert installed.metadata["License-Expression"] == "GPL-3.0-or-later"
    assert "gnu.org/licenses" in installed.read_text("licenses/LICENSE")
    assert "orange3 add-on" in installed.metadata["Keywords"]  # how the Add-ons dialog knows one
    in_source = {p.relative_to(source) for p in (source / package).rglob("*") if p.is_file()}
    assert [path for path in in_source if not (site / path).is_file()] == []
    shutil.copytree(source / "scripts", site / "scripts")

    environment = {**os.environ, "PYTHONPATH": str(site)}
    done = subprocess.run(
        [sys.executable, "-c", ASK_ORANGE],
        cwd=site,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert "found" in done.stdout, done.stderr
    found = json.loads(done.stdout.split("found")[1])
    assert len(found["help"]) == len(list((source / package).glob("widgets/ow*.py")))
    assert len(found["examples"]) == len(list((source / package).glob("tutorials/*.ows")))
    for path in map(Path, [path for paths in found.values() for path in paths]):
        assert path.is_file()
        assert path.is_relative_to(site)
