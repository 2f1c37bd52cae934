"""The markup of footnotes, as cmark-gfm writes it."""

from collections.abc import Iterable, Mapping, Sequence
from zlib import crc32

from rillmark.containers.events import Event
from rillmark.engine.events import TextEvent
from rillmark.render.footnotes import Note
from rillmark.render.html.escaping import escape
from rillmark.render.policy import encode_attribute_url
from rillmark.vocabulary import FootnoteRef, TableRow

SECTION = '<section class="footnotes" data-footnotes>\n'
LIST = "<ol>\n"


def id_suffix(leaves: Sequence[TextEvent], notes: Iterable[Note]) -> str:
    """A digest of the notes and of what cites them, so that two answers on one page share no id."""
    words = "\n".join(map(_words, [*leaves, *(event for note in notes for event in note.events)]))
    return f"-{crc32(words.encode(errors='replace')):08x}"


def _words(event: Event) -> str:
    if isinstance(event, TextEvent):
        contents = [list(inlines) for inlines in event.contents()]
        return repr(contents if isinstance(event, TableRow) else contents[0])
    return str(getattr(event, "text", None) or getattr(event, "tex", ""))


def reference(node: FootnoteRef, suffix: str, *, linked: bool) -> str:
    name = encode_attribute_url(node.label)
    identity = f'id="fnref-{name}{_repeat(node.use)}{suffix}"'
    if not linked:
        return f'<sup class="footnote-ref" {identity}>{node.number}</sup>'
    link = f'<a href="#fn-{name}{suffix}" {identity} data-footnote-ref>{node.number}</a>'
    return f'<sup class="footnote-ref">{link}</sup>'


def section(notes: Iterable[tuple[Note, str]], suffix: str, labels: Mapping[str, str]) -> str:
    """From each note with its body's HTML."""
    items = "".join(item(note, body, suffix, labels) for note, body in notes)
    return items and f"{SECTION}{LIST}{items}</ol>\n</section>\n"


def item(note: Note, body: str, suffix: str, labels: Mapping[str, str]) -> str:
    name, back = encode_attribute_url(note.label), escape(labels["back_to_reference"])
    if links := " ".join(_backlink(name, suffix, note.number, use, back) for use in range(1, note.uses + 1)):
        body = f"{body[:-5]} {links}</p>\n" if body.endswith("</p>\n") else f"{body}{links}\n"
    return f'<li id="fn-{name}{suffix}">\n{body}</li>\n'


def _repeat(use: int) -> str:
    return f"-{use}" if use > 1 else ""


def _backlink(name: str, suffix: str, number: int, use: int, label: str) -> str:
    index = f"{number}{_repeat(use)}"
    count = f'<sup class="footnote-ref">{use}</sup>' if use > 1 else ""
    return (
        f'<a href="#fnref-{name}{_repeat(use)}{suffix}" class="footnote-backref" data-footnote-backref '
        f'data-footnote-backref-idx="{index}" aria-label="{label.replace("{}", index)}">↩{count}</a>'
    )
