"""All outputs say the same."""

import html
import io
import json
import math
import re
from pathlib import Path

import pytest
from emulator import Terminal

import rillmark
from rillmark import Extension, InlineRule, ReasoningText, Span, ToolCall


def piped(source, **options):
    rillmark.show(source, file=(file := io.StringIO()), width=100, color="never", **options)
    return file.getvalue()


def as_messages(platform, hidden_address="(?!)"):
    def read(source, **options):
        final = {each.index: each.text for each in rillmark.messages(source, platform, interval=0, **options)}
        return re.sub(hidden_address, "", "\n".join(final.values())).replace("\\", "")

    return read


READINGS = {
    "page": lambda source, **options: html.unescape(
        re.sub("<[^>]*>", "", rillmark.to_html(source, **options))
    ),
    "markdown": rillmark.to_markdown,
    "text": rillmark.to_text,
    "speech": lambda source, **options: "\n".join(rillmark.sentences(source, **options)),
    "terminal": piped,
    "telegram": as_messages("telegram"),
    "discord": as_messages("discord", r"(?<=\])\(<http[^>]*>\)"),
    "slack": as_messages("slack", r"<http[^|>]*\|"),
}
BOTS = ["telegram", "discord", "slack"]
SCREENS = ["text", "terminal", *BOTS]
CASES = [json.loads(line) for line in Path(__file__).with_name("agree.jsonl").read_text("utf-8").splitlines()]


def read(output, text, **options):
    said = READINGS[output](text, **options)
    assert READINGS[output](list(text), **options) == said
    return said


@pytest.mark.parametrize(
    ("case", "output"),
    [
        pytest.param(case, output, id=f"{case['name']}-{output}")
        for case in CASES
        for output in case["outputs"]
    ],
)
def test_cases(case, output):
    said = read(output, case["markdown"])
    assert all(re.search(pattern, said) for pattern in case.get("says", []))
    assert not any(re.search(pattern, said) for pattern in case.get("never", []))
    assert "unlike" not in case or said.split() != read(output, case["unlike"]).split()


@pytest.mark.parametrize("output", [*SCREENS, "speech"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("10<sub>2</sub> H<sub>2</sub>O", "10₂ H₂O"),
        ("2<sup>**1**0</sup>", "2¹⁰"),
        ("x<sub>max</sub> e<sup>x</sup>", "x_(max) e^x"),
        ("the 1<sup>st</sup>", "the 1st"),
        ("5<sup>.</sup>3", "5^.3"),
    ],
)
def test_raised_and_lowered_text(output, text, said):
    assert re.sub("[*\u200b\xad]", "", read(output, text)).strip() == said


@pytest.mark.parametrize("output", SCREENS)
@pytest.mark.parametrize(
    ("dialect", "given", "shown"),
    [
        ("chat", [1, 1, 1], [1, 2, 3]),
        ("chat", [1] * 40, range(1, 41)),
        ("chat", [1, 1, 3], [1, 1, 3]),
        ("chat", [1, 1, 1, 4, 4], [1, 1, 1, 4, 4]),
        ("chat", [3, 2, 1], [3, 2, 1]),
        ("gfm", [3, 2, 1], [3, 4, 5]),
    ],
)
def test_items_have_the_numbers_of_the_page(output, dialect, given, shown):
    said = read(output, "".join(f"{number}. a\n   - b\n" for number in given), dialect=dialect)
    assert list(map(int, re.findall(r"\d+", said))) == list(shown)


def test_items_that_wait_for_their_numbers_show_meanwhile():
    terminal = Terminal().feed(*"1. a\n1. b\n1. c")
    assert terminal.rows() == ["1. a", "2. b", "3. c"]
    assert terminal.feed(*"\n4. d").finish().rows() == ["1. a", "1. b", "1. c", "4. d"]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("The answer is:\n\n42.", ["The answer is:", "42."]),
        ("1984. A good year. Yes", ["1984. A good year.", "Yes"]),
        ("1. Mix\n\nThen:\n\n2. Bake\n5. Eat", ["Mix", "Then:", "Bake", "5. Eat"]),
        ("- [x] Pay. Now\n- [ ] Call", ["Done: Pay.", "Now", "To do: Call"]),
        ("It is old [[2]](https://a.example). Yes", ["It is old.", "Yes"]),
        ("[^1]: See also[^1] the long report. The end.", ["See also the long report.", "The end."]),
        ("It gives [4], not [[1], [2]].", ["It gives [4], not [1], [2]."]),
        ("$2\\boxed{a+b}$ or $\\boxed{a+b}$", ["2(a + b) or a + b"]),
    ],
)
def test_speech_keeps_numbers_values_and_boxes(text, spoken):
    for source in (text, list(text), rillmark.parse(text)):
        assert list(rillmark.sentences(source)) == spoken


@pytest.mark.parametrize("output", BOTS)
@pytest.mark.parametrize(
    "label",
    [
        *("shop.fr", "SHOP.FR/login", "Pay at shop.museum today", "me@bank.com", "10.0.0.1", "пример.рф"),
        *("**bank**.com", "bank\xad.c\u2060om", "bank.\u200dcom", "bank\u200a.com", "bank\u3164.com"),
        *(
            "bank\u2024com",
            "bank。com",
            "bank·com",
            "ｂａｎｋ．ｃｏｍ",
            "bank\ua4f8com",
            "\u202emoc.knab",
            "\u200b",
        ),
        *("bank\ua4f8\u0441om", "bank\ua78fcom", "other.example/\xa0bank.com"),
        "bank.](https://other.example/shop.fr)[com",
        *("ther.example", "a.other.example", "other.example or shop.fr"),
    ],
    ids=ascii,
)
def test_a_label_that_can_be_read_as_another_host_shows_the_address(output, label):
    assert "//other.example/shop.fr" in read(output, f"[{label}](https://other.example/shop.fr)")


@pytest.mark.parametrize("output", BOTS)
@pytest.mark.parametrize(
    "label",
    [
        "the shop",
        "Other.example",
        "www.other.example/a.html",
        "v1.2",
        "e.g. this",
        "l’été",
        "你好。世界",
        "so…on",
    ],
    ids=ascii,
)
def test_any_other_label_stands_for_its_address(output, label):
    assert "//other.example" not in read(output, f"[{label}](https://other.example/a)")


@pytest.mark.parametrize("output", ["terminal", *BOTS])
def test_a_span_shows_as_its_link(output):
    def ticket(match, _):
        return Span("ticket", match[0], role="strong", url=f"https://t.example/{match[1]}")

    tickets = [Extension(inlines=[InlineRule.matching("#", r"#(\d+)", ticket)])]

    def given(text):
        is_bot = output in BOTS
        return str(
            list(rillmark.messages(text, output, extensions=tickets))
            if is_bot
            else piped(text, extensions=tickets)
        )

    assert "https://t.example/12" in given("Fixed in #12.")
    assert "t.example" not in given("[see #12](https://a.example)")


@pytest.mark.parametrize("output", ["terminal", *BOTS])
def test_a_link_that_is_defined_too_late_has_its_address_listed(output):
    said = read(output, "See [it][a].\n\n" + "More words.\n\n" * 400 + "[a]: https://a.example/late\n")
    assert re.search(r"\[a\]: <?https://a.example/late>?\s*\Z", said)


def test_a_source_that_comes_too_late_is_listed_too():
    parts = ["Owls hunt [1].\n\n", rillmark.Citation("https://a.example", label="1")]
    assert piped(parts, extensions=[rillmark.extensions.citations()]).endswith("\n\n[1]: https://a.example\n")


@pytest.mark.parametrize("output", READINGS)
def test_an_answer_with_nothing_but_hidden_reasoning_says_so(output):
    def says_so(source):
        return "only its reasoning" in READINGS[output](source, reasoning=False)

    for source in (
        "<think>Hm.",
        "<think>Hm.</think>\n",
        "Hm.\n</think>\n",
        "<think>a</think>\n\n[//]: # (b)",
        [ReasoningText("Hm.")],
    ):
        assert says_so(source)
        assert says_so(rillmark.events(source))
        assert says_so(rillmark.events(source, reasoning=False))
    for source in ("", "<think>Hm.</think>Yes", [ReasoningText("Hm."), ToolCall("1", "add", "{}")]):
        assert not says_so(source)


LONG = " ".join(f"w{count}x" for count in range(300))


def on_a_small_screen(source, **options):
    return " ".join(Terminal(40, 6, **options).feed(*source).finish().rows())


def in_small_messages(source, **options):
    return READINGS["telegram"](source, max_length=200, **options)


@pytest.mark.parametrize("show", [on_a_small_screen, in_small_messages])
def test_a_definition_for_an_item_that_has_begun_to_leave(show):
    said = show(list(f"1. A\n1. See [one][a] here. {LONG}\n\n   [a]: https://a.example/\n"))
    assert " ".join(said.split()).endswith(f"See [one][a] here. {LONG} [a]: https://a.example/")


@pytest.mark.parametrize("show", [on_a_small_screen, in_small_messages, READINGS["page"]])
def test_a_paragraph_that_a_filter_adds_is_not_taken_for_the_models(show):
    class Noting:
        def feed(self, event):
            note = rillmark.Paragraph(event.line, event.start, event.start, ("NOTE",))
            return [note, event] if isinstance(event, rillmark.Paragraph) else [event]

        def preview(self, events):
            return [new for old in events for new in self.feed(old)]

        def finish(self):
            return []

    said = show(list(f"{LONG} [it][a]\n\n[a]: /a"), extensions=[Extension(filter=Noting)])
    assert re.findall(r"NOTE|w\d+x", said) == ["NOTE", *LONG.split()]


def test_rich_messages_keep_cells_and_blocks_apart():
    def blocks(source):
        (update,) = rillmark.messages(source, "telegram-rich", interval=math.inf)
        return update.payload["rich_message"]["blocks"]

    (table,) = blocks("|a|b|\n|-|-|\n|x\ty|z|")
    assert [cell["text"] for cell in table["cells"][1]] == ["x y", "z"]
    built = [rillmark.Heading(0, 0, 0, 1, ("a",)), rillmark.Paragraph(0, 0, 0, ("b",))]
    assert [block["type"] for block in blocks(built)] == ["heading", "paragraph"]


@pytest.mark.parametrize("show", [on_a_small_screen, in_small_messages])
@pytest.mark.parametrize(
    "costly", [LONG[:600].replace(" ", "** **").join(["**", "**"]), f"`{LONG}`"], ids=["dense", "long"]
)
def test_a_paragraph_whose_preview_lags_ends_before_the_next_begins(show, costly):
    said = show(list(f"> {costly}\n- {LONG.replace('w', 'v')}"))
    assert re.findall(r"[wv]\d+x", said) == re.findall(r"[wv]\d+x", costly + LONG.replace("w", "v"))
