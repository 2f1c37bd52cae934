"""The inline content of a leaf that is still growing, at a cost that does not grow with it.

Its beginning is settled for good, and only a short tail is parsed again.
"""

from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import Inline, LinkEnd, StyleEnd
from rillmark.inline.parser import InlineParser
from rillmark.inline.state import References
from rillmark.inline.unfinished import Unfinished, parse_unfinished

#: Settling is tried after every so many characters, so what settles does not depend on the chunks.
_STEP = 48
#: A tail this long is settled even if something in it is open. Its open styles carry over.
_WINDOW = 400
#: A tail this long (one code span, which cannot be cut) or this dense waits until it has grown by a quarter.
_COSTLY_LENGTH = 1024
_COSTLY_MARKUP = 32
#: So many steps in a row with this much markup are a model that loops. Its preview moves only by steps.
_DENSE_STEPS, _DENSE_MARKUP = 6, 8
#: Of a run of spaces, a preview keeps this many steps: more than any row can show.
_BLANK_STEPS = 12
#: Markup is counted only beyond this length, which spares ordinary leaves the cost.
_UNCOUNTED = 4096


class GrowingText:
    """`extensible` says that plain text added now would only lengthen the last text of `inlines()`.

    Past `most_markup` it stands still, since the leaf will be refused.
    """

    def __init__(self, parser: InlineParser, references: References, most_markup: int) -> None:
        self._length, self._markup_left, self._dense_steps = 0, most_markup, 0
        self._parser = parser
        self._references = references
        self._settled: list[Inline] = []
        self._tail = self._pending = ""
        self._inlines: GrowingInlines | None = None
        self._ended: GrowingInlines | None = None
        self.extensible = self._costly = False
        self._is_ascii = True

    def extend(self, text: str) -> None:
        self._pending, self._ended = self._pending + text, None
        if "&" in text or not text.isascii():
            self._is_ascii = False
        if not self._costly:
            self._inlines = None

    @property
    def waits(self) -> bool:
        """Whether `inlines()` would give the same as last time, because its tail is costly to parse."""
        return self._costly and self._inlines is not None and len(self._pending) < self._step

    @property
    def _step(self) -> int:
        return max(_STEP, len(self._tail) // 4) if self._costly else _STEP

    def inlines(self) -> GrowingInlines:
        if len(self._pending) >= _STEP:
            self._advance()
        if self._inlines is None:
            source = self._tail if self._costly else self._tail + self._pending
            parsed = parse_unfinished(self._parser, source, self._references)
            nodes = parsed.nodes
            ends_line = source.endswith("\n")
            if ends_line and nodes and type(last := nodes[-1]) is str:
                nodes[-1:] = filter(None, [last.removesuffix("\n")])  # it shows once a line follows
            self.extensible = parsed.extensible and not (
                ends_line or self._costly or len(source) > 2 * _WINDOW
            )
            self._inlines = GrowingInlines(self._settled, nodes, self._is_ascii, self._costly)
        return self._inlines

    def ended(self) -> GrowingInlines:
        """As `inlines`, but without a lag if the tail is short: no more text may come to make up for it."""
        inlines = self.inlines()
        if not inlines.lags or len(self._tail) > _COSTLY_LENGTH or self._markup_left < 0:
            return inlines
        if self._ended is None:
            source = (self._tail + self._pending).removesuffix("\n")
            nodes = parse_unfinished(self._parser, source, self._references).nodes
            self._ended = GrowingInlines(self._settled, nodes, self._is_ascii)
        return self._ended

    def _advance(self) -> None:
        pending, position = self._pending, 0
        while len(pending) - position >= (step := self._step):
            piece = pending[position : position + step]
            self._length += step
            if self._length > _UNCOUNTED:
                self._markup_left -= self._parser.count_markup(piece, self._markup_left)
                if self._markup_left < 0:
                    self._costly, self.extensible, position = True, False, len(pending)
                    break
            self._tail += piece
            position += step
            self._settle()
            is_dense = (
                self._length > _WINDOW and self._parser.count_markup(piece, _DENSE_MARKUP) >= _DENSE_MARKUP
            )
            self._dense_steps = self._dense_steps + 1 if is_dense else 0
            self._costly |= self._dense_steps >= _DENSE_STEPS
            self._inlines = None
        self._pending = pending[position:]

    def _settle(self) -> None:
        tail = self._tail
        parsed = parse_unfinished(self._parser, tail, self._references)
        may_cut = not parsed.arriving and (parsed.settled or len(tail) > _WINDOW)
        if may_cut and self._settle_to_last_word(parsed, len(tail)):
            self._costly = False
            return
        is_cut = parsed.open_from and self._settle_before(parsed.open_from)
        if not is_cut and may_cut and len(tail) > 2 * _WINDOW and len(parsed.held) < _STEP:
            self._settled += parsed.nodes
            self._tail = parsed.held
        uncut = len(self._tail) > len(tail) // 2
        self._costly = uncut and (
            len(tail) > _COSTLY_LENGTH or self._parser.count_markup(tail, _COSTLY_MARKUP) > _COSTLY_MARKUP
        )

    def _settle_before(self, markup: int) -> bool:
        """Settle what is complete ahead of the markup at this position."""
        parsed = parse_unfinished(self._parser, self._tail[:markup], self._references)
        if not (parsed.settled and parsed.nodes):
            return False
        if parsed.held or type(parsed.nodes[-1]) is str:
            return self._settle_to_last_word(parsed, markup)
        self._settled += parsed.nodes
        self._tail = self._tail[markup:]
        return True

    def _settle_to_last_word(self, parsed: Unfinished, end: int) -> bool:
        """Cut the last text before its last word, or, in text without spaces, its last character.

        `parsed` is the tail up to `end`.
        """
        nodes, index = parsed.nodes, len(parsed.nodes) - 1
        while parsed.markers and index >= 0 and isinstance(nodes[index], StyleEnd | LinkEnd):
            index -= 1
        if index < 0 or type(text := nodes[index]) is not str or len(parsed.markers) > _STEP:
            return False
        words = text.rstrip()
        cut = max(words.rfind(" "), words.rfind("\n")) + 1
        is_blank = not words and not parsed.markers
        if is_blank:
            cut = max(len(text.rstrip(" ")), len(text) - 2)  # two spaces may yet be a line break
        elif _may_part(words, len(words) - cut):
            cut = len(words) - 1
        if not (cut or is_blank) or not self._tail.endswith(text[max(cut - 1, 0) :] + parsed.held, 0, end):
            return False
        nodes = [*nodes[:index], *filter(None, [text[:cut]]), *nodes[index + 1 :]]
        if nodes != [" " * _STEP] or self._settled[-_BLANK_STEPS:] != nodes * _BLANK_STEPS:
            self._settled += nodes
        self._tail = parsed.markers + text[cut:] + parsed.held + self._tail[end:]
        return True


def _may_part(words: str, last_word: int) -> bool:
    """Whether the last character may be cut from its word, of this length: that is endless, or not Latin."""
    if last_word > _STEP and not words[-1].isascii():  # emoji or marks
        return True
    return len(words) > 1 and words[-1].isalnum() and (last_word > _WINDOW // 2 or not words[-2:].isascii())
