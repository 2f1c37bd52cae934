"""Inline content as HTML."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TypeAlias

from rillmark.extensions.api.guarded import guarded
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import (
    CodeSpan,
    Image,
    Inline,
    LineBreak,
    LinkStart,
    RawHtml,
    StyleEnd,
    StyleStart,
    plain_text,
)
from rillmark.inline.patterns import pattern
from rillmark.render.html import footnotes
from rillmark.render.html.direction import LTR, RTL, right_to_left_html
from rillmark.render.html.element_hooks import hooks_of
from rillmark.render.html.escaping import BIDI_CONTROL, escape
from rillmark.render.html.links import ends_link, unnested
from rillmark.render.html.options import HtmlOptions
from rillmark.render.policy import encode_attribute_url
from rillmark.vocabulary import INLINE_ENDS, INLINE_STARTS, TAG_STYLES, FootnoteRef, Math, Span, SpanStart

_FILTERED_TAG = pattern(
    r"<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)(?:\s|/?>|\Z))",
    re.IGNORECASE | re.ASCII,
)
_Extend: TypeAlias = Callable[[Inline, Inline, str, str, bool], tuple[str, str]]


class InlineHtml:
    """`cited` is set where a footnote reference had no number yet, and showed a running one.

    `previewing` says that the inlines may yet grow.
    """

    def __init__(self, options: HtmlOptions) -> None:
        self._typeset = options.hooks.math
        self._filters_tags = options.grammar.filters_tags
        self._policy = options.policy
        self._like_cmark = options.like_cmark
        self._reveal = options.reveal
        self._nests_links = self._like_cmark and not options.extensions
        self._running_numbers: dict[str, int] = {}
        self.hooks = hooks_of(options)
        self.unsafe = options.unsafe
        self.cited = self.previewing = False
        self.id_suffix = ""
        self._extend: _Extend | None = None
        if options.extensions:
            from rillmark.render.html.inline_hooks import InlineHooks

            self._extend = InlineHooks(self.hooks, options).of

    def render(self, inlines: Sequence[Inline], direction: str = "", in_link: bool = False) -> str:
        """`direction` is that of the element around them."""
        if type(inlines) is not GrowingInlines and len(inlines) == 1 and type(text := inlines[0]) is str:
            return right_to_left_html(text) if direction == RTL else escape(text)
        if direction == RTL and not self.unsafe:
            inlines = _tags_as_text(inlines)
        html = self._nodes(inlines, direction, LTR if direction == RTL else "", in_link)
        if not html.isascii() and "<code" in html and not self._like_cmark and BIDI_CONTROL.search(html):
            # Prose keeps its controls. They do not reach into code that has a direction of its own.
            return self._nodes(inlines, direction, LTR, in_link)
        return html

    def code(self, text: str) -> str:
        return escape(text) if text.isascii() else self._reveal(escape(text))

    def running_number(self, label: str) -> int:
        return self._running_numbers.setdefault(label, len(self._running_numbers) + 1)

    def math(self, kind: str, tex: str, display: bool, closed: bool) -> tuple[str, str]:
        """The attributes of a formula's element, and its content. Typeset, it has its source for copying."""
        if closed and self._typeset and (html := guarded(self._typeset, tex, display)):
            return f' class="math {kind}" data-tex="{escape(tex)}"', html
        if self.previewing and self._typeset and not closed:
            # TeX that will be typeset once it has arrived is not for the reader.
            return f' class="math {kind} arriving" aria-hidden="true"', escape(tex)
        return f' class="math {kind}"', escape(tex)

    def raw(self, html: str) -> str:
        if not self.unsafe:
            return self.code(html)
        return _FILTERED_TAG.sub("&lt;", html) if self._filters_tags else html

    def _nodes(self, inlines: Iterable[Inline], direction: str, code_direction: str, in_link: bool) -> str:
        parts = []
        outer: list[tuple[str, bool, bool]] = []  # for each open node: its closing, and what held before it
        in_code = False
        previous: Inline = ""
        for node in inlines:
            if type(node) is str and in_code:
                parts.append(self.code(node))
            elif type(node) is str:
                parts.append(right_to_left_html(node) if direction == RTL else escape(node))
            elif type(node) is StyleStart and not self._extend:  # the commonest markup, the short way
                parts.append(f"<{node.style}>")
            elif type(node) is StyleEnd and not self._extend:
                parts.append(f"</{node.style}>")
            elif type(node) is CodeSpan and not self._extend:
                parts.append(self._code_span(node, code_direction))
            elif isinstance(node, INLINE_ENDS):
                closing, in_link, in_code = outer.pop() if outer else ("", in_link, in_code)
                parts.append(closing)
            else:
                html, closing = self._markup(node, code_direction, in_link)
                if self._extend:
                    html, closing = self._extend(node, previous, html, closing, in_link)
                if isinstance(node, INLINE_STARTS):
                    outer.append((closing, in_link, in_code))
                    in_link = in_link or (ends_link(closing) and not self._nests_links)
                    in_code = in_code or (isinstance(node, SpanStart) and node.role == "code")
                parts.append(html)
            previous = node
        return "".join(parts)

    def _markup(self, node: Inline, code_direction: str, in_link: bool) -> tuple[str, str]:
        """A node's own HTML, and the closing of one that has an end."""
        if type(node) is CodeSpan:
            return self._code_span(node, code_direction), ""
        if type(node) is StyleStart:
            return f"<{node.style}>", f"</{node.style}>"
        if type(node) is LinkStart:
            return ("", "") if in_link else (self._anchor(node.url, node.title), "</a>")
        if type(node) is LineBreak:
            return "<br />\n", ""
        if type(node) is Math:
            attributes, formula = self.math("inline", node.tex, node.display, node.closed)
            html = f"<span{attributes}{code_direction}>{formula}</span>"
            return unnested(html, "", True) if in_link else (html, "")
        if type(node) is FootnoteRef:
            return self._footnote(node, linked=not in_link), ""
        if type(node) is Image:
            return self._image(node, in_link=in_link), ""
        if type(node) is RawHtml:
            return self.raw(node.text), ""
        if isinstance(node, Span | SpanStart):
            return self._span(node, code_direction, in_link)
        return escape(plain_text([node])), ""

    def _code_span(self, span: CodeSpan, code_direction: str) -> str:
        return f"<code{code_direction}>{self.code(span.text)}</code>"

    def _span(self, span: Span | SpanStart, code_direction: str, in_link: bool) -> tuple[str, str]:
        opening = closing = ""
        if span.role == "code":
            opening, closing = f"<code{code_direction}>", "</code>"
        elif span.role in TAG_STYLES:
            opening, closing = f"<{span.role}>", f"</{span.role}>"
        if span.url and not in_link:
            opening, closing = self._anchor(span.url, "") + opening, closing + "</a>"
        if isinstance(span, SpanStart):
            return opening, closing
        return opening + (self.code(span.text) if span.role == "code" else escape(span.text)) + closing, ""

    def _footnote(self, node: FootnoteRef, *, linked: bool) -> str:
        if node.number:
            return footnotes.reference(node, self.id_suffix, linked=linked)
        self.cited = True
        return f'<sup class="footnote-ref">{self.running_number(node.label)}</sup>'

    def _anchor(self, url: str | None, title: str) -> str:
        if url is None or not (self.unsafe or self._policy.allows_link(url)):
            return f"<a{_title(title)}>"
        return f'<a href="{encode_attribute_url(url)}"{_title(title)}>'

    def _image(self, image: Image, *, in_link: bool) -> str:
        if self.unsafe or self._policy.allows_image(image.url):
            source = encode_attribute_url(image.url)
            return f'<img src="{source}" alt="{escape(image.alt)}"{_title(image.title)} />'
        text = escape(image.alt or image.url)
        return text if in_link else f"{self._anchor(image.url, image.title)}{text}</a>"


def _tags_as_text(inlines: Iterable[Inline]) -> list[Inline]:
    """So that `List<T>` is one run."""
    texts = [node.text if type(node) is RawHtml and node.text.isascii() else node for node in inlines]
    joined: list[Inline] = []
    for kind, nodes in groupby(texts, type):
        run = list(nodes)
        joined += [plain_text(run)] if kind is str else run
    return joined


def _title(title: str) -> str:
    return f' title="{escape(title)}"' if title else ""
