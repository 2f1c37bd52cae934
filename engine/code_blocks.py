"""Collects the events of fenced code into whole blocks."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from ..containers.events import Event
from .dialects import DEFAULT_DIALECT
from .events import CodeEnd, CodeLine, CodeStart
from .limits import DEFAULT_LIMITS, Limits
from .sources import Source, events
from .targets.inferred import best_target
from .targets.info_string import parse_info, within_stated_range
from .targets.target import Target


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """A fenced block. `line`, `start` and `end` place it in the source, fences included."""

    type: ClassVar[str] = "code_block"
    lang: str
    info: str
    lines: tuple[str, ...]
    closed: bool
    line: int
    start: int
    end: int
    attributes: dict[str, str] = field(default_factory=dict, hash=False)
    target: Target | None = None

    @classmethod
    def of(cls, start: CodeStart, lines: Iterable[str], end: CodeEnd) -> "CodeBlock":
        code, target = tuple(lines), start.target
        if target is None or (target.inferred and parse_info(start.info)[2] is None):
            target = within_stated_range(best_target(target, code, start.lang), start.info)
        place = end.line, end.start, end.end
        return cls(start.lang, start.info, code, end.closed, *place, dict(start.attributes), target)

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
            lines += event.text.split("\n")  # a slow consumer gets lines in batches
        elif fence and isinstance(event, CodeEnd):
            yield CodeBlock.of(fence, lines, event)
            fence = None
            lines.clear()


def code_blocks(
    source: Source,
    *,
    dialect: str = DEFAULT_DIALECT,
    reasoning: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[CodeBlock]:
    """Each fenced block, at any depth, as soon as it ends. Those in reasoning only if asked for."""
    return collect_blocks(events(source, dialect=dialect, reasoning=reasoning, limits=limits))
