"""An answer as a Textual widget."""

from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual import on
from textual.events import Click
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from rillmark._terminal import FedAnswer, aread_all, read_all
from rillmark.providers.sources import AnySource, Source, SourceDriver
from rillmark.render.layout.runs import text_of
from rillmark.render.terminal.options import RowOptions
from rillmark.render.terminal.sheet import Rows, Sheet
from rillmark.stream.parts import Outcome

_FRAME_SECONDS = 1 / 60


class _Grown(Message, bubble=False):
    """The answer has changed since it was drawn."""


class AnswerWidget(FedAnswer, ScrollView):
    """Shows one answer. It is as tall as its rows, and scrolls by itself if it is given less.

    With `follow`, whatever scrolls it stays at its end, unless the reader has scrolled away from there.
    A click on a link posts `LinkClicked`, and with `open_links` also opens it.
    """

    DEFAULT_CSS = """
    AnswerWidget {
        width: 1fr;
        height: auto;
        overflow-x: hidden;
    }
    """

    class LinkClicked(Message):
        """`href` has passed the policy, and is percent-encoded."""

        def __init__(self, answer: "AnswerWidget", href: str) -> None:
            super().__init__()
            self.answer, self.href = answer, href

        @property
        def control(self) -> "AnswerWidget":
            return self.answer

    def __init__(
        self,
        source: Source | None = None,
        *,
        follow: bool = True,
        open_links: bool = True,
        name: str | None = None,
        id: str | None = None,
        classes: str | None = None,
        **options: Any,
    ) -> None:
        ScrollView.__init__(self, name=name, id=id, classes=classes)
        self.follow, self.open_links = follow, open_links
        self._options = RowOptions(**options)
        self._rows = Rows([], [])
        self._is_due = True  # its first layout will draw it
        self._start_answer()
        if source is not None:
            read_all(source, self._answer)
            self._ended_on_screen = True

    @property
    def outcome(self) -> Outcome | None:
        """None until the end."""
        return self._sheet.outcome

    async def show(self, source: AnySource) -> None:
        """Show a source as it arrives, in place of what was there. If it fails, the text so far stays."""
        self._start_answer()
        self._note_change()
        await aread_all(source, self._answer)

    def allow_focus(self) -> bool:
        return self.allow_vertical_scroll

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._sheet.rows(width))

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return container.width

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.scrollable_content_region.width
        if not 0 <= index < len(self._rows):
            return Strip.blank(width, self.rich_style)
        strip = Strip(self._sheet.segments(self._rows[index])).apply_style(self.rich_style)
        if self.text_selection and (span := self.text_selection.get_span(index)):
            strip = self._with_selection(strip, *span)
        return strip.adjust_cell_length(width, self.rich_style).apply_offsets(0, index)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        rows = self._rows
        return selection.extract("\n".join(text_of(rows[index].runs) for index in range(len(rows)))), "\n"

    def on_mount(self) -> None:
        self._is_due = False

    def on_resize(self) -> None:
        self._draw()
        if not self._ended_on_screen:
            self._follow()

    @on(Click)
    def _click_link(self, click: Click) -> None:
        """The address is data in a style. Textual's own `@click` would evaluate it as part of an action."""
        if (href := click.style.link) and click.button == click.chain == 1 and not self.text_selection:
            self.post_message(self.LinkClicked(self, href))

    @on(LinkClicked)
    def _open_link(self, clicked: LinkClicked) -> None:
        if self.open_links:
            self.app.open_url(clicked.href)

    @on(_Grown)
    def _await_frame(self) -> None:
        self.set_timer(_FRAME_SECONDS, self._draw_growth)

    def _start_answer(self) -> None:
        self._sheet = Sheet(self._options, self._note_change)
        self._answer = SourceDriver(self._sheet, self._options)
        self._following, self._followed_to, self._ended_on_screen = True, 0.0, False

    def _note_change(self) -> None:
        """Any thread may call this. However fast the chunks come, they are drawn once a frame."""
        if not self._is_due:
            self._is_due = True
            self.post_message(_Grown())

    def _draw_growth(self) -> None:
        self._is_due = False
        self._follow()
        self._draw()

    def _follow(self) -> None:
        """Call this before the new rows are laid out, while the end is still where the reader saw it."""
        if scroller := self._scroller():
            place = scroller.scroll_target_y
            self._following = place >= scroller.max_scroll_y or (
                self._following and place >= self._followed_to
            )
        self.call_after_refresh(self._scroll_on, self.outcome is not None)

    def _scroll_on(self, ended: bool) -> None:
        self._ended_on_screen = ended
        scroller = self._scroller()
        if scroller and self.follow and self._following:
            scroller.scroll_end(animate=False, immediate=True, x_axis=False)
            self._followed_to = scroller.scroll_target_y

    def _scroller(self) -> Widget | None:
        around = (node for node in self.ancestors_with_self if isinstance(node, Widget))
        return next((widget for widget in around if widget.allow_vertical_scroll), None)

    def _draw(self) -> None:
        width = self.scrollable_content_region.width
        if not width:
            return
        old, new = self._rows, self._sheet.rows(width)
        self._rows = new
        if (size := Size(width, len(new))) != self.virtual_size:
            self.virtual_size = size
        first = old.settled if old.permanent is new.permanent else 0
        self.refresh_lines(first, max(len(old), len(new)) - first)

    def _with_selection(self, strip: Strip, start: int, end: int) -> Strip:
        text = strip.text
        left, right = cell_len(text[:start]), cell_len(text if end < 0 else text[:end])
        style = self.screen.get_component_rich_style("screen--selection")
        chosen = Strip(Segment.apply_style(strip.crop(left, right), post_style=style))
        return Strip.join([strip.crop(0, left), chosen, strip.crop(right)])
