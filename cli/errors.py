"""How a command fails."""


class CommandError(Exception):
    """Ends the command with a one-line message on standard error."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status
