"""Rewrites TeX as models write it into the part that latex2mathml reads rightly."""

import re
from collections.abc import Iterator

from rillmark.render.math.mathml_core import UnsupportedMathError

ESCAPE_OR_MARK = re.compile(r"\\.|[%{}]", re.DOTALL)

_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([a-zA-Z]+)\*?\}")
# The library's names for what it can lay out. A starred `align` has no made-up equation numbers.
_ENVIRONMENTS = {
    **{name: name for name in ("array", "cases", "matrix", "smallmatrix")},
    **{f"{kind}matrix": f"{kind}matrix" for kind in "pbBvV"},
    **dict.fromkeys(("align", "aligned", "eqnarray", "split"), "align*"),
    **dict.fromkeys(("equation", "gather", "gathered", "multline"), "displaylines"),
    "dcases": "cases",
}
_ROW_GAP = re.compile(r"\\\\\[[-\d. ]+[a-z]{2}\]")
_TAG = re.compile(r"\\tag\{([^{}]*)\}")
#: The library would draw an array's first rules one column or row late.
_OUTER_RULES = re.compile(r"(\\begin\{array\}\s*\{)[| ]*([lcr| ]*\})(?:\s*\\hline)*")
_COLUMN_GAP = re.compile(r"(?<=[{lcr|])@\{(?:\\[a-z]+|\\.)?\}")
_LABEL = re.compile(r"\\label\{[\w:.-]{1,32}\}")

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_FUNCTIONS = (
    "arg sgn sign tr Tr rank diag erf lcm Var Cov sech csch arccot arcsec arccsc arcsinh arccosh arctanh"
)
_SYNONYMS = {
    **{f"\\{name}": rf"\operatorname{{{name}}}" for name in _FUNCTIONS.split()},
    **{f"\\{name}": rf"\mathbb{{{name}}}" for name in "RNZQC"},
    **dict.fromkeys((r"\nonumber", r"\notag", r"\allowbreak", r"\mathop", r"\mathrel", r"\mathbin"), " "),
    r"\(": "{",
    r"\)": "}",
    r"\infin": r"\infty ",
    r"\newline": r"\\ ",
    r"\textdegree": "°",
    r"\textmu": "µ",
    r"\AA": "Å",
}
_ARG_EXTREME = re.compile(r"\\arg\s*(?:\\[,;!]\s*)?\\(max|min)(?![a-zA-Z])")
_WRAPPED_OPERATOR = re.compile(r"\\mathop\s*\{\s*(\\operatorname\*?\{[^{}]*\}|\\[a-zA-Z]+)\s*\}")
_OPERATOR_NAME = re.compile(r"\\operatorname\s*(\*?)\s*\{([^{}]*)\}")
_SPACE = re.compile(r"\\[,;: ]|~")

_TEXT_COMMAND = r"\\(?:text(?:bf|it|md|normal|rm|sf|tt|up)?|emph|mbox)\s*\{"
_TEXT = re.compile(_TEXT_COMMAND)
_IN_TEXT = re.compile(
    r"(?P<words>(?:[^\\${}]|\\[%$&#_ ])+)|\$(?P<math>(?:\\.|[^$\\])+)\$|\\\((?P<bracketed>.+?)\\\)"
    rf"|(?P<style>{_TEXT_COMMAND})|\\(?:text)?color\{{#?\w+\}}|\\[a-zA-Z]+ *|\\.|.",
    re.DOTALL,
)

# Digits in groups of three, or of two before the last as in India, and with no space after a comma.
_GROUPED = r"(?<![\d.])(?<!\d,)[1-9]\d?(?:\d?(?:,\d{3})+|(?:,\d\d)+,\d{3})(?!,?\d)"
_NUMBER = re.compile(
    rf"{_TEXT_COMMAND}[^}}]*\}}"
    rf"|(?P<list>(?<![\d)])(?:[(\[]|\\\{{)\d+(?:,[1-9]\d*)+(?:\\right)?(?:[)\]]|\\\}}))|(?P<number>{_GROUPED})"
)
_TIGHT_COMMA = re.compile(r"(?<=\d),\\!\s*(?=\d)")


def normalize(tex: str) -> str:
    if "%" in tex:
        # In an answer `%` means per cent far more often than it starts a comment.
        tex = ESCAPE_OR_MARK.sub(lambda found: r"\%" if found[0] == "%" else found[0], tex)
    if "\\" in tex:
        tex = _rewrite_commands(tex)
    tex = tex.replace(":=", "≔")
    if "," in tex:
        tex = _NUMBER.sub(_mark_separators, _TIGHT_COMMA.sub("{,}", tex))
    # Chromium breaks lines in tables only.
    if "\\begin" not in tex and "\\substack" not in tex and re.search(r"\\\\|(?<!\\)&", tex):
        name = "align*" if "&" in tex else "displaylines"
        return rf"\begin{{{name}}}{{}}{tex}\end{{{name}}}"
    return tex


def _rewrite_commands(tex: str) -> str:
    tex = _ROW_GAP.sub(r"\\\\", _LABEL.sub("", tex))
    tex = tex.replace(r"\begin{rcases}", r"\left.\begin{array}{ll}")
    tex = tex.replace(r"\end{rcases}", r"\end{array}\right\}")
    tex = _OUTER_RULES.sub(r"\1\2", _COLUMN_GAP.sub("", tex))
    tex = _TAG.sub(r"\\qquad\\text{(\1)}", tex)
    tex = "".join(_flatten_texts(tex))
    tex = _ARG_EXTREME.sub(r"\\operatorname*{arg\\,\1}", tex)
    tex = _WRAPPED_OPERATOR.sub(r"\1 ", tex)
    tex = _COMMAND.sub(lambda found: _SYNONYMS.get(found[0], found[0]), tex)
    tex = _OPERATOR_NAME.sub(_name_operator, tex)
    if "\\left" not in tex:
        tex = tex.replace("\\middle", " ")
    # Without the space, the library forgets that a single letter is upright.
    tex = tex.replace("\\mathrm{", "\\mathrm {")
    return _ENVIRONMENT.sub(_rename_environment, tex)


def _flatten_texts(tex: str) -> Iterator[str]:
    """The library ends a text at its first `}`, and reads no command in it. So each run gets its own."""
    position = 0
    while found := _TEXT.search(tex, position):
        yield tex[position : found.start()]
        styles, pieces = [found[0]], []
        for token in _IN_TEXT.finditer(tex, found.end()):
            piece, position = token[0], token.end()
            if token["words"]:
                piece = f"{styles[-1]}{piece}}}"
            elif math := token["math"] or token["bracketed"]:
                piece = f"{{{''.join(_flatten_texts(math))}}}"
            elif token["style"] or piece == "{":
                inherits = piece in ("{", "\\text{")
                styles.append(styles[-1] if inherits else piece)
                piece = "{"
            elif piece == "}":
                styles.pop()
                if not styles:
                    break
            pieces.append(piece)
        else:
            raise UnsupportedMathError(tex)
        yield pieces[0] if len(pieces) == 1 else f"{{{''.join(pieces)}}}"
    yield tex[position:]


def _name_operator(found: re.Match[str]) -> str:
    # The library takes letters only, and drops plain spaces.
    name = _SPACE.sub("\u2009", found[2])
    if re.fullmatch(r"[a-zA-Z\s*]+", name):
        return rf"\operatorname{found[1]}{{{name}}}"
    return rf"\mathrm{{{name}}}" if re.search(r"[\\^_]", name) else rf"\text{{{name}}}"


def _mark_separators(found: re.Match[str]) -> str:
    """Numbers that fill a pair of brackets, as in `[1,100]`, are a list and not one number."""
    return found[0].replace(",", "{,}") if found["number"] else found[0]


def _rename_environment(found: re.Match[str]) -> str:
    name = _ENVIRONMENTS[found[2]]
    # The library takes a leading `[…]` or `{c}` for column options, which only `array` has.
    guard = "" if name == "array" else "{}"
    # The outer braces keep a matrix and its brackets together.
    return rf"{{\begin{{{name}}}{guard}" if found[1] == "begin" else rf"\end{{{name}}}}}"
