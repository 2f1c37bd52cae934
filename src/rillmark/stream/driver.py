"""Feeds a renderer from parts or from events. It owns decoding, filters, resets and endings, and no I/O.

Invariants:
- A renderer gets no event and no preview that has not passed the filters.
- A renderer gets balanced events. `reset` and `finish` bring the last ones of their document.
- `finish` is called once, however the source ends, and output made before an error is never dropped:
  `finish` or `abort` gives it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from rillmark.containers.events import Event
from rillmark.engine.errors import InputError
from rillmark.engine.events import Definition, Preview
from rillmark.inline.compiling import mypyc_attr
from rillmark.stream.decoding import Chunk, Decoder
from rillmark.stream.options import Options
from rillmark.stream.parser import TextParser, is_quiet
from rillmark.stream.parts import (
    NOWHERE,
    PLAIN_END,
    WAS_REASONING,
    Finish,
    ReasoningText,
    Reset,
    SectionPart,
    StreamEvent,
    TextEnd,
    broken_finish,
    warn_of_reset,
)
from rillmark.stream.previews import NO_PREVIEW
from rillmark.vocabulary import Citation, ReasoningEnd, ReasoningStart

if TYPE_CHECKING:
    from rillmark.engine.preview import Previewer
    from rillmark.stream.filters import Filters
    from rillmark.stream.replay import Replay

_Output = TypeVar("_Output")
_Given = TypeVar("_Given", covariant=True)

#: After every so many characters, a renderer with a `checkpoint` sees the preview.
_STEP = 64
#: So many characters are parsed at once for a renderer that `waits`.
_BATCH = 8192
_UNSEEN = (StreamEvent, Definition)


class Renderer(Protocol[_Given]):
    """Turns events into an output. It may have two attributes, which are false by default.

    `live` asks for previews. `begun` says that it has given output that it cannot take back.
    """

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[_Given]:
        """The events that have become certain, and the preview that follows them."""

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[_Given]:
        """The document is withdrawn. `events` would have ended it, for an output that must stay balanced."""

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[_Given]:
        """The last events, and how the answer ended."""


@mypyc_attr(allow_interpreted_subclasses=True)
class PartDriver(Generic[_Output]):
    """Our own renderers may have further members:

    - `waits` says that it gives nothing before `finish`.
    - `append(text)` gives the output for text that only lengthens the preview's last text, or None.
    - `checkpoint(events, preview)` is called at offsets that do not depend on the chunks.
    - `skips_checkpoint(end)` stands in for one that would do nothing before the offset `end`, and says so.
    - `hear(text)` gets the text as it arrives. No filter has seen that, so it must not show.
    """

    _direct: bool  # whether a `str` may go straight to the parser
    _until_checkpoint: int

    def __init__(self, renderer: Renderer[_Output], options: Options) -> None:
        self._renderer, self._options = renderer, options
        self._live: bool = getattr(renderer, "live", False)
        self._append: Callable[[str], list[_Output] | None] | None = getattr(renderer, "append", None)
        self._filters: Filters | None = None
        if options.extensions and options.filters:
            from rillmark.stream import filters

            self._filters = filters.Filters(options.filters)
        if not self._live:
            self._append = None
        self._checkpoint: Callable[..., None] | None = getattr(renderer, "checkpoint", None)
        self._skips_checkpoint: Callable[[int], bool] | None = getattr(renderer, "skips_checkpoint", None)
        # An extension's functions may count on seeing the text as it comes.
        self._waits: bool = getattr(renderer, "waits", False) and not options.extensions
        self._hear: Callable[[str], None] | None = getattr(renderer, "hear", None)
        self._may_give: Callable[[str], object] | None = None  # output for a chunk within a line
        self._output: list[_Output] = []  # not yet handed on
        self._fault: Exception | None = None
        self._ended = False
        self._repeats_reasoning = False  # which the output has given already, as the answer
        self._in_repeat = False
        self._start_document()

    def feed(self, item: Any) -> list[_Output]:
        """Take a chunk, a part or an event, and return the output for it."""
        try:
            if type(item) is str and self._direct and (self._checkpoint is None or self._counted(item)):
                parser = self._parser
                if self._append and parser.lengthen(item):
                    passes = self._filters is None or self._filters.passes(item, parser.preview)
                    return (passes and self._append(item)) or self._updated()
                events = parser.feed(item)
                if self._filters is None and self._has_answer:
                    if not (events or self._live):
                        return []
                    if not ((parser.sections and parser.sections.withdrawn) or self._repeats_reasoning):
                        return list(self._renderer.update(events, parser.preview() if self._live else None))
                self._commit(events)
            else:
                self._take(item)
        except InputError as error:
            self._fault, self._direct = self._fault or error, False
            raise
        return self._updated()

    def feed_all(self, items: Iterator[Any]) -> Iterator[list[_Output]]:
        """The output of each item that has some."""
        return filter(None, map(self.feed, items)) if self._live else self._feed_joined(items)

    def _feed_joined(self, items: Iterator[Any]) -> Iterator[list[_Output]]:
        """Chunks that cannot give output are joined to the next, which spares each its own parsing."""
        pieces: list[str] = []
        waits, may_give, room = self._waits, self._may_give, 0
        try:
            for item in items:
                if type(item) is str:
                    pieces.append(item)
                    room -= len(item)
                    if room > 0 and (waits or is_quiet(item)) and not (may_give and may_give(item)):
                        continue
                    item, pieces = "".join(pieces), []
                elif pieces:
                    text, pieces = "".join(pieces), []
                    self.feed(text)
                if output := self.feed(item):
                    yield output
                room = _BATCH if waits else self._parser.room_in_line() if self._direct or may_give else 0
        finally:
            if pieces:
                self.feed("".join(pieces))

    def preview(self) -> Preview:
        """A provisional view of the open leaf and the partial line. It never alters committed events."""
        return self._preview(None)

    def finish(self) -> list[_Output]:
        """End the answer. After an `InputError` or a filter's error, this gives the output before it."""
        if self._fault or self._ended:
            return self.abort(self._fault)
        try:
            self._take_end()
            self._end_text(whole=True)
            if fault := self._parser.fault:
                raise fault
        except InputError as error:
            self._fault, self._direct = error, False
            raise
        self._raise_filter_fault()
        return self._end(Finish(*NOWHERE, truncated=True) if self._replay and self._replay.cut else PLAIN_END)

    def abort(self, error: BaseException | None = None) -> list[_Output]:
        """End an answer whose source failed, or was cancelled by `error`. This raises nothing more."""
        return self._end(broken_finish(error))

    def stop(self) -> list[_Output]:
        """End an answer that its reader has stopped."""
        return self.abort(GeneratorExit())

    def work_for(self, item: object = "") -> int:
        """How many characters that came before may be parsed at once when `item`, or the end, comes."""
        text = item if isinstance(item, str) else item.decode("latin-1") if isinstance(item, bytes) else ""
        return self._parser.work_for(text)

    def _counted(self, text: str) -> bool:
        """Count a chunk that need not be cut at a checkpoint."""
        left = self._until_checkpoint - len(text)
        if left <= 0:
            parser, skips = self._parser, self._skips_checkpoint
            commits_nothing = len(text) <= min(parser.room_in_line(), _STEP) and is_quiet(text)
            end = parser.lines.offset + parser.lines.length + len(text)
            if not (skips and commits_nothing and skips(end)):
                return False
            left += _STEP
        self._until_checkpoint = left
        return True

    def _start_document(self) -> None:
        self._parser = TextParser(self._options)
        if self._filters:
            self._filters.start_document()
        self._replay: Replay | None = None
        self._decoder: Decoder | None = None
        self._events: list[Event] = []  # not yet rendered
        self._has_answer = self._options.reasoning  # anything but reasoning that is left out
        self._until_checkpoint = _STEP
        self._has_text = self._text_over = self._direct = False

    def _take(self, item: Any) -> None:
        if self._ended or self._fault:
            raise InputError(f"the document has ended: use a new {type(self).__name__} for the next one")
        if isinstance(item, Chunk):
            if self._decoder is None and not isinstance(item, str):
                self._decoder = Decoder()
            for text in self._decoder.texts(item) if self._decoder else (str(item),):
                self._take_text(text, text)
            in_character = self._decoder and self._decoder.in_character
            must_see_all = self._hear or (self._checkpoint and not self._skips_checkpoint)
            self._direct = self._has_text and not (in_character or must_see_all)
        elif isinstance(item, ReasoningText):
            if taken := self._parser.reasoning_to_take(item):
                self._take_text(taken, taken.text)
        elif isinstance(item, SectionPart):
            self._has_answer = True
            if self._options.tools:
                self._take_text(item, item.text)
        elif isinstance(item, Event):
            self._take_event(item)
        elif isinstance(item, TextEnd):
            self._end_text(whole=item.whole)
        elif not isinstance(item, Citation):
            self._take_other(item)
        elif not self._text_over:
            self._commit(self._parser.feed_part(item))

    def _take_other(self, item: object) -> None:
        raise TypeError(f"a chunk is str, bytes, a part or an event, not {type(item).__name__}")

    def _take_end(self) -> None:
        """The source has ended by itself."""
        for text in self._decoder.finish() if self._decoder else ():
            self._take_text(text, text)

    def _take_text(self, part: str | SectionPart, text: str) -> None:
        if self._replay or self._text_over:
            raise TypeError("text cannot follow a document's events, or its end")
        self._has_text = True
        if self._hear:
            self._hear(text)
        position = 0
        while self._checkpoint and len(text) - position >= self._until_checkpoint:
            self._parse(part, text[position : position + self._until_checkpoint])
            position, self._until_checkpoint = position + self._until_checkpoint, _STEP
            self._checkpoint(self._standing_events(), self.preview)
        self._until_checkpoint -= len(text) - position
        self._parse(part, text[position:])

    def _parse(self, part: str | SectionPart, text: str) -> None:
        if isinstance(part, str):
            self._commit(self._parser.feed(text))
        else:
            self._commit(self._parser.feed_part(part if text == part.text else replace(part, text=text)))

    def _take_event(self, event: Event) -> None:
        if isinstance(event, Reset):
            self._end_text(whole=False)
            self._reset(self._standing_events(), event)
            self._start_document()
        elif isinstance(event, Finish):
            self._output = self._end(event)
        elif isinstance(event, StreamEvent):
            self._commit([event])
        elif self._has_text:
            raise TypeError(f"the event {event.type} cannot follow text: a source gives one or the other")
        else:
            if self._replay is None:
                from rillmark.stream import replay

                self._replay = replay.Replay(self._options)
            self._commit(self._replay.feed(event))

    def _commit(self, events: list[Event]) -> None:
        self._events += self._filters.feed(events) if self._filters and events else events

    def _preview(self, previewer: "Previewer | None") -> Preview:
        if self._text_over or self._repeats_reasoning:
            return NO_PREVIEW
        preview = self._replay.preview() if self._replay else self._parser.preview(previewer)
        return self._filters.preview(preview) if self._filters else preview

    def _raise_filter_fault(self) -> None:
        """The answer ends first. Its last output then comes from `finish` or `abort`."""
        if self._filters and (fault := self._filters.fault):
            self._fault = fault
            self._output = self._end(broken_finish(None))
            raise fault

    def _standing_events(self) -> list[Event]:
        """The events that wait. Where the parser has withdrawn some, the renderer hears of that first."""
        events, self._events = self._events, []
        if (sections := self._parser.sections) and sections.withdrawn:
            sections.withdrawn = False
            index, reset = next((index, each) for index, each in enumerate(events) if type(each) is Reset)
            self._reset(events[:index], reset)
            del events[: index + 1]
            self._has_answer = self._options.reasoning
        self._has_answer = self._has_answer or any(not isinstance(each, _UNSEEN) for each in events)
        if self._repeats_reasoning and events and not self._in_repeat:
            # A filter may have dropped the reasoning.
            self._repeats_reasoning = self._in_repeat = type(events[0]) is ReasoningStart
        if self._repeats_reasoning:
            ends = (index + 1 for index, event in enumerate(events) if type(event) is ReasoningEnd)
            count = next(ends, None)
            self._repeats_reasoning = count is None
            del events[:count]
        return events

    def _reset(self, events: list[Event], reset: Reset) -> None:
        begun = getattr(self._renderer, "begun", False)
        self._output += self._renderer.reset(events, reset)
        self._repeats_reasoning = begun and reset.reason == WAS_REASONING and self._options.reasoning
        self._in_repeat = False
        if begun:
            warn_of_reset(reset)

    def _updated(self) -> list[_Output]:
        if not self._ended and (self._events or self._live):
            events = self._standing_events()
            self._output += self._renderer.update(events, self.preview() if self._live else None)
        self._raise_filter_fault()
        output, self._output = self._output, []
        return output

    def _end_text(self, *, whole: bool) -> None:
        if not self._text_over:
            self._text_over, self._direct = True, False
            events = (self._replay or self._parser).finish(whole=whole)
            if self._filters:
                events = self._filters.finish(events, whole=whole and not (self._replay and self._replay.cut))
            self._events += events

    def _end(self, finish: Finish) -> list[_Output]:
        if not self._ended:
            self._end_text(whole=finish.outcome == "complete")
            if finish.outcome == "complete" and (fault := self._parser.fault):
                raise fault
            if self._filters and finish.error:  # a provider's message may quote a secret
                finish = next((each for each in self._filters.feed([finish]) if type(each) is Finish), finish)
            if self._filters and (error := self._filters.fault):
                # Its message may quote the very text that it was to keep back.
                finish = replace(finish, reason="error", truncated=True, error=type(error).__name__)
            self._ended = True
            events = self._standing_events()
            if finish.outcome == "complete" and not self._has_answer and self._has_hidden_reasoning():
                finish = replace(finish, only_reasoning=True)
            self._output += self._renderer.finish(events, finish)
        output, self._output = self._output, []
        return output

    def _has_hidden_reasoning(self) -> bool:
        if self._replay:
            return self._replay.left_out == {ReasoningStart.type}
        return self._parser.sections is not None and self._parser.sections.has_hidden
