"""Lexes code line by line with any Pygments lexer, at a flat cost.

A Pygments lexer cannot be paused, and many match a whole comment or string with one regular
expression. So the lexer is treated as a black box, and each line is lexed between two short texts:

- After it comes a probe, which closes whatever the line may have left open.
- Before it comes the context: only those earlier lines that opened something still open, and the last.

The probe's tokens are a fingerprint of the lexer's state. When a line ends with a fingerprint that the
context has had before, the context is cut back to that point. A comment of 10,000 lines is two lines.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class, get_all_lexers
from pygments.token import Error, String, Text, _TokenType

Token: TypeAlias = tuple[_TokenType, str]

MAX_LINE = 1000
_MAX_CONTEXT_LINES = 12
_MAX_CONTEXT_CHARS = 2000

_NAMES = {alias: name for name, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}
_NAMES |= {
    alias: _NAMES[known]
    for known, aliases in {
        "c": "h",
        "cpp": "cc cxx hpp",
        "html": "htm",
        "js": "cjs mjs",
        "json": "jsonc",
        "kotlin": "kt",
        "ts": "cts mts",
        "yaml": "yml",
    }.items()
    for alias in aliases.split()
}

# Closers are repeated to tell nesting depths apart. The words between them show the state.
_PROBE = "        x: 1; } x: 1; } x: 1; ) x ) x ] x > 1 } x\n*/ x */ x --> x ]]> x -} x *) x #> x =# x\n"
_QUOTES = "\"\"\" x ''' x "
_PROBE_END = "` x\n</script></style> x ?> x\n"
# Here a lone quote, as in JSX text, ends with its line, though Pygments would search on for a partner.
_ONE_LINE_QUOTES = {"JavaScript", "TypeScript", "JSX", "TSX", "Go"}
# Openers whose closers the probe lacks, most because the author chooses them.
_CLOSERS = [
    (re.compile(opener, re.MULTILINE), closer)
    for opener, closer in [
        (r"""(?<!<)<<[-~<]?[ \t]*['"\\]?([A-Za-z_]\w*)""", r"\1"),
        (r'R"([^\s()\\"]{0,16})\(', r')\1"'),
        (r'r(#{1,16})"', r'"\1'),
        (r"\[(={0,16})\[", r"]\1]"),
        (r"\$\w{0,32}\$", r"\g<0>"),
        (r"""@(["'])$""", r"\1@"),
        (r"^=begin", "=end"),
        (r"^=(?:pod|head)", "=cut"),
        (r"^```", "```"),
    ]
]
_FILLER = re.compile(r"([\w ,.+=-]{8})[\w ,.+=-]+")

# Pygments compiles a lexer's rules into its class on first use, also in the middle of another's run.
_PYGMENTS = threading.Lock()


class _Context(NamedTuple):
    text: str
    fingerprint: list[Token]


class LineLexer:
    """Lexes one block. The texts of the tokens always join to the text that was given."""

    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._contexts: list[_Context] = []
        # Many rules want a line between opener and closer, so the latest one that changed nothing stays.
        self._body = ""

    def line(self, text: str) -> list[Token]:
        """The tokens of the next complete line, which has no line ending."""
        if len(text) > MAX_LINE:
            # Without its words the line may be short enough to see what it opens or closes.
            if len(outline := _FILLER.sub(r"\1", text)) <= MAX_LINE:
                self._advance(outline)
            return [(Text, text)]
        return _without_errors(self._advance(text))

    def partial(self, text: str) -> list[Token]:
        """The tokens of the next line as far as it has arrived. This does not move on."""
        if len(text) > MAX_LINE:
            return [(Text, text)]
        with _PYGMENTS:
            tokens = self._lex(self._context(text), text, probed=False)[0]
        return _without_errors(_with_open_string(tokens))

    def _context(self, text: str) -> str:
        if self._contexts:
            return self._contexts[-1].text + self._body
        # Most PHP in answers starts in the middle of a file.
        return "<?php\n" if self._lexer.name == "PHP" and not text.lstrip().startswith("<") else ""

    def _advance(self, text: str) -> list[Token]:
        contexts = self._contexts
        context = self._context(text)
        with _PYGMENTS:
            tokens, fingerprint = self._lex(context, text)
            if not contexts:
                if not text.strip():
                    return tokens
                contexts.append(_Context(context, self._lex(context, "")[1]))
        body, self._body = self._body, ""
        if contexts[-1].fingerprint == fingerprint:
            self._body = text + "\n"
            return tokens
        for depth, earlier in enumerate(contexts):
            if earlier.fingerprint == fingerprint:
                del contexts[depth + 1 :]
                return tokens
        while len(contexts) > _MAX_CONTEXT_LINES or len(contexts[-1].text + body + text) > _MAX_CONTEXT_CHARS:
            contexts.pop()
            body = ""
        contexts.append(_Context(f"{contexts[-1].text}{body}{text}\n", fingerprint))
        return tokens

    def _lex(self, context: str, text: str, *, probed: bool = True) -> tuple[list[Token], list[Token]]:
        """The tokens of `text` and, if `probed`, the fingerprint after it."""
        code = f"{context}{text}\n"
        quotes = self._lexer.name not in _ONE_LINE_QUOTES or text.endswith("\\")
        probe = _PROBE + _QUOTES * quotes + _PROBE_END
        closers = {
            found.expand(closer) + "\n": None
            for opener, closer in _CLOSERS
            for found in opener.finditer(code)
        }
        end = len(code) + len(probe) * probed
        try:
            stream = self._lexer.get_tokens_unprocessed(code + probe + "".join(closers))
            placed = list(_placed(stream, len(context), end))
        except Exception:  # A fault in one of some 600 lexers must not end the stream.
            placed = []
        tokens = _between(placed, len(context), len(code) - 1)
        if "".join(piece for _, piece in tokens) != text:
            tokens = [(Text, text)]
        return tokens, _between(placed, len(code), end)


def line_lexer(lang: str) -> LineLexer | None:
    """A lexer for one block, or None if `lang` names no language that Pygments knows."""
    name = _NAMES.get(lang.lower())
    if name is None:
        return None
    with _PYGMENTS:
        lexer_class = find_lexer_class(name)
        return LineLexer(lexer_class()) if lexer_class else None


def _placed(
    stream: Iterable[tuple[int, _TokenType, str]], start: int, end: int
) -> Iterator[tuple[int, _TokenType, str]]:
    # The offsets of lexers that delegate are unreliable, so count.
    offset = 0
    for _, kind, piece in stream:
        if offset + len(piece) > start:
            yield offset, kind, piece
        offset += len(piece)
        if offset >= end:
            return


def _between(placed: list[tuple[int, _TokenType, str]], start: int, end: int) -> list[Token]:
    return [
        (kind, part)
        for offset, kind, piece in placed
        if offset < end and (part := piece[max(start - offset, 0) : end - offset])
    ]


def _with_open_string(tokens: list[Token]) -> list[Token]:
    """A quote that the lexer rejects opens a string whose end has yet to arrive."""
    for index, (kind, piece) in enumerate(tokens):
        if kind is Error and piece[0] in "\"'":
            return [*tokens[:index], (String, "".join(rest for _, rest in tokens[index:]))]
    return tokens


def _without_errors(tokens: list[Token]) -> list[Token]:
    return [(Text if kind is Error else kind, piece) for kind, piece in tokens]
