"""The block machine. It decides what a line is, then does it.

Invariants:
- The state is the container stack, at most one open leaf, and the document's definitions.
- `classify` changes only the cursor that it is given. The preview relies on that.
- Nothing closes until the whole line is classified, since it may be a lazy continuation.
"""

from collections.abc import Sequence
from typing import Final

from rillmark.containers.container import Container
from rillmark.containers.cursor import CODE_INDENT, Cursor
from rillmark.containers.events import Event
from rillmark.containers.lists import Item, List
from rillmark.containers.stack import nest
from rillmark.engine.document import Document
from rillmark.engine.grammar import Grammar
from rillmark.engine.leaf import Leaf, LinePlan, Start
from rillmark.engine.leaves.indented_code import IndentedCode
from rillmark.engine.leaves.paragraph import ParagraphLeaf

#: The plan of a line while no container is open.
_AT_TOP: Final = LinePlan([], 0, None)
_NO_STARTS: Final[list[Start]] = []


class Machine:
    """`line` is the number of the latest line, and `committed` counts the events that have been drained."""

    def __init__(self, grammar: Grammar, document: Document) -> None:
        self.grammar, self.document, self.stack = grammar, document, document.stack
        self._longest, self._deepest = document.limits.block, document.limits.depth
        self._starts, self._leniencies = grammar.starts, grammar.leniencies
        self._definitions, document.notes_uses = grammar.definitions, grammar.definitions is not None
        self._ending_mark = grammar.paragraph_ending[0] if grammar.paragraph_ending else "\n"  # in no line
        self.leaf: Leaf | None = None
        self.line = self.committed = 0

    def take(self, text: str, offset: int) -> None:
        """Raises `LimitError` once a limit is passed. The machine can then only be finished."""
        document = self.document
        self.line += 1
        if len(text) > self._longest:
            document.exceed("block", self.line)
        elif self.leaf is None and self.stack.blank_from == 0 and not text.strip(" \t"):
            pass  # a second blank line changes nothing, however deep the list
        elif document.fault is None and (text or not self._take_empty_line()):
            cursor = Cursor(text, self.line, offset)
            leaf = self.leaf
            if leaf is not None and leaf.verbatim and not self.stack.frames and leaf.claims(cursor, _AT_TOP):
                self._continue_leaf(leaf, cursor)
            else:
                self._apply(self.classify(cursor), cursor)
            if type(self.leaf) is ParagraphLeaf and self._ending_mark in text:
                self._end_paragraph(self.leaf, cursor)
        if document.fault is not None:
            raise document.fault

    def drain(self) -> list[Event]:
        """The events since the last call."""
        events, self.document.events = self.document.events, []
        self.committed += len(events)
        return events

    def close_to(self, kept: int) -> None:
        """Close the leaf, and all containers but the first `kept`."""
        while (leaf := self.leaf) is not None:
            self.leaf = None
            leaf.close(self.document)
            self._read_again(leaf.unread)
        self.stack.close_to(kept, self.document.events)
        self.document.lead_in = ()

    def finish(self) -> None:
        self.close_to(0)
        self.document.finish()

    def classify(self, cursor: Cursor) -> LinePlan:
        """Continue the open containers, start new blocks, and find the leaf for the rest."""
        frames, leaf, kept = self.stack.frames, self.leaf, 0
        for frame in frames:
            if not (frame.continues(cursor) or self._is_lenient(cursor, kept)):
                break
            kept += 1
        plan = LinePlan(frames, kept, leaf)
        if leaf is not None:
            if leaf.verbatim and leaf.claims(cursor, plan):
                plan.leaf = leaf
                return plan
            if type(leaf) is ParagraphLeaf:
                plan.interrupts, plan.above = kept == len(frames), leaf.lines[-1]

        while cursor.char:
            block: Container | Leaf | None = None
            if not plan.text_only:
                deep = cursor.indent >= CODE_INDENT
                for start in self._starts[deep][plan.interrupts].get(cursor.char, _NO_STARTS):
                    if block := start(cursor, plan):
                        break
                else:
                    if deep and type(plan.previous) is not ParagraphLeaf:
                        block = IndentedCode(cursor)
            if block is None:
                block = self._text_leaf(cursor, plan)
            if isinstance(block, Leaf):
                if plan.kept and block is not leaf:
                    nest(plan, block)
                plan.leaf = block
                break
            nest(plan, block)
            plan.previous, plan.interrupts, plan.above = None, False, ""
            if plan.kept + len(plan.opened) > self._deepest:
                plan.too_deep = True
                break
        return plan

    def _take_empty_line(self) -> bool:
        """A quarter of all lines. Among lists and paragraphs alone, one needs no plan."""
        leaf = self.leaf
        if leaf is not None and type(leaf) is not ParagraphLeaf:
            return False
        for frame in self.stack.frames:
            if not (type(frame) is List or (type(frame) is Item and not frame.empty)):
                return False
        if leaf is not None:
            self.leaf = None
            leaf.close(self.document)
        self.stack.blank_from = 0
        return True

    def _is_lenient(self, cursor: Cursor, index: int) -> bool:
        for lets_go_on in self._leniencies:  # noqa: SIM110 - a generator would cost more than the calls
            if lets_go_on(cursor, self.stack.frames, index, self.leaf):
                return True
        return False

    def _end_paragraph(self, paragraph: ParagraphLeaf, cursor: Cursor) -> None:
        """Let a block that starts within the paragraph's newest line take it over."""
        if ending := self.grammar.paragraph_ending:
            self.leaf = ending[1](paragraph, cursor, self.stack.frames, self.document) or paragraph

    def _text_leaf(self, cursor: Cursor, plan: LinePlan) -> Leaf:
        leaf = plan.previous
        if type(leaf) is ParagraphLeaf:
            ends = None if plan.interrupts else self.grammar.ends_laziness
            if not (ends and ends(cursor, plan, leaf)):
                return leaf
        elif leaf and leaf.takes_text and leaf.claims(cursor, plan):
            return leaf
        return ParagraphLeaf(cursor.line, self._definitions)

    def _apply(self, plan: LinePlan, cursor: Cursor) -> None:
        stack, document, leaf, previous = self.stack, self.document, plan.leaf, self.leaf
        if plan.too_deep:
            document.exceed("depth", cursor.line)
            return
        if previous is not None:
            if leaf is previous:
                self._continue_leaf(previous, cursor)
                return
            self.leaf = None
            if leaf is None:
                previous.close(document)
            else:
                leaf.take_over(previous, document)
            if previous.unread:
                self._read_again([*previous.unread, cursor])
                return

        if plan.kept < len(stack.frames):
            stack.close_to(plan.kept, document.events)
            if plan.opened:
                document.lead_in = ()  # one item does not introduce the next
        if leaf is None and not plan.opened:
            stack.note_blank(cursor)
            return
        if plan.kept or plan.opened:
            stack.start_blocks(plan.opened, cursor, document.events)
        stack.blank_from = None
        stack.content_end = cursor.end
        for container in plan.opened:
            if defined := container.definition():
                document.define(*defined, 2 * len(defined[0]), cursor.line)
        if leaf is not None:
            if leaf.open(cursor, document):
                self.leaf = leaf
            document.lead_in = leaf.lead_in

    def _continue_leaf(self, leaf: Leaf, cursor: Cursor) -> None:
        longest = self._longest
        if cursor.end > longest and leaf.held_size + len(cursor.text) > longest:
            self.document.exceed("block", cursor.line)
            return
        if cursor.char or leaf.owns_blank_lines:
            self.stack.content_end, self.stack.blank_from = cursor.end, None
        else:
            self.stack.note_blank(cursor)
        if not leaf.add(cursor, self.document):
            self.leaf = None
            self._read_again(leaf.unread)

    def _read_again(self, lines: Sequence[Cursor]) -> None:
        if lines:
            self.stack.content_end = self.document.events[-1].end
        for line in lines:
            cursor = Cursor(line.text, line.line, line.offset)
            self._apply(self.classify(cursor), cursor)
            if type(self.leaf) is ParagraphLeaf and self._ending_mark in line.text:
                self._end_paragraph(self.leaf, cursor)
