"""Only a known good end is a complete answer. The cases in endings.jsonl are model-labelled."""

import json
import re
from pathlib import Path

import pytest
from wire import (
    FORMATS,
    byte_by_byte,
    chat,
    claude,
    delta,
    interaction,
    lang,
    output_step,
    read,
    sse,
    text_block,
    typed,
    ui_message,
    ui_run,
    with_tools,
)

import rillmark

CASES = [json.loads(line) for line in Path(__file__).with_name("endings.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases(case):
    body = case["body"].encode()
    for source in ([body], byte_by_byte(body)):
        view, stream = rillmark.HtmlView(), rillmark.ModelStream(source, case["format"])
        for frame in rillmark.patches(stream):
            view.apply(frame)
            if view.ended:  # a failure is raised next
                break
        assert view.outcome in (("complete",) if case["complete"] else ("truncated", "failed"))
        assert case["shows"] in re.sub("<[^>]*>", "", view.html())


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("reason", ["novel", "other", 7, {"a": 1}])
def test_an_unknown_reason_is_not_complete(name, reason):
    text, _, finish, failure = read(with_tools(name, reason))
    assert (text, finish.outcome, failure) == ("Looking.", "truncated", None)


@pytest.mark.parametrize(
    "reason", ["stop", "STOP", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls"]
)
def test_the_imitators_good_reasons(reason):
    assert read([chat("a", reason)])[2].outcome == "complete"


def native(reason):
    return {"choices": [{"delta": {"content": "a"}, "finish_reason": "stop", "native_finish_reason": reason}]}


@pytest.mark.parametrize(
    ("events", "outcome"),
    [
        ([native("end_turn")], "complete"),
        ([native("MALFORMED_FUNCTION_CALL")], "truncated"),
        ([chat("a", "length"), chat(finish="stop")], "truncated"),
        ([chat("a", "stop"), chat(finish="length")], "truncated"),
        ([chat("a", "stop"), chat("b")], "failed"),
        ([chat("a", "")], "failed"),
        ([chat("a", "ERROR")], "failed"),
        (claude(text_block("a"), stop="pause_turn") + claude(text_block("b")), "complete"),
        ([delta("a"), typed("finish-step", finishReason="length"), typed("finish")], "truncated"),
        ([delta("a"), typed("finish", finishReason={"unified": "stop"})], "complete"),
        ([typed("tool-input-delta", toolCallId="1", inputTextDelta='{"a')], "failed"),
        ([typed("response.completed", response={"status": "incomplete"})], "truncated"),
        ([typed("response.completed", response={"status": "failed"})], "failed"),
        ([lang("a"), lang(chunk_position="last")], "complete"),
        ([lang("a", response_metadata={"model_provider": "x"}), lang(chunk_position="last")], "failed"),
        ([lang("a", "length"), lang(chunk_position="last")], "truncated"),
        (interaction(output_step("a"), status="failed"), "failed"),
        (interaction(output_step("a"), status="in_progress"), "failed"),
        (interaction(output_step("a"), status="cancelled"), "stopped"),
        (interaction(output_step("a"), status="requires_continuation"), "truncated"),
        (interaction([typed("model_output", error={"message": "Busy"})]), "failed"),
        (ui_run(*ui_message("a"), outcome=typed("cancelled")), "stopped"),
        (ui_run(outcome=typed("interrupt")) + ui_run(*ui_message("a")), "complete"),
        (ui_run(*ui_message("a")) + ui_run()[:1], "failed"),
        ([*with_tools("bedrock")[:2], {"modelStreamErrorException": {"message": "Busy"}}], "failed"),
    ],
)
def test_outcomes(events, outcome):
    assert read(events)[2].outcome == outcome


def test_bedrocks_guardrail_is_a_refusal_and_its_usage_comes_last():
    usage = {"metadata": {"usage": {"inputTokens": 3, "outputTokens": 5}}}
    finish = read([*with_tools("bedrock", "guardrail_intervened"), usage])[2]
    assert (finish.outcome, finish.refused, finish.usage) == ("truncated", True, rillmark.Usage(3, 5))


@pytest.mark.parametrize(
    "body",
    [
        {"object": "chat.completion", "choices": [{"message": {"content": "a"}, "finish_reason": "stop"}]},
        typed("message", role="assistant", content=[typed("text", text="a")], stop_reason="end_turn"),
        {"object": "response", "status": "completed", "output": [typed("message", content=[{"text": "a"}])]},
    ],
)
def test_a_server_that_ignores_the_stream_flag(body):
    for format in ("sse", "jsonl"):
        for indent in (None, 2):
            text, _, finish, _ = read(json.dumps(body, indent=indent), format)
            assert (text, finish.outcome) == ("a", "complete")


@pytest.mark.parametrize(
    "line", [b"novel", b"x.y: 1", b"two words: 1", b"\xc3\xa9", b"error", b"error:", b"Data: x"]
)
def test_sse_ignores_unknown_fields(line):
    body = (line + b"\n").join([b"", sse(chat("a")), sse(chat("b", "stop")), b""])
    assert read(body, "sse")[::3] == ("ab", None)


@pytest.mark.parametrize("error", [b'{"code": 500, "message": "Busy"}', b"Busy"])
@pytest.mark.parametrize("end", [b"", b"\n", b"\n\n" + sse("[DONE]")])
def test_an_error_field_is_no_unknown_field(error, end):
    text, _, finish, _ = read(sse(chat("a"))[:-1] + b"error: " + error + end, "sse")
    assert (text, finish.error) == ("a", "Busy")


def test_an_event_out_of_its_place_is_not_dropped_in_silence():
    assert "line 3: not a line of SSE" in read(sse(chat("a")) + b" " + sse(chat("b", "stop")), "sse")[3]
