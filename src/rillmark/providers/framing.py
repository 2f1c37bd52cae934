"""Text cut anywhere in, the JSON values of server-sent events or JSON Lines out."""

import json
import re
from collections.abc import Callable
from io import StringIO
from typing import Any

from rillmark.engine.lines import LINE_ENDING
from rillmark.providers.errors import StreamError

#: Characters in one event or line. Events may carry whole images.
SIZE_LIMIT = 64 << 20
#: Stands for `data: [DONE]`.
DONE = object()

_SSE_LINE = re.compile(r"(?:data|event|id|retry)(?::|$)|:")
_OTHER_FIELD = re.compile(r"[\w.-]+(?::|$)")
_MISPLACED_DATA = re.compile(r'[\s\ufeff]*(?:data ?:|\[?\{\s*")')
_KEEP_ALIVES = ("ping", "keepalive", "keep-alive", "heartbeat")
#: What a server sends in place of a stream: an error, or the whole answer.
_BODIES = ("error", "chat.completion", "response", "message")
_JSON = json.JSONDecoder(strict=False)


def _too_long(line: int) -> StreamError:
    return StreamError(f"one event is longer than {SIZE_LIMIT:,} characters", line)


class JsonLines:
    """`line` is where the latest value began. `stray` is about a line after it that was passed over."""

    def __init__(self, give: Callable[[Any], None]) -> None:
        self._give = give
        self.line = 0
        self.stray: StreamError | None = None
        self._lines_read = 0
        self._partial = StringIO()
        self._value_lines: list[str] = []
        self._size = 0
        self._skippable = "\ufeff"  # the byte order mark, and later the second half of a CRLF
        self._at_end = False

    def feed(self, text: str) -> None:
        if not text:
            return
        text, self._skippable = text.removeprefix(self._skippable), "\n" if text[-1] == "\r" else ""
        lines = LINE_ENDING.split(text) if "\r" in text else text.split("\n")
        rest = lines.pop()
        if lines and self._partial.tell():
            lines[0], self._partial = self._partial.getvalue() + lines[0], StringIO()
        for line in lines:
            self._lines_read += 1
            if not self._value_lines:
                self.line, self._size = self._lines_read, 0
            self._size += len(line) + 1
            if self._size > SIZE_LIMIT:
                raise _too_long(self.line)
            self._take(line)
        if rest:
            self._partial.write(rest)
            if self._partial.tell() > SIZE_LIMIT:
                raise _too_long(self._lines_read + 1)

    def finish(self) -> None:
        """A last value that lacks only its line endings still counts."""
        if self._partial.tell():
            self._at_end = True
            self.feed("\n")
        if self._value_lines:
            self._dispatch()

    def _take(self, line: str) -> None:
        if _SSE_LINE.match(line):
            raise StreamError("this is SSE, not JSON Lines: use --from sse, or format='sse'", self.line)
        if self._value_lines or line.strip():
            self._value_lines.append(line)
            # The body of an HTTP error may be one indented object, from a lone `{` to a lone `}`.
            if self._value_lines[0].rstrip() != "{" or line.rstrip() == "}":
                self._dispatch()

    def _dispatch(self) -> None:
        self._give(self._parse(self._take_value()))

    def _take_value(self) -> str:
        text = "\n".join(self._value_lines).strip()
        self._value_lines.clear()
        return text

    def _parse(self, text: str) -> Any:
        if text == "[DONE]":
            return DONE
        try:
            value, end = _JSON.raw_decode(text)
        except (ValueError, RecursionError):
            end = -1
        if end != len(text):
            raise self._malformed("not valid JSON", text, self.line)
        if not isinstance(value, dict):
            raise self._malformed("not a JSON object", text, self.line)
        return value

    def _malformed(self, problem: str, text: str, line: int) -> StreamError:
        if self._at_end and line > 1:
            return StreamError("the stream was cut short in the middle of an event", line)
        return StreamError(f"{problem}: {text[:60]!r}", line)


class ServerSentEvents(JsonLines):
    _name = ""
    _unprefixed = False  # Gemini's errors, and HTTP error bodies, are JSON with no `data:`

    def _take(self, line: str) -> None:
        if line.startswith("data: ") and not self._unprefixed:
            self._value_lines.append(line[6:])
        elif not line.strip():
            if self._value_lines:
                self._dispatch()
            self._name = ""
        elif self._unprefixed or (line[0] == "{" and not self._value_lines):
            self._unprefixed = True
            self._value_lines.append(line)
            if line[0] in "{}" and line.rstrip().endswith("}") and self._object_ends():
                self._dispatch()
        elif _SSE_LINE.match(line):
            field, _, value = line.partition(":")
            if field == "data":
                self._value_lines.append(value.removeprefix(" "))
            elif field == "event":
                self._name = value.strip()
        elif line.startswith("error:") and (error := line.removeprefix("error:").strip()):  # llama.cpp
            if self._value_lines:
                self._dispatch()
            self._give(self._error(error))
        elif not _OTHER_FIELD.match(line) or (self._at_end and ":" not in line):
            # By the standard this is an unknown field too. It may still explain an end that never comes.
            fault = self._malformed("not a line of SSE", line, self._lines_read)
            if _MISPLACED_DATA.match(line):
                raise fault
            self.stray = self.stray or fault

    def _error(self, text: str) -> dict[str, Any]:
        try:
            return {"type": "error", "error": self._parse(text)}
        except StreamError:
            return {"type": "error", "error": text}

    def _object_ends(self) -> bool:
        return len(self._value_lines) == 1 or self._value_lines[-1].rstrip() == "}"

    def _dispatch(self) -> None:
        text, unprefixed, self._unprefixed = self._take_value(), self._unprefixed, False
        self.stray = None
        if self._name == "error":
            self._give(self._error(text))
        elif text and self._name not in _KEEP_ALIVES:
            value = self._parse(text)
            if unprefixed and not (value.get("error") or value.get("object", value.get("type")) in _BODIES):
                raise StreamError("this is JSON, not SSE: use --from jsonl, or format='jsonl'", self.line)
            self._give(value)


FRAMINGS = {"sse": ServerSentEvents, "jsonl": JsonLines}
