"""Link definitions lose no text. One that gives no address is text, and one that nothing uses shows."""

from collections.abc import Sequence

from rillmark.engine.document import Document, PlacedText, placed_text
from rillmark.engine.events import Definition, Paragraph, TextEvent
from rillmark.engine.leaves.paragraph import DefinitionRules
from rillmark.inline.patterns import pattern

#: Unlike the `42` of `[Answer]: 42`.
_ADDRESS = pattern(r"\A[#.]?\Z|\A#|/|\w\.[a-zA-Z]{2}|\A[a-zA-Z][\w+.-]+:\S")
#: As in `[//]: # (a remark)`.
_COMMENTS = ("", "#", ".")


class Unused:
    """The paragraph of those among a run of definitions that nothing uses, each on a line.

    A later use revises it, to nothing at the last. In a container that would leave a hole, so there only
    earlier uses count.
    """

    def __init__(self, written: list[tuple[Definition, str]], *, awaits_uses: bool) -> None:
        self._first, self._last = written[0][0], written[-1][0]
        self._written, self._awaits_uses = written, awaits_uses

    def parse(self, document: Document) -> TextEvent:
        if self._awaits_uses:
            self._written = [
                each for each in self._written if not document.is_used(each[0].label, awaited=True)
            ]
        [text] = self.texts()
        return Paragraph(self._first.line, self._first.start, self._last.end, document.inlines(text.source))

    def texts(self) -> list[PlacedText]:
        lines = [f"\\{text}" for _, text in self._written]
        return [placed_text(lines, [each.start - 1 for each, _ in self._written], "  \n")]


def _show_unused(written: Sequence[tuple[Definition, str]], document: Document) -> None:
    frames = document.stack.frames
    is_all_of_item = bool(frames) and frames[-1].line == written[0][0].line
    unused = [
        (each, text)
        for each, text in written
        if each.url not in _COMMENTS and (is_all_of_item or not document.is_used(each.label, awaited=False))
    ]
    if unused:
        document.commit(Unused(unused, awaits_uses=not frames))


DEFINITIONS = DefinitionRules(_ADDRESS, _show_unused)
