"""The places in a code block where a fence is probably quoted: an edit, a long string, a here-document."""

from ...containers.cursor import Cursor
from ...inline.patterns import pattern
from .bare_edit import REPLACE_MARKER, SEARCH_MARKER

_STRING_MARK = pattern(r"\"\"\"|'''|(?<![\w)])<<(?:[-~]?['\"]?| ['\"]| (?=EO[A-Z]\b))([A-Z_]{2,20})\b")


class Quoting:
    """`string_end` is what ends the open string or here-document."""

    __slots__ = ("in_edit", "string_end")

    def __init__(self) -> None:
        self.in_edit = False
        self.string_end = ""

    def read(self, cursor: Cursor) -> bool:
        """Follow one line of code. Return whether it ends such a place."""
        text, was_in_string = cursor.text, bool(self.string_end)
        if "<<" not in text and ">>" not in text and '"""' not in text and "'''" not in text:
            if was_in_string and cursor.content().rstrip(" ;)") == self.string_end:
                self.string_end = ""
        elif self.in_edit:
            self.in_edit = not REPLACE_MARKER.match(text, cursor.first)
            return not self.in_edit
        elif SEARCH_MARKER.match(text, cursor.first):
            self.in_edit, self.string_end = True, ""
            return False
        else:
            for mark in _STRING_MARK.finditer(text):
                if not self.string_end:
                    self.string_end = mark[1] or mark[0]
                elif mark[0] == self.string_end:
                    self.string_end = ""
        return was_in_string and not self.string_end
