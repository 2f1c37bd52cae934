"""Reads logs back: the JSON form into events, by the type hints of their classes."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import MISSING, fields
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from rillmark import vocabulary
from rillmark.answers import unwrapper
from rillmark.answers.revisions import events as revision_events
from rillmark.containers import events as container_events
from rillmark.containers.events import Event
from rillmark.engine import events as leaf_events
from rillmark.engine.errors import InputError
from rillmark.engine.lines import LINE_ENDING
from rillmark.extensions.api.span_markup import with_markup
from rillmark.inline import nodes
from rillmark.providers.sources import Source, chunks_of
from rillmark.render.html.live.frames import Frame
from rillmark.serve.log_writer import LOG_VERSION
from rillmark.stream import parts as stream_events
from rillmark.stream.decoding import Decoder

_Item = TypeVar("_Item")

#: The events and nodes, by their `type`. The vocabulary's `CodeStart` takes the place of the engine's.
_CLASSES = {
    kind.type: kind
    for module in (
        container_events,
        leaf_events,
        nodes,
        vocabulary,
        stream_events,
        unwrapper,
        revision_events,
    )
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Event | nodes.InlineNode) and "type" in vars(kind)
}
#: A comment or a field of server-sent events that carries no record.
_SSE_ASIDE = re.compile(r"(event|id|retry)?:")


class LogError(InputError):
    """A record that cannot be read. From a log, the message begins with its line."""


def from_json(value: Mapping[str, Any]) -> Event:
    """The inverse of `to_json` for events. Unknown fields are ignored; unknown types and versions are not."""
    if isinstance(value, Mapping) and "type" in value and value.get("v", LOG_VERSION) != LOG_VERSION:
        raise LogError(f"log format {value['v']!r} is not known: this is version {LOG_VERSION}")
    try:
        event: Event = _read(Event, value, "record")
    except RecursionError:
        raise LogError("the record is nested too deeply") from None
    return event


def read_events(log: Source) -> Iterator[Event]:
    """The events of a log in either framing: its text, its bytes, or an open file.

    Those of a log that was cut end in a `Finish` that says so.
    """
    more = None
    for event, more in _read_log(log, lambda value: (from_json(value), value.get("more"))):
        if more is not False:  # which closes the log, and was none of its source's events
            yield event
    if more:
        yield stream_events.Finish(*stream_events.NOWHERE, truncated=True)


def read_patches(log: Source) -> Iterator[Frame]:
    """The frames of a log in either framing, for `HtmlView.apply`."""
    return _read_log(log, _frame)


def _frame(value: Any) -> Frame:
    if not (isinstance(value, dict) and type(value.get("seq")) is int and type(value.get("ops")) is list):
        raise LogError("not a patch frame: it needs `seq` and `ops`")
    return {name: field for name, field in value.items() if name not in ("timestamp", "request_id")}


def _read_log(log: Source, convert: Callable[[Any], _Item]) -> Iterator[_Item]:
    for number, line in enumerate(_lines(log), 1):
        line = line.removeprefix("\ufeff")
        if not line.strip() or _SSE_ASIDE.match(line):
            continue
        try:
            item = convert(json.loads(line.removeprefix("data:")))
        except json.JSONDecodeError as error:
            raise LogError(f"line {number}: not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError) as error:
            raise LogError(f"line {number}: {error}") from None
        yield item


def _lines(log: Source) -> Iterator[str]:
    decoder, after_carriage_return = Decoder(), False
    pieces: list[str] = []
    for chunk in chunks_of(log):
        for text in filter(None, decoder.texts(chunk)):
            *ended, rest = LINE_ENDING.split(text.removeprefix("\n") if after_carriage_return else text)
            after_carriage_return = text.endswith("\r")
            for piece in ended:
                yield "".join([*pieces, piece])
                pieces.clear()
            pieces.append(rest)
    yield "".join([*pieces, *decoder.finish()])


def _read(hint: Any, value: Any, name: str) -> Any:
    """`value` as the type `hint`, or as the first of its alternatives that has the value's shape."""
    if type(value) is hint:
        return value
    for option, origin, args in _alternatives(hint):
        if origin is Literal:
            if value in args:
                return value
        elif origin in (tuple, list, Sequence) and isinstance(value, list):
            hints = args if origin is tuple and args[-1] is not ... else args[:1] * len(value)
            if len(hints) == len(value):
                items = [_read(*pair, name) for pair in zip(hints, value, strict=True)]
                return items if origin is list else tuple(items)
        elif origin is dict and isinstance(value, Mapping):
            return {key: _read(args[1], item, name) for key, item in value.items()}
        elif origin is None and isinstance(value, Mapping):
            kind = option if hasattr(option, "type") else _CLASSES.get(str(value.get("type")))
            if kind and issubclass(kind, option) and kind.type == value.get("type"):
                return _build(kind, value)
        elif type(value) is option or (option is float and type(value) is int):
            return value
    if isinstance(value, Mapping):
        raise LogError(
            f"{name} has the unknown type {value['type']!r}" if "type" in value else f"{name} has no type"
        )
    raise LogError(f"{name} cannot be {value!r:.60}")


@cache
def _alternatives(hint: Any) -> list[tuple[Any, Any, tuple[Any, ...]]]:
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    return [(option, get_origin(option), get_args(option)) for option in options]


def _build(kind: Any, value: Mapping[str, Any]) -> Any:
    arguments = {}
    for name, hint, required in _fields(kind):
        if name in value:
            arguments[name] = _read(hint, value[name], f"{kind.type}.{name}")
        elif required:
            raise LogError(f"{kind.type}.{name} is missing")
    built = kind(**arguments)
    if hasattr(built, "markup"):
        return with_markup(built, _read(str, value.get("markup", ""), f"{kind.type}.markup"))
    return built


@cache
def _fields(kind: type[Any]) -> list[tuple[str, Any, bool]]:
    hints = get_type_hints(kind)
    return [
        (field.name, hints[field.name], field.default is MISSING and field.default_factory is MISSING)
        for field in fields(kind)
        if field.init
    ]
