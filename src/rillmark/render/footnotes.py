"""Numbers footnotes by first use and gathers their definitions, as cmark-gfm does.

It works on the events that reach a renderer, so the numbers are right after any filter.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rillmark.containers.events import Event
from rillmark.engine.events import Revision, TextEvent
from rillmark.inline.links import normalize_label
from rillmark.inline.nodes import Inline
from rillmark.vocabulary import FootnoteEnd, FootnoteRef, FootnoteStart


class Note(NamedTuple):
    """`number` is 0 for a note that nothing cites."""

    label: str
    number: int
    uses: int
    events: list[Event]


class Footnotes:
    """`depth` counts the open definitions."""

    def __init__(self, keep_uncited: bool) -> None:
        self._keep_uncited = keep_uncited
        self._citing: dict[int, TextEvent] = {}  # outside definitions, by their start
        self._inside: dict[int, TextEvent] = {}
        self._spellings: dict[str, str] = {}
        self._bodies: dict[str, list[Event]] = {}
        self._open: list[list[Event]] = []
        self._numbers: dict[str, int] = {}
        self._uses: Counter[str] = Counter()
        self.tally: Callable[[str], FootnoteRef] = self._reference  # a `Document` numbers across its pieces

    @property
    def depth(self) -> int:
        return len(self._open)

    def take(self, event: Event) -> bool:
        """Keep the event if it belongs to a definition, and say so."""
        if isinstance(event, Revision):
            self._citing.pop(event.start, None)
            if event.start in self._inside:
                self._inside[event.start] = event.leaf
            return event.start in self._inside
        if isinstance(event, FootnoteStart):
            label = self._spellings.setdefault(normalize_label(event.label), event.label)
            repeated = label in self._bodies and not self._keep_uncited
            self._open.append([] if repeated else self._bodies.setdefault(label, []))
        elif not self._open:
            return False
        elif isinstance(event, FootnoteEnd):
            self._open.pop()
        else:
            self._open[-1].append(event)
            if isinstance(event, TextEvent):
                self._inside[event.start] = event
        return True

    def cite(self, leaf: TextEvent) -> None:
        """Note a leaf that holds references, or the revision of one."""
        if leaf.start not in self._inside:
            self._citing[leaf.start] = leaf

    def finish(self, *, every_note: bool = False) -> tuple[list[TextEvent], list[Note]]:
        """The citing leaves with their references numbered, and the notes in the order that they show."""
        leaves = {
            start: self._numbered(leaf) for start, leaf in sorted((self._citing | self._inside).items())
        }
        notes = []
        for label in self._numbers | self._bodies if self._keep_uncited or every_note else self._numbers:
            body = [leaves[e.start] if isinstance(e, TextEvent) else e for e in self._bodies.get(label, ())]
            notes.append(Note(label, self._numbers.get(label, 0), self._uses[label], body))
        return [leaves[start] for start in sorted(self._citing)], notes

    def _numbered(self, leaf: TextEvent) -> TextEvent:
        numbered = leaf.with_contents(map(self._numbered_inlines, leaf.contents()))
        numbered.unresolved = ()
        return numbered

    def _numbered_inlines(self, inlines: Sequence[Inline]) -> tuple[Inline, ...]:
        return tuple(self.tally(node.label) if type(node) is FootnoteRef else node for node in inlines)

    def _reference(self, label: str) -> FootnoteRef:
        self._uses[label] += 1
        return FootnoteRef(label, self._numbers.setdefault(label, len(self._numbers) + 1), self._uses[label])
