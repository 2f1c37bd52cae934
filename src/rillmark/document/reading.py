"""Reads a stretch of a document again: from the start of a piece, until the state is what it was."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from rillmark.containers.events import Event
from rillmark.document.pieces import Call, Facts, Key, Piece, Pieces, Start, count_lines
from rillmark.document.survey import Survey, new_tallies
from rillmark.document.watched_hooks import WatchedHooks
from rillmark.engine.events import Preview
from rillmark.engine.limits import LimitError
from rillmark.inline.patterns import pattern
from rillmark.render.footnotes import Footnotes
from rillmark.render.html.inlines import InlineHtml
from rillmark.render.html.options import HtmlOptions
from rillmark.render.html.piece.page import PiecePage
from rillmark.render.html.piece.walk import PieceWalk
from rillmark.stream.citations.sources import GivenSources
from rillmark.stream.filters import Tallying
from rillmark.stream.parts import Finish, Reset
from rillmark.stream.resumable import ResumableDriver

#: The usual length of a piece. Shorter ones make a keystroke cheaper, and the whole text dearer.
PIECE = 160
#: Where an edit reaches further than so many pieces, they are longer until they are edited in their turn.
_NEAR, _FAR_LENGTH = 16, 8
#: With the blank line, a paragraph ends in its own piece.
_LINE_AND_BLANK, _LINE = pattern(r"\n(?:\r?\n)?"), pattern(r"\n")


class Setup:
    """What all the readings of one document share."""

    def __init__(self, options: HtmlOptions, id_suffix: str) -> None:
        self.hooks = WatchedHooks(options)
        self.options = options = self.hooks.options
        self.inline = InlineHtml(options)
        self.inline.id_suffix = id_suffix
        # Only a caller's function can see the file that a fence takes from the text before it.
        self.with_lead_in = bool(options.extensions or options.hooks.fences)
        # A function's sources are numbered in the order of their use.
        self.resumable = all(hasattr(make(), "checkpoint") for make in options.filters) and all(
            isinstance(each.sources, GivenSources | None) for each in options.extensions
        )


class Run:
    """The pieces that it gives take the place of those from `first` to `last`.

    `edited` has the pieces that must be read, each with its new text and the calls that it will likely make.
    `index` is that of the piece that is being read.
    """

    def __init__(
        self,
        setup: Setup,
        survey: Survey,
        pieces: Pieces,
        edited: Mapping[Piece, tuple[str, Sequence[Call]]],
        first: int,
    ) -> None:
        self.setup, self.survey, self._pieces, self._edited = setup, survey, pieces, edited
        self.first = self.last = self.index = first
        self.line, self.offset = pieces.lines.before(first), pieces.lengths.before(first)
        self.position = self.offset  # as far as the text has been fed
        self._text, self._at = "", 0  # of the latest old piece
        self._reached = 0  # how many of the old pieces were not edited
        self._results: dict[tuple[int, str], deque[Any]] = {}
        self._tallies: list[Callable[[str], Any]] = []
        self._old_floor = self._new_floor = len(pieces[first].path)

    def read(self, room: int, uncut: int) -> Iterator[tuple[Piece, PiecePage]]:
        """`room` is for output that no input stands for. No piece ends before the offset `uncut`."""
        pieces, start = self._pieces, self._pieces[self.first].start
        while True:
            reading = _Reading(self, start)
            end = self._feed(reading, uncut)
            piece, page = reading.close()
            room -= piece.added
            if room < 0:
                raise LimitError("amplification", self.setup.options.limits, self.line + 1)
            yield piece, page
            self.index, self.line, self.offset = self.index + 1, self.line + piece.line_count, self.position
            self._new_floor = min(self._new_floor, piece.floor)
            if end is None:
                return
            start, following = end, pieces[self.last] if self._at == len(self._text) else None
            # With equal floors, the same open elements have begun within the stretch as before.
            if following and following not in self._edited and self._new_floor == self._old_floor:
                assert following.start
                if end.is_like(following.start):
                    return

    def tally(self, index: int, given: str) -> Any:
        """A guess, which a survey corrects: what the old pieces got, or else what a first call would."""
        if results := self._results.get((index, given)):
            return results.popleft()
        options = self.setup.options
        self._tallies = self._tallies or new_tallies(options, Footnotes(options.grammar.for_readers))
        return self._tallies[index](given)

    def take_back(self, calls: Sequence[Call]) -> None:
        """They will be made again."""
        for index, given, result in reversed(calls):
            self._results.setdefault((index, given), deque()).appendleft(result)

    def _feed(self, reading: "_Reading", uncut: int) -> Start | None:
        """Up to the first line from which the reading could be resumed, or else to the end of the text."""
        size = PIECE * _FAR_LENGTH if self._reached > _NEAR else PIECE
        wanted, line_end = max(self.offset + size, uncut), _LINE_AND_BLANK
        while self._at < len(self._text) or self._take_piece():
            text, at = self._text, self._at
            ending = self.setup.resumable and line_end.search(text, at + max(wanted - self.position, 0))
            # A short rest of an old piece goes along, so that the new pieces end where old ones did.
            self._at = ending.end() if ending and len(text) - ending.end() >= PIECE // 2 else len(text)
            self.position += self._at - at
            reading.feed(text[at : self._at])
            is_last = self._at == len(text) and self.last == len(self._pieces)
            is_short = self.position < max(self.offset + size // 2, uncut)
            ends_line = text.endswith("\n", at, self._at)
            if ends_line and self.setup.resumable and not (is_last or is_short):
                if end := reading.pause():
                    return end
                line_end = _LINE
        reading.driver.finish()
        return None

    def _take_piece(self) -> bool:
        if self.last == len(self._pieces):
            return False
        piece = self._pieces[self.last]
        self.last += 1
        self._reached += piece not in self._edited
        self._old_floor = min(self._old_floor, piece.floor)
        self._text, calls = self._edited.get(piece) or (piece.text, piece.calls)
        self._at = 0
        for index, given, result in calls:
            self._results.setdefault((index, given), deque()).append(result)
        return True


class _Reading:
    """That of one piece. It is the renderer of its driver."""

    def __init__(self, run: Run, start: Start | None) -> None:
        self._run, self._start = run, start
        self._texts: list[str] = []
        self._answers: dict[Key, tuple[object, bool] | None] = {}
        self._calls: list[Call] = []
        self._sees_later = False
        run.setup.hooks.read_position = run.setup.hooks.makes_events
        self.driver = ResumableDriver(self, run.setup.options)
        self.driver.document.elsewhere = self._definition
        self.driver.follow_filters(self._adopt)
        self._begin()
        if start:
            self.driver.resume(start.driver, run.line, run.offset)
            self.walk.resume(start.walk, run.line)

    def feed(self, text: str) -> None:
        self._texts.append(text)
        self.driver.feed(text)

    def pause(self) -> Start | None:
        """End the piece here, if another could begin."""
        checkpoint = self.driver.checkpoint(with_lead_in=self._run.setup.with_lead_in)
        if checkpoint is None or (state := self.walk.state()) is None:
            return None
        # As in a stream, a leaf is first read with the definitions before it, and then revised.
        self._sees_later = True
        self.driver.settle()
        self.walk.settle()
        return Start(checkpoint, state)

    def close(self) -> tuple[Piece, PiecePage]:
        run, document, walk = self._run, self.driver.document, self.walk
        del self.driver, self.walk  # they refer back to this, which would be work for the garbage collector
        piece = Piece("".join(self._texts), self._start)
        piece.floor, piece.added, piece.kept = walk.page.floor, document.allowance.added, document.kept
        walk.page.lines = [line - run.line for line in walk.page.lines]
        piece.place = (run.line, run.offset) if run.setup.hooks.read_position else None
        piece.note_lines = tuple([(label, line - run.line) for label, line in walk.note_lines])
        defined = document.definitions()
        if defined or self._answers or self._calls or walk.notes:
            piece.missed = tuple([key for key, answer in self._answers.items() if not answer])
            facts = Facts(
                tuple(defined.items()),
                tuple([(key, answer) for key, answer in self._answers.items() if answer]),
                tuple(self._calls),
                tuple(walk.notes),
            )
            piece.facts = facts if any(facts) else None
        return piece, walk.page

    def update(self, events: Sequence[Event], preview: Preview | None) -> Iterable[None]:
        self.walk.write(events)
        return ()

    def reset(self, events: Sequence[Event], reset: Reset) -> Iterable[None]:
        self._begin()
        return ()

    def finish(self, events: Sequence[Event], finish: Finish) -> Iterable[None]:
        if finish.only_reasoning:  # which a last paragraph says
            self.walk.page.line = self._run.line + count_lines("".join(self._texts)) + 1
        self.walk.finish(events, finish)
        return ()

    def _begin(self) -> None:
        setup, depth = self._run.setup, self._start.walk.depth if self._start else 1
        self.walk = PieceWalk(setup.options, setup.inline, partial(self._tally, 0), depth)

    def _adopt(self, filters: Sequence[object]) -> None:
        """After a reset, new ones begin to count again."""
        self._run.take_back(self._calls)
        self._calls.clear()
        for index, each in enumerate([each for each in filters if isinstance(each, Tallying)], 1):
            each.tally = partial(self._tally, index)

    def _definition(self, is_link: bool, label: str, own: object) -> object:
        answer = self._answers[is_link, label] = self._run.survey.answer((is_link, label), self._run.index)
        return answer[0] if answer and (answer[1] or (own is None and self._sees_later)) else own

    def _tally(self, index: int, given: str) -> Any:
        result = self._run.tally(index, given)
        self._calls.append((index, given, result))
        return result
