"""markdown-it-py's plugins, and our streaming forms of the block ones, against markdown-it-py itself."""

import re

import pytest
from hypothesis import given, settings, strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins import (
    anchors,
    attrs,
    container,
    deflist,
    dollarmath,
    footnote,
    front_matter,
    myst_role,
    section_ref,
    subscript,
    substitution,
    superscript,
    tasklists,
)
from outputs import every_way, replayed

import rillmark
from rillmark import extensions


def loosely(page):
    return re.sub(r"\s*(</?(?:div|d[ldt]|li|p)\b[^>]*>)\s*", r"\1", page).strip()


def assert_like(text, extension, plugin, **options):
    theirs = MarkdownIt("commonmark").use(plugin, **options).render(text)
    assert loosely(every_way(text, dialect="commonmark", unsafe=True, extensions=[extension])) == loosely(
        theirs
    ), text


def mark_plugin(md):
    """Pairs its delimiters afterwards, as emphasis does, and counts in `env`."""
    from markdown_it.rules_inline.state_inline import Delimiter

    def tokenize(state, silent):
        if silent or not state.src.startswith("==", state.pos):
            return False
        scanned = state.scanDelims(state.pos, True)
        state.push("text", "", 0).content = "=="
        state.delimiters.append(
            Delimiter(61, 0, len(state.tokens) - 1, -1, scanned.can_open, scanned.can_close)
        )
        state.pos += 2
        return True

    def pair(state):
        for delimiters in [state.delimiters, *(meta["delimiters"] for meta in state.tokens_meta if meta)]:
            for opener in (each for each in delimiters if each.marker == 61 and each.end >= 0):
                for delimiter, kind, nesting in ((opener, "open", 1), (delimiters[opener.end], "close", -1)):
                    token = state.tokens[delimiter.token]
                    token.type, token.tag, token.nesting, token.content = f"hi_{kind}", "x-hi", nesting, ""

    md.inline.ruler.before("emphasis", "hi", tokenize)
    md.inline.ruler2.before("emphasis", "hi", pair)


def inline_dollars(md, **options):
    md.use(dollarmath.dollarmath_plugin, **options).block.ruler.disable("math_block")


def inline_substitutions(md):
    md.use(substitution.substitution_plugin).block.ruler.disable("substitution_block")


def restyling_plugin(md):
    def link_open(self, tokens, index, options, env):
        tokens[index].attrSet("target", "_blank")
        return self.renderToken(tokens, index, options, env)

    md.add_render_rule("link_open", link_open)
    md.add_render_rule(
        "code_inline", lambda self, tokens, index, *_: f"<kbd>{len(tokens[index].content)}</kbd>"
    )


@pytest.mark.parametrize(
    ("plugin", "options", "pieces"),
    [
        (subscript.sub_plugin, {}, ["~", "~2~", "~a\\ b~"]),
        (superscript.superscript_plugin, {}, ["^", "^2^", "^<&^"]),
        (myst_role.myst_role_plugin, {}, ["{kbd}", "{a}`<x>`", "\\{"]),
        (attrs.attrs_plugin, {}, ["{.a}", "{#b .c}", "{width=3}", "![i](/s)"]),
        (attrs.attrs_plugin, {"spans": True}, ["{.a}", "[s *e*]", "[[t](/u)]{.b}", "[r] "]),
        (inline_dollars, {"allow_digits": False}, ["$", "$x<1$", "\\$", "5"]),
        (inline_substitutions, {}, ["{{", "}}", "{{ v }}"]),
        (section_ref.section_ref_plugin, {}, ["§", "§1.2", "3"]),
        (mark_plugin, {}, [" ==", "== ", " ==m== ", "[==x==](/u)"]),
        (restyling_plugin, {}, ["<https://a.example>", "[r]"]),
    ],
)
def test_an_inline_plugin_gives_what_markdown_it_gives(plugin, options, pieces):
    extension = extensions.plugin(plugin, **options)
    common = ["a", " ", "*", "**b**", "`c`", "[t](/u)", "&amp;", "\nz"]

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(common + pieces * 3), min_size=1, max_size=6).map("".join))
    def check(text):
        assert_like(f"z {text}\n\n[r]: /r\n", extension, plugin, **options)

    check()


@pytest.mark.parametrize(
    ("plugin", "kind"),
    [
        (deflist.deflist_plugin, "a block plugin"),
        (footnote.footnote_plugin, "a block plugin"),
        (tasklists.tasklists_plugin, "a plugin for the whole document"),
    ],
)
def test_a_plugin_that_cannot_stream_is_refused(plugin, kind):
    with pytest.raises(ValueError, match=f"{plugin.__name__} is {kind}"):
        extensions.plugin(plugin)


@pytest.mark.parametrize("element", ["[a](/u)", "`a`", "![a](/u)", "[a]"])
@pytest.mark.parametrize(
    "attribute",
    ['onclick="f()"', 'style="color:red"', 'href="javascript:f()"', 'src="//a.example"', "data-hx-get=x"],
)
def test_the_models_attributes_cannot_act(element, attribute):
    page = every_way(
        f"{element}{{.ok {attribute}}}", extensions=[extensions.plugin(attrs.attrs_plugin, spans=True)]
    )
    assert 'class="ok"' in page and not re.search(r"onclick|style|javascript|src|data-", page)


def test_a_plugins_html_counts_only_where_the_plugin_is_given():
    events = list(rillmark.events("{a}`<x>`", extensions=[extensions.plugin(myst_role.myst_role_plugin)]))
    assert rillmark.to_html(events) == "<p>&lt;x&gt;</p>\n"


@pytest.mark.parametrize("dialect", ["chat", "gfm"])
def test_sub_and_superscript_beside_the_dialects_own_rules(dialect):
    loaded = [extensions.subscript(), extensions.superscript(), extensions.attributes()]
    text = "H~2~O ~~old~~ x^2^ at 5:30 www.a.example `a`{.b} and a_b_c"
    assert every_way(text, dialect=dialect, extensions=loaded) == (
        "<p>H<sub>2</sub>O <del>old</del> x<sup>2</sup> at 5:30 "
        '<a href="http://www.a.example">www.a.example</a> '
        '<code class="b">a</code> and a_b_c</p>\n'
    )
    stream, frames = rillmark.HtmlStream(dialect=dialect, extensions=loaded), []
    for character in "H~2~O x^2^ `a`{.b} end":
        frames += stream.feed(character)
        assert not re.search(r"[~^{]", replayed(frames).html())


@pytest.mark.parametrize(
    "text",
    [
        "::: tip\n*a*\n:::\nafter",
        "before\n::: tip\n- a\n\n- b\n:::",
        ":::: tip\n::: tip\na\n:::\nb\n::::",
        "::: tip\nnever closed",
        "- ::: tip\n  a\n  :::\n- b",
        "> ::: tip\n> a\n> :::\n\n:::",
        "::: tip\n> :::\n:::::",
        "::: tips\na\n:::",
        ":: tip\n\n    ::: tip",
        ":::tip\n:::",
    ],
)
def test_containers(text):
    assert_like(text, extensions.container("tip"), container.container_plugin, name="tip")


def test_a_container_keeps_its_title_and_the_code_in_it():
    page = every_way("::: tip Read <me>\n```\n:::\n```\n:::", extensions=[extensions.container("tip")])
    assert (
        page == '<div class="tip">\n<p class="block-title">Read &lt;me&gt;</p>\n'
        "<pre><code>:::\n</code></pre>\n</div>\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Term\n: one\n: two",
        "*A*\n~ one\n\nB\n~ two\n\nafter",
        "A\n\n: one\n\nB\n\n: two",
        "A\n: one\n\n: two",
        "A\n: one\n\n  more\n\nB\n: two",
        "A\n:   one\nlazy\n: two",
        "A\n: - x\n  - y\n\nB\n: ```\n  z\n  ```\n",
        "A\n: B\n  : inner\n: two",
        "one\ntwo\n: no term",
        ": no term\n\n# H\n: none",
        "A\n\n\n: too far",
        "A\n:not one",
        "> A\n> : quoted\n\n- B\n  : in an item",
        "A\n: [r]\n\n[r]: /u",
        "".join(f"T{n}\n: d\n\n" for n in range(40)),
    ],
)
def test_definition_lists(text):
    assert_like(text, extensions.deflist(), deflist.deflist_plugin)


def test_a_held_definition_list_shows_as_it_arrives():
    stream = rillmark.HtmlStream(extensions=[extensions.deflist()])
    frames = stream.feed("Term\n\n")
    assert replayed(frames).html() == "<p>Term</p>\n"
    assert (
        replayed(frames + stream.feed(": **on")).html()
        == "<dl>\n<dt>Term</dt>\n<dd><strong>on</strong></dd>\n</dl>\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "---\na: 1\n---\nText",
        "----\na: 1\n---\n...\n# H",
        "---\n---\nText",
        "---\na: 1\nText",
        "x\n\n---\na: 1\n---",
        "---",
    ],
)
def test_front_matter(text):
    assert_like(text, extensions.front_matter(), front_matter.front_matter_plugin)


def test_front_matter_is_in_the_events_and_prose_is_none():
    options = {"extensions": [extensions.front_matter()]}
    assert next(rillmark.events("\ufeff---\r\na: 1\r\n---\r\n", **options)).attributes == {"text": "a: 1"}
    assert every_way("---\nDear Ann,\n\n---\n", **options) == "<hr />\n<p>Dear Ann,</p>\n<hr />\n"


@pytest.mark.parametrize(
    "text", ["# A b\n## A b\n# a-b-1\nA b\n=\n", "# `x` *y* 日本!\n# ???", "> # [r]\n\n# a"]
)
def test_heading_ids(text):
    assert_like(text, extensions.heading_ids(), anchors.anchors_plugin, max_level=6)


@pytest.mark.parametrize(
    "text", ["---\nTitle: A\nThe dose is 5 mg.\n---\nb", "---\nNote: never mix\n\n---\nb"]
)
def test_prose_between_rules_is_no_front_matter(text):
    assert every_way(text, extensions=[extensions.front_matter()]) == rillmark.to_html(text)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[1]: /u\n\nsee [1]\n", '<p>see <a href="/u">1</a></p>\n'),
        ("[1]: /u\n: [1]\n", '<p>: <a href="/u">1</a></p>\n'),
    ],
)
def test_a_link_definition_is_no_term(text, html):
    options = {"extensions": [extensions.deflist()]}
    assert rillmark.to_html(text, **options) == rillmark.Document(text, **options).html() == html
    assert rillmark.to_html(list(rillmark.events(text, **options)), **options) == html
