"""Builds the distribution from a copy, so that nothing is written into the project."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
_GENERATED = shutil.ignore_patterns(".*", "help", "build", "dist", "*.egg-info", "__pycache__")


def build(folder: Path) -> tuple[Path, Path]:
    """The source distribution, and the wheel made from that. The copy is `folder / "source"`."""
    source = shutil.copytree(ROOT, folder / "source", ignore=_GENERATED)
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source]
    subprocess.run(command, check=True, capture_output=True)
    (archive,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*-py3-none-any.whl")
    return archive, wheel
