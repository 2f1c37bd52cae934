"""Gives the updates of chat messages at a pace. Only drafts wait: a complete message leaves at once."""

from collections.abc import AsyncIterator, Generator
from contextlib import closing
from math import inf
from time import monotonic
from typing import Any

from rillmark.engine.events import Preview
from rillmark.providers.async_sources import AsyncItems, abatches
from rillmark.providers.relay import Backlog, Relay
from rillmark.providers.sources import AnySource, Source, SourceDriver, batches
from rillmark.render.messages.renderer import MessageOptions, MessageRenderer, MessageUpdate
from rillmark.stream.decoding import Chunk

#: While a model stalls, a change is looked for no more often than this.
_SHORTEST_WAIT = 0.02


class PacedMessages(SourceDriver[MessageUpdate]):
    """The preview is made only when a draft is due, so most chunks cost little more than their parsing."""

    def __init__(self, target: str, options: MessageOptions) -> None:
        self._messages = MessageRenderer(target, options)
        self.interval = self._messages.platform.interval if options.interval is None else options.interval
        if not self.interval >= 0:
            raise ValueError(f"interval is 0 or more seconds, not {self.interval}")
        self._due = inf if self.interval == inf else -inf
        super().__init__(self._messages, options)

    @property
    def wait(self) -> float:
        """The seconds until a draft may be given."""
        return max(self._due - monotonic(), 0)

    def begin(self, source: object) -> None:
        super().begin(source)
        if isinstance(source, Chunk):  # all of it is there, so a draft would be a wasted request
            self._due = inf

    def feed(self, item: Any) -> list[MessageUpdate]:
        return super().feed(item) + self.poll()

    def finish(self) -> list[MessageUpdate]:
        return super().finish() + self.poll()

    def abort(self, error: BaseException | None = None) -> list[MessageUpdate]:
        return super().abort(error) + self.poll()

    def poll(self) -> list[MessageUpdate]:
        """The change that the pace held back, if its time has come."""
        now, urgent = monotonic(), self._messages.urgent
        # Text that a cut has moved on shows again at once, unless the pace is already overdrawn.
        drafts = self._due < inf and self._due <= (now + self.interval if urgent else now)
        if not (urgent or drafts):
            return []
        updates = self._messages.updates(self._draft_preview if drafts else None)
        if count := len(updates) or self._messages.stuck:
            self._due = max(self._due, now) + self.interval * count
        return updates

    def sent(self) -> None:
        """Count the interval from now, so that slow requests do not follow each other without a pause."""
        self._due = max(self._due, monotonic() + self.interval)

    def _start_document(self) -> None:
        super()._start_document()
        # A previewer keeps its first reading of a line. Drafts get their own, so that the pace cannot
        # change what the checkpoints see.
        self._previewer = self._parser.new_previewer()

    def _draft_preview(self) -> Preview:
        return self._preview(self._previewer)


def paced(source: Source, stream: PacedMessages) -> Generator[MessageUpdate, None, None]:
    with closing(batches(source, stream)) as read:
        for batch in read:
            yield from batch
            stream.sent()


class _WatchedItems(AsyncItems):
    """While it is `stalled`, the driver is at rest and all its output has been handed on."""

    stalled = False

    async def __aiter__(self) -> AsyncIterator[Any]:
        items = super().__aiter__()
        while True:
            self.stalled = True
            try:
                item = await anext(items)
            except StopAsyncIteration:
                return
            finally:
                self.stalled = False
            yield item


class PacedRelay(Relay[MessageUpdate]):
    """Gives a change that the pace held back even while the source gives nothing."""

    def __init__(self, source: AnySource, stream: PacedMessages) -> None:
        self._items, self._stream = _WatchedItems(source), stream
        # The pace counts from when an update was sent, so none is made ahead.
        self._backlog: Backlog[MessageUpdate] = Backlog(longest_run=1)
        self._sending = False
        super().__init__(abatches(self._items, stream), self._items.aclose, stream.stop, self._backlog)

    async def _wait(self) -> None:
        stream = self._stream
        if self._sending:
            self._sending = False
            stream.sent()
        while True:
            if self._items.stalled:
                self._backlog.waiting += stream.poll()
            wait = max(stream.wait or stream.interval, _SHORTEST_WAIT)
            if await self.is_ready_within(None if wait == inf else wait):
                self._sending = True
                return
