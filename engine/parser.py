"""The push parser: chunks in, committed events out. No I/O, no clock, no threads."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ..containers.events import Event
from .decoding import Chunk, Decoder
from .dialects import DEFAULT_DIALECT, find_dialect
from .errors import DecodeError, InputError
from .events import Preview
from .limits import DEFAULT_LIMITS, LimitError, Limits
from .lines import Lines
from .machine import Machine
from .preview import Previewer
from .reasoning import ReasoningSections


class Parser:
    """Parses one document from chunks of text or UTF-8 bytes, cut anywhere.

    `reasoning=False` drops the reasoning section. `html_blocks=True` gives the chat dialect the
    HTML blocks that the others always have.

    After `feed` or `finish` raises `InputError`, `finish` returns the events of all the text before
    the fault.
    """

    __slots__ = (
        "_decoder",
        "_direct",
        "_ended",
        "_lines",
        "_longest",
        "_machine",
        "_previewer",
        "_reasoning",
    )

    def __init__(
        self,
        dialect: str = DEFAULT_DIALECT,
        *,
        reasoning: bool = True,
        html_blocks: bool = False,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        grammar = find_dialect(dialect)
        self._machine = Machine(grammar.with_html_blocks if html_blocks else grammar, reasoning, limits)
        self._longest = limits.block
        self._lines = Lines(self._machine.take)
        self._reasoning = ReasoningSections(self._lines, self._machine)
        self._decoder: Decoder | None = None
        self._previewer: Previewer | None = None
        self._ended = False
        self._direct = False  # whether text may go straight to the line splitter

    def feed(self, chunk: Chunk) -> list[Event]:
        """Return the events that this chunk makes certain."""
        lines = self._lines
        try:
            if type(chunk) is not str or not self._direct:
                self._feed_checked(chunk)
            elif chunk.isprintable() and (length := lines.length + len(chunk)) <= self._longest:
                # Most chunks: no line ending, NUL or byte order mark.
                lines.pieces.append(chunk)
                lines.length = length
                return []
            else:
                lines.feed(chunk)
            if lines.length > self._longest:
                lines.finish()  # the machine refuses it
        except LimitError:
            self._ended, self._direct = True, False
            raise
        return self._machine.drain()

    def preview(self) -> Preview:
        """A provisional view of the open leaf and the partial line. It never alters committed events."""
        return self.previewer.preview()

    @property
    def previewer(self) -> Previewer:
        if self._previewer is None:
            self._previewer = Previewer(self._machine, self._lines)
        return self._previewer

    def finish(self) -> list[Event]:
        """End the document and return the remaining events."""
        if self._ended:
            return self.abort()
        if self._decoder is not None:
            self._feed_decoded(self._decoder.finish)
        self._close()
        if fault := self._machine.document.fault:
            raise fault
        return self._machine.drain()

    def abort(self) -> list[Event]:
        """Like `finish`, for a source that failed: it raises nothing more."""
        self._close()
        return self._machine.drain()

    def _close(self) -> None:
        self._ended, self._direct = True, False
        with suppress(LimitError):  # the document keeps it
            self._reasoning.flush()
            self._lines.finish()
        self._machine.finish()

    def _feed_checked(self, chunk: Chunk) -> None:
        if self._ended:
            raise InputError("the document has ended: use a new Parser for the next one")
        if self._decoder is None and isinstance(chunk, str):
            self._reasoning.feed(chunk)
            self._direct = not self._reasoning.active
        else:
            decoder = self._decoder = self._decoder or Decoder()
            self._feed_decoded(lambda: decoder.texts(chunk))
            self._direct = not (self._reasoning.active or decoder.in_character)

    def _feed_decoded(self, decode: Callable[[], Iterable[str]]) -> None:
        try:
            for text in decode():
                self._reasoning.feed(text)
        except DecodeError:
            self._ended, self._direct = True, False
            raise
