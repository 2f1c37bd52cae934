"""The machine between two lines, kept so that it can go on from there again, wherever that has moved."""

from collections.abc import Sequence
from typing import Final

from rillmark.containers.lists import List
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.engine.lines import Lines

#: Deeper than this, checkpoints would take more room than the text between them.
_DEEPEST: Final = 32


class Checkpoint:
    """Two with an equal `state` read any text alike, but for its definitions and its positions.

    A list that is resumed is tight again, so it reports the blank lines after this place on their own.
    The events that end the resumed blocks do not tell truly where those began.
    """

    __slots__ = ("_blank_from", "_frames", "_lead_in", "_leaf", "_line", "_offset", "state")

    def __init__(self, lines: Lines, blocks: object, lead_in: Sequence[str]) -> None:
        machine = lines.machine
        self._frames, self._blank_from = tuple(machine.stack.frames), machine.stack.blank_from
        self._leaf, self._lead_in = machine.leaf, lead_in
        self._line, self._offset = machine.line, lines.offset
        behind = lines.offset - machine.leaf.starts[0] if type(machine.leaf) is ParagraphLeaf else 0
        self.state = blocks, self._blank_from, lead_in, behind

    def resume(self, lines: Lines, line: int, offset: int) -> None:
        """Set a new machine to this state, after `line` lines of `offset` characters."""
        machine, leaf = lines.machine, self._leaf
        machine.line, lines.offset = line, offset
        machine.stack.frames, machine.stack.blank_from = list(self._frames), self._blank_from
        for frame in self._frames:
            if type(frame) is List:
                frame.tight = True
        machine.leaf = leaf = leaf.resumed(line - self._line, offset - self._offset) if leaf else None
        machine.document.lead_in = leaf.lines if type(leaf) is ParagraphLeaf else self._lead_in
        machine.document.events.clear()


def checkpoint_of(lines: Lines, *, with_lead_in: bool) -> Checkpoint | None:
    """None if an open block cannot be resumed. Otherwise the machine must take no further line."""
    machine = lines.machine
    frames, leaf = machine.stack.frames, machine.leaf
    state = leaf.state() if leaf else ()
    if state is None or len(frames) > _DEEPEST:
        return None
    blocks: list[object] = [type(leaf), state]
    for frame in frames:
        if (state := frame.state()) is None:
            return None
        blocks += type(frame), state
    return Checkpoint(lines, tuple(blocks), tuple(machine.document.lead_in[-2:]) if with_lead_in else ())
