"""Finds reasoning and tool sections in what arrives, ahead of the line splitter.

A section's edge ends the line that it stands in, so the machine and the preview never see a tag, nor half
of one. Text is read by position, since one chunk may hold any number of sections.
"""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from rillmark.containers.events import Event
from rillmark.engine.leaves.paragraph import ParagraphLeaf
from rillmark.engine.lines import LINE_ENDING, Lines
from rillmark.extensions.api.block_rules import is_tag
from rillmark.inline.patterns import pattern
from rillmark.stream.kept_lines import KeptLines
from rillmark.stream.options import Options
from rillmark.stream.parts import NOWHERE, WAS_REASONING, ReasoningText, Reset, SectionPart
from rillmark.stream.reasoning_tags import (
    BARE_CLOSER,
    EVERYDAY_OPENERS,
    HEADER_STARTS,
    LATE_CLOSERS,
    MESSAGE_ENDS,
    Tags,
    read_header,
    reasoning_tags,
    tags,
)
from rillmark.stream.section_frames import Reasoning, ToolSection
from rillmark.stream.tag_lines import TagLines, is_quoted
from rillmark.stream.tag_mentions import closes_alone, is_opened_in, opens, what_follows
from rillmark.stream.tool_text import ToolText, tool_opening

_BLANKS = pattern(r"[ \t\r\n\ufeff]*")
#: How much of the line before a tag is looked at.
_LOOK_BACK = 400
_State: TypeAlias = tuple[Tags | None, str, bool, bool, bool]


class NeedsBeginning(Exception):
    """A lone closer may make reasoning of the text before the place where the reading was resumed."""


class Sections:
    """While `idle`, text can bypass this unless it `may_hold_tag`. Within a line, only `<` begins one.

    `withdrawn` says that the machine's events hold a `Reset`.
    """

    def __init__(self, lines: Lines, options: Options) -> None:
        self._lines, self._machine, self._shows_reasoning = lines, lines.machine, options.reasoning
        self._tags = TagLines(lines, options.grammar.tags)
        self._known = known = reasoning_tags(options.grammar.reasoning_tags, options.reasoning_tags)
        self._longest, self._has_usual = options.limits.block, options.grammar.reasoning_tags
        self._kept: KeptLines | None = KeptLines()
        self._hidden_from = 0  # the index of the first event that is not to show
        self.has_hidden = False
        self._restore: Callable[[], None] | None = None  # the answer's definitions, after hidden reasoning
        self._section: Reasoning | ToolSection | None = None
        self._sent_as: object = None  # the kind of part that goes on with a section that parts opened
        self._closers: Tags | None = None  # of a section that a tag opened
        self._resumes: Tags | None = None  # the same, while parts interrupt that section
        self._used = ""  # the latest opener that counted
        self._held = ""  # what may be a tag
        self._leading = bool(known.closers)  # only blanks have come, since the start or the last section
        self._blanks: list[str] = []  # reasoning that counts only if more follows at the same place
        self._blanks_place = 0
        self.withdrawn = self._showed_closer = False
        if options.starts_in_reasoning:
            self._open_reasoning(0)
            closers = (closer for each in (*known.closers.values(), [BARE_CLOSER]) for closer in each)
            self._closers = tags("</think>", *closers, *known.closers, *MESSAGE_ENDS, *HEADER_STARTS)
        elif known.lone:
            lines.copy = self._kept.keep  # a lone closer would have them read again

    @property
    def idle(self) -> bool:
        if self._held or self._leading or self._sent_as:
            return False
        return self._tags.idle and (self._closers is None or self._closers.only_angle_brackets)

    @property
    def hides(self) -> bool:
        """Whether reasoning is being left out."""
        return self._restore is not None

    def state(self) -> _State | None:
        """All that decides how it takes further lines, or None if that cannot be said."""
        if self._held or self.hides or not self._tags.idle:
            return None
        return self._closers, self._used, self._leading, self.has_hidden, self._lines.copy is not None

    def resume(self, state: _State) -> None:
        """The machine has been resumed."""
        self._closers, self._used, self._leading, self.has_hidden, may_end_alone = state
        self._kept = self._restore = self._section = None
        self._lines.copy = (lambda text, offset: True) if may_end_alone else None
        for frame in self._machine.stack.frames:
            if type(frame) is Reasoning:
                self._section, frame.closed = frame, False

    def may_hold_tag(self, text: str) -> bool:
        return "<" in text or "[" in text or "◁" in text or self._may_close_late(text)

    def drop_hidden(self, events: list[Event]) -> None:
        """Take the reasoning out of the events that were just drained."""
        del events[self._hidden_from :]
        self._hidden_from = 0

    def leave(self) -> None:
        """Close the section, or all blocks if it is a tool's."""
        kinds = [type(frame) for frame in self._machine.stack.frames]
        self._machine.close_to(kinds.index(Reasoning) if Reasoning in kinds else 0)
        if self._restore:
            self.drop_hidden(self._machine.document.events)
            self._restore()
            self._restore = None

    def feed(self, text: str, *, last: bool = False) -> None:
        position, ended = 0, text + "\n" * last
        if self._may_close_late(ended):
            for ending in LINE_ENDING.finditer(ended):
                self._read(text[position : ending.start()], False)
                self._close_late()
                position = ending.start()
        self._read(text[position:], last)

    def _may_close_late(self, text: str) -> bool:
        if not (self._lines.copy and ("\n" in text or "\r" in text)):
            return False
        lines = "".join(self._lines.pieces) + self._held + text
        return BARE_CLOSER in lines or ("[" in lines and "[/" in lines) or "◁" in lines

    def _close_late(self) -> None:
        """The partial line is about to end. Take it again, with a stop at each closer within it."""
        lines, position = self._lines, 0
        if not (lines.copy and self._has_usual and self._tags.idle and lines.length <= self._longest):
            return
        line, lines.length = "".join(lines.pieces), 0
        lines.pieces.clear()
        for found in LATE_CLOSERS.finditer(line):
            lines.feed(line[position : found.start()])
            position, self._showed_closer = found.start(), True
            if not self._is_in_code() and self._take_lone_closer(found[0].lower(), line, found.end(), True):
                self._held = line[found.end() :] + self._held
                return
        lines.feed(line[position:])

    def _read(self, text: str, last: bool) -> None:
        if self._sent_as and text:
            self._close(0)
            if self._resumes:
                self._open_reasoning(0)
                self._closers, self._resumes = self._resumes, None
        if self._held:
            text, self._held = self._held + text, ""
        position = 0
        while position < len(text):
            if self._closers:
                position = self._read_reasoning(self._closers, text, position, last)
            else:
                position = self._read_answer(text, position, last)
        if last and not self._tags.idle:
            self._tags.feed("", last=True)

    def feed_part(self, part: SectionPart, text: str) -> None:
        kind = ReasoningText if isinstance(part, ReasoningText) else (type(part), part.id)
        if kind is ReasoningText and not text:
            return
        if kind != self._sent_as:
            self.feed("", last=True)
            if self._closers and self._used:
                self._resumes = self._closers
            if self._section and (self._sent_as or kind is not ReasoningText):
                self._close(0)
            if not isinstance(part, ReasoningText):
                self._enter(ToolSection(tool_opening(part, self._machine.line + 1, self._cut_line(0)[1])))
            elif not self._section:
                self._open_reasoning(0)
            self._sent_as, self._closers = kind, None
        if text and type(self._section) is ToolSection and self._machine.leaf is None:
            self._machine.leaf = ToolText(self._section.line, self._section.start, self._machine.document)
        self._lines.feed(text)

    def size_to_read_again(self, text: str) -> int:
        """How much a lone closer would have parsed at once, if this text can complete one."""
        may_close = self._held or "<" in text or self._may_close_late(text)
        return self._lines.offset if self._lines.copy and may_close else 0

    def reasoning_to_take(self, part: ReasoningText) -> ReasoningText | None:
        """Hidden reasoning must not cut a fence in two, nor blank reasoning a word."""
        if self._section:
            return part
        leaf, last = self._machine.leaf, self._lines.last(1)
        in_code = leaf is not None and leaf.verbatim and last not in ("`", "~")
        if in_code and not self._shows_reasoning:
            return None
        if self._blanks_place != (place := self._lines.offset + self._lines.length):
            self._blanks_place, self._blanks = place, []
        if (in_code or last.isalnum()) and not part.text.strip():
            self._blanks.append(part.text)
            return None
        blanks, self._blanks = self._blanks, []
        return ReasoningText("".join([*blanks, part.text]))

    def finish(self, *, whole: bool) -> None:
        if not whole:
            self._tags.break_off()
            if self._closers or self._held.startswith("<"):
                is_whole = ">" in self._held and not self._held.startswith("<|")
                self._held = self._held if is_whole else ""  # half a tag, or half a header
        self.feed("", last=True)
        if whole and type(self._section) is ToolSection:
            self._close(0)

    def _read_answer(self, text: str, position: int, last: bool) -> int:
        """Pass on the text up to the next thing that looks like a tag, and see about that."""
        first = _BLANKS.match(text, position).end()  # type: ignore[union-attr]
        start = self._known.find(text, first)
        self._leading &= start == first
        if start > position:
            self._tags.feed(text[position:start])
        if start == len(text):
            return start
        end = self._read_tag(text, start, last) if self._tags.idle else False
        if end is None and not last:
            self._held = text[start:]
            return len(text)
        if not end:
            self._leading = False
            self._tags.feed(text[start])
            return start + 1
        return end

    def _read_tag(self, text: str, start: int, last: bool) -> int | None:
        """Where to go on after the tag, or 0 if this is text, or None if more must tell."""
        known, lines, is_angled = self._known, self._lines, text[start] == "<"
        indent = 3 * is_angled
        starts_line = self._leading or (lines.length <= indent and not lines.last(3).strip(" "))
        may_count = is_angled and (self._used or lines.copy) and lines.length <= self._longest
        if not (starts_line or may_count):
            return 0
        found = known.every.pattern.match(text, start)
        if found is None:
            return None
        tag, end = found[0].lower(), found.end()
        if tag in known.answer_ends:
            taken = self._take_answer_end(tag, text, end, last)
        elif self._is_in_code():
            return 0
        elif tag in known.lone:
            taken = self._take_lone_closer(tag, text, end, last)
        elif tag in HEADER_STARTS:
            return self._read_header(text, start) if self._leading or self._used in HEADER_STARTS else 0
        else:
            taken = starts_line and self._take_opener(tag, text, end)
        return end if taken else None if taken is None else 0

    def _take_opener(self, tag: str, text: str, end: int) -> bool | None:
        is_known, leaf, frames = tag == self._used, self._machine.leaf, self._machine.stack.frames
        if not self._leading:
            in_xml = isinstance(leaf, ParagraphLeaf) and leaf.lines[-1].startswith("<")
            is_everyday = tag in EVERYDAY_OPENERS and not is_known
            if tag in self._known.answer_starts or (is_everyday and (in_xml or any(map(is_tag, frames)))):
                return False
            if not (is_meant := opens(text, end, is_known=is_known)):
                return is_meant
        if tag in self._known.answer_starts:
            self._cut_line(len(tag))
        else:
            self._open_reasoning(len(tag))
            self._closers = tags(*self._known.closers[tag])
        self._used = tag
        return True

    def _take_lone_closer(self, tag: str, text: str, end: int, last: bool) -> bool | None:
        before, opener = self._lines.last(_LOOK_BACK), self._known.lone.get(tag, "<|channel|>")
        if self._lines.copy is None or opener in before.lower() or before.startswith("> "):
            return False
        return closes_alone(before, text, end, last=last) and self._end_alone(tag, opener)

    def _take_answer_end(self, tag: str, text: str, end: int, last: bool) -> bool | None:
        """With no tag before it and a header after it, the prompt has begun a message of reasoning."""
        before = self._lines.last(_LOOK_BACK)
        may_be_lone = tag in MESSAGE_ENDS and self._lines.copy and "<|" not in before and before[-1:] != " "
        if not (self._used or may_be_lone):
            return False
        follows = what_follows(text, end, last=last)
        if follows == "nothing" and self._used:
            self._cut_line(len(tag))
            return True
        if follows != "header" or self._is_in_code():
            return None if follows is None else False
        if not self._used:
            return self._end_alone(tag, "<|message|>")
        self._cut_line(len(tag))
        self._leading = True
        return True

    def _end_alone(self, closer: str, opener: str) -> bool:
        if any(is_opened_in(line, opener) for line, _ in self._lines_so_far()):
            self._lines.copy = None  # it has an opener, which was text
            return False
        self._read_again_as_reasoning(len(closer))
        return True

    def _read_header(self, text: str, start: int) -> int | None:
        header = read_header(text, start)
        if isinstance(header, bool):
            return None if header else 0
        if header.is_answer:
            self._cut_line(header.end - start)
        else:
            self._open_reasoning(header.end - start)
            self._closers = tags(*MESSAGE_ENDS, *HEADER_STARTS)
        self._used = HEADER_STARTS[0]
        return header.end

    def _is_in_code(self) -> bool:
        """A closing fence may have a tag right behind it."""
        if self._leading or (before := self._lines.last(_LOOK_BACK)).strip() == "```":
            return False
        leaf = self._tags.leaf_ahead()
        return (leaf is not None and leaf.verbatim) or is_quoted(before)

    def _read_reasoning(self, closers: Tags, text: str, position: int, last: bool) -> int:
        if found := closers.pattern.search(text, position):
            self._tags.feed(text[position : found.start()], last=True)
            if (tag := found[0].lower()) in HEADER_STARTS:  # the message lacks its end
                self._close(0)
                return found.start()
            if tag in self._known.closers:  # the model repeats the opener of its prompt
                self._cut_line(len(tag))
            else:
                self._close(len(tag))
            return found.end()
        end = len(text) if last else closers.partial_at_end(text, position)
        self._tags.feed(text[position:end])
        self._held = text[end:]
        return len(text)

    def _lines_so_far(self) -> Iterator[tuple[str, int]]:
        if self._kept is None:
            raise NeedsBeginning
        return self._kept.lines()

    def _read_again_as_reasoning(self, tag_length: int) -> None:
        machine, kept, count = self._machine, list(self._lines_so_far()), self._machine.line
        if (
            self._showed_closer
            or self._lines.last(_LOOK_BACK).strip()
            or any(text.strip() for text, _ in kept)
        ):
            machine.close_to(0)
            machine.document.events.append(Reset(*NOWHERE, WAS_REASONING))
            machine.document.set_aside()  # for good
            self.withdrawn = True
        machine.line, machine.stack.content_end, machine.stack.blank_from = 0, 0, None
        self._enter(Reasoning(1, 0, 0))
        for line in kept:
            machine.take(*line)
        machine.line = count  # a tag may have joined lines, or cut one
        self._close(tag_length)

    def _open_reasoning(self, tag_length: int) -> None:
        self._leading = False
        self._enter(Reasoning(self._machine.line + 1, *self._cut_line(tag_length)))

    def _enter(self, section: Reasoning | ToolSection) -> None:
        """Open a container that no line's prefix announces. Only tags stay open around reasoning."""
        frames, document, kept = self._machine.stack.frames, self._machine.document, 0
        while type(section) is Reasoning and kept < len(frames) and is_tag(frames[kept]):
            kept += 1
        self._machine.close_to(kept)
        if type(section) is Reasoning and not self._shows_reasoning:
            self._hidden_from, self._restore = len(document.events), document.set_aside()
            self.has_hidden = True
        frames.append(section)
        document.events.append(section.start_event())
        self._section = section

    def _close(self, tag_length: int) -> None:
        assert self._section
        self._section.end = self._cut_line(tag_length)[1]
        self._section.closed = True
        self._section = self._sent_as = self._closers = None
        self._leading = bool(self._known.closers)
        self.leave()

    def _cut_line(self, tag_length: int) -> tuple[int, int]:
        """End the partial line at a tag, keeping its line number for the rest. Return the tag's span."""
        self._lines.copy = None
        line = self._machine.line
        self._lines.cut(tag_length)
        self._machine.line = line
        return self._lines.offset - tag_length, self._lines.offset
