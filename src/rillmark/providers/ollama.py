"""Ollama's chat and generate endpoints."""

from typing import Any

from rillmark.providers.fields import get, items, word
from rillmark.providers.provider import Provider


class Ollama(Provider):
    def read(self, event: Any, kind: str) -> bool:
        if kind or not isinstance(get(event, "done"), bool):
            return False
        out, calls, message = self.out, self.calls, get(event, "message") or event
        self.expect_end(True)
        out.say(get(message, "thinking"), reasoning=True)
        if word(message, "role") == "tool":
            calls.result(word(message, "tool_call_id"), get(message, "content"), word(message, "tool_name"))
        else:
            out.say(get(message, "content|response"))
        for call in items(message, "tool_calls"):
            function = get(call, "function")
            calls.end(calls.start(word(call, "id"), word(function, "name")), get(function, "arguments"))
        if get(event, "done"):
            out.count(event, "prompt_eval_count", "eval_count")
            out.stop(get(event, "done_reason"))
            out.new_block()
        return True
