"""The async forms. Each takes the sources of its twin, and async ones too."""

from collections.abc import AsyncIterable
from typing import TypeVar

from rillmark._code import BlockDriver
from rillmark.answers.diagnostics import CheckOptions, Diagnostic, checker
from rillmark.containers.events import Event
from rillmark.providers.async_sources import arendered, collected, each_changed, relayed
from rillmark.providers.relay import Relay
from rillmark.providers.sources import AnySource
from rillmark.render.html.final import HtmlPieces, WholeHtml
from rillmark.render.html.live.frames import Frame, PatchRenderer
from rillmark.render.html.options import HtmlOptions
from rillmark.serve.backpressure import QueuedEventOptions, QueuedHtmlOptions, event_backlog, frame_backlog
from rillmark.stream.code_blocks import CodeBlock, CodeOptions
from rillmark.stream.driver import Renderer
from rillmark.stream.event_list import Change, EventList, changed
from rillmark.stream.options import Options, Takes

_Output = TypeVar("_Output")


@Takes(Options)
def adrive(source: AnySource, renderer: Renderer[_Output], options: Options) -> Relay[_Output]:
    return arendered(source, renderer, options)


@Takes(QueuedEventOptions)
def aevents(source: AnySource, options: QueuedEventOptions) -> Relay[Event]:
    """Code lines that wait come as a `CodeBatch`, and stale previews not at all."""
    return arendered(source, EventList(live=options.preview), options, event_backlog(options))


@Takes(QueuedHtmlOptions)
def apatches(source: AnySource, options: QueuedHtmlOptions) -> Relay[Frame]:
    """Frames that wait come as one."""
    return arendered(source, PatchRenderer(options), options, frame_backlog(options))


@Takes(HtmlOptions)
async def ato_html(source: AnySource, options: HtmlOptions) -> str:
    return "".join(await collected(source, WholeHtml(options), options))


@Takes(HtmlOptions)
def aiter_html(source: AnySource, options: HtmlOptions) -> Relay[str]:
    return arendered(source, HtmlPieces(options), options)


@Takes(CodeOptions)
def acode_blocks(source: AnySource, options: CodeOptions) -> Relay[CodeBlock]:
    return relayed(source, BlockDriver(options))


@Takes(CheckOptions)
async def acheck(source: AnySource, options: CheckOptions) -> list[Diagnostic]:
    return await collected(source, checker(options), options)


def amap_events(change: Change, events: AsyncIterable[Event]) -> Relay[Event]:
    return each_changed(events, lambda event: changed(change, event))
