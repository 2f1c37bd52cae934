"""Items that the spec refuses: with `•`, with typographic spaces, far to the right, or `4.` under text."""

import re

from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.lists import Item, List
from rillmark.dialects.chat.indents import BULLETS, INDENT, MARKER, WIDE_SPACES, take_wide_indent
from rillmark.dialects.chat.labels import stands_apart
from rillmark.dialects.gfm.tasks import with_tasks
from rillmark.engine.leaf import BlockKind, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern

#: It counts as part of the marker.
_PADDING = pattern(rf"[ {WIDE_SPACES}]{{0,8}}[{WIDE_SPACES}](?=[ \t]*\S)")
#: Any other line may be a sentence that was wrapped before a number.
_ENDINGS = tuple(":：*.。!?")
#: YAML, a diff or a command line. The first word decides, so that a preview need not wait for the line.
_CODE = pattern(r"[ \t]+(?:[a-z_][\w.-]{0,23}(?:[:(\[;]| ?=)|[./{}@$<#-]|[\"'][\w./-]{1,23}[:\"'])")
_SENTENCE = pattern(r"[ \t]+(?:\*\*|[A-Z][a-z]|[^\x00-\x7f])")


def _start(cursor: Cursor, plan: LinePlan) -> Item | None:
    text = cursor.text
    spaces = INDENT.match(text, cursor.first) if cursor.char in WIDE_SPACES else None
    marker = MARKER.match(text, spaces.end() if spaces else cursor.first)
    if marker is None:
        return None
    padding = _PADDING.match(text, marker.end())
    if spaces:
        take_wide_indent(cursor, 0, in_code=False)
    elif not (padding or _is_meant(cursor, plan, marker)):
        return None
    width = len(marker[0]) + (len(padding[0]) if padding else 0)
    return Item(cursor, width, marker[0][-1], int(marker[1]) if marker[1] else None)


def _is_meant(cursor: Cursor, plan: LinePlan, marker: re.Match[str]) -> bool:
    rest = cursor.text[marker.end() :].lstrip(" \t")
    if cursor.indent >= CODE_INDENT:
        return bool(rest.strip(" \t" + cursor.char)) and not _is_indented_code(cursor, plan, marker)
    if marker[1]:
        return bool(rest) and len(marker[1]) < 3 and _is_complete(plan)
    return cursor.char == "•" and rest[:1] not in "•"


def _is_complete(plan: LinePlan) -> bool:
    """Whether the text above stands by itself. It may have ended the list that goes on here."""
    paragraph = plan.previous
    return isinstance(paragraph, ParagraphLeaf) and (
        plan.above.rstrip().endswith(_ENDINGS) or stands_apart(paragraph.lines[0])
    )


def _is_indented_code(cursor: Cursor, plan: LinePlan, marker: re.Match[str]) -> bool:
    text, parent, above, sign = cursor.text, plan.parent, plan.above, marker[0][-1]
    if (type(parent) is List and parent.marker == sign) or above.rstrip(" *").endswith((":", "：")):
        return False
    if text[: cursor.first].isascii() and not (above and parent) and _CODE.match(text, marker.end()):
        return True
    if sign == "+":
        return not above  # a diff
    is_listing = not (above or _SENTENCE.match(text, marker.end()))
    return is_listing and int(marker[1] or 0) > 1


_ITEM = with_tasks(_start)
_DIGITS = "0123456789"
_PARTIAL = (
    rf"•[ \t•{WIDE_SPACES}]*|(?:[-+*]|[0-9]{{1,9}}[.)])[ {WIDE_SPACES}]+"
    rf"|[ \t{WIDE_SPACES}]++(?:[-+*•]|[0-9]{{1,9}}[.)]?)?[ \t{WIDE_SPACES}]*"
)
_DEEP_PARTIAL = r"(?:[-*•]|[0-9]{1,9}[.)]?)(?:[ \t]+(?:[a-z_\"'][\w./-]{0,23} ?|[A-Z*])?)?"
ITEMS = (
    BlockKind(BULLETS + _DIGITS + WIDE_SPACES, _ITEM, _PARTIAL),
    BlockKind(BULLETS + _DIGITS + WIDE_SPACES, _ITEM, _DEEP_PARTIAL, deep=True),
)
