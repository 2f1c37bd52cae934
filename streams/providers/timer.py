"""When a stream's first token came, and its first text that a reader sees."""

from collections.abc import Callable

from ...engine.reasoning import CLOSER, OPENERS, ReasoningText
from ..events import Reset


class Timer:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.first_token: float | None = None
        self.first_text: float | None = None
        self._clock = clock
        self._began: float | None = None
        self._thinking = False
        self._held = ""  # what may be the start of a tag

    def start(self) -> None:
        self._began = self._clock()

    def elapsed(self) -> float | None:
        return None if self._began is None else self._clock() - self._began

    def note(self, chunk: str | Reset) -> None:
        if isinstance(chunk, Reset):
            self._thinking, self._held = False, ""
        elif self.first_text is None:
            now = self.elapsed()
            if self.first_token is None:
                self.first_token = now
            if type(chunk) is not ReasoningText and self._shows(self._held + chunk):
                self.first_text = now

    def _shows(self, text: str) -> bool:
        while True:
            if self._thinking:
                if not (closer := CLOSER.search(text)):
                    self._held = text[-len("</thinking>") :]
                    return False
                text = text[closer.end() :]
            self._held = text = text.lstrip("\ufeff").lstrip()
            self._thinking = text.startswith(OPENERS)
            if not self._thinking:
                return not any(tag.startswith(text) for tag in OPENERS)
