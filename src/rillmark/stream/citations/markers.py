"""Notes where a provider's citations arrive. The text and its offsets stay as they are.

A paragraph, a heading or a row takes the marks within it when it is committed. Any other mark gets a
paragraph of its own, after its block. One for a claim in an earlier block waits for the end.
"""

from collections.abc import Callable, Sequence

from rillmark.containers.events import EndEvent, Event, ItemStart, ListEnd, ListLoose, StartEvent
from rillmark.containers.lists import List
from rillmark.engine.events import HtmlStart, Paragraph, Revision
from rillmark.engine.grammar import Grammar
from rillmark.engine.limits import Limits
from rillmark.engine.lines import Lines
from rillmark.engine.machine import Machine
from rillmark.inline.patterns import pattern
from rillmark.stream.citations.document import CitingDocument
from rillmark.stream.citations.marks import Mark
from rillmark.stream.citations.sources import CitedSources, citation_nodes
from rillmark.stream.parts import StreamEvent
from rillmark.stream.section_frames import ToolSection
from rillmark.vocabulary import BlockEnd, BlockStart, Citation, CodeStart, TableStart

#: How much of the partial line is looked at.
_LOOK_BACK = 80
_ONLY_PREFIXES = pattern(r"(?:[ \t>]|[-+*] |\d{1,9}[.)] |\[[ xX]\] |#{1,6} )*+\|?[ \t]*")


class CitationMarkers:
    """Its `lines` feed a machine whose document knows the sources."""

    def __init__(
        self, grammar: Grammar, limits: Limits, lookups: Sequence[Callable[[str], Citation | None]]
    ) -> None:
        self._document = CitingDocument(grammar, limits, CitedSources(lookups))
        self._machine = Machine(grammar, self._document)
        self.lines = Lines(self._machine)
        self._marks = self._document.marks
        self._shown = 0  # so many of the first marks show
        self.unsettled = False  # the latest marks follow a closed block
        self._latest = Event(1, 0, 0)
        self._in_leaf = self._in_body = False  # of a leaf that has an end event; of a verbatim block

    def add(self, citation: Citation, *, hidden: bool) -> None:
        machine, lines = self._machine, self.lines
        if citation.label:
            self._document.define_source(citation, machine.line + 1)
            return
        if hidden:
            return
        line, tail = machine.line + 1, lines.last(_LOOK_BACK)
        offset = lines.offset + lines.length - (len(tail) - len(tail.rstrip(" \t")))
        if lines.length <= _LOOK_BACK and _ONLY_PREFIXES.fullmatch(tail):  # the claim is on an earlier line
            line, offset = max(machine.line, 1), machine.stack.content_end
            if offset and machine.leaf is None:
                offset, self.unsettled = max(offset, lines.offset - 1), True
        self._document.mark(citation, line, offset)

    def settle(self) -> None:
        """More has come, so the marks after a closed block are complete, and show ahead of it."""
        if self.unsettled:
            self.unsettled, frames = False, self._machine.stack.frames
            if not (frames and isinstance(frames[-1], List | ToolSection)):
                self._machine.document.events += self._paragraph(self._marks[-1].offset)

    def among(self, events: list[Event]) -> list[Event]:
        """These events, with a paragraph for the marks that they have passed."""
        result: list[Event] = []
        for event in events:
            if isinstance(event, Revision | ListLoose | StreamEvent):
                result.append(event)
                continue
            is_end = isinstance(event, EndEvent)
            if not (self._in_leaf or isinstance(event, ItemStart | ListEnd | BlockEnd)):
                result += self._paragraph(event.end if is_end else event.start - 1)
            result.append(event)
            self._pass(event)
            if not (self._in_leaf or self._in_body or isinstance(event, StartEvent)):
                result += self._paragraph(event.end)
        return result

    def finish(self) -> list[Event]:
        self._shown = 0  # a mark ahead of all text has waited for a leaf
        events = self._paragraph(self.lines.offset, last=True)
        late = [mark for mark in self._marks if not mark.shown]
        return [*events, self._links(late, self._marks[-1])] if late else events

    def _pass(self, event: Event) -> None:
        latest, line = self._latest, event.line
        if isinstance(event, CodeStart | HtmlStart | TableStart):
            self._in_leaf = True
            self._in_body = isinstance(event, CodeStart) and not event.fenced and type(latest) is BlockStart
        elif not self._in_leaf:
            self._in_body = False
        if isinstance(event, EndEvent):
            self._in_leaf, line = False, latest.line + (event.end > latest.end)
        self._latest = event if line == event.line else Event(line, event.start, event.end)

    def _paragraph(self, reached: int, *, last: bool = False) -> list[Event]:
        """For the marks up to an offset that no leaf has taken."""
        marks = self._marks
        due: list[Mark] = []
        while self._shown < len(marks):
            mark = marks[self._shown]
            if not mark.shown and mark.claim is None and (mark.offset or last):
                if not (last or mark.offset <= reached):
                    break
                due.append(mark)
            self._shown += 1
        return [self._links(due, due[-1])] if due else []

    def _links(self, marks: list[Mark], at: Mark) -> Paragraph:
        for mark in marks:
            mark.shown = True
        sources = {mark.source.label: mark.source for mark in marks}
        line, offset = max(at.line, self._latest.line), max(at.offset, self._latest.end)
        links = [node for each in sources.values() for node in citation_nodes(each)]
        return Paragraph(line, offset, offset, tuple(links))
