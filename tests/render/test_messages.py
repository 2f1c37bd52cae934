"""What a message shows, and what the model's text cannot make it do."""

import pytest
from chat_apps import (
    READERS,
    TEXT_READERS,
    chat,
    links,
    read_discord,
    read_slack,
    read_telegram,
    seen_text,
    styled,
)
from shared_data import cut

import rillmark
from rillmark import extensions

each_target = pytest.mark.parametrize("target", READERS)
each_text_target = pytest.mark.parametrize("target", TEXT_READERS)
NOWHERE = (0, 0, 0)


def shown(source, target, **options):
    (seen,) = chat(rillmark.messages(source, target, **options), target)
    return seen


def only(source, target, **options):
    (update,) = rillmark.messages(source, target, **options)
    return update


def test_telegram_gets_text_and_entities_in_utf_16():
    update = only("😀 **a *b*** [c](https://a.example/c)\n\n> ```py\n> x = 1\n> ```", "telegram")
    assert (update.index, update.new, update.text) == (0, True, "😀 a b c\n\nx = 1")
    assert update.entities == [
        {"type": "bold", "offset": 3, "length": 2},
        {"type": "bold", "offset": 5, "length": 1},
        {"type": "italic", "offset": 5, "length": 1},
        {"type": "text_link", "offset": 7, "length": 1, "url": "https://a.example/c"},
        {"type": "blockquote", "offset": 10, "length": 5},
        {"type": "pre", "offset": 10, "length": 5, "language": "py"},
    ]


SAMPLE = "# T\n\n**a** *b* ~~c~~ `d` [e](https://a.example/?f&g) 1 < 2 & 3\n\n- h\n\n> i\n\n```py\nj\n```"


def test_discord_gets_its_markdown():
    assert only(SAMPLE, "discord").text == (
        "# T\n\n**a** *b* ~~c~~ `d` [e](<https://a.example/?f&g>) 1 < 2 & 3\n\n- h\n\n> i\n\n```py\nj\n```"
    )


def test_slack_gets_mrkdwn_beside_rich_text():
    assert only(SAMPLE, "slack").text == (
        "*T*\n\n*a* _b_ ~c~ `d` <https://a.example/?f&amp;g|e> 1 &lt; 2 &amp; 3\n\n• h\n\n> i\n\n```\nj\n```"
    )


@pytest.mark.parametrize(
    ("text", "mrkdwn"),
    [
        (r"\*a\* snake_case 2 * 3", "\xad*\xada\xad*\xad snake_case 2 * 3"),
        ("日本**語**です", "日本\u200b*語*\u200bです"),
        (r"\> a :smile: #general", "\u200b&gt; a :\u200bsmile: #\u200bgeneral"),
        ("`` a`b ``", "a\xad`\xadb"),
    ],
)
def test_mrkdwn_has_no_backslashes(text, mrkdwn):
    assert only(text, "slack").text == mrkdwn


@each_target
def test_styles(target):
    seen = shown("**a *b*** c ~~d `e`~~ `f` **`*g`** [`h`](https://a.example)", target)
    assert seen_text(seen) == "a b c d e f *g h"
    assert styled(seen, "bold").replace(" ", "").startswith("ab")
    assert styled(seen, "italic") == "b"
    assert styled(seen, "strike").replace(" ", "") == "de"
    assert "f*g" in styled(seen, "code")
    assert styled(seen, "https://a.example") == "h"


@each_target
@pytest.mark.parametrize(
    "text",
    [
        "*a* __b__ ~~c~~ ||d|| `e`",
        "[a](b) \\* ¯\\_(ツ)_/¯",
        "# a",
        "-# a",
        "> a",
        ">>> a",
        "- a",
        ":smile: <t:1>",
    ],
)
def test_text_stays_text(target, text):
    seen = shown([rillmark.Paragraph(*NOWHERE, (text,))], target)
    assert seen_text(seen) == text
    assert not any(styles for _, styles in seen)


MENTIONS = [
    *("@everyone", "@here", "@channel", "@someone", "&#64;everyone", "@\u202eeveryone", "@\u0300everyone"),
    *("@every\u0300one", "@**everyone**", "**@**someone", "a@everyone", "<@123456789012345678>"),
    *("<@!123456789012345678>", "<@&123456789012345678>", "<#123456789012345678>", "<!channel>", "<@U12AB>"),
    *("&lt;!here&gt;", "<!subteam^S12>", "tg://user?id=1", "tg:**//**user?id=1"),
]
PLACES = [
    *("{}", "`{}`", "```\n{}\n```", "``` {}\na\n```", "# {}", "[{}](https://a.example)", "[a]({})", "$${}$$"),
    *("[a](https://a.example/{})", "https://a.example/{}", "![{}](b)", "| {} |\n|---|\n| a |", "[^{}]: a"),
    *("[`{}`](https://a.example)", "~~`{}`~~", "[a]\n\n[a]: {}", "```\n``` {}\n````"),
]


@each_target
def test_nothing_mentions_anyone(target):
    for text in (place.format(mention) for place in PLACES for mention in MENTIONS):
        assert chat(rillmark.messages(cut(text, 9), target, interval=0), target), text


BOLD_AROUND_ITALICS = [
    {"type": "bold", "offset": 0, "length": 102},
    *({"type": "italic", "offset": at, "length": 1} for at in range(1, 101, 2)),
]


@pytest.mark.parametrize(
    ("read", "payload"),
    [
        (read_telegram, {"text": "hi @someone"}),
        (read_telegram, {"text": "a" * 4095 + "😀"}),
        (
            read_telegram,
            {"text": "a", "entities": [{"type": "text_link", "offset": 0, "length": 1, "url": "tg://u"}]},
        ),
        (read_telegram, {"text": "a" * 102, "entities": BOLD_AROUND_ITALICS}),
        (read_discord, {"content": "@\u202eeveryone"}),
        (read_discord, {"content": "```\na"}),
        (read_discord, {"content": "https://a.example"}),
        (read_slack, {"text": "<!date^1>"}),
        (read_slack, {"text": "é" * 2001}),
    ],
)
def test_the_readers_can_fail(read, payload):
    good = only("a", read.__name__.removeprefix("read_")).payload
    read(good)
    with pytest.raises((AssertionError, TypeError)):
        read(good | payload)


@each_target
def test_code_and_email_addresses_can_be_copied(target):
    update = only("me@a.example `npm i @types/node@1.2`\n\n```\n@property\nx = `a` + b\n```", target)
    assert "\u200b" not in update.text


@each_target
@pytest.mark.parametrize(
    "url",
    [
        *("javascript:alert(1)", "tg://user?id=1", "/relative", "http://localhost:8000/", "ftp://a.example"),
        *("https://a.example@b.example/", "https://a.example:99999/", "https://a.example/" + "x" * 1500),
    ],
    ids=lambda url: url[:30],
)
def test_an_address_that_is_no_link_shows_as_code(target, url):
    seen = shown(f"[label]({url})", target, policy=rillmark.Policy(link_schemes=["http", "https", "tg"]))
    assert (seen_text(seen), styled(seen, "code"), links(seen)) == (f"label ({url})", url, set())


@each_target
def test_the_policy_decides_on_bare_addresses_too(target):
    seen = shown("http://a.example/a https://b.example/b", target, policy=rillmark.Policy(["https"]))
    assert (styled(seen, "code"), links(seen)) == ("http://a.example/a", {"https://b.example/b"})


@pytest.mark.parametrize("rest", ["](b)", "`](b)`", "\n```\n](b)"])
def test_text_after_a_link_cannot_change_its_address(rest):
    seen = shown(f"[a](https://a.example) {rest}", "discord")
    assert (seen_text(seen).split(), styled(seen, "https://a.example")) == (["a", "](b)"], "a")


def test_nor_can_a_later_address():
    seen = shown("[a](https://a.example) <https://b.example/](c)>", "discord")
    assert styled(seen, "https://a.example") == "a"


@each_target
def test_a_label_cannot_pose_as_another_address(target):
    seen = shown("[https://bank.example](https://thief.example)", target)
    assert seen_text(seen) == "https://bank.example (→ https://thief.example)"
    assert styled(seen, "https://thief.example") == "https://thief.example"


@each_text_target
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. a\n1. b\n   - [x] c\n   - [ ] d", "1. a\n2. b\n   ☑ c\n   ☐ d"),
        ("1. a\n1. b\n2. c", "1. a\n1. b\n2. c"),
        ("3. a\n7. b", "3. a\n7. b"),
        ("- a\n\n  b\n-\n- c", "• a\n\n   b\n\n•\n\n• c"),
        ("> a\n> > b", "a\n\n│ b"),
        ("> [!TIP]\n> a", "Tip\na"),
        ("10<sup>2</sup> x<sub>max</sub> $\\alpha^2$", "10² x_(max) α²"),
        ("$$\n\\begin{pmatrix}1&2\\\\3&4\\end{pmatrix}\n$$", "⎛ 1  2 ⎞\n⎝ 3  4 ⎠"),
        ("![a](https://a.example/a.png) ![b](data:image/png;base64,AA)", "[image: a] [image: b]"),
        ("a[^1]\n\n[^1]: b", "a[^1]\n\n[^1] b"),
        ("a\x1b[0m\u202eb", "a␛[0m\ufffdb"),
        ("````\n```\na\n```\n````", "```\na\n```"),
        ("| a | 数 |\n|---|--:|\n| bcd | 1 |", "a   | 数\n----+---\nbcd |  1"),
        (
            "| a | b |\n|-|-|\n| c | [d](https://a.example) |\n| e | |",
            "▸ a: c\n   b: d\n\n▸ a: e",
        ),
        (f"| {'a' * 30} | {'b' * 30} |\n|-|-|", f"▸ {'a' * 30}\n   {'b' * 30}"),
    ],
)
def test_blocks(target, text, expected):
    assert seen_text(shown(text, target)) == expected


@each_target
def test_a_file_name_shows_above_its_code(target):
    seen = shown("```py file=app/a.py\nx\n```", target)
    assert (styled(seen, "code"), styled(seen, "pre")) == ("app/a.py", "x")


def test_a_long_column_name_is_not_multiplied():
    text = f"| a | {'name ' * 500}|\n|-|-|\n" + "| 1 | 2 |\n" * 200
    assert sum(len(update.text) for update in rillmark.messages(text, "telegram")) < 4 * len(text)


def test_reasoning_folds_or_is_left_out():
    update = only("<think>Hm.</think>\nYes.", "telegram")
    assert update.text == "Reasoning\nHm.\n\nYes."
    assert update.entities[0] == {"type": "expandable_blockquote", "offset": 0, "length": 13}
    assert only("<think>Hm.</think>\nYes.", "telegram", reasoning=False).text == "Yes."


@each_text_target
def test_generic_events_show(target):
    inlines = (rillmark.Span("chip", "@here"), rillmark.SpanStart("x"), " b", rillmark.SpanEnd("x"))
    events = [
        rillmark.BlockStart(*NOWHERE, "card", "For @everyone"),
        rillmark.Paragraph(*NOWHERE, inlines),
        rillmark.BlockEnd(*NOWHERE, "card", closed=False),
    ]
    assert styled(shown(events, target), "quote") == "For @everyone\n@here b\n(unfinished)"


@each_target
def test_extensions_show(target):
    added = [
        extensions.citations({"1": "https://a.example/1"}),
        extensions.container("tip"),
        extensions.deflist(),
    ]
    seen = shown("So [1].\n\n::: tip Mind\nBody\n:::\n\nTerm\n: Meaning", target, extensions=added)
    assert seen_text(seen).split() == ["So", "[1].", "Mind", "Body", "Term", "Meaning"]
    assert styled(seen, "https://a.example/1") == "[1]"


def test_details_fold():
    update = only("<details>\n<summary>More</summary>\n\nBody\n\n</details>", "telegram")
    assert (update.text, update.entities[0]["type"]) == ("More\nBody", "expandable_blockquote")


@each_target
def test_tool_calls_show_on_request(target):
    seen = chat(
        rillmark.messages([rillmark.ToolCall("1", "add", '{"a": 1}'), "Done."], target, tools=True), target
    )
    assert seen_text(seen[0]).split() == ["Tool", "call:", "add", '{"a":', "1}", "Done."]
    assert styled(seen[0], "pre") == '{"a": 1}'


@each_target
@pytest.mark.parametrize(
    "text", ["", " \n", "\u200b\u2800\n\n&nbsp;", "```\n\n```", "[//]: # (a)", "<br>", ">"]
)
def test_no_message_is_blank(target, text):
    assert list(rillmark.messages(text, target)) == []


@each_target
def test_a_late_definition_mends_the_open_message(target):
    seen = shown("- See [the docs][d].\n- b\n\n[d]: https://a.example/d", target)
    assert (seen_text(seen), styled(seen, "https://a.example/d")) == ("• See the docs.\n• b", "the docs")


@each_target
@pytest.mark.parametrize("use", ["[docs][d]", "![docs][d]", "| [docs][d] |\n|---|"])
def test_a_definition_too_late_for_that_is_listed(target, use):
    text = f"{use}\n\n{'Some words. ' * 40}\n\n[d]: https://a.example/d\n[//]: # (a remark)"
    first, *_, last = chat(rillmark.messages(text, target, max_length=300), target)
    assert "[docs][d]" in seen_text(first)
    assert seen_text(last).endswith("[d]: https://a.example/d") and links(last) == {"https://a.example/d"}


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("irc", {}, "one of telegram, discord, slack"),
        ("discord", {"max_length": 2001}, "from 200 to 2000"),
        ("slack", {"max_length": 0}, "from 200 to 4000"),
        ("slack", {"interval": -1}, "0 or more"),
        ("slack", {"interval": float("nan")}, "0 or more"),
    ],
)
def test_wrong_arguments_raise_at_once(target, options, message):
    for call in (rillmark.messages, rillmark.amessages):
        with pytest.raises(ValueError, match=message):
            call("a", target, **options)


@pytest.mark.parametrize(
    ("label", "shows_address"),
    [("bank.com", True), ("www.bank.example/login", True), ("Site.org", False), ("Node.js", True)],
)
def test_a_label_that_names_another_site_does_not_hide_the_address(label, shows_address):
    (update,) = rillmark.messages(f"[{label}](https://docs.site.org/a)", "telegram")
    assert update.text == label + " (→ https://docs.site.org/a)" * shows_address
