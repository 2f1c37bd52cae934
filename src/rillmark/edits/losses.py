"""Refuses new text that would cost a file lines which the answer did not name."""

import re
from collections.abc import Sequence
from itertools import groupby

from rillmark.dialects.targets.file_names import is_prose
from rillmark.edits.comparison import Gap, compare
from rillmark.edits.problems import Refusal
from rillmark.edits.syntax import Line, read_lines

NAME_THE_LINES = (
    "Keep every line, or send a diff or a SEARCH/REPLACE that names the lines to remove or rewrite"
)
_MOST_LISTED = 10
#: In characters other than spaces.
_SHORT_SENTENCE, _PARAGRAPH = 80, 200
_UNDERLINE = re.compile(r"([=~^-])\1+\s*")


def refuse_losses(before: Sequence[str], after: Sequence[str], path: str) -> None:
    """For a whole file, which names no line: each must still be there, or have a counterpart of its own."""
    old = read_lines(before, path)
    lost = {line for gap in compare(old, read_lines(after, path), path) for line in gap.lost}
    if lost:
        raise Refusal(f"the block leaves out {_listed(old, lost)}. {NAME_THE_LINES}")


def _listed(old: Sequence[Line], lost: set[Line]) -> str:
    runs = [list(run) for is_lost, run in groupby(old, lost.__contains__) if is_lost]
    named = []
    for run in runs[:_MOST_LISTED]:
        first, last = run[0].index + 1, run[-1].index + 1
        text = run[0].text[:60]
        named.append(f"line {first} ({text!r})" if first == last else f"lines {first}-{last} (from {text!r})")
    more = sum(map(len, runs[_MOST_LISTED:]))
    return ", ".join(named) + f" and {more} more" * bool(more)


def refuse_stand_ins(before: Sequence[str], after: Sequence[str], path: str, *, least: int) -> None:
    """For an edit that may remove lines, but puts a mere remark in the place of `least` or more of them."""
    known = set(map(str.strip, before))
    if known.issuperset(map(str.strip, after)):
        return
    for gap in compare(read_lines(before, path), read_lines(after, path), path):
        lost = [line for line in gap.lost if any(map(str.isalnum, line.code))]
        if not (lost and gap.added):
            continue
        if is_prose(path):
            remark = _lone_sentence(Gap(lost, gap.added), after, least)
        else:
            remark = _lone_remark(_past_rewritten(Gap(lost, gap.added), after), after, known, least)
        if remark:
            raise Refusal(
                f"an elision stands in for code: {remark.text[:80]} would replace the lines from"
                f" {lost[0].text[:60]!r}. Write them out, or to remove them put nothing in their place"
            )


def _lone_sentence(gap: Gap, after: Sequence[str], least: int) -> Line | None:
    sentences = [line for line in gap.added if not _is_heading(line, after)]
    size = sum(len(line.packed) for line in gap.lost)
    if len(sentences) != 1 or (len(gap.lost) < least and size < _PARAGRAPH):
        return None
    return sentences[0] if len(sentences[0].packed) <= min(_SHORT_SENTENCE, size / 2) else None


def _is_heading(line: Line, texts: Sequence[str]) -> bool:
    return line.text.startswith("#") or any(map(_UNDERLINE.fullmatch, texts[line.index : line.index + 2]))


def _past_rewritten(gap: Gap, after: Sequence[str]) -> Gap:
    """New code accounts for as many old lines. Remarks that stand apart below it are there for the rest."""
    count = max((at for at, line in enumerate(gap.added, 1) if not line.is_hollow), default=0)
    if not 0 < count < len(gap.added):
        return gap
    above, below = gap.added[count].index - 1, gap.added[-1].index + 1
    stands_apart = not "".join([after[above], *after[below : below + 1]]).strip()
    return Gap(gap.lost[count:], gap.added[count:]) if stands_apart else gap


def _lone_remark(gap: Gap, after: Sequence[str], known: set[str], least: int) -> Line | None:
    added = [line for line in gap.added if line.has_dots or any(map(str.isalnum, line.text))]
    # As many comments as lines are those lines, commented out.
    if not 0 < len(added) < len(gap.lost) or not all(line.is_hollow for line in added):
        return None
    if dotted := next((line for line in added if line.has_dots), None):
        return dotted
    below = "".join(after[added[-1].index + 1 : added[-1].index + 2]).strip()
    explains_a_change = below and below not in known and not added[-1].code
    return added[0] if len(gap.lost) >= least and not explains_a_change else None
