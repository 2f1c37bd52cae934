"""Link definitions lose no text. One that gives no address is text, and one that nothing uses shows."""

from collections.abc import Sequence

from rillmark.engine.document import Document, PlacedText, placed_text
from rillmark.engine.events import Definition, Paragraph, TextEvent
from rillmark.engine.leaves.paragraph import DefinitionRules, ParagraphLeaf
from rillmark.inline.patterns import pattern

#: Unlike the `42` of `[Answer]: 42`.
_ADDRESS = pattern(r"\A[#.]?\Z|\A#|/|\w\.[a-zA-Z]{2}|\A[a-zA-Z][\w+.-]+:\S")
#: As in `[//]: # (a remark)`.
_COMMENTS = ("", "#", ".")


class WithUnused:
    """A paragraph that begins with the definitions that nothing uses, each on a line.

    A later use revises it, perhaps to nothing. In a container that would leave a hole, so there only earlier
    uses count.
    """

    def __init__(
        self, written: list[tuple[Definition, str]], rest: ParagraphLeaf | None, awaits: bool
    ) -> None:
        self._line, self._start = written[0][0].line, written[0][0].start
        self._end = rest.end if rest else written[-1][0].end
        self._written, self._rest, self._awaits = written, rest, awaits

    def parse(self, document: Document) -> TextEvent:
        if self._awaits:
            self._written = [pair for pair in self._written if not _is_used(pair[0], document, True)]
        return Paragraph(self._line, self._start, self._end, document.inlines(self.texts()[0].source))

    def texts(self) -> list[PlacedText]:
        lines = [f"\\{text}  " for _, text in self._written]
        starts = [each.start - 1 for each, _ in self._written]
        if self._rest:
            lines, starts = lines + self._rest.lines, starts + self._rest.starts
        return [placed_text(lines, starts, "\n")]


def _is_used(definition: Definition, document: Document, awaited: bool) -> bool:
    """Links take the address of a label's first definition, so they do not show another."""
    first = document.find_link(definition.label)
    return first is not None and first.url == definition.url and document.is_used(definition.label, awaited)


def _commit(
    written: Sequence[tuple[Definition, str]], rest: ParagraphLeaf | None, document: Document
) -> None:
    whole = WithUnused([*written], rest, False).texts()[0].source
    if document.is_too_dense(whole, document.limits.markup):  # whichever of them turn out to show
        document.exceed("markup", written[0][0].line)
        return
    frames = document.stack.frames
    is_all_of_item = bool(frames) and frames[-1].line == written[0][0].line and not rest
    unused = [
        (each, text)
        for each, text in written
        if each.url not in _COMMENTS and (is_all_of_item or not _is_used(each, document, False))
    ]
    if unused:
        document.commit(WithUnused(unused, rest, not frames))
    elif rest:
        document.commit(rest)


DEFINITIONS = DefinitionRules(_ADDRESS, _commit)
