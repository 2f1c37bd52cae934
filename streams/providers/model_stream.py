"""A provider's stream as chunks of text, and how it finished."""

import time
from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from inspect import isawaitable
from typing import TYPE_CHECKING, Any, Self

from ...engine.decoding import Chunk, Decoder
from ...engine.reasoning import ReasoningText
from ...engine.sources import chunks_of
from ..events import NOWHERE, Finish, Reset, Usage
from ..sources import closers
from .errors import MalformedEvent, ProviderError, StreamError
from .formats import EventReader
from .framing import FRAMINGS
from .timer import Timer
from .transcript import Transcript


class ModelStream:
    """The text of a model's stream. It is a sync or an async iterator, as `source` is.

    With a `format`, "sse" or "jsonl", the source is bytes or text cut anywhere. Without one it gives an
    SDK's objects, dicts or plain text. Reasoning comes as `ReasoningText`, and a `Reset` withdraws all
    earlier chunks. Once the stream has ended in any way, its source is closed and `finish` is set.

    `whole=True` makes it a `StreamError` if the provider stopped the answer early, as at a length limit.
    """

    def __new__(cls, source: object, *_: object, **__: object) -> "ModelStream":
        return object.__new__(_AsyncStream if isinstance(source, AsyncIterable) else _SyncStream)

    def __init__(
        self,
        source: Iterable[Any] | AsyncIterable[Any],
        format: str | None = None,
        *,
        clock: Callable[[], float] = time.monotonic,
        whole: bool = False,
    ) -> None:
        if format is not None and format not in FRAMINGS:
            raise ValueError(f"unknown format {format!r}: choose from {', '.join(FRAMINGS)}")
        if isinstance(source, dict) or not isinstance(source, Iterable | AsyncIterable):
            raise TypeError(f"a model's stream is an iterable of chunks, not {type(source).__name__}")
        self.finish: Finish | None = None
        self._source: Any = source
        self._iterator: Any = None
        self._closed = False
        self._whole = whole
        self._decoder = Decoder()
        self._framing = FRAMINGS[format]() if format else None
        self._transcript = Transcript()
        self._reader = EventReader(self._transcript)
        self._expects_events = bool(format)
        self._timer = Timer(clock)
        self._chunks: Any = self._read()

    if TYPE_CHECKING:
        # A `Reset` is rare, and whatever takes a source takes it too.
        def __iter__(self) -> Iterator[str]: ...
        def __next__(self) -> str: ...
        def __aiter__(self) -> AsyncIterator[str]: ...
        async def __anext__(self) -> str: ...
        def __enter__(self) -> Self: ...
        def __exit__(self, *_: object) -> None: ...
        async def __aenter__(self) -> Self: ...
        async def __aexit__(self, *_: object) -> None: ...
        def close(self) -> None: ...
        async def aclose(self) -> None: ...
        def _read(self) -> object: ...

    def _take(self, item: Any) -> Iterator[str | Reset]:
        if isinstance(item, Chunk):
            for text in self._decoder.texts(item):
                yield from self._take_text(text)
        elif self._framing:
            raise TypeError(f"with a format, a chunk is str or bytes, not {type(item).__name__}")
        elif isinstance(item, Reset):
            yield item
        else:
            self._expects_events = True
            yield from self._take_events((item,))

    def _take_text(self, text: str) -> Iterator[str | Reset]:
        if self._framing:
            return self._take_events(self._framing.feed(text))
        self._transcript.say(text, reasoning=type(text) is ReasoningText)
        return self._hand_on()

    def _take_events(self, events: Iterable[Any]) -> Iterator[str | Reset]:
        for event in events:
            try:
                self._reader.read(event)
            except StreamError as error:
                yield from self._hand_on()  # An event may hold both text and an error.
                if isinstance(error, MalformedEvent) and self._framing:
                    raise StreamError(str(error), self._framing.line) from None
                raise
            yield from self._hand_on()

    def _hand_on(self) -> Iterator[str | Reset]:
        chunks, self._transcript.chunks = self._transcript.chunks, []
        for chunk in chunks:
            self._timer.note(chunk)
        return iter(chunks)

    def _take_end(self) -> Iterator[str | Reset]:
        transcript = self._transcript
        if self._framing:
            yield from self._take_events(self._framing.finish())
        transcript.flush()
        yield from self._hand_on()
        if self._expects_events and not self._reader.recognised:
            raise StreamError("the input holds no event of a model's stream in a known format")
        if transcript.awaits_end or self._decoder.in_character:
            raise StreamError("the stream was cut short: it ended before the provider finished")
        self._note_finish(transcript.reason, transcript.truncated)
        if self._whole:
            require_whole(self.finish)

    def _note_failure(self, error: BaseException | None) -> None:
        if isinstance(error, Exception):
            message = error.message if isinstance(error, ProviderError) else str(error)
            self._note_finish("error", True, message or type(error).__name__)
        else:
            self._note_finish("cancelled", True)

    def _note_finish(self, reason: str | None, truncated: bool, error: str | None = None) -> None:
        if self.finish is None:
            transcript, timer = self._transcript, self._timer
            usage = None if transcript.usage == Usage() else transcript.usage
            times = timer.first_token, timer.first_text, timer.elapsed()
            self.finish = Finish(*NOWHERE, reason, truncated, transcript.refused, error, *times, usage)

    def _closers(self) -> Iterator[Callable[[], object]]:
        self._note_failure(None)
        if not self._closed:
            self._closed = True
            yield from closers(self._source, self._iterator, may_await=isinstance(self, _AsyncStream))


def require_whole(finish: Finish | None) -> None:
    if finish and finish.truncated:
        cause = "refused or filtered the answer" if finish.refused else "stopped the answer before its end"
        raise StreamError(f"the provider {cause} ({finish.reason})")


class _SyncStream(ModelStream):
    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        return next(self._chunks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._chunks.close()
        self._close_source()

    def _close_source(self) -> None:
        for close in self._closers():
            close()

    def _read(self) -> Iterator[str | Reset]:
        self._timer.start()
        try:
            self._iterator = iter(chunks_of(self._source))
            for item in self._iterator:
                yield from self._take(item)
            yield from self._take_end()
        except BaseException as error:
            self._note_failure(error)
            raise
        finally:
            self._close_source()


class _AsyncStream(ModelStream):
    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        return await anext(self._chunks)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._chunks.aclose()
        await self._close_source()

    async def _close_source(self) -> None:
        for close in self._closers():
            if isawaitable(closing := close()):
                await closing

    async def _read(self) -> AsyncIterator[str | Reset]:
        self._timer.start()
        try:
            self._iterator = aiter(self._source)
            async for item in self._iterator:
                for chunk in self._take(item):
                    yield chunk
            for chunk in self._take_end():
                yield chunk
        except BaseException as error:
            self._note_failure(error)
            raise
        finally:
            await self._close_source()
