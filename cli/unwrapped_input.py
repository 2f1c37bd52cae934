"""The input under `--unwrap`."""

from collections.abc import Iterator

from ..streams.checks.unwrapped_source import Unwrapped
from .errors import say


class UnwrappedInput(Unwrapped):
    """Says on standard error what it did."""

    def __iter__(self) -> Iterator[str]:
        try:
            yield from super().__iter__()
        finally:
            for notice in self.notices:
                say(notice.message)
