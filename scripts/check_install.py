"""Asks pip what installing us would do to the Orange of each official installer.

It fails if pip would change the version of a package that is there, or would have to compile one.
Arguments replace the requirement that is tried, which is this project.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pip
from packaging.utils import canonicalize_name

from scripts.building import ROOT, build

PYTHON = "3.12"
#: What the installers do not pin is as it was when Orange 3.40 came out.
BUILT_ON = "2025-12-31"
#: Orange3-Text's, which come only as source but need no compiler, and so are taken as present.
#: owlready2 tries to compile one module, and does without it if that fails.
PURE_SOURCES = dict.fromkeys(("langdetect", "odfpy", "owlready2", "wikipedia"), "999")


@dataclass(frozen=True)
class Installer:
    name: str
    uv_platform: str
    pip_platform: str
    markers: dict[str, str]


def _mac(machine: str, macos: int) -> Installer:
    markers = {
        "os_name": "posix",
        "sys_platform": "darwin",
        "platform_system": "Darwin",
        "platform_machine": machine,
        "platform_release": f"{macos + 9}.6.0",
    }
    uv_platform = f"{machine.replace('arm64', 'aarch64')}-apple-darwin"
    return Installer(
        f"macOS {macos}, {machine}", uv_platform, f"macosx_{macos}_0_{machine}", markers
    )


_WINDOWS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "platform_release": "10",
}
INSTALLERS = (
    Installer("Windows", "x86_64-pc-windows-msvc", "win_amd64", _WINDOWS),
    _mac("arm64", 15),
    _mac("arm64", 12),
    _mac("x86_64", 15),
    _mac("x86_64", 11),
)

# pip takes another platform's wheels, but reads markers as this machine's, and then refuses to
# consider sources. Users' pip does consider them, and prefers a newer source to an older wheel.
_PIP_ELSEWHERE = """
import json, sys
sys.path.insert(0, sys.argv.pop(1))
from pip._internal.cli import cmdoptions, main
from pip._internal.distributions.sdist import SourceDistribution
from pip._vendor.packaging import markers
environment = markers.default_environment() | json.loads(sys.argv.pop(1))
markers.default_environment = lambda: dict(environment)
cmdoptions.check_dist_restriction = lambda *_args, **_kwargs: None
SourceDistribution.prepare_distribution_metadata = lambda self, *_args, **_kwargs: sys.exit(
    f"{self.req.link.filename} would be compiled"
)
sys.exit(main.main())
"""


def shipped(installer: Installer) -> dict[str, str]:
    """The version of each package that the installer has."""
    command = [sys.executable, "-m", "uv", "pip", "compile", ROOT / "scripts" / "installers.txt"]
    command += ["--quiet", "--no-header", "--no-annotate", "--exclude-newer", BUILT_ON]
    command += ["--python-version", PYTHON, "--python-platform", installer.uv_platform]
    return dict(line.split("==") for line in subprocess.check_output(command, text=True).split())


def problems(installer: Installer, requirements: list[str]) -> list[str]:
    present = shipped(installer)
    try:
        planned = _dry_run(installer, present | PURE_SOURCES, requirements)
    except subprocess.CalledProcessError as error:
        return [error.stderr.strip().splitlines()[-1].removeprefix("SystemExit: ")]
    versions = {canonicalize_name(package["name"]): package["version"] for package in planned}
    return [
        f"{name} would change from {present[name]} to {version}"
        for name, version in versions.items()
        if name in present
    ]


def _dry_run(installer: Installer, present: dict[str, str], requirements: list[str]) -> list[dict]:
    """The packages that pip would install."""
    with TemporaryDirectory() as folder:
        # An environment in which pip sees the installer's packages, and no others.
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        (site,) = Path(folder).glob("[Ll]ib/**/site-packages")
        for name, version in present.items():
            record = site / f"{name.replace('-', '_')}-{version}.dist-info"
            record.mkdir()
            lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", ""]
            (record / "METADATA").write_text("\n".join(lines))
        only_pip = Path(folder, "only-pip")
        only_pip.mkdir()
        (only_pip / "pip").symlink_to(Path(pip.__file__).parent)
        markers = installer.markers | {
            "python_version": PYTHON,
            "python_full_version": f"{PYTHON}.0",
        }
        report = Path(folder, "report.json")
        command = [
            Path(folder, "bin", "python"),
            "-c",
            _PIP_ELSEWHERE,
            only_pip,
            json.dumps(markers),
        ]
        command += ["install", "--dry-run", "--quiet", "--quiet", "--report", report]
        command += ["--python-version", PYTHON, "--platform", installer.pip_platform]
        # As Orange's Add-ons dialog calls it.
        command += ["--upgrade", "--upgrade-strategy=only-if-needed", *requirements]
        subprocess.run(command, check=True, capture_output=True, text=True)
        return [item["metadata"] for item in json.loads(report.read_bytes())["install"]]


def main(requirements: list[str]) -> int:
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        if not requirements:
            archive, wheel = build(Path(folder))
            twine = [sys.executable, "-m", "twine", "check", "--strict", archive, wheel]
            subprocess.run(twine, check=True)
            requirements = [str(wheel)]
        found = list(pool.map(lambda installer: problems(installer, requirements), INSTALLERS))
    for installer, its_problems in zip(INSTALLERS, found, strict=True):
        print(f"{installer.name}: {'; '.join(its_problems) or 'nothing changes or is compiled'}")
    return int(any(found))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
