"""One row of the screen, and which text of the document it holds."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from .spans import Range, Span, paint_ranges, text_of
from .wrapping import wrap

#: The offset of an event, and a table's column, `TEXT` or `ORNAMENT`.
Key: TypeAlias = tuple[int, int]
TEXT, ORNAMENT = 0, -1


class Row(NamedTuple):
    """`text` has its escape sequences. A row that `flows` is continued by the terminal's own wrapping."""

    text: str
    holds: tuple[tuple[Key, str], ...] = ()
    flows: bool = False


def rows_of(spans: Sequence[Span], ranges: Sequence[Range], key: Key) -> list[Row]:
    text = text_of(spans)
    return [
        Row(row, ((key, text[start:end]),))
        for row, (start, end) in zip(paint_ranges(spans, ranges), ranges, strict=True)
    ]


def wrapped_rows(spans: Sequence[Span], width: int, key: Key) -> list[Row]:
    """None for blank text."""
    text = text_of(spans).rstrip(" \n")
    return rows_of(spans, wrap(text, width), key) if text else []
