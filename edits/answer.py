"""Finds the edits in an answer, and whatever looks like an edit and cannot be one."""

import re
from collections.abc import Iterable, Iterator

from ..containers.events import Event, QuoteStart, ReasoningEnd, ReasoningStart
from ..engine.code_blocks import CodeBlock, collect_blocks
from ..engine.events import CodeEnd, CodeLine, CodeStart, Heading, Paragraph
from ..inline.nodes import CodeSpan, LineBreak, plain_text
from .blocks import edits_of, is_prose
from .kinds import Edit, LineRange, WholeFile
from .problems import Problem, Refusal
from .search_replace import MARKER_LIKE

_EDIT_LINE = re.compile(r"<{5,}|@@ (?:-\d|\.\.\.).*@@|diff --git a/|\+\+\+ b/|\*\*\* Begin Patch")
_SHORTEST_FENCE = 3


class AnswerReader:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self.problems: list[Problem] = []
        self._fence: CodeStart | None = None
        self._first_code_line = 0
        #: A file whose own first fence may have been taken for the block's closer.
        self._maybe_cut: Edit | None = None
        self._closer_line = 0

    def read(self, stream: Iterable[Event]) -> None:
        for block in collect_blocks(self._watched(stream)):
            self._check_nesting(block)
            try:
                edits = edits_of(block, self._first_code_line or block.line + 1)
            except Refusal as refusal:
                self.problems.append(refusal.problem(block.line, block.target.path if block.target else None))
                continue
            self.edits += edits
            if edits and _may_hold_fences(edits[0]) and self._short_fence():
                self._maybe_cut, self._closer_line = edits[0], block.line + len(block.lines) + 1

    def _without_reasoning(self, stream: Iterable[Event]) -> Iterator[Event]:
        opened = 0
        for event in stream:
            if isinstance(event, ReasoningStart):
                opened = event.line
            elif isinstance(event, ReasoningEnd):
                if not event.closed:
                    self.problems.append(Problem(opened, "the answer was cut off in its reasoning"))
                opened = 0
            elif not opened:
                yield event

    def _watched(self, stream: Iterable[Event]) -> Iterator[Event]:
        quotes = 0
        for event in self._without_reasoning(stream):
            if self._maybe_cut and self._closer_line and event.line > self._closer_line:
                # An inner fence has its code right under it.
                if event.line > self._closer_line + 1 or (isinstance(event, CodeStart) and event.fenced):
                    self._maybe_cut = None
                self._closer_line = 0
            match event:
                case CodeStart(fenced=True):
                    self._fence, self._first_code_line = event, 0
                case CodeLine() if self._fence:
                    self._first_code_line = self._first_code_line or event.line
                case CodeLine():
                    self._check_outside([event.text], event.line)
                case Paragraph() | Heading():
                    first, *rest = _text_lines(event)
                    # Markdown reads a stray `>>>>>>> REPLACE` as a word in seven quotes.
                    self._check_outside([">" * quotes + first if quotes > 2 else first, *rest], event.line)
            quotes = quotes + 1 if isinstance(event, QuoteStart) else 0
            yield event
            if isinstance(event, CodeEnd):
                self._fence = None

    def _short_fence(self) -> bool:
        fence = self._fence
        return fence is not None and fence.end - fence.start - len(fence.info) <= _SHORTEST_FENCE

    def _check_nesting(self, block: CodeBlock) -> None:
        edit, self._maybe_cut = self._maybe_cut, None
        if edit and not block.info and not block.target:
            cause = "a fence inside the file may have closed the block early: use a longer outer fence"
            self.problems.append(Problem(edit.line, cause, edit.path))

    def _check_outside(self, lines: Iterable[str], first_line: int) -> None:
        for line, text in enumerate(lines, first_line):
            if MARKER_LIKE.match(text) or _EDIT_LINE.match(text):
                self.problems.append(Problem(line, "a malformed edit, or one outside a fenced block"))
                return


def _may_hold_fences(edit: Edit) -> bool:
    """Whether the text is Markdown, or code that stops inside a template string or a block comment."""
    if not isinstance(edit, WholeFile | LineRange):
        return False
    code = "\n".join(edit.lines)
    return is_prose(edit.path) or code.count("`") % 2 == 1 or code.rfind("/*") > code.rfind("*/")


def _text_lines(event: Paragraph | Heading) -> list[str]:
    """Code spans are masked: a marker in one is only being talked about."""
    masks = {CodeSpan: "`", LineBreak: "\n"}
    return "".join(masks.get(type(node)) or plain_text([node]) for node in event.inlines).split("\n")
