r"""Display math: `$$` or `\[` at the start of a line.

Models forget the closer, so the block also ends at the first line that reads as Markdown.
"""

import re

from ..containers.cursor import Cursor
from ..containers.events import Event
from ..containers.plan import Plan
from ..inline.cjk import CJK_LETTERS
from ..inline.math import is_escaped_bracket, reads_as_prose
from .document import Document
from .drafts import Draft
from .events import MathBlock
from .leaf import BlockKind, Leaf, LinePlan
from .paragraph import ParagraphLeaf

_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_MARKDOWN_LINE = re.compile(
    r"#{1,6} |```|~~~|---+\s*\Z|\\\[|\*\*\w|\d+\. +(?:\*\*|[^\W\d]{3})|.* \*\*\w.*\*\*"
)
_TEX_ARGUMENT_OR_COMMAND = re.compile(r"\{[^{}]*\}|\\[a-zA-Z]+")
_PROSE = re.compile(rf"\A(?:[-*+>|]|\d+[.)]) |[a-zA-Z]{{3}}|[{CJK_LETTERS}`]|\\\(")
#: How far back a paragraph is searched for an opener that stood in the middle of a line.
_LOOK_BACK = 20


class MathLeaf(Leaf):
    __slots__ = ("_after_blank", "_end", "closer", "line", "lines", "start")
    verbatim = True

    def __init__(self, cursor: Cursor, closer: str) -> None:
        self.line, self.start, self._end = cursor.line, cursor.position, cursor.end
        self.closer = closer
        self.lines: list[str] = []
        self._after_blank = False

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        inside = plan.kept == len(plan.frames)
        text = cursor.content()
        if not text:
            return inside
        if text.startswith(self.closer):
            return not self._after_blank or text.rstrip() == self.closer
        if _MARKDOWN_LINE.match(text[:200]):
            return False
        if inside and not self._after_blank:
            return True
        return _PROSE.search(_TEX_ARGUMENT_OR_COMMAND.sub("", text)) is None

    def open(self, cursor: Cursor, document: Document) -> bool:
        cursor.skip(2)
        return not cursor.char or self.add(cursor, document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._after_blank = not cursor.char
        if self._after_blank:
            return True
        tex, closer, _ = cursor.content().partition(self.closer)
        self.lines.append(tex)
        self._end = cursor.position + len(tex) + len(closer)
        if not closer:
            return True
        self._emit(document, closed=True)
        cursor.skip(len(tex) + len(closer))
        if cursor.char:
            remainder = ParagraphLeaf(cursor.line)
            remainder.add(cursor, document)
            remainder.close(document)
        return False

    def close(self, document: Document) -> None:
        self._emit(document, closed=False)

    def held_events(self) -> list[Event]:
        return self._provisional(self.lines, self._end)

    @property
    def held_size(self) -> int:
        return self._end - self.start

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        text = cursor.content()[2:] if cursor.line == self.line else cursor.content()
        tex = text.partition(self.closer)[0].rstrip("\\$")
        if not tex.strip("-#*` \t"):  # nothing yet, or the start of Markdown
            return None
        draft = Draft(self._provisional([*self.lines, tex], cursor.end))
        draft.lasting, draft.extensible = False, tex == text
        return draft

    def _provisional(self, lines: list[str], end: int) -> list[Event]:
        tex = "\n".join(lines).lstrip()
        return [MathBlock(self.line, self.start, end, tex, closed=False)] if tex else []

    def _emit(self, document: Document, *, closed: bool) -> None:
        document.events.append(
            MathBlock(self.line, self.start, self._end, "\n".join(self.lines).strip(), closed)
        )


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = cursor.text[cursor.first : cursor.first + 2]
    if opener not in _CLOSERS:
        return None
    tex, closer, after = cursor.text[cursor.first + 2 :].partition(_CLOSERS[opener])
    if after.strip() or tex.startswith("$") or (closer and not tex.strip()):
        return None
    if not closer and reads_as_prose(tex):
        return None
    if closer == "\\]" and is_escaped_bracket(tex):
        return None
    paragraph = plan.previous
    if opener == "$$" and not closer and isinstance(paragraph, ParagraphLeaf) and _awaits_closer(paragraph):
        return None
    return MathLeaf(cursor, _CLOSERS[opener])


def _awaits_closer(paragraph: ParagraphLeaf) -> bool:
    *before, last = "\n".join(paragraph.lines[-_LOOK_BACK:]).split("$$")
    return len(before) % 2 == 1 and bool(last.strip()) and not reads_as_prose(last)


MATH_BLOCK = BlockKind("$\\", _start, front=r"[$\\]")
