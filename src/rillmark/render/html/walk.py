"""The one walk from events to HTML. It decides what shows, and a `Page` takes that down."""

from collections.abc import Callable, Sequence
from functools import partial

from rillmark import vocabulary
from rillmark.containers import events as containers
from rillmark.containers.events import Event
from rillmark.engine import events as leaves
from rillmark.engine.events import TextEvent
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import Inline
from rillmark.render.dispatch import Handlers
from rillmark.render.footnotes import Footnotes, Note
from rillmark.render.html import footnotes, markup
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.direction import direction_of, no_direction
from rillmark.render.html.escaping import escape
from rillmark.render.html.inlines import InlineHtml
from rillmark.render.html.links import ends_link, unnested
from rillmark.render.html.markup import TagPair
from rillmark.render.html.options import HtmlOptions
from rillmark.render.html.page import CodeLines, Page, Place
from rillmark.render.html.writer import HtmlWriter
from rillmark.render.layout.item_numbers import ItemNumbers
from rillmark.stream.labels import LABELS, title_of
from rillmark.stream.parts import Finish, closing_note
from rillmark.vocabulary import Alignment


class OpenBlock:
    """An open block, other than an item. All that a preview changes in one is to loosen a list."""

    def __init__(self, outer: "OpenBlock | None", place: Place, closing: str) -> None:
        self.outer = outer or self
        self.place, self.closing = place, closing
        self.in_link: bool = outer is not None and (outer.in_link or ends_link(closing))
        self.tight = False  # paragraphs directly inside have no element
        # In a tight list: each bare paragraph, its start, and the elements that it has if the list is loose.
        self.bare: list[tuple[Place, int, Sequence[TagPair]]] | None = None
        self.numbers: ItemNumbers | None = None
        # The items that count up though they repeat a number, each with the start tag that it has in a tie.
        self.counted: Sequence[tuple[Place, str]] = ()
        self.alignments: Sequence[Alignment] = ()
        self.is_body = False  # of a table
        self.code: CodeLines | None = None
        self.is_wrapper = False  # hooks have put it around a block, with which it ends
        # The name of the `finished` hooks that wait for that block, and where it begins in the kept events.
        self.awaited: tuple[str, int] | None = None


_on: Handlers["Walk"] = Handlers()
_handler_of = _on.__getitem__  # faster than a subscript, for a subclass of `dict`


class Walk:
    """Between two top-level blocks, all its state is the held leaves and the footnotes.

    `growing` is the leaf that a preview ends in, if it may grow, and `direction` is that of its text.
    """

    def __init__(self, page: Page, options: HtmlOptions, inline: InlineHtml | None = None) -> None:
        self._page, self._options = page, options
        self._labels = options.labels
        self._for_readers = options.grammar.for_readers
        self._direction = direction_of if self._for_readers else no_direction
        self._inline = inline or InlineHtml(options)
        self._hooks = self._inline.hooks
        self._final = True
        self._top = OpenBlock(None, None, "")
        self._kept: list[Event] = []  # while a `finished` hook waits
        self._cut_off: set[tuple[type, int]] = set()  # the type and start of a broken answer's last events
        # The leaves that may change, by their start: where their contents stand, and whether in a link.
        self._held: dict[int, tuple[list[Place], bool]] = {}
        self._footnotes: Footnotes | None = None
        self._definitions: dict[int, Place] = {}  # a live page shows them where they stand, until the end
        self.direction = ""
        self.growing: Place = None

    def write(self, events: Sequence[Event]) -> None:
        for event in events:
            if self._kept:
                self._kept.append(event)
            if not (self._footnotes and self._footnotes.take(event)) or self._page.live:
                _handler_of(type(event))(self, event)

    def preview(self, events: Sequence[Event]) -> CodeLines | None:
        """Show provisional events, which leave no trace here. Gives the code block that they end in."""
        committed = self._top
        self._final, self._inline.previewing, self.growing = False, True, None
        self.direction = ""
        for event in events:
            _handler_of(type(event))(self, event)
        code, self._top = self._top.code, committed
        self._final, self._inline.previewing, self._inline.cited = True, False, False
        return code

    def finish(self, events: Sequence[Event], finish: Finish) -> None:
        if finish.outcome != "complete":
            self._cut_off = {(type(event), event.start) for event in events}
        self.write(events)
        section = self._finish_footnotes(self._footnotes) if self._footnotes else ""
        self._page.add(section + markup.outcome_note(finish.outcome, closing_note(finish, self._labels)))

    def changing(self) -> list[Place]:
        """Nothing on the page changes any more before the first of these."""
        places = next(iter(self._held.values()))[0][:1] if self._held else []
        block = self._top
        while block.outer is not block:
            if block.bare:
                places.append(block.bare[0][0])
            if block.counted:
                places.append(block.counted[0][0])
            if block.awaited:
                places.append(block.place)
            block = block.outer
        return places

    # Elements, and the hooks for them.

    def _enter(self, tags: TagPair) -> OpenBlock:
        self._top = OpenBlock(self._top, self._page.open(tags.opening), tags.closing)
        return self._top

    def _leave(self) -> OpenBlock:
        block, self._top = self._top, self._top.outer
        self._page.close(block.closing)
        return block

    def _start(self, name: str, event: Event, own: TagPair) -> TagPair:
        """Open what hooks put around a block. Gives the tags of the block itself."""
        if name not in self._hooks.names:
            return own
        if name in self._hooks.finished:
            group = self._enter(markup.GROUP)
            group.is_wrapper = True
            if self._final:
                self._kept = self._kept or [event]
                group.awaited = name, len(self._kept) - 1
        *wrappers, tags = self._hooks.of_block(name, event, own, self._top.in_link)
        for wrapper in wrappers:
            self._enter(wrapper).is_wrapper = True
        return tags

    def _unwrap(self) -> None:
        """Close what hooks put around the block that has ended."""
        while self._top.is_wrapper:
            wrapper = self._leave()
            if wrapper.awaited and self._final:
                name, first = wrapper.awaited
                self._replace(name, self._kept[first:], wrapper.place)
                if not first:
                    self._kept = []

    def _replace(self, name: str, events: Sequence[Event], place: Place) -> bool:
        """Let the `finished` hooks replace a block, and say if one did."""
        last = events[-1]
        closed = getattr(last, "closed", (type(last), last.start) not in self._cut_off)
        html = self._hooks.replacement(name, events, closed)
        if html is None:
            return False
        for event in events:
            if isinstance(event, TextEvent):
                self._held.pop(event.start, None)
            elif isinstance(event, vocabulary.FootnoteStart):
                self._definitions.pop(event.start, None)
        self._page.remove(place)
        self._enter(markup.GROUP)
        self._page.add(unnested(html, "", self._top.in_link)[0])
        self._leave()
        return True

    # Leaves with inline content.

    def _text(
        self, opening: str | None, inlines: Sequence[Inline], closing: str, direction: str, in_link: bool
    ) -> Place:
        if self._final or type(inlines) is not GrowingInlines:
            return self._page.leaf(opening, self._inline.render(inlines, direction, in_link), closing)
        render: Callable[[Sequence[Inline]], str] = self._inline.render
        if direction or in_link:
            render = partial(self._inline.render, direction=direction, in_link=in_link)
        self.growing, self.direction = self._page.growing(opening, inlines, render), direction
        return self.growing

    def _text_block(
        self, name: str, event: leaves.Paragraph | leaves.Heading, tags: TagPair, direction: str
    ) -> None:
        outer = self._top
        in_link = outer.in_link
        if name in self._hooks.names:
            tags = self._start(name, event, tags)
            in_link = self._top.in_link or ends_link(tags.closing)
        place = self._text(tags.opening, event.inlines, tags.closing, direction, in_link)
        if self._inline.cited or event.unresolved:
            self._hold(event, [place], in_link)
        if self._top is not outer:
            self._unwrap()

    def _hold(self, leaf: TextEvent, places: list[Place], in_link: bool) -> None:
        """The leaf that was just rendered may have to be rendered again."""
        if self._final:
            self._held[leaf.start] = places, in_link
            if self._inline.cited:
                self._inline.cited = False
                self._notes().cite(leaf)

    def _fill(self, leaf: TextEvent) -> None:
        places, in_link = self._held[leaf.start]
        for place, inlines in zip(places, leaf.contents(), strict=False):
            self._page.fill(place, self._inline.render(inlines, self._direction(inlines), in_link))

    @_on(leaves.Paragraph)
    def _paragraph(self, event: leaves.Paragraph) -> None:
        if direction := self._direction(event.inlines):  # which needs an element in a tight list too
            self._text_block("paragraph", event, TagPair(f"<p{direction}>", "</p>\n"), direction)
        elif not self._top.tight:
            self._text_block("paragraph", event, markup.PARAGRAPH, "")
        else:
            self._bare_paragraph(event)

    def _bare_paragraph(self, event: leaves.Paragraph) -> None:
        """It has no element for hooks to change, unless its list turns loose."""
        hooks, bare, in_link = self._hooks, self._top.bare, self._top.in_link
        place = self._text(None, event.inlines, "", "", in_link)
        if not self._final:
            return
        if self._inline.cited or event.unresolved:
            self._hold(event, [place], in_link)
        if "paragraph" in hooks.finished and self._replace("paragraph", [event], place):
            return
        if bare is not None:
            own = markup.PARAGRAPH
            pairs = hooks.of_block("paragraph", event, own, in_link) if "paragraph" in hooks.html else (own,)
            bare.append((place, event.start, pairs))

    @_on(leaves.Heading)
    def _heading(self, event: leaves.Heading) -> None:
        name, direction = f"h{int(event.level)}", self._direction(event.inlines)
        self._text_block("heading", event, TagPair(f"<{name}{direction}>", f"</{name}>\n"), direction)

    @_on(leaves.Revision)
    def _revision(self, event: leaves.Revision) -> None:
        if event.start not in self._held:
            return
        if type(event.leaf) is leaves.Paragraph and not event.leaf.inlines:
            self._drop(event.start)
        else:
            self._fill(event.leaf)
            if self._inline.cited or event.leaf.unresolved:
                self._hold(event.leaf, *self._held[event.start])
            else:
                del self._held[event.start]

    def _drop(self, start: int) -> None:
        """A revision has left nothing of a paragraph."""
        self._page.drop(self._held.pop(start)[0][0])
        block = self._top
        while block.outer is not block:
            block.bare = block.bare and [each for each in block.bare if each[1] != start]
            block = block.outer

    # Containers.

    def _container(self, name: str, event: Event, own: TagPair, label: str = "") -> None:
        """`label` is the key of our own title for it. That is translated last, since a hook may write it."""
        tags = self._start(name, event, own)
        if label in LABELS:
            opening = tags.opening.replace(f">{LABELS[label]}<", f">{escape(self._labels[label])}<", 1)
            tags = TagPair(opening, tags.closing, tags.tight)
        if tags.closing:
            self._enter(tags).tight = tags.tight
        else:
            self._enter(markup.GROUP)
            self._page.add(tags.opening)

    @_on(containers.QuoteStart)
    def _quote_start(self, event: Event) -> None:
        self._container("quote", event, markup.QUOTE)

    @_on(vocabulary.AlertStart)
    def _alert_start(self, event: vocabulary.AlertStart) -> None:
        self._container("alert", event, markup.QUOTE, f"alert_{event.kind}")

    @_on(vocabulary.ReasoningStart)
    def _reasoning_start(self, event: Event) -> None:
        self._container("reasoning", event, markup.REASONING, "reasoning")

    @_on(vocabulary.BlockStart)
    def _block_start(self, event: vocabulary.BlockStart) -> None:
        tags = markup.block_tags(event.name, self._inline.code(title_of(event, self._labels)))
        self._container(event.name, event, tags, "" if event.title else "details")

    @_on(containers.QuoteEnd, containers.ListEnd, vocabulary.AlertEnd, vocabulary.FootnoteEnd)
    @_on(vocabulary.ReasoningEnd, vocabulary.BlockEnd)
    def _end(self, event: Event) -> None:
        if not getattr(event, "closed", True):
            self._page.leaf('<p class="unclosed">', f"({escape(self._labels['unfinished'])})", "</p>\n")
        self._leave()
        self._unwrap()

    @_on(containers.ListStart)
    def _list_start(self, event: containers.ListStart) -> None:
        block = self._enter(self._start("list", event, markup.list_tags(event)))
        block.tight = True
        if not self._page.loosens or "paragraph" in self._hooks.html:
            block.bare = []
        if event.number is not None and self._for_readers:
            block.numbers = ItemNumbers(event.number)

    @_on(containers.ListLoose)
    def _list_loose(self, event: containers.ListLoose) -> None:
        block, page = self._top, self._page
        if not block.tight:  # a preview has said so first
            return
        if block.bare is None:
            block.tight = page.loosen(block.place)
            return
        for bare, start, pairs in block.bare:
            place = page.wrap(bare, pairs)
            if start in self._held:
                self._held[start] = [place], block.in_link or ends_link(markup.nested(pairs).closing)
        block.tight, block.bare = False, None

    @_on(containers.ItemStart)
    def _item_start(self, event: containers.ItemStart) -> None:
        block, page = self._top, self._page
        if block.numbers is None or event.number is None:
            page.open(markup.item_tag(event, None))
            return
        if self._final and block.numbers.disproved_by(event.number):
            for item, opening in block.counted:
                page.retag(item, opening)
        numbers, value = block.numbers.after(event.number)
        item = page.open(markup.item_tag(event, value))
        if self._final:
            block.numbers = numbers
            if numbers.repeats:
                page.keep(item)
                block.counted = (*block.counted, (item, markup.item_tag(event, event.number)))
            else:
                block.counted = ()

    @_on(containers.ItemEnd)
    def _item_end(self, event: containers.ItemEnd) -> None:
        self._page.close("</li>\n")

    # Tables.

    @_on(vocabulary.TableStart)
    def _table_start(self, event: vocabulary.TableStart) -> None:
        self._enter(self._start("table", event, markup.TABLE)).alignments = event.alignments

    @_on(vocabulary.TableRow)
    def _table_row(self, event: vocabulary.TableRow) -> None:
        page, alignments, header = self._page, self._top.alignments, event.header
        if header:
            page.open("<thead>\n")
        elif not self._top.is_body:
            body = self._enter(TagPair("<tbody>\n", "</tbody>\n"))
            body.alignments, body.is_body = alignments, True
        page.open("<tr>\n")
        closing, in_link, places = "</th>\n" if header else "</td>\n", self._top.in_link, []
        for column, cell in enumerate(event.cells):
            direction = self._direction(cell)
            opening = markup.cell_tag(alignments, column, header, direction)
            places.append(self._text(opening, cell, closing, direction, in_link))
        page.close("</tr>\n")
        if header:
            page.close("</thead>\n")
        if self._inline.cited or event.unresolved:
            self._hold(event, places, in_link)

    @_on(vocabulary.TableEnd)
    def _table_end(self, event: vocabulary.TableEnd) -> None:
        if self._leave().is_body:
            self._leave()
        self._unwrap()

    # Leaves without inline content.

    @_on(leaves.ThematicBreak)
    def _thematic_break(self, event: leaves.ThematicBreak) -> None:
        self._page.leaf("<hr />", "", "\n")

    @_on(vocabulary.MathBlock)
    def _math_block(self, event: vocabulary.MathBlock) -> None:
        attributes, formula = self._inline.math("block", event.tex, True, event.closed)
        tags = self._start("math_block", event, TagPair(f"<div{attributes}>", "</div>\n"))
        self.growing = self._page.leaf(tags.opening, formula, tags.closing)
        self._unwrap()

    @_on(vocabulary.CodeStart)
    def _code_start(self, event: vocabulary.CodeStart) -> None:
        tags = self._start("code", event, markup.CODE)
        self._top = OpenBlock(self._top, None, "")
        self._top.code = self._page.code(CodeHtml(event, self._options), tags)

    @_on(leaves.CodeLine)
    def _code_line(self, event: leaves.CodeLine) -> None:
        assert self._top.code
        self._top.code.line(event.text)

    @_on(leaves.CodeEnd)
    def _code_end(self, event: leaves.CodeEnd) -> None:
        assert self._top.code
        self._top.code.end(event)
        self._top = self._top.outer
        self._unwrap()

    @_on(leaves.HtmlStart)
    def _html_start(self, event: leaves.HtmlStart) -> None:
        block = self._enter(markup.GROUP if self._inline.unsafe else markup.RAW_HTML)
        if self._inline.unsafe and self._final:
            self._page.keep(block.place)

    @_on(leaves.HtmlLine)
    def _html_line(self, event: leaves.HtmlLine) -> None:
        self._page.add(self._inline.raw(event.text) + "\n")

    @_on(leaves.HtmlEnd)
    def _html_end(self, event: leaves.HtmlEnd) -> None:
        block = self._leave()
        if self._inline.unsafe and self._final:
            self._page.join(block.place)  # a browser must parse raw HTML in one piece

    # Footnotes.

    def _notes(self) -> Footnotes:
        self._footnotes = self._footnotes or Footnotes(self._for_readers)
        return self._footnotes

    @_on(vocabulary.FootnoteStart)
    def _footnote_start(self, event: vocabulary.FootnoteStart) -> None:
        if self._final and not self._footnotes:
            self._notes().take(event)
        if self._page.live:
            number = self._inline.running_number(event.label)
            block = self._enter(TagPair(f'<div class="footnote" data-label="{number}">\n', "</div>\n"))
            if self._final and self._notes().depth == 1:
                self._definitions[event.start] = block.place

    def _finish_footnotes(self, table: Footnotes) -> str:
        """Give the references their numbers, and the closing section in place of the definitions."""
        citing, notes = table.finish()
        if self._for_readers:
            self._inline.id_suffix = footnotes.id_suffix(citing, notes)
        return footnotes.section(self._write_notes(citing, notes), self._inline.id_suffix, self._labels)

    def _write_notes(self, citing: list[TextEvent], notes: list[Note]) -> list[tuple[Note, str]]:
        for leaf in citing:
            if leaf.start in self._held:
                self._fill(leaf)
        for definition in self._definitions.values():
            self._page.remove(definition)
        bodies = []
        for note in notes:
            walk = Walk(writer := HtmlWriter(), self._options, self._inline)
            walk._cut_off = self._cut_off
            walk.write(note.events)
            bodies.append((note, writer.take()))
        return bodies
