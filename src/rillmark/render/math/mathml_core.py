"""Writes latex2mathml's tree as the MathML Core that browsers show, from an allow-list."""

import re
from xml.etree.ElementTree import Element

from latex2mathml.symbols_parser import convert_symbol

from rillmark.render.html.escaping import escape
from rillmark.render.math.mathml_layout import lay_out
from rillmark.render.math.tex_symbols import styled_letter

_MAX_DEPTH = 60
_MAX_PHANTOM = 4  # Enough to line up digits and signs, too little to hide a message.

_TOKENS = {"mi", "mn", "mo", "mtext"}
_ROWS = {"math", "mrow", "mstyle", "mpadded", "mphantom", "menclose", "msqrt", "mtable", "mtr", "mtd"}
_CHILD_COUNTS = {
    **dict.fromkeys((*_TOKENS, "mspace"), 0),
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_FLAGS = ("accent", "accentunder", "displaystyle", "fence", "largeop", "movablelimits", "stretchy")
# Lengths are short and never negative, so nothing leaves the formula's own box.
_LENGTH = r"0|(?:[0-4](?:\.\d{1,4})?|\.\d{1,4})(?:em|ex|cm)|\d\d?(?:\.\d{1,4})?(?:pt|px|mm)"
_ATTRIBUTES = {
    name: re.compile(values, re.ASCII)
    for name, values in {
        **dict.fromkeys(_FLAGS, "true|false"),
        **dict.fromkeys(("width", "minsize", "maxsize", "linethickness", "lspace", "rspace"), _LENGTH),
        "columnalign": "left|center|right",
        "columnspacing": "0em",
        "display": "block|inline",
        "form": "prefix|infix|postfix",
        # Colours that show on light and dark pages alike.
        "mathcolor": "red|green|blue|orange|purple|magenta|teal|brown|gray",
        "mathvariant": "normal",
        "notation": "(?:(?:box|left|top|bottom|horizontalstrike|updiagonalstrike|downdiagonalstrike) ?)+",
        "scriptlevel": "[012]",
    }.items()
}
# Chromium ignores `mathvariant`, so styled letters become their own Unicode characters.
_ALPHABETS = {
    "bold": "BOLD",
    "italic": "ITALIC",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "script": "SCRIPT",
    "fraktur": "FRAKTUR",
    "sans-serif": "SANS-SERIF",
    "monospace": "MONOSPACE",
}
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
#: Between words, where a line may break.
_INNER_SPACE = re.compile(r"(?<=\S)\xa0(?=\S)")
_TEXT_ESCAPE = re.compile(r"\\([%$&#_{}\xa0])")


class UnsupportedMathError(ValueError):
    """The tree holds something that a browser would not show as its author meant."""


def adapt(element: Element, depth: int = 0) -> None:
    """Checks and rewrites the tree in place."""
    tag = element.tag
    if tag in ("msub", "msup") and len(element) == 4 and element[0].tag == element[2].tag == "mo":
        # The library leaves a binomial's brackets ungrouped.
        base = Element("mrow")
        base.extend(element[:3])
        element[:3] = [base]
    if depth > _MAX_DEPTH or (tag not in _ROWS and _CHILD_COUNTS.get(tag) != len(element)):
        raise UnsupportedMathError(tag)
    if element.text:
        _adapt_text(element, element.text)
    for child in element:
        adapt(child, depth + 1)
    if tag == "mphantom" and len("".join(element.itertext())) > _MAX_PHANTOM:
        raise UnsupportedMathError(tag)
    lay_out(element)


def _adapt_text(element: Element, text: str) -> None:
    if "minsize" in element.attrib and (code := convert_symbol(text)):  # a bracket's name after `\big`
        text = chr(int(code, 16))
    text = _REFERENCE.sub(lambda found: chr(int(found[1], 16)), text)
    unescaped = _TEXT_ESCAPE.sub("", text)
    # An unknown command, math inside text, or a mark that the library could not place.
    if element.tag not in _TOKENS or (len(text) > 1 and re.search(r"[\\${]", unescaped)):
        raise UnsupportedMathError(text)
    text = _TEXT_ESCAPE.sub(r"\1", text)
    if alphabet := _ALPHABETS.get(element.get("mathvariant", "")):
        text = "".join(styled_letter(char, alphabet) or char for char in text)
    element.text = _INNER_SPACE.sub(" ", text)


def write(element: Element) -> str:
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.items()
        if name in _ATTRIBUTES and _ATTRIBUTES[name].fullmatch(value)
    )
    content = escape(element.text or "") + "".join(map(write, element))
    return f"<{element.tag}{attributes}>{content}</{element.tag}>"
