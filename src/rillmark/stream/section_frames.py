"""Reasoning and tool calls. They have no prefix: tags or parts open and close them, anywhere in a line."""

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.vocabulary import BlockEnd, BlockStart, ReasoningEnd, ReasoningStart


class Reasoning(Container):
    is_sealed = True

    def __init__(self, line: int, start: int, end: int) -> None:
        self.line, self.start, self.end = line, start, end
        self.closed = False

    def continues(self, cursor: Cursor) -> bool:
        return True

    def state(self) -> object:
        return ()

    def start_event(self) -> Event:
        return ReasoningStart(self.line, self.start, self.end)

    def end_event(self, end: int) -> Event:
        return ReasoningEnd(self.line, self.start, end, self.closed)


class ToolSection(Container):
    def __init__(self, opening: BlockStart) -> None:
        self.line, self.start, self.end = opening.line, opening.start, opening.end
        self._opening = opening
        self.closed = False

    def continues(self, cursor: Cursor) -> bool:
        return True

    def start_event(self) -> Event:
        return self._opening

    def end_event(self, end: int) -> Event:
        return BlockEnd(self.line, self.start, end, self._opening.name, self.closed)
