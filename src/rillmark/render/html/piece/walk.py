"""The walk over one piece's events, from a checkpoint to the next."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from rillmark.containers.events import EndEvent, Event
from rillmark.engine.events import Revision
from rillmark.render.footnotes import Footnotes
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.inlines import InlineHtml
from rillmark.render.html.options import HtmlOptions
from rillmark.render.html.piece.page import PieceCode, PiecePage
from rillmark.render.html.walk import OpenBlock, Walk
from rillmark.render.layout.item_numbers import ItemNumbers
from rillmark.vocabulary import Alignment, FootnoteRef, FootnoteStart

#: Its depth and closing, whether it is tight and a wrapper, and the state of its table, numbers and code.
_BlockState: TypeAlias = tuple[int, str, bool, bool, tuple[Sequence[Alignment], bool], Any, Any]


class WalkState(NamedTuple):
    """`depth` is the length of the page's path. `note` is the label of a footnote that has only begun."""

    depth: int
    blocks: tuple[_BlockState, ...]
    note: str | None


class PieceWalk(Walk):
    """It leaves the footnotes' section to the document: `notes` has the label and the HTML of each."""

    def __init__(
        self, options: HtmlOptions, inline: InlineHtml, number: Callable[[str], FootnoteRef], depth: int
    ) -> None:
        self.page = PiecePage(depth)
        super().__init__(self.page, options, inline)
        self._number = number
        self._note: FootnoteStart | None = None  # it waits, so that a piece can end on a note's first line
        self.notes: list[tuple[str, str]] = []
        self.note_lines: list[tuple[str, int]] = []

    def write(self, events: Sequence[Event]) -> None:
        for event in events:
            if type(event) is not Revision:
                if self._note:
                    super().write((self._note,))
                    self._note = None
                if type(event) is FootnoteStart:
                    self._note = event
                    self.note_lines.append((event.label, event.line))
                    continue
                if not isinstance(event, EndEvent):
                    self.page.line = event.line
            super().write((event,))

    def state(self) -> WalkState | None:
        """None while later events could change what is written."""
        page, block = self.page, self._top
        blocks: list[_BlockState] = []
        if (self._footnotes and self._footnotes.depth) or (
            self._inline.unsafe and page.kept in page.path[1:]
        ):
            return None
        while block.outer is not block:
            code = None
            if isinstance(block.code, PieceCode):
                if not block.code.code.correctable:
                    block.code.flush()
                code = block.code.code.state()
            if block.bare is not None or block.counted or block.awaited or (block.code and code is None):
                return None
            depth = page.path.index(block.place[0]) if block.place else 0
            table, numbers = (block.alignments, block.is_body), block.numbers and block.numbers.state()
            blocks.append((depth, block.closing, block.tight, block.is_wrapper, table, numbers, code))
            block = block.outer
        return WalkState(len(page.path), tuple(blocks[::-1]), self._note.label if self._note else None)

    def resume(self, state: WalkState, line: int) -> None:
        self.page.line = line
        for depth, closing, tight, is_wrapper, table, numbers, code in state.blocks:
            self._top = block = OpenBlock(self._top, (depth, "", ""), closing)
            block.tight, block.is_wrapper = tight, is_wrapper
            block.alignments, block.is_body = table
            block.numbers = ItemNumbers(*numbers) if numbers else None
            if code:
                block.code = PieceCode(self.page, CodeHtml.resumed(code, self._options), None)
        if state.note is not None:
            self._note = FootnoteStart(line, 0, 0, state.note)

    def settle(self) -> None:
        if self._footnotes:
            self._finish_footnotes(self._footnotes)

    def _finish_footnotes(self, table: Footnotes) -> str:
        table.tally = self._number
        for note, html in self._write_notes(*table.finish(every_note=True)):
            self.notes.append((note.label, html))
        return ""
