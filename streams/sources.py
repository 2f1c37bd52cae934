"""Makes whatever a caller holds a source of text."""

from collections.abc import AsyncIterable, Callable, Iterable, Iterator
from itertools import chain
from time import monotonic
from typing import Any, TypeAlias

from ..containers.events import Event
from ..engine.decoding import Chunk
from .events import Finish, Reset

#: Text, or an iterable of text, of bytes, or of a provider's events.
AnySource: TypeAlias = Chunk | Iterable[Any]


class _Undecided:
    """An iterable whose first item, once it is asked for, tells text from a provider's events."""

    def __init__(self, source: Iterable[Any]) -> None:
        self._source = source
        self._model: Any = None

    @property
    def finish(self) -> Finish | None:
        return finish_of(self._source) or finish_of(self._model)

    @property
    def notices(self) -> Iterable[Event]:
        return getattr(self._source, "notices", ())

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self._decide())

    def close(self) -> None:
        """Plain text is the caller's to close, as an open file would be."""
        if self._model:
            self._model.close()
        elif hasattr(self._source, "finish") and hasattr(self._source, "close"):
            self._source.close()

    def _decide(self) -> Iterator[Iterable[Any]]:
        clock = started_clock()
        items = iter(self._source)
        for first in items:
            if isinstance(first, Chunk | Reset):
                yield (first,)
                yield items
            else:
                from .providers.model_stream import ModelStream

                self._model = ModelStream(self._resumed(first, items), clock=clock)
                yield self._model
            return

    def _resumed(self, first: Any, items: Iterator[Any]) -> Iterator[Any]:
        try:
            yield first
            yield from items
        finally:
            if hasattr(self._source, "close"):
                self._source.close()


def as_source(source: AnySource) -> Any:
    """Text passes through, and a provider's events become text. Nothing is read before it is asked for."""
    if isinstance(source, Chunk | _Undecided):
        return source
    if isinstance(source, dict) or not isinstance(source, Iterable):
        hint = ": use aevents or apatches" if isinstance(source, AsyncIterable) else ""
        raise TypeError(f"a source is text or an iterable of chunks, not {type(source).__name__}{hint}")
    return _Undecided(source)


def started_clock() -> Callable[[], float]:
    """Its first reading is the present, so that the wait for a first item belongs to a stream's times."""
    return chain((monotonic(),), iter(monotonic, None)).__next__


def closers(source: object, iterator: object, *, may_await: bool) -> Iterator[Callable[[], object]]:
    """An SDK's stream and its iterator are two things, and only the first holds the connection."""
    for owner in (source,) if iterator is source else (iterator, source):
        if close := (may_await and getattr(owner, "aclose", None)) or getattr(owner, "close", None):
            yield close


def finish_of(source: object) -> Finish | None:
    """How a model's stream ended. None for other sources, and before the end."""
    finish = getattr(source, "finish", None)
    return finish if isinstance(finish, Finish) else None


def closing_events(source: object) -> list[Event]:
    """What a source has to say once it has been read: what `unwrap` did, and how the model finished."""
    return [*getattr(source, "notices", ()), *filter(None, [finish_of(source)])]
