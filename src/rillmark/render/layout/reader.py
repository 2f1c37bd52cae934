"""The one walk over an answer's events. It gives a painter passages, and holds back those that may change."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal, cast

from rillmark import vocabulary
from rillmark.containers import events as containers
from rillmark.containers.events import Event
from rillmark.engine import events as leaves
from rillmark.engine.events import Preview, TextEvent
from rillmark.inline.nodes import Inline
from rillmark.render.dispatch import Handlers
from rillmark.render.layout.forking import fork
from rillmark.render.layout.item_numbers import ItemNumbers
from rillmark.render.layout.late_links import LateLinks
from rillmark.render.layout.passages import Margin, Margins, Part, Passage
from rillmark.render.layout.wording import Wording, without_tags
from rillmark.stream.parts import Finish, closing_note

#: Items that repeat a number count up, unless a later one shows a tie. So much of them waits for that.
_MOST_HELD, _LONGEST_HELD = 40, 4000


class Reader:
    """One that waits for "all" gives an outermost block once it has ended and its labels are defined.
    A painter may draft the passages that are `held` until then: `mend` hears when one is revised.

    Any other cannot wait for a definition. It offers the revised passage to `mend`, and unless that
    takes it, gives the new addresses as passages of their own.
    """

    _on: Handlers["Reader"] = Handlers()

    def __init__(
        self,
        wording: Wording,
        paint: Callable[[Passage], None],
        *,
        waits_for: Literal["nothing", "ties", "all"] = "ties",
        mend: Callable[[Passage], bool] = lambda passage: False,
    ) -> None:
        self._wording, self._paint, self._mend = wording, paint, mend
        self._patient, self._awaits_ties = waits_for == "all", waits_for != "nothing"
        self._margins: Margins = ()
        self._filled = 0  # so many of them have a passage
        self._block: Event | None = None  # the start of the open code, HTML or table
        self._numbers: ItemNumbers | None = None  # of the list whose next item may come
        self._counted: dict[Margin, list[Margin]] = {}  # by list: held items that repeat a number
        self._held: list[Passage] = []
        self._awaiting: dict[int, Passage] = {}  # a definition, by their start
        self._late_links = LateLinks()
        self._html: list[str] = []
        self._final = True

    @property
    def held(self) -> Sequence[Passage]:
        """It grows, and is a new one after each release."""
        return self._held

    def read(self, events: Iterable[Event]) -> None:
        for event in events:
            self._on[type(event)](self, event)
            if self._held and not self._must_hold():
                self.release()

    def remark(self, text: str) -> None:
        """Say something about the answer, below it."""
        self._add("remark", -1, [text])
        self.release()

    def finish(self, finish: Finish) -> None:
        self.release()
        if note := closing_note(finish, self._wording.labels):
            self.remark(note)

    def preview(self, preview: Preview, *, with_held: bool = True) -> list[Passage]:
        """The passages after the painted ones, if the answer ended here. Partial code is the last."""
        passages = [replace(passage, final=False) for passage in self._held] if with_held else []
        other = self
        if preview.events:
            other = fork(self)
            other._paint, other._final, other._held = passages.append, False, []
            other.read(preview.events)
        if preview.code_partial is not None:
            line = leaves.CodeLine(preview.line, preview.start, preview.end, preview.code_partial)
            passages.append(Passage(line, other._block or line, other._margins, final=False))
        return passages

    def _must_hold(self) -> bool:
        if self._patient:
            return bool(self._margins or self._awaiting)
        held = self._held
        is_short = len(held) <= _MOST_HELD and held[-1].event.end - held[0].event.start <= _LONGEST_HELD
        return is_short and bool(self._counted)

    def release(self) -> None:
        """Paint the held passages as they are."""
        held, self._held, self._counted = self._held, [], {}
        for passage in held:
            self._paint(passage)

    @_on(leaves.ThematicBreak, vocabulary.MathBlock, leaves.CodeLine)
    def _put(self, event: Event, part: Part = "") -> None:
        self._give(Passage(event, self._block or event, self._margins, self._final, part))

    def _give(self, passage: Passage) -> None:
        self._filled = len(self._margins)
        if self._final and (self._patient or self._counted or self._held):
            self._held.append(passage)
        else:
            self._paint(passage)

    def _add(self, part: Part, offset: int, inlines: Sequence[Inline]) -> None:
        self._put(leaves.Paragraph(0, offset, offset, inlines), part)

    @_on(leaves.Paragraph, leaves.Heading, vocabulary.TableRow)
    def _text(self, event: TextEvent) -> None:
        passage = Passage(event, self._block or event, self._margins, self._final)
        if event.unresolved and self._final:
            self._awaiting[event.start] = passage
            self._late_links.await_labels(event)
        self._give(passage)

    @_on(leaves.Definition)
    def _definition(self, event: leaves.Definition) -> None:
        if self._final:
            self._late_links.define(event)
            filled = self._filled
            self._put(event)
            self._filled = filled  # it does not show

    @_on(leaves.Revision)
    def _revision(self, event: leaves.Revision) -> None:
        if not (passage := self._awaiting.get(event.start)):
            return
        if not event.leaf.unresolved:
            del self._awaiting[event.start]
        if not self._patient:
            self.release()  # some of a held passage may have left as it was
        shown, passage.event = passage.event, event.leaf
        if not (self._mend(passage) or self._patient):
            self._late_links.note_missed(cast(TextEvent, shown), event.leaf)
            self._list_addresses(event)

    def _list_addresses(self, after: Event) -> None:
        if self._final and not self._block:
            for inlines in self._late_links.take():
                self._add("address", after.start, inlines)

    @_on(vocabulary.CodeStart, vocabulary.TableStart)
    def _block_start(self, event: Event) -> None:
        self._block = event
        self._put(event)

    @_on(leaves.CodeEnd, vocabulary.TableEnd)
    def _block_end(self, event: Event) -> None:
        self._put(event)
        self._block = None
        self._list_addresses(event)

    @_on(leaves.HtmlStart, leaves.HtmlLine, leaves.HtmlEnd)
    def _raw_html(self, event: Event) -> None:
        if not self._wording.drops_tags:
            is_line, is_start = isinstance(event, leaves.HtmlLine), isinstance(event, leaves.HtmlStart)
            (self._put if is_line else self._block_start if is_start else self._block_end)(event)
        elif self._final and isinstance(event, leaves.HtmlLine):
            self._html.append(event.text)
        elif self._final and isinstance(event, leaves.HtmlEnd):
            lines = (" ".join(line.split()) for line in without_tags("\n".join(self._html)).split("\n"))
            self._put(leaves.Paragraph(event.line, event.start, event.end, ["\n".join(filter(None, lines))]))
            self._html = []

    def _enter(self, margin: Margin) -> None:
        margin.bullets += self._margins[-1].bullets if self._margins else 0
        self._margins += (margin,)
        if margin.title:
            self._add("title", margin.start.start, [margin.title])

    @_on(containers.QuoteStart)
    def _quote_start(self, event: containers.QuoteStart) -> None:
        self._enter(Margin("quote", event))

    @_on(vocabulary.AlertStart)
    def _alert_start(self, event: vocabulary.AlertStart) -> None:
        self._enter(Margin("alert", event, self._wording.title(event)))

    @_on(vocabulary.ReasoningStart)
    def _reasoning_start(self, event: vocabulary.ReasoningStart) -> None:
        self._enter(Margin("reasoning", event, self._wording.labels["reasoning"]))

    @_on(vocabulary.BlockStart)
    def _own_block_start(self, event: vocabulary.BlockStart) -> None:
        self._enter(Margin("block", event, self._wording.title(event)))

    @_on(vocabulary.FootnoteStart)
    def _footnote_start(self, event: vocabulary.FootnoteStart) -> None:
        label = self._wording.clean(" ".join(event.label.split()))
        self._enter(Margin("footnote", event, marker=self._wording.footnote.format(label)))

    @_on(containers.ListStart)
    def _list_start(self, event: containers.ListStart) -> None:
        self._numbers = None if event.number is None else ItemNumbers(event.number)
        self._enter(Margin("list", event, tight=True, bullets=event.number is None))

    @_on(containers.ListLoose)
    def _list_loose(self, event: containers.ListLoose) -> None:
        margins = self._margins
        at = len(margins) - 1 - (margins[-1].kind == "item")
        if self._final:
            margins[at].tight = False
        else:
            self._margins = (*margins[:at], replace(margins[at], tight=False), *margins[at + 1 :])

    @_on(containers.ItemStart)
    def _item_start(self, event: containers.ItemStart) -> None:
        owner = self._margins[-1]
        self._enter(item := Margin("item", event))
        if numbers := self._numbers:
            # The spec only counts. A dialect for readers keeps the numbers that the text gave.
            given = event.number if self._wording.options.grammar.for_readers else None
            item.numbers, jump = numbers.after(numbers.first if given is None else given)
            item.number, item.in_turn = item.numbers.shown, jump is None
            if given is not None and self._final and self._awaits_ties:
                counted = self._counted.pop(owner, [])
                if item.numbers.repeats == len(counted) + 1:  # and none has left
                    self._counted[owner] = [*counted, item]
                for tied in counted if numbers.disproved_by(given) else ():
                    tied.number, tied.in_turn = numbers.first, False
                    self._mark(tied)
        self._mark(item)

    def _mark(self, item: Margin) -> None:
        assert isinstance(item.start, containers.ItemStart)
        bullets, checked = self._wording.bullets, item.start.checked
        signs = [] if item.number is None else [f"{item.number}."]
        signs += [] if checked is None else [self._wording.boxes[checked]]
        item.marker = " ".join(signs) or bullets[(item.bullets - 1) % len(bullets)]

    @_on(containers.QuoteEnd, containers.ItemEnd, containers.ListEnd, vocabulary.FootnoteEnd)
    @_on(vocabulary.AlertEnd, vocabulary.ReasoningEnd, vocabulary.BlockEnd)
    def _leave(self, event: Event) -> None:
        margin = self._margins[-1]
        if not getattr(event, "closed", True):
            self._add("remark", event.start, [f"({self._wording.labels['unfinished']})"])
        elif self._filled < len(self._margins):
            self._add("empty", event.start, ())
        if self._final:
            self._counted.pop(margin, None)
        self._margins, self._numbers = self._margins[:-1], margin.numbers
        self._filled = len(self._margins)
