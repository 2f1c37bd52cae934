"""The whole answer as well-formed Markdown after each chunk. Only its unsettled end is written again.

The text has three stretches: what the writer has given, a draft of the passages that its reader holds back,
and the preview.
"""

from collections.abc import Iterable, Sequence
from typing import cast

from rillmark.containers.events import Event
from rillmark.engine.events import Preview, TextEvent
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import CodeSpan, LinkEnd, StyleEnd
from rillmark.inline.patterns import pattern
from rillmark.render.layout.passages import Passage
from rillmark.render.markdown.drafts import Drafts
from rillmark.render.markdown.options import MarkdownOptions
from rillmark.render.markdown.painter import Place
from rillmark.render.markdown.writer import MarkdownWriter
from rillmark.stream.parts import Finish, Reset

#: What may be markup in the middle of a line, alone or with the two characters before it.
#: A colon may make an address of a footnote.
_ACTIVE = pattern(r"[!#$&*/:;<>\[\\\]_`|~]|(?:(?<=\d)|(?<=ww))[.)]")
#: Of a longer fence, only so much is looked for.
_LONG_FENCE = 8


class LiveMarkdown:
    """`text` is the latest output."""

    live = True

    def __init__(self, options: MarkdownOptions) -> None:
        self._options, self._drafts = options, Drafts(options.target)
        self.text = ""
        self._start_document()

    def _start_document(self) -> None:
        self._writer = MarkdownWriter(self._options, self._mend)
        self._final = self._committed = ""
        self._painter = self._writer.painter  # of the last committed passage
        self._drafted: Sequence[Passage] = ()
        self._count_drafted = 0
        self._places: dict[Passage, Place] = {}
        self._preview: Preview | None = None
        self._around: tuple[str, Place, str] | None = None  # the text around the preview's last leaf
        self._fence = ""  # of the code that a partial line belongs to
        self._end: tuple[str, str, str] | None = None

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[str]:
        shown, self._end = self._preview, None
        if preview is None or not (events or shown is None or preview.differs_from(shown)):
            return ()
        self._preview = preview
        if events:
            self._commit(events)
        elif shown and self._around and preview.continues(shown):
            before, place, after = self._around
            if part := place.write(preview.events[-1]):
                return self._shown(f"{before}{part}{after}")
        return self._shown(self._previewed(preview))

    def append(self, text: str) -> list[str] | None:
        """The short way for a plain chunk. Spaces at the end of a leaf wait for the word after them."""
        if not (end := self._end or self._find_end()):
            return None
        front, spaces, back = end
        text = words = spaces + text
        if self._fence:
            if self._fence[:_LONG_FENCE] in front[-_LONG_FENCE:] + text:
                return None
        elif _ACTIVE.search(front[-2:] + text, len(front[-2:])) or not (words := text.rstrip(" ")):
            return None
        front += words
        self._end, self.text = (front, text[len(words) :], back), front + back
        return [self.text]

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[str]:
        self._start_document()
        return self._shown("")

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[str]:
        self._writer.write(events)
        return self._shown(self._final + self._writer.finish(finish))

    def _shown(self, text: str) -> Iterable[str]:
        if text == self.text:
            return ()
        self.text = text
        return [text]

    def _commit(self, events: Sequence[Event]) -> None:
        """A draft lasts until the reader releases its passages. Then the writer's text takes its place."""
        writer = self._writer
        writer.write(events)
        self._final += writer.take()
        self._drafts.forget()
        held = writer.reader.held
        if held is not self._drafted:
            self._painter, self._drafted, self._count_drafted, self._places = writer.painter, held, 0, {}
        if held and self._painter is writer.painter:
            self._painter = writer.painter.continued(self._drafts, keeps_parts=True)
        for passage in held[self._count_drafted :]:
            self._painter.paint(passage)
            if self._painter.place and cast(TextEvent, passage.event).unresolved:
                self._places[passage] = self._painter.place
        self._count_drafted = len(held)
        self._committed = self._final + self._painter.text()

    def _mend(self, passage: Passage) -> bool:
        if place := self._places.get(passage):
            self._painter.replace(place.at, place.write(passage.event))
        return True

    def _previewed(self, preview: Preview) -> str:
        passages = self._writer.reader.preview(preview, with_held=False)
        if preview.code_partial == "":
            passages.pop()
        painter = self._painter.continued(self._drafts)
        for passage in passages:
            painter.paint(passage)
        parts, place = painter.parts, painter.place
        self._around, self._fence = None, painter.code.fence if painter.code and preview.code_partial else ""
        if passages and place and passages[-1].event is preview.events[-1]:
            before = "".join([self._committed, *parts[: place.at]])
            self._around = before, place, "".join(parts[place.at + 1 :])
        return "".join([self._committed, *parts, painter.code.text() if painter.code else ""])

    def _find_end(self) -> tuple[str, str, str] | None:
        """The text up to the place where it grows, the spaces that wait there, and the rest."""
        text = self.text
        if self._fence:
            at = text.rindex("\n", 0, -1)
            return text[:at], "", text[at:]
        if not (self._around and self._preview):
            return None
        inlines = cast(TextEvent, self._preview.events[-1]).contents()[-1]
        nodes = inlines.tail if type(inlines) is GrowingInlines else inlines
        last = next((node for node in reversed(nodes) if not isinstance(node, StyleEnd | LinkEnd)), "")
        words = last.text if isinstance(last, CodeSpan) else last if isinstance(last, str) else ""
        shown = words.rstrip(" ")
        front = text[: len(text) - len(self._around[2])].rstrip("*_~`| \n")
        if not shown or shown[-1] in ">\n" or not front.endswith(shown[-1]):
            return None
        return front, words[len(shown) :], text[len(front) :]
