"""A driver that reads one piece of a longer text, from a checkpoint to the next."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rillmark.containers.events import Event
from rillmark.engine.checkpoint import Checkpoint, checkpoint_of
from rillmark.engine.document import Document
from rillmark.stream.driver import PartDriver


class DriverCheckpoint(NamedTuple):
    """`state` is the rest of the driver's. `opened` has the start events of what the filters have open."""

    machine: Checkpoint
    state: tuple[Any, ...]
    opened: tuple[Event, ...]


class ResumableDriver(PartDriver[None]):
    @property
    def document(self) -> Document:
        return self._parser.lines.machine.document

    @property
    def filters(self) -> list[Any]:
        return self._filters.all() if self._filters else []

    def follow_filters(self, take: Callable[[Sequence[object]], None]) -> None:
        """`take` gets the filters now, and the new ones after each reset."""
        if self._filters:
            self._filters.on_start = take
            take(self.filters)

    def checkpoint(self, *, with_lead_in: bool) -> DriverCheckpoint | None:
        """At the start of a line. None if the reading could not go on from here."""
        parser, filters = self._parser, self._filters
        sections = parser.sections.state() if parser.sections else ()
        if sections is None or (machine := checkpoint_of(parser.lines, with_lead_in=with_lead_in)) is None:
            return None
        states = tuple([each.checkpoint() for each in self.filters])
        if None in states:
            return None
        opened = tuple(filters.nesting.opened) if filters else ()
        return DriverCheckpoint(
            machine, (sections, self._has_answer, states, tuple(map(type, opened))), opened
        )

    def resume(self, checkpoint: DriverCheckpoint, line: int, offset: int) -> None:
        parser = self._parser
        sections, self._has_answer, states, _ = checkpoint.state
        checkpoint.machine.resume(parser.lines, line, offset)
        if parser.sections:
            parser.sections.resume(sections)
        if self._filters:
            self._filters.nesting.opened = list(checkpoint.opened)
            for each, state in zip(self.filters, states, strict=True):
                if state != ():  # a filter without state needs no `resume`
                    each.resume(state)

    def settle(self) -> None:
        """End the piece. Its leaves are revised with the definitions that later pieces have."""
        self.document.finish()
        if fault := self.document.fault:
            raise fault
        if events := self._parser.lines.machine.drain():
            self._commit(events)
            self._updated()
