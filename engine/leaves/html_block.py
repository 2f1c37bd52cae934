"""HTML blocks (spec 4.6)."""

import re
from functools import cache

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft, HtmlDraft
from rillmark.engine.events import HtmlEnd, HtmlLine, HtmlStart
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.commonmark import TAG_PATTERN

_RAW_TAGS = "pre|script|style|textarea"
_BLOCK_TAGS = (
    "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|"
    "div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|"
    "legend|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|"
    "table|tbody|td|tfoot|th|thead|title|tr|track|ul"
)
#: The seven kinds, as (start, end, may interrupt a paragraph). No end means the next blank line.
_KINDS = (
    (rf"<(?:{_RAW_TAGS})(?![^ \t>])", rf"</(?:{_RAW_TAGS})>", True),
    (r"<!--", r"-->", True),
    (r"<\?", r"\?>", True),
    (r"<![a-z]", r">", True),
    (r"<!\[(?-i:CDATA)\[", r"\]\]>", True),
    (rf"</?(?:{_BLOCK_TAGS})(?:[ \t]|/?>|\Z)", None, True),
    (rf"{TAG_PATTERN}[ \t]*\Z", None, False),
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


class HtmlBlock(Leaf):
    __slots__ = ("_closer", "_end", "_line", "_start")
    verbatim = True

    def __init__(self, cursor: Cursor, closer: str | None) -> None:
        self._line = cursor.line
        self._start = self._end = cursor.position
        self._closer = closer

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        return plan.kept == len(plan.frames) and bool(cursor.char or self._closer)

    def open(self, cursor: Cursor, document: Document) -> bool:
        document.events.append(HtmlStart(self._line, self._start, self._start))
        return self.add(cursor, document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._end = cursor.end
        document.events.append(HtmlLine(cursor.line, cursor.offset, cursor.end, cursor.rest()))
        if self._closer and _compiled(self._closer).search(cursor.text, cursor.first):
            self.close(document)
            return False
        return True

    def end_event(self) -> Event:
        return HtmlEnd(self._line, self._start, self._end)

    def state(self) -> object:
        return self._closer or ""

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        if cursor.line > self._line:
            return HtmlDraft((), cursor) if cursor.char else None
        if _compiled(HTML_BLOCK.partial).fullmatch(cursor.text, cursor.first):
            return None
        return HtmlDraft([HtmlStart(self._line, self._start, self._start)], cursor)


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    in_paragraph = isinstance(plan.previous, ParagraphLeaf)
    for opener, closer, interrupts in _KINDS:
        if (interrupts or not in_paragraph) and _compiled(opener).match(cursor.text, cursor.first):
            return HtmlBlock(cursor, closer)
    return None


HTML_BLOCK = BlockKind("<", _start, partial=r"<[^<>]{0,80}(?:>[ \t]*)?")
