"""A stretch of the answer whose citations point into it by offset."""

import re
from bisect import insort
from dataclasses import replace
from sys import maxsize
from typing import Any

from rillmark.providers.claims import Claims
from rillmark.providers.fields import get, number, word
from rillmark.providers.transcript import Transcript
from rillmark.vocabulary import Citation

_MARKER = re.compile(
    r"【([^†】]{1,40})(?:†[^】]{0,200})?】|\ue200[a-z]{1,20}\ue202([^\ue201]{1,200})\ue201|\[([0-9]{1,3})\]"
)
_OPENER = re.compile(r"[【\ue200\[]")
_LONGEST_MARKER = 250


def citation_of(source: Any) -> Citation:
    url = word(source, "url|uri|sourceUri|document_uri|source")
    title = word(source, "title|document_title|filename|file_name") or word(source, "file_id|document_id")
    return Citation(url, title, word(source, "cited_text|snippet|content|text"))


class Passage:
    """Text is never held back, so a citation that comes after its place has passed names its `claim`."""

    def __init__(self, out: Transcript, *, in_bytes: bool = False) -> None:
        self._out, self._in_bytes = out, in_bytes
        self._waiting: list[tuple[int, int | None, Citation]] = []  # by the end of the text that they support
        self._labelled: set[Citation] = set()
        self._place: object = ""
        self.restart()

    @property
    def has_markers(self) -> bool:
        return bool(self._markers)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def enter(self, place: object) -> None:
        if place != self._place:
            self._place = place
            self.restart()

    def restart(self) -> None:
        self.flush()
        self.length = 0
        self._claims = Claims(in_bytes=self._in_bytes)
        self._tail = ""  # where a marker may have begun
        self._markers: dict[int, tuple[int, list[str]]] = {}  # by start: the end, and the ids still to give
        self._here: set[Citation] = set()  # given since the last text

    def say(self, text: Any, part: object = None) -> None:
        if not (isinstance(text, str) and text):
            return
        if self._tail or _OPENER.search(text):
            self._find_markers(text)
        while self._waiting and self._waiting[0][0] <= self.length + len(units := self._units(text)):
            room = self._waiting[0][0] - self.length
            before = units[:room].decode(errors="ignore") if isinstance(units, bytes) else text[:room]
            self._say(before, part)
            self._give(*self._waiting.pop(0))
            text = text[len(before) :]
        self._say(text, part)

    def cite(self, citation: Citation, end: int | None = None, start: int | None = None) -> None:
        """Without an `end`, a citation ahead of all the text is for the whole passage."""
        if not (end or self.length or citation.label):
            end = maxsize
        elif end == 0 and not citation.label:
            citation = replace(citation, claim=citation.claim or "")
        if end and end > self.length:
            insort(self._waiting, (end, start, citation), key=lambda entry: entry[0])
        else:
            self._give(end, start, citation)

    def cite_at_end(self, citation: Citation) -> None:
        self.cite(citation, maxsize)

    def annotate(self, annotation: Any) -> None:
        """One of OpenAI's annotations, or of their like."""
        source = get(annotation, "url_citation") or annotation
        place = number(source, "index") if word(source, "type") == "file_citation" else None
        start, end = number(source, "start_index"), number(source, "end_index")
        self.cite(
            citation_of(source), end if place is None else end or place, place if start is None else start
        )

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        for entry in waiting:
            self._give(*entry)

    def _units(self, text: str) -> str | bytes:
        return text.encode(errors="replace") if self._in_bytes else text

    def _say(self, text: str, part: object) -> None:
        if text:
            self.length += len(self._units(text))
            self._claims.add(text)
            self._here.clear()
            self._out.say(text, part=part)

    def _give(self, end: int | None, start: int | None, citation: Citation) -> None:
        marker_end, ids = self._markers.get(-1 if start is None else start, (0, []))
        if ids and end and end <= marker_end:
            citation = replace(citation, label=ids.pop(0) if len(ids) > 1 else ids[0])
        if not (citation.url or citation.title or citation.quote or citation.label):
            return
        if citation.label:
            citation = replace(citation, claim=None)
        elif end and end < maxsize and (end != self.length or citation.claim):
            behind = self.length - (end if start is None else start), self.length - end
            citation = replace(citation, claim=self._claims.between(*behind, citation.claim))
        if citation not in self._labelled and citation not in self._here:
            self._here.add(citation)
            if citation.label:
                self._labelled.add(citation)
            self._out.add(citation)

    def _find_markers(self, text: str) -> None:
        offset, text, rest = self.length - len(self._tail), self._tail + text, 0
        for found in _MARKER.finditer(text):
            rest = found.end()
            self._markers[offset + found.start()] = offset + rest, found[found.lastindex or 0].split("\ue202")
        opener = _OPENER.search(text, max(rest, len(text) - _LONGEST_MARKER))
        self._tail = text[opener.start() :] if opener else ""
