"""Knows a plain text delta at a glance, whatever the provider.

Most events differ from the one before only in their text. Once the full reading has found nothing else in
an event, that event becomes a pattern with a gap for the text. An event that equals the pattern is as plain.
Any other, be it by one unknown field, is read in full.
"""

from contextlib import suppress
from enum import Enum
from typing import Any

from rillmark.providers.provider import Provider
from rillmark.stream.decoding import is_encodable
from rillmark.stream.parts import Part

#: Fields that may change with every delta, and that no reader looks at.
_UNREAD = {
    *("obfuscation", "sequence_number", "created", "created_at", "timestamp", "event_id"),
    *("logprobs", "snapshot", "sdk_http_response"),
}
#: So many deltas pass before the provider's reader hears of them.
_BACKLOG = 1024


class _Gap:
    """Equals anything, and keeps it."""

    value: object = None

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


def _pattern(value: Any, text: str, gaps: list[_Gap]) -> object:
    """A copy, since a source may change its event and give it again."""
    if isinstance(value, str) and value == text:
        gaps.append(_Gap())
        return gaps[-1]
    if isinstance(value, str | int | float | Enum | None):
        return value
    if isinstance(value, dict):
        return {name: _Gap() if name in _UNREAD else _pattern(value[name], text, gaps) for name in value}
    if type(value) in (list, tuple):
        return type(value)(_pattern(each, text, gaps) for each in value)
    extra = getattr(value, "__pydantic_extra__", None)
    return _Object(type(value), _pattern(vars(value), text, gaps), _pattern(extra, text, gaps))


class PlainDeltas:
    def __init__(self) -> None:
        self._pattern: object = None
        self._gap = _Gap()
        self._provider: Provider | None = None
        self._backlog: list[str] = []
        self._in_a_row = 0

    def text_of(self, event: object) -> str:
        """The text of a plain delta, which is hereby read. Of any other event, ""."""
        if self._pattern is not None and self._pattern == event:
            text = self._gap.value
            if type(text) is str and text and (text.isascii() or is_encodable(text)):
                if len(self._backlog) == _BACKLOG:
                    self.catch_up()
                self._backlog.append(text)
                return text
        return ""

    def catch_up(self) -> None:
        """The provider's reader must know the text so far before it reads on."""
        if self._backlog and self._provider:
            self._provider.note_said("".join(self._backlog))
            self._backlog.clear()
            self._in_a_row = 0

    def forget(self) -> None:
        self.catch_up()
        self._pattern = None

    def learn(self, event: object, provider: Provider, parts: list[Part]) -> None:
        """An event was read in full. It gave these parts, if it did nothing else."""
        self._pattern, self._provider = None, provider
        text = parts[0] if len(parts) == 1 and isinstance(parts[0], str) else ""
        self._in_a_row = self._in_a_row + 1 if text else 0
        # The first delta may do what later ones do not. Where no pattern fits, tries get ever rarer.
        if self._in_a_row > 1 and self._in_a_row.bit_count() == 1:
            gaps: list[_Gap] = []
            with suppress(TypeError, ValueError, RecursionError):  # not plain data, or not just one gap
                pattern = _pattern(event, text, gaps)
                [self._gap] = gaps
                self._pattern = pattern
