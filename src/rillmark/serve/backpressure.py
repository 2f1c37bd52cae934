"""The bounded queue between a fast source and a slow reader, which pauses the source when it is full."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from rillmark.containers.events import Event
from rillmark.engine.events import Preview
from rillmark.providers.relay import Backlog
from rillmark.render.html.live.frames import Frame
from rillmark.render.html.options import HtmlOptions
from rillmark.serve.batching import FrameMerger, event_size, frame_size, take_events
from rillmark.stream.event_list import EventOptions

_Item = TypeVar("_Item")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bounds:
    """The source pauses while `max_items` wait, or items that hold `max_size` characters."""

    max_items: int = 256
    max_size: int = 1 << 18


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class QueuedEventOptions(Bounds, EventOptions):
    batch: bool = True


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class QueuedHtmlOptions(Bounds, HtmlOptions):
    pass


class _BoundedBacklog(Backlog[_Item]):
    """`take` removes one or more items from the front and returns what stands for them.

    A preview takes no room, and is dropped as soon as anything follows it.
    """

    def __init__(
        self, bounds: Bounds, size: Callable[[_Item], int], take: Callable[[deque[_Item]], _Item]
    ) -> None:
        if min(bounds.max_items, bounds.max_size) < 1:
            raise ValueError("max_items and max_size must be at least 1")
        super().__init__()
        self.longest_run = min(self.longest_run, bounds.max_items)
        self._bounds, self._size_of, self._take = bounds, size, take
        self._sizes: deque[int] = deque()
        self._size = 0

    def put(self, item: _Item) -> None:
        if self._ends_in_preview():
            self.waiting.pop()
            self._sizes.pop()
        self.waiting.append(item)
        self._sizes.append(0 if type(item) is Preview else self._size_of(item))
        self._size += self._sizes[-1]

    def take(self) -> _Item:
        item = self._take(self.waiting)
        while len(self._sizes) > len(self.waiting):
            self._size -= self._sizes.popleft()
        return item

    def has_room(self, *, reader_waits: bool) -> bool:
        count = len(self.waiting) - self._ends_in_preview()
        return count < self._bounds.max_items and self._size < self._bounds.max_size

    def _ends_in_preview(self) -> bool:
        return bool(self.waiting) and type(self.waiting[-1]) is Preview


def event_backlog(options: QueuedEventOptions) -> Backlog[Event]:
    return _BoundedBacklog(options, event_size, take_events if options.batch else deque.popleft)


def frame_backlog(options: Bounds) -> Backlog[Frame]:
    merger = FrameMerger()
    backlog = _BoundedBacklog(options, frame_size, merger.take)
    backlog.passing = merger.numbered
    return backlog
