"""Text, addresses, code and TeX, each written so that it stays what it is."""

import re
from enum import IntEnum
from string import punctuation

from rillmark.inline.escapes import REFERENCE
from rillmark.inline.patterns import pattern
from rillmark.render.math.tex_macros import with_boxed_words


class Escaping(IntEnum):
    """From the best to read to the surest. No dialect takes a character reference for anything else."""

    NONE = 0
    BACKSLASHES = 1
    REFERENCES = 2
    ALL_PUNCTUATION = 3


#: A sign, and then the places where it may be markup. With the sign first, the search skips other text fast.
_SIGNS = r"-+\\`\[~$*_<>&#=|:."
_PLACES = (
    r"(?<=[\\`\[\]~$])|(?<=\*)(?:(?<! .)|(?! ))|(?<=_)(?:(?<![^\W_].)|(?![^\W_]))|(?<=<)(?! )"
    r"|(?<=&)(?=#?\w+;)|(?<=#)\Z|(?<=\n[>#=|:])|(?<=\n[+-])(?!\w)"
)
_OUTSIDE_LINKS = pattern(rf"([{_SIGNS}](?:{_PLACES}|(?<=:)(?=//)|(?<=www\.)))")
_INSIDE_LINKS = pattern(rf"([{_SIGNS}\]](?:{_PLACES}))")
_NUMBERED_LINE = pattern(r"(\n\d{1,9})([.)])(?!\S)")
_PUNCTUATION = pattern(r"[!-/:-@\[-`{-~]")
#: What a parser strips, or takes for the end of a line or a paragraph.
_FRAGILE_SPACE = pattern(r"(?s)\s(?:(?<=\r)|(?<=\n.)|(?<!\n)(?=\n))")
_SIGN_ON_NEW_LINE = pattern(r"(?<=\n)[^\w\0-\x7f]")
_PLAIN_ADDRESS = pattern(r"[\w:/.#?=%-]+")
_IN_ADDRESS = pattern(r"[\\<>]")
_NEEDS_ANGLES = pattern(r"[\s\0-\x1f\x7f()]|\A\Z")
_BACKTICKS = pattern(r"`+")
#: The arrows of chemistry open no tag, and a space would break them.
_TEX_LIKE_MARKUP = pattern(r"<(?=[^\s=])(?!-+[>\s\[]|<=)|\](?=\()|!(?=\[)")
_TEX_LIKE_A_BLOCK = pattern(r"^(?=[-+*_=>#|:~`<\[]|\d+[.)])", re.MULTILINE)


def reference(character: str) -> str:
    return f"&#{ord(character)};"


_ESCAPES = {
    Escaping.BACKSLASHES: {sign: f"\\{sign}" for sign in punctuation},
    Escaping.REFERENCES: {sign: reference(sign) for sign in punctuation},
}


def escaped(text: str, escaping: Escaping, *, starts_line: bool = False, in_link: bool = False) -> str:
    if escaping is Escaping.NONE or (not starts_line and text.replace(" ", "a").isalnum()):
        return text
    text = ("\n" if starts_line else "\0") + text
    if escaping is Escaping.ALL_PUNCTUATION:
        text = _PUNCTUATION.sub(as_references, text)
    else:
        escapes = _ESCAPES[escaping]
        pieces = (_INSIDE_LINKS if in_link else _OUTSIDE_LINKS).split(text)
        pieces[1::2] = map(escapes.__getitem__, pieces[1::2])
        text = "".join(pieces)
        text = _NUMBERED_LINE.sub(lambda found: found[1] + escapes[found[2]], text)
    if escaping >= Escaping.REFERENCES:
        text = _SIGN_ON_NEW_LINE.sub(as_references, text)
    return _FRAGILE_SPACE.sub(as_references, text)[1:]


def destination(url: str, title: str) -> str:
    """What follows a link's text in parentheses, or a definition's label."""
    if not title and _PLAIN_ADDRESS.fullmatch(url):
        return url
    address = _without_references(_IN_ADDRESS.sub(r"\\\g<0>", url))
    if _NEEDS_ANGLES.search(url):
        address = f"<{address}>"
    quoted = _without_references(title.replace("\\", "\\\\").replace('"', '\\"'))
    return f'{address} "{quoted}"' if title else address


def info_string(info: str) -> str:
    text = _without_references(re.sub(r"\\(?=[!-/:-@\[-`{-~\r\n])", r"\\\\", info))
    return re.sub(r"\A[ \t]|[ \t]\Z", as_references, text)


def code_span(code: str, shortest: int = 1) -> str:
    code = code.replace("\n", " ")
    taken = set(map(len, _BACKTICKS.findall(code)))
    marker = "`" * min(set(range(shortest, shortest + len(taken) + 1)) - taken)
    is_padded = code.startswith(" ") and code.endswith(" ") and code.strip(" ")
    space = " " if is_padded or code.startswith("`") or code.endswith("`") else ""
    return f"{marker}{space}{code}{space}{marker}"


def exact_fence(content: str) -> str:
    """Four tildes or more, of which chat guesses nothing."""
    return max(["~~~", *re.findall("~+", content)], key=len) + "~"


def inert_tex(tex: str) -> str:
    """A renderer without math reads TeX as Markdown. Spaces, which TeX ignores, keep out tags and blocks."""
    lines = "\n".join(filter(None, map(str.strip, with_boxed_words(tex).split("\n"))))
    return _TEX_LIKE_A_BLOCK.sub("    ", _TEX_LIKE_MARKUP.sub(r"\g<0> ", lines))


def _without_references(text: str) -> str:
    text = REFERENCE.sub(lambda found: f"&amp;{found[0][1:]}", text)
    return text.replace("\n", "&#10;").replace("\r", "&#13;")


def as_references(found: re.Match[str]) -> str:
    return "".join(map(reference, found[0]))
