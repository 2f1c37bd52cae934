"""The public `show`. It is apart from the other entry points because Rich is slow to load."""

from collections.abc import Callable

from ..engine.sources import Source
from ..render.terminal import stream
from .entry_points import for_any_source
from .resets import Documents, warn_of_reset
from .sources import AnySource


def _show_each(source: AnySource, run: Callable[[Source], None]) -> None:
    documents = Documents(source)
    for document in documents:
        run(document)
        if documents.reset:
            warn_of_reset()


show = for_any_source(stream.show, _show_each)
