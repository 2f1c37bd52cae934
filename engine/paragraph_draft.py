"""The open paragraph in a preview. It follows the paragraph over its lines, reading each character once."""

from collections.abc import Sequence

from rillmark.containers.events import Event
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.engine.events import Paragraph
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.links import normalize_label
from rillmark.inline.patterns import pattern

#: A line that is, or may become, a link reference definition.
_DEFINITION = pattern(r"\[([^\[\]]{1,200})\]:[ \t]*(?:(\S+)[ \t]*(?:[ \t][\"'(].*)?)?\Z")
_LABEL = pattern(r"\[[^\[\]]{0,200}\]?\Z")


class ParagraphDraft(Draft):
    """`start` is the paragraph's offset. `lines_read` counts its complete lines that were taken in."""

    def __init__(self, line: int, start: int, document: Document) -> None:
        self.line, self.start = line, start
        self.lines_read = 0
        self._text = document.growing_text()
        self._document = document
        self._empty = self._only_definitions = True
        self._read_of_line = 0

    @property
    def waits(self) -> bool:
        return self._text.waits

    def hides(self, text: str) -> bool:
        """Where unused definitions show, one does as soon as it has an address."""
        if not (self._only_definitions and text.startswith("[")):
            return False
        if (found := _DEFINITION.match(text)) is None:
            return not self._empty and _LABEL.match(text) is not None
        may_show = self._document.notes_uses and "/" in (found[2] or "")
        return not may_show or self._document.is_used(normalize_label(found[1]), False)

    def may_hide(self, text: str) -> bool:
        """Whether a partial line is a label so far, which a colon would make a definition."""
        return self._empty and text.startswith("[") and _LABEL.match(text) is not None

    def read_lines(self, lines: Sequence[str], count: int) -> None:
        for text in lines[self.lines_read : count]:
            self._only_definitions &= text.startswith("[") and _DEFINITION.match(text) is not None
            if not self.hides(text):
                self.extend(text[self._read_of_line :] + "\n")
            self._read_of_line = 0
        self.lines_read = max(count, self.lines_read)

    def read_partial(self, text: str) -> None:
        self.extend(text[self._read_of_line :])

    def extend(self, text: str) -> None:
        self._text.extend(text)
        self._read_of_line += len(text)
        self._empty = False

    def events(self, end: int) -> Sequence[Event]:
        return self._events(end, self._text.inlines())

    def last_events(self, end: int) -> Sequence[Event]:
        """Another block follows."""
        return self._events(end, self._text.ended())

    def _events(self, end: int, inlines: GrowingInlines) -> Sequence[Event]:
        self.extensible = self._text.extensible
        return [Paragraph(self.line, self.start, end, inlines)] if inlines.tail or inlines.settled else ()
