"""A document's text in pieces of a few lines, each with what reading it gave."""

import pickle
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from rillmark.render.html.piece.page import Node
from rillmark.render.html.piece.walk import WalkState
from rillmark.stream.resumable import DriverCheckpoint

#: Whether it is a link's, and the label.
Key: TypeAlias = tuple[bool, str]
#: The index of a tally, an argument, and the result.
Call: TypeAlias = tuple[int, str, Any]

_BLOCK = 64


class Start(NamedTuple):
    """How the reading stood where a piece begins."""

    driver: DriverCheckpoint
    walk: WalkState

    def is_like(self, other: "Start") -> bool:
        ours, theirs = self.driver, other.driver
        return (ours.machine.state, ours.state, self.walk) == (theirs.machine.state, theirs.state, other.walk)


class Facts(NamedTuple):
    """What a piece has in common with others that may be far away.

    `found` has the definitions that it looked up, each with whether an earlier piece gave it. A tally is
    a function whose result depends on its calls before, such as the numbering of footnotes.
    """

    defined: tuple[tuple[Key, object], ...] = ()
    found: tuple[tuple[Key, tuple[object, bool]], ...] = ()
    calls: tuple[Call, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()


class Shown(NamedTuple):
    """Nodes with their ids, and with their source lines, counted from the piece's first."""

    nodes: list[Node]
    ids: list[int]
    lines: list[int]


class Piece:
    """It never changes once it is in a document, so an edit is undone by putting the old pieces back.

    `path` has the ids of the elements that are open where it begins, and `floor` how many of them outlast
    it. `missed` are the definitions that it looked up in vain. `place` is its line and offset if a hook has
    read a position. `added` and `kept` count against the limits.
    """

    __slots__ = (
        "_shown",
        "added",
        "facts",
        "floor",
        "id_range",
        "kept",
        "loosened",
        "missed",
        "note_lines",
        "path",
        "place",
        "start",
        "text",
    )

    def __init__(self, text: str, start: Start | None) -> None:
        self.text, self.start = text, start
        self.path: tuple[int, ...] = (0,)
        self.floor = 1
        self.loosened: tuple[int, ...] = ()
        self.facts: Facts | None = None
        self.missed: tuple[Key, ...] = ()
        self.note_lines: tuple[tuple[str, int], ...] = ()
        self.place: tuple[int, int] | None = None
        self.added = self.kept = 0
        self.shown = Shown([], [], [])

    @property
    def shown(self) -> Shown:
        return Shown(*pickle.loads(self._shown))

    @shown.setter
    def shown(self, shown: Shown) -> None:
        self._shown = pickle.dumps(tuple(shown))  # a quarter of the room that the objects take
        self.id_range = range(min(shown.ids), max(shown.ids) + 1) if shown.ids else range(0)


class Sums:
    """A list of numbers that also keeps the total of each block of them."""

    def __init__(self) -> None:
        self._values: list[int] = []
        self._totals: list[int] = []

    def __getitem__(self, index: int) -> int:
        return self._values[index]

    @property
    def total(self) -> int:
        return sum(self._totals)

    def before(self, index: int) -> int:
        block = index // _BLOCK
        return sum(self._totals[:block]) + sum(self._values[block * _BLOCK : index])

    def index_at(self, position: int) -> int:
        """The last index with no more than `position` before it."""
        starts = list(accumulate(self._totals[:-1], initial=0))
        block = bisect_right(starts, position) - 1
        values = self._values[block * _BLOCK : (block + 1) * _BLOCK]
        return block * _BLOCK + bisect_right(list(accumulate(values[:-1])), position - starts[block])

    def splice(self, first: int, last: int, new: Sequence[int]) -> None:
        values = self._values
        values[first:last] = new
        moved = len(new) != last - first
        starts = range(first - first % _BLOCK, len(values) if moved else last, _BLOCK)
        totals = [sum(values[start : start + _BLOCK]) for start in starts]
        self._totals[first // _BLOCK : None if moved else first // _BLOCK + len(totals)] = totals


class Pieces(list[Piece]):
    """Change it only by `splice`. Lengths are kept and no offsets, so that an edit moves nothing after it."""

    def __init__(self) -> None:
        self.lengths, self.lines = Sums(), Sums()
        self.added = self.kept = self.placed = 0
        self.splice(0, 0, [Piece("", None)])

    def splice(self, first: int, last: int, new: Sequence[Piece]) -> None:
        for sign, pieces in (-1, self[first:last]), (1, new):
            for piece in pieces:
                self.added += sign * piece.added
                self.kept += sign * piece.kept
                self.placed += sign * (piece.place is not None)
        self[first:last] = new
        self.lengths.splice(first, last, [len(piece.text) for piece in new])
        self.lines.splice(first, last, [count_lines(piece.text) for piece in new])


def count_lines(text: str) -> int:
    """Those that have an ending."""
    count = text.count("\n")
    return count + text.count("\r") - text.count("\r\n") if "\r" in text else count
