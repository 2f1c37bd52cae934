"""The preview shows text early, shows no markup that it will take back, and changes nothing."""

import json
from itertools import pairwise

import pytest
from commands import run
from documents import any_document
from hypothesis import given
from pages import visible
from shared_data import corpus, cut

import rillmark
from rillmark import HtmlStream, HtmlView, Parser, Preview


def frames_html(chunks, **options):
    """The page after each chunk, on one line."""
    stream, view = HtmlStream(**options), HtmlView()
    for chunk in chunks:
        for frame in stream.feed(chunk):
            view.apply(frame)
        yield view.html().replace("\n", "")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a **bo", "<p>a <strong>bo</strong></p>"),
        ("a **bo*", "<p>a <strong>bo</strong></p>"),
        ("***a ~~b", "<p><strong><em>a <del>b</del></em></strong></p>"),
        ("**a `co de", "<p><strong>a <code>co de</code></strong></p>"),
        ("次は**「設", "<p>次は<strong>「設</strong></p>"),
        ("see [the **do", "<p>see <a>the <strong>do</strong></a></p>"),
        ("see [docs](https://exa", "<p>see <a>docs</a></p>"),
        ('see [docs](https://e.com/(a) "ti', "<p>see <a>docs</a></p>"),
        ("see ![chart](https://exa", "<p>see <a>chart</a></p>"),
        ("see <https://exa", "<p>see </p>"),
        ("see https://exa", "<p>see https://exa</p>"),
        ("mail a@b.co", "<p>mail a@b.co</p>"),
        ("see https://e.com now", '<p>see <a href="https://e.com">https://e.com</a> now</p>'),
        ("so \\(x^", '<p>so <span class="math inline">x^</span></p>'),
        ("so $x^2 + y", '<p>so <span class="math inline">x^2 + y</span></p>'),
        ("$$\na\nb", '<div class="math block">ab</div>'),
        ("pay $5 and more", "<p>pay $5 and more</p>"),
        ("H<sub>2</s", "<p>H<sub>2</sub></p>"),
        ("a[0", "<p>a[0</p>"),
        ("rm *.pyc", "<p>rm *.pyc</p>"),
        ("12*4", "<p>12*4</p>"),
        ("in site/_posts", "<p>in site/_posts</p>"),
        ("a <b", "<p>a &lt;b</p>"),
        ("## Ti", "<h2>Ti</h2>"),
        ("a\n-", "<p>a</p>"),
        ("a\n==", "<p>a</p>"),
        ("a\n- b", "<p>a</p><ul><li>b</li></ul>"),
        ("1.", ""),
        ("- [x", ""),
        ("- [x] a", '<ul><li><input checked="" disabled="" type="checkbox"> a</li></ul>'),
        ("> [!NO", ""),
        ("[ref]: htt", ""),
        ("<thi", ""),
        ("```py", ""),
        ("> ```\n> a\n> ``", "<blockquote><pre><code>a</code></pre></blockquote>"),
        ("```\n**a", "<pre><code>**a</code></pre>"),
        ("| a | **b", "<table><thead><tr><th>a</th><th><strong>b</strong></th></tr></thead></table>"),
        ("p\n| a |\n|--", "<p>p</p><table><thead><tr><th>a</th></tr></thead></table>"),
        (
            "|a|\n|-|\n|`b|c",
            "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td><code>b|c</code></td></tr></tbody></table>",
        ),
    ],
)
@pytest.mark.parametrize("size", [1, 4, 100])
def test_unfinished_text(text, html, size):
    assert list(frames_html(cut(text, size)))[-1] == html


def steps_back(text, size):
    shown = ["".join(visible(page).split()) for page in frames_html(cut(text, size))]
    return sum(not now.startswith(before) for before, now in pairwise(shown)), len(shown)


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\nSome **bold**, *it*, `code`, ~~gone~~ and [docs](https://e.com/a_b) &amp; [1].\n",
        "A\n\n---\n\nB\n===\n",
        "1. One:\n   ```py\n   x = `1`\n   ```\n\n2. Two\n   - [ ] a\n\n> [!TIP]\n> b\n",
        "| a | b |\n|:--|--:|\n| `x|y` | c<br>d |\n\nSo $x_i$ and \\(y\\):\n\\[\na - b\n\\]\n",
        "<think>\nHm.\n</think>\nIt costs $5 or $10.\n",
        "**" + "a long run of bold words " * 60 + "end** done\n",
        "[a](https://e.com/" + "x" * 5000 + ") done\n",
    ],
)
def test_no_character_takes_text_back(text):
    assert steps_back(text, 1)[0] == 0


def test_real_answers_are_calm():
    backs, frames = map(sum, zip(*(steps_back(text, 4) for text in corpus()[7::60]), strict=True))
    assert 1000 * backs / frames <= 2


@given(any_document)
def test_previews_leave_committed_events_alone(text):
    mixed = rillmark.events(cut(text, 2), preview=True)
    assert [event for event in mixed if not isinstance(event, Preview)] == list(rillmark.events(text))


def test_a_preview_is_a_value_that_later_text_leaves_alone():
    parser = Parser()
    parser.feed("word " * 200)
    early = parser.preview()
    parser.feed("**more** words and then some others " * 50)
    assert (
        rillmark.plain_text(parser.preview().events[0].inlines)
        == "word " * 200 + "more words and then some others " * 50
    )
    assert list(early.events[0].inlines) == ["word " * 200]


def test_the_settled_front_is_the_same_for_every_chunking():
    text = "some **bold words** and *open ones, [a](/u) `x`\n" * 40

    def settled(size):
        parser = Parser()
        for chunk in cut(text, size):
            parser.feed(chunk)
            inlines = parser.preview().events[0].inlines
        return inlines.settled

    assert settled(1) == settled(7) == settled(len(text)) != []


def test_dropped_reasoning_is_not_previewed():
    assert set(frames_html("<think>- secret\n\nmore</think>", reasoning=False)) == {""}


def test_previews_of_one_long_paragraph_stay_linear():
    def size(count):
        events = rillmark.events(cut("some words " * count, 20), preview=True)
        return sum(len(json.dumps(rillmark.to_json(event))) for event in events)

    assert size(8000) < 14 * size(800)


def test_the_command_writes_previews():
    lines = [json.loads(line) for line in run("events", "--preview", data=b"```\nx = ").stdout.splitlines()]
    assert [line["type"] for line in lines] == ["code_start", "preview", "code_line", "code_end", "finish"]
    assert lines[1]["code_partial"] == "x = "
