"""Lexes a block of code with Pygments' lexers at a flat cost: line by line as it arrives, or whole.

A line's colours can depend on later lines, so only the whole block's are certain to be Pygments' own.

Our fast way relies on private parts of Pygments and `re`. This is the one place that guards it: after any
error, stock Pygments lexes the rest of the block.
"""

import re
from collections import deque
from functools import cache
from typing import TYPE_CHECKING, Any

from rillmark.render.highlight.token_roles import Token, tokens_between

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from rillmark.render.highlight.lexer_stock import Language, Lines

#: A longer line is plain.
MAX_LINE = 1000
#: When stock Pygments takes over in the middle of a block, it first reads so many of the lines before.
_REMEMBERED_LINES = 200

# Many patterns read all of a run of white space at each of its characters, or search the rest of the text
# for a closer at each opener. No real code has so many of either that this matters.
_MAX_BLANK_RUN = 200
_MAX_UNCLOSED = 200
_BRACKETS = (("/*", "*/"), ("<!--", "-->"), ("(", ")"), ("[", "]"), ("{", "}"))
_BLANK_RUN = re.compile(rf"\s(?<!\s\s)\s{{{_MAX_BLANK_RUN}}}")
_HEREDOC = re.compile(r"""<<[-~]?["'`]?[A-Za-z_]""")
_FILLER = re.compile(r"([\w ,.+=-]{8})[\w ,.+=-]+")


class LineLexer:
    """Lexes one block. The texts of the tokens always join to the text that was given.

    A fault in one of some 600 stock lexers must not end the stream, so it leaves the text plain.
    """

    def __init__(self, language: "Language") -> None:
        self._language = language
        self._lines: Lines | None = None
        self._earlier: deque[str] = deque(maxlen=_REMEMBERED_LINES)

    def line(self, text: str) -> list[Token]:
        """The tokens of the next complete line, which has no line ending."""
        if not self._earlier:
            if not text.strip():
                return [(None, text)] if text else []
            self._lines = None  # A partial line may be withdrawn, so only a complete one settles the start.
        # Without its words a long line may be short enough to see what it opens or closes.
        short = text if len(text) <= MAX_LINE else _FILLER.sub(r"\1", text)
        if len(short) > MAX_LINE:
            return [(None, text)]
        try:
            tokens = (self._lines or self._start(text)).line(short)
        except Exception:
            return self.line(text) if self._fall_back() else [(None, text)]
        self._earlier.append(short)
        return tokens if short is text else [(None, text)]

    def partial(self, text: str) -> list[Token]:
        """The tokens of the next line as far as it has arrived. This does not move on."""
        if len(text) > MAX_LINE or not (self._earlier or text.strip()):
            return [(None, text)] if text else []
        try:
            return (self._lines or self._start(text)).partial(text)
        except Exception:
            return self.partial(text) if self._fall_back() else [(None, text)]

    def whole(self, code: str) -> list[Token] | None:
        """The tokens of all the block's lines, joined by line endings, or None if they would be too dear.

        The caller bounds the size of `code`. This does not move on.
        """
        if len(code) > _MAX_BLANK_RUN and _is_dear(code):
            return None
        # As `get_tokens` does, the lexer is spared empty lines at both ends.
        text = code.strip("\n")
        try:
            marks = self._language.marks(text + "\n")
        except Exception:
            return self.whole(code) if self._fall_back() else [(None, code)]
        tokens = tokens_between(text, marks, 0, len(text))
        if len(text) == len(code):
            return tokens
        start = len(code) - len(code.lstrip("\n"))
        return [(None, code[:start]), *tokens, (None, code[start + len(text) :])]

    def state(self) -> object:
        """All that decides the tokens of further lines, or None where the lexer does not tell."""
        state = getattr(self._lines, "state", None)
        return state() if state else None

    def resume(self, state: object) -> None:
        self._earlier.append("")
        lines: Any = self._start("")
        lines.resume(state)

    def _start(self, text: str) -> "Lines":
        self._lines = self._language.lines(self._earlier[0] if self._earlier else text)
        for line in self._earlier:
            self._lines.line(line)
        return self._lines

    def _fall_back(self) -> bool:
        """Turn to stock Pygments. False if that is what failed."""
        from rillmark.render.highlight.lexer_stock import Language

        if type(self._language) is Language:
            return False
        self._language, self._lines = Language(self._language.lexer_class), None
        return True


def line_lexer(lang: str) -> LineLexer | None:
    """A lexer for one block, or None if `lang` names no language that Pygments knows."""
    if not lang:
        return None
    try:
        # An answer without code does not pay for importing Pygments' lexers.
        from rillmark.render.highlight.languages import find_lexer

        lexer_class = find_lexer(lang)
    except Exception:  # Pygments itself cannot load the lexer, so the code is plain.
        return None
    return LineLexer(_language_of(lexer_class)) if lexer_class else None


@cache
def _language_of(lexer_class: "type[Lexer]") -> "Language":
    from rillmark.render.highlight.lexer_stock import Language

    try:
        from rillmark.render.highlight.line_lexers import FastLanguage

        return FastLanguage(lexer_class)
    except Exception:
        return Language(lexer_class)


def _is_dear(code: str) -> bool:
    return (
        max(map(len, code.split("\n"))) > MAX_LINE
        or any(code.count(opener, code.rfind(closer) + 1) > _MAX_UNCLOSED for opener, closer in _BRACKETS)
        or len(_HEREDOC.findall(code)) > _MAX_UNCLOSED
        or _BLANK_RUN.search(code) is not None
    )
