"""How a command fails, and what it says on standard error."""

import sys
from contextlib import suppress

from rillmark.engine.errors import DecodeError
from rillmark.engine.limits import LimitError


class CommandError(Exception):
    """Ends the command with a one-line message on standard error."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def say(message: object) -> None:
    with suppress(OSError):  # The message follows the output so far, if that can be written.
        sys.stdout.flush()
    print(f"rillmark: {message}", file=sys.stderr, flush=True)


def describe(error: Exception) -> str:
    """What is wrong with the input, and the option that may help."""
    if isinstance(error, DecodeError):
        return f"{error}. Name the input's encoding with --encoding"
    return f"{error}. Raise it with --limits {error.limit}=N" if isinstance(error, LimitError) else str(error)
