"""Fenced code blocks (spec 4.5). Lines leave as they end, and none is kept."""

import re

from ..containers.cursor import CODE_INDENT, Cursor
from ..inline.library import unescape
from .document import Document
from .events import CodeEnd, CodeLine, CodeStart
from .leaf import BlockKind, Leaf, LinePlan

OPENER = re.compile(r"(`{3,})([^`]*)\Z|(~{3,})(.*)", re.DOTALL)
_FIRST_WORD = re.compile(r"[^ \t\n]*")


class Fence(Leaf):
    __slots__ = ("_end", "_line", "_start", "indent", "info", "marker")
    verbatim = True
    owns_blank_lines = True

    def __init__(self, cursor: Cursor, opener: re.Match[str]) -> None:
        self._line, self._start, self._end = cursor.line, cursor.position, cursor.end
        self.indent = cursor.indent
        self.marker = opener[1] or opener[3]
        self.info = unescape((opener[2] or opener[4] or "").strip(" \t"))

    def open(self, cursor: Cursor, document: Document) -> bool:
        lang = _FIRST_WORD.findall(self.info)[0]
        document.events.append(CodeStart(self._line, self._start, self._end, True, lang, self.info))
        return True

    def is_closer(self, cursor: Cursor) -> bool:
        return (
            cursor.indent < CODE_INDENT
            and cursor.text.startswith(self.marker, cursor.first)
            and not cursor.content().rstrip(" \t").strip(cursor.char)
        )

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._end = end = cursor.end
        if cursor.char == self.marker[0] and self.is_closer(cursor):
            document.events.append(CodeEnd(self._line, self._start, end, closed=True))
            return False
        document.events.append(CodeLine(cursor.line, cursor.offset, end, cursor.rest(self.indent)))
        return True

    def close(self, document: Document) -> None:
        document.events.append(CodeEnd(self._line, self._start, self._end, closed=False))


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = OPENER.match(cursor.text, cursor.first)
    return None if opener is None else Fence(cursor, opener)


FENCE = BlockKind("`~", _start)
