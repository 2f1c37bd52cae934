"""Paints passages as plain text: the words and their layout, without markup."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

from rillmark.containers.events import Event
from rillmark.engine.events import CodeLine, Heading, Paragraph
from rillmark.render.layout.grid import Grid, widened
from rillmark.render.layout.passages import Margin, Passage
from rillmark.render.layout.reader import Reader
from rillmark.render.layout.runs import PLAIN, Runs, text_of
from rillmark.render.layout.wording import Wording
from rillmark.stream.options import Options
from rillmark.stream.parts import Finish
from rillmark.vocabulary import MathBlock, TableEnd, TableRow, TableStart

#: A longer cell widens no other row.
_WIDEST_COLUMN = 40
_WIDEST_FORMULA = 10_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TextOptions(Options):
    """`code` keeps code blocks. `addresses` writes each link's address after its text."""

    reasoning: bool = False
    code: bool = True
    addresses: bool = False


class _Words(Wording):
    drops_tags, names_images = True, False
    bullets, footnote = "•", "[{}]"

    def clean(self, text: str) -> str:
        return text


class TextWriter:
    def __init__(self, options: TextOptions) -> None:
        self._shows_code, self._words = options.code, _Words(options)
        self._words.addresses = options.addresses
        self._reader = Reader(self._words, self._paint, waits_for="all")
        self._lines: list[str] = []
        self._rows: list[list[Runs]] = []
        self._previous: Passage | None = None

    def write(self, events: Iterable[Event]) -> None:
        self._reader.read(events)

    def take(self) -> str:
        lines, self._lines = self._lines, []
        return "".join(lines)

    def finish(self, finish: Finish) -> str:
        self._reader.finish(finish)
        return self.take()

    def _paint(self, passage: Passage) -> None:
        match passage.event, passage.block:
            case Paragraph(inlines=inlines) | Heading(inlines=inlines), _:
                text = text_of(self._words.runs(inlines)).strip()
                if passage.part == "title" and not text.endswith(tuple(":.!?：。！？")):
                    text += ":"
                if text or passage.brings_marker(self._previous):
                    self._put(passage, text)
            case MathBlock(tex=tex), _ if tex.strip():
                self._put(passage, self._words.formula(tex, _WIDEST_FORMULA))
            case CodeLine(text=text), _ if self._shows_code:
                self._put(passage, text)
            case TableRow(cells=cells), _:
                texts = (" ".join(text_of(self._words.runs(cell)).split()) for cell in cells)
                self._rows.append([[(text, PLAIN)] for text in texts])
            case TableEnd(), TableStart(alignments=alignments):
                rows, self._rows = self._rows, []
                widths = [min(width, _WIDEST_COLUMN) for width in reduce(widened, rows, tuple[int, ...]())]
                for row in rows:
                    self._put(passage, text_of(Grid(alignments).in_columns(row, widths, [("  ", PLAIN)])))

    def _put(self, passage: Passage, text: str) -> None:
        """A title stands left of what it introduces."""
        (kept, gap), self._previous = passage.after(self._previous), passage
        margins = passage.margins[: -1 if passage.part == "title" else None]
        signs = [_sign(margin) for margin in margins]
        later = " " * sum(map(len, signs))
        prefix = " " * sum(map(len, signs[:kept])) + "".join(signs[kept:])
        self._lines += "\n" * gap
        for line in text.split("\n"):
            self._lines.append(f"{prefix}{line}\n" if line else f"{prefix.rstrip()}\n")
            prefix = later


def _sign(margin: Margin) -> str:
    return f"{margin.marker} " if margin.marker else "  " * (margin.kind == "quote" or bool(margin.title))
