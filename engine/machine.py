"""The block machine. It decides what a line is, then does it.

Invariants:
- The state is the container stack, at most one open leaf, and the document's definitions.
- `classify` changes only the cursor that it is given. The preview relies on that.
- Nothing closes until the whole line is classified, since it may be a lazy continuation.
"""

from ..containers.container import Container
from ..containers.cursor import CODE_INDENT, Cursor
from ..containers.stack import Stack, nest
from .dialects import Dialect
from .document import Document
from .indented_code import IndentedCode
from .leaf import Leaf, LinePlan
from .paragraph import ParagraphLeaf


class Machine:
    __slots__ = ("_starts", "document", "leaf", "line", "stack")

    def __init__(self, dialect: Dialect) -> None:
        self._starts = dialect.starts
        self.document = Document(dialect.inline)
        self.stack = Stack()
        self.leaf: Leaf | None = None
        self.line = 0

    def take(self, text: str, offset: int) -> None:
        self.line += 1
        cursor = Cursor(text, self.line, offset)
        self._apply(self.classify(cursor), cursor)

    def finish(self) -> None:
        self._close_leaf()
        self.stack.close_to(0, self.document.events)
        self.document.revise(final=True)

    def classify(self, cursor: Cursor) -> LinePlan:
        """Continue the open containers, start new blocks, and find the leaf for the rest."""
        frames, leaf, kept = self.stack.frames, self.leaf, 0
        for frame in frames:
            if not frame.continues(cursor):
                break
            kept += 1
        plan = LinePlan(frames, kept, leaf)
        if leaf is not None:
            if leaf.verbatim and leaf.claims(cursor, plan):
                plan.leaf = leaf
                return plan
            plan.interrupts = kept == len(frames) and type(leaf) is ParagraphLeaf

        while cursor.char:
            block: Container | Leaf | None = None
            if cursor.indent < CODE_INDENT:
                for start in self._starts.get(cursor.char, ()):
                    if block := start(cursor, plan):
                        break
            elif type(plan.previous) is not ParagraphLeaf:
                block = IndentedCode(cursor)
            if block is None:
                block = self._text_leaf(cursor, plan)
            if block is not leaf:
                nest(plan, block)
            if isinstance(block, Leaf):
                plan.leaf = block
                break
            plan.previous, plan.interrupts = None, False
        return plan

    def _text_leaf(self, cursor: Cursor, plan: LinePlan) -> Leaf:
        leaf = plan.previous
        if type(leaf) is ParagraphLeaf or (leaf and leaf.takes_text and leaf.claims(cursor, plan)):
            return leaf
        return ParagraphLeaf(cursor.line)

    def _apply(self, plan: LinePlan, cursor: Cursor) -> None:
        stack, document, leaf = self.stack, self.document, plan.leaf
        if leaf is not None and leaf is self.leaf:
            if not leaf.add(cursor, document):
                self.leaf = None
            if cursor.char or leaf.owns_blank_lines:
                stack.content_end, stack.blank_from = cursor.end, None
            else:
                stack.note_blank(cursor)
            return

        if leaf is None or not leaf.replaces_paragraph:
            self._close_leaf()
        if plan.kept < len(stack.frames):
            stack.close_to(plan.kept, document.events)
        if leaf is None and not plan.opened:
            stack.note_blank(cursor)
            return
        stack.start_blocks(plan.opened, cursor, document.events)
        stack.content_end = cursor.end
        self.leaf = leaf if leaf is not None and leaf.open(cursor, document) else None

    def _close_leaf(self) -> None:
        if (leaf := self.leaf) is not None:
            self.leaf = None
            leaf.close(self.document)
