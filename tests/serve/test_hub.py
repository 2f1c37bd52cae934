"""What a hub promises on either store. On Redis, one hub starts each answer and another reads it."""

import asyncio
import json
import subprocess
import sys
import threading
import uuid
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import pytest
from hubs import Model, on_loop, read_to_end, read_until, redis_server, until
from models import model
from pages import FAILED, STOPPED, TRUNCATED
from serving import HOOKS, replay

import rillmark
from rillmark import AnswerHub, HtmlView, StoredAnswer, to_html
from rillmark.serve.hub.ticks import Ticks

SAMPLES = sorted((Path(__file__).parents[2] / "benchmarks/samples").glob("*.md"))


@pytest.fixture(scope="module", params=["memory", "redis"])
def redis_url(request):
    if request.param == "memory":
        yield None
    else:
        with redis_server() as server:
            yield server.url


@pytest.fixture
def hubs(redis_url):
    @asynccontextmanager
    async def pair(**options):
        options["prefix"] = uuid.uuid4().hex
        async with AnswerHub(redis_url, **options) as owner, AnswerHub(redis_url, **options) as other:
            yield owner, other if redis_url else owner

    return pair


@on_loop
async def test_readers_who_join_at_any_time_end_with_the_final_html(hubs):
    async def answer(owner, other, name, text):
        source, readers = Model(), []
        await owner.start(name, source)
        for start in range(0, len(text), 7):
            source.say(text[start : start + 7])
            if start % 140 == 0:
                readers.append(asyncio.create_task(read_to_end(other.frames(name), HtmlView())))
                await asyncio.sleep(0.01)
        source.say(None)
        html = to_html(text, hooks=HOOKS)
        assert set(await asyncio.gather(*readers)) == {("complete", html)}
        assert await other.get(name) == StoredAnswer(name, "complete", html, text)
        (snapshot,) = [frame async for frame in other.frames(name)]
        assert replay([snapshot]) == html

    assert SAMPLES
    async with hubs(hooks=HOOKS, interval=0.002) as pair:
        await asyncio.gather(*(answer(*pair, path.name, path.read_text("utf-8")) for path in SAMPLES))


@on_loop
async def test_an_answer_outlives_its_readers(hubs):
    async with hubs() as (owner, other):
        await owner.start("a", source := Model("One"))
        await read_until(frames := other.frames("a"), HtmlView(), "One")
        await frames.aclose()
        assert await other.get("a") == StoredAnswer("a", None, to_html("One"), "One")
        source.say(" two", None)
        assert (await other.wait("a")).html == to_html("One two")


@on_loop
async def test_a_stop_closes_a_stalled_model(hubs):
    async with hubs() as (owner, other):
        await owner.start("a", source := Model("Some **bo"), on_end=(told := []).append)
        await read_until(frames := other.frames("a"), view := HtmlView(), "bo")
        stored, again = await asyncio.gather(other.stop("a"), other.stop("a"))
        assert source.closed
        html = to_html("Some **bo**") + STOPPED
        assert [stored] == [again] == told == [StoredAnswer("a", "stopped", html, "Some **bo")]
        assert await read_to_end(frames, view) == ("stopped", html)
        assert await other.stop("a") == stored


@on_loop
async def test_a_stop_straight_after_the_start(hubs):
    async with hubs() as (owner, _):
        await owner.start("a", source := Model())
        assert (await owner.stop("a")).html == STOPPED
        assert source.closed


@pytest.mark.parametrize("reaction", ["return", "go on", "raise"])
@on_loop
async def test_a_source_that_swallows_its_cancellation_is_still_stopped(reaction):
    async def stubborn():
        yield "So far"
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            if reaction == "raise":
                raise OSError("closed") from None
        while reaction == "go on":
            yield " and on"

    async with AnswerHub() as hub:
        await hub.start("a", stubborn())
        await read_until(hub.frames("a"), HtmlView(), "far")
        assert (await hub.stop("a")).html == to_html("So far") + STOPPED


@on_loop
async def test_a_sync_source_that_blocks_is_stopped_at_once_and_closed_later():
    release, closed = threading.Event(), threading.Event()

    def blocking():
        try:
            yield "So far"
            release.wait(30)
            yield " and on"
        finally:
            closed.set()

    async with AnswerHub() as hub:
        await hub.start("a", blocking())
        await read_until(hub.frames("a"), HtmlView(), "far")
        assert (await hub.stop("a")).text == "So far"
        release.set()
        await until(closed.is_set)


@on_loop
async def test_an_error_reaches_the_application_and_the_log_but_no_reader(hubs, caplog):
    async with hubs() as (owner, other):
        await owner.start("a", Model("So far", OSError("key sk-123 is wrong")))
        frames = [frame async for frame in other.frames("a")]
        assert replay(frames) == to_html("So far") + FAILED
        assert "sk-123" not in json.dumps(frames)
        assert (await other.get("a")).error == "key sk-123 is wrong"
    assert "key sk-123 is wrong" in caplog.text


@on_loop
async def test_what_is_stored_of_a_providers_stream(hubs):
    def chunk(reason=None, **delta):
        return {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}

    usage = {"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 9}}
    async with hubs() as (owner, other):
        await owner.start(
            "a", [chunk(reasoning_content="Hm"), chunk("length", content="The dose is 1"), usage]
        )
        stored = await other.wait("a")
    assert (stored.outcome, stored.text, stored.usage) == ("truncated", "The dose is 1", rillmark.Usage(3, 9))
    assert "Hm" in stored.html and stored.html.endswith(TRUNCATED)


@on_loop
async def test_the_text_follows_resets_bytes_and_tools(hubs):
    async with hubs() as (owner, other):
        await owner.start("a", source := Model("Wrong"), tools=True)
        await read_until(frames := other.frames("a"), view := HtmlView(), "Wrong")
        rest = [b"\xe9", b"\x9b\xa8?", rillmark.ToolCall("1", "look", "{}"), "Yes."]
        source.say(rillmark.Reset(0, 0, 0), *rest, None)
        assert await read_to_end(frames, view) == ("complete", to_html(rest, tools=True))
        assert (await other.get("a")).text == "雨?\n\nYes."


@on_loop
async def test_the_text_has_nothing_that_a_database_refuses(hubs):
    async with hubs() as (owner, other):
        await owner.start("a", ["Rain \ud83c", "\udf27, half \ud83c and \0."])
        assert (await other.wait("a")).text == "Rain 🌧, half \ufffd and \ufffd."


@on_loop
async def test_a_source_of_events_has_its_markdown_as_text(hubs):
    withdrawn = [*rillmark.events("Wrong"), rillmark.Reset(0, 0, 0)]
    events = list(rillmark.events("<think>Hm</think>\nSome *words*\n\n- One\n- Two"))
    async with hubs() as (owner, other):
        await owner.start("a", withdrawn + events)
        assert (await other.wait("a")).text == "Some *words*\n\n- One\n- Two\n"
        await owner.start("b", Model(*events[:-4]))
        await read_until(other.frames("b"), HtmlView(), "One")
        assert (await other.stop("b")).text == "Some *words*\n\n- One\n"


@on_loop
async def test_a_coroutine_is_awaited_for_its_source(hubs):
    async def create(source):
        if source is None:
            await asyncio.sleep(3600)
        if isinstance(source, Exception):
            raise source
        return source

    async with hubs() as (owner, other):
        await owner.start("whole", create(source := Model("One", None)))
        assert await other.wait("whole") == StoredAnswer("whole", "complete", to_html("One"), "One")
        assert source.closed
        await owner.start("refused", create(OSError("no key")))
        assert await other.wait("refused") == StoredAnswer("refused", "failed", FAILED, "", "no key")
        await owner.start("stalled", create(None))
        assert (await other.stop("stalled")).html == STOPPED
        with pytest.raises(ValueError, match="started already"):
            await owner.start("whole", unused := create("Two"))
        assert unused.cr_frame is None


@on_loop
async def test_an_awaited_stream_of_an_sdk_fails_if_it_is_empty():
    async def create():
        return type("AsyncStream", (Model,), {"__module__": "openai._streaming"})(None)

    async with AnswerHub() as hub:
        await hub.start("a", await create())
        await hub.start("b", create())
        assert (await hub.wait("b")).outcome == (await hub.wait("a")).outcome != "complete"


@on_loop
async def test_readers_see_the_end_only_after_on_end(hubs):
    told, release = asyncio.Event(), asyncio.Event()

    async def save(answer):
        told.set()
        await release.wait()
        raise OSError("the disk is full")

    async with hubs() as (owner, other):
        await owner.start("a", "All of it", on_end=save)
        await told.wait()
        await read_until(frames := other.frames("a"), view := HtmlView(), "All of it")
        stopping = asyncio.create_task(other.stop("a"))
        await asyncio.sleep(0.1)
        assert not view.ended and not stopping.done()
        release.set()
        assert await read_to_end(frames, view) == ("complete", to_html("All of it"))
        assert (await stopping).outcome == "complete"


@on_loop
async def test_an_id_starts_once(hubs):
    async with hubs() as (owner, other):
        first, second = Model("One"), Model("Two")
        await owner.start("a", first)
        with pytest.raises(ValueError, match="started already"):
            await other.start("a", second)
        assert (first.closed, second.closed) == (False, True)
        first.say(None)
        assert (await other.wait("a")).text == "One"


@on_loop
async def test_finished_answers_expire_and_running_ones_do_not(hubs):
    async with hubs(keep=0.2) as (owner, other):
        await owner.start("running", Model())
        await owner.start("a", "Text")
        await owner.wait("a")
        while await other.get("a"):
            await asyncio.sleep(0.02)
        assert await other.stop("a") is await other.wait("a") is None
        with pytest.raises(KeyError, match="expired"):
            await anext(other.frames("a"))
        assert await other.get("running")
        await other.start("a", Model("Again"))  # It runs on, so it cannot expire before it is read.
        await read_until(other.frames("a"), HtmlView(), "Again")


@on_loop
async def test_closing_the_hub_stops_and_stores_its_answers(hubs):
    async with hubs() as (owner, other):
        await owner.start("a", source := Model("So far"), on_end=(told := []).append)
        await read_until(frames := other.frames("a"), view := HtmlView(), "far")
        await owner.aclose()
        assert source.closed and told[0].outcome == "stopped"
        assert await read_to_end(frames, view) == ("stopped", told[0].html)


@on_loop
async def test_a_request_that_is_cancelled_while_it_starts_an_answer(hubs):
    async with hubs() as (owner, other):
        request = asyncio.create_task(owner.start("a", "Text", on_end=(told := []).append))
        await asyncio.sleep(0)
        request.cancel()
        await until(lambda: told)
        assert (await other.wait("a")).outcome == "complete"


@pytest.mark.parametrize("show_errors", [False, True])
@on_loop
async def test_a_refinement_keeps_its_state_and_hides_its_reasons(hubs, show_errors):
    run = rillmark.draft_then_refine("Task", draft=model(["A draft"]), refine=model([OSError("sk-123")]))
    async with hubs(show_errors=show_errors) as (owner, other):
        await owner.start("a", run)
        assert await read_to_end(other.frames("a"), view := HtmlView()) == ("complete", to_html("A draft"))
        assert view.notes == [("refine-failed", "sk-123" if show_errors else "the model failed")]
        assert (await other.get("a")).text == "A draft"


@on_loop
async def test_a_refinement_is_stopped():
    source = Model("Some **bo")
    async with AnswerHub() as hub:
        await hub.start("a", rillmark.draft_then_refine("Task", draft=lambda _: source, refine=model([])))
        await read_until(hub.frames("a"), HtmlView(), "bo")
        stored = await hub.stop("a")
    assert (stored.html, stored.text) == (to_html("Some **bo**") + STOPPED, "Some **bo")
    assert source.closed


@on_loop
async def test_frames_are_merged_and_the_first_is_prompt():
    async with AnswerHub(interval=60) as hub:
        await hub.start("a", source := Model())
        snapshot = await anext(frames := hub.frames("a"))
        source.say("First ")
        first = await anext(frames)
        for chunk in [*["word "] * 500, None]:
            source.say(chunk)
            await asyncio.sleep(0)
        rest = [frame async for frame in frames]
    assert "First" in replay([snapshot, first])
    assert len(rest) <= 3 and replay([snapshot, first, *rest]) == to_html("First " + "word " * 500)


def test_a_hub_outlives_a_loop_that_ended_in_a_pause():
    hub = AnswerHub(interval=0.05)

    async def answer(name):
        await hub.start(name, source := Model("One"))
        await read_until(frames := hub.frames(name), view := HtmlView(), "One")
        source.say(" two")
        await asyncio.wait_for(read_until(frames, view, "two"), 20)
        await hub.stop(name)

    asyncio.run(answer("a"))
    asyncio.run(answer("b"))


@on_loop
async def test_pauses_end_in_order_and_the_loop_turns_between_them():
    ticks, ended, counts = Ticks(0), [], set()
    for number in range(1000):
        ticks.after_pause(partial(ended.append, number))
    while len(ended) < 1000:
        counts.add(len(ended))
        await asyncio.sleep(0)
    assert ended == list(range(1000)) and len(counts) >= 8


@on_loop
async def test_text_that_waits_for_its_frame_is_kept_by_a_stop_or_an_error():
    async with AnswerHub(interval=60) as hub:
        for name, ending, note in (("stopped", [], STOPPED), ("failed", [OSError()], FAILED)):
            await hub.start(name, source := Model("One"))
            await read_until(hub.frames(name), HtmlView(), "One")
            source.say(" two", " three", *ending)
            await asyncio.sleep(0.01)
            assert (await hub.stop(name)).html == to_html("One two three") + note


@on_loop
async def test_a_source_is_read_and_closed_by_one_task():
    tasks = []

    async def endless():
        tasks.append(asyncio.current_task())
        try:
            while True:
                yield "word "
        finally:
            tasks.append(asyncio.current_task())

    async with AnswerHub() as hub:
        await hub.start("a", endless())
        await read_until(hub.frames("a"), HtmlView(), "word")
    reader, closer = tasks
    assert reader is closer


@on_loop
async def test_a_stalled_reader_gets_a_snapshot_and_the_others_every_frame():
    line = "word " * 200 + "\n\n"
    async with AnswerHub(interval=0) as hub:
        await hub.start("a", source := Model("Begin\n\n"))
        await read_until(quick := hub.frames("a"), quick_view := HtmlView(), "Begin")
        await read_until(stalled := hub.frames("a"), stalled_view := HtmlView(), "Begin")
        for _ in range(40):
            source.say(line * 10)
            quick_view.apply(frame := await anext(quick))
            assert "v" not in frame
        source.say(None)
        await read_to_end(quick, quick_view)
        (snapshot,) = [frame async for frame in stalled]
    assert "v" in snapshot
    stalled_view.apply(snapshot)
    assert quick_view.html() == stalled_view.html() == to_html("Begin\n\n" + line * 400)


@pytest.mark.parametrize("piece", ["word ", rillmark.ReasoningText("word "), *rillmark.events("---")])
@on_loop
async def test_an_endless_answer_is_cut_off(piece):
    async def endless():
        while True:
            yield piece

    async with AnswerHub(max_size=1000, reasoning=False) as hub:
        await hub.start("a", endless())
        stored = await hub.wait("a")
    assert stored.outcome == "truncated" and stored.html.endswith(TRUNCATED)
    room = 2000 if isinstance(piece, rillmark.Event) else 1005  # Markdown has blank lines between rules.
    assert len(stored.text) <= room and len(stored.html) < 3000


@on_loop
async def test_the_oldest_finished_answers_make_room():
    async with AnswerHub(max_kept=100_000) as hub:
        for number in range(10):
            await hub.start(str(number), "x" * 10_000)
            await hub.wait(str(number))
        assert [number for number in range(10) if await hub.get(str(number))] == [6, 7, 8, 9]


@on_loop
async def test_refusals():
    async with AnswerHub(max_running=1) as hub:
        for identity in ("", "..", 7, "a\n"):
            with pytest.raises(ValueError, match="id"):
                await hub.start(identity, "Text")
        with pytest.raises(TypeError, match="source"):
            await hub.start("a", 7)
        with pytest.raises(TypeError, match="hoks"):
            await hub.start("a", "Text", hoks=None)
        await hub.start("a", Model())
        with pytest.raises(RuntimeError, match="max_running"):
            await hub.start("b", source := Model())
        assert source.closed
        await hub.stop("a")
        await hub.start("b", "Text")
    with pytest.raises(ValueError, match="above 0"):
        AnswerHub(keep=0)


def test_without_the_extras():
    script = (
        "import asyncio, sys; sys.modules.update(starlette=None, redis=None); import rillmark\n"
        "async def main(hub): await hub.start('a', '*a*'); print((await hub.wait('a')).text)\n"
        "asyncio.run(main(rillmark.AnswerHub())); rillmark.AnswerHub('redis://127.0.0.1')"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert result.stdout == "*a*\n"
    assert "pip install '.[redis]'" in result.stderr
