"""The events of leaves. Those of containers, and the meaning of positions, are in `containers.events`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self, cast

from rillmark.containers.events import EndEvent, Event, StartEvent
from rillmark.inline.nodes import Inline
from rillmark.inline.values import event_class


class TextEvent(Event):
    """A leaf with inline content.

    `unresolved` holds the labels that it uses and nothing defines yet; a `Revision` may follow.
    """

    __slots__ = ()

    unresolved: tuple[str, ...]

    def contents(self) -> Sequence[Sequence[Inline]]:
        """Each run of inline content. CommonMark's leaves have one, their `inlines`."""
        return (cast("Paragraph", self).inlines,)

    def with_contents(self, contents: Iterable[Sequence[Inline]]) -> Self:
        [inlines] = contents
        return replace(self, inlines=inlines)  # type: ignore[call-arg]


@event_class
class Paragraph(TextEvent):
    type = "paragraph"
    inlines: Sequence[Inline]
    unresolved: tuple[str, ...] = ()


@event_class
class Heading(TextEvent):
    type = "heading"
    level: int
    inlines: Sequence[Inline]
    unresolved: tuple[str, ...] = ()


@event_class
class Revision(Event):
    """A late definition changed a leaf. `leaf` replaces the earlier event with the same `start`."""

    type = "revision"
    leaf: TextEvent


@event_class
class Definition(Event):
    """A link reference definition. `label` is normalized; the first one for a label counts."""

    type = "definition"
    label: str
    url: str
    title: str


@event_class
class ThematicBreak(Event):
    type = "thematic_break"


@event_class
class CodeStart(StartEvent):
    """`info` is a fence's whole info string and `lang` its language. Both may be empty."""

    type = "code_start"
    fenced: bool
    lang: str = ""
    info: str = ""


@event_class
class CodeLine(Event):
    """One line of code, without its ending. It spans the whole source line."""

    type = "code_line"
    text: str


@event_class
class CodeBatch(CodeLine):
    """Consecutive code lines that waited. `text` joins them with line feeds, and `spans` places each.

    It is a `CodeLine`, so that a consumer that knows no batches loses no code.
    """

    type = "code_batch"
    spans: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, lines: Sequence[CodeLine]) -> "CodeBatch":
        text, spans = "\n".join(line.text for line in lines), tuple((line.start, line.end) for line in lines)
        return cls(lines[0].line, lines[0].start, lines[-1].end, text, spans)

    def split(self) -> list[CodeLine]:
        """The events that it stands for."""
        pieces = zip(self.spans, self.text.split("\n"), strict=True)
        return [CodeLine(self.line + index, *span, text) for index, (span, text) in enumerate(pieces)]


@event_class
class CodeEnd(EndEvent):
    """`closed` is False for a fence that never got its closer."""

    type = "code_end"
    closed: bool


@event_class
class HtmlStart(StartEvent):
    type = "html_start"


@event_class
class HtmlLine(Event):
    type = "html_line"
    text: str


@event_class
class HtmlEnd(EndEvent):
    type = "html_end"


@event_class
class Preview(Event):
    """What has arrived and is not committed. It spans the partial line, and replaces the preview before it.

    `events` continue the committed ones, and leave containers open. `code_partial` is the partial line
    of the open code block.
    """

    type = "preview"
    events: Sequence[Event]
    code_partial: str | None

    def differs_from(self, other: "Preview") -> bool:
        return self is not other and (self.events != other.events or self.code_partial != other.code_partial)

    def continues(self, other: "Preview") -> bool:
        """Whether both end in the same leaf, and differ at most in that."""
        new, old = self.events, other.events
        if not new or len(new) != len(old) or self.code_partial != other.code_partial:
            return False
        return type(new[-1]) is type(old[-1]) and new[-1].start == old[-1].start and new[:-1] == old[:-1]
