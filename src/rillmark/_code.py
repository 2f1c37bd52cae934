"""An answer's code blocks."""

from collections.abc import Iterator

from rillmark.providers.errors import require_whole
from rillmark.providers.sources import Source, SourceDriver, check_source, outputs
from rillmark.stream.code_blocks import BlockCollector, CodeBlock, CodeOptions
from rillmark.stream.options import Takes


class BlockDriver(SourceDriver[CodeBlock]):
    """Blocks cannot tell of an answer that broke off outside them, so an error after the last one does."""

    def __init__(self, options: CodeOptions) -> None:
        self._collector = BlockCollector()
        super().__init__(self._collector, options)

    def finish(self) -> list[CodeBlock]:
        self.give_back(super().finish())  # they come with `abort`, if this raises
        require_whole(self._collector.untold)
        return self.abort()


@Takes(CodeOptions)
def code_blocks(source: Source, options: CodeOptions) -> Iterator[CodeBlock]:
    """Each fenced block, at any depth, as soon as it ends. Those in reasoning only if asked for."""
    check_source(source)
    return outputs(source, BlockDriver(options))
