"""What HTML adds to the events in the chat dialect: item numbers, directions and footnote ids."""

import re

import pytest
from hypothesis import given, settings, strategies as st
from outputs import every_way, replayed

import rillmark


def numbers_shown(page):
    """As a browser counts them, for a list with none inside."""
    number, shown = int((re.search(r'<ol start="(\d+)"', page) or [0, 1])[1]) - 1, []
    for value in re.findall(r'<li(?: value="(\d+)")?>', page):
        shown.append(number := int(value) if value else number + 1)
    return shown


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ([2, 7, 9], [2, 7, 9]),
        ([3, 2, 1], [3, 2, 1]),
        ([1, 1, 1], [1, 2, 3]),
        ([0, 0], [0, 1]),
        ([1, 1, 3], [1, 1, 3]),
        ([1, 1, 1, 2, 1], [1, 1, 1, 2, 1]),
        ([1, 2, 2, 4], [1, 2, 2, 4]),
        ([1] * 150, list(range(1, 151))),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_source_numbers_show_unless_all_are_the_same(source, shown, gap):
    text = gap.join(f"{number}. *x*" for number in source)
    assert numbers_shown(page := every_way(text)) == shown
    assert "".join(rillmark.iter_html(list(text))) == page
    assert "value" not in rillmark.to_html(text, dialect="gfm")


def numbered_list(items):
    """An item is at most one level deeper than the one before it."""
    lines, depth = [], -1
    for wanted_depth, number, body in items:
        indent = "   " * (depth := wanted_depth % (depth + 2))
        lines.append(f"{indent}{number}. " + body.format(indent + "   "))
    return "\n".join(lines)


BODIES = ["a", "[r] b[^n]", "[^n]: note", "[r]: /u", "```\n{0}x\n{0}```", "c\n\n{0}d"]
list_item = st.tuples(st.integers(0, 11), st.sampled_from("1112"), st.sampled_from(BODIES))


@settings(max_examples=150)
@given(st.lists(list_item, min_size=3, max_size=8).map(numbered_list))
def test_ties_with_anything_inside(text):
    every_way(text)


def test_ties_inside_ties_are_sent_again_once_for_each():
    def ties(depth):
        indent = "   " * depth
        return f"{indent}1. a\n{indent}1. b\n{ties(depth + 1)}{indent}2. c\n" if depth < 14 else ""

    frames = list(rillmark.patches(ties(0)))
    assert replayed(frames).html() == rillmark.to_html(ties(0))
    assert sum(len(frame["ops"]) for frame in frames) < 2000


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("שלום עולם", '<p dir="rtl">שלום עולם</p>\n'),
        ("Python هي لغة برمجة", '<p dir="rtl">Python هي لغة برمجة</p>\n'),
        ("لغة C++ هنا", '<p dir="rtl">لغة <span dir="ltr">C++</span> هنا</p>\n'),
        ("ב-5 ה-API-ה 3-5 50% יש Go.", '<p dir="rtl">ב-5 ה-API-ה 3-5 50% יש Go.</p>\n'),
        ("# استخدم `f(a)`", '<h1 dir="rtl">استخدم <code dir="ltr">f(a)</code></h1>\n'),
        ("The word مرحبا means `hi`", "<p>The word مرحبا means <code>hi</code></p>\n"),
        ("שלום is a word for `peace`", '<p dir="ltr">שלום is a word for <code>peace</code></p>\n'),
        ("- אחת\n- two", '<ul>\n<li>\n<p dir="rtl">אחת</p>\n</li>\n<li>two</li>\n</ul>\n'),
    ],
)
def test_each_block_takes_its_own_direction(text, html):
    assert every_way(text) == html
    assert "dir=" not in rillmark.to_html(text, dialect="commonmark")


def test_cells_and_loose_items_take_their_own_direction():
    page = every_way("| اسم | `x` |\n|--:|--|\n| a | ב `y` |\n\n- א\n\n- ב [r]\n\n[r]: /u")
    assert '<th align="right" dir="rtl">اسم</th>\n<th><code>x</code>' in page
    assert '<td dir="rtl">ב <code dir="ltr">y</code>' in page and '<p dir="rtl">ב <a' in page


def test_a_paragraph_turns_round_as_soon_as_its_words_say_so():
    assert (
        'dir="rtl"'
        in replayed(f for s in [rillmark.HtmlStream()] for c in "Python هي لغة" for f in s.feed(c)).html()
    )


def test_two_answers_share_no_footnote_id():
    pages = [every_way(f"Fact[^1].\n\n[^1]: {source}") for source in ("A", "B")]
    first, second = (set(re.findall(r' id="([^"]+)"', page)) for page in pages)
    assert len(first) == 2 and not first & second
    assert set(re.findall(r'href="#([^"]+)"', pages[0])) == first
    assert every_way("Fact[^1].\r\n\r\n[^1]: A") == pages[0]


@pytest.mark.parametrize("text", ["So \\(x^2", "$$\nx^2"])
def test_tex_is_marked_only_while_it_waits_to_be_typeset(text):
    stream = rillmark.HtmlStream(hooks=rillmark.Hooks(math=lambda tex, display: "M"))
    frames = stream.feed(text)
    assert "arriving" in replayed(frames).html()
    assert "arriving" not in (page := replayed(frames + stream.stop()).html()) and "x^2" in page
    assert "arriving" not in replayed(rillmark.HtmlStream().feed(text)).html()
