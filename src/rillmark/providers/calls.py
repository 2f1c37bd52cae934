"""Puts tool calls in a row, however their pieces interleave.

The first call in the queue streams. What comes after it waits until it is over, since pieces in a row are
one call. Text waits only while that call's JSON is open, so a call that never says that it ends holds up
nothing.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from itertools import count
from typing import Any

from rillmark.providers.fields import as_text
from rillmark.stream.parts import Part, ReasoningText, ToolCall, ToolResult

_JSON_MARK = re.compile(r'\\.?|["{}]', re.DOTALL)


class Call:
    def __init__(self, id: str, name: str) -> None:
        self.id, self.name = id, name
        self.pieces: list[str] = []
        self.values: Any = None  # the arguments so far as a value, which shows at the end if no text came
        self.given = 0  # how many of the pieces have been handed on
        self.flows = False  # whether pieces may be handed on before the end
        self.will_end = True  # whether the provider will say when it is over
        self.shown = self.ended = self.queued = self.is_answered = False
        self._is_json: bool | None = None
        self._size, self._depth, self._in_string, self._escaped = 0, 0, False, False

    @property
    def is_open_json(self) -> bool:
        return self._depth > 0 and not self.ended

    @property
    def is_whole(self) -> bool:
        return self.ended or (bool(self._is_json) and self._depth <= 0)

    def add_name(self, piece: str) -> None:
        """Some services send a name in pieces, and others repeat it with every piece of the arguments."""
        repeats = piece.startswith(self.name) and (len(self.name) > 1 or self.pieces)
        self.name = piece if repeats else self.name + piece

    def is_repeated_by(self, text: str) -> bool:
        if not self.is_whole:
            return False
        return not text.strip() or (len(text) == self._size and text == "".join(self.pieces))

    def add(self, text: str) -> None:
        self.pieces.append(text)
        self._size += len(text)
        self.flows = bool(self.name)  # once arguments follow a name, the name is whole
        if self._is_json is None and text.strip():
            self._is_json = text.lstrip().startswith("{")
        marks = _JSON_MARK.findall(text, self._escaped) if self._is_json else []
        self._escaped = marks[-1:] == ["\\"]
        for mark in marks:
            if mark == '"':
                self._in_string = not self._in_string
            elif not self._in_string:
                self._depth += (mark == "{") - (mark == "}")


class Calls:
    """`give` gets every part in its final order. `on_edge` is told where a call or a result stands."""

    def __init__(self, give: Callable[[Part], None], on_edge: Callable[[], None]) -> None:
        self._give, self._on_edge = give, on_edge
        self.by_index: dict[str, Call] = {}  # by the place that the provider gives each in its answer
        self._queue: deque[Call | Part] = deque()
        self._unended: list[Call] = []
        self._by_id: dict[str, Call] = {}  # "" stands for the latest call that has none
        self._unanswered: defaultdict[str, deque[Call]] = defaultdict(deque)  # calls with no id, by name
        self._numbers = count(1)

    @property
    def is_cut(self) -> bool:
        return any(call.is_open_json for call in self._unended)

    @property
    def is_idle(self) -> bool:
        return not self._queue and all(call.ended for call in self._unended)

    def start(self, id: str, name: str, index: str | None = None) -> Call:
        call = Call(id if id and id not in self._by_id else self._new_id(id), name)
        self._by_id[call.id] = self._by_id[id] = call
        if index is not None:
            self.by_index[index] = call
        self._unended.append(call)
        if not id:
            self._unanswered[name].append(call)
        if id or name:  # a stray piece does not part the text around it
            self._on_edge()
        self._enqueue(call)
        return call

    def find(self, id: str, name: str = "") -> Call:
        call = self._by_id.get(id) or self.start(id, name)
        call.name = name or call.name
        return call

    def at(self, index: str, id: str = "", name: str = "") -> Call:
        call = self.by_index.get(index) or self.start(id, name, index)
        call.name = name or call.name
        return call

    def add(self, call: Call, arguments: Any) -> None:
        text = as_text(arguments)
        if text and not call.is_repeated_by(text):
            call.add(text)
            self._enqueue(call)

    def add_indexed(self, index: str, id: str, name: str, arguments: Any) -> None:
        """A piece in OpenAI's manner. Imitators may reuse the index or the id, or leave either out."""
        if not (id or name or arguments):
            return
        call = self.by_index.get(index)
        if id and not index:
            call = self._by_id.get(id, call)
        if call is None or self._is_another(call, id, name, as_text(arguments)):
            call = self.start(id, name)
            call.will_end = False
        else:
            call.add_name(name)
        self.by_index[index] = call
        self.add(call, arguments)

    def end(self, call: Call, arguments: Any = None) -> None:
        """`arguments` are the whole ones, which may have come in pieces already."""
        if not call.ended:
            streamed = "".join(call.pieces)
            whole = as_text(call.values if arguments is None and not streamed else arguments)
            if whole.startswith(streamed):
                self.add(call, whole[len(streamed) :])
            elif whole and call.is_open_json:
                self.add(call, "\n" + whole)
            call.ended = True
            self._enqueue(call)

    def end_at(self, index: str) -> None:
        if call := self.by_index.pop(index, None):
            self.end(call)

    def result(self, id: str, value: Any, name: str = "", *, failed: bool = False) -> None:
        waiting = None if id else self._unanswered[name]
        if call := waiting.popleft() if waiting else self._by_id.get(id):
            self.end(call)
            id, name, call.is_answered = call.id, call.name or name, True
        self._on_edge()
        self.put(ToolResult(id or self._new_id(""), name, as_text(value), failed))

    def put(self, part: Part) -> None:
        if not self._queue:
            self._give(part)
            return
        self._queue.append(part)
        text = part.text if isinstance(part, ReasoningText) else part
        self._drain(for_text=isinstance(text, str) and not text.isspace())

    def end_all(self) -> None:
        for call in self._unended:
            self.end(call)
        self._unended.clear()
        self.by_index.clear()

    def _new_id(self, stem: str) -> str:
        while (id := f"{stem or 'call'}_{next(self._numbers)}") in self._by_id:
            pass
        return id

    def _is_another(self, call: Call, id: str, name: str, arguments: str) -> bool:
        names_again = bool(name and call.name)
        if id and self._by_id.get(id) is not call:
            return call.is_whole or (names_again and not (name == call.name and call.is_open_json))
        repeats = id and name == call.name and call.is_repeated_by(arguments)
        return names_again and call.is_whole and not repeats

    def _enqueue(self, call: Call) -> None:
        if not call.queued:
            call.queued = True
            self._queue.append(call)
        self._drain()

    def _drain(self, *, for_text: bool = False) -> None:
        queue = self._queue
        while queue:
            head = queue[0]
            if isinstance(head, Call):
                gives_way = head.is_whole or (for_text and not head.is_open_json)
                over = head.ended or (gives_way and len(queue) > 1)
                # One that has nothing to show yet lets the text pass, and comes back with its arguments.
                shows = head.flows or (over and (head.is_whole or not head.will_end))
                if shows and (head.given < len(head.pieces) or not head.shown):
                    self._give(ToolCall(head.id, head.name, "".join(head.pieces[head.given :])))
                    head.given, head.shown = len(head.pieces), True
                if not over:
                    return
                head.queued = False
            else:
                self._give(head)
            queue.popleft()
