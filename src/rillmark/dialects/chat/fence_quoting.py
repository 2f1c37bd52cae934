"""The places in a code block where a fence is probably quoted: an edit, a long string, a block scalar."""

from rillmark.containers.cursor import Cursor
from rillmark.dialects.chat.bare_edit import REPLACE_MARKER, SEARCH_MARKER
from rillmark.inline.compiling import mypyc_attr
from rillmark.inline.patterns import pattern

_STRING_MARK = pattern(r"\"\"\"|'''|(?<![\w)])<<<?(?:[-~]?['\"]?| ['\"]| (?=EO[A-Z]\b))([A-Z_]{2,20})\b")
#: The languages in which a string may go on over a line's end, how such a line looks, and what ends it.
_LONG_STRINGS = (
    ("rust rs", pattern(r'(?<!\w)r#"(?!.*"#)'), '"#'),
    ("cpp c++ cc cxx", pattern(r'(?<!\w)R"\((?!.*\)")'), ')"'),
    (
        "bash sh shell zsh powershell php ruby rb perl rust rs r csharp cs",
        pattern(r'\A[^"#/\']*(?:[=( @]"|(?:echo|printf|-m) "[^"]+)\Z'),
        '"',
    ),
    (
        "javascript js jsx typescript ts tsx vue svelte html go golang",
        pattern(r"\A[^`#/\"']*(?:[=({,] ?\w*|(?::|\breturn) \w*)`[^`]*\Z"),
        "`",
    ),
)
_LONG_STRING_ENDS = frozenset(end for _, _, end in _LONG_STRINGS)
_LONGEST_OPENING = 200
_SCALAR_HEADER = pattern(r"(?:: |- )[ \t]*[|>][-+1-9]{0,2}[ \t]*(?:#.*)?\Z")
_HAS_SCALARS = frozenset({"yaml", "yml", ""})


@mypyc_attr(serializable=True)
class Quoting:
    """`string_end` is what ends the open string or here-document.

    `_scalar_gap` is the column of the key whose YAML block scalar is open.
    """

    __slots__ = ("_has_scalars", "_lang", "_scalar_fences", "_scalar_gap", "in_edit", "string_end")

    def __init__(self, lang: str) -> None:
        self._lang, self._has_scalars = lang, lang in _HAS_SCALARS
        self._scalar_gap: int | None = None
        self._scalar_fences = 0
        self.in_edit = False
        self.string_end = ""

    def state(self) -> object:
        return self._scalar_gap, self._scalar_fences, self.in_edit, self.string_end

    def takes_fence(self, cursor: Cursor) -> bool:
        """Follow a fence line. Return whether it stands in a block scalar."""
        in_scalar = self._scalar_gap is not None and cursor.gap > self._scalar_gap
        self._scalar_fences += in_scalar
        return in_scalar

    def read(self, cursor: Cursor) -> bool:
        """Follow one line of code. Return whether it ends such a place."""
        text, was_in_string = cursor.text, bool(self.string_end)
        may_be_scalar = self._has_scalars and (self._scalar_gap is not None or "|" in text or ">" in text)
        if may_be_scalar and cursor.char and self._ends_scalar(cursor):
            return not (self.in_edit or self.string_end)
        if was_in_string and self.string_end in _LONG_STRING_ENDS:
            if self.string_end in text.replace('\\"', "").replace("\\`", ""):
                self.string_end = ""
        elif "<<" not in text and ">>" not in text and '"""' not in text and "'''" not in text:
            if was_in_string and cursor.content().rstrip(" ;)") == self.string_end:
                self.string_end = ""
            elif (
                ('"' in text or "`" in text)
                and not (was_in_string or self.in_edit)
                and _may_open_string(text)
            ):
                self.string_end = _string_opened(text[:_LONGEST_OPENING], self._lang)
        elif self.in_edit:
            self.in_edit = not REPLACE_MARKER.match(text, cursor.first)
            return not self.in_edit
        elif SEARCH_MARKER.match(text, cursor.first):
            self.in_edit, self.string_end = True, ""
            return False
        else:
            for mark in _STRING_MARK.finditer(text):
                if not self.string_end:
                    self.string_end = mark[1] or mark[0]
                elif mark[0] == self.string_end:
                    self.string_end = ""
        return was_in_string and not self.string_end

    def _ends_scalar(self, cursor: Cursor) -> bool:
        """With an odd number of fences in it, the last one may have been the block's closer."""
        if self._scalar_gap is not None and cursor.gap > self._scalar_gap:
            return False
        had_pairs = self._scalar_fences > 0 and self._scalar_fences % 2 == 0
        self._scalar_gap = cursor.gap if _SCALAR_HEADER.search(cursor.text[-_LONGEST_OPENING:]) else None
        self._scalar_fences = 0
        return had_pairs


def _string_opened(line: str, lang: str) -> str:
    for languages, opening, end in _LONG_STRINGS:
        if lang in languages.split() and opening.search(line):
            return end
    return ""


def only_ends_string(line: str, end: str) -> bool:
    """Whether the line ends a string as no sentence would."""
    line = line.rstrip(" \t;,)]}")
    return line == end or (len(end) > 2 and (line.startswith(end) or line.endswith(end)))


def _may_open_string(text: str) -> bool:
    """A cheap test that spares most lines the patterns."""
    return text.count('"') % 2 == 1 or 'r#"' in text or 'R"(' in text or text.count("`") == 1
