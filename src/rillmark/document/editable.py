"""The public face of an editable document."""

import operator
from collections.abc import Iterator
from itertools import chain
from zlib import crc32

from rillmark.document import positions
from rillmark.document.changes import changed_pieces
from rillmark.document.editing import Contents
from rillmark.render.html.live.frames import DOCUMENT_VERSION, Frame
from rillmark.render.html.live.nodes import Node, appended, plain_html
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.options import Takes


class Document:
    """A text that is edited anywhere, with the options of `to_html`. An edit that raises changes nothing."""

    @Takes(HtmlOptions)
    def __init__(self, text: str, options: HtmlOptions) -> None:
        digest = crc32(_checked(text).encode(errors="replace"))
        self._contents = Contents(text, options, f"-{digest:08x}" if options.grammar.for_readers else "")
        self._pieces = self._contents.pieces
        self._seq = 1

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self._pieces])

    def edit(self, start: int, end: int, new: str) -> list[Frame]:
        """Replace `text[start:end]`. Gives one frame, or none if the page stays as it is."""
        pieces, lengths = self._pieces, self._pieces.lengths
        if not 0 <= start <= end <= lengths.total:
            raise ValueError(f"{start} to {end} is no range in a text of {lengths.total} code points")
        first, offset = lengths.find(start)
        head, last = pieces[first].text[: start - offset], first
        if end > offset + len(pieces[first].text):
            last, offset = lengths.find(end - 1)
        text = head + _checked(new) + pieces[last].text[end - offset :]
        changed = changed_pieces(pieces[first : last + 1], text) if last > first else {0: text}
        return self._change({first + index: each for index, each in changed.items()})

    def update(self, text: str) -> list[Frame]:
        """Replace the whole text. Only what differs is read again."""
        return self._change(changed_pieces(self._pieces, _checked(text)))

    def html(self) -> str:
        return plain_html(self._nodes(), self._contents.loose)

    def snapshot(self) -> Frame:
        """One frame that brings any client to this state."""
        ops = [["document"], *appended(self._nodes(), {0: 0})]
        ops += (["loose", identity] for identity in self._contents.loose)
        return {"v": DOCUMENT_VERSION, "seq": self._seq, "ops": ops}

    def block_at(self, line: int) -> int | None:
        """The id of the innermost block that begins on this line, or else last before it."""
        return positions.block_at(self._contents, line)

    def line_of(self, block: int) -> int:
        """The line on which the node with this id begins."""
        return positions.line_of(self._contents, operator.index(block))

    def _nodes(self) -> Iterator[tuple[int, Node]]:
        parts = chain((piece.shown for piece in self._pieces), [self._contents.section])
        return chain.from_iterable(zip(ids, nodes, strict=True) for nodes, ids, _ in parts)

    def _change(self, texts: dict[int, str]) -> list[Frame]:
        if not (texts and (ops := self._contents.change(texts))):
            return []
        self._seq += 1
        return [{"seq": self._seq, "ops": ops}]


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a document's text is a str, not {type(text).__name__}")
    return text
