"""Inline content in a preview, as outputs get it. `growing_text` makes it."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from rillmark.inline.nodes import Inline, merge_text


class GrowingInlines(Sequence[Inline]):
    """Inline content in a preview: the first `count_settled` of `settled`, then `tail`. Both are balanced.

    Previews of one leaf share `settled`, which only grows and is the same for every chunking. A renderer
    that remembers the count need not read that part twice. `is_ascii` promises that all its text is.
    One that `lags` may lack the latest text, which was too costly to parse yet.

    Test for it with `type`: in the compiled build, `isinstance` takes any sequence for one.
    """

    __slots__ = ("count_settled", "is_ascii", "lags", "settled", "tail")

    def __init__(
        self, settled: list[Inline], tail: Sequence[Inline], is_ascii: bool = False, lags: bool = False
    ) -> None:
        self.is_ascii, self.lags = is_ascii, lags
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
        if type(other) is GrowingInlines and other.settled is self.settled:
            return (self.count_settled, self.tail) == (other.count_settled, other.tail)
        return isinstance(other, Sequence) and self._whole() == list(other)

    def __repr__(self) -> str:
        return repr(tuple(self))
