"""How much one document may make the parser hold or produce."""

from dataclasses import fields

from rillmark.engine.errors import InputError
from rillmark.inline.values import value_class


@value_class
class Limits:
    """Each is far above real use. Past one, the parser raises `LimitError`.

    `depth`: open containers, where a list level is two. `block`: characters in one line, or in one open
    paragraph or math block. `references`: characters kept for definitions and for the leaves that await
    one. `amplification`: characters that references, padded cells and deep indents may add for each one of
    input. `markup`: characters that may be markup in one paragraph, heading or row, and the row's cells.
    `nodes`: those of the tree that `parse` builds.

    `engine.document` counts `references`, and `engine.allowance` counts `amplification`.
    """

    depth: int = 1000
    block: int = 4_000_000
    references: int = 32_000_000
    amplification: int = 20
    markup: int = 500_000
    nodes: int = 1_500_000

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or value < 1:
                raise ValueError(f"the limit {field.name!r} is a whole number above 0, not {value!r}")


DEFAULT_LIMITS = Limits()
_MEANINGS = {
    "depth": "containers nest more than {:,} deep",
    "block": "a line or block is longer than {:,} characters",
    "references": "definitions, and text that awaits one, take more than {:,} characters",
    "amplification": "references, padded table cells and indents add more than {:,} times the input",
    "markup": "a paragraph, heading or row has more than {:,} characters of markup",
    "nodes": "the tree has more than {:,} nodes",
}


class LimitError(InputError):
    """`limit` names the field of `Limits` that `line` went past."""

    def __init__(self, limit: str, limits: Limits, line: int) -> None:
        super().__init__(f"line {line}: {_MEANINGS[limit].format(getattr(limits, limit))} (limit {limit!r})")
        self.limit = limit
        self.line = line
