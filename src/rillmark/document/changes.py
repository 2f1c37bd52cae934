"""Finds the pieces of a document that a whole new text changes."""

from collections.abc import Sequence

from rillmark.document.pieces import Piece

#: The first search skips at most so many characters of the new text.
_NEAR = 512


def changed_pieces(pieces: Sequence[Piece], text: str) -> dict[int, str]:
    """The new text of each, by its index."""
    first = at = 0
    last, end = len(pieces) - 1, len(text)
    while first < last and text.startswith(pieces[first].text, at):
        first, at = first + 1, at + len(pieces[first].text)
    # The equal end comes next, since a search in a text that repeats itself would find the wrong place.
    while first < last and text.endswith("\n" + pieces[last].text, at, end):
        last, end = last - 1, end - len(pieces[last].text)
    changed: dict[int, str] = {}
    while first < last:
        following, found = first + 1, at + len(pieces[first].text)
        if not text.startswith(pieces[first].text, at, end):
            following, found = _next_unchanged(pieces, range(first, last), text, at, end)
            changed |= dict.fromkeys(range(first, following), "") | {first: text[at:found]}
        first, at = following, found
    if first == last and text[at:end] != pieces[last].text:
        changed[last] = text[at:end]
    return changed


def _next_unchanged(pieces: Sequence[Piece], among: range, text: str, at: int, end: int) -> tuple[int, int]:
    """A near piece that the text still has, and where. Both reaches double, so few searches are in vain."""
    steps = [1 << power for power in range((len(among) - 1).bit_length())]
    for power in range(max(len(steps), ((end - at) // _NEAR).bit_length() + 1)):
        for step in steps[: power + 1]:
            wanted = "\n" + pieces[among[step]].text
            reach = min(at + (_NEAR << power) + len(wanted), end)
            if (found := text.find(wanted, max(at - 1, 0), reach)) >= 0:
                return among[step], found + 1
    return among.stop + 1, end
