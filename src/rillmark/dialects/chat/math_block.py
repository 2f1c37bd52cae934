r"""Display math: `$$`, `\[` or an environment such as `\begin{align}` at the start of a line.

Models forget the closer, so the block also ends at the first line that reads as Markdown.
"""

import re

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.bare_tex import BEGIN, ENVIRONMENT
from rillmark.dialects.chat.tex_or_text import LABEL, is_escaped_bracket, is_sentence, reads_as_prose
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern
from rillmark.vocabulary import MathBlock

_OPENER = pattern(rf"\$\$|\\\[|(?=\\begin(\{{{ENVIRONMENT}\}}))")
_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_MARKDOWN_LINE = pattern(r"#{1,6} |```|~~~|---+\s*\Z|\\\[|\d+\. +[^\W\d]{3}")
_ITEM_OR_ROW = pattern(r"(?:[-*+>|]|\d+[.)]) ")
_TEX_GOES_ON = pattern(r" *(?:[=^_]|\\[a-z])")
_OPEN_INLINE_FORMULA = pattern(r"(?:\$|\\\()(?:[^$]*(?:[=(\[]|\\[a-z{]+))?\s*\Z")
#: How far back a paragraph is searched for an opener that stood in the middle of a line.
_LOOK_BACK = 20


class MathLeaf(Leaf):
    __slots__ = ("_after_blank", "_end", "_opener", "closer", "line", "lines", "start")
    verbatim = True

    def __init__(self, cursor: Cursor, opener: str, closer: str) -> None:
        self.line, self.start, self._end = cursor.line, cursor.position, cursor.end
        self._opener, self.closer = opener, closer  # an environment has no opener apart from its TeX
        self.lines: list[str] = []
        self._after_blank = False

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        inside = plan.kept == len(plan.frames)
        text = cursor.content()
        if not text:
            return inside
        if text.startswith(self.closer):
            return not self._after_blank or text.rstrip() == self.closer
        if _is_markdown(text.partition(self.closer)[0]) and not (self._is_row(text) and inside):
            return False
        return (inside and not self._after_blank) or not (_ITEM_OR_ROW.match(text) or reads_as_prose(text))

    def open(self, cursor: Cursor, document: Document) -> bool:
        cursor.skip(len(self._opener))
        return not cursor.char or self.add(cursor, document)

    def add(self, cursor: Cursor, document: Document) -> bool:
        self._after_blank = not cursor.char
        if self._after_blank:
            return True
        tex, closer, after = cursor.content().partition(self.closer)
        if not self._opener and closer and _goes_on(after):
            tex, closer = self._pass_environment(cursor.content())
        self.lines.append(tex if self._opener else tex + closer)
        self._end = cursor.position + len(tex) + len(closer)
        if not closer:
            return True
        self._emit(document, closed=True)
        cursor.skip(len(tex) + len(closer))
        if cursor.char:
            _commit_text(cursor, document)
        return False

    def close(self, document: Document) -> None:
        if self.lines:
            self._emit(document, closed=False)
        else:
            _commit_text(Cursor(self._opener, self.line, self.start), document)  # a price tier, say

    def held_events(self) -> list[Event]:
        return self._provisional(self.lines, self._end)

    @property
    def held_size(self) -> int:
        return self._end - self.start

    @property
    def preview_cost(self) -> int:
        return self.held_size

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        text = cursor.content()[len(self._opener) :] if cursor.line == self.line else cursor.content()
        tex, closer, after = text.partition(self.closer)
        if not self._opener:
            tex = text if _goes_on(after) else tex + closer
        tex = tex.rstrip("\\$")
        if not tex.strip("-#*` \t") or (not self.lines and tex.isdigit()):  # nothing yet, Markdown or `\[1\]`
            return None
        draft = Draft(self._provisional([*self.lines, tex], cursor.end))
        draft.lasting, draft.extensible = False, tex == text and not closer
        return draft

    def _is_row(self, text: str) -> bool:
        """Such as `0 & if it is odd`, which has words and is no sentence."""
        is_row = "& " in text or text.startswith("&") or self.closer in text
        return is_row and not (self._opener or self._after_blank or "**" in text)

    def _pass_environment(self, line: str) -> tuple[str, str]:
        """The formula goes on after its environment: to the end of another one, or of the line."""
        if begin := _open_environment(line):
            self.closer = f"\\end{begin[1]}"
            return line, ""
        line = line.rstrip()
        return line[:-1], line[-1]

    def tex(self, lines: list[str]) -> str:
        return "\n".join(lines).lstrip()

    def _provisional(self, lines: list[str], end: int) -> list[Event]:
        tex = self.tex(lines)
        return [MathBlock(self.line, self.start, end, tex, closed=False)] if tex else []

    def _emit(self, document: Document, *, closed: bool) -> None:
        document.events.append(
            MathBlock(self.line, self.start, self._end, self.tex(self.lines).rstrip(), closed)
        )


def _commit_text(cursor: Cursor, document: Document) -> None:
    paragraph = ParagraphLeaf(cursor.line)
    paragraph.add(cursor, document)
    paragraph.close(document)


def _goes_on(after_environment: str) -> bool:
    return bool(BEGIN.search(after_environment) or _TEX_GOES_ON.match(after_environment))


def _open_environment(text: str) -> re.Match[str] | None:
    """The first environment after the last end of one."""
    return BEGIN.search(text, max(text.rfind("\\end{"), 0))


def _is_markdown(line: str) -> bool:
    return _MARKDOWN_LINE.match(line) is not None or is_sentence(line)


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = _OPENER.match(cursor.text, cursor.first)
    if opener is None:
        return None
    expected = _CLOSERS.get(opener[0]) or f"\\end{opener[1]}"
    tex, closer, after = cursor.text[opener.end() :].partition(expected)
    if after.strip() or tex.startswith("$") or (closer and not tex.strip()):
        return None
    body = tex.partition("}")[2] if opener[1] else tex
    if not closer and "&" not in body and (reads_as_prose(body) or is_sentence(body)):
        return None
    if opener[0] == "\\[" and not closer and LABEL.match(tex):
        return None
    if closer == "\\]" and is_escaped_bracket(tex, own_line=True):
        return None
    return MathLeaf(cursor, opener[0], expected)


def _is_in_environment(source: str, line: str) -> bool:
    """Whether the line goes on with an environment, or begins one, in a formula within the paragraph."""
    if "\\begin" not in source and not line.startswith("\\begin"):
        return False
    if begin := _open_environment(source):
        body = source[begin.end() :]
        return "`" not in body and not (reads_as_prose(body) or _is_markdown(line) or reads_as_prose(line))
    if source.rstrip().endswith("\\boxed{"):
        return True
    formula = _OPEN_INLINE_FORMULA.search(source[-200:])
    return bool(formula and BEGIN.match(line)) and source.count("$") % 2 + source.count("\\(") > source.count(
        "\\)"
    )


def _continue_formula(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    """Inside a formula that opened in mid-line, `- b`, `=` and the closer start no block."""
    paragraph = plan.previous
    assert isinstance(paragraph, ParagraphLeaf)
    source = "\n".join(paragraph.lines[-_LOOK_BACK:])
    if source.count("$$") % 2:
        opener = source.rindex("$$")
    elif (opener := source.rfind("\\[")) <= source.rfind("\\]"):
        return paragraph if _is_in_environment(source, cursor.content()) else None
    elif LABEL.match(source, opener + 2):
        return None
    so_far = source[opener + 2 :]
    if so_far.startswith("$") or "`" in so_far or reads_as_prose(so_far) or is_sentence(so_far):
        return None
    text = cursor.content().partition("$$")[0]
    return None if _is_markdown(text) or reads_as_prose(text) or not (text or so_far.strip()) else paragraph


OPEN_FORMULA = BlockKind("-+*=>$\\", _continue_formula, under_text=True)
MATH_BLOCK = BlockKind(
    "$\\", _start, partial=r"\$|\\(?:b[egin]{0,4}(?:\{[a-zA-Z*]*)?)?|\\\[[\d, ]{1,8}\\?\]?"
)
