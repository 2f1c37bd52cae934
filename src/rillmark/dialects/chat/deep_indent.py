"""Items that are indented by four columns or more, where the spec sees code or more of a paragraph."""

import re

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item, List
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.items import MARKER

#: YAML, a diff or a command line. The first word decides, so that a preview need not wait for the line.
_CODE = re.compile(r"[ \t]+(?:[a-z_][\w.-]{0,23}(?:[:(\[;]| ?=)|[./{}@$<#-]|[\"'][\w./-]{1,23}[:\"'])")
_SENTENCE = re.compile(r"[ \t]+(?:\*\*|[A-Z][a-z]|[^\x00-\x7f])")
PARTIAL = r"(?:[-*•]|[0-9]{1,9}[.)]?)(?:[ \t]+(?:[a-z_\"'][\w./-]{0,23} ?|[A-Z*])?)?"


def start_deep_item(cursor: Cursor, plan: Plan) -> Item | None:
    text = cursor.text
    marker = MARKER.match(text, cursor.first)
    if marker is None or not text[marker.end() :].strip(" \t" + cursor.char):
        return None
    parent, sign = plan.parent, marker[0][-1]
    is_next_item = type(parent) is List and parent.marker == sign
    if not (is_next_item or plan.above.rstrip(" *").endswith((":", "："))):
        may_be_code = text[: cursor.first].isascii() and not (plan.above and parent)
        if may_be_code and _CODE.match(text, marker.end()):
            return None
        if sign == "+" and (not plan.above or "=" in plan.above or plan.above[0] == "+"):
            return None  # a diff, or more of a sum
        if marker[1] and int(marker[1]) > 1 and not (plan.above or _SENTENCE.match(text, marker.end())):
            return None  # a listing with line numbers
    return Item(cursor, len(marker[0]), sign, int(marker[1]) if marker[1] else None)
