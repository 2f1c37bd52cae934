"""Setext headings (spec 4.3): the open paragraph is committed once, as a heading."""

from rillmark.containers.cursor import Cursor
from rillmark.engine.document import Document, PlacedText
from rillmark.engine.events import Heading, TextEvent
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern

_UNDERLINE = pattern(r"(?:=+|-+)[ \t]*\Z")


class SetextHeading(Leaf):
    __slots__ = ("_end", "_level", "_paragraph", "lead_in")

    def __init__(self, paragraph: ParagraphLeaf, cursor: Cursor) -> None:
        self._paragraph = paragraph
        self.lead_in = paragraph.lines
        self._level = 1 if cursor.char == "=" else 2
        self._end = cursor.end

    def take_over(self, previous: Leaf, document: Document) -> None:
        self._paragraph.take_definitions(document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        document.commit(self)
        return False

    def parse(self, document: Document) -> TextEvent:
        paragraph = self._paragraph
        inlines = document.inlines("\n".join(paragraph.lines).rstrip(" \t"))
        return Heading(paragraph.line, paragraph.starts[0], self._end, self._level, inlines)

    def texts(self) -> list[PlacedText]:
        return self._paragraph.texts()


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    paragraph = plan.previous
    if not _UNDERLINE.match(cursor.text, cursor.first):
        return None
    assert isinstance(paragraph, ParagraphLeaf)
    return None if paragraph.holds_only_definitions() else SetextHeading(paragraph, cursor)


SETEXT_HEADING = BlockKind("=-", _start, under_text=True)
