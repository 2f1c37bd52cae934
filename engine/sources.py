"""Pulls a source through a parser."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Protocol, TypeAlias, TypeVar

from ..containers.events import Event
from .decoding import Chunk
from .dialects import DEFAULT_DIALECT
from .limits import DEFAULT_LIMITS, Limits
from .parser import Parser
from .previewing_parser import PreviewingParser
from .reasoning import ReasoningText

Source: TypeAlias = Chunk | Iterable[Chunk]
_Output = TypeVar("_Output")

#: A whole text is fed in slices, so that its events need not all exist at once.
_SLICE = 1 << 16


def chunks_of(source: Source) -> Iterable[Chunk]:
    if not isinstance(source, Chunk):
        return source
    if len(source) <= _SLICE or isinstance(source, ReasoningText):
        return (source,)
    return (source[start : start + _SLICE] for start in range(0, len(source), _SLICE))


class Consumer(Protocol[_Output]):
    """Anything that is fed like a `Parser`."""

    def feed(self, chunk: Chunk) -> list[_Output]: ...
    def finish(self) -> list[_Output]: ...
    def abort(self) -> list[_Output]: ...


def batches(source: Source, consumer: Consumer[_Output]) -> Iterator[list[_Output]]:
    """The output of each chunk that has some. A failure is raised after the output of the text so far."""
    try:
        yield from filter(None, map(consumer.feed, chunks_of(source)))
        yield consumer.finish()
    except (Exception, KeyboardInterrupt):
        yield consumer.abort()
        raise


def events(
    source: Source,
    *,
    dialect: str = DEFAULT_DIALECT,
    reasoning: bool = True,
    preview: bool = False,
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Event]:
    """The events of a text, or of an iterable of `str` or UTF-8 `bytes` chunks."""
    parser = (PreviewingParser if preview else Parser)(dialect, reasoning=reasoning, limits=limits)
    return chain.from_iterable(batches(source, parser))
