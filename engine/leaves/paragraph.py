"""Paragraphs (spec 4.8), and the link reference definitions at their start (4.7)."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rillmark.containers.cursor import Cursor
from rillmark.engine.document import Document, PlacedText, placed_text
from rillmark.engine.events import Definition, Paragraph, TextEvent
from rillmark.engine.leaf import Leaf
from rillmark.inline.definitions import leading_definitions
from rillmark.inline.state import Destination


class DefinitionRules(NamedTuple):
    """A destination must match `addresses`, or it is text.

    `commit` gets a run of definitions as written, and the paragraph that is left of their leaf, if any.
    """

    addresses: re.Pattern[str]
    commit: Callable[[Sequence[tuple[Definition, str]], "ParagraphLeaf | None", Document], None]


class ParagraphLeaf(Leaf):
    """`lines` have no leading whitespace. `starts` are their offsets."""

    __slots__ = ("_rules", "lead_in", "line", "lines", "starts")
    takes_text = True

    def __init__(self, line: int, rules: DefinitionRules | None = None) -> None:
        self._rules = rules
        self.line = line
        self.lines: list[str] = []
        self.lead_in = self.lines
        self.starts: list[int] = []

    @property
    def end(self) -> int:
        return self.starts[-1] + len(self.lines[-1])

    @property
    def held_size(self) -> int:
        return self.starts[-1] + len(self.lines[-1]) - self.starts[0]

    def add(self, cursor: Cursor, document: Document) -> bool:
        first = cursor.first
        self.lines.append(cursor.text[first:])
        self.starts.append(cursor.offset + first)
        return True

    def close(self, document: Document) -> None:
        written = self._define(document) if self.lines[0][0] == "[" else None
        if written and self._rules:
            self._rules.commit(written, self if self.lines else None, document)
        elif self.lines:
            document.commit(self)

    def state(self) -> object:
        """A tight list has an open paragraph after each of its lines. A longer one is not worth keeping."""
        return self.lines[0] if len(self.lines) == 1 else None

    def resumed(self, lines: int, characters: int) -> Leaf:
        twin = ParagraphLeaf(self.line + lines, self._rules)
        twin.lines.append(self.lines[0])
        twin.starts.append(self.starts[0] + characters)
        return twin

    def parse(self, document: Document) -> TextEvent:
        inlines = document.inlines("\n".join(self.lines).rstrip(" \t"))
        return Paragraph(self.line, self.starts[0], self.end, inlines)

    def texts(self) -> list[PlacedText]:
        return [placed_text(self.lines, self.starts, "\n")]

    def holds_only_definitions(self) -> bool:
        if self.lines[0][0] != "[":
            return False
        source = "\n".join(self.lines)
        return any(end == len(source) for _, _, end in self._definitions(source))

    def take_definitions(self, document: Document) -> None:
        """For a leaf that takes the rest over."""
        if (written := self._define(document)) and self._rules:
            self._rules.commit(written, None, document)

    def _define(self, document: Document) -> list[tuple[Definition, str]]:
        source = "\n".join(self.lines)
        position = taken = 0
        written: list[tuple[Definition, str]] = []
        for label, destination, end in self._definitions(source):
            first = taken
            taken += source.count("\n", position, end - 1) + 1
            stop = self.starts[taken - 1] + len(self.lines[taken - 1])
            definition = Definition(self.line + first, self.starts[first], stop, label, *destination)
            written.append((definition, source[position:end].rstrip()))
            position = end
            document.events.append(definition)
            document.define_link(label, destination, self.line + first, stop)
        if taken:
            del self.lines[:taken], self.starts[:taken]
            self.line += taken
            document.revise()
        return written

    def _definitions(self, source: str) -> Iterator[tuple[str, Destination, int]]:
        return leading_definitions(source, self._rules.addresses if self._rules else None)
