"""Indented code blocks (spec 4.4)."""

from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.engine.document import Document
from rillmark.engine.drafts import CodeDraft, Draft
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import Leaf, LinePlan

_MOST_BLANKS_PREVIEWED = 20


class IndentedCode(Leaf):
    """Blank lines wait in `blanks`: they are code only if more code follows."""

    __slots__ = ("_end", "_line", "_start", "blanks")
    verbatim = True

    def __init__(self, cursor: Cursor) -> None:
        self._line = cursor.line
        self._start = self._end = cursor.position
        self.blanks: list[CodeLine] = []

    @property
    def held_size(self) -> int:
        return self.blanks[-1].end - self._end if self.blanks else 0

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        return plan.kept == len(plan.frames) and (cursor.indent >= CODE_INDENT or not cursor.char)

    def open(self, cursor: Cursor, document: Document) -> bool:
        document.events.append(self._start_event(document))
        return self.add(cursor, document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        line = CodeLine(cursor.line, cursor.offset, cursor.end, cursor.rest(CODE_INDENT))
        if cursor.char:
            document.events += self.blanks
            document.events.append(line)
            self.blanks.clear()
            self._end = cursor.end
        else:
            self.blanks.append(line)
        return True

    def end_event(self) -> Event:
        return CodeEnd(self._line, self._start, self._end, closed=True)

    def state(self) -> object:
        return None if self.blanks else ()

    def resumed(self, lines: int, characters: int) -> Leaf:
        return IndentedCode(Cursor("", self._line + lines, self._end + characters))

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        if not cursor.char or len(self.blanks) > _MOST_BLANKS_PREVIEWED:
            return None
        opening: list[Event] = [*self.blanks] if cursor.line > self._line else [self._start_event(document)]
        return CodeDraft(opening, cursor.rest(CODE_INDENT))

    def _start_event(self, document: Document) -> Event:
        return document.code_start(self._line, self._start, self._start, None, ())
