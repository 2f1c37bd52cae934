"""`paced`: a source's bursts as a steady flow.

Text gets a deadline as it arrives, a little later than the next burst is expected. It leaves at the slowest
even rate that meets every deadline. The source is read meanwhile, so its failure is known at once.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from contextvars import copy_context
from math import ceil, inf
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic
from typing import Any

from rillmark.providers.part_stream import PartStream
from rillmark.providers.reader import PartReader
from rillmark.providers.sources import AnySource
from rillmark.render.messages.cuts import grapheme_end
from rillmark.stream.parts import PLAIN_END, Finish, Part, ReasoningText, Reset

#: In seconds: between two pieces; the gap between bursts that is assumed at first; the least delay.
_STEP, _FIRST_GAP, _MARGIN = 0.02, 0.6, 0.2
#: More characters than this are no model's burst, and leave at once.
_MOST = 1 << 16
_END = object()


class _Pacer:
    """Takes parts, and last `_END` or an error. Only text takes time: the rest keeps its place in it."""

    def __init__(self, lag: float, clock: Callable[[], float]) -> None:
        self._lag, self._clock = lag, clock
        self._waiting: deque[Any] = deque()
        self._deadlines: dict[float, int] = {}  # how many characters must have left by each time
        self._received = self._given = 0
        self._due = 0.0  # how many may have left by `_stepped`
        self._gap = _FIRST_GAP
        self._arrived = self._stepped = self._next_step = -inf

    def put(self, part: Any) -> None:
        now, waiting = self._clock(), self._waiting
        if text := _text_of(part):
            # A long gap is forgotten slowly, since the next may be as long.
            gap = now - self._arrived if self._received else 0
            self._gap, self._arrived = min(self._lag, max(gap, self._gap - gap / 4)), now
            self._received += len(text)
            deadline = now + min(self._lag - _STEP, 1.25 * self._gap + _MARGIN)
            self._deadlines[deadline - deadline % _STEP] = self._received
            if not waiting:
                self._stepped = now - _STEP
            elif type(waiting[-1]) is type(part):  # A grapheme may lie in both.
                part = type(part)(_text_of(waiting.pop()) + text)
        waiting.append(part)
        is_broken = isinstance(part, Finish) and part.outcome != "complete"
        if is_broken or isinstance(part, BaseException | Reset) or self._received - self._given > _MOST:
            self._due = self._received

    def flow(self) -> Iterator[Part | float | None]:
        """Parts, and between them the seconds for which to wait for the source, or None for no limit."""
        waiting = self._waiting
        while not waiting or waiting[0] is not _END:
            if not waiting:
                yield None
            elif isinstance(part := waiting[0], BaseException):
                raise part
            elif not (text := _text_of(part)):
                yield waiting.popleft()
            elif end := grapheme_end(text, min(len(text), self._due_count() - self._given)):
                self._given += end
                waiting.popleft()
                if end < len(text):
                    waiting.appendleft(type(part)(text[end:]))
                yield type(part)(text[:end])
                # Counted from the reader's return, so that a slow reader leaves time to read the source.
                self._next_step = self._clock() + _STEP
            elif (wait := self._next_step - self._clock()) > 0:
                yield wait
            else:
                self._step()

    def _due_count(self) -> int:
        """The last character waits for its deadline, since its grapheme may go on in the next chunk."""
        return min(ceil(self._due), self._received - (self._due < self._received))

    def _step(self) -> None:
        now, due = self._clock(), self._due
        for deadline, count in self._deadlines.items():
            left = (deadline - now) / (deadline - self._stepped) if deadline > now else 0
            self._due = max(self._due, count - (count - due) * left)
        self._deadlines = {at: count for at, count in self._deadlines.items() if count > self._due}
        self._stepped, self._next_step = now, now + _STEP


def _text_of(part: object) -> str:
    return part if isinstance(part, str) else part.text if isinstance(part, ReasoningText) else ""


class _Reader(PartReader):
    def finish(self) -> list[Part]:
        """Without a `Finish`, an output still sees that events have stopped inside a block."""
        return [part for part in super().finish() if part is not PLAIN_END]


class _Flow:
    """The parts of a source, at their pace."""

    def __init__(self, source: AnySource, lag: float) -> None:
        self._stream, self._lag = PartStream(source, _Reader(clock=monotonic, may_be_plain=True)), lag
        self.close, self.aclose = self._stream.close, self._stream.aclose

    async def __aiter__(self) -> AsyncIterator[Part]:
        pacer, parts = _Pacer(self._lag, asyncio.get_running_loop().time), self._stream.aparts()
        last: object = None
        for step in pacer.flow():
            if not isinstance(step, float | None):
                yield step
            elif last is _END:
                await asyncio.sleep(step or 0)
            elif await parts.is_ready_within(step):
                try:
                    last = await anext(parts, _END)
                except Exception as error:
                    last = error
                pacer.put(last)

    def __iter__(self) -> Iterator[Part]:
        pacer, arrivals = _Pacer(self._lag, monotonic), SimpleQueue[object]()
        room, closed = Semaphore(64), Event()

        def read() -> None:
            try:
                with self._stream as stream:
                    for part in stream.parts():
                        arrivals.put(part)
                        if room.acquire() and closed.is_set():
                            break
                arrivals.put(_END)
            except BaseException as error:
                arrivals.put(error)

        # A read may never return, and must keep neither a stop nor the program's exit waiting.
        thread = Thread(target=copy_context().run, args=[read], daemon=True)
        self.close = lambda: thread.join(_STEP)
        thread.start()
        try:
            for step in pacer.flow():
                if not isinstance(step, float | None):
                    yield step
                    continue
                with suppress(Empty):
                    pacer.put(arrivals.get(timeout=step))
                    room.release()
        finally:
            closed.set()
            room.release()


class Paced(PartStream):
    def __init__(self, source: AnySource, lag: float) -> None:
        super().__init__(_Flow(source, lag), _Reader(may_be_plain=True))


def paced(source: AnySource, *, lag: float = 2.0) -> Paced:
    """A source whose text comes evenly, at the rate at which it arrives and at most `lag` seconds later."""
    if not 0 <= lag < inf:
        raise ValueError(f"lag is 0 or more seconds, not {lag}")
    return Paced(source, lag)
