"""Stars between operands: `2*3*4`, `(a+b)*(c+d)` and `x**2` are arithmetic, not emphasis."""

import re

from rillmark.dialects.chat.open_runs import awaits_closer, open_runs
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState

#: Scripts that put spaces between words. In the others, emphasis stands between letters as a rule.
_OPERAND = r"0-9a-zA-Z\u00b2\u00b3\u00b9-\u00be\u00c0-\u04ff\u2070-\u209f"
_BETWEEN_OPERANDS = rf"(?<=[{_OPERAND})\]}}%!'°]\*)(?=\*?(?:[{_OPERAND}(\[√]|[-−+.$€£]\d|[-−](?:[a-z]\b|\Z)))"
_HERE = pattern(rf"\*{_BETWEEN_OPERANDS}\*?")
_RUN = pattern(r"\*+")
_SYMBOL_BEFORE = pattern(rf"(?:[\d)\]]|(?<![{_OPERAND}'’])[{_OPERAND}])")
_SYMBOL_AFTER = pattern(rf"[-−+.$€£]?(?:\d|[{_OPERAND}](?![{_OPERAND}]))|\([^()]{{0,40}}[-+/*^]")
_ONE_WORD = pattern(r"\S{2,40}")
_PREFIX = pattern(r"\b(?:un|re|in|im|dis|mis|non|pre|anti|de|abso)\Z", re.IGNORECASE)
_LETTERS = pattern(r"[^\W\d_]{2}\Z")
_WORD_PART = pattern(r"[^\W\d_]{1,30}\*(?!\*)([^\W_]*)")
_SUFFIXES = frozenset({"able", "ible", "ed", "ing", "ly", "ness", "ment", "tion", "ful", "less"})
_ARRIVING_WORD_PART = pattern(r"\*[^\W\d_]{1,12}(?:\*[^\W\d_]{1,5})?")
_BOLD_WORDS = pattern(r"[^*+/=^\n]{1,80}\*\*")
#: How far the partner of a run is looked for.
_REACH = 200


def _product(state: InlineState, silent: bool) -> bool:
    """A run between operands is text, unless it has a partner that shows it to be emphasis."""
    source, start = state.src, state.pos
    run = _HERE.match(source, start)
    if run is None:
        return False
    end = run.end()
    symbol_before = _SYMBOL_BEFORE.match(source, start - 1) is not None
    symbol_after = _SYMBOL_AFTER.match(source, end) is not None
    if awaits_closer(state, run[0]):
        in_word = _ONE_WORD.fullmatch(source, open_runs(state)[run[0]], start) and not source[end].isdigit()
        if run[0] == "*":
            is_text = not in_word and ((symbol_before and symbol_after) or _closer_follows(source, end, "*"))
        else:
            is_text = not in_word and symbol_after and _closer_follows(source, end, "**")
    elif run[0] == "*":
        is_text = not _stresses_word_part(source, start)
    else:
        is_power = symbol_before or symbol_after or not _BOLD_WORDS.match(source, end)
        is_text = is_power and not _closer_follows(source, end, "**")
    return is_text and state.take_text(end)


def _closer_follows(source: str, position: int, marker: str) -> bool:
    """Whether the next such run that is no operator ends a word."""
    for run in _RUN.finditer(source, position, position + _REACH):
        if run[0] == marker and not _HERE.match(source, run.start()):
            before, after = source[run.start() - 1], source[run.end() : run.end() + 1]
            if not (before.isspace() and after.isspace()):
                return (
                    not before.isspace() and before not in "([/" and not (after.isalnum() and after.isascii())
                )
    return False


def _stresses_word_part(source: str, start: int) -> bool:
    """`walk*ed*` and `un*believ*able`, unlike `width*height*depth`."""
    part = _WORD_PART.match(source, start + 1)
    if part is None or not _LETTERS.search(source, max(start - 2, 0), start):
        return False
    if not part[1]:
        return not _HERE.match(source, part.end() - 1)
    return part[1] in _SUFFIXES or _PREFIX.search(source, max(start - 4, 0), start) is not None


def _unfinished_word_part(state: InlineState) -> bool:
    source, start = state.src, state.pos
    if awaits_closer(state, "*") or not _LETTERS.search(source, max(start - 2, 0), start):
        return False
    return _ARRIVING_WORD_PART.fullmatch(source, start) is not None and state.end_in()


PRODUCTS = Rule("*", _product, when=_BETWEEN_OPERANDS, unfinished=_unfinished_word_part)
