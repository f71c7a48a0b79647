"""The text of files that have no pages: plain text, HTML and Markdown."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bs4 import BeautifulSoup, NavigableString, Tag

from orangecontrib.bagofwords.core.markup import without_html
from orangecontrib.bagofwords.files.text_files import read_lines

_UNSEEN = frozenset(("script", "style", "template", "title", "noscript", "svg", "rt", "rp"))
#: These can stand inside a word.
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|nobr|q|rb|ruby|s|samp|small"
    "|span|strike|strong|sub|sup|time|tt|u|var|wbr"
)

_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:)((?:.*\n)+?)(?:---|\.\.\.)$", re.MULTILINE)
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)[^`\n]*$", re.MULTILINE)
_CODE = re.compile(r"`([^`\n]+)`")
_HEADING = re.compile(r"\s*(?:# +(.+)|(.+)\n=+(?:\n|$))")
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)"
#: Markdown's marks, each with what stays of it.
_MARKS = [
    (re.compile(pattern, re.MULTILINE), kept)
    for pattern, kept in (
        (rf"!\[([^\[\]]*+)\]{_TARGET}", r"\1"),
        (rf"\[([^\[\]]*+)\]{_TARGET}", r"\1"),
        (r"(?<!\w)\[([^\[\]]++)\]\[[^\[\]]*+\]", r"\1"),
        (r"^ {0,3}\[[^\[\]^]++\]: *\S+(?: +[\"'(].*)?$", ""),
        (r"<((?:https?|ftp)://[^\s<>]++)>", r"\1"),
        (r"^[-=*_|: ]{3,}$", ""),
        (r"^ *+(?:> *+)*+(?:#{1,6} +|[-*+] +)?", ""),
        (r"(?<![*\\])(\*{1,3}|~~)(?=\S)([^*~\n]++)(?<=\S)\1", r"\2"),
        (r"(?<!\w)(_{1,3})(?=\S)([^_\n]++)\1(?!\w)", r"\2"),
        (r"\\([!-/:-@\[-`{-~])", r"\1"),
    )
]


class Document(NamedTuple):
    lines: list[str]
    title: str = ""
    #: The lines of its headers and footers.
    margins: Sequence[str] = ()


def paragraphs(text: str) -> list[str]:
    # A soft hyphen only marks where a word may be broken.
    return list(filter(None, map(str.strip, text.replace("\u00ad", "").splitlines())))


def read_plain(path: Path) -> Document:
    return Document(read_lines(path))


def read_html(path: Path) -> Document:
    # Without that tag, Beautiful Soup warns of files that look like XML or like a URL.
    page = BeautifulSoup("\n".join(["<html>", *read_lines(path, is_html=True)]), "html.parser")
    named = (tag for name in ("title", "h1") for tag in page(name) if not tag.find_parent("svg"))
    title = next(filter(None, (tag.get_text().strip() for tag in named)), "")
    pieces: list[str] = []
    # Not by recursion: tags that are never closed nest thousands deep.
    waiting: list[tuple[object, bool]] = [(page, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if isinstance(node, Tag):
            if node.name not in _UNSEEN and not node.has_attr("hidden"):
                edge = "" if _INLINE.fullmatch(node.name) else "\n"
                keeps_lines = keeps_lines or node.name == "pre"
                pieces.append(edge)
                waiting.append((edge, True))
                waiting += [(child, keeps_lines) for child in reversed(node.contents)]
        elif type(node) in (str, NavigableString):  # its subclasses are comments and the like
            pieces.append(str(node) if keeps_lines else re.sub(r"\s+", " ", str(node)))
    return Document(paragraphs("".join(pieces)), title)


def read_markdown(path: Path) -> Document:
    text, title = "\n".join(read_lines(path)), ""
    if front := _FRONT_MATTER.match(text):
        stated = re.search(r"^title: *(.+)", front[1], re.MULTILINE)
        text, title = text[front.end() :], stated[1].strip("\"'>|") if stated else ""
    if not title and (heading := _HEADING.match(text.lstrip())):
        title = _without_marks(heading[1] or heading[2]).strip(" #")
    blocks = _FENCE.split(text)
    blocks[::2] = map(_without_marks, blocks[::2])
    return Document(paragraphs("\n".join(blocks)), title)


def _without_marks(text: str) -> str:
    # As entities, the signs in code pass for no marks, and come back with the others at the end.
    text = _CODE.sub(lambda code: re.sub(r"[^a-zA-Z\d ]", _entity, code[1]), text)
    for mark, kept in _MARKS:
        text = mark.sub(kept, text)
    return without_html(text)


def _entity(sign: re.Match[str]) -> str:
    return f"&#{ord(sign[0])};"
