"""Tables that lose nothing, and that forgive a miscounted delimiter row or a missing indent."""

from ...containers.cursor import Cursor
from ...containers.plan import Plan
from ..leaf import Leaf, LinePlan
from .paragraph import ParagraphLeaf
from .table import TABLE, Table, read_alignments
from .table_cells import split_row_around_spans


class ChatTable(Table):
    __slots__ = ()

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        """Prose under a table with outer pipes is not one more row. A row may lack its item's indent."""
        if plan.kept < len(plan.frames):
            return cursor.char == "|" and not any(
                frame.marks_every_line for frame in plan.frames[plan.kept :]
            )
        return ("|" in cursor.text or not self.piped) and super().claims(cursor, plan)

    def split(self, row: str) -> list[str]:
        return split_row_around_spans(row, len(self.alignments))


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    paragraph = plan.previous
    if not (isinstance(paragraph, ParagraphLeaf) and (alignments := read_alignments(cursor.content()))):
        return None
    header = split_row_around_spans(paragraph.lines[-1], len(alignments))
    unmistakable = header and cursor.char == "|" == paragraph.lines[-1][0]
    if not (unmistakable or (plan.interrupts and len(header) == len(alignments))):
        return None
    return ChatTable(paragraph, header, (alignments + [None] * len(header))[: len(header)])


CHAT_TABLE = TABLE._replace(start=_start)
