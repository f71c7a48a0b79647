"""Writes Word's and OpenDocument's files from their specifications, with no library."""

import zipfile

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
_ODF = _DC + "".join(
    f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style", "manifest")
)


def write_archive(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def paragraph(*runs):
    return f"<w:p>{''.join(f'<w:r><w:t>{run}</w:t></w:r>' for run in runs)}</w:p>"


def write_docx(path, body, title="", namespace=WORD, **others):
    spaces = f'xmlns:w="{namespace}" xmlns:mc="{_COMPATIBILITY}"'
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    parts = {f"word/{n}.xml": f"<w:document {spaces}>{x}</w:document>" for n, x in parts.items()}
    core = f"<coreProperties {_DC}><dc:title>{title}</dc:title></coreProperties>"
    write_archive(path, {**parts, "docProps/core.xml": core})


def write_odt(path, body, title="", header="", in_manifest=""):
    def root(name, content):
        return f'<?xml version="1.0" encoding="UTF-8"?><{name} {_ODF}>{content}</{name}>'

    page = f'<style:master-page style:name="a"><style:header>{header}</style:header>'
    parts = {
        "content": f"<office:body><office:text>{body}</office:text></office:body>",
        "meta": f"<office:meta><dc:title>{title}</dc:title></office:meta>",
        "styles": f"<office:master-styles>{page}</style:master-page></office:master-styles>",
    }
    parts = {f"{name}.xml": root(f"office:document-{name}", xml) for name, xml in parts.items()}
    entry = '<manifest:file-entry manifest:full-path="{}" manifest:media-type="text/xml"/>'
    manifest = root("manifest:manifest", "".join(map(entry.format, parts)) + in_manifest)
    kind = "application/vnd.oasis.opendocument.text"
    write_archive(path, {"mimetype": kind, **parts, "META-INF/manifest.xml": manifest})
