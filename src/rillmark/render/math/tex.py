"""TeX as Unicode text that reads well in a terminal. What is not understood stays as written."""

import re
import unicodedata
from collections.abc import Container, Mapping

from rillmark.render.math import tex_layout as layout, tex_symbols as symbols
from rillmark.render.math.tex_layout import Kind, Term
from rillmark.render.math.tex_macros import expanded
from rillmark.stream.labels import LABELS

_DEEPEST = 40
#: A longer formula shows as its source. Laying it out would take hundreds of bytes a character.
_LONGEST = 10_000
#: A base that takes script after script is copied each time, so its length needs a bound.
_LONGEST_RESCRIPTED = 200
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\s+|\.?\d+(?:(?:\.|\{,\}|,(?=\d{3}))\d+)*|.", re.S)
_BLANK = re.compile(r"\s*")
_GAP_BEFORE_SCRIPT = re.compile(r"\s+(?=[_^])")
_BRACE = re.compile(r"\\.|[{}]", re.S)
_BEFORE_LABEL = re.compile(r"\s*(?:\\limits\s*)?[_^]")
_ENVIRONMENT = re.compile(r"\s*\{([a-zA-Z]{1,20})\*?\}")
_ROW_SPACING = re.compile(r"\[-?[\d.]{1,8} ?(?:pt|em|ex|mm|cm)\]")
_OPTION = re.compile(r"\*|\[[a-zA-Z]{1,8}\]")
_NUMERIC_FRACTION = re.compile(r"\d+/\d+")
_CELL_ENDS = ("&", "\\\\", r"\end")
_ACT_ON_GROUP = {r"\over", *symbols.INFIXES, *symbols.FONT_SWITCHES}
_TAKES_LIMITS = re.compile(r"(?:arg ?)?(?:min|max|lim|sup|inf)\w*")
_SPACE = Term(" ", Kind.SPACE)
_TERMS = {
    token: Term(text, kind)
    for kind, table in {
        Kind.ATOM: symbols.ORDINARY,
        Kind.OPEN: symbols.OPENING,
        Kind.CLOSE: symbols.CLOSING,
        Kind.OPERATOR: symbols.OPERATORS,
        Kind.RELATION: symbols.RELATIONS,
        Kind.FUNCTION: symbols.FUNCTIONS,
        Kind.SPACE: symbols.SPACES,
        Kind.PUNCTUATION: {c: c for c in ",;:./*"} | {r"\colon": ":", "\\\\": "; "},
    }.items()
    for token, text in table.items()
}


def readable_tex(tex: str, display: bool, labels: Mapping[str, str] = LABELS) -> str:
    """One line, or several for the rows of a `display` formula. Any text is accepted, also half a formula."""
    if len(tex) > _LONGEST or len(simple := expanded(tex)) > 2 * _LONGEST:
        return " ".join(tex.split())
    try:
        rows = _Reader(simple, labels).rows(("&", "\\\\"))
    except _TooDeepError:
        return " ".join(tex.split())
    if len(rows) == 1 and len(rows[0]) == 1:
        terms = rows[0][0]
    elif display and {len(row) for row in rows} == {1}:
        return "\n".join(line for row in rows for line in layout.lines(row[0]))
    else:
        terms = [layout.equations(_cell_texts(rows))]
    text = "\n".join(layout.lines(terms)) if display else layout.line(terms)
    return text if text.strip() else " ".join(tex.split())


class _TooDeepError(Exception):
    pass


class _Reader:
    def __init__(self, tex: str, labels: Mapping[str, str]) -> None:
        self._tex, self._labels = tex, labels
        self._at = 0
        self._depth = 0

    def rows(self, ends: Container[str]) -> list[list[list[Term]]]:
        rows: list[list[list[Term]]] = [[]]
        while True:
            rows[-1].append(self._sequence(ends))
            if self._take("\\\\"):
                self._match(_ROW_SPACING)
                rows.append([])
            elif not self._take("&"):
                return [row for row in rows if any(t.kind is not Kind.SPACE for cell in row for t in cell)]

    def _peek(self) -> str:
        return token[0] if (token := _TOKEN.match(self._tex, self._at)) else ""

    def _take(self, text: str) -> bool:
        found = self._tex.startswith(text, self._at)
        self._at += len(text) * found
        return found

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._tex, self._at):
            self._at = match.end()
        return match

    def _sequence(self, ends: Container[str]) -> list[Term]:
        """All of a group, which is as far as a font switch or an operator such as `\\over` reaches."""
        terms: list[Term] = []
        infix = font = ""
        middle = 0
        while True:
            run = self._run(ends)
            terms += _in_font(run, font) if font else run
            if not (token := self._peek()) or token in ends:
                return _joined(terms[:middle], infix, terms[middle:]) if infix else terms
            self._at += len(token)
            self._match(_BLANK)
            if token in symbols.FONT_SWITCHES:
                font = symbols.FONT_SWITCHES[token]
            elif infix:  # which TeX refuses as ambiguous
                terms.append(Term(token, open_ended=True))
            else:
                infix, middle = token, len(terms)

    def _run(self, ends: Container[str]) -> list[Term]:
        terms: list[Term] = []
        while (token := self._peek()) and token not in ends and token not in _ACT_ON_GROUP:
            if token in ("^", "_"):
                self._attach_scripts(terms)
            elif token in ("'", "!") and terms:
                self._at += 1
                if terms[-1].kind in (Kind.QUOTIENT, Kind.ROOT):
                    terms[-1] = Term(f"({terms[-1].text})")
                terms.append(Term(token.replace("'", "′")))
            else:
                new = self._terms(token)
                if len(new) == 1 and new[0].kind is Kind.QUOTIENT:
                    new = [_after_whole_number(terms, new[0])]
                elif token == "{" and len(new) > 1 and any(term.unknown for term in new):
                    new = [Term(f"({layout.line(new)})")]
                terms += new
        return terms

    def _group(self, end: str) -> list[Term]:
        terms = self._sequence((end,))
        self._take(end)
        return terms

    def _argument(self) -> list[Term]:
        self._match(_BLANK)
        token = self._peek()
        if token in ("", "}", *_CELL_ENDS):
            return []
        return self._terms(token[0] if token[0].isdecimal() else token)

    def _raw_group(self) -> str:
        start, depth = self._at, 0
        if self._tex.startswith("{", start):
            self._at = len(self._tex)
            for brace in _BRACE.finditer(self._tex, start):
                depth += (brace[0] == "{") - (brace[0] == "}")
                if not depth:
                    self._at = brace.end()
                    break
        return re.sub(r"\s+", " ", self._tex[start : self._at])

    def _attach_scripts(self, terms: list[Term]) -> None:
        scripts, stray = [], []
        while (mark := self._tex[self._at : self._at + 1]) in ("^", "_"):
            self._at += 1
            # `x^(n+1)` and `x^-1` are not TeX's way, but read rightly as they stand.
            argument = [] if self._tex.startswith(("(", "-"), self._at) else self._argument()
            if not (text := layout.line(argument, tight=True)):
                stray = [Term(mark, Kind.PUNCTUATION)]
                break
            scripts.append((mark, text))
            self._match(_GAP_BEFORE_SCRIPT)
        if scripts:
            while terms and terms[-1].kind is Kind.SPACE:
                terms.pop()
            if not terms or (terms[-1].scripted and len(terms[-1].text) > _LONGEST_RESCRIPTED):
                terms.append(Term(" "))
            terms[-1] = layout.with_scripts(terms[-1], scripts)
        terms += stray

    def _terms(self, token: str) -> list[Term]:
        """Read what starts with `token`. All nesting passes through here."""
        self._at += len(token)
        if token.isspace():
            return [_SPACE]
        if term := _TERMS.get(token):
            if term.kind in (Kind.ATOM, Kind.OPEN, Kind.OPERATOR) and token[1:].isalpha():
                self._match(_BLANK)  # It only ends the command's name.
            return [term]
        if token == "√" and self._tex.startswith("{", self._at):
            token = r"\sqrt"
        if unicodedata.category(token[0]) == "Sm" and token not in symbols.ORDINARY.values():
            return [Term(token, Kind.OPERATOR)]
        if token[0] not in "\\{":
            return [Term(token.replace("{,}", ","))]
        self._depth += 1
        if self._depth > _DEEPEST:
            raise _TooDeepError
        terms = (self._group("}") or [Term("")]) if token == "{" else self._command(token)
        self._depth -= 1
        return terms

    def _command(self, name: str) -> list[Term]:
        if name in symbols.FRACTIONS:
            return [layout.fraction(self._argument(), self._argument())]
        if name in symbols.BINOMIALS:
            return _joined(self._argument(), r"\choose", self._argument())
        if name == r"\sqrt":
            degree = layout.line(self._group("]"), tight=True) if self._take("[") else ""
            return [layout.root(degree, self._argument())]
        if name in symbols.TEXT:
            return self._text()
        if name == r"\operatorname":
            self._take("*")
            return [Term(layout.line(self._argument()), Kind.FUNCTION)]
        if name in symbols.PLAIN_FONTS or name in symbols.ALPHABETS:
            return _in_font(self._argument(), name)
        if name in symbols.ACCENTS or name in symbols.STROKES:
            return [_marked(self._argument(), name, self._labels["struck_out"])]
        if name in symbols.ENCLOSURES:
            left, right = symbols.ENCLOSURES[name]
            kind = Kind.PUNCTUATION if left.startswith(" ") else Kind.ATOM
            return [Term(left + layout.line(self._argument()) + right, kind)]
        if name == r"\(":
            return self._group(r"\)")
        if name == r"\begin" and (terms := self._environment()):
            return terms
        return self._labelled(name) or self._layout_command(name)

    def _labelled(self, name: str) -> list[Term]:
        word = self._labels["labelled"]
        if name in symbols.BRACES:
            terms, labels = self._argument(), []
            while self._match(_BEFORE_LABEL):
                labels.append(layout.line(self._argument()))
            return [layout.labelled(terms, labels, word)]
        if name in symbols.LABELLED_ARROWS:
            below = layout.line(self._group("]")) if self._take("[") else ""
            arrow = Term(symbols.LABELLED_ARROWS[name], Kind.RELATION)
            return [layout.labelled([arrow], [layout.line(self._argument()), below], word)]
        if name not in symbols.STACKS:
            return []
        label, terms = self._argument(), self._argument()
        text = layout.line(terms)
        if label and (_TAKES_LIMITS.fullmatch(text) or [term.kind for term in terms] == [Kind.FUNCTION]):
            limit = symbols.STACKS[name], layout.line(label, tight=True)
            return [layout.with_scripts(Term(text, Kind.FUNCTION), [limit])]
        return [layout.labelled(terms, [layout.line(label)], word)]

    def _layout_command(self, name: str) -> list[Term]:
        if name in symbols.DELIMITER_SIZES:
            self._match(_BLANK)
            side = {"left": Kind.OPEN, "right": Kind.CLOSE}.get(name[1:])
            terms = (
                []
                if self._take(".")
                else [term._replace(kind=side or term.kind) for term in self._argument()]
            )
            return terms + self._sequence((r"\right", "}", *_CELL_ENDS)) if side is Kind.OPEN else terms
        if name in symbols.LAYOUT_WITH_ARGUMENT:
            self._match(_OPTION)
            self._raw_group()
            return [] if "color" in name else [_SPACE]
        if name in symbols.LAYOUT:
            return []
        written = [name]
        while group := self._raw_group():
            written.append(group)
        is_bare = len(written) == 1
        return [Term(" ".join("".join(written).split()), open_ended=is_bare, unknown=is_bare)]

    def _text(self) -> list[Term]:
        self._match(_BLANK)
        if not self._take("{"):
            return self._argument()
        parts, depth = [], 1
        while token := self._peek():
            if token[0] == "\\" or token.isspace() or token == "~":
                start = self._at
                parts += [term.text for term in self._terms(token)]
                if not token.isspace() and self._tex[start : self._at][-1].isspace():
                    parts.append(" ")
                continue
            self._at += len(token)
            depth += (token == "{") - (token == "}")
            if not depth:
                break
            if token not in ("{", "}"):
                parts.append(token)
        text = re.sub(" +", " ", "".join(parts))
        word = Term(text.strip())
        return [_SPACE] * text.startswith(" ") + [word] + [_SPACE] * text.endswith(" ")

    def _environment(self) -> list[Term]:
        opening = _ENVIRONMENT.match(self._tex, self._at)
        if not opening or not (opening[1] in symbols.MATRICES or opening[1] in symbols.EQUATIONS):
            return []
        name, self._at = opening[1], opening.end()
        if name == "array":
            self._raw_group()  # The columns' alignment.
        rows = self.rows(_CELL_ENDS)
        if self._take(r"\end"):
            self._raw_group()
        if name in symbols.MATRICES:
            return [layout.matrix(_cell_texts(rows), *symbols.MATRICES[name])]
        if len(rows) == 1 and len(rows[0]) == 1:
            return rows[0][0]
        return [layout.equations(_cell_texts(rows))]


def _cell_texts(rows: list[list[list[Term]]]) -> list[list[str]]:
    return [[layout.line(cell) for cell in row] for row in rows]


def _after_whole_number(terms: list[Term], fraction: Term) -> Term:
    """Take the whole part of a mixed number off `terms`: it must read neither as 11/2 nor as a product."""
    if _NUMERIC_FRACTION.fullmatch(fraction.text):
        last = len(terms) - 1
        while last >= 0 and terms[last].kind is Kind.SPACE:
            last -= 1
        if last >= 0 and terms[last].text.isdecimal():
            fraction = fraction._replace(text=f"{terms[last].text} {fraction.text}")
            del terms[last:]
    return fraction


def _joined(first: list[Term], infix: str, second: list[Term]) -> list[Term]:
    if infix not in symbols.INFIXES:
        return [layout.fraction(first, second)]
    return [Term(symbols.INFIXES[infix].format(layout.line(first), layout.line(second)))]


def _in_font(terms: list[Term], font: str) -> list[Term]:
    """A letter's font tells a vector or a set from a number. On words and figures, bold is only emphasis."""
    text = "".join(term.text for term in terms)
    letter = text.strip()
    has_alphabet = len(letter) == 1 and font in symbols.ALPHABETS and (letter.isalpha() or font == r"\mathbb")
    if has_alphabet and (styled := symbols.styled_letter(letter, symbols.ALPHABETS[font])):
        return [Term(styled), *[_SPACE] * text.endswith(" ")]
    return [Term(text)] if text.isascii() and text.isalpha() else terms


def _marked(terms: list[Term], name: str, struck_out: str) -> Term:
    text = layout.line(terms)
    if name in symbols.STRIKES and len(text) == 1 and not text.isalnum():
        return Term(text + "\u0338", terms[0].kind if len(terms) == 1 else Kind.ATOM)
    if name == r"\underline" and not text:
        return Term("____")  # a blank to fill in
    if name in symbols.STROKES and text.isalnum():
        return Term("".join(character + symbols.STROKES[name] for character in text))
    if name in symbols.ACCENTS and len(text) == 1:
        return Term(text + symbols.ACCENTS[name])
    return Term(f"({struck_out}: {text})" if name in symbols.STRIKES else f"{name[1:]}({text})")
