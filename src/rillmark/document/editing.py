"""One edit: it reads the edited pieces again, and then those that depend on them, or else changes nothing."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, count, islice

from rillmark.document.patching import Patch
from rillmark.document.pieces import Call, Facts, Piece, Pieces, Shown
from rillmark.document.reading import Run, Setup
from rillmark.document.survey import Survey
from rillmark.engine.allowance import FREE_OUTPUT
from rillmark.engine.limits import LimitError
from rillmark.render.html.live.content import Operation
from rillmark.render.html.live.nodes import Node
from rillmark.render.html.options import HtmlOptions
from rillmark.render.html.piece.page import PiecePage
from rillmark.stream.sections import NeedsBeginning


class Contents:
    """The pieces, the footnotes' `section` after them, and how many pieces make each list `loose`."""

    def __init__(self, text: str, options: HtmlOptions, id_suffix: str) -> None:
        self.setup = Setup(options, id_suffix)
        self.pieces = Pieces()
        self.survey = Survey([], options, id_suffix)
        self.section = Shown([], [], [])
        self.loose: Counter[int] = Counter()
        self.unused_ids: Iterator[int] = count(2, 2)
        self.is_read = False
        self.change({0: text})
        self.is_read = True

    def change(self, texts: dict[int, str]) -> list[Operation]:
        """Give some pieces another text, by their index in rising order."""
        edit = _Edit(self, texts)
        try:
            edit.read(texts)
        except BaseException:
            for first, old, new in reversed(edit.splices):
                self.pieces.splice(first, first + len(new), old)
            raise
        return edit.commit()


class _Edit:
    def __init__(self, contents: Contents, texts: dict[int, str]) -> None:
        self._contents, self._pieces, self._setup = contents, contents.pieces, contents.setup
        self._survey, self._patch = contents.survey, Patch(contents.unused_ids)
        self._needs_survey = False
        self._reworded: dict[int, Node] = {}
        self._length = self._pieces.lengths.total
        self._length += sum([len(text) - len(self._pieces[index].text) for index, text in texts.items()])
        self._room = FREE_OUTPUT + self._setup.options.limits.amplification * self._length
        self.splices: list[tuple[int, list[Piece], list[Piece]]] = []

    def read(self, texts: dict[int, str]) -> None:
        pieces, options = self._pieces, self._setup.options
        self._sweep({index: (text, pieces[index].calls) for index, text in texts.items()})
        if pieces.placed:
            self._sweep({index: (pieces[index].text, pieces[index].calls) for index in _moved(pieces)})
        while self._needs_survey:
            self._needs_survey, self._survey = False, Survey(pieces, options, self._setup.inline.id_suffix)
            self._sweep(
                {index: (pieces[index].text, calls) for index, calls in self._survey.outdated.items()}
            )
        if pieces.added > self._room:
            raise LimitError("amplification", options.limits, pieces.lines.before(min(texts)) + 1)
        if pieces.kept > options.limits.references:
            past = bisect_right(list(accumulate(piece.kept for piece in pieces)), options.limits.references)
            raise LimitError("references", options.limits, pieces.lines.before(past) + 1)

    def commit(self) -> list[Operation]:
        contents, patch, old = self._contents, self._patch, self._contents.section
        if self._survey is not contents.survey:
            nodes = self._survey.section
            follows = partial(self._last_child, len(self._pieces), (0,))
            contents.section = Shown(nodes, patch.replace(old.nodes, old.ids, nodes, (0,), 1, follows), [])
            contents.survey = self._survey
        else:
            for place, node in self._reworded.items():
                patch.update(old.nodes[place], node, old.ids[place], old.ids[1])
                old.nodes[place] = node
        loose = contents.loose
        was_loose: dict[int, bool] = {}
        for _, old_pieces, new_pieces in self.splices:
            for sign, pieces in (-1, old_pieces), (1, new_pieces):
                for identity in [identity for piece in pieces for identity in piece.loosened]:
                    was_loose.setdefault(identity, identity in loose)
                    loose[identity] += sign
        for identity, was in was_loose.items():
            if not loose[identity]:
                del loose[identity]
            if was != (identity in loose) and identity not in patch.gone:
                patch.ops.append(["tight" if was else "loose", identity])
        return patch.ops

    def _sweep(self, texts: dict[int, tuple[str, Sequence[Call]]]) -> None:
        pieces, room = self._pieces, self._room
        edited = {pieces[index]: each for index, each in texts.items()}
        shift = reached = 0
        for index in texts:
            if index < reached:
                continue
            first, uncut = index + shift, 0
            while True:
                run = Run(self._setup, self._survey, pieces, edited, first)
                try:
                    new = self._identified(run, run.read(room, uncut))
                    break
                except NeedsBeginning:
                    first, uncut = 0, run.position
            old = pieces[first : run.last]
            room -= sum([piece.added for piece in new])
            reached = run.last - shift
            shift += len(new) - len(old)
            self._compare(_facts(old), _facts(new))
            self.splices.append((first, old, new))
            pieces.splice(first, run.last, new)

    def _identified(self, run: Run, read: Iterable[tuple[Piece, PiecePage]]) -> list[Piece]:
        """The new pieces with their nodes, which have the ids of the old ones where they can."""
        path, ids = self._pieces[run.first].path, self._contents.unused_ids
        if self._contents.is_read or self.splices:  # otherwise each page can go as soon as it is packed
            read = list(read)
            was = [piece.shown for piece in self._pieces[run.first : run.last]]
            ids = iter(
                self._patch.replace(
                    [node for shown in was for node in shown.nodes],
                    [identity for shown in was for identity in shown.ids],
                    [node for _, page in read for node in page.nodes[page.inherited :]],
                    path,
                    len(read[-1][1].path),
                    partial(self._last_child, run.first, path),
                )
            )
        new = []
        for piece, page in read:
            nodes = page.nodes[page.inherited :]
            piece.shown = shown = Shown(nodes, list(islice(ids, len(nodes))), page.lines[page.inherited :])
            known = [*path, *shown.ids]
            piece.path, piece.loosened = path, tuple([known[index] for index in page.loosened])
            path = tuple([known[index] for index in page.path])
            new.append(piece)
        return new

    def _compare(self, old: list[Facts], new: list[Facts]) -> None:
        if old != new:
            reworded = self._survey.reworded(old, new)
            self._needs_survey |= reworded is None
            self._reworded |= reworded or {}

    def _last_child(self, index: int, path: Sequence[int], depth: int) -> int:
        """The id of the last node at a depth before the piece at `index`, or else that of its parent."""
        parent = path[depth]
        while len(path) <= depth + 1 and index:
            index -= 1
            nodes, ids, _ = self._pieces[index].shown
            for node, identity in zip(reversed(nodes), reversed(ids), strict=True):
                if node[0] <= depth:
                    return identity
            path = self._pieces[index].path
        return path[depth + 1] if len(path) > depth + 1 else parent


def _facts(pieces: Sequence[Piece]) -> list[Facts]:
    return [piece.facts for piece in pieces if piece.facts]


def _moved(pieces: Pieces) -> Iterator[int]:
    """Those whose HTML was made for another place."""
    for index, piece in enumerate(pieces):
        if piece.place and piece.place != (pieces.lines.before(index), pieces.lengths.before(index)):
            yield index
