"""LangChain's events, LangGraph, the OpenAI Agents SDK and AG-UI, each through its own package."""

import asyncio
from functools import partial
from itertools import chain, zip_longest

import pytest
from loopback import run as run, sdk, serve as serve
from wire import (
    ARGUMENTS,
    chat,
    full_reads as full_reads,
    joined,
    lang,
    message_item,
    parts,
    read,
    responses,
    saying,
    sse,
    typed,
    ui_message,
    ui_run,
    with_tools,
)

import rillmark
from rillmark import ReasoningText, ToolCall, ToolResult

pytestmark = pytest.mark.usefixtures("serve")  # which switches tracing off

KEY = {"api_key": "unused", "max_retries": 0}
CALL, RESULT = ToolCall("c1", "weather", ARGUMENTS), ToolResult("c1", "weather", "Rain")


def weather(city: str):
    """Gives the weather."""
    return "Rain"


def answer(*texts, reason="stop"):
    return sse(*(chat(text, role="assistant") for text in texts), chat(finish=reason))


@pytest.fixture
def heard(run):
    """The parts of the async stream that `start` gives, and its outcome."""

    async def listen(start):
        found, stream = [], rillmark.ModelStream(start())
        try:
            async for part in stream.aparts():
                found.append(part)
        except Exception:
            assert stream.finish.outcome == "failed"
        return joined(found), stream.finish.outcome

    return lambda start: run(listen(start))


def chat_model(url, **options):
    return sdk("langchain_openai").ChatOpenAI(model="m", base_url=url, **KEY, **options)


def scripted(*script, pause=lambda: asyncio.sleep(0)):
    """A model that lets others run between its words. The last is its finish reason, None or an error."""
    messages, outputs = sdk("langchain_core.messages"), sdk("langchain_core.outputs")
    *words, end = script

    class Model(sdk("langchain_core.language_models").GenericFakeChatModel):
        async def _astream(self, *_, **__):
            for text, reason in [*((word, None) for word in words), ("", end)]:
                await pause()
                if isinstance(reason, Exception):
                    raise reason
                metadata = {"model_provider": "p"} | ({"finish_reason": reason} if reason else {})
                yield outputs.ChatGenerationChunk(
                    message=messages.AIMessageChunk(text, response_metadata=metadata)
                )

    return Model(messages=iter(()))


def graph_of(*models, in_parallel=True):
    graphs = sdk("langgraph.graph")
    graph, before = graphs.StateGraph(graphs.MessagesState), graphs.START
    for number, model in enumerate(models):
        ask = sdk("langchain_core.runnables").RunnableLambda(lambda state: state["messages"]) | model
        graph.add_node(str(number), ask | (lambda said: {"messages": [said]}))
        graph.add_edge(before, str(number))
        before = before if in_parallel else str(number)
    return graph.compile()


QUESTION = {"messages": [("user", "Hi")]}
WAYS = {
    "events": lambda graph: graph.astream_events(QUESTION),
    "pairs": lambda graph: graph.astream(QUESTION, stream_mode="messages"),
    "modes": lambda graph: graph.astream(QUESTION, stream_mode=["updates", "messages"]),
    "namespaces": lambda graph: graph.astream(QUESTION, stream_mode="messages", subgraphs=True),
    "both": lambda graph: graph.astream(QUESTION, stream_mode=["values", "messages"], subgraphs=True),
    "v2": lambda graph: graph.astream(QUESTION, stream_mode=["updates", "messages"], version="v2"),
}
each_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
two_ways = pytest.mark.parametrize("way", [WAYS["events"], WAYS["pairs"]], ids=["events", "pairs"])


@each_way
def test_a_graph_with_a_tool(serve, heard, way):
    graphs, model = (
        sdk("langgraph.graph"),
        chat_model(serve(sse(*with_tools("chat")), answer("Take ", "a coat."))),
    )
    graph = graphs.StateGraph(graphs.MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", sdk("langgraph.prebuilt").ToolNode([weather]))
    graph.add_edge(graphs.START, "model").add_edge("tools", "model")
    graph.add_conditional_edges("model", sdk("langgraph.prebuilt").tools_condition)
    expected = ["Looking.", CALL, RESULT, "\n\nTake a coat."]
    if way is WAYS["pairs"]:
        assert parts(graph.compile().stream(QUESTION, stream_mode="messages")) == expected
    else:
        assert heard(lambda: way(graph.compile())) == (expected, "complete")


@two_ways
@pytest.mark.parametrize(
    ("reason", "outcome"), [("stop", "complete"), ("length", "truncated"), (None, "failed")]
)
def test_a_graphs_endings(serve, heard, way, reason, outcome):
    graph = graph_of(chat_model(serve(answer("a", "b", reason=reason))))
    assert heard(lambda: way(graph)) == (["ab"], outcome)


@two_ways
@pytest.mark.parametrize("end", ["stop", "length", None, "error"])
@pytest.mark.parametrize("place", [0, 1])
def test_parallel_calls_come_one_after_the_other_and_each_must_end(heard, way, end, place):
    ends = ["stop", end] if place else [end, "stop"]
    in_step = asyncio.Barrier(2).wait  # or else one may fail before the other has started
    graph = graph_of(scripted(*"abcde", ends[0], pause=in_step), scripted(*"VWXYZ", ends[1], pause=in_step))
    [text], outcome = heard(lambda: way(graph))
    assert sorted(text.split("\n\n")) == ["VWXYZ", "abcde"]
    assert (outcome == "complete") == (end == "stop")


def test_a_waiting_call_is_given_when_the_source_fails():
    def source():
        yield from [(lang("a", id="1"), {}), (lang("B", "error", id="2"), {}), (lang("c", id="3"), {})]
        raise OSError("lost")

    found = []
    with pytest.raises(OSError, match="lost"):
        found.extend(rillmark.ModelStream(source()))
    assert "".join(found) == "a\n\nB\n\nc"


def test_a_later_call_that_is_cut_before_its_first_word():
    def chunk(id, text="", position=None, **metadata):
        fields = {"content": text, "id": id, "chunk_position": position}
        return {
            "type": "AIMessageChunk",
            **fields,
            "response_metadata": {"model_provider": "openai", **metadata},
        }

    first = [chunk("1", "Looking."), chunk("1", finish_reason="tool_calls"), chunk("1", position="last")]
    assert rillmark.parse([*first, chunk("1")]).finish.outcome == "complete"
    with pytest.raises(rillmark.StreamError, match="cut short"):
        rillmark.parse([*first, chunk("2"), chunk("2", position="last")])


def test_a_call_that_has_said_nothing_holds_up_no_other():
    source = iter([(lang(id="1"), {}), (lang("a", id="2"), {}), (lang("b", "stop", id="2"), {})])
    stream = rillmark.ModelStream(source)
    assert next(stream) == "a" and list(source)


@two_ways
def test_a_fallback_after_half_an_answer_is_neither_complete_nor_failed(heard, way):
    async def ask(messages):
        try:
            return await scripted("a", OSError()).ainvoke(messages)
        except OSError:
            return await scripted("b", "stop").ainvoke(messages)

    assert heard(lambda: way(graph_of(ask))) == (["a\n\nb"], "truncated")


@two_ways
def test_a_cached_call_and_one_that_does_not_stream(serve, heard, way):
    model = chat_model(serve(answer("a", "b")), cache=sdk("langchain_core.caches").InMemoryCache())
    whole = sdk("langchain_core.language_models").GenericFakeChatModel(
        messages=iter(["c d"] * 3), disable_streaming=True
    )

    async def ask(_):
        return await model.ainvoke("Hi")

    assert heard(lambda: way(graph_of(ask))) == (["ab"], "complete")
    serve(b"")
    graph = graph_of(ask, scripted("X", "stop"), whole, in_parallel=False)
    assert heard(lambda: way(graph)) == (["ab\n\nX\n\nc d"], "complete")
    assert heard(lambda: whole.astream_events("Hi")) == (["c d"], "complete")
    parsed = whole | sdk("langchain_core.output_parsers").StrOutputParser()
    assert heard(lambda: parsed.astream_events("Hi")) == (["c d"], "complete")


def agent(url, **options):
    agents = sdk("agents")
    agents.set_tracing_disabled(True)
    model = agents.OpenAIResponsesModel("m", sdk("openai").AsyncOpenAI(base_url=url, **KEY))
    return agents.Agent(**{"name": "a", "model": model, "tools": [agents.function_tool(weather)]} | options)


def started(agent):
    return sdk("agents").Runner.run_streamed(agent, "Hi")


def test_an_agents_run_with_a_tool_and_a_handoff(serve, run):
    usage = {"input_tokens": 3, "output_tokens": 5, "total_tokens": 8}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 1}}
    handoff = typed("function_call", id="h", call_id="c2", name="transfer_to_b", arguments="{}")
    turns = responses([handoff], usage=usage), responses(message_item("Take ", "a coat."), usage=usage)
    url = serve(sse(*with_tools("responses")), *(sse(*turn) for turn in turns))

    async def main():
        stream = rillmark.ModelStream(started(agent(url, handoffs=[agent(url, name="b")])).stream_events())
        return joined([part async for part in stream.aparts()]), stream.finish

    found, finish = run(main())
    handed = ToolCall("c2", "transfer_to_b", "{}"), ToolResult("c2", "transfer_to_b", '{"assistant": "b"}')
    assert found == ["Looking.", CALL, RESULT, *handed, "\n\nTake a coat."]
    assert (finish.outcome, finish.usage) == ("complete", rillmark.Usage(6, 10, 2))


@pytest.mark.parametrize("way", [*WAYS, "agents"])
def test_plain_deltas_are_not_read_in_full(serve, heard, full_reads, way):
    words = [f"{number} " for number in range(60)]
    url = serve(sse(*saying("responses" if way == "agents" else "chat", words)))
    found = heard(
        lambda: WAYS[way](graph_of(chat_model(url))) if way in WAYS else started(agent(url)).stream_events()
    )
    assert found == (["".join(words)], "complete") and len(full_reads) < 25


def test_an_agent_on_chat_completions(serve, heard):
    url = serve(sse(*with_tools("chat")), answer("Take ", "a coat."))
    model = sdk("agents").OpenAIChatCompletionsModel("m", sdk("openai").AsyncOpenAI(base_url=url, **KEY))
    expected = ["Looking.", CALL, RESULT, "\n\nTake a coat."]
    assert heard(lambda: started(agent(url, model=model)).stream_events()) == (expected, "complete")


@pytest.mark.parametrize(
    "events", [responses(message_item("a"))[:-1], responses(message_item("a"), status="incomplete")]
)
def test_an_agents_response_that_breaks_off(serve, heard, events):
    assert heard(lambda: started(agent(serve(sse(*events)))).stream_events())[1] == "failed"


def test_an_agents_run_that_ends_at_a_tool(serve, heard):
    url = serve(sse(*with_tools("responses")))

    async def run(behavior, cancel=None, at="response.created", **options):
        result = started(agent(url, tool_use_behavior=behavior, **options))
        async for event in result.stream_events():
            yield event
            if cancel and event.type == "raw_response_event" and event.data.type == at:
                result.cancel(cancel)

    asking = [sdk("agents").function_tool(weather, needs_approval=True)]
    for goes_on in "run_llm_again", {"stop_at_tool_names": ["other"]}:
        assert heard(partial(run, goes_on, "after_turn")) == (["Looking.", CALL, RESULT], "truncated")
        assert heard(partial(run, goes_on, "immediate", "response.completed"))[1] == "truncated"
    for stops in "stop_on_first_tool", {"stop_at_tool_names": ["weather"]}:
        assert heard(partial(run, stops)) == (["Looking.", CALL, RESULT], "complete")
        assert heard(partial(run, stops, tools=asking)) == (["Looking.", CALL], "truncated")


def ui_forms(events):
    """As dicts, as the package's objects, and as its encoder sends them."""
    objects = list(map(sdk("pydantic").TypeAdapter(sdk("ag_ui.core").Event).validate_python, events))
    return [
        (events, None),
        (objects, None),
        (map(sdk("ag_ui.encoder").EventEncoder().encode, objects), "sse"),
    ]


def snapshot(*messages):
    listed = [{"id": str(id), "role": role, "content": text} for id, (role, text) in enumerate(messages)]
    return typed("MESSAGES_SNAPSHOT", messages=listed)


INTERLEAVED = filter(None, chain(*zip_longest(ui_message(*"abc"), ui_message(*"XY", id="n"))))
UI_RUNS = {
    "parallel": (list(INTERLEAVED), ["abc\n\nXY"]),
    "unended": ([*ui_message("a")[:-1], *ui_message("X", id="n")], ["a\n\nX"]),
    "the user's": ([*ui_message("Hi", id="u", role="user"), *ui_message("a")], ["a"]),
    "chunks": (
        [
            typed("REASONING_MESSAGE_CHUNK", messageId="r", delta="H"),
            typed("REASONING_MESSAGE_CHUNK", delta="m."),
            *(typed("TEXT_MESSAGE_CHUNK", messageId="m", delta="a"), typed("TEXT_MESSAGE_CHUNK", delta="b")),
            typed("TEXT_MESSAGE_CHUNK", messageId="n", delta="c"),
            typed("TOOL_CALL_CHUNK", toolCallId="c1", toolCallName="weather", delta=ARGUMENTS[:3]),
            typed("TOOL_CALL_CHUNK", delta=ARGUMENTS[3:]),
            typed("TOOL_CALL_RESULT", messageId="o", toolCallId="c1", content="Rain"),
        ],
        [ReasoningText("Hm."), "ab\n\nc", CALL, RESULT],
    ),
    "only a snapshot": ([snapshot(("assistant", "Old"), ("user", "Hi"), ("assistant", "a"))], ["a"]),
    "a snapshot too": ([*ui_message("a"), snapshot(("assistant", "a"))], ["a"]),
    "no answer": ([snapshot(("assistant", "Old"), ("user", "Hi"))], []),
}


@pytest.mark.parametrize(("events", "expected"), UI_RUNS.values(), ids=UI_RUNS)
def test_ag_uis_messages(events, expected):
    for source, format in ui_forms(ui_run(*events)):
        stream = rillmark.ModelStream(source, format)
        assert (joined(stream.parts()), stream.finish.outcome) == (expected, "complete")


def test_ag_uis_error_comes_after_the_text():
    for source, format in ui_forms([*ui_run(*ui_message("a"))[:-1], typed("RUN_ERROR", message="Busy")]):
        text, _, finish, _ = read(source, format)
        assert (text, finish.error) == ("a", "Busy")


def test_ag_ui_from_a_real_agent(serve, heard):
    client = sdk("openai").AsyncOpenAI(
        base_url=serve(sse(*with_tools("chat")), answer("Take ", "a coat.")), **KEY
    )
    provider = sdk("pydantic_ai.providers.openai").OpenAIProvider(openai_client=client)
    model = sdk("pydantic_ai.models.openai").OpenAIChatModel("m", provider=provider)
    question = sdk("ag_ui.core").RunAgentInput(
        thread_id="t", run_id="r", messages=[{"id": "u", "role": "user", "content": "Hi"}]
    )
    adapter = sdk("pydantic_ai.ui.ag_ui").AGUIAdapter(
        sdk("pydantic_ai").Agent(model, tools=[weather]), question
    )
    assert heard(adapter.run_stream) == (["Looking.", CALL, RESULT, "\n\nTake a coat."], "complete")


def test_the_error_says_what_to_pass_instead(serve, run):
    async def main():
        result = started(agent(serve(sse(*responses(message_item("a"))))))
        with pytest.raises(TypeError, match=r"not RunResultStreaming.*stream_events\(\)"):
            await rillmark.ato_html(result)
        return await rillmark.ato_html(result.stream_events())

    assert run(main()) == "<p>a</p>\n"
    graph = graph_of(lambda _: ("ai", "a"))
    for source in (graph.stream(QUESTION, stream_mode=["custom", "updates"]), [object()]):
        with pytest.raises(rillmark.StreamError, match=r"stream_mode='messages'.*text as str"):
            rillmark.to_html(source)
