r"""Inline math: `\(…\)`, `\[…\]`, `$…$` and `$$…$$`. Prices and shell variables are not math.

Each pattern stops at the next opener of its kind, so that a run of openers costs linear time.
"""

import re

from .cjk import CJK_LETTERS
from .nodes import Inline, Math
from .state import InlineState, Rule

_PARENTHESES = re.compile(r"\\\((?!\\\))([^\\`]*(?:\\[^()][^\\`]*)*)\\\)")
_BRACKETS = re.compile(r"\\\[(?!\\\])([^\\`]*(?:\\[^\[\]][^\\`]*)*)\\\]")
_DOUBLE_DOLLARS = re.compile(r"(?<!\$)\$\$([^\\$`]*(?:\\.[^\\$`]*)*)\$\$(?!\$(?!\$))", re.DOTALL)
_DOLLARS = re.compile(
    r"(?<![a-zA-Z0-9$])\$([^\\$`\n]*(?:\\.[^\\$`\n]*)*)\$"
    r"(?:(?![a-zA-Z0-9_{$])|(?=(?:th|st|nd|rd|s)\b))"  # a name here makes the closer an opener
)
_FRONT = re.compile(r"(\\[(\[])((?:[^\\`]|\\[^()\[\]])*)|(?<![a-zA-Z0-9$])(\$\$?)((?:[^\\$`]|\\.)*)")
_CLEAR_TEX = re.compile(r"[\\^=+]|\b[a-zA-Z]_")
_PRICE_OR_NAME = re.compile(rf"\d[^\\^]*\Z|[^\\]*?(?:[a-zA-Z]{{3}}|[{CJK_LETTERS}]|\*\*)")
#: Too little to tell math from a price or a variable, and short enough to wait.
_UNDECIDED = re.compile(r"(?![^$]*[a-z]{3})[a-zA-Z0-9 .,:_()\[\]|'<>/+=-]{0,20}")
_TEX_SIGN = re.compile(r"[\\^_={<>+]")
_WORD = re.compile(rf"(?<!\S)[a-zA-Z]{{2,}}[,.:;]?(?!\S)|[{CJK_LETTERS}]")
_CANNOT_BE_TEX = re.compile(r'\A[),.;:?@#/]|(?<![\^_\\{])[-/(:,=*]\Z|\*\*|\]\(|"')


def reads_as_prose(tex: str) -> bool:
    """Words, and no sign of TeX."""
    return _TEX_SIGN.search(tex) is None and _WORD.search(tex) is not None


def is_escaped_bracket(tex: str) -> bool:
    r"""`\[1\]` and `\[sic\]` are how Markdown writes square brackets."""
    return tex == tex.strip() and (reads_as_prose(tex) or not tex.strip("0123456789, "))


def _backslash_math(source: str, position: int) -> tuple[Inline, int] | None:
    if match := _PARENTHESES.match(source, position):
        return Math(match[1].strip(), False), match.end()
    if (match := _BRACKETS.match(source, position)) and not is_escaped_bracket(match[1]):
        return Math(match[1].strip(), True), match.end()
    return None


def _dollar_math(source: str, position: int) -> tuple[Inline, int] | None:
    if match := _DOUBLE_DOLLARS.match(source, position):
        tex = match[1].strip()
        is_math = tex and tex[0] not in ",;)" and not (tex != match[1] and reads_as_prose(tex))
        return (Math(tex, True), match.end()) if is_math else None
    if (match := _DOLLARS.match(source, position)) and _is_dollar_math(match[1], source, match.end()):
        return Math(match[1].strip(), False), match.end()
    return None


def _is_dollar_math(content: str, source: str, end: int) -> bool:
    tex = content.strip()
    if not tex or _CANNOT_BE_TEX.search(tex):
        return False
    if tex == content:
        return (tex.isascii() and " " not in tex) or not reads_as_prose(tex)
    # Spaces inside the dollars: on both sides or around clear TeX, and never as in `$ 5 - $ 10`.
    padded = content[0] == " " and (content[-1] == " " or "=" in tex)
    if "\\" in tex:
        return padded or not tex[0].isdigit()
    price = tex[0].isdigit() and source[end : end + 2].strip().isdigit()
    return padded and not price and (not _WORD.search(tex) or ("=" in tex and len(_WORD.findall(tex)) < 3))


def math_at(source: str, position: int) -> tuple[Inline, int] | None:
    return (_dollar_math if source[position] == "$" else _backslash_math)(source, position)


def _unfinished_math(state: InlineState) -> bool:
    front = _FRONT.fullmatch(state.src, state.pos)
    if front is None:
        return False
    opener, content = front[1] or front[3], front[2] or front[4] or ""
    tex = content.lstrip()
    if opener == "\\(" or (_CLEAR_TEX.search(tex) and not (opener == "$" and _PRICE_OR_NAME.match(tex))):
        return state.end_in(*([Math(tex, opener in ("$$", "\\["), closed=False)] if tex else ()))
    return _UNDECIDED.fullmatch(tex) is not None and state.end_in()


MATH = (
    Rule("\\", atom=_backslash_math, unfinished=_unfinished_math),
    Rule("$", atom=_dollar_math, unfinished=_unfinished_math),
)
