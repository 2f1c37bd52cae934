"""Two models. The `step` of each takes OpenAI's messages, and gives rillmark's parts."""

import asyncio
import inspect
import os
import re
from pathlib import Path

from agent import TOOLS

import rillmark

# In our own words, since the endpoint's may quote the key.
REFUSALS = {
    401: "The model's API key is wrong or missing. Set OPENAI_API_KEY, and restart the server.",
    402: "The model's account has no credit left.",
    403: "The API key may not use this model. Check OPENAI_API_KEY and --model, and restart the server.",
    404: "The endpoint has no such model. Check --model and --base-url, and restart the server.",
}


class Refused(Exception):
    """Asking again would not help. The message is fit for the reader."""


class Endpoint:
    """Any server that speaks OpenAI's chat completions."""

    note = "Answers come from a model, and can be wrong."
    suggestions = ("How many days are left in this year?", "Compare three sorting algorithms in a table.")

    def __init__(self, name, base_url, offer_tools):
        from openai import AsyncOpenAI

        self.name = name
        # A local server needs no key, but the client insists on one.
        key = os.environ.get("OPENAI_API_KEY") or "none"
        self._client = AsyncOpenAI(base_url=base_url, api_key=key, timeout=120)
        self._tools = {"tools": [describe(tool) for tool in TOOLS.values()]} if offer_tools else {}

    async def step(self, messages):
        from openai import APIStatusError

        completions = self._client.chat.completions
        try:
            chunks = await completions.create(model=self.name, messages=messages, stream=True, **self._tools)
        except APIStatusError as error:
            status = 402 if error.code == "insufficient_quota" else error.status_code
            if status in (408, 409, 429) or status >= 500:
                raise
            other = f"The model refused the request ({status}). The server's log says why."
            raise Refused(REFUSALS.get(status, other)) from error
        async with rillmark.ModelStream(chunks) as stream:
            async for part in stream.aparts():
                yield part


def describe(tool):
    properties = {name: {"type": "string"} for name in inspect.signature(tool).parameters}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


class Replay:
    """Types out the files in replies/. Each starts with its question, and a line `@tool {…}` ends a step."""

    name = "Replayed answers"
    note = "These answers are scripted, whatever you ask."

    def __init__(self):
        files = sorted(Path(__file__).with_name("replies").glob("*.md"))
        self._scripts = dict(file.read_text("utf-8").split("\n\n", 1) for file in files)
        self.suggestions = tuple(self._scripts)

    async def step(self, messages):
        asked = [index for index, message in enumerate(messages) if message["role"] == "user"]
        in_turn = self.suggestions[(len(asked) - 1) % len(self.suggestions)]
        script = self._scripts.get(messages[asked[-1]]["content"], self._scripts[in_turn])
        step = sum(message["role"] == "tool" for message in messages[asked[-1] :])
        text, *call = re.split(r"^@(\w+) (.*)\n", script, flags=re.MULTILINE)[3 * step : 3 * step + 3]
        await asyncio.sleep(0.5)
        for start in range(0, len(text), 4):
            yield text[start : start + 4]
            await asyncio.sleep(0.02)
        if call:
            yield rillmark.ToolCall(f"call-{step}", *call)
