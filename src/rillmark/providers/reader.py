"""A provider's stream in, as bytes or as objects; parts out. It is fed like a driver."""

from collections.abc import Callable
from typing import Any

from rillmark.inline.compiling import mypyc_attr
from rillmark.providers.errors import MalformedEvent, ProviderError, StreamError, require_whole
from rillmark.providers.framing import FRAMINGS
from rillmark.providers.recognition import EventReader
from rillmark.providers.sdk_objects import ADVICE, check_event, is_from_sdk
from rillmark.providers.timer import Timer
from rillmark.providers.transcript import Transcript
from rillmark.stream.decoding import Chunk, Decoder
from rillmark.stream.parts import NOWHERE, PLAIN_END, Finish, Part, ReasoningText, Usage, broken_finish

_OURS = Chunk | Part


@mypyc_attr(allow_interpreted_subclasses=True)
class PartReader:
    """`finish` and `abort` end their parts with the `ending`. Parts read before an error come with `abort`.

    A source that `may_be_plain` need not be a model's: if it gives only text, it ends as plain text does.
    """

    reads_model = True

    def __init__(
        self,
        format: str | None = None,
        *,
        clock: Callable[[], float] | None = None,
        began: float | None = None,
        whole: bool = False,
        may_be_empty: bool = False,
        may_be_plain: bool = False,
    ) -> None:
        if format is not None and format not in FRAMINGS:
            raise ValueError(f"unknown format {format!r}: choose from {', '.join(FRAMINGS)}")
        self.ending: Finish | None = None
        self.source: object = None
        self._whole, self._may_be_plain = whole, may_be_plain
        self._decoder = Decoder()
        self._framing = FRAMINGS[format](self._read) if format else None
        self._transcript = Transcript()
        self._reader = EventReader(self._transcript)
        self._timer = Timer(clock, began)
        self._has_events, self._has_parts = bool(format), False
        self._may_be_empty = may_be_empty or may_be_plain

    @property
    def _is_plain(self) -> bool:
        return self._may_be_plain and not self._has_events

    def begin(self, source: object) -> None:
        self._timer.start()
        self.source = source

    def feed(self, item: Any) -> list[Part]:
        if self._framing:
            for text in self._decoder.texts(item):
                self._framing.feed(text)
        elif part := self._reader.deltas.part_of(item):
            if not self._timer.is_waiting:
                return [part]
            self._transcript.parts.append(part)
        elif isinstance(item, _OURS):
            self._has_parts = True
            self._reader.deltas.forget()
            if isinstance(item, Chunk):
                for text in self._decoder.texts(item):
                    self._transcript.say(text)
            elif isinstance(item, Finish):
                self.ending = item
            elif isinstance(item, ReasoningText):
                self._transcript.say(item.text, reasoning=True)
            else:
                self._transcript.add(item)
        else:
            check_event(item)
            self._has_events = True
            self._reader.read(item)
        return self._hand_on()

    def finish(self) -> list[Part]:
        transcript = self._transcript
        if self._framing:
            self._framing.finish()
            if self._framing.stray and (transcript.awaits_end or not transcript.has_ended):
                raise self._framing.stray
        if not self._reader.recognised:
            if self._has_events:
                advice = "" if self._framing else f". {ADVICE}"
                raise StreamError(f"the input holds no event of a model's stream in a known format{advice}")
            if not self._has_parts and (is_from_sdk(self.source) or not self._may_be_empty):
                raise StreamError("the input holds no event of a model's stream: it is empty")
        self._reader.finish(self.source)
        if self._is_plain:
            list(self._decoder.finish())
            self.ending = self.ending or PLAIN_END
        if transcript.awaits_end or transcript.calls.is_cut or self._decoder.in_character:
            raise StreamError("the stream was cut short: it ended before the provider finished")
        parts = self._end(transcript.reason, transcript.truncated)
        if self._whole and self.ending and self.ending.truncated:
            transcript.parts = parts[:-1]
            require_whole(self.ending)
        return parts

    def abort(self, error: BaseException | None = None) -> list[Part]:
        if self._is_plain:
            self.ending = self.ending or broken_finish(error)
        if error is not None and not isinstance(error, Exception):
            return self._end("cancelled", True)
        message = error.message if isinstance(error, ProviderError) else str(error)
        return self._end("error", True, (message or type(error).__name__) if error else None)

    def _read(self, event: Any) -> None:
        if part := self._reader.deltas.part_of(event):
            self._transcript.parts.append(part)
            return
        try:
            self._reader.read(event)
        except MalformedEvent as error:
            raise StreamError(str(error), self._framing.line if self._framing else None) from None

    def _hand_on(self) -> list[Part]:
        parts, self._transcript.parts = self._transcript.parts, []
        if self._timer.is_waiting:
            for part in parts:
                self._timer.note(part)
        return parts

    def _end(self, reason: str | None, truncated: bool, error: str | None = None) -> list[Part]:
        transcript, timer = self._transcript, self._timer
        self._reader.flush()
        parts = self._hand_on()
        if self.ending is None:
            usage = Usage(*transcript.tokens) if transcript.tokens != [None] * 3 else None
            times = timer.first_token, timer.first_text, timer.elapsed()
            self.ending = Finish(*NOWHERE, reason, truncated, transcript.refused, error, *times, usage)
        return [*parts, self.ending]
