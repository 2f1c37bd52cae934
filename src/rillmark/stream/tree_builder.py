"""The renderer whose output is a tree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from rillmark.containers.events import EndEvent, Event, ListEnd, ListLoose, ListStart, StartEvent
from rillmark.engine.events import Heading, Paragraph, Preview, Revision, TextEvent
from rillmark.engine.limits import LimitError, Limits
from rillmark.stream.parts import PLAIN_END, Finish, Reset, StreamEvent
from rillmark.stream.tree import Node
from rillmark.vocabulary import TableRow


def _count_nodes(event: Event) -> int:
    leaf = event.leaf if isinstance(event, Revision) else event
    if isinstance(leaf, Paragraph | Heading):
        return 1 + len(leaf.inlines)
    if isinstance(leaf, TableRow):
        return 1 + len(leaf.cells) + sum(map(len, leaf.cells))
    return not isinstance(leaf, EndEvent | ListLoose | StreamEvent)


class TreeBuilder:
    waits = True

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._begin()

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[Node[None]]:
        for event in events if self._room >= 0 else ():
            self._room -= _count_nodes(event)
            if self._room < 0:
                raise LimitError("nodes", self._limits, event.line)
            self._take(event)
        return ()

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[Node[None]]:
        self._begin()
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[Node[None]]:
        self.update(events, None)
        tree = self._open[0]
        tree.line, tree.end = 1, max((child.end for child in tree.children), default=0)
        if finish is not PLAIN_END:
            for node in [tree] if finish.outcome == "complete" else tree.walk():
                node.finish = finish
        return [tree]

    def _begin(self) -> None:
        self._room = self._limits.nodes
        self._open: list[Node[Any]] = [Node(None)]
        self._unresolved: dict[int, tuple[Node[Any], Node[Any]]] = {}  # leaf and parent, by its start
        self._loose: set[int] = set()  # the depths of open lists that are

    def _take(self, event: Event) -> None:
        if isinstance(event, EndEvent):
            self._close(event)
        elif isinstance(event, ListLoose):
            self._loose.add(len(self._open) - (not isinstance(self._open[-1].value, ListStart)))
        elif isinstance(event, Revision):
            if event.start in self._unresolved:
                self._revise(event.leaf)
        elif not isinstance(event, StreamEvent):
            self._open[-1].children.append(node := Node(event))
            if isinstance(event, StartEvent):
                self._open.append(node)
            elif isinstance(event, TextEvent) and event.unresolved:
                self._unresolved[event.start] = node, self._open[-1]

    def _revise(self, leaf: TextEvent) -> None:
        (node, parent), revised = self._unresolved[leaf.start], Node(leaf)
        node.value, node.children = revised.value, revised.children
        if isinstance(leaf, Paragraph) and not leaf.inlines:
            del self._unresolved[leaf.start]
            parent.children[:] = [child for child in parent.children if child is not node]

    def _close(self, event: EndEvent) -> None:
        if isinstance(event, ListEnd) and len(self._open) in self._loose:
            self._loose.remove(len(self._open))
            event = replace(event, tight=False)  # a log that was cut ends its lists as tight
        node = self._open.pop()
        node.closer, node.end = event, event.end
