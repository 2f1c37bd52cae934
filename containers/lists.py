"""Lists and their items (spec 5.2 and 5.3)."""

import re

from rillmark.containers.container import Container
from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event, ItemEnd, ItemStart, ListEnd, ListStart
from rillmark.containers.plan import Plan

_NUMBER = re.compile(r"([0-9]{1,9})([.)])(?![^ \t])")


class Item(Container):
    """`width` is the indent that its further lines need. `marker` decides which list it joins.

    `gap` is the column of its marker.
    """

    __slots__ = ("checked", "empty", "gap", "marker", "number", "width")

    def __init__(self, cursor: Cursor, marker_width: int, marker: str, number: int | None) -> None:
        """Reads the marker and the spaces that belong to it."""
        self.line = cursor.line
        self.start = start = cursor.offset + cursor.first
        self.end = start + marker_width
        self.marker = marker
        self.number = number
        self.gap = cursor.column - cursor.margin
        self.checked: bool | None = None
        self.empty = True
        width = cursor.indent + marker_width
        cursor.skip(marker_width)
        if cursor.char and cursor.indent <= CODE_INDENT:
            self.width = width + cursor.indent
            cursor.indent = 0
        else:
            self.width = width + 1
            cursor.take_indent(1)

    def continues(self, cursor: Cursor) -> bool:
        if not cursor.char:
            cursor.take_indent(self.width)
            return not self.empty  # an item begins with at most one blank line
        if cursor.indent < self.width:
            return False
        cursor.indent -= self.width
        return True

    def prefix(self) -> str:
        return " " * self.width

    def state(self) -> object:
        return None if self.empty else (self.width, self.gap, self.marker, self.number)

    def start_event(self) -> Event:
        return ItemStart(self.line, self.start, self.end, self.number, self.checked)

    def end_event(self, end: int) -> Event:
        return ItemEnd(self.line, self.start, end)


class List(Container):
    """Has no prefix of its own: it lasts until a block other than one of its items starts in it."""

    __slots__ = ("marker", "number", "tight")

    def __init__(self, first: Item) -> None:
        self.line, self.start, self.end = first.line, first.start, first.end
        self.marker = first.marker
        self.number = first.number
        self.tight = True

    def continues(self, cursor: Cursor) -> bool:
        return True

    def state(self) -> object:
        return self.marker

    def start_event(self) -> Event:
        return ListStart(self.line, self.start, self.end, self.number, self.marker)

    def end_event(self, end: int) -> Event:
        return ListEnd(self.line, self.start, end, self.tight)


def start_bullet_item(cursor: Cursor, plan: Plan) -> Item | None:
    if cursor.text[cursor.first + 1 : cursor.first + 2] not in " \t":
        return None
    if plan.interrupts and cursor.content().rstrip(" \t") == cursor.char:
        return None
    return Item(cursor, 1, cursor.char, None)


def start_numbered_item(cursor: Cursor, plan: Plan) -> Item | None:
    match = _NUMBER.match(cursor.text, cursor.first)
    if match is None:
        return None
    number = int(match[1])
    if plan.interrupts and (number != 1 or cursor.content().rstrip(" \t") == match[0]):
        return None
    return Item(cursor, len(match[0]), match[2], number)
