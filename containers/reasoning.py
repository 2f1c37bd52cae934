"""A model's reasoning. It has no prefix: tags open and close it, wherever in a line they stand."""

from .container import Container
from .cursor import Cursor
from .events import Event, ReasoningEnd, ReasoningStart


class Reasoning(Container):
    __slots__ = ("closed",)

    def __init__(self, line: int, start: int, end: int) -> None:
        self.line, self.start, self.end = line, start, end
        self.closed = False

    def continues(self, cursor: Cursor) -> bool:
        return True

    def start_event(self) -> Event:
        return ReasoningStart(self.line, self.start, self.end)

    def end_event(self, end: int) -> Event:
        return ReasoningEnd(self.line, self.start, end, self.closed)
