"""The frames of a repair or a refinement: those of its texts, with its waits, its state and its notes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rillmark.answers.revisions import events as revision
from rillmark.answers.revisions.lit_words import mark_changes
from rillmark.containers.events import Event
from rillmark.engine.events import Preview
from rillmark.render.html.final import html_of
from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.frames import FORMAT_VERSION, Frame, PatchRenderer, ending
from rillmark.render.html.live.view import HtmlView, wait_operation
from rillmark.render.html.markup import outcome_note
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.parts import Finish, Reset, StreamEvent, closing_note

#: After a reset for one of these reasons, a whole text takes the place of the one that shows.
REFINED, REPAIR_REJECTED = "refined", "repair-rejected"


_MODEL_FAILED = "the model failed"
_CALL_ENDS = (revision.Attempt, revision.DraftEnd, revision.DraftSkipped, revision.RefineFailed)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RunOptions(HtmlOptions):
    """With `show_errors`, a note gives an exception's message, which may hold a key or an address."""

    show_errors: bool = False


class RunFrames:
    """All the texts share one run of frames. The old text stays in sight until there is a new one."""

    live = True

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._patches: PatchRenderer | None = PatchRenderer(options)  # None for a text that comes whole
        self._events: list[Event] = []
        self._old_events: list[Event] = []
        self._status = HtmlView()  # It holds no text: only what has to outlast one.
        self._withdrawn = False
        self._hides_reason = False  # of the latest call

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterator[Frame]:
        text = [event for event in events if not isinstance(event, StreamEvent)]
        self._events += text
        if self._patches:
            yield from self._text(self._patches.update(text, preview))
        for event in events:
            if isinstance(event, revision.DraftSkipped):
                self._status.state = None  # Its provider may have withdrawn a draft that had started.
            if isinstance(event, _CALL_ENDS):
                failed = event.finish is not None and event.finish.outcome == "failed"
                self._hides_reason = failed and not self._options.show_errors
            status = _status_operations(event)
            if self._hides_reason:
                status = [[*op[:2], _MODEL_FAILED] if op[0] == "note" else op for op in status]
            if self._patches is None and isinstance(event, revision.Refined | revision.RepairEnd):
                html = html_of(self._events, self._options)
                if isinstance(event, revision.Refined):
                    html = mark_changes(html_of(self._old_events, self._options), html)
                yield self._frame([["html", 1, 0, html]] if html else [], status, fresh=True)
            elif status:
                yield self._frame([], status)

    def reset(self, events: Sequence[Event], reset: Reset) -> Sequence[Frame]:
        self._patches = None if reset.reason in (REFINED, REPAIR_REJECTED) else PatchRenderer(self._options)
        self._old_events, self._events, self._withdrawn = self._events, [], True
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterator[Frame]:
        if self._patches:
            ops = [op for frame in self._patches.finish(events, finish) for op in frame["ops"]]
        else:
            # A whole text is still to show where a filter failed in it.
            html = html_of([*self._events, *events], self._options) if self._withdrawn else ""
            labels = self._options.labels
            pieces = enumerate((html, outcome_note(finish.outcome, closing_note(finish, labels))), 1)
            ops = [["html", node, 0, piece] for node, piece in pieces if piece]
            ops += ending(finish.outcome, labels)
        yield self._frame(ops, fresh=self._withdrawn)

    def _text(self, frames: list[Frame]) -> list[Frame]:
        return [self._frame(frame["ops"], fresh=self._withdrawn) for frame in frames]

    def _frame(self, ops: list[Operation], status: Sequence[Operation] = (), *, fresh: bool = False) -> Frame:
        seq = self._status.seq + 1
        self._status.apply({"seq": seq, "ops": status})
        if not fresh and seq > 1:
            return {"seq": seq, "ops": [*ops, *status]}
        self._withdrawn &= not fresh
        return {"v": FORMAT_VERSION, "seq": seq, "ops": [*self._status.snapshot()["ops"], *ops]}


def _status_operations(event: Event) -> list[Operation]:
    match event:
        case revision.Wait():
            return [wait_operation(event.stage, event.started_at)]
        case revision.WaitEnd():
            return [["wait_end"]]
        case revision.DraftStart():
            return [["state", "draft", event.id, None]]
        case revision.Refined():
            return [["state", "refined", event.id, event.replaces]]
        case revision.DraftSkipped():
            return [["note", "draft-skipped", event.reason]]
        case revision.DraftEnd(failure=str()):
            return [["note", "draft-partial", event.failure]]
        case revision.RefineFailed():
            return [["note", "refine-failed", event.reason]]
        case revision.RepairEnd(reason=str()):
            return [["note", "repair-rejected", event.reason]]
    return []
