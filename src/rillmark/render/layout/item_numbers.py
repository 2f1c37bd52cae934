"""Which items of a numbered list need a `value`: source numbers show, unless all are the same."""

from typing import Final

#: A list whose first so many items have one number counts up for good.
_MOST_REPEATS: Final = 100


class ItemNumbers:
    """`shown` is the latest item's number on the page. `repeats` counts the items after the first, while
    they all have its number and so count up. It is None once that is settled either way.
    """

    __slots__ = ("first", "lazy", "repeats", "shown")

    def __init__(
        self, first: int, shown: int | None = None, repeats: int | None = 0, lazy: bool = False
    ) -> None:
        self.first: Final = first
        self.shown: Final = shown
        self.repeats: Final = repeats
        self.lazy: Final = lazy

    def state(self) -> tuple[int, int | None, int | None, bool]:
        return self.first, self.shown, self.repeats, self.lazy

    def after(self, number: int) -> tuple["ItemNumbers", int | None]:
        """The state after an item, and the item's `value`."""
        first, shown, repeats, lazy = self.first, self.shown, self.repeats, self.lazy
        if shown is None:
            return ItemNumbers(first, number), None if number == first else number
        if number == first and (lazy or repeats is not None):
            lazy = lazy or repeats == _MOST_REPEATS
            return ItemNumbers(first, shown + 1, None if lazy else (repeats or 0) + 1, lazy), None
        counted = (first if repeats else shown) + 1
        return ItemNumbers(first, number, None, lazy), None if number == counted else number

    def disproved_by(self, number: int) -> bool:
        """Whether this item shows that those which counted up were a tie, and need their `value`."""
        return bool(self.repeats) and number != self.first
