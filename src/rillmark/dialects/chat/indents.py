"""Lines that belong to an item although their indent is short, or made of typographic spaces."""

import re
from collections.abc import Sequence

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.engine.leaf import Leaf
from rillmark.engine.leaves.paragraph import ParagraphLeaf

BULLETS = "-+*•"
WIDE_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
#: The last character tells the kind of list.
MARKER = re.compile(rf"(?:[-+*]|([0-9]{{1,9}})[.)])(?=[ \t{WIDE_SPACES}])|•")
INDENT = re.compile(rf"[ \t{WIDE_SPACES}]{{1,64}}+")
_NO_BREAK_SPACE = "\xa0"
_DOUBLE_WIDTH = "\u2003\u3000"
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


def take_wide_indent(cursor: Cursor, needed: int, *, in_code: bool) -> bool:
    """Count the spaces before a marker as indent. Before other text, no-break ones count up to `needed`."""
    spaces = INDENT.match(cursor.text, cursor.first)
    if spaces is None:
        return False
    if not in_code and MARKER.match(cursor.text, spaces.end()):
        taken = spaces[0]
    else:
        taken = spaces[0][: needed - cursor.indent]
        if taken.strip(f" {_NO_BREAK_SPACE}") or (not in_code and cursor.indent + len(taken) < needed):
            return False
    columns = len(taken) + sum(map(taken.count, _DOUBLE_WIDTH)) + 3 * taken.count("\t")
    indent = cursor.indent + columns
    cursor.column += columns - len(taken)
    cursor.skip(len(taken))
    cursor.indent += indent
    return True
