"""Where links open, and ids that links can point to."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mdit_py_plugins.anchors.index import slugify

from rillmark.containers.events import Event
from rillmark.engine.events import Heading
from rillmark.extensions.api.extension import Element, Extension
from rillmark.inline.nodes import CodeSpan, Image, LinkStart
from rillmark.stream.filters import Tallying
from rillmark.vocabulary import Span, SpanEnd, SpanStart


def new_tab() -> Extension:
    """Links open in a new tab, apart from those within the page."""

    def element(node: LinkStart | Image, default: Element) -> Element | None:
        leaves_page = not str(default.attributes.get("href", "#")).startswith("#")
        return (
            default.with_attributes({"target": "_blank", "rel": "noopener noreferrer"})
            if leaves_page
            else None
        )

    # An image that may not load is a link too.
    return Extension(html={"link": element, "image": element})


class _Anchors(Tallying):
    """Puts an empty span with the id at the front of each heading."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._next_suffix: dict[str, int] = {}  # by each id that is taken
        self._revisable: dict[int, Span] = {}
        self.tally = self._unique

    def feed(self, event: Event) -> Iterable[Event]:
        if not isinstance(event, Heading):
            return [event]
        if anchor := _anchor_of(event):  # these events have been here before
            self.tally(anchor.attributes["id"].removeprefix(self._prefix))
            return [event]
        anchor = self._revisable.get(event.start)
        if anchor is None and (slug := slugify(_title(event))):
            anchor = Span("anchor", "", {"id": self._prefix + self.tally(slug)})
            if event.unresolved:
                self._revisable[event.start] = anchor
        return [replace(event, inlines=(anchor, *event.inlines)) if anchor else event]

    def preview(self, events: Sequence[Event]) -> Iterable[Event]:
        return events

    def passes_plain_text(self, text: str) -> bool:
        return True

    def finish(self) -> Iterable[Event]:
        return ()

    def checkpoint(self) -> object:
        return ()

    def _unique(self, slug: str) -> str:
        unique = slug
        while unique in self._next_suffix:
            unique = f"{slug}-{self._next_suffix[slug]}"
            self._next_suffix[slug] += 1
        self._next_suffix[unique] = 1
        return unique


def _title(heading: Heading) -> str:
    words, in_citation = [], False
    for node in heading.inlines:
        if isinstance(node, SpanStart | SpanEnd) and node.name == "citation":
            in_citation = isinstance(node, SpanStart)
        elif isinstance(node, str | CodeSpan) and not in_citation:
            words.append(node if isinstance(node, str) else node.text)
    return "".join(words)


def _anchor_of(heading: Heading) -> Span | None:
    first = next(iter(heading.inlines), None) if type(heading.inlines) is tuple else None
    return first if isinstance(first, Span) and first.name == "anchor" and "id" in first.attributes else None


def _with_id(heading: Heading, default: Element) -> Element | None:
    anchor = _anchor_of(heading)
    return default.with_attributes(anchor.attributes) if anchor else None


def heading_ids(prefix: str = "") -> Extension:
    """An id from each heading's words. A `prefix` keeps them apart from the page's own and other answers'."""
    return Extension(filter=lambda: _Anchors(prefix), names=["anchor"], html={"heading": _with_id})
