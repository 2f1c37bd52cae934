"""Inline content as Markdown, in one of several spellings. `Leaves` finds one that reads back."""

import re
from collections.abc import Sequence
from string import punctuation
from typing import NamedTuple
from unicodedata import category

from rillmark.inline.nodes import (
    CodeSpan,
    Image,
    Inline,
    LineBreak,
    LinkEnd,
    LinkStart,
    RawHtml,
    StyleEnd,
    StyleStart,
    plain_text,
)
from rillmark.inline.patterns import pattern
from rillmark.render.markdown.escapes import (
    Escaping,
    as_references,
    code_span,
    destination,
    escaped,
    inert_tex,
    reference,
)
from rillmark.render.markdown.options import Target
from rillmark.vocabulary import Math

EMPHASIS = {"em": 1, "strong": 2}
#: So far right, a further line of a paragraph starts no block.
_INDENT = "    "
_AUTOLINK = pattern(r"[a-zA-Z][a-zA-Z0-9+.-]{1,31}:[^\s<>\0-\x1f]*")
#: A text's first or last character, with a sign that would be markup if that became a reference.
_EDGES = {0: pattern(r"(?s)\A.[_*]?"), -1: pattern(r"(?s)(?:(?<!\\)[_*])?.\Z")}


class Spelling(NamedTuple):
    """Bit n of `underscores` is set where the nth emphasis takes them. `tags` writes all styles as HTML."""

    escaping: Escaping
    underscores: int = 0
    tags: bool = False


def alternating(nodes: Sequence[Inline]) -> int:
    """`underscores` that part each emphasis from the markers beside it, and from its like around it."""
    bits = count = 0
    opened: list[tuple[str, bool]] = []
    beside: tuple[str, bool] | None = None
    for node in nodes:
        if isinstance(node, StyleStart) and node.style in EMPHASIS:
            around = opened[-1] if opened and opened[-1][0] == node.style else None
            other = beside or around
            opened.append(beside := (node.style, other is not None and not other[1]))
            bits, count = bits | beside[1] << count, count + 1
        else:
            beside = opened.pop() if isinstance(node, StyleEnd) and node.style in EMPHASIS else None
    return bits


class InlineMarkdown:
    """One spelling of lowered nodes. `_parts` has a string for each node."""

    def __init__(
        self, nodes: Sequence[Inline], spelling: Spelling, target: Target, one_line: bool, in_cell: bool
    ) -> None:
        self._nodes, self._spelling, self._target = nodes, spelling, target
        self._escaping, self._one_line, self._in_cell = spelling.escaping, one_line, in_cell
        self._parts: list[str] = []

    def text(self) -> str:
        nodes, parts = self._nodes, self._parts
        markers = self._lay_out()
        # A new reference is punctuation inside the marker on its other side.
        if self._escaping and sum(map(self._make_flanking, markers)):
            for index in reversed(markers):
                self._make_flanking(index)
        for index, node in enumerate(nodes) if self._in_cell else ():
            # In chat, a pipe in math parts no cells.
            if not (isinstance(node, Math) and self._escaping < Escaping.REFERENCES):
                parts[index] = parts[index].replace("|", "\\|")
        return "".join(parts)

    def _lay_out(self) -> list[int]:
        """Gives the indexes of the styles' markers."""
        nodes, parts = self._nodes, self._parts
        closers, markers = list[str](), list[int]()
        count = link_depth = 0
        while (index := len(parts)) < len(nodes):
            node = nodes[index]
            if isinstance(node, str):
                self._add_text(node, in_link=link_depth > 0)
            elif isinstance(node, StyleStart):
                marker = self._marker(node.style, count)
                count += node.style in EMPHASIS
                markers += [index] * bool(marker)
                parts.append(marker or f"<{node.style}>")
                closers.append(marker or f"</{node.style}>")
            elif isinstance(node, StyleEnd):
                parts.append(closers.pop())
                markers += [index] * (parts[-1][0] != "<")
            elif isinstance(node, LinkStart):
                if link := self._autolink(node, nodes[index + 1 : index + 3], nested=link_depth > 0):
                    parts += (link[0], link[1:-1], link[-1])
                else:
                    link_depth += 1
                    self._add_markup("[")
                    closers.append(f"]({destination(node.url or '', node.title)})")
            elif isinstance(node, LinkEnd):
                link_depth -= 1
                parts.append(closers.pop())
            else:
                self._add_markup(self._line_break(index) if isinstance(node, LineBreak) else self._atom(node))
        return markers

    def _add_text(self, text: str, *, in_link: bool) -> None:
        nodes, parts, index = self._nodes, self._parts, len(self._parts)
        starts_line = not self._one_line and (index == 0 or parts[-1].endswith("\n"))
        part = escaped(text, self._escaping, starts_line=starts_line, in_link=in_link)
        parts.append(part := part.replace("\n", reference("\n")) if self._one_line else part)
        if not self._escaping:
            return
        # A parser would strip the spaces at the ends, and refuse those just inside markers.
        if part[:1].isspace() and (index == 0 or isinstance(nodes[index - 1], (StyleStart, LineBreak))):
            self._to_reference(index, 0)
        if parts[-1][-1:].isspace() and (index == len(nodes) - 1 or isinstance(nodes[index + 1], StyleEnd)):
            self._to_reference(index, -1)

    def _add_markup(self, part: str) -> None:
        parts, index = self._parts, len(self._parts)
        node, before = self._nodes[index], parts[-1][-1:] if parts and self._escaping else ""
        if before == "!" and part.startswith("[") and isinstance(self._nodes[index - 1], str):
            parts[-1] = parts[-1][:-1] + ("\\!" if self._escaping is Escaping.BACKSLASHES else reference("!"))
        opens_block = before == "\n" and (
            isinstance(node, RawHtml) or (isinstance(node, Math) and node.display)
        )
        parts.append(_INDENT + part if opens_block else part)

    def _marker(self, style: str, count: int) -> str:
        if self._spelling.tags:
            return ""
        if style == "del":
            return "~~" * self._target.has_gfm
        return "*_"[self._spelling.underscores >> count & 1] * EMPHASIS.get(style, 0)

    def _autolink(self, link: LinkStart, rest: Sequence[Inline], *, nested: bool) -> str:
        text = rest[0]
        if link.title or not isinstance(text, str) or not isinstance(rest[1], LinkEnd):
            return ""
        is_mail = link.url == f"mailto:{text}" and "@" in text
        is_bare = link.url in (text, f"http://{text}") and text.startswith(("http", "www."))
        if (is_mail or is_bare) and self._target.has_gfm and not (self._escaping or nested):
            return text
        fits = is_mail or (link.url == text and _AUTOLINK.fullmatch(text))
        return f"<{text}>" if fits and (nested or self._escaping <= Escaping.BACKSLASHES) else ""

    def _line_break(self, index: int) -> str:
        following = self._nodes[index + 1 : index + 2]
        ends_text = not following or isinstance(following[0], StyleEnd)
        if self._one_line or ends_text or (self._target.is_chat and self._escaping >= Escaping.REFERENCES):
            return "<br>"
        return "\\\n" if self._escaping else "  \n"

    def _atom(self, node: Inline) -> str:
        if isinstance(node, CodeSpan):
            # In search of reasoning's closer, chat takes one backtick between letters for an apostrophe.
            return code_span(node.text, 2 if self._escaping is Escaping.ALL_PUNCTUATION else 1)
        if isinstance(node, Image):
            alt = escaped(node.alt, self._escaping, in_link=True).replace("\n", " ")
            return f"![{alt}]({destination(node.url, node.title)})"
        text = self._math(node) if isinstance(node, Math) else plain_text([node])
        indent = _INDENT if self._escaping and not self._target.is_chat else ""
        return text.replace("\n", " " if self._one_line else f"\n{indent}")

    def _math(self, math: Math) -> str:
        tex, dollars = math.tex, "$$" if math.display else "$"
        if not self._target.is_chat:
            tex = " ".join(inert_tex(tex).split())
            if self._in_cell:  # renderers differ on whether `\|` in a cell's math is one bar or two
                tex = re.sub(r"\\?\| ?", lambda bar: r"\Vert " if bar[0][0] == "\\" else r"\vert ", tex)
            tex = f"{tex}{{}}" if tex.endswith("\\") else tex.rstrip()
            if not math.display:
                return self._target.math_opener + tex + self._target.math_closer
        elif self._escaping is Escaping.ALL_PUNCTUATION and tex.startswith("\\begin"):
            return tex
        elif self._escaping % 2 or self._spelling.tags:
            return (
                f"\\[ {tex} \\]" if math.display else f"\\({tex}\\)" if tex[-1] != "\\" else f"\\({tex} \\)"
            )
        escapes_closer = (len(tex) - len(tex.rstrip("\\"))) % 2
        return f"{dollars}{tex}{' ' * escapes_closer}{dollars}"

    def _make_flanking(self, index: int) -> bool:
        """A letter outside a run of markers, with punctuation inside, becomes a reference. True if so."""
        nodes, parts, opens = self._nodes, self._parts, isinstance(self._nodes[index], StyleStart)
        step, marker = 1 if opens else -1, parts[index][0]
        outer, inner = index - step, index
        outside = parts[outer][-opens] if 0 <= outer < len(nodes) and isinstance(nodes[outer], str) else " "
        if outside.isspace() or outside in punctuation:
            return False
        while 0 <= inner + step < len(parts) and type(nodes[inner]) is not str and parts[inner][:1] == marker:
            inner += step
        inside = (parts[inner] or ";")[opens - 1]
        if self._target.foreign and category(outside).startswith("S"):
            outside = "a"  # until CommonMark 0.31, and so on GitHub, a symbol counts as a letter
        before, after = (outside, inside) if opens else (inside, outside)
        if fails := not self._target.grammar.inline.flanking(before, marker, after)[not opens]:
            self._to_reference(outer, -opens)
        return fails

    def _to_reference(self, index: int, end: int) -> None:
        self._parts[index] = _EDGES[end].sub(as_references, self._parts[index], 1)
