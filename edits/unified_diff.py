"""Reads unified diffs, as tools write them and as models do."""

import codecs
import re
from collections.abc import Iterator, Sequence

from .kinds import Hunk, Patch
from .problems import Refusal

_NUMBERS = re.compile(r"@@ -(\d{1,12})(?:,(\d{1,12}))? \+\d+(?:,(\d{1,12}))? @@")
_QUOTED = r'"(?:[^"\\]|\\[abfnrtv"\\]|\\[0-3][0-7]{2})*"'
_GIT_NAMES = re.compile(rf"diff --git (?:({_QUOTED}) ({_QUOTED})|(a/(.+)) (b/\4))\Z")
_NO_FILE = "/dev/null"
_UNSUPPORTED = {
    ("rename ", "copy ", "similarity index"): "renames and copies are not supported",
    ("old mode", "new mode"): "mode changes are not supported",
    ("Binary files ", "GIT binary patch"): "binary diffs are not supported",
}


def starts_diff(lines: Sequence[str]) -> bool:
    first, second = [*lines[:2], "", ""][:2]
    return (
        first.startswith(("diff --git ", "@@ ", "*** Begin Patch"))
        or first == "@@"
        or (first.startswith("--- ") and second.startswith("+++ "))
        or (first.startswith(("diff -", "Index: ")) and second.startswith(("--- ", "=====")))
    )


class DiffReader:
    """`first_line` is the answer's line number for `lines[0]`. `path` serves hunks that have no header."""

    def __init__(self, lines: Sequence[str], first_line: int, path: str | None) -> None:
        self._lines, self._first_line, self._path = lines, first_line, path
        self._at = 0

    def patches(self) -> Iterator[Patch]:
        while self._skip_blanks():
            patch = self._header()
            self._path = None
            while self._skip_blanks() and not self._starts_file(self._at):
                patch.hunks.append(self._hunk())
            changes = any(sign != " " for hunk in patch.hunks for sign, _ in hunk.rows)
            if not (changes or patch.creates or patch.deletes):
                raise Refusal("the diff adds and removes nothing", patch.line)
            yield patch

    @property
    def _line(self) -> int:
        return self._first_line + self._at

    def _text(self, index: int) -> str:
        return self._lines[index] if index < len(self._lines) else ""

    def _skip_blanks(self) -> bool:
        while self._at < len(self._lines) and not self._lines[self._at]:
            self._at += 1
        return self._at < len(self._lines)

    def _has_names(self, index: int) -> bool:
        return self._text(index).startswith("--- ") and self._text(index + 1).startswith("+++ ")

    def _starts_file(self, index: int) -> bool:
        if self._text(index).startswith(("diff -", "Index: ")):
            return True
        return self._has_names(index) and (
            self._text(index + 2).startswith("@@")
            or self._text(index).startswith(("--- a/", f"--- {_NO_FILE}"))
        )

    def _header(self) -> Patch:
        patch = Patch(self._line, self._path or "")
        if self._text(self._at).startswith("*** "):
            raise Refusal("this patch format is not supported: use a unified diff", self._line)
        if self._text(self._at).startswith(("diff -", "Index: ")):
            self._extended_header(patch)
        if self._has_names(self._at):
            old, new = (_name(text[4:]) for text in self._lines[self._at : self._at + 2])
            patch.creates |= old == _NO_FILE
            patch.deletes |= new == _NO_FILE
            patch.path = self._one_path(old, new)
            self._at += 2
        if not patch.path:
            raise Refusal("the diff names no file", patch.line)
        return patch

    def _extended_header(self, patch: Patch) -> None:
        if names := _GIT_NAMES.match(self._text(self._at)):
            patch.path = self._one_path(_name(names[1] or names[3]), _name(names[2] or names[5]))
        self._at += 1
        while True:
            text = self._text(self._at)
            for starts, cause in _UNSUPPORTED.items():
                if text.startswith(starts):
                    raise Refusal(cause, self._line)
            if text.startswith(("new file mode", "deleted file mode")):
                if not text.rstrip().endswith(("100644", "100755")):
                    raise Refusal("only regular files can be created or deleted", self._line)
                patch.creates, patch.deletes = text.startswith("new"), text.startswith("deleted")
                patch.executable = patch.creates and "100755" in text
            elif not text.startswith(("index ", "=====")):
                return
            self._at += 1

    def _one_path(self, old: str, new: str) -> str:
        if old.startswith(("a/", _NO_FILE)) and new.startswith(("b/", _NO_FILE)):
            old, new = old.removeprefix("a/"), new.removeprefix("b/")
        if old != new and _NO_FILE not in (old, new):
            raise Refusal(f"the diff names {old} and {new}, and renames are not supported", self._line)
        return old if new == _NO_FILE else new

    def _hunk(self) -> Hunk:
        hunk, header = Hunk(self._line), self._text(self._at)
        self._at += header.startswith("@@")
        end = None
        if numbers := _NUMBERS.match(header):
            end = self._counted_end(int(numbers[2] or 1), int(numbers[3] or 1))
            hunk.start = None if end is None else int(numbers[1])
        if end is None:
            end = self._uncounted_end()
        while self._at < end:
            self._row(hunk, self._lines[self._at])
            self._at += 1
        return hunk

    def _row(self, hunk: Hunk, text: str) -> None:
        sign = text[:1] or " "  # Models drop the space of an empty context line.
        if text.startswith("\\ ") and hunk.rows:
            hunk.old_lacks_newline |= hunk.rows[-1][0] != "+"
            hunk.new_lacks_newline |= hunk.rows[-1][0] != "-"
        elif sign not in " +-":
            raise Refusal("a line of the diff starts with none of space, + and -", self._line)
        elif (hunk.old_lacks_newline and sign != "+") or (hunk.new_lacks_newline and sign != "-"):
            raise Refusal("the hunk goes on after the end of the file", self._line)
        else:
            hunk.rows.append((sign, text[1:]))

    def _ends_hunk(self, index: int) -> bool:
        return index >= len(self._lines) or self._lines[index].startswith("@@") or self._starts_file(index)

    def _counted_end(self, old: int, new: int) -> int | None:
        """Where the hunk ends, if the counts are right. They tell a removed `-- x` from a header."""
        end = self._at
        while end < len(self._lines) and (old > 0 or new > 0 or self._lines[end].startswith("\\")):
            sign = self._lines[end][:1] or " "
            if sign not in " +-\\" or (self._starts_file(end) and (old, new) != (1, 1)):
                return None
            old -= sign in " -"
            new -= sign in " +"
            end += 1
        following = end
        while following < len(self._lines) and not self._lines[following]:
            following += 1
        return end if old == new == 0 and self._ends_hunk(following) else None

    def _uncounted_end(self) -> int:
        end = self._at
        while not self._ends_hunk(end):
            end += 1
        while end > self._at and not self._lines[end - 1]:
            end -= 1
        return end


def _name(field: str) -> str:
    """A header's file name, without a timestamp or git's quoting."""
    name = field.partition("\t")[0].rstrip()
    if not re.fullmatch(_QUOTED, name):
        return name
    escaped = name[1:-1].encode(errors="surrogatepass")
    return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="replace")
