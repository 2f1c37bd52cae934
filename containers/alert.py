"""Alerts: a quote whose first line is `[!NOTE]`, `[!TIP]`, `[!IMPORTANT]`, `[!WARNING]` or `[!CAUTION]`."""

import re

from .container import Container
from .cursor import Cursor
from .events import AlertEnd, AlertStart, Event
from .plan import Plan
from .quote import Quote

_MARKER = re.compile(
    r">[ \t]{0,4}\[!(note|tip|important|warning|caution)\][ \t]*(?![(\[])", re.IGNORECASE | re.ASCII
)


class Alert(Quote):
    __slots__ = ("kind",)

    def __init__(self, cursor: Cursor, marker: re.Match[str]) -> None:
        super().__init__(cursor, len(marker[0]))
        self.kind = marker[1].lower()
        cursor.skip(len(marker[0]))

    def start_event(self) -> Event:
        return AlertStart(self.line, self.start, self.end, self.kind)

    def end_event(self, end: int) -> Event:
        return AlertEnd(self.line, self.start, end)


def start_alert(cursor: Cursor, plan: Plan) -> Container | None:
    marker = _MARKER.fullmatch(cursor.text, cursor.first)
    return None if marker is None else Alert(cursor, marker)


def start_alert_with_text(cursor: Cursor, plan: Plan) -> Container | None:
    """Models also go on writing on the marker's line."""
    marker = _MARKER.match(cursor.text, cursor.first)
    return None if marker is None else Alert(cursor, marker)
