"""Vercel's UI message stream and `fullStream`. Also plain JSON Lines: deltas alone, which announce no end."""

from typing import Any

from rillmark.providers.errors import MalformedEvent, StreamError
from rillmark.providers.fields import error_message, get, word
from rillmark.providers.passage import citation_of
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript

_STARTS = ("start", "start-step", "text-start", "reasoning-start")
_CALL_STARTS = ("tool-input-start", "tool-call-start", "tool-call-streaming-start")
_CALL_DELTAS = ("tool-input-delta", "tool-argument-delta", "tool-call-delta")
_CALL_ENDS = ("tool-input-available", "tool-input-error", "tool-call")


class Vercel(Provider):
    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._has_parts = False  # whether deltas come between starts and ends
        self._step_reason: Any = None
        self._preliminary: dict[str, Any] = {}  # results that a later one will replace

    def read(self, event: Any, kind: str) -> bool:
        out = self.out
        if kind in ("text-delta", "reasoning-delta"):
            text = get(event, "delta|text|textDelta")
            if not isinstance(text, str):
                raise MalformedEvent(f"a {kind} event has no text in its 'delta'")
            out.say(text, reasoning=kind != "text-delta", part=get(event, "id") if self._has_parts else None)
        elif kind.startswith("tool-"):
            return self._read_tool(event, kind)
        elif kind in ("source", "source-url", "source-document"):
            out.add(citation_of(get(event, "source") or event))
        elif kind in _STARTS:
            out.keep()
            out.awaits_end = True
            self._has_parts |= kind in ("text-start", "reasoning-start")
            if kind == "start-step":
                out.start_step()
            if kind != "reasoning-start":
                out.new_block()
        elif kind == "finish-step":
            self._step_reason = get(event, "finishReason")
            return False
        elif kind == "reset-step":
            self._preliminary, self._step_reason = {}, None
            out.withdraw_step()
        elif kind == "abort":
            raise StreamError(f"the stream was aborted: {get(event, 'reason') or 'no reason given'}")
        elif kind == "finish":
            out.count(get(event, "totalUsage|usage"), "inputTokens", "outputTokens", "reasoningTokens")
            reason = get(event, "finishReason") or get(event, "messageMetadata", "finishReason")
            out.stop(get(reason, "unified") or reason or self._step_reason)
        else:
            return False
        return True

    def flush(self) -> None:
        while self._preliminary:
            id = next(iter(self._preliminary))
            self.calls.result(id, self._preliminary.pop(id))

    def _read_tool(self, event: Any, kind: str) -> bool:
        calls, id, name = self.calls, word(event, "toolCallId|id"), word(event, "toolName")
        if kind in _CALL_STARTS:
            calls.start(id, name)
        elif kind == "tool-name-delta":
            calls.find(id).add_name(name or word(event, "delta"))
        elif kind in _CALL_DELTAS:
            calls.add(calls.find(id, name), get(event, "inputTextDelta|argsTextDelta|delta"))
        elif kind in _CALL_ENDS:
            call = calls.find(id, name)
            is_another = call.is_answered or (call.ended and not id)
            calls.end(calls.start(id, name) if is_another else call, get(event, "input|args"))
        elif kind in ("tool-output-available", "tool-result"):
            self._preliminary[id] = get(event, "output|result")
            if not get(event, "preliminary"):
                calls.result(id, self._preliminary.pop(id), name)
        elif not kind.endswith(("-error", "-denied")):
            return False
        if kind.endswith(("-error", "-denied")):
            self._preliminary.pop(id, None)
            error = get(event, "errorText|error") or ("denied" if kind.endswith("-denied") else "")
            calls.result(id, error_message(error), name, failed=True)
        return True
