"""A document whose text may cite sources, and whose leaves take the citations that a provider sends."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, Final

from rillmark.engine.document import Document, TextSource
from rillmark.engine.events import TextEvent
from rillmark.engine.grammar import Grammar
from rillmark.engine.limits import Limits
from rillmark.extensions.api.inline_rules import SOURCE_PREFIX
from rillmark.stream.citations.marks import Mark, with_marks
from rillmark.stream.citations.sources import BEGINNING_PREFIX, CitedSources
from rillmark.stream.decoding import showable
from rillmark.vocabulary import Citation

#: What keeping a mark costs beside its source's text, in characters.
_MARK_OVERHEAD: Final = 100


class CitingDocument(Document):
    """`marks` are in the order of their offsets."""

    def __init__(self, grammar: Grammar, limits: Limits, sources: CitedSources) -> None:
        super().__init__(grammar.inline, grammar.code_start, limits)
        self._sources = sources
        self.marks: list[Mark] = []
        self._leaf_marks: dict[int, Sequence[Mark]] = {}  # by the leaf's start, for its revisions

    def lookup(self, key: str) -> Any:
        value = super().lookup(key)
        if isinstance(value, Citation):
            self.allowance.added += len(value.url) + len(value.title) + len(value.quote)
        return value

    def find(self, key: str) -> Any:
        if key.startswith(SOURCE_PREFIX):
            return self._sources.find(key.removeprefix(SOURCE_PREFIX))
        if key.startswith(BEGINNING_PREFIX):
            return self._sources.has_label_beginning(key.removeprefix(BEGINNING_PREFIX))
        return super().find(key)

    def define_source(self, citation: Citation, line: int) -> None:
        source = self._sources.add(citation)
        self.define(SOURCE_PREFIX + citation.label, source, len(source.url) + len(source.title), line)

    def mark(self, citation: Citation, line: int, offset: int) -> None:
        """Note a source for the text that ends at `offset`."""
        source = self._sources.add(citation)
        claim = citation.claim and showable(citation.claim)
        self._keep(len(source.url) + len(source.title) + len(claim or "") + _MARK_OVERHEAD, line)
        self.marks.append(Mark(line, max(offset, self.marks[-1].offset if self.marks else 0), source, claim))

    def _amended(self, source: TextSource, event: TextEvent, is_revision: bool) -> TextEvent:
        if not self.marks:
            return event
        marks = self._leaf_marks.get(event.start, ()) if is_revision else self._take_marks(event)
        if self._missing:
            self._leaf_marks[event.start] = marks
        return with_marks(event, source.texts(), marks, self.peek_inlines) if marks else event

    def _take_marks(self, event: TextEvent) -> Sequence[Mark]:
        """Those within the event, and those ahead of all text if it is the first."""
        first, end = (bisect_right(self.marks, at, key=_offset) for at in (event.start, event.end))
        marks = self.marks[first:end]
        if not (self.marks[0].offset or self.marks[0].shown):
            marks[:0] = self.marks[: bisect_right(self.marks, 0, key=_offset)]
        return marks


def _offset(mark: Mark) -> int:
    return mark.offset
