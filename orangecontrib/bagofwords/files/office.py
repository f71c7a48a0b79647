"""The text of Word's and OpenDocument's files, which are archives of XML."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from orangecontrib.bagofwords.core.errors import BagError
from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.files.documents import Document, paragraphs

#: XML takes many times its size in memory; pictures do not.
MOST_XML_MEGABYTES, MOST_UNPACKED_MEGABYTES = 50, 500

#: How Office's old files start, and the new ones that have a password.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_WORD = "http://purl.oclc.org/ooxml/wordprocessingml/main"
_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_NOTES = re.compile(r"word/(foot|end)notes\.xml")
_WORD_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
#: Second copies: of a text box for old programs, and of moved text at its old place.
_WORD_COPIES = ("Fallback", "moveFrom")
_ODT_UNSEEN = ("tracked-changes", "annotation", "note-citation", "title", "desc", "binary-data")
_ODT_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_docx(path: Path) -> Document:
    with _archive(path, "a Word document") as archive:

        def lines_of(part: re.Pattern[str]) -> list[str]:
            names = filter(part.fullmatch, archive.namelist())
            return [line for name in names for line in paragraphs(_word_text(_xml(archive, name)))]

        if not any(map(_WORD_BODY.fullmatch, archive.namelist())):
            raise zipfile.BadZipFile
        lines = lines_of(_WORD_BODY) + lines_of(_WORD_NOTES)
        return Document(lines, _stated_title(archive, "docProps/core.xml"), lines_of(_WORD_MARGIN))


def read_odt(path: Path) -> Document:
    from odf.opendocument import load  # only its own files are worth the time that it takes

    with _archive(path, "an OpenDocument text") as archive:
        manifest = _xml(archive, "META-INF/manifest.xml")
        if manifest.find(".//{*}encryption-data") is not None:
            raise BagError("it is encrypted and needs a password")
        _xml(archive, "content.xml")  # odfpy would print the error, and give half a document
        with path.open("rb") as stream:
            document = load(stream)
        lines, margins = (
            paragraphs("".join(_odt_text(part))) for part in (document.body, document.masterstyles)
        )
        return Document(lines, _stated_title(archive, "meta.xml"), margins)


@contextmanager
def _archive(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as stream:
        if stream.read(len(_OLD_CONTAINER)) == _OLD_CONTAINER:
            raise BagError("it is encrypted, or in Word's old format; save it as a plain .docx")
        try:
            with zipfile.ZipFile(stream) as archive:
                _check_size(archive.infolist())
                yield archive
        except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError) as error:
            raise BagError(f"it is damaged, or not {kind}") from error


def _check_size(parts: list[zipfile.ZipInfo]) -> None:
    """From the archive's index, before anything is unpacked."""
    xml = [part for part in parts if part.filename.endswith(".xml")]
    for some, what, limit in (
        (xml, "its text unpacks", MOST_XML_MEGABYTES),
        (parts, "it unpacks", MOST_UNPACKED_MEGABYTES),
    ):
        if (megabytes := sum(part.file_size for part in some) / 1e6) > limit:
            raise BagError(f"{what} to {megabytes:,.0f} MB; the limit is {limit} MB")


def _xml(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    stop_point()
    with archive.open(name) as part:
        return ElementTree.parse(part).getroot()


def _stated_title(archive: zipfile.ZipFile, name: str) -> str:
    return _xml(archive, name).findtext(".//{*}title", "") if name in archive.namelist() else ""


def _word_text(root: ElementTree.Element) -> str:
    # Not its `process`, which mixes the headers into the text and leaves the footnotes out.
    from docx2txt.docx2txt import xml2text

    for element in root.iter():
        element.tag = element.tag.replace(_STRICT_WORD, _WORD)
        name = element.tag.rpartition("}")[2]
        if name in _WORD_COPIES:
            element.clear()
        elif name == "noBreakHyphen":
            element.tag, element.text = f"{{{_WORD}}}t", "-"
        elif name == "txbxContent":  # else its last word runs into the paragraph around it
            ElementTree.SubElement(element, f"{{{_WORD}}}br")
    return xml2text(ElementTree.tostring(root))


def _odt_text(parent: Any) -> Iterator[str]:
    """odfpy's `extractText` runs paragraphs together, and takes comments and deleted text too."""
    for node in parent.childNodes:
        if node.nodeType == node.TEXT_NODE:
            yield re.sub(r"[ \t\r\n]+", " ", node.data)
        elif (name := node.qname[1]) in _ODT_SPACES:
            yield _ODT_SPACES[name]
        elif name in ("p", "h"):
            yield from ("\n", *_odt_text(node), "\n")
        elif name not in _ODT_UNSEEN or node.tagName == "text:title":
            yield from _odt_text(node)
