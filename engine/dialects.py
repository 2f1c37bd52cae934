"""The dialects: each is an ordered table of block kinds and a table of inline rules."""

from collections.abc import Sequence
from functools import cached_property

from ..containers.lists import start_bullet_item, start_numbered_item
from ..containers.quote import start_quote
from ..inline.commonmark import COMMONMARK
from ..inline.library import spec_flanking
from ..inline.parser import InlineParser
from ..inline.state import Flanking, Rule
from .atx_heading import ATX_HEADING
from .fence import FENCE
from .html_block import HTML_BLOCK
from .leaf import BlockKind, Start
from .setext_heading import SETEXT_HEADING
from .thematic_break import THEMATIC_BREAK

DEFAULT_DIALECT = "commonmark"


class Dialect:
    """Where two kinds share a trigger, the earlier one is tried first."""

    def __init__(
        self, blocks: Sequence[BlockKind], inlines: Sequence[Rule], flanking: Flanking = spec_flanking
    ) -> None:
        self.starts: dict[str, list[Start]] = {}
        for triggers, start in blocks:
            for char in triggers:
                self.starts.setdefault(char, []).append(start)
        self._inlines = inlines
        self._flanking = flanking

    @cached_property
    def inline(self) -> InlineParser:
        return InlineParser(self._inlines, self._flanking)


DIALECTS = {
    "commonmark": Dialect(
        (
            BlockKind(">", start_quote),
            ATX_HEADING,
            FENCE,
            HTML_BLOCK,
            SETEXT_HEADING,
            THEMATIC_BREAK,
            BlockKind("-+*", start_bullet_item),
            BlockKind("0123456789", start_numbered_item),
        ),
        COMMONMARK,
    ),
}


def find_dialect(name: str) -> Dialect:
    if name not in DIALECTS:
        raise ValueError(f"unknown dialect {name!r}: choose from {', '.join(DIALECTS)}")
    return DIALECTS[name]
