"""One answer in one process: it takes frames, merges them to a screen's pace, and fans them out.

Invariants:
- Nothing here waits for a reader. One that falls behind gets a snapshot in place of its backlog.
- Readers hang up at `end`, so that operation is held back until `close`, which always sends one.
"""

import asyncio
import json
import secrets
from collections import deque
from collections.abc import AsyncGenerator, Callable, Mapping

from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.frames import Frame, ending
from rillmark.render.html.live.view import HtmlView
from rillmark.render.html.markup import outcome_note
from rillmark.serve.batching import FrameMerger
from rillmark.serve.hub.stored import StoredAnswer
from rillmark.serve.hub.ticks import Ticks
from rillmark.stream.decoding import showable
from rillmark.stream.parts import OUTCOME_NOTES, Outcome, Usage

BACKLOG_BYTES = 1 << 18
KEEP_ALIVE_SECONDS = 15.0
#: So long, news is kept for a reader who polls.
_POLL_SECONDS = 10.0
_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def compact(value: object) -> bytes:
    # A lone surrogate becomes its JSON escape.
    return _JSON.encode(value).encode(errors="backslashreplace")


class Reader:
    """`wake` is called when there is news. `backlog` is None while the reader needs a snapshot."""

    __slots__ = ("backlog", "size", "wake")

    def __init__(self, wake: Callable[[], None]) -> None:
        self.wake = wake
        self.backlog: list[bytes] | None = None
        self.size = 0

    def take(self) -> list[bytes] | None:
        backlog, self.backlog, self.size = self.backlog, [], 0
        return backlog


class LiveAnswer:
    """Use it on one event loop. Its producer sets `on_stop` and `on_tick`, and its store `on_close`.

    `digest` is that of its address's key. `text` is only appended to, or replaced by a new list. `failure` is
    the error as readers may see it. `notes` has the sentence for each outcome of a text that broke off.
    """

    def __init__(
        self, identity: str, digest: str, ticks: Ticks, notes: Mapping[str, str] = OUTCOME_NOTES
    ) -> None:
        self.id, self.digest, self.notes = identity, digest, notes
        self.text: list[str] = []
        self.outcome: Outcome | None = None
        self.error: str | None = None
        self.failure: str | None = None
        self.usage: Usage | None = None
        self.closed = False
        self.pausing = False  # A frame after a lull leaves at once. Those that follow wait for the tick.
        self.readers: set[Reader] = set()
        self.on_stop: Callable[[], None] | None = None
        self.on_close: Callable[[LiveAnswer], None] | None = None
        self.on_tick: Callable[[], None] | None = None
        self._ticks = ticks
        self._view = HtmlView()  # emptied by `close`, after which the snapshot is all that is kept
        self._merger, self._seq = FrameMerger(), 0
        self._waiting: deque[Frame] = deque()
        self._snapshot: bytes | None = None
        self._abandoned = False
        self._polling: dict[str, Reader] = {}  # by cursor

    def add(self, frame: Frame) -> None:
        """A frame that does not fit raises `PatchError`. A repeat is ignored, as is any after the end."""
        if self.outcome or ("v" not in frame and frame["seq"] <= self._view.seq):
            return
        ops, outcome = _without_ending(frame["ops"])
        if outcome:
            frame = frame | {"ops": ops}
        self._view.apply(frame)
        self.outcome = outcome
        self._waiting.append(frame)
        if not self.pausing:
            self._send()

    def break_off(self, outcome: Outcome) -> None:
        """Unless the frames have ended, the text so far ends here, with the paragraph that says so."""
        if self.outcome is None:
            nodes = (op[1] for op in self._view.snapshot()["ops"] if op[0] in ("open", "bare", "html"))
            ops: list[Operation] = [
                ["html", max(nodes, default=0) + 1, 0, outcome_note(outcome, self.notes.get(outcome, ""))]
            ]
            if self._view.wait:
                ops.append(["wait_end"])
            self.add({"seq": self._view.seq + 1, "ops": ops + ending(outcome, self.notes)})

    def close(self) -> None:
        """Readers get the end. Without one among the frames, the answer has failed."""
        if self.closed:
            return
        self.break_off("failed")
        assert self.outcome
        last = {"seq": self._view.seq + 1, "ops": ending(self.outcome, self.notes)}
        self._view.apply(last)
        self._waiting.append(last)
        self.closed = True
        self.snapshot()
        self._view, self.on_stop, self.on_tick = HtmlView(), None, None
        self.text = ["".join(self.text)]
        if self.on_close:
            self.on_close(self)

    def stop(self) -> None:
        if self.on_stop:
            self.on_stop()

    def abandon(self) -> None:
        """Its frames can no longer be had here, though it may well go on: readers get `ConnectionError`."""
        self._abandoned = True
        for reader in self.readers:
            reader.wake()

    def flush(self) -> None:
        while self._waiting:
            frame = self._merger.take(self._waiting)
            self._seq, self._snapshot = frame["seq"], None
            message = compact(frame) if self.readers else b""
            for reader in self.readers:
                if reader.size > BACKLOG_BYTES:
                    reader.backlog = None
                elif reader.backlog is not None:
                    reader.backlog.append(message)
                    reader.size += len(message)
                reader.wake()

    def snapshot(self) -> bytes:
        """The whole document. Frames that wait go out first, since it includes them."""
        self.flush()
        if self._snapshot is None or self._view.wait:  # A wait grows older between frames.
            self._snapshot = compact(self._view.snapshot() | {"seq": self._seq})
        return self._snapshot

    def stored(self) -> StoredAnswer:
        view = self._view
        if self.closed:
            view = HtmlView()
            view.apply(json.loads(self.snapshot()))
        text = showable("".join(self.text))  # Databases refuse surrogates, and some refuse NUL.
        return StoredAnswer(self.id, self.outcome, view.html(), text, self.error, self.usage)

    async def read(self) -> AsyncGenerator[list[bytes], None]:
        """Runs of frames as JSON, from a snapshot to the end. An empty one comes now and then in a lull."""
        loop, news = asyncio.get_running_loop(), asyncio.Event()
        reader = Reader(news.set)
        reminder: asyncio.TimerHandle

        def remind() -> None:
            nonlocal reminder
            reminder = loop.call_later(KEEP_ALIVE_SECONDS, remind)
            news.set()

        reminder = loop.call_later(KEEP_ALIVE_SECONDS, remind)
        self.readers.add(reader)
        try:
            while not self._abandoned:
                run, last = self._news_for(reader), self.closed
                news.clear()
                yield run
                if last:
                    return
                await news.wait()
            raise ConnectionError(f"the answer {self.id!r} can no longer be read from this hub")
        finally:
            reminder.cancel()
            self.readers.remove(reader)

    def poll(self, cursor: str) -> tuple[list[bytes], str]:
        """The frames since the poll that gave `cursor`, or else a snapshot, and the next cursor."""
        reader = self._polling.pop(cursor, None) or Reader(lambda: None)
        self.readers.add(reader)
        self._polling[cursor := secrets.token_hex(8)] = reader
        asyncio.get_running_loop().call_later(_POLL_SECONDS, self._forget_poll, cursor)
        return self._news_for(reader), cursor

    def _forget_poll(self, cursor: str) -> None:
        if reader := self._polling.pop(cursor, None):
            self.readers.remove(reader)

    def _news_for(self, reader: Reader) -> list[bytes]:
        snapshot = [self.snapshot()] if reader.backlog is None else []
        return reader.take() or snapshot

    def _send(self) -> None:
        self.flush()
        self.pausing = True
        self._ticks.after_pause(self._tick)

    def _tick(self) -> None:
        self.pausing = False
        if self._waiting:
            self._send()
        elif self.on_tick:
            self.on_tick()


def _without_ending(ops: list[Operation]) -> tuple[list[Operation], Outcome | None]:
    if not ops or ops[-1][0] != "end":
        return ops, None
    notes = [op for op in ops if op[0] == "note" and op[1] in OUTCOME_NOTES]
    return [op for op in ops[:-1] if op not in notes], notes[0][1] if notes else "complete"
