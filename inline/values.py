"""Dataclasses with slots, for events and for values such as nodes.

`dataclass` compiles several methods for each class, which slows the start. So these share
`==`, hash and `repr`, and each class gets the rest when it is first used.
"""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cache
from operator import attrgetter
from threading import RLock
from typing import Any, ClassVar, TypeVar, dataclass_transform, get_origin

_Kind = TypeVar("_Kind")

_GENERATED = ("__init__", "__dataclass_fields__", "__dataclass_params__", "__match_args__")
_GENERATED_IF_FROZEN = (*_GENERATED, "__setattr__", "__delattr__", "__getstate__", "__setstate__")
_generating = RLock()


@dataclass_transform(field_specifiers=(field,))
def event_class(kind: type[_Kind]) -> type[_Kind]:
    return _deferred(kind, frozen=False)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_class(kind: type[_Kind]) -> type[_Kind]:
    return _deferred(kind, frozen=True)


class _Generated:
    """Stands in for a member of a dataclass until something looks it up."""

    def __init__(self, name: str, generate: Callable[[], type]) -> None:
        self._name, self._generate = name, generate

    def __get__(self, instance: object, owner: type) -> object:
        with _generating:
            member = vars(self._generate())[self._name]
        return member.__get__(instance, owner) if callable(member) else member


def _deferred(kind: type[_Kind], *, frozen: bool) -> type[_Kind]:
    @cache
    def generate() -> type:
        twin = dataclass(frozen=frozen, slots=True, repr=False, eq=False)(kind)
        for name in generated:
            setattr(made, name, vars(twin)[name])
        return twin

    kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` would work out a signature for it
    generated = _GENERATED_IF_FROZEN if frozen else _GENERATED
    hints: dict[str, object] = inspect.get_annotations(kind)
    slots = [name for name, hint in hints.items() if hint is not KW_ONLY and get_origin(hint) is not ClassVar]
    left_out = *slots, "__dict__", "__weakref__"
    members = {name: each for name, each in vars(kind).items() if name not in left_out}
    members |= {name: _Generated(name, generate) for name in generated}
    members |= {"__eq__": _equals, "__hash__": _hash if frozen else None, "__repr__": _repr}
    made: Any = type(kind.__name__, kind.__bases__, members | {"__slots__": tuple(slots)})
    return made  # type: ignore[no-any-return]


def _equals(self: Any, other: Any) -> Any:
    if type(other) is not type(self):
        return NotImplemented
    values = _compared(self.__class__)
    return values(self) == values(other)


def _hash(self: Any) -> int:
    return hash(_hashed(self.__class__)(self))


def _repr(self: Any) -> str:
    values = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({values})"


@cache
def _compared(kind: Any) -> Callable[[Any], object]:
    return attrgetter("__class__", *(each.name for each in fields(kind) if each.compare))


@cache
def _hashed(kind: Any) -> Callable[[Any], object]:
    return attrgetter(
        "__class__", *(each.name for each in fields(kind) if each.compare and each.hash is not False)
    )
