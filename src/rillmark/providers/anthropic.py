"""Anthropic's Messages: content blocks, each with a start, deltas and a stop."""

from typing import Any

from rillmark.providers.fields import as_json, get, items, word
from rillmark.providers.passage import citation_of
from rillmark.providers.provider import Provider

_EVENTS = (
    *("content_block_delta", "content_block_start", "content_block_stop"),
    *("message_start", "message_delta", "message_stop"),
)


class Anthropic(Provider):
    _after_text = False
    _cited = False
    _handed_over = False

    def read(self, event: Any, kind: str) -> bool:
        is_whole = kind == "message" and word(event, "role") == "assistant" and get(event, "stop_reason")
        if not (kind in _EVENTS or is_whole):
            return False
        self.expect_end(kind in ("message_start", "content_block_start"))
        index = word(event, "index")
        if kind == "content_block_delta":
            self._read_content(get(event, "delta"), index)
        elif kind == "content_block_start":
            self._start_block(get(event, "content_block"), index)
        elif kind == "content_block_stop":
            self._stop_block(index)
        elif kind == "message_start":
            self.out.count(get(event, "message", "usage"), "input_tokens")  # the other is a placeholder
            self._read_blocks(get(event, "message"))
        elif kind == "message_stop":
            self._after_text = self._handed_over = False
            self.out.stop()
        else:
            self._read_blocks(event)
            self._read_end(event if is_whole else get(event, "delta"), get(event, "usage"))
        return True

    def _read_blocks(self, message: Any) -> None:
        for block in items(message, "content"):
            self._start_block(block, "")
            self._stop_block("")

    def _start_block(self, block: Any, index: str) -> None:
        kind, cited = word(block, "type"), get(block, "citations") is not None
        self.text.restart()
        # A cited passage is a block of its own within a sentence, and a fallback model goes on in mid-word.
        self._handed_over |= kind == "fallback"
        if not (self._handed_over or (kind == "text" and self._after_text and (cited or self._cited))):
            self.out.new_block()
        self._after_text, self._cited = kind == "text", cited
        self._handed_over &= kind != "text"
        if kind.endswith("tool_use"):
            call = self.calls.start(word(block, "id|tool_use_id"), word(block, "name"), index)
            call.values = get(block, "input|partial_json")
        elif kind.endswith("tool_result"):
            content = get(block, "content")
            failed = bool(get(block, "is_error")) or word(content, "type").endswith("_error")
            self.calls.result(word(block, "tool_use_id"), _readable(content), failed=failed)
        for citation in items(block, "citations"):
            self.text.cite_at_end(citation_of(citation))
        self._read_content(block, index)

    def _read_content(self, content: Any, index: str) -> None:
        kind = word(content, "type")
        if kind in ("text", "text_delta"):
            self.text.say(get(content, "text"))
        elif kind in ("thinking", "thinking_delta"):
            self.out.say(get(content, "thinking"), reasoning=True)
        elif kind == "input_json_delta":
            self.calls.add(self.calls.at(index), get(content, "partial_json"))
        elif citation := get(content, "citation"):
            self.text.cite_at_end(citation_of(citation))

    def _stop_block(self, index: str) -> None:
        self.text.flush()
        self.calls.end_at(index)

    def _read_end(self, end: Any, usage: Any) -> None:
        self.out.count(usage, "input_tokens", "output_tokens", "output_tokens_details.thinking_tokens")
        if reason := get(end, "stop_reason"):
            if reason == "refusal":
                self.out.refuse(get(end, "stop_details", "explanation"))
            self.out.stop(reason)


def _readable(content: Any) -> Any:
    """A result without its encrypted fields, which are long and only for the model."""
    if isinstance(content, list):
        return [_readable(each) if word(each, "type") else each for each in content]
    fields = as_json(content) if word(content, "type") else None
    if not isinstance(fields, dict):
        return content
    return {name: value for name, value in fields.items() if not name.startswith("encrypted_")}
