"""Events and patch frames as JSON Lines or server-sent events, stamped as they leave.

An event's record has `"more": true` unless it is known to be the last, so a log that ends in one was cut.
Where the end is known only afterwards, a `Finish` with `"more": false` closes the log.
"""

import json
import os
import time
from collections.abc import AsyncIterable, Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from rillmark.containers.events import Event
from rillmark.render.html.live.frames import Frame
from rillmark.stream.json_form import to_json
from rillmark.stream.parts import PLAIN_END, Finish

if TYPE_CHECKING:
    from rillmark.providers.relay import Relay

Framing: TypeAlias = Literal["jsonl", "sse"]
Clock: TypeAlias = Callable[[], float]

#: The version of the event log's format. Patch frames carry their own.
LOG_VERSION = 1
#: What stands around a record.
FRAMINGS = {"jsonl": "{}\n", "sse": "data: {}\n\n"}


class LogWriter:
    """Without a `clock`, records have no version, time or id."""

    def __init__(self, to: Framing, request_id: str | None, clock: Clock | None) -> None:
        if to not in FRAMINGS:
            raise ValueError(f"unknown framing {to!r}: use {' or '.join(FRAMINGS)}")
        self._framing, self._clock = FRAMINGS[to], clock
        self._id = os.urandom(16).hex() if request_id is None else request_id
        self._owes_more = False

    def records(self, items: Iterable[Event | Frame]) -> Iterator[str]:
        count = len(items) if isinstance(items, Sequence) else None
        for number, item in enumerate(items, 1):
            yield self.record(item, is_last=number == count)
        yield from self.closing()

    def record(self, item: Event | Frame, *, is_last: bool = False) -> str:
        self._owes_more = isinstance(item, Event) and not (is_last or isinstance(item, Finish))
        return self._line(item, {"more": True} if self._owes_more else {})

    def closing(self) -> Iterator[str]:
        if self._owes_more:
            yield self._line(PLAIN_END, {"more": False})

    def _line(self, item: Event | Frame, added: dict[str, object]) -> str:
        if self._clock:
            added |= {"v": LOG_VERSION} if isinstance(item, Event) else {}
            added |= {"timestamp": self._clock(), "request_id": self._id}
        # In ASCII, no value can end the line, not even at U+2028, and no terminal obeys a control character.
        return self._framing.format(json.dumps((to_json(item) if isinstance(item, Event) else item) | added))


def encode(
    items: Iterable[Event | Frame],
    to: Framing = "jsonl",
    *,
    request_id: str | None = None,
    clock: Clock = time.time,
) -> Iterator[str]:
    """One record for each event or frame, with a `timestamp` and a `request_id`, random unless given."""
    return LogWriter(to, request_id, clock).records(items)


def aencode(
    items: AsyncIterable[Event | Frame],
    to: Framing = "jsonl",
    *,
    request_id: str | None = None,
    clock: Clock = time.time,
) -> "Relay[str]":
    """`encode` for `aevents` and `apatches`. It ends as they do, and closes them."""
    from rillmark.providers.async_sources import each_changed
    from rillmark.providers.relay import Relay

    writer = LogWriter(to, request_id, clock)
    relay = items if isinstance(items, Relay) else each_changed(items, lambda item: [item])
    return relay.map(writer.record, writer.closing())
