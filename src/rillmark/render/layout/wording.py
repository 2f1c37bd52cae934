"""What inline content says, as runs. A meaning that a medium cannot show is spelled out."""

import html
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import takewhile

from rich.cells import cell_len

from rillmark.inline.nodes import (
    CodeSpan,
    Image,
    Inline,
    LineBreak,
    LinkEnd,
    LinkStart,
    RawHtml,
    StyleStart,
    plain_text,
)
from rillmark.inline.patterns import pattern
from rillmark.render.layout.labels import is_honest
from rillmark.render.layout.runs import Pen, Roles, Run, inert, text_of
from rillmark.render.math.tex import readable_tex
from rillmark.render.math.tex_symbols import SCRIPTS
from rillmark.stream.labels import LABELS, title_of
from rillmark.stream.options import Options
from rillmark.vocabulary import (
    INLINE_ENDS,
    TAG_STYLES,
    AlertStart,
    BlockStart,
    FootnoteRef,
    Math,
    Span,
    SpanEnd,
    SpanStart,
)

_SYNONYMS = {"b": "strong", "i": "em", "s": "del", "u": "ins", "kbd": "code", "code": "code"}
_ROLE_OF_STYLE = {style: style for style in TAG_STYLES} | _SYNONYMS
#: The roles that change the meaning: 10<sup>2</sup> is not 102, and struck text is void.
_TOLD = ("sup", "sub", "del")
#: Each level reads all the text inside it again.
_DEEPEST_TOLD = 8
_FITS_SMALL = pattern(r"[0-9+−=()-]*|[ni]")
_ORDINAL_OR_MARK = pattern(r"st|nd|rd|th|TM|[*†‡®™©°]+|\[[\d\[\], –-]*")
_TAG = pattern(
    r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|"
    r"<(?:(/?(?:br|p|div|li|t[dhr]|h\d)\b)|[a-z/!?])[^<>]*>"
)
#: The cache would keep huge formulas alive.
_LONGEST_CACHED = 10_000


class Wording:
    """A medium overrides what differs in it. Without any, this is text for a screen without styles or links.

    Beside those of styles, the roles are `code`, `math`, `link`, `footnote`, `break` and those of extensions.
    An `address` follows a label. One that is no link is also `verbatim`.
    """

    #: Which of `sup`, `sub` and `del` the medium shows by itself.
    shows: Collection[str] = ()
    #: Whether a link's address ever follows its label, and whether it does so even where the link is sound.
    addresses, all_addresses = True, False
    #: Whether raw HTML gives only its text. In `chat`, a tag in a sentence is text anyway.
    drops_tags = False
    bullets, boxes = "•◦▪", ("☐", "☑")
    footnote = "[^{}]"
    #: Whether an image says that it is one, or gives only its text.
    names_images = True

    def __init__(self, options: Options) -> None:
        self.options, self.labels = options, options.labels

    def clean(self, text: str) -> str:
        return inert(text)

    def target(self, url: str) -> str:
        """The address as the medium links to it, or nothing if it does not."""
        return ""

    def title(self, start: AlertStart | BlockStart) -> str:
        return " ".join(title_of(start, self.labels).split())

    def runs(self, inlines: Iterable[Inline], roles: Roles = ()) -> list[Run]:
        return self._runs(inlines, (roles, ""))

    def formula(self, tex: str, room: int | None = None) -> str:
        """Given the `room`, it may take several lines. A wrapped matrix would be nonsense."""
        if room is not None:
            text = self.clean(math_text(tex, True, self.labels))
            if "\n" not in text or all(cell_len(line) <= room for line in text.split("\n")):
                return text
        return self.clean(math_text(tex, False, self.labels))

    def _runs(self, inlines: Iterable[Inline], pen: Pen) -> list[Run]:
        runs: list[Run] = []
        # For each open style, link or span: the pen outside it, its first run, its role and its address.
        opened: list[tuple[Pen, int, str, str]] = []
        for node in inlines:
            if isinstance(node, str):
                runs.append((self.clean(node), pen))
            elif isinstance(node, StyleStart):
                opened.append((pen, len(runs), role := _ROLE_OF_STYLE.get(node.style, node.style), ""))
                pen = _with(pen, role)
            elif isinstance(node, INLINE_ENDS):
                inner, (pen, first, role, url) = pen, opened.pop()
                # A pen has each role once, so it cannot show the exponent of an exponent.
                is_shown = role in self.shows and (role == "del" or role not in pen[0])
                if role in _TOLD and not is_shown and len(opened) < _DEEPEST_TOLD:
                    runs[first:] = self._told(role, runs[first:], inner)
                if url:
                    runs[first:] = self._link(runs[first:], url, pen[0], runs[max(first - 4, 0) : first])
            elif isinstance(node, CodeSpan):
                runs.append((self.clean(node.text).replace("\n", " "), _with(pen, "code")))
            elif isinstance(node, (LinkStart, SpanStart)):
                role = _ROLE_OF_STYLE.get(node.role, "") if isinstance(node, SpanStart) else ""
                url = "" if "link" in pen[0] else node.url or ""  # links do not nest
                opened.append((pen, len(runs), role, url))
                if url or isinstance(node, LinkStart):
                    pen = _with(pen, "link")[0], self.target(url) if url else pen[1]
                if isinstance(node, SpanStart):
                    pen = _with(_with(pen, role), extension_role(node.name))
            else:
                runs += self._atom(node, pen)
        return runs

    def _atom(self, node: Inline, pen: Pen) -> list[Run]:
        match node:
            case LineBreak():
                return [("\n", _with(pen, "break"))]
            case Math(tex):
                return [(self.formula(tex), _with(pen, "math"))]
            case FootnoteRef(label):
                return [(self.footnote.format(self.clean(label)), _with(pen, "footnote"))]
            case Span(name, text, _, role, url):
                return self._runs((SpanStart(name, {}, role, url), text, SpanEnd(name)), pen)
            case Image(url, _, alt):
                label = alt.replace("\n", " ")
                if self.names_images:
                    label = f"[{self.labels['image']}{label and ': '}{label}]"
                return self._runs(
                    (LinkStart(None if url.startswith("data:") else url), label, LinkEnd()), pen
                )
            case RawHtml(text) if self.drops_tags and self.options.dialect != "chat":
                return [(self.clean(without_tags(text)), pen)]
        return [(self.clean(plain_text([node])), pen)]

    def _told(self, role: str, runs: list[Run], pen: Pen) -> list[Run]:
        if role == "del":
            return [(f"({self.clean(self.labels['struck_out'])}: ", pen), *runs, (")", pen)]
        return _as_script(role, runs, pen)

    def _link(self, label: list[Run], url: str, roles: Roles, before: list[Run]) -> list[Run]:
        """Links that touch read as one label, so the runs `before` it may be part of that."""
        if not self.addresses:
            return label
        text, address, target = text_of(label), self.clean(url).replace("\n", " "), self.target(url)
        if address == f"mailto:{text}":
            return label
        if address in (text, f"http://{text}", f"https://{text}"):
            return label if target else [(piece, _with(pen, "verbatim")) for piece, pen in label]
        opener = " ("
        touching = text_of(reversed([*takewhile(lambda run: run[1][1], reversed(before))]))
        if target and not (is_honest(text, url) and (not touching or is_honest(touching + text, url))):
            label, opener = [(piece, (pen[0], "")) for piece, pen in label], " (→ "
        elif target and not self.all_addresses:
            return label
        around = (*roles, "address"), ""
        shown = address, (around[0], target) if target else _with(around, "verbatim")
        return [*label, (opener, around), shown, (")", around)] if text.strip() else [*label, shown]


def extension_role(name: str) -> str:
    """The role of an extension's block or span, whose name may be that of a role of ours."""
    return f"extension.{name}"


def without_tags(source: str) -> str:
    return html.unescape(_TAG.sub(lambda tag: " " * bool(tag[2]), source))


def math_text(tex: str, display: bool, labels: Mapping[str, str] = LABELS) -> str:
    read = cached_math_text if len(tex) <= _LONGEST_CACHED else cached_math_text.__wrapped__
    return read(tex, display, labelled=labels["labelled"], struck_out=labels["struck_out"])


@lru_cache(256)
def cached_math_text(tex: str, display: bool, **labels: str) -> str:
    return inert(readable_tex(inert(tex), display, labels))


def _with(pen: Pen, role: str) -> Pen:
    return pen if not role or role in pen[0] else ((*pen[0], role), pen[1])


def _as_script(role: str, runs: list[Run], pen: Pen) -> list[Run]:
    text, sign = text_of(runs), "^" if role == "sup" else "_"
    if _FITS_SMALL.fullmatch(text):
        return [(piece.translate(str.maketrans(SCRIPTS[sign])), own) for piece, own in runs]
    if role == "sup" and _ORDINAL_OR_MARK.fullmatch(text):
        return runs
    return [(sign, pen), *runs] if len(text) == 1 else [(f"{sign}(", pen), *runs, (")", pen)]
