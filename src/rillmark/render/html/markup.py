"""The markup of blocks."""

import re
from collections.abc import Sequence
from typing import Final

from rillmark.containers.events import ItemStart, ListStart
from rillmark.dialects.dialect import Dialect
from rillmark.render.html.escaping import escape
from rillmark.stream.parts import Outcome
from rillmark.vocabulary import TOOL_BLOCKS, Alignment, CodeStart

_CHECKBOXES: Final = {
    None: "",
    False: '<input disabled="" type="checkbox"> ',
    True: '<input checked="" disabled="" type="checkbox"> ',
}


class TagPair:
    """One element's opening, with whatever stands first in it, and its closing."""

    __slots__ = ("closing", "opening", "tight")

    def __init__(self, opening: str, closing: str, tight: bool = False) -> None:
        self.opening, self.closing, self.tight = opening, closing, tight


def nested(pairs: Sequence[TagPair]) -> TagPair:
    """Elements as one, from the outermost to the innermost."""
    return TagPair("".join([tags.opening for tags in pairs]), "".join([tags.closing for tags in pairs[::-1]]))


PARAGRAPH: Final = TagPair("<p>", "</p>\n")
QUOTE: Final = TagPair("<blockquote>\n", "</blockquote>\n")
REASONING: Final = TagPair('<details class="reasoning">\n<summary>Reasoning</summary>\n', "</details>\n")
TABLE: Final = TagPair("<table>\n", "</table>\n")
CODE: Final = TagPair("<pre>", "</pre>\n")
RAW_HTML: Final = TagPair('<pre class="raw-html">', "</pre>\n")
GROUP: Final = TagPair("", "")


def block_tags(name: str, title: str) -> TagPair:
    """`title` is HTML."""
    if name in TOOL_BLOCKS:
        summary = f"<summary>{title or name}</summary>\n"
        return TagPair(f'<details class="{name.replace("_", "-")}">\n{summary}', "</details>\n")
    heading = f'<p class="block-title">{title}</p>\n' if title else ""
    return TagPair(f'<div class="block" data-name="{escape(name)}">\n{heading}', "</div>\n")


def list_tags(event: ListStart) -> TagPair:
    if event.number is None:
        return TagPair("<ul>\n", "</ul>\n")
    return TagPair("<ol>\n" if event.number == 1 else f'<ol start="{event.number:d}">\n', "</ol>\n")


def item_tag(event: ItemStart, value: int | None) -> str:
    return ("<li>" if value is None else f'<li value="{value:d}">') + _CHECKBOXES[event.checked]


def code_tag(event: CodeStart, dialect: Dialect) -> str:
    name = event.lang
    if name != event.info and not dialect.for_readers:
        name = re.split(r"[ \t\n]", event.info.lstrip(" \t\n"), maxsplit=1)[0]
    return f'<code class="language-{escape(name)}">' if name else "<code>"


def cell_tag(alignments: Sequence[Alignment], column: int, header: bool, direction: str) -> str:
    name = "th" if header else "td"
    alignment = alignments[column] if column < len(alignments) else None
    return f'<{name} align="{alignment}"{direction}>' if alignment else f"<{name}{direction}>"


def outcome_note(outcome: Outcome, note: str) -> str:
    return f'<p class="outcome" data-outcome="{outcome}">{escape(note)}</p>\n' if note else ""
