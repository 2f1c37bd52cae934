"""Stars that are content: the wildcards of `src/**/*.py` and `COUNT(*)`, and products such as `2*3*4`."""

import re

from rillmark.dialects.chat.open_runs import awaits_closer, open_runs
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState

#: Scripts that put spaces between words. In the others, emphasis stands between letters as a rule.
_OPERAND = r"0-9a-zA-Z\u00b2\u00b3\u00b9-\u00be\u00c0-\u04ff\u2070-\u209f"
_HAN = r"[\u3400-\u9fff]"
_NUMBER = r"\d[\d.]{0,20}"

# The places where a star may be content. All others are spared the patterns below.
_NEAR_WILDCARD = r"(?<=[/(\"'\[._=-]\*)(?!\*)|(?<=/\*)|(?=\.[a-z*{]|\*?/)"
_BETWEEN_OPERANDS = rf"(?<=[{_OPERAND})\]}}%!'°]\*)(?=\*?(?:[{_OPERAND}(\[√]|[-−+.$€£]\d|[-−](?:[a-z]\b|\Z)))"
#: Any letter beyond ASCII stands for Han, whose range `re` would compile character by character at the start.
_AFTER_A_FACTOR = r"(?!\*)(?:(?<=\d \*)(?=\d)|(?<=[^\W\0-\x7f]\*))"

_ALWAYS = pattern(
    r"(?<=\()\*(?=\))|(?<=\[)\*(?=\])|(?<=\")\*(?=\")|(?<=')\*(?=')"  # COUNT(*)
    r"|(?<![\w*)\]`])(?:\*\*?/)?\*\.(?:\*(?!\*)|(?=\{)|[a-z][a-z0-9]{0,9}+(?!\*(?!\*|\.\w)))"  # *.py
    r"|(?<=/)\*\*?(?=/(?!\*\*?\w))"  # a/*/b
    r"|(?<![\w*)\]`])\*/\*(?![\w*])"
    r"|(?<=\.)(?<![^\s(^/]\.)\*(?!\*)"  # .*
)
# The middle one of three factors, which looks like emphasis.
_MEASURE = rf"(?<={_HAN})\*{_NUMBER}{_HAN}{{0,2}}"  # 3米*4米*5米
_SIDE = rf"(?<=[长長縦幅])\*{_HAN}{{1,2}}"  # 长*宽*高
_SPACED = rf"(?<=\d )\*{_NUMBER}(?: [-+/] {_NUMBER})?"  # 2 *3* 4
#: These may end emphasis, as in `**src/**,`, and never begin it.
_UNLESS_CLOSING = pattern(
    r"(?<=/)\*\*?(?=[,.;:)\"'/])|(?<=[_=-])\*(?=[,.;:)\"'/])|(?<=\w\.)\*(?=[a-z,;)$\"'])|(?<!\S)\*(?=/[\s\d])"
    rf"|{_MEASURE}\*(?=\d)|{_SIDE}\*(?=[高深厚])|{_SPACED}\*(?= ?\d)"
)
#: Any other Han words are factors only beside an equals sign.
_FACTOR = pattern(rf"(?<={_HAN})\*(?:{_HAN}{{1,4}}|{_NUMBER})\*(?={_HAN}|[\d(（])")
_EQUALS_BEFORE = pattern(rf"[=＝] ?(?:{_HAN}|[\d*.]){{1,20}}\Z")
_EQUALS_AFTER = pattern(rf"(?:{_HAN}|[\d*.]){{1,12}} ?[=＝]")

_OPERATOR = pattern(rf"\*{_BETWEEN_OPERANDS}\*?")
_RUN = pattern(r"\*+")
_SYMBOL_BEFORE = pattern(rf"(?:[\d)\]]|(?<![{_OPERAND}'’])[{_OPERAND}])")
_SYMBOL_AFTER = pattern(rf"[-−+.$€£]?(?:\d|[{_OPERAND}](?![{_OPERAND}]))|\([^()]{{0,40}}[-+/*^]")
_ONE_WORD = pattern(r"\S{2,40}")
_PREFIX = pattern(r"\b(?:un|re|in|im|dis|mis|non|pre|anti|de|abso)\Z", re.IGNORECASE)
_LETTERS = pattern(r"[^\W\d_]{2}\Z")
_WORD_PART = pattern(r"[^\W\d_]{1,30}\*(?!\*)([^\W_]*)")
_SUFFIXES = frozenset({"able", "ible", "ed", "ing", "ly", "ness", "ment", "tion", "ful", "less"})
_BOLD_WORDS = pattern(r"[^*+/=^\n]{1,80}\*\*")
#: How far the partner of a run is looked for.
_REACH = 200

_ARRIVING = pattern(
    r"(?P<pattern>(?<![\w*)\]`])\*\*?(?:/|/?\*?\.[a-z0-9]{0,10}))"
    rf"|{_MEASURE}|{_SIDE}|{_SPACED}(?:\* )?"
    rf"|(?<=[^\W\d_]{{2}})\*{_BETWEEN_OPERANDS}[^\W\d_]{{1,12}}(?:\*[^\W\d_]{{1,5}})?"  # part of a word
)


def _content(state: InlineState, silent: bool) -> bool:
    source, start = state.src, state.pos
    found = _ALWAYS.match(source, start)
    if found is None:
        found = _UNLESS_CLOSING.match(source, start) or _factor(source, start)
        if found is None or awaits_closer(state, "**" if found[0] == "**" else "*"):
            found = _product(state)
    return found is not None and state.take_text(found.end())


def _unfinished(state: InlineState) -> bool:
    found = _ARRIVING.fullmatch(state.src, state.pos)
    if found is None or awaits_closer(state, "*"):
        return False
    if found["pattern"] and (awaits_closer(state, "**") or _ALWAYS.match(state.src, state.pos)):
        return False
    return state.end_in()


def _factor(source: str, start: int) -> re.Match[str] | None:
    found = _FACTOR.match(source, start)
    if found is None or _EQUALS_AFTER.match(source, found.end()):
        return found
    return found if _EQUALS_BEFORE.search(source, max(start - 22, 0), start) else None


def _product(state: InlineState) -> re.Match[str] | None:
    """A run between operands is text, unless it has a partner that shows it to be emphasis."""
    source, start = state.src, state.pos
    run = _OPERATOR.match(source, start)
    if run is None:
        return None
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
    return run if is_text else None


def _closer_follows(source: str, position: int, marker: str) -> bool:
    """Whether the next such run that is no operator ends a word."""
    for run in _RUN.finditer(source, position, position + _REACH):
        if run[0] == marker and not _OPERATOR.match(source, run.start()):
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
        return not _OPERATOR.match(source, part.end() - 1)
    return part[1] in _SUFFIXES or _PREFIX.search(source, max(start - 4, 0), start) is not None


STARS = Rule(
    "*", _content, when=f"(?:{_NEAR_WILDCARD}|{_BETWEEN_OPERANDS}|{_AFTER_A_FACTOR})", unfinished=_unfinished
)
