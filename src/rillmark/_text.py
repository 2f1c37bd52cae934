"""Plain text, and sentences to speak."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.providers.sources import (
    AnySource,
    Source,
    SourceDriver,
    check_source,
    outputs,
    rendered,
)
from rillmark.render.layout.written import Written
from rillmark.render.speech.renderer import Speech, SpeechOptions, Stops
from rillmark.render.text.plain import TextOptions, TextWriter
from rillmark.stream.options import Takes
from rillmark.stream.parts import SectionPart

if TYPE_CHECKING:
    from rillmark.providers.relay import Relay


class _SpeechDriver(SourceDriver[str]):
    """Shows the preview at places that the text decides, so that every chunking gives the same sentences."""

    def __init__(self, options: SpeechOptions) -> None:
        self._speech = Speech(options)
        self._stops = Stops(self._speech, lambda: type(self._parser.lines.machine.leaf) is ParagraphLeaf)
        super().__init__(self._speech, options)
        self._may_give = self._stops.may_stop

    def _take_text(self, part: str | SectionPart, text: str) -> None:
        for piece, stops in self._stops.cut(text) if text else [("", False)]:
            super()._take_text(piece if isinstance(part, str) else replace(part, text=piece), piece)
            if stops:
                self._speech.update(self._standing_events(), self.preview())

    def _updated(self) -> list[str]:
        return super()._updated() + self._speech.take()


@Takes(TextOptions)
def to_text(source: Source, options: TextOptions) -> str:
    """The answer without markup or reasoning. Lists, tables and code keep their layout."""
    return "".join(rendered(source, Written(lambda: TextWriter(options)), options))


@Takes(SpeechOptions)
def sentences(source: Source, options: SpeechOptions) -> Iterator[str]:
    """Each sentence as soon as it is certain. The last one of a broken answer says that it broke off."""
    check_source(source)
    return outputs(source, _SpeechDriver(options))


@Takes(TextOptions)
async def ato_text(source: AnySource, options: TextOptions) -> str:
    from rillmark.providers.async_sources import collected  # which loads asyncio

    return "".join(await collected(source, Written(lambda: TextWriter(options)), options))


@Takes(SpeechOptions)
def asentences(source: AnySource, options: SpeechOptions) -> "Relay[str]":
    from rillmark.providers.async_sources import relayed

    return relayed(source, _SpeechDriver(options))
