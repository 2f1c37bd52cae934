"""The events and inline nodes that CommonMark lacks. Dialects and extensions make them."""

from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from typing import ClassVar, Final, Literal, Self, TypeAlias

from rillmark.containers.events import EndEvent, Event, ListStart, QuoteStart, StartEvent
from rillmark.engine import events as commonmark
from rillmark.engine.events import Heading, Paragraph, TextEvent
from rillmark.inline.nodes import (
    CodeSpan,
    Image,
    Inline,
    InlineNode,
    LinkEnd,
    LinkStart,
    StyleEnd,
    StyleStart,
)
from rillmark.inline.values import event_class, value_class

#: Stands for a malformed or reversed range. It lies outside every file, so no edit can use it.
UNREADABLE_RANGE = (0, 0)


#: The names of the blocks around a tool's arguments and its result.
TOOL_BLOCKS = ("tool_call", "tool_result")
#: The styles that a pair of HTML tags can give, by the name of their element.
TAG_STYLES = ("b", "del", "em", "i", "ins", "kbd", "mark", "s", "small", "strong", "sub", "sup", "u")


@value_class
class Target:
    """`path` is as the model wrote it, and unchecked. `lines` is a 1-based range with both ends included.

    An `inferred` target comes from the text around the code, not from the info string's own naming.
    A `citation` quotes existing code and is never written.
    """

    type: ClassVar[str] = "target"
    path: str
    lines: tuple[int, int] | None = None
    inferred: bool = False
    citation: bool = False


@value_class
class Citation:
    """A source for the text before it. With a `label`, it is the source of the text's own `[label]`.

    With a `claim`, it supports that earlier text instead. An empty `claim` is no text in particular.
    """

    url: str = ""
    title: str = ""
    quote: str = ""
    label: str = ""
    claim: str | None = None


@event_class
class CodeStart(commonmark.CodeStart):
    """`attributes` are the info string's `key=value` pairs.

    `target` is the file that the info string, or the line before it, names.
    """

    type = "code_start"
    attributes: dict[str, str] = field(default_factory=dict)
    target: Target | None = None


Alignment: TypeAlias = Literal["left", "center", "right"] | None


@event_class
class TableStart(StartEvent):
    type = "table_start"
    alignments: tuple[Alignment, ...]


@event_class
class TableRow(TextEvent):
    """It has a cell for each column. In the chat dialect it may have more."""

    type = "table_row"
    cells: Sequence[Sequence[Inline]]
    header: bool
    unresolved: tuple[str, ...] = ()

    def contents(self) -> Sequence[Sequence[Inline]]:
        return self.cells

    def with_contents(self, contents: Iterable[Sequence[Inline]]) -> Self:
        return replace(self, cells=tuple(contents))


@event_class
class TableEnd(EndEvent):
    type = "table_end"


@event_class
class MathBlock(Event):
    type = "math_block"
    tex: str
    closed: bool


@event_class
class AlertStart(StartEvent):
    """`kind` is `note`, `tip`, `important`, `warning` or `caution`."""

    type = "alert_start"
    kind: str


@event_class
class AlertEnd(EndEvent):
    type = "alert_end"


@event_class
class FootnoteStart(StartEvent):
    """A footnote's definition, where it stands in the source."""

    type = "footnote_start"
    label: str


@event_class
class FootnoteEnd(EndEvent):
    type = "footnote_end"


@event_class
class ReasoningStart(StartEvent):
    type = "reasoning_start"


@event_class
class ReasoningEnd(EndEvent):
    """`closed` is False if the text ended inside the reasoning."""

    type = "reasoning_end"
    closed: bool


@event_class
class BlockStart(StartEvent):
    """A block of a kind that Markdown lacks, such as a `tool_call`. Any output can show its `title`."""

    type = "block_start"
    name: str
    title: str = ""
    attributes: dict[str, str] = field(default_factory=dict)


@event_class
class BlockEnd(EndEvent):
    """`closed` is False if the block never got its end."""

    type = "block_end"
    name: str
    closed: bool = True


@value_class
class Math(InlineNode):
    """`display` says that it was written as display math, though inside a line of text.

    `closed` is False only in a preview.
    """

    type: ClassVar[str] = "math"
    tex: str
    display: bool = False
    closed: bool = True

    def plain(self) -> str:
        return self.tex


@value_class
class FootnoteRef(InlineNode):
    """`label` is spelled as in the footnote's definition.

    `number` and `use`, which counts the references to that note, are 0 until the footnotes are numbered.
    """

    type: ClassVar[str] = "footnote_ref"
    label: str
    number: int = 0
    use: int = 0

    def plain(self) -> str:
        return f"[^{self.label}]"


@value_class
class Span(InlineNode):
    """Inline markup of a kind that Markdown lacks, in one piece. Any output can show its `text`.

    It shows in the style `role`, which is `code` or one such as `strong`, and as a link to `url`.
    `markup` is how it was written. `dataclasses.replace` drops that, so a filter cannot leave old text in it.
    """

    type: ClassVar[str] = "span"
    name: str
    text: str
    attributes: dict[str, str] = field(default_factory=dict, hash=False)
    role: str = ""
    url: str = ""
    markup: str = field(default="", init=False, compare=False, repr=False)


@value_class
class SpanStart(InlineNode):
    """The same, around further inline content. Its `markup` stands before that, and its end's after."""

    type: ClassVar[str] = "span_start"
    name: str
    attributes: dict[str, str] = field(default_factory=dict, hash=False)
    role: str = ""
    url: str = ""
    markup: str = field(default="", init=False, compare=False, repr=False)


@value_class
class SpanEnd(InlineNode):
    type: ClassVar[str] = "span_end"
    name: str
    markup: str = field(default="", init=False, compare=False, repr=False)


#: The inline nodes that enclose others.
INLINE_STARTS: Final = (StyleStart, LinkStart, SpanStart)
INLINE_ENDS: Final = (StyleEnd, LinkEnd, SpanEnd)

#: What hooks call the elements of Markdown. Any other block goes by its `name`.
BLOCK_NAMES: dict[type[Event], str] = {
    Paragraph: "paragraph",
    Heading: "heading",
    MathBlock: "math_block",
    CodeStart: "code",
    TableStart: "table",
    ListStart: "list",
    QuoteStart: "quote",
    AlertStart: "alert",
    ReasoningStart: "reasoning",
}
#: What hooks call the inline elements of Markdown. A style goes by its element's name, a span by its `name`.
INLINE_NAMES: dict[type, str] = {LinkStart: "link", Image: "image", CodeSpan: "code_span", Math: "math"}
