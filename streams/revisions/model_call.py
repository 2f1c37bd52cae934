"""One call of a caller's model: its wait, its text, and how it ended."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from inspect import isawaitable, iscoroutine
from typing import Any, TypeAlias

from ...containers.events import Event
from ...engine.limits import LimitError, Limits
from ...engine.parser import Parser
from ...engine.reasoning import ReasoningText
from ..events import NOWHERE, Finish, Reset
from ..providers.model_stream import ModelStream
from .events import Wait, WaitEnd

#: Takes a prompt. Returns a `ModelStream`, anything that one reads, or an awaitable of either.
Generate: TypeAlias = Callable[[str], object]


class _NeedsLoopError(TypeError):
    """The caller's mistake, and so no failure of the model."""


class ModelCall:
    """`has_text` says that more than reasoning and blanks arrived. A model's exception becomes `error`."""

    chunks: list[str]
    has_text: bool
    _probe: Parser

    def __init__(self, stage: str, dialect: str, limits: Limits, on_loop: bool) -> None:
        self._stage, self._dialect, self._limits, self._on_loop = stage, dialect, limits, on_loop
        self._model: ModelStream | None = None
        self._began = self._call_seconds = 0.0
        self.error: Exception | None = None
        self.finish = Finish(*NOWHERE)
        self._start_text()

    @property
    def text(self) -> str:
        return "".join(chunk for chunk in self.chunks if not isinstance(chunk, ReasoningText))

    @property
    def failure(self) -> str | None:
        """Why the text is not a whole answer."""
        if self.error:
            return str(self.error) or type(self.error).__name__
        if self.finish.refused:
            return "the model refused"
        if self.finish.truncated:
            return f"the answer was cut off: {self.finish.reason}"
        return None if self.has_text else "the answer is empty"

    async def stream(
        self, generate: Generate, prompt: str, *, hidden: bool = False, on_text: Event | None = None
    ) -> AsyncGenerator[str | Event, None]:
        """The wait lasts until there is text, or to the end if it is `hidden`. `on_text` comes first."""
        yield Wait(*NOWHERE, self._stage, time.time())
        self._began, waiting = time.monotonic(), True
        try:
            async with aclosing(self._read(generate, prompt)) as chunks:
                async for chunk in chunks:
                    self._note(chunk)
                    if hidden:
                        continue
                    if waiting and self.has_text:
                        waiting = False
                        for event in self._end_wait(on_text):
                            yield event
                    yield chunk
        except _NeedsLoopError:
            raise
        except Exception as error:
            self.error = error
        self.has_text = self.has_text or bool(self._probe.abort())
        self.finish = self._timed_finish()
        if waiting:
            for event in self._end_wait(on_text):
                yield event

    def _start_text(self) -> None:
        self.chunks = []
        self.has_text = False
        self._probe = Parser(self._dialect, reasoning=False, limits=self._limits)

    def _note(self, chunk: str | Reset) -> None:
        if isinstance(chunk, Reset):
            self._start_text()
        else:
            self.chunks.append(chunk)
            self.has_text = self.has_text or self._shows(chunk)

    def _shows(self, chunk: str) -> bool:
        try:
            return bool(self._probe.feed(chunk) or self._probe.preview().events)
        except LimitError:  # The output raises it again, after the text before it.
            return True

    def _end_wait(self, on_text: Event | None) -> list[Event]:
        end = WaitEnd(*NOWHERE, self._stage, time.monotonic() - self._began)
        return [end, on_text] if on_text and self.has_text else [end]

    async def _read(self, generate: Generate, prompt: str) -> AsyncGenerator[str | Reset, None]:
        source = await asyncio.to_thread(generate, prompt) if self._on_loop else generate(prompt)
        if not self._on_loop and (isawaitable(source) or isinstance(source, AsyncIterable)):
            if iscoroutine(source):
                source.close()
            raise _NeedsLoopError("this model is async: read the run with `async for`, aevents or apatches")
        stream: Any = await source if isawaitable(source) else source
        self._call_seconds = time.monotonic() - self._began
        self._model = model = stream if isinstance(stream, ModelStream) else ModelStream(stream)
        if isinstance(model, AsyncIterable):
            async with model:
                async for chunk in model:
                    yield chunk
        elif self._on_loop:
            # One thread, so that after a cancellation the closing queues behind the read that blocks.
            thread, context = ThreadPoolExecutor(1), copy_context()
            try:
                read = partial(context.run, next, model, None)
                while (piece := await asyncio.wrap_future(thread.submit(read))) is not None:
                    yield piece
            finally:
                thread.submit(context.run, model.close)
                thread.shutdown(wait=False)
        else:
            with model:
                for chunk in model:
                    yield chunk

    def _timed_finish(self) -> Finish:
        """Much of a provider's delay passes inside `generate`, before its stream's clock starts."""
        finish = self._model.finish if self._model else None
        if finish is None:
            finish = Finish(*NOWHERE, "error", truncated=True, error=self.failure)
        token, text = (
            None if seconds is None else seconds + self._call_seconds
            for seconds in (finish.time_to_first_token, finish.time_to_first_text)
        )
        total = time.monotonic() - self._began
        return replace(finish, time_to_first_token=token, time_to_first_text=text, total_time=total)
