"""Which words are lit, in plain text and in rendered HTML."""

import random
import re

import pytest
from hypothesis import given, strategies as st
from pages import visible
from serving import HOOKS

import rillmark
from rillmark.answers.revisions import word_diff
from rillmark.answers.revisions.lit_words import lit_words, mark_changes

MARK = re.compile('<mark class="changed">([^<]*)</mark>')


@pytest.mark.parametrize(
    ("old", "new", "lit"),
    [
        ("¿Me trae agua?", "¿Me trae un vaso de agua, por favor?", "un vaso de por favor"),
        ("", "Nothing is lit", ""),
        ("hello, WORLD", "Hello world!", ""),
        ("Straße don't ＡＢＣ", "STRASSE don’t abc", ""),
        ("café si", "cafe\u0301 sí", "sí"),
        ("one two three", "one three", ""),
        ("a b c d", "b c d a", "a"),
        ("very good", "very very good", "very"),
        ("我想喝水。", "我想喝一杯水！", "一 杯"),
        ("水をください", "お水を一杯ください", "お 一 杯"),
        ("用Python写", "用Rust写", "Rust"),
        ("물 주세요", "물 한 잔 주세요", "한 잔"),
        ("मुझे पानी दो", "मुझे ठंडा पानी दो", "ठंडा"),
        ("ขอน้ำ", "ขอน้ำดี", "ดี"),
        ("ok ✅ $5", "ok ❌ €5 👩🏽‍💻", "❌ € 👩🏽‍💻"),
    ],
)
def test_changed_words(old, new, lit):
    assert [new[start:end] for start, end in rillmark.changed_words(old, new)] == lit.split()


def common_length(old, new):
    row = [0] * (len(old) + 1)
    for key in new:
        above = row[:]
        for i, other in enumerate(old):
            row[i + 1] = above[i] + 1 if key == other else max(row[i], above[i + 1])
    return row[-1]


def kept_words(old, new):
    changed = set(word_diff.changed_indexes(old, new))
    kept, rest = [key for index, key in enumerate(new) if index not in changed], iter(old)
    assert all(key in rest for key in kept)
    return kept


@pytest.mark.parametrize("traceable", [4, 1 << 24])
@given(old=st.text("abcd", min_size=1, max_size=30), new=st.text("abce", max_size=30))
def test_no_more_words_are_lit_than_must_be(traceable, old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word_diff, "_TRACEABLE", traceable)
        assert len(kept_words(old, new)) == common_length(old, new)


@pytest.mark.parametrize("length", [20_000, 100_000])
def test_a_long_answer_lights_only_its_new_words(length):
    old = [str(number) for number in random.Random(1).choices(range(500), k=length)]
    new = ["7", *old[3000 : length // 2], "new", *old[length // 2 :], "8"]
    assert len(kept_words(old, new)) in (len(new) - 3, len(new) - 2)


@pytest.mark.parametrize(
    ("old", "new", "marks"),
    [
        ("a b", "# **a** [b](https://example.com/more 'title')", []),
        ("a d", "a **b c** [d e](/x)", ["b c", "e"]),
        ("undo", "**un**do re*do*", ["re", "do"]),
        ("a b", "| a | c |\n|-|-|\n|b|d|", ["c", "d"]),
        ("a b", "1. a\n2. [ ] b\n\n> [!NOTE]\n> c", ["c"]),
        ("a b", 'a & "b" <script>', ["script"]),
        ("a b", "a[^n]\n\n[^n]: b c", ["c"]),
        ("<think>b</think>a", "<think>c</think>a b", ["b"]),
        ("```py\nx = 1\n```", "```py\nx = max(1, 'a')\n```", ["max", "(", ",", "'a'", ")"]),
        ("So `a + b`, Ann.", "So `a - b`; ann!", ["-"]),
        ("`a <= b` `Foo`", "`a < b` `foo`", ["&lt;", "foo"]),
        ("```\na + b\n```", "```\na - B\n```", ["- B"]),
        ("Call Foo(a + b).", "Call `Foo(a + b)`.", []),
        ("a $x$", "a $x$ $\\frac{y}{2}$", []),
        ("", "all new", []),
    ],
)
def test_marks_hold_only_text_and_change_nothing_else(old, new, marks):
    old_html, new_html = (rillmark.to_html(text, hooks=HOOKS) for text in (old, new))
    marked = mark_changes(old_html, new_html)
    assert MARK.findall(marked) == marks
    assert MARK.sub(r"\1", marked).replace(' changed"', '"') == new_html


@pytest.mark.parametrize("hooks", [HOOKS, rillmark.Hooks()])
def test_a_formula_is_lit_whole(hooks):
    old, new = (rillmark.to_html(text, hooks=hooks) for text in ("$a+b$ $c$\n\n$$x$$", "$a-b$ $c$\n\n$$X$$"))
    classes = re.findall('class="(math[^"]*)"', mark_changes(old, new))
    assert classes == ["math inline changed", "math inline", "math block changed"]


def test_raw_html_is_not_broken():
    new = '<p title="x > y">caf&eacute; <!-- z --><style>b {}</style><svg><text>t</text></svg>a</p>'
    assert lit_words("a", new) == ["café"]
    marked = mark_changes("a", new)
    assert (MARK.findall(marked), MARK.sub(r"\1", marked)) == (["caf&eacute;"], new)
    assert "café" in visible(marked)
