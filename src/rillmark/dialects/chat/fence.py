"""Fences as their writer meant them: with fences inside, without their item's indent, or never closed.

Most lines are certain and leave at once. From a line that is code only if a closer still comes, lines
are held. A closer makes them code. If none comes, the block ended before them, or at the held line that
could have been its closer, and the rest is given back to the machine.

A string that seems open may be a stray quote mark. It overrules a valid closer only if it ends, and the
fences within it pair.
"""

import re
from collections.abc import Iterable
from copy import copy
from enum import Enum, auto

from rillmark.containers.container import Container
from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event
from rillmark.containers.lists import Item
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.fence_outdent import PARTIAL_ITEM, Outdent
from rillmark.dialects.chat.fence_quoting import Quoting, only_ends_string
from rillmark.dialects.targets.fences import fence_start
from rillmark.dialects.targets.info_string import info_as_meant, parse_info
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.fence import FENCE, OPENER, Fence
from rillmark.inline.compiling import mypyc_attr
from rillmark.inline.patterns import pattern

#: The most lines that wait for a closer.
MAX_HELD = 80
#: No habit gives a fence that begins so. It is taken at its word, and can therefore hold any text.
EXACT = "~~~~"
_MARKDOWN = frozenset({"markdown", "md", "mdx", "gfm"})
_PLAIN_TEXT = frozenset({"", "text", "txt", "plaintext", "plain"})
_DIFFS = frozenset({"diff", "patch", "udiff"})
_LABEL = pattern(r"[ \t]?[a-zA-Z{][^`]*\Z")
_SENTENCE = pattern(
    r"[ \t]*([A-Z][a-z']*(?:,? [^`=]*[a-z])?[.!?:]|[A-Z][a-z']*,?(?: [a-z']+){2}[^`=]*)[ \t]*\Z"
)


class _Likely(Enum):
    """What held lines are taken for when there are too many to go on waiting."""

    CODE = auto()
    TEXT = auto()


@mypyc_attr(serializable=True)
class ChatFence(Fence):
    """`_depth` counts open inner fences. `_fallback` indexes the held line that closes the block if
    no other does.

    A `_suspect` is a bare fence that may be the closer or an inner opener. The line after it tells:
    an opener has code right under it.
    """

    def __init__(self, cursor: Cursor, opener: re.Match[str], in_item: bool) -> None:
        super().__init__(cursor, opener)
        self.lang = parse_info(self.info)[0]
        self._gap, self._dedent = cursor.gap, self.indent
        self._outdent = Outdent(cursor) if in_item else None
        self._quoting = Quoting(self.lang.lower())
        self._previous = cursor
        self._depth = 0
        self._doubt: _Likely | None = None
        self._fallback: int | None = None
        self._suspect = self._has_code = False
        self._held: list[tuple[Cursor, CodeLine]] = []
        self.unread = []

    def start_event(self, document: Document) -> Event:
        return fence_start(self.line, self.start, self.end, self.info, document.lead_in, info_as_meant)

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        outdented = plan.kept < len(plan.frames)
        if not (outdented or self._suspect or cursor.char == self.marker[0]):
            return True
        left_item = outdented and self._outdent is not None and self._outdent.margin is None
        if self._suspect and (not cursor.char or (left_item and self._quoting.string_end)):
            return False
        if outdented and not (self._outdent and self._outdent.allows(cursor, plan, self.lang)):
            return False
        if cursor.char == self.marker[0] and self._is_inner_opener(cursor):
            return self._holds_fences(cursor) and not left_item
        return True

    def add(self, cursor: Cursor, document: Document) -> bool:
        if self._suspect:
            self._suspect = False
            self._depth += 1
        if not self._has_code and cursor.char:
            self._has_code = True
            if cursor.indent >= 0:  # code left of its opener keeps its own indents
                self._dedent = min(self.indent, cursor.indent)
        if cursor.char == self.marker[0] and cursor.text.startswith(self.marker, cursor.first):
            return self._add_fence_line(cursor, document)
        if self._outdent and cursor.char and self._outdent.read(cursor):
            self._start_doubt(_Likely.TEXT)
        string_end = self._quoting.string_end
        if self._quoting.read(cursor):
            if string_end and self._fallback is not None and not self._is_paired(cursor, string_end):
                self._held.append((cursor, CodeLine(cursor.line, cursor.offset, cursor.end, "")))  # goes back
                self._end_at(self._fallback, document, closed=True)
                return False
            self._depth = 0
            self._release(document)
        elif (
            cursor.text.endswith(self.marker)
            and cursor.text.count(self.marker) == 1
            and not self._may_quote()
        ):
            self._start_doubt(_Likely.TEXT, may_close=True)  # a closer with no line of its own
        return self._add_code(cursor, document)

    def close(self, document: Document) -> None:
        is_overruled = self._suspect and not self._quoting.string_end  # by the fence that came last
        self._end_at(len(self._held) - 1 if is_overruled else self._fallback, document, closed=self._suspect)

    def _end_at(self, index: int | None, document: Document, *, closed: bool) -> None:
        """End at the held line with this index, or with None before them all."""
        held = self._held
        if index is not None:
            closer, line = held[index]
            document.events += (line for _, line in held[:index])
            if not self.is_marker_only(closer):
                document.events.append(
                    CodeLine(line.line, line.start, line.end, line.text.rstrip(self.marker[0]))
                )
            self.end, held = closer.end, held[index + 1 :]
            # An edit may lack its last marker. With nothing after it, this closer is the block's own.
            closed |= self._quoting.in_edit and not any(cursor.char for cursor, _ in held)
        document.events.append(CodeEnd(self.line, self.start, self.end, closed))
        self.unread = [cursor for cursor, _ in held]

    def state(self) -> object:
        outdent = self._outdent.state() if self._outdent else ()
        if self._doubt or not self._has_code or outdent is None:
            return None
        opener = self.marker, self.indent, self.lang, self._gap, self._dedent
        return (
            opener,
            outdent,
            self._quoting.state(),
            self._depth,
            self._introduces(),
            not self._previous.char,
        )

    def resumed(self, lines: int, characters: int) -> Leaf:
        twin, previous = copy(self), self._previous
        twin._outdent, twin._quoting, twin._held = copy(self._outdent), copy(self._quoting), []
        twin.line += lines
        twin._previous = Cursor(previous.text, previous.line + lines, previous.offset + characters)
        return twin

    def held_events(self) -> list[Event]:
        return [line for _, line in self._held[: len(self._held) - self._suspect]]

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        if self._suspect or (
            plan.kept < len(plan.frames) and PARTIAL_ITEM.fullmatch(cursor.text, cursor.first)
        ):
            return None
        return super().draft(cursor, plan, document)

    def code(self, cursor: Cursor) -> str:
        code = self._outdent.code(cursor) if self._outdent else None
        return cursor.rest(self._dedent) if code is None else code

    def _add_fence_line(self, cursor: Cursor, document: Document) -> bool:
        bare = self._is_near_margin(cursor) and self.is_marker_only(cursor)
        quoting = self._quoting
        in_diff = self.lang in _DIFFS and cursor.gap == self._gap + 1
        if bare and not self._depth and self.marker.startswith(EXACT):
            self._release(document)
            return self.end_with(cursor, document)
        if quoting.in_edit or quoting.takes_fence(cursor) or in_diff:
            self._start_doubt(_Likely.CODE, may_close=bare)
        elif quoting.string_end and cursor.gap > self._gap:
            self._start_doubt(_Likely.CODE, may_close=bare)
            self._depth += -1 if self._depth and self.is_marker_only(cursor) else 1
        elif self._is_inner_opener(cursor):
            self._depth += 1
            if self.lang.lower() in _PLAIN_TEXT:
                self._start_doubt(_Likely.TEXT)
        elif bare and self._depth and not (self._fallback is not None and self._announces()):
            return self._add_inner_closer(cursor, document)
        elif bare and self._may_open(cursor):
            self._start_doubt(_Likely.CODE if self.lang.lower() in _MARKDOWN else _Likely.TEXT)
            self._suspect = True
            if self._fallback is None:
                self._fallback = len(self._held)
        elif bare or self._close_before_sentence(cursor):
            self._release(document)
            return self.end_with(cursor, document)
        return self._add_code(cursor, document)

    def _add_inner_closer(self, cursor: Cursor, document: Document) -> bool:
        self._depth -= 1
        if self._fallback and not (self._depth or self._quoting.string_end):
            self._fallback = None  # that line was an opener
        stays_open = self._add_code(cursor, document)
        self._start_doubt(_Likely.CODE)
        return stays_open

    def _close_before_sentence(self, cursor: Cursor) -> bool:
        """A closer with a sentence on its line. The sentence is given back."""
        sentence = _SENTENCE.match(cursor.text, cursor.first + len(self.marker))
        if sentence is None or self._may_quote() or not self._is_near_margin(cursor):
            return False
        self.unread = [Cursor(sentence[1], cursor.line, cursor.offset + sentence.start(1))]
        return True

    def _add_code(self, cursor: Cursor, document: Document) -> bool:
        self._previous = cursor
        line = CodeLine(cursor.line, cursor.offset, cursor.end, self.code(cursor))
        if self._doubt is None:
            self.end = cursor.end
            document.events.append(line)
            return True
        self._held.append((cursor, line))
        if len(self._held) < MAX_HELD or self._suspect:
            return True
        if self._doubt is _Likely.TEXT:
            self.close(document)
            return False
        self._release(document)
        return True

    def _start_doubt(self, likely: _Likely, *, may_close: bool = False) -> None:
        """Hold lines from the next one added."""
        if may_close and not self._held:
            self._fallback = 0
        self._doubt = self._doubt or likely

    def _release(self, document: Document) -> None:
        for cursor, line in self._held:
            self.end = cursor.end
            document.events.append(line)
        self._held.clear()
        self._doubt = self._fallback = None

    def _is_paired(self, cursor: Cursor, string_end: str) -> bool:
        """Whether the fences pair in the string that this line ends. A prompt may end in an opener."""
        return not self._depth or (self._depth == 1 and only_ends_string(cursor.content(), string_end))

    def _is_near_margin(self, cursor: Cursor) -> bool:
        reach = CODE_INDENT if self.indent < CODE_INDENT else self.indent + 1
        return cursor.indent < reach or bool(self._outdent and self._outdent.applies(cursor))

    def _is_inner_opener(self, cursor: Cursor) -> bool:
        """A fence as long as ours with a language. A longer or shorter one is plain content."""
        label_start = cursor.first + len(self.marker)
        return (
            self._is_near_margin(cursor)
            and not (self.lang in _DIFFS and cursor.gap == self._gap + 1)
            and cursor.text.startswith(self.marker, cursor.first)
            and _LABEL.match(cursor.text, label_start) is not None
            and _SENTENCE.match(cursor.text, label_start) is None
        )

    def _may_open(self, cursor: Cursor) -> bool:
        """Whether a bare fence stands where an opener would."""
        introduced = self._introduces()
        if self._doubt and (introduced or not self._previous.char):
            return True
        is_markdown = self.lang.lower() in _MARKDOWN
        return bool(self._quoting.string_end) or (is_markdown and (introduced or cursor.gap > self._gap))

    def _introduces(self) -> bool:
        return self._previous.line > self.line and self._previous.text.rstrip().endswith((":", "："))

    def _announces(self) -> bool:
        """Whether the line above is a sentence that leads to a block, and not the head of one in code."""
        return self._introduces() and not self._previous.text.rstrip().endswith("):")

    def _may_quote(self) -> bool:
        quoting = self._quoting
        return bool(quoting.in_edit or quoting.string_end or self._depth or self.lang.lower() in _MARKDOWN)

    def _holds_fences(self, cursor: Cursor) -> bool:
        """Whether an opener here is inside this fence. If not, this one's closer was forgotten."""
        return self._may_quote() or cursor.gap > self._gap or self.lang.lower() in _PLAIN_TEXT


def is_in_item(frames: Iterable[Container]) -> bool:
    return any(type(frame) is Item for frame in frames)


def opens_in_item(plan: Plan) -> bool:
    return is_in_item((*plan.frames[: plan.kept], *plan.opened))


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = OPENER.match(cursor.text, cursor.first)
    return None if opener is None else ChatFence(cursor, opener, opens_in_item(plan))


def also_deep(kind: BlockKind) -> tuple[BlockKind, BlockKind]:
    """An opener may stand too far right in an item, or right under text. Elsewhere that is indented code."""

    def start(cursor: Cursor, plan: LinePlan) -> Container | Leaf | None:
        return kind.start(cursor, plan) if plan.above or type(plan.parent) is Item else None

    return kind, BlockKind("`", start, FENCE.partial, deep=True)


CHAT_FENCES = also_deep(FENCE._replace(start=_start))
