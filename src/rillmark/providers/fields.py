"""Reads a provider's event alike as a JSON value and as its SDK's object. Any field may hold anything."""

import dataclasses
import json
import re
import reprlib
from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache
from types import SimpleNamespace
from typing import Any


def get(value: Any, *path: str) -> Any:
    """The field at `path`, or None. `a|b` is whichever is there, and `aB` stands for `a_b` too."""
    for names in path:
        if value is None:
            break
        parent = value
        look_up, spellings = _way_to(names, type(value))  # type: ignore[arg-type]
        for name in spellings:
            if (value := look_up(parent, name, None)) is not None:
                break
    return value


@lru_cache(maxsize=4096)
def _way_to(names: str, kind: type) -> tuple[Callable[[Any, str, None], Any], tuple[str, ...]]:
    """How to look into a value of this kind, and the names to try."""
    snake_case = re.sub("[A-Z]", r"_\g<0>", names).lower()
    spellings = tuple(dict.fromkeys(f"{names}|{snake_case}".split("|")))
    if issubclass(kind, Mapping):
        return kind.get, spellings
    is_model = getattr(getattr(kind, "__getattr__", None), "__module__", "") == "pydantic.main"
    has_property = any(hasattr(kind, name) for name in spellings)
    return _model_field if is_model and not has_property else getattr, spellings


def _model_field(model: Any, name: str, _: None) -> Any:
    """`getattr` would have pydantic raise for each field that is missing, which is slow."""
    fields = model.__dict__
    return (fields if name in fields else model.__pydantic_extra__ or fields).get(name)


def word(value: Any, *path: str) -> str:
    """A field that names something, or "". An SDK may hold it as an enum."""
    value = get(value, *path)
    if value is None:
        return ""
    value = value.value if isinstance(value, Enum) else value
    if not isinstance(value, str):
        return str(value) if isinstance(value, int) else ""
    return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def number(value: Any, *path: str) -> int | None:
    found = get(value, *path)
    return found if type(found) is int else None


def items(value: Any, *path: str) -> list[Any]:
    found = get(value, *path)
    return found if isinstance(found, list) else []


def first_answer(event: Any, name: str) -> Any:
    """Several answers interleave, so the first is found by its index, not by its place."""
    return next((answer for answer in items(event, name) if not get(answer, "index")), None)


def error_message(error: Any) -> str:
    while detail := get(error, "error") or get(error, "errorText") or get(error, "message"):
        error = detail
    return str(error)


def as_text(value: Any) -> str:
    """A tool's arguments or result: text as it is, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    blocks = items(value)
    if blocks and all(word(each, "type") == "text" and isinstance(get(each, "text"), str) for each in blocks):
        return "\n".join(get(each, "text") for each in blocks)
    try:
        return json.dumps(value, ensure_ascii=False, default=as_json)
    except (TypeError, ValueError, RecursionError):  # a tool may return any object
        return reprlib.repr(value)


def as_json(value: Any) -> Any:
    """One step from an SDK's object towards the JSON that it was made of."""
    if hasattr(value, "model_dump"):
        return value.model_dump(exclude_unset=True, warnings=False)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    if isinstance(value, SimpleNamespace | Mapping):
        return dict(value) if isinstance(value, Mapping) else vars(value)
    return f"({len(value):,} bytes)" if isinstance(value, bytes) else word(value) or str(value)
