"""Writes permanent rows, and keeps a tail of changing rows below them.

The cursor rests at the end of the tail's last row, or, without a tail, at the start of an empty row.
Rows are erased one by one: tmux copies the screen to its history when all of it is erased at once.
"""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from .device import Device, Size
from .rows import Row
from .wrapping import TAB, room_for

_ERASE_ROW, _ERASE_RIGHT, _UP, _RESET = "\x1b[2K", "\x1b[K", "\x1b[A", "\x1b[0m"
#: Erasing a whole row would part it from the row that flows into it.
_ERASE_BUT_FIRST = f"\x1b[C{_ERASE_RIGHT}\r"
#: Terminals differ on a wide character in the last column. All of them have wrapped after these spaces.
_WRAP_EARLY = f"\u3000 \r\x1b[2C{_ERASE_RIGHT}\r"
_ESCAPES = re.compile(r"\x1b\[[0-9;]*m|\x1b\]8;[^\x1b]*\x1b\\")
_JOINS = re.compile("[\u200d\ufe0f\U0001f1e6-\U0001f1ff\U0001f3fb-\U0001f3ff]")


class Screen:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.size = device.size()
        self._tail: Sequence[Row] = []
        self._clipped = False
        self._flows_into_tail = False
        self._intact = True
        # From the start of a row these spaces just fill it. After other text they reach the next row.
        fresh_row = f"{' ' * self.size.columns}\r{_ERASE_RIGHT}"
        self._first = fresh_row if device.descriptor is not None else ""

    def resize(self, size: Size) -> Sequence[Row]:
        """Returns the tail's first rows if they had to become permanent.

        Some terminals rewrap their rows and some do not, so the cursor can go back only over rows that
        neither kind has changed.
        """
        old, self.size = self.size, size
        tail = self._tail
        fixed = max(len(tail) - size.height, 0)
        if size.columns != old.columns:
            continues = self._flows_into_tail
            for count, row in enumerate(tail, 1):
                if continues or row.flows or room_for(_bare(row)) >= size.columns:
                    fixed = max(fixed, count)
                continues = row.flows
        if not fixed:
            return ()
        if fixed == len(tail):
            self.leave()
        else:
            self._tail, self._flows_into_tail = tail[fixed:], tail[fixed - 1].flows
        return () if self._clipped else tail[:fixed]  # hidden rows are still owed, and come first

    def leave(self) -> None:
        """Let the tail stand as it is, and go below it."""
        if self._tail:
            self._device.write("\r\n")
        self._tail, self._flows_into_tail = [], False

    def distrust_last_row(self) -> None:
        """The terminal may have echoed `^C` there."""
        self._intact = False

    def draw(self, permanent: Sequence[Row], tail: Sequence[Row]) -> None:
        """Put these in place of the tail."""
        if not self._device.live:
            if permanent:
                self._device.write("".join([f"{row.text}\n" for row in permanent]))
            return
        room = max(self.size.height - 1, 1)
        self._clipped = len(tail) > room
        tail = tail[-room:]
        # The empty row is where the cursor rests.
        output = self._changes(self._tail or [Row("")], [*permanent, *(tail or [Row("")])])
        self._tail, self._intact = tail, True
        if permanent:
            self._flows_into_tail = permanent[-1].flows
        if output:
            first, self._first = self._first, ""
            self._device.write(first + output)

    def _changes(self, old: Sequence[Row], new: Sequence[Row]) -> str:
        same, last = 0, min(len(old), len(new)) - 1
        while same < last and old[same].text == new[same].text and old[same].flows == new[same].flows:
            same += 1
        if same == len(old) - 1 and self._intact and (resume := _resume(old[same].text, new[same].text)):
            kept, pen = resume
            return pen + self._written(new[same:])[kept:]
        continues = old[same - 1].flows if same else self._flows_into_tail
        erase = _ERASE_BUT_FIRST if continues else _ERASE_ROW
        return f"\r{(_ERASE_ROW + _UP) * (len(old) - 1 - same)}{erase}{self._written(new[same:])}"

    def _written(self, rows: Sequence[Row]) -> str:
        return "".join([row.text + self._ending(row) for row in rows[:-1]]) + rows[-1].text

    def _ending(self, row: Row) -> str:
        if not row.flows:
            return "\r\n"
        return _WRAP_EARLY if _cells(row) < self.size.columns else ""


def _resume(before: str, now: str) -> tuple[int, str] | None:
    """If a row has only grown: how much of it stays, and the style to take up again."""
    if not before or before == now:
        return len(before), ""
    kept, pen = before, ""
    if not now.startswith(before) and before.endswith(_RESET):
        kept = before.removesuffix(_RESET)
        pen = kept[(start := kept.rindex("\x1b[")) : kept.index("m", start) + 1]
    added = now[len(kept) :].removeprefix(_RESET)[:1]
    # What is added must not join the character before it.
    if now.startswith(kept) and room_for(added) and not _JOINS.search(now):
        return len(kept), pen
    return None


def _bare(row: Row) -> str:
    return _ESCAPES.sub("", row.text).expandtabs(TAB)


def _cells(row: Row) -> int:
    *stopped, rest = _ESCAPES.sub("", row.text).split("\t")
    return sum((cell_len(part) // TAB + 1) * TAB for part in stopped) + cell_len(rest)
