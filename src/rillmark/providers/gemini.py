"""Gemini: each event is a response, whose parts go on from the last one's."""

import re
from dataclasses import replace
from typing import Any

from rillmark.providers.calls import Call
from rillmark.providers.fields import first_answer, get, items, number, word
from rillmark.providers.passage import citation_of
from rillmark.providers.provider import Provider
from rillmark.providers.transcript import Transcript
from rillmark.vocabulary import Citation

_PATH_STEP = re.compile(r"""\[([0-9]{1,9})\]|\[['"](.*?)['"]\]|\.([^.\[]+)""")
_CODE = "code_execution"


class Gemini(Provider):
    counts_bytes = True

    def __init__(self, out: Transcript) -> None:
        super().__init__(out)
        self._call: Call | None = None  # one whose arguments come as values at JSON paths
        self._sources: list[Citation] = []
        self._cited: set[tuple[int, Citation]] = set()

    def read(self, event: Any, kind: str) -> bool:
        if kind or get(event, "candidates|promptFeedback|usageMetadata") is None:
            return False
        candidate, usage = first_answer(event, "candidates"), get(event, "usageMetadata")
        self.expect_end()
        for segment, source in self._new_citations(candidate):
            claimed = replace(source, claim=word(segment, "text") or None)
            self.text.cite(claimed, _end(segment), number(segment, "startIndex") or 0)
        for part in items(candidate, "content", "parts"):
            text = get(part, "text")
            self.expect_end(text)
            if get(part, "thought"):
                self.out.say(text, reasoning=True)
            else:
                self.text.say(text)
            self._read_tool(part)
        self.out.count(usage, "promptTokenCount", "candidatesTokenCount", "thoughtsTokenCount")
        reason = get(candidate, "finishReason")
        if blocked := get(event, "promptFeedback", "blockReason"):
            self.out.stop(blocked, refused=True)
        elif reason and word(reason) != "FINISH_REASON_UNSPECIFIED":
            self.flush()
            self.out.stop(reason)
        return True

    def flush(self) -> None:
        cited = {citation for _, citation in self._cited}
        for source in self._sources:
            if source not in cited:
                self._cited.add((0, source))
                self.text.cite_at_end(replace(source, claim=""))
        self.text.flush()

    def _new_citations(self, candidate: Any) -> list[tuple[Any, Citation]]:
        grounding = get(candidate, "groundingMetadata")
        chunks = items(grounding, "groundingChunks")
        sources = [citation_of(get(chunk, "web|retrievedContext|maps|image")) for chunk in chunks]
        # A stream may repeat the sources so far, or send only the new ones.
        self._sources = sources if sources[: len(self._sources)] == self._sources else self._sources + sources
        found = [
            (get(support, "segment"), self._sources[index])
            for support in items(grounding, "groundingSupports")
            for index in items(support, "groundingChunkIndices")
            if type(index) is int and 0 <= index < len(self._sources)
        ]
        for source in items(candidate, "citationMetadata", "citations|citationSources"):
            found.append((source, citation_of(source)))
        found = [(segment, source) for segment, source in found if (_end(segment), source) not in self._cited]
        self._cited.update((_end(segment), source) for segment, source in found)
        return found

    def _read_tool(self, part: Any) -> None:
        calls = self.calls
        if (call := get(part, "functionCall|toolCall")) is not None:
            self._read_call(call)
        elif (code := get(part, "executableCode")) is not None:
            calls.end(calls.start(word(code, "id"), _CODE), get(code, "code"))
        elif (result := get(part, "codeExecutionResult")) is not None:
            failed = word(result, "outcome") in ("OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")
            calls.result(word(result, "id"), get(result, "output"), _CODE, failed=failed)
        elif (result := get(part, "functionResponse|toolResponse")) is not None:
            response, name = get(result, "response"), word(result, "name|toolType")
            calls.result(word(result, "id"), response, name, failed=bool(get(response, "error")))
        elif get(part, "inlineData|fileData") is not None:
            self.out.new_block()

    def _read_call(self, call: Any) -> None:
        self.expect_end(True)
        self.out.new_block()
        name = word(call, "name|toolName|toolType")
        if self._call and name:
            self.calls.end(self._call)
        if self._call is None or self._call.ended:
            self._call = self.calls.start(word(call, "id"), name)
        self.calls.add(self._call, get(call, "args"))
        for piece in items(call, "partialArgs"):
            self._call.values = self._call.values or {}
            value = get(piece, "stringValue|numberValue|boolValue")
            is_scalar = isinstance(value, str | int | float)  # a later piece would write into anything else
            _put(self._call.values, word(piece, "jsonPath"), value if is_scalar else None)
        if not get(call, "willContinue"):
            self.calls.end(self._call)


def _end(segment: Any) -> int:
    return number(segment, "endIndex") or 0


def _put(arguments: dict[str, Any], path: str, value: Any) -> None:
    """Sets a value, or lengthens a string. A path that does not fit the values so far is a key itself."""
    steps = [int(index) if index else quoted or name for index, quoted, name in _PATH_STEP.findall(path)]
    parent: Any = {"$": arguments}
    key: Any = "$"
    for step in steps:
        if parent[key] is None:
            parent[key] = [] if isinstance(step, int) else {}
        parent, key = parent[key], step
        if isinstance(parent, dict):
            parent.setdefault(key, None)
        elif isinstance(parent, list) and isinstance(key, int) and key <= len(parent):
            parent.extend([None] * (key == len(parent)))
        else:
            steps = []
            break
    if not steps:
        parent, key = arguments, path
        parent.setdefault(key, None)
    parent[key] = parent[key] + value if isinstance(parent[key], str) and isinstance(value, str) else value
