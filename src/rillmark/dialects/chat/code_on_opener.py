"""A whole fence on one line: a language, the code and the closer."""

import re

from rillmark.containers.cursor import Cursor
from rillmark.engine.document import Document
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.inline.patterns import pattern
from rillmark.vocabulary import CodeStart

#: A language's name is dropped from the code, so it must not be the first word of a command.
_DATA = "json[c5l]?|ya?ml|toml|xml|html|svg|s?css|sql|graphql|latex|regex|plaintext|js|jsx|javascript|ts|tsx"
_SOURCE = "typescript|cpp|c\\+\\+|csharp|rust|kotlin"
_SHELLS = "bash|sh|shell|zsh|powershell|console"
_PROGRAMS = "python3?|py|go|java|ruby|perl|php|lua|swift|c|r"
_FENCE = pattern(
    rf"(`{{3,}}+)((?i:{_DATA}|{_SOURCE}|{_SHELLS}|{_PROGRAMS}))(?:[ \t]++|(?=[{{\[<]))([^`]+)\1[ \t]*\Z"
)
_ARGUMENTS = pattern(r"-|<+ |[\w./~-]+\.\w{1,4}(?:\s|\Z)|\.{0,2}/|(?:run|build|test|get|mod|install) ")
_SIGN_OF_CODE = pattern(r"[(={;]|\Aimport ")
_SHELL, _PROGRAM = pattern(_SHELLS, re.IGNORECASE), pattern(_PROGRAMS, re.IGNORECASE)


class OneLineFence(Leaf):
    __slots__ = ("_found",)

    def __init__(self, found: re.Match[str]) -> None:
        self._found = found

    def add(self, cursor: Cursor, document: Document) -> bool:
        found, line, offset = self._found, cursor.line, cursor.offset
        document.events += (
            CodeStart(line, cursor.position, offset + found.end(2), True, found[2], found[2]),
            CodeLine(line, offset + found.start(3), offset + found.end(3), found[3].rstrip(" \t")),
            CodeEnd(line, cursor.position, cursor.end, closed=True),
        )
        return False


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    found = _FENCE.match(cursor.text, cursor.first)
    if found is None:
        return None
    lang, code = found[2], found[3]
    is_program = _PROGRAM.fullmatch(lang)
    if (is_program or _SHELL.fullmatch(lang)) and _ARGUMENTS.match(code):
        return None
    if code.startswith(("= ", "+ ")) or (is_program and not _SIGN_OF_CODE.search(code)):
        return None
    return OneLineFence(found)


ONE_LINE_FENCE = BlockKind("`", _start, partial=r"`{3,}+[^`]++`{1,2}")
