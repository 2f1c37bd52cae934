"""The official clients and the frameworks, against a server on the loopback interface."""

import asyncio
import json
import struct
import zlib
from contextlib import asynccontextmanager
from functools import cache

import pytest
from loopback import run as run, sdk, serve as serve
from wire import (
    ANSWER,
    ARGUMENTS,
    STREAMS,
    chat,
    claude,
    full_reads as full_reads,
    gemini,
    interaction,
    joined,
    jsonl,
    message_item,
    output_step,
    parts,
    read,
    responses,
    saying,
    sse,
    text_block,
    typed,
    with_tools,
)

import rillmark
from rillmark import Citation, ReasoningText, ToolCall, ToolResult

pytestmark = pytest.mark.filterwarnings("ignore:.*ReadOnly", "ignore:Inheritance class")  # the SDKs' own

MESSAGES = [{"role": "user", "content": "Hi"}]
ASK = {"model": "m", "messages": MESSAGES}
KEY = {"api_key": "unused", "max_retries": 0}


def event_stream(*events):
    """Amazon's binary framing."""
    frames = []
    for event in events:
        [(name, body)] = event.items()
        kind = "exception" if name.endswith("Exception") else "event"
        headers = b"".join(
            bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for key, value in {":message-type": kind, f":{kind}-type": name}.items()
        )
        payload = json.dumps(body).encode()
        frame = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        frame += struct.pack(">I", zlib.crc32(frame)) + headers + payload
        frames.append(frame + struct.pack(">I", zlib.crc32(frame)))
    return b"".join(frames)


@cache
def openai_client(url, is_async):
    return (sdk("openai").AsyncOpenAI if is_async else sdk("openai").OpenAI)(base_url=url, **KEY)


def openai_chat(url, is_async=False):
    return openai_client(url, is_async).chat.completions.create(**ASK, stream=True)


def openai_responses(url, is_async=False):
    return openai_client(url, is_async).responses.create(model="m", input="Hi", stream=True)


@cache
def anthropic_client(url, is_async):
    return (sdk("anthropic").AsyncAnthropic if is_async else sdk("anthropic").Anthropic)(base_url=url, **KEY)


def anthropic(url, is_async=False):
    return anthropic_client(url, is_async).messages.create(**ASK, max_tokens=9, stream=True)


@cache
def google_client(url):
    """It closes its connections once it is dropped."""
    return sdk("google.genai").Client(api_key="unused", vertexai=False, http_options={"base_url": url})


def google_genai(url, is_async=False):
    client = google_client(url).aio if is_async else google_client(url)
    return client.models.generate_content_stream(model="m", contents="Hi")


def gemini_interactions(url, is_async=False):
    client = google_client(url).aio if is_async else google_client(url)
    return client.interactions.create(model="m", input="Hi", stream=True)


def ollama(url, is_async=False):
    return (sdk("ollama").AsyncClient if is_async else sdk("ollama").Client)(url).chat(**ASK, stream=True)


def mistralai(url, is_async=False):
    client = sdk("mistralai.client").Mistral(api_key="unused", server_url=url).chat
    return (client.stream_async if is_async else client.stream)(**ASK)


def litellm(url, is_async=False):
    call = sdk("litellm").acompletion if is_async else sdk("litellm").completion
    return call(model="openai/m", messages=MESSAGES, api_base=url, stream=True, **KEY)


def langchain(url, is_async=False, **options):
    model = sdk("langchain_openai").ChatOpenAI(model="m", base_url=url, **KEY, **options)
    return model.astream("Hi") if is_async else model.stream("Hi")


def langchain_responses(url, is_async=False):
    return langchain(url, is_async, use_responses_api=True)


def pydantic_model(url):
    provider = sdk("pydantic_ai.providers.openai").OpenAIProvider(openai_client=openai_client(url, True))
    return sdk("pydantic_ai.models.openai").OpenAIChatModel("m", provider=provider)


def pydantic_ai(url, is_async=True):
    request = sdk("pydantic_ai").ModelRequest.user_text_prompt("Hi")
    return sdk("pydantic_ai.direct").model_request_stream(pydantic_model(url), [request])


@cache
def bedrock_client(url):
    keys = {"aws_access_key_id": "unused", "aws_secret_access_key": "unused", "region_name": "us-east-1"}
    return sdk("boto3").client("bedrock-runtime", endpoint_url=url, **keys)


def boto3(url, is_async=False):
    messages = [{"role": "user", "content": [{"text": "Hi"}]}]
    return bedrock_client(url).converse_stream(modelId="m", messages=messages)["stream"]


#: The format that each client reads, its framing, and its word for a length limit.
CLIENTS = {
    openai_chat: ("chat", sse, "length"),
    openai_responses: ("responses", sse, "max_output_tokens"),
    anthropic: ("anthropic", sse, "max_tokens"),
    google_genai: ("gemini", sse, "MAX_TOKENS"),
    gemini_interactions: ("interactions", sse, "incomplete"),
    ollama: ("ollama", jsonl, "length"),
    mistralai: ("chat", sse, "length"),
    litellm: ("chat", sse, "length"),
    langchain: ("chat", sse, "length"),
    langchain_responses: ("responses", sse, "max_output_tokens"),
    pydantic_ai: ("chat", sse, "length"),
    boto3: ("bedrock", event_stream, "max_tokens"),
}
WAYS = [
    (client, way) for client in CLIENTS for way in ("sync", "async") if (client, way) != (pydantic_ai, "sync")
]
each_way = pytest.mark.parametrize(
    ("client", "way"), WAYS, ids=lambda value: getattr(value, "__name__", value)
)


@asynccontextmanager
async def opened(client, url):
    source = client(url, True)
    if client is pydantic_ai:
        async with source as stream:
            yield stream
    else:
        yield await source if asyncio.iscoroutine(source) else source


@pytest.fixture
def ask(serve, run, client, way):
    """The parts of an answer made of these events, its `Finish`, and what was raised."""

    def ask(events):
        url, found, error = serve(CLIENTS[client][1](*events)), [], None

        async def read_async():
            async with opened(client, url) as source:
                async for part in rillmark.ModelStream(source).aparts():
                    found.append(part)

        try:
            run(read_async()) if way == "async" else found.extend(rillmark.ModelStream(client(url)).parts())
        except Exception as raised:
            error = raised
        return joined(found), found[-1], error

    return ask


@each_way
def test_text_and_a_call_and_each_ending(ask, client):
    format, _, limit = CLIENTS[client]
    expected = ["Looking.", ToolCall("call_1" if client is ollama else "c1", "weather", ARGUMENTS)]
    found, finish, error = ask(with_tools(format))
    assert (found, finish.outcome, error) == (expected, "complete", None)
    found, finish, error = ask(with_tools(format, limit))
    assert (found, finish.outcome, error) == (expected, "truncated", None)
    found, finish, error = ask(with_tools(format)[: -2 if format == "anthropic" else -1])
    assert (found, finish.outcome) == (expected, "failed") and error


@each_way
def test_plain_deltas_are_not_read_in_full(ask, client, full_reads):
    words = [f"{number} " for number in range(60)]
    found, finish, _ = ask(saying(CLIENTS[client][0], words))
    assert (found, finish.outcome) == (["".join(words)], "complete")
    assert len(full_reads) < 15


@each_way
def test_a_stream_with_no_events_is_an_error(serve, run, client, way):
    async def read_async():
        async with opened(client, serve(b"")) as source:
            await rillmark.ato_html(source)

    # LiteLLM makes up an event, and the others notice it themselves.
    own = {litellm: "cut short", pydantic_ai: "without content", langchain: "No generation"}
    with pytest.raises(
        Exception, match=own.get(langchain if client is langchain_responses else client, "no event")
    ):
        run(read_async()) if way == "async" else rillmark.to_html(client(serve(b"")))


@pytest.mark.parametrize(
    "output", [rillmark.events, rillmark.patches, rillmark.unwrap, rillmark.check, rillmark.code_blocks]
)
def test_every_reader_knows_an_empty_sdk_stream_from_empty_text(serve, output):
    with pytest.raises(rillmark.StreamError, match="no event"):
        list(output(google_genai(serve(b""))))
    list(output(text for text in ()))
    assert rillmark.to_html(iter([])) == ""


@pytest.mark.parametrize(
    "client", [openai_chat, openai_responses, anthropic, google_genai, gemini_interactions]
)
def test_reasoning_and_usage(serve, client):
    url = serve(sse(*STREAMS[CLIENTS[client][0]]))
    text, reasoning, finish, failure = read(client(url))
    assert (text, reasoning, finish.usage, failure) == (ANSWER, "Hm.", rillmark.Usage(3, 5), None)
    assert rillmark.to_html(client(url), reasoning=False) == rillmark.to_html(ANSWER)


def test_the_clients_stream_helpers(serve):
    client = sdk("anthropic").Anthropic(base_url=serve(sse(*with_tools("anthropic"))), **KEY)
    expected = ["Looking.", ToolCall("c1", "weather", ARGUMENTS)]
    with client.messages.stream(**ASK, max_tokens=9) as stream:
        assert parts(stream) == expected
    with openai_client(serve(sse(*with_tools("chat"))), False).chat.completions.stream(**ASK) as stream:
        assert parts(stream) == expected


def test_the_helpers_echoes_do_not_spoil_the_shortcut(serve, full_reads):
    words = [f"{number} " for number in range(60)]
    client = anthropic_client(serve(sse(*saying("anthropic", words))), False)
    with client.messages.stream(**ASK, max_tokens=9) as stream:
        assert parts(stream) == ["".join(words)]
    with openai_client(serve(sse(*saying("chat", words))), False).chat.completions.stream(**ASK) as stream:
        assert parts(stream) == ["".join(words)]
    assert len(full_reads) < 30


def test_stopping_early_closes_the_response(serve, run):
    url = serve(sse(*STREAMS["chat"]))
    source = openai_chat(url)
    events = rillmark.events(source)
    next(events)
    events.close()
    assert source.response.is_closed

    async def main():
        source = await openai_chat(url, True)
        async with rillmark.ModelStream(source) as stream:
            await anext(stream)
        return source.response.is_closed

    assert run(main())


@pytest.mark.parametrize(
    ("client", "events"),
    [
        (openai_chat, [chat("So far"), {"error": {"message": "Busy"}}]),
        (google_genai, [gemini({"text": "So far"}), {"error": {"code": 503, "message": "Busy"}}]),
        (
            gemini_interactions,
            [*with_tools("interactions")[:3], {"event_type": "error", "error": {"message": "Busy"}}],
        ),
        (ollama, [with_tools("ollama")[0], {"error": "Busy"}]),
        (boto3, [*with_tools("bedrock")[:2], {"throttlingException": {"message": "Busy"}}]),
    ],
)
def test_failures_come_after_the_text_and_the_finish(serve, client, events):
    seen = []
    with pytest.raises(Exception, match="Busy"):
        seen.extend(rillmark.events(client(serve(CLIENTS[client][1](*events)))))
    assert seen[-2].type == "paragraph" and "Busy" in seen[-1].error


def test_a_server_side_search_with_its_citation(serve):
    page = {"url": "https://a.example", "title": "A"}
    results = [typed("web_search_result", **page, encrypted_content="opaque")]
    citation = typed("web_search_result_location", **page, cited_text="Wet", encrypted_index="opaque")
    events = claude(
        [typed("server_tool_use", id="s", name="web_search", input={"query": "rain"})],
        [typed("web_search_tool_result", tool_use_id="s", content=results)],
        [
            *text_block(citations=[]),
            typed("citations_delta", citation=citation),
            typed("text_delta", text="Rain"),
        ],
        text_block("."),
    )
    call, result, *rest = parts(anthropic(serve(sse(*events))))
    assert call == ToolCall("s", "web_search", '{"query": "rain"}')
    assert json.loads(result.text) == [typed("web_search_result", **page)]
    assert rest == ["Rain", Citation("https://a.example", "A", "Wet"), "."]


@pytest.mark.parametrize("client", [openai_responses, langchain_responses])
def test_a_built_in_tool_and_an_annotation(serve, client):
    search = typed("web_search_call", id="s", status="completed", action=typed("search", query="rain"))
    note = typed("url_citation", url="https://a.example", title="A", start_index=0, end_index=4)
    call, *rest = parts(client(serve(sse(*responses([search], message_item("Rain", note, "."))))))
    assert (call.id, call.name, json.loads(call.text)) == ("s", "web_search", search["action"])
    assert rest[-3:] == ["Rain", Citation("https://a.example", "A"), "."]


def test_geminis_code_execution_and_grounding(serve):
    grounding = {
        "groundingChunks": [{"web": {"uri": "https://a.example", "title": "A"}}],
        "groundingSupports": [{"segment": {"endIndex": 6}, "groundingChunkIndices": [0]}],
    }
    events = [
        gemini({"executableCode": {"language": "PYTHON", "code": "1/0"}}),
        gemini({"codeExecutionResult": {"outcome": "OUTCOME_FAILED", "output": "No"}}),
        gemini({"text": "Café. Tea."}, finishReason="STOP", groundingMetadata=grounding),
    ]
    assert parts(google_genai(serve(sse(*events)))) == [
        ToolCall("call_1", "code_execution", "1/0"),
        ToolResult("call_1", "code_execution", "No", failed=True),
        *("Café.", Citation("https://a.example", "A"), " Tea."),
    ]


def test_an_interaction_that_the_sdk_continues_goes_on_in_mid_word(serve):
    first = interaction(output_step("Ra"), status="requires_continuation", continuation_token="t")
    url = serve(sse(*first), sse(*interaction(output_step("in."), output_step("Sun."))))
    stream = google_client(url).interactions.create(
        model="m", input="Hi", stream=True, automatic_continuation=True
    )
    text, _, finish, _ = read(stream)
    assert (text, finish.outcome) == ("Rain.\n\nSun.", "complete")


def test_an_interactions_search_and_its_citation_in_bytes(serve):
    note = typed("url_citation", url="https://a.example", title="A", start_index=0, end_index=6)
    events = interaction(
        [typed("user_input", content=[typed("text", text="Hi")])],
        [typed("google_search_call", id="s"), typed("google_search_call", arguments={"queries": ["rain"]})],
        [
            typed("google_search_result", call_id="s"),
            typed("google_search_result", result=[{}], is_error=True),
        ],
        [typed("model_output", content=[typed("text", text="Café. Tea.", annotations=[note])])],
    )
    assert parts(gemini_interactions(serve(sse(*events)))) == [
        ToolCall("s", "google_search", '{"queries": ["rain"]}'),
        ToolResult("s", "google_search", "[{}]", failed=True),
        *("Café.", Citation("https://a.example", "A"), " Tea."),
    ]


def test_mistrals_thinking(serve):
    content = [typed("thinking", thinking=[typed("text", text="Hm.")]), typed("text", text="Hi")]
    assert parts(mistralai(serve(sse(chat(content, "stop"), "[DONE]")))) == [ReasoningText("Hm."), "Hi"]


@pytest.mark.parametrize("client", [openai_chat, mistralai, litellm, langchain])
def test_an_unknown_finish_reason_is_not_complete(serve, client):
    assert read(client(serve(sse(chat("a"), chat(finish="novel"), "[DONE]"))))[2].outcome == "truncated"


def test_litellms_sync_stream_has_both_protocols_and_is_read_as_sync(serve, run):
    url = serve(sse(chat("**Hi"), chat("**", "stop"), "[DONE]"))
    html = "<p><strong>Hi</strong></p>\n"
    assert rillmark.to_html(litellm(url)) == rillmark.to_html(rillmark.ModelStream(litellm(url))) == html
    assert rillmark.to_html(rillmark.repair("Hi", lambda prompt: litellm(url))) == html
    assert run(rillmark.ato_html(litellm(url))) == html


def test_a_repair_does_not_take_an_empty_sdk_stream_for_an_answer(serve):
    with pytest.raises(rillmark.StreamError, match="no event"):
        rillmark.to_html(rillmark.repair("Hi", lambda prompt: openai_chat(serve(b""))))


def test_an_agents_run_with_a_tool_and_a_rejected_answer(serve, run):
    answers = [sse(chat(text, role="assistant"), chat(finish="stop")) for text in ("Sun.", "Take a coat.")]
    agent = sdk("pydantic_ai").Agent(pydantic_model(serve(sse(*with_tools("chat")), *answers)))

    @agent.tool_plain
    def weather(city: str):
        return {city: "rain"}

    @agent.output_validator
    def not_sunny(text: str):
        if "Sun" in text:
            raise sdk("pydantic_ai").ModelRetry("Look again.")
        return text

    async def main():
        async with agent.run_stream_events("Hi") as events:
            return await rillmark.ato_html(events, tools=True)

    call, result = ToolCall("c1", "weather", ARGUMENTS), ToolResult("c1", "weather", '{"Oslo": "rain"}')
    assert run(main()) == rillmark.to_html(["Looking.", call, result, "Take a coat."], tools=True)


def test_langchains_own_messages_and_events(run):
    messages = sdk("langchain_core.messages")
    model = sdk("langchain_core.language_models").GenericFakeChatModel(messages=iter(["a b"] * 2))
    assert rillmark.to_html(model.stream("Hi")) == "<p>a b</p>\n"
    assert run(rillmark.ato_html(model.astream_events("Hi"))) == "<p>a b</p>\n"
    turn = [
        messages.AIMessage("a", tool_calls=[{"id": "1", "name": "f", "args": {}}]),
        messages.ToolMessage("No", tool_call_id="1", status="error"),
        messages.AIMessage("b"),
    ]
    assert parts(turn) == ["a", ToolCall("1", "f", "{}"), ToolResult("1", "f", "No", failed=True), "\n\nb"]
