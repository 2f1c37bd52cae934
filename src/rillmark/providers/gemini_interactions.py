"""Gemini's interactions: steps, each with a start, deltas and a stop."""

from typing import Any

from rillmark.providers.errors import ProviderError
from rillmark.providers.fields import error_message, get, items, number, word
from rillmark.providers.passage import citation_of
from rillmark.providers.provider import Provider

_EVENTS = (
    *("step.start", "step.delta", "step.stop"),
    *("interaction.created", "interaction.status_update", "interaction.completed"),
)
_COUNTS = ("total_input_tokens", "total_output_tokens", "total_thought_tokens")


class GeminiInteractions(Provider):
    counts_bytes = True
    _step: Any = None
    _resumes = False  # an interaction may take up the last one's text in mid-word

    def read(self, event: Any, kind: str) -> bool:
        if kind not in _EVENTS:
            return False
        index, interaction = word(event, "index"), get(event, "interaction") or event
        status = get(interaction, "status")
        self.expect_end(True)
        self.out.count(get(interaction, "usage") or get(event, "metadata", "total_usage"), *_COUNTS)
        self._resumes |= interaction is not event
        if kind == "step.start":
            self._start_step(get(event, "step"), index)
        elif kind == "step.delta":
            self._read_content(get(event, "delta"), index)
        elif kind == "step.stop":
            self.text.restart()
            self.calls.end_at(index)
        elif status == "failed":
            raise ProviderError("the interaction failed")
        elif status not in ("in_progress", "queued") and (status or kind == "interaction.completed"):
            for place, step in enumerate([] if self._step else items(interaction, "steps")):
                self._start_step(step, str(place))
            self.out.stop(status)
            if not self.out.truncated:
                self.out.new_block()
        return True

    def _start_step(self, step: Any, index: str) -> None:
        self._step, kind = step, word(step, "type")
        if not self._resumes:
            self.out.new_block()
        self._resumes &= kind != "model_output"
        if kind.endswith("_call"):
            self.calls.start(word(step, "id"), word(step, "name") or kind.removesuffix("_call"), index)
        for content in [step, *items(step, "content|summary")]:
            self._read_content(content, index)
        if error := get(step, "error"):
            raise ProviderError(error_message(error))

    def _read_content(self, content: Any, index: str) -> None:
        kind, step = word(content, "type"), word(self._step, "type")
        for note in items(content, "annotations"):
            self.text.cite(citation_of(note), number(note, "end_index"), number(note, "start_index"))
        if kind == "thought_summary" or step == "thought":
            self.out.say(get(get(content, "content") or content, "text"), reasoning=True, part=index)
        elif kind == "text" and not step.endswith("_input"):
            self.text.say(get(content, "text"))
        elif kind == "arguments_delta":
            self.calls.add(self.calls.at(index), get(content, "arguments"))
        elif kind.endswith("_call"):
            call = self.calls.at(index, name=word(content, "name"))
            call.values = get(content, "arguments") or call.values
        elif kind.endswith("_result") and (result := get(content, "result")):
            self.calls.result(word(self._step, "call_id"), result, failed=bool(get(content, "is_error")))
