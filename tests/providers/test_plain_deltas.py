"""The shortcut for plain deltas changes nothing but the cost."""

from contextlib import suppress
from itertools import count

import pytest
from wire import (
    FORMATS,
    RICH,
    STREAMS,
    URL,
    as_objects,
    call_piece,
    chat,
    converse,
    delta,
    full_reads as full_reads,
    gemini,
    joined,
    jsonl,
    lang,
    message_item,
    responses,
    saying,
    sse,
    typed,
    with_tools,
)

import rillmark
from rillmark.providers import plain_deltas

WORDS = ["a", "é ", "1", "[", "2", "]", "\n\n", "assistant", "b", "😀", "c", "\n", "d", "e", "f", "g"]
PAGE = {"url": URL, "start_index": 4, "end_index": 7}
#: What a delta may carry beside its text, apart from all that the sample streams hold.
EXTRAS = {
    "chat": [
        *(chat(finish="length"), chat(refusal="No"), chat(reasoning_content="Hm"), chat(role="tool")),
        *(chat(annotations=[PAGE]), call_piece(0, "c", "f", '{"a'), {"citations": [URL]}),
        *({"error": "Busy"}, {"choices": [{"error": "Busy"}]}, {"x_groq": {"usage": {"prompt_tokens": 1}}}),
        {"choices": [{"index": 1}, {"index": 0, "delta": {"content": "X"}}]},
    ],
    "gemini": [
        {"promptFeedback": {"blockReason": "OTHER"}},
        gemini({}, {"inlineData": {}}),
        gemini(citationMetadata={"citations": [{"uri": URL, "endIndex": 24}]}),
    ],
    "responses": [{"output_index": None, "item_id": "other"}, {"content_index": 1}],
    "interactions": [{"metadata": {"total_usage": {"total_output_tokens": 7}}}],
    "langchain": [lang(chunk_position="last"), lang(additional_kwargs={"refusal": "No"})],
    "vercel": [typed("reset-step"), typed("start-step"), {"id": "2"}],
    "ollama": [{"error": "Busy"}],
}


def merged(event, extra):
    """`event` with the fields of `extra` that say something."""
    if isinstance(event, dict) and isinstance(extra, dict):
        return event | {name: merged(event.get(name), value) for name, value in extra.items()}
    if isinstance(event, list) and isinstance(extra, list):
        return [*map(merged, event, extra), *event[len(extra) :], *extra[len(event) :]]
    return event if extra in (None, "") else extra


def in_one_dict(events):
    reused = {}
    for event in events:
        reused.clear()
        reused.update(event)
        yield reused


def as_models(value):
    """pydantic keeps the fields that its class does not name apart."""
    if isinstance(value, dict):
        return MODEL(**{name: as_models(each) for name, each in value.items()})
    return list(map(as_models, value)) if isinstance(value, list) else value


MODEL = pytest.importorskip("pydantic").create_model(
    "Model", __config__={"extra": "allow"}, choices=(object, None)
)
FORMS = {
    "dicts": lambda events: (in_one_dict(events), None),
    "objects": lambda events: (as_objects(events), None),
    "models": lambda events: (as_models(events), None),
    "sse": lambda events: (sse(*events), "sse"),
}


def everything(source, format=None):
    stream, found = rillmark.ModelStream(source, format, clock=count().__next__), []
    with suppress(rillmark.StreamError):
        found.extend(stream.parts())
    return joined(found), stream.finish


@pytest.fixture
def compare(monkeypatch):
    def compare(events, form=FORMS["dicts"]):
        found = everything(*form(events))
        with monkeypatch.context() as patch:
            patch.setattr(plain_deltas, "_TRIAL", len(events) + 1)
            assert found == everything(*form(events)), events
        return found

    return compare


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_beside_or_between_the_deltas_is_dropped(name, compare):
    events, forms = saying(name, WORDS), list(FORMS.values())
    extras = [*STREAMS.get(name, []), *RICH.get(name, []), *with_tools(name), *EXTRAS.get(name, [])]
    for number, extra in enumerate(extras):
        for turn, end in enumerate((10, 14)):  # once, and so often that it looks plain itself
            beside = [merged(event, extra) for event in events[9:end]]
            compare([*events[:9], *beside, *events[end:]], forms[(number + turn) % 4])
        compare([*events[:9], extra, *events[9:]], forms[(number + 2) % 4])


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_takes_the_shortcut(name, full_reads):
    words = [f"{number} " for number in range(60)]
    events = saying(name, words)
    for source, format in ((events, None), (sse(*events), "sse"), (jsonl(*events), "jsonl")):
        full_reads.clear()
        assert rillmark.to_html(rillmark.ModelStream(source, format)) == rillmark.to_html(words)
        assert len(full_reads) < 12


@pytest.mark.parametrize("text", ["\ud83d", "", None, 7, [typed("text", text="X")]])
def test_a_gap_holds_only_whole_text(text, compare):
    compare([*map(chat, "abcd"), chat(text), chat("\ude00"), chat("e", "stop")])


def test_reasoning_takes_the_shortcut_too(compare, full_reads):
    events = [*(chat(reasoning=word) for word in WORDS), call_piece(0, "c", "f", "{}"), chat(reasoning="h")]
    everything(events)
    assert len(full_reads) < 8
    compare([*events, *map(chat, WORDS)])


def test_text_that_is_also_another_fields_value(compare):
    events = [delta(text) | {"id": id} for id, text in ("11", "11", "11", "21", "2a")]
    assert compare([typed("text-start"), *events, typed("finish")])[0] == ["111\n\n1a"]


def test_offsets_and_withdrawals_allow_for_a_long_run(compare, monkeypatch):
    monkeypatch.setattr(plain_deltas, "_BACKLOG", 3)
    note = typed("url_citation", **PAGE)
    found, _ = compare(responses(message_item(*WORDS, note, *"xyz", note | {"end_index": 36}, *"0123456789")))
    assert found[1] == rillmark.Citation(URL, label="2") and len(found) == 5
    steps = [typed("start-step"), *map(delta, WORDS)]
    assert compare([*steps, *steps, typed("reset-step")])[0][-1] == "".join(WORDS)


def test_plain_text_among_the_events(compare):
    events = [*map(chat, "abcd"), "\ud83d", chat("e"), rillmark.ReasoningText("Hm"), chat("f", "stop")]
    compare(events, lambda events: (events, None))


@pytest.mark.parametrize("extra", EXTRAS["chat"])
def test_fields_that_the_sdks_class_does_not_name(extra, compare):
    chunk = pytest.importorskip("openai.types.chat").ChatCompletionChunk
    events = [*map(chat, "abcd"), merged(chat("e"), extra), chat("f", "stop")]
    compare(events, lambda events: ([chunk.construct(**event) for event in events], None))


def test_arguments_that_wait_for_their_calls_name(compare):
    found, _ = compare(converse([None, *({"text": text, "toolUse": {"input": "x"}} for text in "abcde")]))
    assert found[-1].text == "xxxxx"


def test_a_refusal_does_not_move_the_offsets(compare):
    note = chat(annotations=[{"url": URL, "end_index": 1}])
    assert compare([*(chat(refusal=text) for text in "vwxyz"), note, chat("ab", "stop")])[0][-1] == "b"
