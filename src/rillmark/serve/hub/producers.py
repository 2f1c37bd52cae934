"""Reads what an application gave the hub, into a `LiveAnswer`."""

import asyncio
from contextlib import aclosing
from dataclasses import fields
from typing import Any, Protocol

from rillmark.answers.revisions.answer_run import AnswerRun
from rillmark.containers.events import Event
from rillmark.providers.async_sources import abatches
from rillmark.providers.sources import AnySource, SourceDriver
from rillmark.render.html.live.frames import Frame, PatchRenderer
from rillmark.render.html.options import HtmlOptions
from rillmark.serve.hub.event_text import event_text
from rillmark.serve.hub.gathering import Gathering, PendingSource, TooLong
from rillmark.serve.hub.live_answer import LiveAnswer
from rillmark.stream.driver import PartDriver
from rillmark.stream.parts import NOWHERE, Finish, SectionPart, StreamEvent, ToolCall, ToolResult


class Producer(Protocol):
    async def produce(self, answer: LiveAnswer) -> None:
        """Add frames up to an ending. The source's error is raised after them."""

    def stop(self) -> None:
        """Make `produce` end as stopped. It may be called at any time, and again."""

    async def aclose(self) -> None:
        """Close the source, read or not."""


class _KeepingDriver(SourceDriver[Frame]):
    """Keeps the text and the ending in `answer`."""

    answer: LiveAnswer | None = None
    _after_tool = False
    _event_text: PartDriver[str] | None = None

    def feed(self, item: Any) -> list[Frame]:
        if type(item) is str and self._direct:  # which goes past `_take_text`
            self._keep(item)
        return super().feed(item)

    def abort(self, error: BaseException | None = None) -> list[Frame]:
        if isinstance(error, TooLong):
            return self._end(Finish(*NOWHERE, "length", truncated=True))
        return super().abort(error)

    def _start_document(self) -> None:
        super()._start_document()
        self._event_text = None
        if self.answer:
            self.answer.text = []

    def _take_text(self, part: str | SectionPart, text: str) -> None:
        if isinstance(part, str):
            self._keep(text)
        else:
            self._after_tool |= isinstance(part, ToolCall | ToolResult)
        super()._take_text(part, text)

    def _take_event(self, event: Event) -> None:
        super()._take_event(event)
        if not isinstance(event, StreamEvent):
            self._event_text = self._event_text or event_text(self._options)
            self._event_text.feed(event)

    def _keep(self, text: str) -> None:
        if self.answer and text:
            pieces = self.answer.text
            if self._after_tool and pieces and pieces[-1][-1] != "\n" != text[0]:
                pieces.append("\n\n")
            pieces.append(text)
            self._after_tool = False

    def _end(self, finish: Finish) -> list[Frame]:
        if self.answer and self.answer.outcome is None and not self._ended:
            self.answer.usage, self.answer.error = finish.usage, finish.error
            if self._event_text:
                self.answer.text = self._event_text.stop()
        return super()._end(finish)


class SourceProducer:
    def __init__(self, source: AnySource | PendingSource, options: HtmlOptions, max_size: int) -> None:
        self._driver = _KeepingDriver(PatchRenderer(options), options)
        self._parts = Gathering(source, self._driver, max_size)

    async def produce(self, answer: LiveAnswer) -> None:
        self._driver.answer = self._parts.answer = answer
        try:
            async with aclosing(abatches(self._parts, self._driver)) as batches:
                async for batch in batches:
                    for frame in batch:
                        answer.add(frame)
        except TooLong:
            pass
        except asyncio.CancelledError:
            for frame in self._driver.stop():
                answer.add(frame)

    def stop(self) -> None:
        self._parts.stop()

    async def aclose(self) -> None:
        await self._parts.aclose()


class RevisionProducer:
    """A repair or a refinement, with its waits and its notes."""

    def __init__(self, run: AnswerRun, options: HtmlOptions, *, show_errors: bool) -> None:
        self._run = run
        chosen = {field.name: getattr(options, field.name) for field in fields(options)}
        self._frames = run.apatches(**chosen, show_errors=show_errors)
        self._stopping: asyncio.Task[None] | None = None

    async def produce(self, answer: LiveAnswer) -> None:
        try:
            async for frame in self._frames:
                answer.add(frame)
        except asyncio.CancelledError:
            answer.break_off("stopped")
        finally:
            answer.text = [self._run.text]

    def stop(self) -> None:
        # Closed from another task, the stream still gives its reader the last frames.
        self._stopping = self._stopping or asyncio.create_task(self._frames.aclose())

    async def aclose(self) -> None:
        await self._frames.aclose()
