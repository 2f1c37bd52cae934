"""The `labels` option, in the outputs other than HTML."""

import io
import re
from pathlib import Path

import pytest
from chat_apps import READERS, chat, seen_text
from commands import run
from markdown_it import MarkdownIt
from rich.console import Console
from showings import OUTPUTS

import rillmark
from rillmark.stream.labels import LABELS

#: No word of ours is left in these.
GREEK = {key: f"λ{index}λ" for index, key in enumerate(LABELS)}
MARKUP = "*a* <b>c</b> `d` [e](f) &amp; </think> {0} [bold]g"
WORDED = ["text", "speech", "terminal", "rich", "markdown", "final markdown", *READERS]


def shown(output, source, **options):
    return [*OUTPUTS[output](source, **options)][-1]


def cut_off(text):
    return [{"choices": [{"delta": {"content": text}, "finish_reason": "length"}]}]


def ended(outcome):
    reason = {"truncated": "length", "stopped": "cancelled", "failed": "error"}[outcome]
    return [*rillmark.events("Eins"), rillmark.Finish(1, 4, 4, reason=reason, truncated=True)]


@pytest.mark.parametrize("output", WORDED)
@pytest.mark.parametrize("outcome", ["truncated", "stopped", "failed"])
def test_the_closing_sentence(output, outcome):
    text = shown(output, ended(outcome), labels=GREEK)
    assert GREEK[outcome] in text and "The answer" not in text


@pytest.mark.parametrize("output", WORDED)
def test_an_answer_of_only_reasoning(output):
    text = shown(output, ["<think>x</think>"], reasoning=False, labels=GREEK)
    assert GREEK["only_reasoning"] in text


@pytest.mark.parametrize("output", WORDED)
def test_titles(output):
    parts = [
        rillmark.ReasoningText("1"),
        rillmark.ToolCall("a", "f", "2"),
        rillmark.ToolResult("a", "f", "3"),
        rillmark.ToolResult("b", "f", "4", failed=True),
        "> [!WARNING]\n> 5\n",
    ]
    options = {"to": "commonmark"} if "markdown" in output else {}
    text = shown(output, parts, reasoning=True, tools=True, labels=GREEK, **options)
    keys = ["reasoning", "tool_call", "tool_result", "tool_error", "alert_warning"]
    assert [key for key in keys if GREEK[key] not in text or LABELS[key] in text] == []
    assert f"{GREEK['tool_call']}: f" in text


@pytest.mark.parametrize(
    ("output", "source", "keys"),
    [
        ("speech", "- [x] a\n- [ ] ~~b~~", ["task_done", "task_open", "struck_out"]),
        ("text", "~~a~~", ["struck_out"]),
        ("text", r"$\underbrace{a}_b + \cancel{c+d}$", ["labelled", "struck_out"]),
        ("speech", r"$$\cancel{5}$$", ["struck_out"]),
        ("terminal", "![a](b) ![](c)", ["image"]),
        ("slack", "<think>a", ["unfinished"]),
        ("telegram-rich", "<details>\n\na\n\n</details>", ["details"]),
    ],
)
def test_words_within_the_answer(output, source, keys):
    text = shown(output, [source], labels=GREEK)
    assert [key for key in keys if GREEK[key] not in text] == []


@pytest.mark.parametrize(("output", "key"), [("terminal", "text_withdrawn"), ("discord", "withdrawn")])
def test_withdrawn_text(output, key):
    source = ["word " * 500, "\n\n", "a\n\n", rillmark.Reset(0, 0, 0, "retry"), "b"]
    assert GREEK[key] in shown(output, source, labels=GREEK)


def test_the_rows_that_a_live_display_leaves_out():
    answer = rillmark.RichMarkdown(labels={"rows_above": "[red]noch {} {x}\x1b[2J"})
    answer.feed("- a\n" * 20)
    console = Console(file=io.StringIO(), width=40, height=10)
    console.print(answer)
    assert console.file.getvalue().startswith("… [red]noch 15 {x}␛[2J\n")


def test_markdown_keeps_the_syntax_of_an_alert():
    assert rillmark.to_markdown("> [!TIP]\n> a", labels=GREEK) == "> [!TIP]\n> a\n"


def test_a_log_holds_no_labels():
    call = [rillmark.ToolCall("a", "f", "1")]
    log = list(rillmark.events(call, tools=True, labels=GREEK))
    assert rillmark.to_text(log).startswith("Tool call: f")
    assert rillmark.to_text(log, labels={"tool_call": "Aufruf"}).startswith("Aufruf: f")


@pytest.mark.parametrize("target", READERS)
def test_a_label_stays_text_in_a_message(target):
    updates = rillmark.messages(cut_off("a"), target, labels={"truncated": MARKUP})
    assert MARKUP in re.sub("[\xad\u200b]", "", seen_text(chat(updates, target)[0]))


def test_a_label_stays_text_in_markdown():
    text = rillmark.to_markdown(cut_off("a"), to="gfm", labels={"truncated": f" {MARKUP}\n# h "})
    tokens = MarkdownIt().parse(text)[-2].children
    assert [(token.type, token.content) for token in tokens if token.content] == [("text", f"{MARKUP} # h")]


@pytest.mark.parametrize("key", ["truncated", "struck_out", "image", "reasoning"])
def test_a_label_is_no_command_to_a_terminal(key):
    text = shown("terminal", cut_off("<think>a</think>~~b~~ ![c](d)"), labels={key: "\x1b]0;x\a"})
    assert "␛]0;x" in text and "\x1b]0" not in text


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ({"Reasoning": "a"}, ValueError, "no label 'Reasoning'.* reasoning,"),
        ({"failed": " "}, ValueError, "'failed' needs some text"),
        ({"failed": None}, ValueError, "'failed' needs some text"),
        ("de", TypeError, "a mapping"),
    ],
)
@pytest.mark.parametrize("take", [rillmark.HtmlStream, rillmark.AnswerHub, rillmark.RichMarkdown])
def test_wrong_labels_are_refused_at_once(take, labels, error, message):
    with pytest.raises(error, match=message):
        take(labels=labels)


def test_the_commands_take_labels():
    assert run("text", "--label", "alert_tip=A=B", data=b"> [!TIP]\n> c").stdout == b"A=B:\n  c\n"
    refused = run("--label", "tip=A")
    assert refused.returncode == 2 and b"there is no label 'tip'" in refused.stderr


def test_the_manual_lists_every_label():
    manual = (Path(__file__).parents[2] / "docs/endings.md").read_text("utf-8")
    assert [key for key, text in LABELS.items() if f"`{key}`" not in manual or text not in manual] == []
