"""Spans show their role and their address, and no link lies in another, whoever makes it."""

import pytest
from outputs import every_way, replayed
from pages import assert_safe_and_balanced

import rillmark
from rillmark import Element, Extension, InlineRule, RawHtml, Span, SpanEnd, SpanStart, extensions


def syntax(html=None, **fields):
    """`#12` is a span in one piece, and `{{text}}` a pair. Both have these fields."""

    def pair(match, context):
        return [SpanStart("pair", **fields), *context.inlines(match[1]), SpanEnd("pair")]

    rules = [
        InlineRule.matching("#", r"#\d+\b", lambda match, _: Span("ticket", match[0], **fields)),
        InlineRule.matching("{", r"\{\{(.+?)\}\}", pair),
    ]
    return Extension(inlines=rules, html=html or {})


def to_ticket(_, element):
    return Element("a", {"href": "/t"}, element.children)


def classed(_, element):
    return element.with_attributes({"class": "x"})


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({}, "{}"),
        ({"role": "mark"}, "<mark>{}</mark>"),
        ({"role": "code"}, "<code>{}</code>"),
        ({"role": "script"}, "{}"),
        ({"url": "/t?a&b"}, '<a href="/t?a&amp;b">{}</a>'),
        ({"url": "javascript:f()"}, "<a>{}</a>"),
        ({"role": "kbd", "url": "/t"}, '<a href="/t"><kbd>{}</kbd></a>'),
    ],
)
def test_a_span_shows_its_role_and_its_address(fields, shown):
    options = {"extensions": [syntax(**fields)]}
    page = every_way("a #1 {{*b*}}", **options)
    assert page == f"<p>a {shown.format('#1')} {shown.format('<em>b</em>')}</p>\n"
    assert rillmark.to_html(rillmark.events("a #1 {{*b*}}", **options)) == page


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"role": "mark"}, '<mark class="x">{}</mark>'),
        ({"url": "/t"}, '<a href="/t" class="x">{}</a>'),
        ({"role": "kbd", "url": "/t"}, '<a href="/t" class="x"><kbd>{}</kbd></a>'),
    ],
)
@pytest.mark.parametrize("text", ["#1", "{{#}}"])
def test_a_hook_gets_that_element(fields, shown, text):
    page = every_way(f"a {text}", extensions=[syntax({"ticket": classed, "pair": classed}, **fields)])
    assert page == f"<p>a {shown.format(text.strip('{}'))}</p>\n"


def test_the_hooks_of_links_reach_a_span_that_is_one():
    page = every_way("a #1", extensions=[syntax({"ticket": classed}, url="/t"), extensions.new_tab()])
    assert page == '<p>a <a href="/t" target="_blank" rel="noopener noreferrer" class="x">#1</a></p>\n'


def plugin_links(md):
    md.add_render_rule("code_inline", lambda *_: '<a href="/p">code</a>')


@pytest.mark.parametrize("unsafe", [False, True])
@pytest.mark.parametrize("dialect", ["commonmark", "chat"])
@pytest.mark.parametrize(
    ("text", "extension", "html"),
    [
        ("[see #12](/x)", syntax({"ticket": to_ticket}), '<a href="/x">see #12</a>'),
        ("[see #12](/x)", syntax(role="b", url="/t"), '<a href="/x">see <b>#12</b></a>'),
        ("{{a [b](/x)}} [c](/y)", syntax({"pair": to_ticket}), '<a href="/t">a b</a> <a href="/y">c</a>'),
        ("{{a [b](/x) #1}}", syntax(url="/t"), '<a href="/t">a b #1</a>'),
        ("{{[b](/x)}}", syntax({"pair": lambda *_: Element("i")}, url="/t"), '<i><a href="/x">b</a></i>'),
        ("[b](/x)", Extension(html={"link": lambda _, a: [Element("a"), a]}), "<a>b</a>"),
        (
            "[#1](/x)",
            syntax({"ticket": lambda *_: Element("i", children=[RawHtml('<A\nhref="/t">t</A>')])}),
            '<a href="/x"><i>t</i></a>',
        ),
        ("[`b`](/x)", extensions.plugin(plugin_links), '<a href="/x">code</a>'),
        (
            "[a 【1†b】](/x)",
            extensions.citations({"1": "/s"}),
            '<a href="/x">a <sup class="citation">[1]</sup></a>',
        ),
    ],
)
def test_links_do_not_nest(text, extension, html, dialect, unsafe):
    assert every_way(text, extensions=[extension], dialect=dialect, unsafe=unsafe) == f"<p>{html}</p>\n"


def test_typeset_math_in_a_link_is_none_itself():
    hooks = rillmark.Hooks(math=lambda tex, display: '<a href="/m">M</a>')
    assert (
        every_way("[$x$](/x)", hooks=hooks)
        == '<p><a href="/x"><span class="math inline" data-tex="x">M</span></a></p>\n'
    )


def test_a_footnote_in_a_hooks_link_keeps_the_id_that_leads_back():
    page = every_way("{{a[^n]}}\n\n[^n]: b", extensions=[syntax({"pair": to_ticket})], dialect="gfm")
    assert page.startswith('<p><a href="/t">a<sup class="footnote-ref" id="fnref-n">1</sup></a></p>\n')


@pytest.mark.parametrize("name", ["paragraph", "heading", "quote", "list", "table"])
@pytest.mark.parametrize("hook", [to_ticket, lambda _, element: [Element("a", {"href": "/t"}), element]])
def test_a_block_that_a_hook_made_a_link_holds_none(name, hook):
    text = "> > # [a](/x) b\n> - [c](/x) [r]\n>   - ![d](/x)\n>\n> - e\n>\n> |[f](/x)|\n> |-|\n\n[r]: /y"
    options = {"extensions": [Extension(html={name: hook})]}
    assert 'href="/t"' in every_way(text, **options)
    frames = list(rillmark.patches(list(text), **options))
    for count in range(len(frames)):
        assert_safe_and_balanced(replayed(frames[: count + 1]).html())
