"""The one timer of a hub, which ends its answers' pauses between frames, in the order in which they began.

Only a few end in one turn of the loop. So a busy worker goes round its answers, evenly and as fast as it can,
with fewer and larger frames, and the loop's other work goes on in between.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice

#: However many answers there are, a round takes at most about so many turns of the loop.
_TURNS_A_ROUND = 32
_FEWEST_A_TURN = 8


class Ticks:
    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._waiting: deque[tuple[float, Callable[[], None]]] = deque()

    def after_pause(self, tick: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time() + self._interval
        if not self._waiting:
            loop.call_at(due, self._run, loop)
        self._waiting.append((due, tick))

    def _run(self, loop: asyncio.AbstractEventLoop) -> None:
        waiting, now = self._waiting, loop.time()
        first = islice(waiting, max(_FEWEST_A_TURN, len(waiting) // _TURNS_A_ROUND))
        ticks = [tick for due, tick in first if due <= now]
        for _ in ticks:
            waiting.popleft()
        if waiting:
            loop.call_at(waiting[0][0], self._run, loop)
        for tick in ticks:
            tick()
