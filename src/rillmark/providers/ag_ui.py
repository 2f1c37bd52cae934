"""AG-UI: a run, whose messages and tool calls have a start, pieces and an end, or come as bare chunks."""

from typing import Any

from rillmark.providers.fields import get, items, word
from rillmark.providers.provider import ParallelProvider

_FAMILIES = ("RUN_", "TEXT_MESSAGE_", "TOOL_CALL_", "REASONING_", "THINKING_", "MESSAGES_")


class AgUi(ParallelProvider):
    _message = ""  # a chunk need not repeat its id
    _call = ""
    _prompt: str | None = None  # the id of the latest message that is not the assistant's
    _last: Any = None  # the end of the conversation, where an agent that does not stream has its answer

    def read(self, event: Any, kind: str) -> bool:
        if not kind.startswith(_FAMILIES):
            return False
        self.expect_end(True)
        self._message = word(event, "messageId") or self._message
        self._call = word(event, "toolCallId") or self._call
        for usage in items(event, "usage"):
            self.out.count(usage, "inputTokens", "outputTokens", "reasoningTokens", adds=True)
        if kind.startswith("TEXT_"):
            if word(event, "role") not in ("", "assistant"):
                self._prompt = self._message
            if self._message != self._prompt:
                self.read_in_turn(self._message, event)
        elif kind == "TOOL_CALL_RESULT":
            self.calls.result(self._call, get(event, "content"))
        elif kind == "TOOL_CALL_END":
            self.calls.end(self.calls.find(self._call))
        elif kind.startswith("TOOL_"):
            self.calls.add(self.calls.find(self._call, word(event, "toolCallName")), get(event, "delta"))
        elif kind == "MESSAGES_SNAPSHOT":
            self._last = next(reversed(items(event, "messages")), None)
        elif kind == "RUN_FINISHED":
            self.flush()
            if not self.messages and word(self._last, "role") == "assistant":
                self.out.say(get(self._last, "content"), part=word(self._last, "id"))
            self._last = None
            self.out.stop(get(event, "outcome", "type") or get(event, "outcome") or "success")
        else:
            self.out.say(get(event, "delta"), reasoning=True, part=self._message)
        return True

    def read_piece(self, id: str, piece: Any) -> bool:
        self.out.say(get(piece, "delta"), part=id)
        return word(piece, "type") == "TEXT_MESSAGE_CONTENT"
