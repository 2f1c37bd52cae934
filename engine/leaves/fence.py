"""Fenced code blocks (spec 4.5). Lines leave as they end, and none is kept."""

import re
from collections.abc import Sequence

from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event
from rillmark.engine.document import Document
from rillmark.engine.drafts import CodeDraft, Draft
from rillmark.engine.events import CodeEnd, CodeLine, CodeStart
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.inline.escapes import unescape
from rillmark.inline.patterns import pattern

OPENER = pattern(r"(`{3,})([^`]*)\Z|(~{3,})(.*)", re.DOTALL)


class Fence(Leaf):
    __slots__ = ("end", "indent", "info", "line", "marker", "start")
    verbatim = True
    owns_blank_lines = True

    def __init__(self, cursor: Cursor, opener: re.Match[str]) -> None:
        self.line, self.start, self.end = cursor.line, cursor.position, cursor.end
        self.indent = cursor.indent
        self.marker: str = opener[1] or opener[3]
        self.info = (opener[2] or opener[4] or "").strip(" 	")  # as written

    def open(self, cursor: Cursor, document: Document) -> bool:
        document.events.append(self.start_event(document))
        return True

    def start_event(self, document: Document) -> Event:
        return document.code_start(self.line, self.start, self.end, self.info, document.lead_in)

    def add(self, cursor: Cursor, document: Document) -> bool:
        if cursor.char == self.marker[0] and cursor.indent < CODE_INDENT and self.is_marker_only(cursor):
            return self.end_with(cursor, document)
        self.end = cursor.end
        document.events.append(CodeLine(cursor.line, cursor.offset, cursor.end, self.code(cursor)))
        return True

    def end_event(self) -> Event | None:
        return CodeEnd(self.line, self.start, self.end, closed=False)

    def state(self) -> object:
        return self.marker, self.indent

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        text = cursor.content()
        if cursor.line == self.line or self.marker.startswith(text) or text.startswith(self.marker):
            return None
        return CodeDraft(self.held_events(), self.code(cursor))

    def code(self, cursor: Cursor) -> str:
        return cursor.rest(self.indent)

    def is_marker_only(self, cursor: Cursor) -> bool:
        text = cursor.content()
        return text.startswith(self.marker) and not text.rstrip(" \t").strip(cursor.char)

    def end_with(self, closer: Cursor, document: Document) -> bool:
        document.events.append(CodeEnd(self.line, self.start, closer.end, closed=True))
        return False


def plain_code_start(
    line: int, start: int, end: int, source: str | None, lead_in: Sequence[str]
) -> CodeStart:
    """The language is the info string's first word."""
    info = unescape(source or "")
    return CodeStart(line, start, end, source is not None, "".join(info.split()[:1]), info)


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = OPENER.match(cursor.text, cursor.first)
    return None if opener is None else Fence(cursor, opener)


FENCE = BlockKind("`~", _start, partial="``?|~~?")
