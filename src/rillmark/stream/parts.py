"""What a source gives beside the answer's text, and the events about a stream as a whole."""

import warnings
from collections.abc import Mapping
from dataclasses import field
from typing import ClassVar, Literal, TypeAlias

from rillmark.containers.events import Event
from rillmark.engine.errors import InputError
from rillmark.inline.values import event_class, value_class
from rillmark.stream.labels import LABELS
from rillmark.vocabulary import Citation as Citation

#: The `line`, `start` and `end` of an event that spans nothing.
NOWHERE = (0, 0, 0)

Outcome: TypeAlias = Literal["complete", "truncated", "stopped", "failed"]
#: What every output says under an answer that is not complete.
OUTCOME_NOTES = {outcome: LABELS[outcome] for outcome in ("truncated", "stopped", "failed")}
#: The reason of the `Reset` that says that the text so far was reasoning. It follows again, as such.
WAS_REASONING = "reasoning"


@value_class
class ReasoningText:
    """A piece of reasoning, in any dialect. It opens a section, which the next other part closes."""

    text: str


@value_class
class ToolCall:
    """A piece of a tool call's arguments. Pieces in a row with one `id` are one call."""

    id: str
    name: str
    text: str = ""


@value_class
class ToolResult:
    """A piece of what the call with this `id` gave. `failed` says that it is an error's message."""

    id: str
    name: str
    text: str = ""
    failed: bool = False


@value_class
class TextEnd:
    """The text is over, `whole` or not, though events about it still follow."""

    whole: bool = True


class StreamEvent(Event):
    """An event about the stream, which is no part of the document and does not show."""

    __slots__ = ()


@value_class
class Usage:
    """Token counts. None means that the provider did not say."""

    type: ClassVar[str] = "usage"
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None


@event_class
class Finish(StreamEvent):
    """The last event of a model's stream, and of any that broke off. Times are seconds from the first read.

    `reason` is the provider's own word. `truncated` says that the text stops before the answer does.
    `only_reasoning` says that a complete answer has nothing but reasoning, which was left out.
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
    only_reasoning: bool = False
    outcome: Outcome = field(init=False)

    def __post_init__(self) -> None:
        if self.error is not None or self.reason == "error":
            self.outcome = "failed"
        elif self.truncated:
            self.outcome = "stopped" if self.reason == "cancelled" else "truncated"
        else:
            self.outcome = "complete"


def closing_note(finish: Finish, labels: Mapping[str, str] = LABELS) -> str:
    """What every output says under the answer, if anything."""
    if finish.outcome in OUTCOME_NOTES:
        return labels[finish.outcome]
    return labels["only_reasoning"] if finish.only_reasoning else ""


@event_class
class Reset(StreamEvent):
    """All earlier events are withdrawn, and a new document follows."""

    type = "reset"
    reason: str = ""


SectionPart: TypeAlias = ReasoningText | ToolCall | ToolResult
Part: TypeAlias = str | SectionPart | Citation | TextEnd | Event

#: How plain text ends when nothing goes wrong. Events leave it out.
PLAIN_END = Finish(*NOWHERE)


def broken_finish(error: BaseException | None) -> Finish:
    """A cancellation or Ctrl-C is a stop. Only our own messages are known to be fit for a reader."""
    if error is not None and not isinstance(error, Exception):
        return Finish(*NOWHERE, "cancelled", truncated=True)
    message = str(error) if isinstance(error, InputError) else error and type(error).__name__
    return Finish(*NOWHERE, "error", truncated=True, error=message or None)


class ResetWarning(UserWarning):
    """Output that cannot be taken back was withdrawn by its source."""


def warn_of_reset(reset: Reset) -> None:
    message = "the output so far was withdrawn, and the answer starts again"
    if reset.reason == WAS_REASONING:
        message = "the output so far was reasoning, and the answer starts here"
    # `warnings.warn` would show only the first reset in a program, and each one spoils an output.
    warnings.warn_explicit(message, ResetWarning, "rillmark", 0)
