"""What reaches from one piece to another: definitions, tallies and the footnotes' section."""

from collections.abc import Callable, Sequence
from typing import Any

from rillmark.document.pieces import Call, Key, Piece
from rillmark.engine.events import HtmlLine
from rillmark.inline.links import normalize_label
from rillmark.render.footnotes import Footnotes
from rillmark.render.html import footnotes
from rillmark.render.html.live.nodes import Node
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.parts import NOWHERE
from rillmark.vocabulary import FootnoteEnd, FootnoteStart


class Survey:
    """A pass over the facts of all pieces. It is needed only after an edit has changed some.

    `definitions` has the first one for each key, with the index of its piece. `outdated` has the pieces
    that were read with other answers than these, by their index, each with its calls put right.
    """

    def __init__(self, pieces: Sequence[Piece], options: HtmlOptions) -> None:
        self._notes = Footnotes(options.grammar.for_readers)
        self.definitions: dict[Key, tuple[object, int]] = {}
        self.outdated: dict[int, tuple[Call, ...]] = {}
        self.note_places: dict[str, int] = {}  # in the section, by the normalized label
        involved = [(index, piece) for index, piece in enumerate(pieces) if piece.facts or piece.missed]
        for index, piece in involved:
            for key, value in piece.facts.defined if piece.facts else ():
                self.definitions.setdefault(key, (value, index))
        tallies = new_tallies(options, self._notes)
        for index, piece in involved:
            facts = piece.facts
            calls: tuple[Call, ...] = ()
            is_current = self.definitions.keys().isdisjoint(piece.missed)
            if facts:
                calls = tuple([(tally, given, tallies[tally](given)) for tally, given, _ in facts.calls])
                is_current &= calls == facts.calls
                is_current &= all(self.answer(key, index) == answer for key, answer in facts.found)
                for label, html in facts.notes:
                    for event in (
                        FootnoteStart(*NOWHERE, label),
                        HtmlLine(*NOWHERE, html),
                        FootnoteEnd(*NOWHERE),
                    ):
                        self._notes.take(event)
            if not is_current:
                self.outdated[index] = calls

    def answer(self, key: Key, index: int) -> tuple[object, bool] | None:
        """The definition for the piece at `index`, and whether it stands before that."""
        found = self.definitions.get(key)
        return found and (found[0], found[1] < index)

    def section(self, id_suffix: str) -> list[Node]:
        """Call it once."""
        notes, self._notes = self._notes.finish()[1], Footnotes(False)
        nodes: list[Node] = [(0, "open", footnotes.SECTION, ""), (1, "open", footnotes.LIST, "")]
        for note in notes:
            body = "".join([event.text for event in note.events if isinstance(event, HtmlLine)])
            self.note_places[normalize_label(note.label)] = len(nodes)
            nodes.append((2, "html", "", footnotes.item(note, body, id_suffix)))
        return nodes if notes else []


def new_tallies(options: HtmlOptions, notes: Footnotes) -> list[Callable[[str], Any]]:
    """That of the footnotes, and then those of the filters that have one."""
    filters: list[Any] = [make() for make in options.filters]
    return [notes.tally, *(each.tally for each in filters if hasattr(each, "tally"))]
