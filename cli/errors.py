"""How a command fails."""

from ..engine.errors import DecodeError


class CommandError(Exception):
    """Ends the command with a one-line message on standard error."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def describe(error: Exception) -> str:
    """What is wrong with the input, and the option that may help."""
    return (
        f"{error}. Name the input's encoding with --encoding"
        if isinstance(error, DecodeError)
        else str(error)
    )
