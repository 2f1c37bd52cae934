"""The rows of one line of code."""

from ..lexing import MAX_LINE, LineLexer
from ..token_roles import role_runs
from .device import Size
from .palette import Palette, Roles
from .rows import Key, Row, rows_of
from .spans import Span, after, inert, text_of
from .wrapping import fit_tabs, fold

_NESTED_TAB = 4


def code_spans(
    text: str, skipped: int, lexer: LineLexer | None, palette: Palette, roles: Roles, *, final: bool
) -> list[Span]:
    """The line after its first `skipped` characters. A `final` line moves the lexer on."""
    if lexer is None or (len(text) > MAX_LINE and not final):
        return [(_one_line(text[skipped:]), palette.pen(roles))]
    runs = role_runs(lexer.line(text) if final else lexer.partial(text))
    spans = [(_one_line(run), palette.pen((*roles, f"code.{role}") if role else roles)) for role, run in runs]
    return after(spans, skipped)


def _one_line(text: str) -> str:
    return inert(text).replace("\n", "␊")


def top_level_rows(spans: list[Span], size: Size, key: Key) -> list[Row]:
    """Nothing is added and the terminal wraps, so that a copy gives the line back."""
    text = text_of(spans)
    if not size.columns:
        return rows_of(spans, [(0, len(text))], key)
    if (fitted := fit_tabs(text, size.columns)) != text:
        characters = iter(fitted)
        spans = [("".join(next(characters) for _ in run), pen) for run, pen in spans]
    *flowing, last = rows_of(spans, fold(fitted, size.columns), key)
    return [*(row._replace(flows=True) for row in flowing), last]


def nested_rows(spans: list[Span], room: int, key: Key) -> list[Row]:
    """Beside a margin, tab stops would be out of step and the terminal's wrapping would cross it."""
    text = text_of(spans)
    if "\t" not in text:
        return rows_of(spans, fold(text, room), key)
    wide = [(run.replace("\t", " " * _NESTED_TAB), pen) for run, pen in spans]
    ranges = fold(text_of(wide), room)
    # What a row holds is counted in the line's own characters, of which a tab is one.
    held = text.replace("\t", "\0" * (_NESTED_TAB - 1) + "\t")
    return [
        Row(row.text, ((key, held[start:end].replace("\0", "")),))
        for row, (start, end) in zip(rows_of(wide, ranges, key), ranges, strict=True)
    ]
