"""Routes events to a renderer's methods by type: one dictionary lookup, where `match` tries each case."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ..containers.events import Event

_Renderer = TypeVar("_Renderer")
_Method = TypeVar("_Method", bound=Callable[..., None])


class Handlers(Generic[_Renderer]):
    """A class attribute that decorates the methods: `@_on(Paragraph)`."""

    def __init__(self) -> None:
        self.by_type: dict[type[Event], Callable[[_Renderer, Any], None]] = {}

    def __call__(self, *kinds: type[Event]) -> Callable[[_Method], _Method]:
        def register(method: _Method) -> _Method:
            self.by_type.update(dict.fromkeys(kinds, method))
            return method

        return register
