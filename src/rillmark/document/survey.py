"""What reaches from one piece to another: definitions, tallies and the footnotes' section."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from rillmark.document.pieces import Call, Facts, Key, Piece
from rillmark.engine.events import HtmlLine
from rillmark.inline.links import normalize_label
from rillmark.render.footnotes import Footnotes, Note
from rillmark.render.html import footnotes
from rillmark.render.html.live.nodes import Node
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.filters import Tallying
from rillmark.stream.parts import NOWHERE
from rillmark.vocabulary import FootnoteEnd, FootnoteStart

_AROUND_NOTES: list[Node] = [(0, "open", footnotes.SECTION, ""), (1, "open", footnotes.LIST, "")]
FIRST_NOTE = len(_AROUND_NOTES)


class Survey:
    """A pass over the facts of all pieces. It is needed only after an edit has changed some.

    `definitions` has the first one for each key, with the index of its piece. `outdated` has the pieces
    that were read with other answers than these, by their index, each with its calls put right.
    `section` has the nodes of the footnotes, and `note_places` the index of each, by its normalized label.
    """

    def __init__(self, pieces: Sequence[Piece], options: HtmlOptions, id_suffix: str) -> None:
        notes, self._id_suffix = Footnotes(options.grammar.for_readers), id_suffix
        self._labels = options.labels
        self.definitions: dict[Key, tuple[object, int]] = {}
        self.outdated: dict[int, tuple[Call, ...]] = {}
        self._pieces_of_note: Counter[str] = Counter()
        involved = [(index, piece) for index, piece in enumerate(pieces) if piece.facts or piece.missed]
        for index, piece in involved:
            for key, value in piece.facts.defined if piece.facts else ():
                self.definitions.setdefault(key, (value, index))
        tallies = new_tallies(options, notes)
        for index, piece in involved:
            facts = piece.facts
            calls: tuple[Call, ...] = ()
            is_current = self.definitions.keys().isdisjoint(piece.missed)
            if facts:
                calls = tuple([(tally, given, tallies[tally](given)) for tally, given, _ in facts.calls])
                is_current &= calls == facts.calls
                is_current &= all(self.answer(key, index) == answer for key, answer in facts.found)
                for label, html in facts.notes:
                    self._pieces_of_note[normalize_label(label)] += 1
                    notes.take(FootnoteStart(*NOWHERE, label))
                    notes.take(HtmlLine(*NOWHERE, html))
                    notes.take(FootnoteEnd(*NOWHERE))
            if not is_current:
                self.outdated[index] = calls
        self._notes = notes.finish()[1]
        self.note_places = {
            normalize_label(note.label): place for place, note in enumerate(self._notes, FIRST_NOTE)
        }
        self.section = list(_AROUND_NOTES) if self._notes else []
        for note in self._notes:
            body = "".join([event.text for event in note.events if isinstance(event, HtmlLine)])
            self.section.append(self._item(note, body))
            note.events.clear()

    def answer(self, key: Key, index: int) -> tuple[object, bool] | None:
        """The definition for the piece at `index`, and whether it stands before that."""
        found = self.definitions.get(key)
        return found and (found[0], found[1] < index)

    def reworded(self, old: Sequence[Facts], new: Sequence[Facts]) -> dict[int, Node] | None:
        """The changed nodes of the section, if only the text of notes differs. That needs no new survey."""
        if list(map(_without_bodies, old)) != list(map(_without_bodies, new)):
            return None
        nodes = {}
        for label, body in {note for facts in new for note in facts.notes}:
            if self._pieces_of_note[label := normalize_label(label)] > 1:
                return None
            if place := self.note_places.get(label):
                nodes[place] = self._item(self._notes[place - FIRST_NOTE], body)
        return nodes

    def _item(self, note: Note, body: str) -> Node:
        return 2, "html", "", footnotes.item(note, body, self._id_suffix, self._labels)


def _without_bodies(facts: Facts) -> object:
    return facts.defined, facts.found, facts.calls, [label for label, _ in facts.notes]


def new_tallies(options: HtmlOptions, notes: Footnotes) -> list[Callable[[str], Any]]:
    """That of the footnotes, and then those of the filters that have one."""
    filters = [make() for make in options.filters]
    return [notes.tally, *(each.tally for each in filters if isinstance(each, Tallying))]
