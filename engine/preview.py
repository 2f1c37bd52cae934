"""A provisional view of the open leaf and the partial line. It reads the machine and changes nothing in it.

The partial line is classified by the machine's own `classify`, until its kind is clear. From then on
new text only extends a `Draft`.
"""

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event, ListLoose
from rillmark.engine.drafts import Draft
from rillmark.engine.events import Preview
from rillmark.engine.leaf import Leaf, LinePlan
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.engine.lines import Lines
from rillmark.engine.paragraph_draft import ParagraphDraft

#: A preview that reads more than this is made again only when the text has grown by an eighth of it.
_CHEAP = 1024
#: A dialect may tell a line's kind by its words, so it is classified once more at this length.
_TELLING = 48
#: A lazy line waits until it is this long, since its end may show it to be a label.
_LABEL = 28
_NO_TRIGGERS: frozenset[str] = frozenset()


class Previewer:
    """Unless `triggers` is None, text without them would only lengthen the latest preview's last text."""

    def __init__(self, lines: Lines) -> None:
        self._lines, self._machine, self._grammar = lines, lines.machine, lines.machine.grammar
        self._header_mark = self._grammar.header[0] if self._grammar.header else "\n"  # in no line
        self._paragraph: ParagraphDraft | None = None
        self._draft: Draft | None = None
        self._before: list[Event] = []  # what shows ahead of the draft
        self._line_offset = -1
        self._early_plan: LinePlan | None = None  # that of the draft, if it was made before `_TELLING`
        self.triggers: frozenset[str] | None = None
        self._pieces_read = 0
        self._last = Preview(1, 0, 0, (), None)
        self._held: list[Event] = []  # what shows while the partial line is held back
        self._held_at: tuple[int, int] | None = None  # at this offset and count of committed events
        self._reuse = (0, 0)  # while this many events are committed, up to this offset

    def preview(self) -> Preview:
        """Returns the very same object while a costly preview is not yet worth making again."""
        lines, machine = self._lines, self._machine
        end, self.triggers = lines.offset + lines.length, None
        if end < self._reuse[1] and machine.committed == self._reuse[0]:
            return self._last

        if self._early_plan is not None and lines.length >= _TELLING:
            self._check_kind(self._early_plan)
        draft = self._draft
        if draft is not None and draft.lasting and lines.offset == self._line_offset:
            draft.extend("".join(lines.pieces[self._pieces_read :]))
            if draft.waits:
                self._pieces_read = len(lines.pieces)
                return self._last
            cost = 0
        else:
            draft = self._draft = self._classify()
            self._line_offset = lines.offset
            cost = 0 if draft and draft.lasting else lines.length
            cost += machine.leaf.preview_cost if machine.leaf else 0
        self._pieces_read = len(lines.pieces)

        if draft is None:
            self._last = Preview(machine.line + 1, lines.offset, end, tuple(self._before), None)
        else:
            events = (*self._before, *draft.events(end))
            self._last = Preview(machine.line + 1, lines.offset, end, events, draft.code_partial)
            cost += draft.cost
        if cost > _CHEAP:
            self._reuse = machine.committed, end + cost // 8
        else:
            self._reuse = 0, 0
            if draft and draft.extensible:
                self.triggers = self._grammar.triggers if self._last.code_partial is None else _NO_TRIGGERS
        return self._last

    def _check_kind(self, early: LinePlan) -> None:
        lines, self._early_plan = self._lines, None
        if lines.offset == self._line_offset:
            plan = self._machine.classify(Cursor("".join(lines.pieces), self._machine.line + 1, lines.offset))
            if _shape(plan) != _shape(early):
                self._draft = self._paragraph = None

    def _classify(self) -> Draft | None:
        """Set what shows before the partial line, and return that line's draft unless it is held back."""
        machine, lines = self._machine, self._lines
        leaf = machine.leaf
        if (text := "".join(lines.pieces)).strip(" \t"):
            cursor = Cursor(text, machine.line + 1, lines.offset)
            plan = machine.classify(cursor)
            if plan.leaf is not None and not self._may_start_block(plan.leaf, cursor, plan):
                if plan.leaf is leaf:
                    draft = self._continuing_draft(plan.leaf, cursor, plan)
                else:
                    draft = self._starting_draft(plan.leaf, cursor, plan)
                if draft is not None:
                    self._held_at, self._early_plan = None, plan if len(text) < _TELLING else None
                    return draft
        if self._held_at != (place := (lines.offset, machine.committed)):
            self._held_at, self._held = place, self._open_leaf(leaf, ended=False)
        self._before = self._held
        return None

    def _may_start_block(self, leaf: Leaf, cursor: Cursor, plan: LinePlan) -> bool:
        if plan.text_only or (leaf.verbatim and leaf is self._machine.leaf):
            return False
        is_lazy = leaf is plan.previous and plan.kept < len(plan.frames) and leaf.takes_text
        if is_lazy and self._grammar.ends_laziness and len(cursor.text) < _LABEL:
            return True
        usual, deep = self._grammar.partial_starts
        if leaf.takes_text and usual.fullmatch(cursor.text, cursor.first):
            return True
        start = plan.opened[-1].start - cursor.offset if plan.opened else cursor.first
        is_deep = cursor.text.endswith(("    ", "\t"), 0, start)
        return is_deep and deep.fullmatch(cursor.text, start) is not None

    def _continuing_draft(self, leaf: Leaf, cursor: Cursor, plan: LinePlan) -> Draft | None:
        self._before = []
        if not isinstance(leaf, ParagraphLeaf):
            return leaf.draft(cursor, plan, self._machine.document)
        paragraph = self._follow(leaf.line, leaf.starts[0])
        paragraph.read_lines(leaf.lines, len(leaf.lines))
        header = cursor.char == self._header_mark != leaf.lines[-1][0]
        if header:
            self._before += paragraph.events(leaf.end)
        return self._text_draft(paragraph, cursor, header=header)

    def _starting_draft(self, leaf: Leaf, cursor: Cursor, plan: LinePlan) -> Draft | None:
        machine = self._machine
        draft = None
        if not isinstance(leaf, ParagraphLeaf):
            draft = leaf.draft(cursor, plan, machine.document)
            if draft is None:
                return None
        self._before = self._open_leaf(machine.leaf, ended=True)
        self._before += (
            frame.end_event(machine.stack.content_end) for frame in reversed(plan.frames[plan.kept :])
        )
        if machine.leaf is None and machine.stack.loosened(plan.kept):
            self._before.append(ListLoose(cursor.line, cursor.offset, cursor.offset))
        self._before += (frame.start_event() for frame in plan.opened)
        if draft is None:
            paragraph = ParagraphDraft(cursor.line, cursor.position, machine.document)
            draft = self._text_draft(paragraph, cursor, header=cursor.char == self._header_mark)
            if draft is paragraph:
                self._paragraph = paragraph
        return draft

    def _text_draft(self, paragraph: ParagraphDraft, cursor: Cursor, *, header: bool) -> Draft | None:
        text = cursor.content()
        if header:
            return self._header_draft(cursor.line, cursor.position, text)
        if paragraph.hides(text):
            return None
        if paragraph.may_hide(text):
            paragraph = ParagraphDraft(paragraph.line, paragraph.start, self._machine.document)
            paragraph.lasting = False
        paragraph.read_partial(text)
        return paragraph

    def _open_leaf(self, leaf: Leaf | None, *, ended: bool) -> list[Event]:
        """What the open leaf holds that is not committed."""
        if leaf is None:
            return []
        if not isinstance(leaf, ParagraphLeaf):
            return leaf.held_events() + leaf.end_events() if ended else leaf.held_events()
        paragraph, lines = self._follow(leaf.line, leaf.starts[0]), leaf.lines
        mark = self._header_mark
        header = not ended and lines[-1][0] == mark and (len(lines) == 1 or lines[-2][0] != mark)
        paragraph.read_lines(lines, len(lines) - header)
        events = [*(paragraph.last_events if ended else paragraph.events)(leaf.end)]
        if header and paragraph.lines_read < len(lines):
            events += self._header_draft(leaf.line + len(lines) - 1, leaf.starts[-1], lines[-1]).events(
                leaf.end
            )
        return events

    def _follow(self, line: int, start: int) -> ParagraphDraft:
        if self._paragraph is None or self._paragraph.start != start:
            self._paragraph = ParagraphDraft(line, start, self._machine.document)
        return self._paragraph

    def _header_draft(self, line: int, start: int, text: str) -> Draft:
        assert self._grammar.header
        return self._grammar.header[1](line, start, text, self._machine.document)


def _shape(plan: LinePlan) -> object:
    return plan.kept, len(plan.opened), type(plan.leaf)
