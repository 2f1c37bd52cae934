"""Answers on Redis Streams, so that any worker serves or stops any of them.

| Key, after the prefix | Holds |
|---|---|
| `answer:ID` | The digest of the answer's key, its worker and its closing sentences |
| `frames:DIGEST` | Its stream of entries |
| `worker:NAME` | Nothing: it is the worker's lease, which lapses unless it is renewed |
| `inbox:NAME` | A stream of the answers that the worker is asked to stop, or whether it still runs them |

Every key expires. However many answers and readers it has, a worker runs three tasks: one writes all its own
answers, one reads all that it copies, and one keeps its keys from expiring and checks the others' leases.
"""

import asyncio
import json
import math
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import Context
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl, urlencode

from redis.asyncio import BlockingConnectionPool, Redis
from redis.exceptions import RedisError, ResponseError

from rillmark.serve.hub.job import LOG
from rillmark.serve.hub.live_answer import LiveAnswer, compact
from rillmark.serve.hub.redis_entries import GONE, LAST, Copy, Entry, Original, last_entry
from rillmark.serve.hub.redis_lease import Lease, milliseconds
from rillmark.serve.hub.ticks import Ticks

_CONNECTIONS = 16
#: Between two rounds of writing, or of reading, so that each carries many answers.
_PAUSE_SECONDS = 0.01
_WATCHES_A_LEASE = 4
_INBOX_ENTRIES = 10_000
_LOST = "the answer's worker died, or lost its connection to Redis"
#: Options of a URL that change the shape of keys and replies, or would starve the read that blocks.
_NOT_FROM_URL = {
    *("decode_responses", "encoding", "encoding_errors", "legacy_responses", "protocol"),
    *("max_connections", "socket_timeout", "timeout"),
}


class RedisStore:
    def __init__(self, url: str, prefix: str, keep: float, lease: float) -> None:
        if not isinstance(url, str):
            raise TypeError("the hub makes its own connections: give it Redis's URL, as a string")
        address, _, query = url.partition("?")
        url = f"{address}?{urlencode([pair for pair in parse_qsl(query) if pair[0] not in _NOT_FROM_URL])}"
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=_CONNECTIONS,
            timeout=lease,
            socket_timeout=lease,
            socket_connect_timeout=lease,
            protocol=2,
        )
        self._redis: Any = Redis.from_pool(pool)
        self._url, self._prefix, self._lease = url, prefix, lease
        self._keep_ms, self._lease_ms = milliseconds(keep), milliseconds(lease)
        self._name = ""  # chosen at the first use, since workers may be forked from one process
        self._inbox_cursor = b"0-0"
        self._originals: dict[str, Original] = {}  # by id, until their ends are written
        self._writing: set[str] = set()  # their streams, from before Redis has them
        self._copies: dict[str, Copy] = {}  # by stream
        self._unwritten: set[Original] = set()
        self._news = asyncio.Event()
        self._reached_at, self._failed_at = 0.0, -math.inf
        self._own_lease: Lease | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def add(self, answer: LiveAnswer) -> bool:
        self._begin()
        worker = self._key("worker", self._name)
        self._own_lease = self._own_lease or Lease(self._url, worker, self._lease)
        original, stream = Original(answer, self._note_news), self._stream(answer)
        (first,) = original.entries()
        record, life = compact([answer.digest, self._name, answer.notes]), self._keep_ms + self._lease_ms
        self._writing.add(stream)
        with _reaching_redis(), ExitStack() as unless_added:
            unless_added.callback(self._writing.remove, stream)
            steps = self._redis.pipeline()
            steps.set(worker, "", px=self._lease_ms)
            steps.xadd(stream, first.fields, first.id).pexpire(stream, life)
            steps.set(self._key("answer", answer.id), record, px=life, nx=True)
            if not (await steps.execute())[-1]:
                await self._redis.delete(stream)
                return False
            unless_added.pop_all()
        self._originals[answer.id] = original
        return True

    async def find(self, identity: str) -> LiveAnswer | None:
        if original := self._originals.get(identity):
            return original.answer
        self._begin()
        with _reaching_redis():
            if (record := await self._redis.get(self._key("answer", identity))) is None:
                return None
            digest, worker, *notes = json.loads(record)
            copy = Copy(LiveAnswer(identity, digest, Ticks(0), *notes), worker)
            stream = self._stream(copy.answer)
            if stream not in self._copies:
                await self._declare_lost([copy])
                copy.take(entries := await self._redis.xrange(stream))
                if copy.gone or not entries:
                    return None
                if copy.answer.closed:
                    return copy.answer
            shared = self._copies.setdefault(stream, copy)
            shared.wanted = True
            if shared is copy:  # The read in progress does not cover the new stream.
                await self._post(self._name, {"wake": ""})
                await self._post(worker, {"check": stream})
        return shared.answer

    async def stop(self, answer: LiveAnswer) -> None:
        if copy := self._copies.get(self._stream(answer)):
            with _reaching_redis():
                await self._post(copy.worker, {"stop": answer.id})
        else:
            answer.stop()

    async def aclose(self) -> None:
        deadline = monotonic() + self._lease  # after which the others take what is unwritten for lost
        while self._originals and monotonic() < deadline:
            await asyncio.sleep(_PAUSE_SECONDS)
        if self._own_lease:
            self._own_lease.release()
        tasks, self._tasks, self._own_lease = self._tasks, [], None
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._drop(list(self._copies))
        await self._redis.aclose()

    def _begin(self) -> None:
        if not self._tasks:
            self._name, self._reached_at = secrets.token_hex(8), monotonic()
            rounds = (
                (self._write, _PAUSE_SECONDS),
                (self._read, _PAUSE_SECONDS),
                (self._watch, self._lease / _WATCHES_A_LEASE),
            )
            # They outlast the request that happened to come first, and should not carry its context.
            self._tasks = [asyncio.create_task(self._repeat(*each), context=Context()) for each in rounds]

    async def _repeat(self, step: Callable[[], Awaitable[None]], pause: float) -> None:
        failing = False
        while self._tasks:  # Before Python 3.12, a time-out inside redis-py can swallow a cancellation.
            try:
                await step()
                failing = False
            except Exception:
                if not failing:
                    LOG.exception("the hub cannot use Redis, and keeps trying")
                failing, self._failed_at = True, monotonic()
                for original in self._originals.values():  # Redis may come back with less than it had.
                    original.note_loss()
            await asyncio.sleep(self._lease / 20 if failing else pause)

    def _note_news(self, original: Original) -> None:
        self._unwritten.add(original)
        self._news.set()

    async def _write(self) -> None:
        await self._news.wait()
        steps, written = self._redis.pipeline(), []
        for original in list(self._unwritten):
            answer, stream = original.answer, self._stream(original.answer)
            written.append((original, len(steps), answer.closed))
            for entry in original.entries():
                _append(steps, stream, entry, anew=original.vanished and answer.closed)
            if answer.closed:
                self._renew(steps, answer, self._keep_ms)
        self._unwritten.clear()
        self._news.clear()
        try:
            results = await steps.execute(raise_on_error=False)
        except RedisError:
            for original, _, _ in written:
                self._note_news(original)
            raise
        for original, index, closed in written:
            if results[index] is None and not (closed and original.vanished):  # Redis has lost the stream.
                original.vanished = True
                original.note_loss()
                if closed:
                    self._note_news(original)
                _give_up(original.answer)
            elif closed:
                del self._originals[original.answer.id]
                self._writing.remove(self._stream(original.answer))
            elif not isinstance(results[index], bytes):  # It was declared lost.
                _give_up(original.answer)

    async def _read(self) -> None:
        inbox = self._key("inbox", self._name)
        cursors = {inbox: self._inbox_cursor} | {stream: copy.cursor for stream, copy in self._copies.items()}
        copies = dict(self._copies)  # One that takes another's place meanwhile is at another cursor.
        for name, entries in await self._redis.xread(cursors, block=max(1, self._lease_ms // 4)):
            if (stream := name.decode()) == inbox:
                self._inbox_cursor = entries[-1][0]
                for _, fields in entries:
                    await self._obey({name.decode(): value.decode() for name, value in fields.items()})
            else:
                copies[stream].take(entries)
                if copies[stream].cursor == LAST and self._copies.get(stream) is copies[stream]:
                    del self._copies[stream]

    async def _obey(self, message: dict[str, str]) -> None:
        if original := self._originals.get(message.get("stop", "")):
            original.answer.stop()
        elif "check" in message and message["check"] not in self._writing:
            # Its end was written. So Redis refuses this, unless it has gone back to an earlier state.
            with suppress(ResponseError):
                await _append(self._redis, message["check"], GONE)

    async def _watch(self) -> None:
        for stream, copy in list(self._copies.items()):
            if not (copy.wanted or copy.answer.readers):
                self._drop([stream])
            copy.wanted = False
        steps, originals = self._redis.pipeline(), list(self._originals.values())
        for original in originals:
            self._renew(steps, original.answer, self._keep_ms + self._lease_ms)
        try:
            for original, kept in zip(originals, (await steps.execute())[1::2], strict=True):
                if not kept and not original.answer.closed:  # Its model may stall, and cause no write.
                    self._note_news(original)
            await self._declare_lost(list(self._copies.values()))
            # Only its worker knows how an answer without a stream has ended, and it has had time to say so.
            self._drop([stream for stream, copy in self._copies.items() if copy.misses > _WATCHES_A_LEASE])
        except RedisError:
            if monotonic() - self._reached_at > self._lease:
                self._drop(list(self._copies))
            raise
        self._reached_at = monotonic()

    async def _declare_lost(self, copies: list[Copy]) -> None:
        """End the streams of workers whose leases have lapsed, and note which streams are missing."""
        steps = self._redis.pipeline()
        for copy in copies:
            steps.exists(self._key("worker", copy.worker)).exists(self._stream(copy.answer))
        found = await steps.execute()
        if monotonic() - self._failed_at < 2 * self._lease:  # An outage lets the leases of the living lapse.
            return
        for copy, alive, kept in zip(copies, found[::2], found[1::2], strict=True):
            copy.misses += not kept
            if not alive:  # Redis refuses this if the answer has ended.
                _append(steps, self._stream(copy.answer), last_entry(_LOST))
        await steps.execute(raise_on_error=False)

    def _renew(self, steps: Any, answer: LiveAnswer, life_ms: int) -> None:
        steps.pexpire(self._key("answer", answer.id), life_ms)
        # Whoever has found the answer still gets its end.
        steps.pexpire(self._stream(answer), self._keep_ms + self._lease_ms)

    async def _post(self, worker: str, message: dict[str, str]) -> None:
        inbox, steps = self._key("inbox", worker), self._redis.pipeline()
        await steps.xadd(inbox, message, maxlen=_INBOX_ENTRIES).pexpire(inbox, self._lease_ms).execute()

    def _drop(self, streams: list[str]) -> None:
        for stream in streams:
            self._copies.pop(stream).answer.abandon()

    def _key(self, kind: str, name: str) -> str:
        return f"{self._prefix}:{kind}:{name}"

    def _stream(self, answer: LiveAnswer) -> str:
        return self._key("frames", answer.digest)


def _append(steps: Any, stream: str, entry: Entry, *, anew: bool = False) -> Any:
    return steps.xadd(
        stream, entry.fields, entry.id, nomkstream=not anew, minid=entry.oldest_needed, approximate=False
    )


def _give_up(answer: LiveAnswer) -> None:
    if answer.outcome is None:
        answer.error = _LOST
        answer.break_off("failed")
    answer.stop()


@contextmanager
def _reaching_redis() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        raise ConnectionError(f"the hub cannot use Redis: {error}") from error
