"""Events to final HTML, byte for byte as the spec prints it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..containers.events import (
    Event,
    ItemEnd,
    ItemStart,
    ListEnd,
    ListLoose,
    ListStart,
    QuoteEnd,
    QuoteStart,
)
from ..engine.dialects import DEFAULT_DIALECT
from ..engine.events import (
    CodeEnd,
    CodeLine,
    CodeStart,
    Heading,
    HtmlEnd,
    HtmlLine,
    HtmlStart,
    Paragraph,
    Revision,
    TextEvent,
    ThematicBreak,
)
from ..engine.parser import Parser
from ..engine.sources import Source, batches
from .inline_html import InlineHtml, escape
from .policy import DEFAULT_POLICY, Policy


class _List:
    """`bare` has the paragraphs written without `<p>`, each as its index and the opening that it
    would have in a loose list. It is None once the list is loose.
    """

    __slots__ = ("bare", "tag")

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.bare: list[tuple[int, str]] | None = []


class HtmlWriter:
    """Append-only HTML. `take` holds back a list until its looseness is known, and a leaf until its
    labels resolve, with all that follows them.

    The output is a list of parts, so that held ones can be rewritten. Indexes count from the first
    part ever written.
    """

    def __init__(self, *, unsafe: bool = False, policy: Policy = DEFAULT_POLICY) -> None:
        self._inline = InlineHtml(unsafe, policy)
        self._parts: list[str] = []
        self._taken = 0
        self._open: list[_List | None] = [None]  # for each container, the list that governs it
        self._unresolved: dict[int, int] = {}  # a leaf's start -> index of its content
        self._line_open = False

    def write(self, events: Iterable[Event]) -> None:
        for event in events:
            if handler := _HANDLERS.get(type(event)):
                handler(self, event)

    def take(self) -> str:
        """The HTML that no later event can change, and that was not taken before."""
        held = [frame.bare[0][0] for frame in self._open if frame and frame.bare]
        if self._unresolved:
            held.append(next(iter(self._unresolved.values())))
        count = min(held) - self._taken if held else len(self._parts)
        html = "".join(self._parts[:count])
        del self._parts[:count]
        self._taken += count
        return html

    def finish(self) -> str:
        """All the rest, after the last event."""
        self._unresolved.clear()
        return self.take()

    def _block(self, html: str) -> None:
        """Write what must start a line."""
        if self._line_open:
            self._line_open = False
            self._parts.append("\n")
        self._parts.append(html)

    def _content(self, event: TextEvent) -> str:
        return self._inline.render(event.inlines)

    def _text_block(self, opening: str, event: TextEvent, closing: str) -> None:
        if event.unresolved:
            self._block(opening)
            self._unresolved[event.start] = self._taken + len(self._parts)
            self._parts += (self._content(event), closing)
        else:
            self._block(f"{opening}{self._content(event)}{closing}")

    def _paragraph(self, event: Paragraph) -> None:
        frame = self._open[-1]
        if frame is None or frame.bare is None:
            self._text_block("<p>", event, "</p>\n")
            return
        # The parts on both sides of the content are where `<p>` and `</p>` would go.
        index = self._taken + len(self._parts) + 1
        frame.bare.append((index - 1, "\n<p>" if self._line_open else "<p>"))
        if event.unresolved:
            self._unresolved[event.start] = index
        self._parts += ("", self._content(event), "")
        self._line_open = True

    def _heading(self, event: Heading) -> None:
        self._text_block(f"<h{event.level}>", event, f"</h{event.level}>\n")

    def _revision(self, event: Revision) -> None:
        index = self._unresolved.get(event.start)
        if index is not None:
            self._parts[index - self._taken] = self._content(event.leaf)
            if not event.leaf.unresolved:
                del self._unresolved[event.start]

    def _quote_start(self, event: QuoteStart) -> None:
        self._block("<blockquote>\n")
        self._open.append(None)

    def _quote_end(self, event: QuoteEnd) -> None:
        self._block("</blockquote>\n")
        self._open.pop()

    def _list_start(self, event: ListStart) -> None:
        tag = "ul" if event.number is None else "ol"
        self._block(f"<{tag}>\n" if event.number in (None, 1) else f'<ol start="{event.number}">\n')
        self._open.append(_List(tag))

    def _list_loose(self, event: ListLoose) -> None:
        frame, parts = self._open[-1], self._parts
        assert frame
        for index, opening in frame.bare or ():
            at = index - self._taken
            line_end_follows = parts[at + 3 : at + 4] in (["\n"], [""])
            parts[at], parts[at + 2] = opening, "</p>" if line_end_follows else "</p>\n"
            if at + 3 == len(parts):
                self._line_open = False
        frame.bare = None

    def _list_end(self, event: ListEnd) -> None:
        frame = self._open.pop()
        assert frame
        self._parts.append(f"</{frame.tag}>\n")

    def _item_start(self, event: ItemStart) -> None:
        self._parts.append("<li>")
        self._line_open = True

    def _item_end(self, event: ItemEnd) -> None:
        self._parts.append("</li>\n")
        self._line_open = False

    def _thematic_break(self, event: ThematicBreak) -> None:
        self._block("<hr />\n")

    def _code_start(self, event: CodeStart) -> None:
        self._block(f'<pre><code class="language-{escape(event.lang)}">' if event.lang else "<pre><code>")

    def _code_line(self, event: CodeLine) -> None:
        self._parts.append(escape(event.text) + "\n")

    def _code_end(self, event: CodeEnd) -> None:
        self._parts.append("</code></pre>\n")

    def _html_start(self, event: HtmlStart) -> None:
        self._block("" if self._inline.unsafe else '<pre class="raw-html">')

    def _html_line(self, event: HtmlLine) -> None:
        self._parts.append(self._inline.raw(event.text) + "\n")

    def _html_end(self, event: HtmlEnd) -> None:
        if not self._inline.unsafe:
            self._parts.append("</pre>\n")


_HANDLERS: dict[type[Event], Callable[[HtmlWriter, Any], None]] = {
    Paragraph: HtmlWriter._paragraph,
    Heading: HtmlWriter._heading,
    Revision: HtmlWriter._revision,
    QuoteStart: HtmlWriter._quote_start,
    QuoteEnd: HtmlWriter._quote_end,
    ListStart: HtmlWriter._list_start,
    ListLoose: HtmlWriter._list_loose,
    ListEnd: HtmlWriter._list_end,
    ItemStart: HtmlWriter._item_start,
    ItemEnd: HtmlWriter._item_end,
    ThematicBreak: HtmlWriter._thematic_break,
    CodeStart: HtmlWriter._code_start,
    CodeLine: HtmlWriter._code_line,
    CodeEnd: HtmlWriter._code_end,
    HtmlStart: HtmlWriter._html_start,
    HtmlLine: HtmlWriter._html_line,
    HtmlEnd: HtmlWriter._html_end,
}


def write_batches(stream: Iterable[list[Event]], writer: HtmlWriter) -> Iterator[str]:
    """HTML as it becomes final. If the stream fails, what was held comes out before the error."""
    try:
        for batch in stream:
            writer.write(batch)
            if html := writer.take():
                yield html
    except (Exception, KeyboardInterrupt):
        yield writer.finish()
        raise
    yield writer.finish()


def iter_html(
    source: Source, *, dialect: str = DEFAULT_DIALECT, unsafe: bool = False, policy: Policy = DEFAULT_POLICY
) -> Iterator[str]:
    """`to_html` in pieces, each as soon as it is final."""
    return write_batches(batches(source, Parser(dialect)), HtmlWriter(unsafe=unsafe, policy=policy))


def to_html(
    source: Source, *, dialect: str = DEFAULT_DIALECT, unsafe: bool = False, policy: Policy = DEFAULT_POLICY
) -> str:
    """The HTML of a text, or of an iterable of `str` or UTF-8 `bytes` chunks.

    Raw HTML shows as text, and `policy` decides on links and images. `unsafe=True` lifts both.
    """
    writer = HtmlWriter(unsafe=unsafe, policy=policy)
    for batch in batches(source, Parser(dialect)):
        writer.write(batch)
    return writer.finish()
