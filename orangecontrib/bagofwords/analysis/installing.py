"""Adding a package to the running Python with pip, without changing any that is there."""

import importlib
import json
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from orangecontrib.bagofwords.analysis.worker import NO_WINDOW
from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import Progress, stop_point

_PIP = ("-m", "pip", "--disable-pip-version-check", "--no-input")
#: What pip prints, in the order in which it tells causes apart, and that in the user's words.
_CAUSES = {
    "No module named pip": "this Python has no pip",
    "Retrying (": "the package index cannot be reached; check the internet connection",
    "ResolutionImpossible": "no release of it works with the packages that Orange has",
}


def install(requirement: str, module: str, progress: Progress) -> None:
    """Either `module` can be imported afterwards, or nothing has changed."""
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            progress(0.05)
            additions = _additions(requirement, Path(folder))
            progress(0.3)
            wheels = Path(folder, "wheels")
            pins = [f"{name}=={version}" for name, version in additions.items()]
            if pins:
                _python(*_PIP, "download", "--no-deps", "--only-binary=:all:", "-d", wheels, *pins)
            progress(0.7)
            _add(sorted(wheels.glob("*.whl")), list(additions), module)
    except BagError as error:
        name = re.split(r"[^\w.-]", requirement)[0]
        raise BagError(f"{name} was not installed, and nothing has changed: {error}.") from error
    finally:
        importlib.invalidate_caches()


def _additions(requirement: str, folder: Path) -> dict[str, str]:
    """The versions of the packages that it needs and that are missing."""
    # Of two copies of a package, Python imports the one that comes first on its path.
    present = {_key(d.name): d.version for d in reversed(list(distributions())) if d.name}
    held, report = folder / "held.txt", folder / "report.json"
    held.write_text("".join(f"{name}=={v}\n" for name, v in present.items()), encoding="utf-8")
    options = "--dry-run", "--only-binary=:all:", "--constraint", held, "--report", report
    _python(*_PIP, "install", *options, requirement)
    planned = [item["metadata"] for item in json.loads(report.read_bytes())["install"]]
    additions = {_key(package["name"]): package["version"] for package in planned}
    if replaced := additions.keys() & present.keys():
        raise BagError(f"pip would replace {', '.join(sorted(replaced))}")
    return additions


def _add(wheels: list[Path], names: list[str], module: str) -> None:
    # This cannot be stopped: pip would leave half a package behind.
    try:
        if wheels:
            _python(*_PIP, "install", "--no-index", "--no-deps", *wheels, can_stop=False)
        _python("-c", f"import {module}", can_stop=False)
    except BagError:
        if names:
            with suppress(BagError):  # the first error is the one to tell
                _python(*_PIP, "uninstall", "--yes", *names, can_stop=False)
        raise


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _python(*arguments: str | Path, can_stop: bool = True) -> None:
    with subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        creationflags=NO_WINDOW,
    ) as process:
        try:
            while process.returncode is None:
                if can_stop:
                    stop_point()
                with suppress(subprocess.TimeoutExpired):
                    printed = process.communicate(timeout=0.2)[0]
        finally:
            process.kill()
    if process.returncode:
        raise BagError(_cause(printed))


def _cause(printed: str) -> str:
    lines = printed.strip().splitlines() or ["pip ended without a message"]
    errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
    known = [cause for sign, cause in _CAUSES.items() if sign in printed]
    return (known or errors[-1:] or lines[-1:])[0].rstrip(".")
