"""A tool's arguments or result: a block whose lines are verbatim, whatever they hold."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.engine.document import Document
from rillmark.engine.drafts import CodeDraft, Draft
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import Leaf, LinePlan
from rillmark.stream.decoding import showable
from rillmark.stream.labels import LABELS
from rillmark.stream.parts import ToolCall, ToolResult
from rillmark.vocabulary import BlockStart, CodeStart


def tool_opening(part: ToolCall | ToolResult, line: int, offset: int) -> BlockStart:
    tool = showable(part.name)
    attributes = {"id": showable(part.id), "name": tool}
    name, title = "tool_call", LABELS["tool_call"]
    if isinstance(part, ToolResult):
        name, title = "tool_result", LABELS["tool_error" if part.failed else "tool_result"]
        attributes |= {"failed": "true"} if part.failed else {}
    return BlockStart(line, offset, offset, name, f"{title}: {tool}" if tool else title, attributes)


class ToolText(Leaf):
    verbatim = True
    owns_blank_lines = True

    def __init__(self, line: int, start: int, document: Document) -> None:
        self._line, self._start, self._end = line, start, start
        document.events.append(CodeStart(line, start, start, fenced=False))

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._end = cursor.end
        document.events.append(CodeLine(cursor.line, cursor.offset, cursor.end, cursor.text))
        return True

    def end_event(self) -> Event:
        return CodeEnd(self._line, self._start, self._end, closed=True)

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft:
        return CodeDraft((), cursor.text)
