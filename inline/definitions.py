"""The syntax of link reference definitions, which stand at the front of a paragraph."""

import re
from collections.abc import Iterator

from markdown_it.helpers import parseLinkDestination, parseLinkTitle

from .links import LABEL, MAX_LABEL, normalize_label, skip_space
from .state import Destination

_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


def leading_definitions(source: str) -> Iterator[tuple[str, Destination, int]]:
    """Each definition's normalized label, its destination and the start of the line after it."""
    position = 0
    while definition := _definition(source, position):
        yield definition
        position = definition[2]


def _definition(source: str, position: int) -> tuple[str, Destination, int] | None:
    label = LABEL.match(source, position)
    if label is None or not source.startswith(":", label.end()) or len(label[1]) > MAX_LABEL:
        return None
    key = normalize_label(label[1])
    destination = parseLinkDestination(source, skip_space(source, label.end() + 1), len(source))
    if not key or not destination.ok:
        return None
    title_start = skip_space(source, destination.pos)
    if title_start > destination.pos:
        title = parseLinkTitle(source, title_start, len(source))
        if title.ok and (end := _LINE_END.match(source, title.pos)):
            return key, Destination(destination.str, title.str), end.end()
    end = _LINE_END.match(source, destination.pos)
    return None if end is None else (key, Destination(destination.str, ""), end.end())
