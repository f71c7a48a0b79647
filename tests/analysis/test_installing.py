"""Runs the real pip, on wheels made here, in an environment of its own."""

import os
import shutil
import sys
import venv
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pip
import pytest

from orangecontrib.bagofwords import BagError
from orangecontrib.bagofwords.analysis import installing
from orangecontrib.bagofwords.core.progress import no_progress


class Index:
    def __init__(self, folder):
        self.wheels = folder / "wheels"
        self.wheels.mkdir()
        venv.create(folder / "env", symlinks=os.name != "nt")
        self.site = next(folder.glob("env/**/site-packages"))
        self.python = str(
            folder / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        )
        shutil.copytree(Path(pip.__file__).parent, self.site / "pip")

    def offer(self, name, release, *needs, code=""):
        info = f"{name}-{release}.dist-info"
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {release}"]
        with zipfile.ZipFile(self.wheels / f"{name}-{release}-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", code)
            wheel.writestr(
                f"{info}/METADATA", "\n".join(lines + [f"Requires-Dist: {n}" for n in needs])
            )
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{info}/RECORD", "")

    def installed(self):
        return {found.name: found.version for found in distributions(path=[str(self.site)])}


@pytest.fixture
def index(tmp_path, monkeypatch):
    made = Index(tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", made.wheels.as_uri())
    monkeypatch.setattr(sys, "executable", made.python)
    monkeypatch.setattr(installing, "distributions", lambda: distributions(path=[str(made.site)]))
    made.offer("base", "1.0")
    with zipfile.ZipFile(made.wheels / "base-1.0-py3-none-any.whl") as wheel:
        wheel.extractall(made.site)
    made.offer("base", "2.0")
    made.offer("helper", "1.0")
    made.offer("mapper", "2.0", "base>=2", "helper")
    return made


def test_the_newest_release_that_changes_nothing_is_installed(index):
    index.offer("mapper", "1.0", "base>=1", "helper")
    installing.install("mapper", "mapper", no_progress)
    assert index.installed() == {"base": "1.0", "helper": "1.0", "mapper": "1.0"}


def test_if_every_release_needs_an_upgrade_nothing_changes(index):
    with pytest.raises(BagError, match=r"mapper was not installed.*no release of it works with"):
        installing.install("mapper>=1", "mapper", no_progress)
    assert index.installed() == {"base": "1.0"}


def test_what_cannot_be_imported_is_removed_again(index):
    index.offer("mapper", "1.0", "helper", code="raise OSError('a DLL is missing')")
    with pytest.raises(BagError, match="nothing has changed: OSError: a DLL is missing"):
        installing.install("mapper", "mapper", no_progress)
    assert index.installed() == {"base": "1.0"}
