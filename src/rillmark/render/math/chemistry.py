r"""mhchem's `\ce` and `\pu` as ordinary TeX."""

import re
from collections.abc import Callable

from rillmark.render.math.tex_symbols import IN_BRACES

_CALL = re.compile(rf"\\(?:(ce|pu)\s*\{{({IN_BRACES})(?:\}}|\Z)|\\)", re.DOTALL)
#: Each with the command that takes its conditions.
_ARROWS = {
    **dict.fromkeys(("<=>>", "<<=>", "<=>", "⇌"), r"\xrightleftharpoons"),
    "<-->": r"\xtofrom",
    "<->": r"\xleftrightarrow",
    **dict.fromkeys(("-->", "->", "→", "⟶"), r"\xrightarrow"),
    "<-": r"\xleftarrow",
}
_BONDS = {"1": "-", "2": "=", "3": "≡", "#": "≡", "~": "┄", "...": "⋯", "->": "→", "<-": "←"}
_CONDITION = r"(?:\[((?:[^\[\]]|\[[^\[\]]*\])*+)\])?"
_STATE = r"\((?:aq|[slg]|cr)\b[^()]*\)"
#: What follows a charge. Before anything else, `-` is a bond and `+` adds.
_END = rf"(?=\Z|[\s,;)\]}}/_$\\&<]|->|\+[A-Z\d]|{_STATE})"
_SCRIPT = (
    rf"\{{({IN_BRACES})\}}|((?<=\^)(?:\d+|[a-z])?[+-]{_END}|-?\d+(?:\.\d+)?|[IVX]+|\$[^$]*\$"
    r"|\\[a-zA-Z]+(?:\{[^{}]*\}|\s*)|[^\s{}\\])"
)
_COMMAND = rf"\\(?:text[a-z]*|math[a-z]+|color|begin|end|hspace)\s*\{{{IN_BRACES}\}}|\\[a-zA-Z]+\d*\s*|\\."

_Rules = dict[str, str | Callable[[re.Match[str]], str]]


def _rewriter(rules: _Rules) -> Callable[[str], str]:
    """At each place, the first rule that matches gives the TeX. Anything else stays as it is."""
    compiled = [(re.compile(pattern, re.DOTALL), tex) for pattern, tex in rules.items()]
    any_rule = re.compile("|".join(rules), re.DOTALL)

    def rewrite(place: re.Match[str]) -> str:
        found, tex = next(
            (found, tex) for rule, tex in compiled if (found := rule.match(place.string, place.start()))
        )
        return found.expand(tex) if isinstance(tex, str) else tex(found)

    return lambda source: any_rule.sub(rewrite, source.strip())


def _arrow(found: re.Match[str]) -> str:
    below = f"[{{{_formula(found[3])}}}]" if found[3] else ""
    return f" {_ARROWS[found[1]]}{below}{{{_formula(found[2] or '')}}} {{}}"


_IN_ALL: _Rules = {r"\$([^$]*)\$": lambda found: f"{{{without_chemistry(found[1])}}}", _COMMAND: r"\g<0>"}
_script = _rewriter({**_IN_ALL, r"[a-zA-Z]{2,}|[A-Z]": r"\\text{\g<0>}", r"\.(?!\d)": "•"})
_quantity = _rewriter(
    {
        **_IN_ALL,
        r"(?<=\d)[eE]\+?(-?\d+)": r"\\times 10^{\1}",
        r"(?<=\d)\s*[*x]\s*(?=\d)": r"\\times ",
        r"\^\(?(-?\d+)\)?|(?<=[a-zA-Z])(-?\d+)": r"^{\1\2}",
        r"(?<=\d),(?=\d)": "{,}",
        r"[^\W\d_]+|[°%]": r"\\text{\g<0>}",
        r"\s*//?\s*": "/",
        r"\s*\*\s*|\.(?=[^\W\d])": r"\\text{·}",
        r"\s+": r"\\,{}",
    }
)
_formula = _rewriter(
    {
        r"\\ce(?=\{)|\s+(?=&|\\\\)": "",
        r"\\pu\{([^{}]*)\}": lambda found: _quantity(found[1]),
        r"\\bond\{([^{}]*)\}": lambda found: rf"\text{{{_BONDS.get(found[1], found[1])}}}",
        **_IN_ALL,
        rf"(?<=[\w)\]}}])[+-]{{1,3}}?{_END}": r"^{\g<0>}",  # a charge
        rf"\s*({'|'.join(_ARROWS)}){_CONDITION}{_CONDITION}\s*": _arrow,
        r"\s+\(?([v^])\)?(?!\S)": lambda found: r"\text{↓}" if found[1] == "v" else r"\text{↑}",  # solid, gas
        r"\s+([-+=<>])\s+": r" \1 ",
        rf"_\{{({_STATE})\}}": r"\\text{\1}",
        # An isotope's numbers stand before it, so a count in front of them is not their base.
        r"(?<![^\s+>])(\d+)(?=[_^][-\d{}_^]+[a-zA-Z\\])": r"\1\\,{}",
        rf"([_^])(?:{_SCRIPT})": lambda found: f"{found[1]}{{{_script(found[2] or found[3] or '')}}}",
        r"(?:(?<=[a-zA-Z)\]])|(?<=\\\})|(?<=[IVX]\}))(?:0\.\d+|\d+)": r"_{\g<0>}",  # a count of atoms
        r"(?<!\()(\d+)/(\d+)(?=\s?[A-Z])": r"\\tfrac{\1}{\2}",
        r"(?:(?<=\s)-)?\d+(?:[.,]\d+)?": r"\g<0>",  # an amount
        r"(?<![^\s(])[nxyz](?=\s?[A-Z(\[])": r"\g<0>",  # a variable amount, which stays italic
        r"[a-z]{3,}\.|[^\W\d_]+|%": r"\\text{\g<0>}",
        r"\.\.\.|[-=#≡]": lambda found: rf"\text{{{_BONDS.get(found[0], found[0])}}}",
        r"\s*[*·•⋅]\s*|\.": r"\\text{·}",  # a hydrate
        r"\s+(?=[_^])": r"\\ {}",
        r"\s+": r"\\ ",
    }
)


def without_chemistry(tex: str) -> str:
    return _CALL.sub(_expand, tex)


def _expand(call: re.Match[str]) -> str:
    r"""`\(` keeps the result a formula inside `\text`. Rows cannot stand in a group."""
    if not call[1]:
        return call[0]
    tex = (_formula if call[1] == "ce" else _quantity)(call[2])
    return tex if "&" in tex or "\\\\" in tex else rf"\({tex}\)"
