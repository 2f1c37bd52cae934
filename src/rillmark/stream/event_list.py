"""The renderer whose output is the events themselves, and a way to change them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from rillmark.containers.events import EndEvent, Event
from rillmark.engine.events import Preview, Revision, TextEvent
from rillmark.stream.options import Options
from rillmark.stream.parts import PLAIN_END, WAS_REASONING, Finish, Reset, StreamEvent
from rillmark.stream.previews import changed_by

#: A preview is whole, so that a stale one can be dropped. Past this size they come less often.
_SMALL = 4096

Change: TypeAlias = Callable[[Event], Event | Iterable[Event] | None]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EventOptions(Options):
    preview: bool = False


class EventList:
    """If `live`, it ends each chunk's events with a preview, where that has changed."""

    def __init__(self, *, live: bool = False) -> None:
        self.live = live
        self._shown: Preview | None = None  # None while it is empty
        self._next_at = 0

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[Event]:
        if preview is None:
            return events
        shown = self._shown
        if not preview.events and preview.code_partial is None:
            self._shown = None
            return [*events, preview] if shown else events
        if shown and not events and (preview.end < self._next_at or not preview.differs_from(shown)):
            return ()
        starts = (event.start for event in preview.events if not isinstance(event, EndEvent))
        size = preview.end - min([preview.start, *starts])
        self._shown, self._next_at = preview, preview.end + size // 64 if size > _SMALL else 0
        return [*events, preview]

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[Event]:
        self._shown = None
        return [*events, reset] if reset.reason == WAS_REASONING else [reset]

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[Event]:
        return events if finish is PLAIN_END else [*events, finish]


def changed(change: Change, event: Event) -> Iterable[Event]:
    """`change` applied to an event, or to those inside a preview or a revision."""
    if not isinstance(event, Event):  # text would pass unchanged, and still render
        raise TypeError(f"this takes events, not {type(event).__name__}: pass rillmark.events(source)")
    if isinstance(event, Preview):
        return [changed_by(event, lambda olds: [new for old in olds for new in changed(change, old)])]
    if isinstance(event, Revision):
        leaves = changed(change, event.leaf)
        return [replace(event, leaf=leaf) for leaf in leaves if isinstance(leaf, TextEvent)]
    result = event if isinstance(event, StreamEvent) else change(event)
    return (result,) if isinstance(result, Event) else result or ()
