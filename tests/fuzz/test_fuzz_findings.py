"""What fuzzing and the comparison with cmark have found, and the harnesses' own checks."""

import random

import pytest
from all_targets import TARGETS
from oracles import DECIDED_DIFFERENCES, DECIDED_GFM_DIFFERENCES, ORACLES, differences, undecided_differences
from outputs import every_way

import rillmark
from rillmark import extensions


def spec_html(text, dialect="commonmark"):
    return rillmark.to_html(text, dialect=dialect, unsafe=True)


@pytest.mark.parametrize("name", TARGETS)
def test_seeds_pass_their_checks(name):
    target, rng = TARGETS[name], random.Random(name)
    assert target.seeds
    for seed in target.seeds:
        for check in target.checks:
            check(seed, rng)


@pytest.mark.parametrize(
    ("reference", "character", "encoded"),
    [
        ("&#1;", "\x01", "%01"),
        ("&#x9f;", "\x9f", "%C2%9F"),
        ("&#0;", "\ufffd", "%EF%BF%BD"),
        ("&#xD800;", "\ufffd", "%EF%BF%BD"),
        ("&#x110000;", "\ufffd", "%EF%BF%BD"),
        ("&#00000065;", "&amp;#00000065;", "&amp;#00000065;"),
    ],
)
def test_a_reference_reads_alike_everywhere(reference, character, encoded):
    assert spec_html(reference) == f"<p>{character}</p>\n"
    assert spec_html(f"```{reference}") == f'<pre><code class="language-{character}"></code></pre>\n'
    assert spec_html(f"<ab:{reference}>") == f'<p><a href="ab:{encoded}">ab:{character}</a></p>\n'
    for link in ("[a](@ '@')", "[a]\n\n[a]: <@> '@'"):
        assert spec_html(link.replace("@", reference)) == (
            f'<p><a href="{encoded}" title="{character}">a</a></p>\n'
        )


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[a](b\\ )", '<a href="b%5C">a</a>'),
        ("[a]\n\n[a]: b\\ 't'", '<a href="b%5C" title="t">a</a>'),
        ("[a](b\\\tc)", "[a](b\\\tc)"),
        ("a\\\t\nb", "a\\\nb"),
        ("[a\xa0b]\n\n[a b]: c", "[a\xa0b]"),
        ("[\u3000]\n\n[\u3000]: c", '<a href="c">\u3000</a>'),
        ("[ı]\n\n[i]: c", "[ı]"),
    ],
)
def test_inline_findings(text, html):
    assert spec_html(text) == f"<p>{html}</p>\n"


@pytest.mark.parametrize("dialect", ["commonmark", "gfm", "chat"])
def test_the_language_is_the_first_word_after_a_space_reference(dialect):
    assert spec_html("```&#32;a b\nc", dialect) == '<pre><code class="language-a">c\n</code></pre>\n'


@pytest.mark.parametrize("dialect", ["gfm", "chat"])
def test_a_bare_link_after_a_backslash(dialect):
    assert spec_html("\\http://a.b", dialect) == '<p>\\<a href="http://a.b">http://a.b</a></p>\n'


#: One text for each decided difference, in the order of the lists, and a part of our HTML for it.
DECIDED = [
    ("-\n  \n  a", "</ul>\n<p>a</p>"),
    ("-\n\t```\n\ta", "<code>a\n"),
    (">`a\n b`", "<code>a b</code>"),
    ("- [r]: u\n\n\n  a", "<li>\n<p>a</p>"),
    ("a ``` `b` `c`", "<code>c</code>"),
    ("[r][ ]\n\n[r]: u", "</a>[ ]"),
    ("[[r] []](u)\n\n[r]: u", "</a> []](u)"),
    ("a <![CDATA[]]]>", "<![CDATA[]]]>"),
    ("[a](\\&amp;)", 'href="&amp;amp;"'),
    ("![&#10;](u)", 'alt=" "'),
    ("[a](b '')", '<a href="b">'),
    ("[a](<b >)", 'href="b%20"'),
    ("[a](\x01)", "[a](\x01)"),
]
DECIDED_GFM = [
    ("> - [ ] a", "<input"),
    ("> a\n<x>", "<p>a\n<x></p>"),
    ("`\\|`\na|b\n-|-", "<code>\\|</code>"),
    ("a\n-|-\n-|-", "<table>"),
    ("- a\n |b|\n  |-|", "<th>b</th>"),
    ("www.;", "<p>www.;</p>"),
    ("- a\n  -|\n- b", "<li>b</li>"),
    ("*_**_**", "<em><em>**</em></em>*"),
    ("[^n]\n\n[^n]:\n \n    a", "<p>a <a"),
    ("[^n]\n\n[^n]: a\n\n    [^n]: b", "<p>a <a"),
    ("[^\n]", "[^\n]"),
]


@pytest.mark.parametrize(
    ("dialect", "name", "example"),
    [
        *(("commonmark", *pair) for pair in zip(DECIDED_DIFFERENCES, DECIDED, strict=True)),
        *(("gfm", *pair) for pair in zip(DECIDED_GFM_DIFFERENCES, DECIDED_GFM, strict=True)),
    ],
)
def test_each_decided_difference_is_real(dialect, name, example):
    text, ours = example
    assert ours in spec_html(text, dialect)
    assert {found for found, _ in differences(text, dialect)} == {name}


@pytest.mark.parametrize("text", ["> \\\n a\n\n***", "***\n\n> \\\n a"])
def test_a_decided_difference_hides_no_other(text, monkeypatch):
    cmark, decided = ORACLES["commonmark"]
    monkeypatch.setitem(ORACLES, "commonmark", (lambda text: cmark(text).replace("<hr />", "<hr>"), decided))
    assert undecided_differences(text, "commonmark") == ["***"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [("**[a **b", "<strong>[a</strong> b"), ("**a _b **c", "<strong>a _b</strong> c")],
)
def test_what_opens_inside_loose_bold_ends_with_it(text, shown):
    view = rillmark.HtmlView()
    view.apply(next(iter(rillmark.patches([text, "d"]))))
    assert view.html() == f"<p>{shown}</p>\n"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<card \n\na>", "<p>&lt;card</p>\n<p>a&gt;</p>\n"),
        ("<card a\r\n\r\nb>", "<p>&lt;card a</p>\n<p>b&gt;</p>\n"),
    ],
)
def test_a_blank_line_ends_half_a_tag(text, html):
    assert every_way(text, extensions=[extensions.tag("card")]) == html


def test_no_null_shows_in_a_name_or_a_title():
    parts = ["a", rillmark.Citation("https://a.example", "b\0"), rillmark.ToolCall("1", "c\0")]
    html = rillmark.to_html(parts, tools=True, extensions=[extensions.citations()])
    assert 'title="b\ufffd"' in html and "Tool call: c\ufffd" in html


@pytest.mark.parametrize("pieces", [["\n    b"], ["\n", "  ", "  b"]])
def test_blanks_that_begin_reasoning_count_however_they_are_cut(pieces):
    events = rillmark.events(["a", *map(rillmark.ReasoningText, pieces)])
    assert [(event.line, event.text) for event in events if event.type == "code_line"] == [(2, "b")]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("-  1. a:\n  - b", "- 1. a:\n\n  - b\n"),
        ("-  1. a\n  - b", "- 1. a\n  - b\n"),
        ("-  a\n\n\xa0\xa0b", "- a\n\n&#160;\xa0b\n"),
    ],
)
def test_an_item_takes_in_nothing_that_followed_it(text, written):
    assert rillmark.to_markdown(text) == written


def test_a_formula_in_an_html_table_keeps_its_delimiters():
    assert "<th>$a&lt;b$</th>" in rillmark.to_markdown("|$a<b$|\n|-|", to="commonmark")


def test_text_of_an_html_block_does_not_lengthen_the_paragraph_above():
    view = rillmark.HtmlView()
    for frame in list(rillmark.patches(["a\n<div>b", "c"], unsafe=True))[:-1]:
        view.apply(frame)
    assert view.html() == "<p>a</p>\n<div>bc\n"


@pytest.mark.parametrize(
    ("text", "written"),
    [("$$\\[*$$/", "$$\\[*$$/\n"), ("\\begin{align}$$\\]", "```math\n\\begin{align}$$\\]\n```\n")],
)
def test_a_formula_that_holds_delimiters_stays_whole(text, written):
    assert rillmark.to_markdown(text) == written


def test_an_answer_that_breaks_off_after_a_pipe_has_a_cell_for_its_citation():
    parts = ["|\n", rillmark.Citation("https://a.example"), rillmark.Finish(0, 0, 0, truncated=True)]
    (table,) = rillmark.parse(parts, extensions=[extensions.citations()]).find(rillmark.TableStart)
    assert table.rows() == [["[1]"]]


def test_a_live_page_takes_back_a_refused_line_and_keeps_the_spacing_it_showed():
    view, chunks = rillmark.HtmlView(), ["- a\n\n  b", "c" * 20]
    with pytest.raises(rillmark.LimitError):
        for frame in rillmark.patches(chunks, limits=rillmark.Limits(block=10)):
            view.apply(frame)
    assert view.outcome == "failed"
    assert view.html().startswith('<ul>\n<li>\n<p>a</p>\n</li>\n</ul>\n<p class="outcome"')


@pytest.mark.parametrize("rest", ["a", "  a"])
def test_an_empty_details_tag_waits_for_the_rest_of_its_line(rest):
    assert rillmark.to_html(["<details/>", *rest]) == f"<p>&lt;details/&gt;{rest}</p>\n"


@pytest.mark.parametrize("label", ["[^n ]", "[n\\ ]"])
def test_a_definition_is_not_written_as_a_footnote_or_as_text(label):
    assert rillmark.to_markdown(f"{label}: /u\n\n[a]{label}") == "[a](/u)\n"


def test_a_right_to_left_item_is_the_same_whenever_its_list_turns_loose():
    text, options, view = "- אחת\n\n- two", {"extensions": [extensions.deflist()]}, rillmark.HtmlView()
    for frame in rillmark.patches(list(text), **options):
        view.apply(frame)
    page = '<ul>\n<li>\n<p dir="rtl">אחת</p>\n</li>\n<li>\n<p>two</p>\n</li>\n</ul>\n'
    assert view.html() == rillmark.to_html(text, **options) == rillmark.to_html(rillmark.parse(text)) == page


def test_a_formula_that_ends_in_a_backslash_keeps_its_closer():
    assert rillmark.to_markdown("a:$\\)b/c\\ $") == "a:$\\)b/c\\ $\n"


def test_a_windows_path_on_a_fence_keeps_its_backslashes():
    text = "```py pkg\\sub\\__init__.py\na\n```\n"
    assert next(rillmark.events(text)).info == "py pkg\\sub\\__init__.py"
    assert rillmark.to_markdown(text) == text


@pytest.mark.parametrize("target", ["telegram", "discord", "slack"])
def test_a_message_does_not_start_with_space_after_blank_code(target):
    assert [update.text for update in rillmark.messages("`    `\u3000a", target)] == ["a"]


def test_a_later_piece_of_arguments_does_not_change_the_callers_event():
    pieces = [{"jsonPath": "$.a", "stringValue": {}}, {"jsonPath": "$.a.b", "stringValue": "y"}]
    answer = {"content": {"parts": [{"functionCall": {"partialArgs": pieces}}]}, "finishReason": "STOP"}
    call, _ = rillmark.ModelStream([{"candidates": [answer]}]).parts()
    assert (call.text, pieces[0]["stringValue"]) == ('{"a": {"b": "y"}}', {})


def test_text_may_follow_a_filtered_tag_in_trusted_frames():
    text = "**__a<xmp>b=c>"
    view = rillmark.HtmlView()
    for frame in rillmark.patches(list(text), unsafe=True):
        view.apply(frame)
    assert view.html() == rillmark.to_html(text, unsafe=True)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("2)\t>n: a", "2) >\n   > n: a\n"),
        ("- < 5\n  >  30", "- < 5\n  >\n  > 30\n"),
        ("-\n  # of users", "- #  of users\n"),
        ("-\n  - 5", "- -\n    5\n"),
        ("- a = b\n  +\t2", "- a = b\n  * 2\n"),
        ("- -   1.", "- -\n    1.\n"),
    ],
)
def test_a_sign_in_an_item_is_not_written_so_that_it_reads_as_text(text, written):
    assert rillmark.to_markdown(text) == written
    assert rillmark.to_html(written) == rillmark.to_html(text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("\\[1] Lee\n- 2", "<p>[1] Lee</p>\n<ul>\n<li>2</li>\n</ul>\n"),
        ("\\[1]: a.b\n- 2", "<p>[1]: a.b</p>\n<ul>\n<li>2</li>\n</ul>\n"),
        ("\\[1] a + b\n\\]", "<p>[1] a + b\n]</p>\n"),
        ("\\[(0, 1]\n\\]", '<div class="math block">(0, 1]</div>\n'),
    ],
)
def test_a_label_with_one_escaped_bracket_opens_no_formula(text, html):
    assert rillmark.to_html(text) == html


@pytest.mark.parametrize("use", ["", "[r]\n\n"])
@pytest.mark.parametrize("read", [rillmark.to_html, rillmark.Document])
def test_a_definition_counts_as_markup_of_its_paragraph_whether_or_not_it_is_used(read, use):
    with pytest.raises(rillmark.LimitError, match="markup"):
        read(f"{use}[r]: /u\n[[[[[[[a", limits=rillmark.Limits(markup=8))


def test_a_formula_on_one_line_has_one_space_for_each_break():
    assert rillmark.to_markdown("\\[$$+ \n===\\]") == "\\[ $$+ === \\]&#32;\n"


def test_a_math_fence_may_open_at_the_end_of_a_sentence():
    assert (
        rillmark.to_html("So:```math\nx\n```\nb") == '<p>So:</p>\n<div class="math block">x</div>\n<p>b</p>\n'
    )


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("~~~\\[", "```\\[\n```\n"),
        ("~~~</think>", "```&#60;&#47;think\\>\n```\n"),
        ("x```math\ny", "x\n\n```&#109;ath\ny\n```\n"),
        ("$$a:$$```md\nb", "\\[ a: \\]&#32;\n\n```md\nb\n```\n"),
    ],
)
def test_an_opener_and_the_text_before_it_keep_their_meaning(text, written):
    assert rillmark.to_markdown(text) == written


def test_a_token_that_shows_at_the_end_is_not_written_as_the_end_of_a_message():
    written = rillmark.to_markdown("<think>a</think>b &lt;|end|>")
    assert written == "<think>\na\n</think>\n\nb &#60;|end|>\n"


def test_an_info_string_with_a_tab_keeps_the_backslashes_of_a_path():
    text = "```py\tpkg\\sub\\__init__.py\na\n```\n"
    assert rillmark.to_markdown(text) == text


def test_a_closer_in_code_between_letters_is_not_written_as_the_end_of_reasoning():
    assert rillmark.to_markdown("a```md</think>```b") == "a``md</think>``b\n"


def test_a_definition_that_is_used_later_has_no_say_in_the_direction_of_its_paragraph():
    assert rillmark.to_html("[1]: /a/b/c\nאחת [1]") == '<p dir="rtl">אחת <a href="/a/b/c">1</a></p>\n'
