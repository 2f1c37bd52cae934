"""The base of all events, and the events of containers."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(slots=True)
class Event:
    """`start` and `end` are half-open code-point offsets into the text as it was fed.

    `line` is the 1-based line of `start`. An event that opens a block spans its marker; the event
    that ends it spans the whole block.
    """

    type: ClassVar[str]
    line: int
    start: int
    end: int


@dataclass(slots=True)
class QuoteStart(Event):
    type = "quote_start"


@dataclass(slots=True)
class QuoteEnd(Event):
    type = "quote_end"


@dataclass(slots=True)
class ListStart(Event):
    """`number` is the first item's number, or None in a bullet list."""

    type = "list_start"
    number: int | None
    marker: str


@dataclass(slots=True)
class ListLoose(Event):
    """The innermost open list is loose, its earlier items too. Sent at most once for a list."""

    type = "list_loose"


@dataclass(slots=True)
class ListEnd(Event):
    type = "list_end"
    tight: bool


@dataclass(slots=True)
class ItemStart(Event):
    """`number` is the one in the source. `checked` is None unless the item is a task."""

    type = "item_start"
    number: int | None
    checked: bool | None = None


@dataclass(slots=True)
class ItemEnd(Event):
    type = "item_end"


@dataclass(slots=True)
class AlertStart(Event):
    """`kind` is `note`, `tip`, `important`, `warning` or `caution`."""

    type = "alert_start"
    kind: str


@dataclass(slots=True)
class AlertEnd(Event):
    type = "alert_end"


@dataclass(slots=True)
class FootnoteStart(Event):
    """A footnote's definition, where it stands in the source."""

    type = "footnote_start"
    label: str


@dataclass(slots=True)
class FootnoteEnd(Event):
    type = "footnote_end"


@dataclass(slots=True)
class ReasoningStart(Event):
    type = "reasoning_start"


@dataclass(slots=True)
class ReasoningEnd(Event):
    """`closed` is False if the text ended inside the reasoning."""

    type = "reasoning_end"
    closed: bool
