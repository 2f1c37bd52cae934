"""The page of final HTML, byte for byte as the spec prints it."""

from collections.abc import Sequence
from typing import TypeAlias

from rillmark.engine.events import CodeEnd
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.links import within
from rillmark.render.html.markup import TagPair, nested
from rillmark.render.html.page import CodeLines, Page

#: A part's index, counted from the first ever written, and the tags around its content.
_Part: TypeAlias = tuple[int, str, str]


class HtmlWriter(Page):
    """A list of parts, which can be rewritten until they are taken.

    The first has been taken already. It stays to tell whether a line is open.
    """

    def __init__(self) -> None:
        self._parts = ["\n"]
        self._taken = 0
        self._last_bare = -1

    def take(self, changing: Sequence[_Part] = ()) -> str:
        """The HTML that was not taken before, up to the first part that may still change."""
        end = min(changing)[0] - self._taken if changing else len(self._parts)
        html = "".join(self._parts[1:end])
        del self._parts[: end - 1]
        self._taken += end - 1
        return html

    def open(self, opening: str) -> _Part:
        parts = self._parts
        # What is left of a dropped leaf may come last, once a hook has replaced the block after it.
        if parts[-1][-1:] != "\n" and next(filter(None, reversed(parts)), "\n")[-1] != "\n":
            parts.append("\n")
        place = self._taken + len(parts), opening, ""
        if opening:
            parts.append(opening)
        return place

    def close(self, closing: str) -> None:
        if closing:
            self._parts.append(closing)

    def add(self, html: str) -> None:
        self.close(html)

    def leaf(self, opening: str | None, html: str, closing: str) -> _Part:
        parts = self._parts
        index = self._taken + len(parts)
        if (opening is not None or index == self._last_bare + 1) and parts[-1][-1:] != "\n":
            parts.append("\n")
            index += 1
        if opening is None:
            opening, self._last_bare = "", index
        parts.append(f"{opening}{html}{closing}")
        return index, opening, closing

    def code(self, code: CodeHtml, tags: TagPair) -> CodeLines:
        self.open("" if code.replaceable else tags.opening + code.tag)
        return _FinalCode(self._parts, code, tags)

    def fill(self, leaf: _Part, html: str) -> None:
        index, opening, closing = leaf
        self._parts[index - self._taken] = f"{opening}{html}{closing}"

    def drop(self, leaf: _Part) -> None:
        parts = self._parts
        parts[leaf[0] - self._taken] = ""
        while len(parts) > 1 and not parts[-1]:  # the last one tells whether a line is open
            parts.pop()

    def wrap(self, bare: _Part, pairs: Sequence[TagPair]) -> _Part:
        parts, index = self._parts, bare[0] - self._taken
        tags = pairs[0] if len(pairs) == 1 else nested(pairs)
        opening = tags.opening if parts[index - 1].endswith("\n") else "\n" + tags.opening
        closing = tags.closing.removesuffix("\n") if parts[index + 1 : index + 2] == ["\n"] else tags.closing
        parts[index] = f"{opening}{within(closing, parts[index])}{closing}"
        return bare[0], opening, closing

    def retag(self, element: _Part, opening: str) -> None:
        self._parts[element[0] - self._taken] = opening

    def remove(self, place: _Part) -> None:
        del self._parts[place[0] - self._taken :]
        self._last_bare = -1


class _FinalCode(CodeLines):
    """Lines wait for as long as their HTML may change."""

    def __init__(self, parts: list[str], code: CodeHtml, tags: TagPair) -> None:
        self._parts, self._code, self._tags = parts, code, tags
        self._waits = code.correctable or code.replaceable

    def line(self, text: str) -> None:
        code = self._code
        if not self._waits:
            self._parts.append(code.line(text))
            return
        code.keep(text)
        self._waits = code.correctable or code.replaceable
        if not self._waits:
            self._parts.append(self._waiting_lines())

    def end(self, end: CodeEnd) -> None:
        code, tags = self._code, self._tags
        opening = tags.opening + code.tag if code.replaceable else ""
        html = code.replacement(end) or f"{opening}{self._waiting_lines()}</code>{tags.closing}"
        self._parts.append(html)

    def _waiting_lines(self) -> str:
        code = self._code
        lines = code.corrected() or list(map(code.line, code.lines))
        code.lines.clear()
        return "".join(lines)
