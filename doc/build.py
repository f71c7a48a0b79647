"""Renders the manual as HTML for F1 help: python doc/build.py FOLDER. A broken link stops it."""

import html
import re
import shutil
import sys
from pathlib import Path

from markdown_it import MarkdownIt

DOC = Path(__file__).parent
# Orange parses the index as XML, so every tag must be closed.
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8" /><title>{title}</title>
<link rel="stylesheet" href="{top}style.css" /></head>
<body><nav><a href="{top}index.html">Orange3-BagOfWords manual</a></nav>
{body}</body></html>
"""


def render(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    body = MarkdownIt("commonmark").enable("table").render(text)
    for target in re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', body):
        if not (page.parent / target).is_file():
            raise FileNotFoundError(f"{page.name} links to {target}, which does not exist")
    return PAGE.format(
        title=html.escape(text.splitlines()[0].lstrip("# ")),
        top="../" * (len(page.relative_to(DOC).parts) - 1),
        body=re.sub(r'(href="(?!https?:)[^"]+)\.md"', r'\1.html"', body),
    )


def build(folder: Path) -> None:
    shutil.copytree(
        DOC, folder, ignore=shutil.ignore_patterns("*.md", "*.py", "__*"), dirs_exist_ok=True
    )
    for page in DOC.rglob("*.md"):
        target = folder / page.relative_to(DOC).with_suffix(".html")
        target.write_text(render(page), encoding="utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
