"""Unwraps an answer that was sent inside one Markdown fence, or left inside reasoning that never closed."""

from collections import deque
from dataclasses import dataclass

from ...containers.events import Event, ReasoningEnd, ReasoningStart
from ...engine.decoding import Chunk, Decoder
from ...engine.events import CodeEnd, CodeLine, CodeStart, Paragraph, ThematicBreak
from ...engine.limits import Limits
from ...engine.parser import Parser
from ...engine.reasoning import ReasoningText

#: More text than this, before or after the fence, is part of the answer and not chatter.
MAX_CHATTER = 400
_WRAPPERS = ("markdown", "md")


@dataclass(slots=True)
class Notice(Event):
    """The text was changed before parsing. `code` is `unwrapped` or `recovered`; `dropped` is what went."""

    type = "notice"
    code: str
    message: str
    dropped: str = ""


class Unwrapper:
    """Fed like a parser, it gives text. That is held for as long as the answer may need unwrapping."""

    def __init__(self, limits: Limits) -> None:
        self.notices: list[Notice] = []
        self._limits = limits
        self._parser = Parser("chat", limits=limits)
        self._decoder = Decoder()
        self._held: deque[str] = deque()
        self._released = self._received = 0
        self._passing = False
        self._reasoning: ReasoningStart | None = None
        self._fence: CodeStart | None = None
        self._fence_end: CodeEnd | None = None
        self._lines: list[str] = []

    def feed(self, chunk: Chunk) -> list[str]:
        texts = []
        for text in self._decoder.texts(chunk):
            self._held.append(text)
            self._received += len(text)
            if not self._passing:
                texts += self._read(self._parser.feed(text))
                self._passing |= self._is_more_than_chatter(self._received - MAX_CHATTER)
        return texts + self._release(self._received) if self._passing else texts

    def finish(self) -> list[str]:
        self._held += self._decoder.finish()
        return self.abort()

    def abort(self) -> list[str]:
        texts = [] if self._passing else self._read(self._parser.abort())
        passing, self._passing = self._passing or self._is_more_than_chatter(self._received), True
        if not passing and self._reasoning:
            return texts + self._recover(self._reasoning)
        if not passing and self._fence and self._fence_end:
            return texts + self._unwrap(self._fence, self._fence_end)
        return texts + self._release(self._received)

    def _read(self, events: list[Event]) -> list[str]:
        texts = []
        for event in events:
            if isinstance(event, ReasoningStart):
                self._passing |= self._fence is not None or self._text_before(event.start)
                self._reasoning = event
            elif self._reasoning:
                if isinstance(event, ReasoningEnd) and event.closed:
                    self._reasoning = None
                    texts += self._release(event.end)
            elif self._fence and not self._fence_end:
                if isinstance(event, CodeLine):
                    self._lines.append(event.text)
                elif isinstance(event, CodeEnd):
                    self._fence_end = event
            elif isinstance(event, CodeStart) and self._fence is None and self._is_wrapper(event):
                self._fence = event
            elif not (self._fence_end and not self._fence_end.closed):
                self._passing |= not isinstance(event, Paragraph | ThematicBreak)
        return texts

    def _is_wrapper(self, fence: CodeStart) -> bool:
        """A block that is meant for a file is no wrapper."""
        near_start = fence.start - self._released <= MAX_CHATTER
        return (
            fence.lang.lower() in _WRAPPERS and near_start and (fence.target is None or fence.target.inferred)
        )

    def _is_more_than_chatter(self, end: int) -> bool:
        if self._reasoning or (self._fence and not (self._fence_end and self._fence_end.closed)):
            return False
        return end - (self._fence_end.end if self._fence_end else self._released) > MAX_CHATTER

    def _text_before(self, offset: int) -> bool:
        return bool("".join(self._held)[: offset - self._released].strip(" \t\r\n\ufeff"))

    def _release(self, end: int) -> list[str]:
        """The held chunks up to an offset, each still of its own kind."""
        texts = []
        while self._held and self._released < end:
            text, count = self._held.popleft(), end - self._released
            if len(text) > count:
                kind = ReasoningText if type(text) is ReasoningText else str
                self._held.appendleft(kind(text[count:]))
                text = kind(text[:count])
            texts.append(text)
            self._released += len(text)
        return texts

    def _take_text(self, end: int) -> str:
        return "".join(self._release(end))

    def _recover(self, reasoning: ReasoningStart) -> list[str]:
        self._release(reasoning.end)
        inner = Unwrapper(self._limits)
        texts = inner.feed(self._take_text(self._received)) + inner.finish()
        message = "the reasoning never closed, so its text is taken as the answer"
        self.notices += (Notice(reasoning.line, 0, 0, "recovered", message), *inner.notices)
        return texts

    def _unwrap(self, fence: CodeStart, end: CodeEnd) -> list[str]:
        before = self._take_text(fence.start).strip(" \t\r\n\ufeff")
        self._release(end.end)
        after = self._take_text(self._received)
        # Without a closer there is no telling where the answer ends, so all of it stays.
        chatter, rest = (after.strip(), "\n") if end.closed else ("", after or "\n")
        dropped = "\n".join(filter(None, (before, chatter)))
        message = "the answer was inside a Markdown fence"
        if dropped:
            message += ", and the text around it was dropped"
        self.notices.append(Notice(fence.line, 0, 0, "unwrapped", message, dropped))
        return ["\n".join(self._lines) + rest]
