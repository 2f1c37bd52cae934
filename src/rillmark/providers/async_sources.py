"""Reads any source on an event loop, without holding the loop up."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from inspect import isawaitable
from itertools import chain
from time import monotonic
from typing import Any, TypeVar

from rillmark.containers.events import Event
from rillmark.providers.relay import TIME_SLICE, Backlog, Relay
from rillmark.providers.sources import (
    AnySource,
    Consumer,
    PartSource,
    SourceDriver,
    check_source,
    chunks_of,
    closers,
    slices,
)
from rillmark.stream.decoding import Chunk
from rillmark.stream.driver import Renderer
from rillmark.stream.options import Options
from rillmark.stream.parts import Finish, SectionPart, broken_finish

_Output = TypeVar("_Output")
_Step = Callable[..., list[_Output]]

#: The loop can get a turn after so many characters of one chunk. A longer leaf is parsed in a thread.
_SLICE = 1 << 11
_LONG_LEAF = 1 << 15
_END = object()


class AsyncItems:
    """The items of any source. Closing it closes the source, read or not."""

    def __init__(self, source: AnySource) -> None:
        check_source(source, Iterable | AsyncIterable)
        self.source = source
        self._opened: Any = source
        if not (isinstance(source, AsyncIterable) or (isinstance(source, PartSource) and not source._closed)):
            self._opened = _InThread(source)
        self._iterator: Any = None
        self.closed = asyncio.Event()
        #: When the loop last had a turn, as far as is known.
        self.last_turn = monotonic()

    def __aiter__(self) -> AsyncIterator[Any]:
        opened = self._opened
        self._iterator = aiter(opened.async_parts() if isinstance(opened, PartSource) else opened)
        iterator: AsyncIterator[Any] = self._iterator
        return iterator

    async def aclose(self) -> None:
        opened, iterator, self._opened, self._iterator = self._opened, self._iterator, None, None
        try:
            for close in closers(opened, iterator, may_await=True):
                if isawaitable(closing := close()):
                    await closing
        finally:
            if opened is not None:
                self.closed.set()


class _InThread(AsyncIterator[Any]):
    """Reads a sync source in one thread of its own, unless it is all in memory."""

    def __init__(self, source: Any) -> None:
        self._source = source
        self._items = chain.from_iterable(map(chunks_of, [source]))
        self._thread = None if isinstance(source, Chunk | list | tuple) else ThreadPoolExecutor(1)
        self._context = copy_context()
        self._reading = False

    async def __anext__(self) -> Any:
        if self._thread:
            read = self._thread.submit(self._context.run, lambda: next(self._items, _END))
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
            closing = self._thread.submit(self._context.run, getattr(self._source, "close", lambda: None))
            self._thread.shutdown(wait=False)
            if not self._reading:  # a read may never return, and the closing comes after it
                await asyncio.wrap_future(closing)


async def abatches(items: AsyncItems, consumer: Consumer[_Output]) -> AsyncGenerator[list[_Output], None]:
    """`batches` for async code. Whoever cancels or closes this gets the last output from `consumer.abort`."""
    driver = consumer if isinstance(consumer, SourceDriver) else None
    feed, items.last_turn = consumer.feed, monotonic()
    taken = 0  # No leaf is longer than this, so a short answer's need not be measured.
    try:
        consumer.begin(items.source)
        async for item in items:
            for piece in (item,) if type(item) is str and len(item) <= _SLICE else _pieces(item, driver):
                taken += len(piece) if type(piece) is str else _SLICE
                if taken > _LONG_LEAF and driver and driver.work_for(piece) > _LONG_LEAF:
                    yield await _in_thread(driver, feed, piece)
                elif output := feed(piece):
                    yield output
                # A source that never waits must not hold the loop.
                if monotonic() - items.last_turn > TIME_SLICE:
                    await asyncio.sleep(0)
                    items.last_turn = monotonic()
        yield []  # An answer must not count as complete while its reader can still break it off.
        yield await _last(driver, consumer.finish)
    except Exception as error:
        yield await _last(driver, consumer.abort, error)
        raise


def _pieces(item: Any, driver: SourceDriver[Any] | None) -> Iterable[Any]:
    if driver is None:
        return slices(item, 8 * _SLICE) if isinstance(item, Chunk) else (item,)
    parts = driver.parts_of(item)
    if len(parts) == 1 and type(parts[0]) is str and len(parts[0]) <= _SLICE:
        return parts
    return chain.from_iterable(map(_sliced, parts))


def _sliced(part: Any) -> Iterable[Any]:
    if isinstance(part, SectionPart):
        return (replace(part, text=text) for text in slices(part.text, _SLICE))  # type: ignore[arg-type]
    return slices(part, _SLICE) if isinstance(part, Chunk) else (part,)


async def _last(driver: SourceDriver[_Output] | None, end: _Step[_Output], *error: Any) -> list[_Output]:
    return await _in_thread(driver, end, *error) if driver and driver.work_for() > _LONG_LEAF else end(*error)


async def _in_thread(driver: SourceDriver[_Output], step: _Step[_Output], *item: Any) -> list[_Output]:
    work = asyncio.ensure_future(asyncio.to_thread(step, *item))
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        with suppress(Exception):  # the driver is not to be touched while the thread has it
            driver.give_back(await work)
        raise


def relayed(
    source: AnySource, consumer: Consumer[_Output], backlog: Backlog[_Output] | None = None
) -> Relay[_Output]:
    items = AsyncItems(source)
    return Relay(abatches(items, consumer), items.aclose, lambda: consumer.abort(GeneratorExit()), backlog)


def arendered(
    source: AnySource, renderer: Renderer[_Output], options: Options, backlog: Backlog[_Output] | None = None
) -> Relay[_Output]:
    return relayed(source, SourceDriver(renderer, options), backlog)


async def collected(source: AnySource, renderer: Renderer[_Output], options: Options) -> list[_Output]:
    return [output async for output in arendered(source, renderer, options)]


def each_changed(source: AsyncIterable[Any], change: Callable[[Any], Iterable[_Output]]) -> Relay[_Output]:
    items, last = AsyncItems(source), None

    def stopped() -> Iterable[_Output]:
        is_open = isinstance(last, Event) and not isinstance(last, Finish)
        return change(broken_finish(GeneratorExit())) if is_open else ()

    return Relay((change(last := item) async for item in items), items.aclose, stopped, source=source)
