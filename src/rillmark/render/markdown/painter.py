"""Paints passages as Markdown."""

from collections.abc import Callable
from html import unescape
from typing import Any, NamedTuple

from rillmark import vocabulary
from rillmark.containers.events import Event, ItemStart, QuoteStart
from rillmark.engine import events
from rillmark.inline.patterns import pattern
from rillmark.render.layout.passages import Passage
from rillmark.render.markdown.code import Fenced
from rillmark.render.markdown.escapes import destination
from rillmark.render.markdown.leaves import Leaves
from rillmark.render.markdown.prefixes import SIGN_IN_ITEM, Kind, Prefixes
from rillmark.render.markdown.tables import Table, html_row
from rillmark.stream.parts import NOWHERE

#: One that is too long to check at each chunk counts as refused.
_LONE_WORD = pattern(r"""\S{1000}|<?(\S+)(?:\s*\Z|\s*\n|\s+["'(])""")
_SIGNED = (QuoteStart, ItemStart, events.Heading)


class Place(NamedTuple):
    """Where in the `parts` a leaf is, and what gives that part for another version of the leaf."""

    at: int
    write: Callable[[Any], str]


class Painter(Prefixes):
    """`place` is that of the latest passage, if it has inline content."""

    def __init__(self, leaves: Leaves) -> None:
        super().__init__(leaves)
        self.place: Place | None = None
        self.code: Fenced | None = None
        self.table: Table | None = None
        self._html: tuple[str, ...] = ()  # the first and the latest line of an HTML block

    def continued(self, leaves: Leaves, *, keeps_parts: bool = False) -> "Painter":
        """One that goes on from here, and leaves this one as it is."""
        other = object.__new__(Painter)
        vars(other).update(vars(self), _leaves=leaves, code=self.code and self.code.continued())
        other.parts = self.parts.copy() if keeps_parts else []
        if not keeps_parts:
            other.joined, other.reasoning_tag = ("", 0), None
            other.table = self.table and self.table._replace(rule=None)
        return other

    def text(self) -> str:
        """Only the parts that are new since the last call are read."""
        text, count = self.joined
        self.joined = text + "".join(self.parts[count:]), len(self.parts)
        return self.joined[0]

    def paint(self, passage: Passage) -> None:
        event, self.place = passage.event, None
        if isinstance(event, events.CodeLine | events.HtmlLine) and self.code:
            self.code.add(event.text)
        elif isinstance(event, events.Definition):
            self._definition(passage, event)
        else:
            self.enter(passage)
            if passage.part:
                self._part(passage)
            elif passage.final or type(event) is not vocabulary.MathBlock or event.closed:
                self._leaf(event)  # half a formula would show as an error

    def _leaf(self, event: Event) -> None:
        match event:
            case events.Paragraph() | events.Heading():
                self._text(event)
            case vocabulary.TableRow():
                self._row(event)
            case events.ThematicBreak():
                self.begin(Kind.OTHER)
                # In an item, dashes would join its bullet or underline its text.
                self.write("___" if self.open[-1].bullet else "---")
            case vocabulary.MathBlock(tex=tex):
                self.begin(Kind.OTHER)
                self.write(self._leaves.math_block(tex))
            case vocabulary.CodeStart() if not self.open[-1].verbatim:
                self.begin(Kind.OTHER)
                self.code = Fenced(event, self._target, *self.take())
            case events.HtmlStart() if self._target.guarded:
                self._leaf(vocabulary.CodeStart(*NOWHERE, True, "html", "html"))
            case events.CodeLine(text=text):  # of a verbatim block
                self.write(text)
            case events.HtmlLine(text=text):
                self._html_line(text)
            case events.CodeEnd() | events.HtmlEnd():
                self._verbatim_end()
            case vocabulary.TableStart(alignments=alignments):
                self.begin(Kind.TABLE)
                if not self._target.has_gfm:
                    self.write("<table>")
                self.table = Table(alignments, *self.take())
            case vocabulary.TableEnd():
                self.table = None
                if not self._target.has_gfm:
                    self.write("</table>")
                    self.last = Kind.HTML

    def _part(self, passage: Passage) -> None:
        """A margin's own syntax already shows its title, and that it has no end."""
        assert isinstance(passage.event, events.Paragraph)
        words, prefix = passage.event.inlines, self.open[-1]
        titled = passage.margins[-1].start if passage.part == "title" else None
        if passage.part == "empty" and prefix.kind and self.markers:
            self.write("")
        elif passage.part == "remark" and prefix.closer:
            remark = f"\n{self._leaves.styled('em', words)}\n" if prefix.closer == "</think>" else ""
            owed = f"{self.owed}{remark}{self.pop()}\n"
            self.owed = "" if prefix.indent else owed
        elif isinstance(titled, vocabulary.AlertStart) and self._target.has_gfm:
            self.write(f"[!{titled.kind.upper()}]")
        elif passage.part == "remark" or (titled and prefix.kind is Kind.QUOTE):
            self.begin(Kind.TEXT)
            self.write(text := self._leaves.styled("em" if passage.part == "remark" else "strong", words))
            self.open_line = text

    def _put(self, leaf: Event, write: Callable[[Any], str], part: str = "") -> None:
        self.place = Place(len(self.parts), write)
        self.parts.append(part or write(leaf))

    def _text(self, leaf: events.Paragraph | events.Heading) -> None:
        if not (text := self._leaves.text(leaf, self.open[-1].indent)):
            return
        is_paragraph = isinstance(leaf, events.Paragraph)
        # Only right under a definition can a tag that opens HTML begin a paragraph.
        shift = "    " if self.last is Kind.DEFINITION and self._opens_html(text) else ""
        if not shift:
            self.begin(Kind.TEXT if is_paragraph or "\n" in text else Kind.OTHER)
        if self._target.is_chat and self.markers:
            text = self._keep_sign(text, is_paragraph=is_paragraph)
        first, indent = self.take()
        opens_note = self._target.guarded and first.endswith("]: ")

        def placed(text: str) -> str:
            return text and f"{first}{'&#8203;' if opens_note and self._is_refused(text) else shift}{text}\n"

        self._put(leaf, lambda new: placed(self._leaves.text(new, indent)), placed(text))
        self.last = Kind.TEXT if is_paragraph else Kind.OTHER
        self.open_line = text.rpartition(f"\n{indent}")[2] if is_paragraph else None

    def _keep_sign(self, text: str, *, is_paragraph: bool) -> str:
        """In an item, chat may take a sign for text: `- > 30`, `- - 5`, `- # of users`."""
        if found := SIGN_IN_ITEM.search(self.markers + "# " * (not is_paragraph)):
            above = "" if found[1] else f"{self.open_line or 'x'}\n  "
            line = found[2] * is_paragraph + text.partition("\n")[0]
            if all(type(each) not in _SIGNED for each in self._leaves.read(f"- {above}{line}")[2:]):
                if not is_paragraph:
                    return text.replace("# ", "#  ", text.startswith("#"))
                self.write("")
        return text

    def _is_refused(self, note: str) -> bool:
        """A renderer without footnotes takes a note of one word for the address of a link."""
        found = _LONE_WORD.match(note)
        if not (found and found[1]):
            return bool(found)
        return not self._target.policy.allows_link(unescape(found[1]).replace("\\", ""))

    def _opens_html(self, text: str) -> bool:
        return text[0] == "<" and any(type(each) is events.HtmlStart for each in self._leaves.read(text)[:1])

    def _definition(self, passage: Passage, event: events.Definition) -> None:
        line = f"[{event.label}]: {destination(event.url, event.title)}"
        if self._leaves.define(event.label, line):
            self.enter(passage)
            self.begin(Kind.DEFINITION)
            self.write(line)
            self.open_line = ""

    def _row(self, row: vocabulary.TableRow) -> None:
        assert self.table
        table = self.table
        if not self._target.has_gfm:
            self._put(row, lambda row: f"{table.indent}{html_row(row, table.alignments, self._target)}\n")
        elif not table.columns:
            header = row if row.header else vocabulary.TableRow(*NOWHERE, (), True)  # a tree may have none
            self._put(header, lambda row: table.first + self._leaves.text(row))
            self.table = table._replace(columns=max(len(header.cells), 1), rule=len(self.parts))
            self.parts.append(self.table.header_end())
            if not row.header:
                self._row(row)
        elif row.cells:
            # GFM drops surplus cells, so the header is as wide as the widest row.
            surplus = (None,) * (len(row.cells) - len(table.alignments))
            if surplus and table.rule is not None and not self._target.is_chat:
                self.table = table._replace(alignments=(*table.alignments, *surplus))
                self.replace(table.rule, self.table.header_end())
            columns = len(self.table.alignments) or 1
            self._put(row, lambda row: f"{table.indent}{self._leaves.text(row, columns=columns)}\n")

    def _html_line(self, text: str) -> None:
        shifts = self.markers or self.last is Kind.LIST or text.lstrip(" ")[:1] == "\t"
        if not self._html:
            self.begin(Kind.OTHER)
        self.write(text.lstrip(" \t") if shifts and not self._html else text)
        self._html = (*self._html[:1], text)

    def _verbatim_end(self) -> None:
        if self.code:
            if self._target.is_chat:
                self.code.make_sure(self._leaves, is_nested=len(self.open) > 1)
            self.parts.append(self.code.text())
        elif self._html and len(self.open) > 1:
            after = self._leaves.read("\n".join([*self._html, "", "x"]))
            self.takes_blanks = bool(after) and isinstance(after[-1], events.HtmlEnd)
        self.code, self._html = None, ()
