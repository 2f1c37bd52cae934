"""A preview as plain events, in which the partial line of code is a `CodeLine`, and back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import is_

from rillmark.containers.events import Event
from rillmark.engine.events import CodeLine, Preview, TextEvent

NO_PREVIEW = Preview(1, 0, 0, (), None)


def events_of(preview: Preview) -> tuple[Event, ...]:
    if preview.code_partial is None:
        return tuple(preview.events)
    return (*preview.events, CodeLine(preview.line, preview.start, preview.end, preview.code_partial))


def with_events(preview: Preview, changed: Iterable[Event]) -> Preview:
    """The preview that shows these events in place of its own."""
    events = tuple(changed)
    last = events[-1] if events and preview.code_partial is not None else None
    if isinstance(last, CodeLine) and last.start == preview.start:
        return replace(preview, events=events[:-1], code_partial=last.text)
    return replace(preview, events=events, code_partial=None)


def changed_by(preview: Preview, change: Callable[[Sequence[Event]], Sequence[Event]]) -> Preview:
    """The very same preview if `change` leaves its events as they are, as most do."""
    old = events_of(preview)
    new = change(old)
    is_same = new is old or (len(new) == len(old) and all(map(is_, new, old)))
    return preview if is_same else with_events(preview, new)


def committed(preview: Preview) -> list[Event]:
    """Its events as they stay, where nothing comes to replace them."""
    return [
        event.with_contents(map(tuple, event.contents())) if isinstance(event, TextEvent) else event
        for event in events_of(preview)
    ]
