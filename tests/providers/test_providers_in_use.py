"""A provider's stream through the public functions and the commands."""

import inspect
import io
import json
import os
import re
import subprocess
import sys
import warnings

import pytest
from commands import run
from wire import ANSWER, FORMATS, STREAMS, WITHDRAWN, chat, delta, jsonl, sse, typed, with_tools

import rillmark
from rillmark import Finish, ReasoningText, Reset, StreamError
from rillmark.cli.reading import _WIRE_START

STANDING = "Kept.\n\n```py\ngood\n```\n"
EDIT = "```py a.py\nx = 1\n```\n"


def shown(source):
    file = io.StringIO()
    rillmark.show(source, file=file, width=40)
    return file.getvalue()


def viewed(source):
    view = rillmark.HtmlView()
    for seq, frame in enumerate(rillmark.patches(source), 1):
        assert frame["seq"] == seq and not view.ended
        view.apply(frame)
    assert view.ended
    return view.html()


@pytest.mark.parametrize(
    "output", [rillmark.to_html, viewed, shown, lambda s: "".join(rillmark.iter_html(s))]
)
def test_functions_take_a_providers_events(output):
    assert output(iter(STREAMS["chat"])) == output([ReasoningText("Hm."), ANSWER])


def test_functions_keep_their_signatures_and_read_nothing_early():
    assert "preview" in inspect.signature(rillmark.events).parameters
    source = iter([chat("a", "stop")])
    rillmark.events(source=source)
    assert list(source)
    with pytest.raises(ValueError, match="nonsense"):
        rillmark.events(["a"], dialect="nonsense")


def test_plain_text_loads_no_provider_code():
    code = "import sys, rillmark; rillmark.to_html(['a']); print('rillmark.providers.reader' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_events_end_with_finish_also_before_raising():
    assert list(rillmark.events([chat("a", "stop")]))[-1].reason == "stop"
    assert [event.type for event in rillmark.events(["a"])] == ["paragraph"]
    seen = []
    with pytest.raises(StreamError, match="cut short"):
        seen.extend(rillmark.events([chat("a")]))
    assert [type(event) for event in seen] == [rillmark.Paragraph, Finish] and seen[-1].truncated


@pytest.mark.filterwarnings("error")
def test_a_withdrawn_step_is_taken_back(capsys):
    assert rillmark.to_html(WITHDRAWN) == viewed(WITHDRAWN) == rillmark.to_html(STANDING)
    events = list(rillmark.events(WITHDRAWN))
    after = [type(event) for event in events].index(Reset) + 1
    assert events[after:-1] == list(rillmark.events(STANDING))
    assert viewed(["a", Reset(0, 0, 0), Reset(0, 0, 0)]) == ""
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("output", [shown, rillmark.iter_html, rillmark.code_blocks])
def test_output_that_cannot_be_taken_back_says_so(output, capsys):
    with warnings.catch_warnings(record=True, action="default") as caught:
        for _ in range(2):
            assert "good" in "".join(map(str, output(WITHDRAWN)))
    assert [warning.category for warning in caught] == [rillmark.ResetWarning] * 2
    assert "withdrawn" in str(caught[0].message) and capsys.readouterr().err == ""


@pytest.mark.parametrize("command", [[], ["html"], ["code"]])
def test_commands_say_so_whatever_the_warning_filters(command):
    environment = os.environ | {"PYTHONWARNINGS": "error::UserWarning"}
    result = run(*command, "--from", "jsonl", data=jsonl(*WITHDRAWN), env=environment)
    assert result.returncode == 0
    assert result.stderr == b"rillmark: the output so far was withdrawn, and the answer starts again\n"


@pytest.mark.parametrize(
    "read", [rillmark.events, rillmark.check, rillmark.unwrap, rillmark.ModelStream, rillmark.read_events]
)
def test_text_inside_a_character_is_refused(read):
    with pytest.raises(rillmark.DecodeError, match="byte 1"):
        list(read([b"a\xc3", "b", b"\xa9"]))


@pytest.mark.parametrize("read", [rillmark.events, rillmark.check, rillmark.unwrap, rillmark.read_events])
def test_a_number_among_the_text_is_refused(read):
    with pytest.raises(TypeError, match="not int"):
        list(read(["a", 3]))


def test_no_edit_comes_from_withdrawn_or_truncated_text(tmp_path):
    steps = [typed("start-step"), delta(EDIT.replace("a.py", "b.py")), typed("reset-step"), delta(EDIT)]
    assert [change.path for change in rillmark.plan_edits([*steps, typed("finish")], tmp_path).changes] == [
        "a.py"
    ]
    for source in ([chat(EDIT, "length")], rillmark.ModelStream([chat(EDIT, "length")]), [chat(EDIT)]):
        with pytest.raises(StreamError):
            rillmark.plan_edits(source, tmp_path)
    for reason, status, files in (("length", 1, []), ("stop", 0, ["a.py"])):
        result = run("apply", "--from", "sse", "--write", "--root", tmp_path, data=sse(chat(EDIT, reason)))
        assert (result.returncode, [path.name for path in tmp_path.iterdir()]) == (status, files)


@pytest.mark.parametrize("command", [[], ["html"], ["code"], ["events"]])
def test_commands_write_the_text_and_then_fail(command):
    start = sse(chat("```\nkept\n```\n"))
    for ending, message in (
        (sse(chat(finish="length")), b"(length)"),
        (sse({"error": {"message": "Busy\x1b]0;x\x07\nnow"}}), "Busy\ufffd]0;x\ufffd now".encode()),
        (sse(chat("é")).partition(b"\xa9")[0], b"line 3: the stream was cut short"),
    ):
        result = run(*command, "--from", "sse", data=start + ending)
        assert result.returncode == 1 and b"kept" in result.stdout and message in result.stderr


def test_the_code_command_follows_a_reset():
    last = run("code", "--last", "--from", "jsonl", data=jsonl(*WITHDRAWN))
    assert (last.returncode, last.stdout, last.stderr) == (0, b"good\n", b"")
    every = run("code", "--from", "jsonl", data=jsonl(*WITHDRAWN))
    assert every.stdout == b"bad\ngood\n" and b"withdrawn" in every.stderr


def test_the_events_command_has_reset_and_finish():
    lines = run("events", "--from", "jsonl", data=jsonl(*WITHDRAWN)).stdout.splitlines()
    kinds = [json.loads(line)["type"] for line in lines]
    assert "reset" in kinds and kinds[-1] == "finish"


def test_a_stream_read_as_markdown_gets_a_hint():
    assert b"--from sse" in run("html", data=sse(*STREAMS["anthropic"])).stderr
    assert b"--from jsonl" in run("html", data=jsonl(delta("a"))).stderr
    assert run("html", data=b"data: a few rows\n").stderr == b""


def test_the_hint_knows_each_format_and_no_other_json():
    for name in FORMATS:
        events = with_tools(name)
        events[0] = {"model": "m", **events[0]} if name == "ollama" else events[0]
        assert re.match(_WIRE_START, jsonl(*events).decode()).lastgroup == "jsonl", name
    assert not re.match(_WIRE_START, '{"choices": ["tea", "coffee"], "candidates": []}')
