"""A match may run over the lines of a block. Only secrets have the letters Q, X, Z and J here."""

import re

import pytest
from editing import Edited, small_pieces
from hypothesis import given, strategies as st
from outputs import every_way
from showings import LIVE, OUTPUTS, SOURCES

import rillmark
from rillmark import extensions
from rillmark.extensions.masking import Masking
from rillmark.extensions.partial_matches import spans_lines

KEYS = [extensions.redact(r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]+?-----END [A-Z ]*PRIVATE KEY-----")]
BEGIN, END = "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----"
KEY = f"{BEGIN}\nQXZJ\n\nJZXQ\n{END}"
CODE = f"one\nkey='{KEY}' two\nthree"
PLACES = {
    "fence": f"```sh\n{CODE}\n```\nfour",
    "long": "```\n" + CODE.replace("QXZJ\n", ("QXZJ" * 16 + "\n") * 12) + "\n```\nfour",
    "quoted": re.sub("(?m)^", "> ", f"```\n{CODE}\n```") + "\n\nfour",
    "nested": f"```md\n```sh\n{CODE}\n```\n```\nfour",
    "after a bare fence": f"```md\na\n```\n{CODE}\n```\n```\nfour".replace("\n\n", "\n"),
    "indented": re.sub("(?m)^", "    ", CODE) + "\n\nfour",
    "carriage returns": f"```\n{CODE}\n```\nfour".replace("\n", "\r\n"),
}


def leaks(shown):
    return [text for text in shown if re.search("Q(?!uote)|X|Z|J|BEGIN", text)][:1]


def code_of(text, pattern):
    html = every_way(f"```\n{text}\n```", extensions=[extensions.redact(pattern, "#")])
    return html.removeprefix("<pre><code>").removesuffix("\n</code></pre>\n")


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("place", PLACES)
def test_a_key_never_shows_while_it_arrives(place, output):
    shown = list(OUTPUTS[output](list(PLACES[place]), extensions=KEYS))
    assert leaks(shown) == []
    assert all(word in shown[-1] for word in ("one", "redacted", "two", "three", "four"))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("text", [PLACES["fence"], PLACES["indented"], f"<pre>\n{CODE}\n</pre>"])
def test_nor_from_any_source_or_in_raw_html(text, source):
    shown = list(LIVE["patches"](SOURCES[source](text, dialect="gfm"), dialect="gfm", extensions=KEYS))
    assert leaks(shown) == []
    assert "[redacted]' two" in shown[-1]


@pytest.mark.parametrize("place", sorted(PLACES.keys() - {"long"}))
def test_nor_where_the_answer_breaks_off(place):
    text, cut = PLACES[place], rillmark.Finish(0, 0, 0, truncated=True)
    for end in range(len(text)):
        html = rillmark.to_html([text[:end], cut], extensions=KEYS)
        assert leaks([html]) == []
        assert ("two" in html) == ("two" in text[:end])


def test_nor_in_the_text_of_a_tool():
    parts = [rillmark.ToolResult("1", "call", char) for char in CODE]
    shown = list(LIVE["patches"](parts, extensions=KEYS, tools=True))
    assert leaks(shown) == []
    assert "one\nkey='[redacted]' two\nthree" in shown[-1]


@pytest.mark.parametrize(
    ("pattern", "text", "shown"),
    [
        (r"(?s)A.+?B", "a A\n1\nB b A\nB\nc", "a # b #\nc"),
        (r"(?s)A.+B", "a A\nB\nB b\nc", "a # b\nc"),
        (r"(?s)A.+?B", "a A\n1\n2", "a #"),
        (r"(?s)A.+?B", "a\nA 1", "a\nA 1"),
        (r"(?s)A.+?(B|$)", "A1\n2\n3", "#"),
        (r"(?s)^A.+?B", "a\nA\nB\nc", "a\n#\nc"),
        (r"'[^']*'", "'1'\na\n'2\n3'\nb", "#\na\n#\nb"),
        (r"(?<=pin:\n)\d+|^\d$", "pin:\n12\n34\n5", "pin:\n#\n34\n#"),
        (r"pin:\s*\d+", "pin:\n\n1\npin:\na", "#\npin:\na"),
    ],
)
def test_what_shows_in_its_place(pattern, text, shown):
    assert code_of(text, pattern) == shown
    frames = LIVE["patches"](list(f"```\n{text}\n```"), extensions=[extensions.redact(pattern, "#")])
    assert set(re.findall(r"\d", "".join(frames))) <= set(shown)


@given(st.sampled_from([r"a\s+b", r"(?s)a.*?b", r"(?<=a\n)b+", r"a\nb|c"]), st.text("abc\n", max_size=14))
def test_a_block_is_masked_as_its_whole_text_would_be(pattern, text):
    assert code_of(f"{text}b", pattern) == re.sub(pattern, "#", f"{text}b")


def test_the_lines_of_a_match_become_one_event():
    text = f"```\n{CODE}\n```"
    lines = [each for each in rillmark.events(text, extensions=KEYS) if each.type == "code_line"]
    assert [text[each.start : each.end] for each in lines] == ["one", f"key='{KEY}' two", "three"]


def test_other_lines_do_not_wait():
    shown = list(LIVE["patches"](["```\n", "a", "\n", f"{KEY}\n", "b"], extensions=KEYS))
    codes = ["a", "a\n", "a\n[redacted]\n", "a\n[redacted]\nb"]
    assert shown[1:5] == [f"<pre><code>{code}</code></pre>\n" for code in codes]


@pytest.mark.parametrize("unit", ["a line of text\n", f"{KEY}\n", f"{END} {BEGIN}\n"])
def test_waiting_lines_are_not_read_again_each_time(unit, monkeypatch):
    read, lines = [], Masking.lines
    monkeypatch.setattr(Masking, "lines", lambda *given: read.append(len(given[1])) or lines(*given))
    stream = rillmark.HtmlStream(extensions=KEYS)
    for chunk in [f"```\n{BEGIN}\n", *[unit] * 1000]:
        stream.feed(chunk)
    assert 1000 < sum(read) < 1000 * 25


def test_a_document_follows_edits_within_a_key():
    with small_pieces(4):
        edited = Edited(PLACES["fence"], {"extensions": KEYS})
        for at in range(len(edited.text)):
            character = edited.text[at]
            edited.change(at, at + 1, "")
            edited.change(at, at, character)
    assert leaks([edited.document.html()]) == []


@pytest.mark.parametrize("pattern", [r"a\sb", "a[^b]", r"\W", "(?s).", "a|(?s:b.)+", r"(?<=\n)a", r"[\0-z]"])
def test_a_pattern_that_spans_lines(pattern):
    assert spans_lines(re.compile(pattern))


@pytest.mark.parametrize(
    "pattern", [r"\bsk-\w{8,}", "a.+$", r"[^\s@]+", r"a(?!\s)", "(?s)(?-s:.)", r"(a|)\1"]
)
def test_a_pattern_that_does_not(pattern):
    assert not spans_lines(re.compile(pattern))
