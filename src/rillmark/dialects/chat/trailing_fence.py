"""A fence whose opener stands at the end of a sentence, as in "Here it is:```python"."""

import re
from collections.abc import Sequence

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.containers.plan import Plan
from rillmark.dialects.chat.fence import ChatFence, is_in_item
from rillmark.dialects.chat.math_fence import MATH_OPENER, MathFence
from rillmark.dialects.targets.info_string import info_as_meant
from rillmark.engine.document import Document
from rillmark.engine.drafts import Draft
from rillmark.engine.events import Paragraph
from rillmark.engine.leaf import Leaf, LinePlan
from rillmark.engine.leaves.fence import OPENER
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState
from rillmark.vocabulary import CodeStart

_TRAILING = pattern(r"(?<![`\\])(`{3,}+)([a-zA-Z][\w+#-]{0,20}(?::[\w./-]+)?(?: \w+=[^\s`]+)*)?[ \t]*\Z")
_ENDS_SENTENCE = pattern(r"[:：.。!！?？]\**\Z")
#: The backticks are being talked about.
_MENTION = pattern(
    r"(?:\b(?:with|as|like|use|using|type|write|add|is|be|by|in|of|to|for|or|and|an?|the|not|opening|e\.g\.)"
    r"|[(\"'“「,])\Z",
    re.IGNORECASE,
)
_ARRIVING = pattern(r"`{3,}+(?:[\w+#-]{1,21}(?::[\w./-]{0,80})?)?")
_LOOK_BACK = 20


class TrailingFence(ChatFence):
    """It opens once a line follows that can be its code. Until then `_paragraph` holds the whole line."""

    def __init__(
        self, paragraph: ParagraphLeaf, opener: Cursor, in_item: bool, announced: bool, document: Document
    ) -> None:
        found = OPENER.match(opener.text, opener.first)
        assert found
        super().__init__(opener, found, in_item)
        self._paragraph: ParagraphLeaf | None = paragraph
        self._opener, self._announced = opener, announced
        source = "\n".join([*paragraph.lines[:-1], self._sentence(paragraph)])
        self._shown = Paragraph(
            paragraph.line, paragraph.starts[0], self.start, document.peek_inlines(source)
        )

    def claims(self, cursor: Cursor, plan: Plan) -> bool:
        if self._paragraph and not self._announced and (not cursor.char or cursor.char == "`"):
            return False
        return super().claims(cursor, plan)

    def add(self, cursor: Cursor, document: Document) -> bool:
        if paragraph := self._paragraph:
            self._paragraph = None
            paragraph.lines[-1] = self._sentence(paragraph)
            paragraph.close(document)
            document.lead_in = paragraph.lines
            self.open(self._opener, document)
        return super().add(cursor, document)

    def close(self, document: Document) -> None:
        if self._paragraph:
            self._paragraph.close(document)
        else:
            super().close(document)

    def end_event(self) -> Event | None:
        return None if self._paragraph else super().end_event()

    def held_events(self) -> list[Event]:
        return [self._shown] if self._paragraph else super().held_events()

    def draft(self, cursor: Cursor, plan: LinePlan, document: Document) -> Draft | None:
        draft = super().draft(cursor, plan, document)
        if draft and self._paragraph:
            start = CodeStart(self.line, self.start, self.end, True, self.lang, info_as_meant(self.info))
            draft.opening = [*draft.opening, start]
        return draft

    def _sentence(self, paragraph: ParagraphLeaf) -> str:
        return paragraph.lines[-1][: self.start - paragraph.starts[-1]].rstrip(" \t")


def end_in_fence(
    paragraph: ParagraphLeaf, cursor: Cursor, frames: Sequence[Container], document: Document
) -> Leaf | None:
    """The fence that the paragraph's last line, on which the cursor stands, ends by opening."""
    line = paragraph.lines[-1]
    found = _TRAILING.search(line)
    if found is None or not (sentence := line[: found.start()].rstrip(" \t")) or line.startswith("|"):
        return None
    before = "".join(paragraph.lines[-_LOOK_BACK:-1]) + sentence
    if before.count(found[1]) % 2 or before.count("`") % 2:
        return None  # they end a code span
    ending = _ENDS_SENTENCE.search(sentence[-4:])
    if _MENTION.search(sentence[-10:]) or not (ending or found[2]):
        return None
    opener = Cursor(line[found.start() :], cursor.line, paragraph.starts[-1] + found.start())
    opener.column = cursor.gap - cursor.indent  # as if it stood where the sentence's block begins
    announced = bool(ending and ending[0][0] in ":：" and (found[2] or len(sentence) == found.start()))
    if ending and (math := MATH_OPENER.match(opener.text)):
        paragraph.lines[-1] = sentence
        paragraph.close(document)
        return MathFence(opener, math[0], math[1])
    return TrailingFence(paragraph, opener, is_in_item(frames), announced, document)


def _unfinished_opener(state: InlineState) -> bool:
    return _ARRIVING.fullmatch(state.src, state.pos) is not None and state.end_in()


#: In a preview, three backticks and a word at the end of a line wait.
ARRIVING_OPENER = Rule("`", when="(?=``)", unfinished=_unfinished_opener)
