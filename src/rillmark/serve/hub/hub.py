"""The hub: what an application calls."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

from rillmark._lazy import naming_the_extra
from rillmark.answers.revisions.answer_run import AnswerRun
from rillmark.providers.sources import AnySource
from rillmark.render.html.live.frames import Frame
from rillmark.render.html.options import HtmlOptions
from rillmark.serve.hub.gathering import PendingSource
from rillmark.serve.hub.job import OnEnd, run_answer
from rillmark.serve.hub.keys import digest, new_key
from rillmark.serve.hub.live_answer import LiveAnswer
from rillmark.serve.hub.producers import Producer, RevisionProducer, SourceProducer
from rillmark.serve.hub.store import MemoryStore, Store
from rillmark.serve.hub.stored import StoredAnswer
from rillmark.serve.hub.ticks import Ticks
from rillmark.stream.parts import OUTCOME_NOTES

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from rillmark.serve.hub.web import Authorize


class AnswerHub:
    """Runs answers apart from any request, on one event loop. docs/hub.md explains the arguments.

    With a `redis_url`, every hub on that Redis serves and stops the answers of all the others.
    `options` are those of `to_html`.
    """

    def __init__(
        self,
        redis_url: str | None = None,
        *,
        keep: float = 600,
        interval: float = 1 / 30,
        max_running: int = 10_000,
        max_size: int = 2_000_000,
        max_kept: int = 64_000_000,
        show_errors: bool = False,
        lease: float = 10,
        prefix: str = "rillmark",
        **options: Any,
    ) -> None:
        if min(keep, lease, max_running, max_size, max_kept) <= 0 or interval < 0:
            raise ValueError("keep, lease and the maximums must be above 0, and interval not below it")
        self._options = HtmlOptions(**options)
        self._ticks, self._show_errors = Ticks(interval), show_errors
        self._max_running, self._max_size = max_running, max_size
        self._store: Store = (
            MemoryStore(keep, max_kept) if redis_url is None else _redis_store(redis_url, prefix, keep, lease)
        )
        self._starting: set[asyncio.Task[None]] = set()
        self._running: dict[LiveAnswer, asyncio.Task[None]] = {}

    async def start(
        self, id: str, source: AnySource | PendingSource, *, on_end: OnEnd | None = None, **options: Any
    ) -> str:
        """Returns at once, with the answer's address under `app`. The source is the hub's to close.

        `on_end` gets the `StoredAnswer`, however it ends, before any reader sees the end.
        """
        chosen = replace(self._options, **options)
        producer: Producer
        if isinstance(source, AnswerRun):
            producer = RevisionProducer(source, chosen, show_errors=self._show_errors)
        else:
            producer = SourceProducer(source, chosen, self._max_size)
        full = len(self._running) + len(self._starting) >= self._max_running
        key, notes = new_key(), {outcome: chosen.labels[outcome] for outcome in OUTCOME_NOTES}
        answer = LiveAnswer(id, digest(key.encode()), self._ticks, notes)
        starting = asyncio.create_task(self._start(answer, producer, on_end, full))
        self._starting.add(starting)
        starting.add_done_callback(self._starting.discard)
        # A request that is cancelled here must not leave an answer in the store that nothing produces.
        await asyncio.shield(starting)
        return f"{quote(id, safe='')}?key={key}"

    async def frames(self, id: str) -> AsyncGenerator[Frame, None]:
        """A snapshot, then frames until the end. An unknown or expired id raises `KeyError`."""
        answer = await self._store.find(id)
        if answer is None:
            raise KeyError(f"there is no answer {id!r}: it was never started, or it has expired")
        async with aclosing(answer.read()) as runs:
            async for run in runs:
                for message in run:
                    yield json.loads(message)

    async def get(self, id: str) -> StoredAnswer | None:
        """The answer so far, or None if the id is unknown or has expired."""
        answer = await self._store.find(id)
        return answer.stored() if answer else None

    async def wait(self, id: str) -> StoredAnswer | None:
        """`get`, once the answer has ended."""
        answer = await self._store.find(id)
        return await _ended(answer) if answer else None

    async def stop(self, id: str) -> StoredAnswer | None:
        """Close the model's stream, and `wait`. An answer that has ended stays as it is."""
        answer = await self._store.find(id)
        if answer is None:
            return None
        await self._store.stop(answer)
        return await _ended(answer)

    def app(self, authorize: "Authorize | None" = None) -> "ASGIApp":
        """To mount in Starlette or FastAPI. At an answer's address, GET reads it and DELETE stops it.

        By default a request needs the key in the address that `start` gave. With `authorize`, that decides.
        """
        with naming_the_extra():
            from rillmark.serve.hub.web import hub_app

        return hub_app(self._store, authorize)

    async def aclose(self) -> None:
        """Stop the answers that run here, wait for their `on_end`, and let go of the store."""
        if self._starting:
            await asyncio.wait(self._starting)
        for answer in self._running:
            answer.stop()
        if self._running:
            await asyncio.wait(self._running.values())
        await self._store.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    async def _open(self, identity: str) -> LiveAnswer:
        """An answer without a key, whose caller adds the frames, and closes it."""
        await self._add(answer := LiveAnswer(identity, "", self._ticks, self._options.labels))
        return answer

    async def _add(self, answer: LiveAnswer) -> None:
        # A browser would take "." and ".." out of an address.
        if not (isinstance(answer.id, str) and answer.id.isprintable() and answer.id.strip(".")):
            raise ValueError(f"an answer's id is a printable string, not empty or only dots: {answer.id!r}")
        if not await self._store.add(answer):
            raise ValueError(f"the answer {answer.id!r} has been started already")

    async def _start(self, answer: LiveAnswer, producer: Producer, on_end: OnEnd | None, full: bool) -> None:
        try:
            if full:
                raise RuntimeError(f"{self._max_running:,} answers are running, which is max_running")
            await self._add(answer)
        except BaseException:
            await producer.aclose()
            raise
        answer.on_stop = producer.stop
        self._running[answer] = asyncio.create_task(self._run(answer, producer, on_end))

    async def _run(self, answer: LiveAnswer, producer: Producer, on_end: OnEnd | None) -> None:
        try:
            await run_answer(answer, producer, on_end)
        finally:
            del self._running[answer]
            answer.failure = answer.error if self._show_errors else None
            answer.close()


async def _ended(answer: LiveAnswer) -> StoredAnswer:
    async for _ in answer.read():
        pass
    return answer.stored()


def _redis_store(url: str, prefix: str, keep: float, lease: float) -> Store:
    with naming_the_extra():
        from rillmark.serve.hub.redis_store import RedisStore
    return RedisStore(url, prefix, keep, lease)
