"""Small streams in each provider's format."""

import json
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

import rillmark
from rillmark.providers.recognition import EventReader


def sse(*events):
    """Events that have a type are named, as Anthropic and OpenAI Responses name them."""
    records = []
    for event in events:
        name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
        data = event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)
        records.append(f"{name}data: {data}\n\n")
    return "".join(records).encode()


def jsonl(*events):
    return "".join(json.dumps(event) + "\n" for event in events).encode()


def chat(content=None, finish=None, index=0, **delta):
    choice = {"index": index, "delta": {"content": content, **delta}, "finish_reason": finish}
    return {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def typed(kind, **fields):
    return {"type": kind, **fields}


def delta(text):
    return typed("text-delta", delta=text)


def gemini(*parts, **candidate):
    return {"candidates": [{"content": {"parts": list(parts)}, **candidate}]}


def claude(*blocks, stop="end_turn", **stop_fields):
    """Each block is its opening and its deltas."""
    usage = {"input_tokens": 3, "output_tokens": 1}
    message = typed("message", id="m", role="assistant", model="m", content=[], usage=usage)
    events = [typed("message_start", message=message), typed("ping")]
    for index, (opening, *deltas) in enumerate(blocks):
        events.append(typed("content_block_start", index=index, content_block=opening))
        events += [typed("content_block_delta", index=index, delta=piece) for piece in deltas]
        events.append(typed("content_block_stop", index=index))
    ending = typed("message_delta", delta={"stop_reason": stop, **stop_fields}, usage={"output_tokens": 5})
    return [*events, ending, typed("message_stop")]


def text_block(*texts, **fields):
    return [typed("text", text="", **fields), *(typed("text_delta", text=text) for text in texts)]


def call_piece(index=0, id=None, name=None, arguments=None):
    return chat(tool_calls=[{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}])


def responses(*items, status="completed", **fields):
    """Each item is its form when done, and then its events."""
    response = {"id": "r", "object": "response", "created_at": 1, "model": "m", "output": []}
    events = [typed("response.created", response=response | {"status": "in_progress"})]
    for index, (item, *own) in enumerate(items):
        empty = {name: type(item[name])() for name in ("content", "arguments", "summary") if name in item}
        events.append(typed("response.output_item.added", output_index=index, item=item | empty))
        events += [event | {"output_index": index, "item_id": item.get("id")} for event in own]
        events.append(typed("response.output_item.done", output_index=index, item=item))
    response |= {"status": status, "output": [item for item, *_ in items], **fields}
    return [*events, typed(f"response.{status}", response=response)]


def message_item(*pieces, id="m"):
    """A piece is text or an annotation."""
    text = "".join(piece for piece in pieces if isinstance(piece, str))
    content = typed("output_text", text=text, annotations=[p for p in pieces if isinstance(p, dict)])
    events = [
        typed("response.output_text.delta", content_index=0, delta=piece)
        if isinstance(piece, str)
        else typed("response.output_text.annotation.added", content_index=0, annotation=piece)
        for piece in pieces
    ]
    return [typed("message", id=id, role="assistant", content=[content]), *events]


def converse(*blocks, stop="end_turn"):
    """Each block is its start, or None, and its deltas."""
    events = [{"messageStart": {"role": "assistant"}}]
    for index, (start, *deltas) in enumerate(blocks):
        place = {"contentBlockIndex": index}
        events += [{"contentBlockStart": {"start": start, **place}}] if start else []
        events += [{"contentBlockDelta": {"delta": piece, **place}} for piece in deltas]
        events.append({"contentBlockStop": place})
    return [*events, {"messageStop": {"stopReason": stop}}]


def lang(content="", reason=None, **fields):
    metadata = {"finish_reason": reason} if reason else {}
    return typed("AIMessageChunk", content=content, response_metadata=metadata) | fields


def agent_part(index, kind, *deltas, **part):
    """pydantic-ai's events for one part."""
    return [
        {"event_kind": "part_start", "index": index, "part": {"part_kind": kind, **part}},
        *(
            {"event_kind": "part_delta", "index": index, "delta": {"part_delta_kind": kind, **d}}
            for d in deltas
        ),
        {"event_kind": "part_end", "index": index, "part": {"part_kind": kind}},
    ]


def agent_result(reason="stop", **result):
    return {"event_kind": "agent_run_result", "result": {"response": {"finish_reason": reason}, **result}}


def interaction(*steps, status="completed", **fields):
    """Gemini's events. Each step is its opening and its deltas."""

    def event(kind, **fields):
        return {"event_type": kind, **fields}

    events = [event("interaction.created", interaction={"id": "i", "status": "in_progress"})]
    for index, (opening, *deltas) in enumerate(steps):
        events.append(event("step.start", index=index, step=opening))
        events += [event("step.delta", index=index, delta=piece) for piece in deltas]
        events.append(event("step.stop", index=index))
    return [*events, event("interaction.completed", interaction={"id": "i", "status": status, **fields})]


def output_step(*texts):
    return [typed("model_output"), *(typed("text", text=text) for text in texts)]


def ui_run(*events, **ending):
    """AG-UI's events."""
    ids = {"threadId": "t", "runId": "r"}
    return [typed("RUN_STARTED", **ids), *events, typed("RUN_FINISHED", **ids, **ending)]


def ui_message(*texts, id="m", role="assistant"):
    pieces = [typed("TEXT_MESSAGE_CONTENT", messageId=id, delta=text) for text in texts]
    return [
        typed("TEXT_MESSAGE_START", messageId=id, role=role),
        *pieces,
        typed("TEXT_MESSAGE_END", messageId=id),
    ]


def joined(parts):
    """Pieces in a row as one part, and no `Finish`."""
    whole = []
    for part in parts:
        last = whole[-1] if whole else None
        if isinstance(part, str) and isinstance(last, str):
            whole[-1] += part
        elif type(part) is type(last) and hasattr(part, "text") and replace(part, text=last.text) == last:
            whole[-1] = replace(last, text=last.text + part.text)
        elif not isinstance(part, rillmark.Finish):
            whole.append(part)
    return whole


def parts(source, format=None):
    """The parts that come before the end, or before a failure."""
    found = []
    with suppress(rillmark.StreamError):
        found.extend(rillmark.ModelStream(source, format).parts())
    return joined(found)


def as_objects(events):
    return json.loads(json.dumps(events), object_hook=lambda fields: SimpleNamespace(**fields))


def byte_by_byte(data):
    return (data[i : i + 1] for i in range(len(data)))


def read(source, format=None, **options):
    """The answer, the reasoning, the finish event and the error's message."""
    stream, chunks, failure = rillmark.ModelStream(source, format, **options), [], None
    try:
        chunks.extend(stream)
    except rillmark.StreamError as error:
        failure = str(error)
    text, reasoning = (
        "".join(getattr(c, "text", c) for c in chunks if type(c) is kind)
        for kind in (str, rillmark.ReasoningText)
    )
    return text, reasoning, stream.finish, failure


TOOL_BLOCK = [typed("tool_use", id="t", name="f", input={}), typed("input_json_delta", partial_json="{}")]

#: Each reasons "Hm." and answers "Café\u2028**ok**", with 3 tokens in and 5 out.
ANSWER = "Café\u2028**ok**"
STREAMS = {
    "chat": [
        {"object": "", "choices": []},
        chat(reasoning="Hm.", reasoning_details=[typed("reasoning.text", text="Hm.")]),
        chat("Café\u2028"),
        chat("other", index=1),
        chat(tool_calls=[{"index": 0, "function": {"arguments": "{}"}}]),
        chat("**ok**", "stop") | {"usage": {"prompt_tokens": 3, "completion_tokens": 5}},
    ],
    "responses": [
        typed("response.created", response={}),
        typed("response.reasoning_summary_text.delta", output_index=0, summary_index=0, delta="Hm."),
        typed("response.function_call_arguments.delta", output_index=1, delta="{}"),
        typed("keepalive"),
        typed("response.output_text.delta", output_index=2, content_index=0, delta=ANSWER),
        typed("response.output_text.done", output_index=2, content_index=0, text=ANSWER),
        typed("response.completed", response={"usage": {"input_tokens": 3, "output_tokens": 5}}),
    ],
    "anthropic": claude(
        [typed("thinking", thinking="", signature=""), typed("thinking_delta", thinking="Hm.")],
        TOOL_BLOCK,
        text_block("Café\u2028", "**ok**"),
    ),
    "gemini": [
        gemini({"text": "Hm.", "thought": True}, {"functionCall": {"name": "f"}}, {"text": ANSWER}),
        gemini(finishReason="STOP") | {"usageMetadata": {"promptTokenCount": 3, "candidatesTokenCount": 5}},
    ],
    "ollama": [
        {"message": {"thinking": "Hm.", "content": ""}, "done": False},
        {"message": {"content": "Café\u2028"}, "done": False},
        {"message": {"content": "**ok**"}, "done": True, "prompt_eval_count": 3, "eval_count": 5},
    ],
    "vercel": [
        typed("start"),
        typed("reasoning-delta", id="0", delta="Hm."),
        typed("tool-input-delta", inputTextDelta="{}", delta="{}"),
        typed("text-delta", id="1", text=ANSWER),
        typed("finish-step"),
        typed("finish", totalUsage={"inputTokens": 3, "outputTokens": 5}),
    ],
    "interactions": interaction(
        [typed("thought"), typed("thought_summary", content=typed("text", text="Hm."))],
        [typed("model_output", content=[typed("text", text="Café\u2028")]), typed("text", text="**ok**")],
        usage={"total_input_tokens": 3, "total_output_tokens": 5},
    ),
    "ag-ui": ui_run(
        typed("REASONING_MESSAGE_CONTENT", messageId="r", delta="Hm."),
        typed("STATE_DELTA", delta=[]),
        *ui_message("Café\u2028", "**ok**"),
        usage=[{"inputTokens": 3, "outputTokens": 2}, {"outputTokens": 3}],
    ),
    "langchain": [
        lang(additional_kwargs={"reasoning_content": "Hm."}, usage_metadata={"input_tokens": 3}),
        lang("Café\u2028", usage_metadata={"input_tokens": 0, "output_tokens": 2}),
        lang([typed("text", text="**ok**", index=0)], "stop", usage_metadata={"output_tokens": 3}),
    ],
}
STREAMS["mistral"] = [{"data": event} for event in STREAMS["chat"]]

ARGUMENTS = '{"city": "Oslo"}'
_PIECES = ARGUMENTS[:9], ARGUMENTS[9:]


def with_tools(name, reason=None):
    """Says "Looking.", calls `weather` with ARGUMENTS under the id "c1", and stops."""
    function = {"name": "weather", "arguments": json.loads(ARGUMENTS)}
    match name:
        case "chat":
            start = call_piece(0, "c1", "weather", "")
            pieces = [call_piece(name="", arguments=piece) for piece in _PIECES]
            return [chat("Looking.", role="assistant"), start, *pieces, chat(finish=reason or "tool_calls")]
        case "responses":
            call = typed("function_call", id="f", call_id="c1", name="weather", arguments=ARGUMENTS)
            pieces = [typed("response.function_call_arguments.delta", delta=piece) for piece in _PIECES]
            end = {"status": "incomplete", "incomplete_details": {"reason": reason}} if reason else {}
            return responses(message_item("Looking."), [call, *pieces], **end)
        case "anthropic":
            pieces = [typed("input_json_delta", partial_json=piece) for piece in _PIECES]
            call = [typed("tool_use", id="c1", name="weather", input={}), *pieces]
            return claude(text_block("Looking."), call, stop=reason or "tool_use")
        case "gemini":
            call = {"functionCall": {"id": "c1", "name": "weather", "args": function["arguments"]}}
            return [gemini({"text": "Looking."}), gemini(call), gemini(finishReason=reason or "STOP")]
        case "ollama":
            messages = [{"content": "Looking."}, {"tool_calls": [{"id": "c1", "function": function}]}, {}]
            *events, last = ({"message": {"role": "assistant", **m}, "done": False} for m in messages)
            return [*events, last | {"done": True, "done_reason": reason or "stop"}]
        case "bedrock":
            call = [{"toolUse": {"toolUseId": "c1", "name": "weather"}}]
            call += [{"toolUse": {"input": piece}} for piece in _PIECES]
            return converse([None, {"text": "Looking."}], call, stop=reason or "tool_use")
        case "vercel":
            return [
                *(
                    typed("start"),
                    delta("Looking."),
                    typed("tool-input-start", toolCallId="c1", toolName="weather"),
                ),
                *(typed("tool-input-delta", toolCallId="c1", inputTextDelta=piece) for piece in _PIECES),
                typed(
                    "tool-input-available", toolCallId="c1", toolName="weather", input=function["arguments"]
                ),
                typed("finish", finishReason=reason or "tool-calls"),
            ]
        case "langchain":
            pieces = [{"id": "c1", "name": "weather"}, *({"args": piece} for piece in _PIECES)]
            calls = [lang(tool_call_chunks=[{"index": 0, **piece}]) for piece in pieces]
            return [lang("Looking."), *calls, lang(reason=reason or "tool_calls")]
        case "pydantic-ai":
            pieces = [{"args_delta": piece} for piece in _PIECES]
            call = {"tool_call_id": "c1", "tool_name": "weather"}
            return [
                *agent_part(0, "text", {"content_delta": "ing."}, content="Look"),
                *agent_part(1, "tool-call", *pieces, **call),
                {"event_kind": "function_tool_call", "part": call | {"args": ARGUMENTS}},
                agent_result(reason or "tool_call"),
            ]
        case "interactions":
            pieces = [typed("arguments_delta", arguments=piece) for piece in _PIECES]
            call = [typed("function_call", id="c1", name="weather", arguments={}), *pieces]
            return interaction(output_step("Looking."), call, status=reason or "requires_action")
        case "ag-ui":
            return ui_run(
                *ui_message("Looking."),
                typed("TOOL_CALL_START", toolCallId="c1", toolCallName="weather"),
                *(typed("TOOL_CALL_ARGS", toolCallId="c1", delta=piece) for piece in _PIECES),
                typed("TOOL_CALL_END", toolCallId="c1"),
                outcome=typed(reason or "success"),
            )
        case "mistral":
            return [{"data": event} for event in with_tools("chat", reason)]


def saying(name, words):
    """A whole answer with a delta for each word, and the fields that change from one to the next."""
    match name:
        case "chat":
            padded = [
                chat(word, role="assistant") | {"id": f"c{n}", "created": n, "obfuscation": "x" * (n % 7 + 1)}
                for n, word in enumerate(words)
            ]
            return [*padded, chat(finish="stop")]
        case "responses":
            return [event | {"sequence_number": n} for n, event in enumerate(responses(message_item(*words)))]
        case "anthropic":
            return claude(text_block(*words))
        case "gemini":
            counted = [
                gemini({"text": word}) | {"usageMetadata": {"candidatesTokenCount": n}}
                for n, word in enumerate(words)
            ]
            return [*counted, gemini(finishReason="STOP")]
        case "ollama":
            messages = [{"role": "assistant", "content": word} for word in [*words, ""]]
            return [
                {"created_at": str(n), "message": m, "done": not m["content"]} for n, m in enumerate(messages)
            ]
        case "bedrock":
            return converse([None, *({"text": word} for word in words)])
        case "vercel":
            return [
                typed("start"),
                typed("text-start"),
                *(delta(w) | {"id": "1"} for w in words),
                typed("finish"),
            ]
        case "langchain":
            return [*(lang(word, usage_metadata={"output_tokens": 1}) for word in words), lang(reason="stop")]
        case "pydantic-ai":
            return [*agent_part(0, "text", *({"content_delta": word} for word in words)), agent_result()]
        case "interactions":
            return [event | {"event_id": f"e{n}"} for n, event in enumerate(interaction(output_step(*words)))]
        case "ag-ui":
            return [event | {"timestamp": n} for n, event in enumerate(ui_run(*ui_message(*words)))]
        case "mistral":
            return [{"data": event} for event in saying("chat", words)]


@pytest.fixture
def full_reads(monkeypatch):
    """The events that were offered to the providers' readers."""
    events, read = [], EventReader._read
    monkeypatch.setattr(EventReader, "_read", lambda self, *event: events.append(event) or read(self, *event))
    return events


FORMATS = [*STREAMS, "bedrock", "pydantic-ai"]

URL = "https://a.example"
_PAGE = {"url": URL, "title": "A"}
_PATHS = [
    {"jsonPath": "$.a[0].b", "stringValue": "x"},
    {"jsonPath": "$.a[0].b", "stringValue": "y"},
    {"jsonPath": "$['c d']", "numberValue": 0},
]
#: Each calls a tool `f` that gives "Wet", and then says "Rain" on the word of the page "A", and a full stop.
RICH = {
    "anthropic": claude(
        [typed("mcp_tool_use", id="1", name="f", input={})],
        [typed("mcp_tool_result", tool_use_id="1", content=[typed("text", text="Wet")], is_error=False)],
        [
            *text_block(citations=[]),
            typed("citations_delta", citation=_PAGE),
            typed("text_delta", text="Rain"),
        ],
        text_block("."),
    ),
    "responses": responses(
        [typed("mcp_call", id="1", name="f", arguments="{}", output="Wet")],
        message_item("Rain", typed("url_citation", **_PAGE, start_index=0, end_index=4), "."),
    ),
    "chat": [
        call_piece(0, "1", "f", "{}"),
        chat("Wet", role="tool", tool_call_id="1"),
        chat("Rain.", "stop", annotations=[{"url_citation": _PAGE | {"start_index": 0, "end_index": 4}}]),
    ],
    "gemini": [
        gemini({"functionCall": {"name": "f", "willContinue": True}}),
        gemini({"functionCall": {"partialArgs": _PATHS, "willContinue": True}}),
        gemini({"functionCall": {}}, {"functionResponse": {"name": "f", "response": "Wet"}}, {"text": "Ra"}),
        gemini(
            {"text": "in."},
            finishReason="STOP",
            groundingMetadata={
                "groundingChunks": [{"web": {"uri": URL, "title": "A"}}],
                "groundingSupports": [{"segment": {"endIndex": 4}, "groundingChunkIndices": [0]}],
            },
        ),
    ],
    "interactions": interaction(
        [typed("mcp_server_tool_call", id="1", name="f", server_name="s", arguments={})],
        [typed("mcp_server_tool_result", call_id="1"), typed("mcp_server_tool_result", result="Wet")],
        [
            typed("model_output"),
            typed("text_annotation_delta", annotations=[typed("url_citation", **_PAGE, end_index=4)]),
            typed("text", text="Rain."),
        ],
    ),
    "bedrock": converse(
        [{"toolUse": {"toolUseId": "1", "name": "f"}}],
        [{"toolResult": {"toolUseId": "1", "status": "success"}}, {"toolResult": [{"text": "Wet"}]}],
        [None, {"citation": {"title": "A", "location": {"web": {"url": URL}}}}, {"text": "Rain"}],
        [None, {"text": "."}],
    ),
    "vercel": [
        typed("tool-call", toolCallId="1", toolName="f", input={}),
        typed("tool-output-available", toolCallId="1", output="Soon", preliminary=True),
        typed("tool-output-available", toolCallId="1", output="Wet"),
        *(delta("Rain"), typed("source-url", sourceId="s", **_PAGE), delta("."), typed("finish")),
    ],
    "langchain": [
        lang([typed("server_tool_call", id="1", name="f", args={}, index=0)]),
        lang([typed("server_tool_result", tool_call_id="1", output="Wet", index=1)]),
        lang([typed("text", annotations=[typed("citation", **_PAGE)], index=2)]),
        *(lang([typed("text", text="Rain", index=2)]), lang([typed("text", text=".", index=3)], "stop")),
    ],
    "pydantic-ai": [
        *agent_part(
            0, "builtin-tool-call", {"args_delta": {"b": 2}}, tool_call_id="1", tool_name="f", args={"a": 1}
        ),
        *agent_part(1, "builtin-tool-return", tool_call_id="1", content="Wet"),
        *agent_part(
            2, "text", content="Rain.", citations=[{"sources": [_PAGE], "anchor": {"start": 0, "end": 4}}]
        ),
        agent_result(),
    ],
}

WITHDRAWN = [
    typed("start-step"),
    delta("Kept."),
    typed("start-step"),
    delta("Wrong.\n\n```py\nbad\n```\n\nMore"),
    typed("reset-step"),
    delta("```py\ngood\n```\n"),
    typed("finish", finishReason="stop"),
]
