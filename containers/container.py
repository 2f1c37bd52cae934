"""What every kind of container provides."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event


class Container:
    """A frame of the stack. Making one changes nothing; it counts once the stack opens it."""

    __slots__ = ("end", "line", "start")

    #: Its marker stands on every line, so a line with nothing else is blank only inside it.
    marks_every_line = False
    #: No line inside it closes a block around it.
    is_sealed = False

    def __init__(self, cursor: Cursor, marker_width: int) -> None:
        self.line = cursor.line
        self.start = start = cursor.offset + cursor.first
        self.end = start + marker_width

    def continues(self, cursor: Cursor) -> bool:
        """Take this container's prefix off the line if it is there. Changes only the cursor."""
        raise NotImplementedError

    def prefix(self) -> str:
        """What a line begins with to go on in it."""
        return ""

    def definition(self) -> tuple[str, object] | None:
        """The key and the value of what it defines for the document's text, if anything."""
        return None

    def state(self) -> object:
        """All that decides how it takes further lines, without positions. None if that cannot be said."""
        return None

    def start_event(self) -> Event:
        raise NotImplementedError

    def end_event(self, end: int) -> Event:
        raise NotImplementedError
