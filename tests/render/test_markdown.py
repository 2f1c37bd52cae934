"""Written Markdown reads back as the same document, here and in another renderer."""

import asyncio

import pytest
from documents import any_document
from hypothesis import given, settings
from markdown_it import MarkdownIt
from oracles import cmark, cmark_gfm
from round_trips import (
    has_only_gfm,
    is_harmless,
    page,
    reads_back,
    reads_back_as_documented,
    shows_alike_elsewhere,
    words,
)
from shared_data import corpus, read_rows, shared_path

import rillmark
from rillmark import Node, extensions, to_markdown

DIALECTS = ["commonmark", "gfm", "chat"]
CUT = rillmark.Finish(0, 0, 0, "length", truncated=True)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_spec_reads_back(dialect):
    rows = [row for path in sorted(shared_path("spec").glob("*.jsonl")) for row in read_rows(path)]
    assert [row["markdown"] for row in rows if not reads_back(row["markdown"], dialect)] == []


@settings(max_examples=540)
@given(any_document)
def test_generated_documents_read_back(text):
    assert [dialect for dialect in DIALECTS if not reads_back_as_documented(text, dialect)] == []


def test_an_open_environment_that_holds_both_closers_reads_back():
    assert reads_back_as_documented("\\begin{align}\n\\]\na $$\n", "chat")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (
            "    <<<<<<< SEARCH\n\nb\n\n    >>>>>>> REPLACE",
            "~~~~\n<<<<<<< SEARCH\n~~~~\n\nb\n\n```\n>>>>>>> REPLACE\n```\n",
        ),
        (
            "    <<<<<<< SEARCH\n    ~~~~\n\n" + "b\n" * 90,
            "~~~~~\n<<<<<<< SEARCH\n~~~~\n~~~~~\n\n" + "b\n" * 90,
        ),
        ("-     x = '''\n  b", "- ~~~~\n  x = '''\n  ~~~~\n  b\n"),
        ("\\begin{align}\n$$\n\\]\n\n# a", "~~~~math\n\\begin{align}\n$$\n\\]\n~~~~\n\n# a\n"),
        ("\\begin{align}\n&```\n$$ a \\]", "~~~~math\n\\begin{align}\n&```\n$$ a \\]\n~~~~\n"),
        ("~~~math\n```\na\n~~~", "~~~~math\n```\na\n~~~~\n"),
    ],
)
def test_four_tildes_hold_what_no_other_fence_can(text, written):
    assert to_markdown(text) == written
    assert reads_back(text, "chat")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("[1]: https://a.example/b", "[1]: https://a.example/b\n"),
        ("- [1]: /u\n\n[1]", "- [1]: /u\n\n[1](/u)\n"),
        ("[1]\n\n&#91;1]: /u", "[1]\n\n\\[1]: /u\n"),
        ("[1]: /u\n\n&#91;1]", "[1]: /u\n\n\\[1]\n"),
    ],
)
def test_an_unused_definition_is_escaped_only_if_text_would_use_it(text, written):
    assert to_markdown(text) == written
    assert reads_back(text, "chat")


def test_real_answers():
    for text in corpus()[::40]:
        assert reads_back(text, "chat")
        assert not has_only_gfm(text) or shows_alike_elsewhere(text)
        assert to_markdown(written := to_markdown(text)) == written


@pytest.mark.parametrize(
    "text",
    [
        '# Title\n\nSome *text*, **bold**, `code`, ~~old~~ and [a link](/u "t").\n',
        "2*3*4, snake_case, __init__.py, C:\\work\\_out, $5 and $10, Vec<String> [1]\n",
        "1. a\n   - b\n   - c\n2. d\n\n---\n\n* [x] e\n\n* [ ] f\n",
        "| a | b |\n| :-- | --: |\n| `x\\|y` | $|z|$ |\n",
        "> [!NOTE]\n> a[^n]\n\n[^n]: b\n\n    c\n",
        "<think>\nSo $x$.\n</think>\n\n$$\na\n- b\n$$\n",
        "````md file=a.md\n```py\nx\n```\n````\n",
        "See https://a.example/b_c and H<sub>2</sub>O.  \nNext\n",
    ],
)
def test_tidy_text_stays_as_it_is(text):
    assert to_markdown(text) == text


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("d\n\t<p>", "commonmark"),
        ("[r]: u\n<e>", "commonmark"),
        ("\\[r]\n\n[r]: /u", "commonmark"),
        ("[r]: /u\n\n\\[r]", "commonmark"),
        ("- > a\n  >\n  b", "commonmark"),
        ("-\n  -\n    -", "commonmark"),
        ("_\n&#10;<b>", "gfm"),
        ("+ [r]:u\n|-", "gfm"),
        ("\\[^a]\n\n[^a]: b", "gfm"),
        ("<u></u>", "chat"),
        ("b\n    $$x$$", "chat"),
        (">\n<think>", "chat"),
        ("[^M]:-  \ta", "chat"),
        ("><!D\n\t1. <>", "chat"),
        ("C:\\\\work &#42;a&#42; C:&#92;*b*", "chat"),
        ("- Then:\n  3. a", "chat"),
    ],
)
def test_hard_cases(text, dialect):
    assert reads_back(text, dialect)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("###Title\n• a\n• b", "### Title\n\n- a\n- b\n"),
        ("1. One\n  - sub\n2. Two:\n- more", "1. One\n   - sub\n2. Two:\n   - more\n"),
        ("1. a\n2. b\n5. c", "1. a\n2. b\n5) c\n"),
        ("1. a\n1. b\n2. c", "1. a\n1) b\n2) c\n"),
        ("|a|\n|-|\n|b|*c*|", "| a |  |\n| --- | --- |\n| b | *c* |\n"),
        ("**Note: **keep 2*3*4 in Vec<String>", "**Note:** keep 2\\*3\\*4 in Vec\\<String>\n"),
        ("次は**「設定」**を", "次&#12399;**「設定」**&#12434;\n"),
        ("**(a)**→", "**(a)**&#8594;\n"),
        ("\\(x\\) for $5 or 2~4\n\\[\na\n- b\n\\]", "$x$ for \\$5 or 2\\~4\n\n$$\na\n    - b\n$$\n"),
        ("Here:```python:a.py\nx", "Here:\n\n```python python:a.py\nx\n```\n"),
        ("|a|\n|-|\n|`x|y`|$|z|$|", "| a |  |\n| --- | --- |\n| `x\\|y` | $\\vert z\\vert$ |\n"),
        ("<think>a</think>b", "> **Reasoning**\n>\n> a\n\nb\n"),
        ("[a][r]\n\n[r]: /u", "[a](/u)\n"),
    ],
)
def test_habits_are_mended(text, mended):
    assert to_markdown(text, to="gfm") == mended
    assert not has_only_gfm(text) or shows_alike_elsewhere(text)


def test_an_item_that_shows_nothing_does_not_underline_the_text_above():
    assert to_markdown("- a\n  - <b></b>", to="gfm") == "- a\n\n  -\n"


def test_other_delimiters_for_math():
    assert to_markdown("$x^2$ for $5", to="gfm", inline_math=(r"\(", r"\)")) == "\\(x^2\\) for \\$5\n"


@settings(max_examples=360)
@given(any_document)
def test_generated_text_means_the_same_to_cmark_gfm(text):
    assert is_harmless(to_markdown(text, to="gfm"))
    # cmark-gfm sees no task after another marker on its line.
    if has_only_gfm(text) and "[ ]" not in text and "[x]" not in text:
        assert shows_alike_elsewhere(text)


def test_footnotes_that_gfm_would_drop_still_show():
    shown = words(cmark_gfm(to_markdown("a[^x]\n\n[^x]: one\n\n[^x]: two\n\n[^y]: three", to="gfm")))
    assert all(word in shown for word in ("one", "two", "three"))


def test_commonmark_gets_what_it_lacks_in_other_forms():
    text = "> [!TIP]\n> ~~a~~[^n]\n\n- [x] b\n\n| c |\n|:-|\n| *d* <e> [r] |\n\n[^n]: f\n\n[r]: /r"
    made = cmark(to_markdown(text, to="commonmark"))
    assert words(made) == "Tipa[^n][x]bcd<e>r[^n]f"
    assert '<td align="left"><em>d</em> &lt;e&gt; <a href="/r">r</a></td>' in made


def test_other_dialects_keep_their_meaning_in_chat():
    text = "$x$ 2*3*4 C:\\_a\n\n1. a\n5. b\n\n•\n###c"
    assert page(to_markdown(text, dialect="gfm", to="chat"), "chat") == page(text, "gfm")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "text",
    [
        "<script>a</script>\n\nb <img src=x onerror=c>",
        "[a](javascript:b) <javascript:c> [d](<&#9;java&#10;script:e>) [f](javascript&amp;colon;g)",
        "![a](https://a.example/leak) [![b](//a.example/c)](/d) ![e][r]\n\n[r]: https://a.example/f",
        "$x <img src=y> z$ \\(![a](https://a.example/b)\\)\n\n$$\n<script>\n![a](b)\n$$",
    ],
)
def test_another_renderer_gets_no_script_and_no_request(text, dialect):
    assert is_harmless(to_markdown(text, dialect=dialect, to="gfm"))


def test_the_guards_can_be_widened():
    text = "![a](https://a.example/b) <div>"
    assert to_markdown(text, to="gfm") == "[a](https://a.example/b) \\<div>\n"
    assert to_markdown(text, to="gfm", policy=rillmark.Policy(image_hosts=["a.example"])).startswith("![a]")
    assert to_markdown(text, to="gfm", unsafe=True) == to_markdown(text) == f"{text}\n"
    with pytest.raises(ValueError, match="unknown dialect"):
        to_markdown(text, to="github")


def test_a_changed_tree_stays_text():
    text = " # *a* `b`\n\n- [c](d)\n===\n<e> &amp; \\ "
    tree = Node(None, [text, Node(rillmark.StyleStart("em"), " f ")])
    for dialect in DIALECTS:
        assert rillmark.parse(to_markdown(tree, dialect=dialect), dialect=dialect).text == f"{text} f "
    assert words(MarkdownIt().render(to_markdown(tree, to="gfm"))) == "".join(f"{text}f".split())


@pytest.mark.parametrize(
    ("styled", "after"), [("a .", ""), ("a/", " b"), ("a?", ".py"), ("a", "b"), ("a ", "")]
)
def test_a_style_of_a_tree_does_not_become_a_wildcard(styled, after):
    tree = Node(None, [Node(rillmark.StyleStart("em"), styled), after])
    assert rillmark.to_html(to_markdown(tree)) == f"<p><em>{styled}</em>{after}</p>\n"


def test_a_row_alone_is_a_table():
    row = rillmark.parse("|a|\n|-|\n|b|").find(rillmark.TableRow)[1]
    assert to_markdown(row) == "|  |\n| --- |\n| b |\n"


def test_blocks_and_spans_of_extensions_show():
    parts = [rillmark.ToolCall("1", "add", '{"a": 1}'), "Done."]
    assert to_markdown(parts, tools=True) == '> **Tool call: add**\n>\n> ```\n> {"a": 1}\n> ```\n\nDone.\n'
    spans = [rillmark.Span("key", "*a*"), Node(rillmark.SpanStart("x"), " b")]
    assert to_markdown(Node(rillmark.BlockStart(0, 0, 0, "card"), spans)) == "\\*a\\* b\n"


@pytest.mark.parametrize(
    ("text", "extension"),
    [
        ("<details>\n<summary>A &lt;b&gt;</summary>\n- c\n</details>\n\nd\n", None),
        ("> <details>\n> a\n\n<details>\n<details>\nb\n", None),
        ('<card title="A" id="b">\n*c*\n</card>\n', extensions.tag("card")),
        ("<call>\n*a*\n\n```\n</call>\n", extensions.tag("call", verbatim=True)),
        ("::: tip A\n::: tip\nb\n:::\n:::\n", extensions.container("tip")),
        ("A\n: b\n: c\n\nD\n: e\n", extensions.deflist()),
        ("A\n\n: b\n\n  c\n", extensions.deflist()),
        ("---\na: b\n---\n\nc\n", extensions.front_matter()),
        ("H~2~O, a\\~b\\~\n", extensions.subscript()),
    ],
)
def test_extensions_are_written_in_their_own_syntax(text, extension):
    options = {"extensions": [extension] if extension else []}
    assert to_markdown(text, **options) == text
    assert list(rillmark.live_markdown(list(text), to=None, **options))[-1] == text


def test_a_note_stands_outside_a_block_that_broke_off():
    written = to_markdown(["<details>\na", CUT])
    assert rillmark.to_html(written).endswith("</details>\n<p><em>The answer was cut off.</em></p>\n")


def test_citations_become_links():
    cited = [extensions.citations({"1": "https://a.example"})]
    assert to_markdown("a[1]", extensions=cited, to="gfm") == "a[\\[1\\]](https://a.example)\n"


def test_reasoning_cannot_close_itself():
    written = to_markdown([rillmark.ReasoningText("`</think>` secret"), "Answer."])
    assert rillmark.to_html(written, reasoning=False) == "<p>Answer.</p>\n"


def test_a_broken_answer_says_so():
    assert to_markdown(["- **bold wo", CUT]) == "- **bold wo**\n\n*The answer was cut off.*\n"
    written = to_markdown(["<think>Hm", CUT])
    assert rillmark.to_html(written, reasoning=False) == "<p><em>The answer was cut off.</em></p>\n"


def test_a_reset_withdraws_the_text():
    assert to_markdown(["old\n\n", rillmark.Reset(0, 0, 0), "new"]) == "new\n"


@pytest.mark.parametrize("text", ["> " * 1000 + "a", "1. " * 500 + "a", "*a " * 2000 + "b" + " c*" * 2000])
def test_nothing_recurses(text):
    assert reads_back(text, "chat")


def test_async():
    assert asyncio.run(rillmark.ato_markdown(["• a", "\n"], to="gfm")) == "- a\n"


@pytest.mark.parametrize(
    "text",
    [
        "<card>\n<think>\nHm.\n</think>\nYes.\n</card>\n",
        "<details>\n<summary>S</summary>\n<card>\n<think>\nHm.\n</think>\n</card>\n</details>\n",
        "<card>\n<think>\nHm.\n",
    ],
)
def test_reasoning_inside_a_tag_stays_reasoning(text):
    extensions = [rillmark.extensions.tag("card")]
    written = rillmark.to_markdown(text, extensions=extensions)
    assert rillmark.to_html(written, extensions=extensions) == rillmark.to_html(text, extensions=extensions)
    assert "Hm." not in rillmark.to_text(written, extensions=extensions)


@pytest.mark.parametrize("text", ["- |\n=\n  -:", "0. |b\n-|-\n  -|-"])
def test_a_header_of_dashes_makes_no_table_of_the_text_above(text):
    assert reads_back(text, "chat")


def test_a_formula_stays_one_where_its_line_would_open_a_block():
    assert rillmark.to_markdown("2$$y\n    [^M]:$$") == "2$$y [^M]:$$\n"


@pytest.mark.parametrize(
    "text",
    [
        "a $x![^1]$ b[^1]\n\n[^1]: https://e.example/x",
        "a[^1]\n\n[^1]: javascript:alert(1)",
        'a[^1]\n\n[^1]: javascript&#58;alert(1) "t"',
    ],
)
def test_a_renderer_without_footnotes_or_math_gets_no_image_or_script(text):
    trusting = MarkdownIt()
    trusting.validateLink = lambda url: True
    for written in (rillmark.to_markdown(text, to="gfm"), *rillmark.live_markdown(list(text))):
        made = trusting.render(written)
        assert "<img" not in made
        assert 'href="javascript' not in made
