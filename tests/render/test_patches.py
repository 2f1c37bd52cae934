"""Patches replay to the final HTML, stay safe on the way, and stay small."""

import json

import pytest
from documents import any_document, chunk_sizes, in_chunks, with_scripts
from hypothesis import given, strategies as st
from pages import FAILED, assert_safe_and_balanced
from shared_data import corpus, cut

import rillmark
from rillmark import Hooks, HtmlStream, HtmlView, PatchError
from rillmark.dialects.by_name import DIALECTS

dialects = st.sampled_from(sorted(DIALECTS))


def replay(frames):
    view = HtmlView()
    for frame in frames:
        view.apply(json.loads(json.dumps(frame)))
    return view


@given(any_document, dialects, st.booleans(), st.booleans(), chunk_sizes)
def test_replayed_patches_equal_the_final_html(text, dialect, unsafe, as_bytes, sizes):
    chunks = in_chunks(text.encode() if as_bytes else text, sizes)
    view = replay(rillmark.patches(chunks, dialect=dialect, unsafe=unsafe))
    assert view.ended
    assert view.html() == rillmark.to_html(text, dialect=dialect, unsafe=unsafe)


@given(with_scripts, dialects)
def test_every_frame_is_safe(text, dialect):
    view = HtmlView()
    for frame in rillmark.patches(cut(text, 2), dialect=dialect):
        view.apply(frame)
        assert_safe_and_balanced(view.html())


@given(any_document, st.integers(0, 100))
def test_a_snapshot_stands_for_the_frames_before_it(text, place):
    frames = list(rillmark.patches(cut(text, 3)))
    place %= len(frames)
    late = replay([replay(frames[:place]).snapshot(), *frames[max(place - 2, 1 if place else 0) :]])
    assert late.html() == rillmark.to_html(text)


def test_a_tight_item_that_ends_in_a_line_break():
    html = "<ul>\n<li><br />\n<h1></h1>\n</li>\n</ul>\n"
    assert replay(rillmark.patches("- <br>\n  #")).html() == rillmark.to_html("- <br>\n  #") == html


def test_real_answers_replay():
    texts = corpus()[::10]
    assert [
        text for text in texts if replay(rillmark.patches(cut(text))).html() != rillmark.to_html(text)
    ] == []


def test_the_format():
    assert list(rillmark.patches(["- a", "b **c", "d", "**\n\n- e"])) == [
        {
            "v": 1,
            "seq": 1,
            "ops": [["open", 1, 0, "<ul>\n"], ["open", 2, 1, "<li>"], ["bare", 3, 2], ["html", 4, 3, "a"]],
        },
        {"seq": 2, "ops": [["html", 4, 3, "ab <strong>c</strong>"]]},
        {"seq": 3, "ops": [["text", 4, "d", 1]]},
        {"seq": 4, "ops": [["loose", 1], ["open", 5, 1, "<li>"], ["open", 6, 5, "<p>"], ["html", 7, 6, "e"]]},
        {"seq": 5, "ops": [["end"]]},
    ]


def test_a_gap_or_an_unknown_version_is_an_error():
    first, _, third = rillmark.patches(["a", "b"])
    with pytest.raises(PatchError, match="snapshot"):
        replay([first, third])
    with pytest.raises(PatchError, match="format 3"):
        replay([first | {"v": 3}])


@pytest.mark.parametrize(
    ("head", "unit"),
    [
        ("", "plain words "),
        ("", "alpha **bold** `code` [a](/u). "),
        ("", "日本語の**文章**です。"),
        ("", "alpha *beta*\n"),
        ("# ", "a *long* title "),
        ("```json\n", '{"k": "<&>"}, '),
        ("|a|b|\n|-|-|\n", "|one|**two**|\n"),
        ("", "- item\n"),
    ],
)
def test_no_patch_grows_with_the_document(head, unit):
    stream = HtmlStream()
    frames = [frame for chunk in cut(head + unit * 600 + "\n\n- loose\n") for frame in stream.feed(chunk)]
    assert max(len(json.dumps(frame, ensure_ascii=False)) for frame in frames + stream.finish()) < 800


class Numbering:
    count = 0

    def line(self, text):
        self.count += 1
        return f"<i>{self.count}</i>"

    def partial(self, text):
        return "<b>…</b>"


HOOKS = Hooks(
    highlight=lambda lang: Numbering() if lang == "py" else None,
    math=lambda tex, display: None if tex == "bad" else f"<m>{len(tex)}{display}</m>",
    fences={"dot": lambda block: f"<svg>{len(block.lines)}</svg>" if block.closed else None},
)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("```py\na\nb\n```", '<pre><code class="language-py"><i>1</i>\n<i>2</i>\n</code></pre>\n'),
        ("- ```dot\n  a\n  ```\n  b", "<ul>\n<li>\n<svg>1</svg>\nb</li>\n</ul>\n"),
        ("```dot\n<a>", '<pre><code class="language-dot">&lt;a&gt;\n</code></pre>\n'),
        ("$$ab$$", '<div class="math block" data-tex="ab"><m>2True</m></div>\n'),
        (
            "$a$ $bad$",
            '<p><span class="math inline" data-tex="a"><m>1False</m></span> '
            '<span class="math inline">bad</span></p>\n',
        ),
    ],
)
def test_hooks(text, html):
    assert rillmark.to_html(text, hooks=HOOKS) == html
    assert replay(rillmark.patches(list(text), hooks=HOOKS)).html() == html


def test_a_failing_source_leaves_the_text_so_far():
    def source():
        yield "**half"
        raise TimeoutError

    frames = []
    with pytest.raises(TimeoutError):
        frames.extend(rillmark.patches(source()))
    assert replay(frames).html() == "<p><strong>half</strong></p>\n" + FAILED
