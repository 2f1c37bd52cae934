"""Parses text that is still arriving: markup that has begun shows as it will when it ends.

A code span or an address that reaches the end of the text is its rule's business (`Rule.unfinished`). Here
the unmatched delimiters and brackets become styles, where they look meant as markup.
"""

from bisect import bisect_right

from markdown_it.token import Token

from rillmark.inline.links import looks_like_link_text
from rillmark.inline.nodes import LINK_END, Inline, LinkStart, style_nodes
from rillmark.inline.parser import InlineParser
from rillmark.inline.patterns import pattern
from rillmark.inline.state import Bracket, InlineState, References, set_node

_UNDECIDED_ENDING = pattern(r"(?:&[#a-z]?\w{0,8}|(?<!\S)!)\Z")
_STYLES = {"*": "em", "**": "strong", "_": "em", "__": "strong", "~~": "del"}
_NOT_EMPHASIS = pattern(r"[.,;:)/*]|args\b|kwargs\b|[a-z]+_")


class Unfinished:
    """`nodes` are balanced. `held` is the end of the text, which waits for the character after it."""

    def __init__(self, nodes: list[Inline], held: str) -> None:
        self.nodes, self.held = nodes, held
        self.settled = True  # nothing in the text can pair with later text
        self.extensible = not held  # plain text that follows only adds to the last text in `nodes`
        self.markers = ""  # these would open again the styles that are open at the end
        self.open_from = 0  # where the first markup that is open begins, or else the last markup
        self.arriving, self.unshown = False, ""  # as in `InlineState`


def parse_unfinished(parser: InlineParser, source: str, references: References) -> Unfinished:
    shown = source.rstrip(parser.undecided)
    if ("&" in shown or "!" in shown) and (
        ending := _UNDECIDED_ENDING.search(shown, max(len(shown) - 10, 0))
    ):
        shown = shown[: ending.start()]
    parsed = Unfinished([shown] if shown else [], source[len(shown) :])
    first = parser.find_markup(shown)
    if first is None and parser.skips_plain_text:
        parsed.extensible &= shown != ""
        return parsed

    state = parser.tokenize(shown, first, references, True)
    parser.pair(state)
    openers = _unmatched_openers(state)
    markers = _style_openers(state, openers) if openers or state.brackets else []
    parsed.nodes, parsed.markers = parser.to_nodes(state), "".join(markers)
    parsed.arriving, parsed.unshown = state.arriving, state.unshown
    parsed.open_from = _open_from(state, openers)
    parsed.settled = not (openers or state.brackets or state.arriving or state.open_ended)
    waits = parsed.held or state.withheld or state.open_ended or shown.endswith("]")  # for a `(`
    parsed.extensible = not waits and (state.arriving or _ends_in_text(parsed.nodes, len(markers)))
    return parsed


def _open_from(state: InlineState, openers: list[int]) -> int:
    position = (
        state.brackets[0].text_start - 1 - state.brackets[0].image if state.brackets else state.last_markup
    )
    for token, start, _ in reversed(state.runs) if openers else ():
        if token <= openers[0]:
            return min(start, position)
    return position


def _ends_in_text(nodes: list[Inline], open_styles: int) -> bool:
    return len(nodes) > open_styles and type(nodes[-1 - open_styles]) is str


def _unmatched_openers(state: InlineState) -> list[int]:
    """The tokens of delimiters that could still open emphasis. One inside a matched pair cannot.

    Such a pair also ends the brackets inside it.
    """
    delimiters, openers, index = state.delimiters, [], 0
    while index < len(delimiters):
        delimiter = delimiters[index]
        if delimiter.end >= 0:
            index = delimiter.end
            first, last = (
                bisect_right(state.brackets, token, key=_token_of)
                for token in (delimiter.token, delimiters[index].token)
            )
            del state.brackets[first:last]
        elif delimiter.open:
            openers.append(delimiter.token)
        index += 1
    return openers


def _token_of(bracket: Bracket) -> int:
    return bracket.token


def _style_openers(state: InlineState, openers: list[int]) -> list[str]:
    """Turn openers into styles that last to the end of the text, and return their markers."""
    tokens = state.tokens
    opened: dict[int, tuple[str, Inline, Inline]] = {}
    waiting = set(openers)
    for first in openers:
        if first not in waiting:
            continue
        marker, last = tokens[first].content, first
        if last + 1 in waiting and tokens[last + 1].content == marker and marker != "~~":
            last += 1
            marker *= 2
            waiting.remove(last)
        if marker in _STYLES and _looks_meant(tokens, first, last, marker):
            tokens[last].content = ""
            opened[first] = marker, *style_nodes(_STYLES[marker])
    if state.brackets:
        bracket = state.brackets[-1]
        if looks_like_link_text(state, bracket):
            opened[bracket.token] = "[", LinkStart(None), LINK_END
    in_order = sorted(opened.items())
    for token, (_, start, _) in in_order:
        set_node(tokens[token], start)
    for _, (_, _, end) in reversed(in_order):
        state.push_node(end, state.pos)
    return [marker for _, (marker, _, _) in in_order]


def _looks_meant(tokens: list[Token], first: int, last: int, marker: str) -> bool:
    """Not the star of `*.pyc`, `12*40` or `2**8`, nor the underscore of `_private_name`."""
    before = tokens[first - 1].content[-1:] if first else ""
    after = tokens[last + 1] if last + 1 < len(tokens) else None
    if before.isascii() and (before.isalnum() or before in (")", "/", ".", "\\")):
        return False
    if after is None or after.type not in ("text", "text_special") or after.content == marker[0]:
        return True
    return (
        _NOT_EMPHASIS.match(after.content) is None
        if marker != "**"
        else not after.content.startswith("kwargs")
    )
