from rillmark._async import (
    acheck as acheck,
    acode_blocks as acode_blocks,
    adrive as adrive,
    aevents as aevents,
    aiter_html as aiter_html,
    amap_events as amap_events,
    apatches as apatches,
    ato_html as ato_html,
)
from rillmark._code import code_blocks as code_blocks
from rillmark._edits import aplan_edits as aplan_edits, plan_edits as plan_edits
from rillmark._events import (
    Driver as Driver,
    Parser as Parser,
    drive as drive,
    events as events,
    map_events as map_events,
)
from rillmark._html import iter_html as iter_html, to_html as to_html
from rillmark._markdown import (
    MarkdownStream as MarkdownStream,
    alive_markdown as alive_markdown,
    ato_markdown as ato_markdown,
    live_markdown as live_markdown,
    to_markdown as to_markdown,
)
from rillmark._messages import (
    MessageStream as MessageStream,
    MessageUpdate as MessageUpdate,
    amessages as amessages,
    messages as messages,
)
from rillmark._patches import HtmlStream as HtmlStream, patches as patches
from rillmark._rich import RichMarkdown as RichMarkdown
from rillmark._terminal import TerminalStream as TerminalStream, ashow as ashow, show as show
from rillmark._text import (
    asentences as asentences,
    ato_text as ato_text,
    sentences as sentences,
    to_text as to_text,
)
from rillmark._textual import AnswerWidget as AnswerWidget
from rillmark._tree import aparse as aparse, parse as parse
from rillmark.answers.diagnostics import Answer as Answer, Diagnostic as Diagnostic, check as check
from rillmark.answers.revisions.answer_run import AnswerRun as AnswerRun
from rillmark.answers.revisions.events import (
    Attempt as Attempt,
    DraftEnd as DraftEnd,
    DraftSkipped as DraftSkipped,
    DraftStart as DraftStart,
    Refined as Refined,
    RefineFailed as RefineFailed,
    RepairEnd as RepairEnd,
    Wait as Wait,
    WaitEnd as WaitEnd,
)
from rillmark.answers.revisions.refine import draft_then_refine as draft_then_refine
from rillmark.answers.revisions.repair import repair as repair
from rillmark.answers.revisions.task_context import TaskContext as TaskContext
from rillmark.answers.revisions.word_diff import changed_words as changed_words
from rillmark.answers.unwrapped_source import unwrap as unwrap
from rillmark.answers.unwrapper import Notice as Notice
from rillmark.containers.events import (
    EndEvent as EndEvent,
    Event as Event,
    ItemEnd as ItemEnd,
    ItemStart as ItemStart,
    ListEnd as ListEnd,
    ListLoose as ListLoose,
    ListStart as ListStart,
    QuoteEnd as QuoteEnd,
    QuoteStart as QuoteStart,
    StartEvent as StartEvent,
)
from rillmark.document.editable import Document as Document
from rillmark.edits.files import Change as Change
from rillmark.edits.plan import EditPlan as EditPlan
from rillmark.edits.problems import EditError as EditError, Problem as Problem, RollbackError as RollbackError
from rillmark.engine.errors import DecodeError as DecodeError, InputError as InputError
from rillmark.engine.events import (
    CodeBatch as CodeBatch,
    CodeEnd as CodeEnd,
    CodeLine as CodeLine,
    Definition as Definition,
    Heading as Heading,
    HtmlEnd as HtmlEnd,
    HtmlLine as HtmlLine,
    HtmlStart as HtmlStart,
    Paragraph as Paragraph,
    Preview as Preview,
    Revision as Revision,
    ThematicBreak as ThematicBreak,
)
from rillmark.engine.limits import LimitError as LimitError, Limits as Limits
from rillmark.extensions.api.extension import (
    BlockRule as BlockRule,
    Element as Element,
    EventFilter as EventFilter,
    Extension as Extension,
    FinishedBlock as FinishedBlock,
    Tag as Tag,
)
from rillmark.extensions.api.guarded import HookWarning as HookWarning
from rillmark.extensions.api.inline_rules import InlineRule as InlineRule
from rillmark.inline.nodes import (
    CodeSpan as CodeSpan,
    Image as Image,
    Inline as Inline,
    LineBreak as LineBreak,
    LinkEnd as LinkEnd,
    LinkStart as LinkStart,
    RawHtml as RawHtml,
    StyleEnd as StyleEnd,
    StyleStart as StyleStart,
    plain_text as plain_text,
)
from rillmark.providers.errors import StreamError as StreamError
from rillmark.providers.model_stream import ModelStream as ModelStream
from rillmark.render.html.assets import ASSETS as ASSETS
from rillmark.render.html.highlight import pygments_highlighter as pygments_highlighter
from rillmark.render.html.hooks import Highlighter as Highlighter, Hooks as Hooks
from rillmark.render.html.live.view import HtmlView as HtmlView, PatchError as PatchError
from rillmark.render.math.mathml import mathml as mathml
from rillmark.render.policy import Policy as Policy
from rillmark.serve.hub.hub import AnswerHub as AnswerHub
from rillmark.serve.hub.stored import StoredAnswer as StoredAnswer
from rillmark.serve.log_reader import (
    LogError as LogError,
    from_json as from_json,
    read_events as read_events,
    read_patches as read_patches,
)
from rillmark.serve.log_writer import aencode as aencode, encode as encode
from rillmark.serve.pacing import paced as paced
from rillmark.serve.page.local_page import LocalPage as LocalPage
from rillmark.stream.code_blocks import CodeBlock as CodeBlock
from rillmark.stream.driver import Renderer as Renderer
from rillmark.stream.json_form import to_json as to_json
from rillmark.stream.parts import (
    Finish as Finish,
    ReasoningText as ReasoningText,
    Reset as Reset,
    ResetWarning as ResetWarning,
    StreamEvent as StreamEvent,
    ToolCall as ToolCall,
    ToolResult as ToolResult,
    Usage as Usage,
)
from rillmark.stream.tree import Node as Node
from rillmark.vocabulary import (
    AlertEnd as AlertEnd,
    AlertStart as AlertStart,
    BlockEnd as BlockEnd,
    BlockStart as BlockStart,
    Citation as Citation,
    CodeStart as CodeStart,
    FootnoteEnd as FootnoteEnd,
    FootnoteRef as FootnoteRef,
    FootnoteStart as FootnoteStart,
    Math as Math,
    MathBlock as MathBlock,
    ReasoningEnd as ReasoningEnd,
    ReasoningStart as ReasoningStart,
    Span as Span,
    SpanEnd as SpanEnd,
    SpanStart as SpanStart,
    TableEnd as TableEnd,
    TableRow as TableRow,
    TableStart as TableStart,
    Target as Target,
)
