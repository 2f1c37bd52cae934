"""An async stream whose source is read by a task of its own, so that a reader's time-out loses nothing.

A change of tasks costs more than a chunk's parsing, so a reader that keeps up is handed runs of items.
"""

import asyncio
import weakref
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import aclosing, suppress
from copy import copy
from time import monotonic
from typing import Any, Generic, TypeVar, cast

_Item = TypeVar("_Item")
_Other = TypeVar("_Other")

#: The seconds for which a stream may keep the event loop.
TIME_SLICE = 0.001


class Backlog(Generic[_Item]):
    """What waits for a reader that is behind. This plain one has the source wait for the reader."""

    def __init__(self, longest_run: int = 64) -> None:
        self.longest_run = longest_run
        self.passing: Callable[[_Item], _Item] | None = None  # changes an item that did not have to wait
        self.waiting: deque[_Item] = deque()

    def put(self, item: _Item) -> None:
        self.waiting.append(item)

    def take(self) -> _Item:
        return self.waiting.popleft()

    def has_room(self, *, reader_waits: bool) -> bool:
        return reader_waits and not self.waiting


class _Pump(Generic[_Item]):
    """Reads `batches`, of which an empty one ends a run. However that ends, `close` runs once."""

    def __init__(
        self,
        batches: AsyncGenerator[Iterable[_Item], None],
        close: Callable[[], Awaitable[None]] | None,
        stopped: Callable[[], Iterable[_Item]],
        backlog: Backlog[_Item],
    ) -> None:
        self._batches, self._close, self._stopped, self._backlog = batches, close, stopped, backlog
        self._task: asyncio.Task[None] | None = None
        self.in_hand: deque[_Item] = deque()
        self._room, self._arrived = asyncio.Event(), asyncio.Event()
        self._filling = self._cancelled = False
        self._error: Exception | None = None
        self._run_length = 1
        self.readers = 0
        self.looping: asyncio.Task[Any] | None = None
        self.is_whole = False  # whether the batches ended by themselves, and none was dropped

    async def wait(self) -> None:
        """Until there is an item, or the end."""
        task = self._started()
        self.readers += 1
        try:
            while not (self.in_hand or self._backlog.waiting or task.done()):
                self._arrived.clear()
                self._room.set()
                await self._arrived.wait()
        finally:
            self.readers -= 1

    def take(self) -> _Item:
        """After `wait`, or at once while there are items `in_hand`."""
        backlog = self._backlog
        if backlog.waiting:
            self._room.set()
            return backlog.take()
        if self.in_hand:
            item = self.in_hand.popleft()
            return backlog.passing(item) if backlog.passing else item
        error, self._error = self._error, None
        raise error or StopAsyncIteration

    def cancel(self) -> None:
        if self._filling and self._task and not self._cancelled and not self._task.get_loop().is_closed():
            self._task.cancel()
        self._cancelled = True

    async def close(self, *, keep_rest: bool) -> None:
        self.cancel()
        if not (task := self._started()).done():
            await asyncio.wait([task])  # unlike `await task`, a second cancellation spares the closing
        if not keep_rest:
            self._backlog.waiting.clear()
            self.in_hand.clear()
            self._error, self.is_whole = None, False

    def _started(self) -> asyncio.Task[None]:
        if self._task is None:
            self._task = asyncio.create_task(self._run())
            self._task.add_done_callback(lambda _: self._arrived.set())
        return self._task

    async def _run(self) -> None:
        try:
            try:
                if self._cancelled:
                    raise asyncio.CancelledError
                await self._fill()
            except asyncio.CancelledError:
                self.in_hand += self._stopped()
            finally:
                if self._close:
                    await self._close()
        except Exception as error:
            self._error = error

    async def _fill(self) -> None:
        async with aclosing(self._batches) as batches:
            self._filling, in_hand = True, self.in_hand
            try:
                async for batch in batches:
                    if not in_hand:
                        self._arrived.set()
                    in_hand += batch
                    if not (batch and self.readers and len(in_hand) < self._run_length):
                        await self._hand_over()
                self.is_whole = not self._cancelled
            finally:
                self._filling = False

    async def _hand_over(self) -> None:
        """The reader takes what it can in one turn, and the rest goes to the backlog."""
        backlog, began = self._backlog, monotonic()
        if self.in_hand:
            if self.readers:
                await asyncio.sleep(0)
            keeps_up = self.readers and monotonic() - began < TIME_SLICE
            self._run_length = min(4 * self._run_length, backlog.longest_run) if keeps_up else 1
        while not (room := backlog.has_room(reader_waits=self.readers > 0)) or self.in_hand:
            if room:
                backlog.put(self.in_hand.popleft())
            else:
                self._room.clear()
                await self._room.wait()


class Relay(AsyncIterator[_Item]):
    """A cancelled `anext` can be repeated. Leaving an `async for`, or dropping the stream, closes it.

    If it is closed while another task reads it, that reader still gets what `stopped` gives, or else
    the rest of a `source` that is a relay too.
    """

    def __init__(
        self,
        batches: AsyncGenerator[Iterable[_Item], None],
        close: Callable[[], Awaitable[None]] | None = None,
        stopped: Callable[[], Iterable[_Item]] = tuple,
        backlog: Backlog[_Item] | None = None,
        source: object = None,
    ) -> None:
        self._pump = _Pump(batches, close, stopped, backlog or Backlog())
        self._take: Callable[[], _Item] = self._pump.take
        self._first: _Pump[Any] = source._first if isinstance(source, Relay) else self._pump
        weakref.finalize(self, self._pump.cancel).atexit = False

    def map(self, convert: Callable[[_Item], _Other], last: Iterator[_Other]) -> "Relay[_Other]":
        """`last` follows the items, unless they fail or are closed."""

        def converted() -> _Other:
            try:
                return convert(self._take())
            except StopAsyncIteration:
                for item in last if self._pump.is_whole else ():
                    return item
                raise

        mapped = cast("Relay[_Other]", copy(self))
        mapped._take = converted
        return mapped

    async def is_ready_within(self, seconds: float | None) -> bool:
        """Whether an item or the end has come in that time."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._pump.wait()
            return True
        return False

    async def __anext__(self) -> _Item:
        await self._wait()
        return self._take()

    def __aiter__(self) -> AsyncIterator[_Item]:
        self._pump.looping = asyncio.current_task()
        return _Loop(self)

    async def aclose(self) -> None:
        others_read = self._pump.readers > 0 or self._pump.looping not in (None, asyncio.current_task())
        await (self._first if others_read else self._pump).close(keep_rest=others_read)

    def _wait(self) -> Awaitable[None]:
        return self._pump.wait()


class _Loop(AsyncIterator[_Item]):
    """Only its `async for` holds this, so a `break` drops it, whoever holds the relay."""

    def __init__(self, relay: Relay[_Item]) -> None:
        self._relay, self._in_hand = relay, relay._pump.in_hand
        self._cancelled = False
        weakref.finalize(self, relay._pump.cancel).atexit = False

    async def __anext__(self) -> _Item:
        if self._cancelled:
            raise RuntimeError(
                "cancelling a loop closed its stream: for a time-out, use anext(stream) itself"
            )
        try:
            if not self._in_hand:
                await self._relay._wait()
        except asyncio.CancelledError:
            self._cancelled = True
            await self._relay.aclose()
            raise
        return self._relay._take()

    async def aclose(self) -> None:
        await self._relay.aclose()
