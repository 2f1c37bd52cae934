"""LangChain's messages and their chunks, bare or in the events of `astream_events`."""

from typing import Any

from rillmark.providers.fields import get, items, word
from rillmark.providers.provider import Provider

_REASONS = "finishReason|stopReason|done_reason|status"
_COUNTS = ("input_tokens", "output_tokens", "output_token_details.reasoning")
_ENVELOPES = {"on_chat_model_stream": "chunk", "on_tool_end": "output"}


class LangChain(Provider):
    _gives_reasons = False
    _index = ""

    def read(self, event: Any, kind: str) -> bool:
        if isinstance(event, dict) and (field := _ENVELOPES.get(word(event, "event"))):
            event = get(event, "data", field)
            kind = word(event, "type")
        if kind in ("AIMessageChunk", "ai"):
            self._read_message(event, is_whole=kind == "ai")
        elif kind in ("ToolMessageChunk", "tool") and (id := word(event, "tool_call_id")):
            failed = word(event, "status") == "error"
            self.calls.result(id, get(event, "content"), word(event, "name"), failed=failed)
        else:
            return False
        return True

    def _read_message(self, message: Any, *, is_whole: bool) -> None:
        content, extra = get(message, "content"), get(message, "additional_kwargs")
        pieces = items(message, "tool_calls" if is_whole else "tool_call_chunks")
        # `content_blocks` is the content in LangChain's own terms, whatever the provider.
        blocks = items(content) and (items(message, "content_blocks") or content)
        thought = not blocks and get(extra, "reasoning_content")
        self.expect_end(content or pieces or thought)
        self.out.say(thought, reasoning=True)
        self.text.say(content)
        for block in blocks:
            self._read_block(block)
        self.out.refuse(get(extra, "refusal"))
        for piece in [*pieces, *(items(message, "invalid_tool_calls") if is_whole else ())]:
            self._read_call(piece)
        self.out.count(get(message, "usage_metadata"), *_COUNTS, adds=True)
        is_last = is_whole or word(message, "chunk_position") == "last"
        metadata = get(message, "response_metadata")
        reason = get(metadata, "incomplete_details", "reason") or get(metadata, _REASONS)
        # LangChain marks a last chunk also where the provider's stream was cut.
        self._gives_reasons |= not is_whole and bool(get(metadata, "model_provider"))
        if (reason and reason != "FINISH_REASON_UNSPECIFIED") or (is_last and not self._gives_reasons):
            self.out.stop(reason)
        if is_last:
            self.text.restart()
            self.out.new_block()

    def _read_block(self, block: Any) -> None:
        kind, index = word(block, "type"), word(block, "index")
        if index != self._index:
            self._index = index
            self.text.restart()
        if isinstance(block, str):
            self.text.say(block)
        elif kind == "text":
            for annotation in items(block, "annotations|citations"):
                self.text.annotate(get(annotation, "value") or annotation)
            self.text.say(get(block, "text"))
        elif kind in ("reasoning", "thinking"):
            self.out.say(get(block, "reasoning|thinking"), reasoning=True, part=index)
            for summary in items(block, "summary"):
                self.out.say(get(summary, "text"), reasoning=True, part=(index, word(summary, "index")))
        elif kind in ("server_tool_call", "server_tool_call_chunk"):
            self._read_call(block)
        elif kind == "server_tool_result":
            failed = word(block, "status") == "error"
            self.calls.result(word(block, "tool_call_id"), get(block, "output"), failed=failed)
        else:
            self.out.refuse(get(get(block, "value") or block, "refusal"))

    def _read_call(self, piece: Any) -> None:
        self.calls.add_indexed(
            word(piece, "index"), word(piece, "id"), word(piece, "name"), get(piece, "args")
        )
