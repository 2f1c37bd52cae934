"""Reasoning by tags, by parts, and by a closer whose opener was in the prompt."""

import io

import pytest
from commands import run
from outputs import every_way, replayed

import rillmark
from rillmark import ReasoningText

OPEN = '<details class="reasoning">\n<summary>Reasoning</summary>\n'
LONE = "Two and two.\n\n```py\ndraft\n```\n\nCheck.\n</think>\n\nIt is 4.\n"


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        ("<think>", "</think>"),
        ("<thinking>", "</think>"),
        ("<Thought>", "</Thought>"),
        ("<REASONING>", "</reasoning>"),
        ("<seed:think>", "</seed:think>"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("[THINK]", "[/THINK]"),
        ("◁think▷", "◁/think▷"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_several_sections(opener, closer, ending):
    text = f"\ufeff {opener}A{closer}\nOne.\n{opener}\nB\n{closer}Two.".replace("\n", ending)
    assert (
        every_way(text)
        == f"{OPEN}<p>A</p>\n</details>\n<p>One.</p>\n{OPEN}<p>B</p>\n</details>\n<p>Two.</p>\n"
    )
    assert every_way(text, reasoning=False) == "<p>One.</p>\n<p>Two.</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "Models write <think> first.",
        "Tags:\n<think> opens a section, and\n<thought>, too.",
        "```xml\n<think>\n</think>\n```",
        "Code:\n\n    </think>\n",
        "Ends in </think>\nthere",
        "a\n</think> and more",
        "Write <think>\nthen\n</think>\nlike that",
        "a\n<think",
        "a\n</reasoning>\nb",
        "<error>\n<reason>Disk full</reason>\n</error>",
    ],
)
def test_tags_that_are_text(text):
    page = every_way(text, reasoning=False)
    assert page.count("&lt;") == text.count("<")


@pytest.mark.parametrize(
    "source",
    [
        "<think>a</think>A\n<think> let me see the secret</think>\nB",
        "A\n  <think>secret</think>\nB",
        "A\n<think>...secret</think>\nB",
        "    A\n\n<think>secret</think>\nB",
        "> ```\n> A\n<think>secret</think>\nB",
        "A secret about <think> tags\n\n    secret\n</think>\nA B",
        ["A\n<think>secret", ReasoningText("secret"), " secret</think>B"],
        ["A\n<think>secret", rillmark.ToolCall("1", "f", "{}"), " secret</think>B"],
    ],
)
def test_hidden_reasoning_stays_hidden(source):
    page = every_way(source, reasoning=False, tools=True)
    assert "secret" not in page and "think" not in page
    assert "A" in page and "B" in page


def test_hidden_reasoning_leaves_the_answer_as_it_is():
    for first, second in [
        ("```py\na = 1\n", "b = 2\n```\nafter"),
        ("[a]: /a\n\n[b] x[^1]\n\n", "[a] [c]\n\n[b]: /b\n\n[^1]: note"),
    ]:
        whole = rillmark.to_html(first + second)
        assert every_way([first, ReasoningText("[c]: /secret\n\n"), second], reasoning=False) == whole
    assert every_way(["1", ReasoningText("\n"), "0"]) == "<p>10</p>\n"


def test_tags_that_the_caller_names():
    for dialect in ("chat", "gfm"):
        options = {"dialect": dialect, "reasoning": False, "reasoning_tags": ["Plan"]}
        assert (
            every_way("<plan>a</plan>b", **options) == every_way("a\n</plan>\nb", **options) == "<p>b</p>\n"
        )
    with pytest.raises(ValueError, match="without brackets"):
        rillmark.Parser(reasoning_tags=["<plan>"])
    with pytest.raises(TypeError, match="sequence"):
        rillmark.Parser(reasoning_tags="plan")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", [LONE, LONE.replace("\n", "\r\n"), "a\n</think>", "</think>\nb"])
def test_a_lone_closer_makes_reasoning_of_what_came_before(text):
    for reasoning in (True, False):
        assert every_way(text, reasoning=reasoning) == rillmark.to_html("<think>" + text, reasoning=reasoning)
        assert every_way(text, reasoning=reasoning, starts_in_reasoning=True) == every_way(
            text, reasoning=reasoning
        )
    assert list(rillmark.code_blocks(text)) == rillmark.check(text) == []
    assert "".join(rillmark.iter_html(text)) == rillmark.to_html(text)


def test_offsets_go_on_after_a_lone_closer():
    last = list(rillmark.events(LONE))[-1]
    assert (LONE[last.start : last.end], last.line) == ("It is 4.", 10)


def test_no_half_tag_shows():
    stream, frames = rillmark.HtmlStream(), []
    for character in "a\n</think>\nb\n\n<thought>c</thought>d":
        frames += stream.feed(character)
        assert "&lt;" not in replayed(frames).html()


def test_outputs_that_cannot_take_text_back_warn_and_do_not_repeat_it():
    file = io.StringIO()
    with pytest.warns(rillmark.ResetWarning, match="was reasoning"):
        rillmark.show(list(LONE), file=file)
    with pytest.warns(rillmark.ResetWarning, match="was reasoning"):
        page = "".join(rillmark.iter_html(list(LONE)))
    for output in (file.getvalue(), page):
        assert output.count("Two and two") == output.count("Check.") == output.count("It is 4") == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("front", ["", "<think>\n"])
def test_a_stream_that_starts_inside_reasoning(front):
    pieces = rillmark.iter_html(list(front + LONE), starts_in_reasoning=True, reasoning=False)
    assert "".join(pieces) == "<p>It is 4.</p>\n"
    assert run("code", "--starts-in-reasoning", data=(front + LONE).encode()).returncode == 3


def test_reasoning_cannot_slip_into_the_answer():
    chunks = [{"choices": [{"delta": {"reasoning": "secret", "content": "Hi"}, "finish_reason": "stop"}]}]
    assert list(rillmark.ModelStream(chunks)) == [ReasoningText("secret"), "Hi"]
    with pytest.raises(TypeError):
        "".join(rillmark.ModelStream(chunks))
    changed = (c.replace("i", "o") if isinstance(c, str) else c for c in rillmark.ModelStream(chunks))
    assert rillmark.to_html(changed, reasoning=False) == "<p>Ho</p>\n"


FINAL = "<|start|>assistant<|channel|>final<|message|>"


@pytest.mark.parametrize(
    "text",
    [
        f"<|channel|>analysis<|message|>secret<|end|>{FINAL}It is 4.<|return|>",
        f"<|start|>assistant<|channel|>analysis<|message|>secret<|end|>\n{FINAL}It is 4.<|end|>\n",
        "<|channel|>analysis<|message|>secret<|channel|>final <|constrain|>text<|message|>It is 4.",
        f"<|channel|>analysis to=python code<|message|>secret<|call|>{FINAL}It is 4.",
        "<|channel|>commentary<|message|>It is 4.<|end|><|start|>assistant to=functions.f"
        '<|channel|>commentary json<|message|>{"a": "secret"}<|call|>',
        f"secret<|end|>{FINAL}It is 4.",
        "<|channel>thought\nsecret\n<channel|>It is 4.<turn|>\n",
        "secret\n<channel|>It is 4.",
        "<unused94>thought\nsecret<unused95>It is 4.",
        "<|START_THINKING|>secret<|END_THINKING|><|START_RESPONSE|>It is 4.<|END_RESPONSE|>",
        "<|begin_of_thought|>secret<|end_of_thought|>\n<|begin_of_solution|>\nIt is 4.\n<|end_of_solution|>",
        "secret</mm:think>It is 4.",
        "A secret.</think>It is 4.",
        "A secret</think>\n\nIt is 4.",
        "A secret\n</think>It is 4.",
        "A secret. </think> It is 4.",
        "A secret </think>It is 4.",
        "secret。</think>It is 4.",
        "secret ответ</think>It is 4.",
        'a "secret"</think>It is 4.',
        "a `secret`</think>It is 4.",
        "secret is 4 </think>\n\nIt is 4.",
        "- **secret**</think>It is 4.",
        "```\nsecret\n```</think>It is 4.",
        "A secret.[/THINK]It is 4.",
        "A secret.\r\n\r\nSo [a]◁/think▷\r\nIt is 4.",
        "```\nsecret\n```[/THINK]It is 4.\n",
        "A `[/THINK]` secret.[/THINK]It is 4.",
        "analysisWe pass a secret.assistantfinalIt is 4.",
        "analysisCompute a secret\n\nassistantfinalIt is 4.\n",
        "A secret.assistantfinal\nIt is 4.",
        "The secret is 4assistantfinalIt is 4.",
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_formats_of_models(text):
    assert every_way(text, reasoning=False) == "<p>It is 4.</p>\n"
    shown = every_way(text)
    assert "secret" in shown.partition('class="reasoning"')[2].partition("</details>")[0]
    assert "&lt;" not in shown
    assert rillmark.Document(text).html() == shown
    assert [str(each) for each in rillmark.sentences(text)] == ["It is 4."]


@pytest.mark.parametrize(
    "text",
    [
        "Strip everything up to </think> first.",
        "It ends in </think>.",
        "The tag `</think>` ends it, as do (</think>), '</think>' and **</think>**",
        "Models write <think>a</think>b",
        "模型用</think>标签结束，或者用</think>结束。",
        "1. </think> - the closer",
        "| a |\n|---|\n| b.</think>C |",
        "```py\ntext.split('.</think>A')\n```",
        "Use <|channel|>analysis<|message|> and <|end|> there, or <|return|>",
        "```\n<|channel|>analysis<|message|>a<|end|><|start|>\n```",
        "a [/THINK] B",
        "It ends in [/THINK], or in `◁/think▷`.",
        "Mistral writes [THINK]a.[/THINK]B",
        "analysisResult is a name, and analysis a word.",
        "The word assistantfinal marks it, as do 'assistantfinal', **assistantfinal** and assistantfinal.",
        "Call x.assistantfinal_text, split_assistantfinal() or `a.assistantfinalB`.",
        "It gives analysisWe add.assistantfinalIt is 4.",
        "```\nanalysisWe add.assistantfinalIt is 4.\n```",
        "It gives:\n\n> Let me add.</think>It is 4.",
        "Turns are parted by <|end|><|start|> there.",
        "Das Modell schreibt das </think>-Tag.",
        "모델은 </think>를 출력합니다.",
        "输出中，</think>之后的内容。只保留 </think>后面的。结束标记：</think>\n",
        "確認します。</think>の後が回答です。",
        "Use ^.*?</think>\\s* for it.",
        'It gives "Let me add.</think>It is 4." here.',
        "A prompt is `<|start|>user<|message|>Hi<|end|><|start|>assistant`.",
        "Like this:\n\n<|start|>user<|message|>Hi<|end|>\n<|start|>assistant<|channel|>final<|message|>Ho",
    ],
)
def test_closers_and_headers_that_are_text(text):
    assert every_way(text, reasoning=False).count("&lt;") == text.count("<")
    assert "reasoning" not in every_way(text)


def test_a_bare_closer_ends_reasoning_that_began_in_the_prompt():
    assert every_way("Add.assistantfinalyes", reasoning=False, starts_in_reasoning=True) == "<p>yes</p>\n"


def test_a_closer_that_has_shown_is_withdrawn():
    first, *_ = rillmark.events(list("assistantfinalIt is 4."))
    assert (first.type, first.reason) == ("reset", "reasoning")


def test_an_answer_in_a_channel_may_name_its_tags():
    text = f"{FINAL}End with <|end|> or `<|return|>`:\n```\na<|end|><|start|>\n```<|return|>"
    assert every_way(text) == rillmark.to_html(
        "End with <|end|> or `<|return|>`:\n```\na<|end|><|start|>\n```"
    )
