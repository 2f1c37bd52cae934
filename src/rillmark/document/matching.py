"""Finds the equal runs of two sequences, in about linear time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

#: `SequenceMatcher` may compare each item with each, so it gets no more pairs than this.
_MOST_PAIRS = 40_000


def equal_runs(old: Sequence[object], new: Sequence[object]) -> list[tuple[int, int, int]]:
    """The two starts and the length of each. The last one reaches both ends."""
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, reversed(old[head:]), reversed(new[head:]))))
    old_end, new_end = len(old) - tail, len(new) - tail
    old, new, between = old[head:old_end], new[head:new_end], []
    if len(old) * len(new) > _MOST_PAIRS:
        between = [(old_at, new_at, 1) for old_at, new_at in _anchors(old, new)]
    elif len(old) * len(new) > 1:
        between = [*SequenceMatcher(None, old, new).get_matching_blocks()[:-1]]
    return [(0, 0, head), *((head + a, head + b, size) for a, b, size in between), (old_end, new_end, tail)]


def _anchors(old: Sequence[object], new: Sequence[object]) -> list[tuple[int, int]]:
    """The most items that keep their order, of those that each side has once, as in a patience diff."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(old) if in_old[item] == in_new[item] == 1}
    ends: list[int] = []  # by a chain's length, the least place in `old` at which one ends
    found: list[tuple[int, int, int]] = []
    for new_at, item in enumerate(new):
        if (old_at := places.get(item)) is not None:
            length = bisect_left(ends, old_at)
            ends[length : length + 1] = [old_at]
            found.append((length, old_at, new_at))
    chain: list[tuple[int, int]] = []
    for length, old_at, new_at in reversed(found):
        if length == len(ends) - 1 - len(chain):
            chain.append((old_at, new_at))
    return chain[::-1]
