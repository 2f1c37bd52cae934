"""Turns roles into escape sequences that this output understands."""

from typing import TypeAlias

from rich.color import ColorSystem
from rich.style import Style

from .spans import PLAIN, Pen, painted
from .themes import Theme, theme_styles

Roles: TypeAlias = tuple[str, ...]


class Palette:
    """Without a colour `system` there are no escape sequences. Without `colours`, bold and the like stay."""

    def __init__(self, theme: Theme, system: ColorSystem | None, *, colours: bool) -> None:
        self._styles = theme_styles(theme)
        self._system = system
        self._colours = colours
        self._pens: dict[Roles, Pen] = {(): PLAIN}
        self.styled = system is not None

    def pen(self, roles: Roles) -> Pen:
        """Later roles win."""
        pen = self._pens.get(roles)
        if pen is None:
            pen = self._pens[roles] = self._make_pen(roles)
        return pen

    def paint(self, text: str, *roles: str) -> str:
        return painted(text, self.pen(roles))

    def _make_pen(self, roles: Roles) -> Pen:
        if self._system is None:
            return PLAIN
        wanted = sum((self._styles[role] for role in roles if role in self._styles), Style())
        style = wanted.without_color
        if self._colours:
            # A shared Style remembers the codes of the first colour system that it was rendered for.
            colours = (colour and colour.downgrade(self._system) for colour in (wanted.color, wanted.bgcolor))
            style += Style.from_color(*colours)
        opening, _, closing = style.render("\0").partition("\0")
        return opening, closing
