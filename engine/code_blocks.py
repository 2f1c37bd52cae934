"""Collects the events of fenced code into whole blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..containers.events import Event
from .dialects import DEFAULT_DIALECT
from .events import CodeEnd, CodeLine, CodeStart
from .sources import Source, events


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """A fenced block. `line`, `start` and `end` place it in the source, fences included."""

    lang: str
    info: str
    lines: tuple[str, ...]
    closed: bool
    line: int
    start: int
    end: int

    @classmethod
    def of(cls, start: CodeStart, lines: Iterable[str], end: CodeEnd) -> "CodeBlock":
        return cls(start.lang, start.info, tuple(lines), end.closed, end.line, end.start, end.end)

    @property
    def code(self) -> str:
        """The lines joined by line feeds, without a final one."""
        return "\n".join(self.lines)


def collect_blocks(stream: Iterable[Event]) -> Iterator[CodeBlock]:
    fence: CodeStart | None = None
    lines: list[str] = []
    for event in stream:
        if isinstance(event, CodeStart) and event.fenced:
            fence = event
        elif fence and isinstance(event, CodeLine):
            lines.append(event.text)
        elif fence and isinstance(event, CodeEnd):
            yield CodeBlock.of(fence, lines, event)
            fence = None
            lines.clear()


def code_blocks(
    source: Source, *, dialect: str = DEFAULT_DIALECT, reasoning: bool = False
) -> Iterator[CodeBlock]:
    """Each fenced block, at any depth, as soon as it ends. Those in reasoning only if asked for."""
    return collect_blocks(events(source, dialect=dialect, reasoning=reasoning))
