"""A streaming CommonMark engine: exact, flat in cost and calm.

Each name loads its module on first use, so a program pays only for the parts that it needs.
"""

from importlib import import_module

_NAMES = {
    "containers.events": (
        "AlertEnd",
        "AlertStart",
        "Event",
        "FootnoteEnd",
        "FootnoteStart",
        "ItemEnd",
        "ItemStart",
        "ListEnd",
        "ListLoose",
        "ListStart",
        "QuoteEnd",
        "QuoteStart",
        "ReasoningEnd",
        "ReasoningStart",
    ),
    "edits.files": ("Change",),
    "edits.plan": ("EditPlan",),
    "edits.problems": ("EditError", "Problem", "RollbackError"),
    "engine.code_blocks": ("CodeBlock",),
    "engine.errors": ("DecodeError", "InputError"),
    "engine.events": (
        "CodeEnd",
        "CodeLine",
        "CodeStart",
        "Definition",
        "Heading",
        "HtmlEnd",
        "HtmlLine",
        "HtmlStart",
        "MathBlock",
        "Paragraph",
        "Preview",
        "Revision",
        "TableEnd",
        "TableRow",
        "TableStart",
        "ThematicBreak",
    ),
    "engine.json_form": ("to_json",),
    "engine.limits": ("LimitError", "Limits"),
    "engine.parser": ("Parser",),
    "engine.reasoning": ("ReasoningText",),
    "engine.targets": ("Target",),
    "inline.nodes": (
        "CodeSpan",
        "FootnoteRef",
        "Image",
        "Inline",
        "LineBreak",
        "LinkEnd",
        "LinkStart",
        "Math",
        "RawHtml",
        "StyleEnd",
        "StyleStart",
        "plain_text",
    ),
    "render.highlight": ("pygments_highlighter",),
    "render.hooks": ("Highlighter", "Hooks"),
    "render.html_stream": ("ASSETS", "HtmlStream"),
    "render.html_view": ("HtmlView", "PatchError"),
    "render.mathml": ("mathml",),
    "render.policy": ("Policy",),
    "render.terminal.stream": ("TerminalStream",),
    "streams.answer_run": ("AnswerRun",),
    "streams.backpressure": ("aevents", "apatches"),
    "streams.batching": ("CodeBatch",),
    "streams.checks": ("Answer", "Diagnostic", "check"),
    "streams.cleaning": ("Notice",),
    "streams.entry_points": ("code_blocks", "events", "iter_html", "patches", "to_html"),
    "streams.errors": ("StreamError",),
    "streams.event_log": ("LogError", "from_json", "read_events", "read_patches"),
    "streams.events": ("Finish", "Reset", "Usage"),
    "streams.local_page": ("LocalPage",),
    "streams.model_stream": ("ModelStream",),
    "streams.output": ("aencode", "encode"),
    "streams.planning": ("plan_edits",),
    "streams.refine": ("draft_then_refine",),
    "streams.repair": ("repair",),
    "streams.revision_events": (
        "Attempt",
        "DraftEnd",
        "DraftSkipped",
        "DraftStart",
        "RefineFailed",
        "Refined",
        "RepairEnd",
        "Wait",
        "WaitEnd",
    ),
    "streams.showing": ("show",),
    "streams.task_context": ("TaskContext",),
    "streams.unwrapping": ("unwrap",),
    "streams.word_diff": ("changed_words",),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULES.keys() - {"mathml"})  # which needs the web extra


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__
