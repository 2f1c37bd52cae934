"""A streaming CommonMark engine: exact, flat in cost and calm."""

from .containers.events import (
    Event,
    ItemEnd,
    ItemStart,
    ListEnd,
    ListLoose,
    ListStart,
    QuoteEnd,
    QuoteStart,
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
    Paragraph,
    Revision,
    ThematicBreak,
)
from .engine.json_form import to_json
from .engine.parser import Parser
from .engine.sources import events
from .inline.nodes import (
    CodeSpan,
    Image,
    Inline,
    LineBreak,
    LinkEnd,
    LinkStart,
    RawHtml,
    StyleEnd,
    StyleStart,
    plain_text,
)
from .render.html import iter_html, to_html
from .render.policy import Policy

__all__ = [
    "CodeBlock",
    "CodeEnd",
    "CodeLine",
    "CodeSpan",
    "CodeStart",
    "DecodeError",
    "Definition",
    "Event",
    "Heading",
    "HtmlEnd",
    "HtmlLine",
    "HtmlStart",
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
    "Paragraph",
    "Parser",
    "Policy",
    "QuoteEnd",
    "QuoteStart",
    "RawHtml",
    "Revision",
    "StyleEnd",
    "StyleStart",
    "ThematicBreak",
    "code_blocks",
    "events",
    "iter_html",
    "plain_text",
    "to_html",
    "to_json",
]
