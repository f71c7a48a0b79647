"""Telling a scanned page of a PDF from a blank one."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from orangecontrib.bagofwords.core.progress import stop_point
from orangecontrib.bagofwords.files.pdf import PDFIUM_LOCK

#: Letters that were turned into outlines are a shape each; a page's rules and logo are a few.
_LEAST_SHAPES = 100


def pictured_pages(path: Path, numbers: Sequence[int]) -> list[int]:
    """Those of the pages, counted from 1, that have an image or many shapes."""
    if not numbers:
        return []
    with PDFIUM_LOCK, path.open("rb") as stream, closing(pdfium.PdfDocument(stream)) as document:
        return [number for number in numbers if _is_pictured(document, number)]


def _is_pictured(document: pdfium.PdfDocument, number: int) -> bool:
    stop_point()
    with closing(document[number - 1]) as page:
        kinds = [item.type for item in page.get_objects()]
    return raw.FPDF_PAGEOBJ_IMAGE in kinds or kinds.count(raw.FPDF_PAGEOBJ_PATH) >= _LEAST_SHAPES
