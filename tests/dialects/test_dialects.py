"""GFM against cmark-gfm, and the chat dialect's readings."""

from pathlib import Path

import pytest
from documents import generated, gfm_block_document, gfm_inline_document
from hypothesis import given
from oracles import undecided_differences
from pages import visible
from shared_data import read_rows, shared_path

import rillmark
from rillmark import Math, Parser

MANUAL = (Path(__file__).resolve().parents[2] / "docs/dialects.md").read_text("utf-8")
EXAMPLES = [block for block in rillmark.code_blocks(MANUAL, dialect="commonmark") if block.lang == "example"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: f"line {example.line}")
def test_example_of_the_manual(example):
    text, html = f"{example.code}\n".split("\n.\n")
    dialect = example.info.removeprefix("example").strip() or "chat"
    for source in (text, list(f"{text}\n"), "\ufeff" + text.replace("\n", "\r\n")):
        assert rillmark.to_html(source, dialect=dialect) == html


def test_the_manual_has_examples():
    assert len(EXAMPLES) == MANUAL.count("````example") > 0


@given(generated(gfm_block_document, gfm_inline_document))
def test_gfm_agrees_with_cmark_gfm(text):
    assert undecided_differences(text, "gfm") == []


@pytest.mark.parametrize("name", ["chat", "habits"])
def test_chat_cases(name):
    own = Path(__file__).with_name(f"{name}.jsonl")
    cases = read_rows(own if own.exists() else shared_path(f"cases/{name}.jsonl"))
    assert cases
    for case in cases:
        page = rillmark.to_html(list(case["markdown"]))
        assert all(part in visible(page) for part in case.get("shows", [])), case
        assert all(part in page for part in case.get("has", [])), case
        assert not any(part in page for part in case.get("lacks", [])), case
        if "code" in case:
            assert [block.code for block in rillmark.code_blocks(case["markdown"])] == case["code"]


def math_in(text):
    (paragraph,) = rillmark.events(text)
    return [node.tex for node in paragraph.inlines if isinstance(node, Math)]


@pytest.mark.parametrize(
    "text",
    [
        "$5-$10",
        *[
            "10 $ – 20 $",
            "10 $ à 20 $",
            "от 10 $ до 20 $",
            "5 $ + 3 $ = 8 $",
            "$5 (US$)",
            "$5+$.50",
            "$100k–$∞",
        ],
        *[
            "$5M→$(2M)",
            "Цена $5, а не 10$.",
            "$(ls)$(pwd)",
            "$foo[$#]",
            "$a+$@",
            "$NF~/x$/",
            r"$HOME\bin;$PATH",
        ],
        *[r"\[x\] Done", r"arr\[i\]", r"a \[1-3\] \[^1\]", r"\[ \] Todo", "$_GET[$x]"],
        "$5, $6 and $7.",
        "US$5 or A$7",
        "5$ or 10$ each",
        "$ 5 or $ 10",
        "$ 5 - $ 10",
        "$20/month or $200/year",
        "$5 and 10$",
        "月額$5、年額$ではない",
        "**$40** or **90$**",
        "price ($) and cost ($)",
        "rated $$ or $$$",
        "$$ is the PID and $$ is too",
        "$PATH:$HOME",
        "$a$b",
        "$(pwd)/$(date)",
        'echo "$a" "$"',
        "$1 and `$2`",
        "$? and $@ and $#",
        "$this->a = $b;",
        r"\$x\$",
        r"see \[sic\] and \[1, 2\]",
    ],
)
def test_not_math(text):
    assert math_in(text) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$x$, $2x + 1$ and $30$.", ["x", "2x + 1", "30"]),
        (r"H$_2$O, 10$^{-3}$, 3$\times$3, $\mu$m", ["_2", "^{-3}", r"\times", r"\mu"]),
        ("$ ax + b $, $ AB $, $ab - cd$, $O(n log n)$", ["ax + b", "AB", "ab - cd", "O(n log n)"]),
        (r'$x =$ 5, $.5$, $\text{"a"}$, $x + y $.', ["x =", ".5", r'\text{"a"}', "x + y"]),
        ("Thus $$\na\n+ b\n$$ and \\[\nc\n=\n- d\n\\]", ["a\n+ b", "c\n=\n- d"]),
        ("a $+$ b", ["+"]),
        ("the $n$th term", ["n"]),
        ("値は$x^*$です", ["x^*"]),
        ("$5 buys $a_1 * b_1$", ["a_1 * b_1"]),
        (r"$\$5$ and $f'(x)$", [r"\$5", "f'(x)"]),
        (r"so $$a$$ and \[ b \] and $ c = d$", ["a", "b", "c = d"]),
        ("so $$\na\n$$", ["a"]),
        (r"**\(a \\) b\)**", [r"a \\) b"]),
    ],
)
def test_math(text, found):
    assert math_in(text) == found


@pytest.mark.parametrize(
    ("text", "outline"),
    [
        ("$$\na\n\n= b\n$$\nc", "math_block paragraph"),
        ("$$\na\n$$ (1)", "math_block paragraph"),
        ("$$\na\n## b", "math_block heading"),
        ("$$\na\nIt is **b**.", "math_block paragraph"),
        ("\\[\na\n\\[\nb\n\\]", "math_block math_block"),
        ("> $$\n> a\n> $$", "quote_start math_block quote_end"),
        ("- $$\na\n$$", "list_start item_start math_block item_end list_end"),
        ("- $$x\n- a", "list_start item_start math_block item_end item_start paragraph item_end list_end"),
        ("\n <thinking>a</thinking>", "reasoning_start paragraph reasoning_end"),
        ("<think></think># a", "reasoning_start reasoning_end heading"),
        ("<think>> a</think>b", "reasoning_start quote_start paragraph quote_end reasoning_end paragraph"),
        ("<thin", "paragraph"),
        ("<think></think>\n<think></think>a", "reasoning_start reasoning_end " * 2 + "paragraph"),
        ("$$\n\nArea = w h\n\nmax(a, b)\n$$", "math_block"),
        ("$$\nx**2 + y **2 + z**2\n$$", "math_block"),
        ("\\begin{align*}\na \\\\\n- b\n\\end{align*}", "math_block"),
        ("$$\nx\n\nЗначит, так.", "math_block paragraph"),
        ("$$\nx\n\nSo x is 1.\n\n$$\ny\n$$", "math_block paragraph math_block"),
        ("$$\n\\$5 = \\$2 + \\$3\n$$", "math_block"),
        ("$$\nx\nThen we see the result.", "math_block paragraph"),
        ("$$ x = 1\nwhere $x$ is odd", "math_block paragraph"),
        ("- $$", "list_start item_start paragraph item_end list_end"),
        ("[Answer]: 42", "paragraph"),
        ("> [!TIP] a", "alert_start paragraph alert_end"),
        (
            "- |a|\n  |-|\n|b|",
            "list_start item_start table_start table_row table_row table_end item_end list_end",
        ),
    ],
)
def test_outline(text, outline):
    assert " ".join(event.type for event in rillmark.events(list(text))) == outline


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ('```py\ns = """\n```json\n1\n```\n"""\n```', [('s = """\n```json\n1\n```\n"""', True)]),
        ("```sh\ncat <<'EOF'\n```js\n1\n```\nEOF\n```", [("cat <<'EOF'\n```js\n1\n```\nEOF", True)]),
        ("```\na\n```sh\nb\n```\n```\nc", [("a\n```sh\nb\n```", True)]),
        ("```\na\n```sh\nb\n```\nc", [("a", False), ("b", True)]),
        ("```md\n```sh\na\n```\n" + "b\n" * 99 + "```", [("```sh\na\n```" + "\nb" * 99, True)]),
        ("````md\n```sh\na\n````", [("```sh\na", True)]),
        ("```diff\n ```sh\n-a\n ```\n```", [(" ```sh\n-a\n ```", True)]),
        (
            "```\n<<<<< SEARCH\n```\n=====\n>>>>> REPLACE\n```",
            [("<<<<< SEARCH\n```\n=====\n>>>>> REPLACE", True)],
        ),
        ("```\n<<<<< SEARCH\na\n```\nb", [("<<<<< SEARCH\na", False)]),
        ("- ```\n  a\n```\nb", [("a", True)]),
        ("- ```\n  a\nb\n  ```", [("a\nb", True)]),
        ("- ```\n  a\n\nProse.", [("a\n", False)]),
        ("- ```\n  a\n\nProse.\n```sh\nb\n```", [("a\n", False), ("b", True)]),
        ("- ```\n  a\n- b\n  ```\n  c\n  ```", [("a", False), ("c", True)]),
        ("- ```yaml\n- a: 1\n  b: 2\n```", [("- a: 1\n  b: 2", True)]),
        ("> 1. ```\n> a\n>     b\n> ```", [("a\n    b", True)]),
        ("```text\na\n```sh\nb\n```\n\nc\n\n```\nd\n```\ne", [("a", False), ("b", True), ("d", True)]),
        ("- ```\n  a\n\nProse.\n\n```\nb\n```\n\nEnd", [("a\n", False), ("b", True)]),
        ('```py\n"""\n```js\n"""\n```\nc\n```\nd\n```', [('"""\n```js\n"""', True), ("d", True)]),
        ('```py\n"""\n```\na\n```\n"""\n```', [('"""\n```\na\n```\n"""', True)]),
        ('```py\n"""\n```\n\nc', [('"""', True)]),
        ("```md\nRun:\n```\nmake\n```\n```\nc", [("Run:\n```\nmake\n```", True)]),
        ("```md\n```sh\n```\n\n```\n\nc", [("```sh\n```\n", True)]),
        ("```diff\n-a\n ```\n\nc", [("-a", False)]),
        ("```py\nx = 1```\n\nc", [("x = 1", False)]),
        ("```py\n# ends in ```\nx\n```", [("# ends in ```\nx", True)]),
        ("```py\nx\n``` That is all.\n\nc", [("x", True)]),
        ("```cpp\ncout << MAX;\n```sh\nb\n```", [("cout << MAX;", False), ("b", True)]),
        ("> ```\na", [("", False)]),
    ],
)
def test_fences(text, blocks):
    assert [(block.code, block.closed) for block in rillmark.code_blocks(text)] == blocks


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("|$5|10$|", ["$5", "10$"]),
        ("|`|`|", ["`", "`"]),
        ("| ` | ` |", ["`", "`"]),
        ("|`a|b`|$|c|$|", ["a|b", "|c|"]),
        (r"|$\|x\|$|$P(A\|B)$|", [r"\|x\|", "P(A|B)"]),
        ("|<std::vector>|**Step 1.**Do|", ["<std::vector>", "Step 1.Do"]),
    ],
)
def test_cells(row, cells):
    *_, last_row, _ = rillmark.events(f"|a|b|\n|-|-|\n{row}")
    assert [rillmark.plain_text(cell) for cell in last_row.cells] == cells


def test_table_rows_leave_one_by_one():
    parser = Parser("gfm")
    steps = [[event.type for event in parser.feed(line)] for line in ("a|b\n", "-|-\n", "c|d\n", "\n")]
    assert steps == [[], ["table_start", "table_row"], ["table_row"], ["table_end"]]


def test_items_keep_their_numbers():
    assert [event.number for event in rillmark.events("7. a\n7. b\n42.") if event.type == "item_start"] == [
        7,
        7,
        42,
    ]


def test_reasoning_positions():
    text = "<think>a</think>b"
    spans = [(event.line, text[event.start : event.end]) for event in rillmark.events(list(text))]
    assert spans == [(1, "<think>"), (1, "a"), (1, "<think>a</think>"), (1, "b")]


@pytest.mark.parametrize("feed", [str, list])
def test_dropped_reasoning_leaves_no_trace(feed):
    text = "<think>[late] secret\n\n[r]: /secret\n\n```\nsecret</think>[r]\n\n[late]: /u"
    assert "secret" not in str(list(rillmark.events(feed(text), reasoning=False)))
    assert rillmark.to_html(feed(text), reasoning=False) == "<p>[r]</p>\n<p>[late]: /u</p>\n"
    assert list(rillmark.code_blocks(feed(text))) == []


@pytest.mark.parametrize("dialect", ["commonmark", "chat"])
def test_reasoning_sent_apart(dialect):
    apart = rillmark.ReasoningText
    chunks = [apart("- a </th"), "", apart("ink>"), "b", apart(""), "c", apart("d"), "e"]
    section = '<details class="reasoning">\n<summary>Reasoning</summary>\n{}</details>\n'.format
    html = (
        section("<ul>\n<li>a &lt;/think&gt;</li>\n</ul>\n")
        + "<p>bc</p>\n"
        + section("<p>d</p>\n")
        + "<p>e</p>\n"
    )
    view = rillmark.HtmlView()
    for frame in rillmark.patches(chunks, dialect=dialect):
        view.apply(frame)
    assert view.html() == rillmark.to_html(chunks, dialect=dialect) == html
    assert rillmark.to_html(chunks, dialect=dialect, reasoning=False) == "<p>bc</p>\n<p>e</p>\n"


def test_unsafe_chat_has_html_blocks_and_the_tag_filter():
    assert rillmark.to_html("<div>\n*a*<script>", unsafe=True) == "<div>\n*a*&lt;script>\n"
