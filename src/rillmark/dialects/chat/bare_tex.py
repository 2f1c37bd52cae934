r"""TeX environments in running text, bare or between single dollars. They may run over several lines."""

import re

from rillmark.dialects.chat.tex_or_text import reads_as_prose
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState
from rillmark.vocabulary import Math

#: The names of the environments that hold math.
ENVIRONMENT = (
    r"(?:align(?:at|ed|edat)?|flalign|eqnarray|equation|gather(?:ed)?|multline|split|[dr]?cases|array"
    r"|(?:[pbBvV]|small)?matrix)\*?"
)
BEGIN = pattern(rf"\\begin(\{{{ENVIRONMENT}\}})")
_BODY = r"(?:[^\\$`]++|\\(?!(?:begin|end)\1).)*+"
_BARE = pattern(rf"\\begin(\{{{ENVIRONMENT}\}})({_BODY})(\\end\1)?", re.DOTALL)
_DOLLARS = pattern(r"(?<![\w$])\$((?:[^\\$`]++|\\.)*+)(\$(?![\d$]))?", re.DOTALL)
_ARRIVING_BEGIN = pattern(r"\\b(?:e(?:g(?:i(?:n(?:\{[a-zA-Z*]{0,12})?)?)?)?)?")
_ARRIVING_ON_NEXT_LINE = pattern(r" *\n(?:\\[a-zA-Z{*]{1,18})?")


def _bare(state: InlineState, silent: bool) -> bool:
    """One with neither rows nor columns is only being talked about."""
    found = _BARE.match(state.src, state.pos)
    if found is None or not found[3] or not any(sign in found[2] for sign in "&\\="):
        return False
    return state.push_node(Math(found[0], False), found.end())


def _unfinished_bare(state: InlineState) -> bool:
    found = _BARE.fullmatch(state.src, state.pos)
    if found is None:
        return _ARRIVING_BEGIN.fullmatch(state.src, state.pos) is not None and state.end_in()
    if not any(sign in found[2] for sign in "&\\="):
        return len(found[2]) < 20 and state.end_in()
    return state.end_in(Math(found[0], False, closed=False))


def _leads_to_environment(tex: str) -> bool:
    begin = BEGIN.search(tex)
    return begin is not None and not reads_as_prose(tex[: begin.start()])


def _between_dollars(state: InlineState, silent: bool) -> bool:
    found = _DOLLARS.match(state.src, state.pos)
    if found is None or not (found[2] and "\\end{" in found[1] and _leads_to_environment(found[1])):
        return False
    return state.push_node(Math(found[1].strip(), False), found.end())


def _unfinished_dollars(state: InlineState) -> bool:
    found = _DOLLARS.fullmatch(state.src, state.pos)
    if found is None or found[2]:
        return False
    if not _leads_to_environment(found[1]):
        return _ARRIVING_ON_NEXT_LINE.fullmatch(found[1]) is not None and state.end_in()
    return state.end_in(Math(found[1].lstrip(), False, closed=False))


ENVIRONMENTS = (
    Rule("\\", _bare, when="(?=begin)"),
    Rule("\\", when="(?=b)", unfinished=_unfinished_bare, multiline=True),
    Rule("$", _between_dollars, unfinished=_unfinished_dollars, multiline=True),
)
