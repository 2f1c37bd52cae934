"""Keeps an answer's messages, and says how they differ from what a bot has sent.

Where a message ends depends on the text alone. Committed events do, and the preview counts only at the
driver's checkpoints. A draft shows the preview in the open message, and decides nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rillmark.containers.events import Event
from rillmark.engine.events import Heading, Paragraph, Preview
from rillmark.render.layout.ahead import may_leave
from rillmark.render.messages.discord import Discord
from rillmark.render.messages.layout import Layout
from rillmark.render.messages.lines import Line
from rillmark.render.messages.pages import Pages
from rillmark.render.messages.platform import Message, Platform
from rillmark.render.messages.slack import Slack
from rillmark.render.messages.telegram import Telegram
from rillmark.render.messages.telegram_rich import RichLayout, RichWording, TelegramRich
from rillmark.render.messages.wording import MessageWording
from rillmark.render.policy import DEFAULT_POLICY, Policy
from rillmark.stream.options import Options
from rillmark.stream.parts import Finish, Reset
from rillmark.vocabulary import TableEnd

_TARGETS: dict[str, tuple[Platform, type[MessageWording], type[Layout]]] = {
    "telegram": (Telegram(), MessageWording, Layout),
    "discord": (Discord(), MessageWording, Layout),
    "slack": (Slack(), MessageWording, Layout),
    "telegram-rich": (TelegramRich(), RichWording, RichLayout),
}
_LOWEST_LIMIT = 200
#: A preview may misread a leaf, so one is sent ahead only after so many checkpoints. Most have ended by then.
_PATIENCE = 16
#: The text may change its kind, so a guess from it reaches no further than so many times its length.
_MOST_GROWTH = 3
#: The characters between two checkpoints.
_STEP = 64
#: After so many drafts in a row that changed nothing, the next ones keep the pace as if they had.
_MOST_IN_VAIN = 16


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MessageOptions(Options):
    """`interval` is in seconds, and `max_length` in the platform's unit. None is the platform's own."""

    interval: float | None = None
    max_length: int | None = None
    policy: Policy = DEFAULT_POLICY


@dataclass(frozen=True, slots=True)
class MessageUpdate:
    """The whole content of message number `index`. Send it if it is `new`, and otherwise edit that message.

    `payload` holds the request's fields by the platform's names. It turns off mentions and link previews.
    A `withdrawn` message holds only a note, since the answer started again.
    """

    index: int
    text: str
    payload: dict[str, Any]
    new: bool
    withdrawn: bool = False

    @property
    def entities(self) -> list[dict[str, Any]]:
        """Telegram's `MessageEntity` objects. The other platforms have none."""
        return list(self.payload.get("entities", ()))


class MessageRenderer:
    """It gives nothing as it is called. `updates` gives what has changed, whenever the pace allows."""

    _drafted: Preview | None  # the last draft's preview, while nothing else has changed
    _drafts_wait: bool  # for an event or a checkpoint, since more text would not show
    _idle: int  # the checkpoints since the last event, or the last message that was sent ahead

    def __init__(self, target: str, options: MessageOptions) -> None:
        if target not in _TARGETS:
            raise ValueError(f"the target is one of {', '.join(_TARGETS)}, not {target!r}")
        platform, wording, self._new_layout = _TARGETS[target]
        self.platform = platform
        self._limit = platform.limit if options.max_length is None else options.max_length
        if not _LOWEST_LIMIT <= self._limit <= platform.limit:
            raise ValueError(f"max_length for {target} is from {_LOWEST_LIMIT} to {platform.limit}")
        self._wording = wording(options, options.policy, self._limit)
        self._sent: list[int] = []  # a hash of each message
        self._in_vain = 0  # the drafts since the last update
        self._start_document()

    @property
    def urgent(self) -> bool:
        """Whether a message is complete or withdrawn, which no pace holds back."""
        return bool(self._pages.full or self._stale)

    @property
    def stuck(self) -> bool:
        """Whether the text goes on, but its drafts have stopped changing."""
        return self._in_vain > _MOST_IN_VAIN

    def update(self, events: Sequence[Event], preview: Preview | None) -> tuple[()]:
        if events:
            self._layout.reader.read(events)
            self._idle, self._next_check = 0, _PATIENCE
            self._drafted, self._drafts_wait = None, False
        return ()

    def reset(self, events: Sequence[Event], reset: Reset) -> tuple[()]:
        self._start_document()
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> tuple[()]:
        self.update(events, None)
        self._layout.reader.finish(finish)
        self._pages.close()
        # A draft may have shown what proved to be no text, such as a definition.
        self._stale = range(self._index, len(self._sent))
        self._drafts_wait = True
        return ()

    def checkpoint(self, events: Sequence[Event], preview: Callable[[], Preview]) -> None:
        """A leaf that has outgrown the open message has its settled head sent ahead."""
        self.update(events, None)
        self._idle += 1
        if self._idle < self._next_check:
            return
        pages, shown = self._pages, preview()
        before = len(pages.full) + pages.load
        if _ends_in_text(shown) and may_leave(shown):
            for line in self._layout.provisional(shown, settled_only=True):
                pages.add(line)
        # A check lays out all of the head, so the next one comes when that should fill the message.
        taken = len(pages.full) + pages.load - before
        wait = self._idle * min((1 - pages.load) / taken, _MOST_GROWTH) if taken > 0 else self._idle
        self._idle = 0 if pages.spent else self._idle
        self._next_check = self._idle + int(wait) + 1
        self._drafted, self._drafts_wait = None, False
        pages.drop_provisional()
        self._layout.ahead.note((line.key, line.text) for line in pages.spent if line.key)
        pages.spent = []

    def updates(self, preview: Callable[[], Preview] | None) -> list[MessageUpdate]:
        """The complete messages, and with a `preview` also a draft of the open one."""
        messages = dict(enumerate(self._pages.full, self._index))
        self._index += len(messages)
        self._pages.full = []
        if preview and not self._drafts_wait and (draft := self._draft(preview())):
            messages[self._index] = draft
        updates = [self._update(index, message) for index, message in messages.items()]
        for index in self._stale:
            if index not in messages:
                line = Line(self._wording.runs([f"({self._wording.labels['withdrawn']})"], ("em",)))
                note = self.platform.message([self.platform.piece(line, None)])
                updates.append(self._update(index, note, withdrawn=True))
        self._stale = range(0)
        return [update for update in updates if update]

    def _draft(self, preview: Preview) -> Message | None:
        if self._drafted and not preview.differs_from(self._drafted):
            return None
        draft, whole = self._pages.draft(self._layout.provisional(preview, settled_only=False))
        # With no pace, text that fills no message would be drafted for ever.
        is_overdue = self._idle * _STEP > 2 * self._limit
        self._drafted, self._drafts_wait = preview, not whole or is_overdue
        self._in_vain += 1
        return draft

    def _update(self, index: int, message: Message, *, withdrawn: bool = False) -> MessageUpdate | None:
        """Telegram answers an edit that changes nothing with an error."""
        text, payload = message
        digest, new = hash(repr(payload)), index == len(self._sent)
        if not new and self._sent[index] == digest:
            return None
        self._sent[index : index + 1], self._in_vain = [digest], 0
        return MessageUpdate(index, text, payload, new, withdrawn)

    def _start_document(self) -> None:
        self._pages = Pages(self.platform, self._limit)
        self._layout = self._new_layout(self._wording, self._pages)
        self._index, self._idle, self._next_check = 0, 0, _PATIENCE
        self._stale = range(len(self._sent))
        self._drafted, self._drafts_wait = None, False


def _ends_in_text(preview: Preview) -> bool:
    """A line right under a table may yet be one of its rows."""
    if preview.code_partial is not None:
        return True
    events = preview.events
    is_text = bool(events) and isinstance(events[-1], Paragraph | Heading)
    return is_text and not any(isinstance(event, TableEnd) for event in events)
