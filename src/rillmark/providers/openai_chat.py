"""OpenAI's chat completions, and the many services that imitate them."""

from dataclasses import replace
from typing import Any

from rillmark.providers.errors import ProviderError
from rillmark.providers.fields import error_message, first_answer, get, items, word
from rillmark.providers.passage import citation_of
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript, is_good
from rillmark.vocabulary import Citation

#: `chat.completions.stream()` wraps each chunk, and so does Mistral's SDK, in an event with no type.
_ENVELOPES = {"chunk": "chunk", "": "data"}


class OpenAiChat(Provider):
    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._listed: set[tuple[int, str]] = set()

    def read(self, event: Any, kind: str) -> bool:
        if kind in _ENVELOPES and get(event, "choices") is None:
            event = get(event, _ENVELOPES[kind])
        if get(event, "choices") is None:
            return False
        choice = first_answer(event, "choices")
        self.expect_end()
        is_last = get(choice, "finish_reason") or self.out.has_ended
        if not is_last:
            self._read_sources(event, labelled=True)
        if delta := get(choice, "delta") or (not self.text.length and get(choice, "message")):
            self._read_delta(delta)
        else:
            self._say(get(choice, "text"))
        if is_last:
            self._read_sources(event, labelled=self.text.has_markers)
        usage = get(event, "usage") or get(event, "x_groq", "usage")
        self.out.count(
            usage, "prompt_tokens", "completion_tokens", "completion_tokens_details.reasoning_tokens"
        )
        if error := get(choice, "error"):
            raise ProviderError(error_message(error))
        if reason := get(choice, "finish_reason"):
            # OpenRouter and LiteLLM say "stop" for a word of the provider's that they have no match for.
            native = word(get(choice, "provider_specific_fields") or choice, "native_finish_reason")
            self.out.stop(native if native and is_good(word(reason)) and not is_good(native) else reason)
        return True

    def finish(self, source: object) -> None:
        """LiteLLM's chunks say "stop" for any word of the provider's, or none. Its stream knows better."""
        if hasattr(source, "received_finish_reason") and not (self.out.truncated or get(source, "is_mock")):
            received = word(source, "received_finish_reason|intermittent_finish_reason")
            if not (received or get(source, "received_any_finish_reason")):
                self.out.awaits_end = True
            elif received and not is_good(received):
                self.out.stop(received)

    def _read_delta(self, delta: Any) -> None:
        content = get(delta, "content")
        if word(delta, "role") == "tool":
            self.calls.result(word(delta, "tool_call_id"), content)
            return
        if reasoning := get(delta, "reasoning_content") or get(delta, "reasoning"):
            self._think(reasoning)
        else:
            for detail in items(delta, "reasoning_details"):
                self._think(get(detail, "text|summary"))
        for annotation in items(delta, "annotations"):
            self.text.annotate(annotation)
        self._say(content or get(delta, "audio", "transcript"))
        for block in items(content):
            self._read_block(block)
        self.out.refuse(get(delta, "refusal"))
        legacy = get(delta, "function_call")
        for call in items(delta, "tool_calls") or ([{"function": legacy}] if legacy else []):
            function, id = get(call, "function|custom"), word(call, "id")
            name, arguments = word(function, "name"), get(function, "arguments|input")
            self.expect_end(name or arguments)
            self.calls.add_indexed(word(call, "index"), "" if id == "null" else id, name, arguments)

    def _read_block(self, block: Any) -> None:
        """Mistral's content may be a list."""
        kind = word(block, "type")
        for thought in items(block, "thinking"):
            self._think(get(thought, "text"))
        if kind == "text":
            self._say(get(block, "text"))
        elif kind == "tool_reference":
            self.text.cite(Citation(word(block, "url"), word(block, "title"), word(block, "description")))
        for reference in items(block, "reference_ids"):
            self.text.cite(Citation(title=word(reference)))

    def _read_sources(self, event: Any, *, labelled: bool) -> None:
        """Perplexity repeats in every chunk the list that its text's `[1]` points into."""
        if not get(event, "citations|search_results"):
            return
        results = [citation_of(result) for result in items(event, "search_results")]
        by_url = {result.url: result for result in results}
        listed = [by_url.get(word(url)) or Citation(word(url)) for url in items(event, "citations")]
        for number, source in enumerate(listed or results, 1):
            if source.url and (number, source.url) not in self._listed:
                self._listed.add((number, source.url))
                self.text.cite(replace(source, label=str(number)) if labelled else replace(source, claim=""))

    def _say(self, text: Any) -> None:
        self.expect_end(text)
        self.text.say(text)

    def _think(self, text: Any) -> None:
        self.expect_end(text)
        self.out.say(text, reasoning=True)
