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
        # A node is an id in these tables. Objects would have the garbage collector stall a busy hub.
        self._elements: dict[int, str | None] = {0: ""}  # the start tag, or None for a bare paragraph
        self._segments: dict[int, str] = {}
        # Siblings are linked, with 0 for none.
        self._parent: dict[int, int] = {}
        self._previous: dict[int, int] = {}
        self._next: dict[int, int] = {}
        self._first, self._last = {0: 0}, {0: 0}
        # Text for one segment and depth waits, so that a long line is not copied for each chunk.
        self._pending: list[str] = []
        self._pending_at = 0, 0
        self._loose: set[int] = set()
        self.ended = False
        self.wait: tuple[str, float] | None = None
        self.state: tuple[str, str, str | None] | None = None
        self.notes: list[tuple[str, str]] = []

    def _apply(self, op: Operation) -> None:
        match op:
            case ["text", segment, text]:
                self._append(text, segment, 0)
            case ["text", segment, text, depth]:
                self._append(text, segment, depth)
            case ["html", segment, _, html] if segment in self._segments:
                if segment == self._pending_at[0]:
                    self._pending.clear()
                self._segments[segment] = html
            case ["html" | "open" | "bare", _, parent, *_]:
                self._add(op, self._last[parent])
            case ["after", sibling, "html" | "open" | "bare", _, parent, *_]:
                self._add(op[2:], 0 if sibling == parent else sibling)
            case ["retag", element, opening] if self._check_element(element):
                self._elements[element] = opening
            case ["loose", element] if self._check_element(element):
                self._loose.add(element)
            case ["tight", element] if self._check_element(element):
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

    def _check_element(self, identity: int) -> bool:
        if identity not in self._elements:
            raise KeyError(identity)
        return True

    def _append(self, text: str, segment: int, depth: int) -> None:
        if segment not in self._segments:
            raise KeyError(segment)
        if (segment, depth) != self._pending_at:
            self._settle()
            self._pending_at = segment, depth
        self._pending.append(text)

    def _settle(self) -> None:
        if self._pending:
            segment, depth = self._pending_at
            self._segments[segment] = insert_text(self._segments[segment], "".join(self._pending), depth)
            self._pending.clear()

    def _add(self, op: Operation, previous: int) -> None:
        kind, identity, parent, *html = op
        first = self._first[parent]
        if not identity or identity in self._parent or (previous and self._parent[previous] != parent):
            raise PatchError(f"node {identity} is not new, or node {previous} is not in node {parent}")
        if kind == "html":
            [self._segments[identity]] = html
        else:
            self._elements[identity] = html[0] if html else None
            self._first[identity] = self._last[identity] = 0
        self._parent[identity] = parent
        self._link(parent, identity, self._next[previous] if previous else first)
        self._link(parent, previous, identity)

    def _link(self, parent: int, previous: int, following: int) -> None:
        if previous:
            self._next[previous] = following
        else:
            self._first[parent] = following
        if following:
            self._previous[following] = previous
        else:
            self._last[parent] = previous

    def _remove(self, identity: int) -> None:
        if not identity:
            raise PatchError("the root cannot be removed")
        self._link(self._parent[identity], self._previous[identity], self._next[identity])
        for gone in [identity, *(inner for inner, _ in self._walk(identity))]:
            del self._parent[gone], self._previous[gone], self._next[gone]
            if self._segments.pop(gone, None) is None:
                del self._elements[gone], self._first[gone], self._last[gone]
                self._loose.discard(gone)

    def _walk(self, top: int = 0) -> Iterator[tuple[int, Node]]:
        """Each node inside `top` with its id, in document order."""
        self._settle()
        following = [self._first.get(top, 0)]  # at each depth
        while following:
            if not (identity := following.pop()):
                continue
            depth = len(following)
            following.append(self._next[identity])
            if identity in self._segments:
                yield identity, (depth, "html", "", self._segments[identity])
            else:
                opening = self._elements[identity]
                yield identity, (depth, "bare" if opening is None else "open", opening or "", "")
                following.append(self._first[identity])
