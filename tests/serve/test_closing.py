"""`aclose` on a source or a wrapper, while an output reads it in another task."""

import asyncio
import io
import threading

import pytest
from hubs import Model, on_loop, until
from pages import STOPPED
from wire import chat

import rillmark

WRAPPERS = {
    "model": rillmark.ModelStream,
    "paced": lambda source: rillmark.paced(source, lag=0),
    "unwrap": rillmark.unwrap,
    "nested": lambda source: rillmark.unwrap(rillmark.paced(rillmark.ModelStream(source), lag=0)),
    "events": rillmark.aevents,
    "changed": lambda source: unchanged(unchanged(rillmark.aevents(source))),
    "run": lambda source: rillmark.repair("Task", lambda prompt: source).aevents(),
}
every_wrapper = pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
SO_FAR = "<p>Some <strong>bo</strong></p>\n" + STOPPED


def unchanged(events):
    return rillmark.amap_events(lambda event: event, events)


async def collect(stream):
    return [item async for item in stream]


async def turns():
    for _ in range(100):
        await asyncio.sleep(0)


async def patched(source):
    view = rillmark.HtmlView()
    async for frame in rillmark.apatches(source):
        view.apply(frame)
    return view.html()


async def in_hub(source):
    async with rillmark.AnswerHub() as hub:
        await hub.start("1", source)
        return (await hub.wait("1")).html


async def closed_in_stall(wrap, output, *, then=None):
    """What `output` gives. The model's cleanup takes a while, and is over when `aclose` returns."""
    stalls, cleaned = asyncio.Event(), []

    async def model():
        try:
            yield chat("Some **bo")
            stalls.set()
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            if then:
                yield then
            raise
        finally:
            await turns()
            cleaned.append(True)

    reader = asyncio.create_task(output(stream := wrap(model())))
    await stalls.wait()
    await turns()
    await asyncio.gather(stream.aclose(), stream.aclose())
    assert cleaned
    return await reader


@every_wrapper
@pytest.mark.parametrize("output", [patched, in_hub, rillmark.ato_html])
@on_loop
async def test_the_output_gets_the_rest_and_ends_as_stopped(wrap, output):
    assert await closed_in_stall(wrap, output) == SO_FAR


@every_wrapper
@on_loop
async def test_the_terminal_says_that_it_was_stopped(wrap):
    file = io.StringIO()
    await closed_in_stall(wrap, lambda source: rillmark.ashow(source, file=file))
    assert "Some bo" in file.getvalue() and "stopped" in file.getvalue()


@on_loop
async def test_a_source_that_swallows_its_cancellation_is_stopped_too():
    assert await closed_in_stall(rillmark.ModelStream, patched, then=chat("ld")) == SO_FAR


@pytest.mark.parametrize("wrap", [rillmark.aevents, lambda source: unchanged(rillmark.aevents(source))])
@on_loop
async def test_a_log_ends_as_stopped(wrap):
    records = await closed_in_stall(lambda source: rillmark.aencode(wrap(source)), collect)
    assert rillmark.to_html(rillmark.read_events(records)).endswith(STOPPED)


@pytest.mark.parametrize("wrap", [unchanged, rillmark.aencode])
@on_loop
async def test_events_from_elsewhere_end_as_stopped(wrap):
    reader = asyncio.create_task(collect(stream := wrap(Model(*rillmark.events("# One")))))
    await turns()
    await stream.aclose()
    assert "stopped" in str((await reader)[-1])


@pytest.mark.parametrize(
    ("text", "outcome"), [("# One\n# Two\n", "stopped"), ("Given at the end", "complete")]
)
@on_loop
async def test_closing_while_the_output_is_behind(text, outcome):
    stream = rillmark.ModelStream(source := Model(chat(text), chat("", "stop"), None))
    events = rillmark.aevents(stream, max_items=1)
    seen = [await anext(events)]
    await turns()
    await stream.aclose()
    seen += await collect(events)
    assert source.closed and [event.outcome for event in seen if event.type == "finish"] == [outcome]


@on_loop
async def test_a_stream_that_was_closed_unread_is_stopped():
    await (stream := rillmark.ModelStream(Model())).aclose()
    assert await patched(stream) == STOPPED


@on_loop
async def test_a_sync_source_is_closed_when_its_read_returns():
    stalls, gate, closed = threading.Event(), threading.Event(), threading.Event()

    def model():
        try:
            yield chat("Some **bo")
            stalls.set()
            gate.wait(20)
            yield chat("ld")
        finally:
            closed.set()

    reader = asyncio.create_task(patched(stream := rillmark.ModelStream(model())))
    await until(stalls.is_set)
    await stream.aclose()
    assert await reader == SO_FAR and stream.finish.outcome == "stopped"
    gate.set()
    await until(closed.is_set)
