"""Finds the characters at which a plugin's inline rule never starts. The library's rules do not say.

The rule gets a state in which it can read its first character and nothing else. If it declines there, it
declines that character in any text.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any


class _LooksFurther(BaseException):
    """No rule catches this by accident."""


class _Hidden:
    """Stands in for a position. Any use of it raises."""

    def _refuse(self, *_: object) -> Any:
        raise _LooksFurther

    __add__ = __radd__ = __sub__ = __rsub__ = __index__ = _refuse
    __bool__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _refuse


_HIDDEN = _Hidden()


class _OneCharacter:
    def __init__(self, char: str) -> None:
        self._char, self.was_read = char, False

    def __getitem__(self, index: object) -> str:
        if index is not _HIDDEN:
            raise _LooksFurther
        self.was_read = True
        return self._char

    def startswith(self, prefix: str, index: object) -> bool:
        if prefix[0] == self[index]:
            raise _LooksFurther
        return False

    def __getattr__(self, name: str) -> object:
        raise _LooksFurther


def may_start_at(rule: Callable[[Any, bool], bool], char: str) -> bool:
    source = _OneCharacter(char)
    try:
        return rule(SimpleNamespace(src=source, pos=_HIDDEN, posMax=_HIDDEN), False) or not source.was_read
    except (Exception, _LooksFurther):
        return True
