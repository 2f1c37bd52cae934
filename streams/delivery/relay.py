"""A bounded queue with a task of its own, between a fast producer and a slow consumer."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import Generic, TypeVar

_Item = TypeVar("_Item")


class Backlog(Generic[_Item]):
    """`take` removes one or more items from the front and returns what stands for them.

    A `provisional` item takes no room, and is dropped as soon as anything follows it.
    """

    def __init__(
        self,
        max_items: int,
        max_size: int,
        size: Callable[[_Item], int],
        take: Callable[[deque[_Item]], _Item],
        provisional: Callable[[_Item], bool] = lambda item: False,
    ) -> None:
        if min(max_items, max_size) < 1:
            raise ValueError("max_items and max_size must be at least 1")
        self._max_items, self._max_size = max_items, max_size
        self._size_of, self._take, self._provisional = size, take, provisional
        self.waiting: deque[_Item] = deque()
        self._sizes: deque[int] = deque()
        self._size = 0
        self._room = asyncio.Event()
        self.arrived = asyncio.Event()

    async def put(self, item: _Item) -> None:
        """Returns once there is room for more, so that a full queue leaves the source unread."""
        if self.waiting and self._provisional(self.waiting[-1]):
            self.waiting.pop()
            self._sizes.pop()
        provisional = self._provisional(item)
        self.waiting.append(item)
        self._sizes.append(0 if provisional else self._size_of(item))
        self._size += self._sizes[-1]
        if not self.arrived.is_set():
            self.arrived.set()
            await asyncio.sleep(0)  # a consumer that keeps up gets each item alone
        while len(self.waiting) - provisional >= self._max_items or self._size >= self._max_size:
            self._room.clear()
            await self._room.wait()

    def take(self) -> _Item:
        item = self._take(self.waiting)
        while len(self._sizes) > len(self.waiting):
            self._size -= self._sizes.popleft()
        self._room.set()
        return item


class Relay(AsyncIterator[_Item]):
    """Runs `fill` from the first read on, and yields the backlog. However it ends, `close` runs once."""

    def __init__(
        self,
        backlog: Backlog[_Item],
        fill: Callable[[], Awaitable[None]],
        close: Callable[[], Awaitable[None]],
    ) -> None:
        self._items = _drain(backlog, fill, close)
        self._close_unread: Callable[[], Awaitable[None]] | None = close
        self._closing = asyncio.Lock()  # after a `break`, asyncio and the caller may both close it

    async def __anext__(self) -> _Item:
        self._close_unread = None
        return await anext(self._items)

    async def __aiter__(self) -> AsyncGenerator[_Item, None]:
        # Only the loop holds this generator, so asyncio closes it on a `break`, whoever holds the relay.
        self._close_unread = None
        try:
            async for item in self._items:
                yield item
        finally:
            await self.aclose()

    async def aclose(self) -> None:
        close, self._close_unread = self._close_unread, None
        async with self._closing:
            await self._items.aclose()
            if close:
                await close()


async def _drain(
    backlog: Backlog[_Item], fill: Callable[[], Awaitable[None]], close: Callable[[], Awaitable[None]]
) -> AsyncGenerator[_Item, None]:
    filling = True

    async def pump() -> None:
        nonlocal filling
        try:
            await fill()
        finally:
            filling = False
            await close()

    task = asyncio.create_task(pump())
    task.add_done_callback(lambda _: backlog.arrived.set())
    try:
        while backlog.waiting or not task.done():
            if backlog.waiting:
                yield backlog.take()
            else:
                backlog.arrived.clear()
                await backlog.arrived.wait()
        task.result()
    finally:
        if filling:
            task.cancel()
        # A consumer that left has no use for the error.
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        if not task.done():
            await asyncio.wait([task])  # unlike `await task`, a second cancellation spares the closing
