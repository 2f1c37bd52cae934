"""Gives latex2mathml's tree the spacing, limits and rules that TeX would, within MathML Core."""

import unicodedata
from xml.etree.ElementTree import Element

from latex2mathml.commands import FUNCTIONS

_FUNCTIONS = {name.lstrip("\\") for name in FUNCTIONS}
_LIMITS = {"lim", "max", "min", "sup", "inf", "argmax", "argmin", *"∑∏∐⋃⋂⨁⨂⋀⋁"}
_UNDER = {"msub": "munder", "msubsup": "munderover"}
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "munderover"}
_SEQUENCES = {"mrow", "mstyle", "mtd", "msqrt", "menclose"}
_ORDINARY = set("∞∂∇∅′″‴⊤⊥")
_TIGHT = set("|‖/∞∂∇∅.")
_OPENING = set("([{⟨⌊⌈")
_CLOSING = set(")]}⟩⌋⌉|‖!∞…⋯")
_STRETCHING = _OPENING | _CLOSING | set("↑↓↕⇑⇓")
_PRIMES = set("′″‴")
_WIDE_MARKS = set("⏞⏟⎴⎵⏜⏝←→↔")
_THIN, _THICK = "0.1667em", "0.2778em"


def lay_out(element: Element) -> None:
    """Adjusts one element whose children have been adjusted."""
    tag = element.tag
    for script in element[1:] if tag in _SCRIPTED else ():
        for operator in script.iter("mo"):
            if len(operator.text or "") == 1 and len(script):
                operator.attrib.update(lspace="0", rspace="0")
    if tag in ("mi", "mo"):
        _classify(element, element.text or "")
    elif tag == "mtable":
        _rule_table(element)
    elif tag == "mrow" and len(element) == 1 and element[0].text == ",":
        element[0].tag = "mn"  # In braces, a comma is part of its number.
    elif element.get("notation") == "updiagonalstrike" and (sign := _lone_sign(element)):
        # A drawn stroke can hide in the sign's own.
        element.tag, element.attrib, element.text, element[:] = "mo", {}, f"{sign}\u0338", []
    elif tag in _SEQUENCES:
        _space(element)
    elif tag in _UNDER and (element[0].text in _LIMITS or element[0].get("movablelimits") == "true"):
        element.tag, element[0].tag = _UNDER[tag], "mo"
        element[0].set("movablelimits", "true")
    elif tag in _SCRIPTED and "minsize" in element[0].attrib:
        element[0] = _padded(element[0], "0")  # Chromium enlarges a bracket only in a row.
    elif tag == "msup" and element[1].text in _PRIMES:
        # A prime's glyph is raised already.
        element.tag = "mrow"
    elif tag in ("mover", "munderover") and element[0].tag == "mstyle" and element[1].tag == "mpadded":
        _stretch_arrow(element)
    elif tag in ("mover", "munder"):
        _stretch_mark(element)


def _classify(token: Element, text: str) -> None:
    if len(text) != 1:
        return
    if text in ":;" or (unicodedata.category(text) == "Sm" and text not in _ORDINARY):
        token.tag = "mo"
    if "Α" <= text <= "Ω":
        token.set("mathvariant", "normal")
    if "minsize" in token.attrib:
        token.set("stretchy", "true")
    if text in _TIGHT or "minsize" in token.attrib:
        token.attrib.update(lspace="0", rspace="0")


def _lone_sign(element: Element) -> str:
    text = "".join(element.itertext())
    return text if len(text) == 1 and unicodedata.category(text) == "Sm" else ""


def _stretch_mark(element: Element) -> None:
    """Fonts seldom stretch a bar, so it becomes a border. They stretch a hat only in its combining form."""
    base, mark = element
    is_wide = len("".join(base.itertext())) > 1
    if mark.text in ("―", "‾") or (mark.text == "¯" and is_wide):
        element.tag, element.attrib = "menclose", {"notation": "top" if element.tag == "mover" else "bottom"}
        element.remove(mark)
    elif mark.text == "¯":
        mark.text = "―"  # The short one looks like a dot.
    elif mark.text in _WIDE_MARKS or (mark.text == "^" and is_wide):
        mark.text = mark.text.replace("^", "\u0302")
        mark.set("stretchy", "true")


def _stretch_arrow(element: Element) -> None:
    """Chromium sets the labels off centre if the arrow itself has space around it."""
    style, *labels = element
    arrow = style[0]
    arrow.attrib.update(stretchy="true", lspace="0", rspace="0")
    padded = [_padded(label[0], "0.8em") for label in labels]
    stack = Element(element.tag)
    stack.extend([arrow, *padded])
    element.tag, element[:] = "mrow", _padded(stack, _THICK)[:]


def _padded(element: Element, width: str) -> Element:
    row = Element("mrow")
    row.extend([Element("mspace", width=width), element, Element("mspace", width=width)])
    return row


def _space(row: Element) -> None:
    nothing = Element("none")
    spaced = []
    for before, item, after in zip([nothing, *row], row, [*row[1:], nothing], strict=False):
        if item.tag == "mo":
            _space_operator(before, item, after)
        is_function = _is_function(item)
        if is_function and before.tag not in ("none", "mo", "mspace"):
            spaced.append(Element("mspace", width=_THIN))
        spaced.append(item)
        if is_function and after.tag not in ("none", "mo") and not _is_function(after):
            spaced.append(Element("mspace", width=_THIN))
    row[:] = spaced


def _is_function(item: Element) -> bool:
    base = item[0] if item.tag in _SCRIPTED else item
    return base.tag == "mi" and base.text in _FUNCTIONS


def _space_operator(before: Element, operator: Element, after: Element) -> None:
    text = operator.text or ""
    if text in ("−", "+", "±") and before.tag == "mo" and before.text not in _CLOSING:
        operator.set("form", "prefix")
    elif len(text) > 1 and text[0].isalpha() and text != "mod":
        # A name such as `softmax` stands close to its bracket.
        operator.set("lspace", "0" if before.tag in ("none", "mo", "mspace") else _THIN)
        operator.set("rspace", "0" if after.tag in ("none", "mo") else _THIN)
    elif text == ":":
        operator.attrib.update(lspace=_THICK, rspace=_THICK)
    elif text == "∣" and "none" in (before.tag, after.tag):  # of a ket or a bra
        operator.attrib.update(lspace="0", rspace="0")
    elif text in _STRETCHING and "mtable" not in (before.tag, after.tag):
        operator.attrib.setdefault("stretchy", "false")


def _rule_table(table: Element) -> None:
    """MathML Core has no table rules or column spacing, so these become hints for the stylesheet."""
    if "columnspacing" in table.attrib:
        table.set("columnspacing", "0em")
    row_lines = ["none", *table.get("rowlines", "").split()]
    column_lines = ["none", *table.get("columnlines", "").split()]
    for y, row in enumerate(table):
        for x, cell in enumerate(row):
            sides = [
                side
                for side, lines, index in (("left", column_lines, x), ("top", row_lines, y))
                if index < len(lines) and lines[index] != "none"
            ]
            if sides:
                cell.set("notation", " ".join(sides))
