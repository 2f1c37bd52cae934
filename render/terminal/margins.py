"""The open containers: what stands left of a row, and the blank rows between blocks."""

from collections.abc import Sequence
from typing import NamedTuple

from .palette import Roles
from .rows import Row
from .spans import PLAIN, Pen, painted
from .wrapping import room_for, wrap


class Margin(NamedTuple):
    """`marker` stands on a container's first row only, and `bar` on all of them."""

    marker: str = ""
    bar: str = ""
    pen: Pen = PLAIN
    roles: Roles = ()
    tight: bool = False
    bullets: int = 0  # how many bullet lists are open


class Margins:
    """Its fields are immutable, so a shallow copy is independent."""

    def __init__(self) -> None:
        self.open: tuple[Margin, ...] = (Margin(),)
        self._marked = 1  # so many containers have had their first row
        self._follows_block = False
        self._blank_at: int | None = None  # the depth of a blank row that is due

    @property
    def owes_marker(self) -> bool:
        return self._marked < len(self.open) and bool(self.open[-1].marker)

    def start_block(self, *, close_up: bool = False) -> None:
        if self._follows_block and not (self.open[-1].tight or close_up):
            self._blank_at = min(self._blank_at or len(self.open), len(self.open))
        self._follows_block = False

    def end_block(self) -> None:
        self._follows_block = True

    def enter(self, margin: Margin) -> None:
        self.open += (margin,)

    def leave(self) -> None:
        self.open = self.open[:-1]
        self._marked = min(self._marked, len(self.open))

    def loosen(self) -> None:
        """The innermost list, which may have an item open."""
        kept = len(self.open) - (2 if self.open[-1].marker else 1)
        self.open = (*self.open[:kept], *(margin._replace(tight=False) for margin in self.open[kept:]))

    def room(self, width: int) -> int:
        return width - sum(self._indents(width))

    def pass_over(self) -> None:
        """The block's first row is on the screen already."""
        self._marked, self._blank_at = len(self.open), None

    def frame(self, rows: Sequence[Row], width: int) -> Sequence[Row]:
        if not rows or (len(self.open) == 1 and self._blank_at is None):
            return rows
        indents = self._indents(width)
        later = [
            painted(margin.bar, margin.pen) + " " * (indent - len(margin.bar)) if indent else ""
            for margin, indent in zip(self.open, indents, strict=False)
        ]
        first = [
            painted(margin.marker, margin.pen) + " "
            if margin.marker and depth >= self._marked
            else later[depth]
            for depth, margin in enumerate(self.open[: len(indents)])
        ]
        framed = [] if self._blank_at is None else [Row("".join(later[: self._blank_at]).rstrip(" "))]
        # Markers that the margin has no room for get rows of their own.
        if extra := " ".join(m.marker for m in self.open[max(self._marked, len(indents)) :] if m.marker):
            rows = [*(Row(extra[start:end]) for start, end in wrap(extra, self.room(width))), *rows]
        prefix, rest = "".join(first), "".join(later)
        for text, holds, flows in rows:
            framed.append(Row(prefix + text if text else prefix.rstrip(" "), holds, flows))
            prefix = rest
        self.pass_over()
        return framed

    def _indents(self, width: int) -> list[int]:
        """Those of the outer containers, as far as they leave half the width to the text."""
        indents = []
        left = width // 2
        for margin in self.open:
            sign = margin.marker or margin.bar
            indent = room_for(sign) + 1 if sign else 0
            if (left := left - indent) < 0:
                break
            indents.append(indent)
        return indents
