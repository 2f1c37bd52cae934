"""The `math` hook: untrusted TeX as MathML, by latex2mathml.

The library is lenient: it prints unknown commands, drops what it cannot place and passes markup through.
So the TeX is checked before, the tree is checked after, and any doubt leaves the source visible.
"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from rillmark.render.math.mathml_core import UnsupportedMathError, adapt, write
from rillmark.render.math.mathml_lines import is_short, pieces
from rillmark.render.math.mathml_tex import ESCAPE_OR_MARK, normalize
from rillmark.render.math.tex_macros import expanded

MAX_TEX = 5000
_MAX_BRACE_DEPTH = 24
_MAX_CACHED_TEX = 400
_BREAK = '<span class="math-break"></span>'

# These define macros, carry attributes, or put content out of sight or on top of other content.
_REFUSED = re.compile(
    r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator|href|class|style|unicode"
    r"|mathchoice|(?:math)?[lrc]lap|smash|raise|lower|move(?:left|right)|rule|f?colorbox)(?![a-zA-Z])"
    r"|[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff\ufffe\uffff]|&#"
)
# Letters and digits that are instructions, not content.
_INSTRUCTION = re.compile(
    r"\\begin\{array\}\s*\{[lcr| ]*\}|\\(?:begin|end|(?:text)?color)\s*\{#?\w{1,16}\*?\}"
    r"|\\(?:m?kern|[hm]skip|[hm]space)[\s{]*[-\d.]+\s*[a-z]{2}|\\[a-zA-Z]+|\\.",
    re.DOTALL,
)


def mathml(tex: str, display: bool) -> str | None:
    """A `<math>` element, or None for TeX that cannot be shown safely and in full.

    A long inline formula is a `<span>` of one or more, between which a line can break.
    """
    # A preview asks for the same formula again with each chunk after it.
    return _cached(tex, display) if len(tex) <= _MAX_CACHED_TEX else _typeset(tex, display)


def _typeset(tex: str, display: bool) -> str | None:
    if len(tex) > MAX_TEX or not _is_balanced(tex) or _REFUSED.search(tex := expanded(tex)):
        return None
    try:
        tex = normalize(tex)
        tree = convert_to_element(tex, display="block" if display else "inline")
    except Exception:  # The library's errors share no base class, and bad TeX also raises built-in ones.
        return None
    try:
        adapt(tree)
    except UnsupportedMathError:
        return None
    if not _shows_everything(tree, tex):
        return None
    if display or is_short(tree):
        return write(tree)
    # Firefox scrolls no <math>, so each piece has a box of its own.
    boxes = _BREAK.join(f'<span class="math-piece">{write(piece)}</span>' for piece in pieces(tree))
    return f"<span>{boxes}</span>"


_cached = lru_cache(512)(_typeset)


def _is_balanced(tex: str) -> bool:
    depth = 0
    for mark in ESCAPE_OR_MARK.findall(tex):
        depth += (mark == "{") - (mark == "}")
        if not 0 <= depth <= _MAX_BRACE_DEPTH:
            return False
    return depth == 0


def _shows_everything(tree: Element, tex: str) -> bool:
    return _letters(_INSTRUCTION.sub("", tex)) <= _letters("".join(tree.itertext()))


def _letters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKD", text)))
