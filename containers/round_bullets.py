"""`•` as a list marker. Models pad it with typographic spaces, which count as part of the marker."""

import re

from .cursor import Cursor
from .lists import Item
from .plan import Plan

_WIDE_SPACES = "\xa0\u2002\u2003\u3000"
TRIGGERS = "•" + _WIDE_SPACES
FRONT = rf"[ \t{TRIGGERS}]+"
_MARKER = re.compile(rf"[ {_WIDE_SPACES}]*•(?:[ {_WIDE_SPACES}]*[{_WIDE_SPACES}])?(?=[ \t]*[^ \t•])")


def start_round_bullet_item(cursor: Cursor, plan: Plan) -> Item | None:
    marker = _MARKER.match(cursor.text, cursor.first)
    return None if marker is None else Item(cursor, len(marker[0]), "•", None)
