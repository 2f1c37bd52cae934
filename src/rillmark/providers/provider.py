"""What each provider's reader is."""

from collections import deque
from contextlib import suppress
from typing import Any

from rillmark.providers.errors import StreamError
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


class ParallelProvider(Provider):
    """Its messages may stream at the same time. They are read one after the other."""

    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self.messages: set[str] = set()  # the ids so far
        self._waiting: dict[str, deque[Any]] = {}

    def read_piece(self, id: str, piece: Any) -> bool:
        """Whether other messages must wait for more of this one. None is its end."""
        raise NotImplementedError

    def read_in_turn(self, id: str, piece: Any) -> None:
        self.messages.add(id)
        self._waiting.setdefault(id, deque()).append(piece)
        while pieces := self._waiting.get(id := next(iter(self._waiting), "")):
            if not (self.read_piece(id, pieces.popleft()) or pieces):
                del self._waiting[id]

    def flush(self) -> None:
        while self._waiting:
            with suppress(StreamError):  # one message's error must not cost the text of the others
                self.read_in_turn(next(iter(self._waiting)), None)
        super().flush()
