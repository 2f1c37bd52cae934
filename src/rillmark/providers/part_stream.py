"""What `ModelStream` and `unwrap` share: reading a source once, sync or async, and closing it."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from contextlib import aclosing
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from rillmark.providers.sources import Consumer, PartSource, check_source, closers, outputs
from rillmark.stream.parts import Finish, Part, ReasoningText, Reset

if TYPE_CHECKING:
    from rillmark.providers.async_sources import AsyncItems
    from rillmark.providers.relay import Relay

_Stream = TypeVar("_Stream")
_CHUNKS = (str, ReasoningText, Reset)


class PartStream(PartSource):
    """A source that is read once, through a consumer that gives parts. It is sync or async as its source is.

    Iterating gives the text, with `ReasoningText` and `Reset`. `parts` and `aparts` give every part.
    """

    def __new__(cls, source: object, *_: object, **__: object) -> Self:
        check_source(source, Iterable | AsyncIterable)
        kind: type[Self] = _with_protocols(
            cls, isinstance(source, Iterable), isinstance(source, AsyncIterable)
        )
        return object.__new__(kind)

    def __init__(self, source: Any, consumer: Consumer[Part]) -> None:
        self._source, self._consumer = source, consumer
        self._parts: Any = None
        self._items: AsyncItems | None = None
        self._relay: Relay[Part] | None = None
        self._waiting: Any = None  # an output's task, while it is inside the source
        self._rest: list[Part] = []  # what `aclose` leaves for that output

    if TYPE_CHECKING:
        # Whatever takes a source takes the other kinds of chunk too.
        def __iter__(self) -> Iterator[Any]: ...
        def __next__(self) -> Any: ...
        def __aiter__(self) -> AsyncIterator[Any]: ...
        async def __anext__(self) -> Any: ...

    def parts(self) -> Iterator[Part]:
        """Also tool calls, their results and citations, and last the `Finish`."""
        self._parts = self._parts or self._read()
        parts: Iterator[Part] = self._parts
        return parts

    def aparts(self) -> "Relay[Part]":
        return self._relayed(object)

    def async_parts(self) -> AsyncIterable[Part]:
        return self._relay or self._aread()

    def close(self) -> None:
        if self._parts:
            self._parts.close()
        if not self._closed:
            self._closed = True
            self._consumer.abort(GeneratorExit())
            for close in closers(self._source, None, may_await=False):
                close()

    async def aclose(self) -> None:
        if self._relay:
            await self._relay.aclose()
            return
        if self._waiting and not self._rest:
            self._waiting.cancel()
        self._rest = self._rest or self._consumer.abort(GeneratorExit())
        await (self._opened().closed.wait() if self._waiting else self._opened().aclose())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _read(self) -> Iterator[Part]:
        if not self._closed:
            self._closed = True  # `outputs` sees to that
            yield from outputs(self._source, self._consumer)

    async def _aread(self) -> AsyncGenerator[Part, None]:
        """A relay would cost each chunk a change of tasks, so `aclose` interrupts the output's own task."""
        import asyncio

        from rillmark.providers.async_sources import abatches

        self._waiting = task = asyncio.current_task()
        try:
            async with aclosing(abatches(self._opened(), self._consumer)) as read:
                async for batch in read:
                    if self._rest:  # It was closed unread, or the source has swallowed its cancellation.
                        break
                    self._waiting = None
                    for part in batch:
                        yield part
                    if self._rest and batch and isinstance(batch[-1], Finish):
                        self._rest = []  # It had ended already.
                    if self._rest:
                        break
                    self._waiting = task
        except asyncio.CancelledError:
            if not (self._rest and task) or task.uncancel():
                raise
        finally:
            self._waiting, rest = None, self._rest
            await self.aclose()
        for part in rest:
            yield part

    def _relayed(self, kinds: Any) -> "Relay[Part]":
        from rillmark.providers.async_sources import abatches
        from rillmark.providers.relay import Relay

        if self._relay is None:
            self._relay = Relay(
                _only(kinds, abatches(self._opened(), consumer := self._consumer)),
                self._opened().aclose,
                lambda: [part for part in consumer.abort(GeneratorExit()) if isinstance(part, kinds)],
            )
        return self._relay

    def _opened(self) -> "AsyncItems":
        from rillmark.providers.async_sources import AsyncItems

        self._items = self._items or AsyncItems(self._source)
        return self._items


async def _only(kinds: Any, read: AsyncGenerator[list[Part], None]) -> AsyncGenerator[list[Part], None]:
    async with aclosing(read):
        async for batch in read:
            yield [part for part in batch if isinstance(part, kinds)]


@cache
def _with_protocols(kind: type[_Stream], sync: bool, asynchronous: bool) -> type[_Stream]:
    """Some SDKs' streams have both protocols, though only one of them works."""
    methods: dict[str, Callable[[PartStream], object]] = {}
    if sync:
        methods["__iter__"] = lambda self: self
        methods["__next__"] = lambda self: next(part for part in self.parts() if isinstance(part, _CHUNKS))
    if asynchronous:
        methods["__aiter__"] = lambda self: aiter(self._relayed(_CHUNKS))
        methods["__anext__"] = lambda self: anext(self._relayed(_CHUNKS))
    return type(kind.__name__, (kind,), {"__module__": kind.__module__, **methods})
