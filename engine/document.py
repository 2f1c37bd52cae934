"""Where leaves put their events, and what outlives a leaf: definitions and the leaves that await them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Protocol, TypeAlias

from rillmark.containers.events import Event
from rillmark.containers.stack import Stack
from rillmark.engine.allowance import SAVED_INPUT, Allowance, escaped_size, link_size
from rillmark.engine.events import CodeStart, Heading, Paragraph, Revision, TextEvent
from rillmark.engine.limits import LimitError, Limits
from rillmark.inline.nodes import Inline, plain_text
from rillmark.inline.parser import InlineParser
from rillmark.inline.state import Destination, References

if TYPE_CHECKING:
    from rillmark.inline.growing_text import GrowingText

#: After this many revisions a leaf waits for all of its labels, so k definitions do not cost k parses.
_PROMPT_REVISIONS: Final = 4
#: What keeping one leaf or definition costs beside its text, in characters.
_OVERHEAD: Final = 400
#: The same for each line and each character of markup in a leaf that is kept.
_PIECE_OVERHEAD: Final = 32
#: Up to this depth, no indent that an output writes can be out of proportion to its line.
_SHALLOW: Final = 10
#: A preview is not counted against the limits, so it leaves larger definitions out.
_LARGEST_PEEK: Final = 2048
#: Before a link's label, the key that is defined once the text uses it. No label holds a bracket.
USE_OF: Final = "used]"

#: (line, start, end, a fence's info string as written or else None, `Document.lead_in`) -> the event
CodeOpener: TypeAlias = Callable[[int, int, int, str | None, Sequence[str]], CodeStart]
#: For a piece of a longer text: (whether it is a link's, label, the piece's own definition) -> which counts
Elsewhere: TypeAlias = Callable[[bool, str, Any], Any]


class PlacedText(NamedTuple):
    """The source of inline content. `runs` has an offset and an index into it for each unbroken stretch."""

    source: str
    runs: list[tuple[int, int]]


def placed_text(pieces: Sequence[str], offsets: Sequence[int], joint: str) -> PlacedText:
    runs, index = [], 0
    for piece, offset in zip(pieces, offsets, strict=True):
        runs.append((offset, index))
        index += len(piece) + len(joint)
    return PlacedText(joint.join(pieces).rstrip(" \t"), runs)


class TextSource(Protocol):
    """The source of one event with inline content, which can be parsed again."""

    def parse(self, document: "Document") -> TextEvent: ...

    def texts(self) -> Sequence[PlacedText]:
        """What it parses: one for each of the event's `contents`."""


class _Waiting:
    __slots__ = ("event", "newly_defined", "revisions", "size", "source")

    def __init__(self, source: TextSource, event: TextEvent, size: int) -> None:
        self.source, self.event, self.size = source, event, size
        self.revisions = self.newly_defined = 0


class Document:
    """A limit that is passed only sets `fault`, so that the line in hand can be applied to its end.

    It is the `References` of the leaves that it commits, and notes each label that they miss.
    """

    def __init__(self, inline: InlineParser, code_start: CodeOpener, limits: Limits) -> None:
        self.inline, self.code_start, self.limits = inline, code_start, limits
        self.parse_inlines: Callable[[str, References], tuple[Inline, ...]] = inline.parse
        self.stack = Stack()
        self.events: list[Event] = []
        self.lead_in: Sequence[str] = ()  # that of the latest leaf
        self.fault: LimitError | None = None
        self.allowance = Allowance(limits.amplification)
        self.most_previewed = limits.markup  # characters of markup in one leaf
        self.elsewhere: Elsewhere | None = None
        self.notes_uses = False  # of labels, for `is_used`
        self._too_dense = False  # of the leaf that is being parsed
        self.kept = 0  # what counts against the limit `references`
        self._links: dict[str, Destination] = {}
        self._others: dict[str, Any] = {}  # a dialect's own definitions
        self._missing: dict[str, None] = {}
        self._awaited: dict[str, list[_Waiting]] = {}
        self._due: dict[int, _Waiting] = {}
        self._put_off: dict[int, _Waiting] = {}

    def inlines(self, source: str) -> tuple[Inline, ...]:
        if len(source) > self.limits.markup and self.is_too_dense(source, self.limits.markup):
            self._too_dense = True
            return ()
        return self.parse_inlines(source, self)

    def link(self, label: str) -> Destination | None:
        if self.notes_uses and (use := USE_OF + label) not in self._others:
            self._others[use] = True
            self._note_defined(use)
        destination = self.find_link(label)
        if destination is not None:
            self.allowance.added += link_size(*destination)
        elif self.find(label) is None:
            self._missing[label] = None
        return destination

    def is_used(self, label: str, awaited: bool) -> bool:
        """With `awaited`, a later use revises the leaf that is being parsed."""
        return bool(self.lookup(USE_OF + label) if awaited else self.find(USE_OF + label))

    def lookup(self, key: str) -> Any:
        value = self.find(key)
        if value is None:
            self._missing[key] = None
        return value

    def find(self, key: str) -> Any:
        """`lookup`, without a trace."""
        own = self._others.get(key)
        return self.elsewhere(False, key, own) if self.elsewhere else own

    def find_link(self, label: str) -> Destination | None:
        own = self._links.get(label)
        return self.elsewhere(True, label, own) if self.elsewhere else own

    def definitions(self) -> dict[tuple[bool, str], object]:
        """Its own, by the first two arguments of `elsewhere`."""
        tables = (True, self._links), (False, self._others)
        return {(is_link, key): value for is_link, table in tables for key, value in table.items()}

    def is_too_dense(self, source: str, most: int) -> bool:
        return len(source) > most and self.inline.count_markup(source, most) > most

    def growing_text(self) -> "GrowingText":
        from rillmark.inline import growing_text  # which only a preview needs

        return growing_text.GrowingText(self.inline, _Peek(self), self.most_previewed)

    def peek_inlines(self, source: str) -> tuple[Inline, ...]:
        return (source,) if self.is_too_dense(source, self.limits.markup) else _Peek(self).inlines(source)

    def commit(self, source: TextSource) -> None:
        """Emit the source's event, and keep the source only if a definition could still change it."""
        event = source.parse(self)
        if self._too_dense:
            self._too_dense = False
            self.exceed("markup", event.line)
            return
        if (depth := len(self.stack.frames)) > _SHALLOW and isinstance(event, Paragraph | Heading):
            self.allowance.added += (
                2 * depth * plain_text(event.inlines).count("\n")
            )  # a lazy line has no prefix
        if self.allowance.added and self._amplifies(event):
            return
        event = self._amended(source, event, False)
        if self._missing:
            size = event.end - event.start + _OVERHEAD
            if self.kept + size > self.limits.references // 100:  # which spares real answers the count
                size = max(size, self._size_to_keep(source))
            self._keep(size, event.line)
            self._await_missing(_Waiting(source, event, size), known=())
        self.events.append(event)
        if self._due:
            self.revise()

    def define_link(self, label: str, destination: Destination, line: int, end: int) -> None:
        """Call `revise` after a run of definitions."""
        self.allowance.earn(end)
        if label not in self._links:
            self._links[label] = destination
            # A preview may add as much as the leaf could. Each link has two characters of markup.
            size = min(link_size(*destination), _LARGEST_PEEK) + 1
            self.most_previewed = min(
                self.most_previewed, 2 * self.limits.amplification * SAVED_INPUT // size
            )
            self._keep(len(label) + len(destination.url) + len(destination.title) + _OVERHEAD, line)
        self._note_defined(label)

    def define(self, key: str, value: object, size: int, line: int) -> None:
        """A definition of a dialect's own kind, of `size` characters. The first one for a key counts."""
        if key not in self._others:
            self._others[key] = value
            self._keep(size + _OVERHEAD, line)
        self._note_defined(key)
        self.revise()

    def revise(self) -> None:
        """Parse again the leaves that new definitions affect, and then those that await their new uses."""
        while self._due:
            self._revise_due()

    def _revise_due(self) -> None:
        for start in sorted(self._due):
            waiting = self._due.pop(start)
            known = waiting.event.unresolved
            event = waiting.source.parse(self)
            if self._amplifies(event):
                self._due.clear()
                return
            if known and not self._missing:
                self.kept -= waiting.size
            waiting.event = event = self._amended(waiting.source, event, True)
            waiting.revisions += 1
            waiting.newly_defined = 0
            self._await_missing(waiting, known)
            self.events.append(Revision(event.line, event.start, event.end, event))

    def finish(self) -> None:
        for label in list(self._awaited):  # another piece may define it, or a source that was added late
            if self.find_link(label) or self.find(label):
                self._note_defined(label)
        self._due |= self._put_off
        self._put_off.clear()
        self.revise()

    def set_aside(self) -> Callable[[], None]:
        """Read the text that follows as a document of its own, until the result is called."""
        state = self._links, self._others, self._awaited, self._put_off, self.kept
        self._links, self._others, self._awaited, self._put_off, self.kept = {}, {}, {}, {}, 0

        def restore() -> None:
            self._links, self._others, self._awaited, self._put_off, self.kept = state

        return restore

    def exceed(self, limit: str, line: int) -> None:
        self.fault = self.fault or LimitError(limit, self.limits, line)

    def _amended(self, source: TextSource, event: TextEvent, is_revision: bool) -> TextEvent:
        """For a subclass that adds to a leaf what its text does not hold."""
        return event

    def _keep(self, size: int, line: int) -> None:
        self.kept += size
        if self.kept > self.limits.references:
            self.exceed("references", line)

    def _size_to_keep(self, source: TextSource) -> int:
        """One definition may have all that is kept parsed and rendered at once, so that cost counts."""
        size = _OVERHEAD
        for text in source.texts():
            pieces = len(text.runs) + self.inline.count_markup(text.source, self.limits.markup)
            size += escaped_size(text.source) + _PIECE_OVERHEAD * pieces
        return size

    def _amplifies(self, event: TextEvent) -> bool:
        if self.allowance.covers(event.end):
            return False
        self._missing.clear()
        self.exceed("amplification", event.line)
        return True

    def _note_defined(self, label: str) -> None:
        for waiting in self._awaited.pop(label, ()):
            waiting.newly_defined += 1
            start = waiting.event.start
            complete = waiting.newly_defined >= len(waiting.event.unresolved)
            if complete or waiting.revisions < _PROMPT_REVISIONS:
                self._due[start] = waiting
                self._put_off.pop(start, None)
            else:
                self._put_off[start] = waiting

    def _await_missing(self, waiting: _Waiting, known: tuple[str, ...]) -> None:
        waiting.event.unresolved = tuple(self._missing)
        for label in self._missing.keys() - known:
            self._awaited.setdefault(label, []).append(waiting)
        self._missing.clear()


class _Peek:
    """The `References` of a preview: looking one up leaves no trace."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def inlines(self, source: str) -> tuple[Inline, ...]:
        return self._document.inline.parse(source, self)

    def link(self, label: str) -> Destination | None:
        found = self._document._links.get(label)
        return found if found and link_size(*found) <= _LARGEST_PEEK else None

    def lookup(self, key: str) -> Any:
        return self._document.find(key)
