"""The citations that a provider sent within a leaf's text, as links in its event."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from rillmark.engine.document import PlacedText
from rillmark.engine.events import TextEvent
from rillmark.inline.nodes import Inline
from rillmark.stream.citations.places import with_citations
from rillmark.stream.citations.sources import citation_nodes
from rillmark.vocabulary import Citation

_LOOK_BACK = 80


class Mark:
    """A numbered source for the text that ends at `offset`, which is on `line`, or for an earlier `claim`."""

    __slots__ = ("claim", "line", "offset", "shown", "source")

    def __init__(self, line: int, offset: int, source: Citation, claim: str | None) -> None:
        self.line, self.offset, self.source, self.claim = line, offset, source, claim
        self.shown = False


def with_marks(
    event: TextEvent,
    texts: Sequence[PlacedText],
    marks: Sequence[Mark],
    parse: Callable[[str], Sequence[Inline]],
) -> TextEvent:
    """`texts` has one for each cell. A mark belongs to the last stretch of text that begins before it."""
    runs = [
        (offset, cell, index) for cell, text in enumerate(texts) if text.source for offset, index in text.runs
    ]
    by_cell: dict[int, dict[tuple[int, str], Citation]] = {}
    for mark in marks:
        before = bisect_left(runs, (mark.offset, 0, 0))
        if before:
            offset, cell, index = runs[before - 1]
            index = min(index + mark.offset - offset, len(texts[cell].source))
            if before < len(runs) and runs[before][1] == cell:
                index = min(index, runs[before][2] - 1)
        else:
            cell = runs[0][1] if runs else 0
            index = len(texts[cell].source)
        if mark.claim is not None:
            found = texts[cell].source.rfind(mark.claim, 0, index)
            if found < 0 or not mark.claim:
                continue
            index = found + len(mark.claim)
        mark.shown = True
        before_it = texts[cell].source[max(index - _LOOK_BACK, 0) : index]
        index -= len(before_it) - len(before_it.rstrip(" \t\\"))  # these may be the start of a line break
        by_cell.setdefault(cell, {}).setdefault((index, mark.source.label), mark.source)
    cells = list(event.contents())
    for cell, sources in by_cell.items():
        ordered = [(key[0], citation_nodes(sources[key])) for key in sorted(sources, key=lambda key: key[0])]
        cells[cell] = with_citations(cells[cell], texts[cell].source, ordered, parse)
    return event.with_contents(cells)
