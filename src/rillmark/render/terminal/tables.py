"""A table's rows. It is laid out afresh while it waits in the tail, and keeps its widths once it is fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from rillmark.render.layout.ahead import Ahead
from rillmark.render.layout.grid import Grid, Record
from rillmark.render.layout.passages import ORNAMENT
from rillmark.render.layout.runs import PLAIN, Pen, Run, Runs, text_of
from rillmark.render.terminal.columns import LONGEST_WHOLE_WORD, Need, column_widths
from rillmark.render.terminal.rows import Row, wrapped_rows
from rillmark.render.terminal.wrapping import room_for

#: A longer record is stacked, since in a narrow column it would be mostly borders and padding.
_LONGEST_IN_COLUMNS = 10_000
#: While a row arrives, all its cells but the last stay the same.
_REMEMBERED_CELLS = 32
_cell_rows = lru_cache(_REMEMBERED_CELLS)(wrapped_rows)


@dataclass
class Table(Grid):
    """`after_tall` says that the last written record took several rows."""

    border: Pen = PLAIN
    needs: tuple[Need, ...] = ()
    fixed: bool = False
    after_tall: bool = False

    def with_record(self, record: Record, room: int) -> "Table":
        needs = self.needs
        if not self.fixed:
            pairs = zip_longest(needs, map(_need, map(text_of, record.cells)), fillvalue=Need())
            needs = tuple(Need(max(old.line, new.line), max(old.word, new.word)) for old, new in pairs)
        elif widths := column_widths(needs, room, spare=True):
            # A step in the borders is better than a number split over two rows.
            cells = map(text_of, self._fitted(record))
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
                if room_for(cell) > width < (word := _need(cell).word) <= LONGEST_WHOLE_WORD:
                    needs = (*needs[:column], needs[column]._replace(word=word), *needs[column + 1 :])
        table = self.adding(record)
        table.needs = needs
        return table

    def draw(self, room: int, ahead: Ahead, *, final: bool) -> tuple[list[Row], "Table"]:
        """The rows of the waiting records, and the table after them."""
        if not self.needs:
            return [], self
        widths = column_widths(self.needs, room, spare=self.fixed)
        rows: list[Row] = []
        after_tall = self.after_tall
        for record in self.waiting:
            start = record.passage.event.start
            if begun := (start, 0) in ahead:
                cells = enumerate(self._fitted(record))
                rest = [ahead.rest_of((start, column), cell, final=final) for column, cell in cells]
                record_rows = self._record_rows(Record(record.passage, rest), widths, room)
            else:
                if (widths, room) not in record.drawn:
                    record.drawn = {(widths, room): self._record_rows(record, widths, room)}
                record_rows = record.drawn[widths, room]
            tall = len(record_rows) > 1 and record is not self.header
            if (tall or after_tall) and not (begun or record is self.first):
                rows.append(Row(self._rule("┄", widths, room)))
            rows += record_rows or [Row([])] * (not begun and record is not self.header)
            if record is self.header and ahead.take((start, ORNAMENT), final=final) is None:
                rows.append(Row(self._rule("─", widths, room), (((start, ORNAMENT), "─"),)))
            after_tall = tall
        table = self.emptied()
        table.after_tall = after_tall
        return rows, table

    def _fitted(self, record: Record) -> list[Runs]:
        """A cell for each column. Those that came too late for one of their own join the last."""
        count = len(self.needs)
        if len(record.cells) <= count:
            return [*record.cells, *[()] * (count - len(record.cells))]
        surplus = [run for cell in record.cells[count:] if cell for run in ((" | ", PLAIN), *cell)]
        return [*record.cells[: count - 1], [*record.cells[count - 1], *surplus]]

    def _record_rows(self, record: Record, widths: Sequence[int] | None, room: int) -> list[Row]:
        start, cells = record.passage.event.start, self._fitted(record)
        if widths is None or sum([len(text) for cell in cells for text, _ in cell]) > _LONGEST_IN_COLUMNS:
            fields = self.as_fields(Record(record.passage, cells))
            return [row for column, field in fields for row in wrapped_rows(field, room, (start, column))]
        columns = [
            _cell_rows(tuple(cell), width, (start, column)) if cell else []
            for column, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ]
        border = (" ", PLAIN), ("│", self.border), (" ", PLAIN)
        return [
            Row(
                self.in_columns([part.runs for part in parts], widths, border),
                tuple([p.holds[0] for p in parts]),
            )
            for parts in zip_longest(*columns, fillvalue=Row([], (((start, 0), ""),)))
        ]

    def _rule(self, stroke: str, widths: Sequence[int] | None, room: int) -> list[Run]:
        return [(f"{stroke}┼{stroke}".join(stroke * width for width in widths or [room]), self.border)]


@lru_cache(_REMEMBERED_CELLS)
def _need(cell: str) -> Need:
    text = cell.rstrip(" ")
    return Need(max(map(room_for, text.split("\n"))), max(map(room_for, text.split()), default=0))
