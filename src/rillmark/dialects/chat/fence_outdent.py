"""Code in a list item that is not indented under the item."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item, List
from rillmark.containers.plan import Plan
from rillmark.inline.compiling import mypyc_attr
from rillmark.inline.patterns import pattern

PARTIAL_ITEM = pattern(r"[0-9]{1,9}[.)]?|[-*+•]")
_ITEM_OR_HEADING = pattern(r"([0-9]{1,9})[.)] |([-*+•]) |#{2,6} |\*\*\w")
_LINES_LOOK_LIKE_ITEMS = frozenset({"yaml", "yml", "diff", "patch"})


@mypyc_attr(serializable=True)
class Outdent:
    """`margin` is set where the code began left of the item's text, to the indent of its first line."""

    __slots__ = ("_first_line", "_has_code", "_item_gap", "_spaced", "_tabbed", "margin")

    def __init__(self, opener: Cursor) -> None:
        self._item_gap = opener.gap - opener.indent
        self._first_line = opener.line + 1
        self._has_code = self._spaced = False
        self._tabbed = "\t" in opener.text[: opener.first]
        self.margin: int | None = None

    def state(self) -> object:
        return (self._item_gap, self._spaced, self._tabbed, self.margin) if self._has_code else None

    def applies(self, cursor: Cursor) -> bool:
        return bool(cursor.char) and cursor.gap < self._item_gap

    def allows(self, cursor: Cursor, plan: Plan, lang: str) -> bool:
        """Whether a line that leaves the item can be code. The list's next item never is."""
        left = plan.frames[plan.kept :]
        if not all(type(frame) in (Item, List) for frame in left):
            return False
        marker, item = _ITEM_OR_HEADING.match(cursor.text, cursor.first), left[0]
        if marker is None or not isinstance(item, Item):
            return True
        if marker[1] and item.number is not None:
            return int(marker[1]) not in (item.number + 1, item.number)
        is_first_data_line = lang in _LINES_LOOK_LIKE_ITEMS and not self._has_code
        return marker[2] != item.marker or self.margin is not None or is_first_data_line

    def read(self, cursor: Cursor) -> bool:
        """Follow one line that is not blank. Return whether it may as well be text after the block."""
        is_first, self._has_code = not self._has_code, True
        self._spaced |= cursor.text.startswith(" ")
        if not self.applies(cursor):
            return False
        if is_first:
            self.margin = cursor.gap
        late_start = is_first and cursor.line > self._first_line
        return (
            self.margin is None or late_start or _ITEM_OR_HEADING.match(cursor.text, cursor.first) is not None
        )

    def code(self, cursor: Cursor) -> str | None:
        """The line's code, or None if the fence's usual rule gives it."""
        item_columns = cursor.gap - cursor.indent
        is_tab_code = cursor.text.startswith("\t") and not self._tabbed and (self._spaced or item_columns % 4)
        if is_tab_code and cursor.char and not cursor.margin:
            return cursor.text  # the item is indented with spaces, so the tab is the code's own
        if self.margin is not None and cursor.char:
            return cursor.rest(self.margin - item_columns)
        if self.applies(cursor):
            return cursor.rest(-item_columns if self._has_code else cursor.gap)
        return None
