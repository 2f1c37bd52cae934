"""GFM tables. The last line of the open paragraph becomes the header, and each row leaves as it ends."""

from typing import NamedTuple

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.dialects.gfm.row_draft import RowDraft
from rillmark.dialects.gfm.table_cells import is_too_dense, split_row
from rillmark.engine.document import Document, PlacedText, placed_text
from rillmark.engine.drafts import Draft
from rillmark.engine.events import TextEvent
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern
from rillmark.vocabulary import Alignment, TableEnd, TableRow, TableStart

_DELIMITER_CELL = pattern(r"(:?)-+(:?)")
_ALIGNMENTS: dict[tuple[str, ...], Alignment] = {
    ("", ""): None,
    (":", ""): "left",
    ("", ":"): "right",
    (":", ":"): "center",
}


class Row(NamedTuple):
    line: int
    start: int
    end: int
    text: str
    cells: list[str]
    header: bool

    def parse(self, document: Document) -> TextEvent:
        return TableRow(
            self.line, self.start, self.end, tuple(map(document.inlines, self.cells)), self.header
        )

    def texts(self) -> list[PlacedText]:
        """A cell is as in the row, but for the backslashes before its pipes."""
        texts, position = [], 0
        for cell in self.cells:
            pieces, offsets = cell.split("|"), []
            for piece in pieces:
                position = max(self.text.find(piece, position), position)
                offsets.append(self.start + position)
                position += len(piece)
            texts.append(placed_text(pieces, offsets, "|"))
        return texts


class Table(Leaf):
    __slots__ = ("_end", "_header", "alignments", "piped")
    takes_text = True

    def __init__(self, paragraph: ParagraphLeaf, header: list[str], alignments: list[Alignment]) -> None:
        start = paragraph.starts[-1]
        self._end = start + len(paragraph.lines[-1])
        line = paragraph.line + len(paragraph.lines) - 1
        self._header = Row(line, start, self._end, paragraph.lines[-1], header, True)
        self.piped = paragraph.lines[-1].startswith("|")
        self.alignments = tuple(alignments)

    def take_over(self, previous: Leaf, document: Document) -> None:
        assert isinstance(previous, ParagraphLeaf)
        del previous.lines[-1], previous.starts[-1]
        if previous.lines:
            previous.close(document)

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        return plan.kept == len(plan.frames) and cursor.content().rstrip(" \t") != "|"

    def open(self, cursor: Cursor, document: Document) -> bool:
        if is_too_dense(document, self._header.text, len(self._header.cells), document.limits.markup):
            document.exceed("markup", self._header.line)
            return False
        self._end = cursor.end
        document.events.append(TableStart(self._header.line, self._header.start, cursor.end, self.alignments))
        document.commit(self._header)
        return True

    def add(self, cursor: Cursor, document: Document) -> bool:
        text = cursor.content()
        cells = self.split(text)
        if is_too_dense(document, text, len(cells), document.limits.markup):
            document.exceed("markup", cursor.line)
            return True
        self._end = cursor.end
        if (missing := len(self.alignments) - len(cells)) > 0:
            cells += [""] * missing
            document.allowance.add_unsaved(missing * len("<td></td>"), cursor.position)
        document.commit(Row(cursor.line, cursor.position, cursor.end, text, cells, False))
        return True

    def split(self, row: str) -> list[str]:
        return split_row(row)[: len(self.alignments)]

    def end_event(self) -> Event:
        return TableEnd(self._header.line, self._header.start, self._end)

    def state(self) -> object:
        return len(self.alignments), self.piped

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        if cursor.line == self._header.line + 1:
            return None
        return RowDraft(self.split, False, cursor.line, cursor.position, cursor.content(), document)


def read_alignments(row: str) -> list[Alignment]:
    """One for each column, or none if this is no delimiter row."""
    if row.strip("|:- \t"):
        return []
    alignments = []
    for cell in split_row(row):
        if not (found := _DELIMITER_CELL.fullmatch(cell)):
            return []
        alignments.append(_ALIGNMENTS[found.groups()])
    return alignments


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    if not (plan.interrupts and (alignments := read_alignments(cursor.content()))):
        return None
    assert isinstance(plan.previous, ParagraphLeaf)
    header = split_row(plan.previous.lines[-1])
    return Table(plan.previous, header, alignments) if len(header) == len(alignments) else None


TABLE = BlockKind("|:-", _start, partial=r"[|:-][|: \t-]*")
