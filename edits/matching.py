"""Finds the one place that a search text or a hunk means."""

from collections.abc import Sequence

from .elisions import refuse_elisions
from .kinds import Hunk, Patch
from .problems import Refusal
from .text import BOM, Line, Text


def only_match(text: Text, wanted: Sequence[str], matches: list[int], what: str, line: int) -> int:
    if len(matches) == 1:
        return matches[0]
    if matches:
        places = ", ".join(str(at + 1) for at in matches[:5]) + ", ..." * (len(matches) > 5)
        raise Refusal(f"{what} matches more than once, at lines {places}", line)
    raise Refusal(f"{what} matches nowhere{_hint(text, wanted)}", line)


def _hint(text: Text, wanted: Sequence[str]) -> str:
    present = set(text.texts)
    absent = next((row for row in wanted if row not in present), None)
    if absent is None:
        return ": the file has its lines, but not in this sequence"
    if absent.strip() in {row.strip() for row in present}:
        return f": whitespace differs in {absent[:80]!r}"
    return f": the file has no line {absent[:80]!r}"


def apply_hunks(text: Text, patch: Patch) -> None:
    for hunk in patch.hunks:
        if text.bom:  # A tool's diff shows the mark as part of the first line.
            hunk.rows = [(sign, row.removeprefix(BOM)) for sign, row in hunk.rows]
    # One wrong number shows that the others are guesses too.
    numbers_hold = all(_numbered_place(text, hunk) is not None for hunk in patch.hunks if hunk.old)
    for hunk in patch.hunks:
        if patch.creates or any(sign == "-" for sign, _ in hunk.rows):
            added = ((hunk.line, row) for sign, row in hunk.rows if sign == "+")
            refuse_elisions(added, text.texts, patch.path)
        if hunk.old != hunk.new or hunk.old_lacks_newline != hunk.new_lacks_newline:
            _splice(text, hunk, _place(text, hunk, numbers_hold))


def _numbered_place(text: Text, hunk: Hunk) -> int | None:
    if hunk.start is None:
        return None
    return next((at for at in text.find(hunk.old) if text.lines[at].number == hunk.start), None)


def _place(text: Text, hunk: Hunk, numbers_hold: bool) -> int:
    old = hunk.old
    if not old:
        if text.lines:
            raise Refusal("the hunk has no context lines to place it by", hunk.line)
        return 0
    matches = text.find(old)
    if matches and (hunk.old_lacks_newline or hunk.new_lacks_newline):
        matches = [at for at in matches if at + len(old) == len(text.lines)]
        if not matches or (hunk.old_lacks_newline and text.final_newline):
            raise Refusal("the file does not end as the hunk's `\\ No newline` says", hunk.line)
    if numbers_hold and (numbered := _numbered_place(text, hunk)) in matches:
        matches = [numbered]
    return only_match(text, old, matches, "the hunk", hunk.line)


def _splice(text: Text, hunk: Hunk, start: int) -> None:
    new: list[Line] = []
    at = start
    for sign, row in hunk.rows:
        if sign == "+":
            new.append(Line(row, text.ending_at(max(at - 1, start))))
            continue
        if sign == " ":
            new.append(text.lines[at])
        at += 1
    text.lines[start:at] = new
    if hunk.old_lacks_newline or hunk.new_lacks_newline:
        text.final_newline = not hunk.new_lacks_newline
