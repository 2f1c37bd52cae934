"""A streaming CommonMark engine: exact, flat in cost and calm."""

from importlib import import_module
from typing import TYPE_CHECKING

from .containers.events import (
    AlertEnd,
    AlertStart,
    Event,
    FootnoteEnd,
    FootnoteStart,
    ItemEnd,
    ItemStart,
    ListEnd,
    ListLoose,
    ListStart,
    QuoteEnd,
    QuoteStart,
    ReasoningEnd,
    ReasoningStart,
)
from .engine.code_blocks import CodeBlock, code_blocks
from .engine.errors import DecodeError, InputError
from .engine.events import (
    CodeEnd,
    CodeLine,
    CodeStart,
    Definition,
    Heading,
    HtmlEnd,
    HtmlLine,
    HtmlStart,
    MathBlock,
    Paragraph,
    Preview,
    Revision,
    TableEnd,
    TableRow,
    TableStart,
    ThematicBreak,
)
from .engine.json_form import to_json
from .engine.parser import Parser
from .engine.sources import events
from .engine.targets import Target
from .inline.nodes import (
    CodeSpan,
    FootnoteRef,
    Image,
    Inline,
    LineBreak,
    LinkEnd,
    LinkStart,
    Math,
    RawHtml,
    StyleEnd,
    StyleStart,
    plain_text,
)
from .render.hooks import Highlighter, Hooks
from .render.html import iter_html, to_html
from .render.html_stream import ASSETS, HtmlStream, patches
from .render.html_view import HtmlView, PatchError
from .render.policy import Policy

if TYPE_CHECKING:
    from .render.highlight import pygments_highlighter
    from .render.mathml import mathml
    from .render.terminal.stream import TerminalStream, show

#: Names whose modules load on first use, to keep `import rillmark` quick.
_LAZY = {
    "TerminalStream": "render.terminal.stream",
    "mathml": "render.mathml",
    "pygments_highlighter": "render.highlight",
    "show": "render.terminal.stream",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)


__all__ = [
    "ASSETS",
    "AlertEnd",
    "AlertStart",
    "CodeBlock",
    "CodeEnd",
    "CodeLine",
    "CodeSpan",
    "CodeStart",
    "DecodeError",
    "Definition",
    "Event",
    "FootnoteEnd",
    "FootnoteRef",
    "FootnoteStart",
    "Heading",
    "Highlighter",
    "Hooks",
    "HtmlEnd",
    "HtmlLine",
    "HtmlStart",
    "HtmlStream",
    "HtmlView",
    "Image",
    "Inline",
    "InputError",
    "ItemEnd",
    "ItemStart",
    "LineBreak",
    "LinkEnd",
    "LinkStart",
    "ListEnd",
    "ListLoose",
    "ListStart",
    "Math",
    "MathBlock",
    "Paragraph",
    "Parser",
    "PatchError",
    "Policy",
    "Preview",
    "QuoteEnd",
    "QuoteStart",
    "RawHtml",
    "ReasoningEnd",
    "ReasoningStart",
    "Revision",
    "StyleEnd",
    "StyleStart",
    "TableEnd",
    "TableRow",
    "TableStart",
    "Target",
    "TerminalStream",
    "ThematicBreak",
    "code_blocks",
    "events",
    "iter_html",
    "mathml",
    "patches",
    "plain_text",
    "pygments_highlighter",
    "show",
    "to_html",
    "to_json",
]
