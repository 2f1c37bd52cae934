"""Logs read back into equal events, and the stored logs of version 1 stay readable."""

import asyncio
import dataclasses
import json
import types
import typing
from collections.abc import Sequence
from pathlib import Path

import pytest
from documents import any_document, chunk_sizes, in_chunks
from hypothesis import given, settings

import rillmark
from rillmark import Event, LogError
from rillmark.engine.events import TextEvent
from rillmark.inline.nodes import InlineNode

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests/stored"
EVENTS = list(rillmark.events("# Tí\n\ntext\n"))
GOOD = "".join(rillmark.encode(EVENTS))


def public_kinds_of(base):
    for name in rillmark.__all__:
        kind = getattr(rillmark, name)
        if isinstance(kind, type) and base in kind.__mro__[1:] and "type" in vars(kind):
            yield kind


def examples(hint):
    """Values that between them use every alternative of a type."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return [value for option in args for value in examples(option)]
    if origin is typing.Literal:
        return list(args)
    if origin is dict:
        return [{"type": value} for value in examples(args[1])]
    if origin is Sequence or ... in args:
        return [(), tuple(examples(args[0]))]
    if origin is tuple:
        return [tuple(examples(option)[0] for option in args)]
    if hint is Event:
        return EVENTS
    if hint in (TextEvent, InlineNode):
        return [value for kind in public_kinds_of(hint) for value in examples(kind)]
    if dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        columns = [examples(hints[field.name]) for field in dataclasses.fields(hint) if field.init]
        count = max(map(len, columns), default=1)
        return [hint(*(column[index % len(column)] for column in columns)) for index in range(count)]
    return {str: ["é\n"], int: [3], float: [0.5, 2], bool: [True, False], types.NoneType: [None]}[hint]


@pytest.mark.parametrize("kind", list(public_kinds_of(Event)), ids=lambda kind: kind.__name__)
def test_every_class_reads_back(kind):
    for event in examples(kind):
        assert rillmark.from_json(json.loads(json.dumps(rillmark.to_json(event)))) == event


@pytest.mark.parametrize("to", ["jsonl", "sse"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@settings(max_examples=27)
@given(text=any_document, text_sizes=chunk_sizes, log_sizes=chunk_sizes)
def test_logs_read_back_however_they_are_saved_and_cut(to, ending, text, text_sizes, log_sizes):
    events = list(rillmark.events(in_chunks(text, text_sizes), preview=True))
    log = "".join(rillmark.encode(events, to)).rstrip().replace("\n", ending).encode("utf-8-sig")
    assert list(rillmark.read_events(in_chunks(log, log_sizes))) == events


def test_sse_comments_and_unknown_fields_are_passed_over():
    lines = [f'event: message\nid: 1\ndata:{line[:-1]}, "new": [1]}}\n\n' for line in GOOD.splitlines()]
    assert list(rillmark.read_events([": ping\n\nretry: 5\n", *lines])) == EVENTS


PLACE = '"line": 1, "start": 0, "end": 1'


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"type": "para', "not valid JSON"),
        ("[1]", "record cannot be"),
        ("[" * 100_000, "(recursion|overflow)"),
        ('{"v": 1, "seq": 1, "ops": []}', "has no type"),
        ('{"type": "hologram"}', "unknown type 'hologram'"),
        ('{"type": "quote_end", "v": 2}', "log format 2 is not known"),
        (f'{{"type": "code_line", {PLACE}}}', "code_line.text is missing"),
        (f'{{"type": "code_end", {PLACE}, "closed": "no"}}', "code_end.closed cannot be 'no'"),
        (f'{{"type": "paragraph", {PLACE}, "inlines": [{{"type": "blink"}}]}}', "unknown type 'blink'"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_named_after_the_events_before_it(line, message):
    read = []
    with pytest.raises(LogError, match=f"^line 3: .*{message}"):
        read.extend(rillmark.read_events(list((GOOD + line + "\n" + GOOD).replace("\n", "\r\n"))))
    assert read == EVENTS


def test_a_bad_byte_is_named_after_the_events_before_it():
    read = []
    with pytest.raises(rillmark.DecodeError, match=r"^line 3"):
        read.extend(rillmark.read_events(GOOD.encode() + b"\xff"))
    assert read == EVENTS


def outcome(log):
    try:
        finish = rillmark.parse(rillmark.read_events(log)).finish
    except LogError:
        return "failed"
    return finish.outcome if finish else "complete"


async def written(events, to="jsonl"):
    return [record async for record in rillmark.aencode(events, to)]


WRITERS = {
    "stream": lambda source, to: rillmark.encode(rillmark.events(source), to),
    "list": lambda source, to: rillmark.encode(list(rillmark.events(source)), to),
    "previews": lambda source, to: rillmark.encode(rillmark.events(source, preview=True), to),
    "async": lambda source, to: asyncio.run(written(rillmark.aevents(source), to)),
}


@pytest.mark.parametrize("to", ["jsonl", "sse"])
@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("last", [[], [rillmark.Finish(0, 0, 0)]], ids=["plain", "finish"])
def test_a_log_that_is_cut_anywhere_does_not_read_as_whole(to, write, last):
    log = "".join(write(["---\n", rillmark.Reset(0, 0, 0), "# A\n\n- b", "\n\n---\n", *last], to)).rstrip()
    assert outcome(log) == "complete"
    assert [event for event in rillmark.read_events(log) if event.type == "finish"] == last
    line_ends = [at for at, character in enumerate(log) if character == "\n"]
    places = {at + step for at in [2, *line_ends, len(log) - 9] for step in range(-1, 9)}
    assert {outcome(log[:at]) for at in places} == {"truncated", "failed"}


def test_a_log_whose_events_fail_or_are_closed_does_not_read_as_whole():
    def failing():
        yield from EVENTS
        raise OSError

    async def source(fails):
        for event in EVENTS:
            yield event
        if fails:
            raise OSError
        await asyncio.Event().wait()

    async def write(fails):
        stream = rillmark.aencode(source(fails))
        records = [await anext(stream) for _ in EVENTS]
        await (asyncio.gather(anext(stream), return_exceptions=True) if fails else stream.aclose())
        return records + [record async for record in stream]

    records = []
    with pytest.raises(OSError):
        records.extend(rillmark.encode(failing()))
    logs = [records, asyncio.run(write(True)), asyncio.run(write(False))]
    assert list(map(outcome, logs)) == ["truncated"] * 3


def test_a_list_and_frames_get_no_closing_record():
    frames = list(rillmark.patches(["a", "b"]))
    assert len(list(rillmark.encode(EVENTS))) == len(EVENTS)
    assert list(rillmark.read_patches(rillmark.encode(iter(frames)))) == frames


def test_an_older_log_of_plain_text_reads_as_whole():
    assert outcome([json.dumps(rillmark.to_json(event) | {"v": 1}) + "\n" for event in EVENTS]) == "complete"


def test_an_event_log_is_no_patch_log():
    with pytest.raises(LogError, match="line 1: not a patch frame"):
        list(rillmark.read_patches(GOOD))


def holds(new, old):
    """Whether `new` has all that `old` has. Later releases may add fields."""
    if isinstance(old, dict):
        return all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


# The stored files are what version 1 wrote. Never write them again: add files for a new version.
@pytest.mark.parametrize("name", ["events-v1.jsonl", "events-v1.sse"])
def test_stored_event_logs_open(name):
    written = [json.loads(line) for line in (STORED / "events-v1.jsonl").read_bytes().splitlines()]
    with open(STORED / name, "rb") as file:
        events = list(rillmark.read_events(file))
    assert holds([rillmark.to_json(event) for event in events], written)
    assert "Café notes 日本" in [rillmark.plain_text(e.inlines) for e in events if e.type == "heading"]


def test_the_stored_log_of_every_kind_opens():
    log = (STORED / "kinds-v1.jsonl").read_bytes()
    written = [json.loads(line) for line in log.splitlines()]
    assert holds([rillmark.to_json(event) for event in rillmark.read_events(log)], written)


@pytest.mark.parametrize("name", ["patches-v1.jsonl", "patches-v1.sse", "snapshot-v1.json"])
def test_stored_patch_logs_and_snapshots_open(name):
    view = rillmark.HtmlView()
    for frame in rillmark.read_patches((STORED / name).read_bytes()):
        view.apply(frame)
    assert view.ended
    assert view.html() == (STORED / "page-v1.html").read_text("utf-8")
