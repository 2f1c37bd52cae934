"""Tells TeX from prose, prices and shell variables, for the delimiters that all of them use."""

from rillmark.dialects.chat.cjk import CJK_LETTERS
from rillmark.inline.patterns import pattern

_TEX_SIGN = pattern(r"[\\^_={<>+]")
_FUNCTIONS = "sin|cos|tan|log|exp|mod|max|min|lim|gcd|det"
_SHORT_WORDS = "or|to|is|in|of|on|at|vs|by|if|as|so|it|we|de|et|ou|en|la|le"
#: Two Latin letters are a product, unless they spell a common word. Greek letters are variables.
_WORD = pattern(
    rf"(?<!\S)(?:(?!(?:{_FUNCTIONS})\b)[a-zA-Z][a-z]{{2,}}|[A-Z]{{4,}}|(?i:{_SHORT_WORDS}))[,.:;!?]?(?!\S)"
    rf"|[{CJK_LETTERS}\u00e0-\u00f6\u0400-\u0e7f]"
)
_CANNOT_BE_TEX = pattern(
    r'\A(?:[),;:?@#/]|\.\D)|(?<![\^_\\{])[/(\[*~–—→]\Z|(?<![\^_{*])\*\*|~/|\A[^\\]*"[^\\]*\Z'
    r"|\]\((?:[/#.]|[^\s()]*(?:://|\w\.[a-z]{2}))"  # a link, unlike `[a](b+c)`
)
#: As between two variables or prices, in `$a,$b` or `$5-$10`, and also where a sentence goes on after math.
_OPEN_END = pattern(r"(?:(?<![\^_\\{])[-:,+]|\S=)\Z")
_GAP_AFTER = pattern(rf"\s|\Z|[?).](?!\w)|[*_]+(?:\s|\Z)|\\_|[{CJK_LETTERS}]")
#: So plainly TeX that a letter or digit may touch its dollars: `H$_2$O`, `3$\times$3`.
_UNMISTAKABLE = pattern(r"\\[a-zA-Z]+(?:[^$]*\S)?|[_^](?:[\w+*-]|\{[^{}]*\}|\\[a-z]+)")
_NAME_AFTER = pattern(r"(?!(?:th|st|nd|rd|s)\b)[a-zA-Z0-9_{$@#]|\.\d")
_TEX_ARGUMENT_OR_COMMAND = pattern(r"\{[^{}]*\}|\\[a-zA-Z]+")
_INLINE_MARKUP = pattern(r"\\\(|`|。|(?<!\\)\$[^$]*[^$\\]\$|(?<!\S)\*\*[^\W\d].*\*\*")
#: After the `\[` of `\[1] Smith`, which escapes only the first bracket. An interval such as `(0, 1]` is none.
LABEL = pattern(r"(?![\s\]])[^\[(\\^_={\n]*\]")
_RUN_OF_WORDS = pattern(
    r"\b[^\W\d_]{2,},? [^\W\d_]{2,},? [^\W\d_]{3}|\b[^\W\d_]{3,},? [^\W\d_]{2,},? [^\W\d_]{2}"
)


def reads_as_prose(text: str) -> bool:
    """Words, and no sign of TeX."""
    return _TEX_SIGN.search(text) is None and _WORD.search(text) is not None


def is_sentence(line: str) -> bool:
    """A line that is text even in the middle of display math."""
    if "\\" in line and not ("`" in line or "$" in line or "*" in line or "(" in line or "。" in line):
        return False  # most lines of TeX
    bare = _TEX_ARGUMENT_OR_COMMAND.sub("", line[:400])
    return bool(_INLINE_MARKUP.search(bare) or ("\\" not in line and _RUN_OF_WORDS.search(bare)))


def is_escaped_bracket(content: str, *, own_line: bool = False) -> bool:
    r"""`\[1\]`, `\[x\]` and `\[sic\]` are how Markdown writes square brackets."""
    if "\n" in content and LABEL.match(content):
        return True
    if content != content.strip():
        return not content.strip()
    if own_line:
        return reads_as_prose(content) or not content.strip("0123456789, ")
    return _TEX_SIGN.search(content.removeprefix("^")) is None


def is_dollar_math(source: str, start: int, end: int) -> bool:
    """For the text from one single dollar to the end of the next."""
    content = source[start + 1 : end - 1]
    tex = content.strip()
    if not tex or _CANNOT_BE_TEX.search(tex):
        return False
    if _OPEN_END.search(tex) and content not in ("+", "-"):
        is_price = tex[0].isdigit() and tex[-1] not in ",=" and not _TEX_SIGN.search(tex[:-1])
        is_padded = tex != content and not _TEX_SIGN.search(tex[:-1])
        if is_price or is_padded or reads_as_prose(tex[:-1]) or not _GAP_AFTER.match(source, end):
            return False
    before = source[max(start - 2, 0) : start]
    if (before[-1:].isascii() and before[-1:].isalnum()) or _NAME_AFTER.match(source, end):
        return _UNMISTAKABLE.fullmatch(content) is not None
    amount = tex[0].isdigit()
    if (amount or tex[0] == "(") and (
        source.startswith("(", end) or tex.count("(") > tex.count(")") + tex.count("]")
    ):
        return False
    if tex == content:
        return (tex.isascii() and " " not in tex) or not reads_as_prose(tex)
    return _is_padded_math(
        content, tex, after_amount=before.strip().isdigit(), following=source[end : end + 2]
    )


def _is_padded_math(content: str, tex: str, *, after_amount: bool, following: str) -> bool:
    """With spaces inside the dollars, as also in `10 $ – 20 $`, `$ 5 - $ 10` and `$5 or $ 6`."""
    amount, left, right = tex[0].isdigit(), content[0] == " ", content[-1] == " "
    if "\\" in tex:
        return left or not amount
    if (after_amount and left and not tex[0].isalpha()) or (
        amount and (following.strip().isdigit() or not left)
    ):
        return False
    words = len(_WORD.findall(tex))
    if left and right:
        return not words or ("=" in tex and words < 3)
    return not words and not tex.endswith("=") and _TEX_SIGN.search(tex.replace("_", "")) is not None
