"""The inline content of a leaf that is still growing, at a cost that does not grow with it.

The front is settled for good, and only a short tail is parsed again.
"""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from .nodes import Inline, LinkEnd, StyleEnd, merge_text
from .parser import InlineParser
from .state import References
from .unfinished import Unfinished, parse_unfinished

#: A tail this long is settled up to its last word, if nothing in it is open.
_SETTLE_AT = 32
#: One this long is settled even so. Its open styles carry over to the new tail.
_WINDOW = 400
#: A tail this long (one atom, which cannot be cut) or this dense waits until it has grown by a quarter.
_COSTLY_LENGTH = 2048
_COSTLY_TOKENS = 40


class GrowingInlines(Sequence[Inline]):
    """Inline content in a preview: the first `count_settled` of `settled`, then `tail`. Both are balanced.

    Previews of one leaf share `settled`, which only grows. A renderer that remembers the count need
    not read the front twice.
    """

    __slots__ = ("count_settled", "settled", "tail")

    def __init__(self, settled: list[Inline], tail: Sequence[Inline]) -> None:
        self.settled = settled
        self.count_settled = len(settled)
        self.tail = tail

    def _whole(self) -> list[Inline]:
        return merge_text([*self.settled[: self.count_settled], *self.tail])

    def __iter__(self) -> Iterator[Inline]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    @overload
    def __getitem__(self, index: int) -> Inline: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Inline]: ...
    def __getitem__(self, index: Any) -> Any:
        return self._whole()[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._whole() == list(other)

    def __repr__(self) -> str:
        return repr(tuple(self))


class GrowingText:
    """`extensible` says that plain text added now would only lengthen the last text of `inlines()`."""

    __slots__ = (
        "_costly",
        "_inlines",
        "_parser",
        "_pending",
        "_references",
        "_settled",
        "_tail",
        "extensible",
    )

    def __init__(self, parser: InlineParser, references: References) -> None:
        self._parser = parser
        self._references = references
        self._settled: list[Inline] = []
        self._tail = self._pending = ""
        self._inlines = GrowingInlines(self._settled, ())
        self.extensible = self._costly = False

    def extend(self, text: str) -> None:
        self._pending += text

    def inlines(self) -> GrowingInlines:
        pending = self._pending
        if pending and (not self._costly or len(pending) * 4 > len(self._tail)):
            self._pending, position = "", 0
            while position < len(pending):
                step = max(_WINDOW, len(self._tail))
                self._tail += pending[position : position + step]
                position += step
                nodes = self._parse_tail()
            if nodes and type(last := nodes[-1]) is str and last.endswith("\n"):
                nodes[-1:] = filter(None, [last[:-1]])  # a line break shows once a line follows it
            self._inlines = GrowingInlines(self._settled, nodes)
        return self._inlines

    def _parse_tail(self) -> list[Inline]:
        tail = self._tail
        parsed = parse_unfinished(self._parser, tail, self._references)
        self._costly = len(tail) > _COSTLY_LENGTH or parsed.tokens > _COSTLY_TOKENS
        self.extensible = parsed.extensible and not self._costly and tail[-1] != "\n"
        if len(tail) < _SETTLE_AT:
            return parsed.nodes
        front_length, front_nodes = parsed.front
        if front_length and not parsed.settled:
            self._settled += parsed.nodes[:front_nodes]
            self._tail = tail[front_length:]
            return parsed.nodes[front_nodes:]
        if parsed.arriving or not (parsed.settled or len(tail) > _WINDOW):
            return parsed.nodes
        if not self._settle_to_last_word(parsed):
            if len(tail) <= _WINDOW * (2 if parsed.held else 1) or len(parsed.held) > _SETTLE_AT:
                return parsed.nodes
            self._settled += parsed.nodes
            self._tail, self.extensible = parsed.held, False
            return []
        if parsed.markers:
            return parse_unfinished(self._parser, self._tail, self._references).nodes
        return [self._tail[: len(self._tail) - len(parsed.held)]]

    def _settle_to_last_word(self, parsed: Unfinished) -> bool:
        """Cut the last text before its last word, or, in text without spaces, its last character."""
        nodes, index = parsed.nodes, len(parsed.nodes) - 1
        while parsed.markers and index >= 0 and isinstance(nodes[index], StyleEnd | LinkEnd):
            index -= 1
        if index < 0 or type(text := nodes[index]) is not str or len(parsed.markers) > _SETTLE_AT:
            return False
        words = text.rstrip()
        cut = max(words.rfind(" "), words.rfind("\n")) + 1
        if (
            len(words) > 1
            and (not words[-2:].isascii() or len(words) - cut > _WINDOW // 2)
            and words[-1].isalnum()
        ):
            cut = len(words) - 1
        if not cut or not self._tail.endswith(text[cut - 1 :] + parsed.held):
            return False
        self._settled += (*nodes[:index], text[:cut], *nodes[index + 1 :])
        self._tail = parsed.markers + text[cut:] + parsed.held
        return True
