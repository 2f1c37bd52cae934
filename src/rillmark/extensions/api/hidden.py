"""A stand-in for a number, which shows whether a caller's function depends on that: any use of it raises."""

from typing import Any


class _Hidden:
    def _refuse(self, *_: object) -> Any:
        raise TypeError("this number is hidden")

    __repr__ = __bool__ = __eq__ = __hash__ = __reduce__ = _refuse


HIDDEN = _Hidden()
