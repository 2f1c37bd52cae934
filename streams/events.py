"""Events about a model's stream, not about its text. They span nothing."""

from dataclasses import dataclass
from typing import ClassVar

from ..containers.events import Event

#: The `line`, `start` and `end` of an event that spans nothing.
NOWHERE = (0, 0, 0)


@dataclass(frozen=True, slots=True)
class Usage:
    """Token counts. None means that the provider did not say."""

    type: ClassVar[str] = "usage"
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None


@dataclass(slots=True)
class Finish(Event):
    """The last event of a model's stream. Times are seconds from when reading began.

    `reason` is the provider's own word. `truncated` says that the text stops before the answer does.
    """

    type = "finish"
    reason: str | None = None
    truncated: bool = False
    refused: bool = False
    error: str | None = None
    time_to_first_token: float | None = None
    time_to_first_text: float | None = None
    total_time: float | None = None
    usage: Usage | None = None


@dataclass(slots=True)
class Reset(Event):
    """All earlier events are withdrawn, and a new document follows."""

    type = "reset"
    reason: str = ""
