"""The renderer of a live terminal.

Every decision to make a row permanent depends on the text and the size alone, so the result is the same
for every chunking. Committed events are. Previews count only at the driver's checkpoints.
"""

from collections.abc import Callable, Sequence

from rillmark.containers.events import Event
from rillmark.engine.events import Preview
from rillmark.render.terminal.device import Device
from rillmark.render.terminal.keyboard import Keyboard
from rillmark.render.terminal.live_layout import LiveLayout
from rillmark.render.terminal.options import TerminalOptions, palette_for
from rillmark.render.terminal.palette import shared_painter
from rillmark.render.terminal.row_end import RowEnd
from rillmark.render.terminal.rows import Row
from rillmark.render.terminal.screen import Screen
from rillmark.render.terminal.wording import TerminalWording
from rillmark.stream.parts import WAS_REASONING, Finish, Reset

#: The driver takes an empty list for a refusal.
_APPENDED: list[None] = [None]
_SPILL_STEP = 48


class TerminalRenderer:
    """It draws as it is called. `begun` says that rows have become permanent."""

    begun: bool
    _shown: Preview | None
    _spilled_at: int
    _committed_in_step: bool

    def __init__(self, options: TerminalOptions) -> None:
        self._device = device = Device(options.file, options.console, options.width, options.color)
        self._screen = Screen(
            device, shared_painter(palette_for(options), device.color_system, device.colours)
        )
        self._keyboard = (
            Keyboard(device.descriptor) if device.live and device.descriptor is not None else None
        )
        styled = device.color_system is not None
        self._wording = TerminalWording(
            options, styled=styled, links=device.links, links_work=device.links_work
        )
        self.live = device.live
        self.checkpoint = self._checkpoint if self.live else None
        self._interrupted = False
        self._end: RowEnd | None = None  # of the tail, once a chunk has asked for it
        self._start_document()

    def append(self, text: str) -> list[None] | None:
        self._follow_terminal()
        if self._shown is None:
            return None
        end = self._end = self._end or self._layout.end()
        if end is None or (added := end.take(text)) is None:
            return None
        if added:
            self._screen.lengthen(added, end.pen)
        return _APPENDED

    def update(self, events: Sequence[Event], preview: Preview | None) -> tuple[()]:
        self._take(events)
        layout = self._layout
        if layout.rows or preview is not self._shown:
            self._interrupted = self.live
            tail = layout.tail(preview) if preview else []
            rows, layout.rows, self._shown, self._end = layout.rows, [], preview, None
            self._screen.draw(rows, tail)
            self._interrupted = False
            self.begun |= bool(rows)
        return ()

    def reset(self, events: Sequence[Event], reset: Reset) -> tuple[()]:
        self._take(events if self.begun else ())
        if self.begun:
            key = "text_was_reasoning" if reset.reason == WAS_REASONING else "text_withdrawn"
            self._layout.reader.remark(self._wording.labels[key])
        self._screen.draw([*self._layout.rows, Row([])] if self.begun else [], [])
        self._start_document()
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> tuple[()]:
        if self._interrupted:  # the layout is half updated, but the screen has the text so far
            self._screen.leave()
            self._start_document()
        else:
            self._take(events)
        if finish.outcome != "complete":
            self._screen.distrust_last_row()
        self._layout.reader.finish(finish)
        self._screen.draw(self._layout.rows, [])
        return ()

    def spill(self, events: Sequence[Event], preview: Preview) -> None:
        """Events bring no checkpoints, so a preview stands in for one every so many characters."""
        self._take(events)
        if not 0 <= preview.end - self._spilled_at < _SPILL_STEP:
            self._spilled_at = preview.end
            self._checkpoint((), lambda: preview)

    def skips_checkpoint(self, end: int) -> bool:
        if self._committed_in_step or (self._shown and not self._layout.may_be_tall(self._shown, end)):
            self._committed_in_step = False
            return True
        return False

    def pause(self) -> None:
        """Let all rows stand, so that others can write below them."""
        self._follow_terminal()
        self._move_on(self._screen.pause())

    def _start_document(self) -> None:
        self._layout = LiveLayout(self._wording, self._screen.size)
        self._layout.flush = self._flush
        self._shown, self._spilled_at = None, 0
        self.begun = self._committed_in_step = False

    def _flush(self) -> None:
        rows, self._layout.rows, self.begun = self._layout.rows, [], True
        self._screen.draw(rows, [])

    def _checkpoint(self, events: Sequence[Event], preview: Callable[[], Preview]) -> None:
        """A leaf that is getting tall has its head written."""
        self._take(events)
        if not self._committed_in_step:
            self._interrupted = True
            self._layout.spill(preview())
            self._interrupted = False
        self._committed_in_step = False

    def _take(self, events: Sequence[Event]) -> None:
        self._interrupted = self.live
        if self.live:
            self._follow_terminal()
        elif events and self._device.on_screen:
            self._layout.size = self._device.size()
        if events:
            self._layout.commit(events)
            self._committed_in_step, self._shown = True, None
        self._interrupted = False

    def _follow_terminal(self) -> None:
        if self._keyboard and self._keyboard.echoed_enter():
            self._move_on(self._screen.give_up())
        if (size := self._device.size()) is not self._screen.size:
            self._move_on(self._screen.resize(size))

    def _move_on(self, permanent: Sequence[Row]) -> None:
        self._layout.move_on(permanent, self._screen.size)
        self._shown = None
        self.begun |= bool(permanent)
