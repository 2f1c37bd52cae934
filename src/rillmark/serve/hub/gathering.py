"""Reads a source as fast as it comes, and hands it on at a screen's pace, with its text joined.

The result does not depend on the chunks, so this loses nothing. It saves parsing previews that nobody would
see, and a busy worker catches up, since a longer pause makes each chunk cheaper.
"""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from time import monotonic
from typing import Any

from rillmark.containers.events import Event
from rillmark.engine.events import Preview
from rillmark.providers.async_sources import AsyncItems
from rillmark.providers.sources import AnySource, SourceDriver
from rillmark.serve.batching import event_size, joined
from rillmark.serve.hub.live_answer import LiveAnswer
from rillmark.stream.decoding import Chunk
from rillmark.stream.parts import Finish, SectionPart

#: What an async SDK's `create(..., stream=True)` gives.
PendingSource = Coroutine[Any, Any, AnySource]
#: The source pauses while so many parts wait.
_MAX_WAITING = 1024


class TooLong(Exception):
    pass


class Gathering(AsyncItems):
    """The parts of a source, for `answer`.

    After all that were received, it raises the source's error, `CancelledError` if it was stopped, or
    `TooLong` if there were more than `room` characters.
    """

    answer: LiveAnswer

    def __init__(self, source: AnySource | PendingSource, driver: SourceDriver[Any], room: int) -> None:
        self._pending = source if isinstance(source, Coroutine) else None
        super().__init__(() if isinstance(source, Coroutine) else source)
        self._driver, self._room = driver, room
        self._waiting: list[Any] = []
        self._news, self._taken = asyncio.Event(), asyncio.Event()
        self._ending: BaseException | None = None
        self._task: asyncio.Task[None] | None = None
        self._reading = False

    def __aiter__(self) -> AsyncIterator[Any]:
        return self._hand_on()

    def stop(self) -> None:
        if self._end(asyncio.CancelledError()) and self._task and self._reading:
            self._task.cancel()

    async def aclose(self) -> None:
        self.stop()
        await (self._task or super().aclose())
        if self._pending:
            self._pending.close()

    async def _hand_on(self) -> AsyncIterator[Any]:
        self.answer.on_tick = self._news.set
        self._task = asyncio.create_task(self._read())
        while self._waiting or not self._ending:
            if self._ending or (self._waiting and not self.answer.pausing):
                parts, self._waiting = self._waiting, []
                self._taken.set()
                for part in joined(parts):
                    yield part
                self.answer.flush()
            else:
                self._news.clear()
                await self._news.wait()
                self.last_turn = monotonic()
        if not isinstance(self._ending, StopAsyncIteration):
            raise self._ending

    async def _read(self) -> None:
        """One task reads the source and closes it, as a source that holds a cancel scope needs."""
        self._reading = True
        try:
            if self._pending and not self._ending:  # Here a stop cancels the request.
                super().__init__(await self._pending)
                self._driver.begin(self.source)
            if not self._ending:
                await self._gather(super().__aiter__())
        except (Exception, asyncio.CancelledError) as error:  # `StopAsyncIteration` too
            self._end(error)
        self._reading = False
        await super().aclose()

    async def _gather(self, items: AsyncIterator[Any]) -> None:
        while True:
            item = await anext(items)
            if self._ending:  # The source has swallowed its cancellation.
                return
            for part in (item,) if type(item) is str else self._driver.parts_of(item):
                if self._room <= 0 and not isinstance(part, Finish):
                    raise TooLong
                self._room -= (len(part) if type(part) is str else _size(part)) or 1
                self._waiting.append(part)
            if not self.answer.pausing:
                self._news.set()
            if len(self._waiting) >= _MAX_WAITING:
                self._taken.clear()
                await self._taken.wait()

    def _end(self, ending: BaseException) -> bool:
        """Only the first ending counts."""
        first, self._ending = self._ending is None, self._ending or ending
        self._news.set()
        return first


def _size(part: Any) -> int:
    if isinstance(part, Chunk):
        return len(part)
    if isinstance(part, SectionPart):
        return len(part.text)
    return event_size(part) if isinstance(part, Event) and not isinstance(part, Preview) else 0
