"""One file in memory, taking the answer's edits in order."""

from pathlib import Path

from ..engine.targets.target import UNREADABLE_RANGE
from .elisions import refuse_elisions, refuse_hollowing
from .files import Change, read_file
from .kinds import Edit, LineRange, Patch, Replacement, WholeFile
from .matching import apply_hunks, only_match
from .problems import Refusal
from .text import Text


class Draft:
    def __init__(self, root: Path, path: str, line: int) -> None:
        self._root, self._path, self.line = root, path, line
        self._before: bytes | None
        self._before, self._mode = read_file(root / path) or (None, 0o666)
        self._text = Text(self._before or b"")
        self._original = self._text.texts
        self._exists = self._existed = self._before is not None
        self._done: list[Edit] = []

    def take(self, edit: Edit) -> None:
        match edit:
            case WholeFile():
                self._whole_file(edit)
            case LineRange():
                self._line_range(edit)
            case Replacement():
                self._replacement(edit)
            case Patch():
                self._patch(edit)
        self._done.append(edit)

    def change(self) -> Change | None:
        after = self._text.encode() if self._exists else None
        if after == self._before:
            return None
        spellings = tuple(dict.fromkeys(edit.path for edit in self._done))
        return Change(self._path, self._before, after, self._mode, self.line, spellings)

    def _whole_file(self, edit: WholeFile) -> None:
        if self._exists and list(edit.lines) == self._text.texts:
            return
        if self._done:
            raise Refusal(f"a whole file would discard the edit on line {self._done[-1].line}")
        if self._exists and edit.inferred:
            raise Refusal("the file exists, and an inferred target never overwrites one: name it with file=")
        if self._text.lines and not "".join(edit.lines).strip():
            raise Refusal("an empty block would erase the file")
        self._refuse_elisions(edit.lines, edit.line + 1, 0, len(self._text.lines))
        self._text.replace(0, len(self._text.lines), edit.lines)
        self._exists = True

    def _line_range(self, edit: LineRange) -> None:
        name, count = f"the range {edit.first}-{edit.last}", len(self._original)
        if not self._existed:
            raise Refusal(f"{name} is in a file that does not exist")
        if (edit.first, edit.last) == UNREADABLE_RANGE:
            raise Refusal("the line range is malformed or reversed")
        if not 1 <= edit.first <= edit.last <= count:
            raise Refusal(f"{name} is outside the file, whose line count is {count}")
        if any("\r" in text for text in self._original[: edit.last]):
            raise Refusal("the file mixes lone CRs with other line endings, so line numbers are ambiguous")
        for other in self._done:
            if isinstance(other, WholeFile):
                raise Refusal(f"{name} conflicts with the whole file on line {other.line}")
            if isinstance(other, LineRange) and other.first <= edit.last and edit.first <= other.last:
                raise Refusal(f"{name} overlaps the range on line {other.line}")
        numbers = [line.number for line in self._text.lines]
        start = numbers.index(edit.first) if edit.first in numbers else 0
        end = start + edit.last - edit.first + 1
        if numbers[start:end] != list(range(edit.first, edit.last + 1)):
            raise Refusal(f"{name} overlaps lines that an earlier edit changed")
        self._refuse_elisions(edit.lines, edit.line + 1, start, end)
        self._text.replace(start, end, edit.lines)

    def _replacement(self, edit: Replacement) -> None:
        text, start, end = self._text, 0, 0
        if not edit.search and text.lines:
            raise Refusal("an empty SEARCH only creates a file or fills an empty one, and this one has text")
        if text.lines or any(edit.search):
            self._require_file()
            start = only_match(text, edit.search, text.find(edit.search), "the search text", edit.line)
            end = start + len(edit.search)
        if not edit.search or not set(edit.search) <= set(edit.lines):
            self._refuse_elisions(edit.lines, edit.line + len(edit.search) + 2, start, end)
        text.replace(start, end, edit.lines)
        self._exists = True

    def _patch(self, edit: Patch) -> None:
        if edit.creates and self._exists:
            raise Refusal("the diff creates a file that exists")
        if edit.deletes or any(hunk.old for hunk in edit.hunks):
            self._require_file()
        if edit.deletes and (self._root / edit.path).is_symlink():
            raise Refusal("the diff deletes a symlink")
        if edit.executable:
            if self._existed:
                raise Refusal("mode changes are not supported")
            self._mode = 0o777
        apply_hunks(self._text, edit)
        if edit.deletes and self._text.lines:
            raise Refusal("the diff deletes the file, but does not list all of its lines")
        self._exists = not edit.deletes

    def _require_file(self) -> None:
        if not self._exists:
            raise Refusal("the file does not exist")

    def _refuse_elisions(self, lines: tuple[str, ...], first_line: int, start: int, end: int) -> None:
        texts = self._text.texts
        refuse_elisions(enumerate(lines, first_line), texts, self._path)
        refuse_hollowing(lines, first_line, texts[start:end])
