"""The margins of passages as Markdown: markers, indents, tags, and the blank lines between blocks."""

from enum import Enum, auto
from typing import Any, NamedTuple

from rillmark.containers.events import ItemEnd, ItemStart, ListStart
from rillmark.engine.events import Paragraph
from rillmark.inline.links import normalize_label
from rillmark.inline.patterns import pattern
from rillmark.render.layout.passages import Margin, Passage
from rillmark.render.markdown.blocks import block_syntax, reads_definitions
from rillmark.render.markdown.leaves import Leaves
from rillmark.render.markdown.lowering import lowered
from rillmark.vocabulary import BlockStart, FootnoteStart

_OTHER_MARKER = {"-": "*", "*": "-", "+": "-", ".": ")", ")": "."}
#: The end of markers where chat may take the last sign for text. The first group is an item's marker.
SIGN_IN_ITEM = pattern(r"(?:([-+*.)] )|  (?=>))([-+*>#] )\Z")
_MAY_BE_A_SUM = pattern(r"[=≈]|\A(?:[-+]|\W{0,2}\d)")
_BOXES = {None: "", False: "[ ] ", True: "[x] "}
#: The last two are text inside other tags.
_REASONING_TAGS = ("think", "seed:think", "thinking", "reasoning", "thought")


class Kind(Enum):
    """Of a block, as far as its neighbours care."""

    TEXT = auto()
    DEFINITION = auto()
    TABLE = auto()
    #: Ends only at a blank line.
    HTML = auto()
    QUOTE = auto()
    LIST = auto()
    #: Can begin right under a paragraph, and ends by itself.
    OTHER = auto()


_LAZY = (Kind.TEXT, Kind.DEFINITION, Kind.TABLE)


class Prefix(NamedTuple):
    """How a margin is written. Without a `kind` it does not show, and its blocks count as its parent's.

    `indent` is all that stands before its further lines. One with a `closer` ends with that line.
    """

    kind: Kind | None
    indent: str
    bullet: str = ""
    closer: str = ""
    verbatim: bool = False


class Prefixes:
    """Writes to `parts`. Its other fields are immutable, so a shallow copy can go its own way.

    `last` is the latest block in the innermost margin. `markers` stand before the next line, where margins
    have opened. `open_line` ends the last leaf, if a line of text would go on with that, and `takes_blanks`
    says that it would take in a blank line. `owed` ends a margin that had no end, in case that more follows.
    """

    def __init__(self, leaves: Leaves) -> None:
        self._leaves, self._target = leaves, leaves.target
        self.parts: list[str] = []
        self.joined = "", 0  # so many parts, unless one of them has changed since
        self.notes: dict[str, tuple[str, FootnoteStart]] = {}  # the first for each normalized label
        self.open: tuple[Prefix, ...] = (Prefix(Kind.OTHER, ""),)
        self.last: Kind | None = None
        self.markers = self.owed = self._bullet = self._quote_end = ""
        self.open_line: str | None = None
        self.takes_blanks = False
        self.reasoning_tag: int | None = None  # its index in `parts`
        self._passage: Passage | None = None

    def enter(self, passage: Passage) -> None:
        kept = passage.after(self._passage)[0]
        self.close(kept)
        self._passage, margins = passage, passage.margins
        if self.owed and not (margins and passage.part == "remark"):
            self.parts.append(self.owed)
            self.owed = ""
        for depth in range(kept, len(margins)):
            margin = margins[depth]
            match start := margin.start:
                case ListStart():
                    self._open_list(start, is_bare=depth + 2 == len(margins) and self._is_bare(passage))
                case ItemStart():
                    self._open_item(margin, start)
                case BlockStart():
                    self._open_block(start)
                case FootnoteStart() if self._target.has_gfm:
                    self._open_footnote(start, final=passage.final)
                case _ if margin.kind == "reasoning" and self._takes_reasoning_tag():
                    self.begin(Kind.OTHER)
                    self.write("<think>")
                    self.reasoning_tag = len(self.parts) - 1
                    self._push(Kind.OTHER, closer="</think>")
                case _:
                    self._open_quote(f"[^{start.label}]" if isinstance(start, FootnoteStart) else "")

    def close(self, kept: int) -> None:
        while len(self.open) > kept + 1:
            if closer := self.pop():
                self.write(closer)

    def pop(self) -> str:
        """Leave the innermost margin, and give its closer."""
        prefix, self.open, self.owed = self.open[-1], self.open[:-1], ""
        if prefix.kind is None:
            return ""
        if self.markers:
            self.write("")
        self.last, self._bullet = prefix.kind, prefix.bullet or self._bullet
        if prefix.kind is Kind.QUOTE:
            self._quote_end, self.takes_blanks = self._quote_end or f"{prefix.indent.rstrip()}\n", False
        if prefix.closer != "</think>" or self.reasoning_tag is None:
            return prefix.closer
        # A closing tag counts even in code, so the section takes one that it does not hold.
        content = "".join(self.parts[self.reasoning_tag :]).lower()
        tag = next((tag for tag in _REASONING_TAGS if f"</{tag}" not in content), "reason")
        self.replace(self.reasoning_tag, f"<{tag}>\n")
        return f"</{tag}>"

    def begin(self, kind: Kind, *, interrupts: bool = True) -> None:
        """Make way for a block. One that cannot interrupt a paragraph may make a list loose."""
        last, self.last = self.last, kind
        if last is None:
            if kind is not Kind.TEXT and self.markers.endswith(("] ", "]: ")):
                self.write("")  # only text can follow a box or a footnote's label
        elif not (self.takes_blanks or last is kind is Kind.DEFINITION):
            is_tight = self._is_tight()
            if is_tight and kind in _LAZY and self.open_line is not None and self._quote_end:
                self.parts.append(self._quote_end)
                self.open_line = None
            if not (is_tight and self._may_follow(last, kind, interrupts)):
                self.parts.append(f"{self.open[-1].indent.rstrip()}\n")

    def take(self) -> tuple[str, str]:
        """The prefix of the first line of the next leaf, and that of its other lines."""
        indent = self.open[-1].indent
        first, self.markers = self.markers or indent, ""
        self.open_line, self._quote_end, self.takes_blanks = None, "", False
        return first, indent

    def write(self, text: str) -> None:
        first, indent = self.take()
        if not (text or first.endswith("] ")):  # a task's box needs the space after it
            first = first.rstrip()
        self.parts.append(first + text.replace("\n", f"\n{indent}") + "\n")

    def replace(self, index: int, part: str) -> None:
        if part != self.parts[index]:
            self.parts[index], self.joined = part, ("", 0)

    def _is_tight(self) -> bool:
        assert self._passage
        margins, depth = self._passage.margins, len(self.open) - 1
        while self.open[depth].kind is None:
            depth -= 1
        return depth > 0 and margins[depth - 1 - (margins[depth - 1].kind == "item")].tight

    def _may_follow(self, last: Kind, kind: Kind, interrupts: bool) -> bool:
        if last is Kind.HTML:
            return False
        if last is Kind.TEXT:
            return interrupts and kind not in (Kind.TEXT, Kind.DEFINITION)
        if last is Kind.DEFINITION:
            return interrupts
        if kind in _LAZY:
            return self.open_line is None and last is not Kind.TABLE
        return not (last is kind is Kind.QUOTE)

    def _push(self, kind: Kind, marker: str = "", indent: str = "", **more: Any) -> None:
        outer = self.open[-1].indent
        if marker:
            self.markers = (self.markers or outer) + marker
        self.open += (Prefix(kind, outer + indent, **more),)
        self.last = None

    def _open_quote(self, label: str = "") -> None:
        self.begin(Kind.QUOTE)
        self._push(Kind.QUOTE, "> ", "> ")
        if label:
            self.begin(Kind.TEXT)
            self.write(self._leaves.styled("strong", [" ".join(label.split())]))

    def _open_list(self, start: ListStart, *, is_bare: bool) -> None:
        interrupts, follows_list = start.number in (None, 1), self.last is Kind.LIST
        if self._target.is_chat and self.open_line is not None:
            line = self.open_line
            if not interrupts:
                interrupts = len(self._leaves.read(f"{line}\n{start.number}{start.marker} x")) > 1
            elif follows_list and self._bullet in ".)" and start.number is None and self._takes_bullets(line):
                self.last = Kind.HTML  # which only a blank line ends
        found = self._target.is_chat and start.number is not None and SIGN_IN_ITEM.search(self.markers)
        if found and found[2] in ("- ", "+ "):  # or `- - 1.` would be a negative number
            self.write("")
        allowed = ("-", "*", "+") if start.number is None else (".", ")")
        bullet = start.marker if start.marker in allowed else allowed[0]
        if self.last is Kind.TEXT and bullet in "-+" and self._is_term(bullet):
            bullet = "*"
        # The same marker would join the list above, and three on a line would be a rule.
        if (follows_list and self._bullet == bullet) or self.markers.endswith(f"{bullet} " * 2):
            bullet = _OTHER_MARKER[bullet]
        self.begin(Kind.LIST, interrupts=interrupts and not is_bare)  # a bare bullet would underline text
        self._bullet = bullet
        self._push(Kind.LIST)

    def _is_term(self, bullet: str) -> bool:
        """Whether chat would take the first item for more of a sum on the line above."""
        assert self._passage
        above, leaf = self.open_line or "", self._passage.event
        if not (self._target.is_chat and self._passage.final and type(leaf) is Paragraph):
            return False
        if not (self._is_tight() and _MAY_BE_A_SUM.search(above)):
            return False
        line = self._leaves.text(leaf).partition("\n")[0]
        events = self._leaves.read(f"- {above}\n  {bullet} {line}")
        return sum(type(event) is ListStart for event in events) < 2

    def _is_bare(self, passage: Passage) -> bool:
        """Whether nothing follows the marker of its item."""
        if self.last not in _LAZY or type(passage.event) is not Paragraph:
            return False
        is_empty = passage.part == "empty" or (
            passage.final and not lowered(passage.event.inlines, self._target)
        )
        return is_empty and not _box(passage.margins[-1])

    def _takes_bullets(self, line: str) -> bool:
        """Whether a numbered item that ends in this line would take in a list that is not indented."""
        events = self._leaves.read(f"1. x\n   {line}\n- x")
        return sum(isinstance(event, ItemEnd) for event in events[-4:]) > 1

    def _open_item(self, item: Margin, start: ItemStart) -> None:
        keeps_number = None not in (item.number, start.number) and not self._target.enters_chat
        number = start.number if keeps_number else item.number
        if self._target.leaves_chat and not item.in_turn and self.last:
            self._bullet = _OTHER_MARKER[self._bullet]  # other dialects only count, so a new list begins
        self.begin(Kind.OTHER)
        marker, box = f"{'' if number is None else number}{self._bullet} ", _box(item)
        escape = "\\" if box and not self._target.has_gfm else ""
        self._push(Kind.OTHER, marker + escape + box, " " * len(marker), bullet=self._bullet)

    def _open_footnote(self, start: FootnoteStart, *, final: bool) -> None:
        label = start.label
        if self._target.leaves_chat and self.notes.get(normalize_label(label), ("", start))[1] is not start:
            label += f"-{start.start}"  # GFM drops a second definition
        if final:
            self.notes.setdefault(normalize_label(label), (label, start))
        self.begin(Kind.OTHER)
        self._push(Kind.OTHER, f"[^{label}]: ", "    ")

    def _open_block(self, start: BlockStart) -> None:
        is_own = not self._target.foreign
        if is_own and start.name == "front_matter" and self.last is None and len(self.open) == 1:
            self.begin(Kind.OTHER)
            self.write("\n".join(["---", *start.attributes.get("text", "").splitlines(), "---"]))
        if is_own and start.name == "definition" and reads_definitions(self._leaves):
            if start.attributes.get("spacing") != "tight":
                self.begin(Kind.OTHER)
            self._push(Kind.OTHER, ": ", "  ")
        elif (is_own or self._target.is_chat) and (syntax := block_syntax(start, self._leaves)):
            self.begin(Kind.OTHER)
            self.write(syntax.opener)
            self._push(Kind.OTHER, closer=syntax.closer, verbatim=syntax.verbatim)
        elif start.title.strip():
            self._open_quote()
        else:
            self.open += (Prefix(None, self.open[-1].indent, self.open[-1].bullet),)

    def _takes_reasoning_tag(self) -> bool:
        in_tags = all(each.closer.startswith("</") and each.closer != "</think>" for each in self.open[1:])
        return self._target.is_chat and in_tags


def _box(item: Margin) -> str:
    return _BOXES[getattr(item.start, "checked", None)]
