"""The input under `--unwrap`."""

import sys
from collections.abc import Iterator

from ..streams.checks.unwrapped_source import Unwrapped


class UnwrappedInput(Unwrapped):
    """Says on standard error what it did."""

    def __iter__(self) -> Iterator[str]:
        try:
            yield from super().__iter__()
        finally:
            for notice in self.notices:
                print(f"rillmark: {notice.message}", file=sys.stderr)
