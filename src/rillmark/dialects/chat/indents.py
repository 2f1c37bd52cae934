"""Lines that belong to an item although they are indented by less than its text."""

from collections.abc import Sequence

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.dialects.chat.items import BULLETS, MARKER, WIDE_SPACES
from rillmark.dialects.chat.wide_spaces import take_wide_indent
from rillmark.engine.leaf import Leaf
from rillmark.engine.leaves.paragraph import ParagraphLeaf

_LEAD_IN_ENDINGS = (":", "：", "**")


def forgive_indent(cursor: Cursor, frames: Sequence[Container], index: int, leaf: Leaf | None) -> bool:
    """Take the prefix of the item at `index`, which the line lacks. The cursor's indent may go below zero."""
    item = frames[index]
    if type(item) is not Item or not cursor.char:
        return False
    in_code = leaf is not None and leaf.verbatim
    is_wide = cursor.char in WIDE_SPACES and take_wide_indent(cursor, item.width, in_code=in_code)
    if is_wide and item.continues(cursor):
        return True
    offset = cursor.column - cursor.margin - item.gap
    if offset < 0 or (offset < 2 and (item.number is None or cursor.char not in BULLETS)):
        return False
    marker = None if in_code else MARKER.match(cursor.text, cursor.first)
    if marker is None:
        belongs = offset >= 2 and (not in_code or index == len(frames) - 1)
    else:
        child = frames[index + 2] if index + 2 < len(frames) else None
        if type(child) is Item and child.gap == cursor.gap and child.marker == marker[0][-1]:
            belongs = True
        elif marker[1]:
            belongs = item.number is None or int(marker[1]) == 1 or int(marker[1]) < item.number
        else:
            above = leaf.lines[-1] if type(leaf) is ParagraphLeaf else ""
            belongs = offset > 0 or (child is None and above.rstrip().endswith(_LEAD_IN_ENDINGS))
    if belongs:
        cursor.indent -= item.width
    return belongs
