"""Finds leading `<think>` or `<thinking>` sections in arriving text, ahead of the line splitter.

A tag ends the line that it stands in, so the machine and the preview never see one, nor half of one.
"""

import re

from ..containers.reasoning import Reasoning
from .lines import Lines
from .machine import Machine

_OPENERS = ("<think>", "<thinking>")
_CLOSERS = ("</think>", "</thinking>")
_CLOSER = re.compile("|".join(_CLOSERS))


class ReasoningTags:
    """`held` is text that may be the start of a tag. Once `active` is false, text can bypass this."""

    __slots__ = ("_lines", "_machine", "_section", "active", "held")

    def __init__(self, lines: Lines, machine: Machine) -> None:
        self._lines = lines
        self._machine = machine
        self._section: Reasoning | None = None
        self.active = True
        self.held = ""

    def feed(self, text: str) -> None:
        text, self.held = self.held + text, ""
        while text and self.active:
            section = self._section
            text = self._find_opener(text) if section is None else self._find_closer(text, section)
        if text:
            self._lines.feed(text)

    def finish(self) -> None:
        text, self.held = self.held, ""
        self._lines.feed(text)

    def _find_opener(self, text: str) -> str:
        rest = text.lstrip(" \t\r\n\ufeff")
        if len(rest) < len(text):
            self._lines.feed(text[: len(text) - len(rest)])
        for tag in _OPENERS:
            if rest.startswith(tag):
                self._section = Reasoning(self._machine.line + 1, *self._cut_line(len(tag)))
                self._machine.enter(self._section)
                return rest[len(tag) :]
            if tag.startswith(rest):
                self.held = rest
                return ""
        self.active = False
        return rest

    def _find_closer(self, text: str, section: Reasoning) -> str:
        if closer := _CLOSER.search(text):
            self._lines.feed(text[: closer.start()])
            section.end = self._cut_line(len(closer[0]))[1]
            section.closed, self._section = True, None
            self._machine.close_all()
            return text[closer.end() :]
        start = text.rfind("<")
        if start >= 0 and any(tag.startswith(text[start:]) for tag in _CLOSERS):
            text, self.held = text[:start], text[start:]
        self._lines.feed(text)
        return ""

    def _cut_line(self, tag_length: int) -> tuple[int, int]:
        """End the partial line at a tag, keeping its line number for the rest. Return the tag's span."""
        line = self._machine.line
        self._lines.cut(tag_length)
        self._machine.line = line
        return self._lines.offset - tag_length, self._lines.offset
