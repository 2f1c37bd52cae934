"""Finds text that breaks off inside a match, which `re` cannot do by itself."""

import re
from collections.abc import Iterator
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

_END = (_parser.AT, _parser.AT_END_STRING)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)


@lru_cache(256)
def partial_pattern(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Matches the end of a text wherever more text could make, lengthen or undo a match of `pattern`."""
    parsed = _stoppable(_parser.parse(pattern.pattern, pattern.flags))
    parsed.append(_END)
    compiled: re.Pattern[str] = _compiler.compile(parsed, pattern.flags)
    return compiled


def _stoppable(parsed: Any) -> Any:
    """The parsed pattern, in which the end of the text stands for any step."""
    return _parser.SubPattern(parsed.state, [new for step in parsed for new in _steps(parsed.state, *step)])


def _steps(state: Any, code: Any, value: Any) -> Iterator[Any]:
    def either(*ways: Any) -> Any:
        return _parser.BRANCH, (None, [_parser.SubPattern(state, list(way)) for way in ways])

    if code is _parser.BRANCH:
        yield either(*map(_stoppable, value[1]))
    elif code is _parser.SUBPATTERN:
        yield code, (*value[:-1], _stoppable(value[-1]))
    elif code in _REPEATS:
        yield _parser.MAX_REPEAT, (*value[:-1], _stoppable(value[-1]))
    elif code is _parser.ATOMIC_GROUP:
        yield from _stoppable(value)
    elif code in (_parser.ASSERT, _parser.ASSERT_NOT) and value[0] > 0:  # it looks ahead
        yield either([*_stoppable(value[1]), _END], [(code, value)])
    elif code is _parser.GROUPREF_EXISTS:
        yield either(_stoppable(value[1]), _stoppable(value[2]) if value[2] else [])
    elif code is _parser.GROUPREF:
        longest = min(state.groupwidths[value][1], _parser.MAXREPEAT - 1)
        yield either([(code, value)], _parser.parse(rf"[\s\S]{{0,{longest}}}\Z"))
    else:
        yield either([(code, value)], [_END])
