"""The bounded queue, measured in counts and turns of the event loop."""

import asyncio
import contextlib
import functools
import gc
import io
import itertools
import subprocess
import sys
import threading

import pytest
from documents import any_document, chunk_sizes, in_chunks
from hypothesis import given, settings, strategies as st
from pages import FAILED, STOPPED
from wire import chat

import rillmark
from rillmark import CodeBatch, CodeLine, Preview

CODE = ["> ```\r\n", *(f"> line {number}\r\n" if number % 7 else ">\n" for number in range(60)), "> ```\n"]
both = pytest.mark.parametrize("stream", [rillmark.aevents, rillmark.apatches])


def in_loop(test):
    """Runs an async test, and fails it if it leaves a task or an error that no one saw."""

    @functools.wraps(test)
    def run(**arguments):
        async def checked():
            unseen = []
            asyncio.get_running_loop().set_exception_handler(lambda loop, context: unseen.append(context))
            async with asyncio.timeout(60):
                await test(**arguments)
            assert asyncio.all_tasks() == {asyncio.current_task()}
            gc.collect(0)
            assert unseen == []

        asyncio.run(checked())

    return run


async def turns(count):
    for _ in range(count):
        await asyncio.sleep(0)


async def collect(stream, delay=0):
    items = []
    async for item in stream:
        items.append(item)
        await turns(delay)
    return items


def singly(events):
    return [one for event in events for one in (event.split() if type(event) is CodeBatch else [event])]


def html(frames):
    view = rillmark.HtmlView()
    for frame in frames:
        view.apply(frame)
    assert [frame["seq"] for frame in frames] == list(range(1, len(frames) + 1))
    assert view.ended
    return view.html()


class Source:
    """Never suspends until its chunks are used up. Then it ends, fails or stalls."""

    def __init__(self, chunks, then=StopAsyncIteration):
        self.chunks, self.then, self.read, self.closed = iter(chunks), then, 0, 0

    def __aiter__(self):
        return self

    async def __anext__(self):
        for chunk in self.chunks:
            self.read += 1
            return chunk
        if self.then == "stall":
            await asyncio.Event().wait()
        raise self.then

    async def aclose(self):
        await turns(3)
        self.closed += 1


@settings(max_examples=225)
@given(
    text=any_document,
    sizes=chunk_sizes,
    delay=st.sampled_from([0, 1, 5, 40]),
    max_items=st.sampled_from([99, 3, 1]),
    max_size=st.sampled_from([9999, 40, 1]),
)
@in_loop
async def test_any_pace_gives_the_same_document(text, sizes, delay, max_items, max_size):
    chunks, bounds = in_chunks(text.encode(), sizes), {"max_items": max_items, "max_size": max_size}
    events = await collect(rillmark.aevents(Source(chunks), preview=True, **bounds), delay)
    assert [e for e in singly(events) if type(e) is not Preview] == list(rillmark.events(text))
    assert html(await collect(rillmark.apatches(Source(chunks), **bounds), delay)) == rillmark.to_html(text)


@pytest.mark.parametrize("chunks", [CODE, ["".join(CODE)], list("".join(CODE))])
@in_loop
async def test_a_fast_consumer_gets_everything_singly(chunks):
    events = await collect(rillmark.aevents(Source(chunks), preview=True))
    assert events == list(rillmark.events(chunks, preview=True))
    assert await collect(rillmark.apatches(Source(chunks))) == list(rillmark.patches(chunks))


@in_loop
async def test_waiting_code_lines_merge_and_lose_nothing():
    events = await collect(rillmark.aevents(Source(CODE)), 100)
    (batch,) = (event for event in events if isinstance(event, CodeLine))
    assert batch.text == next(rillmark.code_blocks(CODE)).code
    assert singly(events) == list(rillmark.events(CODE))
    assert await collect(rillmark.aevents(Source(CODE), batch=False), 100) == singly(events)


@in_loop
async def test_only_the_newest_preview_waits():
    stream = rillmark.aevents(Source("# A\nsome words", "stall"), preview=True, max_items=2)
    await anext(stream)
    await turns(100)
    assert (await anext(stream)).type == "heading"
    assert list((await anext(stream)).events[0].inlines) == ["some words"]
    await stream.aclose()


@in_loop
async def test_waiting_frames_merge():
    text = "word " * 10
    frames = await collect(rillmark.apatches(Source(text)), 200)
    assert len(frames) == 2
    assert len(frames[1]["ops"]) <= 3
    assert html(frames) == rillmark.to_html(text)


@both
@pytest.mark.parametrize("bound", [{"max_items": 5}, {"max_size": 500}])
@in_loop
async def test_a_full_queue_pauses_the_source(stream, bound):
    source = Source(["# " + "x" * 100 + "\n"] * 1000)
    items = stream(source, **bound)
    await anext(items)
    await turns(200)
    assert source.read == 1 + 5
    await anext(items)
    await turns(200)
    assert 6 < source.read <= 11
    await items.aclose()


@both
@pytest.mark.parametrize(
    "way", ["break", "aclosing", "aclose", "unread", "cancel", "cancel twice", "encoder", "end"]
)
@in_loop
async def test_every_way_out_closes_the_source(stream, way):
    source = Source(CODE, StopAsyncIteration if way == "end" else "stall")
    items = stream(source)
    if way == "break":
        async for _ in items:
            break
        await turns(20)
    elif way == "aclosing":
        async with contextlib.aclosing(items):
            async for _ in items:
                break
        assert source.closed == 1
        await turns(5)
    elif way.startswith("cancel"):
        task = asyncio.create_task(collect(items))
        await turns(500)
        for _ in way.split():
            task.cancel()
            await turns(2)
        with pytest.raises(asyncio.CancelledError):
            await task
        await turns(20 if way == "cancel twice" else 0)
    elif way == "end":
        await collect(items)
    else:
        items = rillmark.aencode(items) if way == "encoder" else items
        if way != "unread":
            await anext(items)
        await items.aclose()
    assert source.closed == 1


@both
@pytest.mark.parametrize("delay", [0, 50])
@in_loop
async def test_a_failure_arrives_after_the_open_leaf(stream, delay):
    source, items = Source([b"# A\n\nopen ", b"leaf\xc3"], ConnectionError("lost")), []
    with pytest.raises(ConnectionError, match="lost"):
        async for item in stream(source, max_items=1):
            items.append(item)
            await turns(delay)
    if stream is rillmark.aevents:
        assert items[:-1] == list(rillmark.events("# A\n\nopen leaf")) and items[-1].outcome == "failed"
    else:
        assert html(items) == rillmark.to_html("# A\n\nopen leaf") + FAILED
    assert source.closed == 1


@in_loop
async def test_a_sync_source_leaves_the_loop_free_and_is_closed():
    gate, closed = threading.Event(), threading.Event()

    def source():
        try:
            yield "# A\n"
            assert gate.wait(20)
            yield "# B\n"
            yield from ["more"] * 10**6
        finally:
            closed.set()

    held = source()
    items = rillmark.aevents(held)
    await anext(items)
    await turns(20)
    gate.set()
    assert (await anext(items)).inlines == ("B",)
    await items.aclose()
    assert closed.wait(20)


@pytest.mark.parametrize("wrap", [lambda source: source, rillmark.ModelStream])
@in_loop
async def test_provider_chunks_end_in_a_finish_event(wrap):
    source = Source([chat("Hel"), chat("lo", "stop")])
    paragraph, finish = await collect(rillmark.aevents(wrap(source)))
    assert (paragraph.inlines, finish.reason, source.closed) == (("Hello",), "stop", 1)


@both
@in_loop
async def test_leaving_a_model_stream_closes_what_it_reads(stream):
    source = Source([chat("# A\n")], "stall")
    items = stream(rillmark.ModelStream(source))
    await anext(items)
    await items.aclose()
    assert source.closed == 1


@in_loop
async def test_a_reset_starts_a_new_document():
    chunks = ["```\nold\n", "old\n", rillmark.Reset(0, 0, 0), "# New\n"]
    assert singly(await collect(rillmark.aevents(Source(chunks)), 50)) == list(rillmark.events(chunks))
    assert html(await collect(rillmark.apatches(Source(chunks)), 50)) == "<h1>New</h1>\n"
    assert await collect(rillmark.apatches(Source(chunks))) == list(rillmark.patches(chunks))


@in_loop
async def test_a_failed_model_stream_gives_its_text_then_its_finish():
    events = []
    with pytest.raises(ConnectionError):
        async for event in rillmark.aevents(Source([chat("Half")], ConnectionError("lost"))):
            events.append(event)
    assert (events[0].inlines, events[1].error) == (("Half",), "lost")


@both
def test_bad_options_fail_at_the_call(stream):
    with pytest.raises(ValueError, match="at least 1"):
        stream("", max_items=0)
    with pytest.raises(ValueError, match="dialect"):
        stream("", dialect="none")


def test_importing_the_package_does_not_load_asyncio():
    check = "import sys, rillmark; rillmark.encode; rillmark.read_events; sys.exit('asyncio' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


class Gated(Source):
    """Stalls at a None among its chunks, until the gate opens."""

    def __init__(self, chunks):
        super().__init__(chunks)
        self.gate = asyncio.Event()

    async def __anext__(self):
        while (chunk := await super().__anext__()) is None:
            await self.gate.wait()
        return chunk


STREAMS = {
    "events": rillmark.aevents,
    "patches": rillmark.apatches,
    "html": rillmark.aiter_html,
    "model": rillmark.ModelStream,
    "unwrap": rillmark.unwrap,
    "encoded": lambda source: rillmark.aencode(rillmark.aevents(source)),
    "changed": lambda source: rillmark.amap_events(lambda event: event, rillmark.aevents(source)),
    "run": lambda source: rillmark.repair("Task", lambda prompt: source).apatches(),
}
every_stream = pytest.mark.parametrize("stream", STREAMS.values(), ids=STREAMS)


@every_stream
@in_loop
async def test_a_time_out_loses_nothing(stream):
    source, seen = Gated(["# One\n", None, "# Two\n"]), []
    items = stream(source)
    for _ in range(2):
        with pytest.raises(TimeoutError):
            while True:
                seen.append(await asyncio.wait_for(anext(items), 0.05))
    source.gate.set()
    seen += await collect(items)
    assert "One" in str(seen) and "Two" in str(seen) and source.closed == 1


@every_stream
@in_loop
async def test_closing_from_another_task_ends_the_read_and_the_source(stream):
    source = Source(["# One\nSome **bo"], "stall")
    items = stream(source)
    reader = asyncio.create_task(collect(items))
    while not source.read:
        await asyncio.sleep(0.001)
    await turns(50)
    await items.aclose()
    assert source.closed == 1 and "One" in str(await reader)


@in_loop
async def test_a_reader_whose_stream_is_closed_learns_that_it_was_stopped():
    items = rillmark.apatches(Source(["Some **bo"], "stall"))
    reader = asyncio.create_task(collect(items))
    await turns(50)
    await items.aclose()
    assert html(await reader) == "<p>Some <strong>bo</strong></p>\n" + STOPPED


@every_stream
@pytest.mark.parametrize("way", ["break", "cancel", "drop"])
@in_loop
async def test_leaving_any_stream_closes_its_source(stream, way):
    source = Source(["# One\n", "# Two\n"], "stall")
    items = stream(source)
    while not source.read:
        await anext(items)
    if way == "break":
        async for _ in items:
            break
    elif way == "cancel":
        task = asyncio.create_task(collect(items))
        await turns(50)
        task.cancel()
        await asyncio.wait([task])
    else:
        del items
    await turns(50)
    assert source.closed == 1


@in_loop
async def test_a_cancelled_loop_does_not_end_in_silence():
    loop = aiter(rillmark.aevents(Source([], "stall")))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(anext(loop), 0.01)
    with pytest.raises(RuntimeError, match=r"anext\(stream\)"):
        await anext(loop)


@pytest.mark.parametrize(("seconds", "fewest", "most"), [(0, 1, 60), (1, 1000, 5000)])
def test_the_loop_turns_by_time_and_not_by_chunk(monkeypatch, seconds, fewest, most):
    async def count_turns():
        work, count = asyncio.create_task(collect(rillmark.apatches(Source(["word "] * 1000)))), 0
        while not work.done():
            count += 1
            await asyncio.sleep(0)
        return count

    for module in ("async_sources", "relay"):
        monkeypatch.setattr(f"rillmark.providers.{module}.monotonic", itertools.count(0, seconds).__next__)
    assert fewest <= asyncio.run(count_turns()) <= most


@pytest.mark.parametrize("count", [1, 2, 30, 200])
@in_loop
async def test_no_output_is_held_back_while_the_source_waits(count):
    stream = rillmark.aiter_html(Source(["# A\n"] * count, "stall"))
    assert [await anext(stream) for _ in range(count)] == ["<h1>A</h1>\n"] * count
    await stream.aclose()


@pytest.mark.parametrize("wrap", [str, lambda text: chat(text, "stop")])
@in_loop
async def test_the_loop_turns_during_one_large_chunk(wrap, monkeypatch):
    monkeypatch.setattr("rillmark.providers.async_sources.monotonic", itertools.count().__next__)
    text, count = "A **short** paragraph.\n\n" * 4000 + "long *one* " * 4000, 0
    work = asyncio.create_task(rillmark.ato_html([wrap(text)]))
    while not work.done():
        count += 1
        await asyncio.sleep(0)
    assert count > 50 and work.result() == rillmark.to_html(text)


@in_loop
async def test_each_async_form_agrees_with_its_twin(tmp_path):
    chunks, files = ["# A [x][y]\n```py file=a.py\nx", " = 1\n```\n"], [io.StringIO(), io.StringIO()]
    assert "".join(await collect(rillmark.aiter_html(Source(chunks)))) == rillmark.to_html(chunks)
    assert await collect(rillmark.acode_blocks(Source(chunks))) == list(rillmark.code_blocks(chunks))
    assert await rillmark.acheck(Source(chunks)) == rillmark.check(chunks) != []
    assert await rillmark.aplan_edits(Source(chunks), tmp_path) == rillmark.plan_edits(chunks, tmp_path)
    await rillmark.ashow(Source(chunks), file=files[0])
    rillmark.show(chunks, file=files[1])
    assert files[0].getvalue() == files[1].getvalue() != ""
