"""Footnote definitions: `[^label]:`, with further lines indented by four."""

import re

from rillmark.containers.container import Container
from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.inline.links import normalize_label
from rillmark.vocabulary import FootnoteEnd, FootnoteStart

_MARKER = re.compile(r"\[\^([^\[\]\s]{1,999})\]:")


def footnote_key(label: str) -> str:
    """What the document keeps the label's spelling under, and what `unresolved` calls it."""
    return f"^{normalize_label(label)}"


class Footnote(Container):
    __slots__ = ("label",)

    def __init__(self, cursor: Cursor, marker: re.Match[str]) -> None:
        super().__init__(cursor, len(marker[0]))
        self.label = marker[1]
        cursor.skip(len(marker[0]))
        cursor.indent = 0

    def continues(self, cursor: Cursor) -> bool:
        if cursor.char and cursor.indent < CODE_INDENT:
            return False
        cursor.take_indent(CODE_INDENT)
        return True

    def prefix(self) -> str:
        return " " * CODE_INDENT

    def definition(self) -> tuple[str, str]:
        return footnote_key(self.label), self.label

    def state(self) -> object:
        return ()

    def start_event(self) -> Event:
        return FootnoteStart(self.line, self.start, self.end, self.label)

    def end_event(self, end: int) -> Event:
        return FootnoteEnd(self.line, self.start, end)


def start_footnote(cursor: Cursor, plan: Plan) -> Container | None:
    marker = _MARKER.match(cursor.text, cursor.first)
    return None if marker is None else Footnote(cursor, marker)
