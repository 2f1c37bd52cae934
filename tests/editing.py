"""A `Document` beside its text and a client's view, for the state machine and the fuzzer."""

import json
import re
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

import documents
from documents import Built, OneOf, Run, blocks

import rillmark
from rillmark import Element, Extension, Hooks, Limits, extensions


def _numbered(event, default):
    return default.with_attributes({"data-line": f"{event.line}:{event.start}"})


class _Counting:
    """A filter that cannot be resumed."""

    def __init__(self):
        self._count = count()

    def feed(self, event):
        return [
            event.with_contents([[f"{next(self._count)}", *event.inlines]])
            if event.type == "heading"
            else event
        ]

    def preview(self, events):
        return ()

    def finish(self):
        return ()


_READY_MADE = [
    extensions.tag("card"),
    extensions.tag("call", verbatim=True),
    extensions.container("tip"),
    extensions.deflist(),
    extensions.front_matter(),
    extensions.heading_ids(),
    extensions.citations({"1": "https://a.example/1", "a": "https://a.example"}),
    extensions.redact("b c"),
]
_WRAPPERS = {
    name: lambda event, default: [Element("div", {"title": event.type}), default]
    for name in ("list", "quote", "table", "code", "heading")
}
_REPLACEMENTS = {
    name: lambda block: None if "b" in block.text else Element("p", children=[f"{block.closed} {block.text}"])
    for name in ("list", "table", "heading", "paragraph")
}
_SOURCES = {label: rillmark.Citation(f"/{label}") for label in "2rxy"}
OPTIONS = {
    "plain": {},
    "unsafe": {"unsafe": True},
    "html blocks": {"html_blocks": True},
    "hidden reasoning": {"reasoning": False},
    "starts in reasoning": {"starts_in_reasoning": True, "reasoning": False},
    "own reasoning": {"reasoning_tags": ["think"]},
    "ready-made": {"extensions": _READY_MADE},
    "secrets over lines": {"extensions": [extensions.redact(r"\ba\n[\s\S]*?b|(?<=c\n)\S", "#")]},
    "plugins": {"extensions": [*_READY_MADE[::2], extensions.subscript(), extensions.attributes()]},
    "highlighted": {"hooks": Hooks(highlight=rillmark.pygments_highlighter)},
    "fences": {"hooks": Hooks(fences={"py": lambda block: f"<b>{block.target and block.target.path}</b>"})},
    "placed fences": {"hooks": Hooks(fences={"py": lambda block: f"<b>{block.line}</b>"})},
    "wrappers": {"extensions": [Extension(html=_WRAPPERS)]},
    "positions": {"extensions": [Extension(html=dict.fromkeys(["paragraph", "heading", "list"], _numbered))]},
    "replacements": {"extensions": [Extension(finished=_REPLACEMENTS)]},
    "filter": {"extensions": [Extension(filter=_Counting)]},
    "sources": {"extensions": [*_READY_MADE[6:], Extension(sources=_SOURCES.get)]},
    "limits": {"limits": Limits(depth=4, block=40, markup=8)},
}
DIALECTS = ["commonmark", "gfm", "chat"]
#: Lines whose effect reaches far.
FAR_LINES = [
    *[
        "",
        "",
        "",
        "a",
        "b c",
        "[r]",
        "[r]: /u",
        "[R]: /v",
        "[s][r]",
        "[s]: /w",
        "[1][s] א",
        "# [r][s]",
        "# h",
    ],
    *["[^n]", "[^m] [^n]", "[^n]: a", "[^N]: [^m]", "[^m]:", "- a", "- a", "1. a", "1. a", "2. a", "- [x] a"],
    *["```", "```py", "a.py", 'x = """', "a|b", "-|-", "<think>", "</think>", "<div>", "<!--", "-->", "---"],
    *["<card>", "</card>", "<call>", "</call>", "::: tip", ":::", ": d", "a: b", "[1] [a]", "[x, y]"],
    *["<details><summary>t</summary>", "</details>", "> [!NOTE]", "$$", "\r", "a\r"],
    *["analysisWe a", "a.assistantfinalB", "a.[/THINK]B"],
]
far_document = Run(
    Built("{}{}\n".format, OneOf(["", "", "", "", "> ", "  ", "- "]), OneOf(FAR_LINES)), range(1, 16)
)
TEXTS = (far_document, far_document, blocks(documents.GFM_PREFIXES, OneOf(documents.CHAT_LINES)))
KEYS = ["", "", "a", " ", "\n", "\n", "\n\n", "\r\n", "`", "> ", "- ", "  ", "|", "1", ":", "\ufeff", "😀"]


@contextmanager
def small_pieces(size):
    """A piece ends at nearly every line that allows it, also in highlighted code."""
    with (
        patch("rillmark.document.reading.PIECE", size),
        patch("rillmark.render.html.code.MAX_WHOLE_BLOCK", 6),
    ):
        yield


def alike(page):
    """The digest in the ids of footnotes is a document's own."""
    return re.sub(r'-[0-9a-f]{8}"', '"', page)


def page_of(text, options):
    try:
        return alike(rillmark.to_html(text, **options))
    except rillmark.LimitError:
        return None


def outline(document):
    """The operations of its snapshot, with the line of each node in place of the ids."""
    ops = [op for op in document.snapshot()["ops"] if op[0] in ("open", "bare", "html")]
    return [(op[0], document.line_of(op[1]), alike("".join(op[3:]))) for op in ops if not _is_unfinished(op)]


def _is_unfinished(op):
    """This remark has no line of its own."""
    return op[-1] in ('<p class="unclosed">', "(unfinished)")


class Edited:
    """Each change is checked against `to_html`. One that passes a limit must leave everything as it was."""

    def __init__(self, text, options):
        self.options, self.text = options, "" if page_of(text, options) is None else text
        self.document, self.view = rillmark.Document(self.text, **options), rillmark.HtmlView()
        self.view.apply(self.document.snapshot())
        self.check()

    def change(self, start, end, new, *, whole=False):
        text, before = self.text[:start] + new + self.text[end:], self.document.snapshot()
        try:
            frames = self.document.update(text) if whole else self.document.edit(start, end, new)
        except rillmark.LimitError:
            assert page_of(text, self.options) is None
            assert self.document.snapshot() == before
            frames = []
        else:
            self.text = text
        for frame in frames:
            self.view.apply(json.loads(json.dumps(frame)))
        self.check()
        return frames

    def check(self):
        page = page_of(self.text, self.options)
        assert self.document.text == self.text
        assert alike(self.document.html()) == page
        assert alike(self.view.html()) == page
        late = rillmark.HtmlView()
        late.apply(self.document.snapshot())
        assert late.snapshot() == self.view.snapshot()

    def check_positions(self):
        with small_pieces(10_000):
            whole = rillmark.Document(self.text, **self.options)
        assert outline(self.document) == outline(whole)
        for line in range(1, self.text.count("\n") + 2):
            ours, theirs = self.document.block_at(line), whole.block_at(line)
            assert (ours and self.document.line_of(ours)) == (theirs and whole.line_of(theirs))
