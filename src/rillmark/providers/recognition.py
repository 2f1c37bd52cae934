"""Hands each event to the provider that knows it."""

from typing import Any

from rillmark.providers.ag_ui import AgUi
from rillmark.providers.anthropic import Anthropic
from rillmark.providers.bedrock import Bedrock
from rillmark.providers.errors import ProviderError
from rillmark.providers.fields import error_message, get, word
from rillmark.providers.framing import DONE
from rillmark.providers.gemini import Gemini
from rillmark.providers.gemini_interactions import GeminiInteractions
from rillmark.providers.langchain import LangChain
from rillmark.providers.ollama import Ollama
from rillmark.providers.openai_chat import OpenAiChat
from rillmark.providers.openai_responses import OpenAiAgents, OpenAiResponses
from rillmark.providers.plain_deltas import PlainDeltas
from rillmark.providers.provider import Provider
from rillmark.providers.pydantic_ai import PydanticAi
from rillmark.providers.transcript import Transcript
from rillmark.providers.vercel import Vercel

_PROVIDERS: tuple[type[Provider], ...] = (
    *(Anthropic, Vercel, PydanticAi, OpenAiResponses, LangChain),
    *(OpenAiChat, Gemini, Ollama, Bedrock, OpenAiAgents, GeminiInteractions, AgUi),
)
_ERRORS = ("error", "RUN_ERROR")
#: Stream helpers and LangChain's chains follow every delta with one of these, which repeats it.
_ECHOES = ("text", "thinking", "content.delta", "on_chain_stream", "on_parser_stream")


class EventReader:
    def __init__(self, transcript: Transcript) -> None:
        self._out = transcript
        self._providers = [provider(transcript) for provider in _PROVIDERS]
        self.deltas = PlainDeltas(transcript)

    @property
    def recognised(self) -> bool:
        return any(provider.has_begun for provider in self._providers)

    def read(self, event: Any) -> None:
        """Unknown events are passed over."""
        out, kind = self._out, word(event, "event_kind|event_type|type")
        if (kind or word(event, "event")) in _ECHOES:
            return
        self.deltas.forget()
        state, count, out.counted = out.state, len(out.parts), None
        if event is DONE:
            out.awaits_end, out.has_ended = False, True
        elif provider := self._read(event, kind):
            is_steady = state == out.state and out.calls.is_idle and provider.text.is_idle and not out.refused
            self.deltas.learn(event, provider.text, out.parts[count:] if is_steady else [])

    def _read(self, event: Any, kind: str) -> Provider | None:
        try:
            for place, provider in enumerate(self._providers):
                if provider.read(event, kind):
                    provider.has_begun = True
                    if place:  # the next event is likely to be this provider's too
                        self._providers.insert(0, self._providers.pop(place))
                    return provider
        finally:  # The provider's own message says more than a finish reason of "error".
            if kind in _ERRORS or word(event, "object") == "error" or (not kind and get(event, "error")):
                raise ProviderError(error_message(event))
        return None

    def finish(self, source: object) -> None:
        self.deltas.forget()
        for provider in self._providers:
            if provider.has_begun:
                provider.finish(source)

    def flush(self) -> None:
        self.deltas.forget()
        for provider in self._providers:
            provider.flush()
        self._out.flush()
