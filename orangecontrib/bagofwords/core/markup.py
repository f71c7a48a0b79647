"""Taking HTML out of a text, and nothing that only looks like it."""

import re
from html import unescape
from html.entities import html5

#: These can stand inside a word.
_INLINE = "b|big|code|em|font|i|mark|s|small|span|strike|strong|sub|sup|tt|u|wbr"
_OTHERS = (
    "article|blockquote|body|br|caption|center|dd|div|dl|dt|figure|footer|h[1-6]|head|header|hr"
    "|html|li|main|nav|ol|p|pre|section|table|tbody|td|tfoot|th|thead|title|tr|ul|a|abbr|aside"
    "|audio|button|cite|col|colgroup|del|details|fieldset|figcaption|form|iframe|img|input|ins"
    "|label|legend|noscript|o:p|option|select|summary|svg|textarea|video"
)
_VALUE = r"""\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s"'<>]++)"""
#: With one value at least, since "a<b and c>d" has none.
_ATTRIBUTES = rf"(?:\s++[\w:-]++)+?{_VALUE}(?:\s*+[\w:-]++(?:{_VALUE})?)*+"
_TAG = re.compile(
    r"<(?:!--(?:(?!<!--).)*?-->|!doctype[^<>]*+>"
    r"|(script|style)\b[^<>]*+>(?:(?!<\1).)*?</\1\s*>"
    rf"|(?P<inline>/?(?:{_INLINE})(?:{_ATTRIBUTES})?\s*+>)"
    rf"|(?:(?:{_OTHERS})\s*+|/[a-z][\w:-]*+\s*+|[a-z][\w:-]*+(?:{_ATTRIBUTES}\s*+/?|\s*+/))>)",
    re.IGNORECASE | re.DOTALL,
)
#: Exports escape this tag too.
_LINE_END = re.compile(r"<br\s*+/?>", re.IGNORECASE)
# Only with the semicolon: "&notes" is not "¬es". Exports often escape the ampersand again.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});")


def without_html(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(lambda tag: "" if tag["inline"] else "\n\n", text)
    if "&" in text:
        text = _ENTITY.sub(_character, text)
        text = _LINE_END.sub("\n\n", text)
    return text


def _character(entity: re.Match[str]) -> str:
    name = f"{entity[1]};"
    return unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])
