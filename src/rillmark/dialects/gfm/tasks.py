"""Task list items: an item whose text opens with `[ ]` or `[x]`."""

import re
from collections.abc import Callable

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.engine.leaf import LinePlan

_BOX = re.compile(r"\[([ xX])\][ \t]")
_ItemStart = Callable[[Cursor, LinePlan], Item | None]


def with_tasks(start_item: _ItemStart) -> _ItemStart:
    def start(cursor: Cursor, plan: LinePlan) -> Item | None:
        item = start_item(cursor, plan)
        if (
            item
            and cursor.char == "["
            and not cursor.indent
            and (box := _BOX.match(cursor.text, cursor.first))
        ):
            item.checked = box[1] != " "
            cursor.skip(3)
            plan.text_only = True
        return item

    return start
