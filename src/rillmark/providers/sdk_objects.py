"""What can be told of a stream or an event without knowing its provider."""

#: A stream from one of these packages always has events, so one without any has failed.
_SDKS = (
    *("anthropic.", "botocore.eventstream.", "google.genai.", "google.generativeai.", "groq."),
    *("litellm.", "mistralai.", "openai.", "pydantic_ai."),
)
_GENERATOR_SDKS = ("google/genai", "ollama")
_NO_EVENTS = (int, float, list, type(None))
ADVICE = (
    "Pass the SDK's stream itself, once awaited or entered: from the Agents SDK stream_events(), from "
    "LangGraph stream_mode='messages', from LangChain astream_events(version='v2'), from Bedrock the "
    "response's ['stream']. From anything else, pass a generator of its text as str."
)


def is_from_sdk(source: object) -> bool:
    if code := getattr(source, "gi_code", None) or getattr(source, "ag_code", None):
        return any(f"/{package}/" in code.co_filename.replace("\\", "/") for package in _GENERATOR_SDKS)
    return f"{type(source).__module__}.".startswith(_SDKS)


def check_event(item: object) -> None:
    if isinstance(item, _NO_EVENTS):
        raise TypeError(f"a chunk is text, a part or an event, not {type(item).__name__}. {ADVICE}")
