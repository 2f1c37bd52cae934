"""Sentences are plain, prompt and the same for every chunking."""

import asyncio

import pytest
from documents import any_document, chunk_sizes, in_chunks
from hypothesis import given, settings
from shared_data import corpus, cut

import rillmark
from rillmark import sentences
from rillmark.render.speech import renderer as speech

#: A bar stands where a sentence ends. Without the bars, each is also the input.
DIVIDED = [
    "Dr. Lee paid $3.50. |It was 9 a.m. on Jan. 5. |Really? |Yes!",
    "Use a tool, e.g. Make, i.e. GNU Make vs. Ninja. |See Fig. 3 and No. 5 in v1.2.3 of a.py.",
    "J. K. Rowling lives in the U.K. |She met the U.S. Army at St. Louis.",
    "Take vitamin C. |It helps with colds, flu, etc. |A doctor knows.",
    'He asked "Why?" and left. |"Go." |(She did.) |Wait... what now… |Nothing.',
    "The answer is 42. |Next comes 7. |8 follows.",
    "Buy a phone. |iPhones sell well.",
    "Das ist z.B. Teil vom 3. Oktober. |Gut.",
    "今日は晴れです。|「行こう！」と言った。|円周率は3.14です。|本当？|はい",
    "他说：“好。”|我们走吧！|真的吗?|是的。",
    "안녕하세요. |반갑습니다.",
    "यह ठीक है। |हाँ।",
    "Name: Ann\n|Age: 3\n|A line that was\nwrapped at the\nEnd.",
]
SPOKEN = {
    "# 1. Plan\n\n- **One.** Two\n- [x] `a. B` c\n\n---": ["1. Plan", "One.", "Two", "Done: a. B c"],
    'See [it](https://a.example/x. "A. B"). Or https://a.example/y, (www.b.example).': [
        "See it.",
        "Or a.example.",
    ],
    "Go to https://kim:pw@www.my_site.example:8080/a?id. Source: www.b.example/c": [
        "Go to my_site.example.",
        "Source: b.example",
    ],
    "- https://a.example/x\n- Owls (https://a.example/y) hunt.": ["Owls hunt."],
    "True.[1] So[^n] it is[2][3].\n\n[1]: /a\n\n[^n]: A note.": ["True.", "So it is.", "A note."],
    "Read [the docs][d]. Now.\n\n[d]: /d": ["Read the docs.", "Now."],
    "<think>Secret. More.</think>Hi. There": ["Hi.", "There"],
    "So $x^2 \\le \\pi$. Then\n\n$$\n\\alpha\n$$\n\n\\boxed{5}": ["So x² ≤ π.", "Then", "α", "5"],
    "Run:\n```sh\nmake. It\n```\n    indented\n\nDone": ["Run:", "Done"],
    "| A. B | c |\n|-|-|\n| d. | e |\n| f | |": ["A. B, c", "d. e", "f"],
    "Hi. There | b\n-|-": ["Hi.", "There, b"],
    "One. Two\n===": ["One.", "Two"],
    "**Never closed. It is 2*3": ["Never closed.", "It is 2*3"],
    "> [!WARNING]\n> ![A cat](/c.png)<br>Vec<String> <a href=x>b</a>\x1b[0m\x07": [
        "Warning",
        "A cat",
        "Vec String b",
    ],
    "10<sup>3</sup> m. So": ["10³ m.", "So"],
    "If x<y and y>z, or a<b or 3.5>c, stop.": ["If x<y and y>z, or a<b or 3.5>c, stop."],
    'Put <a href="x y" hidden>it</a> here.': ["Put it here."],
    "Blue \ue200cite\ue202turn0search1\ue201. Next": ["Blue.", "Next"],
    "Take arr[0], m[i][j] and my_list[2]. So x = [3].": [
        "Take arr[0], m[i][j] and my_list[2].",
        "So x = [3].",
    ],
    "If scores[1] is high, Total[2] += 1.": ["If scores[1] is high, Total[2] += 1."],
    "It returns [5]. See issue [12](/12).": ["It returns [5].", "See issue [12]."],
    "So y -= origin[1]\nRun lcm([5]) at 12 [20]": ["So y -= origin[1]", "Run lcm([5]) at 12 [20]"],
    "It opened in 2020[3].": ["It opened in 2020."],
    "Paris[1] is the capital[2][3], says Lee[4](/4).": ["Paris is the capital, says Lee."],
    "It costs ~~$20~~ $10.\n\n~~Old.~~ New.": [
        "It costs (struck out: $20) $10.",
        "(struck out: Old.)",
        "New.",
    ],
    "Not <s>this</s>. About ~~5. Or 6.": ["Not (struck out: this).", "About 5.", "Or 6."],
    "Same. Same. Same.\n\nSame.": ["Same."] * 4,
}
CASES = {
    text.replace("|", ""): [" ".join(each.split()) for each in text.split("|")] for text in DIVIDED
} | SPOKEN


@pytest.mark.parametrize("text", CASES)
def test_sentences(text):
    for source in (
        text,
        list(text),
        list(text.replace("\n", "\r\n")),
        cut(text.encode(), 1),
        rillmark.parse(text),
    ):
        assert list(sentences(source)) == CASES[text]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Hello there. N", "Hello there."),
        ("Hello there.\n", "Hello there."),
        ("- **Bold start. N", "Bold start."),
        ("晴れです。明", "晴れです。"),
        ("Cats, etc. The ", "Cats, etc."),
        ("A fact.[1] N", "A fact."),
        ("Steps:\n- F", "Steps:"),
        ("It is $5 today. N", "It is $5 today."),
        ("Run it. `A.b c` i", "Run it."),
        ("# Title\n", "Title"),
    ],
)
def test_a_sentence_comes_with_the_character_that_makes_it_certain(text, sentence):
    read = []
    assert next(sentences(read.append(each) or each for each in f"{text}more words")) == sentence
    assert "".join(read) == text


@settings(max_examples=225)
@given(any_document.map(lambda text: text.replace("a", "Ab. Cd").replace("</think>", "")), chunk_sizes)
def test_every_chunking_gives_the_same(text, sizes):
    assert list(sentences(in_chunks(text, sizes))) == list(sentences(text))


def test_early_sentences_are_those_of_the_finished_answer():
    for text in corpus()[::50]:
        assert list(sentences(cut(text))) == list(sentences(rillmark.events(text)))


@pytest.mark.parametrize(
    "text",
    [
        "Set x = `\n" + "Long line of code. It goes on\n" * 30 + "` and stop. Done.",
        'Run "$file_path --fast? Yes ' + "--flag " * 70 + 'x^2$y" now. Done.',
        "If $B$ did it:\n$S_A$: True ($\\because$$S_A$: 1)\nThis is all.",
        "So $$two. Three x^2$$ holds. Done.",
        "Use <b>for bold. It is old.",
        "Done.<sup>Not closed. More",
        "Text\n|and more",
        "Text\n`and more",
    ],
)
@pytest.mark.parametrize("before", ["", "\ufeffFirst.\r\n\r\n", "Hm.\n</think>\n"])
def test_open_markup_is_not_spoken_on_a_guess(before, text):
    finished = list(sentences(rillmark.parse(before + text)))
    assert list(sentences(before + text)) == finished
    assert list(sentences([before, *text])) == finished


def test_words_that_a_late_formula_changes_do_not_come_twice():
    spoken = list(sentences("Take $2 ab! Then \\alpha^2$ holds. Done."))
    assert " ".join(spoken).count("ab") == 1
    assert spoken[-1] == "Done."


@pytest.mark.parametrize("extensions", [[], [rillmark.extensions.citations({})]])
def test_a_providers_citations_are_not_spoken(extensions):
    first, second = rillmark.Citation(url="https://a.example", title="A. B"), rillmark.Citation(title="Doc")
    parts = ["Sky is blue", first, ". Grass is green.", second, " So \ue200cite\ue202turn0news1\ue201 it is."]
    assert list(sentences(parts, extensions=extensions)) == ["Sky is blue.", "Grass is green.", "So it is."]


@pytest.mark.parametrize("unit", ["Some words. ", "word, ", "語", "Dr. A ", "a | b. C ", "[a. B "])
def test_a_long_paragraph_is_not_read_again_and_loses_nothing(unit, monkeypatch):
    sizes, end = [], speech.sentence_end

    def measured(text, start, scanned, *, final):
        sizes.append(0 if final else len(text))
        return end(text, start, scanned, final=final)

    monkeypatch.setattr(speech, "sentence_end", measured)
    text = unit * (4200 // len(unit))
    spoken = list(sentences(cut(text, 9)))
    assert [*filter(str.isalpha, "".join(spoken))] == [*filter(str.isalpha, text)]
    assert max(map(len, spoken)) <= 660
    assert max(sizes) < 3300


def test_code_reasoning_and_tools_if_asked():
    parts = [rillmark.ReasoningText("Hm."), rillmark.ToolCall("1", "add", "{}"), "```\nx = a[1]. B\n```"]
    assert list(sentences(parts)) == []
    spoken = sentences(parts, code=True, reasoning=True, tools=True)
    assert list(spoken) == ["Reasoning", "Hm.", "Tool call: add", "x = a[1]. B"]


def test_html_is_not_spoken():
    assert list(sentences("<div>\n<p>A &amp; b.</p><script>x</script>\n</div>", dialect="gfm")) == ["A & b."]


def test_a_broken_answer_is_told():
    def failing():
        yield "One. Tw"
        raise OSError("private")

    spoken = []
    with pytest.raises(OSError):
        spoken.extend(sentences(failing()))
    assert spoken == ["One.", "Tw", "The answer failed before its end."]


def test_a_reset_warns_only_if_something_was_said():
    assert list(sentences("Hm. Yes.\n</think>\nFour.")) == ["Four."]
    with pytest.warns(rillmark.ResetWarning):
        assert list(sentences(["Old. Te", rillmark.Reset(0, 0, 0), "Old. New."])) == ["Old.", "Old.", "New."]


def test_a_providers_stream_in_async_code():
    async def source():
        for text, reason in (("One. T", None), ("wo", "length")):
            yield {"choices": [{"delta": {"content": text}, "finish_reason": reason}]}

    async def read():
        return [each async for each in rillmark.asentences(source())]

    assert asyncio.run(read()) == ["One.", "Two", "The answer was cut off."]


def test_sentences_are_prompt_again_after_a_loop():
    loop, heard = "A. " * 2000, []

    def source():
        yield loop + "That was a loop of a single letter, and it is over. Then we go on as before. And"
        assert heard[-1] == "Then we go on as before."

    for sentence in sentences(source()):
        heard.append(sentence)
    assert " ".join(heard).startswith(loop)
    assert list(sentences(list(loop))) == list(sentences(loop))
