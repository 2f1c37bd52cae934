"""A document's text in pieces of a few lines, each with what reading it gave."""

import pickle
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from rillmark.render.html.live.nodes import Node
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
        "line_count",
        "loosened",
        "missed",
        "note_lines",
        "path",
        "place",
        "start",
        "text",
    )

    def __init__(self, text: str, start: Start | None) -> None:
        self.text, self.line_count, self.start = text, count_lines(text), start
        self.path: tuple[int, ...] = (0,)
        self.floor = 1
        self.loosened: tuple[int, ...] = ()
        self.facts: Facts | None = None
        self.missed: tuple[Key, ...] = ()
        self.note_lines: tuple[tuple[str, int], ...] = ()
        self.place: tuple[int, int] | None = None
        self.added = self.kept = 0

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.facts.calls if self.facts else ()

    @property
    def shown(self) -> Shown:
        return Shown(*pickle.loads(self._shown))

    @shown.setter
    def shown(self, shown: Shown) -> None:
        self._shown = pickle.dumps(tuple(shown))  # a quarter of the room that the objects take
        self.id_range = range(min(shown.ids), max(shown.ids) + 1) if shown.ids else range(0)


class Sums:
    """A list of numbers that also keeps their `total`, and that of each block of them."""

    def __init__(self) -> None:
        self._values, self._totals = array("q"), array("q")  # a list's numbers would be all over the memory
        self.total = 0

    def before(self, index: int) -> int:
        block = index // _BLOCK
        return sum(self._totals[:block]) + sum(self._values[block * _BLOCK : index])

    def find(self, position: int) -> tuple[int, int]:
        """The last index with no more than `position` before it, and how much that is."""
        starts = list(accumulate(self._totals[:-1], initial=0))
        block = bisect_right(starts, position) - 1
        first = block * _BLOCK
        starts = list(accumulate(self._values[first : first + _BLOCK][:-1], initial=starts[block]))
        within = bisect_right(starts, position) - 1
        return first + within, starts[within]

    def splice(self, first: int, last: int, new: list[int]) -> None:
        values, block = self._values, first // _BLOCK
        growth = sum(new) - sum(values[first:last])
        values[first:last] = array("q", new)
        self.total += growth
        if len(new) == last - first and last <= (block + 1) * _BLOCK:
            self._totals[block] += growth
        else:
            starts = range(block * _BLOCK, len(values), _BLOCK)
            self._totals[block:] = array("q", [sum(values[start : start + _BLOCK]) for start in starts])


class Pieces(list[Piece]):
    """Change it only by `splice`. Lengths are kept and no offsets, so that an edit moves nothing after it.

    `added` and `kept` are those of all pieces, and `placed` counts those that have a `place`.
    """

    def __init__(self) -> None:
        self.lengths, self.lines = Sums(), Sums()
        self.added = self.kept = self.placed = 0
        empty = Piece("", None)
        empty.shown = Shown([], [], [])
        self.splice(0, 0, [empty])

    def splice(self, first: int, last: int, new: Sequence[Piece]) -> None:
        for sign, pieces in (-1, self[first:last]), (1, new):
            for piece in pieces:
                self.added += sign * piece.added
                self.kept += sign * piece.kept
                self.placed += sign * (piece.place is not None)
        self[first:last] = new
        self.lengths.splice(first, last, [len(piece.text) for piece in new])
        self.lines.splice(first, last, [piece.line_count for piece in new])


def count_lines(text: str) -> int:
    """Those that have an ending."""
    count = text.count("\n")
    return count + text.count("\r") - text.count("\r\n") if "\r" in text else count
