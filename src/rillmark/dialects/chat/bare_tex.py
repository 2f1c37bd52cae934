r"""TeX that needs no delimiters in running text: an environment, `\boxed{…}` and `\ce{…}`.

They may run over several lines, and so may single dollars around an environment.
"""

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
_NAMES = ("boxed", "ce", "pu")
_COMMAND = pattern(rf"\\(?:{'|'.join(_NAMES)}) ?\{{")
_ARRIVING_COMMANDS = frozenset("\\" + name[:end] for name in _NAMES for end in range(1, len(name) + 1))
_BRACE = pattern(rf"{_COMMAND.pattern}|\\.|[{{}}`]", re.DOTALL)
_LONGEST_ARGUMENT = 1000
_INNER_MATH = pattern(r"(?<!\\)(\$\$?)([^$]*[^$\\])\1(?!\d)")
_SPECIAL = pattern(r"(?<!\\)[$%#]")


def _argument_end(source: str, command: re.Match[str]) -> int | None:
    """After its closing brace, or past the text's end if that has not come.

    The search stops at the next command of its kind, so that a run of open ones costs linear time.
    """
    depth, start = 1, command.end()
    for brace in _BRACE.finditer(source, start, start + _LONGEST_ARGUMENT):
        if brace[0] in ("`", command[0]):
            return None
        depth += (brace[0][-1] == "{" and brace[0] != "\\{") - (brace[0] == "}")
        if not depth:
            return brace.end()
    return len(source) + 1 if len(source) < start + _LONGEST_ARGUMENT else None


def _command(state: InlineState, silent: bool) -> bool:
    """One with no argument, or with dots for one, is only being talked about."""
    source, found = state.src, _COMMAND.match(state.src, state.pos)
    end = found and _argument_end(source, found)
    if not (found and end and end <= len(source) and source[found.end() : end - 1].strip(". …")):
        return False
    return state.push_node(Math(_escaped(source[state.pos : end]), False), end)


def _escaped(tex: str) -> str:
    """It was written as text, where `%` begins no comment and `$` is a currency, unless it has a partner."""
    return _SPECIAL.sub(r"\\\g<0>", _INNER_MATH.sub(r"\2", tex))


def _unfinished_command(state: InlineState) -> bool:
    source, found = state.src, _COMMAND.match(state.src, state.pos)
    if found is None:
        return source[state.pos : state.pos + 8] in _ARRIVING_COMMANDS and state.end_in()
    if _argument_end(source, found) != len(source) + 1:
        return False
    if not source[found.end() :].strip(". …"):
        return state.end_in()
    return state.end_in(Math(_escaped(source[state.pos :]), False, closed=False))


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


BARE_TEX = (
    Rule("\\", _command, when="(?=[bcp])", unfinished=_unfinished_command, multiline=True),
    Rule("\\", _bare, when="(?=begin)"),
    Rule("\\", when="(?=b)", unfinished=_unfinished_bare, multiline=True),
    Rule("$", _between_dollars, unfinished=_unfinished_dollars, multiline=True),
)
