"""What the parser raises for input that it cannot take."""


class InputError(ValueError):
    """The stream ends at this fault. `Parser.finish` still returns the events of the text before it."""


class DecodeError(InputError):
    """Bytes that are not text in the stream's encoding. `offset` counts bytes from 0."""

    def __init__(self, encoding: str, reason: str, offset: int, line: int, column: int) -> None:
        super().__init__(f"line {line}, column {column} (byte {offset}): not valid {encoding}: {reason}")
        self.offset = offset
        self.line = line
        self.column = column
