"""What a model has said so far and how it stopped, in no provider's terms."""

from typing import Any

from rillmark.providers.calls import Calls
from rillmark.providers.errors import StreamError
from rillmark.providers.fields import number, word
from rillmark.stream.decoding import Surrogates
from rillmark.stream.parts import NOWHERE, Part, ReasoningText, Reset

#: The finish reasons that are known to mean a whole answer. Gateways pass on any provider's word.
_GOOD = {
    *("stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed"),
    *("tool_calls", "tool_call", "tool_use", "function_call", "requires_action", "success"),
}
_FILTERED = (
    *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii", "model_armor"),
)


def is_good(reason: str) -> bool:
    return reason.lower().replace("-", "_") in _GOOD


class _Voice:
    """The answer or the reasoning: sets its blocks apart, and joins surrogate pairs."""

    def __init__(self) -> None:
        self.block: object = None
        self.tail = ""
        self.surrogates = Surrogates()

    def say(self, text: str, block: object) -> str:
        text = self.surrogates.mended(text)
        if text and block != self.block:
            if self.tail:
                breaks = len(self.tail) - len(self.tail.rstrip("\n")) + len(text) - len(text.lstrip("\n"))
                text = "\n" * (2 - breaks) + text
            self.block = block
        self.tail = (self.tail + text)[-2:]
        return text


class Transcript:
    def __init__(self) -> None:
        self.parts: list[Part] = []  # not yet handed on
        self.reason: str | None = None
        self.tokens: list[int | None] = [None] * 3  # as in `Usage`
        self.counted: object = None  # the token counts of the latest event
        self._counting: tuple[tuple[str, ...], bool] = (), False
        self.truncated = self.refused = False
        self.awaits_end = self.has_ended = False
        self.calls = Calls(self._give, self.new_block)
        self.part: object = None  # that of the latest text
        self._block = 0
        self._voices = _Voice(), _Voice()
        self._kept: list[Part] | None = None  # only for a format that can withdraw text
        self._standing: list[Part] | None = []

    @property
    def state(self) -> object:
        """What an event can change without giving a part."""
        return self._block, self.reason, self.awaits_end, self.has_ended, self.part

    def say(self, text: Any, *, reasoning: bool = False, part: object = None) -> None:
        """Text in another `part` than the last is a new block."""
        if isinstance(text, str) and text:
            self.part = part
            if chunk := self._voices[reasoning].say(text, (self._block, part)):
                self.add(ReasoningText(chunk) if reasoning else chunk)

    def new_block(self) -> None:
        self._block += 1

    def add(self, part: Part) -> None:
        self.calls.put(part)

    def _give(self, part: Part) -> None:
        self.parts.append(part)
        if self._kept is not None:
            self._kept.append(part)

    def refuse(self, text: Any) -> None:
        self.refused |= bool(text)
        self.say(text, part="refusal")

    def count(self, usage: Any, *paths: str, adds: bool = False) -> None:
        """`paths` lead to the tokens of the input, the output and the reasoning."""
        self.counted, self._counting = usage, (paths, adds)
        self.count_again(usage)

    def count_again(self, usage: Any) -> None:
        paths, adds = self._counting
        for place, path in enumerate(paths if usage else ()):
            if (tokens := number(usage, *path.split("."))) is not None:
                self.tokens[place] = tokens + (self.tokens[place] or 0) if adds else tokens

    def stop(self, reason: Any = None, *, refused: bool = False) -> None:
        """The provider has finished. With no `reason`, it has only marked the end."""
        self.calls.end_all()
        # A gateway may add a "stop" of its own after the true reason.
        if reason and (self.awaits_end or not self.truncated):
            self.reason = word(reason) or "unknown"
            self.truncated = refused or not is_good(self.reason)
            self.refused |= refused or self.reason.lower().replace("-", "_").endswith(_FILTERED)
        self.awaits_end, self.has_ended = False, True
        if word(reason).lower() == "error":
            raise StreamError("the provider ended the stream with an error")

    def flush(self) -> None:
        self.calls.end_all()
        for reasoning, voice in enumerate(self._voices):
            if half := voice.surrogates.flush():
                self.add(ReasoningText(half) if reasoning else half)

    def keep(self) -> None:
        """From here on, remember the text, so that it can be sent again after a withdrawal."""
        if self._kept is None:
            self._kept = []
            if any(voice.tail for voice in self._voices):
                self._standing = None

    def start_step(self) -> None:
        self.calls.end_all()
        self.keep()
        if self._kept and self._standing is not None:
            self._standing += self._kept
        self._kept = []

    def withdraw_step(self) -> None:
        self.calls.end_all()
        if self._kept == []:
            return
        if self._standing is None:
            raise StreamError("a step was withdrawn from a stream that did not begin with a start event")
        self.parts += [Reset(*NOWHERE, "the provider withdrew a step"), *self._standing]
        self._kept = []
        self._voices = _Voice(), _Voice()
        for part in self._standing:
            if isinstance(part, str):
                self._voices[False].say(part, None)
            elif isinstance(part, ReasoningText):
                self._voices[True].say(part.text, None)
