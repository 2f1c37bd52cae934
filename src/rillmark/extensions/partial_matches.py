"""Finds text that breaks off inside a match, which `re` cannot do by itself."""

import re
from collections.abc import Iterator
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

_END = (_parser.AT, _parser.AT_END_STRING)
_DOLLAR, _LINE_FEED = (_parser.AT, _parser.AT_END), (_parser.LITERAL, ord("\n"))
_CHARACTERS = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)


@lru_cache(256)
def partial_pattern(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Matches as `pattern` does, but to the end of a text wherever more could make, alter or undo a match."""
    parsed = _stoppable(_parser.parse(pattern.pattern, pattern.flags))
    compiled: re.Pattern[str] = _compiler.compile(parsed, pattern.flags)
    return compiled


@lru_cache(256)
def spans_lines(pattern: re.Pattern[str]) -> bool:
    """Whether some step of the pattern takes a line feed."""
    parsed = _parser.parse(pattern.pattern, pattern.flags)

    def takes(part: Any, flags: int) -> bool:
        if not isinstance(part, tuple | list | _parser.SubPattern) or (
            part and part[0] is _parser.ASSERT_NOT
        ):
            return False
        if part and any(part[0] is code for code in _CHARACTERS):
            return bool(_compiler.compile(_parser.SubPattern(_parser.State(), [part]), flags).match("\n"))
        if part and part[0] is _parser.SUBPATTERN:
            flags = (flags | part[1][1]) & ~part[1][2]
        return any(takes(each, flags & re.DOTALL) for each in part)

    return takes(parsed, pattern.flags)


def _stoppable(parsed: Any) -> Any:
    """The parsed pattern, in which the end of the text stands for any step."""
    return _parser.SubPattern(parsed.state, [new for step in parsed for new in _steps(parsed.state, *step)])


def _steps(state: Any, code: Any, value: Any) -> Iterator[Any]:
    def either(*ways: Any) -> Any:
        return _parser.BRANCH, (None, [_parser.SubPattern(state, list(way)) for way in ways])

    if code is _parser.BRANCH:
        yield either(*map(_stoppable, value[1]))
    elif code is _parser.SUBPATTERN or code in _REPEATS:
        yield code, (*value[:-1], _stoppable(value[-1]))
    elif code is _parser.ATOMIC_GROUP:
        yield code, _stoppable(value)
    elif (code, value) == _DOLLAR and not state.flags & re.MULTILINE:  # it matches before a last line feed
        yield either([_LINE_FEED, _END], [_DOLLAR])
    elif code in (_parser.ASSERT, _parser.ASSERT_NOT) and value[0] > 0:  # it looks ahead
        yield either([*_stoppable(value[1]), _END], [(code, value)])
    elif code is _parser.GROUPREF_EXISTS:
        yield code, (value[0], _stoppable(value[1]), value[2] and _stoppable(value[2]))
    elif code is _parser.GROUPREF:
        longest = min(state.groupwidths[value][1], _parser.MAXREPEAT - 1)
        yield either([(code, value)], _parser.parse(rf"[\s\S]{{0,{longest}}}\Z"))
    else:
        yield either([(code, value)], [_END])
