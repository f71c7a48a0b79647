"""Packaging of Orange3-BagOfWords."""

import runpy
from pathlib import Path

from setuptools import find_namespace_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent
PACKAGE = "orangecontrib.bagofwords"


class BuildWithHelp(build_py):
    """Renders doc/ into the package, so that F1 works offline however the add-on was installed."""

    def run(self) -> None:
        super().run()
        top = ROOT if self.editable_mode else Path(self.build_lib)
        build = runpy.run_path(str(ROOT / "doc" / "build.py"))["build"]
        build(top.joinpath(*PACKAGE.split("."), "help"))


setup(
    name="Orange3-BagOfWords",
    version="0.1.0",
    description="A fast and correct bag of words for Orange and scikit-learn.",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    keywords=["orange3 add-on", "bag of words", "tf-idf", "text mining"],
    python_requires=">=3.11",
    packages=find_namespace_packages(
        include=[PACKAGE, f"{PACKAGE}.*"], exclude=[f"{PACKAGE}.help", f"{PACKAGE}.help.*"]
    ),
    package_data={
        f"{PACKAGE}.files.data": ["*.gz", "*.txt"],
        f"{PACKAGE}.widgets.icons": ["*.svg"],
        f"{PACKAGE}.tutorials": ["*.ows", "*.csv", "papers/*/*.pdf"],
    },
    # Installing must not upgrade the compiled libraries that Orange's installers ship.
    install_requires=[
        "Orange3>=3.40",
        "Orange3-Text>=1.16.3",
        "AnyQt>=0.2",
        "chardet>=7",
        "joblib>=1.4",
        "numpy>=1.26",
        "pyarrow>=18",
        "pypdfium2>=5",
        "pyqtgraph>=0.13.1",
        "regex>=2023.10.3",
        "scikit-learn>=1.5",
        "scipy>=1.13",
        "stopwordsiso>=0.7",
        "umap-learn>=0.5.5",
        "XlsxWriter>=3",
    ],
    extras_require={
        "qt": ["PyQt6", "PyQt6-WebEngine"],
        "dev": [
            "build",
            "distributed",
            "hypothesis",
            "import-linter",
            "markdown-it-py",
            "mypy",
            "pytest",
            "pytest-xdist",
            "ruff",
            "setuptools>=70.1",
            "types-regex",
        ],
    },
    entry_points={
        "orange3.addon": [f"bagofwords = {PACKAGE}"],
        "orange.widgets": [f"Bag of Words = {PACKAGE}.widgets"],
        "orange.widgets.tutorials": [f"bagofwords = {PACKAGE}.tutorials"],
        "orange.canvas.help": [f"html-index = {PACKAGE}.widgets:WIDGET_HELP_PATH"],
    },
    cmdclass={"build_py": BuildWithHelp},
)
