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
from .engine.code_blocks import CodeBlock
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
from .engine.limits import LimitError, Limits
from .engine.parser import Parser
from .engine.reasoning import ReasoningText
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
from .render.html_stream import ASSETS, HtmlStream
from .render.html_view import HtmlView, PatchError
from .render.policy import Policy
from .streams.entry_points import code_blocks, events, iter_html, patches, to_html

if TYPE_CHECKING:
    from .edits.files import Change
    from .edits.plan import EditPlan
    from .edits.problems import EditError, Problem, RollbackError
    from .render.highlight import pygments_highlighter
    from .render.mathml import mathml
    from .render.terminal.stream import TerminalStream
    from .streams.answer_run import AnswerRun
    from .streams.backpressure import aevents, apatches
    from .streams.batching import CodeBatch
    from .streams.checks import Answer, Diagnostic, check
    from .streams.cleaning import Notice
    from .streams.errors import StreamError
    from .streams.event_log import LogError, from_json, read_events, read_patches
    from .streams.events import Finish, Reset, Usage
    from .streams.local_page import LocalPage
    from .streams.model_stream import ModelStream
    from .streams.output import aencode, encode
    from .streams.planning import plan_edits
    from .streams.refine import draft_then_refine
    from .streams.repair import repair
    from .streams.revision_events import (
        Attempt,
        DraftEnd,
        DraftSkipped,
        DraftStart,
        Refined,
        RefineFailed,
        RepairEnd,
        Wait,
        WaitEnd,
    )
    from .streams.showing import show
    from .streams.task_context import TaskContext
    from .streams.unwrapping import unwrap
    from .streams.word_diff import changed_words

#: Names whose modules load on first use, to keep `import rillmark` quick.
_LAZY = {
    "Answer": "streams.checks",
    "Diagnostic": "streams.checks",
    "check": "streams.checks",
    "Notice": "streams.cleaning",
    "unwrap": "streams.unwrapping",
    "AnswerRun": "streams.answer_run",
    "Attempt": "streams.revision_events",
    "Change": "edits.files",
    "CodeBatch": "streams.batching",
    "DraftEnd": "streams.revision_events",
    "DraftSkipped": "streams.revision_events",
    "DraftStart": "streams.revision_events",
    "EditError": "edits.problems",
    "EditPlan": "edits.plan",
    "Finish": "streams.events",
    "LocalPage": "streams.local_page",
    "LogError": "streams.event_log",
    "ModelStream": "streams.model_stream",
    "Problem": "edits.problems",
    "RefineFailed": "streams.revision_events",
    "Refined": "streams.revision_events",
    "RepairEnd": "streams.revision_events",
    "Reset": "streams.events",
    "RollbackError": "edits.problems",
    "StreamError": "streams.errors",
    "TaskContext": "streams.task_context",
    "TerminalStream": "render.terminal.stream",
    "Usage": "streams.events",
    "Wait": "streams.revision_events",
    "WaitEnd": "streams.revision_events",
    "aencode": "streams.output",
    "aevents": "streams.backpressure",
    "apatches": "streams.backpressure",
    "changed_words": "streams.word_diff",
    "draft_then_refine": "streams.refine",
    "encode": "streams.output",
    "from_json": "streams.event_log",
    "mathml": "render.mathml",
    "plan_edits": "streams.planning",
    "pygments_highlighter": "render.highlight",
    "read_events": "streams.event_log",
    "read_patches": "streams.event_log",
    "repair": "streams.repair",
    "show": "streams.showing",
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
    "Answer",
    "AnswerRun",
    "Attempt",
    "Change",
    "CodeBatch",
    "CodeBlock",
    "CodeEnd",
    "CodeLine",
    "CodeSpan",
    "CodeStart",
    "DecodeError",
    "Definition",
    "Diagnostic",
    "DraftEnd",
    "DraftSkipped",
    "DraftStart",
    "EditError",
    "EditPlan",
    "Event",
    "Finish",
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
    "LimitError",
    "Limits",
    "LineBreak",
    "LinkEnd",
    "LinkStart",
    "ListEnd",
    "ListLoose",
    "ListStart",
    "LocalPage",
    "LogError",
    "Math",
    "MathBlock",
    "ModelStream",
    "Notice",
    "Paragraph",
    "Parser",
    "PatchError",
    "Policy",
    "Preview",
    "Problem",
    "QuoteEnd",
    "QuoteStart",
    "RawHtml",
    "ReasoningEnd",
    "ReasoningStart",
    "ReasoningText",
    "RefineFailed",
    "Refined",
    "RepairEnd",
    "Reset",
    "Revision",
    "RollbackError",
    "StreamError",
    "StyleEnd",
    "StyleStart",
    "TableEnd",
    "TableRow",
    "TableStart",
    "Target",
    "TaskContext",
    "TerminalStream",
    "ThematicBreak",
    "Usage",
    "Wait",
    "WaitEnd",
    "aencode",
    "aevents",
    "apatches",
    "changed_words",
    "check",
    "code_blocks",
    "draft_then_refine",
    "encode",
    "events",
    "from_json",
    "iter_html",
    "mathml",
    "patches",
    "plain_text",
    "plan_edits",
    "pygments_highlighter",
    "read_events",
    "read_patches",
    "repair",
    "show",
    "to_html",
    "to_json",
    "unwrap",
]
