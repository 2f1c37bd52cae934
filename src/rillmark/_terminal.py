"""A live terminal, or a notebook's output."""

import sys
from typing import Any, Self

from rillmark.containers.events import Event
from rillmark.engine.errors import InputError
from rillmark.engine.events import Preview
from rillmark.providers.sources import AnySource, Source, SourceDriver, batches, check_source
from rillmark.render.terminal.options import TerminalOptions
from rillmark.render.terminal.renderer import TerminalRenderer
from rillmark.stream.options import Takes


class FedAnswer:
    """An output that draws as it is fed. As a context manager, sync or async, it finishes by itself."""

    _answer: SourceDriver[None]

    def feed(self, chunk: Any) -> None:
        """Take a chunk, a part, an event, or one of a provider's own objects."""
        try:
            self._answer.feed(chunk)
        except (InputError, KeyboardInterrupt) as error:
            self.abort(error)
            raise

    def finish(self) -> None:
        """End the answer."""
        try:
            self._answer.finish()
        except InputError as error:
            self.abort(error)
            raise

    def abort(self, error: BaseException | None = None) -> None:
        """End an answer whose source failed, or was cancelled by `error`."""
        self._answer.abort(error)

    def stop(self) -> None:
        """End an answer that its reader has stopped."""
        self._answer.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            self.finish()
        else:
            self.abort(error)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.__exit__(kind, error, traceback)


class TerminalStream(FedAnswer):
    """Shows one answer. A chunk is on the screen when `feed` returns, and the end leaves the cursor below."""

    @Takes(TerminalOptions)
    def __init__(self, options: TerminalOptions) -> None:
        self._answer = _driver(options)

    def pause(self) -> None:
        """Make room for other output or a prompt. The next chunk goes on below it."""
        if isinstance(self._answer, _ScreenDriver):
            self._answer.screen.pause()


@Takes(TerminalOptions)
def show(source: Source, options: TerminalOptions) -> None:
    """Show a source as it arrives. If it fails, the text so far stays."""
    read_all(source, _driver(options))


@Takes(TerminalOptions)
async def ashow(source: AnySource, options: TerminalOptions) -> None:
    await aread_all(source, _driver(options))


def read_all(source: Source, driver: SourceDriver[None]) -> None:
    check_source(source)
    for _ in batches(source, driver):
        pass


async def aread_all(source: AnySource, driver: SourceDriver[None]) -> None:
    from rillmark.providers.async_sources import relayed

    async for _ in relayed(source, driver):
        pass


class _ScreenDriver(SourceDriver[None]):
    """Previews that come as events stand in for checkpoints."""

    def __init__(self, screen: TerminalRenderer, options: TerminalOptions) -> None:
        super().__init__(screen, options)
        self.screen = screen

    def _take_event(self, event: Event) -> None:
        super()._take_event(event)
        if isinstance(event, Preview):
            self.screen.spill(self._standing_events(), self.preview())


def _driver(options: TerminalOptions) -> SourceDriver[None]:
    if _goes_to_kernel(options):
        from rillmark.render.notebook import NotebookRenderer, serves_a_notebook

        if serves_a_notebook():
            return SourceDriver(NotebookRenderer(options), options)
    renderer = TerminalRenderer(options)
    return _ScreenDriver(renderer, options) if renderer.live else SourceDriver(renderer, options)


def _goes_to_kernel(options: TerminalOptions) -> bool:
    """Output that is redirected or captured stays text."""
    by_default = options.file is None and (options.console is None or options.console.is_jupyter)
    return by_default and type(sys.stdout).__module__ == "ipykernel.iostream"
