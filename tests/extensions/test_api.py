"""Extensions of a user's own: rules, hooks, their failures, the check and the command line."""

import io
import itertools

import pytest
from commands import run
from documents import any_document
from hypothesis import given, settings, strategies as st
from outputs import every_way, replayed

import rillmark
from rillmark import BlockRule, Element, Extension, InlineRule, RawHtml, Span, SpanEnd, SpanStart, extensions

BLOCKS = ["paragraph", "heading", "math_block", "code", "table", "list", "quote"]
CALLS = itertools.count()
TICKETS = Extension(
    inlines=[
        InlineRule.matching("J", r"\bJIRA-(\d+)", lambda match, _: Span("ticket", match[0], {"n": match[1]}))
    ],
    html={"ticket": lambda span, _: Element("a", {"href": f"/t/{span.attributes['n']}"}, [span.text])},
)
MARKS = Extension(
    inlines=[
        InlineRule.matching(
            "*",
            r"\*!(.+?)!\*",
            lambda match, context: [SpanStart("m"), *context.inlines(match[1]), SpanEnd("m")],
        )
    ],
    html={"m": lambda start, _: Element("mark")},
)


def fail(*_):
    raise KeyError("oops")


def with_hooks(text, **fields):
    return every_way(text, extensions=[Extension(**fields)])


def test_a_rule_fires_whatever_stands_before_it():
    page = every_way("**a** `JIRA-1` JIRA-23 *!b `c`!*", extensions=[TICKETS, MARKS])
    assert (
        page == '<p><strong>a</strong> <code>JIRA-1</code> <a href="/t/23">JIRA-23</a> '
        "<mark>b <code>c</code></mark></p>\n"
    )


def test_a_rule_fires_in_the_preview_on_plain_chunks():
    stream = rillmark.HtmlStream(extensions=[TICKETS])
    frames = [frame for character in "word " * 30 + "JIRA-23 and on" for frame in stream.feed(character)]
    assert replayed(frames).html().endswith('<a href="/t/23">JIRA-23</a> and on</p>\n')


def test_other_outputs_show_the_text():
    rillmark.show("JIRA-23 *!b!*", file=(file := io.StringIO()), extensions=[TICKETS, MARKS])
    assert file.getvalue() == "JIRA-23 b\n"


def test_block_rules():
    rules = [
        BlockRule("note", "!!!", r"!!! note (?P<title>.*)", indent=4),
        BlockRule("raw", "%%", r"%%raw\Z", closer="%%", verbatim=True),
    ]
    assert with_hooks("!!! note <Hi>\n    - a\n\n    b\nc\n\n%%raw\n*d*\n%%", blocks=rules) == (
        '<div class="block" data-name="note">\n<p class="block-title">&lt;Hi&gt;</p>\n'
        "<ul>\n<li>a</li>\n</ul>\n"
        '<p>b\nc</p>\n</div>\n<div class="block" data-name="raw">\n<pre><code>*d*\n</code></pre>\n</div>\n'
    )


def test_hooks_change_any_element():
    def classed(_, element):
        return element.with_attributes({"class": "x"})

    names = [*BLOCKS, "link", "image", "code_span", "math", "strong"]
    text = "# h\n\n> [a](/u) ![b](/v) `c` $d$ **e**\n\n- f\n\n| g |\n|-|\n\n```\ni\n```\n$$\nj\n$$"
    assert with_hooks(text, html=dict.fromkeys(names, classed)).count('class="x"') == 12


def test_a_hook_may_wrap_and_late_definitions_still_reach_in():
    page = with_hooks(
        "| [r] |\n|-|\n\n[r]: /u", html={"table": lambda _, table: [Element("my-scroll"), table]}
    )
    assert (
        page.startswith("<my-scroll>\n<table>\n")
        and '<a href="/u">' in page
        and page.endswith("</my-scroll>\n")
    )


def test_a_finished_block_is_replaced_and_knows_whether_it_was_cut():
    def summary(block):
        return Element("figure", {"data-closed": str(block.closed)}, [block.text])

    options = {"extensions": [Extension(finished={"code": summary, "table": summary})]}
    assert every_way("```\n<a>\n```", **options) == '<figure data-closed="True">&lt;a&gt;</figure>\n'
    assert every_way("```\na", **options) == '<figure data-closed="False">a</figure>\n'
    cut = every_way(["|a|b|\n|-|-|\n|1|2", rillmark.Finish(0, 0, 0, truncated=True)], **options)
    assert cut.startswith('<figure data-closed="False">a\tb\n1\t2</figure>\n')


HTML_HOOKS = {
    "with a class": lambda _, element: element.with_attributes({"class": "x"}),
    "after a section": lambda _, element: [Element("section", children=["<"]), element],
    "emptied": lambda _, element: Element(element.tag, tight=True),
    "replaced by text": lambda *_: Element("", children=["a"]),
}
FINISHED_HOOKS = {"declines": lambda _: None, "gives the text": lambda block: block.text}


@st.composite
def hooked_documents(draw):
    """Most hooks are for blocks that the document has."""
    text = draw(any_document)
    kinds = {node.type for node in rillmark.parse(text).walk()}
    blocks = st.sampled_from([*BLOCKS, "alert", *[block for block in BLOCKS if block in kinds] * 4])
    html = draw(st.lists(st.tuples(blocks, st.sampled_from(list(HTML_HOOKS))), min_size=1, max_size=5))
    finished = draw(st.lists(st.tuples(blocks, st.sampled_from(list(FINISHED_HOOKS))), max_size=3))
    return text, dict(html), dict(finished)


@settings(max_examples=360)
@given(hooked_documents())
def test_every_route_agrees_under_any_hooks(case):
    text, html, finished = case
    extension = Extension(
        html={block: HTML_HOOKS[name] for block, name in html.items()},
        finished={block: FINISHED_HOOKS[name] for block, name in finished.items()},
    )
    options = {"extensions": [extension]}
    page = every_way(text, **options)
    if not any(event.type == "reset" for event in rillmark.events(text)):  # which pieces cannot follow
        assert "".join(rillmark.iter_html(list(text), **options)) == page


@pytest.mark.parametrize("hook", HTML_HOOKS)
def test_a_paragraph_hook_leaves_a_tight_list_tight(hook):
    text = "- a\n  # b\n  c\n  - d\n\ne\n: f"
    own = Extension(html={"paragraph": HTML_HOOKS[hook]}, finished={"paragraph": FINISHED_HOOKS["declines"]})
    assert every_way(text, extensions=[own, extensions.deflist()]) == (
        "<ul>\n<li>a\n<h1>b</h1>\nc\n<ul>\n<li>d</li>\n</ul>\n</li>\n</ul>\n<dl>\n<dt>e</dt>\n<dd>f</dd>\n</dl>\n"
    )


@pytest.mark.parametrize(
    ("hook", "paragraph"),
    [
        ("with a class", '<p class="x">{}</p>\n'),
        ("after a section", "<section>&lt;\n<p>{}</p>\n</section>\n"),
    ],
)
def test_earlier_items_get_the_hooks_elements_when_their_list_turns_loose(hook, paragraph):
    page = with_hooks("1. [r]\n   - b\n1. c\n\n2. d\n\n[r]: /u", html={"paragraph": HTML_HOOKS[hook]})
    a, c, d = map(paragraph.format, ['<a href="/u">r</a>', "c", "d"])
    assert page == (
        f'<ol>\n<li>\n{a}<ul>\n<li>b</li>\n</ul>\n</li>\n<li value="1">\n{c}</li>\n<li>\n{d}</li>\n</ol>\n'
    )


def test_a_finished_hook_replaces_a_paragraph_of_a_tight_list_alone():
    page = with_hooks("- a\n- b", finished={"paragraph": lambda block: "c" if block.text == "b" else None})
    assert page == "<ul>\n<li>a</li>\n<li>\nc\n</li>\n</ul>\n"


@pytest.mark.parametrize(
    "element",
    [
        Element("a", {"onclick": "f()"}),
        Element("a", {"style": "x"}),
        Element("img", {"src": "https://far.example/a.png"}),
        Element("a b"),
    ],
)
def test_an_element_that_could_do_harm_is_passed_over(element):
    with pytest.warns(rillmark.HookWarning):
        assert with_hooks("`a`", html={"code_span": lambda *_: element}) == "<p><code>a</code></p>\n"


def test_text_is_escaped_unless_it_is_trusted():
    element = Element(
        "a", {"href": "javascript:f()", "title": '"', "style": RawHtml("x")}, ["<", RawHtml("<br>")]
    )
    page = with_hooks("`a`", html={"code_span": lambda *_: element})
    assert page == '<p><a title="&quot;" style="x">&lt;<br></a></p>\n'


@pytest.mark.parametrize(
    "options",
    [
        {"extensions": [Extension(html={"link": fail, "code": fail})]},
        {"extensions": [Extension(finished={"code": fail})]},
        {"extensions": [Extension(inlines=[InlineRule("a", fail, arriving=fail)])]},
        {"extensions": [extensions.plugin(lambda md: md.inline.ruler.before("link", "bad", fail))]},
        {"hooks": rillmark.Hooks(highlight=fail, math=fail, fences={"py": fail})},
    ],
)
def test_a_hook_that_raises_loses_no_text(options):
    text = "[a](/u) $x$\n\n```py\nb\n```"
    with pytest.warns(rillmark.HookWarning, match="oops"):
        assert every_way(text, **options) == rillmark.to_html(text)


def test_links_open_in_a_new_tab():
    page = every_way("[a](https://a.example) [b](#b)", extensions=[extensions.new_tab()])
    assert (
        page == '<p><a href="https://a.example" target="_blank" rel="noopener noreferrer">a</a> '
        '<a href="#b">b</a></p>\n'
    )


@pytest.mark.parametrize(
    ("extension", "sample"),
    [
        (TICKETS, "See JIRA-1."),
        (extensions.tag("card"), '<card title="a">b</card>'),
        (extensions.container("tip"), "::: tip a\nb\n:::"),
        (extensions.deflist(), "a\n: b"),
        (extensions.heading_ids(), "# a"),
        (extensions.attributes(), "[a](/b){.c d=e}"),
        ([extensions.citations({"1": "/s"}), extensions.new_tab()], "a [1] 【1†b】"),
    ],
)
def test_the_check_passes_sound_extensions(extension, sample):
    assert extensions.check(extension, [sample]) is None


@pytest.mark.parametrize(
    ("hook", "problem"),
    [
        (lambda span, _: Element("", children=[RawHtml(span.text)]), "becomes an element"),
        (lambda span, _: Element("a", {"href": RawHtml(span.text)}), "attribute 'href'"),
        (lambda span, _: Element("", children=[RawHtml("<b>")]), "closes no such"),
        (lambda span, _: Element("i", children=[str(next(CALLS))]), "other HTML"),
        (fail, "oops"),
    ],
)
def test_the_check_finds_faults(hook, problem):
    with pytest.raises(AssertionError, match=problem):
        extensions.check(Extension(html={"code_span": hook}), ["a `b`"])


def test_the_command_line_names_extensions(tmp_path):
    (tmp_path / "sources.json").write_text('["https://a.example", {"url": "/b", "title": "B"}]', "utf-8-sig")
    (tmp_path / "mine.py").write_text("from rillmark import extensions\nMINE = extensions.tag('x')")
    names = ["citations=sources.json", "subscript", "mine.py:MINE", "container=tip"]
    arguments = [word for name in names for word in ("--extension", name)]
    page = run("html", *arguments, data=b"<x>H~2~ [2]</x>\n::: tip\n", cwd=tmp_path).stdout.decode()
    assert all(part in page for part in ('data-name="x"', "<sub>2", 'href="/b" title="B"', 'class="tip"'))
    for name, message in (
        ("nothing", b"choose from"),
        ("citations=mine.py", b"Expecting value"),
        ("mine.py:X", b"no Ext"),
    ):
        result = run("html", "--extension", name, cwd=tmp_path)
        assert result.returncode == 2 and message in result.stderr


def test_a_wrong_list_is_named():
    with pytest.raises(TypeError, match="list of Extension"):
        rillmark.to_html("", extensions=[extensions.deflist])


def test_a_definition_that_goes_leaves_nothing_before_a_replaced_block():
    own = Extension(finished={"quote": lambda block: Element("aside", children=[block.text])})
    assert every_way("[r]: https://a.example\n\n> [a][r]\n", extensions=[own]) == "<aside>a</aside>\n"
