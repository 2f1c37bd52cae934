"""Bytes to text, for bytes cut anywhere."""

import codecs


class Decoder:
    """An incremental decoder that also gives the text in front of a bad byte."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self.encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._received = 0

    @property
    def in_character(self) -> bool:
        return bool(self._decoder.getstate()[0])

    def decode(self, data: bytes, final: bool = False) -> tuple[str, tuple[str, int] | None]:
        """The text so far and, if a bad byte ends it, the reason and that byte's offset."""
        state = self._decoder.getstate()
        self._received += len(data)
        try:
            return self._decoder.decode(data, final), None
        except UnicodeDecodeError as error:
            unread = len(error.object) - error.start
            self._decoder.setstate(state)
            text = self._decoder.decode(data[: max(len(data) - unread, 0)])
            return text, (error.reason, self._received - unread)
        except UnicodeError as error:  # UTF-16 without its byte order mark
            return "", (str(error), 0)
