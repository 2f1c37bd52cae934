"""What each provider's reader is."""

from typing import Any

from rillmark.providers.passage import Passage
from rillmark.providers.transcript import Transcript


class Provider:
    counts_bytes = False  # whether the offsets of citations are in bytes

    def __init__(self, out: Transcript) -> None:
        self.out, self.calls, self.text = out, out.calls, Passage(out, in_bytes=self.counts_bytes)
        self.has_begun = False

    def read(self, event: Any, kind: str) -> bool:
        """Whether the event, whose type is `kind`, is one of this provider's."""
        raise NotImplementedError

    def finish(self, source: object) -> None:
        """The source has ended by itself."""

    def flush(self) -> None:
        """The stream is over, however that came about: hand on whatever is held."""
        self.text.flush()

    def expect_end(self, is_news: object = False) -> None:
        """The first event, and any that `is_news`, must be followed by the provider's end."""
        self.out.awaits_end |= bool(is_news) or not self.has_begun
