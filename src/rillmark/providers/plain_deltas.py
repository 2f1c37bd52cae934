"""Knows a plain delta at a glance, whatever the provider.

Most events differ from the one before only in their text. Once the full reading has found nothing else in
an event, that event becomes a pattern, with gaps for the text and any token counts. An event that equals the
pattern is as plain. Any other, be it by one unknown field, is read in full.
"""

from contextlib import suppress
from enum import Enum
from typing import Any

from rillmark.providers.passage import Passage
from rillmark.providers.transcript import Transcript
from rillmark.stream.decoding import is_encodable
from rillmark.stream.parts import Part, ReasoningText

#: Fields that may change with every delta, and that no reader looks at.
_UNREAD = {
    *("obfuscation", "p", "sequence_number", "event_id", "logprobs", "snapshot", "sdk_http_response"),
    *("created", "created_at", "createTime", "create_time", "timestamp", "rawEvent", "raw_event"),
}
#: Nor does any look at these, where the second field is there.
_UNREAD_BESIDE = {"id": "choices", "item_id": "output_index"}
#: So many deltas in a row are read in full, since the first may do what later ones do not.
_TRIAL = 2
#: So many deltas pass before the transcript hears of them.
_BACKLOG = 1024


class _Gap:
    """Equals anything, and keeps it."""

    value: object = None
    uses = 0

    def __eq__(self, other: object) -> bool:
        self.value = other
        return True


class _Object:
    """Equals an object of one class whose fields equal these. pydantic keeps unknown fields apart."""

    def __init__(self, kind: type, fields: object, extra: object) -> None:
        self._kind, self._fields, self._extra = kind, fields, extra

    def __eq__(self, other: Any) -> bool:
        return (
            type(other) is self._kind
            and self._fields == other.__dict__
            and self._extra == getattr(other, "__pydantic_extra__", None)
        )


def _pattern(value: Any, gaps: dict[int, _Gap]) -> object:
    """A copy, since a source may change its event and give it again. `gaps` stand for values, by `id`."""
    if gap := gaps.get(id(value)):
        gap.uses += 1
        return gap
    if isinstance(value, str | int | float | Enum | None):
        return value
    if isinstance(value, dict):
        unread = _UNREAD.union(name for name, other in _UNREAD_BESIDE.items() if value.get(other) is not None)
        return {
            name: _Gap() if name in unread and old else _pattern(old, gaps) for name, old in value.items()
        }
    if type(value) in (list, tuple):
        return type(value)(_pattern(each, gaps) for each in value)
    extra = getattr(value, "__pydantic_extra__", None)
    return _Object(type(value), _pattern(vars(value), gaps), _pattern(extra, gaps))


class PlainDeltas:
    def __init__(self, out: Transcript) -> None:
        self._out, self._passage = out, Passage(out)
        self._pattern: object = None
        self._text, self._usage = _Gap(), _Gap()
        self._is_reasoning = False
        self._backlog: list[str] = []
        self._in_a_row = 0

    def part_of(self, event: object) -> Part | None:
        """The text or reasoning of a plain delta, which is hereby read."""
        if self._pattern is None or not self._pattern == event:  # noqa: SIM201, since `!=` is slower
            return None
        text = self._text.value
        if type(text) is not str or not text or not (text.isascii() or is_encodable(text)):
            return None
        if self._usage.uses:
            self._out.count_again(self._usage.value)
        if len(self._backlog) == _BACKLOG:
            self._catch_up()
        self._backlog.append(text)
        return ReasoningText(text) if self._is_reasoning else text

    def forget(self) -> None:
        """Something else is about to be read."""
        self._catch_up()
        self._pattern = None

    def learn(self, event: object, passage: Passage, parts: list[Part]) -> None:
        """An event was read in full. It gave these parts, if it did nothing else."""
        part = parts[0] if len(parts) == 1 else None
        self._in_a_row = self._in_a_row + 1 if isinstance(part, str | ReasoningText) else 0
        if self._in_a_row >= _TRIAL and self._in_a_row.bit_count() == 1:  # tries that fail get ever rarer
            self._passage, self._is_reasoning = passage, isinstance(part, ReasoningText)
            self._text, self._usage = _Gap(), _Gap()
            gaps = {id(getattr(part, "text", part)): self._text}
            if self._out.counted:
                gaps[id(self._out.counted)] = self._usage
            with suppress(TypeError, ValueError, RecursionError):  # not plain data
                pattern = _pattern(event, gaps)
                self._pattern = pattern if all(gap.uses == 1 for gap in gaps.values()) else None

    def _catch_up(self) -> None:
        """Offsets and blocks must allow for the text that was handed on."""
        if text := "".join(self._backlog):
            if self._is_reasoning:
                self._out.say(text, reasoning=True, part=self._out.part)
            else:
                self._passage.say(text, self._out.part)
            self._out.parts.pop()
            self._backlog, self._in_a_row = [], 0
