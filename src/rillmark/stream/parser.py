"""One document's text and sections in, committed events out. No I/O, no clock, no threads.

Sections, citations and previews load when a dialect, an option or a part first needs them.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from rillmark.containers.events import Event
from rillmark.engine.document import Document
from rillmark.engine.events import Preview
from rillmark.engine.limits import LimitError
from rillmark.engine.lines import Lines
from rillmark.engine.machine import Machine
from rillmark.stream.decoding import Surrogates, is_encodable
from rillmark.stream.options import Options
from rillmark.stream.parts import ReasoningText, SectionPart
from rillmark.vocabulary import Citation

if TYPE_CHECKING:
    from rillmark.engine.preview import Previewer
    from rillmark.stream.citations.markers import CitationMarkers
    from rillmark.stream.sections import Sections

#: A closing tag may end code. In text, the inline rules have this character too.
_TRIGGERS_IN_CODE = frozenset("<")


def is_quiet(text: str) -> bool:
    """Most chunks are: they have no line ending, NUL, surrogate or tag."""
    return "<" not in text and text.isprintable()


class TextParser:
    """After a `LimitError` it can only be finished, which gives the events of the text before the fault."""

    def __init__(self, options: Options) -> None:
        grammar, self._options = options.grammar, options
        self._citations: CitationMarkers | None = None
        if lookups := [extension.sources for extension in options.extensions if extension.sources]:
            from rillmark.stream.citations import markers

            self._citations = markers.CitationMarkers(grammar, options.limits, lookups)
            self.lines = self._citations.lines
        else:
            self.lines = Lines(Machine(grammar, Document(grammar.inline, grammar.code_start, options.limits)))
        self._machine, self._longest = self.lines.machine, options.limits.block
        self._surrogates = Surrogates()
        self._previewer: Previewer | None = None
        self._triggers: frozenset[str] | None = None  # of the latest preview
        self._direct = False  # whether plain text may go straight to the line splitter
        self.sections: Sections | None = None
        if grammar.tags or grammar.reasoning_tags or options.reasoning_tags or options.starts_in_reasoning:
            self._need_sections()

    @property
    def fault(self) -> LimitError | None:
        return self._machine.document.fault

    def work_for(self, text: str) -> int:
        """How many characters that came before may have to be parsed at once when this text comes."""
        held = self.lines.length + (self._machine.leaf.held_size if self._machine.leaf else 0)
        return held + (self.sections.size_to_read_again(text) if self.sections else 0)

    def feed(self, text: str) -> list[Event]:
        """Return the events that this text makes certain."""
        lines, sections = self.lines, self.sections
        if self._direct and (length := lines.length + len(text)) <= self._longest:
            if lines.length and text and is_quiet(text):
                lines.pieces.append(text)
                lines.length = length
                return []
            if (text.isascii() or is_encodable(text)) and not (sections and sections.may_hold_tag(text)):
                lines.feed(text)
                return self._drain() if self._machine.document.events else []
        if self._citations and text:
            self._citations.settle()
        (sections or lines).feed(self._surrogates.mended(text))
        return self._fed()

    def lengthen(self, text: str) -> bool:
        """Take a chunk if all that it does to the preview just made is to lengthen its last text."""
        triggers, lines = self._triggers, self.lines
        if triggers and self._direct and triggers.isdisjoint(text) and text.isprintable():
            length = lines.length + len(text)
            if text and length <= self._longest:
                lines.pieces.append(text)
                lines.length = length
                return True
        return False

    def room_in_line(self) -> int:
        """How many more characters of the partial line give no event, if they are quiet."""
        return self._longest - self.lines.length if self._direct and self.lines.length else 0

    def reasoning_to_take(self, part: ReasoningText) -> ReasoningText | None:
        return self._need_sections().reasoning_to_take(part)

    def feed_part(self, part: SectionPart | Citation) -> list[Event]:
        if not isinstance(part, Citation):
            if self._citations:
                self._citations.settle()
            self._need_sections().feed_part(part, self._surrogates.mended(part.text))
        elif self._citations:
            self._citations.add(part, hidden=bool(self.sections and self.sections.hides))
        return self._fed()

    def preview(self, previewer: "Previewer | None" = None) -> Preview:
        """A reader that looks at a pace of its own brings its own previewer."""
        if self.sections and self.sections.hides:
            lines, self._triggers = self.lines, None
            return Preview(self._machine.line + 1, lines.offset, lines.offset + lines.length, (), None)
        if previewer:
            return previewer.preview()
        previewer = self._previewer = self._previewer or self.new_previewer()
        preview = previewer.preview()
        self._triggers = None if previewer.triggers is None else previewer.triggers or _TRIGGERS_IN_CODE
        return preview

    def new_previewer(self) -> "Previewer":
        from rillmark.engine import preview

        return preview.Previewer(self.lines)

    def finish(self, *, whole: bool = True) -> list[Event]:
        """A text that is not `whole` keeps the look of its preview. A limit passed here is in `fault`."""
        lines, sections, citations = self.lines, self.sections, self._citations
        if citations:
            citations.settle()
        with suppress(LimitError):
            if (half := self._surrogates.flush()) and whole:
                (sections or lines).feed(half)
            if sections:
                sections.finish(whole=whole)
            if whole or self.fault:
                lines.finish()
            else:
                from rillmark.stream.cut_off import take_cut_line

                take_cut_line(lines, self.preview(self.new_previewer()), self._options.grammar)
        if sections and sections.hides:
            sections.leave()
        self._machine.finish()
        events = self._drain()
        return events + citations.finish() if citations else events

    def _need_sections(self) -> "Sections":
        if self.sections is None:
            from rillmark.stream import sections

            self.sections = sections.Sections(self.lines, self._options)
        return self.sections

    def _fed(self) -> list[Event]:
        sections, citations = self.sections, self._citations
        if self.lines.length > self._longest:
            self.lines.finish()  # the machine refuses it
        self._direct = not (self._surrogates.half or (citations and citations.unsettled))
        if sections:
            self._direct &= sections.idle
        return self._drain()

    def _drain(self) -> list[Event]:
        events = self._machine.drain()
        if self.sections and self.sections.hides:
            self.sections.drop_hidden(events)
        return self._citations.among(events) if self._citations else events


class TextProbe:
    """Tells when a text first shows more than blanks and reasoning."""

    def __init__(self, options: Options) -> None:
        self._parser = TextParser(Options(options.dialect, reasoning=False, limits=options.limits))

    def shows(self, part: str | ReasoningText) -> bool:
        parser = self._parser
        try:
            events = parser.feed(part) if isinstance(part, str) else parser.feed_part(part)
        except LimitError:  # Whatever reads the text raises it again, after the text before it.
            return True
        return bool(events or parser.preview().events)

    def shows_at_end(self) -> bool:
        return bool(self._parser.finish())
