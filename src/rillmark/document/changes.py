"""Finds the pieces of a document that a whole new text changes."""

from collections.abc import Sequence

from rillmark.document.pieces import Piece


def changed_pieces(pieces: Sequence[Piece], text: str) -> dict[int, str]:
    """The new text of each, by its index."""
    changed: dict[int, str] = {}
    index = at = 0
    last = len(pieces) - 1  # which need not end with a line, so it is never looked for
    while index < last:
        if text.startswith(pieces[index].text, at):
            index, at = index + 1, at + len(pieces[index].text)
            continue
        following, found = _next_unchanged(pieces, index, text, at)
        changed |= dict.fromkeys(range(index, following), "") | {index: text[at:found]}
        index, at = following, found
    if index == last and text[at:] != pieces[last].text:
        changed[last] = text[at:]
    return changed


def _next_unchanged(pieces: Sequence[Piece], index: int, text: str, at: int) -> tuple[int, int]:
    """A later piece that the text still has, and where. The steps double, so few searches are in vain."""
    step = 1
    while index + step < len(pieces) - 1:
        found = text.find("\n" + pieces[index + step].text, max(at - 1, 0))
        if found >= 0:
            return index + step, found + 1
        step *= 2
    return len(pieces), len(text)
