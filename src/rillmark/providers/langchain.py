"""LangChain's messages and their chunks: bare, in the events of `astream_events`, or in LangGraph's pairs."""

from typing import Any

from rillmark.providers.fields import get, items, word
from rillmark.providers.provider import ParallelProvider

_REASONS = "finishReason|stopReason|done_reason|status"
_COUNTS = ("input_tokens", "output_tokens", "output_token_details.reasoning")
_EVENTS = ("on_chat_model_stream", "on_chat_model_end", "on_chat_model_error", "on_tool_end")
_RESULTS = ("ToolMessageChunk", "tool")


class LangChain(ParallelProvider):
    _gives_reasons = False
    _is_speaking = False
    _ended: str | None = None  # the id of the message that has just ended
    _shortfall = ""  # the reason of a call that fell short, which a later one does not make good

    def read(self, event: Any, kind: str) -> bool:
        run, message = "", get(event, "data") if kind == "messages" else event
        while isinstance(message, tuple) and message:  # a namespace or a mode may stand before the pair
            message = message[-1] if isinstance(message[-1], tuple) else message[0]
            run = word(message, "id")
        if (name := word(event, "event")) in _EVENTS:
            run, message = word(event, "run_id"), get(event, "data", "chunk|output")
            # A call's end repeats what was streamed. Of a cached call there is only the end.
            if name != "on_chat_model_stream" and run in self.messages:
                self.read_in_turn(run, None)
                return True
        kind = word(message, "type")
        if not (kind in ("AIMessageChunk", "ai") or (kind in _RESULTS and word(message, "tool_call_id"))):
            return False
        self.read_in_turn(run, message)
        return True

    def finish(self, source: object) -> None:
        self.flush()
        if self._shortfall and not self.out.awaits_end:
            self.out.stop(self._shortfall)

    def read_piece(self, id: str, piece: Any) -> bool:
        kind, out = word(piece, "type"), self.out
        if kind in _RESULTS:
            call, failed = word(piece, "tool_call_id"), word(piece, "status") == "error"
            self.calls.result(call, get(piece, "content"), word(piece, "name"), failed=failed)
        elif kind:
            self._read_message(piece, is_whole=kind == "ai")
        if kind == "ai" or word(piece, "chunk_position") == "last" or (not kind and self._is_speaking):
            self.text.restart()
            out.new_block()
            self.calls.end_all()
            if id and (out.awaits_end or out.truncated):
                self._shortfall = (out.truncated and out.reason) or "incomplete"
            self._is_speaking = self._gives_reasons = False
            self._ended = word(piece, "id")
        return self._is_speaking

    def _read_message(self, message: Any, *, is_whole: bool) -> None:
        content, extra = get(message, "content"), get(message, "additional_kwargs")
        pieces = items(message, "tool_calls" if is_whole else "tool_call_chunks")
        # `content_blocks` is the content in LangChain's own terms, whatever the provider.
        blocks = items(content) and (items(message, "content_blocks") or content)
        thought = not blocks and get(extra, "reasoning_content")
        is_news = bool(content or pieces or thought or get(extra, "refusal"))
        self._is_speaking |= is_news
        begins_call = self._ended not in (None, word(message, "id")) and not word(message, "chunk_position")
        self._ended = None
        self.expect_end(is_news or begins_call)
        self.out.say(thought, reasoning=True)
        self.text.say(content)
        for block in blocks:
            self._read_block(block)
        self.out.refuse(get(extra, "refusal"))
        for piece in [*pieces, *(items(message, "invalid_tool_calls") if is_whole else ())]:
            self._read_call(piece)
        self.out.count(get(message, "usage_metadata"), *_COUNTS, adds=True)
        metadata = get(message, "response_metadata")
        reason = get(metadata, "incomplete_details", "reason") or get(metadata, _REASONS)
        # LangChain marks a last chunk also where the provider's stream was cut.
        self._gives_reasons |= not is_whole and bool(get(metadata, "model_provider"))
        is_over = is_whole or (word(message, "chunk_position") == "last" and not self._gives_reasons)
        if is_over or (reason and reason != "FINISH_REASON_UNSPECIFIED"):
            self.out.stop(reason)

    def _read_block(self, block: Any) -> None:
        kind, index = word(block, "type"), word(block, "index")
        self.text.enter(index)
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
