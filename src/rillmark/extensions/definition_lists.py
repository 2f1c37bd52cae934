"""Definition lists: a term on a line of its own, and under it definitions that start with `:` or `~`.

The machine finds the definitions. A filter finds their terms, and so holds a paragraph of one line until the
next event. It also holds a short list until its end, since one blank line makes all of it loose.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

from rillmark.containers.events import EndEvent, Event, StartEvent
from rillmark.engine.document import USE_OF
from rillmark.engine.events import Paragraph, TextEvent
from rillmark.extensions.api.extension import BlockRule, Element, Extension
from rillmark.inline.nodes import LineBreak, merge_text
from rillmark.vocabulary import BlockEnd, BlockStart

_MOST_HELD = 120
_RULES = [
    BlockRule(
        "definition",
        marker,
        rf"(?P<marker>{marker})(?=[ \t]+\S)",
        indent=2,
        interrupts=lambda lines: len(lines) == 1,
        front=rf"{marker}[ \t]*",
    )
    for marker in ":~"
]


@dataclass(slots=True)
class _Level:
    """The inside of one container. `last_line` is that of the latest leaf before or in it."""

    opening: Event | None = None
    term: Paragraph | None = None
    in_list: BlockStart | None = None
    after_definition: bool = False
    #: For a definition without a term, which is text after all: its marker, until that has been put back.
    marker: str | None = None
    has_blocks: bool = False


class _Grouping:
    """Gives the events with their terms and lists. `loose` has the starts of the lists that are."""

    def __init__(self) -> None:
        self.levels = [_Level()]
        self.loose: set[int] = set()
        self._line = 0  # where the latest leaf ended
        self._revisable: dict[int, str] = {}  # by a leaf's start, the marker that was put back before it

    def fork(self) -> "_Grouping":
        twin = copy(self)
        twin.levels, twin.loose = [copy(level) for level in self.levels], set(self.loose)
        twin._revisable = {}
        return twin

    def feed(self, event: Event) -> Iterator[Event]:
        level, after_blank = self.levels[-1], event.line > self._line + 1
        if isinstance(event, TextEvent) and event.start in self._revisable:
            yield from self._revised(level, event)
            return
        # One without a marker has been here before.
        if isinstance(event, BlockStart) and event.name == "definition" and "marker" in event.attributes:
            yield from self._definition(level, event, after_blank)
            return
        if isinstance(event, EndEvent):
            yield from self.settle()
            if self.levels.pop().marker is None:
                yield event
            self.levels[-1].after_definition = (
                isinstance(event, BlockEnd) and level.marker is None and event.name == "definition"
            )
            return
        if level.has_blocks and after_blank and len(self.levels) > 1 and (outer := self.levels[-2].in_list):
            self.loose.add(outer.start)
        level.has_blocks = True
        if isinstance(event, TextEvent) and event.unresolved:
            self._revisable[event.start] = level.marker or ""
        if isinstance(event, Paragraph) and level.marker:
            event, level.marker = _with_marker(event, level.marker), ""
        if isinstance(event, Paragraph) and _may_be_term(event) and level.marker is None:
            yield from self.settle() if level.term else ()
            level.term = event
        else:
            yield from self.settle()
            if level.marker:
                yield Paragraph(event.line, event.start, event.start, (level.marker.strip(),))
                level.marker = ""
            yield event
            self.levels += [_Level(event)] * isinstance(event, StartEvent)
        level.after_definition = False
        self._line = event.line + (_line_count(event) - 1 if isinstance(event, Paragraph) else 0)

    def settle(self) -> Iterator[Event]:
        """No definition follows: the list is over, and the paragraph is no term."""
        level = self.levels[-1]
        if start := level.in_list:
            yield BlockEnd(start.line, start.start, start.end, "deflist")
        if level.term:
            yield level.term
        level.in_list = level.term = None

    def _revised(self, level: _Level, leaf: TextEvent) -> Iterator[Event]:
        if isinstance(leaf, Paragraph) and (marker := self._revisable[leaf.start]):
            leaf = _with_marker(leaf, marker)
        if isinstance(leaf, Paragraph) and level.term and level.term.start == leaf.start:
            level.term = leaf
        else:
            yield leaf

    def _definition(self, level: _Level, event: BlockStart, after_blank: bool) -> Iterator[Event]:
        term = level.term if level.term and event.line <= level.term.line + 2 else None
        if not (term or (level.in_list and level.after_definition)):
            yield from self.settle()
            self.levels.append(_Level(event, marker=event.attributes["marker"] + " "))
            return
        if term:
            place = term.line, term.start, term.end
            if level.in_list is None:
                level.in_list = BlockStart(*place, "deflist")
                yield level.in_list
            yield from (BlockStart(*place, "term"), term, BlockEnd(*place, "term"))
        elif after_blank and level.in_list:
            self.loose.add(level.in_list.start)
        assert level.in_list
        level.term = None
        self.levels.append(_Level(event))
        yield replace(event, attributes={"list": str(level.in_list.start)})


def _with_marker(paragraph: Paragraph, marker: str) -> Paragraph:
    return replace(paragraph, inlines=tuple(merge_text([marker, *paragraph.inlines])))


def _may_be_term(paragraph: Paragraph) -> bool:
    """An unused link definition is none, since its use would take it away."""
    return _line_count(paragraph) == 1 and not any(each.startswith(USE_OF) for each in paragraph.unresolved)


def _line_count(paragraph: Paragraph) -> int:
    if type(paragraph.inlines) is not tuple:  # it is still growing, and is not read whole for each chunk
        return 1
    return 1 + sum(
        node.count("\n") if isinstance(node, str) else isinstance(node, LineBreak)
        for node in paragraph.inlines
    )


class _DefinitionLists:
    def __init__(self) -> None:
        self._grouping = _Grouping()
        self._held: list[Event] = []

    def feed(self, event: Event) -> Iterable[Event]:
        self._held += self._grouping.feed(event)
        in_list = any(level.in_list for level in self._grouping.levels)
        if in_list and len(self._held) < _MOST_HELD:
            return ()
        events, self._held = _with_spacing(self._held, self._grouping), []
        if not in_list:
            self._grouping.loose.clear()
        return events

    def preview(self, events: Sequence[Event]) -> Iterable[Event]:
        grouping = self._grouping.fork()
        shown = [*self._held, *(new for old in events for new in grouping.feed(old))]
        return _with_spacing([*shown, *(grouping.settle() if grouping.levels[-1].term else ())], grouping)

    def passes_plain_text(self, text: str) -> bool:
        return True

    def checkpoint(self) -> int | None:
        levels = self._grouping.levels
        is_busy = any(level.term or level.in_list or level.marker is not None for level in levels)
        return None if is_busy else len(levels)

    def resume(self, depth: int) -> None:
        self._grouping.levels = [_Level() for _ in range(depth)]

    def finish(self) -> Iterable[Event]:
        return _with_spacing([*self._held, *self._grouping.settle()], self._grouping)


def _with_spacing(events: Iterable[Event], grouping: _Grouping) -> list[Event]:
    return [
        replace(
            event,
            attributes={"spacing": "loose" if int(event.attributes["list"]) in grouping.loose else "tight"},
        )
        if isinstance(event, BlockStart) and event.name == "definition" and "list" in event.attributes
        else event
        for event in events
    ]


def deflist() -> Extension:
    """Blocks named `deflist`, `term` and `definition`."""
    return Extension(
        blocks=_RULES,
        filter=_DefinitionLists,
        names=["deflist", "term", "definition"],
        html={
            "deflist": lambda start, default: Element("dl"),
            "term": lambda start, default: Element("dt", tight=True),
            "definition": lambda start, default: Element(
                "dd", tight=start.attributes.get("spacing") == "tight"
            ),
        },
        styles={"term": "bold"},
    )
