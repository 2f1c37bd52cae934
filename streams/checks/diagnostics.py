"""Finds what is wrong with an answer's Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, Literal, TypeAlias

from ...containers.events import Event, ReasoningEnd, ReasoningStart
from ...edits.paths import check_spelling
from ...edits.problems import Refusal
from ...engine.decoding import Chunk, Decoder
from ...engine.dialects import DEFAULT_DIALECT, find_dialect
from ...engine.events import CodeEnd, CodeStart, Heading, MathBlock, Paragraph, Revision, TableRow, TableStart
from ...engine.limits import DEFAULT_LIMITS, Limits
from ...engine.lines import LINE_ENDING
from ...engine.parser import Parser
from ...engine.sources import batches
from ...engine.targets.target import UNREADABLE_RANGE
from ...inline.links import normalize_label
from ..entry_points import last_result
from ..sources import AnySource

_CODE_SPAN = re.compile(r"`[^`]*`")
#: `[^note]`, `[text][label]` or `[label][]`. `[1]`, `[1][2]` and `m[i][j]` are seldom meant as links.
_REFERENCE = re.compile(r"\[(\^\w[\w-]*)\]|(?<![\w\])])\[(?!\d+\]\[\d)([^\[\]]+)\]\[(?!\^)([^\[\]]*)\]")


@dataclass(frozen=True, slots=True)
class Diagnostic:
    type: ClassVar[str] = "diagnostic"
    line: int
    severity: Literal["error", "warning"]
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Answer:
    """What a rule looks at. Offsets point into `text`. `events` have their revisions in place, and of
    reasoning only its start and end.
    """

    text: str
    events: Sequence[Event]
    dialect: str


Rule: TypeAlias = Callable[[Answer], Iterable[Diagnostic]]


class Checker:
    """Fed like a parser. Its diagnostics all come at the end, in order of their lines."""

    def __init__(
        self, dialect: str = DEFAULT_DIALECT, rules: Iterable[Rule] = (), limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self._dialect = dialect
        self._rules: tuple[Rule, ...] = (
            _unclosed_blocks,
            _undefined_labels,
            _ragged_tables,
            _invalid_targets,
            *rules,
        )
        self._parser = Parser(dialect, limits=limits)
        self._decoder = Decoder()
        self._texts: list[str] = []
        self._events: list[Event] = []

    def feed(self, chunk: Chunk) -> list[Diagnostic]:
        for text in self._decoder.texts(chunk):
            self._texts.append(text)
            self._events += self._parser.feed(text)
        return []

    def finish(self) -> list[Diagnostic]:
        self._texts += self._decoder.finish()
        self._events += self._parser.finish()
        return self.abort()

    def abort(self) -> list[Diagnostic]:
        self._events += self._parser.abort()
        answer = Answer("".join(self._texts), tuple(_final_events(self._events)), self._dialect)
        rules, self._rules = self._rules, ()  # a rule that raises is not run again
        return sorted(chain.from_iterable(rule(answer) for rule in rules), key=lambda found: found.line)


def check(
    source: AnySource,
    *,
    dialect: str = DEFAULT_DIALECT,
    rules: Iterable[Rule] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> list[Diagnostic]:
    """The problems of an answer, with those that the caller's `rules` find."""
    own_rules = tuple(rules)
    return last_result(
        source, lambda text: list(chain.from_iterable(batches(text, Checker(dialect, own_rules, limits))))
    )


def _final_events(events: list[Event]) -> Iterator[Event]:
    revised = {event.start: event.leaf for event in events if isinstance(event, Revision)}
    in_reasoning = False
    for event in events:
        if isinstance(event, ReasoningStart | ReasoningEnd):
            in_reasoning = isinstance(event, ReasoningStart)
            yield event
        elif not (in_reasoning or isinstance(event, Revision)):
            yield (
                revised.get(event.start, event)
                if isinstance(event, Paragraph | Heading | TableRow)
                else event
            )


def _unclosed_blocks(answer: Answer) -> Iterator[Diagnostic]:
    for event in answer.events:
        match event:
            case CodeEnd(closed=False):
                yield Diagnostic(event.line, "error", "unclosed-fence", "this code block is never closed")
            case MathBlock(closed=False):
                yield Diagnostic(event.line, "error", "unclosed-math", "this math block is never closed")
            case ReasoningEnd(closed=False):
                yield Diagnostic(event.line, "error", "unclosed-reasoning", "the reasoning never ends")


def _undefined_labels(answer: Answer) -> Iterator[Diagnostic]:
    for event in answer.events:
        if not (isinstance(event, Paragraph | Heading | TableRow) and event.unresolved):
            continue
        unresolved = set(event.unresolved)
        for number, line in enumerate(LINE_ENDING.split(answer.text[event.start : event.end]), event.line):
            for use in _REFERENCE.finditer(_CODE_SPAN.sub("", line)):
                label = use[1] or use[3] or use[2]
                if normalize_label(label) in unresolved:
                    kind = "footnote" if use[1] else "reference"
                    yield Diagnostic(
                        number, "warning", f"undefined-{kind}", f"the {kind} [{label}] is not defined"
                    )


def _ragged_tables(answer: Answer) -> Iterator[Diagnostic]:
    split, columns = find_dialect(answer.dialect).split_row, 0
    for event in answer.events:
        if split is None or not isinstance(event, TableStart | TableRow):
            continue
        if isinstance(event, TableStart):
            columns, line = len(event.alignments), event.line + 1
            delimiters = LINE_ENDING.split(answer.text[event.start : event.end])[-1]
            count = len(re.findall("-+", delimiters))
        else:
            line, count = event.line, len(split(answer.text[event.start : event.end], columns))
        if count != columns:
            message = f"this row has {count} cell{'s' * (count != 1)}, and the header has {columns}"
            yield Diagnostic(line, "warning", "ragged-table", message)


def _invalid_targets(answer: Answer) -> Iterator[Diagnostic]:
    """Only targets that the info string names: `/etc/hosts` in the line above a block is no mistake."""
    for event in answer.events:
        if not isinstance(event, CodeStart):
            continue
        target = event.target
        try:
            if target is None and event.attributes.keys() & {"file", "path", "filename"}:
                raise Refusal("the path is empty")
            if target is not None and not (target.inferred or target.citation):
                check_spelling(target.path)
                if target.lines == UNREADABLE_RANGE:
                    raise Refusal("the line range is malformed or reversed")
        except Refusal as refusal:
            yield Diagnostic(event.line, "error", "invalid-target", str(refusal))
