"""The operations that turn some nodes of a page into others, and keep each node that can stay."""

from collections.abc import Callable, Iterator, Sequence

from rillmark.document.matching import equal_runs
from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.nodes import Node, appended, tag_name


class _Tree:
    """Nodes by their index. The element that was open at depth `d` before them is `~d`.

    `last` has the last element at each depth. `digests` stand for a node with all that it holds.
    """

    def __init__(self, nodes: Sequence[Node], inherited: int) -> None:
        self.nodes = nodes
        self.children: dict[int, list[int]] = {}
        self.last = last = [~depth for depth in range(inherited)]
        for index, node in enumerate(nodes):
            self.children.setdefault(last[node[0]], []).append(index)
            last[node[0] + 1 :] = (index,)
        self.digests = digests = list(map(hash, nodes))
        for parent, children in reversed(self.children.items()):
            if parent >= 0:
                digests[parent] = hash((digests[parent], *map(digests.__getitem__, children)))

    def tag(self, index: int) -> object:
        _, kind, opening, _ = self.nodes[index]
        return kind, tag_name(opening)


class Patch:
    """Collects `ops`, and the ids that are `gone`."""

    def __init__(self, unused_ids: Iterator[int]) -> None:
        self._unused_ids = unused_ids
        self.ops: list[Operation] = []
        self.gone: set[int] = set()

    def replace(
        self,
        old: Sequence[Node],
        old_ids: list[int],
        new: Sequence[Node],
        path: Sequence[int],
        open_after: int,
        last_child: Callable[[int], int],
    ) -> list[int]:
        """Gives the ids of the new nodes.

        Both begin within the elements `path`, and leave so many open, which keep their ids.
        `last_child(depth)` gives the id of the node that they follow at a depth, or else that of its parent.
        """
        if len(old) == len(new):  # most keystrokes change the content of one node, and nothing else
            changed = [index for index, node in enumerate(old) if node != new[index]]
            if not changed:
                return old_ids
            if len(changed) == 1 and old[index := changed[0]][:3] == new[index][:3]:
                depth = new[index][0]
                holders = (old_ids[at] for at in range(index, -1, -1) if new[at][0] < depth)
                self.update(old[index], new[index], old_ids[index], next(holders, None) or path[depth])
                return old_ids
        before, after, ids = _Tree(old, len(path)), _Tree(new, len(path)), [0] * len(new)
        stay_open = dict(zip(after.last[:open_after], before.last, strict=False))
        waiting = [(~depth, ~depth, parent) for depth, parent in enumerate(path)]
        while waiting:
            was, now, parent = waiting.pop()
            olds, news = before.children.get(was, []), after.children.get(now, [])
            if news and news[-1] in stay_open:
                pairs = {news[-1]: olds[-1], **dict(_pairs(before, olds[:-1], after, news[:-1]))}
            else:
                pairs = dict(_pairs(before, olds, after, news))
            self.ops += (["remove", old_ids[index]] for index in sorted({*olds} - {*pairs.values()}))
            previous = 0 if now < 0 else parent
            for index in news:
                if index in pairs:
                    ids[index] = old_ids[pairs[index]]
                    self.update(old[pairs[index]], new[index], ids[index], parent)
                    if index in after.children or pairs[index] in before.children:
                        waiting.append((pairs[index], index, ids[index]))
                else:
                    self._insert(new, ids, index, parent, previous or last_child(~now))
                previous = ids[index]
        self.gone |= {*old_ids} - {*ids}
        return ids

    def update(self, old: Node, new: Node, identity: int, parent: int) -> None:
        _, kind, opening, html = new
        if opening != old[2]:
            self.ops.append(["retag", identity, opening])
        if html != old[3]:
            segment, holder = (identity, parent) if kind == "html" else (identity + 1, identity)
            self.ops.append(["html", segment, holder, html] if html else ["remove", segment])

    def _insert(self, nodes: Sequence[Node], ids: list[int], first: int, parent: int, sibling: int) -> None:
        depth, end = nodes[first][0], first + 1
        while end < len(nodes) and nodes[end][0] > depth:
            end += 1
        ids[first:end] = [next(self._unused_ids) for _ in range(first, end)]
        ops = appended(zip(ids[first:end], nodes[first:end], strict=True), {depth: parent})
        self.ops += ["after", sibling, *ops[0]], *ops[1:]


def _pairs(before: _Tree, olds: list[int], after: _Tree, news: list[int]) -> Iterator[tuple[int, int]]:
    """Each new sibling that takes an old one's place: first those that are equal, and between them by tag."""
    old_at = new_at = 0
    equal = equal_runs([before.digests[index] for index in olds], [after.digests[index] for index in news])
    for old_start, new_start, size in equal:
        if old_at < old_start and new_at < new_start:
            old_gap, new_gap = olds[old_at:old_start], news[new_at:new_start]
            for old, new, count in equal_runs(list(map(before.tag, old_gap)), list(map(after.tag, new_gap))):
                yield from zip(new_gap[new : new + count], old_gap[old : old + count], strict=True)
        old_at, new_at = old_start + size, new_start + size
        yield from zip(news[new_start:new_at], olds[old_start:old_at], strict=True)
