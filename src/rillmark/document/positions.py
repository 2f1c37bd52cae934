"""From a line of the source to its block on the page, and back. Lines count from 1."""

from collections.abc import Iterator

from rillmark.document.editing import Contents
from rillmark.document.survey import FIRST_NOTE
from rillmark.inline.links import normalize_label

#: These are parts of a block.
_PARTS = ("<td", "<th>", "<th ", "<code", '<p class="unclosed">')


def block_at(contents: Contents, line: int) -> int | None:
    pieces = contents.pieces
    if not 1 <= line <= pieces.lines.total + 1:
        raise ValueError(f"there is no line {line} in a text of {pieces.lines.total + 1} lines")
    # A paragraph belongs to the piece in which it ends, which may be the next one.
    for index in range(min(pieces.lines.find(line - 1)[0] + 1, len(pieces) - 1), -1, -1):
        if begun := [block for block in _blocks(contents, index) if block[0] <= line]:
            return max(reversed(begun), key=lambda block: block[0])[1]
    return None


def line_of(contents: Contents, identity: int) -> int:
    element, section = identity - identity % 2, contents.section.ids  # an odd id is its element's content
    note = section[max(section.index(element), FIRST_NOTE)] if element in section else None
    for index, piece in enumerate(contents.pieces):
        if note and piece.note_lines:
            for line, each in _notes(contents, index):
                if each == note:
                    return line
        elif element in piece.id_range and element in (shown := piece.shown).ids:
            return contents.pieces.lines.before(index) + shown.lines[shown.ids.index(element)]
    raise ValueError(f"the page has no block with the id {identity}")


def _blocks(contents: Contents, index: int) -> Iterator[tuple[int, int]]:
    """The line and the id of each, outermost first."""
    nodes, ids, lines = contents.pieces[index].shown
    before, previous = contents.pieces.lines.before(index), None
    for (_, kind, opening, _), identity, line in zip(nodes, ids, lines, strict=True):
        if not (opening.startswith(_PARTS) or (kind == "bare" and line == previous)):
            yield before + line, identity
        previous = line
    yield from _notes(contents, index)


def _notes(contents: Contents, index: int) -> Iterator[tuple[int, int]]:
    piece, places = contents.pieces[index], contents.survey.note_places
    for label, line in piece.note_lines:
        if (place := places.get(normalize_label(label))) is not None:
            yield contents.pieces.lines.before(index) + line, contents.section.ids[place]
