"""`paced`, on a loop whose clock jumps to the next timer, and with a thread for a sync source."""

import asyncio
import selectors
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import accumulate, pairwise

import pytest
import regex
from pages import FAILED, STOPPED
from wire import chat, sse

import rillmark
from rillmark import Citation, Finish, ReasoningText, Reset, ToolCall, ToolResult, paced

BURST = "word " * 40


class Clock(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "nothing will ever happen"
        self.now += timeout
        return super().select(0)


def run(work):
    loop = asyncio.SelectorEventLoop(clock := Clock())
    loop.time = lambda: clock.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        result = runner.run(work)
        assert not asyncio.all_tasks(loop)
        return result


def now():
    return asyncio.get_running_loop().time()


class Model:
    """A number in the script is a wait, and an exception is raised."""

    def __init__(self, *script):
        self.script, self.closed = script, 0

    async def __aiter__(self):
        for step in self.script:
            if isinstance(step, int | float):
                await asyncio.sleep(step)
            elif isinstance(step, Exception):
                raise step
            else:
                yield step

    async def aclose(self):
        self.closed += 1


def timeline(*script, reading=0, **options):
    async def read():
        seen = []
        try:
            async for part in paced(Model(*script), **options).aparts():
                seen.append((now(), part))
                await asyncio.sleep(reading)
        except OSError as error:
            seen.append((now(), error))
        return seen

    return run(read())


def given(seen, start, end):
    return sum(len(part) for at, part in seen if start <= at < end and isinstance(part, str))


@pytest.mark.parametrize("gap", [0.25, 0.5, 1, 1.5])
@pytest.mark.parametrize("burst", [[BURST], ["word "] * 40], ids=["whole", "tokens"])
def test_bursts_become_an_even_flow_at_the_rate_of_the_source(gap, burst):
    seen = timeline(*[*burst, gap] * round(12 / gap))
    rates = [5 * given(seen, at / 5, (at + 1) / 5) for at in range(30, 55)]
    assert all(0.8 < rate * gap / len(BURST) < 1.2 for rate in rates), rates
    assert seen[0][0] == 0 and max(len(part) for _, part in seen) < len(BURST) / 8


def test_the_flow_follows_a_change_of_rate():
    seen = timeline(*[BURST, 0.5] * 10, *[BURST * 4, 0.5] * 10, *[BURST[:50], 0.5] * 10)
    assert [given(seen, at, at + 1) for at in (4, 9, 14)] == pytest.approx([400, 1600, 100], rel=0.1)


@pytest.mark.parametrize("lag", [0.1, 0.5, 2])
def test_no_text_is_later_than_the_lag(lag):
    sizes, gaps = [1, 5000, 3, 200, 1, 1, 900, 40], [0.01, 0.3, 7, 0, 1.9, 0.05, 3, 0]
    script = [step for size, gap in zip(sizes, gaps, strict=True) for step in ("x" * size, gap)]
    seen = timeline(*script, lag=lag)
    for arrived, count in zip(accumulate([0, *gaps]), accumulate(sizes), strict=False):
        assert given(seen, 0, arrived + lag + 1e-6) >= count


def test_an_even_source_is_hardly_delayed():
    assert timeline(*["word", 0.02] * 250)[-1][0] < 5.3


def test_a_slow_reader_gets_larger_pieces_and_does_not_fall_behind():
    seen = timeline(*[BURST, 0.5] * 10, reading=0.3)
    assert given(seen, 0, 8) == 10 * len(BURST)


def test_a_flood_is_not_paced():
    assert given(timeline("x" * 1_000_000), 0, 0.001) > 900_000


@pytest.mark.parametrize(
    "ending", [OSError(), Finish(0, 0, 0, "cancelled", True), chat("", "length"), Reset(0, 0, 0)]
)
def test_an_error_a_cut_or_a_reset_comes_at_once_after_all_the_text(ending):
    seen = timeline(chat(BURST) if isinstance(ending, dict) else BURST, 0.105, ending)
    assert given(seen, 0, 0.1) < 50 and given(seen, 0, 1) == len(BURST)
    assert seen[-1][0] == pytest.approx(0.105) and not isinstance(seen[-1][1], str)


@pytest.mark.parametrize("rest", [[], [60]], ids=["ended", "stalled"])
@pytest.mark.parametrize("output", [rillmark.aevents, lambda source: source.aparts()])
def test_a_stop_is_at_once_closes_the_source_and_reads_as_a_stop(rest, output):
    async def collect(stream):
        return [item async for item in stream]

    async def stop():
        stream = output(paced(source))
        reader = asyncio.create_task(collect(stream))
        await asyncio.sleep(0.1)
        await stream.aclose()
        return (await reader)[-1].outcome, now()

    source = Model(chat(BURST, "stop"), *rest)
    assert run(stop()) == ("stopped", pytest.approx(0.1)) and source.closed == 1


def test_the_hub_stops_it():
    async def stop():
        async with rillmark.AnswerHub() as hub:
            await hub.start("a", paced(source))
            await asyncio.sleep(0.3)
            return await hub.stop("a"), now()

    source = Model(BURST, 60)
    stored, at = run(stop())
    assert stored.html.endswith(STOPPED) and 0 < len(stored.text) < len(BURST)
    assert at == pytest.approx(0.3) and source.closed == 1


@pytest.mark.parametrize("by_character", [False, True])
def test_no_grapheme_is_split(by_character):
    text = "👨\u200d👩\u200d👧e\u0301\u0323🇩🇪🇫🇷👍🏽क्षि1\ufe0f\u20e3\u1112\u1161\u11ab" * 3
    pieces = timeline(*(step for part in (text if by_character else [text]) for step in (part, 0.03)))
    ends = list(accumulate(len(piece) for _, piece in pieces))
    assert len(ends) > 12 and set(ends) <= {found.end() for found in regex.finditer(r"\X", text)}


def test_reasoning_is_paced_too():
    seen = timeline(ReasoningText(BURST), "Done")
    assert len(seen) > 20 and all(later - earlier < 0.05 for (earlier, _), (later, _) in pairwise(seen))


CUT_WIRE = sse(chat("Some **té"), chat("xt"))
SOURCES = {
    "text": ["# Café\n", "", "a \ud83d", "\ude00"],
    "bytes": [b"caf\xc3", b"\xa9"],
    "bad bytes": [b"caf\xc3"],
    "nothing": [],
    "parts": [
        *(ReasoningText("Hm."), "Old", Reset(0, 0, 0), "New", Citation("https://a.example")),
        *(ToolCall("1", "find", "{"), ToolCall("1", "find", "}"), ToolResult("1", "find", "it"), "Done"),
    ],
    "objects": [chat(reasoning="Hm."), chat("Some"), chat(" text", "stop")],
    "a length limit": [chat("Some **te", "length")],
    "cut objects": [chat("Some **te")],
    "cut wire": [CUT_WIRE[:99], CUT_WIRE[99:]],
    "events": list(rillmark.events(["- a", "\n- b"], preview=True)),
    "cut events": list(rillmark.events("- a\n- b"))[:-1],
    "a wrong item": ["Some", None],
}


@pytest.mark.parametrize("name", SOURCES)
def test_every_source_gives_the_answer_and_the_ending_that_it_gives_alone(name):
    def opened(source):
        return rillmark.ModelStream(source, "sse") if name == "cut wire" else source

    def page(frames):
        view = rillmark.HtmlView()
        try:
            for frame in frames:
                view.apply(frame)
        except (rillmark.InputError, TypeError) as error:
            return view.html(), view.outcome, type(error)
        return view.html(), view.outcome, None

    async def read(frames):
        with suppress(rillmark.InputError, TypeError):
            async for frame in rillmark.apatches(paced(opened(Model(*items))), tools=True):
                frames.append(frame)
        return frames

    items = SOURCES[name]
    alone = page(rillmark.patches(opened(items), tools=True))
    assert page(rillmark.patches(paced(opened(items), lag=0.05), tools=True)) == alone
    assert page(run(read([])))[:2] == alone[:2]


@pytest.fixture
def stopped_clock(monkeypatch):
    """Only the first piece ever becomes due."""
    monkeypatch.setattr("rillmark.serve.pacing.monotonic", lambda: 100.0)


@pytest.mark.usefixtures("stopped_clock")
def test_a_sync_source_is_read_ahead_for_its_error():
    def model():
        yield BURST
        assert shown.wait(20)
        raise OSError

    shown, view, pages = threading.Event(), rillmark.HtmlView(), []
    with pytest.raises(OSError):
        for frame in rillmark.patches(paced(model())):
            view.apply(frame)
            pages.append(view.html())
            shown.set()
    assert len(pages[0]) < 20 and pages[-1] == rillmark.to_html(BURST) + FAILED


@pytest.mark.usefixtures("stopped_clock")
def test_closing_waits_for_no_read_and_closes_the_source_after_it():
    def model():
        try:
            yield BURST
            reading.set()
            gate.wait(20)
            while True:
                yield BURST
        finally:
            closed.set()

    reading, gate, closed = (threading.Event() for _ in range(3))
    with paced(source := model()) as stream:
        assert next(stream) and reading.wait(20)
    assert not closed.is_set()
    gate.set()
    assert closed.wait(20) and next(source, None) is None


def test_a_source_that_was_never_read_is_closed():
    paced(source := (text for text in ["a"])).close()
    run(paced(model := Model("a")).aclose())
    assert list(source) == [] and model.closed == 1


def test_a_read_that_never_returns_lets_the_program_end():
    script = """import rillmark, time
def model():
    yield "text"
    time.sleep(600)
next(rillmark.paced(model()))"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


def test_it_is_sync_or_async_as_its_source_is_and_checks_its_arguments():
    assert not hasattr(paced(["a"]), "__aiter__") and not hasattr(paced(Model()), "__iter__")
    with pytest.raises(TypeError, match="a source is"):
        paced(5)
    with pytest.raises(ValueError, match="lag"):
        paced("a", lag=-1)
