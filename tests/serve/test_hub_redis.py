"""A hub on a real Redis, when workers die or freeze, and when Redis itself does."""

import asyncio
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
import redis
from hubs import Model, on_loop, read_to_end, read_until, redis_server, until
from pages import FAILED, STOPPED

from rillmark import AnswerHub, HtmlView, to_html

LEASE = 1.0
TEXT = "- Some **bo"
SHOWN = to_html(TEXT + "**")
WORKER = f"""
import asyncio, sys, rillmark

async def model():
    try:
        yield {TEXT!r}
        while True:
            await asyncio.sleep(0.02)
            yield sys.argv[2]
    finally:
        print("closed", flush=True)

async def main():
    async with rillmark.AnswerHub(sys.argv[1], lease={LEASE}) as hub:
        await hub.start("a", model(), on_end=lambda answer: print(answer.outcome, flush=True))
        print("started", flush=True)
        await hub.wait("a")

asyncio.run(main())
"""


@pytest.fixture
def server():
    with redis_server() as started:
        yield started


@contextmanager
def worker(server, then=""):
    """Another process, whose answer goes on with `then` for ever."""
    command = [sys.executable, "-c", WORKER, server.url, then]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "started\n"
            yield process
        finally:
            process.kill()


@on_loop
async def test_another_process_reads_and_stops_an_answer(server):
    with worker(server) as owner:
        async with AnswerHub(server.url, lease=LEASE) as hub:
            await read_until(frames := hub.frames("a"), view := HtmlView(), "bo")
            await asyncio.sleep(2 * LEASE)  # A silent model is no dead worker.
            assert (await hub.stop("a")).outcome == "stopped"
            assert await read_to_end(frames, view) == ("stopped", SHOWN + STOPPED)
        assert owner.communicate(timeout=20)[0] == "closed\nstopped\n"


@on_loop
async def test_a_dead_worker_gives_failed_with_the_text_so_far(server):
    async with AnswerHub(server.url, lease=LEASE) as hub, AnswerHub(server.url, lease=LEASE) as late:
        with worker(server):
            await read_until(frames := hub.frames("a"), view := HtmlView(), "bo")
        stored = await hub.stop("a")
        assert await read_to_end(frames, view) == ("failed", SHOWN + FAILED)
        assert (stored.outcome, stored.html, stored.text) == ("failed", SHOWN + FAILED, TEXT)
        assert "worker died" in stored.error
        assert await late.get("a") == stored
    with redis.Redis.from_url(server.url) as client:
        # A key that never expires gives -1, and a lease that has lapsed since the scan -2.
        assert {client.ttl(key) != -1 for key in client.scan_iter()} == {True}


@on_loop
async def test_another_worker_ends_a_lost_answer_in_its_own_language(server):
    async with AnswerHub(server.url, lease=60) as owner, AnswerHub(server.url) as other:
        await owner.start("a", Model(), labels={"failed": "Kaputt & aus."})
        with redis.Redis.from_url(server.url) as client:
            client.delete(*client.keys("rillmark:worker:*"))
        (snapshot,) = [frame async for frame in other.frames("a")]
        assert ["note", "failed", "Kaputt & aus."] in snapshot["ops"]
        assert ">Kaputt &amp; aus.</p>" in (await other.get("a")).html


@on_loop
async def test_a_death_that_nobody_watched(server):
    with worker(server):
        await asyncio.sleep(0.2)
    await asyncio.sleep(LEASE * 1.2)
    async with AnswerHub(server.url) as hub:
        assert (await hub.get("a")).outcome == "failed"


@on_loop
async def test_a_frozen_worker_cannot_go_on_with_an_answer_that_has_failed(server):
    with worker(server, then="o") as owner:
        async with AnswerHub(server.url, lease=LEASE) as hub:
            owner.send_signal(signal.SIGSTOP)
            failed = await hub.wait("a")
            owner.send_signal(signal.SIGCONT)
            assert owner.communicate(timeout=20)[0] == "closed\nfailed\n"
            assert failed.outcome == "failed" and await hub.get("a") == failed


@pytest.mark.parametrize(("turns", "outcome"), [([0.5] * 6, "complete"), ([3], "failed")])
@on_loop
async def test_an_overloaded_worker_keeps_its_answers_and_a_blocked_one_does_not(server, turns, outcome):
    async def read():
        async with AnswerHub(server.url, lease=LEASE) as other:
            return await other.wait("a")

    async with AnswerHub(server.url, lease=LEASE) as owner:
        await owner.start("a", source := Model("One"))
        await read_until(owner.frames("a"), HtmlView(), "One")
        reader = asyncio.get_running_loop().run_in_executor(None, asyncio.run, read())
        for leases in turns:
            time.sleep(leases * LEASE)
            await asyncio.sleep(0)
        source.say(None)
        assert (await reader).outcome == outcome


@on_loop
async def test_a_long_answer_keeps_its_stream_short(server):
    lines = [f"Line {number} {'word ' * 100}\n\n" for number in range(1000)]
    async with AnswerHub(server.url, interval=0) as owner, AnswerHub(server.url) as other:
        await owner.start("a", source := Model())
        reader = asyncio.create_task(read_to_end(other.frames("a"), HtmlView()))
        for start in range(0, len(lines), 20):
            source.say(*lines[start : start + 20])
            await asyncio.sleep(0.02)
        source.say(None)
        assert await reader == ("complete", to_html(lines))
        assert (await other.get("a")).text == "".join(lines)
    with redis.Redis.from_url(server.url) as client:
        (stream,) = client.keys("rillmark:frames:*")
        entries = client.xrange(stream)
    assert entries[0][0] != b"1-0"
    assert sum(b"snapshot" in fields for _, fields in entries) == 2


@on_loop
async def test_broken_connections_and_refused_writes_lose_nothing(server):
    with redis.Redis.from_url(server.url) as client:
        async with AnswerHub(server.url, lease=4) as owner, AnswerHub(server.url, lease=4) as other:
            await owner.start("a", source := Model("One"))
            await read_until(frames := other.frames("a"), view := HtmlView(), "One")
            client.client_kill_filter(_type="normal")
            source.say(" two")
            await read_until(frames, view, "two")
            client.config_set("maxmemory", 1)
            source.say(" three", None)
            assert (await owner.wait("a")).outcome == "complete"
            await until(lambda: "errorstat_OOM" in client.info("errorstats"))
            client.config_set("maxmemory", 0)
            assert await read_to_end(frames, view) == ("complete", to_html("One two three"))
            assert (await other.get("a")).text == "One two three"


@on_loop
async def test_a_redis_that_loses_its_data_fails_the_answer_everywhere(server):
    async with AnswerHub(server.url, lease=LEASE) as owner, AnswerHub(server.url, lease=LEASE) as other:
        await owner.start("a", source := Model("One"), on_end=(told := []).append)
        await read_until(frames := other.frames("a"), view := HtmlView(), "One")
        with redis.Redis.from_url(server.url) as client:
            client.flushall()
        assert await read_to_end(frames, view) == ("failed", to_html("One") + FAILED)
        assert source.closed and (told[0].outcome, told[0].text) == ("failed", "One")


@on_loop
async def test_without_redis_nobody_waits_for_ever_and_the_owner_still_stores(server):
    async with AnswerHub(server.url, lease=LEASE) as owner, AnswerHub(server.url, lease=LEASE) as other:
        await owner.start("a", source := Model("One"), on_end=(told := []).append)
        await read_until(frames := other.frames("a"), view := HtmlView(), "One")
        server.kill()
        with pytest.raises(ConnectionError):
            await read_to_end(frames, view)
        with pytest.raises(ConnectionError, match="cannot use Redis"):
            await other.start("b", refused := Model())
        assert refused.closed
        source.say(" two", None)
        assert [await owner.wait("a")] == told and told[0].outcome == "complete"
        with redis_server(server.port):
            await other.start("b", "Back")
            assert (await owner.wait("b")).text == "Back"


@pytest.mark.parametrize(
    "options",
    [
        "decode_responses=True",
        "decode_responses=False",  # redis-py takes any text for true.
        "protocol=3",
        "legacy_responses=False",
        "encoding=ascii&encoding_errors=replace",
        "max_connections=1&timeout=0.001&socket_timeout=0.001",
    ],
)
@on_loop
async def test_the_options_of_a_url_that_other_clients_share_change_nothing(server, options, caplog):
    url = f"{server.url}?db=3&{options}&client_name=ours"
    async with AnswerHub(url, lease=LEASE) as owner, AnswerHub(url, lease=LEASE) as other:
        await owner.start("雨", source := Model("One"))
        await owner.start("雪", "Another")
        await read_until(frames := other.frames("雨"), view := HtmlView(), "One")
        source.say(" two")
        await read_until(frames, view, "two")
        assert (await other.stop("雨")).outcome == "stopped"
        assert await read_to_end(frames, view) == ("stopped", to_html("One two") + STOPPED)
        with redis.Redis.from_url(server.url) as client:
            assert ("ours", "3") in {(each["name"], each["db"]) for each in client.client_list()}
    assert not caplog.records


def test_a_client_is_no_url():
    with pytest.raises(TypeError, match="URL"):
        AnswerHub(redis.Redis(decode_responses=True))


@on_loop
async def test_an_answer_that_ended_while_redis_restarted_is_complete_for_its_readers(server):
    async with AnswerHub(server.url, lease=2) as owner, AnswerHub(server.url, lease=2) as other:
        await owner.start("a", source := Model("One"))
        await read_until(frames := other.frames("a"), view := HtmlView(), "One")
        server.kill()
        server.wait()
        source.say(" two", None)
        await owner.wait("a")
        with redis_server(server.port):
            assert await read_to_end(frames, view) == ("complete", to_html("One two"))


@on_loop
async def test_an_answer_that_vanished_with_its_ending_is_not_called_failed(server):
    async with AnswerHub(server.url, lease=LEASE) as other:
        with worker(server):
            await read_until(frames := other.frames("a"), view := HtmlView(), "bo")
        with redis.Redis.from_url(server.url) as client:
            client.flushall()
        with pytest.raises(ConnectionError):
            await read_to_end(frames, view)
        assert view.outcome is None and await other.get("a") is None


@on_loop
async def test_after_an_outage_a_worker_has_time_to_write_its_ending(server):
    """Every lease has lapsed by then, and a reader's worker may be the first to come back."""
    with worker(server) as owner, redis.Redis.from_url(server.url) as client:
        async with AnswerHub(server.url, lease=LEASE) as other:
            await read_until(other.frames("a"), HtmlView(), "bo")
            owner.send_signal(signal.SIGSTOP)
            server.send_signal(signal.SIGSTOP)
            await asyncio.sleep(1.5 * LEASE)
            server.send_signal(signal.SIGCONT)
            assert not client.keys("rillmark:worker:*")
            assert (await other.get("a")).outcome is None
            owner.send_signal(signal.SIGCONT)
            assert (await other.stop("a")).outcome == "stopped"


@on_loop
async def test_a_redis_that_goes_back_to_a_backup_leaves_no_reader_waiting(server):
    async with AnswerHub(server.url, lease=LEASE) as owner, AnswerHub(server.url, lease=LEASE) as other:
        await owner.start("a", source := Model("One"))
        await read_until(other.frames("a"), HtmlView(), "One")
        with redis.Redis.from_url(server.url) as client:
            backup = {key: client.dump(key) for key in client.keys("rillmark:[af]*")}
            source.say(" two", None)
            await other.wait("a")
            for key, value in backup.items():
                client.restore(key, 600_000, value, replace=True)
        with pytest.raises(ConnectionError):
            await other.wait("a")
        assert await other.get("a") is None
