"""Events and frames as JSON Lines and server-sent events, from Python and from the command."""

import asyncio
import itertools
import json

import pytest
from commands import run, start

import rillmark

TEXT = "# Ti\u2028tle\n\n```py\nx = 1\n```\n"


def test_each_record_is_stamped_as_it_leaves():
    events = list(rillmark.events(TEXT))
    records = rillmark.encode(events, request_id="r1", clock=itertools.count(10).__next__)
    assert [json.loads(record) for record in records] == [
        rillmark.to_json(event)
        | {"v": 1, "timestamp": 10 + index, "request_id": "r1"}
        | ({"more": True} if event is not events[-1] else {})
        for index, event in enumerate(events)
    ]


def test_a_stream_has_one_id_of_its_own():
    first, second = (
        {json.loads(record)["request_id"] for record in rillmark.encode(rillmark.events(TEXT))} for _ in "12"
    )
    assert len(first) == len(second) == 1
    assert first != second


@pytest.mark.parametrize(("to", "prefix", "lines"), [("jsonl", "", 1), ("sse", "data: ", 2)])
def test_no_id_or_text_breaks_the_framing(to, prefix, lines):
    identity = 'a\r\n\ndata: {}"\u2028\x85\x1b\ud800'
    records = list(rillmark.encode(rillmark.events(TEXT), to, request_id=identity))
    assert [len(record.splitlines()) for record in records] == [lines] * 5
    assert all(record.isascii() and record.startswith(prefix + "{") for record in records)
    assert json.loads(records[0].removeprefix(prefix))["request_id"] == identity


def test_stamped_frames_apply_as_they_are():
    view = rillmark.HtmlView()
    for record in rillmark.encode(rillmark.patches(list(TEXT))):
        view.apply(json.loads(record))
    assert view.html() == rillmark.to_html(TEXT)


def test_async_records_equal_the_others():
    options = {"request_id": "r", "clock": lambda: 1.5}

    async def records():
        return [record async for record in rillmark.aencode(rillmark.aevents(TEXT), "sse", **options)]

    assert asyncio.run(records()) == list(rillmark.encode(rillmark.events(TEXT), "sse", **options))


def test_an_unknown_framing_is_refused():
    with pytest.raises(ValueError, match="jsonl or sse"):
        rillmark.encode([], "xml")


@pytest.mark.parametrize(
    ("options", "prefix", "stamped"),
    [([], b"{", False), (["--to", "jsonl"], b"{", True), (["--to", "sse"], b"data: {", True)],
)
def test_the_command_writes_logs_that_read_back(options, prefix, stamped):
    log = run("events", *options, data=TEXT.encode()).stdout
    assert log.startswith(prefix)
    assert (b'"timestamp"' in log, b'"request_id"' in log) == (stamped, stamped)
    assert list(rillmark.read_events(log)) == list(rillmark.events(TEXT))


def test_the_command_writes_patches_while_its_input_is_open():
    with start("events", "--patches", "--request-id", "r7") as process:
        process.stdin.write(b"Some **bo")
        first = json.loads(process.stdout.readline())
        rest = process.communicate(b"ld** <b onclick=x>", timeout=60)[0]
    view = rillmark.HtmlView()
    for frame in [first, *rillmark.read_patches(rest)]:
        view.apply(frame)
    assert first["request_id"] == "r7"
    assert view.html() == rillmark.to_html("Some **bold** <b onclick=x>")


def test_the_command_refuses_previews_with_patches():
    result = run("events", "--patches", "--preview")
    assert result.returncode == 2
    assert b"not allowed with" in result.stderr
