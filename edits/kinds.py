"""The edits that an answer can ask for."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Edit:
    """`line` is in the answer, and `path` is as the model wrote it."""

    line: int
    path: str


@dataclass(slots=True)
class WholeFile(Edit):
    lines: tuple[str, ...]
    inferred: bool


@dataclass(slots=True)
class LineRange(Edit):
    lines: tuple[str, ...]
    first: int
    last: int


@dataclass(slots=True)
class Replacement(Edit):
    search: tuple[str, ...]
    lines: tuple[str, ...]


@dataclass(slots=True)
class Hunk:
    """Each row is a sign and a text. `start` is the old line number, if the header's counts were right."""

    line: int
    rows: list[tuple[str, str]] = field(default_factory=list)
    start: int | None = None
    old_lacks_newline: bool = False
    new_lacks_newline: bool = False

    @property
    def old(self) -> list[str]:
        return [text for sign, text in self.rows if sign != "+"]

    @property
    def new(self) -> list[str]:
        return [text for sign, text in self.rows if sign != "-"]


@dataclass(slots=True)
class Patch(Edit):
    """One file's part of a unified diff."""

    hunks: list[Hunk] = field(default_factory=list)
    creates: bool = False
    deletes: bool = False
    executable: bool = False
