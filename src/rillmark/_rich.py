"""An answer as a Rich renderable."""

from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text

from rillmark._terminal import FedAnswer, read_all
from rillmark.providers.sources import Source, SourceDriver
from rillmark.render.layout.runs import inert
from rillmark.render.terminal.options import RowOptions
from rillmark.render.terminal.sheet import Sheet
from rillmark.stream.parts import Outcome

#: The rows of the screen that an unfinished answer leaves to a panel's border, a status line or the like.
_SPARE_ROWS = 4


class RichMarkdown(FedAnswer):
    """With a source it is that whole answer. Without one it is fed, and a `Live` shows it as it grows."""

    def __init__(self, source: Source | None = None, **options: Any) -> None:
        chosen = RowOptions(**options)
        self._sheet, self._labels = Sheet(chosen), chosen.labels
        self._answer = SourceDriver(self._sheet, chosen)
        if source is not None:
            read_all(source, self._answer)

    @property
    def outcome(self) -> Outcome | None:
        """None until the end."""
        return self._sheet.outcome

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        unfinished = self.outcome is None
        rows = self._sheet.rows(options.max_width, styled=console.color_system is not None or console.record)
        room = max(options.height or options.size.height - _SPARE_ROWS, 2)
        first = 0
        if unfinished and len(rows) > room:  # `Live` would show the top, and pay for every row each time
            first = len(rows) - room + 1
            above = inert(self._labels["rows_above"]).replace("{}", str(first))
            yield Text(f"… {above}", style="dim", no_wrap=True, overflow="crop")
        for index in range(first, len(rows)):
            yield from self._sheet.segments(rows[index])
            yield Segment.line()
