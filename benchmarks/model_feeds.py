"""Chunks as a model's client gives them, and how a program without rillmark reads those."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from typing import Any

from openai.types.chat import ChatCompletionChunk


def _events(chunks: Sequence[str]) -> list[dict[str, Any]]:
    head = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    choices = [{"delta": {"content": chunk}, "finish_reason": None} for chunk in chunks]
    choices.append({"delta": {}, "finish_reason": "stop"})
    return [head | {"choices": [{"index": 0, **choice}]} for choice in choices]


def as_objects(chunks: Sequence[str]) -> list[ChatCompletionChunk]:
    return [ChatCompletionChunk.model_validate(event) for event in _events(chunks)]


def as_bytes(chunks: Sequence[str]) -> list[bytes]:
    return [f"data: {json.dumps(event)}\n\n".encode() for event in _events(chunks)]


def text_of_objects(objects: Sequence[ChatCompletionChunk]) -> Iterator[str]:
    return (each.choices[0].delta.content or "" for each in objects)


def text_of_bytes(events: Sequence[bytes]) -> Iterator[str]:
    return (json.loads(each[6:])["choices"][0]["delta"].get("content", "") for each in events)


def on_a_loop(output: Callable[[AsyncIterator[Any]], AsyncIterator[object]], items: Sequence[Any]) -> None:
    async def source() -> AsyncIterator[Any]:
        for item in items:
            yield item

    async def read() -> None:
        async for _ in output(source()):
            pass

    asyncio.run(read())
