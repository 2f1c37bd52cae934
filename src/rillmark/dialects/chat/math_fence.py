"""A `math` fence is display math, as on GitHub. A `latex` fence shows source, and stays code."""

from rillmark.containers.cursor import Cursor
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.fence import EXACT, also_deep
from rillmark.dialects.chat.math_block import MathLeaf
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.inline.patterns import pattern

MATH_OPENER = pattern(r"(`{3,}+|~{3,}+)[ \t]*(?i:math|katex)[ \t]*\Z")
#: Models write these inside the fence as well.
_DELIMITERS = (("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$"))
_EQUATION = pattern(r"(?!.*(?:\\\\|\\begin|\\end))[^-+=&][^=&]*=[^&]*[^-+=&\s]\s*")


class MathFence(MathLeaf):
    __slots__ = ()
    owns_blank_lines = True

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        if cursor.text.startswith(self.closer, cursor.first):
            return cursor.content().lstrip(cursor.char)[:1] in " \t"  # else its closer was forgotten
        return plan.kept == len(plan.frames) or super().claims(cursor, plan)

    def add(self, cursor: Cursor, document: Document) -> bool:
        if cursor.text.startswith(self.closer, cursor.first):
            self.closer = cursor.content().split()[0]  # which may be longer
        return super().add(cursor, document)

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        return None if cursor.char == self.closer[0] else super().draft(cursor, plan, document)

    def tex(self, lines: list[str]) -> str:
        """Equations that stood on lines of their own stay so."""
        if self._opener.startswith(EXACT):
            return super().tex(lines)
        rows = [row for line in lines if (row := _bare(line.strip()))]
        are_equations = all(map(_EQUATION.fullmatch, rows))
        return (" \\\\\n" if are_equations else "\n").join(rows).lstrip()


def _bare(line: str) -> str:
    for opener, closer in _DELIMITERS:
        if line in (opener, closer):
            return ""
        if line.startswith(opener):
            inside, _, after = line.removeprefix(opener).partition(closer)
            return line if after or (opener == "$" and not line.endswith(closer)) else inside.strip()
    return line


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = MATH_OPENER.match(cursor.text, cursor.first)
    return None if opener is None else MathFence(cursor, opener[0], opener[1])


MATH_FENCE = also_deep(BlockKind("`~", _start))
