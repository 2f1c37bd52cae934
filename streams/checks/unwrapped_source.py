"""`unwrap`: any source, with `Unwrapper` in between."""

from collections.abc import AsyncIterable, AsyncIterator, Iterator
from typing import Any, overload

from ...engine.limits import DEFAULT_LIMITS, Limits
from ...engine.sources import chunks_of
from ..events import Finish, Reset
from ..providers.model_stream import ModelStream
from ..sources import AnySource, as_source, finish_of
from .unwrapper import Notice, Unwrapper


class _Unwrapping:
    def __init__(self, source: Any, limits: Limits) -> None:
        self._source, self._limits = source, limits
        self._unwrapper = Unwrapper(self._limits)

    @property
    def notices(self) -> list[Notice]:
        """What was done to the text, once it has been read."""
        return self._unwrapper.notices

    @property
    def finish(self) -> Finish | None:
        return finish_of(self._source)

    def _feed(self, chunk: Any) -> list[Any]:
        if isinstance(chunk, Reset):
            self._unwrapper = Unwrapper(self._limits)
            return [chunk]
        return self._unwrapper.feed(chunk)


class Unwrapped(_Unwrapping):
    def __iter__(self) -> Iterator[str]:
        try:
            for chunk in chunks_of(self._source):
                yield from self._feed(chunk)
            yield from self._unwrapper.finish()
        except (Exception, KeyboardInterrupt):
            yield from self._unwrapper.abort()
            raise

    def close(self) -> None:
        if hasattr(self._source, "close"):
            self._source.close()


class AsyncUnwrapped(_Unwrapping):
    async def __aiter__(self) -> AsyncIterator[str]:
        try:
            async for chunk in self._source:
                for text in self._feed(chunk):
                    yield text
        except Exception:
            for text in self._unwrapper.abort():
                yield text
            raise
        for text in self._unwrapper.finish():
            yield text

    async def aclose(self) -> None:
        await self._source.aclose()


@overload
def unwrap(source: AnySource, *, limits: Limits = ...) -> Unwrapped: ...
@overload
def unwrap(source: AsyncIterable[Any], *, limits: Limits = ...) -> AsyncUnwrapped: ...
def unwrap(source: Any, *, limits: Limits = DEFAULT_LIMITS) -> Unwrapped | AsyncUnwrapped:
    """A source whose answer is out of its Markdown fence, or out of reasoning that never closed."""
    if isinstance(source, AsyncIterable):
        return AsyncUnwrapped(source if isinstance(source, ModelStream) else ModelStream(source), limits)
    return Unwrapped(as_source(source), limits)
