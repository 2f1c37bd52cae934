"""Follows the resets in a source: each withdraws all the text before it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import Any, TypeVar

from ..engine.decoding import Chunk
from ..engine.sources import Source
from .events import Reset
from .sources import AnySource, as_source

_Item = TypeVar("_Item")


class ResetWarning(UserWarning):
    """Output that cannot be taken back was withdrawn by its source."""


class Documents:
    """Splits a source at its resets. Once a document has been read, `reset` is what withdrew it, or None."""

    def __init__(self, source: AnySource) -> None:
        self.source = as_source(source)
        self.reset: Reset | None = None

    def __iter__(self) -> Iterator[Source]:
        if isinstance(self.source, Chunk):
            yield self.source
            return
        runs = groupby(self.source, type)  # Grouping keeps the work for each chunk out of Python.
        try:
            while True:
                self.reset = None
                yield chain.from_iterable(self._until_reset(runs))
                if self.reset is None:
                    return
        finally:
            self.source.close()

    def _until_reset(self, runs: Iterator[tuple[type, Iterator[Any]]]) -> Iterator[Iterator[Any]]:
        for kind, run in runs:
            if kind is Reset:
                self.reset = next(run)
                return
            yield run


def restarting(
    source: AnySource,
    output: Callable[[Source], Iterable[_Item]],
    *,
    balanced: bool = False,
    every_reset: bool = False,
) -> Iterator[_Item | Reset]:
    """`output` of each document, with a `Reset` behind each withdrawn one that gave any, or `every_reset`.

    A withdrawn document's output just stops, unless it has begun and must be `balanced`, as HTML must.
    """
    documents = Documents(source)
    for document in documents:
        begun = False
        for item in output(document):
            if documents.reset is None or (begun and balanced):
                begun = True
                yield item
        if documents.reset and (begun or every_reset):
            yield documents.reset


def irrevocable(items: Iterable[_Item | Reset]) -> Iterator[_Item]:
    """For output that cannot be taken back: each reset becomes a warning."""
    for item in items:
        if isinstance(item, Reset):
            warn_of_reset()
        else:
            yield item


def warn_of_reset() -> None:
    # `warnings.warn` would show only the first reset in a program, and each one spoils an output.
    message = "the output so far was withdrawn, and the answer starts again"
    warnings.warn_explicit(message, ResetWarning, "rillmark", 0)
