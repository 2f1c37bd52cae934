"""The `highlight` hook: Pygments' tokens as HTML spans of the classes `tok-ROLE`."""

import re

from rillmark.render.highlight.lexing import LineLexer, line_lexer
from rillmark.render.highlight.token_roles import ROLES, Token, role_runs
from rillmark.render.html.escaping import escape
from rillmark.render.html.hooks import BlockHighlighter, Highlighter

_OPENINGS = {role: f'<span class="tok-{role}">' for role in ROLES}
_WORD_OR_GAP = re.compile(r"\w+| +")
_WORDS = re.compile(r"[\w ,.]+")


class _PygmentsHighlighter(BlockHighlighter):
    def __init__(self, lexer: LineLexer) -> None:
        self._lexer = lexer
        self._last: Token = (None, "")

    def line(self, text: str) -> str:
        return _spans(self._lexer.line(text))

    def partial(self, text: str) -> str:
        tokens = self._lexer.partial(text)
        self._last = tokens[-1] if tokens else (None, "")
        return _spans(tokens)

    def continues(self, added: str) -> bool:
        """A plain word waits for its end, which also spares "index" the colour of "in"."""
        role, piece = self._last
        if role is None:
            return bool(piece and _WORD_OR_GAP.fullmatch(piece[-1] + added))
        return role in ("comment", "string") and " " in piece and bool(_WORDS.fullmatch(piece[-1] + added))

    def state(self) -> object:
        return self._lexer.state()

    def resume(self, state: object) -> None:
        self._lexer.resume(state)

    def block(self, lines: list[str]) -> list[str] | None:
        tokens = self._lexer.whole("\n".join(lines))
        html_lines = [] if tokens is None else _spans(tokens).split("\n")
        return html_lines if len(html_lines) == len(lines) else None


def pygments_highlighter(lang: str) -> Highlighter | None:
    """A highlighter for one block, or None for an unknown language."""
    lexer = line_lexer(lang)
    return _PygmentsHighlighter(lexer) if lexer else None


def _spans(tokens: list[Token]) -> str:
    """No span crosses a line ending."""
    parts = []
    for role, text in role_runs(tokens):
        if role is None:
            parts.append(escape(text))
        elif "\n" in text:
            lines = escape(text).split("\n")
            parts.append("\n".join([line and f"{_OPENINGS[role]}{line}</span>" for line in lines]))
        else:
            parts.append(f"{_OPENINGS[role]}{escape(text)}</span>")
    return "".join(parts)
