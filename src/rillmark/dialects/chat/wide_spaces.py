"""No-break and typographic spaces, which models use to indent items and to pad their markers."""

import re

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.items import MARKER, WIDE_SPACES

_NO_BREAK_SPACE = "\xa0"
_DOUBLE_WIDTH = "\u2003\u3000"
_INDENT = re.compile(rf"[ \t{WIDE_SPACES}]{{1,64}}+")
_PADDING = re.compile(rf"[ {WIDE_SPACES}]{{0,8}}[{WIDE_SPACES}](?=[ \t]*\S)")
PARTIAL = rf"[ \t{WIDE_SPACES}]++(?:[-+*•]|[0-9]{{1,9}}[.)]?)?[ \t{WIDE_SPACES}]*"
PADDED_PARTIAL = rf"(?:[-+*]|[0-9]{{1,9}}[.)])[ {WIDE_SPACES}]+"


def take_wide_indent(cursor: Cursor, needed: int, *, in_code: bool) -> bool:
    """Count the spaces before a marker as indent. Before other text, no-break ones count up to `needed`."""
    spaces = _INDENT.match(cursor.text, cursor.first)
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


def start_padded_item(cursor: Cursor, plan: Plan) -> Item | None:
    """An item with such spaces before its marker or after it."""
    text = cursor.text
    if text.isascii():
        return None
    spaces = _INDENT.match(text, cursor.first)
    marker = MARKER.match(text, spaces.end() if spaces else cursor.first)
    if marker is None:
        return None
    padding = _PADDING.match(text, marker.end())
    if spaces:
        take_wide_indent(cursor, 0, in_code=False)
    elif padding is None:
        return None
    width = len(marker[0]) + (len(padding[0]) if padding else 0)
    return Item(cursor, width, marker[0][-1], int(marker[1]) if marker[1] else None)
