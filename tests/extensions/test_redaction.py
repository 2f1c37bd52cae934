"""No output holds any part of a secret, at any time. Only secrets have the letters Q, X, Z and J here."""

import json
import re
from dataclasses import replace
from itertools import combinations, permutations

import pytest
from hypothesis import given, strategies as st
from outputs import every_way
from showings import LIVE, OUTPUTS, SOURCES, pages

import rillmark
from rillmark import extensions
from rillmark.extensions.masking import Masking
from rillmark.extensions.partial_matches import partial_pattern

# Its length is fixed, so no part of a secret is a match.
KEYS = extensions.redact(r"\bQX-[ZJ]{6}")
KEY = "QX-ZJZJZJ"
PART = re.compile("Q(?!uote)|X|Z|J|qx|zj")
PLACES = {
    "prose": f"Use {KEY} now. Then stop.",
    "bold": "Use QX-**ZJZ**JZJ now.",
    "bold that goes on": "Use QX-ZJ**ZJZJ and more** now.",
    "struck and code": "Use QX-~~ZJ~~`ZJ`ZJ now.",
    "a link within": "Use QX-ZJ[ZJ](https://a.example)ZJ now.",
    "a tag within": "Use QX-ZJ<b>ZJZJ and more</b> now.",
    "escapes": "Use QX\\-ZJ&#90;JZJ now.",
    "right after a word": f"Use key`{KEY}` now.",
    "code span": f"Use `a {KEY} b` now.",
    "fence": f"```sh title={KEY}\nkey={KEY} go\n```",
    "markup in code": "```md\nQX-**ZJZ**JZJ\n```",
    "indented": f"    key={KEY} go",
    "link": f'[see {KEY}](https://a.example) or [this](https://a.example/{KEY} "{KEY}") now.',
    "bare link": f"See https://a.example/?key={KEY} or <https://a.example/{KEY}> now.",
    "reference": f"See [it][r] and {KEY}, [{KEY}].\n\nMore.\n\n[r]: https://a.example/{KEY} '{KEY}'",
    "footnote": f"Use {KEY}[^1].\n\n[^1]: It is {KEY}.",
    "table": f"| {KEY} | b |\n|---|---|\n| c | QX-**ZJZ**JZJ |",
    "heading": f"# Use {KEY} now\n\nAlso {KEY}\n===",
    "math": f"So $a={KEY}$ and\n\n$$\nb={KEY}\n$$",
    "image": f'![a {KEY}](https://a.example/{KEY}.png "{KEY}")',
    "nested": f"> - [ ] {KEY}\n>   1. a {KEY}\n",
    "details": f"<details><summary>{KEY}</summary>\n\n{KEY}\n</details>",
    "reasoning": f"<think>It is {KEY} here.</think>Use {KEY}.",
    "long": f"Some *words* {KEY} and QX-**ZJZ**JZJ here. " * 12,
    "long code": "```\n" + f"call(Some, {KEY}) or " * 20 + "\n```",
    "no spaces": f"密钥是，{KEY}，" * 30,
}
TEXT = "\n\n".join(text for name, text in PLACES.items() if name != "reasoning") + "\n"


def leaks(shown):
    return [
        text[max(found.start() - 60, 0) : found.end() + 20] for text in shown if (found := PART.search(text))
    ][:1]


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("place", PLACES)
def test_a_secret_never_shows_while_it_arrives(place, output):
    text = PLACES[place]
    if (place, output) == ("bare link", "speech"):
        pytest.skip("only an address's host is spoken")
    assert leaks(OUTPUTS[output](list(text)))
    shown = list(OUTPUTS[output](list(text), extensions=[KEYS]))
    assert leaks(shown) == []
    assert "redacted" in shown[-1]


@pytest.mark.parametrize("output", ["patches", "telegram", "terminal"])
@pytest.mark.parametrize("source", ["events", "previews", "log", "tree"])
def test_nor_from_any_other_source(source, output):
    shown = list(OUTPUTS[output](SOURCES[source](TEXT), extensions=[KEYS]))
    assert leaks(shown) == []
    assert "redacted" in shown[-1]


@pytest.mark.parametrize("place", PLACES)
def test_nor_where_the_answer_breaks_off(place):
    text, cut = PLACES[place][:150], rillmark.Finish(0, 0, 0, truncated=True)
    for end in range(len(text)):
        assert leaks(OUTPUTS["log"]([text[:end], cut], extensions=[KEYS])) == [], text[:end]


@pytest.mark.parametrize("output", sorted(LIVE.keys() - {"speech"}))
def test_nor_in_a_section_that_comes_as_parts(output):
    text = f"a {KEY} b"
    parts = [
        *map(rillmark.ReasoningText, text),
        *(rillmark.ToolCall("1", "call", char) for char in text),
        *(rillmark.ToolResult("1", "call", char) for char in text),
    ]
    shown = list(LIVE[output](parts, extensions=[KEYS], tools=True, reasoning=True))
    assert leaks(shown) == []
    assert "redacted" in shown[-1]


def test_nor_where_a_citation_stands_within():
    parts = [*"Use QX-ZJZ", rillmark.Citation("https://a.example"), *"JZJ now."]
    shown = list(LIVE["patches"](parts, extensions=[extensions.citations(), KEYS]))
    assert leaks(shown) == []
    assert shown[-1] == "<p>Use [redacted] now.</p>\n"


def test_nor_in_code_blocks():
    (block,) = rillmark.code_blocks(PLACES["fence"], extensions=[KEYS])
    assert (block.code, block.info) == ("key=[redacted] go", "sh title=[redacted]")


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("key QX-_ZJ_-ZJ now", "chat"),
        ("$\\text{QX-\\_ZJ\\_-ZJ}$", "chat"),
        ("[a](https://a.example/?q=Bearer%20QX-ZJZJZJZ)", "chat"),
        ("<div>\nQX&#45;<span class='a'>ZJZJZJZ</span>\n</div>", "gfm"),
    ],
)
def test_nor_where_the_parser_or_an_output_reads_its_characters_as_markup(text, dialect):
    options = {"dialect": dialect, "addresses": True}
    assert leaks([rillmark.to_text(text, **options)])
    shown = rillmark.to_text(text, **options, extensions=[extensions.redact(r"\bQX-[ZJ_-]{7}")])
    assert leaks([shown]) == []
    assert "redacted" in shown


def test_nor_in_the_events_of_a_run_that_is_the_source():
    run = rillmark.repair("a prompt", lambda _: f"Use {KEY}.")
    log = "".join(rillmark.encode(rillmark.events(run, extensions=[KEYS])))
    assert leaks([log]) == []
    assert "attempt" in log


def test_nor_in_a_span():
    def whole(match, _):
        return rillmark.Span("user", "someone", {"id": match[1]}, url=f"/{match[1]}")

    def pair(match, _):
        start = rillmark.SpanStart("team", {"id": match[1]}, url=f"/{match[1]}")
        return [start, "a team", rillmark.SpanEnd("team")]

    def number(match, _):
        return rillmark.Span("number", match[1], {"id": match[1]})

    rules = [
        rillmark.InlineRule.matching(sign, rf"{sign}([\w-]+);", make, front=rf"{sign}[\w-]*")
        for sign, make in (("@", whole), ("%", pair), ("#", number))
    ]
    own, text = rillmark.Extension(inlines=rules), f"Ask @{KEY}; or %{KEY}; for #{KEY}; or QX-ZJ#ZJZJ; now."
    shown = list(OUTPUTS["log"](list(text), extensions=[own, KEYS]))
    assert leaks(shown) == []
    assert "'url': '/[redacted]'" in shown[-1]


@pytest.mark.parametrize("form", ["events", "patches"])
@pytest.mark.parametrize("job", ["repair", "refine"])
@pytest.mark.parametrize("given_to", ["job", "form"])
def test_nor_in_a_revision_of_the_answer(job, form, given_to):
    replies = iter([f"See [a][{KEY}].\n```\n{KEY}", f"Take {KEY} then."])
    own, later = ({"extensions": [KEYS]}, {})[:: 1 if given_to == "job" else -1]

    def model(prompt):
        return list(next(replies))

    if job == "repair":
        run = rillmark.repair("Help.", model, **own)
    else:
        run = rillmark.draft_then_refine("Help.", draft=model, refine=model, **own)
    if form == "events":
        shown = [json.dumps(rillmark.to_json(event)) for event in run.events(preview=True, **later)]
    else:
        shown = list(pages(run.patches(**later)))
    assert leaks(shown) == []
    assert "Take" in "".join(shown[-3:])


@pytest.mark.parametrize(
    ("other", "text"),
    [
        (extensions.heading_ids(), "# Use {0}"),
        (extensions.deflist(), "{0}\n: {0}"),
        (extensions.citations([{"url": "/QX.ZJZJZJ", "title": "QX.ZJZJZJ"}]), "So [1]."),
        (extensions.tag("card"), '<card title="{0}" key="{0}">\na\n</card>'),
        (extensions.tag("chip", inline=True), 'a <chip key="{0}">b</chip>'),
        (extensions.container("tip"), "::: tip {0}\na\n:::"),
        (extensions.front_matter(), "---\nkey: {0}\n---\na"),
        (extensions.attributes(), '[a](/b){{title="{0}"}}'),
        (extensions.redact("JZJZ"), "a {0} b"),
    ],
)
def test_the_order_of_the_extensions_does_not_matter(other, text):
    text, logs = text.format("QX.ZJZJZJ"), []
    for order in permutations([other, extensions.redact(r"\bQX\.[ZJ]{6}")]):
        assert leaks(OUTPUTS["log"](list(text), extensions=order)) == []
        logs.append(list(rillmark.events(text, extensions=order)))
    assert logs[0] == logs[1]
    assert "redacted" in str(logs[0])


def test_each_pattern_has_its_own_mask():
    both = [extensions.redact(r"\d+", "#"), extensions.redact(r"key-\w+", "…")]
    assert every_way("12 key-a3b 4", extensions=both) == "<p># … #</p>\n"


def test_what_an_earlier_filter_adds_is_masked_too_and_nothing_twice():
    class Adding:
        def feed(self, event):
            return [replace(event, inlines=(*event.inlines, " pin: b"))]

        def finish(self):
            return []

    order = [rillmark.Extension(filter=Adding), extensions.redact(r"(?<=pin: )\w+")]
    assert rillmark.to_html("pin: a", extensions=order) == "<p>pin: [redacted] pin: [redacted]</p>\n"


def test_all_else_stays_as_it_is():
    plain = TEXT.replace("QX", "AB")
    assert every_way(plain, extensions=[KEYS]) == rillmark.to_html(plain)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a QX-**ZJZ**JZJ b", "a [redacted] b"),
        ("a QX-ZJ**ZJZJ b** c", "a [redacted]<strong> b</strong> c"),
        (f"[a](/{KEY})", '<a href="/%5Bredacted%5D">a</a>'),
        (f"[a {KEY}](/b)", "a [redacted]"),
        (f"`{KEY}`", "<code>[redacted]</code>"),
        ("a QX-ZJ", "a QX-ZJ"),
    ],
)
def test_what_shows_in_its_place(text, html):
    assert every_way(text, extensions=[KEYS]) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"\d{4}( \d{4}){3}", "4111 1111 1111 1111"),
        (r"(?<=word: )\S+", "word: 4111"),
        (r"\d+(?= is it)", "4111 is it"),
        (r"\w+(?=@b)", "4111@bcdefghijklmnopqrst"),
        (r"\w+@\w+\.com", "a4111@b.com"),
    ],
)
@pytest.mark.parametrize("opener", ["", "```\n"])
def test_a_pattern_may_have_spaces_and_look_around(pattern, text, opener):
    for padding in range(165, 205):
        chunks = [opener, ("ab " * 70)[:padding], *f" {text} and so on, " * 2]
        shown = list(LIVE["patches"](chunks, extensions=[extensions.redact(pattern)]))
        assert not any(re.search(r"\d", html) for html in shown)


def test_text_waits_only_while_it_may_be_a_secret():
    shown = list(LIVE["patches"](["a Q", "X-", "Y", " b"], extensions=[KEYS]))
    assert shown[:3] == ["<p>a </p>\n", "<p>a QX-Y</p>\n", "<p>a QX-Y b</p>\n"]


@pytest.mark.parametrize("opener", ["", "```\n"])
@pytest.mark.parametrize("unit", [f"Some *words* and {KEY} here. ", f"密钥是，{KEY}，", "Q Q ", "abcdefgh"])
def test_a_growing_leaf_is_not_read_again(unit, opener, monkeypatch):
    read, inlines = [], Masking.inlines

    def counted(self, nodes, *arguments, **keywords):
        read.append(len(rillmark.plain_text(nodes)))
        return inlines(self, nodes, *arguments, **keywords)

    monkeypatch.setattr(Masking, "inlines", counted)
    stream = rillmark.HtmlStream(extensions=[KEYS, extensions.redact(r"\b\w+@")])
    stream.feed(opener)
    for _ in range(1000):
        stream.feed(unit)
    assert 0 < sum(read) < 1000 * 600


ATOMS = st.sampled_from(["a", "b", "[ab]", " ", r"\b", "(?<=a)", "(?<!b)"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{}{}",
                "(?:{}|{})",
                "(?:{})+{}",
                "(?:{}){{2}}{}",
                "(?:{})*?{}",
                "{}(?={})",
                "{}(?!{})",
                "(?>{}){}",
                "(?:{})?{}",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(PATTERNS | st.sampled_from([r"(a|bb) \1", "(a)?(?(1)b| )a"]), st.text("ab ", max_size=8))
def test_what_more_text_could_change_runs_to_the_end(source, text):
    pattern = re.compile(source)
    partial = partial_pattern(pattern)
    for start, end in combinations(range(len(text) + 1), 2):
        whole, so_far = pattern.match(text, start), partial.match(text[:end], start)
        if so_far is None or so_far.end() < end:
            assert (so_far and so_far.span()) == (whole and whole.span())


def test_a_mask_that_would_be_masked_is_refused():
    with pytest.raises(ValueError, match="another mask"):
        extensions.redact(r"[a-z]{8}")


def test_a_providers_error_is_masked_in_the_log():
    def source():
        yield {"choices": [{"delta": {"content": "Hi"}}]}
        raise ConnectionError(f"bad key {KEY}")

    log = []
    with pytest.raises(ConnectionError):
        log.extend(rillmark.encode(rillmark.events(source(), extensions=[KEYS])))
    finish = json.loads(log[-1])
    assert (finish["outcome"], finish["error"]) == ("failed", "bad key [redacted]")


def test_a_mask_is_never_written_to_a_file(tmp_path):
    (tmp_path / "a.py").write_text(f'key = "{KEY}"\n')
    answer = f'```python file=a.py\nkey = "{KEY}"\nport = 1\n```'
    rillmark.plan_edits(answer, tmp_path, extensions=[KEYS]).apply()
    assert (tmp_path / "a.py").read_text() == f'key = "{KEY}"\nport = 1\n'
