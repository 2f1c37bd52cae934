"""What waits for a slow consumer: how much room it takes, and how it merges."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from rillmark.containers.events import EndEvent, Event
from rillmark.engine.events import CodeBatch, CodeLine
from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.frames import Frame
from rillmark.stream.parts import ReasoningText


def joined(parts: Iterable[Any]) -> Iterator[Any]:
    """Each run of text, or of reasoning, as one part."""
    for kind, run in groupby(parts, type):
        if kind is str:
            yield "".join(run)
        elif kind is ReasoningText:
            yield ReasoningText("".join(part.text for part in run))
        else:
            yield from run


def event_size(event: Event) -> int:
    """The characters of source that it holds. An end spans its whole block, but holds none of it."""
    return 0 if isinstance(event, EndEvent) else event.end - event.start


def take_events(waiting: deque[Event]) -> Event:
    """The next event, or the whole run of code lines that begins with it."""
    first = waiting.popleft()
    if type(first) is not CodeLine:
        return first
    run = [first]
    while waiting and type(line := waiting[0]) is CodeLine and line.line == run[-1].line + 1:
        run.append(line)
        waiting.popleft()
    return CodeBatch.of(run) if len(run) > 1 else first


def frame_size(frame: Frame) -> int:
    return sum(len(value) for op in frame["ops"] for value in op if isinstance(value, str))


class FrameMerger:
    """Takes waiting frames as one, and numbers what it gives without gaps."""

    def __init__(self) -> None:
        self._seq = 0

    def take(self, waiting: deque[Frame]) -> Frame:
        first = waiting.popleft()
        if not waiting:
            return self.numbered(first)
        ops = list(first["ops"])
        while waiting and "v" not in waiting[0]:  # such a frame empties the document, so it must lead
            ops += waiting.popleft()["ops"]
        return self.numbered(first | {"ops": _condensed(ops)})

    def numbered(self, frame: Frame) -> Frame:
        self._seq += 1
        return frame if frame["seq"] == self._seq else frame | {"seq": self._seq}


def _condensed(ops: list[Operation]) -> list[Operation]:
    """Drop content that the next operation replaces, and join text that goes to one place."""
    kept: list[Operation] = []
    for op in ops:
        while op[0] == "html" and kept and kept[-1][0] in ("html", "text") and kept[-1][1] == op[1]:
            kept.pop()
        kept.append(op)
    joined: list[Operation] = []
    for place, group in groupby(kept, lambda op: (op[1], *op[3:]) if op[0] == "text" else None):
        run = list(group)
        joined += run if place is None else [["text", place[0], "".join(op[2] for op in run), *place[1:]]]
    return joined
