"""What of inline content is spoken: its words, without markup, citations or TeX."""

from collections.abc import Iterable, Mapping
from re import Match

from rillmark.dialects.chat.cjk import CJK_LETTERS, CJK_PUNCTUATION
from rillmark.inline.nodes import Inline, LinkStart
from rillmark.inline.patterns import pattern
from rillmark.render.layout.runs import PLAIN, Roles, Run
from rillmark.render.layout.wording import Wording, extension_role, math_text
from rillmark.render.speech.indexes import INDEX
from rillmark.render.speech.sentence_ends import BREAK, CLOSE, OPEN
from rillmark.stream.labels import LABELS
from rillmark.vocabulary import Math

ARRIVING = "\x04"
_CITATION_ROLE = extension_role("citation")
_CONTROL = pattern(r"\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\x7f-\x9f]")
_STROKED = pattern(r".([\u0305\u0336])(?:.\1)*")
_TEX_LEFT = pattern(r"\\(?:begin|end)\{[^{}]*\}|[\\$&{}⟦⟧]")
#: Braces, and a box that a factor or a power goes with.
_GROUP = pattern(
    r"(?<!begin)(?<!end)\{([^{}]*)\}|(?:(?<=[\w)])|(?<=[×·/-] ))⟦([^⟦⟧]*)⟧|⟦([^⟦⟧]*)⟧(?=[\w(^/]| [×·])"
)
#: One that is only a name, as in `Vec<String>` or `the <div> element`, is a word.
_NAME_IN_ANGLES = r"<(?!br>)([a-zA-Z][\w:, -]*)>"
_ATTRIBUTE = r"""\s+[a-zA-Z@:][\w:.-]*+(?:=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))?"""
#: Not a tag, as in `x<y and y>z`.
_COMPARISONS = r"(?<=\w)<\w+ [^<>=]*\w>\w"
_TAG = pattern(
    rf"(?!{_COMPARISONS})(?:{_NAME_IN_ANGLES}|</?[a-zA-Z][\w-]*(?:{_ATTRIBUTE})*+\s*/?>)"
    r"|<!(?:--|DOCTYPE[^<>]*>)|-->"
)
_BARE_TEX = pattern(r"\\[a-zA-Z]{2,}\{(?:.*\})?|\$(?=[^$]*\\[a-z]{2})[^$]*\$")
_ADDRESS = pattern(
    rf"(?i)(?:(?:https?|ftp|file|wss?)://|(?<![\w.])www\.)[^\s<>{OPEN}{CLOSE}{CJK_PUNCTUATION}{CJK_LETTERS}]*"
    rf"(?<![.,;:!?)\]'\"])(?:(?<=\w)\)(?=[^\s.,;:!?]))?"
)
#: An address that a sentence needs, as in "Go to …", follows a word.
_AFTER_A_WORD = pattern(r"(?<=\w )|(?<=\w: )")
_HOST = pattern(r"(?i)(?:\w+://(?:[^/?#]*@)?)?(?:www\.)?([\w.-]*)")
_VERBATIM = pattern(rf"{OPEN}([^{CLOSE}]*){CLOSE}?")
_LABEL_OF_A_CITATION = pattern(r"\[\d{1,3}\]")
_CITATION = r" ?\[\^[^\s\]]{1,40}\]|\[\d{1,3}\]|【[^【】]{0,40}†[^【】]{0,200}】"
#: ChatGPT's markers, and what the citations extension leaves of one that has no source.
_PRIVATE_CITATION = r" ?\ue200[^\ue200\ue201]{0,600}\ue201?| ?\[turn\d+[a-z]+\d+\]"
_UNRESOLVED_LINK = r"(?<=\])\[[^\[\]]{0,40}\]|\]\([^\s()]*\)|\\?[\[\]]"
#: Stars between operands are a product or a power.
_LONE_MARKER = r"(?<![a-zA-Z0-9) *])\*++|(?<=[a-zA-Z0-9)])\*++(?![a-zA-Z0-9(])|(?<= )\*++(?! )|(?<![^\W_])_+"
_LEFT_OVER = pattern(
    rf"{_CITATION}|{_PRIVATE_CITATION}|{_UNRESOLVED_LINK}|{_LONE_MARKER}"
    r"|_+(?!\w)|\*{3,}|`|~~|\\[()]|\$\$|\\(?!\S)"
)
#: Most sentences have none of these, without which nothing is taken out as markup.
_MAY_BE_MARKUP = pattern(r"[][\\$<>*_`~(（【\ue200]")
_BULLET = pattern(r"\A(?:#+\s+|[->]\s++(?![$€£]?\d)|[•・●○■▪◦]\s*)+")
#: All that is left of a source without its address.
_BARE_LABEL = pattern(r"\[\d{1,3}\]:\W*")
_EMPTY = pattern(r" ?[(<（]\s*[)>）]")
_SPACE_BEFORE_MARK = pattern(r"(?:[ ,:]*[ ,](?=[.!?])| (?=[,;]))(?=.(?: |\Z))")


class SpokenWords(Wording):
    """Its runs have the marks of `sentence_ends`, and `ARRIVING` before half a link or formula."""

    addresses, drops_tags, names_images = False, True, False

    def clean(self, text: str) -> str:
        return _without_controls(text)

    def formula(self, tex: str, room: int | None = None) -> str:
        return spoken_tex(tex, self.labels)

    def runs(self, inlines: Iterable[Inline], roles: Roles = ()) -> list[Run]:
        nodes = list(inlines)
        certain = next((at for at, node in enumerate(nodes) if _is_arriving(node)), len(nodes))
        text = "".join(
            [_marked(text, pen[0]) if pen[0] else text for text, pen in super().runs(nodes[:certain])]
        )
        return [(text + ARRIVING * (certain < len(nodes)), PLAIN)]


def _is_arriving(node: Inline) -> bool:
    return (isinstance(node, LinkStart) and node.url is None) or (isinstance(node, Math) and not node.closed)


def _marked(text: str, roles: Roles) -> str:
    is_link = roles[-1] == "link"
    if "footnote" in roles or _CITATION_ROLE in roles or (is_link and _LABEL_OF_A_CITATION.fullmatch(text)):
        return ""
    if roles[-1] == "break":
        return BREAK
    if roles[-1] in ("code", "math", "sub"):
        return verbatim(text)
    is_number = is_link and len(text) < 3 and text.isdigit()
    return f"[{text}]" if is_number else text  # like one that nothing defines


def spoken_tex(tex: str, labels: Mapping[str, str] = LABELS) -> str:
    """A voice passes over combining strokes, and would say 0.3 for a third."""
    names = {"\u0305": " overline(", "\u0336": f"({_without_controls(labels['struck_out'])}: "}
    text = math_text(_without_controls(tex), False, labels)
    text = _STROKED.sub(lambda run: f"{names[run[1]]}{run[0][::2]})", text)
    return _TEX_LEFT.sub(" ", _GROUP.sub(r"(\1\2\3)", text))


def verbatim(text: str) -> str:
    return f"{OPEN}{_without_controls(text)}{CLOSE}"


def _without_controls(text: str) -> str:
    return _CONTROL.sub(" ", text)


def utterance(marked: str) -> str:
    """One sentence as it is spoken. Empty if it has no letter or digit."""
    text = _ADDRESS.sub(_spoken_address, _BULLET.sub("", marked.strip()))
    if text.startswith("[") and _BARE_LABEL.fullmatch(text):
        return ""
    pieces = _VERBATIM.split(text)
    pieces[::2] = map(_without_markup, pieces[::2])
    text = _SPACE_BEFORE_MARK.sub("", " ".join("".join(pieces).replace(CLOSE, "").split()))
    return text if any(map(str.isalnum, text)) else ""


def _spoken_address(address: Match[str]) -> str:
    host = _HOST.match(address[0])
    return verbatim(host[1]) if host and _AFTER_A_WORD.match(address.string, address.start()) else ""


def _without_markup(text: str) -> str:
    if not _MAY_BE_MARKUP.search(text):
        return text
    text = _BARE_TEX.sub(lambda tex: spoken_tex(tex[0]), text)
    text = _TAG.sub(lambda tag: f" {tag[1] or ''} ", text)
    pieces = INDEX.split(text) if "[" in text else [text]
    pieces[::2] = (_EMPTY.sub("", _LEFT_OVER.sub("", piece)) for piece in pieces[::2])
    return "".join(pieces)
