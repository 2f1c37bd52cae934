"""Keeps the matches of a pattern from showing, also while they arrive."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from rillmark.containers.events import EndEvent, Event
from rillmark.engine.events import CodeLine, Paragraph, Revision, TextEvent
from rillmark.extensions.api.extension import Extension
from rillmark.extensions.held_lines import HeldLines, Line
from rillmark.extensions.masking import CONTEXT, COSTLY, Masking, Secret, words_of
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.links import normalize_label
from rillmark.inline.nodes import Inline, merge_text, plain_text
from rillmark.stream.filters import Concealing
from rillmark.vocabulary import INLINE_ENDS, INLINE_STARTS


class _GrowingLeaf:
    """Masks each settled node once. Those in which a match may be under way wait with the tail."""

    def __init__(self, masking: Masking, source: list[Inline], before: str = "") -> None:
        self._masking, self._source, self._before = masking, source, before
        self.count_read = self._depth = 0
        self._pause = 0  # so many more characters wait unread
        self._settled: list[Inline] = []
        self._waiting: list[Inline] = []
        self._clear: list[Inline] = []  # the unsettled nodes, if they show as they are

    def masked(self, inlines: GrowingInlines, *, arriving: bool) -> GrowingInlines:
        # Node by node, so that what settles does not depend on the chunks.
        for node in self._source[self.count_read : inlines.count_settled]:
            self._waiting.append(node)
            self._depth += isinstance(node, INLINE_STARTS) - isinstance(node, INLINE_ENDS)
            self._pause = max(self._pause - len(words_of(node)), 0)
            if not (self._depth or self._pause):
                self._settle()
        self.count_read = inlines.count_settled
        rest = [] if self._pause else merge_text([*self._waiting, *inlines.tail])
        tail = self._masking.inlines(rest, self._before, arriving=arriving)
        self._clear = rest if arriving and tail == rest else []
        is_ascii = inlines.is_ascii and self._masking.is_ascii
        return GrowingInlines(self._settled, tail, is_ascii, inlines.lags or self._pause > 0)

    def passes(self, text: str) -> bool:
        """A long run of such text is refused, so that it settles."""
        nodes, at = self._clear, len(self._clear) - 1
        while at > 0 and isinstance(nodes[at], INLINE_ENDS):
            at -= 1
        if at < 0 or not isinstance(last := nodes[at], str) or len(last) > CONTEXT:
            return False
        nodes[at] = last + text
        return self._masking.inlines(nodes, self._before, arriving=True) == nodes

    def _settle(self) -> None:
        nodes = merge_text(self._waiting)
        words, last = list(map(words_of, nodes)), nodes[-1]
        undecided = self._masking.undecided(words, self._before)
        if undecided > COSTLY:
            self._pause = undecided // 4
        # A short text waits for the next node, which spares it a cut within a word.
        if not undecided or (isinstance(last, str) and len(last) > max(undecided, CONTEXT)):
            text = self._before + "".join(words)
            cut = len(text) - undecided
            self._settled += self._masking.inlines(nodes, self._before, arriving=True)
            self._before, self._waiting = text[:cut][-CONTEXT:], [text[cut:]] if undecided else []


class _GrowingLine:
    """A partial line of code, which may be all of a tool's arguments, as a growing leaf."""

    def __init__(self, masking: Masking, before: str = "") -> None:
        self.read, self.before = "", before
        self._pieces: list[Inline] = []
        self.leaf = _GrowingLeaf(masking, self._pieces, before)

    def masked(self, text: str) -> str:
        end = len(text) - len(text) % CONTEXT
        self._pieces += (text[at : at + CONTEXT] for at in range(len(self.read), end, CONTEXT))
        self.read = text[:end]
        masked = self.leaf.masked(GrowingInlines(self._pieces, [text[end:]]), arriving=True)
        return "".join(cast("list[str]", [*masked.settled, *masked.tail]))


class _Redaction:
    def __init__(self, *secrets: Secret) -> None:
        self._masking = masking = Masking(secrets)
        self._growing: dict[int, _GrowingLeaf] = {}  # by the identity of their settled nodes
        self._line = _GrowingLine(masking)
        self._last: _GrowingLeaf | None = None  # that in which the latest preview ends
        self._held = HeldLines(masking) if masking.spanning else None

    def feed(self, event: Event) -> Iterable[Event]:
        self._growing.clear()
        return self._passed(event, self._held)

    def preview(self, events: Sequence[Event]) -> Iterable[Event]:
        self._last = None
        if self._held and self._held.lines:
            return self._held.front
        held = self._held and HeldLines(self._masking, self._held.before)
        if not (events and isinstance(line := events[-1], CodeLine)):
            shown = self._so_far(events, held)
            last = events[-1].contents() if events and isinstance(events[-1], TextEvent) else ()
            growing = [each for each in last if type(each) is GrowingInlines]
            self._last = self._growing[id(growing[-1].settled)] if growing else None
            return shown
        shown = [new for old in events[:-1] for new in self._passed(old, held)]
        if held and held.lines:
            return [*shown, *held.front]
        before = held.before if held else ""
        if before != self._line.before or not line.text.startswith(self._line.read):
            self._line = _GrowingLine(self._masking, before)
        self._last = self._line.leaf
        return [*shown, replace(line, text=self._line.masked(line.text))]

    def passes_plain_text(self, text: str) -> bool:
        return self._last is not None and self._last.passes(text)

    def cut_off(self, events: Sequence[Event]) -> Iterable[Event]:
        held, self._held = self._held, None
        return self._so_far(events, held)

    def checkpoint(self) -> object:
        return () if self._held is None else None if self._held.lines else self._held.before

    def resume(self, before: str) -> None:
        self._held = HeldLines(self._masking, before)

    def report(self, event: Event) -> Event:
        masked: Event = self._masking.value(event)
        return masked

    def finish(self) -> Iterable[Event]:
        return ()

    def _so_far(self, events: Sequence[Event], held: HeldLines | None) -> list[Event]:
        last = max((index for index, event in enumerate(events) if _has_text(event)), default=0)
        shown = [new for old in events[:last] for new in self._passed(old, held)]
        for event in events[last:]:
            if held and isinstance(event, Line):
                held.lines.append(event)
            else:
                shown += [*(held.release("cut") if held else ()), *self._masked(event, arriving=True)]
        return [*shown, *held.release("cut")] if held else shown

    def _passed(self, event: Event, held: HeldLines | None) -> Sequence[Event]:
        if held and isinstance(event, Line):
            return held.feed(event)
        masked = self._masked(event, arriving=False)
        return [*held.release("block"), *masked] if held and isinstance(event, EndEvent) else masked

    def _masked(self, event: Event, *, arriving: bool) -> list[Event]:
        if not isinstance(event, TextEvent):
            return [event if isinstance(event, Revision) else self._masking.value(event, arriving=arriving)]
        contents = event.contents()
        last = max((index for index, each in enumerate(contents) if not _is_empty(each)), default=0)
        masked = [
            self._content(each, arriving=arriving and index == last) for index, each in enumerate(contents)
        ]
        if isinstance(event, Paragraph) and _is_empty(masked[0]):
            return []
        changed = self._masking.value(event.with_contents(masked))
        if event.unresolved and masked != list(contents):  # a label may be a piece of a match
            text = normalize_label(" ".join(map(plain_text, masked)))
            changed.unresolved = tuple(
                each if each in text else self._masking.secrets[0].mask for each in event.unresolved
            )
        return [changed]

    def _content(self, inlines: Sequence[Inline], *, arriving: bool) -> Sequence[Inline]:
        if type(inlines) is not GrowingInlines:
            return tuple(self._masking.inlines(inlines, arriving=arriving))
        leaf = self._growing.get(id(inlines.settled))
        if leaf is None or leaf.count_read > inlines.count_settled:
            leaf = self._growing[id(inlines.settled)] = _GrowingLeaf(self._masking, inlines.settled)
        return leaf.masked(inlines, arriving=arriving)


def _has_text(event: Event) -> bool:
    """Whether it stands for text of its own, which a provider's citation does not."""
    return event.end > event.start and not isinstance(event, EndEvent | Revision)


def _is_empty(inlines: Sequence[Inline]) -> bool:
    return not (inlines.count_settled or inlines.tail) if type(inlines) is GrowingInlines else not inlines


def redact(pattern: str | re.Pattern[str], mask: str = "[redacted]") -> Extension:
    """Shows `mask` in place of each match. Text that may begin one waits until that is known."""
    compiled = re.compile(pattern)
    if any(match[0] for match in compiled.finditer(mask)):
        raise ValueError(f"the pattern matches in the mask {mask!r}: choose another mask")
    return Extension(filter=Concealing(_Redaction, Secret(compiled, mask)), names=[])
