"""Pulls a source through a parser."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeAlias

from ..containers.events import Event
from .dialects import DEFAULT_DIALECT
from .parser import Chunk, Parser

Source: TypeAlias = Chunk | Iterable[Chunk]

#: A whole text is fed in slices, so that its events need not all exist at once.
_SLICE = 1 << 16


def chunks_of(source: Source) -> Iterable[Chunk]:
    if not isinstance(source, Chunk):
        return source
    if len(source) <= _SLICE:
        return (source,)
    return (source[start : start + _SLICE] for start in range(0, len(source), _SLICE))


def batches(source: Source, parser: Parser) -> Iterator[list[Event]]:
    """The events of each chunk that has some. A failure is raised after the events of the text so far."""
    try:
        yield from filter(None, map(parser.feed, chunks_of(source)))
        yield parser.finish()
    except (Exception, KeyboardInterrupt):
        yield parser.abort()
        raise


def events(source: Source, *, dialect: str = DEFAULT_DIALECT, reasoning: bool = True) -> Iterator[Event]:
    """The committed events of a text, or of an iterable of `str` or UTF-8 `bytes` chunks."""
    return chain.from_iterable(batches(source, Parser(dialect, reasoning=reasoning)))
