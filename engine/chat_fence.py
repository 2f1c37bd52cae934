"""Fences as their writer meant them: with fences inside, without their item's indent, or never closed.

Most lines are certain and leave at once. From a line that is code only if a closer still comes, lines
are `held`. A closer makes them code. If the text ends first, the fence ended before them: it is marked
unclosed and they are given back to the machine.
"""

import re

from ..containers.cursor import CODE_INDENT, Cursor
from ..containers.events import Event
from ..containers.lists import Item, List
from ..containers.plan import Plan
from .bare_edit import REPLACE_MARKER, SEARCH_MARKER
from .document import Document
from .drafts import Draft
from .events import CodeLine
from .fence import FENCE, OPENER, Fence
from .leaf import Leaf, LinePlan

#: The most lines that wait for a closer.
MAX_HELD = 40
_MARKDOWN = frozenset({"markdown", "md", "mdx", "gfm"})
_PLAIN_TEXT = frozenset({"", "text", "txt", "plaintext", "plain"})
_DIFFS = frozenset({"diff", "patch", "udiff"})
_LABEL = re.compile(r"[ \t]?[a-zA-Z{][^`]*\Z")
_STRING_MARK = re.compile(r"\"\"\"|'''|<<[-~]? ?['\"]?([A-Z_]{2,20})\b")
_ITEM_FRONT = re.compile(r"[0-9]{1,9}[.)]?|[-*+•]")
_ITEM_OR_HEADING = re.compile(r"([0-9]{1,9})[.)] |([-*+•]) |#{2,6} |\*\*\w")


class ChatFence(Fence):
    """`_depth` counts open inner fences. `_string_end` ends the open multi-line string or here-document.

    `_margin` is set where the code began left of its item's text, to the indent of its first line.
    """

    __slots__ = (
        "_after_inner_fence",
        "_depth",
        "_gap",
        "_has_code",
        "_in_edit",
        "_item",
        "_margin",
        "_outdent_in_doubt",
        "_string_end",
        "held",
        "unread",
    )

    def __init__(self, cursor: Cursor, opener: re.Match[str], item: Item | None) -> None:
        super().__init__(cursor, opener)
        self._item = item
        self._gap = cursor.gap
        self._depth = 0
        self._has_code = self._in_edit = self._outdent_in_doubt = self._after_inner_fence = False
        self._string_end = ""
        self._margin: int | None = None
        self.held: list[tuple[Cursor, CodeLine]] = []
        self.unread: list[Cursor] = []

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        outdented = plan.kept < len(plan.frames)
        if outdented and not self._may_outdent(cursor, plan):
            return False
        if cursor.char == self.marker[0] and self._is_inner_opener(cursor):
            return self._holds_fences(cursor) and not (outdented and self._margin is None)
        return True

    def add(self, cursor: Cursor, document: Document) -> bool:
        if cursor.char:
            if self._item is not None and self._is_outdented(cursor) and not self._is_bare_fence(cursor):
                self._note_outdent(cursor)
            self._has_code = True
        if cursor.char == self.marker[0] and cursor.text.startswith(self.marker, cursor.first):
            return self._add_fence_line(cursor, document)
        if "<<" in cursor.text or ">>" in cursor.text or '"""' in cursor.text or "'''" in cursor.text:
            self._note_marks(cursor, document)
        elif self._string_end and cursor.content().rstrip(" ;)") == self._string_end:
            self._string_end = ""
        return self._add_code(cursor, document, doubtful=self._outdent_in_doubt)

    def close(self, document: Document) -> None:
        super().close(document)
        self.unread = [cursor for cursor, _ in self.held]
        if self._in_edit and self.unread and self._is_bare_fence(self.unread[0]):
            del self.unread[0]  # it was the closer after all

    def held_events(self) -> list[Event]:
        return [line for _, line in self.held]

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        may_be_item = plan.kept < len(plan.frames) and _ITEM_FRONT.fullmatch(cursor.text, cursor.first)
        return None if may_be_item else super().draft(cursor, plan, document)

    def code(self, cursor: Cursor) -> str:
        if self._margin is not None and cursor.char:
            return cursor.rest(cursor.indent - cursor.gap + self._margin)
        if self._item is not None and self._is_outdented(cursor):
            return cursor.rest(cursor.indent - cursor.gap if self._has_code else cursor.gap)
        return cursor.rest(self.indent)

    def _add_fence_line(self, cursor: Cursor, document: Document) -> bool:
        bare = self._is_bare_fence(cursor)
        if self._in_edit:
            return self._add_code(cursor, document, doubtful=bare or self._is_inner_opener(cursor))
        if self._is_inner_opener(cursor):
            self._depth += 1
            return self._add_code(cursor, document, doubtful=self.lang.lower() in _PLAIN_TEXT)
        if not bare:
            return self._add_code(cursor, document, doubtful=False)
        if self._depth:
            self._depth -= 1
            stays_open = self._add_code(cursor, document, doubtful=False)
            self._after_inner_fence = True
            return stays_open
        self._release(document)
        return self.end_with(cursor, document)

    def _add_code(self, cursor: Cursor, document: Document, *, doubtful: bool) -> bool:
        line = CodeLine(cursor.line, cursor.offset, cursor.end, self.code(cursor))
        if not (doubtful or self.held or self._after_inner_fence):
            self.end = cursor.end
            document.events.append(line)
            return True
        self.held.append((cursor, line))
        if len(self.held) < MAX_HELD:
            return True
        if self._outdent_in_doubt:
            self.close(document)
            return False
        self._release(document)
        return True

    def _release(self, document: Document) -> None:
        for cursor, line in self.held:
            self.end = cursor.end
            document.events.append(line)
        self.held.clear()
        self._after_inner_fence = self._outdent_in_doubt = False

    def _is_bare_fence(self, cursor: Cursor) -> bool:
        """Whether the line closes a fence, this one or an inner one."""
        if self.lang in _DIFFS and cursor.gap == self._gap + 1:
            return False  # a context line
        return self._is_near_margin(cursor) and self.is_marker_only(cursor)

    def _is_inner_opener(self, cursor: Cursor) -> bool:
        """A fence as long as ours with a language. A longer or shorter one is plain content."""
        return (
            self._is_near_margin(cursor)
            and self.lang not in _DIFFS
            and cursor.text.startswith(self.marker, cursor.first)
            and _LABEL.match(cursor.text, cursor.first + len(self.marker)) is not None
        )

    def _is_near_margin(self, cursor: Cursor) -> bool:
        return cursor.indent < CODE_INDENT or self._is_outdented(cursor)

    def _holds_fences(self, cursor: Cursor) -> bool:
        """Whether an opener here is inside this fence. If not, this one's closer was forgotten."""
        lang = self.lang.lower()
        quoted = self._in_edit or self._string_end or self._depth or cursor.gap > self._gap
        return bool(quoted or lang in _MARKDOWN or lang in _PLAIN_TEXT) and not self._outdent_in_doubt

    def _note_marks(self, cursor: Cursor, document: Document) -> None:
        if SEARCH_MARKER.match(cursor.text, cursor.first):
            self._in_edit = True
        elif self._in_edit and REPLACE_MARKER.match(cursor.text, cursor.first):
            self._in_edit, self._string_end = False, ""
            self._release(document)
        for mark in _STRING_MARK.finditer(cursor.text):
            if not self._string_end:
                self._string_end = mark[1] or mark[0]
            elif mark[0] == self._string_end:
                self._string_end = ""

    def _is_outdented(self, cursor: Cursor) -> bool:
        return bool(cursor.char) and cursor.gap < self._gap - self.indent

    def _may_outdent(self, cursor: Cursor, plan: Plan) -> bool:
        """Whether a line left of the item's text can be code. The next item of a list never is."""
        left = plan.frames[plan.kept :]
        if self._item is None or not all(type(frame) in (Item, List) for frame in left):
            return False
        marker = _ITEM_OR_HEADING.match(cursor.text, cursor.first)
        item = left[0]
        if marker is None or not isinstance(item, Item):
            return True
        if marker[1] and item.number is not None:
            return int(marker[1]) not in (item.number + 1, item.number)
        is_yaml = self.lang in ("yaml", "yml") or self.lang in _DIFFS
        return marker[2] != item.marker or self._margin is not None or (is_yaml and not self._has_code)

    def _note_outdent(self, cursor: Cursor) -> None:
        looks_like_markdown = _ITEM_OR_HEADING.match(cursor.text, cursor.first) is not None
        if not self._has_code:
            self._margin = cursor.gap
            looks_like_markdown |= cursor.line > self.line + 1
        if self._margin is None or looks_like_markdown:
            self._outdent_in_doubt = True


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = OPENER.match(cursor.text, cursor.first)
    if opener is None:
        return None
    parent = plan.parent
    if type(parent) is List and plan.kept > 1:
        parent = plan.frames[plan.kept - 2]  # the fence ends that list
    return ChatFence(cursor, opener, parent if type(parent) is Item else None)


CHAT_FENCE = FENCE._replace(start=_start)
