"""What a dialect hands to the machine: a table of block kinds, an inline parser, and a few hooks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from rillmark.containers.container import Container
from rillmark.containers.cursor import Cursor
from rillmark.engine.document import CodeOpener, Document
from rillmark.engine.drafts import Draft
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan, Start
from rillmark.engine.leaves.fence import plain_code_start
from rillmark.engine.leaves.paragraph import DefinitionRules, ParagraphLeaf
from rillmark.inline.parser import InlineParser

#: (line, open containers, the index of one whose prefix the line lacks, open leaf) -> whether it goes on
Leniency: TypeAlias = Callable[[Cursor, Sequence[Container], int, Leaf | None], bool]
#: (paragraph, its last line, open containers, document) -> a leaf that takes the paragraph over
ParagraphEnding: TypeAlias = Callable[[ParagraphLeaf, Cursor, Sequence[Container], Document], Leaf | None]
#: (line number, offset, text, document) -> how that line shows
HeaderDraft: TypeAlias = Callable[[int, int, str, Document], Draft]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Grammar:
    """Where two kinds share a character, the earlier one is tried first. CommonMark needs no hook."""

    blocks: Sequence[BlockKind]
    inline: InlineParser
    #: Makes the event that opens a code block.
    code_start: CodeOpener = plain_code_start
    #: These may let a line go on in a container without its prefix.
    leniencies: Sequence[Leniency] = ()
    #: Whether a lazy line begins a paragraph outside the containers that it lacks, and joins none inside.
    ends_laziness: Callable[[Cursor, LinePlan, ParagraphLeaf], bool] | None = None
    #: A block that starts within a line of text, after what such a line must contain.
    paragraph_ending: tuple[str, ParagraphEnding] | None = None
    #: A line of text that the next line will probably turn into a header, after its first character.
    header: tuple[str, HeaderDraft] | None = None
    #: Which link definitions count, and what shows of them.
    definitions: DefinitionRules | None = None

    @cached_property
    def starts(self) -> list[list[dict[str, list[Start]]]]:
        """By whether a line is deep, whether it would interrupt a paragraph, and its character."""
        starts: list[list[dict[str, list[Start]]]] = [[{}, {}], [{}, {}]]
        for kind in self.blocks:
            for table in starts[kind.deep][kind.under_text :]:
                for char in kind.triggers:
                    table.setdefault(char, []).append(kind.start)
        return starts

    @cached_property
    def partial_starts(self) -> tuple[re.Pattern[str], ...]:
        """What may yet become the first line of a block: of the usual kinds, and of the deep ones."""
        return tuple(
            re.compile("|".join(kind.partial for kind in self.blocks if kind.partial and kind.deep == deep))
            for deep in (False, True)
        )

    @cached_property
    def triggers(self) -> frozenset[str]:
        """Text without these characters only lengthens a preview."""
        return self.inline.triggers | frozenset(self.header[0] if self.header else "")
