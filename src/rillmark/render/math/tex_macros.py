"""Rewrites TeX as models write it into a smaller language, for MathML and for plain signs alike."""

import re
import unicodedata

from rillmark.inline.patterns import pattern
from rillmark.render.math import tex_symbols as symbols

_DEEPEST = 60
_TOKEN = pattern(r"(?s)\\(?:center)?not\b(?:\s|\\!)*|\\[a-zA-Z]+|\\.|[_^] (?=\s*\d)|.")
#: An isotope's numbers belong to what follows them.
_BEFORE_PRESCRIPT = pattern(r"(?:[+=]|\\to|rightarrow) (?=[_^])")
#: What other packages spell in their own way, after a backslash.
_SPELLINGS = {
    pattern(rf"\\{spelling}"): tex
    for spelling, tex in {
        rf"(?:SI|qty)\{{([^{{}}]*)\}}\{{({symbols.IN_BRACES})\}}": r"\\pu{\1 \2}",
        r"(?:si|num)\{": r"\\pu{",
        r"(begin|end)\{align(?:ed)?at\*?\}(?:\{\d+\})?": r"\\\1{aligned}",
    }.items()
}
_MACROS = {
    r"\abs": r"{\left|#1\right|}",
    r"\norm": r"{\left\|#1\right\|}",
    r"\cancelto": r"{\overset#1{\cancel#2}}",
    r"\fbox": r"\boxed{\text#1}",
    r"\utilde": r"\underset{\sim}#1",
    **dict.fromkeys((r"\underbar", r"\uline"), r"\underline#1"),
    **dict.fromkeys((r"\set", r"\Set"), r"{\left\{#1\right\}}"),
    **dict.fromkeys((r"\sfrac", r"\nicefrac"), r"\frac#1#2"),
    **dict.fromkeys((r"\Bbb", r"\mathbbm"), r"\mathbb#1"),
    **dict.fromkeys((r"\mathclap", r"\mathord", r"\not", r"\centernot"), "#1"),
}
_ARGUMENT_COUNTS = {
    **dict.fromkeys([*symbols.TEXT, *symbols.PLAIN_FONTS, *symbols.ALPHABETS, *symbols.ENCLOSURES], 1),
    **dict.fromkeys([*symbols.ACCENTS, *symbols.STROKES, *symbols.BRACES, *symbols.LABELLED_ARROWS], 1),
    **dict.fromkeys([r"\sqrt", r"\phantom", "^ ", "_ "], 1),
    **dict.fromkeys([r"\textcolor", *symbols.FRACTIONS, *symbols.BINOMIALS, *symbols.STACKS], 2),
    **{name: macro.count("#") for name, macro in _MACROS.items()},
}
_NEGATABLE = symbols.RELATIONS | {r"\exists": "∃"} | dict.fromkeys((r"\mid", r"\vert", "|"), "∣")

_BOX = pattern(rf"(?s)(?<=\\boxed\{{){symbols.IN_BRACES}")
_RUN_OF_LETTERS = pattern(
    rf"\\(?:text[a-z]*|math[a-z]+|operatorname|color|begin|end|mbox|ce|pu)(?:\s*\{{{symbols.IN_BRACES}\}})+"
    r"|\\[a-zA-Z]+|[\\_^].|( ?[^\W\d_]+(?:(?:[,.;:!?]? +|['’-])[^\W\d_]+)*+[,.:?]? ?)"
)
#: Fewer letters are a product, and capitals name points. After a number and a space, two are a unit.
_WORD = pattern(
    r"[^\W\d_][^\W\d_A-Zα-ω]{3}|(?<=\d) [a-z]{2}|(?i:\b(?:yes\b|no\b|(?:not|or|and|is|if|of|for|all|the) ))"
)


def expanded(tex: str) -> str:
    """Half a formula stays half a formula, and one that nests too deeply stays as it is."""
    for spelling, usual in _SPELLINGS.items():
        tex = spelling.sub(usual, tex)
    if "\\ce" in tex or "\\pu" in tex:
        from rillmark.render.math.chemistry import without_chemistry

        tex = without_chemistry(tex)
    tex = _BEFORE_PRESCRIPT.sub(r"\g<0>{}", with_boxed_words(tex))
    try:
        return _items(_TOKEN.findall(tex)[::-1], "", 0)
    except RecursionError:
        return tex


def with_boxed_words(tex: str) -> str:
    r"""Models box a sentence without `\text`, which TeX would set as one long product."""

    def as_text(run: re.Match[str]) -> str:
        return rf"\text{{{run[0]}}}" if run[1] and _WORD.search(run.string, *run.span()) else run[0]

    return _BOX.sub(lambda box: _RUN_OF_LETTERS.sub(as_text, box[0]), tex)


def _items(tokens: list[str], end: str, depth: int) -> str:
    items: list[str] = []
    while tokens and items[-1:] != [end]:
        items.append(_item(tokens, depth))
    return "".join(items)


def _item(tokens: list[str], depth: int) -> str:
    """Take a group, a command with its arguments, or any other token off the end of `tokens`."""
    if depth > _DEEPEST:
        raise RecursionError
    token = tokens.pop()
    if token == "{":
        return token + _items(tokens, "}", depth + 1)
    if tokens[-1:] == ["["] and (token == r"\sqrt" or token in symbols.LABELLED_ARROWS):
        return token + _items(tokens, "]", depth + 1) + _argument(tokens, depth)
    name = token.rstrip("\\! \n") if "not" in token else token
    arguments = [_argument(tokens, depth) for _ in range(_ARGUMENT_COUNTS.get(name, 0))]
    if name not in _MACROS or not arguments[-1].strip():
        return token + "".join(arguments)
    groups = [each if each.startswith("{") else f"{{{each}}}" for each in map(str.lstrip, arguments)]
    if name.endswith("not"):
        return _negated(groups[0])
    return re.sub(r"#(\d)", lambda place: groups[int(place[1]) - 1], _MACROS[name])


def _argument(tokens: list[str], depth: int) -> str:
    r"""Without braces it is one token, so `\sqrt23` is the root of 2, times 3."""
    blank = ""
    while tokens and tokens[-1].isspace():
        blank = tokens.pop()
    if not tokens or tokens[-1] in ("}", "&", "\\\\"):
        return blank
    item = _item(tokens, depth + 1)
    return f"{{{item}}}" if item.isdecimal() or item == "." else blank + item


def _negated(group: str) -> str:
    """The sign that Unicode has for it, or else a stroke through it."""
    sign = group.strip("{ }")
    sign = unicodedata.normalize("NFC", _NEGATABLE.get(sign, sign) + "\u0338")
    return sign if len(sign) == 1 and group != "{}" else rf"\cancel{group}"
