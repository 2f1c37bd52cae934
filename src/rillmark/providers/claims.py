"""The latest text of a passage, from which a late citation takes the words that it supports."""

import re

#: In characters. Up to twice as many are kept.
_KEPT = 32_768
_LONGEST = 1000
_BLOCK_MARKERS = re.compile(r"(?:[\s>]|[-+*] |\d{1,9}[.)] |#{1,6} )*+")
#: OpenAI's offsets span the link that follows a claim.
_ONLY_A_LINK = re.compile(r"\(?\[[^\]]*\]\(\S*\)")


class Claims:
    def __init__(self, *, in_bytes: bool) -> None:
        self._in_bytes = in_bytes
        self._pieces: list[str] = []
        self._size = 0

    def add(self, text: str) -> None:
        self._pieces.append(text)
        self._size += len(text)
        if self._size > 2 * _KEPT:
            self._pieces, self._size = ["".join(self._pieces)[-_KEPT:]], _KEPT

    def between(self, start: int, end: int, stated: str | None) -> str | None:
        """A `Citation.claim`. The offsets count back from the end, and yield to text that is `stated`."""
        text = "".join(self._pieces)
        self._pieces = [text]
        first, last = self._index(text, start), self._index(text, end)
        if stated and not text[:last].rstrip().endswith(stated.strip()):
            return _unmarked(stated)
        if text[:last] and not text[last:].strip():
            return None
        line = text.rfind("\n", 0, len(text[:last].rstrip())) + 1
        for begin in (first, line):
            claim = _unmarked(text[begin:last])
            # A reader finds a claim by its words, so they must not come again.
            is_last = text.rfind(claim) + len(claim) <= last
            if is_last and len(claim) <= _LONGEST and not _ONLY_A_LINK.fullmatch(claim):
                return claim
        return ""

    def _index(self, text: str, back: int) -> int:
        if self._in_bytes and back > 0:
            back = len(text.encode(errors="replace")[-back:].decode(errors="ignore"))
        return max(len(text) - back, 0)


def _unmarked(text: str) -> str:
    return _BLOCK_MARKERS.sub("", text, count=1).rstrip()
