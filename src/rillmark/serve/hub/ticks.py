"""The one timer of a hub, which ends its answers' pauses between frames, in the order in which they began.

Only a share ends in one turn of the loop. So a busy worker goes round its answers evenly,
with fewer and larger frames, and the loop's other work goes on in between.
"""

import asyncio
from collections import deque
from collections.abc import Callable

#: More turns would wake each source more often, and fewer would keep a finished frame waiting.
_TURNS_A_ROUND = 8
_FEWEST_A_TURN = 32


class Ticks:
    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._waiting: deque[tuple[float, Callable[[], None]]] = deque()
        self._loop: asyncio.AbstractEventLoop | None = None  # the one on which the timer is set

    def after_pause(self, tick: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time() + self._interval
        if loop is not self._loop:  # A hub may outlive a loop, whose timer then never fires.
            self._waiting.clear()
        if not self._waiting:
            self._loop = loop
            loop.call_at(due, self._run, loop)
        self._waiting.append((due, tick))

    def _run(self, loop: asyncio.AbstractEventLoop) -> None:
        waiting, now = self._waiting, loop.time()
        share = max(_FEWEST_A_TURN, len(waiting) // _TURNS_A_ROUND)
        ticks = [waiting.popleft()[1] for _ in range(share) if waiting and waiting[0][0] <= now]
        if waiting:
            loop.call_at(waiting[0][0], self._run, loop)
        for tick in ticks:
            tick()
