"""Finds reasoning in arriving text, ahead of the line splitter.

It is a leading `<think>` or `<thinking>` section, or chunks that a provider sent as reasoning. A
section's edge ends the line that it stands in, so the machine and the preview never see a tag, nor
half of one.
"""

from ..containers.reasoning import Reasoning
from ..inline.patterns import pattern
from .lines import Lines
from .machine import Machine

OPENERS = ("<think>", "<thinking>")
_CLOSERS = ("</think>", "</thinking>")
CLOSER = pattern("|".join(_CLOSERS))


class ReasoningText(str):
    """A chunk of reasoning, in any dialect. It opens a section, which the next ordinary text closes."""

    __slots__ = ()


class ReasoningSections:
    """While `active` is false, ordinary text can bypass this."""

    __slots__ = ("_held", "_lines", "_machine", "_section", "_sent_apart", "_tags_count", "active")

    def __init__(self, lines: Lines, machine: Machine) -> None:
        self._lines = lines
        self._machine = machine
        self._section: Reasoning | None = None
        self._sent_apart = False
        self._held = ""  # what may be the start of a tag
        self._tags_count = self.active = machine.dialect.reasoning_tags

    def feed(self, text: str) -> None:
        if type(text) is ReasoningText:
            self._feed_apart(text)
            return
        if self._sent_apart and text:
            self._close(0)
        text, self._held = self._held + text, ""
        while text and self.active:
            text = self._find_opener(text) if self._section is None else self._find_closer(text)
        if text:
            self._lines.feed(text)

    def flush(self) -> None:
        text, self._held = self._held, ""
        self._lines.feed(text)

    def _feed_apart(self, text: str) -> None:
        if text and not self._sent_apart:
            self.flush()
            if self._section is None:
                self._open(0)
            self._sent_apart = self.active = True
        self._lines.feed(text)

    def _find_opener(self, text: str) -> str:
        rest = text.lstrip(" \t\r\n\ufeff")
        if len(rest) < len(text):
            self._lines.feed(text[: len(text) - len(rest)])
        for tag in OPENERS:
            if rest.startswith(tag):
                self._open(len(tag))
                return rest[len(tag) :]
            if tag.startswith(rest):
                self._held = rest
                return ""
        self._tags_count = self.active = False
        return rest

    def _find_closer(self, text: str) -> str:
        start = text.rfind("<")
        if start >= 0 and (closer := CLOSER.search(text)):
            self._lines.feed(text[: closer.start()])
            self._close(len(closer[0]))
            return text[closer.end() :]
        if start >= 0 and any(tag.startswith(text[start:]) for tag in _CLOSERS):
            text, self._held = text[:start], text[start:]
        self._lines.feed(text)
        return ""

    def _open(self, tag_length: int) -> None:
        self._section = Reasoning(self._machine.line + 1, *self._cut_line(tag_length))
        self._machine.enter(self._section)

    def _close(self, tag_length: int) -> None:
        assert self._section
        self._section.end = self._cut_line(tag_length)[1]
        self._section.closed = True
        self._section, self._sent_apart, self.active = None, False, self._tags_count
        self._machine.close_all()

    def _cut_line(self, tag_length: int) -> tuple[int, int]:
        """End the partial line at a tag, keeping its line number for the rest. Return the tag's span."""
        line = self._machine.line
        self._lines.cut(tag_length)
        self._machine.line = line
        return self._lines.offset - tag_length, self._lines.offset
