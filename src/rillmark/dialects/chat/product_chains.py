"""Products of three factors whose middle one looks like emphasis: `长*宽*高`, `3米*4米*5米` and `2 *3* 4`."""

from rillmark.dialects.chat.open_runs import awaits_closer
from rillmark.inline.patterns import pattern
from rillmark.inline.rules import Rule
from rillmark.inline.state import InlineState

_HAN = r"[\u3400-\u9fff]"
_NUMBER = r"\d[\d.]{0,20}"
_MEASURES = rf"(?<={_HAN})\*{_NUMBER}{_HAN}{{0,2}}"
_SIDES = rf"(?<=[长長縦幅])\*{_HAN}{{1,2}}"
_SPACED = rf"(?<=\d )\*{_NUMBER}(?: [-+/] {_NUMBER})?"
_CHAIN = pattern(rf"{_MEASURES}\*(?=\d)|{_SIDES}\*(?=[高深厚])|{_SPACED}\*(?= ?\d)")
_ARRIVING = pattern(rf"{_MEASURES}|{_SIDES}|{_SPACED}(?:\* )?")
#: Any other words are factors only beside an equals sign.
_FACTOR = pattern(rf"(?<={_HAN})\*(?:{_HAN}{{1,4}}|{_NUMBER})\*(?={_HAN}|[\d(（])")
_EQUALS_BEFORE = pattern(rf"[=＝] ?(?:{_HAN}|[\d*.]){{1,20}}\Z")
_EQUALS_AFTER = pattern(rf"(?:{_HAN}|[\d*.]){{1,12}} ?[=＝]")


def _chain(state: InlineState, silent: bool) -> bool:
    source, start = state.src, state.pos
    found = _CHAIN.match(source, start)
    if found is None:
        found = _FACTOR.match(source, start)
        if found is None or not (_follows_equals(source, start) or _EQUALS_AFTER.match(source, found.end())):
            return False
    return not awaits_closer(state, "*") and state.take_text(found.end())


def _follows_equals(source: str, start: int) -> bool:
    return _EQUALS_BEFORE.search(source, max(start - 22, 0), start) is not None


def _unfinished_chain(state: InlineState) -> bool:
    return (
        bool(_ARRIVING.fullmatch(state.src, state.pos)) and not awaits_closer(state, "*") and state.end_in()
    )


#: Any letter beyond ASCII stands for Han, whose range `re` would compile character by character at the start.
_AFTER_A_FACTOR = r"(?!\*)(?:(?<=\d \*)(?=\d)|(?<=[^\W\0-\x7f]\*))"
PRODUCT_CHAINS = Rule("*", _chain, when=_AFTER_A_FACTOR, unfinished=_unfinished_chain)
