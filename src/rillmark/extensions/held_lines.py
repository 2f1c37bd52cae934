"""Masks the matches that run over several lines of a verbatim block."""

from dataclasses import replace
from typing import Literal, TypeAlias

from rillmark.engine.events import CodeLine, HtmlLine
from rillmark.extensions.masking import CONTEXT, COSTLY, Masking

Line: TypeAlias = CodeLine | HtmlLine


class HeldLines:
    """A line waits while a match may run on from it. The lines that a match joins leave as one.

    `front` is what may show of those that wait, and `before` is the text ahead of them.
    """

    def __init__(self, masking: Masking, before: str = "") -> None:
        self._masking, self.before = masking, before
        self.lines: list[Line] = []
        self.front: list[Line] = []
        self._pause = 0  # so many more characters wait unread

    def feed(self, line: Line) -> list[Line]:
        self.lines.append(line)
        self._pause -= len(line.text) + 1
        return [] if self._pause > 0 else self.release("line")

    def release(self, ending: Literal["line", "block", "cut"]) -> list[Line]:
        """The lines that are decided after this kind of ending."""
        texts, lines = [line.text for line in self.lines], self.lines
        shown = self._masking.lines(texts, self.before, ending) if lines else []
        given: list[Line] = []
        first = start = end = 0
        for count, text in enumerate(texts, 1):
            end += len(text) + 1
            if shown[end - 1] == "\n" or count == len(texts):
                masked = "".join(shown[start:end]).removesuffix("\n")
                given.append(replace(lines[first], end=lines[count - 1].end, text=masked))
                if shown[end - 1] == "\n" or ending != "line":
                    first, start = count, end
        self.lines, self.front = lines[first:], [given.pop()] if start < end else []
        self._pause = (end - start) // 4 if end - start > COSTLY else 0
        if self._masking.looks_behind:
            before = self.before + "".join(f"{text}\n" for text in texts[:first])
            self.before = before[-CONTEXT:] if ending == "line" else ""
        return given
