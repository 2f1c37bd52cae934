"""Code on the line of a fence's opener. As part of the info string it would vanish.

It may be the first line of several, as in "```json{", or all of the code, with the closer on its line.
"""

import re

from rillmark.containers.cursor import Cursor
from rillmark.containers.events import Event
from rillmark.dialects.chat.fence import ChatFence, also_deep, opens_in_item
from rillmark.dialects.targets.file_names import OUTPUT_LABELS, is_file_name, is_known_language
from rillmark.dialects.targets.info_string import parse_info
from rillmark.engine.document import Document
from rillmark.engine.events import CodeEnd, CodeLine
from rillmark.engine.leaf import BlockKind, Leaf, LinePlan
from rillmark.engine.leaves.fence import OPENER
from rillmark.inline.compiling import mypyc_attr
from rillmark.inline.patterns import pattern
from rillmark.vocabulary import CodeStart

#: A language's name is dropped from the code, so it must not be the first word of a command.
_DATA = "json[c5l]?|ya?ml|toml|xml|html|svg|s?css|sql|graphql|latex|regex|plaintext|js|jsx|javascript|ts|tsx"
_SOURCE = "typescript|cpp|c\\+\\+|csharp|rust|kotlin"
_SHELLS = "bash|sh|shell|zsh|powershell|console"
_PROGRAMS = "python3?|py|go|java|ruby|perl|php|lua|swift|c|r"
_TOOLS = "node|docker|c?make|terraform|gradle|dart|sass|less|vim|env|nix|cmd|julia|zig"
_SHELL, _PROGRAM = pattern(_SHELLS, re.IGNORECASE), pattern(f"{_PROGRAMS}|{_TOOLS}", re.IGNORECASE)
_OPTION_OR_VERB = r"--?[a-zA-Z]|(?:run|build|test|get|mod|install|compose|exec|pull) "
_ARGUMENTS = pattern(rf"{_OPTION_OR_VERB}|<+ |[\w./~-]+\.\w{{1,4}}(?:\s|\Z)|\.{{0,2}}/")
_SIGN_OF_CODE = pattern(r"[(={;]|\Aimport ")
_WHOLE_FENCE = pattern(
    rf"(`{{3,}}+)((?i:{_DATA}|{_SOURCE}|{_SHELLS}|{_PROGRAMS}))(?:[ \t]++|(?=[{{\[<]))([^`]+)\1[ \t]*\Z"
)

_FIRST_WORD = pattern(r"([\w+#-]++)(?:[ \t]++|(?=[{\[<]))")
_COMMAND = pattern(
    r"sudo|git|pip[3x]?|uv|conda|np[mx]|yarn|pnpm|cargo|brew|apt(?:-get)?|kubectl|curl|wget|ssh|cd|ls|pwd|whoami"
    r"|mkdir|rm|cp|mv|cat|echo|chmod|export|source|systemctl|\./[\w-]+"
)
#: These say what a block holds.
_LABELS = ("git diff", "git bash", "git config", "git commit message", "ssh config", "pip requirements")
#: No comment is among these. One there most often names the file.
_STATEMENT = pattern(
    r"(?:import|package|SELECT|INSERT|UPDATE|CREATE|FROM) |class \w+:"
    r"|from \S+ import |select .+ from |(?:graph|flowchart) [A-Z]{2}|\\[a-z]+[{\[]"
    r"|\$ |#!|#include|<(?!!--)[!?a-zA-Z]|[{\[]++[ \t]*+(?:\"|\Z)"
)
_OPERATORS = pattern(r"\w\((?!L?\d+-|lines? )| :?= | \| [a-z]+ | && | --?[a-zA-Z]|[;{]\Z")
#: Such as `title="a.py"`, `{1,3}`, `[a.json]` and `# a.sh`, which describe a block.
_ATTRIBUTES = pattern(
    r"""(?<![\w-])(?:[\w-]++=|(?:title|file|filename|path) = )(?:"[^"]*+"|'[^']*+')"""
    r"|\{[^{}]*+\}|\[[^\[\]]*+\]|(?:\A| )(?:#|//|--|<!--) .*"
)
_LONGEST = 2000


class WholeFence(Leaf):
    __slots__ = ("_found",)

    def __init__(self, found: re.Match[str]) -> None:
        self._found = found

    def add(self, cursor: Cursor, document: Document) -> bool:
        found, line, offset = self._found, cursor.line, cursor.offset
        document.events += (
            CodeStart(line, cursor.position, offset + found.end(2), True, found[2], found[2]),
            CodeLine(line, offset + found.start(3), offset + found.end(3), found[3].rstrip(" \t")),
            CodeEnd(line, cursor.position, cursor.end, closed=True),
        )
        return False


@mypyc_attr(serializable=True)
class BegunFence(ChatFence):
    """Unless its `code` is sure, it opens with its next line: that is code only in an empty block."""

    def __init__(
        self, cursor: Cursor, opener: re.Match[str], in_item: bool, code: str, is_sure: bool
    ) -> None:
        super().__init__(cursor, opener, in_item)
        end = cursor.offset + len(cursor.text.rstrip(" \t"))
        self._code, self._is_sure = CodeLine(cursor.line, end - len(code), end, code), is_sure
        self._start: Event | None = None

    def open(self, cursor: Cursor, document: Document) -> bool:
        if self._is_sure:
            document.events += (self.start_event(document), self._code)
        else:
            self._start = self.start_event(document)
        return True

    def add(self, cursor: Cursor, document: Document) -> bool:
        first = len(document.events)
        stays_open = super().add(cursor, document)
        self._begin(document.events, first)
        return stays_open

    def close(self, document: Document) -> None:
        first = len(document.events)
        super().close(document)
        self._begin(document.events, first)

    def held_events(self) -> list[Event]:
        held = super().held_events()
        return [self._start, *held] if self._start else held

    def _begin(self, events: list[Event], first: int) -> None:
        """Open the block ahead of its first event, once it has one."""
        if self._start is None or first == len(events):
            return
        start, self._start = self._start, None
        target = getattr(start, "target", None)
        if type(events[first]) is CodeEnd and not (target and target.lines):  # which removes those lines
            lang = self.info.removesuffix(self._code.text).rstrip()
            events[first:first] = CodeStart(self.line, self.start, self.end, True, lang, lang), self._code
        else:
            events.insert(first, start)


def code_in_info(info: str) -> tuple[str, bool]:
    """The end of an info string that may be code, and whether it surely is."""
    if info.isalnum() or len(info) > _LONGEST:
        return info if _COMMAND.fullmatch(info) else "", False  # alone, `git` may as well be a language
    first = _FIRST_WORD.match(info)
    name = first[1] if first else ""
    is_language = is_known_language(name) or name in OUTPUT_LABELS or name == "mermaid"
    rest = info[first.end() :] if first and is_language else info
    is_program = not is_language or _PROGRAM.fullmatch(name) or _is_arguments(name, rest)
    target = parse_info(info)[2]
    if target and not _STATEMENT.match(rest) and ("(" not in rest or is_file_name(target.path)):
        runs_file = is_program and info.partition(" ")[2] == target.path and "__init__" not in info
        return info if runs_file or _COMMAND.fullmatch(info) else "", False
    if _is_arguments(name, rest) and not _STATEMENT.match(rest):
        return info, re.match(_OPTION_OR_VERB, rest) is not None or _is_code(rest)
    if _is_code(rest):
        return rest, True
    has_words = " " in info and _ATTRIBUTES.sub("", rest).strip() not in ("", name)
    return (info if is_program else rest) if has_words or _COMMAND.fullmatch(info) else "", False


def _is_code(text: str) -> bool:
    name, _, arguments = text.partition(" ")
    is_command = (arguments and _COMMAND.fullmatch(name) and text not in _LABELS) or _is_arguments(
        name, arguments
    )
    return bool(is_command or _STATEMENT.match(text) or _OPERATORS.search(_ATTRIBUTES.sub("", text)))


def _is_arguments(name: str, rest: str) -> bool:
    return bool((_PROGRAM.fullmatch(name) or _SHELL.fullmatch(name)) and _ARGUMENTS.match(rest))


def _start_whole(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    found = _WHOLE_FENCE.match(cursor.text, cursor.first)
    if found is None or _is_arguments(found[2], code := found[3]):
        return None
    if code.startswith(("= ", "+ ")) or (_PROGRAM.fullmatch(found[2]) and not _SIGN_OF_CODE.search(code)):
        return None
    return WholeFence(found)


def _start(cursor: Cursor, plan: LinePlan) -> Leaf | None:
    opener = OPENER.match(cursor.text, cursor.first)
    if opener is None:
        return _start_whole(cursor, plan)
    code, is_sure = code_in_info((opener[2] or opener[4] or "").strip(" \t"))
    if is_sure:
        opener = OPENER.match(cursor.text, cursor.first, len(cursor.text.rstrip(" \t")) - len(code))
    return BegunFence(cursor, opener, opens_in_item(plan), code, is_sure) if code and opener else None


CODE_ON_OPENER = also_deep(BlockKind("`~", _start, partial=r"`{3,}+[^`]++`{1,2}"))
