"""The push parser: chunks in, committed events out. No I/O, no clock, no threads."""

from ..containers.events import Event
from .decoding import Decoder
from .dialects import DEFAULT_DIALECT, find_dialect
from .errors import DecodeError, InputError
from .lines import Lines
from .machine import Machine

Chunk = str | bytes | bytearray | memoryview


class Parser:
    """Parses one document from chunks of text or bytes, cut anywhere.

    After `feed` or `finish` raises `InputError`, `finish` returns the events of all the text before
    the fault.
    """

    __slots__ = ("_decoder", "_encoding", "_ended", "_lines", "_machine", "_takes_text")

    def __init__(self, dialect: str = DEFAULT_DIALECT, *, encoding: str = "utf-8") -> None:
        self._machine = Machine(find_dialect(dialect))
        self._lines = Lines(self._machine.take)
        self._encoding = encoding
        self._decoder: Decoder | None = None
        self._ended = False
        self._takes_text = True

    def feed(self, chunk: Chunk) -> list[Event]:
        """Return the events that this chunk makes certain."""
        lines = self._lines
        if type(chunk) is not str or not self._takes_text:
            self._feed_checked(chunk)
        elif chunk.isprintable():
            # Most chunks: no line ending, NUL or byte order mark.
            lines.pieces.append(chunk)
            lines.length += len(chunk)
            return []
        else:
            lines.feed(chunk)
        return self._drain()

    def finish(self) -> list[Event]:
        """End the document and return the remaining events."""
        if self._decoder is not None and not self._ended:
            self._feed_bytes(b"", final=True)
        return self.abort()

    def abort(self) -> list[Event]:
        """Like `finish`, for a source that failed: half a character at the end is no error."""
        self._ended, self._takes_text = True, False
        self._lines.finish()
        self._machine.finish()
        return self._drain()

    def _drain(self) -> list[Event]:
        document = self._machine.document
        events, document.events = document.events, []
        return events

    def _feed_checked(self, chunk: Chunk) -> None:
        if self._ended:
            raise InputError("the document has ended: use a new Parser for the next one")
        if isinstance(chunk, bytes | bytearray | memoryview):
            self._feed_bytes(bytes(chunk), final=False)
        elif not isinstance(chunk, str):
            raise TypeError(f"a chunk is str or bytes, not {type(chunk).__name__}")
        elif chunk:
            if not self._takes_text:
                self._feed_bytes(b"", final=True)  # reports the character that the text cuts off
            self._lines.feed(chunk)

    def _feed_bytes(self, data: bytes, *, final: bool) -> None:
        if self._decoder is None:
            self._decoder = Decoder(self._encoding)
        text, fault = self._decoder.decode(data, final)
        self._takes_text = not self._decoder.in_character
        self._lines.feed(text)
        if fault:
            self._ended, self._takes_text = True, False
            raise DecodeError(self._encoding, *fault, self._machine.line + 1, self._lines.length + 1)
