"""One file in memory, taking the answer's edits in order."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rillmark.edits.alignment import signed_rows
from rillmark.edits.damage import refuse_diff_marks, refuse_unbalanced
from rillmark.edits.elisions import refuse_elisions
from rillmark.edits.files import Change, read_file
from rillmark.edits.hunks import REPEATED, Patcher
from rillmark.edits.kinds import Deletion, Edit, Hunk, LineRange, Move, Patch, Replacement, WholeFile
from rillmark.edits.losses import refuse_losses, refuse_stand_ins
from rillmark.edits.matching import find_places
from rillmark.edits.problems import LeftAlone, Refusal
from rillmark.edits.text import Text
from rillmark.vocabulary import UNREADABLE_RANGE

#: A comment in the place of so many lines is suspect. A search or a hunk lists them, so there it takes more.
_SEVERAL_IN_RANGE, _SEVERAL_IN_HUNK = 2, 3


class Draft:
    """If it `may_lose_lines`, the caller has said that a whole new text is meant, whatever it leaves out."""

    def __init__(self, root: Path, path: str, line: int, *, may_lose_lines: bool) -> None:
        self._root, self.path, self.line = root, path, line
        self._may_lose_lines = may_lose_lines
        self._before: bytes | None
        self._before, self._mode = read_file(root / path) or (None, 0o666)
        self._mode_before = self._mode
        self._start_from(Text(self._before or b""))
        self.exists = self._before is not None
        self._done: list[Edit] = []
        self.spellings: dict[str, None] = {}

    def _start_from(self, text: Text) -> None:
        self._text, self._patcher, self._original = text, Patcher(text), list(text.texts)
        self._known = set(map(str.strip, text.texts))

    def holds(self, lines: Sequence[str]) -> bool:
        """Whether the lines are a quotation from the file, as it was or as it is now."""
        return any(find_places(texts, lines) for texts in (self._original, self._text.texts))

    def take(self, edit: Edit) -> None:
        was_deleted = not self.exists and any(isinstance(done, Deletion) for done in self._done)
        match edit:
            case LineRange():
                self._line_range(edit)
            case Replacement():
                self._replacement(edit)
            case Patch():
                self._patch(edit)
            case Deletion():
                self._remove(edit)
        if was_deleted:  # To delete a file and write it anew names no more lines than a whole file does.
            self._check_whole(self._text.texts)
        self._done.append(edit)

    def check_room(self, edit: WholeFile) -> None:
        """Raises unless a whole file would be a change, and would undo none."""
        if self.exists and list(edit.lines) == self._text.texts:
            raise LeftAlone("the file has this text already")
        if self._done and self.exists:
            raise Refusal(f"a whole file would discard the edit on line {self._done[-1].line}")

    def take_whole(self, edit: WholeFile) -> None:
        refuse_elisions(enumerate(edit.lines, edit.line + 1), self._known, self.path)
        refuse_diff_marks(self._original, edit.lines, self.path, edit.line + 1)
        self._check_whole(edit.lines)
        self._text.replace(0, len(self._text.lines), edit.lines)
        self.exists = True
        self._done.append(edit)

    def _check_whole(self, lines: Sequence[str]) -> None:
        if not self._may_lose_lines:
            refuse_losses(self._original, lines, self.path)
        else:
            refuse_stand_ins(self._original, lines, self.path, least=_SEVERAL_IN_RANGE)
        refuse_unbalanced(self._original, lines, self.path)

    def move(self, edit: Move, destination: "Draft") -> None:
        if destination is self:
            raise LeftAlone("the file has this name already")
        self._skip_repeat(lambda done: isinstance(done, Move) and done.destination == edit.destination)
        self._require_file()
        if destination.exists:
            raise Refusal(f"the file would be moved over {destination.path}, which exists")
        destination._text, destination._patcher, destination._original = (
            self._text,
            self._patcher,
            self._original,
        )
        destination._known, destination._mode, destination.exists = self._known, self._mode, True
        self._start_from(Text(b""))
        self._remove(edit)
        self._done.append(edit)
        destination._done.append(edit)

    def change(self) -> Change | None:
        after = self._text.encode() if self.exists else None
        if after == self._before:
            return None
        if after is not None and self._before is not None and self._mode != self._mode_before:
            raise Refusal("mode changes are not supported")
        if after and any(isinstance(done, LineRange) for done in self._done):
            refuse_unbalanced(self._original, self._text.texts, self.path)  # A sign of miscounted lines.
        mode = self._mode if self._before is None else self._mode_before
        return Change(self.path, self._before, after, mode, self.line, tuple(self.spellings))

    def _skip_repeat(self, is_same: Callable[[Edit], bool]) -> None:
        if any(map(is_same, self._done)):
            raise LeftAlone(REPEATED)

    def _line_range(self, edit: LineRange) -> None:
        name, count = f"the range {edit.first}-{edit.last}", len(self._original)
        if self._before is None or not self.exists:
            raise Refusal(f"{name} is in a file that does not exist")
        if (edit.first, edit.last) == UNREADABLE_RANGE:
            raise Refusal("the line range is malformed or reversed")
        if not 1 <= edit.first <= edit.last <= count:
            raise Refusal(f"{name} is outside the file, whose line count is {count}")
        if "\r" in "".join(self._original[: edit.last]):
            raise Refusal("the file mixes lone CRs with other line endings, so line numbers are ambiguous")
        for other in self._done:
            if isinstance(other, WholeFile):
                raise Refusal(f"{name} conflicts with the whole file on line {other.line}")
            if isinstance(other, LineRange) and other.first <= edit.last and edit.first <= other.last:
                if (other.first, other.last, other.lines) == (edit.first, edit.last, edit.lines):
                    raise LeftAlone(REPEATED)
                raise Refusal(f"{name} overlaps the range on line {other.line}")
        numbers = [line.number for line in self._text.lines]
        start = numbers.index(edit.first) if edit.first in numbers else 0
        end = start + edit.last - edit.first + 1
        if numbers[start:end] != list(range(edit.first, edit.last + 1)):
            raise Refusal(f"{name} overlaps lines that an earlier edit changed")
        refuse_elisions(enumerate(edit.lines, edit.line + 1), self._known, self.path)
        refuse_diff_marks(self._text.texts[start:end], edit.lines, self.path, edit.line + 1)
        refuse_stand_ins(self._text.texts[start:end], edit.lines, self.path, least=_SEVERAL_IN_RANGE)
        if edit.lines and end - start == count > 1:  # A range of all the lines singles out none.
            self._check_whole(edit.lines)
        self._text.replace(start, end, edit.lines)

    def _replacement(self, edit: Replacement) -> None:
        text = self._text
        search = edit.search if text.lines or any(edit.search) else ()
        if not search and text.lines:
            if self._done and list(edit.lines) == text.texts:
                raise LeftAlone(REPEATED)
            raise Refusal("an empty SEARCH only creates a file or fills an empty one, and this one has text")
        if search:
            self._require_file()
        if not search or not set(search) <= set(edit.lines):
            refuse_elisions(enumerate(edit.lines, edit.line + len(edit.search) + 2), self._known, self.path)
            refuse_stand_ins(search, edit.lines, self.path, least=_SEVERAL_IN_HUNK)
        if search and search == edit.lines and self.holds(search):
            raise LeftAlone("it replaces the text with itself")
        hunk = Hunk(edit.line, signed_rows(search, edit.lines), edit.start)
        self._patcher.apply(Patch(edit.line, edit.path, [hunk], in_order=True), "the search text")
        self.exists = True

    def _patch(self, edit: Patch) -> None:
        if edit.creates and self.exists:
            if self._done and [row for hunk in edit.hunks for row in hunk.new] == self._text.texts:
                raise LeftAlone(REPEATED)
            raise Refusal("the diff creates a file that exists")
        if self._done and not self.exists and not edit.creates:
            rows = [hunk.rows for hunk in edit.hunks]
            self._skip_repeat(
                lambda done: isinstance(done, Patch) and [hunk.rows for hunk in done.hunks] == rows
            )
        if edit.deletes or edit.in_order or any(hunk.old for hunk in edit.hunks):
            self._require_file()
        if edit.executable:
            self._mode = 0o777
        for hunk in edit.hunks:
            if edit.creates or any(sign == "-" for sign, _ in hunk.rows):
                added = ((hunk.line, row) for sign, row in hunk.rows if sign == "+")
                refuse_elisions(added, self._known, self.path)
                refuse_stand_ins(hunk.old, hunk.new, self.path, least=_SEVERAL_IN_HUNK)
        self._patcher.apply(edit)
        if edit.deletes and self._text.lines:
            raise Refusal("the diff deletes the file, but does not list all of its lines")
        self.exists = True
        if edit.deletes:
            self._remove(edit)

    def _remove(self, edit: Edit) -> None:
        if not self.exists:
            self._skip_repeat(lambda done: isinstance(done, Deletion))
        self._require_file()
        if (self._root / edit.path).is_symlink():
            raise Refusal("a symlink cannot be deleted or moved")
        self._text.replace(0, len(self._text.lines), ())
        self.exists = False

    def _require_file(self) -> None:
        if not self.exists:
            raise Refusal("the file does not exist")
