"""What the walk writes on: final HTML, or the document of a client that takes patches."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from rillmark.engine.events import CodeEnd
from rillmark.inline.growing import GrowingInlines
from rillmark.inline.nodes import Inline
from rillmark.render.html.code import CodeHtml
from rillmark.render.html.markup import TagPair

#: What a page needs to find an element or a leaf again. The walk only hands it back.
Place: TypeAlias = Any


class CodeLines:
    """An open code block on a page."""

    def line(self, text: str) -> None:
        raise NotImplementedError

    def end(self, end: CodeEnd) -> None:
        raise NotImplementedError


class Page:
    """All that is new goes into the innermost open element. With an empty `opening`, that is a mere group."""

    #: Whether it shows before it is final. Only such a page is asked for `growing`.
    live = False
    #: Whether its client can put a plain `<p>` around a list's paragraphs. Only then is it asked to `loosen`.
    loosens = False

    def open(self, opening: str) -> Place:
        raise NotImplementedError

    def close(self, closing: str) -> None:
        raise NotImplementedError

    def add(self, html: str) -> None:
        raise NotImplementedError

    def leaf(self, opening: str | None, html: str, closing: str) -> Place:
        """With None, a bare paragraph."""
        raise NotImplementedError

    def code(self, code: CodeHtml, tags: TagPair) -> CodeLines:
        raise NotImplementedError

    def fill(self, leaf: Place, html: str) -> None:
        raise NotImplementedError

    def drop(self, leaf: Place) -> None:
        """Remove a leaf, with its element."""
        raise NotImplementedError

    def wrap(self, bare: Place, pairs: Sequence[TagPair]) -> Place:
        """Put a bare paragraph into these elements, outermost first."""
        raise NotImplementedError

    def retag(self, element: Place, opening: str) -> None:
        """Give a kept element another start tag. Those after it must follow, in their order."""
        raise NotImplementedError

    def remove(self, place: Place) -> None:
        """Unless the page is live, this is the last thing on it."""
        raise NotImplementedError

    def growing(
        self, opening: str | None, inlines: GrowingInlines, render: Callable[[Sequence[Inline]], str]
    ) -> Place:
        raise NotImplementedError

    def loosen(self, tight_list: Place) -> bool:
        """Gives whether the list's further paragraphs are to come bare as well."""
        raise NotImplementedError

    def keep(self, element: Place) -> None:
        """Remember what goes into an element that has just opened."""

    def join(self, element: Place) -> None:
        """Make one piece of all that was added to a kept element."""
