"""A code block's Markdown. Its fence depends on all of its lines, so it is kept until it ends."""

import re
from string import punctuation

from rillmark.dialects.targets.info_string import info_as_meant
from rillmark.inline.patterns import pattern
from rillmark.render.markdown.escapes import as_references, exact_fence, info_string
from rillmark.render.markdown.leaves import Leaves
from rillmark.render.markdown.options import Target
from rillmark.vocabulary import CodeStart

_ONLY_A_LANGUAGE = pattern(r"(?!(?i:math|katex)\Z)\w*")


class Fenced:
    def __init__(self, start: CodeStart, target: Target, first: str, indent: str) -> None:
        self._start, self._target, self._first, self._indent = start, target, first, indent
        info = start.info
        if start.lang and (not info or (target.leaves_chat and info.split()[0] != start.lang)):
            info = f"{start.lang} {info}".rstrip()  # other renderers take the first word for the language
        stands = (
            target.is_chat and info.expandtabs().isprintable() and info_as_meant(info) == info == info.strip()
        )
        self._info = info if stands else info_string(info)
        self.fence = "~~~" if "`" in info else "```"
        self._lines: list[str] = []

    def continued(self) -> "Fenced":
        """A copy for a preview to add to."""
        self._lines[:] = ["".join(self._lines)]
        other = Fenced(self._start, self._target, self._first, self._indent)
        other.fence, other._lines = self.fence, self._lines.copy()
        return other

    def add(self, code: str) -> None:
        if self.fence[0] in code and self.fence in code:  # one character is found much faster
            self.fence = max(re.findall(f"{self.fence[0]}+", code), key=len) + self.fence[0]
        for line in re.split(r"\r\n?|\n", code) if "\n" in code or "\r" in code else [code]:
            self._lines.append(f"{self._indent}{line}\n" if line else f"{self._indent.rstrip()}\n")

    def make_sure(self, leaves: Leaves, *, is_nested: bool) -> None:
        """Chat may take an info string for code or math. It doubts a closer in an open edit or string."""
        info, fence = self._start.info, self.fence
        if not (_ONLY_A_LANGUAGE.fullmatch(info) or self._target.foreign):
            events = leaves.read(f"{fence} {self._info}\nx\n{fence}")
            if len(events) != 3 or getattr(events[0], "info", None) != info:
                # A reference at the end would look like code by its semicolon.
                last = "\\" * (info[-1:] in punctuation) + info[-1:]
                self._info = re.sub(r"\A.|[^\w ]", as_references, info[:-1]) + last
        code = "".join(self._lines)
        if is_nested or "< SEARCH" in code:  # elsewhere a blank line ends the doubt of a string
            bare = f"\n{code}".replace(f"\n{self._indent}", "\n")
            if leaves.leaves_open(f"{fence} {self._info}{bare}{fence}\n"):
                self.fence = exact_fence(code)

    def text(self) -> str:
        space = " " * self._info.startswith("~")
        opener = f"{self._first}{self.fence}{space}{self._info}\n"
        return "".join([opener, *self._lines, self._indent, self.fence, "\n"])
