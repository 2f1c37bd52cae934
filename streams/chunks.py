"""Chunks to text, for whatever reads them without a parser, or in front of one."""

import re
from collections.abc import Iterable

from ..engine.decoding import Decoder
from ..engine.parser import Chunk

LINE_ENDING = re.compile(r"\r\n?|\n")


class ChunkDecoder(Decoder):
    """Takes and refuses the same chunks as `Parser.feed`."""

    def texts(self, chunk: Chunk) -> Iterable[str]:
        if not isinstance(chunk, Chunk):
            raise TypeError(f"a chunk is str or bytes, not {type(chunk).__name__}")
        if not isinstance(chunk, str):
            return self.decode(bytes(chunk))
        # Ending the bytes reports the character that the text cuts off.
        return (*self.finish(), chunk) if chunk and self.in_character else (chunk,)

    def finish(self) -> Iterable[str]:
        return self.decode(b"", final=True)
