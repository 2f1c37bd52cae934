"""Finds out whether a caller's hook reads where its block stands, so that a move changes its HTML."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from rillmark.containers.events import Event
from rillmark.extensions.api.extension import BlockRule, FinishedBlock
from rillmark.extensions.api.hidden import HIDDEN
from rillmark.render.html.options import HtmlOptions
from rillmark.stream.code_blocks import CodeBlock

_POSITIONS = ("line", "start", "end")


class WatchedHooks:
    """`options` have each hook called with the positions hidden, and again with them if that fails."""

    def __init__(self, options: HtmlOptions) -> None:
        self.read_position = False
        rules = [rule for each in options.extensions for rule in each.blocks if isinstance(rule, BlockRule)]
        self.makes_events = any(rule.start_event or rule.end_event for rule in rules)  # from positions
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
            blocks = subject.events if isinstance(subject, FinishedBlock) else [subject]
            placed = [each for each in blocks if isinstance(each, Event | CodeBlock)]
            if not placed:
                return hook(subject, *rest)
            positions = [(each, name, getattr(each, name)) for each in placed for name in _POSITIONS]
            try:
                for each, name, _ in positions:
                    object.__setattr__(each, name, HIDDEN)
                return hook(subject, *rest)
            except Exception:
                self.read_position = True
            finally:
                for position in positions:
                    object.__setattr__(*position)
            return hook(subject, *rest)

        return call
