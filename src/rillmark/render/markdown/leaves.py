"""The text of leaves. Spellings are tried from the plainest on, and the target's own parser is the judge.

So the writer need not know what a dialect or an extension takes for markup.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from rillmark.containers.events import Event, ListStart
from rillmark.dialects.gfm.autolinks import link_emails
from rillmark.dialects.gfm.nested_strong import flatten_strong
from rillmark.engine.events import Definition, Heading, Paragraph, TextEvent
from rillmark.engine.limits import LimitError
from rillmark.inline.nodes import (
    CodeSpan,
    Inline,
    LineBreak,
    RawHtml,
    StyleEnd,
    StyleStart,
    merge_text,
    plain_text,
)
from rillmark.inline.patterns import pattern
from rillmark.render.markdown.escapes import Escaping, exact_fence, inert_tex
from rillmark.render.markdown.inlines import EMPHASIS, InlineMarkdown, Spelling, alternating
from rillmark.render.markdown.lowering import lowered
from rillmark.render.markdown.options import Target
from rillmark.render.markdown.own_syntax import meaning_of, with_own_syntax
from rillmark.render.markdown.plain import plain_markdown
from rillmark.stream.parser import TextParser
from rillmark.stream.parts import NOWHERE
from rillmark.vocabulary import FootnoteEnd, FootnoteRef, Math, MathBlock, TableRow

#: Text by itself, but markup after a container's marker or before another block.
_DEPENDS_ON_PLACE = pattern(r"\A(?:\xa0|\[[ xX]\]|\[!|[-*_=:| \t]+(?:\n|\Z))|```")
#: After reasoning, chat drops such a token at the edge of the answer, even behind a backslash.
_FRAMES_ANSWER = pattern(r"\A<\|\w+\|>|<\|?\w+\|>\Z")
_LIKE_A_RULE, _RULE_SIGN = pattern(r"[-=:| ]+"), pattern(r"[-=:]")
#: Every choice of markers is tried for so many emphases in so many nodes.
_FEW_EMPHASES, _FEW_NODES = 6, 40
_Cells = Sequence[Sequence[Inline]]


class Leaves:
    """`cited` has the labels of the footnotes that the text refers to."""

    #: Whether a spelling may go without escapes. That depends on the definitions before it and after it.
    _may_be_bare = True

    def __init__(self, target: Target) -> None:
        self.target = target
        self.cited: set[str] = set()
        self._defined: set[str] = set()
        self._bracketed: set[str] = set()  # the labels that stand as text
        self._mentioned: set[str] = set()  # the same, and those that await a definition

    def text(self, leaf: TextEvent, indent: str = "", columns: int = 0) -> str:
        """With `indent` before its further lines. Empty for a paragraph that shows nothing."""
        cells = [plain_markdown(cell) for cell in leaf.contents()]
        if None not in cells and not self.target.reader.extensions:
            return framed(leaf, cast("list[str]", cells))
        return framed(leaf, self._judged(leaf, columns)).replace("\n", f"\n{indent}")

    def styled(self, style: str, words: Iterable[Inline]) -> str:
        return self.text(Paragraph(*NOWHERE, (StyleStart(style), *words, StyleEnd(style))))

    def define(self, label: str, line: str) -> bool:
        """Links carry their addresses, so a definition can be left out where it would change text."""
        if self.target.foreign or not self._may_be_bare or label in self._bracketed:
            return False
        if is_read := [type(each) for each in self.read(line)] == [Definition]:
            self._defined.add(label)
        return is_read

    def math_block(self, tex: str) -> str:
        if not self.target.is_chat:
            return f"$$\n{inert_tex(tex)}\n$$"
        tex = "\n".join(filter(None, (line.lstrip(" \t") for line in tex.split("\n"))))  # as it is read
        forms = f"$$\n{tex}\n$$", f"\\[\n{tex}\n\\]", f"$${tex}$$", f"\\[ {tex} \\]", tex
        for form in (*forms, f"```math\n{tex}\n```"):
            if self._reads_as_math(form, tex):
                return form
        fence = exact_fence(tex)
        return f"{fence}math\n{tex}\n{fence}"

    def leaves_open(self, text: str) -> bool:
        """Whether its last block would take in further lines."""
        parser = TextParser(self.target.reader)
        with suppress(LimitError):
            parser.feed(text)
        return parser.lines.machine.leaf is not None

    def _reads_as_math(self, text: str, tex: str) -> bool:
        events = self.read(f"{text}\n- x:")
        return len(events) > 1 and isinstance(events[0], MathBlock) and events[0].tex == tex

    def read(self, text: str) -> list[Event]:
        parser = TextParser(self.target.reader)
        try:
            return parser.feed(text) + parser.finish()
        except LimitError:
            return []

    def _judged(self, leaf: TextEvent, columns: int) -> list[str]:
        """The text of each cell."""
        target, last_resort = self.target, None
        for own in with_own_syntax(leaf.contents(), target):
            if spelling := self._best(leaf, own, columns):
                if spelling.escaping < Escaping.ALL_PUNCTUATION:
                    return self._spelled(leaf, own, spelling)
                last_resort = last_resort or self._spelled(leaf, own, spelling)
        if last_resort:
            return last_resort
        cells = [lowered(cell, target) for cell in leaf.contents()]
        if target.is_chat and isinstance(leaf, Paragraph) and _is_display_math(cells[0]):
            cells = [[*cells[0], " "]]  # alone it would be a block
        self.cited.update(_footnotes(cells))
        # Only chat knows math, so a code span stands in for it while the rest is judged.
        judged = cells if target.is_chat else [list(_without_math(cell)) for cell in cells]
        is_sure = target.foreign and not target.is_chat and all(map(_has_only_text, judged))
        spelling = Spelling(Escaping.BACKSLASHES) if is_sure else self._best(leaf, judged, columns)
        if spelling is None and target.is_chat:  # where a tag shows as text anyway
            cells = [merge_text(n.text if isinstance(n, RawHtml) else n for n in cell) for cell in cells]
            spelling = self._best(leaf, cells, columns)
        if spelling is None and target.is_chat:
            # A line of a formula may open a block, or the formula look open to the line under it.
            cells = [[_on_one_line(node) for node in cell] for cell in cells]
            spelling = self._best(leaf, cells, columns) or self._best(leaf, cells, columns, gap="\n")
        return self._spelled(leaf, cells, spelling or Spelling(Escaping.REFERENCES, tags=True))

    def _spelled(self, leaf: TextEvent, cells: _Cells, spelling: Spelling) -> list[str]:
        is_setext = isinstance(leaf, Heading) and leaf.level < 3 and "\n" in plain_text(cells[0])
        one_line, in_cell = not (is_setext or isinstance(leaf, Paragraph)), isinstance(leaf, TableRow)
        return [InlineMarkdown(cell, spelling, self.target, one_line, in_cell).text() for cell in cells]

    def _best(self, leaf: TextEvent, cells: _Cells, columns: int, gap: str = "") -> Spelling | None:
        expected, tried = [self._comparable(cell) for cell in cells], set()
        notes = "".join(f"[^{label}]: x\n\n" for label in _footnotes(cells))
        for spelling in _spellings(cells, may_be_bare=self._may_be_bare and not self.target.foreign):
            text = framed(leaf, self._spelled(leaf, cells, spelling))
            if text in tried or (not spelling.escaping and _DEPENDS_ON_PLACE.search(text)):
                continue
            if self.target.is_chat and "|>" in text and _FRAMES_ANSWER.search(text):
                continue
            tried.add(text)
            found, defined = self._read_leaf(notes, text + gap * isinstance(leaf, Paragraph), leaf, columns)
            if not found or [self._comparable(cell) for cell in found.contents()][: len(cells)] != expected:
                continue
            if defined and (spelling.escaping or defined & self._mentioned):
                continue
            if not spelling.escaping:
                if any(label in self._defined or label.startswith("^") for label in found.unresolved):
                    continue
                self._bracketed.update(set(found.unresolved) - set(leaf.unresolved))
                self._mentioned.update(found.unresolved)
                self._defined |= defined
            return spelling
        return None

    def _read_leaf(
        self, notes: str, text: str, leaf: TextEvent, columns: int
    ) -> tuple[TextEvent | None, set[str]]:
        """The leaf must be all of the text, and leave nothing open that would take in a further block.

        The labels are those that it defines: chat shows a definition that nothing uses.
        """
        before = 0
        if isinstance(leaf, TableRow):
            rule = "|-" * (len(leaf.cells) if leaf.header else columns) + "|"
            text, before = (f"{text}\n{rule}", 1) if leaf.header else (f"{rule}\n{rule}\n{text}", 2)
        events = self.read(f"{notes}{text}\n- x:")
        defined = {event.label for event in events if isinstance(event, Definition)}
        events = [event for event in events if not isinstance(event, Definition)]
        before += max(
            (at + 1 for at, event in enumerate(events) if isinstance(event, FootnoteEnd)), default=0
        )
        found, after = events[before : before + 1], events[before + 1 + isinstance(leaf, TableRow) :]
        is_alone = len(after) == 5 and isinstance(after[0], ListStart)
        if is_alone and isinstance(found[0], TextEvent) and _alike(found[0], leaf):
            return found[0], defined
        return None, defined

    def _comparable(self, inlines: Sequence[Inline]) -> list[Inline]:
        """A style equals its tag, and what GFM does to any text is done."""
        nodes = meaning_of(inlines)
        if self.target.has_gfm:
            nodes = link_emails(flatten_strong(nodes, ""), plain_text(nodes))
        return [_as_tag(node) for node in nodes]


def _spellings(cells: _Cells, *, may_be_bare: bool) -> Iterator[Spelling]:
    escapings = [*Escaping][not may_be_bare :]
    yield from map(Spelling, escapings[:-1])
    choices = [alternating(cell) for cell in cells]
    count = max(sum(isinstance(n, StyleStart) and n.style in EMPHASIS for n in cell) for cell in cells)
    if count <= _FEW_EMPHASES and sum(map(len, cells)) <= _FEW_NODES:
        choices += range(1 << count)
    for escaping in escapings:
        yield from (Spelling(escaping, choice) for choice in dict.fromkeys(choices))
    yield from (Spelling(escaping, tags=True) for escaping in escapings)


def framed(leaf: TextEvent, cells: list[str]) -> str:
    if isinstance(leaf, TableRow):
        row = f"| {' | '.join(cells)} |"
        # Such a header would make a table of the paragraph above it.
        return _RULE_SIGN.sub(r"\\\g<0>", row, 1) if leaf.header and _LIKE_A_RULE.fullmatch(row) else row
    if not isinstance(leaf, Heading):
        return cells[0]
    if "\n" in cells[0]:
        return f"{cells[0]}\n{'=-'[leaf.level > 1] * 3}"
    return f"{'#' * leaf.level} {cells[0]}".rstrip(" ")


def _alike(found: TextEvent, leaf: TextEvent) -> bool:
    return isinstance(leaf, type(found)) and getattr(found, "level", 0) == getattr(leaf, "level", 0)


def _has_only_text(nodes: Iterable[Inline]) -> bool:
    """In the spec's grammar, backslashes always keep text and code what they are."""
    return all(isinstance(node, (str, CodeSpan)) for node in nodes)


def _is_display_math(nodes: Sequence[Inline]) -> bool:
    return len(nodes) == 1 and isinstance(nodes[0], Math) and nodes[0].display


def _footnotes(cells: _Cells) -> set[str]:
    return {node.label for cell in cells for node in cell if isinstance(node, FootnoteRef)}


def _without_math(nodes: Iterable[Inline]) -> Iterator[Inline]:
    after_code = False
    for node in nodes:
        is_code = isinstance(node, CodeSpan | Math)
        if not (is_code and after_code):  # two spans in a row would read as one
            yield CodeSpan("x") if isinstance(node, Math) else node
        after_code = is_code


def _on_one_line(node: Inline) -> Inline:
    """In TeX a line's end is a space, unless it ends a comment."""
    if isinstance(node, Math) and "%" not in node.tex:
        return replace(node, tex=" ".join(line.rstrip(" \t") for line in node.tex.split("\n")))
    return node


def _as_tag(node: Inline) -> Inline:
    if isinstance(node, StyleStart | StyleEnd):
        return RawHtml(f"<{node.style}>" if isinstance(node, StyleStart) else f"</{node.style}>")
    if isinstance(node, FootnoteRef):
        return replace(node, number=0, use=0)
    return RawHtml("<br>") if isinstance(node, LineBreak) else node
