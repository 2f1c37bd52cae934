"""Cuts a long inline formula where TeX would break its line, since Chromium breaks no line in MathML."""

import re
from xml.etree.ElementTree import Element

_BREAKS_AFTER = set("=≠≈≡∼≃≅∝<>≤≥≪≫∈∉⊂⊆⊃⊇→⇒⟹⇔⟺↦+−±×·⋅÷∪∩∧∨,;")
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
_WIDE = re.compile("[\u2e80-\ud7ff\uff00-\uff60]")
#: In widths of a Latin letter: a formula that fits any line, and the least that is worth a piece.
_SHORT, _LEAST = 20, 6


def is_short(math: Element) -> bool:
    return _length(math) <= _SHORT


def pieces(math: Element) -> list[Element]:
    """The formula as one or more `<math>` elements. Brackets stay whole unless they hold much."""
    row = math
    while len(row) == 1 and row[0].tag == "mrow":
        row = row[0]
    if any(item.get("stretchy") == "true" and "maxsize" not in item.attrib for item in row):
        return [math]  # Such a bracket takes its height from the whole row.
    runs: list[list[Element]] = [[]]
    length = depth = 0
    for item in row:
        runs[-1].append(item)
        length += _length(item)
        depth += (item.text in _OPENING) - (item.text in _CLOSING)
        is_break = item.tag == "mo" and item.text in _BREAKS_AFTER and item.get("form") != "prefix"
        if is_break and length >= (_SHORT // 2 if depth > 0 else _LEAST) and item is not row[-1]:
            item.set("form", "infix")
            runs.append([])
            length = 0
    return [_formula(math, run) for run in runs]


def _length(element: Element) -> int:
    text = "".join(element.itertext())
    return len(text) + len(_WIDE.findall(text))


def _formula(math: Element, items: list[Element]) -> Element:
    formula, row = Element("math", math.attrib), Element("mrow")
    row.extend(items)
    formula.append(row)
    return formula
