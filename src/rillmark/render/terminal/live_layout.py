"""Lays out previews too. Their rows are the tail, and leave no trace in the layout."""

from collections.abc import Sequence
from typing import cast

from rillmark.containers.events import Event
from rillmark.engine.events import Heading, Paragraph, Preview
from rillmark.inline.growing import GrowingInlines
from rillmark.render.layout.ahead import may_leave
from rillmark.render.layout.forking import fork
from rillmark.render.layout.passages import Passage
from rillmark.render.layout.reader import Reader
from rillmark.render.layout.runs import text_of
from rillmark.render.terminal.code import LONGEST_COLOURED
from rillmark.render.terminal.device import Size
from rillmark.render.terminal.layout import Layout
from rillmark.render.terminal.open_text import OpenText
from rillmark.render.terminal.row_end import RowEnd, end_of_code
from rillmark.render.terminal.rows import Row, rows_of
from rillmark.render.terminal.wording import TerminalWording
from rillmark.render.terminal.wrapping import wrap
from rillmark.stream.previews import NO_PREVIEW

#: However tall the screen, a line of code keeps no more rows than this in the tail.
_MOST_CODE_ROWS = 16
#: So many characters may come before the next spill, or be too new for this one.
_UNFORESEEN = 128


class LiveLayout(Layout):
    def __init__(self, wording: TerminalWording, size: Size, *, boxed: bool = False) -> None:
        super().__init__(wording, size, boxed=boxed)
        self.reader = Reader(wording, self.paint)
        self._open: OpenText | None = None
        self._opened_by = NO_PREVIEW
        self._code_row: tuple[Row, int, bool] | None = None  # with its room, and whether it is coloured

    def commit(self, events: Sequence[Event]) -> None:
        self._open = None
        self.reader.read(events)

    def move_on(self, rows: Sequence[Row], size: Size) -> None:
        """These rows of the tail have become permanent, and the next ones have this size."""
        self.ahead.note(held for row in rows for held in row.holds)
        self.size, self._open = size, None

    def tail(self, preview: Preview) -> list[Row]:
        if self._open and preview.continues(self._opened_by):
            grown = getattr(preview.events[-1], "inlines", ())
            if self._open.follows(grown):
                return self._open.rows(cast(GrowingInlines, grown))
        self._open = self._code_row = None
        if not (preview.events or self.table or self.reader.held) and preview.code_partial is None:
            return []
        draft, last = self._draft(preview)
        if last and (partial := preview.code_partial) is not None:
            if rows := draft.code_rows(last, draft.lexer):
                room = self.size.columns if self.flows(last) else draft.edge(last).room
                self._code_row = rows[-1], room, draft.lexer is not None and len(partial) <= LONGEST_COLOURED
                draft.place(last, rows)
        elif last and type(inlines := getattr(last.event, "inlines", None)) is GrowingInlines:
            key, read = last.key, draft.reading(last)
            frame, head = draft.frame(last, begun=key in self.ahead), self.ahead.head(key, inlines)
            if key in self.ahead:
                head.rest(inlines, read)  # or each fork would read again all that has left
            self._open = OpenText(draft.rows, fork(head), read, draft.edge(last).room, key, frame)
            self._opened_by = preview
            return self._open.rows(inlines)
        elif last:
            draft.paint(last)
        draft.draw_table(final=False)
        return draft.rows

    def end(self) -> RowEnd | None:
        """How the last tail can be lengthened."""
        if self._open:
            return self._open.end()
        if self._code_row:
            row, room, coloured = self._code_row
            return end_of_code(row, room, coloured=coloured)
        return None

    def may_be_tall(self, preview: Preview, end: int) -> bool:
        """Once it reaches the offset `end`. A guess from the source, which spares most texts a layout."""
        first = preview.events[0] if preview.events and preview.code_partial is None else preview
        size = (end - first.start) * (1 if preview.code_partial is None else 2)
        return size // (self.size.width // 2 + 1) + preview.line - first.line >= self._few_rows

    def spill(self, preview: Preview) -> None:
        """Make the head of a text or a line of code permanent, if it is about to outgrow the tail."""
        is_text = bool(preview.events) and isinstance(preview.events[-1], Paragraph | Heading)
        if not (
            (is_text or preview.code_partial)
            and self.may_be_tall(preview, preview.end)
            and may_leave(preview)
        ):
            return
        draft, last = self._draft(preview)
        assert last
        if preview.code_partial is None:
            rows = self._head_rows(draft, last)
        else:
            rows = draft.code_rows(last, draft.lexer)
            # Rows wait only because their colours may still change.
            waiting = 1 if len(preview.code_partial) > LONGEST_COLOURED else self._few_rows
            rows = rows[:-1] if len(rows) > waiting else []
        if rows:
            draft.place(last, rows, begun=last.key in self.ahead)
            self.move_on(draft.rows, self.size)
            self.rows += draft.rows

    def _draft(self, preview: Preview) -> tuple[Layout, Passage | None]:
        """A copy that has painted all of the preview but its last passage, and that passage."""
        draft, passages = fork(self), self.reader.preview(preview)
        draft.rows = []
        for passage in passages[:-1]:
            draft.paint(passage)
        return draft, passages[-1] if passages else None

    @property
    def _few_rows(self) -> int:
        return min(self.size.height // 2, _MOST_CODE_ROWS)

    def _head_rows(self, draft: Layout, passage: Passage) -> list[Row]:
        """The full rows of the settled text, from the time that the screen may get too small for it."""
        begun, runs, tail = self.ahead.rest_of_text(passage, draft.reading(passage))
        text, room, height = text_of(runs), draft.edge(passage).room, self.size.height
        ranges = wrap(text, room)
        count = len(draft.rows) + len(ranges)
        coming = len(text_of(tail[: room * height])) + _UNFORESEEN  # more would fill the screen anyway
        foreseen = count + 2 + coming * len(ranges) // max(len(text), room)
        full = ranges[:-1] if begun or (count > height // 2 and foreseen >= height) else []
        return rows_of(runs, text, full, passage.key)
