"""Chunks in, a live terminal out.

Every decision to make a row permanent depends on the text and the size alone, so the result is the same
for every chunking. Committed events are. Previews count only at fixed offsets, where chunks are cut.
"""

from types import TracebackType
from typing import IO, Self

from rich.console import Console

from ...engine.decoding import Chunk, Decoder
from ...engine.dialects import DEFAULT_DIALECT
from ...engine.errors import InputError
from ...engine.events import Preview
from ...engine.limits import DEFAULT_LIMITS, Limits
from ...engine.parser import Parser
from ...engine.reasoning import ReasoningText
from ...engine.sources import Source, chunks_of
from ..policy import DEFAULT_POLICY, Policy
from .device import Color, Device
from .inlines import InlineSpans
from .layout import Layout
from .palette import Palette
from .screen import Screen
from .themes import DEFAULT_THEME, Theme

#: After every so many characters, a leaf that is getting tall has its front written.
_STEP = 64


class TerminalStream:
    """Shows one document as it is fed. As a context manager, sync or async, it finishes by itself.

    It writes to `file`, or to a Rich `console`'s, or else to standard output.
    """

    def __init__(
        self,
        *,
        dialect: str = DEFAULT_DIALECT,
        reasoning: bool = True,
        file: IO[str] | None = None,
        width: int | None = None,
        color: Color = "auto",
        theme: Theme = DEFAULT_THEME,
        policy: Policy = DEFAULT_POLICY,
        console: Console | None = None,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._parser = Parser(dialect, reasoning=reasoning, limits=limits)
        self._decoder = Decoder()
        self._device = device = Device(file, console, width, color)
        self._screen = Screen(device)
        palette = Palette(theme, device.color_system, colours=device.colours)
        inline = InlineSpans(palette, policy, links=device.links, links_work=device.links_work)
        self._layout = Layout(palette, inline, self._screen.size)
        self._until_step = _STEP
        self._committed_in_step = False
        self._shown: Preview | None = None
        self._ended = False

    def feed(self, chunk: Chunk) -> None:
        """When this returns, the chunk is on the screen."""
        if self._ended:
            raise InputError("the document has ended: use a new TerminalStream for the next one")
        try:
            self._follow_size()
            for text in self._decoder.texts(chunk):
                self._read(text)
            self._draw()
        except InputError:
            self.abort()
            raise
        except KeyboardInterrupt:
            if self._device.live:  # the layout is half updated, but the screen has the text so far
                self._ended = True
                self._screen.leave()
            raise

    def finish(self) -> None:
        """End the document, and leave the cursor at the start of the row below it."""
        try:
            if not self._ended:
                for text in self._decoder.finish():
                    self._read(text)
                self._follow_size()
                self._layout.take(self._parser.finish())
        finally:
            self._end()

    def abort(self) -> None:
        """Like `finish`, for a source that failed: half a character at the end is no error."""
        self._screen.distrust_last_row()
        self._end()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None:
            self.finish()
        else:
            self.abort()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.__exit__(kind, error, traceback)

    def _read(self, text: str) -> None:
        position, kind = 0, ReasoningText if type(text) is ReasoningText else str
        while self._device.live and len(text) - position >= self._until_step:
            self._parse(kind(text[position : position + self._until_step]))
            position += self._until_step
            if not self._committed_in_step:
                self._layout.spill(self._parser.preview())
            self._until_step, self._committed_in_step = _STEP, False
        if position < len(text):
            self._parse(kind(text[position:]))
            self._until_step -= len(text) - position

    def _parse(self, text: str) -> None:
        if events := self._parser.feed(text):
            self._layout.take(events)
            self._committed_in_step, self._shown = True, None

    def _follow_size(self) -> None:
        if self._device.live and (size := self._device.size()) != self._screen.size:
            self._layout.written.note(self._screen.resize(size))
            self._layout.size, self._shown = size, None

    def _draw(self) -> None:
        layout = self._layout
        preview = self._parser.preview() if self._device.live else None
        if layout.rows or preview is not self._shown:
            tail = layout.tail(preview) if preview else []
            rows, layout.rows, self._shown = layout.rows, [], preview
            self._screen.draw(rows, tail)

    def _end(self) -> None:
        if not self._ended:
            self._ended = True
            self._follow_size()
            self._layout.take(self._parser.abort())
            self._screen.draw(self._layout.rows, [])


def show(
    source: Source,
    *,
    dialect: str = DEFAULT_DIALECT,
    reasoning: bool = True,
    file: IO[str] | None = None,
    width: int | None = None,
    color: Color = "auto",
    theme: Theme = DEFAULT_THEME,
    policy: Policy = DEFAULT_POLICY,
    console: Console | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> None:
    """Show a text, or an iterable of chunks as they arrive. If the source fails, the text so far stays."""
    with TerminalStream(
        dialect=dialect,
        reasoning=reasoning,
        file=file,
        width=width,
        color=color,
        theme=theme,
        policy=policy,
        console=console,
        limits=limits,
    ) as stream:
        for chunk in chunks_of(source):
            stream.feed(chunk)
