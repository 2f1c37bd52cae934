"""OpenAI's Responses: items that are added, grow by deltas, and are repeated whole when they are done."""

from typing import Any

from rillmark.providers.errors import ProviderError
from rillmark.providers.fields import error_message, get, items, word
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript

_OTHER_CALLS = ("program", "mcp_approval_request", "mcp_list_tools")
_ARGUMENTS = "arguments|input|code|actions|action|operation|queries|revised_prompt"
_COUNTS = ("input_tokens", "output_tokens", "output_tokens_details.reasoning_tokens")
_AGENT_RESULTS = ("tool_output", "handoff_occured")  # sic
_ARGUMENT_DELTAS = (
    *("function_call_arguments.delta", "mcp_call_arguments.delta", "custom_tool_call_input.delta"),
    *("code_interpreter_call_code.delta", "shell_call_command.delta"),
)


class OpenAiResponses(Provider):
    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._answers: dict[str, str] = {}  # the call that the item in a place answers
        self._streamed: set[str] = set()  # types of item with deltas, which are not to be read again whole
        self._has_items = False

    def read(self, event: Any, kind: str) -> bool:
        if not kind and word(event, "object") == "response":  # the server ignored `stream`
            self.expect_end(True)
            self._read_end(event, "")
        elif kind.startswith("response."):
            self._read_event(event, kind.removeprefix("response."))
        else:
            return False
        return True

    def _read_event(self, event: Any, kind: str) -> None:
        # Some gateways give each delta a new `item_id`, so that counts only where there is no index.
        place = word(event, "output_index|item_id") or word(event, "item", "id")
        part, delta = (place, word(event, "content_index|summary_index")), get(event, "delta")
        self.expect_end(kind == "created" or delta)
        if kind in ("output_text.delta", "audio.transcript.delta"):
            self._streamed.add("message")
            self.text.enter(part)
            self.text.say(delta, part)
        elif kind in ("reasoning_text.delta", "reasoning_summary_text.delta"):
            self._streamed.add("reasoning")
            self.out.say(delta, reasoning=True, part=(kind, part))
        elif kind == "refusal.delta":
            self._streamed.add("message")
            self.out.refuse(delta)
        elif kind == "output_text.annotation.added":
            self._streamed.add("annotations")
            self.text.enter(part)
            self.text.annotate(get(event, "annotation"))
        elif kind in _ARGUMENT_DELTAS:
            self.calls.add(self.calls.at(place), delta)
        elif kind.endswith(("arguments.done", "input.done", "code.done")) and place in self.calls.by_index:
            self.calls.end(self.calls.at(place), get(event, "arguments|input|code"))
        elif kind == "shell_call_command.added":
            call = self.calls.at(place)
            self.calls.add(call, "\n" * bool(call.pieces) + word(event, "command"))
        elif kind == "shell_call_output_content.delta":
            self._streamed.add("shell_call_output")
            self.calls.result(self._answers.get(place, place), word(delta, "stdout") + word(delta, "stderr"))
        elif kind in ("output_item.added", "output_item.done"):
            self._read_item(get(event, "item"), place, done=kind == "output_item.done")
        elif kind in ("completed", "incomplete", "failed"):
            self._read_end(get(event, "response"), kind)

    def _read_item(self, item: Any, place: str, *, done: bool) -> None:
        kind, id, error = word(item, "type"), word(item, "call_id|id"), get(item, "error")
        failed = bool(error) or word(item, "status") == "failed"
        self.text.flush()
        if kind.endswith("_call") or kind in _OTHER_CALLS:
            name = word(item, "name") or kind.removesuffix("_call")
            # A gateway may give every item one index.
            call = self.calls.at(place, id, name) if done else self.calls.start(id, name, place)
            call.values = get(item, _ARGUMENTS)
            if done:
                self.calls.end(self.calls.by_index.pop(place), call.values)
                result = error or get(item, "output|outputs|results|tools")
                if result is not None or failed:
                    self.calls.result(call.id, result, failed=failed)
        elif not done:
            self._answers[place] = id
            self.out.new_block()
        elif kind == "message":
            self._read_message(item, place)
        elif kind == "reasoning" and kind not in self._streamed:
            for index, block in enumerate(items(item, "content") or items(item, "summary")):
                self.out.say(get(block, "text"), reasoning=True, part=(place, index))
        elif kind.endswith("_output") and kind not in self._streamed:
            self.calls.result(id, get(item, "output|result|tools"), failed=failed)
        self._has_items |= done

    def _read_message(self, item: Any, place: str) -> None:
        is_new = "message" not in self._streamed
        for index, block in enumerate(items(item, "content")):
            if is_new or index:
                self.text.enter((place, str(index)))
            for annotation in [] if "annotations" in self._streamed else items(block, "annotations"):
                self.text.annotate(annotation)
            if is_new:
                self.text.say(get(block, "text"), (place, str(index)))
                self.out.refuse(get(block, "refusal"))
            self.text.flush()

    def _read_end(self, response: Any, kind: str) -> None:
        for index, item in enumerate([] if self._has_items else items(response, "output")):
            self._read_item(item, str(index), done=True)
        self._streamed, self._has_items = set(), False
        self.text.enter(None)
        self.out.new_block()
        self.out.count(get(response, "usage"), *_COUNTS, adds=isinstance(self, OpenAiAgents))
        status = kind if kind in ("incomplete", "failed") else word(response, "status") or kind
        if status == "failed":
            raise ProviderError(error_message(get(response, "error") or "the response failed"))
        self.out.stop(get(response, "incomplete_details", "reason") or status)


class OpenAiAgents(OpenAiResponses):
    """The Agents SDK passes on the events of each response in a run, and adds what its tools gave."""

    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._behavior: Any = None  # the agent's `tool_use_behavior`
        self._unanswered: dict[str, str] = {}  # the latest response's calls, with their names
        self._answered: list[str] = []  # the names of the others

    def read(self, event: Any, kind: str) -> bool:
        if kind == "raw_response_event":
            data = get(event, "data")
            if (kind := word(data, "type")) == "response.created":
                self._unanswered, self._answered = {}, []
            elif kind == "response.output_item.done" and word(data, "item", "type") == "function_call":
                self._unanswered[word(data, "item", "call_id")] = word(data, "item", "name")
            return super().read(data, kind)
        if kind == "agent_updated_stream_event":
            self.expect_end(True)
            self._behavior = get(event, "new_agent", "tool_use_behavior")
        elif kind != "run_item_stream_event":
            return False
        elif word(event, "name") in _AGENT_RESULTS:
            call = word(event, "item", "raw_item", "call_id")
            self._answered.append(self._unanswered.pop(call, ""))
            self.calls.result(call, get(event, "item", "raw_item", "output"))
        return True

    def finish(self, source: object) -> None:
        """No event says that a run was cancelled, or awaits an approval, between two responses."""
        behavior = self._behavior
        goes_on = behavior == "run_llm_again" or (
            isinstance(behavior, dict) and {*self._answered}.isdisjoint(items(behavior, "stop_at_tool_names"))
        )
        if self._unanswered or (self._answered and goes_on):
            self.out.stop("interrupted")
