"""Passes an answer's events and previews through the filters of extensions.

Invariants:
- Nothing comes out that has not passed every filter, and what comes out is balanced.
- Nothing here raises, since a renderer may be asking for a preview. A filter's error becomes `fault`, and no
  filter is called after that.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from rillmark.containers.events import EndEvent, Event, StartEvent
from rillmark.engine.events import Preview, Revision, TextEvent
from rillmark.extensions.api.extension import EventFilter
from rillmark.stream.nesting import Nesting
from rillmark.stream.parts import Reset, StreamEvent
from rillmark.stream.previews import NO_PREVIEW, changed_by, committed

_Argument = TypeVar("_Argument")


class Tallying:
    """A filter of ours whose whole memory is one function, so that a `Document` can keep it across pieces."""

    tally: Callable[[str], str]


class Concealing(partial[EventFilter]):
    """Makes a filter of ours that hides the secrets which its arguments describe."""


def _in_order(factories: Sequence[Callable[[], EventFilter]]) -> Sequence[Callable[[], EventFilter]]:
    """Secrets are hidden first and all at once, since any filter may change one so that it is not found.

    Where they were listed after another filter, they are also hidden in what that adds.
    """
    found = {at: each for at, each in enumerate(factories) if isinstance(each, Concealing)}
    if not found:
        return factories
    last = max(found)
    joined = partial(found[last].func, *(secret for each in found.values() for secret in each.args))
    ahead = [each for each in factories[:last] if not isinstance(each, Concealing)]
    return [*([joined, *ahead] if ahead else ()), joined, *factories[last + 1 :]]


class Filters:
    def __init__(self, factories: Sequence[Callable[[], EventFilter]]) -> None:
        self._factories = _in_order(factories)
        self.nesting = Nesting()
        self._stages: list[_Stage] = []
        self._passes: list[Callable[[str], bool]] | None = None  # the filters' own tests, if all have one
        self._previewed: Preview | None = None
        self._same_blocks = True  # whether each event so far has left as one event of its kind
        self._shown = NO_PREVIEW  # what the filters made of that, until they are fed again
        self.fault: Exception | None = None
        self.on_start: Callable[[Sequence[object]], None] | None = None  # it gets each document's filters

    def all(self) -> list[EventFilter]:
        return [stage.filter for stage in self._stages]

    def start_document(self) -> None:
        self._stages = []
        self._attempt(self._stages.extend, (_Stage(make()) for make in self._factories))
        if self.on_start:
            self.on_start(self.all())
        tests: list[Any] = [getattr(each, "passes_plain_text", None) for each in self.all()]
        self._passes = tests if all(tests) else None

    def feed(self, events: Iterable[Event]) -> list[Event]:
        output: list[Event] = []
        for event in events:
            if isinstance(event, Reset):
                output += [*self.finish([]), event]
                self.start_document()
            else:
                count = len(output)
                self._attempt(output.extend, self._committing(self._fed(event)))
                self._same_blocks &= len(output) == count + 1 and type(output[-1]) is type(event)
        return output

    def preview(self, preview: Preview) -> Preview:
        if preview is not self._previewed:
            self._attempt(self._show, preview)
        return self._shown

    def passes(self, text: str, preview: Callable[[], Preview]) -> bool:
        """Whether plain text, which only lengthens the latest preview, does the same to what shows of it."""
        if self._passes is None:  # so the filters must see it, and leave both previews as they are
            return self._shown is self._previewed and self.preview(longer := preview()) is longer
        try:
            for passes in self._passes:
                if not passes(text):
                    return False
        except Exception as error:
            self._fail(error)
        return self._shown is not NO_PREVIEW and self.fault is None

    def finish(self, events: list[Event], *, whole: bool = True) -> list[Event]:
        resets = (index + 1 for index, event in enumerate(events) if isinstance(event, Reset))
        first = max(resets, default=0)
        output = self.feed(events[:first])
        self._attempt(output.extend, self._committing(self._finished(events[first:], whole)))
        output += self._committing(committed(self._shown))  # after a fault, the last preview stays
        output += self._committing(self.nesting.closers())
        return output

    def _attempt(self, step: Callable[[_Argument], None], argument: _Argument) -> None:
        if self.fault is None:
            try:
                step(argument)
            except Exception as error:
                self._fail(error)

    def _fail(self, error: Exception) -> None:
        """A loop would swallow a `StopIteration`."""
        self.fault = RuntimeError(f"a filter raised {error!r}") if isinstance(error, StopIteration) else error

    def _committing(self, events: Iterable[Event]) -> Iterator[Event]:
        self._previewed, self._shown = None, NO_PREVIEW
        for event in events:
            self.nesting.follow(event)
            yield event

    def _fed(self, event: Event) -> Iterator[Event]:
        events = [event]
        for stage in self._stages:
            events = [new for old in events for new in stage.feed(old)]
        yield from events

    def _finished(self, last: Iterable[Event], whole: bool) -> Iterator[Event]:
        for stage in self._stages:
            last = stage.finish(last, whole)
        yield from last

    def _show(self, preview: Preview) -> None:
        shown = changed_by(preview, self._previewed_events)
        fits = (shown is preview and self._same_blocks) or self.nesting.fits(shown)
        self._previewed, self._shown = preview, shown if fits else NO_PREVIEW

    def _previewed_events(self, events: Sequence[Event]) -> Sequence[Event]:
        if Revision in map(type, events):
            events = tuple([event for event in events if type(event) is not Revision])
        for stage in self._stages:
            events = stage.preview(events)
        return events


class _Stage:
    """One filter. A revised leaf goes in as a leaf, and is a `Revision` again whenever it comes out."""

    def __init__(self, each: EventFilter) -> None:
        self.filter = each
        # By the start of a leaf that may be revised: which it is among those that the filter gives there.
        self._revisable: dict[int, int] = {}
        # The starts of the leaves that have come out, and of those that were revised.
        self._given: set[int] = set()
        self._revised: set[int] = set()

    def feed(self, event: Event) -> Iterator[Event]:
        if isinstance(event, StreamEvent):  # no part of the document, so a filter sees it only if it asks
            yield getattr(self.filter, "report", lambda event: event)(event)
            return
        fed = self._revise(event.leaf) if isinstance(event, Revision) else list(self.filter.feed(event))
        if isinstance(event, TextEvent) and event.unresolved:
            twins = (each for each in fed if isinstance(each, TextEvent) and each.start == event.start)
            self._revisable[event.start] = max(
                (at for at, each in enumerate(twins) if each.unresolved), default=0
            )
        yield from self._with_revisions(fed)

    def preview(self, events: Sequence[Event]) -> tuple[Event, ...]:
        shown = self.filter.preview(events)
        return tuple(self._without_revisions(shown) if self._revised else shown)

    def _without_revisions(self, events: Iterable[Event]) -> Iterator[Event]:
        """One that the filter holds would show as one more leaf."""
        seen: set[int] = set()
        for event in events:
            if isinstance(event, TextEvent) and event.start in self._revised:
                if event.start in self._given or event.start in seen:
                    continue
                seen.add(event.start)
            yield event

    def finish(self, last: Iterable[Event], whole: bool) -> Iterator[Event]:
        if not whole and (cut_off := getattr(self.filter, "cut_off", None)):
            last = cut_off(tuple(last))
        for event in last:
            yield from self.feed(event)
        yield from self._with_revisions(self.filter.finish())

    def _revise(self, leaf: TextEvent) -> Iterator[Event]:
        held = list(self.filter.preview(()))
        if leaf.start not in self._given and all(event.start != leaf.start for event in held):
            return  # the filter has dropped the leaf
        self._revised.add(leaf.start)
        depth = twins = 0
        for event in self.filter.feed(leaf):
            is_twin = isinstance(event, TextEvent) and event.start == leaf.start
            is_leaf, twins = is_twin and twins == self._revisable.get(leaf.start, 0), twins + is_twin
            was_held = held or event.end > leaf.end or (isinstance(event, EndEvent) and not depth)
            if is_leaf or was_held:
                yield event
            else:  # what the filter puts around the leaf is there already
                depth += isinstance(event, StartEvent) - isinstance(event, EndEvent)

    def _with_revisions(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if isinstance(event, TextEvent) and event.start in self._revisable:
                if event.start in self._given and event.start in self._revised:
                    yield Revision(event.line, event.start, event.end, event)
                    continue
                self._given.add(event.start)
            yield event
