"""Where callers plug in highlighting, typeset math and their own rendering of a fence language.

What a hook returns goes into the page as it is, so a hook must escape the text that it is given.
"""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import TYPE_CHECKING, Protocol

from rillmark.inline.values import value_class

if TYPE_CHECKING:
    from rillmark.stream.code_blocks import CodeBlock


class Highlighter(Protocol):
    """Highlights one block, line by line. Each result is balanced HTML, without a line ending."""

    def line(self, text: str) -> str:
        """The next complete line."""

    def partial(self, text: str) -> str:
        """The next line as far as it has arrived. This does not move on."""


class BlockHighlighter:
    """Our own highlighter, whose lines are provisional: it can do better once it has them all."""

    def block(self, lines: list[str]) -> list[str] | None:
        """The HTML of each line, or None if that of `line` stands. This does not move on."""
        raise NotImplementedError

    def continues(self, added: str) -> bool:
        """Whether text that follows the latest `partial` can take its last colour until more has come."""
        raise NotImplementedError

    def state(self) -> object:
        """All that decides the colours of further lines, or None if that cannot be said."""
        raise NotImplementedError

    def resume(self, state: object) -> None:
        raise NotImplementedError


@value_class
class Hooks:
    """A hook that returns None leaves the plain rendering.

    `highlight(lang)` is called as a block opens. `math(tex, display)` fills a math element once it is
    complete. `fences[lang](block)` replaces a whole block once it has ended.
    """

    highlight: Callable[[str], Highlighter | None] | None = None
    math: Callable[[str, bool], str | None] | None = None
    fences: Mapping[str, Callable[["CodeBlock"], str | None]] = field(default_factory=dict)


NO_HOOKS = Hooks()
