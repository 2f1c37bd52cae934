"""The pure reducer of patch frames: what a browser does with them, without a browser."""

import time
from collections.abc import Iterator, Mapping
from typing import Any, cast

from rillmark.render.html.live.content import Operation, insert_text
from rillmark.render.html.live.frames import DOCUMENT_VERSION, FORMAT_VERSION, Frame
from rillmark.render.html.live.nodes import Node, appended, plain_html
from rillmark.stream.parts import OUTCOME_NOTES, Outcome


class PatchError(ValueError):
    """A frame that does not fit the view. A snapshot puts it right."""


def wait_operation(stage: str, started_at: float, now: float | None = None) -> Operation:
    """It carries the wait's age, since a client cannot compare `started_at` with its own clock."""
    return ["wait", stage, started_at, round(max(0.0, (time.time() if now is None else now) - started_at), 3)]


class _Node:
    """Siblings are linked by id, with 0 for none, so that a view holds no cycle of references."""

    __slots__ = ("next", "parent", "previous")
    next: int
    parent: int
    previous: int


class _Element(_Node):
    """`opening` is None for a bare paragraph."""

    __slots__ = ("first", "last", "opening")

    def __init__(self, opening: str | None) -> None:
        self.opening = opening
        self.first = self.last = 0


class _Segment(_Node):
    """Appended text waits in `pending`, so that a long line is not copied for each chunk."""

    __slots__ = ("_depth", "_html", "_pending")

    def __init__(self, html: str) -> None:
        self.replace(html)

    def replace(self, html: str) -> None:
        self._html = html
        self._pending: list[str] = []
        self._depth = 0

    def append(self, text: str, depth: int) -> None:
        if depth != self._depth:
            self.html()
            self._depth = depth
        self._pending.append(text)

    def html(self) -> str:
        if self._pending:
            self._html = insert_text(self._html, "".join(self._pending), self._depth)
            self._pending.clear()
        return self._html


class HtmlView:
    """`seq` is the number of the last frame applied. `ended` says that no more text comes.

    `wait` is the stage waited for and its start time. `state` is "draft" or "refined", with the text's id
    and that of the draft that it replaces. Each of the `notes` is a code and a message.
    """

    def __init__(self) -> None:
        self.seq = 0
        self._reset(FORMAT_VERSION)

    @property
    def outcome(self) -> Outcome | None:
        """None until the end."""
        broken = (cast("Outcome", code) for code, _ in self.notes if code in OUTCOME_NOTES)
        return next(broken, "complete") if self.ended else None

    def apply(self, frame: Mapping[str, Any]) -> None:
        if "v" in frame:
            if frame["v"] not in (FORMAT_VERSION, DOCUMENT_VERSION):
                raise PatchError(f"patch format {frame['v']!r} is not known: this client takes 1 and 2")
            self._reset(frame["v"])
        elif frame["seq"] <= self.seq:
            return
        elif frame["seq"] != self.seq + 1:
            raise PatchError(f"frame {frame['seq']} came after frame {self.seq}: apply a snapshot")
        for op in frame["ops"]:
            try:
                self._apply(op)
            except KeyError as error:
                raise PatchError(f"frame {frame['seq']}: no node {error} for {op[0]!r}") from None
        self.seq = frame["seq"]

    def html(self) -> str:
        """Plain HTML without ids. At the end it is `to_html`'s."""
        return plain_html(self._walk(), self._loose)

    def snapshot(self, now: float | None = None) -> Frame:
        """One frame that brings any client to this state. A wait's age is taken at Unix time `now`."""
        ops: list[Operation] = [["document"]] if self._is_document else []
        ops += appended(self._walk(), {0: 0})
        ops += (
            ["loose", identity] for identity in sorted(self._loose)
        )  # last: in version 1 it does not last
        if self.state:
            ops.append(["state", *self.state])
        ops += (["note", *note] for note in self.notes)
        if self.wait:
            ops.append(wait_operation(*self.wait, now))
        return {"v": self._version, "seq": self.seq, "ops": [*ops, ["end"]] if self.ended else ops}

    def _reset(self, version: int) -> None:
        self._version, self._is_document = version, False
        self._elements = {0: _Element("")}
        self._segments: dict[int, _Segment] = {}
        self._loose: set[int] = set()
        self.ended = False
        self.wait: tuple[str, float] | None = None
        self.state: tuple[str, str, str | None] | None = None
        self.notes: list[tuple[str, str]] = []

    def _apply(self, op: Operation) -> None:
        match op:
            case ["text", segment, text]:
                self._segments[segment].append(text, 0)
            case ["text", segment, text, depth]:
                self._segments[segment].append(text, depth)
            case ["html", segment, _, html] if segment in self._segments:
                self._segments[segment].replace(html)
            case ["html" | "open" | "bare", _, parent, *_]:
                self._add(op, self._elements[parent].last)
            case ["after", sibling, "html" | "open" | "bare", _, parent, *_]:
                self._add(op[2:], 0 if sibling == parent else sibling)
            case ["retag", element, opening]:
                self._elements[element].opening = opening
            case ["loose", element] if self._elements[element]:
                self._loose.add(element)
            case ["tight", element] if self._elements[element]:
                self._loose.discard(element)
            case ["remove", identity]:
                self._remove(identity)
            case ["wait", stage, started_at, _]:
                self.wait = stage, started_at
            case ["wait_end"]:
                self.wait = None
            case ["state", state, identity, replaces]:
                self.state = state, identity, replaces
            case ["note", code, message]:
                self.notes.append((code, message))
            case ["document"]:
                self._is_document = True
            case ["end"]:
                self.ended = True
            case _:
                raise PatchError(f"unknown operation {op!r}")

    def _node(self, identity: int) -> _Element | _Segment:
        return self._segments.get(identity) or self._elements[identity]

    def _add(self, op: Operation, previous: int) -> None:
        kind, identity, parent, *html = op
        holder, before = self._elements[parent], self._node(previous) if previous else None
        if identity in self._segments or identity in self._elements or (before and before.parent != parent):
            raise PatchError(f"node {identity} is not new, or node {previous} is not in node {parent}")
        node: _Node
        if kind == "html":
            node = self._segments[identity] = _Segment(*html)
        else:
            node = self._elements[identity] = _Element(html[0] if html else None)
        node.parent = parent
        self._link(holder, identity, before.next if before else holder.first)
        self._link(holder, previous, identity)

    def _link(self, holder: _Element, previous: int, following: int) -> None:
        if previous:
            self._node(previous).next = following
        else:
            holder.first = following
        if following:
            self._node(following).previous = previous
        else:
            holder.last = previous

    def _remove(self, identity: int) -> None:
        if not identity:
            raise PatchError("the root cannot be removed")
        node = self._node(identity)
        self._link(self._elements[node.parent], node.previous, node.next)
        for gone in [identity, *(inner for inner, _ in self._walk(identity))]:
            if self._segments.pop(gone, None) is None:
                del self._elements[gone]
                self._loose.discard(gone)

    def _walk(self, top: int = 0) -> Iterator[tuple[int, Node]]:
        """Each node inside `top` with its id, in document order."""
        following = [self._elements[top].first if top in self._elements else 0]  # at each depth
        while following:
            if not (identity := following.pop()):
                continue
            node, depth = self._node(identity), len(following)
            following.append(node.next)
            if isinstance(node, _Segment):
                yield identity, (depth, "html", "", node.html())
            else:
                yield identity, (depth, "bare" if node.opening is None else "open", node.opening or "", "")
                following.append(node.first)
