"""A parser whose events include previews."""

from ..containers.events import Event
from .decoding import Chunk
from .events import Preview
from .parser import Parser

#: A preview is whole, so that a stale one can be dropped. Past this size they come less often.
_SMALL = 4096


class PreviewingParser(Parser):
    """Ends each chunk's events with a preview, if that has changed."""

    _last: Preview | None = None
    _next_at = 0

    def feed(self, chunk: Chunk) -> list[Event]:
        events = super().feed(chunk)
        preview, last = self.preview(), None if events else self._last
        if last is not None and preview.end < self._next_at:
            return events
        shown = (last.events, last.code_partial) if last else ((), None)
        self._last = preview
        if (preview.events, preview.code_partial) != shown:
            events.append(preview)
            size = preview.end - min(
                [preview.start, *(e.start for e in preview.events if "_end" not in e.type)]
            )
            self._next_at = preview.end + size // 64 if size > _SMALL else 0
        return events
