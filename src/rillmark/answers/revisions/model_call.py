"""One call of a caller's model: its wait, its text, and how it ended."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable
from contextlib import aclosing, closing
from dataclasses import replace
from inspect import isawaitable, iscoroutine
from typing import Any, TypeAlias

from rillmark.answers.revisions.events import Wait, WaitEnd
from rillmark.containers.events import Event
from rillmark.providers.async_sources import AsyncItems, abatches
from rillmark.providers.reader import PartReader
from rillmark.providers.sources import check_source, outputs
from rillmark.stream.options import Options
from rillmark.stream.parser import TextProbe
from rillmark.stream.parts import NOWHERE, Finish, Part, ReasoningText, Reset, TextEnd

#: Takes a prompt. Returns a `ModelStream`, anything that one reads, or an awaitable of either.
Generate: TypeAlias = Callable[[str], object]


class _NeedsLoopError(TypeError):
    """The caller's mistake, and so no failure of the model."""


class ModelCall:
    """`has_text` says that more than reasoning and blanks arrived. A model's exception becomes `error`."""

    parts: list[Part]
    has_text: bool
    _probe: TextProbe

    def __init__(self, stage: str, options: Options, on_loop: bool) -> None:
        self._stage, self._options, self._on_loop = stage, options, on_loop
        self._began = self._call_seconds = 0.0
        self._ending: Finish | None = None
        self.error: Exception | None = None
        self.finish = Finish(*NOWHERE)
        self._start_text()

    @property
    def text(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def text_end(self) -> TextEnd:
        return TextEnd(self.finish.outcome == "complete")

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
    ) -> AsyncGenerator[Part, None]:
        """The wait lasts until there is text, or to the end if it is `hidden`. `on_text` comes first."""
        yield Wait(*NOWHERE, self._stage, time.time())
        self._began, waiting = time.monotonic(), True
        try:
            async with aclosing(self._read(generate, prompt)) as parts:
                async for part in parts:
                    self._note(part)
                    if hidden or isinstance(part, Finish | TextEnd):
                        continue
                    if waiting and self.has_text:
                        waiting = False
                        for event in self._end_wait(on_text):
                            yield event
                    yield part
        except _NeedsLoopError:
            raise
        except Exception as error:
            self.error = error
        self.has_text = self.has_text or self._probe.shows_at_end()
        self.finish = self._timed_finish()
        if waiting:
            for event in self._end_wait(on_text):
                yield event
        if not hidden and self.parts:
            yield self.text_end

    def _start_text(self) -> None:
        self.parts = []
        self.has_text = False
        self._probe = TextProbe(self._options)

    def _note(self, part: Part) -> None:
        if isinstance(part, Reset):
            self._start_text()
        elif isinstance(part, Finish):
            self._ending = part
        elif not isinstance(part, Event | TextEnd):
            self.parts.append(part)
            self.has_text = self.has_text or (
                isinstance(part, str | ReasoningText) and self._probe.shows(part)
            )

    def _end_wait(self, on_text: Event | None) -> list[Event]:
        end = WaitEnd(*NOWHERE, self._stage, time.monotonic() - self._began)
        return [end, on_text] if on_text and self.has_text else [end]

    async def _read(self, generate: Generate, prompt: str) -> AsyncGenerator[Part, None]:
        source = await asyncio.to_thread(generate, prompt) if self._on_loop else generate(prompt)
        if not self._on_loop and (isawaitable(source) or _is_async_only(source)):
            if iscoroutine(source):
                source.close()
            raise _NeedsLoopError("this model is async: read the run with `async for`, aevents or apatches")
        stream: Any = await source if isawaitable(source) else source
        self._call_seconds = time.monotonic() - self._began
        reader = PartReader(clock=time.monotonic, may_be_empty=True)
        if not self._on_loop:
            check_source(stream)
            with closing(outputs(stream, reader)) as read:
                for part in read:
                    yield part
            return
        async with aclosing(AsyncItems(stream)) as items, aclosing(abatches(items, reader)) as aread:
            async for batch in aread:
                for part in batch:
                    yield part

    def _timed_finish(self) -> Finish:
        """Much of a provider's delay passes inside `generate`, before its stream's clock starts."""
        finish = self._ending
        if finish is None:
            finish = Finish(*NOWHERE, "error", truncated=True, error=self.failure)
        elif self.error and finish.outcome != "failed":  # as when closing the stream raised
            finish = replace(finish, error=type(self.error).__name__)
        token, text = (
            None if seconds is None else seconds + self._call_seconds
            for seconds in (finish.time_to_first_token, finish.time_to_first_text)
        )
        total = time.monotonic() - self._began
        return replace(finish, time_to_first_token=token, time_to_first_text=text, total_time=total)


def _is_async_only(source: object) -> bool:
    return isinstance(source, AsyncIterable) and not isinstance(source, Iterable)
