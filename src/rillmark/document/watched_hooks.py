"""Finds out whether a caller's hook reads where its block stands, so that a move changes its HTML."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any

from rillmark.containers.events import Event
from rillmark.extensions.api.extension import BlockRule, FinishedBlock
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.code_blocks import CodeBlock

_POSITIONS = ("line", "start", "end", "__dict__")


class WatchedHooks:
    """While a hook of `options` runs, its block is of a subclass that sets `read_position`."""

    def __init__(self, options: HtmlOptions) -> None:
        self.read_position = False
        rules = [rule for each in options.extensions for rule in each.blocks if isinstance(rule, BlockRule)]
        self.makes_events = any(rule.start_event or rule.end_event for rule in rules)  # from positions
        self._watching_class = cache(self._new_watching_class)
        extensions = [
            replace(each, html=self._all_watched(each.html), finished=self._all_watched(each.finished))
            for each in options.extensions
        ]
        hooks = replace(options.hooks, fences=self._all_watched(options.hooks.fences))
        self.options = replace(options, extensions=extensions, hooks=hooks)

    def _all_watched(self, hooks: Mapping[str, Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
        return {name: self._watched(hook) for name, hook in hooks.items()}

    def _watched(self, hook: Callable[..., Any]) -> Callable[..., Any]:
        def call(subject: object, *rest: object) -> Any:
            if isinstance(subject, Event | CodeBlock):
                with self._watching([subject]):
                    return hook(subject, *rest)
            if isinstance(subject, FinishedBlock):  # its result must not see the subclasses of its events
                with suppress(Exception), self._watching(subject.events):
                    hook(subject, *rest)
            return hook(subject, *rest)

        return call

    @contextmanager
    def _watching(self, blocks: Sequence[object]) -> Iterator[None]:
        kinds: list[Any] = [each.__class__ for each in blocks]
        try:
            for each, kind in zip(blocks, kinds, strict=True):
                object.__setattr__(each, "__class__", self._watching_class(kind))
            yield
        finally:
            for each, kind in zip(blocks, kinds, strict=True):
                object.__setattr__(each, "__class__", kind)

    def _new_watching_class(self, kind: type) -> type:
        def read(block: object, name: str) -> object:
            self.read_position |= name in _POSITIONS
            return kind if name == "__class__" else object.__getattribute__(block, name)

        return type(kind.__name__, (kind,), {"__slots__": (), "__getattribute__": read})
