"""Inline content as styled text."""

from collections.abc import Iterable
from functools import lru_cache

from ...inline import nodes
from ...inline.nodes import Inline
from ..policy import SCHEME, Policy, encode_url
from .palette import Palette, Roles
from .spans import Pen, Span, inert, inert_line, text_of
from .tex import readable_tex

_ROLE_OF_TAG = {"b": "strong", "i": "em", "s": "del", "u": "ins", "kbd": "code"}
_SCRIPTS = {
    "sup": ("^", dict(zip("0123456789+-=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-=()", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎", strict=True))),
}
#: Terminals drop longer addresses.
_LONGEST_LINK = 2000


@lru_cache(256)
def math_text(tex: str, display: bool) -> str:
    return inert(readable_tex(inert(tex), display)).replace("\t", " ")


class InlineSpans:
    def __init__(self, palette: Palette, policy: Policy, *, links: bool, links_work: bool) -> None:
        self._palette = palette
        self._policy = policy
        self._links, self._links_work = links, links_work

    def render(self, inlines: Iterable[Inline], roles: Roles) -> list[Span]:
        spans: list[Span] = []
        target = ""
        pen = self._pen(roles, target)
        # For each open style or link: the roles and target outside it, its first span, and its address.
        opened: list[tuple[Roles, str, int, str | None]] = []
        for node in inlines:
            match node:
                case str():
                    spans.append((inert(node).replace("\t", " "), pen))
                    continue
                case nodes.StyleStart(style):
                    opened.append((roles, target, len(spans), None))
                    roles = _with(roles, _ROLE_OF_TAG.get(style, style))
                case nodes.LinkStart(url):
                    opened.append((roles, target, len(spans), url))
                    roles, target = _with(roles, "link"), self._target(url)
                case nodes.StyleEnd(style):
                    roles, target, first, _ = opened.pop()
                    self._mark(style, spans, first, pen)
                case nodes.LinkEnd():
                    roles, target, first, url = opened.pop()
                    spans += self._address(url, text_of(spans[first:]), roles)
                case _:
                    spans += self._atom(node, roles, target)
                    continue
            pen = self._pen(roles, target)
        return spans

    def _atom(self, node: Inline, roles: Roles, target: str) -> list[Span]:
        match node:
            case nodes.CodeSpan(text):
                return [(inert_line(text), self._pen((*roles, "code"), target))]
            case nodes.Math(tex):
                return [(math_text(tex, False), self._pen((*roles, "math"), target))]
            case nodes.FootnoteRef(label):
                return [(f"[^{inert_line(label)}]", self._pen((*roles, "marker"), target))]
            case nodes.Image(url, _, alt):
                label = f"[image: {inert_line(alt)}]" if alt else "[image]"
                pen = self._pen(_with(roles, "link"), target or self._target(url))
                return [(label, pen), *self._address(None if url.startswith("data:") else url, label, roles)]
        return [(inert(nodes.plain_text([node])).replace("\t", " "), self._pen(roles, target))]

    def _mark(self, style: str, spans: list[Span], first: int, pen: Pen) -> None:
        """Spell out the styles that change the meaning and that the output cannot show."""
        if style in _SCRIPTS:
            sign, small = _SCRIPTS[style]
            text = text_of(spans[first:])
            if small.keys() >= set(text):
                spans[first:] = [("".join(map(small.__getitem__, text)), pen)]
            else:
                spans[first:] = [
                    (sign + "(" * (len(text) > 1), pen),
                    *spans[first:],
                    (")" * (len(text) > 1), pen),
                ]
        elif style in ("del", "s") and not self._palette.styled:
            spans[first:] = [("~~", pen), *spans[first:], ("~~", pen)]

    def _address(self, url: str | None, label: str, roles: Roles) -> list[Span]:
        if not url:
            return []
        address, target = inert_line(url), self._target(url)
        spelled_out = address in (label, f"mailto:{label}", f"http://{label}", f"https://{label}")
        # A label that reads as another address must not hide the real one.
        if spelled_out or (target and self._links_work and label.strip() and "://" not in label):
            return []
        pen = self._pen((*roles, "address"), "")
        return [(" (", pen), (address, self._pen((*roles, "address"), target)), (")", pen)]

    def _target(self, url: str | None) -> str:
        if not (url and self._links and SCHEME.match(url) and self._policy.allows_link(url)):
            return ""
        target = encode_url(url)
        return target if len(target) <= _LONGEST_LINK else ""

    def _pen(self, roles: Roles, target: str) -> Pen:
        pen = self._palette.pen(roles)
        return (f"\x1b]8;;{target}\x1b\\{pen[0]}", f"{pen[1]}\x1b]8;;\x1b\\") if target else pen


def _with(roles: Roles, role: str) -> Roles:
    return roles if role in roles else (*roles, role)
