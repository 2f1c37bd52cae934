"""The base of all events, and the events of containers."""

from typing import ClassVar

from rillmark.inline.values import event_class


@event_class
class Event:
    """`start` and `end` are half-open code-point offsets into the text as it was fed.

    `line` is the 1-based line of `start`. An event that opens a block spans its marker; the event
    that ends it spans the whole block.
    """

    type: ClassVar[str]
    line: int
    start: int
    end: int


class StartEvent(Event):
    """Opens a block, which holds the events up to its `EndEvent`."""

    __slots__ = ()


class EndEvent(Event):
    """Ends the innermost open block."""

    __slots__ = ()


@event_class
class QuoteStart(StartEvent):
    type = "quote_start"


@event_class
class QuoteEnd(EndEvent):
    type = "quote_end"


@event_class
class ListStart(StartEvent):
    """`number` is the first item's number, or None in a bullet list."""

    type = "list_start"
    number: int | None
    marker: str


@event_class
class ListLoose(Event):
    """The innermost open list is loose, its earlier items too. Sent at most once for a list."""

    type = "list_loose"


@event_class
class ListEnd(EndEvent):
    type = "list_end"
    tight: bool


@event_class
class ItemStart(StartEvent):
    """`number` is the one in the source. `checked` is None unless the dialect found a box there."""

    type = "item_start"
    number: int | None
    checked: bool | None = None


@event_class
class ItemEnd(EndEvent):
    type = "item_end"
