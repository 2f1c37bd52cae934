"""The page of one piece: its nodes in document order, which may go on in elements that were open before."""

from collections.abc import Sequence
from typing import TypeAlias

from rillmark.engine.events import CodeEnd
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.links import within
from rillmark.render.html.live.nodes import Node
from rillmark.render.html.markup import TagPair, nested
from rillmark.render.html.page import CodeLines, Page

#: A node's index, and the tags that `wrap` has put around its content.
_Place: TypeAlias = tuple[int, str, str]


class PiecePage(Page):
    """Elements are known by their index in `nodes`. The first `inherited` stand for those open before.

    `path` has the open elements, from the root on, and `floor` is the shortest that it has been.
    `lines` has the source line of each node, and `loosened` the lists that this piece makes loose.
    """

    loosens = True

    def __init__(self, inherited: int) -> None:
        self.nodes: list[Node] = [(0, "", "", "")] * inherited
        self.lines = [0] * inherited
        self.path = list(range(inherited))
        self.inherited = self.floor = inherited
        self.loosened: list[int] = []
        self.line = 0
        self.kept = 0  # the latest element that `keep` was called for

    def open(self, opening: str) -> _Place:
        place = self._add("open", opening, "")
        self.path.append(place[0])
        return place

    def close(self, closing: str) -> None:
        self.path.pop()
        if len(self.path) < self.floor:
            self.floor = len(self.path)

    def add(self, html: str) -> None:
        if html:
            self._add("html", "", html)

    def leaf(self, opening: str | None, html: str, closing: str) -> _Place:
        return self._add("open" if opening else "bare", opening or "", html)

    def code(self, code: CodeHtml, tags: TagPair) -> CodeLines:
        block = self.open(tags.opening)
        self.open(code.tag)
        return PieceCode(self, code, block)

    def fill(self, leaf: _Place, html: str) -> None:
        index, opening, closing = leaf
        depth, kind, tag, _ = self.nodes[index]
        self.nodes[index] = depth, kind, tag, f"{opening}{html}{closing}"

    def drop(self, leaf: _Place) -> None:
        self.nodes[leaf[0]] = self.nodes[leaf[0]][0], "open", "", ""

    def wrap(self, bare: _Place, pairs: Sequence[TagPair]) -> _Place:
        index, tags = bare[0], nested(pairs)
        depth, _, _, html = self.nodes[index]
        self.nodes[index] = depth, "open", "", tags.opening + within(tags.closing, html) + tags.closing
        return index, tags.opening, tags.closing

    def retag(self, element: _Place, opening: str) -> None:
        self.nodes[element[0]] = self.nodes[element[0]][0], "open", opening, ""

    def remove(self, place: _Place) -> None:
        index = place[0]
        self.line = self.lines[index]
        del self.nodes[index:], self.lines[index:]
        self.loosened = [each for each in self.loosened if each < index]

    def loosen(self, tight_list: _Place) -> bool:
        """The paragraphs stay bare, so that no piece depends on the blank lines of another."""
        self.loosened.append(tight_list[0])
        return True

    def keep(self, element: _Place) -> None:
        self.kept = element[0]

    def join(self, element: _Place) -> None:
        first = element[0] + 1
        html = "".join([node[3] for node in self.nodes[first:]])
        del self.nodes[first + 1 :], self.lines[first + 1 :]
        if html:
            self.fill((first, "", ""), html)

    def _add(self, kind: str, opening: str, html: str) -> _Place:
        self.nodes.append((len(self.path) - 1, kind, opening, html))
        self.lines.append(self.line)
        return len(self.nodes) - 1, "", ""


class PieceCode(CodeLines):
    """Lines wait for the end of the block or of the piece. `block` is None if it began in an earlier one."""

    def __init__(self, page: PiecePage, code: CodeHtml, block: _Place | None) -> None:
        self._page, self.code, self._block = page, code, block
        self._waiting: list[tuple[int, str]] = []

    def line(self, text: str) -> None:
        self.code.keep(text)
        self._waiting.append((self._page.line, text))

    def end(self, end: CodeEnd) -> None:
        page, replacement = self._page, self.code.replacement(end)
        if replacement is None:
            self.flush(self.code.corrected())
        page.close("")
        page.close("")
        if replacement is not None and self._block:
            page.remove(self._block)
            page.open("")
            page.add(replacement)
            page.close("")

    def flush(self, corrected: list[str] | None = None) -> None:
        page, waiting = self._page, self._waiting
        for index, (line, text) in enumerate(waiting):
            page.line = line
            page.add(corrected[index] if corrected else self.code.line(text))
        waiting.clear()
