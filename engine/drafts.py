"""How the partial line shows in a preview, once it is clear what kind of line it is."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.engine.events import Heading, HtmlLine

if TYPE_CHECKING:
    from rillmark.inline.growing_text import GrowingText


class Draft:
    """Provisional events for a line of which `text` is the part after its prefixes.

    `extensible` says that plain text added now would only lengthen the last text that shows.
    `cost` is how many characters `events` reads each time.
    """

    #: False where more text may change the kind of line, so that it must be classified again.
    lasting = True
    extensible = True
    cost = 0

    def __init__(self, opening: Sequence[Event], text: str = "") -> None:
        self.opening = opening
        self.text = text

    @property
    def code_partial(self) -> str | None:
        return None

    @property
    def waits(self) -> bool:
        """Whether the text added since the last `events` is too little to be worth showing yet."""
        return False

    def extend(self, text: str) -> None:
        self.text += text

    def events(self, end: int) -> Sequence[Event]:
        return self.opening


class CodeDraft(Draft):
    @property
    def code_partial(self) -> str:
        return self.text


class HtmlDraft(Draft):
    extensible = False  # the line shows with its ending

    def __init__(self, opening: Sequence[Event], cursor: Cursor) -> None:
        super().__init__(opening, cursor.rest())
        self._cursor = cursor

    def events(self, end: int) -> Sequence[Event]:
        self.cost = len(self.text)
        return [*self.opening, HtmlLine(self._cursor.line, self._cursor.offset, end, self.text)]


class HeadingDraft(Draft):
    def __init__(self, cursor: Cursor, level: int, text: "GrowingText") -> None:
        self._cursor = cursor
        self._level = level
        self._text = text

    @property
    def waits(self) -> bool:
        return self._text.waits

    def extend(self, text: str) -> None:
        self._text.extend(text)

    def events(self, end: int) -> Sequence[Event]:
        heading = Heading(self._cursor.line, self._cursor.position, end, self._level, self._text.inlines())
        self.extensible = self._text.extensible
        return [heading]
