"""Telegram's rich messages: a tree of blocks as JSON, in which text needs no escapes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, groupby, repeat
from typing import Any

from rillmark.containers.events import ItemStart
from rillmark.engine.events import Heading, ThematicBreak
from rillmark.inline.nodes import Inline
from rillmark.render.layout.ahead import Read
from rillmark.render.layout.grid import Grid, Record
from rillmark.render.layout.passages import Margin, Margins, Passage, count_shared
from rillmark.render.layout.runs import PLAIN, Pen, Run, Runs, cut, inert_line, merged, text_of, trimmed
from rillmark.render.layout.wording import math_text
from rillmark.render.math.tex_macros import with_boxed_words
from rillmark.render.messages.layout import Layout, Widths
from rillmark.render.messages.lines import VISIBLE, Code, Line
from rillmark.render.messages.platform import Message, Payload, Piece, Platform, with_margin
from rillmark.render.messages.telegram import folds
from rillmark.render.messages.wording import MessageWording
from rillmark.vocabulary import AlertStart, BlockStart, Math, MathBlock, TableStart

_TYPES = {
    "strong": "bold",
    "em": "italic",
    "ins": "underline",
    "del": "strikethrough",
    "mark": "marked",
    "sub": "subscript",
    "sup": "superscript",
    "code": "code",
    "verbatim": "code",
}
#: Of Telegram's 16 levels, a text may take one for each style, a link, its block and a quote.
_DEEPEST = 5
_MOST_COLUMNS = 20
#: Commands with which a formula could link to an address, or load one, and those of chemistry.
_WITHHELD = re.compile(r"\\(?:href|url|includegraphics|ce\b|pu\b)")
_CELL = re.compile(r"([^\t]*)\t")
#: What details hold until they have content, since Telegram refuses an empty block.
_NOTHING_YET: Runs = [("…", (("placeholder",), ""))]


class RichWording(MessageWording):
    """A formula is code in plain signs, with `$` and its TeX as a further role. So a part of one is text."""

    shows = ("del", "sub", "sup")

    def styled(self, pen: Pen) -> Pen:
        return tuple(role for role in pen[0] if role in _TYPES or role[0] == "$"), pen[1]

    def title(self, start: AlertStart | BlockStart) -> str:
        """Telegram refuses details without a summary."""
        title = super().title(start)
        is_missing = folds(Margin("block", start)) and not VISIBLE.search(title)
        return self.labels["details"] if is_missing else title

    def _atom(self, node: Inline, pen: Pen) -> list[Run]:
        # A label is judged by our reading of it, and Telegram's could differ.
        if isinstance(node, Math) and node.closed and not pen[1]:
            tex = with_boxed_words(self.clean(node.tex).strip())
            if len(tex.encode()) <= self.limit // 3 and not _WITHHELD.search(tex):
                return [(math_text(tex, False).strip(), ((*pen[0], "code", f"${tex}"), ""))]
        return super()._atom(node, pen)


class RichLayout(Layout):
    """A row of a table is one line, with tabs between its cells."""

    def _nest(self, passage: Passage) -> Margins:
        """Each message repeats the titles, so they have a share of it. An empty item is only its marker."""
        margins = passage.margins[: -1 if passage.part == "empty" else None]
        count, levels, room = 0, 0, self._wording.limit // 4
        for index, margin in enumerate(margins):
            levels, room = levels + (margin.kind != "list"), room - len(_summary(margin).encode())
            is_text = margin.marker and not isinstance(margin.start, ItemStart)
            if is_text or levels > _DEEPEST or room < 0:
                break
            count = count if margin.kind == "list" else index + 1
        return margins[:count]

    def _reading(self, passage: Passage) -> Read:
        is_summary = passage.part == "title" and folds(passage.margins[-1])
        if is_summary and self._nest(passage) == passage.margins:
            return lambda _: list(_NOTHING_YET)
        return super()._reading(passage)

    def _math(self, passage: Passage, event: MathBlock) -> None:
        runs = self._wording.runs([Math(event.tex, True, event.closed)])
        if len(runs) == 1 and _tex(runs[0]):
            self._whole(passage, passage.key, runs)
        else:
            super()._math(passage, event)

    def _widened(self, widths: Widths, cells: Sequence[Runs]) -> Widths | None:
        """A row is never cut, so it must fit under a repeated header."""
        fits = len(cells) <= _MOST_COLUMNS and _size(_row(cells)) <= self._wording.limit // 2
        return widths if fits else None

    def _grid_line(self, grid: Grid, record: Record, passage: Passage, widths: Widths) -> None:
        runs = _row(record.cells)
        if not self._code:
            self._open_code(Code(header=(runs,) if record is grid.header else ()))
        self._code_line = self._next_in_code(passage, passage.key)._replace(runs=runs)
        if self.ahead.take(passage.key, final=passage.final) != text_of(runs):
            self._put(self._code_line)


class TelegramRich(Platform):
    #: In characters, but Telegram also drops what lies beyond 35,000 bytes. So this counts bytes.
    limit = 32768
    #: Blocks, items and rows.
    most_parts = 500
    most_hidden = 1  # no piece has any
    #: A group takes 20 messages a minute.
    interval = 3.0

    def piece(self, line: Line, previous: Line | None) -> Piece:
        size, parts = _size(line.runs), int(isinstance(line.block, TableStart))
        size += len(f"{line.indent}{line.marker}\u200b \n".encode()) if line.indent or line.marker else 1
        if previous is None or _leaf(line) != _leaf(previous):
            _, opened = _path(line, previous)
            size += sum(len(summary.encode()) + 1 for summary in map(_summary, opened) if summary)
            parts += len(opened) + 1
        return Piece(line, "", size, parts)

    def message(self, pieces: Sequence[Piece]) -> Message:
        stack: list[list[Payload]] = [[]]  # the children of each open container
        texts: list[str] = []
        previous: Line | None = None
        for _, group in groupby((piece.line for piece in pieces), _leaf):
            lines = list(group)
            if not any(line.shows for line in lines):
                continue
            kept, opened = _path(lines[0], previous)
            if previous and previous.runs == _NOTHING_YET and kept == len(previous.nest):
                del stack[-1][-1], texts[-1]
            del stack[kept + 1 :]
            for margin in opened:
                stack.append(_open(margin, stack[-1]))
                texts += filter(None, [_summary(margin)])
            texts.append(text_of(runs := _joined(lines)))
            stack[-1].append(_block(lines, runs, is_first=previous is None))
            previous = lines[0]
        return "\n".join(texts), {"rich_message": {"blocks": stack[0], "skip_entity_detection": True}}


def _leaf(line: Line) -> object:
    """What the lines of one block have in common."""
    return line.code or (line.key, id(line.block)), line.nest, line.quote


def _containers(line: Line) -> Margins:
    return (*line.nest, Margin("quote", line.quote.start)) if line.quote else line.nest


def _path(line: Line, previous: Line | None) -> tuple[int, Margins]:
    """How many containers go on from the line before, and those that open."""
    before, now = _containers(previous) if previous else (), _containers(line)
    kept = count_shared(before, now)
    return kept, now[kept:]


def _summary(margin: Margin) -> str:
    return inert_line(margin.title) if folds(margin) else ""


def _open(margin: Margin, siblings: list[Payload]) -> list[Payload]:
    """Add a container, and return the place for its children."""
    children: list[Payload] = []
    if isinstance(margin.start, ItemStart):
        item: Payload = {"blocks": children}
        siblings.append(item)
        if margin.number is not None:
            item |= {"type": "1", "value": margin.number}
        if margin.start.checked is not None:
            item |= {"has_checkbox": True, "is_checked": margin.start.checked}
    elif margin.kind == "list":
        siblings.append({"type": "list", "items": children})
    elif summary := _summary(margin):
        siblings.append({"type": "details", "summary": summary, "blocks": children})
    elif margin.kind == "quote" or margin.title:
        siblings.append({"type": "blockquote", "blocks": children})
    else:
        return siblings
    return children


def _joined(lines: Sequence[Line]) -> Runs:
    runs: list[Run] = []
    for line in dropwhile(lambda line: not line.shows, lines):
        own = line.runs if line.code else with_margin(line, line if runs else None)
        runs += ("\n" * bool(runs), PLAIN), *own
    return trimmed(merged(runs), None)


def _block(lines: Sequence[Line], runs: Runs, *, is_first: bool) -> Payload:
    event, code = lines[0].block, lines[0].code
    if code and isinstance(event, TableStart):
        rows = [[*_cells(line.runs, event, line.runs in code.header)] for line in lines]
        return {"type": "table", "cells": rows, "is_bordered": True}
    if code:
        return {"type": "pre", "text": text_of(runs)} | ({"language": code.language} if code.language else {})
    if isinstance(event, Heading):
        return {"type": "heading", "text": _rich_text(runs), "size": event.level}
    if isinstance(event, MathBlock) and len(runs) == 1 and (tex := _tex(runs[0])):
        return {"type": "mathematical_expression", "expression": tex}
    # A message of nothing but a divider might count as empty.
    if isinstance(event, ThematicBreak) and not (is_first or lines[0].marker or len(lines) > 1):
        return {"type": "divider"}
    return {"type": "paragraph", "text": _rich_text(runs)}


def _row(cells: Sequence[Runs]) -> list[Run]:
    without_tabs = ([(text.replace("\t", " "), pen) for text, pen in cell] for cell in cells)
    return merged([run for cell in without_tabs for run in (("\t", PLAIN), *cell)][1:])


def _cells(row: Runs, table: TableStart, is_header: bool) -> Iterator[Payload]:
    cells = cut(row, (found.span(1) for found in _CELL.finditer(text_of(row) + "\t")))
    for cell, alignment in zip(cells, chain(table.alignments, repeat(None)), strict=False):
        fields = {"text": _rich_text(cell), "align": alignment or "left", "valign": "top"}
        yield fields | {"is_header": True} if is_header else fields


def _size(runs: Runs) -> int:
    return sum(max(len(run[0].encode()), len(_tex(run).encode())) + len(run[1][1]) for run in runs)


def _tex(run: Run) -> str:
    """The TeX of a run that is a whole formula."""
    text, (roles, _) = run
    tex = next((role[1:] for role in roles if role[0] == "$"), "") if roles else ""
    return tex if tex and text == math_text(tex, False).strip() else ""


def _rich_text(runs: Runs) -> Any:
    nodes = [_node(run) for run in runs]
    return nodes[0] if len(nodes) == 1 else nodes or ""


def _node(run: Run) -> Any:
    (text, (roles, url)), tex = run, _tex(run)
    node: Any = {"type": "mathematical_expression", "expression": tex} if tex else text
    for kind in dict.fromkeys(map(_TYPES.get, reversed(roles))):
        if kind and not (tex and kind == "code"):
            node = {"type": kind, "text": node}
    return {"type": "url", "text": node, "url": url} if url else node
