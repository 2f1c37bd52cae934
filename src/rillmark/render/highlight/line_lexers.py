"""Lexes faster than stock Pygments, and resumes at each line. This relies on private parts of Pygments."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from pygments.lexer import Lexer

from rillmark.render.highlight.lexer_check import check_against_pygments
from rillmark.render.highlight.lexer_machine import Rule, Stack, State, scan
from rillmark.render.highlight.lexer_patterns import LazyPattern
from rillmark.render.highlight.lexer_probes import Context, closers_for, probe_after
from rillmark.render.highlight.lexer_rules import INSIDE_PHP, rules_of
from rillmark.render.highlight.lexer_stock import Language, Lines, with_open_string
from rillmark.render.highlight.token_roles import Mark, Token, role_of, tokens_between

#: How much of the text before a match its pattern may look back at.
_LOOKBEHIND = 16
#: A match that has been open for longer than this, and that began within another, is taken as ended.
_MAX_OPEN_MATCH = 4000
#: The end of a partial line that is lexed again with the next chunk: its last word, up to this length.
_UNSETTLED = 12
#: Stacks are nested tuples, which are compared by recursion.
_DEEPEST_STATE = 32

# Pygments' lexer for JSON is a loop over characters, which cannot be paused. These rules stand in for it.
_JSON = State()
_JSON.rules = [
    Rule(LazyPattern(source, 0), role, None, ())
    for source, role in [
        (r"[ \t,:{}\[\]]+|\n", None),
        (r'"(?:[^"\\\n]|\\.)*+"(?=\s*:)', "tag"),
        (r'"(?:[^"\\\n]|\\.)*+["\\]?', "string"),
        (r"[-0-9][-0-9.eE+]*", "number"),
        (r"[fnt][aeflnrstu]*", "builtin"),
        (r"//.*|/\*[\s\S]*?\*/", "comment"),
    ]
]


class FastLanguage(Language):
    """`rules` is None where only Pygments can run the lexer. Any method may raise if Pygments has changed."""

    def __init__(self, lexer_class: type[Lexer]) -> None:
        super().__init__(lexer_class)
        check_against_pygments()
        self.rules = rules_of(lexer_class)

    def marks(self, text: str) -> list[Mark]:
        if self.rules:
            return self.rules.marks(text, self._first_states(text), len(text) - 1)
        return super().marks(text)

    def lines(self, first_line: str) -> Lines:
        if self.name == "JSON":
            return _ByRules(_JSON, (_JSON, None), self.name)
        if self.name == "YAML":
            return _YamlLines(self._lexer(first_line))
        if self.rules:
            return _ByRules(self.rules.root, self.rules.stack(self._first_states(first_line)), self.name)
        return super().lines(first_line)

    def _first_states(self, code: str) -> Sequence[str]:
        return INSIDE_PHP if self._starts_inside_php(code) else ("root",)


class _ByRules:
    """Carries the stack from line to line. Only a match that runs on into the probe needs a context.

    `_stack` holds after `_behind`, the text before the line or its context. A partial line that starts with
    `_seen` starts with the tokens `_settled`, and is lexed from `_resume` on.
    """

    def __init__(self, root: State, stack: Stack, language: str) -> None:
        self._root, self._language = root, language
        self._behind, self._stack = "", stack
        self._context: Context | None = None
        self._head = ""  # `_behind` and the context
        self._seen = ""
        self._settled: list[Token] = []
        self._resume, self._resume_stack = 0, stack

    def line(self, text: str) -> list[Token]:
        code = f"{self._head}{text}\n"
        end, start = len(code), len(self._behind)
        probed = code + probe_after(code, self._language)
        marks: list[Mark] = []
        last, before_last, reached, stack = scan(
            probed + closers_for(code), start, end, self._stack, self._root, marks, end, len(probed)
        )
        tokens = tokens_between(code, marks, len(self._head), end - 1)
        if reached == end and end - last <= _LOOKBEHIND and code[last:].isspace():
            # With the next line in sight, another pattern may match from this line ending.
            self._behind = code[max(last - _LOOKBEHIND, 0) : last]
            self._head, self._stack, self._context = self._behind + code[last:], before_last, None
        elif reached == end or (last > start and end - last > _MAX_OPEN_MATCH):
            self._behind = self._head = code[-_LOOKBEHIND:]
            self._stack, self._context = stack, None
        else:
            fingerprint = tokens_between(probed, marks, end, min(reached, len(probed)))
            if self._context and last == start:
                self._context.add(text, fingerprint)
            else:
                self._behind, self._stack = code[max(last - _LOOKBEHIND, 0) : last], before_last
                self._context = Context(code[last:], fingerprint)
            self._head = self._behind + self._context.text
        self._forget_partial()
        return tokens

    def partial(self, text: str) -> list[Token]:
        if not text.startswith(self._seen):
            self._forget_partial()
        head = len(self._head)
        code = f"{self._head}{text}\n"
        end = len(code) - 1
        pause = max(code.rfind(" ", 0, end - 1), end - _UNSETTLED)
        marks: list[Mark] = []
        probed = code + probe_after(code, self._language) + closers_for(code)
        start = self._resume
        paused, stack, _, _ = scan(probed, start, end, self._resume_stack, self._root, marks, pause, end)
        start, settled = max(start, head), self._settled
        tokens = tokens_between(code, marks, start, end)
        if (opened := with_open_string(tokens)) is not None:
            return settled + opened
        if paused > start:
            self._settled = settled + tokens_between(code, marks, start, paused)
            self._seen, self._resume, self._resume_stack = text, paused, stack
        return settled + tokens

    def state(self) -> tuple[str, str, Stack] | None:
        rest: Stack | None = self._stack
        for _ in range(_DEEPEST_STATE):
            rest = rest and rest[1]
        return None if rest or self._context else (self._behind, self._head, self._stack)

    def resume(self, state: tuple[str, str, Stack]) -> None:
        self._behind, self._head, self._stack = state
        self._context = None

    def _forget_partial(self) -> None:
        self._seen, self._settled = "", []
        self._resume, self._resume_stack = len(self._behind), self._stack


class _YamlLines:
    """This lexer keeps its whole state in a context object, and no rule of it reads beyond a line."""

    def __init__(self, lexer: Lexer) -> None:
        from pygments.lexers.data import YamlLexerContext

        self._lexer: Any = lexer
        self._state: Any = YamlLexerContext("", 0)  # type: ignore[no-untyped-call]

    def line(self, text: str) -> list[Token]:
        return self._lex(text, self._state)

    def partial(self, text: str) -> list[Token]:
        state = copy(self._state)
        state.stack, state.indent_stack = state.stack[:], state.indent_stack[:]
        return self._lex(text, state)

    def _lex(self, text: str, state: Any) -> list[Token]:
        state.text, state.pos, state.end = text + "\n", 0, len(text) + 1
        marks: list[Mark] = []
        for offset, kind, piece in self._lexer.get_tokens_unprocessed(context=state):
            marks.append((offset, role_of(kind)))
            if piece.endswith("\n"):
                state.end = 0  # or rules would take the end of the text for a line without indentation
        # Brackets that never close must not make each copy dearer.
        del state.stack[1:-64], state.indent_stack[:-64]
        return tokens_between(text, marks, 0, len(text))
