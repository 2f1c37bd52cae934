"""Reads whatever a caller holds. The async twin of this loop is in `async_sources`."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

from rillmark.providers.sdk_objects import ADVICE, check_event, is_from_sdk
from rillmark.stream.decoding import Chunk
from rillmark.stream.driver import PartDriver, Renderer
from rillmark.stream.options import Options
from rillmark.stream.parts import Finish, Part

if TYPE_CHECKING:
    from rillmark.providers.reader import PartReader

#: Text, or an iterable of chunks, of parts, of events, or of a provider's own objects.
Source: TypeAlias = Chunk | Iterable[Any]
AnySource: TypeAlias = Source | AsyncIterable[Any]

_Output = TypeVar("_Output")
_Given = TypeVar("_Given")
_OURS = Chunk | Part

#: A whole text is fed in slices, so that its events need not all exist at once.
_SLICE = 1 << 16


class Consumer(Protocol[_Output]):
    """Anything that is fed like a driver. One that `reads_model` wants its source closed."""

    @property
    def reads_model(self) -> bool: ...
    def begin(self, source: object) -> None: ...
    def feed(self, item: Any) -> list[_Output]: ...
    def finish(self) -> list[_Output]: ...
    def abort(self, error: BaseException | None = None) -> list[_Output]: ...


class PartSource(ABC):
    """A source of ours, which has more parts than iterating over it gives."""

    _closed = False  # or left to a sync read that has begun

    @abstractmethod
    def parts(self) -> Iterator[Part]: ...

    @abstractmethod
    def async_parts(self) -> AsyncIterable[Part]: ...


class SourceDriver(PartDriver[_Output]):
    """A driver that also takes a provider's own objects. Their readers load when the first one comes."""

    _reader: "PartReader | None" = None
    _began: float | None = None
    _source: object = None
    _event_type: type | None = None

    @property
    def reads_model(self) -> bool:
        return self._reader is not None

    def begin(self, source: object) -> None:
        """Reading starts, and with it a stream's times."""
        self._began, self._source = monotonic(), source

    def abort(self, error: BaseException | None = None) -> list[_Output]:
        if self._reader and not self._ended:
            *parts, finish = self._reader.abort(error)
            for part in () if self._fault else parts:
                self._take(part)
            assert isinstance(finish, Finish)
            return self._end(finish)
        return super().abort(error)

    def parts_of(self, item: Any) -> list[Any]:
        if self._reader and type(item) is self._event_type:
            return self._reader.feed(item)
        if isinstance(item, _OURS):
            return [item]
        check_event(item)  # A wrong item must not make plain text a model's stream.
        self._event_type = type(item)
        return self._model().feed(item)

    def feed_all(self, items: Iterator[Any]) -> Iterator[list[_Output]]:
        """A provider's text is fed as `str`, which takes the short way."""
        first = list(islice(items, 1))
        items = chain(first, items)
        if first and not isinstance(first[0], _OURS):
            items = chain.from_iterable(map(self.parts_of, items))
        return super().feed_all(items)

    def give_back(self, output: list[_Output]) -> None:
        """Output that could not be handed on comes again with the next."""
        self._output[:0] = output

    def _take_other(self, item: object) -> None:
        for part in self.parts_of(item):
            self._take(part)

    def _take_end(self) -> None:
        super()._take_end()
        if self._reader or (not (self._has_text or self._replay) and is_from_sdk(self._source)):
            for part in self._model().finish():
                self._take(part)

    def _model(self) -> "PartReader":
        if self._reader is None:
            from rillmark.providers.reader import PartReader

            self._reader = PartReader(clock=None if self._began is None else monotonic, began=self._began)
            self._reader.source = self._source
        return self._reader


def slices(text: Any, size: int = _SLICE) -> Iterable[Chunk]:
    return (text,) if len(text) <= size else (text[at : at + size] for at in range(0, len(text), size))


def chunks_of(source: Source) -> Iterable[Any]:
    if isinstance(source, Chunk):
        return slices(source)
    return source.parts() if isinstance(source, PartSource) else source


def check_source(source: object, kinds: Any = Iterable) -> None:
    if isinstance(source, dict) or not isinstance(source, kinds):
        hint = ": use the async form, such as aevents" if isinstance(source, AsyncIterable) else f". {ADVICE}"
        raise TypeError(f"a source is text or an iterable of chunks, not {type(source).__name__}{hint}")


def batches(source: Source, consumer: Consumer[_Output]) -> Generator[list[_Output], None, None]:
    """The output of each item that has some."""
    return _read(source, consumer, iter)


def outputs(source: Source, consumer: Consumer[_Output]) -> Generator[_Output, None, None]:
    return _read(source, consumer, chain.from_iterable)


def _read(
    source: Source, consumer: Consumer[_Output], spread: Callable[[Iterable[list[_Output]]], Iterator[_Given]]
) -> Generator[_Given, None, None]:
    """One generator, since each costs every chunk a call. A failure is raised after the output so far."""
    items: Iterator[Any] | None = None
    try:
        consumer.begin(source)
        items = iter(chunks_of(source))
        if isinstance(consumer, PartDriver):
            yield from spread(consumer.feed_all(items))
        else:
            yield from spread(filter(None, map(consumer.feed, items)))
        yield from spread([consumer.finish()])
    except GeneratorExit as error:
        consumer.abort(error)
        raise
    except (Exception, KeyboardInterrupt) as error:
        yield from spread([consumer.abort(error)])
        raise
    finally:
        # Plain text is the caller's to close, as an open file would be.
        if consumer.reads_model or isinstance(source, PartSource):
            for close in closers(source, items, may_await=False):
                close()


def closers(source: object, iterator: object, *, may_await: bool) -> Iterator[Callable[[], object]]:
    """An SDK's stream and its iterator are two things, and only the first holds the connection."""
    for owner in (source,) if iterator is source else (iterator, source):
        if close := (may_await and getattr(owner, "aclose", None)) or getattr(owner, "close", None):
            yield close


def rendered(source: Source, renderer: Renderer[_Output], options: Options) -> Generator[_Output, None, None]:
    """Wrong arguments raise at once. Nothing is read before it is asked for."""
    check_source(source)
    return outputs(source, SourceDriver(renderer, options))
