"""The renderer of patch frames. docs/html.md has the format."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from rillmark.containers.events import Event
from rillmark.engine.events import Preview
from rillmark.inline.compiling import mypyc_attr
from rillmark.render.html.direction import IN_RUN, RIGHT_TO_LEFT, RTL
from rillmark.render.html.escaping import BIDI_CONTROL
from rillmark.render.html.live.code import LiveCode
from rillmark.render.html.live.content import Content, Operation
from rillmark.render.html.live.page import LivePage
from rillmark.render.html.live.tree import LiveTree
from rillmark.render.html.options import HtmlOptions
from rillmark.render.html.walk import Walk
from rillmark.stream.labels import LABELS
from rillmark.stream.parts import OUTCOME_NOTES, Finish, Outcome, Reset

Frame: TypeAlias = dict[str, Any]

FORMAT_VERSION = 1
#: What a document writes: it adds the operations that edit in place.
DOCUMENT_VERSION = 2
#: After this many plain chunks a text leaf is looked at again, which keeps its changing segment short.
_PLAIN_RUN = 64


@mypyc_attr(allow_interpreted_subclasses=True)
class PatchRenderer:
    """Each call gives at most one frame.

    `_last` is the content that the preview ends in, if plain text can simply be added to it. `_code` is the
    block whose partial line it ends in.
    """

    live = True
    _fresh: bool
    _shown: Preview | None
    _last: Content | None
    _code: LiveCode | None

    def __init__(self, options: HtmlOptions) -> None:
        self._options = options
        self._seq = self._depth = 0
        self._start_document()

    def append(self, text: str) -> list[Frame] | None:
        appended, is_ascii = self._appended, text.isascii()
        if not is_ascii and BIDI_CONTROL.search(text):
            return None  # it may be in code
        if len(appended) >= self._room:
            ops = self._code.extend(text) if self._code and self._last is None else None
            return self._frame(ops) if ops else None
        if self._walk.direction == RTL and self._last:
            if IN_RUN.search(text) or "</span>" in self._last.html:
                return None  # it may change what runs the other way
        elif not (is_ascii or self._code) and RIGHT_TO_LEFT.search(text):
            return None  # it may turn the leaf round
        if not appended:
            assert self._last
            self._depth = self._last.open_depth()
        appended.append(text)
        self._seq = seq = self._seq + 1
        op = ["text", self._segment, text, self._depth] if self._depth else ["text", self._segment, text]
        return [{"seq": seq, "ops": [op]}]

    def update(self, events: Sequence[Event], preview: Preview | None) -> list[Frame]:
        assert preview
        shown = self._shown
        if not events and shown and (preview is shown or not (self._appended or preview.differs_from(shown))):
            return []
        if self._appended:
            self._catch_up()
        if events:
            self._walk.write(events)
        self._show(preview)
        ops = self._tree.end_update()
        return self._frame(ops) if ops else []

    def reset(self, events: Sequence[Event], reset: Reset) -> list[Frame]:
        begun = not self._fresh
        self._start_document()
        frames = self._frame([]) if begun else []
        self._fresh = True
        return frames

    def finish(self, events: Sequence[Event], finish: Finish) -> list[Frame]:
        if self._appended:
            self._catch_up()
        self._walk.finish(events, finish)
        return self._frame([*self._tree.end_update(), *ending(finish.outcome, self._options.labels)])

    def _start_document(self) -> None:
        self._tree = LiveTree()
        self._page = LivePage(self._tree, self._options.unsafe)
        self._walk = Walk(self._page, self._options)
        self._shown = self._last = self._code = None
        self._segment = self._room = 0  # where plain chunks go, and how many may
        self._appended: list[str] = []  # sent past the page
        self._fresh = True

    def _show(self, preview: Preview) -> None:
        tree, page = self._tree, self._page
        tree.final, committed, self._shown = False, page.top, preview
        ends_in = self._walk.preview(preview.events)
        if preview.code_partial is None:
            self._code, self._last, room = None, self._walk.growing, _PLAIN_RUN
        else:
            assert isinstance(ends_in, LiveCode)
            self._code, self._last, room = ends_in, ends_in.partial(preview.code_partial), sys.maxsize
        tree.final, page.top = True, committed
        self._segment = self._last.id if self._last else 0
        self._room = self._segment and room

    def _catch_up(self) -> None:
        assert self._last
        self._last.note_appended("".join(self._appended), self._depth)
        self._appended.clear()

    def _frame(self, ops: list[Operation]) -> list[Frame]:
        self._seq += 1
        if self._fresh:
            self._fresh = False
            return [{"v": FORMAT_VERSION, "seq": self._seq, "ops": ops}]
        return [{"seq": self._seq, "ops": ops}]


def ending(outcome: Outcome, labels: Mapping[str, str] = LABELS) -> list[Operation]:
    """The outcome is a note, which every client of format 1 can take."""
    return [["note", outcome, labels[outcome]], ["end"]] if outcome in OUTCOME_NOTES else [["end"]]
