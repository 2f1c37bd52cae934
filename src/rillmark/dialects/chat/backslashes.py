r"""Backslashes that escape nothing: in `C:\work\_out`, `\\host\share` and `src\.cache`, and alone in `(\)`.

A path is read from its first backslash on. One written with doubled backslashes is escaped already.
"""

from rillmark.dialects.chat.open_runs import awaits_closer
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState

_CHARACTER = r"(?:[\w.$%#@+?!='{}-]|~(?!~)|&(?!#?\w+;)|(?<!\*)\*(?=[a-zA-Z0-9._\\-]))"
#: The further words of a folder's name, unlike those of a sentence that goes on.
_WORDS = (
    rf"(?: (?:[A-Z0-9]{_CHARACTER}*+|\(\w+\)|-)){{1,3}}"
    r"|(?<=[a-z])(?: (?!(?:and|or|to|in|is|as|has|the|for|with|not|but|then)\b)[a-z]++){1,2}"
)
_FOLDER = rf"(?:{_CHARACTER}++(?:{_WORDS})?|<[\w -]+>|\[[\w -]+\]|\([\w -]+\)|\*\*)\\(?!\\)"
#: The last name leaves out what may be punctuation, or the end of emphasis.
_PATH = pattern(rf"\\(?:{_FOLDER})*+(?:__\w+__|\*\.\*|{_CHARACTER}*[^\W_])?")
_SHARE = pattern(
    r"(?<![\w\\])\\(?=\\(?:[\w.$?-]{1,64}\\(?:[\w$]|\.\w)|(?:\d+\.){3}\d|[A-Z][A-Z0-9-]{2,}\b(?!\\\\)))"
)
_ROOT = pattern(
    r"(?:(?<![a-zA-Z0-9])[a-zA-Z]:|%\w+(?:\(x86\))?%|\$env:\w+|\$[A-Z_]{3,}|\$\(\w+\)|\$\{\w+\}"
    r"|\bHK[A-Z_]{1,20}:?|(?<![\w.\\])(?:\.\.?|~))\Z"
)
#: Not the `A:\(x\)` or `A:\_\_\_` of a quiz.
_AFTER_ROOT = pattern(r"\\(?:[^\W_]|_+[^\W_]|\.[\w.]|\*[.\\]|[$%<{#@][a-zA-Z])")
_BARE_ROOT = pattern(r"(?:(?<=[C-PR-Z]:)|(?<=%))\\(?![\\(\[$_]|\*\w)")
_NAMES = pattern(r"(?:\\[\w.*-]*+)++")
_DOT_NAMES = "git|venv|env|ssh|vs|idea|aws|kube|npm|next|m2|tox"
#: What no one who escapes Markdown writes.
_SEPARATOR = pattern(rf"\\(?:[^\W_][\w.-]|__[a-z]|\*\.[a-z*]|\.\.\\|\.(?:[a-z]{{5}}|{_DOT_NAMES}))")
_ARRIVING = pattern(
    r"(?<=\w)\\[_.*][\w.*\\-]{0,24}|(?<![\w\\])\\\\[\w.$?-]{0,24}(?:\\\.)?|(?<=[:%.~])\\[_*]*[.$%<{#@]"
)
_MAY_GO_ON = pattern(r"\S*(?: \S*){0,3}")
_ARRIVING_PLACEHOLDER = pattern(r"(?<=\\)\[[\w -]*\]?")
_LONGEST_RELATIVE = 260
#: In brackets or quotes that are not escaped themselves, or as a word of its own before a mark.
_ALONE = (
    r"(?:(?<=[(\[{\"']\\)(?<!\\.\\)(?:(?<=\(\\)(?=\))|(?<=\[\\)(?=\])|(?<=\{\\)(?=\})|(?<=\"\\)(?=\")|(?<='\\)(?='))"
    r"|(?<=<\\)(?=>)|(?<=\(/\\)(?=\))|(?<= \\)(?=[,.;:?](?![^\s\"')])|\)))"
)
_OPEN_PARENTHESIS = pattern(r"(?<!\\)\([^()]*\Z")


def _path_end(source: str, start: int) -> int | None:
    if _SHARE.match(source, start):
        start += 1
    elif _follows_root(source, start):
        if not (_AFTER_ROOT.match(source, start) or _BARE_ROOT.match(source, start)):
            return None
    else:
        names = _NAMES.match(source, start, start + _LONGEST_RELATIVE)
        follows_name = start and (source[start - 1].isalnum() or source[start - 1] == "_")
        if not (follows_name and names and _SEPARATOR.search(names[0])) or "\\\\" in names[0]:
            return None
        if names[0].endswith("\\") and source.startswith(tuple("()[]{}%$#&"), names.end()):
            return None  # TeX
    path = _PATH.match(source, start)
    assert path
    return path.end()


def _follows_root(source: str, start: int) -> bool:
    before = source[max(start - 40, 0) : start]
    may_be_root = before.endswith((":", "%", ".", "~")) or "$" in before or "HK" in before
    return may_be_root and _ROOT.search(source, start - len(before), start) is not None


def _path(state: InlineState, silent: bool) -> bool:
    source = state.src
    end = _path_end(source, state.pos)
    if end is None:
        return False
    if source.startswith("*", end) and not (source.startswith("**", end) or awaits_closer(state, "*")):
        end += 1
    if end >= state.last_line and _MAY_GO_ON.fullmatch(source, end):
        state.arriving = True  # a preview must not cut `C:\Program Files` at its space
        if _ARRIVING_PLACEHOLDER.fullmatch(source, end):
            end, state.withheld = len(source), True
    return state.take_text(end)


def _unfinished_path(state: InlineState) -> bool:
    source, start = state.src, state.pos
    return bool(_ARRIVING.fullmatch(source, start)) and _path_end(source, start) is None and state.end_in()


def _alone(state: InlineState, silent: bool) -> bool:
    source, start = state.src, state.pos
    if source.startswith(" \\)", start - 1) and not _OPEN_PARENTHESIS.search(
        source, max(start - 40, 0), start
    ):
        return False
    return state.take_text(start + 1)


BACKSLASHES = (
    Rule("\\", _path, when=r"(?:(?<=[\w:%.~)}]\\)(?![(\[])|(?=\\))", unfinished=_unfinished_path),
    Rule("\\", _alone, when=_ALONE),
)
