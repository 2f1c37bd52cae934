"""What every kind of leaf provides, and how a block kind enters a dialect's table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.inline.compiling import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Leaf:
    """Making a leaf and asking `claims` change nothing. `add` and `close` run when a plan is applied."""

    __slots__ = ()

    #: It is offered each line through `claims` before any block may start there.
    verbatim = False
    #: It takes the lines on which no block starts.
    takes_text = False
    #: Its blank lines are content, and never make a list loose.
    owns_blank_lines = False
    #: Lines that it took and, having ended, gives back to be read again.
    unread: Sequence[Cursor] = ()
    #: Its lines of text, which may say something about the block that follows.
    lead_in: Sequence[str] = ()

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        """Whether the line is this leaf's, given how many containers it continues."""
        return plan.kept == len(plan.frames)

    def take_over(self, previous: "Leaf", document: Document) -> None:
        """Deal with the leaf that was open when this one started."""
        previous.close(document)

    def open(self, cursor: Cursor, document: Document) -> bool:
        """Take the first line. Return whether the leaf stays open."""
        return self.add(cursor, document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        """Take a line. Return whether the leaf stays open; if not, it has sent its last event."""
        raise NotImplementedError

    def close(self, document: Document) -> None:
        """End because a line is not this leaf's, or the text is over."""
        document.events += self.end_events()

    def end_event(self) -> Event | None:
        """The event that ends a leaf whose lines leave one by one."""
        return None

    def end_events(self) -> list[Event]:
        return [ending] if (ending := self.end_event()) else []

    def state(self) -> object:
        """All that decides how it takes further lines, without positions. None if that cannot be said."""
        return None

    def resumed(self, lines: int, characters: int) -> "Leaf":
        """A leaf in this one's `state` that stands so much later. It must leave this one in that state."""
        return self

    def held_events(self) -> list[Event]:
        """For a preview: the complete lines that it has taken and not committed."""
        return []

    @property
    def held_size(self) -> int:
        """How many characters of source it holds, where that can grow without bound."""
        return 0

    @property
    def preview_cost(self) -> int:
        """How many characters `held_events` reads each time."""
        return 0

    def draft(self, cursor: Cursor, plan: "LinePlan", document: Document) -> Draft | None:
        """For a preview: how its partial line shows, or None to hold the line back."""
        return None


class LinePlan(Plan):
    """A plan for the whole line: `leaf` gets what the prefixes leave, and None means a blank.

    `previous` is the open leaf, for as long as the line could still continue it.
    """

    __slots__ = ("leaf", "previous", "too_deep")

    def __init__(self, frames: list[Container], kept: int, previous: Leaf | None) -> None:
        self.frames = frames
        self.kept = kept
        self.opened = ()
        self.above = ""
        self.interrupts = self.text_only = self.too_deep = False
        self.previous = previous
        self.leaf: Leaf | None = None


Start = Callable[[Cursor, LinePlan], Container | Leaf | None]


class BlockKind(NamedTuple):
    """`start` is tried on lines whose next character is one of `triggers`.

    It returns the new block, or None with the cursor unmoved. A container's start takes its prefix.
    A preview holds back a partial line that matches `partial`, since it may yet start this kind.
    A `deep` kind is tried only on lines that are indented as code, and the others only on the rest.
    One that is `under_text` is tried only where it would interrupt a paragraph.
    """

    triggers: str
    start: Start
    partial: str = ""
    deep: bool = False
    under_text: bool = False
