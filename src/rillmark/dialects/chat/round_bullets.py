"""`•` as a list marker. Models pad it with typographic spaces, which count as part of the marker."""

import re

from rillmark.containers.cursor import Cursor
from rillmark.containers.lists import Item
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.items import WIDE_SPACES

PARTIAL = rf"•[ \t•{WIDE_SPACES}]*"
_MARKER = re.compile(rf"•(?:[ {WIDE_SPACES}]*[{WIDE_SPACES}])?(?=[ \t]*[^ \t•])")


def start_round_bullet_item(cursor: Cursor, plan: Plan) -> Item | None:
    marker = _MARKER.match(cursor.text, cursor.first)
    return None if marker is None else Item(cursor, len(marker[0]), "•", None)
