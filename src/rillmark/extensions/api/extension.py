"""What an extension is made of: frozen data and functions. docs/extensions.md explains each field."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Protocol, TypeAlias

from rillmark.containers.events import Event
from rillmark.engine.leaf import BlockKind
from rillmark.extensions.api.inline_rules import InlineRule
from rillmark.inline.nodes import RawHtml
from rillmark.inline.rules import Rule
from rillmark.inline.values import value_class
from rillmark.vocabulary import Citation

_Match: TypeAlias = re.Match[str]


@dataclass(frozen=True, eq=False)
class BlockRule:
    """A block whose first line begins with `marker`, and matches the pattern `opener` from there.

    What the opener leaves of its line is content. The block goes on until a line matches `closer`, or else
    for as long as its lines are quoted (`marker` is ">") or indented by `indent`.
    """

    name: str
    marker: str
    opener: str
    _: KW_ONLY
    closer: str | Callable[[_Match], str] | None = None
    indent: int = 0
    verbatim: bool = False
    #: Whether a block that lacks its closer counts as unfinished.
    needs_closer: bool = True
    #: Given the lines of an open paragraph: whether the block may start right under them.
    interrupts: Callable[[Sequence[str]], bool] = lambda lines: True
    #: A preview holds back a partial line that matches this. By default: whatever begins with `marker`.
    front: str | None = None
    #: The events, given their position and the opener's match. By default a `BlockStart` and a `BlockEnd`,
    #: with the opener's named groups as attributes, and its group `title` as the title.
    start_event: Callable[[int, int, int, _Match], Event] | None = None
    end_event: Callable[[int, int, int], Event] | None = None

    def __post_init__(self) -> None:
        if not self.marker.strip() or not (self.closer or self.indent or self.marker[0] == ">"):
            raise ValueError(f"the block {self.name!r} needs a marker, and a closer or an indent")
        if self.verbatim and not self.closer:
            raise ValueError(f"the verbatim block {self.name!r} needs a closer")


@value_class
class Tag:
    """A block, or an `inline` span, between `<name attribute="…">` and `</name>`."""

    name: str
    _: KW_ONLY
    inline: bool = False
    verbatim: bool = False
    #: The name of a tag that may come first inside this one, and then holds its title.
    title_tag: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^\W\d][\w:.-]*", self.name):
            raise ValueError(
                f"a tag's name has no brackets or spaces, as in 'artifact', unlike {self.name!r}"
            )


@value_class
class Element:
    """An HTML element. Text in `children` and `attributes` is escaped; a `RawHtml` is trusted as it is.

    A block's or a span's own content follows the children. If it is `tight`, its paragraphs have no `<p>`.
    An empty `tag` gives no element, only the content.
    """

    tag: str
    attributes: Mapping[str, str | RawHtml] = field(default_factory=dict)
    children: Sequence["Element | RawHtml | str"] = ()
    tight: bool = False

    def with_attributes(self, attributes: Mapping[str, str | RawHtml]) -> "Element":
        return Element(self.tag, {**self.attributes, **attributes}, self.children, self.tight)


@value_class
class FinishedBlock:
    """`events` run from its start to its end. `closed` is False if it lacks its closer or was cut off."""

    events: Sequence[Event]
    text: str
    closed: bool


class EventFilter(Protocol):
    """Changes one document's events before any output sees them. It may hold some back for a while.

    If it raises, the answer fails. docs/writing-extensions.md has its optional methods: `cut_off`, `report`,
    `passes_plain_text`, `checkpoint` and `resume`.
    """

    def feed(self, event: Event) -> Iterable[Event]:
        """A leaf that a late definition revises comes again, with the same `start`."""

    def preview(self, events: Sequence[Event]) -> Iterable[Event]:
        """What it holds and these provisional events, as they show for now. This must leave no trace."""

    def finish(self) -> Iterable[Event]: ...


#: (an event or an inline node, its element so far) -> another, or several of which the last is innermost.
HtmlHook: TypeAlias = Callable[[Any, Element], Element | Sequence[Element] | None]
FinishedHook: TypeAlias = Callable[[FinishedBlock], Element | RawHtml | str | None]


@dataclass(frozen=True, eq=False, kw_only=True)
class Extension:
    """Syntax, and how it or anything else shows. The keys name blocks, spans or kinds of element."""

    blocks: Sequence[BlockRule | BlockKind] = ()
    tags: Sequence[Tag] = ()
    inlines: Sequence[InlineRule | Rule] = ()
    #: Sets up a `MarkdownIt`, as a plugin does.
    plugin: Callable[[Any], object] | None = None
    #: Looks up a label for `context.source`. With this, a provider's citations also count as sources.
    sources: Callable[[str], Citation | None] | None = None
    filter: Callable[[], EventFilter] | None = None
    #: The blocks and spans that its functions make. If given, the names of hooks are checked in full.
    names: Collection[str] | None = None
    html: Mapping[str, HtmlHook] = field(default_factory=dict)
    finished: Mapping[str, FinishedHook] = field(default_factory=dict)
    #: Rich styles, such as "bold red", for the terminal.
    styles: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.names, str):
            raise TypeError(f"names is a collection of strings, such as [{self.names!r}]")
