"""pydantic-ai's events: the parts of each response, the results of tools, and the result of the run."""

from typing import Any

from rillmark.providers.fields import get, items, number, word
from rillmark.providers.provider import Provider
from rillmark.vocabulary import Citation

_EVENTS = (
    *("part_delta", "part_start", "part_end", "model_response_rejected", "agent_run_result"),
    *("function_tool_call", "function_tool_result", "output_tool_call", "output_tool_result"),
)


class PydanticAi(Provider):
    _origin: object = ()

    def read(self, event: Any, kind: str) -> bool:
        if kind not in _EVENTS:
            return False
        part, index = get(event, "part|delta|result"), word(event, "index")
        if kind == "part_start":
            self._start_part(event, part, index)
        elif kind == "part_delta":
            self._read_content(part, index)
        elif kind == "part_end":
            self.text.flush()
            self.out.awaits_end = False  # a single response's events have no other end
            if call := self.calls.by_index.get(index):
                self.calls.end(call, get(part, "args"))
        elif kind == "model_response_rejected":
            self.text.restart()
            if all(get(event, name) == get(self._origin, name) for name in ("run_step", "attempt")):
                self.out.withdraw_step()  # otherwise that response had no parts
            self.out.awaits_end = True
        elif kind == "agent_run_result":
            self._read_end(get(part, "response"), get(part, "usage"))
        elif kind.endswith("_call"):
            call = self.calls.find(word(part, "tool_call_id"), word(part, "tool_name"))
            self.calls.end(call, get(part, "args"))
        else:
            self._read_result(part)
        return True

    def finish(self, source: object) -> None:
        """The events of a single response do not say how it ended, but their stream does."""
        if not self.out.has_ended and type(source).__module__.startswith("pydantic_ai."):
            response = source.get() if hasattr(source, "get") else get(source, "response")
            if response is not None:
                self._read_end(response, get(response, "usage"))

    def _start_part(self, event: Any, part: Any, index: str) -> None:
        kind, origin = word(part, "part_kind"), get(event, "origin")
        self.text.restart()
        self.calls.by_index.pop(index, None)
        if origin != self._origin:  # another response, which may yet be rejected
            self._origin = origin
            self.out.start_step()
        if not kind == word(event, "previous_part_kind") == "text":  # a cited passage is a part of its own
            self.out.new_block()
        if kind.endswith("tool-call"):
            self.calls.start(word(part, "tool_call_id"), word(part, "tool_name"), index)
        if kind.endswith("tool-return"):
            self._read_result(part)
        else:
            self._read_content(part, index)

    def _read_content(self, part: Any, index: str) -> None:
        kind = word(part, "part_kind|part_delta_kind")
        self.expect_end(kind in ("text", "thinking") or index in self.calls.by_index)
        if kind == "text":
            for citation in items(part, "citations|citations_delta"):
                self._cite(citation)
            self.text.say(get(part, "content|content_delta"))
        elif kind == "thinking":
            self.out.say(get(part, "content|content_delta"), reasoning=True)
        elif call := self.calls.by_index.get(index):
            call.add_name(word(part, "tool_name_delta"))
            if isinstance(arguments := get(part, "args|args_delta"), str):
                self.calls.add(call, arguments)
            elif isinstance(arguments, dict):
                call.values = (call.values or {}) | arguments

    def _cite(self, citation: Any) -> None:
        start, end = number(citation, "anchor", "start"), number(citation, "anchor", "end")
        for source in items(citation, "sources"):
            title, quote = word(source, "title|document_id"), "\n".join(map(word, items(source, "excerpts")))
            self.text.cite(Citation(word(source, "url"), title, quote), end, start)

    def _read_result(self, part: Any) -> None:
        failed = word(part, "outcome") not in ("", "success") or word(part, "part_kind") == "retry-prompt"
        id, name = word(part, "tool_call_id"), word(part, "tool_name")
        self.calls.result(id, get(part, "content"), name, failed=failed)

    def _read_end(self, response: Any, usage: Any) -> None:
        self.out.count(usage, "input_tokens", "output_tokens", "details.reasoning_tokens")
        details, state = get(response, "provider_details"), word(response, "state")
        own, reason = get(details, "finish_reason"), get(response, "finish_reason")
        self.out.stop((own or reason) if state in ("", "complete") else state)
        # It makes up a "stop" for a cut stream of OpenAI's format, whose details then hold only a time.
        made_up = reason == "stop" and get(details, "timestamp")
        # Models made for tests give no reason either, and have no address.
        self.out.awaits_end = not own and bool(made_up or (not reason and get(response, "provider_url")))
