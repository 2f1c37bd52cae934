"""Any source as async chunks of text, which can be closed."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from inspect import isawaitable
from itertools import chain
from typing import Any, TypeAlias

from ...containers.events import Event
from ...engine.decoding import Chunk
from ...engine.sources import chunks_of
from ..events import Reset
from ..providers.model_stream import ModelStream
from ..sources import AnySource, closers, closing_events, started_clock

AnyAsyncSource: TypeAlias = AnySource | AsyncIterable[Any]

_END = object()


class AsyncSource:
    """The first item tells text from a provider's events."""

    def __init__(self, source: AnyAsyncSource) -> None:
        if isinstance(source, dict) or not isinstance(source, Iterable | AsyncIterable):
            raise TypeError(f"a source is text or an iterable of chunks, not {type(source).__name__}")
        self._given = source
        self._source = source if isinstance(source, AsyncIterable) else _InThread(source)
        self._items = aiter(self._source)
        self._model: ModelStream | None = None

    def closing_events(self) -> list[Event]:
        return closing_events(self._given) or closing_events(self._model)

    async def chunks(self) -> AsyncGenerator[Chunk | Reset, None]:
        clock = started_clock()
        first = await anext(self._items, _END)
        if first is _END:
            return
        items: Any = self._resumed(first)
        if not isinstance(first, Chunk | Reset):
            items = self._model = ModelStream(items, clock=clock)
        async with aclosing(items):
            async for item in items:
                for chunk in chunks_of(item) if isinstance(item, Chunk) else (item,):
                    yield chunk

    async def _resumed(self, item: Any) -> AsyncGenerator[Any, None]:
        while item is not _END:
            yield item
            item = await anext(self._items, _END)

    async def aclose(self) -> None:
        for close in closers(self._source, self._items, may_await=True):
            if isawaitable(closing := close()):
                await closing


class _InThread(AsyncIterator[Any]):
    """Reads a sync source in one thread of its own, unless it is all in memory."""

    def __init__(self, source: AnySource) -> None:
        self._source = source
        self._items = chain.from_iterable([(source,) if isinstance(source, Chunk) else source])
        self._thread = None if isinstance(source, Chunk | list | tuple) else ThreadPoolExecutor(1)
        self._reading = False

    async def __anext__(self) -> Any:
        if self._thread:
            read = self._thread.submit(next, self._items, _END)
            try:
                item = await asyncio.wrap_future(read)
            finally:
                self._reading = not read.done()
        else:
            item = next(self._items, _END)
        if item is _END:
            raise StopAsyncIteration
        return item

    async def aclose(self) -> None:
        if self._thread:
            closing = self._thread.submit(getattr(self._source, "close", lambda: None))
            self._thread.shutdown(wait=False)
            if not self._reading:  # a read may never return, and the closing comes after it
                await asyncio.wrap_future(closing)
