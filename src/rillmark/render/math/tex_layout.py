"""Sets the terms of a formula side by side, with the spaces and parentheses that keep its meaning."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from rillmark.render.math.tex_symbols import RAISED, ROOTS, SCRIPTS, TALL

#: Nothing is padded beyond this: such a line would wrap, and padding could grow quadratically.
_WIDEST = 72
_COMPOUND = re.compile(r"[\s\\/+*×÷·±=<>−＋－／-]")
_WORD = re.compile(r"[a-zA-Z]{3}")


class Kind(Enum):
    ATOM = auto()
    OPEN = auto()
    CLOSE = auto()
    OPERATOR = auto()
    RELATION = auto()
    PUNCTUATION = auto()
    FUNCTION = auto()
    SPACE = auto()
    #: `a/b`, which needs parentheses beside any factor.
    QUOTIENT = auto()
    #: `√a`, which needs them before a factor.
    ROOT = auto()


class Term(NamedTuple):
    text: str
    kind: Kind = Kind.ATOM
    scripted: bool = False
    #: Whether the text ends in something that a letter would seem to continue, as `x_b` does.
    open_ended: bool = False
    #: The same term on several lines, where it has such a form.
    rows: tuple[str, ...] = ()
    #: A command that is not understood and has no argument. It may act on all of its group.
    unknown: bool = False


NOTHING = Term("", Kind.PUNCTUATION)
_ENDS_FACTOR = {Kind.ATOM, Kind.CLOSE, Kind.QUOTIENT, Kind.ROOT}
_STARTS_FACTOR = {Kind.ATOM, Kind.OPEN, Kind.QUOTIENT, Kind.ROOT, Kind.FUNCTION}
_DIVISIONS = ("/", "÷")


def line(terms: Sequence[Term], *, tight: bool = False) -> str:
    return "".join(term.text for term in _spaced(terms, tight)).strip()


def lines(terms: Sequence[Term]) -> list[str]:
    """Like `line`, with grids at their full height."""
    blocks: list[Sequence[str]] = []
    run: list[str] = []
    for term in _spaced(terms, tight=False):
        if term.rows:
            blocks += [["".join(run)], term.rows]
            run = []
        else:
            run.append(term.text)
    blocks.append(["".join(run)])
    widths = [max(map(cell_len, block)) for block in blocks]
    if sum(widths) > _WIDEST:
        if len(blocks) != 3:
            return [line(terms)]
        return [row for row in (blocks[0][0].strip(), *blocks[1], blocks[2][0].strip()) if row]
    height = max(map(len, blocks))
    centred = [[""] * ((height - len(block)) // 2) + list(block) for block in blocks if any(block)]
    widths = [width for block, width in zip(blocks, widths, strict=True) if any(block)]
    return ["".join(map(_pad, row, widths)).rstrip() for row in zip_longest(*centred, fillvalue="")]


def _spaced(terms: Sequence[Term], tight: bool) -> list[Term]:
    solid: list[tuple[str, Term]] = []
    gap = ""
    for term in terms:
        if term.kind is Kind.SPACE:
            gap = max(gap, term.text, key=len)
        elif term.text:
            solid.append((gap, term))
            gap = ""
    result: list[Term] = []
    before, infix_before = NOTHING, False
    for index, (gap, term) in enumerate(solid):
        after = solid[index + 1][1] if index + 1 < len(solid) else NOTHING
        infix = term.kind is Kind.RELATION or (term.kind is Kind.OPERATOR and before.kind in _ENDS_FACTOR)
        if infix or infix_before:
            words = (term if infix else before).text.isalpha()
            joined = before.kind is term.kind is Kind.RELATION or before.text == ":"
            gap = "" if tight and not words else gap or ("" if joined else " ")
        elif _would_merge(before, term):
            gap = gap or " "
        elif before.kind is Kind.OPEN or term.kind is Kind.CLOSE:
            gap = ""
        if gap and result and not term.text.startswith(" ") and not before.text.endswith(" "):
            result.append(Term(gap))
        result.append(Term(f"({term.text})") if _is_ambiguous(before, term, after) else term)
        before, infix_before = term, infix
    return result


def _would_merge(before: Term, term: Term) -> bool:
    if term.kind is Kind.FUNCTION:
        return before.kind in _STARTS_FACTOR - {Kind.OPEN} or before.kind is Kind.CLOSE
    if term.kind is Kind.OPEN:
        return False
    return term.kind in _STARTS_FACTOR and (before.open_ended or before.kind is Kind.FUNCTION)


def _is_ambiguous(before: Term, term: Term, after: Term) -> bool:
    followed = after.kind in _STARTS_FACTOR
    if term.kind is Kind.QUOTIENT:
        # `sin a/b` has two readings, while `∑ a/b` and `lim a/b` have one.
        applied = before.kind is Kind.FUNCTION and before.text[0].isalpha() and before.text[:3] != "lim"
        preceded = applied or before.kind in _ENDS_FACTOR
        return followed or preceded or before.text in _DIVISIONS or after.text in _DIVISIONS
    return term.kind is Kind.ROOT and followed


def _factors(terms: Sequence[Term]) -> list[Term]:
    """The terms outside brackets. A bracketed part counts as its closing bracket."""
    outer, depth = [], 0
    for term in terms:
        if term.kind is Kind.OPEN:
            depth += 1
        elif term.kind is Kind.CLOSE and depth:
            depth -= 1
        if not depth and term.kind is not Kind.SPACE:
            outer.append(term)
    return [*outer, NOTHING] if depth else outer


def _is_unit(factors: Sequence[Term]) -> bool:
    return (
        len(factors) == 1
        and factors[0].kind in (Kind.ATOM, Kind.CLOSE, Kind.ROOT)
        and not _COMPOUND.search(factors[0].text)
    )


def _enclosed(terms: Sequence[Term], bare: bool) -> str:
    return line(terms) if bare else f"({line(terms)})"


def fraction(above: Sequence[Term], below: Sequence[Term]) -> Term:
    top, bottom = _factors(above), _factors(below)
    product = all(_is_unit([factor]) for factor in top[bool(top and top[0].text == "-") :])
    differential = len(bottom) == 2 and bottom[0].text == "∂" and _is_unit(bottom[1:])
    if len(bottom) == 2 and top and bottom[0].text in ("d", "Δ") and top[0].text[:1] == bottom[0].text:
        differential = _is_unit(bottom[1:])
    numerator = _enclosed(above, (bool(top) and product and top[-1].kind is not Kind.ROOT) or _is_unit(top))
    return Term(f"{numerator}/{_enclosed(below, differential or _is_unit(bottom))}", Kind.QUOTIENT)


def root(degree: str, terms: Sequence[Term]) -> Term:
    factors = _factors(terms)
    word = bool(factors) and len(factors[0].text) > 1 and factors[0].text.isalpha()
    radicand = _enclosed(terms, _is_unit(factors) and not factors[0].scripted and not word)
    if degree in ROOTS:
        return Term(ROOTS[degree] + radicand, Kind.ROOT)
    # After a factor, the degree would read as that factor's power.
    return Term(f"{script('^', degree)}√{radicand}", Kind.QUOTIENT)


def script(mark: str, text: str) -> str:
    if mark == "^" and text in RAISED:
        return RAISED[text]
    small = SCRIPTS[mark]
    # A word is a label. Labels all keep their full size, since Unicode can lower only some of them.
    if text and all(character in small for character in text) and not (mark == "_" and _WORD.search(text)):
        return "".join(small[character] for character in text)
    return mark + text if len(text) == 1 else f"{mark}({text})"


def with_scripts(base: Term, scripts: Sequence[tuple[str, str]]) -> Term:
    if base.scripted or base.kind in (Kind.QUOTIENT, Kind.ROOT):
        base = Term(f"({base.text})")
    # The subscript goes first: `x^q₁` would give the index to q. Before an isotope it goes last.
    ordered = sorted(scripts, key=lambda entry: entry[0] == ("^" if base.text.strip() else "_"))
    repeated = len(dict(scripts)) < len(scripts)
    parts = [f"{mark}({text})" if repeated else script(mark, text) for mark, text in ordered]
    suffix = "".join(parts)
    rows = (base.rows[0] + suffix, *base.rows[1:]) if base.rows else ()
    return Term(base.text + suffix, base.kind, True, parts[-1][0] in "^_", rows)


def labelled(terms: Sequence[Term], labels: Sequence[str], word: str) -> Term:
    """A label over or under something must read neither as a power or an index, nor as a factor."""
    label, factors = "; ".join(filter(None, labels)), _factors(terms)
    if factors and all(term.kind in (Kind.RELATION, Kind.OPERATOR) for term in factors):
        return Term(line(terms) + (label and f"[{label}]"), factors[0].kind)
    return Term(f"({line(terms)}, {word} {label})" if label else f"({line(terms)})")


def equations(cells: Sequence[Sequence[str]]) -> Term:
    """Lines that meet at their `&`."""
    flat = "; ".join(" ".join(filter(None, row)) for row in cells)
    return Term(flat, rows=tuple(_columns(cells, " ")))


def matrix(cells: Sequence[Sequence[str]], left: str, right: str) -> Term:
    flat = "; ".join(", ".join(cell.removesuffix(",") for cell in row) for row in cells)
    flat = f"{left}{flat}{right or (left and '}')}"
    if len(cells) < 2:
        return Term(flat)
    rows = _columns(cells, "  ")
    width = min(max(map(cell_len, rows)), _WIDEST)
    sides = zip(_tall(left, len(rows)), rows, _tall(right, len(rows)), strict=True)
    return Term(flat, rows=tuple(f"{a} {_pad(row, width)} {b}".rstrip() for a, row, b in sides))


def _columns(cells: Sequence[Sequence[str]], gap: str) -> list[str]:
    widths: dict[int, int] = {}
    for row in cells:
        for column, cell in enumerate(row):
            widths[column] = min(max(widths.get(column, 0), cell_len(cell)), _WIDEST)
    return [
        gap.join(
            _pad(cell, widths[column]) for column, cell in enumerate(row) if cell or widths[column]
        ).rstrip()
        for row in cells
    ]


def _tall(bracket: str, height: int) -> list[str]:
    if not bracket:
        return [""] * height
    top, side, middle, bottom = tuple(TALL[bracket])
    return [top, *(middle if row == (height - 1) // 2 else side for row in range(1, height - 1)), bottom]


def _pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
