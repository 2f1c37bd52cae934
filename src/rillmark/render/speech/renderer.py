"""Sentences to speak. Those of an open paragraph come from its preview, and not again at its end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rillmark.containers.events import Event
from rillmark.engine.events import CodeLine, Heading, Paragraph, Preview
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.patterns import pattern
from rillmark.render.layout.ahead import Ahead
from rillmark.render.layout.passages import Passage
from rillmark.render.layout.reader import Reader
from rillmark.render.layout.runs import PLAIN, text_of
from rillmark.render.speech.open_markup import Heard, closed_length
from rillmark.render.speech.sentence_ends import LONGEST, TERMINATORS, sentence_end
from rillmark.render.speech.spoken import ARRIVING, SpokenWords, utterance, verbatim
from rillmark.stream.options import Options
from rillmark.stream.parts import WAS_REASONING, Finish, Reset
from rillmark.vocabulary import MathBlock, TableRow, TableStart

#: What is looked for next: the end of a sentence, the next word that is no citation, and that word's end.
_STOPS = (
    pattern(rf"[{TERMINATORS}\r\n]"),
    pattern(r"[^\W\d_]|[\r\n]|(?<!\[)(?<!\[\d)(?<!\[\d\d)\d"),
    pattern(r"[\W_]"),
)
#: A table's header, a link's address or a tag may yet take in what was to be said.
_MAY_CHANGE = pattern(r"\||\]\([^)]*\Z|<[a-zA-Z!/][^<>]*\Z")
#: A look at the preview is paid for with so many characters of text, of which so many can be saved up.
_PRICE, _MOST_SAVED = 16, 1000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SpeechOptions(Options):
    """With `code`, each line of a code block is spoken."""

    reasoning: bool = False
    tools: bool | None = False
    code: bool = False


class Stops:
    """Cuts text where a sentence may have become certain. The places do not depend on the chunks.

    While the speech is `waiting` for open markup, every word is such a place. In text that has spent what it
    saved, as a loop of short lines does, the next place is put off until the latest look is paid for.
    """

    def __init__(self, speech: "Speech", in_paragraph: Callable[[], bool]) -> None:
        self._speech, self._in_paragraph = speech, in_paragraph
        self._wanted = 0
        self._last = ""  # the characters before the next text
        self._paid_at = -_MOST_SAVED  # counted from their beginning

    def may_stop(self, text: str) -> object:
        return _STOPS[self._wanted].search(text)

    def cut(self, text: str) -> Iterator[tuple[str, bool]]:
        """Pieces, each with whether it ends at such a place."""
        done = position = len(self._last)
        text = self._last + text
        while found := _STOPS[self._wanted].search(text, position):
            position, ends_line, before = found.end(), found[0] in "\r\n", text[found.start() - 1]
            if position < self._paid_at:
                self._wanted = 1
                continue
            if self._wanted == 1 and before == "." and found[0].isascii() and not ends_line:
                self._wanted = 2 if self._speech.waiting else 0  # as in 3.5 or a.py
                continue
            # After one line without a mark or a hard break, only the next word can tell.
            looks = self._wanted > 0 or before in " \\>" or "\n" in self._speech.unsaid
            if self._wanted or ends_line:
                yield text[done:position], looks
                done = position
                if looks:  # text that waits is read again, which makes it dearer
                    price = _PRICE + len(self._speech.unsaid) // _PRICE
                    self._paid_at = max(self._paid_at, position - _MOST_SAVED) + price
            if self._wanted == 1 and not ends_line:
                self._wanted = 2 if self._speech.waiting or self._speech.undecided else 0
            else:
                self._wanted = 1 if self._speech.waiting or self._may_end_at(found[0], looks) else 0
        self._last = text[-3:]
        self._paid_at -= len(text) - len(self._last)
        if done < len(text):
            yield text[done:], False

    def _may_end_at(self, char: str, has_looked: bool) -> bool:
        if char not in "\r\n":
            return char in TERMINATORS or char == "]"
        return bool(self._speech.unsaid) if has_looked else self._in_paragraph()


class Speech:
    """Sentences wait until `take`, so that a reset within one chunk still withdraws them.

    `unsaid` is the text that waits in an open paragraph. `undecided` says that it has a mark which the
    whole of the next word may make an end.
    """

    def __init__(self, options: SpeechOptions) -> None:
        self._options, self._words = options, SpokenWords(options)
        self._heard = Heard()
        self._begin()

    def _begin(self) -> None:
        self.begun = self.waiting = self.undecided = self._ends_line = False
        self.unsaid = ""
        self._reader = Reader(self._words, self._paint, waits_for="nothing")
        self._ahead = Ahead()
        self._ready: list[str] = []
        self._previous: Passage | None = None
        self._numbers: dict[int, int] = {}  # the latest item's, by depth
        # By a paragraph's start: up to where its source leaves no markup open, or None once that is unknown.
        self._closed: dict[int, int | None] = {}
        self._scanned = ""  # the beginning of the unsaid text, in which no sentence ends

    def hear(self, text: str) -> None:
        self._ends_line = text.endswith(("\n", "\r")) if text else self._ends_line
        self._heard.add(text)

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[str]:
        self._reader.read(events)
        if preview:
            self._look_ahead(preview)
        return ()

    def take(self) -> list[str]:
        ready, self._ready = self._ready, []
        self.begun |= bool(ready)
        return ready

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[str]:
        self._begin()
        if reset.reason != WAS_REASONING:  # after which the offsets go on counting
            self._heard = Heard()
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[str]:
        self._reader.read(events)
        self._reader.finish(finish)
        return self.take()

    def _paint(self, passage: Passage) -> None:
        match event := passage.event:
            case Paragraph() | Heading() if passage.part != "address":
                self._closed.pop(event.start, None)
                text = text_of(self._words.runs(event.inlines))
            case TableRow():
                cells = [text_of(self._words.runs(cell)).strip() for cell in event.cells]
                *first, last = [*filter(utterance, cells)] or [""]
                text = (
                    "".join(f"{cell} " if cell[-1] in f"{TERMINATORS}:," else f"{cell}, " for cell in first)
                    + last
                )
            case MathBlock():
                text = verbatim(self._words.formula(event.tex))
            case CodeLine() if self._options.code:
                text = verbatim(event.text)
            case _:
                return
        begun, rest = self._ahead.rest(passage, [(text, PLAIN)])
        text, done = text_of(rest), 0
        self._previous, self._scanned = passage if begun else self._previous, ""
        while done < len(text):
            start, done = done, sentence_end(text, done, done, final=True)[0] or len(text)
            self._say(passage, utterance(text[start:done]))
        if passage.part == "empty":
            self._say(passage, "")

    def _say(self, passage: Passage, sentence: str) -> None:
        if sentence or passage.part == "empty":
            kept, self._previous = passage.after(self._previous)[0], passage
            markers = (self._marker(passage, depth) for depth in range(kept, len(passage.margins)))
            self._ready += filter(None, [" ".join(filter(None, [*markers, sentence]))])

    def _marker(self, passage: Passage, depth: int) -> str:
        """A number that only counts says nothing. One that stands alone may be the answer."""
        item, words = passage.margins[depth], []
        if item.number is not None:
            counts = item.number in (1, self._numbers.get(depth, 0) + 1) and passage.part != "empty"
            self._numbers[depth] = item.number
            words += [] if counts else [f"{item.number}."]
        if (checked := getattr(item.start, "checked", None)) is not None:
            words.append(self._words.clean(self._words.labels["task_done" if checked else "task_open"]) + ":")
        return " ".join(words)

    def _look_ahead(self, preview: Preview) -> None:
        self.waiting, self.undecided, self.unsaid = False, False, ""
        for passage, following in pairwise([*self._reader.preview(preview), None]):
            assert passage
            if not isinstance(event := passage.event, Paragraph) or type(event.inlines) is not GrowingInlines:
                break
            # A table that has only its header may yet be the paragraph's next line.
            has_ended = event is not preview.events[-1] and not (
                following and type(following.event) is TableStart
            )
            self.unsaid = ARRIVING
            if not self._is_closed(event.start, event.end if has_ended else None):
                break
            if not self._look_at(passage, event.inlines, has_ended=has_ended):
                break

    def _is_closed(self, paragraph: int, end: int | None) -> bool:
        """Whether a paragraph leaves no markup open. It reaches to `end`, or as far as the text does."""
        start, self._closed[paragraph] = self._closed.get(paragraph, paragraph), None
        if start is None or (source := self._heard.since(start)) is None:
            return False
        source = source if end is None else source[: max(end - start, 0)]
        closed = closed_length(source, is_chat=self._options.dialect == "chat")
        if closed is None:
            return False
        self._closed[paragraph], self.waiting = start + closed, closed < len(source)
        return not self.waiting

    def _look_at(self, passage: Passage, inlines: GrowingInlines, *, has_ended: bool) -> bool:
        """Give the sentences that are certain, and say whether that was all of it."""
        head = self._ahead.head(passage.key, inlines)
        if len(text_of(head.runs)) > 4 * LONGEST:  # it is stuck, and must not be read again and again
            return False
        settled, tail = head.rest(inlines, self._words.runs)
        text, arriving, _ = text_of([*settled, *tail]).partition(ARRIVING)
        is_whole = not (arriving or inlines.lags)
        text += "\n" * (self._ends_line and is_whole)
        done, final = 0, has_ended and is_whole
        scanned = len(self._scanned) if text.startswith(self._scanned) else 0
        if passage.key in self._ahead:
            self._previous = passage
        while done < len(text):
            end, scanned = sentence_end(text, done, max(scanned, done), final=final)
            end = end or final * len(text)
            if (
                not end
                or _MAY_CHANGE.search(text, done, end)
                or text.count("[", done, end) > text.count("]", done, end)
            ):
                break
            self._say(passage, utterance(text[done:end]))
            done = end
        self._scanned, self.unsaid = text[done:scanned], text[done:].strip() + ARRIVING * (not is_whole)
        self.undecided = done <= scanned < len(text) and text[scanned] in TERMINATORS
        if done:
            self._ahead.note([(passage.key, text[:done])])
        return final and done >= len(text)
