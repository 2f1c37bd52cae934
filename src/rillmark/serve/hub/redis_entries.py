"""An answer as the entries of a Redis stream: `Original` makes them, and `Copy` reads them on other workers.

Entries are numbered from 1. Each has the `frames` since the one before, and the `text` that was added.
Now and then one also has a `snapshot` and the whole `text`, so that older entries can go.

The last entry has the id `LAST`, and Redis takes no entry after it. So if one worker ends an answer while
another declares it lost, the first to write wins, and all readers agree.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

from rillmark.serve.hub.live_answer import LiveAnswer, Reader, compact
from rillmark.stream.parts import Usage

LAST = f"{1 << 62}-0"
#: A snapshot is due after so many bytes, or after as many as the last one took, which keeps the cost linear.
_SNAPSHOT_AFTER = 1 << 16


class Entry(NamedTuple):
    """Once it is written, those before `oldest_needed` can go."""

    id: str
    fields: dict[Any, Any]
    oldest_needed: str | None = None


#: Ends a stream whose true end Redis has lost.
GONE = Entry(LAST, {"gone": ""})


def last_entry(error: str | None, failure: str | None = None, usage: Usage | None = None) -> Entry:
    return Entry(
        LAST, {"end": compact({"error": error, "failure": failure, "usage": usage and asdict(usage)})}
    )


class Original:
    """Reads an answer of this worker as any reader does, so a slow Redis costs what a slow client does."""

    def __init__(self, answer: LiveAnswer, wake: Callable[["Original"], None]) -> None:
        self.answer = answer
        self.vanished = False  # Redis has lost its stream, which its ending makes anew.
        self._reader = Reader(lambda: wake(self))
        answer.readers.add(self._reader)
        self._number = 0
        self._snapshot_id: str | None = None
        self._until_snapshot = 0
        self._text, self._pieces = answer.text, 0

    def entries(self) -> list[Entry]:
        """What is new."""
        answer, fields, oldest_needed = self.answer, {}, None
        self._number += 1
        identity = f"{self._number}-0"
        if self._reader.backlog is None or self._until_snapshot < 0 or answer.text is not self._text:
            fields["snapshot"] = answer.snapshot()
            self._text, self._pieces = answer.text, 0
            # A worker that is a little behind still finds its frames.
            oldest_needed, self._snapshot_id = self._snapshot_id, identity
        if (frames := self._reader.take()) is not None:
            fields["frames"] = b"[%b]" % b",".join(frames)
        added = self._text[self._pieces :]
        self._pieces += len(added)
        fields["text"] = compact("".join(added))
        size = sum(map(len, fields.values()))
        self._until_snapshot = (
            max(_SNAPSHOT_AFTER, size) if "snapshot" in fields else self._until_snapshot - size
        )
        entry = Entry(identity, fields, oldest_needed)
        return [entry, last_entry(answer.error, answer.failure, answer.usage)] if answer.closed else [entry]

    def note_loss(self) -> None:
        """The last entries may not have been written, so the next must stand alone."""
        self._reader.backlog = self._snapshot_id = None


class Copy:
    """`cursor` is the id of the last entry read. `wanted` says that the answer was asked for lately.

    `misses` counts the times that its stream was not found.
    """

    def __init__(self, answer: LiveAnswer, worker: str) -> None:
        self.answer, self.worker = answer, worker
        self.cursor = "0-0"
        self.wanted, self.gone, self.misses = True, False, 0

    def take(self, entries: list[tuple[bytes, dict[bytes, bytes]]]) -> None:
        for identity, fields in entries:
            step = _number(identity.decode()) - _number(self.cursor)
            if step <= 0:
                continue
            self.cursor = identity.decode()
            if b"gone" in fields:
                self.gone = True
                self.answer.abandon()
                return
            if self.cursor == LAST:
                self._end(**json.loads(fields[b"end"]))
                return
            if b"snapshot" in fields:
                self.answer.text = []
            self.answer.text.append(json.loads(fields[b"text"]))
            follows = step == 1 and b"frames" in fields
            for frame in json.loads(fields[b"frames"]) if follows else [json.loads(fields[b"snapshot"])]:
                self.answer.add(frame)

    def _end(self, error: str | None, failure: str | None, usage: dict[str, Any] | None) -> None:
        answer = self.answer
        answer.error, answer.failure, answer.usage = error, failure, Usage(**usage) if usage else None
        answer.close()


def _number(identity: str) -> int:
    return int(identity.partition("-")[0])
