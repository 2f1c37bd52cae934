"""The page of a client that takes patches."""

from collections.abc import Callable, Sequence

from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import Inline
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.links import within
from rillmark.render.html.live.code import LiveCode
from rillmark.render.html.live.tree import LiveTree, Node
from rillmark.render.html.markup import TagPair, nested
from rillmark.render.html.page import CodeLines, Page


class LivePage(Page):
    live = True
    loosens = True

    def __init__(self, tree: LiveTree, unsafe: bool) -> None:
        self._tree = tree
        self._unsafe = unsafe  # raw HTML need not be balanced segment by segment
        self.top = tree.root

    def open(self, opening: str) -> Node:
        self.top = self._tree.node(self.top, "open", opening)
        return self.top

    def close(self, closing: str) -> None:
        self.top = self.top.holder

    def add(self, html: str) -> None:
        self._tree.node(self.top, "html", "").show(html, self._tree.ops)

    def leaf(self, opening: str | None, html: str, closing: str) -> Node:
        node = self._tree.node(self.top, "open" if opening else "bare", opening or "<p>")
        node.show(html, self._tree.ops, in_one_piece=self._unsafe)
        return node

    def growing(
        self, opening: str | None, inlines: GrowingInlines, render: Callable[[Sequence[Inline]], str]
    ) -> Node:
        node = self._tree.node(self.top, "open" if opening else "bare", opening or "<p>")
        node.show_growing(inlines, render, self._tree.ops)
        return node

    def code(self, code: CodeHtml, tags: TagPair) -> CodeLines:
        return LiveCode(self._tree, self.top, code, tags.opening)

    def fill(self, leaf: Node, html: str) -> None:
        leaf.show(html, self._tree.ops, in_one_piece=self._unsafe)

    def drop(self, leaf: Node) -> None:
        self._tree.remove(leaf)

    def loosen(self, tight_list: Node) -> bool:
        tight_list.loose = True
        self._tree.ops.append(["loose", tight_list.parent])
        return False

    def wrap(self, bare: Node, pairs: Sequence[TagPair]) -> Node:
        """`loose` knows only a plain `<p>`, so the elements go inside the bare paragraph's group."""
        node, html = bare, bare.whole()
        bare.remove(self._tree.ops)
        for tags in pairs:
            node = self._tree.insert(node, tags.opening)
        self.fill(node, within(nested(pairs).closing, html))
        return node

    def keep(self, element: Node) -> None:
        element.children = []

    def retag(self, element: Node, opening: str) -> None:
        """No operation changes a start tag."""
        element.opening = opening
        self._tree.send_again(element)

    def join(self, element: Node) -> None:
        if lines := element.children:
            html = "".join([line.html for line in lines])
            for line in lines[1:]:
                line.remove(self._tree.ops)
            self.fill(lines[0], html)

    def remove(self, place: Node) -> None:
        self._tree.remove(place)
