"""AG-UI: a run, whose messages and tool calls have a start, pieces and an end, or come as bare chunks."""

from typing import Any

from rillmark.providers.fields import get, items, word
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript
from rillmark.providers.turns import Turns

_FAMILIES = ("RUN_", "TEXT_MESSAGE_", "TOOL_CALL_", "REASONING_", "THINKING_", "MESSAGES_")


class AgUi(Provider):
    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._turns = Turns(self._read_text)
        self._roles: dict[str, str] = {}
        self._message = self._call = ""  # a chunk need not repeat its id
        self._snapshot: list[Any] = []

    def read(self, event: Any, kind: str) -> bool:
        if not kind.startswith(_FAMILIES):
            return False
        self.expect_end(True)
        self._message = word(event, "messageId") or self._message
        self._call = word(event, "toolCallId") or self._call
        for usage in items(event, "usage"):
            self.out.count(usage, "inputTokens", "outputTokens", "reasoningTokens", adds=True)
        if kind.startswith("TEXT_"):
            if self._roles.setdefault(self._message, word(event, "role") or "assistant") == "assistant":
                self._turns.add(self._message, event)
        elif kind == "TOOL_CALL_RESULT":
            self.calls.result(self._call, get(event, "content"))
        elif kind == "TOOL_CALL_END":
            self.calls.end(self.calls.find(self._call))
        elif kind.startswith("TOOL_"):
            self.calls.add(self.calls.find(self._call, word(event, "toolCallName")), get(event, "delta"))
        elif kind == "MESSAGES_SNAPSHOT":
            self._snapshot = items(event, "messages")
        elif kind == "RUN_FINISHED":
            self.flush()
            self.out.stop(get(event, "outcome", "type") or get(event, "outcome") or "success")
        else:
            self.out.say(get(event, "delta"), reasoning=True, part=self._message)
        return True

    def flush(self) -> None:
        self._turns.flush()
        # An agent that does not stream has its answer only at the end of the conversation.
        for last in [] if "assistant" in self._roles.values() else self._snapshot[-1:]:
            self.out.say(word(last, "role") == "assistant" and get(last, "content"), part=get(last, "id"))
        self._snapshot, self._roles = [], {}

    def _read_text(self, id: str, event: Any) -> bool:
        self.out.say(get(event, "delta"), part=id)
        return word(event, "type") == "TEXT_MESSAGE_CONTENT"
