"""Messages that stream at the same time, read one after the other."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rillmark.providers.errors import StreamError


class Turns:
    """`read` takes a message's id and a piece, or None at its end. It says whether the others must wait."""

    def __init__(self, read: Callable[[str, Any], bool]) -> None:
        self._read = read
        self._waiting: dict[str, deque[Any]] = {}

    def add(self, id: str, piece: Any) -> None:
        self._waiting.setdefault(id, deque()).append(piece)
        while pieces := self._waiting.get(id := next(iter(self._waiting), "")):
            if not (self._read(id, pieces.popleft()) or pieces):
                del self._waiting[id]

    def flush(self) -> None:
        while self._waiting:
            with suppress(StreamError):  # one message's error must not cost the text of the others
                self.add(next(iter(self._waiting)), None)
