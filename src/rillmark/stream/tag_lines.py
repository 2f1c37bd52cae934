"""Cuts lines where a tag stands within one, ahead of the machine.

The machine then finds each tag that counts at the start of a line, and the preview never sees half of one.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from rillmark.containers.cursor import Cursor
from rillmark.dialects.gfm.table import Table
from rillmark.engine.leaf import Leaf
from rillmark.engine.lines import LINE_ENDING, Lines
from rillmark.extensions.api.block_rules import RuledContainer, RuledVerbatim
from rillmark.extensions.api.tags import LONGEST_TAG, TagSyntax
from rillmark.inline.patterns import pattern
from rillmark.stream.section_frames import Reasoning

#: How much of the line before a tag is looked at.
_LOOK_BACK = 400
_ONLY_PREFIXES = pattern(r"(?:[ \t>]|[-+*] |\d{1,9}[.)] )*+")
_AFTER_A_SENTENCE = pattern(r"[.:!?。：>][ \t]*\Z")
_BLANKS = pattern(r"[ \t]*")
#: A whole code span, or a backtick for an apostrophe.
_NO_OPEN_SPAN = pattern(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(?<=[a-z])`(?=[a-z])")
_NEXT_LINE = pattern(r"[\r\n]")
_NEXT_QUOTED_LINE = pattern(r"[\r\n](?:[ \t>]*(?!\Z))?")


class TagLines:
    """While `idle`, text without `<` can bypass this."""

    def __init__(self, lines: Lines, syntaxes: Sequence[TagSyntax]) -> None:
        self._lines, self._machine, self._syntaxes = lines, lines.machine, syntaxes
        self._held = ""
        self._after_closer = False
        self._on_line: tuple[int, TagSyntax] | None = None  # an opener on the line at this offset

    @property
    def idle(self) -> bool:
        return not (self._held or self._after_closer)

    def feed(self, text: str, *, last: bool = False) -> None:
        """With `last`, nothing more can complete a tag."""
        if not (self._held or self._after_closer or ("<" in text and self._syntaxes)):
            self._lines.feed(text)
            return
        text, self._held = self._held + text, ""
        fed = at = self._leave_closer(text, 0)
        starts = _tag_starts(*[syntax.rule.name for syntax in self._syntaxes])
        while found := starts.search(text, at):
            at = found.start()
            window = text[at : at + LONGEST_TAG]
            for syntax in self._syntaxes:
                undecided = not last and len(window) < LONGEST_TAG and syntax.partial.fullmatch(window)
                if undecided or (tag := syntax.opener.match(window) or syntax.closer.match(window)):
                    self._lines.feed(text[fed:at])
                    fed = at
                    if undecided and self._may_count(syntax, window[1:2] in "/"):
                        self._held = window
                        return
                    tag = syntax.opener.match(window) or syntax.closer.match(window)
                    if tag and self._take(syntax, tag):
                        fed = self._leave_closer(text, at + tag.end())
                        break
            at = max(at + 1, fed)
        self._lines.feed(text[fed:])

    def break_off(self) -> None:
        """The text is cut: half a title gets its closer, and half a tag, which never showed, goes."""
        for syntax in self._syntaxes:
            title, half, _ = self._held.lower().rpartition("</")
            if syntax.title_tag and f"<{syntax.title_tag}>" in (title if half else self._held.lower()):
                self._held = self._held[: len(title) if half else None] + f"</{syntax.title_tag}>"
                return
        if ">" not in self._held and (
            self._held.startswith("</") or _ONLY_PREFIXES.fullmatch(self._lines.last(_LOOK_BACK))
        ):
            self._held = ""

    def leaf_ahead(self) -> Leaf | None:
        """The leaf that would get the partial line, if a tag came next as text."""
        head = "".join(piece[:_LOOK_BACK] for piece in self._lines.pieces[:_LOOK_BACK])[:_LOOK_BACK]
        return self._machine.classify(Cursor(head + "<", self._machine.line + 1, self._lines.offset)).leaf

    def _opened_on_line(self) -> TagSyntax | None:
        return self._on_line[1] if self._on_line and self._on_line[0] == self._lines.offset else None

    def _may_count(self, syntax: TagSyntax, is_closer: bool) -> bool:
        """No tag counts in code or in a table's row, and in a verbatim tag only its closer does."""
        opened, leaf, before = self._opened_on_line(), self.leaf_ahead(), self._lines.last(_LOOK_BACK)
        if opened and opened.rule.verbatim:
            return is_closer and opened is syntax
        if isinstance(leaf, RuledVerbatim):
            return is_closer and leaf.opened.rule is syntax.rule
        if leaf and leaf.verbatim:
            return is_closer and leaf is not self._machine.leaf and not before.strip()  # it is only indented
        return not (is_quoted(before) or (isinstance(leaf, Table) and before.strip()))

    def _take(self, syntax: TagSyntax, tag: re.Match[str]) -> bool:
        before, is_closer = self._lines.last(_LOOK_BACK), tag[0][1] == "/"
        if not self._may_count(syntax, is_closer):
            return False
        starts_line = _ONLY_PREFIXES.fullmatch(before) is not None
        if is_closer:
            counts = self._is_open(syntax)
            starts_line &= ">" in before
        elif syntax.title_tag:
            counts = starts_line or tag["title"] is not None
        else:
            counts = bool(starts_line or tag["attributes"].strip() or _AFTER_A_SENTENCE.search(before))
        if not counts:
            return False  # a sentence about the tag
        if not starts_line:
            self._cut()
        # An opener that runs over several lines becomes one.
        breaks = _NEXT_QUOTED_LINE if before.lstrip().startswith(">") else _NEXT_LINE
        self._lines.feed(breaks.sub(lambda found: " " * len(found[0]), tag[0]))
        self._machine.line += len(LINE_ENDING.findall(tag[0]))
        self._on_line = None if is_closer else (self._lines.offset, syntax)
        if not is_closer and tag["empty"]:
            self._cut()
            self._insert(f"</{syntax.rule.name}>")
            self._on_line = None
        self._after_closer = self._on_line is None
        return True

    def _is_open(self, syntax: TagSyntax) -> bool:
        if self._opened_on_line() is syntax or isinstance(self.leaf_ahead(), RuledVerbatim):
            return True
        for frame in reversed(self._machine.stack.frames):
            if isinstance(frame, RuledContainer) and frame.opened.rule is syntax.rule:
                return True
            if type(frame) is Reasoning:
                break
        return False

    def _leave_closer(self, text: str, position: int) -> int:
        """Text after a closer gets a line of its own. Return where that text starts."""
        if not self._after_closer:
            return position
        end = _BLANKS.match(text, position).end()  # type: ignore[union-attr]
        self._lines.feed(text[position:end])
        if end < len(text):
            self._after_closer = False
            if text[end] not in "\r\n":
                self._cut()
        return end

    def _cut(self) -> None:
        """The rest of the line stays in the line's containers."""
        line, length = self._machine.line, self._lines.length
        self._lines.cut(0)
        self._machine.line = line
        prefix = "".join(frame.prefix() for frame in self._machine.stack.frames)
        if len(prefix) < length:
            self._insert(prefix)

    def _insert(self, text: str) -> None:
        self._lines.offset -= len(text)  # it has no place of its own in the source
        self._lines.feed(text)


def is_quoted(before: str) -> bool:
    """Whether a tag after this much of its line is in a table's row or a code span, or escaped."""
    return before.lstrip().startswith("|") or before.endswith("\\") or "`" in _NO_OPEN_SPAN.sub("", before)


@lru_cache(64)
def _tag_starts(*names: str) -> re.Pattern[str]:
    """Finds the first two letters of a tag, or as much of them as has come."""
    starts = (rf"{re.escape(name[0])}(?:{re.escape(name[1:2])}|\Z)" for name in names)
    return re.compile(rf"</?(?i:{'|'.join(starts)}|\Z)")
