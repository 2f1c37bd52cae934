"""When a stream's first token came, and its first text that a reader sees."""

from collections.abc import Callable

from rillmark.stream.options import Options
from rillmark.stream.parser import TextProbe
from rillmark.stream.parts import Part, ReasoningText, Reset


class Timer:
    """Without a clock, every time is None."""

    def __init__(self, clock: Callable[[], float] | None, began: float | None) -> None:
        self.first_token: float | None = None
        self.first_text: float | None = None
        self.is_waiting = clock is not None
        self._clock, self._began = clock, began
        self._probe = TextProbe(Options())

    def start(self) -> None:
        self._began = self._clock() if self._clock else None

    def elapsed(self) -> float | None:
        return None if self._clock is None or self._began is None else self._clock() - self._began

    def note(self, part: Part) -> None:
        if isinstance(part, Reset):
            self._probe = TextProbe(Options())
        elif self.is_waiting and isinstance(part, str | ReasoningText):
            now = self.elapsed()
            if self.first_token is None:
                self.first_token = now
            if self._probe.shows(part):
                self.first_text, self.is_waiting = now, False
