"""The blocks of a `BlockRule`: a container, a verbatim leaf, and the line that closes the first."""

import re
from collections.abc import Sequence

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.lists import Item
from rillmark.containers.plan import Plan
from rillmark.containers.quote import Quote
from rillmark.engine.document import Document
from rillmark.engine.drafts import CodeDraft, Draft
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.extensions.api.extension import BlockRule
from rillmark.extensions.api.guarded import guarded
from rillmark.inline.patterns import pattern
from rillmark.vocabulary import BlockEnd, BlockStart, CodeStart

_ITEM_MARKER = pattern(r"(?:[-+*]|[0-9]{1,9}[.)])(?=\s)|•")


class _Opened:
    """One block's rule, with what its opener said."""

    __slots__ = ("_closer", "_line", "_match", "_span", "rule")

    def __init__(self, rule: BlockRule, cursor: Cursor, match: re.Match[str]) -> None:
        self.rule, self._match, self._line = rule, match, cursor.line
        self._span = cursor.position, cursor.position + len(match[0])
        closer = guarded(rule.closer, match) if callable(rule.closer) else rule.closer
        self._closer = re.compile(rf"(?:{closer})[ \t]*") if closer else None

    def is_closed_by(self, cursor: Cursor) -> bool:
        return self._closer is not None and self._closer.fullmatch(cursor.text, cursor.first) is not None

    def state(self) -> object:
        return self.rule, self._closer

    def start_event(self) -> Event:
        rule, (start, end) = self.rule, self._span
        if rule.start_event and (event := guarded(rule.start_event, self._line, start, end, self._match)):
            return event
        attributes = {name: value.strip() for name, value in self._match.groupdict().items() if value}
        return BlockStart(self._line, start, end, rule.name, attributes.get("title", ""), attributes)

    def end_event(self, end: int, closed: bool) -> Event:
        rule, start = self.rule, self._span[0]
        if rule.end_event and (event := guarded(rule.end_event, self._line, start, end)):
            return event
        return BlockEnd(self._line, start, end, rule.name, closed or not (rule.closer and rule.needs_closer))


class RuledContainer(Container):
    __slots__ = ("_indent", "opened")

    def __init__(self, opened: _Opened, cursor: Cursor, width: int) -> None:
        super().__init__(cursor, width)
        self.opened = opened
        self._indent = opened.rule.indent and opened.rule.indent + cursor.indent
        cursor.skip(width)
        cursor.indent = 0

    def continues(self, cursor: Cursor) -> bool:
        if cursor.char and cursor.indent < self._indent:
            return False
        cursor.take_indent(self._indent)
        return True

    def prefix(self) -> str:
        return " " * self._indent

    def state(self) -> object:
        return self.opened.state(), self._indent

    def start_event(self) -> Event:
        return self.opened.start_event()

    def end_event(self, end: int) -> Event:
        return self.opened.end_event(end, closed=False)


class _RuledQuote(Quote):
    __slots__ = ("_opened",)

    def __init__(self, opened: _Opened, cursor: Cursor, width: int) -> None:
        super().__init__(cursor, width)
        self._opened = opened
        cursor.skip(width)

    def state(self) -> object:
        return self._opened.state()

    def start_event(self) -> Event:
        return self._opened.start_event()

    def end_event(self, end: int) -> Event:
        return self._opened.end_event(end, closed=True)


class _Closer(Leaf):
    """The plan has kept the container, so that this can end it as closed."""

    __slots__ = ("_frames",)

    def __init__(self, frames: list[Container]) -> None:
        self._frames = frames

    def add(self, cursor: Cursor, document: Document) -> bool:
        container = self._frames.pop()
        assert isinstance(container, RuledContainer)
        document.events.append(container.opened.end_event(cursor.end, closed=True))
        return False


class RuledVerbatim(Leaf):
    __slots__ = ("_body", "_end", "_indent", "_line", "_start", "opened")
    verbatim = True
    owns_blank_lines = True

    def __init__(self, opened: _Opened, cursor: Cursor, width: int) -> None:
        self.opened = opened
        self._line, self._start, self._end = cursor.line, cursor.position, cursor.end
        self._body, self._indent = cursor.first + width, cursor.indent

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        return plan.kept == len(plan.frames) or self.opened.is_closed_by(cursor)

    def open(self, cursor: Cursor, document: Document) -> bool:
        document.events += self._opening()
        if (text := cursor.text[self._body :]).strip():
            document.events.append(CodeLine(cursor.line, cursor.offset + self._body, cursor.end, text))
        return True

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._end = cursor.end
        if self.opened.is_closed_by(cursor):
            document.events += self._closing(closed=True)
            return False
        document.events.append(CodeLine(cursor.line, cursor.offset, cursor.end, cursor.rest(self._indent)))
        return True

    def end_events(self) -> list[Event]:
        return self._closing(closed=False)

    def state(self) -> object:
        return self.opened.state(), self._indent

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        if cursor.position == self._start:
            text = cursor.text[self._body :]
            return CodeDraft(self._opening(), text) if text.strip() else None
        may_close = self.opened.is_closed_by(cursor) or self.opened.rule.marker.startswith(cursor.content())
        return None if may_close else CodeDraft((), cursor.rest(self._indent))

    def _opening(self) -> list[Event]:
        return [self.opened.start_event(), CodeStart(self._line, self._start, self._start, fenced=False)]

    def _closing(self, *, closed: bool) -> list[Event]:
        return [CodeEnd(self._line, self._start, self._end, True), self.opened.end_event(self._end, closed)]


def is_tag(block: Container | Leaf | None) -> bool:
    return isinstance(block, (RuledContainer, RuledVerbatim)) and block.opened.rule.marker == "<"


def stays_in_tag(cursor: Cursor, frames: Sequence[Container], index: int, leaf: Leaf | None) -> bool:
    """The body of a tag in an item needs no indent. The list's next item ends it."""
    item = frames[index]
    if not (is_tag(frames[index + 1] if index + 1 < len(frames) else leaf) and type(item) is Item):
        return False
    marker = None if leaf and leaf.verbatim else _ITEM_MARKER.match(cursor.text, cursor.first)
    return marker is None or marker[0][-1] != item.marker


def block_kinds(blocks: Sequence[BlockRule | BlockKind]) -> list[BlockKind]:
    return [block_kind(rule) if isinstance(rule, BlockRule) else rule for rule in blocks]


def block_kind(rule: BlockRule) -> BlockKind:
    opener, marker = pattern(rule.opener), rule.marker

    def start(cursor: Cursor, plan: LinePlan) -> Container | Leaf | None:
        if rule.closer and not rule.verbatim and (closer := _closer_of(rule, cursor, plan)):
            return closer
        if not cursor.text.startswith(marker, cursor.first):
            return None
        match, above = opener.match(cursor.text, cursor.first), plan.previous
        if not (match and match[0]):
            return None
        if plan.interrupts and isinstance(above, ParagraphLeaf) and not guarded(rule.interrupts, above.lines):
            return None
        kind = (
            RuledVerbatim if rule.verbatim else RuledContainer if rule.closer or rule.indent else _RuledQuote
        )
        return kind(_Opened(rule, cursor, match), cursor, len(match[0]))

    beginnings = (re.escape(marker[:end]) for end in range(1, len(marker)))
    partial = "|".join([*beginnings, re.escape(marker) + ".{0,200}"]) if rule.front is None else rule.front
    return BlockKind(marker[0], start, partial)


def _closer_of(rule: BlockRule, cursor: Cursor, plan: LinePlan) -> Leaf | None:
    """It closes the innermost block that it fits, even from a line that lacks the prefixes around that."""
    for index in () if plan.opened else reversed(range(len(plan.frames))):
        frame = plan.frames[index]
        if (frame.marks_every_line and index < plan.kept) or frame.is_sealed:
            break
        if (
            isinstance(frame, RuledContainer)
            and frame.opened.rule is rule
            and frame.opened.is_closed_by(cursor)
        ):
            plan.kept = index + 1
            return _Closer(plan.frames)
    return None
