"""Events as a source, renderers of a user's own, and tool calls."""

import io
from dataclasses import dataclass, replace

import pytest
from documents import any_document, chunk_sizes, in_chunks
from emulator import Terminal
from hypothesis import given, settings, strategies as st
from outputs import every_way, replayed

import rillmark
from rillmark import ToolCall, ToolResult

TOOLS = [
    "Looking.\n\n",
    ToolCall("c1", "<weather>", '{"q": "*a*'),
    ToolCall("c1", "<weather>", ' <b>"}\n```\n</think>'),
    ToolResult("c1", "weather", "# Rain", failed=True),
    ToolCall("c2", "clock"),
    "Take a **coat**.",
]


def shown(source, **options):
    rillmark.show(source, file=(file := io.StringIO()), width=60, **options)
    return file.getvalue()


@settings(max_examples=270)
@given(any_document, st.sampled_from(["chat", "gfm", "commonmark"]), st.booleans(), chunk_sizes)
def test_events_render_as_their_text_does(text, dialect, unsafe, sizes):
    every_way(text, dialect=dialect, unsafe=unsafe)
    events = list(rillmark.events(in_chunks(text, sizes), preview=True))
    assert shown(events) == shown(text) or any(event.type == "reset" for event in events)
    assert list(rillmark.code_blocks(events)) == list(rillmark.code_blocks(text))


def test_a_live_output_of_events_shows_each_preview_and_nothing_between():
    chunks = list("Intro **a**\n- one `x`\n- two\n\n```py\nx = 1\n```\n| a |\n|-|\n| b |\n")

    def pages(frames):
        view, seen = rillmark.HtmlView(), [""]
        for frame in frames:
            view.apply(frame)
            seen += [view.html()] * (view.html() != seen[-1])
        return seen

    direct = pages(rillmark.patches(chunks))
    assert pages(rillmark.patches(rillmark.events(chunks, preview=True))) == direct


def test_a_change_reaches_previews_and_revisions():
    def redacted(event):
        if isinstance(event, rillmark.CodeLine):
            return replace(event, text=event.text.replace("7", "#"))
        if isinstance(event, rillmark.Paragraph):
            nodes = [node.replace("7", "#") if isinstance(node, str) else node for node in event.inlines]
            return replace(event, inlines=nodes)
        return event

    events = rillmark.events(list("Pin 777 [r]\n\n```\n77\n```\n[r]: /u"), preview=True)
    frames = list(rillmark.patches(rillmark.map_events(redacted, events)))
    assert not any(
        "7" in value for frame in frames for op in frame["ops"] for value in op if type(value) is str
    )
    assert replayed(frames).html() == '<p>Pin ### <a href="/u">r</a></p>\n<pre><code>##\n</code></pre>\n'


def test_a_filter_may_drop_a_block_and_ignore_its_previews():
    events = rillmark.events(list("a\n```\ncode\n```\nb"), preview=True)
    kept = [event for event in events if not event.type.startswith("code")]
    assert replayed(rillmark.patches(kept)).html() == "<p>a</p>\n<p>b</p>\n"
    terminal = Terminal()
    rillmark.show(kept, console=terminal.console)
    assert terminal.rows() == ["a", "", "b"]


def test_footnotes_are_numbered_after_a_filter():
    events = rillmark.events("# A[^x]\n\nB[^y]\n\n[^x]: 1\n[^y]: 2", dialect="gfm")
    page = rillmark.to_html(
        rillmark.map_events(lambda e: None if e.type == "heading" else e, events), dialect="gfm"
    )
    assert "data-footnote-ref>1<" in page and "fn-x" not in page


def test_an_unknown_event_shows_its_text_in_every_output():
    @dataclass
    class Aside(rillmark.StartEvent):
        type = "aside"

    @dataclass
    class Remark(rillmark.Event):
        type = "remark"
        text: str

    @dataclass
    class AsideEnd(rillmark.EndEvent):
        type = "aside_end"

    events = [Aside(1, 0, 0), Remark(1, 0, 0, "a <b>"), AsideEnd(1, 0, 0), rillmark.WaitEnd(0, 0, 0, "x", 1)]
    page = '<div class="block" data-name="aside">\n<p>a &lt;b&gt;</p>\n</div>\n'
    assert rillmark.to_html(events) == replayed(rillmark.patches(events)).html() == page
    assert shown(events) == "│ a <b>\n"
    assert list(rillmark.events(events)) == events


def test_misplaced_events_are_named():
    with pytest.raises(rillmark.InputError, match="line 2: the event code_line cannot stand outside"):
        rillmark.to_html(event for event in rillmark.events("```\nx\n```") if event.type == "code_line")
    with pytest.raises(TypeError, match="one or the other"):
        rillmark.to_html(["a", *rillmark.events("b")])


def test_options_apply_to_events():
    events = list(rillmark.events([rillmark.ReasoningText("Hm."), *TOOLS], tools=True))
    assert "weather" in rillmark.to_html(events, reasoning=False) and "Hm." in rillmark.to_html(events)
    assert rillmark.to_html(events, reasoning=False, tools=False) == rillmark.to_html(TOOLS)


def test_tool_calls_stand_verbatim_in_their_place():
    assert every_way(TOOLS) == "<p>Looking.</p>\n<p>Take a <strong>coat</strong>.</p>\n"
    assert every_way(TOOLS, tools=True) == (
        "<p>Looking.</p>\n"
        '<details class="tool-call">\n<summary>Tool call: &lt;weather&gt;</summary>\n'
        "<pre><code>{&quot;q&quot;: &quot;*a* &lt;b&gt;&quot;}\n```\n&lt;/think&gt;\n</code></pre>\n"
        "</details>\n"
        '<details class="tool-result">\n<summary>Tool error: weather</summary>\n'
        "<pre><code># Rain\n</code></pre>\n</details>\n"
        '<details class="tool-call">\n<summary>Tool call: clock</summary>\n</details>\n'
        "<p>Take a <strong>coat</strong>.</p>\n"
    )
    assert list(rillmark.code_blocks(TOOLS, tools=True)) == []
    assert "│ # Rain" in shown(TOOLS, tools=True)


def test_arguments_stream_and_a_cut_call_says_so():
    stream = rillmark.HtmlStream(tools=True)
    frames = stream.feed(ToolCall("c", "f", '{"a'))
    assert "{&quot;a" in replayed(frames).html()
    assert "(unfinished)" in replayed(frames + stream.stop()).html()


def test_a_renderer_gets_previews_resets_and_one_ending():
    class Calls:
        live = True

        def update(self, events, preview):
            return [([event.type for event in events], len(preview.events))]

        def reset(self, events, reset):
            return [reset.reason]

        def finish(self, events, finish):
            return [finish.outcome]

    driver = rillmark.Driver(Calls(), dialect="gfm")
    assert driver.feed("# A\nb") == [(["heading"], 1)]
    assert driver.feed(rillmark.Reset(0, 0, 0, "again")) == ["again", ([], 0)]
    assert driver.stop() + driver.finish() + driver.abort() == ["stopped"]


def test_surrogates_join_or_become_a_sign():
    assert rillmark.to_html(["a\ud83d", "\ude00 \udc00 \ud83d"]) == "<p>a😀 \ufffd \ufffd</p>\n"


def test_a_wrong_option_is_named():
    with pytest.raises(TypeError, match="dialekt"):
        rillmark.to_html("", dialekt="gfm")


@pytest.mark.parametrize("source", ["a\n\n---", ["a\n\n", "---"], [{"response": "a", "done": True}]])
def test_map_events_refuses_what_it_could_not_change(source):
    with pytest.raises(TypeError, match=r"pass rillmark\.events"):
        list(rillmark.map_events(lambda event: None, source))
